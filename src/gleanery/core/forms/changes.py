"""What a reviewer can do to a sheet. Review and preview both run exactly this.

An answer is addressed by its question and the nearest branch, and a new branch's id is the
caller's to choose. So changes that depend on each other can be queued without any reply.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID, uuid5

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.cells import read_cell
from gleanery.core.forms.deleting import delete_branches
from gleanery.core.forms.naming import answer_noun
from gleanery.core.forms.responses import Response, responded, unfit
from gleanery.core.forms.sheet import AnswerNode, Sheet, answer_id, referred_ids
from gleanery.core.forms.summaries import response_text
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.core.outcomes.dependence import require_no_data_unlinked


@dataclass(frozen=True, slots=True)
class SetAnswer:
    question_id: UUID
    update: Mapping[str, Any]
    """As `responded` takes it, or with `typed` as `read_cell` does. An empty one confirms an
    answer that was asked again."""
    branch_id: UUID | None = None
    """The branch itself for a question that repeats; otherwise the nearest one above, if any."""
    replaces: Sequence[UUID] = ()
    """The revisions that the caller knows: the last it was told of, and its own since."""


@dataclass(frozen=True, slots=True)
class AddBranch:
    id: UUID
    question_id: UUID
    branch_id: UUID | None = None
    """The nearest branch above the new one."""
    update: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class DuplicateBranch:
    id: UUID
    branch_id: UUID


@dataclass(frozen=True, slots=True)
class DeleteBranch:
    branch_id: UUID
    replaces: Sequence[UUID] | None = None
    """If given, every revision in the branch must be among these."""


Change = SetAnswer | AddBranch | DuplicateBranch | DeleteBranch


def apply_changes(sheet: Sheet, changes: Sequence[Change], revision: UUID) -> None:
    """In order. A refusal lists every change at fault, and the sheet must then be thrown away."""
    refusals: list[tuple[int, Refusal]] = []
    for index, change in enumerate(changes):
        try:
            match change:
                case SetAnswer():
                    _set(sheet, change, revision)
                case AddBranch():
                    _add(sheet, change, revision)
                case DuplicateBranch():
                    _duplicate(sheet, change, revision)
                case DeleteBranch():
                    _delete(sheet, change, revision)
        except Refusal as refusal:
            refusals.append((index, refusal))
    if refusals:
        first = refusals[0][1]
        first.facts["changes"] = [{"index": i, **each.as_problem()} for i, each in refusals]
        raise first


def ids_touched(form: QuestionTree, annotation_id: UUID, change: Change) -> Iterator[UUID]:
    """The answers that a sheet must hold, if they exist, for the change to be applied to it."""
    if change.branch_id:
        yield change.branch_id
    if isinstance(change, AddBranch | DuplicateBranch):
        yield change.id
    if isinstance(change, SetAnswer | AddBranch) and change.question_id in form:
        question = form[change.question_id]
        for each in (question, *form.ancestors(question)):
            if not each.definition.repeats:
                yield answer_id(change.branch_id or annotation_id, each.id)
        value = change.update.get("value") if question.definition.target_id else None
        for target in value if isinstance(value, list | tuple) else filter(None, [value]):
            try:
                yield UUID(str(target))
            except ValueError:
                continue


def _set(sheet: Sheet, change: SetAnswer, revision: UUID) -> None:
    question = _asked(sheet, change.question_id)
    repeats = question.definition.repeats
    owner = question if repeats else sheet.form.repeating_ancestor(question)
    branch = _branch_of(sheet, owner, change.branch_id)
    answer = branch if branch and repeats else _reach(sheet, question, branch)
    response = _checked(sheet, question, answer, change.update)
    if response == answer.response and not answer.asked_again:
        return
    if answer.revision not in (None, revision, *change.replaces):
        raise stale_answer(sheet, answer)
    require_no_data_unlinked(sheet, answer, response)
    _write(sheet, replace(answer, asked_again=False), response, revision)


def _add(sheet: Sheet, change: AddBranch, revision: UUID) -> None:
    question = _asked(sheet, change.question_id)
    if not question.definition.repeats:
        raise unfit("This question does not repeat, so it has no branches.", "question_id")
    branch = _branch_of(sheet, sheet.form.repeating_ancestor(question), change.branch_id)
    _require_new(sheet, change.id)
    above = sheet.form.parent(question)
    parent = _reach(sheet, above, branch) if above else None
    part_id = parent.part_id if parent else change.id if question.is_label else sheet.id
    answer = AnswerNode(change.id, question.id, parent.id if parent else None, part_id)
    response = _checked(sheet, question, answer, change.update)
    _write(sheet, _append(sheet, answer), response, revision)


def _duplicate(sheet: Sheet, change: DuplicateBranch, revision: UUID) -> None:
    """Hidden answers are copied too, and references within the branch point into the copy.

    An experiment's outcome data is not: another experiment never has the same numbers.
    """
    original = _branch(sheet, change.branch_id)
    _require_new(sheet, change.id)
    new_ids, scopes = {original.id: change.id}, {original.id: change.id}
    below = [each for each in sheet.below(original) if each.question_id in sheet.form]
    if sheet.form[original.question_id].is_label:
        below = [each for each in below if not sheet.form[each.question_id].is_outcome_data]
    for answer in below:
        scopes[answer.id] = scopes[answer.parent_id or original.id]
        if sheet.form[answer.question_id].definition.repeats:
            scopes[answer.id] = new_ids[answer.id] = uuid5(change.id, answer.id.hex)
        else:
            new_ids[answer.id] = answer_id(scopes[answer.id], answer.question_id)
    for answer in (original, *below):
        response = answer.response
        if referred := referred_ids(sheet.form[answer.question_id], response):
            values = tuple(str(new_ids.get(each, each)) for each in referred)
            is_list = isinstance(response.value, tuple)
            response = replace(response, value=values if is_list else values[0])
        copy = replace(
            answer,
            id=new_ids[answer.id],
            parent_id=answer.parent_id and new_ids.get(answer.parent_id, answer.parent_id),
            part_id=new_ids.get(answer.part_id, answer.part_id),
            response=response,
            revision=answer.revision and revision,
        )
        _append(sheet, copy)


def _delete(sheet: Sheet, change: DeleteBranch, revision: UUID) -> None:
    branch = _branch(sheet, change.branch_id)
    if change.replaces is not None:
        known = {None, revision, *change.replaces}
        if any(each.revision not in known for each in (branch, *sheet.below(branch))):
            detail = "This was changed elsewhere after you saw it, so it was not deleted."
            raise Refusal(Code.STALE_WRITE, detail)
    delete_branches(sheet, [branch])


def _asked(sheet: Sheet, question_id: UUID) -> QuestionNode:
    if question_id not in sheet.form:
        raise unfit("This question is not on the form, or no longer is.", "question_id")
    return sheet.form[question_id]


def _branch(sheet: Sheet, branch_id: UUID) -> AnswerNode:
    branch = sheet.answers.get(branch_id)
    if branch is None or not _asked(sheet, branch.question_id).definition.repeats:
        detail = "That branch does not exist. It may have been deleted in another tab."
        raise Refusal(Code.STALE_WRITE, detail, field="branch_id")
    return branch


def _branch_of(
    sheet: Sheet, question: QuestionNode | None, branch_id: UUID | None
) -> AnswerNode | None:
    branch = _branch(sheet, branch_id) if branch_id else None
    if (branch and branch.question_id) != (question and question.id):
        wanted = f"a branch of “{question.definition.text}”" if question else "no branch"
        raise unfit(f"This answer belongs in {wanted}.", "branch_id")
    return branch


def _require_new(sheet: Sheet, branch_id: UUID) -> None:
    if branch_id in sheet.answers or branch_id == sheet.id:
        raise Refusal(Code.ALREADY_EXISTS, "A new branch needs a new id.", field="id")


def _reach(sheet: Sheet, question: QuestionNode, branch: AnswerNode | None) -> AnswerNode:
    """The question's answer in the branch, after adding blank ones down to it where needed."""
    if branch and branch.question_id == question.id:
        return branch
    above = sheet.form.parent(question)
    parent = _reach(sheet, above, branch) if above else None
    answer = sheet.single(question, parent, branch.id if branch else sheet.id)
    return answer if answer.id in sheet.answers else _append(sheet, answer)


