"""Checkpoints, who may read which figures, and the audit."""

from datetime import timedelta

import pytest
from django.utils import timezone

from gleanery.core.errors import Code
from gleanery.core.screening.rule import Preset
from gleanery.core.statistics.counting import Family
from gleanery.models.events import Event
from gleanery.models.statistics import Audit, Checkpoint, Tally
from gleanery.services.access import member_of
from gleanery.services.paging import Paging
from gleanery.services.projects.members import remove_member
from gleanery.services.statistics.administering import share_team_figures
from gleanery.services.statistics.auditing import audit, audit_and_checkpoint_active_projects
from gleanery.services.statistics.checkpoints import record_daily_checkpoint
from gleanery.services.statistics.progress import timeline_of
from gleanery.services.statistics.reading import Origin, family_figures
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage, vote


@pytest.fixture
def stage(cast):
    add_studies(cast.owner, 4)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    vote(stage, 1, (cast.second, INCLUDE))
    return stage


def checkpoint(cast, days_ago):
    return record_daily_checkpoint(cast.project.pk, timezone.now() - timedelta(days=days_ago)).pk


def screened(actor, **scopes):
    rows = family_figures(actor, Family.REVIEWER, Paging(), **scopes).items
    return {row.member_id: row.figures and row.figures.screened for row in rows}


def test_a_checkpoint_keeps_what_it_saw_and_has_gaps_for_what_it_did_not(cast, stage):
    root = checkpoint(cast, 1)
    vote(stage, 2, (cast.second, INCLUDE))
    newcomer = cast.join("Newcomer")
    remove_member(cast.owner, cast.second.pk)
    assert checkpoint(cast, 1) == root
    named = [cast.reviewer.pk, cast.second.pk, newcomer.pk]
    past = screened(cast.owner, checkpoint_id=root, member_ids=named)
    assert past == dict(zip(named, [0, 1, None], strict=True))


def test_a_removed_member_is_absent_and_not_zero(cast, stage):
    remove_member(cast.owner, cast.second.pk)
    assert cast.second.pk not in screened(cast.owner)
    with refused(Code.NOT_FOUND):
        screened(cast.owner, member_ids=[cast.second.pk])


@pytest.mark.parametrize("in_the_past", [False, True])
def test_others_rows_need_the_right_to_see_the_team(cast, stage, in_the_past):
    when = {"checkpoint_id": checkpoint(cast, 1) if in_the_past else None}
    assert screened(cast.reviewer, **when) == {cast.reviewer.pk: 0}
    with refused(Code.FORBIDDEN):
        screened(cast.reviewer, member_ids=[cast.second.pk], **when)
    share_team_figures(cast.admin, shared=True)
    assert screened(member_of(cast.reviewer.user, cast.project.pk), **when)[cast.second.pk] == 1


def test_the_timeline_projects_a_finish_from_the_recent_pace(cast, stage):
    checkpoint(cast, 2)
    vote(stage, 2, (cast.second, INCLUDE))
    timeline = timeline_of(cast.reviewer, stage.pk)
    assert [(each.settled, each.pool) for each in timeline.points] == [(1, 4), (2, 4)]
    assert timeline.forecast.per_day == pytest.approx(0.5, rel=0.01)


def test_only_a_project_with_news_gets_another_daily_checkpoint_and_audit(cast, stage):
    Event.objects.update(at=timezone.now() - timedelta(days=2))
    checkpoint(cast, 1)
    audit_and_checkpoint_active_projects()
    assert (Checkpoint.objects.count(), Audit.objects.count()) == (1, 0)
    for number in (2, 3):
        vote(stage, number, (cast.second, INCLUDE))
        audit_and_checkpoint_active_projects()
    daily = Checkpoint.objects.filter(identity__startswith="daily:")
    assert (daily.count(), Audit.objects.count()) == (2, 1)


@pytest.mark.parametrize("family", Family)
def test_the_audit_reports_and_repairs_a_wrong_tally(cast, stage, family):
    stage.tallies.filter(family=family, member_id=0).update(counts={"pool": 9})
    [found] = audit(cast.project.pk).mismatches
    assert (found["family"], found["stored"], found["recounted"]["pool"]) == (
        family,
        {"pool": 9},
        4,
    )
    assert assert_served(cast.owner) == {Origin.TALLY}


def test_only_the_reviewer_family_follows_a_wrong_stored_status_until_the_audit(cast, stage):
    stage.entries.update(status="partial")
    Tally.objects.all().delete()
    available = [
        family_figures(cast.third, family, Paging()).items[0].figures.available
        for family in (Family.MEMBERSHIP, Family.REVIEWER)
    ]
    assert available == [3, 4]
    assert audit(cast.project.pk).misaligned == 1
    run_jobs()
    assert (stage.entries.get().status, assert_served(cast.owner)) == ("included", {Origin.TALLY})
