"""Companion papers: studies that are reports of one investigation."""

from django.db import models
from django.utils import timezone

from gleanery.models.projects import Project
from gleanery.models.studies import Study


class Companion(models.Model):
    """It stays on the study that was linked, and is read through `Study.merged_into`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    circle = models.UUIDField()
    """Shared by the studies that were linked. While a merge joins two circles, they are one."""
    linked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "circle"], name="companion_by_circle")]
