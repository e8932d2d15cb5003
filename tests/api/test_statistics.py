from uuid import uuid4

import krippendorff
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from gleanery.core.statistics.counting import Family
from gleanery.models.jobs import Job, JobKind
from gleanery.services.access import locked
from gleanery.services.jobs.runner import run_job
from gleanery.services.stages.fences import start_bulk_job
from tests.cast import ApiClient, browser_of
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, vote


@pytest.fixture
def stage(cast):
    add_studies(cast.owner, 5)
    stage = screening_stage(cast.owner)
    for number, one, other in (
        (1, INCLUDE, INCLUDE),
        (2, EXCLUDE, EXCLUDE),
        (3, EXCLUDE, EXCLUDE),
        (4, INCLUDE, EXCLUDE),
    ):
        vote(stage, number, (cast.reviewer, one), (cast.second, other))
    vote(stage, 4, (cast.third, INCLUDE))
    return stage


@pytest.fixture
def admin(cast):
    return f"/api/admin/project-statistics/{cast.project.pk}"


@pytest.mark.parametrize("family", Family)
def test_a_rebuild_answers_with_its_finished_summary(cast, stage, admin, family):
    api, scopes = ApiClient(cast.admin), 5 if family.is_per_member else 1
    response = api.post(f"{admin}/{family}/rebuild")
    [checkpoint] = api.get(f"{cast.api}/statistics/checkpoints").json()["items"]
    assert response.status_code == 202
    assert response.json() == {
        "family": family,
        "forced": True,
        "scopes": scopes,
        "scopesPublished": scopes,
        "scopesCurrent": 0,
        "scopesStale": 0,
        "scopesAbsent": 0,
        "scopesContended": 0,
        "failures": [],
        "verified": True,
        "checkpointId": checkpoint["id"],
    }
    path = f"{cast.api}/statistics/{family}"
    now, then = (api.get(path, q).json()["items"] for q in ({}, {"checkpointId": checkpoint["id"]}))
    assert then == [row | {"origin": "checkpoint"} for row in now]


def test_a_partial_failure_or_a_switch_that_is_off_is_a_conflict(cast, stage, admin):
    api = ApiClient(cast.admin)
    with locked(cast.project.pk):
        start_bulk_job(cast.owner, JobKind.APPLY_CHANGE, [stage])
    response = api.post(f"{admin}/reviewer-screening/backfill")
    assert (response.status_code, response.json()["code"]) == (409, "STATISTICS_INCOMPLETE")
    assert response.json()["summary"]["scopesContended"] == 5
    api.put(f"{admin}/reviewer-screening/switch", {"enabled": False})
    assert (
        api.post(f"{admin}/reviewer-screening/backfill").json()["code"] == "STATISTICS_SWITCHED_OFF"
    )
    assert [each["state"] for each in api.get(admin).json()["families"]] == ["fenced"] * 2 + ["off"]


def test_an_instance_administrator_rebuilds_without_seeing_the_review(cast, stage, admin):
    cast.outsider.is_administrator = True
    cast.outsider.save()
    api = ApiClient(cast.outsider)
    assert api.post(f"{admin}/project-screening/backfill").status_code == 202
    assert api.post(f"{admin}/search/backfill").status_code == 404
    assert api.get(f"/api/admin/project-statistics/{uuid4()}").status_code == 404
    assert api.get(f"{cast.api}/statistics/project-screening").status_code == 404


def test_an_audit_is_one_job_that_an_instance_administrator_can_follow(cast, stage, admin):
    cast.outsider.is_administrator = True
    cast.outsider.save()
    api = ApiClient(cast.outsider)
    stage.tallies.filter(family=Family.REVIEWER, member_id=0).update(counts={"pool": 9})
    first, again = (api.post(f"{admin}/audit") for _ in range(2))
    assert (first.status_code, again.json()) == (202, first.json())
    assert api.get(admin).json()["lastAudit"] is None
    run_jobs()
    health = api.get(admin).json()
    assert (health["auditJob"]["id"], health["auditJob"]["state"]) == (
        first.json()["id"],
        "succeeded",
    )
    assert [each["stored"] for each in health["lastAudit"]["mismatches"]] == [{"pool": 9}]


