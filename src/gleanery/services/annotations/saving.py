"""Saving a member's own answers: one, many at once, or a whole form."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.cells import naming_questions
from gleanery.core.forms.changes import (
    AddBranch,
    Change,
    DeleteBranch,
    DuplicateBranch,
    SetAnswer,
    apply_changes,
    ids_touched,
)
from gleanery.core.forms.deleting import referring_questions
from gleanery.core.forms.sheet import AnswerNode, Sheet
from gleanery.core.forms.tree import QuestionTree
from gleanery.core.forms.whole_form import Submitted, apply_whole_form
from gleanery.core.outcomes.dependence import depending_questions
from gleanery.core.roles import Right
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.forms.reconciliation import Candidate
from gleanery.models.projects import Member
from gleanery.services.access import changing
from gleanery.services.annotations.headway import restate_headway
from gleanery.services.annotations.lookup import annotation_to_change
from gleanery.services.annotations.queue import require_room
from gleanery.services.annotations.sheets import partial_sheet, store_sheet, whole_sheet
from gleanery.services.annotations.status import set_status, start
from gleanery.services.events import Operation, already_done, record
from gleanery.services.questions.lookup import form_of


@dataclass(frozen=True, slots=True)
class Saved:
    annotation: Annotation
    revision: UUID
    """The operation's id, which every answer that it wrote now has as its revision."""


def save_changes(
    actor: Member,
    stage_id: int,
    number: int,
    changes: Sequence[Change],
    *,
    operation_id: UUID | None = None,
) -> Saved:
    """All of them, in order, or none. It reads only the answers that they touch.

    A save is taken even if the study has left the pool, or others have done it meanwhile.
    """
    operation = Operation.of(operation_id, actor, "answer", stage_id, number, changes)
    with changing(actor, Right.REVIEW):
        annotation = annotation_to_change(actor, stage_id, number)
        if not (operation_id and already_done(actor, operation)):
            require_open(annotation, len(changes))
            store_changes(actor, annotation, changes, operation)
    return Saved(annotation, operation.id)


def save_whole_form(
    actor: Member,
    stage_id: int,
    number: int,
    answers: Sequence[Submitted],
    *,
    expected_version: int,
    operation_id: UUID | None = None,
) -> Saved:
    """Active answers that it omits are cleared. Inactive ones stay, omitted or not."""
    operation = Operation.of(
        operation_id, actor, "form", stage_id, number, answers, expected_version
    )
    with changing(actor, Right.REVIEW):
        annotation = annotation_to_change(actor, stage_id, number)
        if not (operation_id and already_done(actor, operation)):
            require_open(annotation, len(answers))
            if expected_version != annotation.version:
                detail = "The annotation has changed since that version. Read it again first."
                raise Refusal(Code.STALE_WRITE, detail, version=annotation.version)
            sheet = whole_sheet(annotation, form_of(annotation.stage))
            before = dict(sheet.answers)
            apply_whole_form(sheet, answers, operation.id)
            store_saved(actor, annotation, before, sheet, operation)
    return Saved(annotation, operation.id)


def require_open(annotation: Annotation, size: int) -> None:
    if annotation.is_completed:
        detail = "This annotation is completed. Reopen it to change an answer."
        raise Refusal(Code.ANNOTATION_COMPLETED, detail)
    if size > limits.ANNOTATION_ANSWERS:
        detail = f"One save can hold at most {limits.ANNOTATION_ANSWERS:,} answers."
        raise Refusal(Code.LIMIT_EXCEEDED, detail)
    if not annotation.is_started:
        require_room(annotation.member, annotation.stage)


def store_changes(
    actor: Member, annotation: Annotation, changes: Sequence[Change], operation: Operation
) -> None:
    sheet = _sheet_for(annotation, form_of(annotation.stage), changes)
    before = dict(sheet.answers)
    apply_changes(sheet, changes, operation.id)
    store_saved(actor, annotation, before, sheet, operation)


def _sheet_for(annotation: Annotation, form: QuestionTree, changes: Sequence[Change]) -> Sheet:
    touched = {each for change in changes for each in ids_touched(form, annotation.pk, change)}
    named: set[UUID] = set()
    for change in changes:
        if isinstance(change, SetAnswer | AddBranch) and change.question_id in form:
            named.update(depending_questions(form, form[change.question_id]))
            if "typed" in change.update:
                named.update(naming_questions(form, form[change.question_id]))
    sheet = partial_sheet(annotation, form, answer_ids=touched, question_ids=named)
    if not any(isinstance(change, DuplicateBranch | DeleteBranch) for change in changes):
        return sheet
    if len(changes) > 1:
        # A later change may work on a copy that an earlier one makes.
        return whole_sheet(annotation, form)
    return partial_sheet(
        annotation,
        form,
        part_ids={each.part_id for each in sheet.answers.values()},
        question_ids=referring_questions(form) if isinstance(changes[0], DeleteBranch) else (),
    )


def store_saved(
    actor: Member,
    annotation: Annotation,
    before: dict[UUID, AnswerNode],
    sheet: Sheet,
    operation: Operation,
) -> None:
    written = sum(each.revision == operation.id for each in sheet.answers.values())
    deleted = len(before.keys() - sheet.answers.keys())
    if written or deleted:
        if not annotation.is_started:
            start(actor, annotation)
        elif annotation.status == AnnotationStatus.RELEASED:
            set_status(actor, annotation, AnnotationStatus.DRAFT)
        annotation.saved_at = timezone.now()
        store_sheet(actor, annotation, before, sheet)
        if Candidate.objects.filter(annotation=annotation).exists():
            restate_headway([annotation.entry_id])
    # The answers' own history says what changed, and the audit trail reads it from there.
    data = {"annotation": str(annotation.pk), "written": written, "deleted": deleted}
    stage_id, study_id = annotation.stage_id, annotation.entry.study_id
    record(
        actor,
        "answers.saved",
        dict(data),
        stage_id=stage_id,
        study_id=study_id,
        operation=operation,
    )
