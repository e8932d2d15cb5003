"""Putting studies in a pilot or a named set, and taking them out. It needs the write lock."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from gleanery.core.batching import batched
from gleanery.core.screening.earmarks import UNMARKED, Earmark
from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import Counting
from gleanery.models.stages import PoolEntry, Stage, random_rank
from gleanery.services.annotations.headway import restate_studies
from gleanery.services.bulk import insert_rows
from gleanery.services.stages.aligning import BATCH, catch_up
from gleanery.services.stages.owed import restate_owed
from gleanery.services.stages.pools import is_in_pool, restate
from gleanery.services.stages.standings import standing_alike
from gleanery.services.statistics.tallies import add_to_tallies
from gleanery.services.studies.lookup import studies_in

_NEW = ("stage_id", "study_id", "rank", "in_pool", "status", "wanted", "taken_by", "closed")
_STORE = """
    UPDATE gleanery_poolentry
    SET pilot_round = %s, piloting = %s, named_for = %s, status = %s, wanted = %s WHERE id = %s
"""


def pool_studies(stage: Stage, numbers: Sequence[int]) -> dict[int, int]:
    """The id of each of these studies that is in the pool, by number. Each now has an entry."""
    found: dict[int, int] = {}
    pool = studies_in(stage.project_id).filter(is_in_pool(stage))
    has_entry = Exists(stage.entries.filter(study=OuterRef("pk")))
    wanted = stage.wanted(Status.UNSCREENED, 0)
    for batch in batched(numbers, BATCH):
        rows = []
        for number, pk, has in pool.filter(number__in=batch).values_list("number", "pk", has_entry):
            found[number], closed = pk, stage.closed_over(pk)
            if not has:
                standing = (True, Status.UNSCREENED.value, 0 if closed else wanted, "", closed)
                rows.append((stage.pk, pk, random_rank(), *standing))
        insert_rows(PoolEntry, _NEW, rows)
    return found


def earmark(stage: Stage, study_ids: Sequence[int], change: Callable[[Earmark], Earmark]) -> None:
    """Carries the change through to the studies' statuses, the tallies and later pools."""
    rule = stage.rule
    counting = Counting(rule)
    for batch in batched(study_ids, BATCH):
        if stage.fence_id:
            catch_up(stage.project_id, pk__in=batch)
        rows = []
        for like, before, pks in standing_alike(stage.entries.filter(study__in=batch)):
            after = replace(before, earmark=change(before.earmark)).under(rule)
            if before.feeds_later_stages != after.feeds_later_stages:
                for entry in PoolEntry.objects.filter(pk__in=pks):
                    entry.earmark = after.earmark
                    restate(stage, entry, before, after)
            else:
                counting.add_standing(before, -len(pks))
                counting.add_standing(after, len(pks))
            like.earmark, like.status = after.earmark, after.status
            like.recount_wanted(stage)
            marks = (like.pilot_round, like.piloting, like.named_for)
            rows += [(*marks, after.status.value, like.wanted, pk) for pk in pks]
        with connection.cursor() as cursor:
            cursor.executemany(_STORE, rows)
        restate_owed(stage, batch)
        restate_studies(stage, batch)
    if stage.is_screening:
        add_to_tallies(stage, counting.sheet())


def clear_earmarks(entries: QuerySet[PoolEntry]) -> None:
    """Before entries are deleted, so that each is counted as any untouched study is."""
    marked = entries.exclude(pilot_round=0, named_for="")
    for stage in Stage.objects.filter(pk__in=marked.values("stage")):
        study_ids = list(marked.filter(stage=stage).values_list("study", flat=True))
        earmark(stage, study_ids, lambda _: UNMARKED)
