"""Completing an annotation, reopening it, and giving up a draft's place."""

from uuid import UUID

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.completion import Shown, fill_defaults, require_complete
from gleanery.core.forms.sheet import Sheet
from gleanery.core.roles import Right
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.projects import Member
from gleanery.services.access import changing
from gleanery.services.annotations.lookup import annotation_of, annotation_to_change
from gleanery.services.annotations.queue import require_questions
from gleanery.services.annotations.sheets import store_sheet, whole_sheet
from gleanery.services.annotations.sights import require_blind
from gleanery.services.annotations.status import set_status, start
from gleanery.services.events import Operation, already_done


def complete_annotation(
    actor: Member,
    stage_id: int,
    number: int,
    *,
    operation_id: UUID | None = None,
    shown: Shown = (),
) -> Annotation:
    """A refusal lists the `problems`. An untouched checkbox is one, unless it was `shown`."""
    operation = Operation.of(operation_id, actor, "complete", stage_id, number)
    with changing(actor, Right.REVIEW):
        annotation = annotation_to_change(actor, stage_id, number)
        if already_done(actor, operation) or annotation.is_completed:
            return annotation
        sheet = whole_sheet(annotation, require_questions(annotation.stage))
        require_complete(sheet, shown)

        if not annotation.is_started:
            start(actor, annotation)
        store_completed(actor, annotation, sheet, operation)
    return annotation


def store_completed(
    actor: Member, annotation: Annotation, sheet: Sheet, operation: Operation
) -> None:
    before = dict(sheet.answers)
    fill_defaults(sheet, operation.id)
    store_sheet(actor, annotation, before, sheet)
    set_status(actor, annotation, AnnotationStatus.COMPLETED, operation)


def reopen_annotation(
    actor: Member, stage_id: int, number: int, *, operation_id: UUID | None = None
) -> Annotation:
    """A correction is never held up by the cap on drafts."""
    operation = Operation.of(operation_id, actor, "reopen", stage_id, number)
    with changing(actor, Right.REVIEW):
        annotation = annotation_to_change(actor, stage_id, number)
        if not annotation.is_started:
            raise Refusal(Code.NOT_FOUND, f"You have no annotation of study {number} to reopen.")
        if not already_done(actor, operation) and annotation.status != AnnotationStatus.DRAFT:
            require_blind(actor, annotation.entry)
            set_status(actor, annotation, AnnotationStatus.DRAFT, operation)
    return annotation


def release_annotation(actor: Member, annotation_id: UUID) -> Annotation:
    """One's own draft, or as an admin anyone's. Its answers stay, and saving one resumes it."""
    with changing(actor, Right.REVIEW):
        annotation = annotation_of(actor, annotation_id)
        if annotation.is_completed:
            detail = "Only a draft can give up its place, and this annotation is completed."
            raise Refusal(Code.ANNOTATION_COMPLETED, detail)
        if annotation.status == AnnotationStatus.DRAFT:
            set_status(actor, annotation, AnnotationStatus.RELEASED)
    return annotation
