"""Following and cancelling a job."""

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.projects import Member
from gleanery.services.access import changing, require
from gleanery.services.events import record
from gleanery.services.jobs.leases import finish


def job_of(actor: Member, job_id: int) -> Job:
    job = Job.objects.filter(project_id=actor.project_id, pk=job_id).first()
    if job is None or (job.kind == JobKind.CALCULATION and job.started_by_id != actor.pk):
        raise Refusal(Code.NOT_FOUND, "This project has no such job.")
    return job


def cancel_job(actor: Member, job_id: int) -> Job:
    """Acts at once: the worker's next step finds that its lease is gone."""
    with changing(actor, Right.REVIEW, when_archived=True):
        job = job_of(actor, job_id)
        if job.kind == JobKind.CALCULATION:
            finish(job, JobState.CANCELLED)
            return job_of(actor, job_id)
        require(actor, Right.MANAGE)
        if job.kind not in (JobKind.IMPORT_SEARCH, JobKind.IMPORT_PDFS):
            raise Refusal(Code.IN_USE, "Only an import or a report can be cancelled here.")
        if not job.is_finished:
            finish(job, JobState.CANCELLED)
            record(actor, "job.cancelled", {"job": job.pk})
        elif job.state != JobState.CANCELLED:
            raise Refusal(Code.JOB_FINISHED, "The import finished before it could be cancelled.")
    job.refresh_from_db()
    return job
