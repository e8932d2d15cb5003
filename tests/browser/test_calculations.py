"""The pages that wait for a job. No worker runs: each test says when the jobs do."""

import pytest
from playwright.sync_api import expect

from gleanery.core.screening.rule import Preset
from gleanery.models.jobs import Job, JobState
from gleanery.services.jobs.runner import run_job
from tests.browser.accessibility import assert_accessible
from tests.calculations import make_every_calculation_a_job
from tests.reviews import INCLUDE, add_studies, screening_stage, vote


@pytest.fixture
def stage(cast, monkeypatch):
    add_studies(cast.owner, 4)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    make_every_calculation_a_job(monkeypatch)
    return stage


def wait(page):
    """Runs no job that the page starts afterwards, since the test is to see it wait for that."""
    expect(page.get_by_role("progressbar", name="Under way")).to_be_visible()
    for job in list(Job.objects.filter(state=JobState.QUEUED).order_by("pk")):
        run_job(job.pk)


def test_a_large_stage_is_tested_and_closed_on_figures_that_still_hold(cast, stage, page_of):
    def close():
        page.get_by_label("Close it although").check()
        page.get_by_role("button", name="Close the stage").click()
        expect(page.get_by_role("heading", name="Closing the stage")).to_be_visible()
        wait(page)

    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/stages/{stage.pk}/close/")
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()

    page.goto(f"{cast.pages}/stages/{stage.pk}/close/")
    wait(page)
    expect(page.get_by_role("link", name="Work it out again")).to_be_visible()
    vote(stage, 2, (cast.reviewer, INCLUDE))
    close()
    expect(page.get_by_text("Nothing was closed.")).to_be_visible()
    wait(page)
    expect(page.get_by_role("link", name="Work it out again")).to_be_visible()
    expect(page.get_by_text("Nothing was closed.")).to_be_visible()
    close()
    expect(page.get_by_text("The stage is closed.")).to_be_visible()
    wait(page)
    expect(page.get_by_role("heading", name="This stage is closed")).to_be_visible()


def test_a_page_that_is_slow_to_come_is_not_asked_for_again(cast, stage, page_of):
    page, polls = page_of(cast.admin), []
    page.goto(f"{cast.pages}/stages/{stage.pk}/stopping/")
    # After a 204 the browser stays on the old page, as it does while a slow one loads.
    page.route("**/stopping/*", lambda route: route.fulfill(status=204))
    with page.expect_request("**/stopping/*"):
        wait(page)
    page.on("request", lambda request: polls.append(request.url))
    page.evaluate("htmx.ajax('GET', '/healthz', {source: 'form [hx-get]', swap: 'none'})")
    assert [url for url in polls if url.endswith("/healthz")] == []


def test_the_settings_keep_what_is_typed_while_their_preview_is_worked_out(cast, stage, page_of):
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/stages/{stage.pk}/settings/")
    page.get_by_label("Two reviewers").first.check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Cancel the preview")).to_be_visible()
    page.get_by_label("Instructions").fill("Typed meanwhile")
    wait(page)
    expect(page.get_by_role("row", name="Included 1 0")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Apply the change").click()
    expect(page.get_by_text("Saved the settings")).to_be_visible()
    stage.refresh_from_db()
    assert (stage.min_decisions, stage.instructions) == (2, "Typed meanwhile")
