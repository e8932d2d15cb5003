"""Each member's allocation and their progress against it, and whether together they suffice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.db.models import Count, Q, QuerySet

from gleanery.core.allocation.coverage import Coverage, Group, coverage_of
from gleanery.core.allocation.ranges import as_ranges
from gleanery.core.allocation.terms import Workload
from gleanery.core.roles import Right
from gleanery.core.screening.earmarks import UNMARKED
from gleanery.core.screening.rule import Status, Tiebreak
from gleanery.core.statistics.counting import Family
from gleanery.core.statistics.figures import workload_of
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage, earmark_of, takers_in
from gleanery.services.access import require
from gleanery.services.allocation.editing import named_set
from gleanery.services.projects.lookup import present_member
from gleanery.services.stages.lookup import stage_of
from gleanery.services.statistics.reading import current_sheet
from gleanery.services.statistics.source import Source


@dataclass(frozen=True, slots=True)
class MemberWorkload:
    member: Member
    workload: Workload


@dataclass(frozen=True, slots=True)
class MemberAllocation(MemberWorkload):
    numbers: list[int]
    """Of the named set."""

    @property
    def studies(self) -> str:
        return as_ranges(self.numbers)


@dataclass(frozen=True, slots=True)
class StageAllocation:
    stage: Stage
    members: list[MemberWorkload]
    coverage: Coverage | None
    """None while a bulk change is being applied."""


def own_workload(actor: Member, stage: Stage) -> Workload:
    return workloads_in(stage, [actor.pk])[actor.pk]


def member_allocation(actor: Member, stage_id: int, member_id: int) -> MemberAllocation:
    """One's own, or as an admin anyone's."""
    if member_id != actor.pk:
        require(actor, Right.MANAGE)
    stage, member = stage_of(actor, stage_id), present_member(actor, member_id)
    return MemberAllocation(
        member, own_workload(member, stage), sorted(named_set(stage, member_id))
    )


def allocation_of(actor: Member, stage_id: int) -> StageAllocation:
    require(actor, Right.MANAGE)
    stage = stage_of(actor, stage_id)
    present = actor.project.members.filter(removed_at=None).select_related("user")
    members = list(present.order_by("user__name", "pk"))
    workloads = workloads_in(stage, [each.pk for each in members])
    coverage = None
    if not stage.fence_id:
        breaks_ties = stage.is_screening and stage.tiebreak == Tiebreak.REVIEWER
        required = stage.wanted(Status.UNSCREENED, 0)
        in_queue = workloads[actor.pk].in_queue
        groups = _waiting(stage, in_queue) if stage.is_screening else _groups(stage)
        coverage = coverage_of(groups, workloads, required, breaks_ties=breaks_ties)
    rows = [MemberWorkload(each, workloads[each.pk]) for each in members]
    return StageAllocation(stage, rows, coverage)


def stalled_studies(actor: Member, stage: Stage) -> int:
    """How many are left in the queue, once the allocation leaves nobody anything to do.

    Unlike the coverage, it needs only a screening stage's tallies.
    """
    require(actor, Right.MANAGE)
    if not stage.allocation_version or stage.fence_id:
        return 0
    present = actor.project.members.filter(removed_at=None).values_list("pk", flat=True)
    workloads = workloads_in(stage, list(present)).values()
    return min(0 if each.available else each.in_queue for each in workloads)


def workloads_in(stage: Stage, member_ids: Sequence[int]) -> dict[int, Workload]:
    if stage.is_screening:
        sheet, _ = current_sheet(stage.project_id, stage.pk, [Family.REVIEWER], member_ids)
        return {pk: workload_of(sheet, pk) for pk in member_ids}
    return _annotation_workloads(stage, member_ids)


def _annotation_workloads(stage: Stage, member_ids: Sequence[int]) -> dict[int, Workload]:
    """An annotation stage has no tallies. A draft counts as done, since it holds its place."""
    totals = Counter(chosen_only=int(not stage.everyone_works))
    own = {pk: Counter[str]() for pk in member_ids}
    for allocation in stage.allocations.filter(member__in=member_ids):
        own[allocation.member_id].update(allocation.terms.as_counts())
    for group in _groups(stage):
        mark, count = group.earmark, group.studies
        is_open = group.needs > 0 and not mark.holds(group.takers)
        counts = {"open": count * is_open, "piloting": count * mark.piloting}
        totals.update(counts, pool=count)
        for pk in group.takers & own.keys():
            own[pk].update(counts, taken=count, piloted=count * (mark.pilot_round > 0))
        for pk in mark.named_for & own.keys():
            is_done = pk in group.takers
            owed = count * (not (is_done or mark.piloting))
            own[pk].update(named=count, named_done=count * is_done, owed=owed)
    return {pk: Workload.of(totals, each, each["taken"]) for pk, each in own.items()}


def _waiting(stage: Stage, in_queue: int) -> list[Group]:
    """Of a screening stage, whose settled and untouched studies need not be read."""
    groups = []
    begun = stage.entries.filter(wanted__gt=0, taken_by__gt="").values_list("taken_by")
    for taken_by, count in begun.annotate(studies=Count("*")):
        takers = frozenset(takers_in(taken_by))
        groups.append(Group(count, takers, UNMARKED, stage.wanted(Status.PARTIAL, len(takers))))
    untouched = max(in_queue - sum(each.studies for each in groups), 0)
    groups.append(Group(untouched, frozenset(), UNMARKED, stage.min_decisions))
    for marked in (Q(piloting=True), Q(piloting=False, named_for__gt="")):
        # On its own, each condition is sure to be read from its partial index.
        entries = PoolEntry.objects.filter(pk__in=stage.entries.filter(marked).values("pk"))
        for group in _alike(stage, entries):
            if group.earmark.holds(group.takers):
                # Whether its decisions agree is nobody's to know yet.
                needs = min(group.needs, stage.min_decisions - len(group.takers))
                groups.append(replace(group, needs=needs))
    return groups


def _groups(stage: Stage) -> list[Group]:
    """Of an annotation stage."""
    groups = list(_alike(stage, stage.entries.all()))
    pool = Source(stage.project_id).pool_size(stage.pk)
    undealt = max(pool - sum(each.studies for each in groups), 0)
    return [*groups, Group(undealt, frozenset(), UNMARKED, stage.annotations_wanted)]


def _alike(stage: Stage, entries: QuerySet[PoolEntry]) -> Iterator[Group]:
    columns = ("status", "taken_by", "pilot_round", "piloting", "named_for")
    entries = entries.filter(in_pool=True).exclude(closed=True, status=Status.UNSCREENED)
    for status, taken_by, *marks, count in entries.values_list(*columns).annotate(Count("pk")):
        takers = frozenset(takers_in(taken_by))
        yield Group(count, takers, earmark_of(*marks), stage.wanted(Status(status), len(takers)))
