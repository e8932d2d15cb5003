"""How far an annotation stage has got, in all and for each member."""

from dataclasses import dataclass

from django.db.models import Q

from gleanery.core.allocation.terms import Workload
from gleanery.core.statistics.counting import TOTALS
from gleanery.models.forms.annotations import AnnotationStatus
from gleanery.models.forms.headway import HeadwayCount
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.allocation.workloads import own_workload
from gleanery.services.annotations.lookup import annotation_stage_of
from gleanery.services.annotations.totals import totals_of
from gleanery.services.questions.lookup import form_of
from gleanery.services.stages.sizes import pool_size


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
    pool = pool_size(stage)
    totals, wanted = totals_of(stage, [TOTALS, actor.pk]), stage.annotations_wanted
    studies = [each for each in totals if each.member_id == TOTALS]
    own = [each for each in totals if each.member_id == actor.pk]
    closed = sum(each.studies for each in studies if each.taken >= wanted)
    closed += sum(each.studies for each in own if each.taken < wanted)
    workload = own_workload(actor, stage) if stage.piloting or stage.allocation_version else None
    return AnnotationProgress(
        pool=pool,
        finished=sum(each.studies for each in studies if each.completed >= wanted),
        own_completed=_count(own, actor, AnnotationStatus.COMPLETED),
        own_drafts=_count(own, actor, AnnotationStatus.DRAFT),
        available=workload.available if workload else pool - closed,
        question_count=len(form_of(stage)),
        workload=workload,
    )


def progress_by_member(actor: Member, stage_id: int) -> list[MemberProgress]:
    """A reviewer gets their own row only. A removed member has one while their work counts."""
    stage = annotation_stage_of(actor, stage_id)
    totals = totals_of(stage, None if actor.is_admin else [actor.pk])
    counted = {each.member_id for each in totals}
    members = Member.objects.filter(Q(removed_at=None) | Q(pk__in=counted), project=actor.project)
    if not actor.is_admin:
        members = members.filter(pk=actor.pk)
    return [
        MemberProgress(
            member,
            _count(totals, member, AnnotationStatus.COMPLETED),
            _count(totals, member, AnnotationStatus.DRAFT),
        )
        for member in members.select_related("user").order_by("user__name", "pk")
    ]


def _count(totals: list[HeadwayCount], member: Member, status: AnnotationStatus) -> int:
    return sum(
        each.studies for each in totals if (each.member_id, each.state) == (member.pk, status)
    )
