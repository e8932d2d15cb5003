import csv
import io

import pytest

from gleanery.services.duplicates.merging import part_study
from gleanery.services.investigations.linking import link_reports, unlink_report
from gleanery.services.investigations.lookup import INVESTIGATIONS, investigation_of
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.studies.lookup import studies_in
from tests.calculations import awaited, make_every_calculation_a_job
from tests.cast import ApiClient
from tests.duplicates import merge
from tests.reviews import add_studies, run_jobs


@pytest.fixture
def searches(cast):
    """Studies 1 and 2 are linked, and so are 3 and 4. The first search holds only study 1."""
    found = [add_studies(cast.owner, count) for count in (1, 4)]
    link_reports(cast.reviewer, 1, 2)
    link_reports(cast.reviewer, 3, 4)
    return found


def linked(cast):
    """Each study's own look-up must find the same."""
    found = INVESTIGATIONS.ask(cast.reviewer).result
    one_by_one = {investigation_of(each) for each in studies_in(cast.project.pk)}
    assert sorted(each for each in one_by_one if each[1:]) == found
    return found


def test_companions_come_along_and_stay_together_when_the_one_between_leaves(cast, searches):
    link_reports(cast.reviewer, 2, 3)
    assert linked(cast) == [(1, 2, 3, 4)]
    for number in (2, 3):
        unlink_report(cast.reviewer, number)
    assert linked(cast) == [(1, 4)]
    unlink_report(cast.reviewer, 4)
    assert linked(cast) == []


def test_a_merge_joins_two_investigations_until_it_is_undone(cast, searches):
    merge(cast.owner, 2, 3)
    assert linked(cast) == [(1, 2, 4)]
    part_study(cast.owner, 3)
    assert linked(cast) == [(1, 2), (3, 4)]


@pytest.mark.parametrize(("is_merged", "expected"), [(False, [(3, 4)]), (True, [(2, 5), (3, 4)])])
def test_a_link_lasts_as_long_as_its_study_does(cast, searches, is_merged, expected):
    if is_merged:
        merge(cast.owner, 1, 5)
    token = preview_removal(cast.owner, searches[0].pk).token
    remove_search(cast.owner, searches[0].pk, preview=token)
    assert linked(cast) == expected
    run_jobs()
    assert linked(cast) == expected


def test_the_api_links_and_the_export_names_each_investigation(cast, searches):
    api, path = ApiClient(cast.reviewer), f"{cast.api}/studies/5/investigation"
    assert api.post(path, {"other": 5}).json()["code"] == "INVALID_INPUT"
    assert api.post(path, {"other": 4}).json() == {"investigation": 3, "reports": [3, 4, 5]}
    text = api.get(f"{cast.api}/exports/studies.csv").getvalue().decode("utf-8-sig")
    assert [row["investigation"] for row in csv.DictReader(io.StringIO(text))] == list("11333")


def test_with_many_links_the_list_is_worked_out_by_a_job(cast, searches, monkeypatch):
    make_every_calculation_a_job(monkeypatch)
    api = ApiClient(cast.reviewer)
    page = awaited(api, api.get(f"{cast.api}/investigations?page=2&pageSize=1")).json()
    assert (page["items"], page["total"]) == ([{"investigation": 3, "reports": [3, 4]}], 2)
