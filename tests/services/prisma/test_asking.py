"""A large project's diagram is worked out by a job, and is the same."""

from uuid import uuid4

import pytest

from gleanery.core import limits
from gleanery.models.screening import Ruling
from gleanery.services.investigations.linking import link_reports
from gleanery.services.paging import Paging
from gleanery.services.prisma.asking import BEHIND, DIAGRAM, METHODS
from gleanery.services.prisma.counting import diagram_of
from tests.calculations import assert_same_both_ways, awaited, by_job, make_every_calculation_a_job
from tests.cast import ApiClient, browser_of
from tests.reviews import EXCLUDE, INCLUDE, vote


@pytest.fixture(autouse=True)
def _linked(cast, full_text):
    for number, choice in ((1, INCLUDE), (2, INCLUDE), (3, EXCLUDE)):
        vote(full_text, number, (cast.reviewer, choice), (cast.second, choice))
    link_reports(cast.reviewer, 1, 2)


def test_a_job_gives_the_same_diagram_list_and_paragraph(cast):
    assert by_job(DIAGRAM, cast.owner).flow == diagram_of(cast.owner).flow
    assert_same_both_ways(BEHIND, cast.owner, "reports-included", Paging())
    assert_same_both_ways(METHODS, cast.owner)


def test_it_is_the_links_and_not_the_studies_that_make_it_a_job(cast, monkeypatch):
    monkeypatch.setattr(limits, "CALCULATION_ROWS_IN_A_REQUEST", 10)
    api = ApiClient(cast.reviewer)
    assert api.get(f"{cast.api}/prisma").status_code == 200
    link_reports(cast.reviewer, 1, 3)
    assert api.get(f"{cast.api}/prisma").status_code == 202


def test_imported_final_verdicts_count_towards_making_the_paragraph_a_job(cast, full_text):
    before = METHODS.size(cast.owner)
    entry = full_text.entries.get(study__number=3)
    Ruling.objects.create(
        stage=full_text,
        entry=entry,
        member=cast.owner,
        verdict=EXCLUDE.verdict,
        operation_id=uuid4(),
        imported=True,
    )
    assert METHODS.size(cast.owner) == before + 1


def test_each_route_waits_for_the_job_and_then_answers_as_before(cast, monkeypatch):
    api, paths = ApiClient(cast.owner), ("", "/diagram.csv", "/counts/reports-included", "/methods")
    at_once = [api.get(f"{cast.api}/prisma{path}").getvalue() for path in paths]
    make_every_calculation_a_job(monkeypatch)
    later = [awaited(api, api.get(f"{cast.api}/prisma{path}")).getvalue() for path in paths]
    assert later == at_once


def test_a_download_leads_to_the_diagram_whose_own_links_give_what_it_shows(cast, monkeypatch):
    make_every_calculation_a_job(monkeypatch)
    browser, file = browser_of(cast.owner), f"{cast.pages}/prisma/diagram.csv"
    sent_on = browser.get(file)
    link = f"{file}?{sent_on['Location'].partition('?')[2]}"
    assert f'href="{link}"' in awaited(browser, sent_on).text
    assert b"Studies included in review" in browser.get(link).getvalue()


def test_a_job_lists_nothing_for_a_reviewer_that_the_request_would_not(cast, monkeypatch):
    make_every_calculation_a_job(monkeypatch)
    api = ApiClient(cast.reviewer)
    assert awaited(api, api.get(f"{cast.api}/prisma/counts/reports-included")).status_code == 403
