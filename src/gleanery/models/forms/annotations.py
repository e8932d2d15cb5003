"""Filled forms, their answers, and what those answers said before."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from gleanery.models.choices import choices, one_of
from gleanery.models.forms.questions import Question
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage


class AnnotationStatus(StrEnum):
    DRAFT = "draft"
    COMPLETED = "completed"
    RELEASED = "released"
    """A draft that has given up its place, so that someone else gets the study."""


class Annotation(models.Model):
    id = models.UUIDField(primary_key=True)
    entry = models.ForeignKey(PoolEntry, models.RESTRICT, related_name="annotations")
    stage = models.ForeignKey(Stage, models.RESTRICT, related_name="annotations", db_index=False)
    """The entry's stage, repeated so that one index serves a member's lists and counts."""
    member = models.ForeignKey(Member, models.RESTRICT, related_name="annotations")
    is_reconciliation = models.BooleanField(default=False)
    status = models.CharField(max_length=16, choices=choices(AnnotationStatus), default="draft")
    version = models.PositiveIntegerField(default=0)
    """Counts the changes to its answers, so that saving a whole form overwrites none unseen."""
    answer_count = models.PositiveIntegerField(default=0)
    last_position = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)
    saved_at = models.DateTimeField(default=timezone.now)
    completed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            one_of("status", AnnotationStatus),
            models.UniqueConstraint(
                fields=["entry", "member", "is_reconciliation"], name="annotated_once"
            ),
            models.UniqueConstraint(
                fields=["entry"], condition=models.Q(is_reconciliation=True), name="reconciled_once"
            ),
            models.CheckConstraint(
                condition=models.Q(status="completed", completed_at__isnull=False)
                | (~models.Q(status="completed") & models.Q(completed_at=None)),
                name="completed_at_fits_status",
            ),
        ]
        indexes = [
            models.Index(
                fields=["stage", "member", "status", "-saved_at", "id"], name="annotation_by_member"
            ),
            models.Index(
                fields=["stage", "status", "-saved_at", "id"],
                condition=models.Q(is_reconciliation=False),
                name="annotation_by_status",
            ),
        ]

    @property
    def is_started(self) -> bool:
        return not self._state.adding

    @property
    def is_completed(self) -> bool:
        return self.status == AnnotationStatus.COMPLETED


class StoredResponse(models.Model):
    value = models.JSONField(null=True)
    """Text, true or false, or a list of texts. Never a JSON number, which could be rounded."""
    mode_id = models.CharField(max_length=64, default="")
    metadata = models.JSONField(null=True)
    comment = models.TextField(default="")
    definition_version = models.PositiveIntegerField()
    revision = models.UUIDField(null=True)

    class Meta:
        abstract = True


class Answer(StoredResponse):
    """The columns are `AnswerNode`'s fields."""

    id = models.UUIDField(primary_key=True)
    annotation = models.ForeignKey(
        Annotation, models.CASCADE, related_name="answers", db_index=False
    )
    question = models.ForeignKey(Question, models.RESTRICT, related_name="answers", db_index=False)
    # A branch is deleted whole, and the database refuses to leave a child behind.
    parent = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="+")
    part_id = models.UUIDField(db_index=True)
    position = models.PositiveIntegerField()
    asked_again = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(value__isnull=True) | models.Q(mode_id=""), name="value_or_mode"
            ),
            models.UniqueConstraint(fields=["annotation", "position"], name="answer_position_once"),
        ]
        indexes = [models.Index(fields=["question", "annotation"], name="answer_by_question")]


class Ending(StrEnum):
    EDITED = "edited"
    DELETED = "deleted"
    MAPPED = "mapped"


class PastAnswer(StoredResponse):
    """What an answer held until it was edited, deleted with its branch, or mapped by an admin."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="past_answers")
    question = models.ForeignKey(Question, models.RESTRICT, related_name="past_answers")
    answer_id = models.UUIDField(db_index=True)
    parent_id = models.UUIDField(null=True)
    ending = models.CharField(max_length=16, choices=choices(Ending))
    ended_by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    ended_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [one_of("ending", Ending)]
