"""SQL that gives each study its fate, for the lists and for what the tallies cannot count.

It reads stored statuses, and is put together from integers and our own constants only.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connections

from gleanery.core.prisma.facts import Arm, End, Facts
from gleanery.models.stages import Stage
from gleanery.services.prisma.choosing import Chain
from gleanery.services.prisma.reasons import reported_reason


def heads_sql(facts: Facts, arm: Arm) -> str:
    """For the ids of the studies that have a record in this arm."""
    return f"""SELECT coalesce(merged_into_id, id) FROM gleanery_study
        WHERE search_id {among(facts.search_ids(arm))}"""


def in_project(facts: Facts) -> str:
    searches = among(each.search_ids[0] for each in facts.sources[:1])
    return f"t.project_id = (SELECT project_id FROM gleanery_search WHERE id {searches})"


def fates_sql(chain: Chain, facts: Facts, which: str) -> str:
    """For the `number` and `fate` of each study `t` that meets a condition. See `Fate.of`."""
    ends = "".join(
        _ends_in(stage, place, by_reason=bool(facts.steps[place].reasons))
        for place, stage in enumerate(chain.stages)
    )
    end = f"CASE {ends} ELSE '{len(chain.stages)}:{End.INCLUDED}:0' END"
    joins = " ".join(
        f"LEFT JOIN gleanery_poolentry e{n} ON e{n}.stage_id = {stage.pk:d} "
        f"AND e{n}.study_id = t.id"
        for n, stage in enumerate(chain.stages)
    )
    databases = among(facts.search_ids(Arm.DATABASES))
    published = among(pk for arm in Arm for pk in facts.search_ids(arm))
    # A `+` keeps the database from choosing that column's index over the condition's.
    return f"""
        SELECT t.number,
            CASE WHEN t.search_id {databases} OR {_has_merged(databases)}
                THEN '{Arm.DATABASES}:' ELSE '{Arm.OTHER}:' END
            || {end if ends else f"'0:{End.UNSCREENED}:0'"} AS fate
        FROM gleanery_study t {joins}
        WHERE {which} AND t.merged_into_id IS NULL AND +t.search_id {published}
    """


def duplicates_sql(facts: Facts, arm: Arm) -> str:
    """The numbers of the arm's records, without the one that each of its studies is counted by."""
    databases = among(facts.search_ids(Arm.DATABASES))
    records = "SELECT t.number FROM gleanery_study t WHERE"
    if arm is Arm.OTHER:
        return f"""{records} t.search_id {among(facts.search_ids(arm))}
            AND (t.merged_into_id IS NOT NULL OR {_has_merged(databases)})"""
    return f"""{records} {in_project(facts)} AND t.merged_into_id IS NOT NULL
        AND +t.search_id {databases} AND (
        EXISTS (SELECT 1 FROM gleanery_study h
            WHERE h.id = t.merged_into_id AND h.search_id {databases})
        OR EXISTS (SELECT 1 FROM gleanery_study m
            WHERE m.merged_into_id = t.merged_into_id AND m.id < t.id
            AND +m.search_id {databases}))
    """


def among(numbers: Iterable[int]) -> str:
    """No id and no study's number is 0."""
    return f"IN ({', '.join(f'{each:d}' for each in numbers) or 0})"


def rows_of(query: str, database: str) -> list[tuple[Any, ...]]:
    with connections[database].cursor() as cursor:
        cursor.execute(query)
        return list(cursor.fetchall())


def _has_merged(from_searches: str) -> str:
    return f"""EXISTS (SELECT 1 FROM gleanery_study m
        WHERE m.merged_into_id = t.id AND +m.search_id {from_searches})"""


def _ends_in(stage: Stage, place: int, *, by_reason: bool) -> str:
    entry = f"e{place}"
    status = f"coalesce({entry}.status, '{End.UNSCREENED}')"
    reason = f"coalesce({reported_reason(f'{entry}.id')}, 0)" if by_reason else "0"
    closed = "FALSE"
    if stage.is_closed:
        untouched = "FALSE" if stage.fed_by_id else f"t.id <= {stage.closed_through:d}"
        closed = f"coalesce({entry}.closed, {untouched})"
    return f"""
        WHEN EXISTS (SELECT 1 FROM gleanery_setaside WHERE entry_id = {entry}.id)
            THEN '{place}:{End.NOT_RETRIEVED}:0'
        WHEN {status} = '{End.EXCLUDED}' THEN '{place}:{End.EXCLUDED}:' || {reason}
        WHEN {status} = '{End.UNSCREENED}' AND {closed} THEN '{place}:{End.NOT_SCREENED}:0'
        WHEN {status} <> '{End.INCLUDED}' THEN '{place}:' || {status} || ':0'
    """
