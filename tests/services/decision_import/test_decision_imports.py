"""Previewing, applying and undoing an import."""

import random
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from gleanery.core.decision_import.choices import Choices
from gleanery.core.decision_import.claims import TEAM
from gleanery.core.decision_import.planning import Outcome
from gleanery.core.errors import Code
from gleanery.core.screening.rule import Preset, Verdict
from gleanery.models.accounts import User
from gleanery.models.decision_import import DecisionImport, DecisionRow
from gleanery.models.events import Event
from gleanery.models.jobs import Job
from gleanery.models.projects import Member
from gleanery.models.screening import Decision, Ruling
from gleanery.services.accounts.administration import all_accounts, make_reset_link, update_account
from gleanery.services.batches import discard
from gleanery.services.decision_import import drafts, writing
from gleanery.services.decision_import.applying import apply_import
from gleanery.services.decision_import.undoing import undo_import
from gleanery.services.duplicates.merging import merge_studies
from gleanery.services.paging import Paging
from gleanery.services.projects.lifecycle import delete_project
from gleanery.services.projects.members import team_of
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.withdrawals import preview_withdrawal, withdraw_decisions
from gleanery.services.stages.editing import delete_stage
from gleanery.services.statistics.checkpoints import record_daily_checkpoint
from gleanery.services.statistics.progress import progress_in, team_progress, timeline_of
from gleanery.services.statistics.reading import Origin
from tests.cast import ApiClient, browser_of
from tests.imports import (
    FINAL,
    applied,
    decisions,
    finished,
    imported,
    member,
    outside,
    previewed,
)
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, upload, vote

AL = {"Al": outside("Al")}


@pytest.fixture
def stage(cast):
    add_studies(cast.admin, 6)
    return screening_stage(cast.admin)


def statuses(admin, stage):
    totals = progress_in(admin, stage.pk).totals
    names = ("unscreened", "partial", "conflict", "included", "excluded")
    return {name: getattr(totals, name) for name in names}


def test_the_preview_gives_each_decision_its_outcome_and_changes_nothing(cast, stage):
    vote(stage, 1, (cast.reviewer, INCLUDE))
    vote(stage, 2, (cast.reviewer, INCLUDE))
    table = (
        "study,reviewer,decision\n1,Al,include\n2,Al,exclude\n3,Al,include\n3,Al,yes\n"
        "4,Al,include\n4,Al,exclude\n5,Al,maybe\n5,Bo,include\n99,Al,include\n"
    )
    before = decisions()
    batch = previewed(cast.admin, stage, table, {"Al": member(cast.reviewer)})
    assert list(batch.rows.order_by("position").values_list("outcome", flat=True)) == [
        *("same", "clash", "new", "repeated", "contradictory", "contradictory"),
        *("left_out", "left_out", "unmatched"),
    ]
    assert b"".join(drafts.rows_download(batch, Outcome.UNMATCHED)).endswith(
        b"10,99,,Al,include,,include,,,unmatched,\r\n"
    )
    assert decisions() == before
    applied(cast.admin, batch)
    assert decisions() == [*before, (3, "Test Reviewer", "include", None, "")]


def test_a_search_keeps_its_decisions_as_text_until_an_admin_imports_them(cast):
    stage = screening_stage(cast.admin)
    note = 'RAYYAN-INCLUSION: {"Al"=>"Excluded", "Bo"=>"Maybe"} | RAYYAN-EXCLUSION-REASONS: review'
    search = finished(upload(cast.admin, f"TY  - JOUR\nTI  - One\nN1  - {note}\nER  - \n"))
    assert [drafts.tool_seen_in(each, search) for each in (cast.admin, cast.third)] == [
        "Rayyan",
        "",
    ]
    batch = finished(drafts.start_from_search(cast.admin, stage.pk, search.pk))
    with refused(Code.NOT_READY):
        apply_import(cast.admin, batch.pk, version=batch.version)
    assert decisions() == []

    reviewers = {**AL, "Bo": member(cast.second)}
    choices = Choices(None, reviewers, {"Maybe": Verdict.INCLUDE}, {"review": "A review"})
    applied(cast.admin, finished(drafts.choose(cast.admin, batch.pk, choices)))
    assert decisions() == [
        (1, "Al", "exclude", "A review", ""),
        (1, "Test Second", "include", None, ""),
    ]
    undo_import(cast.admin, batch.pk)
    run_jobs()
    assert list(stage.reasons.filter(label="A review").values_list("retired")) == [(True,)]


def test_a_final_verdict_settles_the_study_and_feeds_the_next_stage(cast, stage):
    later = screening_stage(cast.admin, name="Full texts", fed_by_id=stage.pk)
    vote(stage, 2, (cast.reviewer, EXCLUDE), (cast.second, EXCLUDE))
    table = "study,Covidence #\n1,#1\n2,#2\n"
    batch = imported(cast.admin, stage, table, {TEAM: FINAL}, "review_1_included_csv_1.csv")
    assert batch.counts == {"new": 1, "clash": 1}
    assert list(Ruling.objects.values_list("entry__study__number", "verdict")) == [(1, "include")]
    history = browser_of(cast.owner).get(f"{cast.pages}/studies/1/").text
    assert "imported the final verdict" in history
    batch = previewed(cast.admin, later, "study,Al\n1,1\n2,1\n", AL)
    assert batch.counts == {"new": 1, "not_in_pool": 1}
    assert assert_served(cast.admin) == {Origin.TALLY}


