"""Whether a screening stage may stop, and closing it."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.calculations import StartedOut, or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.core.stopping.history import Aim
from gleanery.models.jobs import Job
from gleanery.models.stopping import Closure
from gleanery.services.paging import Page, page_of
from gleanery.services.stopping import closing
from gleanery.services.stopping.assessing import STOPPING, Assessment

router = Router(by_alias=True, tags=["stopping"])

_STAGE = "/projects/{uuid:project_id}/stages/{int:stage_id}"


class AimQuery(In):
    recall_target: int = Field(95, description="A percentage from 50 to 100.")
    confidence: int = Field(95, description="A percentage from 50 to 99.")

    @property
    def aim(self) -> Aim:
        return Aim(self.recall_target, self.confidence)


class ClosureIn(AimQuery):
    preview: str = Field(description="The `token` of `GET …/stopping` with the same aim.")
    although_unmet: bool = Field(False, description="Close even if the test is not met.")
    operation_id: UUID | None = None


class PointOut(Out):
    screened: int
    included: int


class EvidenceOut(Out):
    recall_target: int = Field(validation_alias=AliasPath("aim", "recall_target"))
    confidence: int = Field(validation_alias=AliasPath("aim", "confidence"))
    is_met: bool
    p_value: float
    screened: int = Field(description="Studies with a decision or a ruling.")
    included: int
    excluded: int
    unsettled: int
    left: int = Field(description="What closing would leave as not screened.")
    passed_over: int = Field(description="Of those, the skipped and the allocated.")
    sampled: int
    ranking_works: bool = Field(description="If not, the test treats the order as random.")
    most_missed: int
    assured_recall: int


class StoppingOut(Out):
    is_closed: bool
    pool: int
    sentence: str | None
    evidence: EvidenceOut | None = Field(description="Null while the stage is closed.")
    curve: list[PointOut]
    token: str


class ClosureOut(Out):
    closed_by_id: int
    closed_at: datetime
    reopened_by_id: int | None
    reopened_at: datetime | None
    recall_target: int
    confidence: int
    p_value: float
    is_met: bool
    pool: int
    included: int
    excluded: int
    unsettled: int
    not_screened: int


@router.get(f"{_STAGE}/stopping", response=or_underway(StoppingOut))
def get_stopping(
    request: HttpRequest,
    project_id: UUID,
    stage_id: int,
    query: Query[AimQuery],
    calculation: int | None = None,
) -> Assessment:
    return STOPPING.ask(
        acting(request, project_id), stage_id, query.aim, calculation_id=calculation
    ).result


@router.get(f"{_STAGE}/closures", response=PageOf[ClosureOut])
def list_closures(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[PageQuery]
) -> Page[Closure]:
    return page_of(closing.closures_of(acting(request, project_id), stage_id), query.paging)


@router.post(f"{_STAGE}/closures", response={201: ClosureOut, 202: StartedOut})
def close_stage(
    request: HttpRequest, project_id: UUID, stage_id: int, body: ClosureIn
) -> Status[Any]:
    done = closing.close_stage(
        acting(request, project_id),
        stage_id,
        body.aim,
        preview=body.preview,
        although_unmet=body.although_unmet,
        operation_id=body.operation_id,
    )
    return Status(202, {"job": done}) if isinstance(done, Job) else Status(201, done)


@router.post(f"{_STAGE}/reopen", response={204: None, 202: StartedOut})
def reopen_stage(request: HttpRequest, project_id: UUID, stage_id: int) -> Status[Any]:
    job = closing.reopen_stage(acting(request, project_id), stage_id)
    return Status(202, {"job": job}) if job else Status(204, None)
