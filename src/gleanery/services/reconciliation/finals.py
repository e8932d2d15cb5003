"""Which annotation is final for each study of a stage, and which studies have none yet."""

from enum import StrEnum
from typing import TYPE_CHECKING, TypedDict
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from gleanery.models.allocation import Owed
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.forms.reconciliation import Candidate
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.studies.lookup import is_present


class State(StrEnum):
    ANNOTATING = "annotating"
    """It has fewer completed annotations than the stage wants, or is held for more."""
    AWAITING = "awaiting"
    """It has enough, and no completed reconciliation."""
    SINGLE = "single"
    """The stage wants one, and the one that it has stands as final."""
    RECONCILED = "reconciled"
    FLAGGED = "flagged"
    """Reconciled, but a candidate has changed or been added since. The reconciliation stands."""


class _Resolution(TypedDict):
    state: str
    final_id: UUID | None
    completed: int
    is_begun: bool


if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations

    Resolved = WithAnnotations[PoolEntry, _Resolution]
else:
    Resolved = PoolEntry


def resolutions(stage: Stage, *, using: str = DEFAULT_DB_ALIAS) -> QuerySet[Resolved]:
    """The entry of each study that anyone has begun, with its `state` and `final_id`.

    Those that have left the pool are among them: filter on `in_pool`.
    """
    entries = PoolEntry.objects.using(using).filter(
        is_present("study"), pk__in=Annotation.objects.filter(stage=stage.pk).values("entry")
    )
    return resolved(entries, stage.annotations_wanted)


def state_under(stage: Stage, state: str, completed: int) -> State:
    """The state of a study that would be in `state` if the stage wanted one annotation."""
    is_short = state in (State.SINGLE, State.AWAITING) and completed < stage.annotations_wanted
    return State.ANNOTATING if is_short else State(state)


def resolved(entries: QuerySet[PoolEntry], wanted: int) -> QuerySet[Resolved]:
    """From their annotations, in a stage that wants so many. `Headway` stores the result."""
    here = Annotation.objects.filter(entry=OuterRef("pk"))
    done = Q(status=AnnotationStatus.COMPLETED)
    candidates, own = here.filter(is_reconciliation=False), here.filter(is_reconciliation=True)
    changed = (done & Q(candidacy=None)) | Q(candidacy__saved_at__lt=F("saved_at"))
    changed |= Q(candidacy__saved_at__gt=F("saved_at"))
    # A merge, or its undoing, may part a reconciliation from what it was made from.
    changed |= Q(candidacy__isnull=False) & ~Q(candidacy__reconciliation__entry=F("entry"))
    made_from = Candidate.objects.filter(reconciliation__entry=OuterRef("pk"))
    gone = Exists(made_from.exclude(annotation__entry=F("reconciliation__entry")))
    flagged = Q(Exists(candidates.filter(changed))) | Q(gone)
    reconciled = Q(Exists(own.filter(done)))
    single = Q(completed=1, is_begun=False) if wanted == 1 else Q(pk=None)
    held = Q(piloting=True) | Q(Exists(Owed.objects.filter(entry=OuterRef("pk"))))
    counts = candidates.filter(done).values("entry").annotate(count=Count("*")).values("count")
    return entries.annotate(completed=Coalesce(Subquery(counts), 0), is_begun=Exists(own)).annotate(
        state=Case(
            When(reconciled & flagged, then=Value(State.FLAGGED.value)),
            When(reconciled, then=Value(State.RECONCILED.value)),
            When(held, then=Value(State.ANNOTATING.value)),
            When(single, then=Value(State.SINGLE.value)),
            When(completed__gte=wanted, then=Value(State.AWAITING.value)),
            default=Value(State.ANNOTATING.value),
        ),
        final_id=Case(
            When(reconciled, then=Subquery(own.values("pk")[:1])),
            When(single & ~held, then=Subquery(candidates.filter(done).values("pk")[:1])),
        ),
    )
