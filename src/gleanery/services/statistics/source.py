"""Counting from the decisions themselves, for a rebuild, a preview, or when no tally is fresh.

The SQL is put together from integers and our own constants only.
"""

from collections import Counter
from typing import Any
from uuid import UUID

from django.db import connections
from django.db.models import Exists, OuterRef

from gleanery.core.screening.rule import Rule, Status, Verdict
from gleanery.core.statistics.counting import (
    NOT_SCREENED,
    TOTALS,
    UNTOUCHED,
    Counting,
    Shape,
    Sheet,
)
from gleanery.models.allocation import Allocation
from gleanery.models.screening import Withdrawal
from gleanery.models.stages import PoolEntry, Stage, earmark_of
from gleanery.services.studies.lookup import studies_in, study_count

IS_IN_PROJECT = """EXISTS (
    SELECT 1 FROM gleanery_study t JOIN gleanery_search s ON s.id = t.search_id
    WHERE t.id = p.study_id AND t.merged_into_id IS NULL AND s.published)"""
_UNMARKED = "0 AS pilot_round, 0 AS piloting, '' AS named_for, 0 AS held"
# A study is held while fewer of the members named for it have decided than its list has commas.
_EARMARK = """
    max(p.pilot_round) AS pilot_round, max(CAST(p.piloting AS INTEGER)) AS piloting,
    max(p.named_for) AS named_for,
    CAST(
        max(CAST(p.piloting AS INTEGER)) = 1
        OR max(length(p.named_for) - length(replace(p.named_for, ',', ''))) > count(CASE
            WHEN replace(',' || p.named_for, ',' || d.member_id || ',', '') <> ',' || p.named_for
            THEN 1 END)
        AS INTEGER) AS held"""


