"""The reconcilers' queue, approving in bulk, and agreement on each question."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.core.reconciliation.agreement import QuestionAgreement
from gleanery.services.paging import Page, page_of
from gleanery.services.reconciliation import queue
from gleanery.services.reconciliation.agreement import QUESTION_AGREEMENT
from gleanery.services.reconciliation.finals import State

router = Router(by_alias=True, tags=["reconciliation"])

_STAGE = "/projects/{uuid:project_id}/stages/{int:stage_id}"


class ReconciliationsQuery(PageQuery):
    state: State = State.AWAITING


class QuestionAgreementQuery(PageQuery):
    pilot_round: int | None = Field(None, description="Only its studies. Any member may ask.")
    calculation: int | None = None


class ListedOut(Out):
    study: int = Field(validation_alias=AliasPath("entry", "study", "number"))
    title: str = Field(validation_alias=AliasPath("entry", "study", "citation", "title"))
    state: State = Field(validation_alias=AliasPath("entry", "state"))
    final_id: UUID | None = Field(validation_alias=AliasPath("entry", "final_id"))
    differences: int | None
    is_unanimous: bool
    basis: str | None


class ApprovedStudyIn(In):
    study: int = Field(ge=1, lt=2**31)
    basis: str


class ApprovalIn(In):
    studies: list[ApprovedStudyIn]


class NotApprovedOut(Out):
    study: int
    detail: str


class ApprovalOut(Out):
    approved: list[int]
    refused: list[NotApprovedOut]


class CoefficientOut(Out):
    value: float
    low: float | None
    high: float | None


class QuestionAgreementOut(Out):
    question_id: UUID
    pairs: int
    agreeing: int
    percent: CoefficientOut | None
    kappa: CoefficientOut | None


@router.get(f"{_STAGE}/reconciliations", response=PageOf[ListedOut])
def list_reconciliations(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[ReconciliationsQuery]
) -> Page[queue.Listed]:
    """The studies of the pool that are in one state. For the stage's reconcilers."""
    return queue.list_queue(acting(request, project_id), stage_id, query.state, query.paging)


@router.post(f"{_STAGE}/reconciliations/approvals", response=ApprovalOut)
def approve_unanimous_studies(
    request: HttpRequest, project_id: UUID, stage_id: int, body: ApprovalIn
) -> dict[str, Any]:
    """Gives each that is still unanimous a completed reconciliation, and says why not of others."""
    bases = {each.study: each.basis for each in body.studies}
    approval = queue.approve_unanimous(acting(request, project_id), stage_id, bases)
    refused = [{"study": number, "detail": why} for number, why in approval.refused.items()]
    return {"approved": approval.approved, "refused": refused}


@router.get(f"{_STAGE}/question-agreement", response=or_underway(PageOf[QuestionAgreementOut]))
def list_question_agreement(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[QuestionAgreementQuery]
) -> Page[QuestionAgreement]:
    """The lowest first, with 95% intervals. For admins and the stage's reconcilers."""
    actor = acting(request, project_id)
    answer = QUESTION_AGREEMENT.ask(
        actor, stage_id, query.pilot_round, calculation_id=query.calculation
    )
    return page_of(answer.result, query.paging)
