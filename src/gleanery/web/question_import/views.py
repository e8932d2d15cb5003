"""The import page. The browser keeps the file between preview and commit; the server never does."""

from dataclasses import astuple
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.question_import.planning import TOO_LARGE
from gleanery.core.text import counted
from gleanery.models.projects import Member
from gleanery.models.stages import StageKind
from gleanery.services.question_import import downloads, undoing
from gleanery.services.question_import.admission import Admission, admit_request
from gleanery.services.question_import.attempts import QuestionFile, recent_attempts
from gleanery.services.question_import.committing import (
    HASH_NAMES,
    commit_import,
    previewed_hashes,
    receipts_of,
)
from gleanery.services.question_import.previewing import preview_import
from gleanery.services.stages.lookup import stages_of
from gleanery.web.pages import acting, project_page, signed_in
from gleanery.web.question_import.showing import errors_shown, form_shown, tree_shown
from gleanery.web.uploads import upload_view

_RECENT = 10


@require_safe
def import_page(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    return project_page(
        request,
        actor,
        "question_import/import.html",
        starters=downloads.starters_for(actor),
        own=downloads.expressed_questions(actor),
        stages=stages_of(actor).filter(kind=StageKind.ANNOTATION),
        limit=limits.QUESTION_FILE_BYTES,
        too_large=TOO_LARGE,
        **_history(actor),
    )


@require_safe
def recent(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    return project_page(request, actor, "question_import/recent.html", **_history(actor))


def _history(actor: Member) -> dict[str, Any]:
    receipts = receipts_of(actor).defer("created_questions", "assignment_delta")
    return {"receipts": receipts[:_RECENT], "attempts": recent_attempts(actor)[:_RECENT]}


def _admit(request: HttpRequest, project_id: UUID) -> Admission:
    return admit_request(signed_in(request), project_id, request)


@upload_view(_admit)
def preview(request: HttpRequest, admission: Admission) -> HttpResponse:
    actor, file = admission.actor, QuestionFile.sent_with(request)
    try:
        found = preview_import(admission, file)
    except Refusal as refusal:
        if refusal.code is not Code.INVALID_IMPORT:
            raise
        shown = errors_shown(refusal)
        return project_page(request, actor, "question_import/errors.html", file=file, **shown)
    query = request.GET.copy()
    query.update(dict(zip(HASH_NAMES, astuple(found.hashes), strict=True)))
    return project_page(
        request,
        actor,
        "question_import/preview.html",
        file=file,
        plan=found.plan,
        stages=[(each, found.plan.ancestors[each.id]) for each in found.plan.target.stages],
        tree=tree_shown(found.plan),
        form=form_shown(found.plan, actor.project_id),
        commit_query=query.urlencode(),
    )


@upload_view(_admit)
def commit(request: HttpRequest, admission: Admission) -> HttpResponse:
    file = QuestionFile.sent_with(request)
    receipt = commit_import(admission, file, previewed_hashes(request.GET))
    added = counted(receipt.counts["questionsCreated"], "question")
    messages.success(request, f"Imported {added}. You can undo this on the import page.")
    return JsonResponse({"next": reverse("questions", args=[receipt.project_id])})


@require_http_methods(["GET", "POST"])
def undo(request: HttpRequest, project_id: UUID, operation_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    if request.method == "POST":
        undoing.undo_import(actor, operation_id)
        messages.success(request, "The import is undone, and its questions are deleted.")
        return redirect("import_questions", project_id)
    found = undoing.preview_undo(actor, operation_id)
    return project_page(request, actor, "question_import/undo.html", undoing=found)


@require_safe
def template(request: HttpRequest, project_id: UUID) -> FileResponse:
    return downloads.template_download(acting(request, project_id))


@require_safe
def workbook(request: HttpRequest, project_id: UUID) -> FileResponse:
    return downloads.questions_download(acting(request, project_id))


@require_safe
def starter(request: HttpRequest, project_id: UUID, key: str) -> FileResponse:
    return downloads.starter_download(acting(request, project_id), key)
