"""What the dashboards show: progress, its course, agreement, and when to read them again."""

from datetime import date, datetime
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.statistics.families import MembershipFiguresOut, StageFiguresOut
from gleanery.core import limits
from gleanery.services.paging import Page
from gleanery.services.statistics import progress
from gleanery.services.statistics.agreement import BY_PAIR, Agreement, agreement_in
from gleanery.services.statistics.feed import Notices, notices_after
from gleanery.services.statistics.reading import Origin

router = Router(by_alias=True, tags=["statistics"])

_STAGE = "/projects/{uuid:project_id}/stages/{int:stage_id}"


class AgreementQuery(In):
    reveal: bool = Field(False, description="For admins: also what hints at others' votes.")


class RevealQuery(AgreementQuery, PageQuery):
    pass


class MemberPairsQuery(RevealQuery):
    calculation: int | None = None


class CursorQuery(In):
    after: int = Field(0, ge=0, lt=2**63, description="The `cursor` of the last reply.")
    limit: int = Field(100, ge=1, le=limits.PAGE_SIZE)


class ProgressOut(Out):
    totals: StageFiguresOut
    own: MembershipFiguresOut
    origin: Origin


class TeamRowOut(Out):
    member_id: int = Field(validation_alias=AliasPath("member", "pk"))
    name: str = Field(validation_alias=AliasPath("member", "user", "name"))
    counts: MembershipFiguresOut = Field(validation_alias="own")
    origin: Origin


class PointOut(Out):
    at: datetime
    settled: int
    pool: int


class ForecastOut(Out):
    per_day: float
    since: date
    finish: date


class TimelineOut(Out):
    points: list[PointOut]
    forecast: ForecastOut | None


class EstimateOut(Out):
    value: float
    low: float | None
    high: float | None


class PairOut(Out):
    first_member_id: int = Field(validation_alias=AliasPath("first", "pk"))
    second_member_id: int = Field(validation_alias=AliasPath("second", "pk"))
    studies: int
    percent: EstimateOut | None
    kappa: EstimateOut | None


class AgreementOut(Out):
    studies: int
    left_out: int = Field(description="Partly screened studies that you are still to decide.")
    blinded_by: int = Field(description="If above 0, the figures are withheld, not undefined.")
    percent: EstimateOut | None
    alpha: EstimateOut | None
    own_pairs_only: bool = Field(description="Others' pairs are withheld while you may decide.")


class MemberPairsOut(PageOf[PairOut]):
    overall: AgreementOut = Field(description="Of the same moment. It says what is withheld.")


class NoticeOut(Out):
    id: int
    at: datetime
    kind: str
    stage_id: int | None
    member_id: int | None


class NoticesOut(Out):
    items: list[NoticeOut]
    cursor: int
    has_more: bool


@router.get(f"{_STAGE}/progress", response=ProgressOut)
def get_progress(request: HttpRequest, project_id: UUID, stage_id: int) -> progress.Progress:
    return progress.progress_in(acting(request, project_id), stage_id)


@router.get(f"{_STAGE}/progress/members", response=PageOf[TeamRowOut])
def list_team_progress(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[RevealQuery]
) -> Page[progress.Progress]:
    actor = acting(request, project_id)
    return progress.team_progress(actor, stage_id, query.paging, reveal=query.reveal)


@router.get(f"{_STAGE}/progress/timeline", response=TimelineOut)
def get_timeline(request: HttpRequest, project_id: UUID, stage_id: int) -> progress.Timeline:
    return progress.timeline_of(acting(request, project_id), stage_id)


@router.get(f"{_STAGE}/agreement", response=AgreementOut)
def get_agreement(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[AgreementQuery]
) -> Agreement:
    """With 95% intervals. A figure or an interval that is undefined is null."""
    return agreement_in(acting(request, project_id), stage_id, reveal=query.reveal)


@router.get(f"{_STAGE}/agreement/pairs", response=or_underway(MemberPairsOut))
def list_agreement_by_pair(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[MemberPairsQuery]
) -> dict[str, object]:
    """Those with most studies in common first. For members who may see the team."""
    actor = acting(request, project_id)
    found = BY_PAIR.ask(actor, stage_id, query.reveal, calculation_id=query.calculation).result
    page = found.page(query.paging)
    return {**vars(page), "page_count": page.page_count, "overall": found.overall}


@router.get("/projects/{uuid:project_id}/statistics/events", response=NoticesOut)
def list_statistics_events(
    request: HttpRequest, project_id: UUID, query: Query[CursorQuery]
) -> Notices:
    """Oldest first, each change that may have moved a figure."""
    return notices_after(acting(request, project_id), query.after, limit=query.limit)
