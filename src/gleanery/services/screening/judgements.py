"""What a member's decision and a reconciler's ruling have in common."""

from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Verdict
from gleanery.core.screening.standing import Standing
from gleanery.core.text import clean_text
from gleanery.models.screening import Judgement, Ruling
from gleanery.models.stages import ExclusionReason, PoolEntry, ReasonPolicy, Stage
from gleanery.services.events import Operation
from gleanery.services.stages.pools import restate


@dataclass(frozen=True, slots=True)
class Choice:
    verdict: Verdict
    reason_id: int | None = None
    note: str = ""


def checked(stage: Stage, choice: Choice) -> tuple[Choice, ExclusionReason | None]:
    """A retired reason is accepted: the choice may have been made before it was retired."""
    reason = None
    if choice.reason_id is not None:
        reason = stage.reasons.filter(pk=choice.reason_id).first()
        if reason is None or choice.verdict is Verdict.INCLUDE:
            detail = "Give a reason only to exclude, and only one of this stage's reasons."
            raise Refusal(Code.INVALID_INPUT, detail, field="reason_id")
    elif choice.verdict is Verdict.EXCLUDE and stage.reason_policy == ReasonPolicy.REQUIRED:
        detail = f"“{stage.name}” asks for a reason with each exclusion. Choose one."
        raise Refusal(Code.REASON_REQUIRED, detail, field="reason_id")
    return Choice(choice.verdict, choice.reason_id, clean_text(choice.note, "note")), reason


def says(current: Judgement | None, choice: Choice) -> bool:
    return current is not None and choice == Choice(
        Verdict(current.verdict), current.reason_id, current.note
    )


def require_current(
    current: Judgement | None, replaces: UUID | None, noun: str, *, is_merged: bool = False
) -> None:
    """Refuses a write from someone who has not seen what it would replace."""
    if replaces == (current.operation_id if current else None):
        return
    if current is None:
        detail = f"The {noun} that you meant to change has been taken back elsewhere."
        raise Refusal(Code.STALE_WRITE, detail, current=None)
    because = f" ({current.reason.label})" if current.reason else ""
    detail = f"A {noun} to {current.verdict} this study{because} was saved elsewhere, and stands."
    if is_merged:
        detail = f"This study has been merged with another. {detail}"
    raise Refusal(
        Code.STALE_WRITE, detail, current={"id": current.operation_id, **described(current)}
    )


def fill(
    judgement: Judgement, choice: Choice, reason: ExclusionReason | None, operation: Operation
) -> None:
    judgement.operation_id = operation.id
    judgement.verdict, judgement.reason, judgement.note = choice.verdict, reason, choice.note
    judgement.decided_at, judgement.imported = timezone.now(), False


def described(judgement: Judgement) -> dict[str, object]:
    return {"verdict": judgement.verdict, "reason": judgement.reason_label, "note": judgement.note}


def ruling_on(entry: PoolEntry) -> Ruling | None:
    for ruling in Ruling.objects.filter(entry=entry):
        return ruling
    return None


def reassess(stage: Stage, entry: PoolEntry, before: Standing, **changes: Any) -> None:
    """Applies the rule after a change to the study's decisions or its ruling."""
    restate(stage, entry, before, replace(before, **changes).under(stage.rule))
