"""Long work. This row is the truth about a job; the queue only wakes a worker."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from gleanery.models.choices import choices, one_of
from gleanery.models.projects import Member, Project


class JobKind(StrEnum):
    IMPORT_SEARCH = "import_search"
    INDEX_TEXT = "index_text"
    MATCH_DUPLICATES = "match_duplicates"
    REMOVE_SEARCH = "remove_search"
    PURGE_SEARCH = "purge_search"
    PURGE_PROJECT = "purge_project"
    IMPORT_PDFS = "import_pdfs"
    TIDY_PDF_ZIP = "tidy_pdf_zip"
    APPLY_CHANGE = "apply_change"
    PREVIEW_DECISIONS = "preview_decisions"
    IMPORT_DECISIONS = "import_decisions"
    UNDO_DECISIONS = "undo_decisions"
    PREVIEW_UPDATE = "preview_update"
    UPDATE_STUDIES = "update_studies"
    UNDO_UPDATE = "undo_update"
    DISCARD_BATCH = "discard_batch"
    REBUILD_STATISTICS = "rebuild_statistics"
    RECOUNT_FAMILY = "recount_family"
    AUDIT_STATISTICS = "audit_statistics"
    UNPACK_PARCEL = "unpack_parcel"
    DISCARD_PARCEL = "discard_parcel"
    CALCULATION = "calculation"
    CLOSE_STAGE = "close_stage"
    REOPEN_STAGE = "reopen_stage"
    WITHDRAW = "withdraw"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    started_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=32, choices=choices(JobKind))
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=16, choices=choices(JobState), default="queued")
    percent = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    """Also tells the current worker from one that lost its lease."""
    lease_until = models.DateTimeField(null=True)
    """When the sweep next hands the job to a worker. Null once it has finished."""
    error_code = models.CharField(max_length=64, default="")
    error_detail = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [one_of("state", JobState)]
        indexes = [models.Index(fields=["lease_until"], name="job_by_lease")]

    @property
    def is_finished(self) -> bool:
        return self.state not in UNFINISHED
