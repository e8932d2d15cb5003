"""Closing a stage, which leaves what nobody has begun as not screened, and reopening it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.stopping.history import Aim, Evidence
from gleanery.models.jobs import Job, JobKind
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.stopping import Closure
from gleanery.services.access import changing
from gleanery.services.calculations.sizes import begun_in
from gleanery.services.events import Operation, record, recorded_by
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import require_open, screening_stage_of
from gleanery.services.statistics.reading import require_sees_team
from gleanery.services.stopping.assessing import (
    Assessment,
    assessment_of,
    history_size,
    unfenced_stage,
    weigher,
)
from gleanery.services.stopping.histories import caught_up, reading_of
from gleanery.services.stopping.leaving import leave_the_rest, take_the_rest_back

_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class _Wish:
    stage_id: int
    aim: Aim
    preview: str
    although_unmet: bool
    operation: Operation


def closures_of(actor: Member, stage_id: int) -> QuerySet[Closure]:
    """Latest first."""
    stage = screening_stage_of(actor, stage_id)
    require_sees_team(actor)
    return stage.closures.select_related("closed_by__user", "reopened_by__user").order_by("-pk")


def closing_obstacle(stage: Stage, evidence: Evidence) -> str:
    """Why the stage cannot be closed, if it cannot."""
    if stage.piloting:
        return f"Round {stage.pilot_rounds} of the pilot is still running. End it first."
    return "" if evidence.left else "No study is left that nobody has begun."


def close_stage(
    actor: Member,
    stage_id: int,
    aim: Aim,
    *,
    preview: str,
    although_unmet: bool = False,
    operation_id: UUID | None = None,
) -> Closure | Job:
    """`preview` is the token of an assessment with this aim. It keeps the figures at closing.

    A large stage is closed by the job that is returned, if the token still holds then.
    """
    operation = Operation.of(operation_id, actor, "close", stage_id, aim, preview)
    with changing(actor, Right.MANAGE):
        stage = screening_stage_of(actor, stage_id)
        if done := _done_or_closable(actor, stage, operation):
            return done
        if history_size(stage) > limits.CALCULATION_ROWS_IN_A_REQUEST:
            asked = {"stage": stage_id, "aim": asdict(aim), "preview": preview}
            asked |= {"although_unmet": although_unmet, "operation": operation.as_json()}
            return start_job(actor, JobKind.CLOSE_STAGE, **asked)
    return _test_and_close(actor, _Wish(stage_id, aim, preview, although_unmet, operation))


def finish_closing(lease: Lease) -> None:
    asked = lease.job.arguments
    aim, operation = Aim(**asked["aim"]), Operation.from_json(asked["operation"])
    wish = _Wish(asked["stage"], aim, asked["preview"], asked["although_unmet"], operation)
    _test_and_close(lease.job.started_by, wish, lambda: lease.step(0))
    with lease.last_step():
        pass


def reopen_stage(actor: Member, stage_id: int) -> Job | None:
    """What was not screened is in the queue again. The closing stays on record.

    Only a fed stage has an entry for each such study. If it is large, a job reopens it.
    """
    with changing(actor, Right.MANAGE):
        stage = screening_stage_of(actor, stage_id)
        if (
            stage.is_closed
            and stage.fed_by
            and begun_in(stage.fed_by) > limits.CALCULATION_ROWS_IN_A_REQUEST
        ):
            require_unfenced(actor.project_id)
            return start_job(actor, JobKind.REOPEN_STAGE, stage=stage.pk)
        _reopen(actor, stage)
    return None


def finish_reopening(lease: Lease) -> None:
    actor = lease.job.started_by
    with lease.last_step(), changing(actor, Right.MANAGE):
        _reopen(actor, screening_stage_of(actor, lease.job.arguments["stage"]))


def _reopen(actor: Member, stage: Stage) -> None:
    if stage.is_closed:
        require_unfenced(actor.project_id)
        take_the_rest_back(stage)
        closures = stage.closures.filter(reopened_at=None)
        closures.update(reopened_by=actor, reopened_at=timezone.now())
        record(actor, "stage.reopened", stage_id=stage.pk)


def _test_and_close(
    actor: Member, wish: _Wish, step: Callable[[], AbstractContextManager[None]] = nullcontext
) -> Closure:
    """The stage's screening is read before the lock is taken, and under it only what came since."""
    weigher()  # It takes a second to load, which must not be under the lock.
    screening_stage_of(actor, wish.stage_id)
    for _ in range(_ATTEMPTS):
        with snapshot() as database:
            reading = reading_of(unfenced_stage(wish.stage_id, database), database)
        with step(), changing(actor, Right.MANAGE):
            stage = screening_stage_of(actor, wish.stage_id)
            if done := _done_or_closable(actor, stage, wish.operation):
                return done
            if history := caught_up(stage, reading):
                assessment = assessment_of(stage, history, wish.aim, "default")
                return _close(actor, stage, _confirmed(stage, assessment, wish), wish.operation)
    detail = "The project kept changing while the test was run. Nothing was closed. Try again."
    raise Refusal(Code.IN_USE, detail)


def _done_or_closable(actor: Member, stage: Stage, operation: Operation) -> Closure | None:
    if done := recorded_by(actor, operation):
        return stage.closures.get(pk=done["closure"])
    require_open(stage, "close it again")
    require_unfenced(actor.project_id)
    return None


def _close(actor: Member, stage: Stage, evidence: Evidence, operation: Operation) -> Closure:
    leave_the_rest(stage, evidence.left)
    figures = {
        "recall_target": evidence.aim.recall_target,
        "confidence": evidence.aim.confidence,
        "p_value": evidence.p_value,
        "is_met": evidence.is_met,
        "pool": evidence.pool,
        "included": evidence.included,
        "excluded": evidence.excluded,
        "unsettled": evidence.unsettled,
        "not_screened": evidence.left,
    }
    closure = stage.closures.create(closed_by=actor, **figures)
    data: dict[str, object] = {"closure": closure.pk, "after": figures}
    record(actor, "stage.closed", data, stage_id=stage.pk, operation=operation)
    return closure


def _confirmed(stage: Stage, assessment: Assessment, wish: _Wish) -> Evidence:
    evidence = assessment.evidence
    if evidence is None or wish.preview != assessment.token:
        detail = (
            "The includes, the pool, the stage or the test's answer have changed since the "
            "preview. Nothing was closed. Look at the figures again."
        )
        raise Refusal(Code.PREVIEW_OUTDATED, detail, field="preview")
    if obstacle := closing_obstacle(stage, evidence):
        raise Refusal(Code.IN_USE, obstacle)
    if not (evidence.is_met or wish.although_unmet):
        detail = "The stopping test is not met. To close the stage anyway, confirm that you know."
        raise Refusal(Code.INVALID_INPUT, detail, field="although_unmet")
    return evidence
