"""A parcel on its way to becoming a project."""

from uuid import UUID

from django.db import models
from django.utils import timezone

from gleanery.models.accounts import User
from gleanery.models.jobs import Job, JobState
from gleanery.models.projects import Project


class Unpacking(models.Model):
    """Its project is marked as deleted until it is whole. If that fails, only this row stays."""

    user = models.ForeignKey(User, models.CASCADE, related_name="unpackings")
    project = models.OneToOneField(Project, models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="unpacking")
    file = models.CharField(max_length=200)
    """The upload's name in the file storage, until the job has finished."""
    file_name = models.TextField()
    receipt = models.UUIDField(null=True)
    """Made from the request's operation id and the file's digest, to know it if it comes again."""
    uploaded_at = models.DateTimeField(default=timezone.now)
    bases = models.JSONField(default=dict)
    """By table: row n of the parcel gets this id plus n."""
    done = models.JSONField(default=dict)
    """How far each part of the work has got, so that another attempt goes on from there."""
    state = models.CharField(max_length=16, default=JobState.RUNNING.value)
    error_code = models.CharField(max_length=64, default="")
    error_detail = models.TextField(default="")

    @property
    def is_finished(self) -> bool:
        return self.state != JobState.RUNNING

    @property
    def percent(self) -> int:
        return self.job.percent if self.job else 0

    @property
    def arrived_as(self) -> UUID | None:
        return self.project_id if self.project and not self.project.deleted_at else None
