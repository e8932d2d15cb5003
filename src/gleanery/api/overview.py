"""Where a review stands, and what to do next."""

from uuid import UUID

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from gleanery.api.auth import acting
from gleanery.api.schemas import Out
from gleanery.core.overview.guidance import Guidance, Step, StepState
from gleanery.core.overview.tasks import Action
from gleanery.services.overview import overview_for

router = Router(by_alias=True, tags=["overview"])


class TaskOut(Out):
    action: Action
    stage_id: int | None
    count: int | None = Field(description="Of the things that it concerns, if they are counted.")
    is_waiting: bool = Field(description="It is in the hands of other people, or of a job.")


class StepOut(Out):
    step: Step
    state: StepState
    tasks: list[TaskOut]


class GuidanceOut(Out):
    tasks: list[TaskOut] = Field(description="What is left for the caller. The first is next.")
    steps: list[StepOut] = Field(description="Empty for a reviewer, and in an archived project.")


@router.get("/projects/{uuid:project_id}/overview", response=GuidanceOut)
def get_overview(request: HttpRequest, project_id: UUID) -> Guidance:
    return overview_for(acting(request, project_id)).guidance
