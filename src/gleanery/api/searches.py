"""Uploading, describing and removing searches."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import Field, ValidationError

from gleanery.api.auth import acting
from gleanery.api.jobs import JobOut
from gleanery.api.schemas import In, OnceRead, Out, PageOf, PageQuery, RefusalOut
from gleanery.api.uploads import FILE, multipart
from gleanery.core.errors import Code, Refusal
from gleanery.models.jobs import Job
from gleanery.models.projects import Member
from gleanery.models.studies import Search, SourceKind
from gleanery.services.exports.downloads import original_download
from gleanery.services.paging import Page, page_of
from gleanery.services.searches import removing, uploading
from gleanery.services.uploads import stated_length

router = Router(by_alias=True, tags=["searches"])


class NoticeOut(Out):
    source: str = Field(description="The file in an archive, or the sheet, that it is about.")
    line: int = Field(description="0 for the whole of it.")
    message: str
    text: str = Field("", description="The start of what stood there. In `notices`, for admins.")
    skipped: bool
    truncated: bool = Field(description="It says that the file looks cut short.")


class RepeatOut(Out):
    source: str
    search_id: int
    search_name: str
    earlier_source: str


class ReportOut(Out):
    records: int
    skipped: int
    skipped_files: int = Field(description="Those of the skipped that are files, not records.")
    without_title: int
    without_abstract: int
    without_year: int
    without_doi: int
    notice_count: int
    notices: list[NoticeOut] = Field(description="The first of them, without their text.")
    truncated: list[str] = Field(description="Files that look cut short; the upload itself is ''.")
    repeats: list[RepeatOut] = Field(description="Files with exactly an earlier file's records.")
    accented_samples: list[str]


class SearchOut(Out):
    id: int
    name: str
    source_kind: SourceKind
    source: str
    searched_on: date | None
    version: int
    file_name: str
    format: str
    encoding: str
    published: bool = Field(description="Its studies are in the project and can be screened.")
    record_count: int
    study_count: int = Field(description="Its records, less those merged into another study.")
    merged_count: int = Field(description="Its records that are duplicates, and are merged.")
    matched: bool = Field(description="Its records have been checked for duplicates.")
    indexed_count: int
    uploaded_at: datetime
    job: JobOut
    report: OnceRead[ReportOut]


class SearchDetailsIn(In):
    name: str = Field("", description="The file's name, if blank.")
    source_kind: SourceKind = SourceKind.DATABASE
    source: str = ""
    searched_on: date | None = None


class UploadIn(SearchDetailsIn):
    encoding: str = Field("", description="Found from the content, if blank.")


class SearchChanges(SearchDetailsIn):
    expected_version: int | None = None


class UploadOut(Out):
    file_name: str
    search: SearchOut | None
    refusal: RefusalOut = Field(description="Problem details, if there is no search.")


class UploadsOut(Out):
    items: list[UploadOut]


def _upload_body(file: dict[str, Any]) -> dict[str, Any]:
    fields = UploadIn.model_json_schema()["properties"]
    fields["sourceKind"] = {"type": "string", "enum": list(SourceKind)}
    return multipart(**fields, file=file)


@router.post(
    "/projects/{uuid:project_id}/searches",
    response={202: SearchOut},
    url_name="upload_search",
    openapi_extra=_upload_body(FILE),
)
def upload_search(request: HttpRequest, project_id: UUID) -> Status[Search]:
    """Starts importing an export of a database. Follow `job` until it has finished."""
    actor = acting(request, project_id)
    files, details, encoding = _uploaded(request, actor)
    if len(files) > 1:
        detail = "Send one file here, or several to `searches/batch`."
        raise Refusal(Code.INVALID_INPUT, detail, field="file")
    return Status(202, uploading.upload_search(actor, files[0], details, encoding=encoding))


@router.post(
    "/projects/{uuid:project_id}/searches/batch",
    response={202: UploadsOut},
    url_name="upload_searches",
    openapi_extra=_upload_body({"type": "array", "items": FILE}),
)
def upload_searches(request: HttpRequest, project_id: UUID) -> Status[dict[str, Any]]:
    """Makes a search of each file. One that is refused does not stop the others."""
    actor = acting(request, project_id)
    files, details, encoding = _uploaded(request, actor)
    return Status(
        202, {"items": uploading.upload_searches(actor, files, details, encoding=encoding)}
    )


def _uploaded(
    request: HttpRequest, actor: Member
) -> tuple[list[UploadedFile[bytes]], uploading.SearchDetails, str]:
    uploading.admit_upload(actor, stated_length(request))
    files = request.FILES.getlist("file")
    if not files:
        detail = "Send the file as the part `file` of a multipart/form-data body."
        raise Refusal(Code.INVALID_INPUT, detail, field="file")
    try:
        given = UploadIn.model_validate({key: each for key, each in request.POST.items() if each})
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0])
        raise Refusal(Code.INVALID_INPUT, f"{field}: {fault['msg']}.", field=field) from error
    return files, uploading.SearchDetails(**given.model_dump(exclude={"encoding"})), given.encoding


@router.get(
    "/projects/{uuid:project_id}/searches", response=PageOf[SearchOut], url_name="upload_search"
)
def list_searches(request: HttpRequest, project_id: UUID, query: Query[PageQuery]) -> Page[Search]:
    return page_of(uploading.searches_of(acting(request, project_id)), query.paging)


@router.get("/projects/{uuid:project_id}/searches/{int:search_id}", response=SearchOut)
def get_search(request: HttpRequest, project_id: UUID, search_id: int) -> Search:
    return uploading.search_of(acting(request, project_id), search_id)


@router.patch("/projects/{uuid:project_id}/searches/{int:search_id}", response=SearchOut)
def update_search(
    request: HttpRequest, project_id: UUID, search_id: int, body: SearchChanges
) -> Search:
    return uploading.describe_search(acting(request, project_id), search_id, **body.mentioned())


@router.delete(
    "/projects/{uuid:project_id}/searches/{int:search_id}", response={202: JobOut, 204: None}
)
def remove_search(
    request: HttpRequest, project_id: UUID, search_id: int, preview: str = ""
) -> Status[Job | None]:
    """Where work would go, `preview` is the token from `…/removal`. With 202, a job removes it."""
    job = removing.remove_search(acting(request, project_id), search_id, preview=preview)
    return Status(202 if job else 204, job)


@router.get("/projects/{uuid:project_id}/searches/{int:search_id}/file")
def download_search_file(
    request: HttpRequest, project_id: UUID, search_id: int
) -> StreamingHttpResponse:
    return original_download(acting(request, project_id), search_id)
