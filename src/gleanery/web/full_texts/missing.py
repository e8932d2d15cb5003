"""A stage's studies without a PDF, and marking a report as not retrieved."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.http import require_POST, require_safe

from gleanery.models.projects import Member
from gleanery.services.full_texts import missing
from gleanery.services.full_texts.not_retrieved import (
    mark_not_retrieved,
    not_retrieved_in,
    undo_not_retrieved,
)
from gleanery.services.stages.lookup import stage_of
from gleanery.services.studies.lookup import study_of
from gleanery.web.pages import acting, paging_of, place_of, project_page


@require_safe
def missing_list(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    page = missing.missing_pdfs(actor, stage_id, paging_of(request), place_of(request))
    return _list(request, actor, stage_id, page=page.map(lambda study: (study, None)))


@require_safe
def not_retrieved_list(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    marks = missing.reports_not_retrieved(actor, stage_id, paging_of(request))
    page = marks.map(lambda mark: (mark.entry.study, mark))
    return _list(request, actor, stage_id, page=page, shows_marked=True)


@require_safe
def missing_file(
    request: HttpRequest, project_id: UUID, stage_id: int, ending: str
) -> StreamingHttpResponse:
    return missing.missing_download(acting(request, project_id), stage_id, ending)


@require_POST
def mark(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    mark_not_retrieved(actor, stage_id, number, note=request.POST.get("note", ""))
    return _seeking(request, actor, stage_id, number)


@require_POST
def unmark(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    undo_not_retrieved(actor, stage_id, number)
    return _seeking(request, actor, stage_id, number)


def _list(request: HttpRequest, actor: Member, stage_id: int, **context: object) -> HttpResponse:
    stage = stage_of(actor, stage_id)
    marked = not_retrieved_in(stage).count()
    template = "full_texts/missing.html"
    return project_page(request, actor, template, stage=stage, marked=marked, **context)


def _seeking(request: HttpRequest, actor: Member, stage_id: int, number: int) -> HttpResponse:
    stage, study = stage_of(actor, stage_id), study_of(actor, number)
    found = not_retrieved_in(stage).filter(entry__study=study).first()
    template = "full_texts/seeking.html"
    return project_page(request, actor, template, stage=stage, study=study, mark=found)
