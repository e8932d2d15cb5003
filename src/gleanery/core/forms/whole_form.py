"""Saving a form as one document, for a program that holds all of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from gleanery.core.errors import Refusal
from gleanery.core.forms.changes import (
    AddBranch,
    Change,
    SetAnswer,
    apply_changes,
)
from gleanery.core.forms.deleting import delete_branches
from gleanery.core.forms.evaluation import Slot, active_instances, evaluate
from gleanery.core.forms.responses import BLANK, unfit
from gleanery.core.forms.sheet import AnswerNode, Sheet, answer_id

_CLEAR = {"value": None, "mode_id": None, "metadata": None, "comment": None}


@dataclass(frozen=True, slots=True)
class Submitted:
    question_id: UUID
    update: Mapping[str, Any] = field(default_factory=dict)
    branch_id: UUID | None = None
    """The nearest branch above it."""
    id: UUID | None = None
    """Of a branch, old or new. Other answers need none."""


def apply_whole_form(sheet: Sheet, answers: Sequence[Submitted], revision: UUID) -> None:
    """What it omits goes only if it was active before the save, and still is after it.

    So an answer that this very save hides, or brings back, is kept although it is not listed.
    """
    was_active = {each.answer.id for _, each in active_instances(evaluate(sheet))}
    ids = [_id_of(sheet, each) for each in answers]
    listed = set(ids)
    if len(listed) < len(ids):
        raise unfit("An answer is listed twice.", "answers")
    _write(sheet, answers, ids, revision)

    holding = {above.id for each in ids for above in sheet.lineage(sheet.answers[each])}
    omitted: list[AnswerNode] = []

    def clear(slots: Sequence[Slot]) -> None:
        for slot in slots:
            for instance in slot.instances:
                answer, repeats = instance.answer, slot.question.definition.repeats
                if answer.id not in was_active or sheet.hindrance_under(
                    sheet.answers.get(answer.parent_id or sheet.id), slot.question
                ):
                    continue
                if repeats and answer.id not in holding:
                    omitted.append(answer)
                    continue
                if not repeats and answer.id not in listed and answer.response != BLANK:
                    change = SetAnswer(slot.question.id, _CLEAR, slot.branch_id, answer.revisions)
                    apply_changes(sheet, [change], revision)
                clear(instance.slots)

    clear(evaluate(sheet))
    delete_branches(sheet, omitted)


def _id_of(sheet: Sheet, submitted: Submitted) -> UUID:
    form, question_id = sheet.form, submitted.question_id
    if question_id not in form or not form[question_id].definition.repeats:
        return answer_id(submitted.branch_id or sheet.id, question_id)
    if submitted.id is None:
        raise unfit("A branch needs an id: its own, or a new UUID for a new branch.", "id")
    return submitted.id


def _write(sheet: Sheet, answers: Sequence[Submitted], ids: Sequence[UUID], revision: UUID) -> None:
    numbered = list(_changes(sheet, answers, ids))
    try:
        apply_changes(sheet, [change for _, change in numbered], revision)
    except Refusal as refusal:
        faults: Any = refusal.facts["changes"]
        refusal.facts["changes"] = [{**f, "index": numbered[f["index"]][0]} for f in faults]
        raise


def _changes(
    sheet: Sheet, answers: Sequence[Submitted], ids: Sequence[UUID]
) -> Iterator[tuple[int, Change]]:
    """Every new branch first, so that any answer may refer to it; then parents before children."""
    order = {question.id: place for place, question in enumerate(sheet.form)}
    ordered = sorted(enumerate(answers), key=lambda each: order.get(each[1].question_id, -1))
    repeating = {question.id for question in sheet.form if question.definition.repeats}
    for index, each in ordered:
        if each.question_id in repeating and ids[index] not in sheet.answers:
            yield index, AddBranch(ids[index], each.question_id, each.branch_id)
    for index, each in ordered:
        branch_id = each.id if each.question_id in repeating else each.branch_id
        # The caller has shown, by the annotation's version, that it knows every revision.
        known = sheet.answers[ids[index]].revisions if ids[index] in sheet.answers else []
        yield index, SetAnswer(each.question_id, each.update, branch_id, known)
