"""Importing screening decisions from another tool."""

from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import AliasPath, Field, TypeAdapter

from gleanery.api.auth import acting
from gleanery.api.batches import TABLE_BODY, BatchOut, uploaded_table
from gleanery.api.schemas import In, OnceRead, Out, PageOf, PageQuery
from gleanery.api.uploads import Once
from gleanery.core.decision_import.choices import Becomes, Choices
from gleanery.core.decision_import.ids import IdKind
from gleanery.core.decision_import.layouts import Shape
from gleanery.core.decision_import.planning import Outcome
from gleanery.core.screening.rule import Verdict
from gleanery.models.decision_import import DecisionImport, DecisionRow
from gleanery.services.batches import batch_of, batches_of, discard, rows_in
from gleanery.services.decision_import import applying, drafts, undoing
from gleanery.services.paging import Page, page_of

router = Router(by_alias=True, tags=["decision import"])

_STAGE = "/projects/{uuid:project_id}/stages/{int:stage_id}/decision-imports"
_ALL = "/projects/{uuid:project_id}/decision-imports"
_ONE = f"{_ALL}/{{int:import_id}}"


class LayoutIn(In):
    shape: Shape
    decision_columns: list[str] = []
    reviewer_column: str = ""
    reason_column: str = ""
    note_column: str = ""
    id_column: str = ""
    id_kind: IdKind = IdKind.CUSTOM
    stage_name: str = Field("", description="Of a file that covers several stages.")


class TargetIn(In):
    becomes: Becomes
    member_id: int | None = None
    name: str = Field("", description="An outside reviewer's.")


class ImportChoicesIn(In):
    layout: LayoutIn | None = Field(None, description="Null for the one that the file suggests.")
    reviewers: dict[str, TargetIn] = Field({}, description="Any others are not imported.")
    values: dict[str, Verdict | None] = Field({}, description="Null is not imported.")
    reasons: dict[str, str] = Field({}, description="The stage's label, which is added if new.")
    overwrite: bool = False


class LayoutOut(LayoutIn, Out):
    pass


class TargetOut(TargetIn, Out):
    pass


class ImportChoicesOut(Out):
    layout: LayoutOut | None = None
    reviewers: dict[str, TargetOut] = {}
    values: dict[str, Verdict | None] = {}
    reasons: dict[str, str] = {}
    overwrite: bool = False


class FoundOut(Out):
    tool: str = Field(description="Whose file it seems to be.")
    layout: LayoutOut
    rows: int
    columns: list[str]
    stages: list[str]
    reviewers: dict[str, int]
    values: dict[str, int]
    reasons: dict[str, int]


class DecisionImportOut(BatchOut):
    stage_id: int
    search_id: int | None
    version: int = Field(description="Names this preview when it is applied.")
    choices: ImportChoicesOut
    found: OnceRead[FoundOut]
    statuses: dict[str, dict[str, int]] = Field(description="Studies, `before` and `after`.")


class DecisionRowOut(Out):
    position: int
    identifier: str
    title: str
    reviewer: str
    value: str
    study: int | None = Field(None, validation_alias=AliasPath("study", "number"))
    verdict: str
    reason: str
    note: str
    outcome: Outcome
    detail: str


class FromSearchIn(Once):
    search_id: int


class ApplyImportIn(In):
    version: int


class OutcomeQuery(In):
    outcome: Outcome | None = None


class RowsQuery(OutcomeQuery, PageQuery):
    pass


@router.post(
    _STAGE, response={202: DecisionImportOut}, url_name="upload_decisions", openapi_extra=TABLE_BODY
)
def upload_decisions(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[Once]
) -> Status[DecisionImport]:
    """Starts reading the file. When `job` has finished, `found` says what it holds."""
    actor = acting(request, project_id)
    table = uploaded_table(request, actor)
    return Status(202, drafts.start_from_file(actor, stage_id, *table, query.operation_id))


@router.post(f"{_STAGE}/from-search", response={202: DecisionImportOut})
def read_decisions_of_search(
    request: HttpRequest, project_id: UUID, stage_id: int, body: FromSearchIn
) -> Status[DecisionImport]:
    actor = acting(request, project_id)
    return Status(202, drafts.start_from_search(actor, stage_id, body.search_id, body.operation_id))


@router.get(_ALL, response=PageOf[DecisionImportOut])
def list_decision_imports(
    request: HttpRequest, project_id: UUID, query: Query[PageQuery]
) -> Page[DecisionImport]:
    return page_of(batches_of(acting(request, project_id), DecisionImport), query.paging)


@router.get(_ONE, response=DecisionImportOut)
def get_decision_import(request: HttpRequest, project_id: UUID, import_id: int) -> DecisionImport:
    return batch_of(acting(request, project_id), DecisionImport, import_id)


@router.delete(_ONE, response={204: None})
def discard_decision_import(request: HttpRequest, project_id: UUID, import_id: int) -> Status[None]:
    discard(acting(request, project_id), DecisionImport, import_id)
    return Status(204, None)


@router.put(f"{_ONE}/choices", response={202: DecisionImportOut})
def choose_meanings(
    request: HttpRequest, project_id: UUID, import_id: int, body: ImportChoicesIn
) -> Status[DecisionImport]:
    """Starts a new preview."""
    choices = TypeAdapter(Choices).validate_python(body.model_dump())
    return Status(202, drafts.choose(acting(request, project_id), import_id, choices))


@router.get(f"{_ONE}/rows", response=PageOf[DecisionRowOut])
def list_decision_rows(
    request: HttpRequest, project_id: UUID, import_id: int, query: Query[RowsQuery]
) -> Page[DecisionRow]:
    batch = batch_of(acting(request, project_id), DecisionImport, import_id)
    return page_of(rows_in(batch, query.outcome), query.paging)


@router.get(f"{_ONE}/rows.csv")
def download_decision_rows(
    request: HttpRequest, project_id: UUID, import_id: int, query: Query[OutcomeQuery]
) -> StreamingHttpResponse:
    batch = batch_of(acting(request, project_id), DecisionImport, import_id)
    return drafts.rows_download(batch, query.outcome)


@router.post(f"{_ONE}/apply", response={202: DecisionImportOut})
def apply_decision_import(
    request: HttpRequest, project_id: UUID, import_id: int, body: ApplyImportIn
) -> Status[DecisionImport]:
    actor = acting(request, project_id)
    return Status(202, applying.apply_import(actor, import_id, version=body.version))


@router.post(f"{_ONE}/undo", response={202: DecisionImportOut})
def undo_decision_import(
    request: HttpRequest, project_id: UUID, import_id: int
) -> Status[DecisionImport]:
    return Status(202, undoing.undo_import(acting(request, project_id), import_id))
