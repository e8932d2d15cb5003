"""Reading as much of an annotation as a task needs into a `Sheet`, and storing what it changed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Q, QuerySet

from gleanery.core import limits
from gleanery.core.batching import batched
from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.responses import BLANK, Response
from gleanery.core.forms.sheet import AnswerNode, Sheet, referred_ids
from gleanery.core.forms.tree import QuestionTree
from gleanery.core.outcomes.dependence import facts_needed
from gleanery.models.forms.annotations import Annotation, Answer, Ending, PastAnswer
from gleanery.models.projects import Member

_PLACE = ("id", "question", "parent", "part_id", "position")
_RESPONSE = ("value", "mode_id", "metadata", "comment")
_STAMPS = ("definition_version", "revision", "asked_again")
# Fewer than any database takes in one statement.
_BATCH = 900
_ANSWERS_AHEAD = 10_000


class ReadAhead:
    """The answers of many annotations in few queries. Ask in the order given; skip any."""

    def __init__(self, sizes: Iterable[tuple[UUID, int]], database: str = DEFAULT_DB_ALIAS) -> None:
        """`sizes` has each annotation's id and number of answers."""
        self._coming, self._database = iter(sizes), database
        self._read: dict[UUID, list[AnswerNode]] = {}

    def answers_of(self, annotation_id: UUID) -> list[AnswerNode]:
        if annotation_id not in self._read:
            self._read, total = {}, 0
            for pk, size in dropwhile(lambda each: each[0] != annotation_id, self._coming):
                self._read[pk], total = [], total + size
                if total >= _ANSWERS_AHEAD or len(self._read) == _BATCH:
                    break
            rows = Answer.objects.using(self._database).filter(annotation__in=self._read)
            for r in rows.values_list(*_PLACE, *_RESPONSE, *_STAMPS, "annotation"):
                self._read[r[12]].append(_node(r))
        return self._read[annotation_id]


def response_of(value: Any, mode_id: str, metadata: Any, comment: str = "") -> Response:
    value = tuple(value) if isinstance(value, list) else value
    return Response(value, mode_id or None, metadata or {}, comment)


def answer_nodes(answers: QuerySet[Answer]) -> list[AnswerNode]:
    return list(map(_node, answers.values_list(*_PLACE, *_RESPONSE, *_STAMPS)))


def whole_sheet(annotation: Annotation, form: QuestionTree) -> Sheet:
    answers = answer_nodes(annotation.answers.all())
    return Sheet(form, annotation.pk, answers, annotation.last_position)


def partial_sheet(
    annotation: Annotation,
    form: QuestionTree,
    *,
    answer_ids: Collection[UUID] = (),
    part_ids: Collection[UUID] = (),
    question_ids: Collection[UUID] = (),
) -> Sheet:
    """These answers, all in these parts and all to these questions, with what they lean on."""
    found: dict[UUID, AnswerNode] = {}

    def read(column: str, wanted: Collection[UUID]) -> None:
        # Naming the annotation for an id, or a part, would tempt SQLite to read all its answers.
        scope = Q(annotation=annotation) if column == "question" else Q()
        for batch in batched(wanted, _BATCH):
            rows = Answer.objects.filter(scope, **{f"{column}__in": batch})
            for r in rows.values_list(*_PLACE, *_RESPONSE, *_STAMPS, "annotation"):
                if r[12] == annotation.pk:
                    found[r[0]] = _node(r)

    if annotation.answer_count:
        read("part_id", part_ids)
        read("question", question_ids)
        asked: set[UUID] = set()
        while missing := {*answer_ids, *_leaned_on(form, found)} - found.keys() - asked:
            asked |= missing
            read("pk", missing)
    # A branch may be deleted between two of these reads, when they are outside a transaction.
    while orphans := [a.id for a in found.values() if a.parent_id and a.parent_id not in found]:
        for orphan in orphans:
            del found[orphan]
    return Sheet(form, annotation.pk, found.values(), annotation.last_position)


