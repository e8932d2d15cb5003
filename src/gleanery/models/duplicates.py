"""What is known about studies that may be one publication. `Study.merged_into` holds the merges."""

from enum import StrEnum

from django.db import models

from gleanery.models.choices import choices, one_of
from gleanery.models.projects import Member, Project
from gleanery.models.studies import Study


class PairState(StrEnum):
    OPEN = "open"
    MOOT = "moot"
    """Open, but a merge or another pair answers it for now."""
    MERGED = "merged"
    DISTINCT = "distinct"


QUEUE_ORDER = (
    models.ExpressionWrapper(models.Q(judged_at__isnull=False), models.BooleanField()).asc(),
    models.F("judged_at").asc(),
    models.F("score").desc(),
    models.F("id").asc(),
)
"""The first term puts nulls first, which SQLite cannot be told in an index."""


class StudyPair(models.Model):
    """Two imported citations. What is said of them holds for the studies that they belong to."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    first = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Study, models.CASCADE, related_name="+")
    state = models.CharField(max_length=16, choices=choices(PairState), default="open")
    score = models.FloatField(default=1)
    reasons = models.JSONField(default=list)
    judged_by = models.ForeignKey(
        Member, models.CASCADE, null=True, related_name="+", db_index=False
    )
    """Matching never takes a pair that someone has handled out of the queue."""
    judged_at = models.DateTimeField(null=True)
    """On an open pair, when it was put off."""
    before = models.JSONField(null=True)
    """On a merged pair: the two groups as they were, and the work that stood in them."""

    class Meta:
        constraints = [
            one_of("state", PairState),
            models.UniqueConstraint(fields=["first", "second"], name="paired_once"),
            models.CheckConstraint(
                condition=models.Q(first__lt=models.F("second")), name="pair_in_order"
            ),
        ]
        indexes = [
            models.Index("project", "state", *QUEUE_ORDER, name="pair_by_state"),
            models.Index(fields=["judged_by", "judged_at", "id"], name="pair_by_judge"),
        ]


class Confirmation(models.Model):
    """A person has seen this study in its group, so matching never takes that group apart."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")


class Origin(models.Model):
    """The study on which a piece of work was done, while a merge has it on another."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    piece = models.CharField(max_length=64, unique=True)
    """Its kind and primary key, as 'decision 17'."""
