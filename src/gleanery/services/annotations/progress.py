"""How far an annotation stage has got, in all and for each member."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from gleanery.core.allocation.terms import Workload
from gleanery.models.forms.annotations import AnnotationStatus
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.allocation.workloads import own_workload
from gleanery.services.annotations.lookup import annotation_stage_of, annotations_in
from gleanery.services.questions.lookup import form_of
from gleanery.services.stages.pools import pool_of
from gleanery.services.stages.sizes import kept_pool_size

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
    """It reads the stage's annotations once, and none of the studies that nobody has begun."""
    if (pool := kept_pool_size(stage)) is None:
        pool = pool_of(stage).count()
    own = Q(member=actor)
    counting = annotations_in(stage).filter(_COMPLETED | _DRAFT, entry__in_pool=True)
    by_study = counting.values("entry").annotate(
        done=Count("status", filter=_COMPLETED),
        own_done=Count("status", filter=own & _COMPLETED),
        own_draft=Count("status", filter=own & _DRAFT),
        closing=Count("status", filter=own | Q(entry__wanted=0)),
    )
    studies = by_study.aggregate(
        finished=Count("done", filter=Q(done__gte=stage.annotations_wanted)),
        completed=Sum("own_done", default=0),
        drafts=Sum("own_draft", default=0),
        closed=Count("closing", filter=Q(closing__gt=0)),
    )
    workload = own_workload(actor, stage) if stage.piloting or stage.allocation_version else None
    return AnnotationProgress(
        pool=pool,
        finished=studies["finished"],
        own_completed=int(studies["completed"]),
        own_drafts=int(studies["drafts"]),
        available=workload.available if workload else pool - studies["closed"],
        question_count=len(form_of(stage)),
        workload=workload,
    )


def progress_by_member(actor: Member, stage_id: int) -> list[MemberProgress]:
    """A reviewer gets their own row only. A removed member has one while their work counts."""
    counting = annotations_in(annotation_stage_of(actor, stage_id)).filter(entry__in_pool=True)
    if not actor.is_admin:
        counting = counting.filter(member=actor)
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
