"""The answers that a question already has, and what an edit of it does to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID, uuid4

from django.db.models import F

from gleanery.core.forms.completion import fill_defaults
from gleanery.core.forms.definitions import Value, values_in
from gleanery.core.forms.impact import Handling, Shift, Treatment, is_affected, mapped
from gleanery.core.forms.revising import Usage
from gleanery.core.forms.sheet import AnswerNode
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.models.forms.annotations import (
    Annotation,
    AnnotationStatus,
    Answer,
    Ending,
    PastAnswer,
)
from gleanery.models.projects import Member
from gleanery.services.annotations.sheets import (
    answer_nodes,
    overwrite,
    response_of,
    store_sheet,
    whole_sheet,
)
from gleanery.services.annotations.status import set_status
from gleanery.services.questions.storing import Design


@dataclass(frozen=True, slots=True)
class AffectedAnswer:
    answer: AnswerNode
    annotation: Annotation
    """With its stage, member and study."""


def is_answered(question_id: UUID) -> bool:
    """An answer to a question under it counts, since that hangs from one to this."""
    return Answer.objects.filter(question_id=question_id).exists()


def usage_of(question: QuestionNode) -> Usage:
    usage = Usage()
    for table in (Answer, PastAnswer):
        held = table.objects.filter(question_id=question.id)
        for row in held.values_list("value", "mode_id", "metadata").distinct():
            response = response_of(*row)
            usage.values.update(values_in(response.value))
            usage.modes.add(response.mode_id or "")
            for key, value in response.metadata.items():
                usage.metadata.setdefault(key, set()).add(value)
    return usage


def affected_answers(
    tree: QuestionTree, question: QuestionNode, shifts: list[Shift]
) -> list[AffectedAnswer]:
    if not shifts:
        return []
    answers = Answer.objects.filter(question_id=question.id)
    parent_values: dict[UUID | None, Value] = {}
    if parent := tree.parent(question):
        for each in answer_nodes(Answer.objects.filter(question_id=parent.id)):
            parent_values[each.id] = each.response.value_or(parent.definition.default)
    annotation_ids = dict(answers.values_list("pk", "annotation"))
    touched = [
        answer
        for answer in answer_nodes(answers)
        if answer.id in annotation_ids
        and is_affected(shifts, answer.response, parent_values.get(answer.parent_id))
    ]
    annotations = Annotation.objects.select_related("stage", "member__user", "entry__study")
    found = annotations.in_bulk({annotation_ids[answer.id] for answer in touched})
    affected = [AffectedAnswer(answer, found[annotation_ids[answer.id]]) for answer in touched]
    return sorted(
        affected,
        key=lambda a: (a.annotation.entry.study.number, a.annotation.member_id, a.answer.position),
    )


def treat(
    actor: Member,
    question: QuestionNode,
    affected: Sequence[AffectedAnswer],
    handling: Handling,
    revision: UUID,
) -> None:
    """`question` is the new version."""
    for each in affected:
        if handling.treatment is Treatment.MAP:
            response = mapped(question.definition, each.answer.response, handling)
            if response != each.answer.response:
                after = replace(
                    each.answer,
                    response=response,
                    definition_version=question.version,
                    revision=revision,
                )
                overwrite(actor, each.annotation, [(each.answer, after)], Ending.MAPPED)
                _outdate(each.annotation)
        elif handling.treatment is Treatment.ASK_AGAIN:
            Answer.objects.filter(pk=each.answer.id).update(asked_again=True)
            _outdate(each.annotation)
            if each.annotation.is_completed:
                set_status(actor, each.annotation, AnnotationStatus.DRAFT)


def _outdate(annotation: Annotation) -> None:
    """So that a whole form, read before this, can neither undo nor confirm it unseen."""
    Annotation.objects.filter(pk=annotation.pk).update(version=F("version") + 1)


def settle_defaults(design: Design, checkbox: QuestionNode) -> None:
    """Stores the starting state that drafts have had so far, before it becomes another.

    It is asked again, since the reviewer may never have seen it.
    """
    drafts = Annotation.objects.filter(stage__assignments__question_id=checkbox.id)
    # In a reconciliation an untouched checkbox is a difference that nobody has settled.
    for draft in drafts.filter(is_reconciliation=False).exclude(status=AnnotationStatus.COMPLETED):
        sheet = whole_sheet(draft, design.before.form(draft.stage_id))
        before, revision = dict(sheet.answers), uuid4()
        fill_defaults(sheet, revision, only=checkbox.id)
        for answer in sheet.answers_to(checkbox):
            if answer.revision == revision:
                sheet.put(replace(answer, asked_again=True))
        store_sheet(design.actor, draft, before, sheet)
