"""Zips of PDFs, their reports, and the review of what was not matched for certain."""

from datetime import datetime
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from ninja import Query, Router, Status
from pydantic import AliasChoices, AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.full_texts.missing import SoughtOut
from gleanery.api.jobs import JobOut
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.uploads import ONE_FILE, Once
from gleanery.models.full_texts import Outcome, PdfZip, ZipItem
from gleanery.services.full_texts import reviewing, zips
from gleanery.services.full_texts.delivering import pdf_response
from gleanery.services.paging import Page, page_of
from gleanery.services.uploads import stated_length, uploaded_file

router = Router(by_alias=True, tags=["full texts"])

_ZIPS = "/projects/{uuid:project_id}/pdf-zips"
_ITEM = "/projects/{uuid:project_id}/pdf-zip-files/{int:item_id}"


class PdfZipOut(Out):
    id: int
    file_name: str
    uploaded_at: datetime
    job: JobOut
    outcomes: dict[Outcome, int] = Field(description="All 0 until the job has succeeded.")


class ZipFileOut(Out):
    id: int
    path: str
    outcome: Outcome
    detail: str
    study: int | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("study", "merged_into", "number"), AliasPath("study", "number")
        ),
    )
    size: int
    pages: int
    is_scan: bool


class PdfCandidateOut(Out):
    study: SoughtOut
    why: str
    pdf_count: int


class ZipFileQuery(PageQuery):
    outcome: Outcome | None = None


class ZipFileStudyIn(In):
    study: int = Field(ge=1, lt=2**31)


def _described(upload: PdfZip) -> dict[str, object]:
    return {**vars(upload), "job": upload.job, "outcomes": zips.outcomes_of(upload)}


@router.post(_ZIPS, response={202: PdfZipOut}, url_name="upload_pdf_zip", openapi_extra=ONE_FILE)
def upload_pdf_zip(
    request: HttpRequest, project_id: UUID, query: Query[Once]
) -> Status[dict[str, object]]:
    """Starts matching its PDFs to studies. Follow `job` until it has finished."""
    actor = acting(request, project_id)
    zips.admit_zip(actor, stated_length(request))
    return Status(
        202, _described(zips.upload_zip(actor, uploaded_file(request), query.operation_id))
    )


@router.get(_ZIPS, response=PageOf[PdfZipOut], url_name="upload_pdf_zip")
def list_pdf_zips(
    request: HttpRequest, project_id: UUID, query: Query[PageQuery]
) -> Page[dict[str, object]]:
    return page_of(zips.zips_of(acting(request, project_id)), query.paging).map(_described)


@router.get(_ZIPS + "/{int:zip_id}", response=PdfZipOut)
def get_pdf_zip(request: HttpRequest, project_id: UUID, zip_id: int) -> dict[str, object]:
    return _described(zips.zip_of(acting(request, project_id), zip_id))


@router.get(_ZIPS + "/{int:zip_id}/files", response=PageOf[ZipFileOut])
def list_pdf_zip_files(
    request: HttpRequest, project_id: UUID, zip_id: int, query: Query[ZipFileQuery]
) -> Page[ZipItem]:
    """The report. Files that are `doubtful` or `unmatched` wait to be attached or discarded."""
    return page_of(zips.items_of(acting(request, project_id), zip_id, query.outcome), query.paging)


@router.post(_ZIPS + "/{int:zip_id}/discard", response={204: None})
def discard_waiting_files(request: HttpRequest, project_id: UUID, zip_id: int) -> Status[None]:
    reviewing.discard_waiting(acting(request, project_id), zip_id)
    return Status(204, None)


@router.get(_ITEM + "/candidates", response=PageOf[PdfCandidateOut])
def list_pdf_candidates(
    request: HttpRequest, project_id: UUID, item_id: int, query: Query[PageQuery]
) -> Page[reviewing.Candidate]:
    actor = acting(request, project_id)
    return page_of(reviewing.candidates_for(actor, reviewing.item_of(actor, item_id)), query.paging)


@router.get(_ITEM + "/file")
def download_zip_file(request: HttpRequest, project_id: UUID, item_id: int) -> HttpResponseBase:
    item = reviewing.item_of(acting(request, project_id), item_id)
    return pdf_response(request, item, item.path)


@router.post(_ITEM + "/attach", response=ZipFileOut)
def attach_zip_file(
    request: HttpRequest, project_id: UUID, item_id: int, body: ZipFileStudyIn
) -> ZipItem:
    return reviewing.attach_item(acting(request, project_id), item_id, body.study)


@router.post(_ITEM + "/discard", response=ZipFileOut)
def discard_zip_file(request: HttpRequest, project_id: UUID, item_id: int) -> ZipItem:
    return reviewing.discard_item(acting(request, project_id), item_id)
