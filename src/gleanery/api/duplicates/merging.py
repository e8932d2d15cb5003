"""Duplicates: the queue of pairs, merging and parting, and a study's citations."""

from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status

from gleanery.api.auth import acting
from gleanery.api.duplicates.schemas import (
    CitationOut,
    DuplicatesOut,
    MergedOut,
    MergeIn,
    PairsQuery,
    PairVerdictIn,
    PartIn,
    SideBySideOut,
    StudyPairOut,
    SupersededOut,
    SupersededQuery,
)
from gleanery.api.jobs import JobOut
from gleanery.api.schemas import LongPageOf, PageOf, PageQuery
from gleanery.api.studies import RevealQuery, StudyOut
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.jobs import Job
from gleanery.models.studies import Study
from gleanery.services.duplicates import comparing, groups, matching, merging, pairs
from gleanery.services.paging import Page, page_of
from gleanery.services.studies.browsing import view_study
from gleanery.services.studies.lookup import study_of

router = Router(by_alias=True, tags=["duplicates"])

_DUPLICATES = "/projects/{uuid:project_id}/duplicates"
_PAIR = _DUPLICATES + "/pairs/{int:pair_id}"
_STUDY = "/projects/{uuid:project_id}/studies/{int:number}"


@router.get(_DUPLICATES, response=DuplicatesOut)
def get_duplicates(request: HttpRequest, project_id: UUID) -> pairs.Summary:
    return pairs.summary_of(acting(request, project_id))


@router.post(_DUPLICATES + "/match", response={202: JobOut})
def match_again(request: HttpRequest, project_id: UUID) -> Status[Job]:
    """Each import starts this by itself."""
    return Status(202, matching.match_again(acting(request, project_id)))


@router.get(_DUPLICATES + "/merged", response=LongPageOf[MergedOut])
def list_merged_studies(
    request: HttpRequest, project_id: UUID, query: Query[PageQuery]
) -> Page[groups.Merged]:
    return groups.list_merged(acting(request, project_id), query.paging)


@router.get(_DUPLICATES + "/pairs", response=LongPageOf[StudyPairOut])
def list_study_pairs(
    request: HttpRequest, project_id: UUID, query: Query[PairsQuery]
) -> Page[StudyPair]:
    return pairs.list_pairs(acting(request, project_id), PairState(query.state), query.paging)


@router.get(_PAIR + "/comparison", response=SideBySideOut)
def compare_pair(
    request: HttpRequest, project_id: UUID, pair_id: int, query: Query[RevealQuery]
) -> comparing.Comparison:
    actor = acting(request, project_id)
    return comparing.compare_pair(actor, pairs.pair_of(actor, pair_id), reveal=query.reveal)


@router.put(_PAIR + "/verdict", response=StudyPairOut)
def judge_pair(
    request: HttpRequest, project_id: UUID, pair_id: int, body: PairVerdictIn
) -> StudyPair:
    actor = acting(request, project_id)
    return merging.judge_pair(actor, pair_id, PairState(body.state), body.keep)


@router.delete(_PAIR + "/verdict", response=StudyPairOut)
def reopen_pair(request: HttpRequest, project_id: UUID, pair_id: int) -> StudyPair:
    """Takes back a merge or “not a duplicate”. The pair returns to the queue."""
    return merging.reopen_pair(acting(request, project_id), pair_id)


@router.get(_STUDY + "/citations", response=PageOf[CitationOut])
def list_citations(
    request: HttpRequest, project_id: UUID, number: int, query: Query[PageQuery]
) -> Page[Study]:
    return page_of(groups.citations_of(study_of(acting(request, project_id), number)), query.paging)


@router.get(_STUDY + "/superseded", response=PageOf[SupersededOut])
def list_superseded_work(
    request: HttpRequest, project_id: UUID, number: int, query: Query[SupersededQuery]
) -> Page[comparing.Superseded]:
    actor = acting(request, project_id)
    view = view_study(actor, number, reveal=query.reveal)
    return page_of(comparing.superseded_in(actor, view), query.paging)


@router.get(_STUDY + "/comparison/{int:other}", response=SideBySideOut)
def compare_studies(
    request: HttpRequest, project_id: UUID, number: int, other: int, query: Query[RevealQuery]
) -> comparing.Comparison:
    actor = acting(request, project_id)
    return comparing.compare_studies(actor, number, other, reveal=query.reveal)


@router.post(_STUDY + "/merge", response=StudyOut)
def merge_studies(request: HttpRequest, project_id: UUID, number: int, body: MergeIn) -> Study:
    return merging.merge_studies(acting(request, project_id), number, body.other, body.keep)


@router.post(_STUDY + "/part", response={204: None})
def part_study(request: HttpRequest, project_id: UUID, number: int, body: PartIn) -> Status[None]:
    """The citation imported under this number becomes a study again, and is not a duplicate."""
    merging.part_study(acting(request, project_id), number, whole=body.whole)
    return Status(204, None)
