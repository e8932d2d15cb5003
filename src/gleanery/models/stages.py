"""The steps of a review, and where each study stands in them."""

import random
from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction

from django.db import models

from gleanery.core.screening.earmarks import Earmark
from gleanery.core.screening.rule import Rule, Status, Tiebreak
from gleanery.models.choices import choices, one_of
from gleanery.models.jobs import Job
from gleanery.models.projects import Member, Project
from gleanery.models.studies import Study


class StageKind(StrEnum):
    SCREENING = "screening"
    ANNOTATION = "annotation"


class ReasonPolicy(StrEnum):
    OPTIONAL = "optional"
    REQUIRED = "required"


class Stage(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="stages", db_index=False)
    kind = models.CharField(max_length=16, choices=choices(StageKind))
    name = models.TextField()
    instructions = models.TextField(default="")
    fed_by = models.ForeignKey("self", models.RESTRICT, null=True, related_name="feeds")
    """The screening stage whose included studies are this one's pool. Null for all studies."""
    reconcilers = models.ManyToManyField(Member, related_name="reconciles")
    version = models.PositiveIntegerField(default=1)
    fence = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="fenced")
    """The job that is applying a bulk change. Until it has, the stage's entries may lag behind."""

    # They let the queue pass over pilots and allocation without a query, where there are none.
    pilot_rounds = models.PositiveIntegerField(default=0)
    piloting = models.BooleanField(default=False)
    """The last round is running."""
    everyone_works = models.BooleanField(default=True)
    """If not, only the members with an allocation do."""
    allocation_version = models.PositiveIntegerField(default=0)

    # Screening stages
    inclusion_criteria = models.TextField(default="")
    exclusion_criteria = models.TextField(default="")
    include_keywords = models.JSONField(default=list)
    exclude_keywords = models.JSONField(default=list)
    min_decisions = models.PositiveSmallIntegerField(default=2)
    min_agreement = models.CharField(max_length=32, default="1/3")
    """An exact fraction, or blank."""
    tiebreak = models.CharField(max_length=16, choices=choices(Tiebreak), default="reviewer")
    reason_policy = models.CharField(
        max_length=16, choices=choices(ReasonPolicy), default="optional"
    )

    prioritised = models.BooleanField(default=False)
    closed_through = models.PositiveBigIntegerField(null=True)
    """While it is closed: the id of the project's last study at the time."""

    # Annotation stages
    annotations_wanted = models.PositiveSmallIntegerField(default=2)
    max_in_progress = models.PositiveSmallIntegerField(null=True)
    data_extraction = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            one_of("kind", StageKind),
            one_of("tiebreak", Tiebreak),
            one_of("reason_policy", ReasonPolicy),
            models.UniqueConstraint(fields=["project", "name"], name="stage_name_once"),
            models.CheckConstraint(
                condition=models.Q(fed_by=None) | models.Q(fed_by__lt=models.F("id")),
                name="stage_fed_by_an_earlier_one",
            ),
        ]

    @property
    def is_screening(self) -> bool:
        return self.kind == StageKind.SCREENING

    @property
    def is_closed(self) -> bool:
        return self.closed_through is not None

    def closed_over(self, study_id: int) -> bool:
        """`PoolEntry.closed`, for a study that has no entry."""
        return self.fed_by_id is None and study_id <= (self.closed_through or 0)

    @property
    def rule(self) -> Rule:
        ratio = Fraction(self.min_agreement) if self.min_agreement else None
        return Rule(self.min_decisions, ratio, Tiebreak(self.tiebreak))

    def wanted(self, status: Status, taken: int) -> int:
        """How many more members may take a study of the pool at once."""
        if self.is_screening:
            return self.rule.wanted(status, taken)
        return max(self.annotations_wanted - taken, 0)


class ExclusionReason(models.Model):
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="reasons")
    label = models.TextField()
    position = models.PositiveSmallIntegerField()
    retired = models.BooleanField(default=False)
    """No longer offered. It stays for the decisions that gave it."""

    class Meta:
        ordering = ["position", "id"]


