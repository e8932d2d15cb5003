"""Your own annotation of a study: saving answers, completing and reopening."""

from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from gleanery.api.annotations.schemas import AnnotationOut, AnswerOut, ProblemOut
from gleanery.api.auth import acting
from gleanery.api.schemas import In, Out
from gleanery.core.forms.evaluation import evaluate, problems_in
from gleanery.models.forms.annotations import Annotation
from gleanery.services.annotations import completing, saving
from gleanery.services.annotations.lookup import annotation_to_read
from gleanery.services.annotations.preview import TriedAnswers
from gleanery.services.annotations.reading import placed
from gleanery.services.annotations.wire import ChangesIn, SubmittedIn

router = Router(by_alias=True, tags=["annotations"])

_OWN = "/projects/{uuid:project_id}/stages/{int:stage_id}/studies/{int:number}/annotation"


class AnnotationOperationIn(In):
    operation_id: UUID | None = Field(None, description="Makes the request safe to send again.")


class WholeFormIn(AnnotationOperationIn):
    expected_version: int = Field(description="The annotation's `version`, as you last read it.")
    answers: list[SubmittedIn]


class FormPreviewQuery(In):
    stage_id: int | None = Field(None, description="Without it, all the project's questions.")


class SavedOut(Out):
    annotation: AnnotationOut
    revision: UUID = Field(description="Of every answer that this request wrote.")


class FormPreviewOut(Out):
    answers: list[AnswerOut]
    problems: list[ProblemOut]


@router.get(_OWN, response=AnnotationOut)
def get_own_annotation(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int
) -> Annotation:
    """Reading it claims nothing. It is stored, under this same id, with your first answer."""
    return annotation_to_read(acting(request, project_id), stage_id, number)


@router.post(f"{_OWN}/changes", response=SavedOut)
def save_answer_changes(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: ChangesIn
) -> saving.Saved:
    """All of them, in order, or none. A refusal lists those at fault under `changes`."""
    actor = acting(request, project_id)
    return saving.save_changes(
        actor, stage_id, number, body.parsed(), operation_id=body.operation_id
    )


@router.put(f"{_OWN}/answers", response=SavedOut)
def save_whole_form(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: WholeFormIn
) -> saving.Saved:
    """Active answers that you omit are cleared, and such branches deleted. Inactive ones stay."""
    return saving.save_whole_form(
        acting(request, project_id),
        stage_id,
        number,
        [each.submitted() for each in body.answers],
        expected_version=body.expected_version,
        operation_id=body.operation_id,
    )


@router.put(f"{_OWN}/completion", response=AnnotationOut)
def complete_annotation(
    request: HttpRequest,
    project_id: UUID,
    stage_id: int,
    number: int,
    query: Query[AnnotationOperationIn],
) -> Annotation:
    """A refusal lists what is missing under `problems`. Every checkbox needs an answer."""
    actor = acting(request, project_id)
    return completing.complete_annotation(actor, stage_id, number, **query.model_dump())


@router.delete(f"{_OWN}/completion", response=AnnotationOut)
def reopen_annotation(
    request: HttpRequest,
    project_id: UUID,
    stage_id: int,
    number: int,
    query: Query[AnnotationOperationIn],
) -> Annotation:
    actor = acting(request, project_id)
    return completing.reopen_annotation(actor, stage_id, number, **query.model_dump())


@router.post("/projects/{uuid:project_id}/form-preview", response=FormPreviewOut)
def preview_form(
    request: HttpRequest, project_id: UUID, body: ChangesIn, query: Query[FormPreviewQuery]
) -> dict[str, Any]:
    """What these changes would make of a blank form. Nothing is stored. Admins only."""
    tried = TriedAnswers(acting(request, project_id), query.stage_id)
    tried.apply(body.parsed(), body.operation_id or uuid4())
    sheet = tried.sheet()
    return {
        "answers": [AnswerOut.of(placed(sheet, each)) for each in sheet.answers.values()],
        "problems": list(problems_in(evaluate(sheet))),
    }
