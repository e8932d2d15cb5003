import pytest
from django.utils import timezone

from gleanery.core import limits
from gleanery.models.duplicates import PairState, StudyPair
from gleanery.services.duplicates.groups import list_merged
from gleanery.services.duplicates.pairs import list_pairs
from gleanery.services.paging import Paging
from gleanery.services.projects.lifecycle import create_project
from tests.cast import ApiClient, browser_of
from tests.duplicates import merge, numbers_of
from tests.reviews import add_studies


@pytest.fixture
def queue(cast, monkeypatch):
    """Study 1 is paired with each of 2 to 7, more alike as they go, and 7 has been put off."""
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 2)
    first, *others = add_studies(cast.owner, 7).studies.order_by("number")
    for each in others:
        pair = StudyPair.objects.create(
            project=cast.project, first=first, second=each, score=each.number / 10
        )
    StudyPair.objects.filter(pk=pair.pk).update(judged_at=timezone.now())


def test_a_long_queue_gives_its_total_once_its_end_is_near(cast, queue):
    pages = [list_pairs(cast.owner, PairState.OPEN, Paging(n, 2)) for n in (1, 2, 3)]
    assert [(numbers_of(each.items), each.total, each.has_next) for each in pages] == [
        ([(1, 6), (1, 5)], None, True),
        ([(1, 4), (1, 3)], 6, True),
        ([(1, 2), (1, 7)], 6, False),
    ]


def test_pairs_that_were_not_counted_are_never_shown_as_none_or_as_a_number(cast, queue):
    api = ApiClient(cast.owner)
    assert api.get(f"{cast.api}/duplicates").json()["doubtful"] is None
    page = api.get(f"{cast.api}/duplicates/pairs?pageSize=1").json()
    assert (page["total"], page["pageCount"]) == (None, None)
    browser = browser_of(cast.owner)
    assert "Check thousands of possible duplicates" in browser.get(f"{cast.pages}/").text
    search = browser.get(f"{cast.pages}/searches/{cast.project.searches.get().pk}/")
    assert "Check thousands of possible duplicates" in search.text
    assert 'To check <span class="badge">thousands' in browser.get(f"{cast.pages}/duplicates/").text


def test_the_merged_list_holds_each_head_once_and_none_of_another_project(cast):
    other = create_project(cast.outsider, name="Other")
    for admin, count in ((cast.owner, 3), (other, 2), (cast.owner, 2)):
        add_studies(admin, count)
    merge(other, 1, 2)
    for pair in ((4, 5), (1, 2), (1, 3)):
        merge(cast.owner, *pair)
    page = list_merged(cast.owner, Paging())
    assert ([each.study.number for each in page.items], page.total) == ([1, 4], 2)
