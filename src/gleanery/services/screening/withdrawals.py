"""An admin's withdrawal of all that one member has decided in a stage."""

from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from django.db.models import Count, Exists, Max, OuterRef, QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.jobs import Job, JobKind
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Withdrawal
from gleanery.models.stages import Stage
from gleanery.services.access import changing, require
from gleanery.services.calculations.asking import Kind
from gleanery.services.events import Operation, already_done, record
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.projects.lookup import any_member
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import apply_change, require_unfenced
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.stages.previews import Effect, effects_of, effects_size


@dataclass(frozen=True, slots=True)
class WithdrawalPreview:
    decisions: int
    token: str
    effects: list[Effect]


def deciders_in(actor: Member, stage_id: int) -> QuerySet[Member]:
    """Everyone with decisions in the stage, including those who have left the project."""
    require(actor, Right.MANAGE)
    decisions = screening_stage_of(actor, stage_id).decisions.filter(member=OuterRef("pk"))
    members = Member.objects.filter(Exists(decisions), project_id=actor.project_id)
    return members.select_related("user").order_by("user__name", "pk")


def preview_withdrawal(actor: Member, stage_id: int, member_id: int) -> WithdrawalPreview:
    require(actor, Right.MANAGE)
    stage, member = screening_stage_of(actor, stage_id), any_member(actor, member_id)
    with snapshot() as database:
        require_unfenced(actor.project_id, database)
        withdrawal, count, token = _proposed(actor, stage, member, database)
        return WithdrawalPreview(count, token, effects_of(stage, database, withdrawal))


def _size(actor: Member, stage_id: int, member_id: int) -> int:
    require(actor, Right.MANAGE)
    stage, _ = screening_stage_of(actor, stage_id), any_member(actor, member_id)
    return effects_size(stage)


WITHDRAWAL = Kind(preview_withdrawal, _size)


def withdraw_decisions(
    actor: Member, stage_id: int, member_id: int, *, preview: str, operation_id: UUID | None = None
) -> Stage | Job:
    """`preview` is the preview's token, so nothing goes that it did not count. Rulings stand.

    In a large stage, the job that is returned checks the token and makes the withdrawal.
    """
    operation = Operation.of(operation_id, actor, "withdraw_all", stage_id, member_id, preview)
    with changing(actor, Right.MANAGE):
        stage, member = screening_stage_of(actor, stage_id), any_member(actor, member_id)
        if already_done(actor, operation):
            return stage
        require_unfenced(actor.project_id)
        if effects_size(stage) > limits.CALCULATION_ROWS_IN_A_REQUEST:
            asked = {"stage": stage.pk, "member": member.pk, "preview": preview}
            return start_job(actor, JobKind.WITHDRAW, **asked, operation=operation.as_json())
        _withdraw(actor, stage, member, preview, operation)
    return stage


def finish_withdrawal(lease: Lease) -> None:
    actor, asked = lease.job.started_by, lease.job.arguments
    operation = Operation.from_json(asked["operation"])
    with lease.last_step(), changing(actor, Right.MANAGE):
        stage = screening_stage_of(actor, asked["stage"])
        if not already_done(actor, operation):
            require_unfenced(actor.project_id)
            _withdraw(actor, stage, any_member(actor, asked["member"]), asked["preview"], operation)


def _withdraw(
    actor: Member, stage: Stage, member: Member, preview: str, operation: Operation
) -> None:
    withdrawal, count, token = _proposed(actor, stage, member, "default")
    if preview != token:
        detail = (
            f"The decisions of {member.user.name}, or the stage's settings, have changed "
            "since the preview. Nothing was withdrawn. Look at the preview again."
        )
        raise Refusal(Code.PREVIEW_OUTDATED, detail, field="preview")
    if count:
        withdrawal.save()
        apply_change(actor, stage)
        data: dict[str, object] = {"member_id": member.pk, "decisions": count}
        record(actor, "stage.decisions_withdrawn", data, stage_id=stage.pk, operation=operation)


def _proposed(
    actor: Member, stage: Stage, member: Member, database: str
) -> tuple[Withdrawal, int, str]:
    decisions = Decision.objects.using(database).filter(stage=stage, member=member)
    found = decisions.aggregate(count=Count("pk"), last=Max("pk"), latest=Max("decided_at"))
    withdrawal = Withdrawal(
        stage=stage, member=member, last_decision_id=found["last"] or 0, withdrawn_by=actor
    )
    state = f"{stage.pk} {stage.version} {member.pk} {found}"
    return withdrawal, found["count"], sha256(state.encode()).hexdigest()