def _append(sheet: Sheet, answer: AnswerNode) -> AnswerNode:
    sheet.last_position += 1
    sheet.put(replace(answer, position=sheet.last_position))
    return sheet.answers[answer.id]


def _checked(
    sheet: Sheet, question: QuestionNode, answer: AnswerNode, update: Mapping[str, Any]
) -> Response:
    definition = question.definition
    if "typed" in update:
        if update.keys() & {"value", "mode_id"}:
            raise unfit("Typed text stands for the value or mode, so send one or the other.")
        update = {**update, **read_cell(sheet, question, update["typed"] or "")}
    response = responded(definition, answer.response, update, sheet.value_above(answer))
    for target_id in {*referred_ids(question, response)} - {
        *referred_ids(question, answer.response)
    }:
        target = sheet.answers.get(target_id)
        if target is None or target.question_id != definition.target_id:
            noun = answer_noun(sheet.form[definition.target_id or question.id].definition)
            raise unfit(f"This annotation has no such {noun}. Choose again.")
    return response


def _write(sheet: Sheet, answer: AnswerNode, response: Response, revision: UUID) -> None:
    version = sheet.form[answer.question_id].version
    sheet.put(replace(answer, response=response, definition_version=version, revision=revision))


def stale_answer(sheet: Sheet, answer: AnswerNode, how: str = "changed") -> Refusal:
    response = answer.response
    definition = sheet.form[answer.question_id].definition
    current = {
        "value": response.value,
        "responseModeId": response.mode_id,
        "metadata": dict(response.metadata),
        "comment": response.comment,
        "revision": str(answer.revision),
    }
    if not response.is_answered:
        now = "no value"
    elif definition.target_id and response.value:
        now = "other links"
    else:
        now = f"“{response_text(definition, response)[:200]}”"
    return Refusal(
        Code.STALE_WRITE, f"This answer was {how} elsewhere, and now has {now}.", current=current
    )
