"""The previews and the stopping test by way of a job, and the changes that they lead to."""

import random
from uuid import uuid4

import pytest

from gleanery.core.screening.rule import Preset, Tiebreak
from gleanery.core.stopping.history import Aim
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.screening import Decision
from gleanery.services.jobs.runner import run_job
from gleanery.services.projects.lifecycle import DELETION, set_archived
from gleanery.services.screening.withdrawals import (
    WITHDRAWAL,
    preview_withdrawal,
    withdraw_decisions,
)
from gleanery.services.searches.removing import REMOVAL, preview_removal, remove_search
from gleanery.services.searches.rereading import reread_search
from gleanery.services.searches.uploading import ReadingOptions
from gleanery.services.stages.fences import start_bulk_job
from gleanery.services.stages.previews import CHANGE, Shaping
from gleanery.services.stopping.assessing import STOPPING, assess
from gleanery.services.stopping.closing import close_stage, reopen_stage
from tests.calculations import assert_same_both_ways, make_every_calculation_a_job
from tests.ranking import close, screen
from tests.recounts import assert_served
from tests.reviews import (
    EXCLUDE,
    INCLUDE,
    add_studies,
    annotation_stage,
    run_jobs,
    screening_stage,
    vote,
)


@pytest.mark.parametrize("seed", range(2))
def test_each_kind_gives_the_same_in_a_request_and_from_a_job(cast, seed):
    chance, team = random.Random(seed), [cast.reviewer, cast.second, cast.third]
    search, stage = add_studies(cast.owner, 20), screening_stage(cast.owner)
    later = screening_stage(cast.owner, name="Later", fed_by_id=stage.pk)
    annotation_stage(cast.owner, fed_by_id=later.pk)
    for number in range(1, 13):
        for member in chance.sample(team, chance.randint(1, 2)):
            vote(stage, number, (member, chance.choice([INCLUDE, EXCLUDE])))
    screen(cast.owner, stage, 3)
    rule = Shaping(None, 1, chance.choice([None, "2/3"]), Tiebreak.REVIEWER)
    for _ in ("open", "closed"):
        assert_same_both_ways(CHANGE, cast.owner, stage.pk, rule)
        assert_same_both_ways(WITHDRAWAL, cast.owner, stage.pk, chance.choice(team).pk)
        assert_same_both_ways(STOPPING, cast.owner, stage.pk, Aim(chance.randint(50, 99), 60))
        assert_same_both_ways(REMOVAL, cast.owner, search.pk)
        assert_same_both_ways(DELETION, cast.owner)
        if not stage.closures.exists():
            close(cast.owner, stage)


@pytest.fixture
def stage(cast, monkeypatch):
    """It counts as large. Study 1 of 6 is included."""
    add_studies(cast.owner, 6)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    make_every_calculation_a_job(monkeypatch)
    return stage


def ending(job):
    run_jobs()
    job.refresh_from_db()
    return job.error_code or job.state


def test_a_job_closes_a_stage_once_and_on_the_figures_of_that_moment(cast, stage):
    token = assess(cast.owner, stage.pk, Aim()).token
    request = {"preview": token, "although_unmet": True, "operation_id": uuid4()}
    jobs = [close_stage(cast.owner, stage.pk, Aim(), **request) for _ in range(2)]
    vote(stage, 2, (cast.reviewer, EXCLUDE))
    assert [ending(job) for job in jobs] == ["succeeded"] * 2
    closure = stage.closures.get()
    assert (closure.included, closure.excluded, closure.not_screened) == (1, 1, 4)
    assert close_stage(cast.owner, stage.pk, Aim(), **request) == closure
    assert_served(cast.owner)


def test_an_include_that_comes_before_the_job_stops_the_closing(cast, stage):
    job = close(cast.owner, stage)
    vote(stage, 2, (cast.reviewer, INCLUDE))
    assert (ending(job), stage.closures.count()) == ("PREVIEW_OUTDATED", 0)


def test_a_job_reopens_a_fed_stage(cast, stage):
    later = screening_stage(cast.owner, name="Later", fed_by_id=stage.pk)
    assert ending(close(cast.owner, later)) == "succeeded"
    assert ending(reopen_stage(cast.admin, later.pk)) == "succeeded"
    assert screen(cast.second, later, 9) == [1]
    assert_served(cast.owner)


def test_a_job_withdraws_no_decision_that_the_preview_did_not_count(cast, stage):
    def withdrawal():
        token = preview_withdrawal(cast.owner, stage.pk, cast.reviewer.pk).token
        return withdraw_decisions(cast.owner, stage.pk, cast.reviewer.pk, preview=token)

    job = withdrawal()
    vote(stage, 2, (cast.reviewer, EXCLUDE))
    assert (ending(job), Decision.objects.count()) == ("PREVIEW_OUTDATED", 2)
    assert (ending(withdrawal()), Decision.objects.count()) == ("succeeded", 0)
    assert_served(cast.owner)


def test_no_job_makes_its_change_in_a_project_that_was_archived_meanwhile(cast, stage):
    search, reviewer = cast.project.searches.get().pk, cast.reviewer.pk
    token = preview_withdrawal(cast.owner, stage.pk, reviewer).token
    jobs = [
        close(cast.owner, stage),
        withdraw_decisions(cast.owner, stage.pk, reviewer, preview=token),
        remove_search(cast.owner, search, preview=preview_removal(cast.owner, search).token),
    ]
    set_archived(cast.owner, True)
    assert [ending(job) for job in jobs] == ["PROJECT_ARCHIVED"] * 3


def test_a_large_search_that_is_read_again_is_replaced_in_the_request(cast, stage):
    old = add_studies(cast.owner, 2)
    reread_search(cast.owner, old.pk, ReadingOptions())
    assert cast.project.searches.get(pk=old.pk).removed


def test_the_removal_of_a_large_search_waits_for_another_bulk_change(cast, stage):
    search = cast.project.searches.get()
    job = remove_search(cast.owner, search.pk, preview=preview_removal(cast.owner, search.pk).token)
    other = start_bulk_job(cast.owner, JobKind.APPLY_CHANGE, [stage])
    run_job(job.pk)
    assert Job.objects.get(pk=job.pk).state == JobState.QUEUED
    run_job(other.pk)
    assert (ending(job), cast.project.searches.count()) == ("succeeded", 0)
