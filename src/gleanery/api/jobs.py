"""Following and cancelling long work."""

from datetime import datetime
from uuid import UUID

from django.http import HttpRequest
from ninja import Router

from gleanery.api.auth import acting
from gleanery.api.schemas import Out
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.services.jobs import watching

router = Router(by_alias=True, tags=["jobs"])


class JobOut(Out):
    id: int
    kind: JobKind
    state: JobState
    percent: int
    attempts: int
    error_code: str
    error_detail: str
    created_at: datetime
    finished_at: datetime | None


@router.get("/projects/{uuid:project_id}/jobs/{int:job_id}", response=JobOut)
def get_job(request: HttpRequest, project_id: UUID, job_id: int) -> Job:
    return watching.job_of(acting(request, project_id), job_id)


@router.post("/projects/{uuid:project_id}/jobs/{int:job_id}/cancel", response=JobOut)
def cancel_job(request: HttpRequest, project_id: UUID, job_id: int) -> Job:
    return watching.cancel_job(acting(request, project_id), job_id)
