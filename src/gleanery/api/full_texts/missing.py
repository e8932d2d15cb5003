"""A stage's studies without a PDF, and its reports not retrieved."""

from datetime import datetime
from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.stretches import StretchOf, StretchQuery
from gleanery.models.set_aside import SetAside
from gleanery.models.studies import Study
from gleanery.services.full_texts import missing, not_retrieved
from gleanery.services.paging import Page, Stretch

router = Router(by_alias=True, tags=["full texts"])

_STAGE = "/projects/{uuid:project_id}/stages/{int:stage_id}"


class SoughtOut(Out):
    number: int
    title: str = Field(validation_alias=AliasPath("citation", "title"))
    authors: list[str] = Field(validation_alias=AliasPath("citation", "author_list"))
    year: int | None = Field(validation_alias=AliasPath("citation", "year"))
    journal: str = Field(validation_alias=AliasPath("citation", "journal"))
    doi: str = Field(validation_alias=AliasPath("citation", "doi"))
    pmid: str = Field(validation_alias=AliasPath("citation", "pmid"))


class NotRetrievedOut(Out):
    study: SoughtOut = Field(validation_alias=AliasPath("entry", "study"))
    note: str
    member_id: int
    at: datetime


class NotRetrievedIn(In):
    note: str = ""
    operation_id: UUID | None = None


@router.get(_STAGE + "/missing-pdfs", response=StretchOf[SoughtOut])
def list_missing_pdfs(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[StretchQuery]
) -> Stretch[Study]:
    """The studies of the stage's pool that have no PDF."""
    return missing.missing_pdfs(acting(request, project_id), stage_id, query.paging, query.place)


@router.get(_STAGE + "/missing-pdfs.{slug:ending}")
def download_missing_pdfs(
    request: HttpRequest, project_id: UUID, stage_id: int, ending: str
) -> StreamingHttpResponse:
    """`ending` is `csv` or `ris`."""
    return missing.missing_download(acting(request, project_id), stage_id, ending)


@router.get(_STAGE + "/not-retrieved", response=PageOf[NotRetrievedOut])
def list_not_retrieved(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[PageQuery]
) -> Page[SetAside]:
    return missing.reports_not_retrieved(acting(request, project_id), stage_id, query.paging)


@router.put(_STAGE + "/not-retrieved/{int:number}", response={204: None})
def mark_not_retrieved(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: NotRetrievedIn
) -> Status[None]:
    """The study leaves the pool of this stage, and of those after it."""
    actor = acting(request, project_id)
    not_retrieved.mark_not_retrieved(actor, stage_id, number, **body.model_dump())
    return Status(204, None)


@router.delete(_STAGE + "/not-retrieved/{int:number}", response={204: None})
def undo_not_retrieved(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int
) -> Status[None]:
    not_retrieved.undo_not_retrieved(acting(request, project_id), stage_id, number)
    return Status(204, None)
