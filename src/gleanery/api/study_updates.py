"""Updating studies from a table, and reverting one study's correction."""

from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.batches import TABLE_BODY, BatchOut, uploaded_table
from gleanery.api.schemas import In, OnceRead, Out, PageOf, PageQuery
from gleanery.api.uploads import Once
from gleanery.core.study_updates.fields import Value
from gleanery.core.study_updates.sheet import Outcome
from gleanery.models.study_updates import StudyUpdate, UpdateRow
from gleanery.services.batches import batch_of, batches_of, discard, rows_in
from gleanery.services.paging import Page, page_of
from gleanery.services.study_updates import correcting, updating

router = Router(by_alias=True, tags=["study updates"])

_ALL = "/projects/{uuid:project_id}/study-updates"
_ONE = f"{_ALL}/{{int:update_id}}"


class StudyFieldsIn(In):
    """Only the fields that are named change. An empty value empties its field."""

    title: str = ""
    authors: list[str] = []
    year: int | None = None
    abstract: str = ""
    journal: str = ""
    journal_abbreviation: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    pmid: str = ""
    url: str = ""
    keywords: list[str] = []
    reference_type: str = ""
    language: str = ""
    author_address: str = ""
    custom_id: str = ""
    pdf_path: str = ""


class StudyChanges(StudyFieldsIn):
    replaces: StudyFieldsIn = Field(
        StudyFieldsIn(), description="Values as you saw them. If one has changed, nothing is saved."
    )


class TableReadOut(Out):
    rows: int
    key: str = Field(description="The column that names the studies.")
    by_number: bool
    columns: list[str]
    ignored: list[str]
    studies: int = Field(description="How many the preview would change.")


class StudyUpdateOut(BatchOut):
    found: OnceRead[TableReadOut]


class UpdateRowOut(Out):
    position: int
    identifier: str
    study: int | None = Field(None, validation_alias=AliasPath("study", "number"))
    field: str
    before: Value
    after: Value
    outcome: Outcome
    detail: str


class OutcomeQuery(In):
    outcome: Outcome | None = None


class RowsQuery(OutcomeQuery, PageQuery):
    pass


@router.post(
    _ALL, response={202: StudyUpdateOut}, url_name="upload_study_update", openapi_extra=TABLE_BODY
)
def upload_study_update(
    request: HttpRequest, project_id: UUID, query: Query[Once]
) -> Status[StudyUpdate]:
    """Starts the preview. Follow `job` until it has finished."""
    actor = acting(request, project_id)
    table = uploaded_table(request, actor)
    return Status(202, updating.start_update(actor, *table, query.operation_id))


@router.get(_ALL, response=PageOf[StudyUpdateOut], url_name="upload_study_update")
def list_study_updates(
    request: HttpRequest, project_id: UUID, query: Query[PageQuery]
) -> Page[StudyUpdate]:
    return page_of(batches_of(acting(request, project_id), StudyUpdate), query.paging)


@router.get(_ONE, response=StudyUpdateOut)
def get_study_update(request: HttpRequest, project_id: UUID, update_id: int) -> StudyUpdate:
    return batch_of(acting(request, project_id), StudyUpdate, update_id)


@router.delete(_ONE, response={204: None})
def discard_study_update(request: HttpRequest, project_id: UUID, update_id: int) -> Status[None]:
    discard(acting(request, project_id), StudyUpdate, update_id)
    return Status(204, None)


@router.get(f"{_ONE}/rows", response=PageOf[UpdateRowOut])
def list_update_rows(
    request: HttpRequest, project_id: UUID, update_id: int, query: Query[RowsQuery]
) -> Page[UpdateRow]:
    batch = batch_of(acting(request, project_id), StudyUpdate, update_id)
    return page_of(rows_in(batch, query.outcome), query.paging)


@router.get(f"{_ONE}/rows.csv")
def download_update_rows(
    request: HttpRequest, project_id: UUID, update_id: int, query: Query[OutcomeQuery]
) -> StreamingHttpResponse:
    batch = batch_of(acting(request, project_id), StudyUpdate, update_id)
    return updating.rows_download(batch, query.outcome)


@router.post(f"{_ONE}/apply", response={202: StudyUpdateOut})
def apply_study_update(
    request: HttpRequest, project_id: UUID, update_id: int
) -> Status[StudyUpdate]:
    return Status(202, updating.apply_update(acting(request, project_id), update_id))


@router.post(f"{_ONE}/undo", response={202: StudyUpdateOut})
def undo_study_update(
    request: HttpRequest, project_id: UUID, update_id: int
) -> Status[StudyUpdate]:
    return Status(202, updating.undo_update(acting(request, project_id), update_id))


@router.post(
    "/projects/{uuid:project_id}/studies/{int:number}/history/{int:event_id}/revert",
    response={204: None},
)
def revert_study_change(
    request: HttpRequest, project_id: UUID, number: int, event_id: int
) -> Status[None]:
    correcting.revert_change(acting(request, project_id), number, event_id)
    return Status(204, None)
