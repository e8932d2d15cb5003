"""The list of imports, and starting one from a file or a search."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.core.roles import Right
from gleanery.models.decision_import import DecisionImport
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.batches import batches_of
from gleanery.services.decision_import import drafts
from gleanery.services.paging import page_of
from gleanery.services.searches.uploading import admit_upload, search_of
from gleanery.web.decision_import.forms import FileForm, StageForm
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, paging_of, project_page
from gleanery.web.uploads import project_upload_view


@require_safe
def import_list(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    form = FileForm(actor=actor, initial={"stage_id": request.GET.get("stage")})
    return _list_page(request, actor, form)


@project_upload_view(admit_upload)
def upload(request: HttpRequest, actor: Member) -> HttpResponse:
    form = form_for(request, FileForm, actor=actor)
    if form.is_valid():
        with refusals_shown_on(form):
            given = form.cleaned_data
            batch = drafts.start_from_file(
                actor, given["stage_id"], given["file"], given["encoding"], given["operation_id"]
            )
            return redirect("decision_import", actor.project_id, batch.pk)
    return _list_page(request, actor, form)


@require_http_methods(["GET", "POST"])
def from_search(request: HttpRequest, project_id: UUID, search_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    search, form = search_of(actor, search_id), form_for(request, StageForm, actor=actor)
    if form.is_valid():
        with refusals_shown_on(form):
            batch = drafts.start_from_search(actor, search_id=search_id, **form.cleaned_data)
            return redirect("decision_import", project_id, batch.pk)
    return project_page(request, actor, "decision_import/search.html", search=search, form=form)


def _list_page(request: HttpRequest, actor: Member, form: FileForm) -> HttpResponse:
    page = page_of(batches_of(actor, DecisionImport).select_related("stage"), paging_of(request))
    return project_page(request, actor, "decision_import/list.html", page=page, form=form)