class Source:
    """A project's stages as `database` holds them. Pass a snapshot, or hold the project's lock.

    The entries of a fenced stage may lag behind, so its pool and statuses are worked out afresh.
    """

    def __init__(self, project_id: UUID, database: str = "default") -> None:
        self.project_id, self.database = project_id, database
        self.stages = Stage.objects.using(database).filter(project_id=project_id).in_bulk()
        self._lagging = {pk for pk, stage in self.stages.items() if stage.fence_id}
        withdrawals = Withdrawal.objects.using(database).filter(stage__in=self._lagging)
        self._withdrawals = {each.stage_id: each for each in withdrawals}

    def suppose(self, stages: list[Stage], withdrawal: Withdrawal | None = None) -> None:
        """Counts from now on as if these unsaved changes had been made."""
        self.stages |= {stage.pk: stage for stage in stages}
        self._lagging |= {stage.pk for stage in stages}
        if withdrawal:
            self._withdrawals[withdrawal.stage_id] = withdrawal

    def sheet(self, stage_id: int, only: int | None = None) -> Sheet:
        """The totals, with every member's counts or `only` one's. `TOTALS` asks for nobody's."""
        stage = self.stages[stage_id]
        rule = stage.rule
        whose = "" if only is None else f"AND d.member_id = {only:d}"
        groups = self.rows(f"""
            SELECT v.i, v.e, v.ruling, v.stored, d.member_id, d.verdict,
                v.held, v.closed, v.pilot_round, v.piloting, v.named_for, count(*)
            FROM ({self.votes(stage_id)}) v LEFT JOIN gleanery_decision d
                ON d.entry_id = v.entry_id {whose} AND {self.stands(stage_id, "d")}
            GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        """)
        counting, rows = Counting(rule), Counter[Shape]()
        for i, e, ruled, stored, member_id, verdict, held, closed, *marks, amount in groups:
            ruling = Verdict(ruled) if ruled else None
            live = rule.status(i, e, ruling, held=held)
            status = live if stage_id in self._lagging else Status(stored)
            shape = Shape(i, e, ruling, status, earmark_of(*marks), bool(held), bool(closed))
            rows[shape] += amount
            if member_id:
                counting.add_decisions(shape, member_id, Verdict(verdict), amount)
        untouched = self.pool_size(stage_id)
        for shape, amount in rows.items():
            # With every member's decisions joined in, a study has a row for each.
            studies = amount if whose else amount // max(shape.includes + shape.excludes, 1)
            counting.add_studies(shape, studies)
            untouched -= studies
        left = self.closed_without_entry(stage)
        counting.add_studies(NOT_SCREENED, left)
        counting.add_studies(UNTOUCHED, untouched - left)
        if stage.allocation_version:
            counting.add_terms(TOTALS, {"chosen_only": not stage.everyone_works})
            for allocation in Allocation.objects.using(self.database).filter(stage=stage_id):
                counting.add_terms(allocation.member_id, allocation.terms.as_counts())
        return counting.sheet()

    def closed_without_entry(self, stage: Stage) -> int:
        if stage.fed_by_id or not stage.is_closed:
            return 0
        studies = studies_in(self.project_id).using(self.database)
        entered = Exists(PoolEntry.objects.filter(stage=stage, study=OuterRef("pk")))
        return studies.filter(~entered, pk__lte=stage.closed_through).count()

    def votes(self, stage_id: int) -> str:
        """SQL for each entry in the pool, with its includes `i`, excludes `e` and earmark."""
        stage = self.stages[stage_id]
        earmark = _EARMARK if stage.pilot_rounds or stage.allocation_version else _UNMARKED
        if stage_id not in self._lagging:
            in_pool = "p.in_pool"
        elif self.stages[stage_id].fed_by_id:
            in_pool = f"p.study_id IN ({self.fed_pool(stage_id)})"
        else:
            in_pool = f"{IS_IN_PROJECT} AND p.study_id NOT IN ({_set_aside(stage_id)})"
        return f"""
            SELECT p.study_id, max(p.id) AS entry_id,
                max(p.status) AS stored, max(r.verdict) AS ruling, {earmark},
                {"max(CAST(p.closed AS INTEGER))" if stage.is_closed else "0"} AS closed,
                count(CASE d.verdict WHEN 'include' THEN 1 END) AS i,
                count(CASE d.verdict WHEN 'exclude' THEN 1 END) AS e
            FROM gleanery_poolentry p
            LEFT JOIN gleanery_ruling r ON r.entry_id = p.id
            LEFT JOIN gleanery_decision d ON d.entry_id = p.id AND {self.stands(stage_id, "d")}
            WHERE p.stage_id = {stage_id:d} AND {in_pool}
            GROUP BY p.study_id
        """

    def stands(self, stage_id: int, decision: str) -> str:
        """An SQL condition: the decision with this alias is not being withdrawn."""
        if going := self._withdrawals.get(stage_id):
            member, last = going.member_id, going.last_decision_id
            return f"({decision}.member_id <> {member:d} OR {decision}.id > {last:d})"
        return "TRUE"

    def fed_pool(self, stage_id: int) -> str:
        """SQL for the ids of the studies in the pool of a fed stage."""
        feeder_id = self.stages[stage_id].fed_by_id
        if feeder_id is None or stage_id not in self._lagging:
            return _stored(stage_id)
        included = self.studies_with(feeder_id, Status.INCLUDED)
        return f"{included} AND study_id NOT IN ({_set_aside(stage_id)})"

    def studies_with(self, stage_id: int, status: Status) -> str:
        """SQL for the ids of the pool's studies that have a status other than unscreened."""
        if stage_id not in self._lagging:
            return f"{_stored(stage_id)} AND status = '{status}'"
        live = _status(self.stages[stage_id].rule)
        return f"SELECT study_id FROM ({self.votes(stage_id)}) v WHERE {live} = '{status}'"

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        with connections[self.database].cursor() as cursor:
            cursor.execute(query)
            return list(cursor.fetchall())

    def pool_size(self, stage_id: int) -> int:
        if self.stages[stage_id].fed_by_id:
            return int(self.rows(f"SELECT count(*) FROM ({self.fed_pool(stage_id)}) s")[0][0])
        aside = self.rows(f"SELECT count(*) FROM ({_set_aside(stage_id)}) p WHERE {IS_IN_PROJECT}")
        return study_count(self.project_id, self.database) - int(aside[0][0])


def _set_aside(stage_id: int) -> str:
    return f"""SELECT e.study_id FROM gleanery_setaside a
        JOIN gleanery_poolentry e ON e.id = a.entry_id WHERE a.stage_id = {stage_id:d}"""


def _stored(stage_id: int) -> str:
    return f"SELECT study_id FROM gleanery_poolentry WHERE stage_id = {stage_id:d} AND in_pool"


def _status(rule: Rule) -> str:
    """`Rule.status`, in whole numbers, on a row of `Source.votes`."""
    above, below = (rule.min_agreement or 0).as_integer_ratio()
    return f"""CASE
        WHEN ruling = 'include' THEN 'included' WHEN ruling = 'exclude' THEN 'excluded'
        WHEN i + e = 0 THEN 'unscreened'
        WHEN held = 1 OR i + e < {rule.min_decisions:d} THEN 'partial'
        WHEN i = e OR abs(i - e) * {below:d} < (i + e) * {above:d} THEN 'conflict'
        WHEN i > e THEN 'included' ELSE 'excluded' END"""
