"""Reading annotations: your own, as an admin anyone's, and as a reconciler the final ones."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from gleanery.api.annotations.schemas import (
    AnnotationOut,
    AnswerOut,
    BranchOut,
    PastAnswerOut,
    ProblemOut,
)
from gleanery.api.auth import acting
from gleanery.api.schemas import LongPageOf, PageOf, PageQuery
from gleanery.core.forms.completion import obstacles
from gleanery.core.forms.evaluation import (
    Problem,
    active_instances,
    evaluate,
    status_of,
)
from gleanery.core.forms.summaries import branch_name
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.services.annotations import lookup
from gleanery.services.annotations.reading import StoredAnswers, past_answers
from gleanery.services.paging import Page, page_of
from gleanery.services.reconciliation.cases import readable_annotation

router = Router(by_alias=True, tags=["annotations"])

_ONE = "/projects/{uuid:project_id}/annotations/{uuid:annotation_id}"


class AnnotationsQuery(PageQuery):
    status: AnnotationStatus | None = None
    member_id: int | None = None
    study: int | None = None


class AnswersQuery(PageQuery):
    part_id: UUID | None = Field(None, description="A unit, or the annotation's own id for Study.")
    question_id: UUID | None = None


class AnswerHistoryQuery(PageQuery):
    answer_id: UUID | None = None


@router.get(
    "/projects/{uuid:project_id}/stages/{int:stage_id}/annotations",
    response=LongPageOf[AnnotationOut],
)
def list_annotations(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[AnnotationsQuery]
) -> Page[Annotation]:
    """The last saved first."""
    return lookup.list_annotations(
        acting(request, project_id),
        stage_id,
        query.paging,
        status=query.status,
        member_id=query.member_id,
        number=query.study,
    )


@router.get(_ONE, response=AnnotationOut)
def get_annotation(request: HttpRequest, project_id: UUID, annotation_id: UUID) -> Annotation:
    return readable_annotation(acting(request, project_id), annotation_id)


@router.get(f"{_ONE}/answers", response=PageOf[AnswerOut])
def list_answers(
    request: HttpRequest, project_id: UUID, annotation_id: UUID, query: Query[AnswersQuery]
) -> Page[AnswerOut]:
    """To the questions that the stage asks, parents first. Inactive ones are listed, and marked."""
    stored = StoredAnswers(get_annotation(request, project_id, annotation_id))
    page = stored.page(query.paging, part_id=query.part_id, question_id=query.question_id)
    return page.map(AnswerOut.of)


@router.get(f"{_ONE}/problems", response=PageOf[ProblemOut])
def list_annotation_problems(
    request: HttpRequest, project_id: UUID, annotation_id: UUID, query: Query[PageQuery]
) -> Page[Problem]:
    """What stands in the way of completing it."""
    sheet = StoredAnswers(get_annotation(request, project_id, annotation_id)).whole()
    return page_of(obstacles(sheet), query.paging)


@router.get(f"{_ONE}/outline", response=PageOf[BranchOut])
def list_branches(
    request: HttpRequest, project_id: UUID, annotation_id: UUID, query: Query[PageQuery]
) -> Page[Any]:
    """Every active unit and branch, with its status."""
    sheet = StoredAnswers(get_annotation(request, project_id, annotation_id)).whole()
    branches = [
        {
            "id": instance.answer.id,
            "question_id": slot.question.id,
            "category": slot.question.category,
            "name": branch_name(sheet, instance.answer),
            "status": status_of(instance.problems),
            "problem_count": len(instance.problems),
        }
        for slot, instance in active_instances(evaluate(sheet))
        if slot.question.definition.repeats
    ]
    return page_of(branches, query.paging)


@router.get(f"{_ONE}/history", response=PageOf[PastAnswerOut])
def list_past_answers(
    request: HttpRequest, project_id: UUID, annotation_id: UUID, query: Query[AnswerHistoryQuery]
) -> Page[Any]:
    """What answers held before they were edited, mapped or deleted; latest first."""
    annotation = get_annotation(request, project_id, annotation_id)
    return past_answers(annotation, query.paging, answer_id=query.answer_id).map(
        lambda past: {
            **vars(past),
            "response_mode_id": past.mode_id or None,
            "metadata": past.metadata or {},
        }
    )
