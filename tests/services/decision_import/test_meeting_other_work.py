"""Imports beside pilots, named sets, merges, missing reports and closed stages."""

import pytest
from django.utils import timezone

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.decision_import.choices import Choices
from gleanery.core.screening.rule import Preset
from gleanery.models.jobs import Job, JobKind
from gleanery.models.screening import Ruling
from gleanery.services.access import locked
from gleanery.services.allocation.editing import allocate
from gleanery.services.decision_import.drafts import choose
from gleanery.services.decision_import.undoing import undo_import
from gleanery.services.duplicates.merging import merge_studies, part_study
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved
from gleanery.services.jobs.runner import MAX_ATTEMPTS, run_job, sweep
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.stages.fences import start_bulk_job
from gleanery.services.statistics.auditing import audit
from tests.cast import ApiClient, browser_of
from tests.imports import FINAL, applied, decisions, finished, imported, member, outside, previewed
from tests.recounts import assert_served
from tests.reviews import add_studies, run_jobs, screening_stage

AL = {"Al": outside("Al")}


@pytest.fixture
def stage(cast):
    add_studies(cast.admin, 4)
    return screening_stage(cast.admin, Preset.DUAL_RECONCILED, reconciler_ids=[cast.admin.pk])


def rulings():
    return sorted(Ruling.objects.values_list("entry__study__number", "verdict"))


def assert_sound(admin):
    assert_served(admin)
    report = audit(admin.project_id)
    assert (report.mismatches, report.misaligned) == ([], 0)


def test_a_running_pilot_takes_decisions_but_no_final_verdict(cast, stage):
    table = "study,Al,Bo,Team\n1,1,1,1\n2,,,0\n"
    reviewers = {**AL, "Bo": member(cast.second), "Team": FINAL}
    early = previewed(cast.admin, stage, "study,Team\n1,1\n", reviewers)
    start_pilot(cast.admin, stage.pk, numbers=[1])
    assert applied(cast.admin, early).counts == {"overtaken": 1}

    batch = imported(cast.admin, stage, table, reviewers)
    assert (batch.counts, rulings()) == ({"new": 3, "in_pilot": 1}, [(2, "exclude")])
    assert batch.statuses["after"]["partial"] == 1
    assert_sound(cast.admin)
    end_pilot(cast.admin, stage.pk, 1)
    assert imported(cast.admin, stage, table, reviewers).counts == {"new": 1, "same": 3}


def test_an_imported_decision_counts_towards_a_named_set(cast, stage):
    allocate(cast.admin, stage.pk, cast.reviewer.pk, Terms(Kind.NAMED), [1, 2, 3])
    table = "study,Al,Bo,Cy,Team\n1,1,,1,\n2,1,1,,\n3,,,,0\n"
    reviewers = {**AL, "Bo": outside("Bo"), "Cy": member(cast.reviewer), "Team": FINAL}
    batch = imported(cast.admin, stage, table, reviewers)
    assert [batch.statuses["after"][s] for s in ("included", "partial", "excluded")] == [1, 1, 1]
    assert_sound(cast.admin)
    finished(undo_import(cast.admin, batch.pk))
    assert_sound(cast.admin)


def test_a_report_that_was_not_retrieved_takes_no_decision(cast, stage):
    early = previewed(cast.admin, stage, "study,Al\n1,1\n", AL)
    mark_not_retrieved(cast.admin, stage.pk, 1)
    assert applied(cast.admin, early).counts == {"overtaken": 1}
    assert previewed(cast.admin, stage, "study,Al\n1,1\n", AL).counts == {"not_in_pool": 1}


def test_decisions_follow_their_citation_out_of_a_wrong_merge(cast, stage):
    merge_studies(cast.admin, 1, 2)
    reviewers = {**AL, "Bo": outside("Bo"), "Team": FINAL}
    imported(cast.admin, stage, "study,Al,Bo,Team\n1,1,,\n2,,0,0\n", reviewers)
    late = previewed(cast.admin, stage, "study,Cy\n2,1\n", {"Cy": outside("Cy")})
    part_study(cast.admin, 2)
    run_jobs()
    assert applied(cast.admin, late).counts == {"overtaken": 1}
    assert [row[:3] for row in decisions()] == [(1, "Al", "include"), (2, "Bo", "exclude")]
    assert rulings() == [(2, "exclude")]
    assert_sound(cast.admin)


def test_the_preview_of_a_closed_stage_counts_the_studies_that_nobody_began(cast, stage):
    type(stage).objects.update(closed_through=2**31)
    audit(cast.project.pk)
    statuses = previewed(cast.admin, stage, "study,Al\n1,1\n", AL).statuses
    assert (statuses["before"]["unscreened"], statuses["after"]["unscreened"]) == (4, 3)


def test_a_final_verdict_with_no_decisions_under_it_is_shown_and_exported(cast, stage):
    imported(cast.admin, stage, "study,Team\n1,1\n2,0\n", {"Team": FINAL})
    assert_sound(cast.admin)
    client, pages = browser_of(cast.admin), f"{cast.pages}/stages/{stage.pk}"
    for path in ("progress/", "agreement/", "conflicts/?ruled=1", "conflicts/2/"):
        assert client.get(f"{pages}/{path}").status_code == 200, path
    exported = ApiClient(cast.admin).get(f"{cast.api}/exports/decisions.csv").getvalue()
    assert previewed(cast.admin, stage, exported, {"The team": FINAL}).counts == {"same": 2}


def test_a_preview_waits_however_long_another_change_holds_the_fence(cast, stage):
    batch = previewed(cast.admin, stage, "study,Al\n1,1\n", AL)
    job = choose(cast.admin, batch.pk, Choices(reviewers=AL, overwrite=True)).job
    with locked(cast.project.pk):
        start_bulk_job(cast.admin, JobKind.APPLY_CHANGE, [stage])
    for _ in range(MAX_ATTEMPTS + 1):
        run_job(job.pk)
        Job.objects.filter(pk=job.pk).update(lease_until=timezone.now())
        sweep()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("queued", 0)
    batch = finished(batch)
    assert (batch.state, batch.counts) == ("previewed", {"new": 1})
