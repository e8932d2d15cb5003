"""Updating many studies from a table."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from gleanery.core import limits
from gleanery.core.study_updates.sheet import Outcome
from gleanery.models.projects import Member
from gleanery.models.study_updates import StudyUpdate
from gleanery.services.batches import batch_of, batches_of, discard
from gleanery.services.paging import page_of
from gleanery.services.searches.uploading import admit_upload
from gleanery.services.study_updates import updating
from gleanery.web.batches import asked_outcome, batch_page
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, paging_of, project_page
from gleanery.web.searches.forms import EncodingForm
from gleanery.web.uploads import OnceForm, project_upload_view

_LABELS = {
    Outcome.CHANGE: "Changes",
    Outcome.OVERTAKEN: "Changed here after the preview",
    Outcome.REFUSED: "Cells not taken",
    Outcome.UNKNOWN: "Unknown ids",
    Outcome.REPEATED: "Repeated ids",
    Outcome.UNREADABLE: "Faults in the file",
}


class TableForm(OnceForm, EncodingForm):
    field_order = ("file",)

    file = forms.FileField(
        label="Table",
        help_text="CSV, TSV or XLSX.",
        widget=forms.FileInput({"data-limit": limits.CITATION_FILE_BYTES}),
    )


@require_safe
def update_list(request: HttpRequest, project_id: UUID) -> HttpResponse:
    return _list_page(request, acting(request, project_id), TableForm())


@project_upload_view(admit_upload)
def upload(request: HttpRequest, actor: Member) -> HttpResponse:
    form = form_for(request, TableForm)
    if form.is_valid():
        with refusals_shown_on(form):
            given = form.cleaned_data
            batch = updating.start_update(
                actor, given["file"], given["encoding"], given["operation_id"]
            )
            return redirect("study_update", actor.project_id, batch.pk)
    return _list_page(request, actor, form)


@require_safe
def update_page(request: HttpRequest, project_id: UUID, update_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    batch = batch_of(actor, StudyUpdate, update_id)
    if request.headers.get("HX-Request") and batch.job.is_finished:
        return HttpResponseClientRefresh()
    return batch_page(request, actor, "study_updates/update.html", batch, _LABELS)


@require_safe
def rows_file(request: HttpRequest, project_id: UUID, update_id: int) -> StreamingHttpResponse:
    batch = batch_of(acting(request, project_id), StudyUpdate, update_id)
    return updating.rows_download(batch, asked_outcome(request, _LABELS))


@require_POST
def apply(request: HttpRequest, project_id: UUID, update_id: int) -> HttpResponse:
    updating.apply_update(acting(request, project_id), update_id)
    return redirect("study_update", project_id, update_id)


@require_POST
def undo(request: HttpRequest, project_id: UUID, update_id: int) -> HttpResponse:
    updating.undo_update(acting(request, project_id), update_id)
    return redirect("study_update", project_id, update_id)


@require_POST
def drop(request: HttpRequest, project_id: UUID, update_id: int) -> HttpResponse:
    discard(acting(request, project_id), StudyUpdate, update_id)
    return redirect("study_updates", project_id)


def _list_page(request: HttpRequest, actor: Member, form: TableForm) -> HttpResponse:
    page = page_of(batches_of(actor, StudyUpdate), paging_of(request))
    return project_page(request, actor, "study_updates/list.html", page=page, form=form)
