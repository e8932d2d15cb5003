"""A member's own decisions: making, correcting, undoing and looking back."""

from uuid import UUID

from django.db.models import QuerySet

from gleanery.core.roles import Right
from gleanery.core.screening.rule import Verdict
from gleanery.models.duplicates import Origin
from gleanery.models.projects import Member
from gleanery.models.screening import Decision
from gleanery.models.stages import Stage
from gleanery.services.access import changing
from gleanery.services.allocation.enforcing import require_allocated
from gleanery.services.events import Operation, already_done, record
from gleanery.services.paging import Page, Paging, long_page_of
from gleanery.services.screening.judgements import (
    Choice,
    checked,
    described,
    fill,
    reassess,
    require_current,
    says,
)
from gleanery.services.stages.aligning import standing_decisions
from gleanery.services.stages.lookup import require_open, screening_stage_of
from gleanery.services.stages.pools import decisions_on, entry_for, said_in, standing_of
from gleanery.services.stages.queue import forget_skip, hold, let_go
from gleanery.services.studies.lookup import is_present


def decide(
    actor: Member,
    stage_id: int,
    number: int,
    choice: Choice,
    *,
    replaces: UUID | None = None,
    operation_id: UUID | None = None,
) -> Decision | None:
    """Returns the member's decision as it now stands, which after a late retry may be none.

    A correction names the decision that it `replaces`. A decision is taken even if others have
    settled the study meanwhile, but a first one must lie within the member's allocation.
    """
    operation = Operation.of(operation_id, actor, "decide", stage_id, number, choice, replaces)
    with changing(actor, Right.REVIEW):
        stage = screening_stage_of(actor, stage_id)
        entry = entry_for(stage, number)
        decisions = decisions_on(entry)
        current = decisions.get(actor.pk)
        if operation_id and already_done(actor, operation):
            return current
        choice, reason = checked(stage, choice)
        if says(current, choice):
            return current
        require_current(current, replaces, "decision", is_merged=bool(entry.reached_through))
        was_served = let_go(actor, entry)
        if entry.is_not_screened and not was_served:
            require_open(stage, f"screen study {number}")
        if current is None:
            require_allocated(actor, stage, entry)
        was_skipped = forget_skip(actor, entry)

        was = standing_of(entry, decisions)
        before = described(current) if current else None
        decision = current or Decision(entry=entry, stage=stage, member=actor)
        fill(decision, choice, reason, operation)
        if was_served and not (was_skipped or decisions):
            decision.drawn_at = decision.decided_at
        decision.save()
        if entry.reached_through and not current:
            Origin.objects.create(study_id=entry.reached_through, piece=f"decision {decision.pk}")
        reassess(stage, entry, was, **said_in({**decisions, actor.pk: decision}))
        record(
            actor,
            "decision.corrected" if current else "decision.made",
            {"before": before, "after": described(decision)},
            stage_id=stage.pk,
            study_id=entry.study_id,
            operation=operation,
        )
    return decision


def undo_decision(
    actor: Member,
    stage_id: int,
    number: int,
    *,
    replaces: UUID,
    operation_id: UUID | None = None,
) -> None:
    """The study goes back into the queue, reserved for the member."""
    operation = Operation.of(operation_id, actor, "undo", stage_id, number, replaces)
    with changing(actor, Right.REVIEW):
        stage = screening_stage_of(actor, stage_id)
        entry = entry_for(stage, number)
        decisions = decisions_on(entry)
        current = decisions.get(actor.pk)
        if already_done(actor, operation) or current is None:
            return
        require_current(current, replaces, "decision")

        was = standing_of(entry, decisions)
        data: dict[str, object] = {"before": described(current), "after": None}
        decisions.pop(actor.pk).delete()
        reassess(stage, entry, was, **said_in(decisions))
        hold(actor, entry)
        record(
            actor,
            "decision.undone",
            data,
            stage_id=stage.pk,
            study_id=entry.study_id,
            operation=operation,
        )


def own_decision(actor: Member, stage: Stage, study_id: int) -> Decision | None:
    own = standing_decisions(stage).filter(entry__stage=stage, entry__study=study_id, member=actor)
    return own.select_related("reason").first()


def own_history(
    actor: Member, stage_id: int, paging: Paging, *, verdict: Verdict | None = None
) -> Page[Decision]:
    """Latest first, with their studies."""
    decisions = _own(actor, screening_stage_of(actor, stage_id))
    if verdict:
        decisions = decisions.filter(verdict=verdict)
    page = long_page_of(_latest_first(decisions).values_list("pk", flat=True), paging)
    return page.holding(list(_with_studies(Decision.objects.filter(pk__in=page.items))))


def latest_decisions(actor: Member, stage: Stage, count: int) -> list[Decision]:
    return list(_with_studies(_own(actor, stage))[:count])


def _own(actor: Member, stage: Stage) -> QuerySet[Decision]:
    return standing_decisions(stage).filter(is_present("entry__study"), member=actor)


def _with_studies(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    return _latest_first(decisions.select_related("reason", "entry__study__citation"))


def _latest_first(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    return decisions.order_by("-decided_at", "-pk")
