from uuid import uuid4

import pytest

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Code
from gleanery.core.screening.rule import Preset
from gleanery.services.allocation.editing import allocate, choose_workers
from gleanery.services.duplicates.merging import merge_studies
from gleanery.services.paging import Paging
from gleanery.services.pilots.comparing import compare_pilot
from gleanery.services.pilots.rounds import end_pilot, entries_in, start_pilot
from gleanery.services.projects.members import remove_member
from gleanery.services.screening.decisions import decide, own_decision, undo_decision
from gleanery.services.screening.rulings import conflicts
from gleanery.services.screening.serving import next_studies
from gleanery.services.stages.pools import pool_of
from gleanery.services.statistics.agreement import agreement_by_pair, agreement_in
from gleanery.services.statistics.progress import progress_in
from gleanery.services.studies.browsing import view_study
from gleanery.services.studies.lookup import study_of
from tests.cast import browser_of
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote


@pytest.fixture
def stage(cast):
    add_studies(cast.owner, 6)
    return screening_stage(cast.owner, Preset.DUAL_RECONCILED)


@pytest.fixture
def begun(cast, stage):
    start_pilot(cast.admin, stage.pk, numbers=[1, 2, 3])
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, INCLUDE), (cast.third, INCLUDE))
    vote(stage, 2, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE))
    return stage


def seen_by(member, stage, **options):
    rows = compare_pilot(member, stage.pk, 1, Paging(), **options).rows.items
    return [(row.study.number, None if row.blinded else row.votes) for row in rows]


def test_each_round_draws_new_studies_and_everyone_gets_them_first(cast, stage):
    vote(stage, 1, (cast.owner, INCLUDE))
    drawn, once = [], uuid4()
    for size, operation_id in ((3, once), (2, None)):
        pilot = start_pilot(cast.admin, stage.pk, size=size, operation_id=operation_id)
        sample = set(entries_in(pilot).values_list("study__number", flat=True))
        for member in (cast.reviewer, cast.second, cast.third):
            hand = next_studies(member, stage.pk, count=4).studies
            assert {study.number for study in hand[:size]} == sample
        drawn += sample
        end_pilot(cast.admin, stage.pk, pilot.round)
    assert sorted(drawn) == [2, 3, 4, 5, 6]
    assert start_pilot(cast.admin, stage.pk, size=3, operation_id=once).round == 1
    with refused(Code.INVALID_INPUT, "0 studies that nobody has begun"):
        start_pilot(cast.admin, stage.pk, size=1)


def test_unfit_studies_and_a_second_running_round_are_refused(cast, begun):
    with refused(Code.IN_USE, "still running"):
        start_pilot(cast.admin, begun.pk, size=1)
    end_pilot(cast.admin, begun.pk, 1)
    with refused(Code.INVALID_INPUT, "earlier round: 2-3"):
        start_pilot(cast.admin, begun.pk, numbers=[2, 3, 4])
    with refused(Code.INVALID_INPUT, "pool: 9"):
        start_pilot(cast.admin, begun.pk, numbers=[4, 9])


def test_nothing_is_settled_or_hinted_at_until_the_round_ends(cast, begun):
    later = screening_stage(cast.owner, name="Later", fed_by_id=begun.pk)

    def state():
        totals = progress_in(cast.owner, begun.pk).totals
        in_conflict = conflicts(cast.owner, begun.pk, Paging()).total
        return totals.partial, totals.included, in_conflict, pool_of(later).count()

    assert state() == (2, 0, 0, 0)
    assert view_study(cast.owner, 1).screening[0].blinded
    assert agreement_in(cast.owner, begun.pk).left_out == 2
    end_pilot(cast.admin, begun.pk, 1)
    assert state() == (0, 1, 1, 1)
    assert progress_in(cast.owner, begun.pk).totals.over_screened == 0
    assert_served(cast.admin)


def test_a_member_sees_only_what_they_have_done_or_can_no_longer_do(cast, begun):
    assert seen_by(cast.reviewer, begun) == [(2, (1, 1)), (1, (3, 0)), (3, None)]
    assert seen_by(cast.third, begun) == [(1, (3, 0)), (2, None), (3, None)]
    assert compare_pilot(cast.third, begun.pk, 1, Paging(), reveal=True).percent.value == 100
    assert seen_by(cast.admin, begun) == [(1, None), (2, None), (3, None)]
    everything = [(2, (1, 1)), (1, (3, 0)), (3, (0, 0))]
    assert seen_by(cast.admin, begun, reveal=True) == everything
    choose_workers(cast.admin, begun.pk, [cast.reviewer.pk, cast.second.pk, cast.third.pk])
    assert seen_by(cast.admin, begun) == everything
    end_pilot(cast.admin, begun.pk, 1)
    assert seen_by(cast.third, begun) == [(2, (1, 1)), (1, (3, 0)), (3, None)]


