from dataclasses import astuple

import pytest

from gleanery.core import limits
from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Code
from gleanery.core.screening.rule import Preset
from gleanery.services.allocation.editing import LeftOut, allocate, choose_workers
from gleanery.services.allocation.workloads import allocation_of, own_workload
from gleanery.services.projects.members import remove_member
from gleanery.services.screening.decisions import decide, undo_decision
from gleanery.services.screening.serving import next_studies, skip_study, skipped_count
from gleanery.services.statistics.progress import progress_in
from tests.cast import browser_of
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote

NAMED = Terms(Kind.NAMED)


@pytest.fixture
def stage(cast):
    add_studies(cast.owner, 6)
    return screening_stage(cast.owner)


def hand(member, stage, **options):
    return sorted(
        each.number for each in next_studies(member, stage.pk, count=10, **options).studies
    )


def test_someone_who_does_not_work_in_a_stage_can_only_correct_their_earlier_work(cast, stage):
    [first] = vote(stage, 1, (cast.reviewer, INCLUDE))
    hand(cast.reviewer, stage)
    choose_workers(cast.admin, stage.pk, [cast.second.pk, cast.third.pk])
    assert hand(cast.second, stage) == [1, 2, 3, 4, 5, 6]
    assert hand(cast.reviewer, stage) == []
    with refused(Code.NOT_ALLOCATED, "do not work in"):
        decide(cast.reviewer, stage.pk, 2, INCLUDE)
    with refused(Code.NOT_ALLOCATED):
        skip_study(cast.reviewer, stage.pk, 2)
    second = decide(cast.reviewer, stage.pk, 1, EXCLUDE, replaces=first.operation_id)
    undo_decision(cast.reviewer, stage.pk, 1, replaces=second.operation_id)
    decide(cast.reviewer, stage.pk, 1, INCLUDE)
    assert astuple(progress_in(cast.reviewer, stage.pk).own)[:3] == (1, 0, 5)
    assert progress_in(cast.join("Newcomer"), stage.pk).own.available == 0


def test_a_share_is_a_limit_that_grows_with_the_pool(cast, stage):
    allocate(cast.admin, stage.pk, cast.reviewer.pk, Terms(Kind.PERCENT, 25))
    assert len(hand(cast.reviewer, stage)) == 2
    for number in (1, 2):
        vote(stage, number, (cast.reviewer, INCLUDE))
    assert hand(cast.reviewer, stage) == []
    with refused(Code.NOT_ALLOCATED, "done your share"):
        decide(cast.reviewer, stage.pk, 3, INCLUDE)
    add_studies(cast.owner, 6)
    workload = own_workload(cast.reviewer, stage)
    assert (workload.done, workload.target, workload.available) == (2, 3, 1)


