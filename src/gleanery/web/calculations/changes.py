"""Waiting for a job that makes a large change, and going on from there."""

from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from gleanery.core.roles import Right
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.services.access import require
from gleanery.services.jobs.watching import job_of
from gleanery.web.pages import acting, project_page


class _Change(NamedTuple):
    title: str
    done: str
    if_done: tuple[str, ...]
    if_refused: tuple[str, ...]
    """Each is the name of a route, and then of the job's arguments that it takes."""
    tab: str = "overview"


_STOPPING = ("stopping", "stage")
_CHANGES: dict[str, _Change] = {
    JobKind.CLOSE_STAGE: _Change(
        "Closing the stage", "The stage is closed.", _STOPPING, ("close_stage", "stage")
    ),
    JobKind.REOPEN_STAGE: _Change(
        "Reopening the stage", "The stage is open again.", _STOPPING, _STOPPING
    ),
    JobKind.WITHDRAW: _Change(
        "Withdrawing the decisions",
        "Withdrew the decisions.",
        ("stage_progress", "stage"),
        ("withdraw_decisions", "stage", "member"),
    ),
    JobKind.REMOVE_SEARCH: _Change(
        "Removing the search",
        "Removed the search.",
        ("searches",),
        ("remove_search", "search"),
        "searches",
    ),
}


def wait_for(job: Job) -> HttpResponse:
    return redirect("await_change", job.project_id, job.pk)


@require_safe
def await_change(request: HttpRequest, project_id: UUID, job_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    job = job_of(actor, job_id)
    if job.kind not in _CHANGES:
        raise Http404
    change = _CHANGES[job.kind]
    if not job.is_finished:
        page = {"job": job, "title": change.title, "tab": change.tab}
        return project_page(request, actor, "calculations/page.html", **page)
    if job.state == JobState.SUCCEEDED:
        messages.success(request, change.done)
        return redirect(_address(job, *change.if_done))
    messages.error(request, job.error_detail)
    return redirect(_address(job, *change.if_refused))


def _address(job: Job, route: str, *names: str) -> str:
    place = [job.project_id, *(job.arguments[name] for name in names)]
    return reverse(route, args=place, query=job.arguments.get("aim"))
