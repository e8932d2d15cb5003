"""Exports, streamed, and the pairs that the comparisons table is made from."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.studies import SelectionQuery
from gleanery.core.exports.pairing import MODELS, TREATMENTS, Arm, Contrast, Pair, Pairing
from gleanery.core.exports.tables import Kind, Table
from gleanery.core.exports.units import Units
from gleanery.services.exports import catalogue, pairs
from gleanery.services.exports.downloads import MEDIA_TYPES, download
from gleanery.services.exports.people import Naming
from gleanery.services.exports.scope import Options, Which
from gleanery.services.paging import Page, page_of

router = Router(by_alias=True, tags=["exports"])

_PROJECT = "/projects/{uuid:project_id}"
_FILE = {each: {"schema": {"type": "string", "format": "binary"}} for each in MEDIA_TYPES.values()}


class ExportQuery(SelectionQuery):
    stage_ids: list[int] = Field([], description="The stages whose work is exported; or else all.")
    annotations: Which | None = Field(
        None, description="Admins get the final ones unless they ask for all. Others get their own."
    )
    reviewers: Naming = Naming.NAMED
    inactive: bool = Field(False, description="Include suppressed and hidden answers.")
    bibliographic: bool = Field(False, description="In syrf.zip, add each study's record.")

    @property
    def options(self) -> Options:
        chosen = self.stage_ids, self.annotations, self.reviewers, self.inactive, self.bibliographic
        return Options(self.selection, *chosen)


class TablesQuery(ExportQuery, PageQuery):
    pass


class ExportColumnOut(Out):
    name: str
    type: Kind = Field(validation_alias="kind")
    description: str


class ExportTableOut(Out):
    name: str
    description: str
    columns: list[ExportColumnOut]


class PairsQuery(PageQuery):
    unconfirmed: bool = Field(False, description="Only the pairs that need a person.")
    calculation: int | None = None


class ArmOut(Out):
    id: UUID = Field(description="Of the cohort's series of outcome data.")
    cohort_id: UUID
    cohort: str
    disease_models: list[str]
    treatments: list[str]


class PairOut(ArmOut):
    """A treated cohort, or an untreated one with a disease model, on one outcome."""

    contrast: Contrast
    version: str
    experiment: str
    outcome: str
    pairing: Pairing
    doubt: str = Field(description="Why it is unconfirmed.")
    control_id: UUID | None = Field(description="The `id` of one of the `others`.")
    others: list[ArmOut]


class StudyPairsOut(Out):
    study: int
    stage_id: int
    annotation_id: UUID
    pairs: list[PairOut]


class PairConfirmationIn(In):
    id: UUID
    control_id: UUID | None = Field(description="Null, for no comparison.")
    version: str = Field(description="The pair's, as you last read it.")


class PairConfirmationsIn(In):
    pairs: list[PairConfirmationIn]


@router.get(f"{_PROJECT}/exports", response=PageOf[ExportTableOut])
def list_export_tables(
    request: HttpRequest, project_id: UUID, query: Query[TablesQuery]
) -> Page[Table]:
    """The tables that these choices give, with their columns."""
    sections = catalogue.list_tables(acting(request, project_id), query.options)
    return page_of([table for tables in sections.values() for table in tables], query.paging)


@router.get(
    f"{_PROJECT}/exports/{{file_name}}",
    openapi_extra={"responses": {200: {"description": "The file", "content": _FILE}}},
)
def export_file(
    request: HttpRequest, project_id: UUID, file_name: str, query: Query[ExportQuery]
) -> StreamingHttpResponse:
    """A table as `NAME.csv`, `NAME.xlsx` or `NAME.jsonl`; all tables as `bundle.zip` (a Data
    Package), `bundle.xlsx` or `bundle.jsonl.zip`; `syrf.zip`; or `studies.ris`."""
    return download(acting(request, project_id), file_name, query.options)


@router.get(f"{_PROJECT}/comparison-pairs", response=or_underway(PageOf[StudyPairsOut]))
def list_comparison_pairs(
    request: HttpRequest, project_id: UUID, query: Query[PairsQuery]
) -> Page[dict[str, Any]]:
    """Of each final annotation. Admins only.

    A `calculation` fixes which studies are on each page, but their pairs are always current. So a
    page gets shorter, or empty, as you confirm them: go on to `pageCount`. Without one, confirmed
    studies leave the `unconfirmed` list and later ones move up: ask for the first page again.
    """
    actor = acting(request, project_id)
    paired = pairs.PAIRED.ask(actor, calculation_id=query.calculation).result
    return pairs.list_pairs(actor, paired, query.paging, unconfirmed=query.unconfirmed).map(
        lambda each: {
            "study": each.study.number,
            "stage_id": each.stage.pk,
            "annotation_id": each.annotation_id,
            "pairs": [_pair(each.units, pair) for pair in each.pairs],
        }
    )


@router.patch(f"{_PROJECT}/comparison-pairs/{{uuid:annotation_id}}", response={204: None})
def confirm_comparison_pairs(
    request: HttpRequest, project_id: UUID, annotation_id: UUID, body: PairConfirmationsIn
) -> Status[None]:
    """All of them or none. Pairs that you do not name stay as they are."""
    confirmed = [pairs.Confirmation(each.id, each.control_id, each.version) for each in body.pairs]
    pairs.confirm_pairs(acting(request, project_id), annotation_id, confirmed)
    return Status(204, None)


def _pair(units: Units, pair: Pair) -> dict[str, Any]:
    series = pair.treated.series
    return {
        **_arm(units, pair.treated),
        "contrast": pair.contrast,
        "version": pair.version,
        "experiment": units.label(series.experiment_id),
        "outcome": units.label(series.outcome_id),
        "pairing": pair.pairing,
        "doubt": pair.doubt if pair.pairing is Pairing.UNCONFIRMED else "",
        "control_id": pair.control.series.id if pair.control else None,
        "others": [_arm(units, other) for other in pair.others],
    }


def _arm(units: Units, arm: Arm) -> dict[str, Any]:
    cohort_id = arm.series.cohort_id
    return {
        "id": arm.series.id,
        "cohort_id": cohort_id,
        "cohort": units.label(cohort_id),
        "disease_models": units.labels(cohort_id, MODELS) or [],
        "treatments": units.labels(cohort_id, TREATMENTS) or [],
    }
