"""The PRISMA diagram: its counts, their studies, its files, and the methods paragraph."""

from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.core.prisma.boxes import Phase
from gleanery.core.prisma.facts import Arm
from gleanery.core.prisma.methods import Draft
from gleanery.services.paging import Page
from gleanery.services.prisma import choosing, files, listing, reasons
from gleanery.services.prisma.asking import BEHIND, DIAGRAM, METHODS

router = Router(by_alias=True, tags=["prisma"])

_PRISMA = "/projects/{uuid:project_id}/prisma"
_REASONS = "/projects/{uuid:project_id}/stages/{int:stage_id}/unclear-reasons"


class DiagramCountOut(Out):
    key: str
    phase: Phase
    arm: Arm | None
    stage: str | None
    label: str
    part_of: str | None = Field(description="The key of the count that this one breaks down.")
    in_progress: bool
    count: int


class DiagramOut(Out):
    is_final: bool = Field(description="No screening and no removal of duplicates is in progress.")
    stage_ids: list[int]
    full_text_stage_id: int | None
    counts: list[DiagramCountOut]


class DiagramOptionsIn(In):
    last_stage_id: int | None = Field(None, description="Null leaves both stages to a rule.")
    full_text_stage_id: int | None = None
    early_reasons: bool = False
    expected_version: int | None = None


class DiagramOptionsOut(Out):
    last_stage_id: int | None = Field(validation_alias=AliasPath("options", "last_stage_id"))
    full_text_stage_id: int | None = Field(
        validation_alias=AliasPath("options", "full_text_stage_id")
    )
    early_reasons: bool = Field(validation_alias=AliasPath("options", "early_reasons"))
    version: int


class CountedStudyOut(Out):
    number: int
    title: str = Field(validation_alias=AliasPath("citation", "title"))
    year: int | None = Field(validation_alias=AliasPath("citation", "year"))
    doi: str = Field(validation_alias=AliasPath("citation", "doi"))
    search: str
    merged_into: int | None
    investigation: int | None = Field(description="Null unless it has companions.")


class MethodsOut(Out):
    text: str
    checks: list[str]


class UnclearReasonOut(Out):
    number: int = Field(validation_alias=AliasPath("study", "number"))
    title: str = Field(validation_alias=AliasPath("study", "citation", "title"))
    given: list[tuple[str, int]] = Field(description="Each reason, with how many gave it.")
    reported: str | None
    chosen_reason_id: int | None


class ChosenReasonIn(In):
    reason_id: int | None = Field(description="Null lets the rule pick again.")
    replaces: int | None = Field(None, description="The `chosenReasonId` that you saw.")


@router.get(_PRISMA, response=or_underway(DiagramOut))
def get_diagram(
    request: HttpRequest, project_id: UUID, calculation: int | None = None
) -> dict[str, object]:
    diagram = DIAGRAM.ask(acting(request, project_id), calculation_id=calculation).result
    return {
        "is_final": diagram.flow.is_final,
        "stage_ids": [each.stage_id for each in diagram.facts.steps],
        "full_text_stage_id": diagram.full_text_stage_id,
        "counts": files.counts_of(diagram.flow),
    }


@router.get(_PRISMA + "/diagram.{slug:ending}", response=or_underway(None))
def download_diagram(
    request: HttpRequest, project_id: UUID, ending: str, calculation: int | None = None
) -> StreamingHttpResponse:
    """`ending` is `svg`, `pdf`, `png`, `csv` or `json`."""
    return files.diagram_download(acting(request, project_id), ending, calculation)


@router.get(_PRISMA + "/counts/{slug:key}", response=or_underway(PageOf[CountedStudyOut]))
def list_counted_studies(
    request: HttpRequest,
    project_id: UUID,
    key: str,
    query: Query[PageQuery],
    calculation: int | None = None,
) -> Page[listing.Listed]:
    """Only admins get a list that shows how studies were decided."""
    actor = acting(request, project_id)
    behind = BEHIND.ask(actor, key, query.paging, calculation_id=calculation).result
    return listing.listed(actor, behind, query.paging)


@router.get(_PRISMA + "/options", response=DiagramOptionsOut)
def get_diagram_options(request: HttpRequest, project_id: UUID) -> choosing.Chain:
    return choosing.chain_of(acting(request, project_id).project_id)


@router.put(_PRISMA + "/options", response=DiagramOptionsOut)
def set_diagram_options(
    request: HttpRequest, project_id: UUID, body: DiagramOptionsIn
) -> choosing.Chain:
    options = choosing.Options(**body.model_dump(exclude={"expected_version"}))
    actor = acting(request, project_id)
    return choosing.choose(actor, options, expected_version=body.expected_version)


@router.get(_PRISMA + "/methods", response=or_underway(MethodsOut))
def get_methods(request: HttpRequest, project_id: UUID, calculation: int | None = None) -> Draft:
    return METHODS.ask(acting(request, project_id), calculation_id=calculation).result


@router.get(_REASONS, response=PageOf[UnclearReasonOut])
def list_unclear_reasons(
    request: HttpRequest, project_id: UUID, stage_id: int, query: Query[PageQuery]
) -> Page[reasons.Unclear]:
    """Excluded studies whose reviewers gave several reasons or none."""
    return reasons.unclear_reasons(acting(request, project_id), stage_id, query.paging)[1]


@router.put(_REASONS + "/{int:number}", response={204: None})
def choose_reason(
    request: HttpRequest, project_id: UUID, stage_id: int, number: int, body: ChosenReasonIn
) -> Status[None]:
    reasons.choose_reason(acting(request, project_id), stage_id, number, **body.model_dump())
    return Status(204, None)
