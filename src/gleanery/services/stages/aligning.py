"""Bringing stored entries in line with the decisions and settings, some studies at a time."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from gleanery.core.screening.rule import Status, Verdict
from gleanery.core.screening.standing import votes_in
from gleanery.models.events import Event
from gleanery.models.screening import Decision, Withdrawal
from gleanery.models.stages import PoolEntry, Stage, earmark_of, random_rank, taken_by_of, takers_in
from gleanery.models.studies import Study
from gleanery.services.access import locked
from gleanery.services.annotations.headway import restate_studies
from gleanery.services.bulk import insert_rows
from gleanery.services.stages.owed import restate_owed
from gleanery.services.statistics.source import IS_IN_PROJECT

BATCH = 400

_STORE = """
    INSERT INTO gleanery_poolentry (stage_id, study_id, rank, in_pool, status, wanted, taken_by)
    VALUES (%s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (stage_id, study_id) DO UPDATE SET in_pool = excluded.in_pool,
        status = excluded.status, wanted = excluded.wanted, taken_by = excluded.taken_by
"""


class Columns(NamedTuple):
    in_pool: bool = False
    status: str = Status.UNSCREENED.value
    wanted: int = 0
    taken_by: str = ""


class _Stored(NamedTuple):
    """All that decides an entry's columns, and those columns. Few entries differ in it."""

    decisions: str | None = None
    """Such as '3 include,17 exclude'."""
    ruling: str | None = None
    is_set_aside: bool = False
    closed: bool = False
    pilot_round: int = 0
    piloting: bool = False
    named_for: str = ""
    in_pool: bool = False
    status: str = Status.UNSCREENED.value
    wanted: int = 0
    taken_by: str = ""

    @property
    def was(self) -> Columns:
        return Columns(self.in_pool, self.status, self.wanted, self.taken_by)


def catch_up(project_id: UUID, **which: object) -> None:
    """Applies any bulk change now, ahead of its job, to the few studies that match the filter."""
    fenced = Stage.objects.filter(project_id=project_id, fence__isnull=False)
    if fenced.exists():
        with locked(project_id):
            studies = Study.objects.filter(project_id=project_id, **which)
            align(list(fenced.all()), list(studies.values_list("pk", flat=True)))


def align(stages: Sequence[Stage], study_ids: Sequence[int]) -> None:
    """Needs the project's write lock. The tallies are left alone: they count what should be."""
    for withdrawal in Withdrawal.objects.filter(stage__in=stages).select_related("stage"):
        _delete_withdrawn(withdrawal, study_ids)
    rows = [
        (stage_id, study_id, random_rank(), *columns)
        for stage_id, study_id, columns in _misaligned(stages, study_ids)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_STORE, rows)
    for stage in stages:
        if stage.allocation_version:
            restate_owed(stage, study_ids)
        restate_studies(stage, study_ids)


def next_batch(stages: Sequence[Stage], after: int) -> list[int]:
    """The ids of the next studies that have, or may need, an entry in one of the stages."""
    entries = PoolEntry.objects.filter(study__gt=after).order_by("study_id")
    parts = [entries.filter(stage=stage) for stage in stages]
    parts += (
        _included(entries, stage.fed_by_id)
        for stage in stages
        if stage.fed_by_id and stage.fed_by_id not in {each.pk for each in stages}
    )
    found = {pk for part in parts for pk in part.values_list("study", flat=True)[:BATCH]}
    return sorted(found)[:BATCH]


def count_misaligned_in(stage: Stage, database: str) -> int:
    """It takes the feeder's entries as stored, so one fault may show in both stages."""
    every = ", ".join(str(at) for at, _ in enumerate(("belongs", *_Stored._fields), 1))
    groups = _rows(database, f"SELECT *, count(*) FROM ({_described(stage)}) e GROUP BY {every}")
    found = 0
    for belongs, *columns, amount in groups:
        entry = _Stored(*columns)
        found += amount * (_due(stage, entry, belongs) != entry.was)
    if stage.fed_by_id:
        entries = PoolEntry.objects.using(database)
        entered = Exists(entries.filter(stage=stage, study=OuterRef("study")))
        found += _included(entries, stage.fed_by_id).filter(~entered).count()
    return found


def standing_decisions(stage: Stage) -> QuerySet[Decision]:
    """The stage's decisions, without those that a job has yet to delete."""
    decisions = Decision.objects.filter(stage=stage)
    return decisions.exclude(is_withdrawn()) if stage.fence_id else decisions


def is_withdrawn() -> Exists:
    """A condition on decisions."""
    of_member = Withdrawal.objects.filter(stage=OuterRef("stage"), member=OuterRef("member"))
    return Exists(of_member.filter(last_decision_id__gte=OuterRef("pk")))


def _included(entries: QuerySet[PoolEntry], stage_id: int) -> QuerySet[PoolEntry]:
    # A bare boolean column would keep SQLite from seeking any further in the index.
    return entries.filter(stage_id=stage_id, status=Status.INCLUDED, in_pool__in=[True])


def _misaligned(
    stages: Sequence[Stage], study_ids: Sequence[int]
) -> Iterator[tuple[int, int, Columns]]:
    """What each entry should hold, by stage and study, where it does not. Feeders come first."""
    if not study_ids:
        return
    among = f"AND p.study_id IN ({', '.join(f'{pk:d}' for pk in study_ids)})"
    passed_on: dict[int, set[int]] = {}
    for stage in stages:
        if stage.fed_by_id and stage.fed_by_id not in passed_on:
            included = _included(PoolEntry.objects.filter(study__in=study_ids), stage.fed_by_id)
            passed_on[stage.fed_by_id] = set(included.values_list("study", flat=True))
        rows = _rows(DEFAULT_DB_ALIAS, f"{_described(stage, 'p.study_id,')} {among}")
        stored = {study_id: _Stored(*columns) for study_id, _, *columns in rows}
        pool = passed_on[stage.fed_by_id] if stage.fed_by_id else {r[0] for r in rows if r[1]}
        passed_on[stage.pk] = set()
        due_for = cache(partial(_due, stage))
        for study_id in stored.keys() | pool:
            entry = stored.get(study_id) or _Stored()
            due = due_for(entry, study_id in pool)
            if due.in_pool and due.status == Status.INCLUDED:
                passed_on[stage.pk].add(study_id)
            if due != entry.was:
                yield stage.pk, study_id, due


def _described(stage: Stage, first: str = "") -> str:
    """SQL for each entry `p`: whether its study comes to the stage, and then its `_Stored`."""
    joined = "group_concat" if connection.vendor == "sqlite" else "string_agg"
    belongs = IS_IN_PROJECT
    if stage.fed_by_id:
        belongs = f"""EXISTS (
            SELECT 1 FROM gleanery_poolentry f WHERE f.stage_id = {stage.fed_by_id:d}
                AND f.study_id = p.study_id AND f.in_pool AND f.status = '{Status.INCLUDED}')"""
    return f"""
        SELECT {first} {belongs} AS belongs,
            (SELECT {joined}(d.member_id || ' ' || d.verdict, ',') FROM gleanery_decision d
                WHERE d.entry_id = p.id) AS decisions,
            r.verdict, a.entry_id IS NOT NULL AS aside, p.closed, p.pilot_round, p.piloting,
            p.named_for, p.in_pool, p.status, p.wanted, p.taken_by
        FROM gleanery_poolentry p
        LEFT JOIN gleanery_ruling r ON r.entry_id = p.id
        LEFT JOIN gleanery_setaside a ON a.entry_id = p.id
        WHERE p.stage_id = {stage.pk:d}
    """


def _rows(database: str, query: str) -> list[tuple[Any, ...]]:
    with connections[database].cursor() as cursor:
        cursor.execute(query)
        return list(cursor.fetchall())


def _due(stage: Stage, entry: _Stored, belongs: bool) -> Columns:
    said = map(str.split, entry.decisions.split(",") if entry.decisions else ())
    verdicts = {int(member_id): Verdict(verdict) for member_id, verdict in said}
    taken_by = taken_by_of(verdicts) if stage.is_screening else entry.taken_by
    takers, ruling = takers_in(taken_by), Verdict(entry.ruling) if entry.ruling else None
    held = earmark_of(entry.pilot_round, entry.piloting, entry.named_for).holds(takers)
    status = stage.rule.status(*votes_in(verdicts), ruling, held=held)
    in_pool = bool(belongs) and not entry.is_set_aside
    is_queued = in_pool and not held and not (entry.closed and status is Status.UNSCREENED)
    return Columns(in_pool, status.value, stage.wanted(status, len(takers)) * is_queued, taken_by)


def _delete_withdrawn(withdrawal: Withdrawal, study_ids: Sequence[int]) -> None:
    """Each stays in its study's history as its author's event, and so is blinded like theirs."""
    stage, member_id = withdrawal.stage, withdrawal.member_id
    entries = stage.entries.filter(study__in=study_ids)
    decisions = Decision.objects.filter(entry__in=entries, member_id=member_id)
    project_id = Event._meta.get_field("project").get_db_prep_value(stage.project_id, connection)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    going, events = [], []
    for pk, study_id, verdict, reason, note in decisions.values_list(
        "pk", "entry__study", "verdict", "reason__label", "note"
    ):
        if pk <= withdrawal.last_decision_id:
            before = {"verdict": verdict, "reason": reason, "note": note}
            data = {"before": before, "after": None, "withdrawn_by": withdrawal.withdrawn_by_id}
            event = (project_id, member_id, now, "decision.withdrawn", stage.pk, study_id)
            events.append((*event, json.dumps(data), ""))
            going.append(pk)
    columns = "project_id actor_id at kind stage_id study_id data request_digest"
    insert_rows(Event, columns.split(), events)
    Decision.objects.filter(pk__in=going).delete()
