"""Each member's allocation and their progress against it, and whether together they suffice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gleanery.core import limits
from gleanery.core.allocation.coverage import Coverage, coverage_of
from gleanery.core.allocation.ranges import as_ranges
from gleanery.core.allocation.terms import Workload
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Tiebreak
from gleanery.core.statistics.counting import TOTALS, Family
from gleanery.core.statistics.figures import workload_of
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.access import require
from gleanery.services.allocation.editing import named_set
from gleanery.services.allocation.groups import (
    begun_in,
    earmarked_groups,
    required_in,
    waiting_groups,
)
from gleanery.services.annotations.totals import totals_of
from gleanery.services.paging import count_up_to
from gleanery.services.projects.lookup import present_member
from gleanery.services.stages.lookup import stage_of
from gleanery.services.stages.sizes import pool_size
from gleanery.services.statistics.reading import current_sheet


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
    """None while a bulk change is being applied, or if it would take long and was not asked for."""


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


def allocation_of(actor: Member, stage_id: int, *, count: bool = False) -> StageAllocation:
    """With `count`, the coverage is wanted however many studies it has to read."""
    require(actor, Right.MANAGE)
    stage = stage_of(actor, stage_id)
    members = team_workloads(actor, stage)
    is_too_long = not count and count_up_to(begun_in(stage), limits.STUDIES_EXAMINED) is None
    if stage.fence_id or is_too_long:
        return StageAllocation(stage, members, None)
    workloads = {each.member.pk: each.workload for each in members}
    groups = waiting_groups(stage, workloads[actor.pk].in_queue)
    breaks_ties = stage.is_screening and stage.tiebreak == Tiebreak.REVIEWER
    coverage = coverage_of(groups, workloads, required_in(stage), breaks_ties=breaks_ties)
    return StageAllocation(stage, members, coverage)


def team_workloads(actor: Member, stage: Stage) -> list[MemberWorkload]:
    require(actor, Right.MANAGE)
    present = actor.project.members.filter(removed_at=None).select_related("user")
    members = list(present.order_by("user__name", "pk"))
    workloads = workloads_in(stage, [each.pk for each in members])
    return [MemberWorkload(each, workloads[each.pk]) for each in members]


def stalled_studies(actor: Member, stage: Stage) -> int:
    """How many are left in the queue, once the allocation leaves nobody anything to do."""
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
    """From the counts of headway, which know no earmarks. A draft holds its place, so is done."""
    pool = pool_size(stage)
    totals = Counter(pool=pool, open=pool, chosen_only=int(not stage.everyone_works))
    own = {pk: Counter[str]() for pk in member_ids}
    for allocation in stage.allocations.filter(member__in=member_ids):
        own[allocation.member_id].update(allocation.terms.as_counts())
    for each in totals_of(stage, [TOTALS, *member_ids]):
        has_room = each.taken < stage.annotations_wanted
        if each.member_id == TOTALS:
            totals["open"] -= each.studies * (not has_room)
        else:
            own[each.member_id].update(taken=each.studies, open=each.studies * has_room)
    for group in earmarked_groups(stage):
        mark, count = group.earmark, group.studies
        is_kept_back = group.needs > 0 and mark.holds(group.takers)
        counts = {"open": -count * is_kept_back, "piloting": count * mark.piloting}
        totals.update(counts)
        for pk in group.takers & own.keys():
            own[pk].update(counts, piloted=count * (mark.pilot_round > 0))
        for pk in mark.named_for & own.keys():
            is_done = pk in group.takers
            owed = count * (not (is_done or mark.piloting))
            own[pk].update(named=count, named_done=count * is_done, owed=owed)
    return {pk: Workload.of(totals, each, each["taken"]) for pk, each in own.items()}
