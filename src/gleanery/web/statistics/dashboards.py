"""A stage's progress and agreement. An open page asks every few seconds whether there is news."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.calculations.asking import Answer
from gleanery.services.full_texts.not_retrieved import not_retrieved_in
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.agreement import BY_PAIR, agreement_by_pair, agreement_in
from gleanery.services.statistics.feed import latest_cursor
from gleanery.services.statistics.progress import progress_in, team_progress, timeline_of
from gleanery.services.statistics.reading import sees_team
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.pages import acting, paging_of, project_page
from gleanery.web.statistics import charts


@require_safe
def stage_progress(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    stage, cursor = _stage_and_cursor(actor, stage_id)
    if _has_seen(request, cursor):
        return HttpResponse(status=204)
    progress, timeline = progress_in(actor, stage_id), timeline_of(actor, stage_id)
    reveal = actor.is_admin and "reveal" in request.GET
    paging = paging_of(request, 100)
    team = team_progress(actor, stage_id, paging, reveal=reveal) if sees_team(actor) else None
    return project_page(
        request,
        actor,
        "statistics/progress.html",
        stage=stage,
        cursor=cursor,
        totals=progress.totals,
        not_retrieved=not_retrieved_in(stage).count(),
        segments=charts.segments_of(progress.totals),
        timeline=timeline,
        course=charts.course_of(timeline),
        team=team,
        rows=team.items if team else [progress],
        shows_verdicts=reveal or team is None,
    )


@require_safe
@waits("Agreement of each pair")
def stage_agreement(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    """A large stage's pairs are compared only on request, and then the page does not refresh."""
    actor, reveal = acting(request, project_id), "reveal" in request.GET
    stage, cursor = _stage_and_cursor(actor, stage_id)
    if _has_seen(request, cursor):
        return HttpResponse(status=204)
    answer = None
    if sees_team(actor) and {"pairs", "paused"} <= request.GET.keys():
        answer = calculated(request, actor, BY_PAIR, stage_id, reveal)
    elif sees_team(actor) and BY_PAIR.is_small(actor, stage_id, reveal):
        answer = Answer(agreement_by_pair(actor, stage_id, reveal))
    agreement = answer.result.overall if answer else agreement_in(actor, stage_id, reveal=reveal)
    page = answer.result.page(paging_of(request)) if answer else None
    return project_page(
        request,
        actor,
        "statistics/agreement.html",
        stage=stage,
        cursor=cursor,
        answer=answer,
        agreement=agreement,
        alpha=charts.whisker_of(agreement.alpha),
        page=page,
        pairs=[(pair, charts.whisker_of(pair.kappa)) for pair in (page.items if page else ())],
        offers_pairs=sees_team(actor) and not answer,
    )


def _stage_and_cursor(actor: Member, stage_id: int) -> tuple[Stage, int]:
    """The cursor comes first, so that a change in between brings one more refresh, not one less.

    A job's steps are no events, so behind a fence it is 0, and every request is answered in full.
    """
    cursor = latest_cursor(actor)
    stage = screening_stage_of(actor, stage_id)
    return stage, 0 if stage.fence_id else cursor


def _has_seen(request: HttpRequest, cursor: int) -> bool:
    return cursor > 0 and request.headers.get("Gleanery-Seen") == str(cursor)