def test_rows_for_merged_studies_meet_at_the_study_that_stands(cast, stage):
    merge_studies(cast.admin, 1, 2)
    table = "study,Al,Bo\n1,1,\n2,0,1\n"
    batch = imported(cast.admin, stage, table, {**AL, "Bo": outside("Bo")})
    assert batch.counts == {"contradictory": 2, "new": 1}
    assert decisions() == [(1, "Bo", "include", None, "")]


def test_undoing_restores_what_was_replaced_and_keeps_what_was_changed_since(cast, stage):
    (first,) = vote(stage, 1, (cast.reviewer, INCLUDE))
    reviewers = {"Al": member(cast.reviewer)}
    batch = imported(cast.admin, stage, "study,Al\n1,0\n2,0\n3,0\n", reviewers, overwrite=True)
    assert batch.counts == {"replaces": 1, "new": 2}
    second = Decision.objects.get(entry__study__number=2)
    decide(cast.reviewer, stage.pk, 2, INCLUDE, replaces=second.operation_id)

    batch = finished(undo_import(cast.admin, batch.pk))
    assert (batch.state, batch.kept) == ("undone", 1)
    assert [row[::2] for row in decisions()] == [(1, "include", ""), (2, "include", "")]
    restored = Decision.objects.get(pk=first.pk)
    assert (restored.operation_id, restored.made_at) == (first.operation_id, first.decided_at)
    assert_served(cast.admin)


def test_an_import_under_a_later_ones_replacements_is_undone_second(cast, stage):
    first = imported(cast.admin, stage, "study,Al\n1,1\n", AL)
    second = imported(cast.admin, stage, "study,Al\n1,0\n", AL, overwrite=True)
    with refused(Code.IN_USE, "Undo that first"):
        undo_import(cast.admin, first.pk)
    for batch in (second, first):
        finished(undo_import(cast.admin, batch.pk))
    assert decisions() == []


def test_a_decision_made_after_the_preview_is_not_overwritten(cast, stage):
    reviewers = {"Al": member(cast.reviewer)}
    batch = previewed(cast.admin, stage, "study,Al\n1,0\n", reviewers, overwrite=True)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    assert applied(cast.admin, batch).counts == {"overtaken": 1}
    assert decisions() == [(1, "Test Reviewer", "include", None, "")]


def test_only_the_preview_that_was_seen_is_applied(cast, stage):
    batch = previewed(cast.admin, stage, "study,Al\n1,0\n", AL)
    finished(drafts.choose(cast.owner, batch.pk, Choices(reviewers={"Al": FINAL})))
    with refused(Code.PREVIEW_OUTDATED):
        apply_import(cast.admin, batch.pk, version=batch.version)


def test_an_interrupted_or_repeated_import_has_one_effect(cast, stage, monkeypatch):
    batch = previewed(cast.admin, stage, "study,Al\n1,1\n2,0\n3,1\n", AL)
    faults, release = iter([None, OperationalError("lost")]), writing._release

    def failing(made):
        if fault := next(faults, None):
            raise fault
        release(made)

    monkeypatch.setattr(writing, "_STEP_ROWS", 1)
    monkeypatch.setattr(writing, "_release", failing)
    assert (applied(cast.admin, batch).state, len(decisions())) == ("applying", 1)
    assert_served(cast.admin)
    Job.objects.filter(state="running").update(state="queued")
    assert applied(cast.admin, batch).state == "applied"
    assert len(decisions()) == Event.objects.filter(kind="decision.imported").count() == 3


def test_an_outside_reviewer_has_figures_but_no_account_and_can_be_withdrawn(cast, stage):
    imported(cast.admin, stage, "study,Al\n1,1\n", AL)
    imported(cast.admin, stage, "study,Al\n2,1\n", {"Al": outside("al")})
    al = Member.objects.get(is_outside=True)
    cast.owner.user.is_administrator = True
    assert al.user not in all_accounts(cast.owner.user)
    with refused(Code.NOT_FOUND):
        make_reset_link(cast.owner.user, al.user_id)
    User.objects.filter(pk=cast.owner.user_id).update(is_administrator=True)
    with refused(Code.NOT_FOUND):
        update_account(cast.owner.user, al.user_id, is_active=True)
    assert (al.user.is_active, al.user.has_usable_password()) == (False, False)
    assert "Al" not in [each.name for each in team_of(cast.admin)]
    promotion = ApiClient(cast.owner).patch(f"{cast.api}/members/{al.pk}", {"role": "admin"})
    assert promotion.status_code == 404
    listed = team_progress(cast.admin, stage.pk, Paging()).items[0]
    assert (listed.member, listed.own.screened, listed.origin) == (al, 2, Origin.TALLY)

    token = preview_withdrawal(cast.admin, stage.pk, al.pk).token
    withdraw_decisions(cast.admin, stage.pk, al.pk, preview=token)
    assert decisions() == []


