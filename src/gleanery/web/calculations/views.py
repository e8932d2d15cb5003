"""Following and cancelling a calculation."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from gleanery.services.jobs.watching import cancel_job, job_of
from gleanery.web.pages import acting


@require_safe
def follow_calculation(request: HttpRequest, project_id: UUID, job_id: int) -> HttpResponse:
    job = job_of(acting(request, project_id), job_id)
    return HttpResponseClientRefresh() if job.is_finished else HttpResponse(status=204)


@require_POST
def cancel_calculation(request: HttpRequest, project_id: UUID, job_id: int) -> HttpResponse:
    cancel_job(acting(request, project_id), job_id)
    if request.headers.get("HX-Request"):
        return HttpResponse()
    messages.success(request, "Cancelled. Nothing was changed.")
    return redirect("project", project_id)
