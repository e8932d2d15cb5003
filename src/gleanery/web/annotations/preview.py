"""The form as reviewers will get it, for an admin to try. The page holds the answers."""

from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel

from gleanery.core.forms.completion import require_complete
from gleanery.models.projects import Member
from gleanery.models.stages import StageKind
from gleanery.services.annotations.preview import TriedAnswers
from gleanery.services.annotations.wire import ChangesIn
from gleanery.services.stages.lookup import no_such_stage, stages_of
from gleanery.web.annotations.fragments import Completing, Wanted, fragment
from gleanery.web.annotations.places import Place
from gleanery.web.annotations.sections import view_of
from gleanery.web.pages import acting, json_body, project_page, whole_number


class Tried(BaseModel):
    earlier: list[ChangesIn] = []


class TriedChanges(Tried):
    operation: ChangesIn


@require_safe
def form_preview(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    source = TriedAnswers(actor, _stage_id(request))
    return project_page(
        request,
        actor,
        "annotations/preview.html",
        stage=source.stage,
        stages=stages_of(actor).filter(kind=StageKind.ANNOTATION),
        editable=True,
        view=view_of(source, Place.from_query(request.GET), checked=False),
    )


@require_POST
def preview_fragment(request: HttpRequest, project_id: UUID) -> HttpResponse:
    source = _replayed(request, acting(request, project_id))
    return fragment(source, json_body(request, Wanted), editable=True)


@require_POST
def preview_save(request: HttpRequest, project_id: UUID) -> HttpResponse:
    source = _replayed(request, acting(request, project_id))
    operation = json_body(request, TriedChanges).operation
    source.apply(operation.parsed(), operation.operation_id or uuid4())
    return JsonResponse({})


@require_POST
def preview_complete(request: HttpRequest, project_id: UUID) -> HttpResponse:
    source = _replayed(request, acting(request, project_id))
    require_complete(source.sheet(), json_body(request, Completing).shown)
    return JsonResponse({})


def _replayed(request: HttpRequest, actor: Member) -> TriedAnswers:
    source = TriedAnswers(actor, _stage_id(request))
    for each in json_body(request, Tried).earlier:
        source.replay(each.parsed(), each.operation_id or uuid4())
    return source


def _stage_id(request: HttpRequest) -> int | None:
    typed = request.GET.get("stage", "")
    if typed and whole_number(typed) is None:
        raise no_such_stage(StageKind.ANNOTATION)
    return whole_number(typed)
