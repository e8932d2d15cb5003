"""Putting studies in a pilot or a named set, and taking them out. It needs the write lock."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from gleanery.core.screening.earmarks import UNMARKED, Earmark
from gleanery.core.screening.rule import Status, Verdict
from gleanery.core.screening.standing import Standing
from gleanery.core.statistics.counting import Counting
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.stages.aligning import BATCH, catch_up
from gleanery.services.stages.owed import restate_owed
from gleanery.services.stages.pools import is_in_pool, new_entry, restate
from gleanery.services.statistics.tallies import add_to_tallies
from gleanery.services.studies.lookup import studies_in

_STORE = """
    UPDATE gleanery_poolentry
    SET pilot_round = %s, piloting = %s, named_for = %s, status = %s, wanted = %s WHERE id = %s
"""


def pool_studies(stage: Stage, numbers: Sequence[int]) -> dict[int, int]:
    """The id of each of these studies that is in the pool, by number. Each now has an entry."""
    found: dict[int, int] = {}
    for batch in _batches(numbers):
        studies = studies_in(stage.project_id).filter(is_in_pool(stage), number__in=batch)
        found |= dict(studies.values_list("number", "pk"))
        lacking = studies.exclude(Exists(stage.entries.filter(study=OuterRef("pk"))))
        PoolEntry.objects.bulk_create(
            new_entry(stage, pk) for pk in lacking.values_list("pk", flat=True)
        )
    return found


def earmark(stage: Stage, study_ids: Sequence[int], change: Callable[[Earmark], Earmark]) -> None:
    """Carries the change through to the studies' statuses, the tallies and later pools."""
    for batch in _batches(study_ids):
        if stage.fence_id:
            catch_up(stage.project_id, pk__in=batch)
        counting, rows = Counting(stage.rule), []
        for entry, before in _standings(stage.entries.filter(study__in=batch)):
            after = replace(before, earmark=change(before.earmark)).under(stage.rule)
            entry.earmark = after.earmark
            if before.feeds_later_stages != after.feeds_later_stages:
                restate(stage, entry, before, after)
            else:
                counting.add_standing(before, -1)
                counting.add_standing(after, 1)
                entry.status = after.status
                entry.recount_wanted(stage)
            marks = (entry.pilot_round, entry.piloting, entry.named_for)
            rows.append((*marks, after.status.value, entry.wanted, entry.pk))
        with connection.cursor() as cursor:
            cursor.executemany(_STORE, rows)
        restate_owed(stage, batch)
        if stage.is_screening:
            add_to_tallies(stage, counting.sheet())


def clear_earmarks(entries: QuerySet[PoolEntry]) -> None:
    """Before entries are deleted, so that each is counted as any untouched study is."""
    marked = entries.exclude(pilot_round=0, named_for="")
    for stage in Stage.objects.filter(pk__in=marked.values("stage")):
        study_ids = list(marked.filter(stage=stage).values_list("study", flat=True))
        earmark(stage, study_ids, lambda _: UNMARKED)


def _standings(entries: QuerySet[PoolEntry]) -> Iterator[tuple[PoolEntry, Standing]]:
    verdicts: dict[int, dict[int, Verdict]] = defaultdict(dict)
    decisions = Decision.objects.filter(entry__in=entries)
    for pk, member_id, verdict in decisions.values_list("entry", "member", "verdict"):
        verdicts[pk][member_id] = Verdict(verdict)
    ruled = Ruling.objects.filter(entry__in=entries).values_list("entry", "verdict")
    rulings = {pk: Verdict(verdict) for pk, verdict in ruled}
    for entry in entries:
        said, marks = (verdicts[entry.pk], rulings.get(entry.pk)), (entry.earmark, entry.closed)
        yield entry, Standing(entry.in_pool, Status(entry.status), *said, *marks)


def _batches(items: Sequence[int]) -> Iterator[Sequence[int]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
