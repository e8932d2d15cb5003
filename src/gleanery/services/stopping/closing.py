"""Closing a stage, which leaves what nobody has begun as not screened, and reopening it."""

from uuid import UUID

from django.db.models import Count, F, Max, QuerySet
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Status
from gleanery.core.statistics.counting import NOT_SCREENED, UNTOUCHED, Counting
from gleanery.core.stopping.history import Aim, Evidence
from gleanery.models.allocation import Owed
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage, earmark_of
from gleanery.models.stopping import Closure
from gleanery.models.studies import Study
from gleanery.services.access import changing, require
from gleanery.services.events import Operation, already_done, record
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import require_open, screening_stage_of
from gleanery.services.stages.owed import restate_owed
from gleanery.services.statistics.reading import require_sees_team, stage_figures
from gleanery.services.statistics.tallies import add_to_tallies
from gleanery.services.stopping.assessing import Assessment, assessment_of, unfenced_stage, weigher
from gleanery.services.stopping.histories import caught_up, reading_of
from gleanery.services.studies.lookup import published_searches

_ATTEMPTS = 3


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
) -> Closure:
    """`preview` is the token of an assessment with this aim. It keeps the present figures.

    The stage's screening is read before the lock is taken, and under it only what came since.
    """
    operation = Operation.of(operation_id, actor, "close", stage_id, aim, preview)
    require(actor, Right.MANAGE)
    screening_stage_of(actor, stage_id)
    weigher()  # It takes a second to load, which must not be under the lock.
    for _ in range(_ATTEMPTS):
        with snapshot() as database:
            reading = reading_of(unfenced_stage(stage_id, database), database)
        with changing(actor, Right.MANAGE):
            stage = screening_stage_of(actor, stage_id)
            if already_done(actor, operation):
                done = actor.project.events.get(operation_id=operation.id)
                return stage.closures.get(pk=done.data["closure"])
            require_open(stage, "close it again")
            require_unfenced(actor.project_id)
            if history := caught_up(stage, reading):
                assessment = assessment_of(stage, history, aim, "default")
                evidence = _confirmed(stage, assessment, preview, although_unmet=although_unmet)
                return _close(actor, stage, evidence, operation)
    detail = "The project kept changing while the test was run. Nothing was closed. Try again."
    raise Refusal(Code.IN_USE, detail)


def reopen_stage(actor: Member, stage_id: int) -> None:
    """What was not screened is in the queue again. The closing stays on record."""
    with changing(actor, Right.MANAGE):
        stage = screening_stage_of(actor, stage_id)
        if not stage.is_closed:
            return
        require_unfenced(actor.project_id)
        _count_left(stage, stage_figures(stage).not_screened, -1)
        _left(stage).filter(named_for="").update(wanted=stage.wanted(Status.UNSCREENED, 0))
        stage.entries.filter(closed=True).update(closed=False)
        named = stage.entries.filter(named_for__gt="").values_list("study", flat=True)
        restate_owed(stage, named)
        stage.closed_through = None
        stage.save(update_fields=["closed_through"])
        stage.closures.filter(reopened_at=None).update(
            reopened_by=actor, reopened_at=timezone.now()
        )
        record(actor, "stage.reopened", stage_id=stage.pk)


def _close(actor: Member, stage: Stage, evidence: Evidence, operation: Operation) -> Closure:
    _leave_the_rest(stage)
    _count_left(stage, evidence.left, 1)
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


def _confirmed(
    stage: Stage, assessment: Assessment, preview: str, *, although_unmet: bool
) -> Evidence:
    evidence = assessment.evidence
    if evidence is None or preview != assessment.token:
        detail = (
            "The includes, the pool, the stage or the test's answer have changed since the "
            "preview. Nothing was closed. Look at the figures again."
        )
        raise Refusal(Code.PREVIEW_OUTDATED, detail, field="preview")
    if obstacle := closing_obstacle(stage, evidence):
        raise Refusal(Code.IN_USE, obstacle)
    if not (evidence.is_met or although_unmet):
        detail = "The stopping test is not met. To close the stage anyway, confirm that you know."
        raise Refusal(Code.INVALID_INPUT, detail, field="although_unmet")
    return evidence


def _leave_the_rest(stage: Stage) -> None:
    """Imports publish in turn, so every study of a later one has a greater id."""
    searches = published_searches(stage.project_id).filter(record_count__gt=0)
    last = searches.aggregate(number=Max(F("first_number") + F("record_count") - 1))["number"]
    stage.closed_through = Study.objects.get(project_id=stage.project_id, number=last).pk
    stage.save(update_fields=["closed_through"])
    stage.entries.filter(in_pool=True, status=Status.UNSCREENED).update(closed=True, wanted=0)
    Owed.objects.filter(stage=stage, entry__closed=True).delete()


def _left(stage: Stage) -> QuerySet[PoolEntry]:
    return stage.entries.filter(closed=True, in_pool=True, status=Status.UNSCREENED)


def _count_left(stage: Stage, left: int, sign: int) -> None:
    entries = _left(stage).exclude(pilot_round=0, named_for="")
    groups = list(entries.values_list("pilot_round", "piloting", "named_for").annotate(Count("pk")))
    groups.append((0, False, "", left - sum(amount for *_, amount in groups)))
    counting = Counting(stage.rule)
    for *columns, amount in groups:
        mark = earmark_of(*columns)
        for shape, direction in ((NOT_SCREENED, sign), (UNTOUCHED, -sign)):
            marked = shape._replace(earmark=mark, held=mark.holds(()))
            counting.add_studies(marked, direction * amount)
    add_to_tallies(stage, counting.sheet())
