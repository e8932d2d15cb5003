"""Decisions and rulings. Each row is the current word; earlier ones are in the events."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from gleanery.core.screening.rule import Verdict
from gleanery.models.choices import choices, one_of
from gleanery.models.projects import Member
from gleanery.models.stages import ExclusionReason, PoolEntry, Stage

_SOUND: list[models.BaseConstraint] = [
    one_of("verdict", Verdict),
    models.CheckConstraint(
        condition=models.Q(verdict="exclude") | models.Q(reason=None),
        name="%(class)s_reason_only_to_exclude",
    ),
]


class Judgement(models.Model):
    operation_id = models.UUIDField()
    """The operation that wrote it. A change must name this, so a stale tab cannot overwrite."""
    verdict = models.CharField(max_length=8, choices=choices(Verdict))
    reason = models.ForeignKey(ExclusionReason, models.RESTRICT, null=True, related_name="+")
    note = models.TextField(default="")
    decided_at = models.DateTimeField(default=timezone.now)
    imported = models.BooleanField(db_default=False, default=False)
    """It was made in another tool, and `decided_at` is only when it was brought here."""

    class Meta:
        abstract = True

    @property
    def reason_label(self) -> str | None:
        return self.reason.label if self.reason else None

    @property
    def made_at(self) -> datetime | None:
        return None if self.imported else self.decided_at


class Decision(Judgement):
    entry = models.ForeignKey(PoolEntry, models.CASCADE, related_name="decisions", db_index=False)
    member = models.ForeignKey(Member, models.RESTRICT, related_name="decisions", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="decisions")
    """The entry's stage, repeated so that one index serves a member's history."""
    drawn_at = models.DateTimeField(null=True)
    """When it was first made, if it is the first on a study that the queue had just served."""

    class Meta:
        constraints = [
            *_SOUND,
            models.UniqueConstraint(fields=["entry", "member"], name="decided_once"),
        ]
        indexes = [
            models.Index(fields=["member", "stage", "decided_at"], name="decision_history"),
            models.Index(
                fields=["member", "stage", "decided_at"],
                condition=models.Q(verdict="include"),
                name="decision_includes",
            ),
            models.Index(
                fields=["stage", "entry"],
                condition=models.Q(imported=True),
                name="decision_imported",
            ),
        ]


class Ruling(Judgement):
    entry = models.OneToOneField(PoolEntry, models.CASCADE, related_name="ruling")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="rulings")
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="rulings", db_index=False)
    """The entry's stage, repeated so that one index lists a stage's latest rulings."""

    class Meta:
        constraints = _SOUND
        indexes = [
            models.Index(fields=["stage", "decided_at", "id"], name="ruling_history"),
            models.Index(
                fields=["member", "entry"],
                condition=models.Q(imported=True),
                name="ruling_imported",
            ),
        ]


class Withdrawal(models.Model):
    """While its job deletes a member's decisions, this makes them all count as gone already."""

    stage = models.OneToOneField(Stage, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    last_decision_id = models.PositiveBigIntegerField()
    """Decisions that the member makes afterwards have greater ids, and stand."""
    withdrawn_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
