"""How far a stage has come: now, for each member, and over time."""

from dataclasses import dataclass, replace

from django.db.models import Max, OuterRef, Q
from django.utils import timezone

from gleanery.core.allocation.terms import Workload
from gleanery.core.statistics.counting import Family, Sheet
from gleanery.core.statistics.figures import (
    MembershipFigures,
    ReviewerFigures,
    StageFigures,
    workload_of,
)
from gleanery.core.statistics.forecast import Forecast, Point, forecast
from gleanery.models.projects import Member
from gleanery.models.screening import Decision
from gleanery.models.statistics import Observation
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.checkpoints import sheet_of
from gleanery.services.statistics.reading import (
    Origin,
    current_sheet,
    is_blind_to,
    require_sees_team,
)


@dataclass(frozen=True, slots=True)
class Progress:
    member: Member
    totals: StageFigures
    own: MembershipFigures
    origin: Origin
    workload: Workload


@dataclass(frozen=True, slots=True)
class Timeline:
    points: list[Point]
    """The first checkpoint of each day that has one, and last the present."""
    forecast: Forecast | None


def progress_in(actor: Member, stage_id: int) -> Progress:
    sheet, origin = current_sheet(actor.project_id, stage_id, list(Family), [actor.pk])
    return _progress(actor, sheet, origin, blind=False)


def team_progress(
    actor: Member, stage_id: int, paging: Paging, *, reveal: bool = False
) -> Page[Progress]:
    require_sees_team(actor)
    # In an index's order. Asked only whether one exists, PostgreSQL would scan for it.
    decisions = Decision.objects.filter(member=OuterRef("pk"), stage=stage_id).order_by(
        "decided_at"
    )
    members = actor.project.members.alias(began=decisions.values("decided_at")[:1])
    listed = Q(removed_at=None) | Q(is_outside=True, began__isnull=False)
    members = members.filter(listed).select_related("user")
    page = page_of(members.order_by("user__name", "pk"), paging)
    member_ids = [member.pk for member in page.items]
    sheet, origin = current_sheet(actor.project_id, stage_id, list(Family), member_ids)
    return page.map(
        lambda each: _progress(
            each, sheet, origin, blind=is_blind_to(actor, each.pk, reveal=reveal)
        )
    )


def timeline_of(actor: Member, stage_id: int) -> Timeline:
    stage = screening_stage_of(actor, stage_id)
    observations = Observation.objects.filter(stage=stage, family=Family.PROJECT)
    latest_first = observations.select_related("checkpoint").order_by("-checkpoint__at")
    by_day = {each.checkpoint.at.date(): each for each in latest_first}
    moments = [(each.checkpoint.at, sheet_of(each)) for each in reversed(by_day.values())]
    present, _ = current_sheet(actor.project_id, stage.pk, [Family.PROJECT], [])
    figures = [(at, StageFigures.of(sheet)) for at, sheet in (*moments, (timezone.now(), present))]
    points = [Point(at, each.settled, each.pool - each.not_screened) for at, each in figures]
    # Imported decisions arrive at once, which says nothing about the team's pace.
    imported = stage.decision_imports.aggregate(last=Max("wrote_at"))["last"]
    paced = [each for each in points[:-1] if not imported or each.at > imported]
    return Timeline(points, forecast([*paced, points[-1]]))


def _progress(member: Member, sheet: Sheet, origin: Origin, *, blind: bool) -> Progress:
    """What is available comes from the stored statuses, because the queue goes by those."""
    queue = ReviewerFigures.of(sheet, member.pk)
    own = MembershipFigures.of(sheet, member.pk, blind=blind)
    own = replace(own, available=queue.available, unavailable=queue.unavailable)
    return Progress(member, StageFigures.of(sheet), own, origin, workload_of(sheet, member.pk))
