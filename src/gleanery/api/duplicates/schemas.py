"""What the routes for duplicates take and give."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AliasPath, Field

from gleanery.api.schemas import In, Out, PageQuery
from gleanery.api.studies import RevealQuery, StudyOut
from gleanery.core import limits
from gleanery.models.duplicates import PairState


def _from(*path: str, description: str | None = None) -> Any:
    return Field(validation_alias=AliasPath(*path), description=description)


class DuplicatesOut(Out):
    records: int
    studies: int
    duplicates: int
    doubtful: int | None = Field(
        description=f"Pairs that wait for an admin. Null if over {limits.STUDIES_COUNTED:,}."
    )
    matching: bool = Field(description="A job is matching, or waits to.")
    unmatched: bool = Field(description="A search has not been matched to the end.")


class CitationOut(Out):
    number: int = Field(description="As imported. It leads to the study that it belongs to.")
    search_id: int
    position: int = _from("imported", "position", description="In the search's file, from 1.")
    title: str = _from("imported", "title")
    authors: list[str] = _from("imported", "author_list")
    year: int | None = _from("imported", "year")
    doi: str = _from("imported", "doi")


class StudyPairOut(Out):
    id: int
    state: PairState = Field(description="A moot pair is answered by a merge or another pair.")
    first: CitationOut
    second: CitationOut
    score: float
    reasons: list[str]
    judged_by_id: int | None
    judged_at: datetime | None


class MergedOut(Out):
    study: StudyOut
    citations: list[CitationOut]


class SideOut(Out):
    number: int
    search: str
    citation_count: int


class RunOut(Out):
    text: str
    differs: bool


class ComparedFieldOut(Out):
    label: str
    first: list[RunOut]
    second: list[RunOut]


class WorkOut(Out):
    study: int = Field(description="The number of the study that it was done on.")
    summary: str
    annotation_id: UUID | None


class ClashOut(Out):
    key: str
    kind: str
    stage_id: int = _from("stage", "pk")
    blinded: bool = Field(description="If so, it has no options until you ask to `reveal` them.")
    options: list[WorkOut]


class SideBySideOut(Out):
    sides: list[SideOut]
    fields: list[ComparedFieldOut]
    clashes: list[ClashOut]
    told_apart: bool


class SupersededOut(Out):
    kind: str
    stage_id: int = _from("stage", "pk")
    work: WorkOut


class PairsQuery(PageQuery):
    state: Literal["open", "merged", "distinct"] = "open"


class SupersededQuery(RevealQuery, PageQuery):
    pass


class KeepIn(In):
    keep: dict[str, int] = Field({}, description="By each clash's key, the study that prevails.")


class PairVerdictIn(KeepIn):
    state: Literal["merged", "distinct", "open"] = Field(description="`open` puts it off.")


class MergeIn(KeepIn):
    other: Annotated[int, Field(ge=1, lt=2**31)]


class PartIn(In):
    whole: bool = Field(False, description="Every citation of the study, not just this one.")
