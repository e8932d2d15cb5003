"""The audit trail: one row for each change, written in the change's transaction."""

from django.db import models
from django.utils import timezone

from gleanery.models.projects import Member, Project
from gleanery.models.stages import Stage
from gleanery.models.studies import Study


class Event(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    actor = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=64)
    """'noun.verb', such as 'decision.made'."""
    stage = models.ForeignKey(Stage, models.SET_NULL, null=True, related_name="+", db_index=False)
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="events")
    removed_study = models.TextField(default="", db_default="")
    """The study's number and title, once it has gone with its search."""
    data = models.JSONField(default=dict)
    operation_id = models.UUIDField(null=True)
    """Makes the event the receipt of a request that may be sent again."""
    request_digest = models.CharField(max_length=64, default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["operation_id", "project"], name="operation_once")
        ]
        indexes = [
            models.Index(fields=["project", "at", "id"], name="event_by_time"),
            models.Index(fields=["project", "kind", "at", "id"], name="event_by_kind"),
            models.Index(fields=["actor", "at", "id"], name="event_by_actor"),
            models.Index(fields=["stage", "at", "id"], name="event_by_stage"),
        ]
