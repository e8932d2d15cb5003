"""A search's file: previewing it, reading it again, and what could not be read."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import Field, field_validator

from gleanery.api.auth import acting
from gleanery.api.schemas import In, Out, PageOf, PageQuery, RefusalOut
from gleanery.api.searches import NoticeOut, SearchOut
from gleanery.core.citations.plain_tables import FIELDS
from gleanery.core.citations.previewing import FilePreview
from gleanery.core.citations.record import Notice, Record
from gleanery.core.citations.writing import json_object
from gleanery.models.studies import Search
from gleanery.services.exports.downloads import notices_download, unread_download
from gleanery.services.paging import Page
from gleanery.services.searches import rereading
from gleanery.services.searches.import_notices import notices_of
from gleanery.services.searches.uploading import ReadingOptions

router = Router(by_alias=True, tags=["searches"])

_SEARCH = "/projects/{uuid:project_id}/searches/{int:search_id}"


class ReadingIn(In):
    encoding: str = Field("", description="Found from the content, if blank.")
    columns: dict[int, str] | None = Field(
        None,
        description="The field that a table's column fills, by position from 0: "
        f"{', '.join(FIELDS)}. If null, the headings decide.",
    )
    headings: bool | None = Field(
        None, description="Whether a table with `columns` has any. If null, its first row decides."
    )


class TableRowOut(Out):
    line: int
    cells: list[str]


class TablePreviewOut(Out):
    header: list[str]
    rows: list[TableRowOut]
    columns: dict[int, str] = Field(description="What the headings suggest.")
    needs_mapping: bool


class FilePreviewOut(Out):
    format: str
    encoding: str
    table: TablePreviewOut | None
    records: list[dict[str, Any]] = Field(description="The first, as `gleanery convert` has them.")
    accented_samples: list[str]
    refusal: RefusalOut = Field(description="Why it cannot be imported in this way.")

    @field_validator("records", mode="before")
    @classmethod
    def _as_objects(cls, records: list[Record]) -> object:
        return list(map(json_object, records))


class NoticeQuery(PageQuery):
    skipped_only: bool = False


@router.post(f"{_SEARCH}/preview", response=FilePreviewOut)
def preview_search_file(
    request: HttpRequest, project_id: UUID, search_id: int, body: ReadingIn
) -> FilePreview:
    """How the start of the file reads with this encoding and mapping. It changes nothing."""
    options = ReadingOptions(**body.mentioned())
    return rereading.preview_search(acting(request, project_id), search_id, options)


@router.post(f"{_SEARCH}/reread", response={202: SearchOut})
def reread_search_file(
    request: HttpRequest, project_id: UUID, search_id: int, body: ReadingIn
) -> Status[Search]:
    """Removes the search, and imports its file as a new one. Refused if people worked on it."""
    actor, options = acting(request, project_id), ReadingOptions(**body.mentioned())
    return Status(202, rereading.reread_search(actor, search_id, options))


@router.get(f"{_SEARCH}/notices", response=PageOf[NoticeOut])
def list_import_notices(
    request: HttpRequest, project_id: UUID, search_id: int, query: Query[NoticeQuery]
) -> Page[Notice]:
    actor = acting(request, project_id)
    return notices_of(actor, search_id, query.paging, skipped_only=query.skipped_only)


@router.get(f"{_SEARCH}/notices.csv")
def download_import_notices(
    request: HttpRequest, project_id: UUID, search_id: int
) -> StreamingHttpResponse:
    """Every notice, with its whole text."""
    return notices_download(acting(request, project_id), search_id)


@router.get(f"{_SEARCH}/unread")
def download_unread_records(
    request: HttpRequest, project_id: UUID, search_id: int
) -> StreamingHttpResponse:
    """The records that were left out, in their own format, to mend and upload."""
    return unread_download(acting(request, project_id), search_id)
