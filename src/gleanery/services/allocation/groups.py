"""The studies of a pool that are alike to an allocation, each kind read from its partial index."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Count, Q, QuerySet

from gleanery.core.allocation.coverage import Group
from gleanery.core.screening.earmarks import UNMARKED
from gleanery.core.screening.rule import Status
from gleanery.models.stages import PoolEntry, Stage, earmark_of, takers_in


def waiting_groups(stage: Stage, in_queue: int) -> list[Group]:
    """Those in the queue, and those held. Finished and untouched studies are not read."""
    groups = []
    for taken_by, count in begun_in(stage).values_list("taken_by").annotate(studies=Count("*")):
        takers = frozenset(takers_in(taken_by))
        groups.append(Group(count, takers, UNMARKED, stage.wanted(Status.PARTIAL, len(takers))))
    untouched, required = in_queue - sum(each.studies for each in groups), required_in(stage)
    groups.append(Group(max(untouched, 0), frozenset(), UNMARKED, required))
    held = (each for each in earmarked_groups(stage) if each.earmark.holds(each.takers))
    # Whether their decisions agree is nobody's to know yet.
    return groups + [replace(g, needs=min(g.needs, required - len(g.takers))) for g in held]


def begun_in(stage: Stage) -> QuerySet[PoolEntry]:
    """Those that are still in the queue."""
    return stage.entries.filter(wanted__gt=0, taken_by__gt="")


def required_in(stage: Stage) -> int:
    return stage.wanted(Status.UNSCREENED, 0)


def earmarked_groups(stage: Stage) -> Iterator[Group]:
    """The limits on a round and on a named set bound these, whatever the size of the pool."""
    columns = ("status", "taken_by", "pilot_round", "piloting", "named_for")
    for marked in (Q(pilot_round__gt=0), Q(pilot_round=0, named_for__gt="")):
        # On its own, each condition is sure to be read from its partial index.
        entries = PoolEntry.objects.filter(pk__in=stage.entries.filter(marked).values("pk"))
        entries = entries.filter(in_pool=True).exclude(closed=True, status=Status.UNSCREENED)
        for status, taken_by, *marks, count in entries.values_list(*columns).annotate(Count("pk")):
            takers = frozenset(takers_in(taken_by))
            needs = stage.wanted(Status(status), len(takers))
            yield Group(count, takers, earmark_of(*marks), needs)
