"""Companion papers, linked as reports of one investigation."""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.services.investigations import linking, lookup
from gleanery.services.paging import Page, page_of
from gleanery.services.studies.lookup import study_of

router = Router(by_alias=True, tags=["investigations"])

_PROJECT = "/projects/{uuid:project_id}"
_OF_STUDY = _PROJECT + "/studies/{int:number}/investigation"


class InvestigationOut(Out):
    investigation: int = Field(description="The lowest number among its reports.")
    reports: list[int]


class CompanionIn(In):
    other: int = Field(ge=1, lt=2**31, description="The number of another report.")


def _out(reports: Sequence[int]) -> InvestigationOut:
    return InvestigationOut(investigation=reports[0], reports=list(reports))


@router.get(_PROJECT + "/investigations", response=or_underway(PageOf[InvestigationOut]))
def list_investigations(
    request: HttpRequest, project_id: UUID, query: Query[PageQuery], calculation: int | None = None
) -> Page[InvestigationOut]:
    """Those with several reports."""
    found = lookup.INVESTIGATIONS.ask(
        acting(request, project_id), calculation_id=calculation
    ).result
    return page_of(found, query.paging).map(_out)


@router.get(_OF_STUDY, response=InvestigationOut)
def get_investigation(request: HttpRequest, project_id: UUID, number: int) -> InvestigationOut:
    study = study_of(acting(request, project_id), number)
    return _out([each.number for each in lookup.reports_of(study)])


@router.post(_OF_STUDY, response=InvestigationOut)
def link_reports(
    request: HttpRequest, project_id: UUID, number: int, body: CompanionIn
) -> InvestigationOut:
    """The companions that either study has already come with it."""
    linking.link_reports(acting(request, project_id), number, body.other)
    return get_investigation(request, project_id, number)


@router.delete(_OF_STUDY, response={204: None})
def unlink_report(request: HttpRequest, project_id: UUID, number: int) -> Status[None]:
    """The other reports stay together."""
    linking.unlink_report(acting(request, project_id), number)
    return Status(204, None)
