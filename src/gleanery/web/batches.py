"""What the pages of decision imports and of study updates share."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from django.http import HttpRequest, HttpResponse

from gleanery.models.projects import Member
from gleanery.services.batches import B, rows_in
from gleanery.services.paging import page_of
from gleanery.web.pages import paging_of, project_page

Outcome = TypeVar("Outcome", bound=StrEnum)


class Tab(NamedTuple):
    outcome: str
    label: str
    total: int


def asked_outcome(request: HttpRequest, labels: Mapping[Outcome, str]) -> Outcome | None:
    return next((each for each in labels if each == request.GET.get("outcome")), None)


def batch_page(
    request: HttpRequest,
    actor: Member,
    template: str,
    batch: B,
    labels: Mapping[Outcome, str],
    **context: Any,
) -> HttpResponse:
    """With the rows of the outcome asked for, or else of the first that has any."""
    counts = batch.counts
    tabs = [Tab(each, label, counts[each]) for each, label in labels.items() if counts.get(each)]
    outcome = asked_outcome(request, labels) or (tabs[0].outcome if tabs else None)
    page = page_of(rows_in(batch, outcome), paging_of(request, 25), total=counts.get(outcome, 0))
    return project_page(
        request, actor, template, batch=batch, tabs=tabs, outcome=outcome, page=page, **context
    )
