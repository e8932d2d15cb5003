"""What it takes to complete an annotation. Each function needs a sheet with all its answers."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.changes import SetAnswer, apply_changes
from gleanery.core.forms.evaluation import (
    Problem,
    ProblemKind,
    Slot,
    active_instances,
    evaluate,
    problems_in,
)
from gleanery.core.forms.sheet import AnswerNode, Sheet
from gleanery.core.forms.summaries import place_name
from gleanery.core.text import counted

Shown = Collection[tuple[UUID | None, UUID]]
"""The checkboxes that a form has shown, each by its nearest branch and its question."""

_MOST_LISTED = 200
_UNSEEN = "This checkbox has not been looked at. Open it, or answer it."


def require_complete(sheet: Sheet, shown: Shown, others: Sequence[Problem] = ()) -> None:
    """`others` come first, and stand for any problem that the form finds with the same answer."""
    known = {each.answer_id for each in others}
    problems = [*others, *(p for p in obstacles(sheet, shown) if p.answer_id not in known)]
    if not problems:
        return
    listed = [
        {
            "kind": problem.kind.value,
            "answerId": str(problem.answer_id),
            "questionId": str(problem.question.id),
            "branchId": str(problem.branch_id) if problem.branch_id else None,
            "key": problem.key or None,
            "place": place_name(sheet, problem.branch_id, problem.question),
            "detail": problem.detail,
        }
        for problem in problems[:_MOST_LISTED]
    ]
    detail = f"{counted(len(problems), 'thing')} to put right before this can be completed."
    raise Refusal(Code.ANNOTATION_INCOMPLETE, detail, count=len(problems), problems=listed)


def obstacles(sheet: Sheet, shown: Shown = ()) -> list[Problem]:
    """The form's problems, then each untouched checkbox that nobody is known to have seen."""
    slots, seen = evaluate(sheet), set(shown)
    return [
        *problems_in(slots),
        *(
            Problem(
                ProblemKind.UNSEEN,
                answer.id,
                slot.question,
                answer.part_id,
                slot.branch_id,
                _UNSEEN,
            )
            for slot, answer in untouched_checkboxes(slots)
            if (slot.branch_id, slot.question.id) not in seen
        ),
    ]


def untouched_checkboxes(slots: Sequence[Slot]) -> Iterator[tuple[Slot, AnswerNode]]:
    """Those that are asked, and show their starting state."""
    for slot, instance in active_instances(slots):
        answer = instance.answer
        if slot.question.definition.default is not None and not answer.response.is_answered:
            yield slot, answer


def fill_defaults(sheet: Sheet, revision: UUID, *, only: UUID | None = None) -> None:
    """Stores the starting state of each untouched checkbox."""
    changes = [
        SetAnswer(
            slot.question.id,
            {"value": slot.question.definition.default},
            slot.branch_id,
            answer.revisions,
        )
        for slot, answer in untouched_checkboxes(evaluate(sheet))
        if only in (None, slot.question.id)
    ]
    apply_changes(sheet, changes, revision)
