from uuid import uuid4

from tests.cast import browser_of
from tests.reports import awaited, make_every_report_a_job
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage, vote


def test_a_refused_form_comes_back_as_typed_beside_the_same_report(cast, monkeypatch):
    make_every_report_a_job(monkeypatch)
    browser = browser_of(cast.owner)
    sent_to = browser.get(f"{cast.pages}/settings/delete/")
    assert "Work it out again" in awaited(browser, sent_to).text
    refused = browser.post(sent_to["Location"], {"name": "Tset review"})
    assert 'value="Tset review"' in refused.text


def test_a_withdrawal_and_a_removal_each_lead_on_when_their_job_is_done(cast, monkeypatch):
    search, stage = add_studies(cast.owner, 2), screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    make_every_report_a_job(monkeypatch)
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
