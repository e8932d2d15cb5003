"""The reviewer's form, and the requests that its script makes."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.projects import Member
from gleanery.services.allocation.enforcing import allocation_obstacle
from gleanery.services.annotations import completing, queue
from gleanery.services.annotations.lookup import annotation_to_read
from gleanery.services.annotations.reading import StoredAnswers
from gleanery.services.annotations.saving import save_changes
from gleanery.services.annotations.sights import sight_obstacle
from gleanery.services.annotations.wire import ChangesIn
from gleanery.services.full_texts.lookup import pdfs_of
from gleanery.services.reconciliation.cases import readable_annotation
from gleanery.services.reconciliation.exclusions import open_proposals
from gleanery.web.annotations.fragments import Completing, Wanted, fragment
from gleanery.web.annotations.places import Place
from gleanery.web.annotations.sections import view_of
from gleanery.web.pages import acting, json_body, project_page


@require_safe
def annotate(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    return _page(request, actor, annotation_to_read(actor, stage_id, number))


@require_safe
def annotation(request: HttpRequest, project_id: UUID, annotation_id: UUID) -> HttpResponse:
    """Someone else's, for an admin to read."""
    actor = acting(request, project_id)
    found = readable_annotation(actor, annotation_id)
    if found.entry.study.merged_into_id:
        return _page(request, actor, found)
    if found.is_reconciliation:
        return redirect("reconcile", project_id, found.stage_id, found.entry.study.number)
    if found.member_id == actor.pk:
        return redirect("annotate", project_id, found.stage_id, found.entry.study.number)
    return _page(request, actor, found)


@require_POST
def own_fragment(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int
) -> HttpResponse:
    actor = acting(request, project_id)
    own = annotation_to_read(actor, stage_id, number)
    editable = _is_editable(actor, own) and not _obstacle(actor, own)
    return fragment(StoredAnswers(own), json_body(request, Wanted), editable=editable)


@require_POST
def others_fragment(request: HttpRequest, project_id: UUID, annotation_id: UUID) -> HttpResponse:
    found = readable_annotation(acting(request, project_id), annotation_id)
    return fragment(StoredAnswers(found), json_body(request, Wanted), editable=False)


@require_POST
def save(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor, body = acting(request, project_id), json_body(request, ChangesIn)
    saved = save_changes(actor, stage_id, number, body.parsed(), operation_id=body.operation_id)
    return JsonResponse({"started": saved.annotation.is_started})


@require_POST
def complete(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor, body = acting(request, project_id), json_body(request, Completing)
    completing.complete_annotation(actor, stage_id, number, shown=body.shown)
    return JsonResponse({})


@require_POST
def reopen(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    completing.reopen_annotation(acting(request, project_id), stage_id, number)
    return redirect("annotate", project_id, stage_id, number)


@require_POST
def keep_reserved(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int
) -> HttpResponse:
    queue.keep_reserved(acting(request, project_id), stage_id, number)
    return JsonResponse({})


def _page(request: HttpRequest, actor: Member, shown: Annotation) -> HttpResponse:
    stage, study, is_own = shown.stage, shown.entry.study, _is_own(actor, shown)
    obstacle = _obstacle(actor, shown)
    view = view_of(StoredAnswers(shown), Place.from_query(request.GET), checked=False)
    where = (actor.project_id, stage.pk, study.number)
    return project_page(
        request,
        actor,
        "annotations/annotation.html",
        annotation=shown,
        stage=stage,
        study=study,
        pdfs=pdfs_of(study),
        is_own=is_own,
        obstacle=obstacle,
        editable=_is_editable(actor, shown) and not obstacle,
        view=view,
        proposal=open_proposals(actor, stage.pk).filter(entry__study=study, member=actor).first(),
        fragment_url=reverse("annotate_fragment", args=where)
        if is_own
        else reverse("annotation_fragment", args=(actor.project_id, shown.pk)),
    )


def _is_own(actor: Member, shown: Annotation) -> bool:
    """One that a merge has superseded is read like someone else's."""
    return shown.member_id == actor.pk and not shown.entry.study.merged_into_id


def _is_editable(actor: Member, shown: Annotation) -> bool:
    return _is_own(actor, shown) and not (shown.is_completed or actor.project.archived_at)


def _obstacle(actor: Member, shown: Annotation) -> str:
    is_shut = shown.status != AnnotationStatus.DRAFT or not shown.is_started
    if is_shut and _is_own(actor, shown) and (seen := sight_obstacle(actor, shown.entry)):
        return seen
    if shown.is_started:
        return ""
    stage = shown.stage
    return allocation_obstacle(actor, stage, shown.entry) or queue.cap_obstacle(actor, stage)