def _node(r: Sequence[Any]) -> AnswerNode:
    return AnswerNode(r[0], r[1], r[2], r[3], r[4], response_of(*r[5:9]), r[9], r[10], r[11])


def _leaned_on(form: QuestionTree, found: Mapping[UUID, AnswerNode]) -> Iterator[UUID]:
    for answer in found.values():
        if answer.parent_id:
            yield answer.parent_id
        if answer.question_id in form:
            yield from referred_ids(form[answer.question_id], answer.response)
            yield from facts_needed(form, answer)


def store_sheet(
    actor: Member, annotation: Annotation, before: Mapping[UUID, AnswerNode], sheet: Sheet
) -> None:
    """Writes how the sheet differs from `before`. What an answer held goes into its history."""
    added = [each for each in sheet.answers.values() if each.id not in before]
    deleted = [each for each in before.values() if each.id not in sheet.answers]
    edited = [
        (before[each.id], each)
        for each in sheet.answers.values()
        if before.get(each.id, each) is not each
    ]
    annotation.answer_count += len(added) - len(deleted)
    if added and annotation.answer_count > limits.ANNOTATION_ANSWERS:
        detail = f"An annotation can hold at most {limits.ANNOTATION_ANSWERS:,} answers."
        raise Refusal(Code.LIMIT_EXCEEDED, detail)
    # Other ids are drawn from the id of the branch that they are in.
    branch_ids = [a.id for a in added if sheet.form[a.question_id].definition.repeats]
    for batch in batched(branch_ids, _BATCH):
        if Answer.objects.filter(pk__in=batch).exists() or (
            PastAnswer.objects.filter(answer_id__in=batch).exists()
            or Annotation.objects.filter(pk__in=batch).exists()
        ):
            detail = "That id has been used for a branch before. Send a new one."
            raise Refusal(Code.ALREADY_EXISTS, detail, field="id")

    annotation.last_position = sheet.last_position
    annotation.version += 1
    annotation.save(update_fields=["answer_count", "last_position", "saved_at", "version"])
    _remember(actor, annotation, deleted, Ending.DELETED)
    for batch in batched([each.id for each in deleted], _BATCH):
        Answer.objects.filter(pk__in=batch).delete()
    overwrite(actor, annotation, edited, Ending.EDITED)
    Answer.objects.bulk_create(
        Answer(id=each.id, annotation=annotation, **_place(each), **_content(each))
        for each in added
    )


def overwrite(
    actor: Member,
    annotation: Annotation,
    edits: Sequence[tuple[AnswerNode, AnswerNode]],
    ending: Ending,
) -> None:
    """Each edit is an answer as it was, and as it is to be."""
    _remember(actor, annotation, [old for old, _ in edits if old.response != BLANK], ending)
    for _, new in edits:
        Answer.objects.filter(pk=new.id).update(
            position=new.position, asked_again=new.asked_again, **_content(new)
        )


def _remember(
    actor: Member, annotation: Annotation, answers: Sequence[AnswerNode], ending: Ending
) -> None:
    PastAnswer.objects.bulk_create(
        PastAnswer(
            annotation=annotation,
            question_id=each.question_id,
            answer_id=each.id,
            parent_id=each.parent_id,
            ending=ending,
            ended_by=actor,
            **_content(each),
        )
        for each in answers
    )


def _place(answer: AnswerNode) -> dict[str, object]:
    return {
        "question_id": answer.question_id,
        "parent_id": answer.parent_id,
        "part_id": answer.part_id,
        "position": answer.position,
        "asked_again": answer.asked_again,
    }


def _content(answer: AnswerNode) -> dict[str, object]:
    return {
        "value": answer.response.value,
        "mode_id": answer.response.mode_id or "",
        "metadata": answer.response.metadata or None,
        "comment": answer.response.comment,
        "definition_version": answer.definition_version,
        "revision": answer.revision,
    }
