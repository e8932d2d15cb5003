"""Corrections, companion links and closed stages, through a merge and its undoing."""

import pytest

from gleanery.core.screening.rule import Preset
from gleanery.models.events import Event
from gleanery.models.studies import Correction
from gleanery.services.duplicates.merging import merge_studies, part_study
from gleanery.services.investigations.linking import link_reports
from gleanery.services.investigations.lookup import investigations_in
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.stages.pools import not_screened_in
from gleanery.services.studies.lookup import study_of
from gleanery.services.study_updates.correcting import CORRECTED, correct_study, revert_change
from gleanery.services.study_updates.updating import undo_update
from tests.duplicates import groups, imported, numbers_of, pairs, paper
from tests.imports import finished, updated
from tests.prisma import close
from tests.recounts import assert_served
from tests.reviews import INCLUDE, add_records, run_jobs, screening_stage, vote


@pytest.fixture(autouse=True)
def search(cast):
    return add_records(cast.owner, [paper(n, custom_id=f"id{n}") for n in range(3)])


def volumes(cast):
    return [study_of(cast.owner, number).citation.volume for number in (1, 2)]


@pytest.mark.parametrize("by_table", [False, True])
def test_a_correction_is_taken_back_on_the_study_that_it_was_made_on(cast, by_table):
    if by_table:
        batch = updated(cast.owner, "custom_id,volume\nid1,77\n")
    else:
        correct_study(cast.owner, 2, {"volume": "77"}, replaces={})
    merge_studies(cast.owner, 1, 2)
    assert volumes(cast) == ["77", "77"]
    if by_table:
        finished(undo_update(cast.owner, batch.pk))
    else:
        revert_change(cast.owner, 1, Event.objects.get(kind=CORRECTED).pk)
    assert "77" not in volumes(cast)
    part_study(cast.owner, 2)
    assert (volumes(cast), Correction.objects.count()) == (["1", "2"], 0)


def test_companions_follow_a_merge_its_undoing_and_a_removal(cast, search):
    add_records(cast.owner, [paper(1), paper(2)])
    link_reports(cast.reviewer, 2, 3)
    merge_studies(cast.owner, 1, 2)
    assert set(investigations_in(cast.project.pk).values()) == {(1, 3)}
    part_study(cast.owner, 1)
    assert set(investigations_in(cast.project.pk).values()) == {(2, 3)}
    remove_search(cast.owner, search.pk, preview=preview_removal(cast.owner, search.pk).token)
    run_jobs()
    assert set(investigations_in(cast.project.pk).values()) == {(4, 5)}


def test_two_that_were_linked_as_companions_do_not_merge_by_themselves(cast):
    imported(cast.owner, [paper(0)])
    link_reports(cast.reviewer, 1, 4)
    run_jobs()
    assert (groups(), numbers_of(pairs(cast.owner))) == ([], [(1, 4)])


def test_what_a_closed_stage_left_is_counted_through_merges_and_a_removal(cast, search):
    stage = screening_stage(cast.owner, Preset.SINGLE)
    vote(stage, 2, (cast.reviewer, INCLUDE))
    close(cast.owner, stage)
    stage.refresh_from_db()

    def left():
        run_jobs()
        assert_served(cast.owner)
        return sorted(not_screened_in(stage).values_list("number", flat=True))

    add_records(cast.owner, [paper(1), paper(2)])
    assert left() == [1, 3]
    merge_studies(cast.owner, 1, 2)
    assert left() == [3]
    part_study(cast.owner, 1)
    assert left() == [1, 3]
    remove_search(cast.owner, search.pk, preview=preview_removal(cast.owner, search.pk).token)
    assert left() == []
