"""Who works in a stage, each member's share or named set, and whether they cover the rule."""

from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.studies import SelectionQuery
from gleanery.core import limits
from gleanery.core.allocation.ranges import numbers_in
from gleanery.core.allocation.terms import Kind, Terms
from gleanery.services.allocation import editing, workloads
from gleanery.services.paging import Page, page_of
from gleanery.services.stages.lookup import stage_of

router = Router(by_alias=True, tags=["allocation"])

_ALLOCATION = "/projects/{uuid:project_id}/stages/{int:stage_id}/allocation"
_MEMBER = f"{_ALLOCATION}/members/{{int:member_id}}"


class CoverageQuery(In):
    count: bool = Field(False, description="Give `coverage` even if that reads many studies.")


class WorkersIn(In):
    member_ids: list[int] | None = Field(description="Null for everyone, with later members.")
    expected_version: int | None = None


class TermsIn(In):
    kind: Kind
    amount: int | None = Field(None, description="For `percent` and `number`.")
    studies: str = Field("", description="For `named`: numbers and ranges, such as `1-20, 35`.")
    selection: SelectionQuery | None = Field(None, description="For `named`: these as well.")
    expected_version: int | None = None


class CoverageOut(Out):
    workers: int
    required: int
    stranded: int = Field(description="Studies that need more members than may take them.")
    shortfall: int = Field(description="The least further work that fits in nobody's share.")
    ties_may_wait: bool


class AllocationOut(Out):
    everyone_works: bool = Field(validation_alias=AliasPath("stage", "everyone_works"))
    version: int = Field(validation_alias=AliasPath("stage", "allocation_version"))
    coverage: CoverageOut | None = Field(
        description=f"Null during a bulk change, and without `count` while more than "
        f"{limits.STUDIES_EXAMINED:,} studies are begun and unfinished."
    )


class WorkloadOut(Out):
    member_id: int = Field(validation_alias=AliasPath("member", "pk"))
    kind: Kind = Field(validation_alias=AliasPath("workload", "terms", "kind"))
    amount: int | None = Field(validation_alias=AliasPath("workload", "terms", "amount"))
    target: int | None = Field(validation_alias=AliasPath("workload", "target"))
    done: int = Field(validation_alias=AliasPath("workload", "done"))
    pilot_left: int = Field(validation_alias=AliasPath("workload", "pilot_left"))
    available: int = Field(validation_alias=AliasPath("workload", "available"))


class MemberAllocationOut(WorkloadOut):
    studies: str = Field(description="The named set, as ranges.")


class LeftOutOut(Out):
    not_in_pool: list[int]
    finished: list[int] = Field(description="They want no further decision or annotation.")


@router.get(_ALLOCATION, response=AllocationOut)
def get_allocation(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[CoverageQuery]
) -> workloads.StageAllocation:
    return workloads.allocation_of(acting(request, project_id), stage_id, count=query.count)


@router.put(f"{_ALLOCATION}/workers", response=AllocationOut)
def choose_workers(
    request: HttpRequest, project_id: UUID, stage_id: int, body: WorkersIn
) -> workloads.StageAllocation:
    """Whoever is left out loses their share or named set, and keeps their work."""
    actor = acting(request, project_id)
    editing.choose_workers(actor, stage_id, body.member_ids, expected_version=body.expected_version)
    return workloads.allocation_of(actor, stage_id)


@router.get(f"{_ALLOCATION}/members", response=PageOf[WorkloadOut])
def list_workloads(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[PageQuery]
) -> Page[workloads.MemberWorkload]:
    actor = acting(request, project_id)
    return page_of(workloads.team_workloads(actor, stage_of(actor, stage_id)), query.paging)


@router.get(_MEMBER, response=MemberAllocationOut)
def get_member_allocation(
    request: HttpRequest, project_id: UUID, stage_id: int, member_id: int
) -> workloads.MemberAllocation:
    """One's own, or as an admin anyone's."""
    return workloads.member_allocation(acting(request, project_id), stage_id, member_id)


@router.put(_MEMBER, response=LeftOutOut)
def allocate(
    request: HttpRequest, project_id: UUID, stage_id: int, member_id: int, body: TermsIn
) -> editing.LeftOut:
    """Replaces the member's allocation. The reply lists the named studies that it left out."""
    actor = acting(request, project_id)
    numbers = numbers_in(body.studies, "studies", limit=limits.NAMED_STUDIES)
    if body.selection:
        numbers = sorted({*numbers, *editing.numbers_selected(actor, body.selection.selection)})
    terms, version = Terms(body.kind, body.amount), body.expected_version
    return editing.allocate(actor, stage_id, member_id, terms, numbers, expected_version=version)
