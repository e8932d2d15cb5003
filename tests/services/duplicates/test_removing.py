"""Removing a search that people have worked on, or that shares studies with another."""

import pytest

from gleanery.core.errors import Code
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.screening import Decision
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.duplicates import leaving
from gleanery.services.duplicates.comparing import compare_studies
from gleanery.services.duplicates.merging import judge_pair
from gleanery.services.paging import Paging
from gleanery.services.screening.decisions import own_history
from gleanery.services.searches.removing import preview_removal, removal_job, remove_search
from gleanery.services.studies.browsing import study_history, view_study
from gleanery.services.studies.lookup import study_of
from gleanery.services.study_updates.correcting import correct_study
from tests.calculations import make_every_calculation_a_job
from tests.duplicates import groups, lookalike, numbers_of, pairs, paper
from tests.forms import Form
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import INCLUDE, add_records, run_jobs, screening_stage, vote


@pytest.fixture
def shared(cast):
    """The first search has studies 1 to 3, of which the second found 1 and 2 as well."""
    first = add_records(cast.owner, [paper(0, issue="4"), paper(1), paper(2)])
    add_records(cast.owner, [paper(0), paper(1)])
    stage = screening_stage(cast.owner)
    for number in (1, 3):
        vote(stage, number, (cast.reviewer, INCLUDE))
    return first, stage


@pytest.mark.parametrize("groups_a_step", [1, 100])
def test_work_goes_with_its_search_unless_another_found_the_study(
    cast, shared, monkeypatch, groups_a_step
):
    monkeypatch.setattr(leaving, "GROUPS_A_STEP", groups_a_step)
    (search, stage), form = shared, Form(cast, studies=0)
    dose = form.ask("Dose")
    for number in (1, 3):
        form.filled_by(cast.second, number).set(dose, str(number))
    removal = preview_removal(cast.owner, search.pk)
    assert (removal.studies, removal.staying) == (1, 2)
    assert [(each.kind, each.count) for each in removal.work] == [
        ("decision", 1),
        ("annotation", 1),
    ]

    remove_search(cast.owner, search.pk, preview=removal.token)
    assert_served(cast.owner)
    run_jobs()
    assert_served(cast.owner)
    history = own_history(cast.reviewer, stage.pk, Paging()).items
    assert [each.entry.study.number for each in history] == [4]
    assert form.filled_by(cast.second, 4).response(dose).value == "1"
    events = study_history(cast.reviewer, view_study(cast.reviewer, 4))
    assert "decision.made" in [each.kind for each in events]
    assert (study_of(cast.owner, 4).citation.issue, Citation.objects.count()) == ("", 2)
    assert list(Search.objects.values_list("record_count", "merged_count")) == [(2, 0)]


def test_work_that_the_preview_did_not_show_stops_the_removal(cast, shared):
    search, stage = shared
    token = preview_removal(cast.owner, search.pk).token
    vote(stage, 3, (cast.second, INCLUDE))
    for preview in ("", token):
        with refused(Code.PREVIEW_OUTDATED):
            remove_search(cast.owner, search.pk, preview=preview)


def test_it_stops_a_removal_that_takes_a_job_too(cast, shared, monkeypatch):
    monkeypatch.setattr(leaving, "GROUPS_A_STEP", 1)
    search, stage = shared
    remove_search(cast.owner, search.pk, preview=preview_removal(cast.owner, search.pk).token)
    vote(stage, 3, (cast.second, INCLUDE))
    run_jobs()
    assert removal_job(search).error_code == "PREVIEW_OUTDATED"
    assert (groups(), Decision.objects.count()) == ([[2, 5], [4, 1]], 3)
    assert_served(cast.owner)


def test_a_large_search_sent_without_its_token_keeps_its_studies_numbers(cast, shared, monkeypatch):
    monkeypatch.setattr(leaving, "GROUPS_A_STEP", 1)
    make_every_calculation_a_job(monkeypatch)
    (search, _), before = shared, groups()
    remove_search(cast.owner, search.pk)
    run_jobs()
    assert (removal_job(search).error_code, groups()) == ("PREVIEW_OUTDATED", before)


def test_work_outlasts_two_removals_in_quick_succession(cast):
    first = add_records(cast.owner, [paper(0)])
    correct_study(cast.owner, 1, {"issue": "7"}, replaces={})
    second, third = (add_records(cast.owner, [paper(0, custom_id=name)]) for name in "ab")
    remove_search(cast.owner, first.pk)
    remove_search(cast.owner, second.pk)
    assert [each.kind for each in preview_removal(cast.owner, third.pk).work] == ["correction"]
    run_jobs()
    assert study_of(cast.owner, 3).citation.issue == "7"


def test_a_pair_that_another_stood_for_is_queued_once_that_has_gone(cast):
    first = add_records(cast.owner, [paper(0, issue="4")])
    add_records(cast.owner, [lookalike(0, issue="4"), paper(0)])
    StudyPair.objects.create(
        project=cast.project,
        first=Study.objects.get(number=2),
        second=Study.objects.get(number=3),
        state=PairState.MOOT,
        judged_by=cast.owner,
    )
    remove_search(cast.owner, first.pk)
    run_jobs()
    assert numbers_of(pairs(cast.owner)) == [(2, 3)]


def test_not_a_duplicate_outlasts_the_citation_that_it_was_said_of(cast):
    first = add_records(cast.owner, [paper(0)])
    add_records(cast.owner, [lookalike(0), paper(0)])
    judge_pair(cast.owner, pairs(cast.owner)[0].pk, PairState.DISTINCT)
    remove_search(cast.owner, first.pk)
    assert compare_studies(cast.owner, 2, 3).told_apart
    run_jobs()
    assert pairs(cast.owner) == []
    assert numbers_of(pairs(cast.owner, PairState.DISTINCT)) == [(2, 3)]