def test_an_ended_round_gives_no_figure_to_a_member_who_may_break_its_ties(cast):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner)
    start_pilot(cast.admin, stage.pk, size=2)
    for number, other in ((1, INCLUDE), (2, EXCLUDE)):
        vote(stage, number, (cast.reviewer, INCLUDE), (cast.second, other))
    end_pilot(cast.admin, stage.pk, 1)
    seen = compare_pilot(cast.third, stage.pk, 1, Paging())
    assert (seen.blinded, seen.withheld, seen.percent, seen.pairs) == (1, True, None, [])
    choose_workers(cast.admin, stage.pk, [cast.reviewer.pk, cast.second.pk])
    assert compare_pilot(cast.third, stage.pk, 1, Paging()).percent.value == 50


def test_the_figures_are_those_of_the_stage_when_it_holds_nothing_else(cast, begun):
    round_one = compare_pilot(cast.reviewer, begun.pk, 1, Paging())
    whole = agreement_by_pair(cast.admin, begun.pk, reveal=True)
    assert (round_one.percent, round_one.alpha) == (whole.overall.percent, whole.overall.alpha)
    assert round_one.pairs == whole.page(Paging()).items


def correct(member, stage, number, choice):
    old = own_decision(member, stage, study_of(member, number).pk)
    return decide(member, stage.pk, number, choice, replaces=old.operation_id)


def test_the_figures_are_of_the_blind_verdicts_whatever_happens_afterwards(cast, begun):
    def compared():
        return compare_pilot(cast.admin, begun.pk, 1, Paging(), reveal=True)

    before = compared()
    changed = correct(cast.second, begun, 2, INCLUDE)
    undo_decision(cast.second, begun.pk, 2, replaces=changed.operation_id)
    vote(begun, 2, (cast.second, INCLUDE))
    end_pilot(cast.admin, begun.pk, 1)
    vote(begun, 3, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    after = compared()
    assert (after.percent, after.alpha, after.pairs) == (before.percent, before.alpha, before.pairs)
    assert (after.percent.value, after.rows.items[0].is_resolved) == (50, True)
    page = browser_of(cast.reviewer).get(f"{cast.pages}/stages/{begun.pk}/pilots/1/").text
    assert [page.count(each) for each in ("At first: exclude", "After the round")] == [1, 2]


def test_a_slip_corrected_before_anyone_else_decides_is_no_disagreement(cast, begun):
    vote(begun, 3, (cast.reviewer, EXCLUDE))
    correct(cast.reviewer, begun, 3, INCLUDE)
    vote(begun, 3, (cast.second, INCLUDE))
    assert seen_by(cast.reviewer, begun) == [(2, (1, 1)), (1, (3, 0)), (3, (2, 0))]


def test_blind_verdicts_follow_a_merge(cast, stage):
    start_pilot(cast.admin, stage.pk, numbers=[5])
    vote(stage, 5, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE))
    correct(cast.second, stage, 5, INCLUDE)
    standing = merge_studies(cast.admin, 1, 5).number
    assert seen_by(cast.reviewer, stage) == [(standing, (1, 1))]


def test_a_merged_studys_round_and_named_members_pass_to_the_standing_one(cast, stage):
    start_pilot(cast.admin, stage.pk, numbers=[5])
    allocate(cast.admin, stage.pk, cast.reviewer.pk, Terms(Kind.NAMED), [6])
    standing = [merge_studies(cast.admin, *pair).number for pair in ((1, 5), (2, 6))]
    hand = next_studies(cast.reviewer, stage.pk, count=9).studies
    assert [each.number for each in hand] == standing == [1, 2]
    assert_served(cast.admin)


def test_a_pilot_comes_on_top_of_a_share_and_of_a_named_set(cast, begun):
    allocate(cast.admin, begun.pk, cast.reviewer.pk, Terms(Kind.NUMBER, 1))
    allocate(cast.admin, begun.pk, cast.third.pk, Terms(Kind.NAMED), [3, 4])
    assert progress_in(cast.reviewer, begun.pk).own.available == 2
    hand = [each.number for each in next_studies(cast.third, begun.pk, count=9).studies]
    assert (sorted(hand[:2]), hand[2:]) == ([2, 3], [4])


def test_a_round_does_not_wait_for_members_who_leave_and_keeps_their_verdicts(cast, begun):
    allocate(cast.admin, begun.pk, cast.second.pk, Terms(Kind.NAMED), [3, 4])
    remove_member(cast.owner, cast.second.pk)
    choose_workers(cast.admin, begun.pk, [cast.reviewer.pk])
    vote(begun, 3, (cast.reviewer, INCLUDE))
    seen = compare_pilot(cast.admin, begun.pk, 1, Paging())
    assert (seen.is_finished, seen.compared, seen.split) == (True, 2, 1)
    end_pilot(cast.admin, begun.pk, 1)
    choose_workers(cast.admin, begun.pk, None)
    hand = next_studies(cast.third, begun.pk, count=9).studies
    assert sorted(each.number for each in hand) == [3, 4, 5, 6]
    assert_served(cast.admin)