def test_an_outside_reviewer_is_named_in_progress_agreement_and_conflicts(cast):
    add_studies(cast.admin, 1)
    stage = screening_stage(cast.admin, Preset.DUAL_RECONCILED, reconciler_ids=[cast.admin.pk])
    reviewers = {"Al": outside("Test Visitor"), "Bo": member(cast.second)}
    imported(cast.admin, stage, "study,Al,Bo\n1,1,0\n", reviewers)
    client = browser_of(cast.admin)
    for path in ("progress/", "agreement/", "conflicts/1/"):
        assert "Test Visitor" in client.get(f"{cast.pages}/stages/{stage.pk}/{path}").text, path


def test_the_history_says_who_imported_and_hides_it_from_other_reviewers(cast, stage):
    imported(cast.admin, stage, "study,Al\n1,1\n", {"Al": outside("Test Visitor")})
    page = browser_of(cast.owner).get(f"{cast.pages}/studies/1/?reveal=1").text
    assert "had their decision imported" in page
    assert "By Test Admin" in page
    assert "Visitor" not in browser_of(cast.reviewer).get(f"{cast.pages}/studies/1/").text


def test_our_own_exports_are_read_back_and_give_imported_decisions_no_time(cast, stage):
    vote(stage, 1, (cast.reviewer, EXCLUDE))
    imported(cast.admin, stage, "study,Al\n2,1\n", AL)
    api = ApiClient(cast.admin)
    study = api.get(f"{cast.api}/studies/2?reveal=true").json()
    assert study["screening"][0]["decisions"][0]["decidedAt"] is None
    exported = api.get(f"{cast.api}/exports/decisions.csv").getvalue()
    assert b",Al,include,,,,true," in exported
    reviewers = {**AL, "Test Reviewer": member(cast.reviewer)}
    assert previewed(cast.admin, stage, exported, reviewers).counts == {"same": 2}


def test_imported_decisions_are_not_taken_for_the_teams_pace(cast, stage):
    record_daily_checkpoint(cast.project.pk, timezone.now() - timedelta(days=2))
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    assert timeline_of(cast.admin, stage.pk).forecast
    imported(cast.admin, stage, "study,Al\n2,1\n3,1\n", {"Al": FINAL})
    assert timeline_of(cast.admin, stage.pk).forecast is None


def test_imports_go_with_their_stage_or_project_and_leave_no_file_or_user(cast, stage):
    other = screening_stage(cast.admin, name="Other")
    batches = [previewed(cast.admin, s, "study,Al\n1,1\n", AL) for s in (stage, other, stage)]
    imported(cast.admin, stage, "study,Al\n1,1\n", AL)
    discard(cast.admin, DecisionImport, batches[0].pk)
    delete_stage(cast.admin, other.pk)
    run_jobs()
    assert [default_storage.exists(each.file) for each in batches] == [False, False, True]
    delete_project(cast.owner, name=cast.project.name)
    run_jobs()
    assert not default_storage.exists(batches[2].file)
    assert (DecisionRow.objects.count(), User.objects.filter(name="Al").count()) == (0, 0)


@pytest.mark.parametrize("preset", list(Preset))
def test_after_any_imports_the_tallies_equal_a_recount_and_the_preview(cast, preset):
    chance = random.Random(str(preset))
    add_studies(cast.admin, 12)
    stages = [screening_stage(cast.admin, preset)]
    stages.append(screening_stage(cast.admin, preset, name="Later", fed_by_id=stages[0].pk))
    for person in (cast.reviewer, cast.second):
        for number in chance.sample(range(1, 13), 5):
            vote(stages[0], number, (person, chance.choice([INCLUDE, EXCLUDE])))
    before, batches = decisions(), []
    for stage in (stages[0], stages[0], stages[1]):
        rows = (
            f"{chance.randint(1, 13)},{','.join(chance.choices('110 ', k=3))}" for _ in range(9)
        )
        targets = chance.sample([member(cast.reviewer), outside("Al"), outside("Bo"), FINAL], 3)
        table, reviewers = "\n".join(["study,A,B,C", *rows]), dict(zip("ABC", targets, strict=True))
        batch = imported(cast.admin, stage, table, reviewers, overwrite=chance.random() < 0.5)
        assert statuses(cast.admin, stage) == batch.statuses["after"]
        assert assert_served(cast.admin) == {Origin.TALLY}
        batches.append(batch)
    for batch in reversed(batches):
        finished(undo_import(cast.admin, batch.pk))
        assert assert_served(cast.admin) == {Origin.TALLY}
    assert (decisions(), Ruling.objects.count()) == (before, 0)
