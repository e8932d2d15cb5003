"""Starting and ending the rounds of a stage's pilot."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.allocation.ranges import as_ranges
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.text import counted
from gleanery.models.pilots import Pilot
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.access import changing, require
from gleanery.services.events import Operation, already_done, record
from gleanery.services.pilots.drawing import draw
from gleanery.services.stages.earmarking import earmark, pool_studies
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import require_open, stage_of


def pilot_of(actor: Member, stage_id: int, round_number: int) -> Pilot:
    """With its stage."""
    for pilot in stage_of(actor, stage_id).pilots.filter(round=round_number):
        return pilot
    raise Refusal(Code.NOT_FOUND, f"This stage's pilot has no round {round_number}.")


def entries_in(pilot: Pilot) -> QuerySet[PoolEntry]:
    """Those that are still in the pool."""
    # The index is partial, and SQLite uses it only if the query repeats its condition.
    entries = pilot.stage.entries.filter(pilot_round__gt=0, pilot_round=pilot.round)
    return entries.filter(in_pool=True)


def start_pilot(
    actor: Member,
    stage_id: int,
    *,
    size: int | None = None,
    numbers: Sequence[int] = (),
    operation_id: UUID | None = None,
) -> Pilot:
    """On `size` random studies that nobody has begun, or on the studies named."""
    require(actor, Right.MANAGE)
    operation = Operation.of(operation_id, actor, "pilot", stage_id, size, numbers)
    stage = stage_of(actor, stage_id)
    if (size is None) != bool(numbers):
        detail = "Give either the size of a random sample, or the studies' numbers."
        raise Refusal(Code.INVALID_INPUT, detail)
    if not 1 <= (len(numbers) or size or 0) <= limits.PILOT_STUDIES:
        detail = f"A round has between 1 and {limits.PILOT_STUDIES} studies."
        raise Refusal(Code.INVALID_INPUT, detail, field="studies" if numbers else "size")
    # Drawing may read the whole pool, so it is done before the lock is taken.
    numbers = draw(stage, size) if size else numbers
    with changing(actor, Right.MANAGE):
        stage = stage_of(actor, stage_id)
        if already_done(actor, operation):
            started = actor.project.events.get(operation_id=operation.id)
            return stage.pilots.get(round=started.data["round"])
        _require_may_start(stage, size, numbers)
        study_ids = _checked(stage, numbers)
        stage.pilot_rounds, stage.piloting = stage.pilot_rounds + 1, True
        stage.save(update_fields=["pilot_rounds", "piloting"])
        pilot = stage.pilots.create(round=stage.pilot_rounds, is_random=size is not None)
        earmark(stage, study_ids, lambda old: replace(old, pilot_round=pilot.round, piloting=True))
        data = {"round": pilot.round, "random": pilot.is_random, "studies": as_ranges(numbers)}
        record(actor, "pilot.started", dict(data), stage_id=stage.pk, operation=operation)
    return pilot


def end_pilot(actor: Member, stage_id: int, round_number: int) -> Pilot:
    """The stage's rule now applies to its studies, and any that want more join the queue."""
    with changing(actor, Right.MANAGE):
        pilot = pilot_of(actor, stage_id, round_number)
        if pilot.ended_at is None:
            stage = pilot.stage
            pilot.ended_at, stage.piloting = timezone.now(), False
            pilot.save(update_fields=["ended_at"])
            stage.save(update_fields=["piloting"])
            study_ids = list(stage.entries.filter(piloting=True).values_list("study", flat=True))
            earmark(stage, study_ids, lambda old: replace(old, piloting=False))
            record(actor, "pilot.ended", {"round": pilot.round}, stage_id=stage.pk)
    return pilot


def _require_may_start(stage: Stage, size: int | None, numbers: Sequence[int]) -> None:
    require_unfenced(stage.project_id)
    require_open(stage, "start a pilot")
    if stage.piloting:
        raise Refusal(Code.IN_USE, f"Round {stage.pilot_rounds} is still running. End it first.")
    if size and len(numbers) < size:
        left = counted(len(numbers), "study", "studies")
        detail = f"The pool has {left} that nobody has begun. Draw no more than that, or name some."
        raise Refusal(Code.INVALID_INPUT, detail, field="size")


def _checked(stage: Stage, numbers: Sequence[int]) -> list[int]:
    in_pool = pool_studies(stage, numbers)
    entries = stage.entries.filter(study__in=in_pool.values())
    numbered = entries.values_list("study__number", flat=True)
    for unfit, why in (
        (set(numbers) - in_pool.keys(), "are not in the stage's pool"),
        (set(numbered.filter(pilot_round__gt=0)), "were in an earlier round"),
        (set(numbered.filter(ruling__isnull=False)), "have a reconciler's ruling"),
    ):
        if unfit:
            detail = f"Leave out the studies that {why}: {as_ranges(unfit)}."
            raise Refusal(Code.INVALID_INPUT, detail, field="studies")
    return list(in_pool.values())
