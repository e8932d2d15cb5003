"""Uploading searches, and what became of each."""

from dataclasses import asdict
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from gleanery.core.citations.reading import Format
from gleanery.core.roles import Right
from gleanery.core.text import counted
from gleanery.models.projects import Member
from gleanery.models.studies import Search
from gleanery.services.access import require
from gleanery.services.decision_import.drafts import tool_seen_in
from gleanery.services.duplicates.pairs import summary_of
from gleanery.services.exports.downloads import notices_download, original_download, unread_download
from gleanery.services.jobs.watching import cancel_job
from gleanery.services.paging import page_of
from gleanery.services.searches import uploading
from gleanery.services.searches.import_notices import has_unread, notices_of
from gleanery.services.searches.removing import removal_job
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, paging_of, project_page
from gleanery.web.searches.forms import EditForm, UploadForm
from gleanery.web.uploads import project_upload_view


@require_safe
def search_list(request: HttpRequest, project_id: UUID) -> HttpResponse:
    return _list_page(request, acting(request, project_id), UploadForm())


@project_upload_view(uploading.admit_upload)
def upload(request: HttpRequest, actor: Member) -> HttpResponse:
    form = form_for(request, UploadForm)
    if form.is_valid():
        with refusals_shown_on(form):
            uploads = uploading.upload_searches(
                actor,
                form.cleaned_data["file"],
                uploading.SearchDetails(**form.details()),
                encoding=form.cleaned_data["encoding"],
            )
            started = [each.search for each in uploads if each.search]
            refused = [
                f"{each.file_name}: {each.refusal.detail}" for each in uploads if each.refusal
            ]
            if started:
                return _after_upload(request, started, refused)
            for problem in refused:
                form.add_error("file", problem)
    return _list_page(request, actor, form)


def _after_upload(request: HttpRequest, started: list[Search], refused: list[str]) -> HttpResponse:
    first = started[0]
    if len(started) == 1 and not refused:
        return redirect("search", first.project_id, first.pk)
    uploaded = counted(len(started), "file")
    messages.success(request, f"Uploaded {uploaded}. The list shows what became of each.")
    for problem in refused:
        messages.error(request, problem)
    return redirect("searches", first.project_id)


def _list_page(request: HttpRequest, actor: Member, form: UploadForm) -> HttpResponse:
    page = page_of(uploading.searches_of(actor), paging_of(request))
    importing = any(not search.job.is_finished for search in page.items)
    return project_page(
        request, actor, "searches/list.html", page=page, form=form, importing=importing
    )


@require_safe
def search_report(request: HttpRequest, project_id: UUID, search_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    search = uploading.search_of(actor, search_id)
    if request.headers.get("HX-Target") == "job" and search.job.is_finished:
        return HttpResponseClientRefresh()
    file_format = Format(search.format).label if search.format else ""
    skipped_only = "skipped" in request.GET
    return project_page(
        request,
        actor,
        "searches/report.html",
        summary=summary_of(actor),
        removal=removal_job(search),
        search=search,
        format=file_format,
        decisions_from=tool_seen_in(actor, search),
        skipped_only=skipped_only,
        notices=notices_of(actor, search_id, paging_of(request), skipped_only=skipped_only),
        has_unread=has_unread(search),
        skipped_records=search.report.get("skipped", 0) - search.report.get("skipped_files", 0),
    )


@require_http_methods(["GET", "POST"])
def edit_search(request: HttpRequest, project_id: UUID, search_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    search = uploading.search_of(actor, search_id)
    initial = {**asdict(uploading.details_of(search)), "version": search.version}
    form = form_for(request, EditForm, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            version = form.cleaned_data["version"]
            uploading.describe_search(actor, search_id, expected_version=version, **form.details())
            return redirect("search", project_id, search_id)
    return project_page(request, actor, "searches/edit.html", search=search, form=form)


@require_POST
def cancel_import(request: HttpRequest, project_id: UUID, search_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    cancel_job(actor, uploading.search_of(actor, search_id).job_id)
    return redirect("search", project_id, search_id)


@require_safe
def search_file(request: HttpRequest, project_id: UUID, search_id: int) -> StreamingHttpResponse:
    return original_download(acting(request, project_id), search_id)


@require_safe
def search_notices(request: HttpRequest, project_id: UUID, search_id: int) -> StreamingHttpResponse:
    return notices_download(acting(request, project_id), search_id)


@require_safe
def search_unread(request: HttpRequest, project_id: UUID, search_id: int) -> StreamingHttpResponse:
    return unread_download(acting(request, project_id), search_id)
