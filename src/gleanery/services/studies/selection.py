"""Choosing studies by text and filters, for the list and for exports alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Left, Status
from gleanery.core.text import clean_line
from gleanery.core.text_search import Term, terms_of
from gleanery.models.projects import Member
from gleanery.models.queues import Skip
from gleanery.models.screening import Decision
from gleanery.models.stages import Stage
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.full_texts.lookup import lacking_pdfs
from gleanery.services.searches.uploading import search_of
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import stage_of
from gleanery.services.stages.pools import is_in_pool, is_not_screened
from gleanery.services.studies.lookup import studies_in
from gleanery.services.studies.text_index import complete_index, matching_citations


class OwnWork(StrEnum):
    INCLUDE = "include"
    EXCLUDE = "exclude"
    SKIPPED = "skipped"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Selection:
    """Studies must meet every part that is given."""

    q: str = ""
    search_id: int | None = None
    """Studies with a citation from this search."""
    year_from: int | None = None
    year_to: int | None = None
    stage_id: int | None = None
    """Studies in this stage's pool. `status` and `mine` refer to it."""
    status: Status | Left | None = None
    mine: OwnWork | None = None
    numbers: Sequence[int] = ()
    without_pdf: bool = False

    @property
    def years(self) -> Q:
        """A condition on citations, which is empty if neither year is given."""
        ends = {"year__gte": self.year_from, "year__lte": self.year_to}
        return Q(**{name: year for name, year in ends.items() if year is not None})


@dataclass(frozen=True, slots=True)
class Sieve:
    """A selection that the member may make, with what it names looked up."""

    studies: QuerySet[Study]
    """Those that meet all but the `terms`. Each is tested alone, so that a few cost little."""
    stage: Stage | None
    search: Search | None
    terms: list[Term]
    numbers: list[int] | None
    """The studies that stand for those asked for by number, if any are."""


def selected(actor: Member, selection: Selection) -> QuerySet[Study]:
    """All at once, in order of their numbers. `listing` gives a page of them."""
    sieve = sieve_of(actor, selection)
    worded = Q(citation__in=matching_citations(sieve.terms)) if sieve.terms else Q()
    return sieve.studies.filter(worded).order_by("number")


def sieve_of(actor: Member, selection: Selection) -> Sieve:
    stage = None if selection.stage_id is None else stage_of(actor, selection.stage_id)
    studies = studies_in(actor.project_id).filter(_in_stage(actor, stage, selection))
    search = None if selection.search_id is None else search_of(actor, selection.search_id)
    if search:
        # As an expression, lest SQLite read the search's studies in place of the one's merged ones.
        merged = Study.objects.filter(merged_into=OuterRef("pk")).alias(source=F("search") + 0)
        studies = studies.filter(Q(search=search) | Q(Exists(merged.filter(source=search.pk))))
    if years := selection.years:
        studies = studies.filter(Exists(Citation.objects.filter(years, pk=OuterRef("citation"))))
    if selection.without_pdf:
        studies = lacking_pdfs(studies)
    numbers = _standing_for(actor, selection.numbers) if selection.numbers else None
    terms = []
    query = clean_line(selection.q, "q", limit=limits.URL_CHARACTERS)
    if number := re.fullmatch(r"#([0-9]{1,9})", query):
        asked = _standing_for(actor, [int(number[1])])
        numbers = [each for each in asked if numbers is None or each in numbers]
    elif terms := terms_of(query):
        complete_index(actor.project_id)
    elif query:
        numbers = []
    if search and not search.published:
        numbers = []
    if numbers is not None:
        studies = studies.filter(number__in=numbers)
    return Sieve(studies, stage, search, terms, numbers)


def _standing_for(actor: Member, numbers: Sequence[int]) -> list[int]:
    found = Study.objects.filter(
        project_id=actor.project_id,
        search__published=True,
        number__in=[each for each in numbers if 0 < each < 2**31],
    )
    return sorted(set(found.values_list(Coalesce("merged_into__number", "number"), flat=True)))


def _in_stage(actor: Member, stage: Stage | None, selection: Selection) -> Q:
    condition = is_in_pool(stage) if stage else Q()
    if not (selection.status or selection.mine):
        return condition
    if selection.status and not actor.is_admin:
        detail = "Only the project's admins can select by status: it shows how others decided."
        raise Refusal(Code.FORBIDDEN, detail)
    if stage is None or not stage.is_screening:
        detail = "Choose a screening stage to select by status or by your own decision."
        raise Refusal(Code.INVALID_INPUT, detail, field="stage_id")
    if stage.fence_id:
        require_unfenced(actor.project_id)
    entry = stage.entries.filter(study=OuterRef("pk"))
    if selection.status is Status.UNSCREENED:
        condition &= ~Q(Exists(entry.exclude(status=Status.UNSCREENED))) & ~is_not_screened(stage)
    elif selection.status is Left.NOT_SCREENED:
        condition &= is_not_screened(stage)
    elif selection.status:
        condition &= Q(Exists(entry.filter(status=selection.status)))
    if selection.mine:
        done = Q(
            Exists(entry.filter(Exists(own_work(actor, selection.mine, entry=OuterRef("pk")))))
        )
        condition &= ~done if selection.mine is OwnWork.UNDECIDED else done
    return condition


def own_work(actor: Member, work: OwnWork, **where: object) -> QuerySet[Skip] | QuerySet[Decision]:
    """For `UNDECIDED`, what rules a study out: all the member's decisions."""
    if work is OwnWork.SKIPPED:
        return Skip.objects.filter(member=actor, **where)
    decisions = Decision.objects.filter(member=actor, **where)
    return decisions if work is OwnWork.UNDECIDED else decisions.filter(verdict=work)
