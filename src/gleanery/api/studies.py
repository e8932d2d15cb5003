"""The study list, and one study with its history."""

from datetime import datetime
from types import SimpleNamespace
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import AliasPath, Field

from gleanery.api.auth import acting
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.api.stretches import StretchOf, StretchQuery
from gleanery.api.study_updates import StudyChanges
from gleanery.core.screening.rule import Left, Status, Verdict
from gleanery.models.events import Event
from gleanery.services.paging import Page, page_of
from gleanery.services.studies import browsing
from gleanery.services.studies.selection import OwnWork, Selection
from gleanery.services.study_updates.correcting import correct_study

router = Router(by_alias=True, tags=["studies"])


def _cited(name: str) -> Any:
    return Field(validation_alias=AliasPath("citation", name))


class StudyOut(Out):
    number: int = Field(description="Identifies the study within its project.")
    search_id: int
    title: str = _cited("title")
    authors: list[str] = _cited("author_list")
    year: int | None = _cited("year")
    abstract: str = _cited("abstract")
    journal: str = _cited("journal")
    journal_abbreviation: str = _cited("journal_abbreviation")
    volume: str = _cited("volume")
    issue: str = _cited("issue")
    pages: str = _cited("pages")
    doi: str = _cited("doi")
    pmid: str = _cited("pmid")
    url: str = _cited("url")
    keywords: list[str] = _cited("keyword_list")
    reference_type: str = _cited("reference_type")
    language: str = _cited("language")
    author_address: str = _cited("author_address")
    custom_id: str = _cited("custom_id")
    pdf_path: str = _cited("pdf_path")


class JudgementOut(Out):
    """A decision or a ruling."""

    id: UUID = Field(validation_alias="operation_id", description="A change `replaces` this.")
    member_id: int
    verdict: Verdict
    reason_id: int | None
    reason: str | None = Field(None, validation_alias="reason_label")
    note: str
    decided_at: datetime | None = Field(validation_alias="made_at", description="Null if imported.")


class ScreeningOut(Out):
    stage_id: int = Field(validation_alias=AliasPath("stage", "pk"))
    in_pool: bool
    blinded: bool = Field(description="If so, only your own decision is here, and no status.")
    status: Status | Left | None
    decisions: list[JudgementOut]
    ruling: JudgementOut | None


class StudyDetailOut(StudyOut):
    extra: list[tuple[str, str]] = _cited("extra_fields")
    screening: list[ScreeningOut]


class EventOut(Out):
    id: int
    at: datetime
    kind: str
    member_id: int = Field(validation_alias="actor_id")
    stage_id: int | None
    data: dict[str, Any]


class RevealQuery(In):
    reveal: bool = Field(False, description="Admins: also where you may yet decide the study.")


class SelectionQuery(In):
    q: str = Field("", description='Words, "a phrase", an ending*, or #12 for one study.')
    search_id: int | None = None
    year_from: int | None = None
    year_to: int | None = None
    stage_id: int | None = Field(None, description="Only studies in this stage's pool.")
    status: Status | Left | None = Field(None, description="Admins: the status in that stage.")
    mine: OwnWork | None = Field(None, description="Your own work in that stage.")
    numbers: list[int] = []

    @property
    def selection(self) -> Selection:
        values = {name: getattr(self, name) for name in SelectionQuery.model_fields}
        return Selection(**{**values, "numbers": tuple(self.numbers)})


class ListQuery(SelectionQuery, RevealQuery, StretchQuery):
    pass


class HistoryQuery(RevealQuery, PageQuery):
    pass


@router.get("/projects/{uuid:project_id}/studies", response=StretchOf[StudyDetailOut])
def list_studies(request: HttpRequest, project_id: UUID, query: Query[ListQuery]) -> Page[Any]:
    actor = acting(request, project_id)
    page = browsing.list_studies(
        actor, query.selection, query.paging, query.place, reveal=query.reveal
    )
    return page.map(_flat)


@router.get("/projects/{uuid:project_id}/studies/{int:number}", response=StudyDetailOut)
def get_study(
    request: HttpRequest, project_id: UUID, number: int, query: Query[RevealQuery]
) -> SimpleNamespace:
    return _flat(browsing.view_study(acting(request, project_id), number, reveal=query.reveal))


@router.patch("/projects/{uuid:project_id}/studies/{int:number}", response=StudyDetailOut)
def update_study(
    request: HttpRequest, project_id: UUID, number: int, body: StudyChanges
) -> SimpleNamespace:
    """Corrects what the study shows. Its citations stay as they were imported."""
    actor = acting(request, project_id)
    values = {name: value for name, value in body.mentioned().items() if name != "replaces"}
    correct_study(actor, number, values, replaces=body.replaces.mentioned())
    return _flat(browsing.view_study(actor, number))


@router.get("/projects/{uuid:project_id}/studies/{int:number}/history", response=PageOf[EventOut])
def get_study_history(
    request: HttpRequest, project_id: UUID, number: int, query: Query[HistoryQuery]
) -> Page[Event]:
    actor = acting(request, project_id)
    view = browsing.view_study(actor, number, reveal=query.reveal)
    return page_of(browsing.study_history(actor, view), query.paging)


def _flat(view: browsing.StudyView) -> SimpleNamespace:
    study = view.study
    return SimpleNamespace(
        number=study.number,
        search_id=study.search_id,
        citation=study.citation,
        screening=view.screening,
    )
