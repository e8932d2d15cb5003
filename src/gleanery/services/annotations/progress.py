"""How far an annotation stage has got, in all and for each member."""

from dataclasses import dataclass

from django.db.models import Count, Q

from gleanery.core.allocation.terms import Workload
from gleanery.models.forms.annotations import AnnotationStatus
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.allocation.workloads import own_workload
from gleanery.services.annotations.lookup import annotation_stage_of, annotations_in
from gleanery.services.questions.lookup import form_of
from gleanery.services.stages.pools import pool_of
from gleanery.services.statistics.source import Source

_COMPLETED, _DRAFT = Q(status=AnnotationStatus.COMPLETED), Q(status=AnnotationStatus.DRAFT)


@dataclass(frozen=True, slots=True)
class AnnotationProgress:
    """Work on a study that has left the pool is kept, but not counted here."""

    pool: int
    finished: int
    """Studies with all the completed annotations that the stage wants."""
    own_completed: int
    own_drafts: int
    available: int
    """Studies that the member has not begun, and that the queue would give them."""
    question_count: int
    workload: Workload | None = None
    """Only where a pilot or an allocation bears on the stage."""


@dataclass(frozen=True, slots=True)
class MemberProgress:
    member: Member
    completed: int
    drafts: int


def annotation_progress(actor: Member, stage: Stage) -> AnnotationProgress:
    pool = _pool_size(stage)
    counting = annotations_in(stage).filter(entry__in_pool=True)
    by_study = counting.filter(_COMPLETED).values("entry").annotate(done=Count("pk"))
    own = counting.filter(member=actor).aggregate(
        completed=Count("pk", filter=_COMPLETED), drafts=Count("pk", filter=_DRAFT)
    )
    closed = counting.filter(_COMPLETED | _DRAFT).filter(Q(member=actor) | Q(entry__wanted=0))
    if stage.piloting or stage.allocation_version:
        workload = own_workload(actor, stage)
        available = workload.available
    else:
        workload = None
        available = pool - closed.values("entry").distinct().count()
    return AnnotationProgress(
        pool=pool,
        finished=by_study.filter(done__gte=stage.annotations_wanted).count(),
        own_completed=own["completed"],
        own_drafts=own["drafts"],
        available=available,
        question_count=len(form_of(stage)),
        workload=workload,
    )


def _pool_size(stage: Stage) -> int:
    """That of all studies is known from the searches' totals, without a pass over the project."""
    if stage.fed_by_id is None:
        return Source(stage.project_id).pool_size(stage.pk)
    return pool_of(stage).count()


def progress_by_member(actor: Member, stage_id: int) -> list[MemberProgress]:
    """A reviewer gets their own row only. A removed member has one while their work counts."""
    counting = annotations_in(annotation_stage_of(actor, stage_id)).filter(entry__in_pool=True)
    counts = {
        row[0]: row[1:]
        for row in counting.values_list("member").annotate(
            completed=Count("pk", filter=_COMPLETED), drafts=Count("pk", filter=_DRAFT)
        )
    }
    members = Member.objects.filter(Q(removed_at=None) | Q(pk__in=counts), project=actor.project)
    if not actor.is_admin:
        members = members.filter(pk=actor.pk)
    return [
        MemberProgress(member, *counts.get(member.pk, (0, 0)))
        for member in members.select_related("user").order_by("user__name", "pk")
    ]