RANKED = 2**30
"""Random ranks lie below it, and those from a ranking do not."""


def random_rank() -> int:
    return random.randrange(RANKED)


class PoolEntry(models.Model):
    """A study's standing in a stage.

    A stage on all studies gets a row only when it first deals out or hears about the study, so
    that neither a new stage nor a new search costs a row for each study. A fed stage gets one when
    the study enters its pool, and keeps it, with the work on it, when the study leaves.
    """

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="entries", db_index=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="entries")
    in_pool = models.BooleanField(default=True)
    rank = models.PositiveIntegerField()
    """Its place in the queue, highest first."""
    status = models.CharField(max_length=16, choices=choices(Status), default="unscreened")
    wanted = models.PositiveSmallIntegerField()
    """How many more members may take it at once; 0 outside the pool, and while it is held."""
    taken_by = models.TextField(default="")
    """The ids of the members who have done it, as '3,17,'. The queue passes over all the studies
    that one set of members has done in a single index step."""
    pilot_round = models.PositiveIntegerField(default=0, db_default=0)
    piloting = models.BooleanField(default=False, db_default=False)
    named_for = models.TextField(default="", db_default="")
    """Written like `taken_by`. These three are the study's `Earmark`."""
    closed = models.BooleanField(default=False, db_default=False)
    """It was in the pool, and nobody had begun it, when the stage was closed."""

    reached_through: int | None = None
    """Not stored: the id of the merged study by whose number this entry was asked for."""

    class Meta:
        constraints = [
            one_of("status", Status),
            models.UniqueConstraint(fields=["stage", "study"], name="entry_once"),
            models.CheckConstraint(
                condition=models.Q(in_pool=True) | models.Q(wanted=0), name="wanted_only_in_pool"
            ),
        ]
        indexes = [
            models.Index(
                fields=["stage", "taken_by", "rank"],
                condition=models.Q(wanted__gt=0),
                name="entry_queue",
            ),
            models.Index(fields=["stage", "status", "in_pool", "study"], name="entry_by_status"),
            models.Index(
                fields=["stage", "rank"], condition=models.Q(piloting=True), name="entry_piloting"
            ),
            models.Index(
                fields=["stage", "pilot_round"],
                condition=models.Q(pilot_round__gt=0),
                name="entry_by_round",
            ),
            models.Index(
                fields=["stage", "named_for"],
                condition=models.Q(named_for__gt=""),
                name="entry_named",
            ),
            models.Index(fields=["stage"], condition=models.Q(closed=True), name="entry_closed"),
        ]

    @property
    def takers(self) -> set[int]:
        return takers_in(self.taken_by)

    def set_takers(self, member_ids: Iterable[int]) -> None:
        self.taken_by = taken_by_of(member_ids)

    @property
    def earmark(self) -> Earmark:
        return earmark_of(self.pilot_round, self.piloting, self.named_for)

    @earmark.setter
    def earmark(self, mark: Earmark) -> None:
        self.pilot_round, self.piloting = mark.pilot_round, mark.piloting
        self.named_for = taken_by_of(mark.named_for)

    @property
    def is_held(self) -> bool:
        return self.earmark.holds(self.takers)

    @property
    def is_not_screened(self) -> bool:
        return self.closed and self.status == Status.UNSCREENED

    def recount_wanted(self, stage: Stage) -> None:
        is_queued = self.in_pool and not self.is_held and not self.is_not_screened
        self.wanted = stage.wanted(Status(self.status), len(self.takers)) if is_queued else 0


def earmark_of(pilot_round: int, piloting: bool, named_for: str) -> Earmark:
    return Earmark(pilot_round, bool(piloting), frozenset(takers_in(named_for)))


def taken_by_of(member_ids: Iterable[int]) -> str:
    return "".join(f"{member_id}," for member_id in sorted(member_ids))


def takers_in(taken_by: str) -> set[int]:
    return set(map(int, taken_by.split(",")[:-1]))
