"""Who sees which agreement figures while the review is under way."""

import pytest

from gleanery.core.errors import Code
from gleanery.services.paging import Paging
from gleanery.services.statistics.administering import share_team_figures
from gleanery.services.statistics.agreement import BY_PAIR, agreement_by_pair, agreement_in
from tests.calculations import assert_same_both_ways, awaited, make_every_calculation_a_job
from tests.cast import ApiClient, browser_of
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote


@pytest.fixture
def stage(cast):
    """Study 3 is a tie that waits for a third reviewer."""
    add_studies(cast.owner, 5)
    stage = screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    vote(stage, 2, (cast.reviewer, EXCLUDE), (cast.third, EXCLUDE))
    vote(stage, 3, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE))
    return stage


def seen_by(member, stage, **options):
    return agreement_in(member, stage.pk, **options)


def pairs_of(member, stage, *, reveal=False):
    return agreement_by_pair(member, stage.pk, reveal).page(Paging()).items


def test_an_admin_who_does_not_screen_sees_every_figure_without_asking(cast, stage):
    found = ApiClient(cast.admin).get(f"{cast.api}/stages/{stage.pk}/agreement/pairs").json()
    assert (found["overall"]["percent"]["value"], found["total"]) == (66.66, 2)
    page = browser_of(cast.admin).get(f"{cast.pages}/stages/{stage.pk}/agreement/").text
    assert "66.66%" in page
    assert "Show them anyway" not in page


def test_an_open_tie_leaves_the_overall_figures_the_same_for_everyone(cast, stage):
    reviewers, admins = seen_by(cast.third, stage), seen_by(cast.admin, stage, reveal=True)
    assert (reviewers.percent, reviewers.alpha) == (admins.percent, admins.alpha)
    with refused(Code.FORBIDDEN):
        pairs_of(cast.third, stage)


def test_a_large_stage_shows_the_overall_figures_at_once_and_its_pairs_on_request(
    cast, stage, monkeypatch
):
    assert_same_both_ways(BY_PAIR, cast.admin, stage.pk, False)
    make_every_calculation_a_job(monkeypatch)
    browser, path = browser_of(cast.admin), f"{cast.pages}/stages/{stage.pk}/agreement/"

    def has(page):
        parts = ("66.66%", "Compare each pair", "Test Third", 'id="refresh"')
        return [each in page.text for each in parts]

    assert has(browser.get(path)) == [True, True, False, True]
    asked = awaited(browser, browser.get(path, {"pairs": 1, "paused": 1}))
    assert has(asked) == [True, False, True, False]
    api = ApiClient(cast.admin)
    found = awaited(api, api.get(f"{cast.api}/stages/{stage.pk}/agreement/pairs")).json()
    assert [each["studies"] for each in found["items"]] == [2, 1]


def test_whoever_may_still_break_a_tie_sees_only_their_own_pairs(cast, stage):
    share_team_figures(cast.owner, shared=True)
    [own] = pairs_of(cast.third, stage, reveal=True)
    assert (own.first, own.second) == (cast.reviewer, cast.third)
    assert len(pairs_of(cast.second, stage)) == 2


def test_an_admin_who_screens_must_ask_for_the_pairs_of_others(cast, stage):
    vote(stage, 4, (cast.admin, INCLUDE))
    assert pairs_of(cast.admin, stage) == []
    assert len(pairs_of(cast.admin, stage, reveal=True)) == 2


@pytest.mark.parametrize("votes", [(INCLUDE, INCLUDE), (INCLUDE, EXCLUDE), (EXCLUDE, EXCLUDE)])
def test_votes_on_a_partly_screened_study_move_no_figure_of_one_still_to_decide_it(cast, votes):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner, min_decisions=3)
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE), (cast.third, INCLUDE))
    before = seen_by(cast.third, stage)
    vote(stage, 2, *zip((cast.reviewer, cast.second), votes, strict=True))
    after = seen_by(cast.third, stage)
    assert (after.percent, after.alpha, after.left_out) == (before.percent, before.alpha, 1)


def test_an_open_conflict_that_leans_one_way_withholds_every_figure(cast):
    add_studies(cast.owner, 1)
    stage = screening_stage(cast.owner, min_decisions=3, min_agreement="1/2")
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE), (cast.owner, INCLUDE))
    found = seen_by(cast.third, stage)
    assert (found.blinded_by, found.percent, found.alpha) == (1, None, None)
    assert pairs_of(cast.admin, stage) == []


def test_an_admins_pairs_leave_out_what_their_overall_figures_do(cast):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner, min_decisions=3)
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE), (cast.third, INCLUDE))
    vote(stage, 2, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    for reveal, studies, in_common in ((False, 1, [1, 1, 1]), (True, 2, [2, 1, 1])):
        assert seen_by(cast.admin, stage, reveal=reveal).studies == studies
        assert [pair.studies for pair in pairs_of(cast.admin, stage, reveal=reveal)] == in_common
