"""PDFs and marks, through a merge, its undoing and the removal of a search."""

import pytest
from django.core.files.storage import default_storage

from gleanery.core.citations.record import Record
from gleanery.services.duplicates.merging import merge_studies, part_study
from gleanery.services.full_texts.lookup import pdfs_of
from gleanery.services.full_texts.missing import missing_pdfs
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved, not_retrieved_in
from gleanery.services.paging import Paging
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.studies.lookup import study_of
from tests.pdfs import RECORDS, attach, paper, read_zip, scan
from tests.recounts import assert_served
from tests.reviews import add_records, run_jobs, screening_stage

TRANSLATED = Record(
    title="La fictamine et la marche chez les rats vacillants", authors=("Example",)
)


@pytest.fixture
def later(cast, search):
    """The search of study 5, which is study 1 in another language."""
    return add_records(cast.owner, [TRANSLATED])


def names(cast, number):
    return [pdf.file_name for pdf in pdfs_of(study_of(cast.owner, number))]


def remove(cast, search):
    remove_search(cast.owner, search.pk, preview=preview_removal(cast.owner, search.pk).token)
    run_jobs()


def test_a_merged_study_shows_the_pdfs_of_both_until_they_are_parted(cast, later):
    stage = screening_stage(cast.owner)
    attach(cast.reviewer, 5, scan(), "five.pdf")
    merge_studies(cast.owner, 1, 5)
    missing = [each.number for each in missing_pdfs(cast.owner, stage.pk, Paging()).items]
    assert (names(cast, 1), missing) == (["five.pdf"], [2, 3, 4])
    part_study(cast.owner, 5)
    assert (names(cast, 1), names(cast, 5)) == ([], ["five.pdf"])


def test_a_pdf_is_matched_by_any_citation_of_a_study_and_clears_the_mark_of_any(cast, later):
    stage = screening_stage(cast.owner)
    mark_not_retrieved(cast.reviewer, stage.pk, 5)
    merge_studies(cast.owner, 1, 5)
    run_jobs()
    assert [mark.entry.study.number for mark in not_retrieved_in(stage)] == [1]
    assert_served(cast.owner)
    read_zip(cast.owner, {"a.pdf": paper(TRANSLATED)})
    assert (names(cast, 1), not_retrieved_in(stage).count()) == (["a.pdf"], 0)
    assert_served(cast.owner)


def test_a_removed_search_takes_only_the_pdfs_of_the_studies_that_go(cast, search, later):
    kept, lost = (attach(cast.reviewer, n, paper(RECORDS[n - 1])).pdf for n in (1, 2))
    merge_studies(cast.owner, 1, 5)
    remove(cast, search)
    assert pdfs_of(study_of(cast.owner, 5)) == [kept]
    assert [default_storage.exists(pdf.file) for pdf in (kept, lost)] == [True, False]
