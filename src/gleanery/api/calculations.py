"""The answer of a route whose calculation is unfinished, or whose change a job makes."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from pydantic import Field

from gleanery.api.jobs import JobOut
from gleanery.api.schemas import Out
from gleanery.services.calculations.asking import Underway

UNDERWAY_HEADERS = {
    "Location": {"description": "GET it until it stops giving 202.", "schema": {"type": "string"}},
    "Retry-After": {"description": "Seconds to wait first.", "schema": {"type": "integer"}},
}


class UnderwayOut(Out):
    job: JobOut


class StartedOut(Out):
    job: JobOut = Field(description="It makes the change, or fails with the usual refusal.")


def or_underway(shape: object) -> dict[int, Any]:
    """A route's `response`."""
    return {200: shape, 202: UnderwayOut}


def underway_response(request: HttpRequest, underway: Underway) -> HttpResponse:
    query = request.GET.copy()
    query["calculation"] = str(underway.job.pk)
    return HttpResponse(
        UnderwayOut.model_validate(underway).model_dump_json(by_alias=True),
        status=202,
        content_type="application/json",
        headers={"Location": f"{request.path}?{query.urlencode()}", "Retry-After": "1"},
    )
