from uuid import uuid4

from gleanery.models.jobs import JobKind
from gleanery.services.jobs.runner import run_job
from gleanery.services.stages.fences import start_bulk_job
from tests.calculations import awaited, make_every_calculation_a_job
from tests.cast import browser_of
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage, vote


def test_a_refused_form_comes_back_as_typed_beside_the_same_calculation(cast, monkeypatch):
    make_every_calculation_a_job(monkeypatch)
    browser = browser_of(cast.owner)
    sent_to = browser.get(f"{cast.pages}/settings/delete/")
    assert "Work it out again" in awaited(browser, sent_to).text
    refused = browser.post(sent_to["Location"], {"name": "Tset review"})
    assert 'value="Tset review"' in refused.text


def test_a_refusal_that_has_passed_is_gone_when_its_page_is_reloaded(cast, monkeypatch):
    add_studies(cast.owner, 2)
    stage, browser = screening_stage(cast.owner), browser_of(cast.admin)
    make_every_calculation_a_job(monkeypatch)
    start_bulk_job(cast.owner, JobKind.APPLY_CHANGE, [stage])
    address = browser.get(f"{cast.pages}/stages/{stage.pk}/stopping/")["Location"]
    run_job(cast.project.jobs.get(kind=JobKind.CALCULATION).pk)
    assert "Try again in a minute" in browser.get(address).text
    run_jobs()
    assert "May screening stop?" in awaited(browser, browser.get(address)).text


def test_an_outdated_preview_is_not_shown_again_once_the_stage_counts_as_small(cast, monkeypatch):
    add_studies(cast.owner, 2)
    stage, browser = screening_stage(cast.owner), browser_of(cast.admin)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    with monkeypatch.context() as patch:
        make_every_calculation_a_job(patch)
        sent_to = browser.get(f"{cast.pages}/stages/{stage.pk}/withdraw/{cast.reviewer.pk}/")
        token = awaited(browser, sent_to).context["preview"].token
    vote(stage, 2, (cast.reviewer, INCLUDE))
    refused = browser.post(sent_to["Location"], {"preview": token, "operation_id": uuid4()})
    assert "Look at the preview again" in refused.text
    assert refused.context["preview"].decisions == 2


def test_a_withdrawal_and_a_removal_each_lead_on_when_their_job_is_done(cast, monkeypatch):
    search, stage = add_studies(cast.owner, 2), screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    make_every_calculation_a_job(monkeypatch)
    browser = browser_of(cast.admin)
    for path, preview, done in (
        (f"stages/{stage.pk}/withdraw/{cast.reviewer.pk}/", "preview", "Withdrew the decisions."),
        (f"searches/{search.pk}/remove/", "removal", "Removed the search."),
    ):
        address = f"{cast.pages}/{path}"
        token = awaited(browser, browser.get(address)).context[preview].token
        waiting = browser.post(address, {"preview": token, "operation_id": uuid4()})["Location"]
        assert "It goes on if you leave" in browser.get(waiting).text
        run_jobs()
        assert done in browser.get(waiting, follow=True).text
