"""Screening: the queue, decisions, skips, conflicts and withdrawals."""

from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.calculations import StartedOut, or_underway
from gleanery.api.schemas import In, LongPageOf, Out, PageQuery
from gleanery.api.stages import PreviewOut
from gleanery.api.studies import JudgementOut, StudyOut
from gleanery.core import limits
from gleanery.core.screening.rule import Verdict
from gleanery.models.jobs import Job
from gleanery.models.screening import Decision, Ruling
from gleanery.services.paging import Page
from gleanery.services.screening import decisions, rulings, serving, withdrawals
from gleanery.services.screening.judgements import Choice

router = Router(by_alias=True, tags=["screening"])

_STAGE = "/projects/{uuid:project_id}/stages/{int:stage_id}"


class OperationIn(In):
    operation_id: UUID | None = Field(None, description="Makes the request safe to send again.")


class ChoiceIn(OperationIn):
    verdict: Verdict
    reason_id: int | None = None
    note: str = ""
    replaces: UUID | None = Field(None, description="To correct one, the `id` of what stands.")

    @property
    def choice(self) -> Choice:
        return Choice(self.verdict, self.reason_id, self.note)


class DecisionIn(ChoiceIn):
    next: int = Field(
        0, ge=0, le=limits.RESERVED_STUDIES, description="Also reserve this many studies."
    )


class TakeBackQuery(OperationIn):
    replaces: UUID = Field(description="The `id` of what is taken back.")


class SkipIn(OperationIn):
    note: str = ""


class NextQuery(In):
    count: int = Field(1, ge=1, le=limits.RESERVED_STUDIES)
    skipped: bool = Field(False, description="Draw from the studies that you skipped.")


class HistoryQuery(PageQuery):
    verdict: Verdict | None = None


class ConflictQuery(PageQuery):
    ruled: bool = Field(False, description="List those that have a ruling instead.")


class ReservedOut(Out):
    items: list[StudyOut]


class DecidedOut(Out):
    decision: JudgementOut | None
    next: list[StudyOut]


class OwnDecisionOut(JudgementOut):
    number: int = Field(validation_alias=AliasPath("entry", "study", "number"))
    title: str = Field(validation_alias=AliasPath("entry", "study", "citation", "title"))


class ConflictOut(Out):
    study: StudyOut
    decisions: list[JudgementOut]
    ruling: JudgementOut | None


class WithdrawalIn(OperationIn):
    preview: str = Field(description="The `token` of the preview.")


class WithdrawalPreviewOut(PreviewOut):
    decisions: int


class WithdrawnOut(Out):
    job_id: int | None = Field(validation_alias="fence_id", description="Null if it is all done.")


@router.put(f"{_STAGE}/decisions/{{int:number}}", response=DecidedOut)
def decide(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: DecisionIn
) -> dict[str, Any]:
    """Saves or corrects your decision on a study."""
    actor = acting(request, project_id)
    once = {"replaces": body.replaces, "operation_id": body.operation_id}
    save = partial(decisions.decide, actor, stage_id, number, body.choice, **once)
    if not body.next:
        return {"decision": save(), "next": []}
    decision, hand = serving.next_after(save, actor, stage_id, count=body.next)
    return {"decision": decision, "next": hand.studies}


@router.delete(f"{_STAGE}/decisions/{{int:number}}", response={204: None})
def undo_decision(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, query: Query[TakeBackQuery]
) -> Status[None]:
    decisions.undo_decision(acting(request, project_id), stage_id, number, **query.model_dump())
    return Status(204, None)


@router.get(f"{_STAGE}/decisions", response=LongPageOf[OwnDecisionOut])
def list_own_decisions(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[HistoryQuery]
) -> Page[Decision]:
    actor = acting(request, project_id)
    return decisions.own_history(actor, stage_id, query.paging, verdict=query.verdict)


@router.post(f"{_STAGE}/next", response=ReservedOut)
def next_studies(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[NextQuery]
) -> dict[str, Any]:
    """The studies reserved for you to screen. Asking again renews them."""
    hand = serving.next_studies(acting(request, project_id), stage_id, **query.model_dump())
    return {"items": hand.studies}


@router.delete(f"{_STAGE}/next", response={204: None})
def release_studies(request: HttpRequest, project_id: UUID, stage_id: int) -> Status[None]:
    serving.release_studies(acting(request, project_id), stage_id)
    return Status(204, None)


@router.put(f"{_STAGE}/skips/{{int:number}}", response={204: None})
def skip_study(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: SkipIn
) -> Status[None]:
    serving.skip_study(acting(request, project_id), stage_id, number, **body.model_dump())
    return Status(204, None)


@router.delete(f"{_STAGE}/skips/{{int:number}}", response={204: None})
def undo_skip(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, query: Query[OperationIn]
) -> Status[None]:
    serving.undo_skip(acting(request, project_id), stage_id, number, **query.model_dump())
    return Status(204, None)


@router.get(f"{_STAGE}/withdrawals/{{int:member_id}}", response=or_underway(WithdrawalPreviewOut))
def preview_withdrawal(
    request: HttpRequest,
    project_id: UUID,
    stage_id: int,
    member_id: int,
    calculation: int | None = None,
) -> withdrawals.WithdrawalPreview:
    """What withdrawing all of a member's decisions in the stage would do."""
    actor = acting(request, project_id)
    return withdrawals.WITHDRAWAL.ask(actor, stage_id, member_id, calculation_id=calculation).result


@router.post(
    f"{_STAGE}/withdrawals/{{int:member_id}}", response={200: WithdrawnOut, 202: StartedOut}
)
def withdraw_decisions(
    request: HttpRequest, project_id: UUID, stage_id: int, member_id: int, body: WithdrawalIn
) -> Status[Any]:
    actor = acting(request, project_id)
    done = withdrawals.withdraw_decisions(actor, stage_id, member_id, **body.model_dump())
    return Status(202, {"job": done}) if isinstance(done, Job) else Status(200, done)


@router.get(f"{_STAGE}/conflicts", response=LongPageOf[ConflictOut])
def list_conflicts(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[ConflictQuery]
) -> Page[Any]:
    """The stage's reconcilers only."""
    page = rulings.conflicts(acting(request, project_id), stage_id, query.paging, ruled=query.ruled)
    return page.map(
        lambda entry: {
            "study": entry.study,
            "decisions": list(entry.decisions.all()),
            "ruling": getattr(entry, "ruling", None),
        }
    )


@router.put(f"{_STAGE}/rulings/{{int:number}}", response=JudgementOut | None)
def rule(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: ChoiceIn
) -> Ruling | None:
    actor = acting(request, project_id)
    return rulings.rule(
        actor, stage_id, number, body.choice, replaces=body.replaces, operation_id=body.operation_id
    )


@router.delete(f"{_STAGE}/rulings/{{int:number}}", response={204: None})
def withdraw_ruling(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, query: Query[TakeBackQuery]
) -> Status[None]:
    rulings.withdraw_ruling(acting(request, project_id), stage_id, number, **query.model_dump())
    return Status(204, None)
