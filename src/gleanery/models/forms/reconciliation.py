"""What a reconciliation was made from, and the exclusions that annotators propose."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from gleanery.models.choices import choices, one_of
from gleanery.models.forms.annotations import Annotation
from gleanery.models.projects import Member
from gleanery.models.stages import ExclusionReason, PoolEntry


class Candidate(models.Model):
    """An annotation as it stood when its reconciliation was begun, or last completed."""

    reconciliation = models.ForeignKey(
        Annotation, models.CASCADE, related_name="candidates", db_index=False
    )
    annotation = models.OneToOneField(Annotation, models.CASCADE, related_name="candidacy")
    position = models.PositiveSmallIntegerField()
    """0 for A, 1 for B."""
    saved_at = models.DateTimeField()
    revisions = models.JSONField(default=list)
    """Of its answers. One with any other revision has changed since."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reconciliation", "position"], name="letter_once")
        ]


class Worksheet(models.Model):
    """What a reconciler has decided that the answers themselves cannot show."""

    reconciliation = models.OneToOneField(
        Annotation, models.CASCADE, primary_key=True, related_name="worksheet"
    )
    pairs = models.JSONField(default=dict)
    settled = models.JSONField(default=list)
    remarks = models.JSONField(default=dict)
    basis = models.CharField(max_length=32, default="")
    statements = models.JSONField(default=list)
    """What the candidates said on that basis. What differs from it is to be settled again."""


class ProposalStatus(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"


class ExclusionProposal(models.Model):
    """Never edited, only closed: so whoever confirms one confirms what they read."""

    entry = models.ForeignKey(PoolEntry, models.CASCADE, related_name="proposals")
    """In the annotation stage."""
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    reason = models.ForeignKey(ExclusionReason, models.RESTRICT, null=True, related_name="+")
    """One of the feeding stage's."""
    note = models.TextField(default="")
    status = models.CharField(max_length=16, choices=choices(ProposalStatus), default="open")
    proposed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            one_of("status", ProposalStatus),
            models.UniqueConstraint(
                fields=["entry", "member"], condition=models.Q(status="open"), name="proposed_once"
            ),
        ]
