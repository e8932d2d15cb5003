"""A form as its answers leave it: what is asked, what is hidden, and what is still to be done."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from gleanery.core.forms.definitions import Control, values_in
from gleanery.core.forms.naming import answer_noun
from gleanery.core.forms.responses import required_fields
from gleanery.core.forms.sheet import AnswerNode, Hindrance, Sheet, answer_id, referred_ids
from gleanery.core.forms.tree import QuestionNode
from gleanery.core.outcomes.checks import outcome_faults


class ProblemKind(StrEnum):
    REQUIRED = "required"
    METADATA_REQUIRED = "metadata_required"
    NOT_OFFERED = "not_offered"
    INACTIVE_TARGET = "inactive_target"
    ASKED_AGAIN = "asked_again"
    IMPOSSIBLE = "impossible"
    """Outcome data that cannot be right."""
    UNSEEN = "unseen"
    """A checkbox in its starting state, which no form is known to have shown."""
    UNSETTLED = "unsettled"
    """In a reconciliation, a difference between its candidates."""


class Status(StrEnum):
    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    NEEDS_ATTENTION = "needs_attention"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that stands between a draft and completing it."""

    kind: ProblemKind
    answer_id: UUID
    question: QuestionNode
    part_id: UUID
    branch_id: UUID | None
    """With the question, it names the answer."""
    detail: str
    key: str = ""
    """Of the metadata field at fault."""

    @property
    def is_gap(self) -> bool:
        """Nothing is wrong: it has only not been filled in yet."""
        return self.kind in (ProblemKind.REQUIRED, ProblemKind.METADATA_REQUIRED)


@dataclass(frozen=True, slots=True)
class Instance:
    """One answer, stored or still blank, with what is asked under it."""

    answer: AnswerNode
    own_problems: tuple[Problem, ...]
    slots: tuple["Slot", ...]

    @property
    def problems(self) -> list[Problem]:
        return [*self.own_problems, *problems_in(self.slots)]


@dataclass(frozen=True, slots=True)
class Slot:
    """One question in one place: hidden, or with its single answer, or with its branches."""

    id: UUID
    question: QuestionNode
    parent: AnswerNode | None
    branch_id: UUID | None
    """The nearest branch above it."""
    hindrance: Hindrance | None = None
    instances: tuple[Instance, ...] = ()
    own_problems: tuple[Problem, ...] = ()


def evaluate(sheet: Sheet, questions: Iterable[QuestionNode] | None = None) -> list[Slot]:
    """The whole form, or some of its top questions. The sheet must hold all answers under them."""
    tops = sheet.form.children(None) if questions is None else questions
    return [_slot(sheet, question, None, sheet.id) for question in tops]


def evaluate_branch(sheet: Sheet, branch: AnswerNode) -> Instance:
    return _instance(sheet, sheet.form[branch.question_id], branch, branch.id)


def problems_in(slots: Iterable[Slot]) -> Iterator[Problem]:
    for slot in slots:
        yield from slot.own_problems
        for instance in slot.instances:
            yield from instance.problems


def active_instances(slots: Iterable[Slot]) -> Iterator[tuple[Slot, Instance]]:
    """In the order of the form."""
    for slot in slots:
        for instance in slot.instances:
            yield slot, instance
            yield from active_instances(instance.slots)


def status_of(problems: Iterable[Problem]) -> Status:
    gaps = [each.is_gap for each in problems]
    if not gaps:
        return Status.COMPLETE
    return Status.INCOMPLETE if all(gaps) else Status.NEEDS_ATTENTION


def _slot(sheet: Sheet, question: QuestionNode, parent: AnswerNode | None, scope_id: UUID) -> Slot:
    branch_id = None if scope_id == sheet.id else scope_id
    place = answer_id(scope_id, question.id), question, parent, branch_id
    if hindrance := sheet.hindrance_under(parent, question):
        return Slot(*place, hindrance)
    if not question.definition.repeats:
        answer = sheet.single(question, parent, scope_id)
        return Slot(*place, instances=(_instance(sheet, question, answer, scope_id),))
    branches = sheet.under(parent, question)
    # A study may have no unit of some category, though each unit needs its label.
    may_be_empty = question.definition.optional or question.is_label
    if branches or may_be_empty:
        return Slot(*place, instances=tuple(_instance(sheet, question, b, b.id) for b in branches))
    detail = f"Add at least one {answer_noun(question.definition)}."
    part_id = parent.part_id if parent else sheet.id
    return Slot(
        *place,
        own_problems=(
            Problem(ProblemKind.REQUIRED, place[0], question, part_id, branch_id, detail),
        ),
    )


def _instance(sheet: Sheet, question: QuestionNode, answer: AnswerNode, scope_id: UUID) -> Instance:
    branch_id = None if scope_id == sheet.id else scope_id
    problems = tuple(
        Problem(kind, answer.id, question, answer.part_id, branch_id, detail, key)
        for kind, detail, key in _faults(sheet, question, answer)
    )
    children = sheet.form.children(question.id)
    slots = tuple(_slot(sheet, child, answer, scope_id) for child in children)
    return Instance(answer, problems, slots)


def _faults(
    sheet: Sheet, question: QuestionNode, answer: AnswerNode
) -> Iterator[tuple[ProblemKind, str, str]]:
    definition, response = question.definition, answer.response
    if not response.is_answered and definition.default is None and not definition.optional:
        yield ProblemKind.REQUIRED, "This needs an answer.", ""
    yield from (
        (ProblemKind.REQUIRED if fault.is_gap else ProblemKind.IMPOSSIBLE, fault.detail, "")
        for fault in (outcome_faults(sheet, answer) if question.is_outcome_data else ())
    )
    if answer.asked_again:
        yield ProblemKind.ASKED_AGAIN, "The question has changed. Check this answer.", ""
    for field in required_fields(definition, response.mode_id, sheet.value(answer)):
        if field.key not in response.metadata:
            yield ProblemKind.METADATA_REQUIRED, f"Fill in “{field.label}”.", field.key
    if question.parent_id and definition.control is not Control.TEXTBOX:
        parent_value = sheet.value_above(answer) if response.value else None
        for option in map(definition.option, values_in(response.value)):
            if option and not option.retired and not option.is_offered_under(parent_value):
                detail = f"“{option.label}” is not offered with the answer above. Choose again."
                yield ProblemKind.NOT_OFFERED, detail, ""
    for target in map(sheet.answers.get, referred_ids(question, response)):
        if target is None or sheet.hindrance(target):
            noun = answer_noun(sheet.form[definition.target_id or question.id].definition)
            detail = f"This refers to a hidden {noun}. Choose again, or bring that back."
            yield ProblemKind.INACTIVE_TARGET, detail, ""
            break