def test_a_cancelled_audit_leaves_no_report(cast, stage, admin):
    api = ApiClient(cast.admin)
    api.post(f"{admin}/audit")
    api.post(f"{admin}/audit/cancel")
    run_jobs()
    health = api.get(admin).json()
    assert (health["auditJob"]["state"], health["lastAudit"]) == ("cancelled", None)
    assert "the audit was cancelled" in browser_of(cast.admin).get(f"{cast.pages}/statistics/").text


def test_a_rebuild_from_the_page_is_a_job_that_says_how_it_ended(cast, stage, admin):
    browser, panel = browser_of(cast.admin), f"{cast.pages}/statistics/"

    def after(*actions):
        for action in actions:
            browser.post(f"{panel}families/{Family.REVIEWER}/", {"action": action})
        run_job(Job.objects.latest("pk").pk)
        family = ApiClient(cast.admin).get(admin).json()["families"][-1]
        return family["state"], family["job"]["state"]

    stage.tallies.update(fresh=False)
    assert after("backfill", "backfill", "cancel") == ("stale", "cancelled")
    assert Job.objects.filter(kind=JobKind.RECOUNT_FAMILY).count() == 1
    assert after("rebuild") == ("fresh", "succeeded")
    with locked(cast.project.pk):
        start_bulk_job(cast.owner, JobKind.APPLY_CHANGE, [stage])
    assert after("backfill") == ("fenced", "failed")
    assert "the backfill did not finish. 5 scopes stayed untouched" in browser.get(panel).text


def test_agreement_matches_independent_libraries(cast, stage):
    api, path = ApiClient(cast.admin), f"{cast.api}/stages/{stage.pk}/agreement"
    found = api.get(path).json()
    alpha = krippendorff.alpha(
        value_counts=[(2, 0), (0, 2), (0, 2), (2, 1)], level_of_measurement="nominal"
    )
    assert (found["percent"]["value"], found["alpha"]["value"]) == (75, pytest.approx(alpha))
    most, same_verdict, _ = api.get(f"{path}/pairs").json()["items"]
    assert most["kappa"]["value"] == pytest.approx(cohens_kappa([[1, 1], [0, 2]]).kappa)
    assert (same_verdict["secondMemberId"], same_verdict["kappa"]) == (cast.third.pk, None)


def test_a_cursor_gives_each_event_once(cast, stage):
    api, path = ApiClient(cast.reviewer), f"{cast.api}/statistics/events"
    everything = api.get(path).json()
    first = api.get(path, {"limit": 4}).json()
    rest = api.get(path, {"after": first["cursor"]}).json()
    assert (first["hasMore"], first["items"] + rest["items"]) == (True, everything["items"])
    assert {each["memberId"] for each in everything["items"]} == {None, cast.reviewer.pk}


def test_a_rule_change_and_a_withdrawal_do_what_their_previews_say(cast, stage):
    api, path = ApiClient(cast.admin), f"{cast.api}/stages/{stage.pk}"
    assert api.patch(path, {"minDecisions": 3}).json()["code"] == "PREVIEW_OUTDATED"
    preview = api.post(f"{path}/preview", {"minDecisions": 3}).json()
    api.patch(path, {"minDecisions": 3, "preview": preview["token"]})
    assert api.get(f"{path}/progress").json()["totals"] == preview["effects"][0]["after"]

    preview = api.get(f"{path}/withdrawals/{cast.second.pk}").json()
    done = api.post(f"{path}/withdrawals/{cast.second.pk}", {"preview": preview["token"]})
    assert (preview["decisions"], done.json()) == (4, {"jobId": None})
    assert api.get(f"{path}/progress").json()["totals"] == preview["effects"][0]["after"]