@pytest.mark.parametrize("turn", [1, 6])
def test_three_shares_that_just_cover_the_rule_settle_every_study(cast, stage, turn):
    team = [cast.reviewer, cast.second, cast.third]
    choose_workers(cast.admin, stage.pk, [each.pk for each in team])
    for member in team:
        allocate(cast.admin, stage.pk, member.pk, Terms(Kind.NUMBER, 4))
    assert astuple(allocation_of(cast.admin, stage.pk).coverage) == (3, 2, 0, 0, True)
    for member in [each for each in team for _ in range(turn)] * (6 // turn):
        for study in next_studies(member, stage.pk).studies:
            decide(member, stage.pk, study.number, INCLUDE)
    assert progress_in(cast.admin, stage.pk).totals.included == 6


def test_named_studies_go_to_their_members_first_and_then_to_anyone(cast, stage):
    allocate(cast.admin, stage.pk, cast.reviewer.pk, NAMED, [1, 2])
    assert (hand(cast.reviewer, stage), hand(cast.second, stage)) == ([1, 2], [3, 4, 5, 6])
    with refused(Code.NOT_ALLOCATED, "not among those allocated"):
        decide(cast.reviewer, stage.pk, 3, INCLUDE)
    with refused(Code.NOT_ALLOCATED, "kept for the members"):
        decide(cast.second, stage.pk, 1, INCLUDE)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    skip_study(cast.reviewer, stage.pk, 2)
    stage.refresh_from_db()
    assert (hand(cast.reviewer, stage), hand(cast.reviewer, stage, skipped=True)) == ([], [2])
    assert skipped_count(cast.reviewer, stage) == 1
    assert hand(cast.second, stage) == [1, 3, 4, 5, 6]
    remove_member(cast.admin, cast.reviewer.pk)
    assert hand(cast.second, stage) == [1, 2, 3, 4, 5, 6]
    assert_served(cast.admin)


def test_naming_never_reopens_a_study_and_says_what_it_left_out(cast, stage):
    vote(stage, 1, (cast.second, INCLUDE), (cast.third, INCLUDE))
    assert allocate(cast.admin, stage.pk, cast.reviewer.pk, NAMED, [1, 2, 9]) == LeftOut([9], [1])
    with refused(Code.INVALID_INPUT, "None of these"):
        allocate(cast.admin, stage.pk, cast.reviewer.pk, NAMED, [1, 9])
    assert hand(cast.reviewer, stage) == [2]


def test_a_stale_tab_is_refused_and_a_retry_is_not(cast, stage):
    for _ in range(2):
        allocate(cast.admin, stage.pk, cast.reviewer.pk, NAMED, [1], expected_version=0)
    with refused(Code.STALE_WRITE):
        allocate(cast.owner, stage.pk, cast.reviewer.pk, Terms(), expected_version=0)
    with refused(Code.STALE_WRITE):
        choose_workers(cast.owner, stage.pk, [], expected_version=0)


def test_coverage_counts_what_the_workers_cannot_do(cast, stage):
    def lacking():
        coverage = allocation_of(cast.admin, stage.pk).coverage
        return coverage.stranded, coverage.shortfall

    choose_workers(cast.admin, stage.pk, [cast.reviewer.pk])
    assert lacking() == (6, 0)
    allocate(cast.admin, stage.pk, cast.second.pk, Terms(Kind.NUMBER, 2))
    assert lacking() == (0, 4)
    allocate(cast.admin, stage.pk, cast.second.pk, NAMED, [1, 2, 3, 4, 5])
    assert lacking() == (1, 0)
    single = screening_stage(cast.owner, Preset.SINGLE, name="Single")
    assert astuple(allocation_of(cast.admin, single.pk).coverage) == (5, 1, 0, 0, False)


def test_the_overview_tells_admins_when_spent_shares_have_stalled_a_stage(cast, stage):
    def is_warned(member):
        return "take the 5 studies left" in browser_of(member).get(f"{cast.pages}/").text

    choose_workers(cast.admin, stage.pk, [cast.reviewer.pk, cast.second.pk])
    for member in (cast.reviewer, cast.second):
        assert not is_warned(cast.admin)
        allocate(cast.admin, stage.pk, member.pk, Terms(Kind.NUMBER, 1))
        vote(stage, 1, (member, INCLUDE))
    assert (is_warned(cast.admin), is_warned(cast.reviewer)) == (True, False)


def test_with_many_studies_begun_the_coverage_is_checked_only_when_asked(cast, stage, monkeypatch):
    for number in (1, 2):
        vote(stage, number, (cast.reviewer, INCLUDE))
    coverage, browser = allocation_of(cast.admin, stage.pk).coverage, browser_of(cast.admin)
    monkeypatch.setattr(limits, "STUDIES_EXAMINED", 1)
    assert allocation_of(cast.admin, stage.pk).coverage is None
    assert allocation_of(cast.admin, stage.pk, count=True).coverage == coverage
    address = f"{cast.pages}/stages/{stage.pk}/allocation/"
    assert 'href="?count=1"' in browser.get(address).text
    assert "The workers can cover the pool" in browser.get(f"{address}?count=1").text
