"""One study's reconciliation. Its answers are read as any annotation's are, by its id."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import Field

from gleanery.api.annotations.answering import AnnotationOperationIn, SavedOut
from gleanery.api.annotations.schemas import AnnotationOut, AnswerOut
from gleanery.api.auth import acting
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.core.forms.summaries import answer_text, explanation
from gleanery.core.reconciliation.rows import Row, letter
from gleanery.core.reconciliation.statements import version_of
from gleanery.services.annotations.reading import PlacedAnswer
from gleanery.services.annotations.saving import Saved
from gleanery.services.paging import Page, page_of
from gleanery.services.reconciliation import reconciling
from gleanery.services.reconciliation.cases import Case, case_of, comparison_to_show, opened_case
from gleanery.services.reconciliation.wire import ReconcilingIn

router = Router(by_alias=True, tags=["reconciliation"])

_ONE = "/projects/{uuid:project_id}/stages/{int:stage_id}/studies/{int:number}/reconciliation"


class CaseOut(Out):
    reconciliation: AnnotationOut = Field(description="At version 0 until it is begun.")
    letters: list[str] = Field(description="Of its candidates.")
    changed: list[str] = Field(description="Since it was begun, or last completed.")
    basis: str = Field(description="Names the candidates as they now stand.")


class RowsQuery(PageQuery):
    open_only: bool = False


class SideOut(Out):
    candidate: str
    answer: AnswerOut | None = Field(description="Null if it was not asked, or has no such branch.")
    text: str
    not_asked_because: str | None
    is_changed: bool


class RowOut(Out):
    id: UUID
    question_id: UUID
    branch_id: UUID | None = Field(description="The reconciliation's nearest branch above it.")
    is_present: bool = Field(description="False for a branch that the reconciliation lacks.")
    is_agreed: bool
    is_open: bool
    version: str = Field(description="What a `take` sends as `seen`.")
    sides: list[SideOut]


class PairIn(In):
    row_id: UUID | None = Field(description="Null gives the branch a row of its own.")
    replaces: UUID | None = Field(None, description="If given, the row that it must now be in.")


class BasisQuery(AnnotationOperationIn):
    basis: str = Field(description="As you read it before you compared the candidates.")


@router.get(_ONE, response=CaseOut)
def get_reconciliation(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> Case:
    return case_of(acting(request, project_id), stage_id, number)


@router.put(_ONE, response=CaseOut)
def begin_reconciliation(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int
) -> Case:
    """Fills in all that the candidates agree on. Once begun, it changes nothing."""
    return reconciling.begin_reconciliation(acting(request, project_id), stage_id, number)


@router.get(f"{_ONE}/rows", response=PageOf[RowOut])
def list_compared_rows(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, query: Query[RowsQuery]
) -> Page[Any]:
    """Each answer and branch that the reconciler is asked about, as each candidate has it."""
    case = opened_case(acting(request, project_id), stage_id, number)
    comparison = comparison_to_show(case)
    changed = case.changed_sides(comparison)

    def side(row: Row, at: int) -> SideOut:
        sheet, answer, why = (
            comparison.candidates[at],
            row.sides[at].answer,
            row.sides[at].hindrance,
        )
        return SideOut(
            candidate=letter(at),
            answer=answer and AnswerOut.of(PlacedAnswer(answer, None, None)),
            text=answer_text(sheet, answer) if answer else "",
            not_asked_because=why and explanation(sheet, why),
            is_changed=(row.id, at) in changed,
        )

    rows = comparison.differences() if query.open_only else list(comparison.shown())
    return page_of(rows, query.paging).map(
        lambda row: RowOut(
            id=row.id,
            question_id=row.question.id,
            branch_id=row.branch_above,
            is_present=row.own is not None,
            is_agreed=comparison.is_agreed(row),
            is_open=comparison.is_open(row),
            version=version_of(comparison, row),
            sides=[side(row, at) for at in range(len(row.sides))],
        )
    )


@router.post(f"{_ONE}/changes", response=SavedOut)
def save_reconciliation_changes(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: ReconcilingIn
) -> Saved:
    """Those that any annotation takes, and `take`. All of them, in order, or none."""
    return reconciling.save_reconciliation(
        acting(request, project_id), stage_id, number, body.parsed(), operation_id=body.operation_id
    )


@router.put(f"{_ONE}/pairs/{{uuid:branch_id}}", response={204: None})
def pair_branch(
    request: HttpRequest,
    project_id: UUID,
    stage_id: int,
    number: int,
    branch_id: UUID,
    body: PairIn,
) -> Status[None]:
    """Moves a candidate's branch to another row. One that was there gets a row of its own."""
    actor = acting(request, project_id)
    reconciling.pair_branch(actor, stage_id, number, branch_id, body.row_id, replaces=body.replaces)
    return Status(204, None)


@router.put(f"{_ONE}/completion", response=CaseOut)
def complete_reconciliation(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, query: Query[BasisQuery]
) -> Case:
    """A refusal lists open differences, and what is missing, under `problems`."""
    actor = acting(request, project_id)
    return reconciling.complete_reconciliation(actor, stage_id, number, **query.model_dump())


@router.delete(f"{_ONE}/completion", response=CaseOut)
def reopen_reconciliation(
    request: HttpRequest,
    project_id: UUID,
    stage_id: int,
    number: int,
    query: Query[AnnotationOperationIn],
) -> Case:
    actor = acting(request, project_id)
    return reconciling.reopen_reconciliation(actor, stage_id, number, **query.model_dump())
