import random
from dataclasses import replace

import pytest
from django.db import connection

from gleanery.core import limits
from gleanery.core.citations.record import Record
from gleanery.core.errors import Code
from gleanery.core.screening.rule import Preset, Status
from gleanery.core.statistics.counting import Family
from gleanery.models.stages import Stage
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved
from gleanery.services.paging import Paging, Place
from gleanery.services.projects.lifecycle import create_project
from gleanery.services.screening.serving import next_studies, skip_study
from gleanery.services.statistics.administering import switch_family
from gleanery.services.studies.listing import selected_ids
from gleanery.services.studies.selection import OwnWork, Selection, selected
from gleanery.services.study_updates.correcting import correct_study
from tests.cast import ApiClient, browser_of
from tests.duplicates import merge
from tests.refusals import refused
from tests.reviews import (
    EXCLUDE,
    INCLUDE,
    add_records,
    add_studies,
    annotation_stage,
    screening_stage,
    vote,
)


@pytest.fixture
def choices(cast):
    """A review of 36 records with work of every kind, and the values to try for each filter."""
    records = [
        Record(title=f"Study {n} of {'mice' if n % 9 == 0 else 'rats'}", year=2000 + n % 12)
        for n in range(1, 37)
    ]
    add_records(create_project(cast.outsider, name="Elsewhere"), records[:9])
    searches = [
        add_records(cast.owner, records[start:end]).pk
        for start, end in ((0, 14), (14, 34), (34, 36))
    ]
    titles = screening_stage(cast.owner)
    texts = screening_stage(cast.owner, Preset.SINGLE, name="Texts", fed_by_id=titles.pk)
    extraction = annotation_stage(cast.owner)
    for number, other in ((2, 20), (2, 21), (16, 17), (30, 35)):
        merge(cast.owner, number, other)
    correct_study(cast.owner, 5, {"title": "Mice", "year": 1990}, replaces={})
    for number in (1, 3, 4, 9, 15, 18, 22, 33):
        vote(titles, number, (cast.owner, INCLUDE), (cast.second, INCLUDE))
    vote(titles, 6, (cast.owner, EXCLUDE), (cast.second, INCLUDE))
    vote(titles, 7, (cast.owner, EXCLUDE))
    vote(texts, 4, (cast.owner, EXCLUDE))
    skip_study(cast.owner, titles.pk, 8)
    for stage, number in ((titles, 7), (texts, 9), (extraction, 10)):
        mark_not_retrieved(cast.owner, stage.pk, number)
    screening = [
        {"stage_id": stage.pk, **each}
        for stage in (titles, texts)
        for each in (
            {},
            *({"status": status} for status in Status),
            *({"mine": work} for work in OwnWork),
            {"status": Status.INCLUDED, "mine": OwnWork.INCLUDE},
        )
    ]
    return [
        [*screening, {"stage_id": extraction.pk}],
        [{"q": q} for q in ("rats", "mice", "mic*", "of", "zebra", "#21")],
        [{"search_id": pk} for pk in searches],
        [{"year_from": 2002}, {"year_to": 2000}, {"year_from": 2003, "year_to": 2009}],
        [{"without_pdf": True}, {"numbers": (36, 20, 2, 4)}],
    ]


@pytest.mark.parametrize(("counted", "examined"), [(1, 14), (6, 99), (3, 9)])
def test_pages_in_either_direction_add_up_to_the_selection(
    cast, choices, counted, examined, monkeypatch
):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", counted)
    monkeypatch.setattr(limits, "STUDIES_EXAMINED", examined)
    chance = random.Random(counted)
    mixed = [
        {
            name: value
            for each in chance.sample(choices, 2)
            for name, value in chance.choice(each).items()
        }
        for _ in range(25)
    ]
    for parts in ({}, *(each for values in choices for each in values), *mixed):
        selection = Selection(**parts)
        expected = list(selected(cast.owner, selection).values_list("number", flat=True))

        def page(number=1, selection=selection, **place):
            return selected_ids(cast.owner, selection, Paging(number, 11), Place(**place))

        onwards = [page()]
        while onwards[-1].next_after:
            onwards.append(page(after=onwards[-1].next_after))
        back = [page(before=99)]
        while back[0].previous_before:
            back.insert(0, page(before=back[0].previous_before))
        for pages in (onwards, back):
            assert [number for each in pages for number in each.numbers] == expected, parts
            assert {each.total for each in pages} <= {None, len(expected)}, parts
        if onwards[0].looked_to:
            with refused(Code.INVALID_INPUT, "pages may be short"):
                page(3)
        else:
            third = page(3)
            assert third.numbers == expected[22:], parts
            assert third.total in (None, len(expected)), parts
        second = page(2, count=True)
        assert (second.numbers, second.total) == (expected[11:22], len(expected)), parts


def test_a_total_that_is_kept_costs_no_count_and_a_stale_one_is_not_given(cast, monkeypatch):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 2)
    search, stage = add_studies(cast.owner, 9), screening_stage(cast.owner, Preset.SINGLE)
    for number in range(1, 5):
        vote(stage, number, (cast.owner, INCLUDE))
    pool = Selection(stage_id=stage.pk)
    selections = [
        Selection(search_id=search.pk),
        pool,
        replace(pool, status=Status.INCLUDED),
        replace(pool, mine=OwnWork.UNDECIDED),
        Selection(q="study"),
    ]

    def totals():
        return [selected_ids(cast.owner, each, Paging(1, 2), Place()).total for each in selections]

    assert totals() == [9, 9, 4, 5, None]
    switch_family(cast.owner, Family.PROJECT, enabled=False)
    assert totals() == [9, None, None, None, None]


def test_a_late_page_of_a_wide_filter_takes_a_fixed_number_of_queries(
    cast, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 4)
    add_studies(cast.owner, 30)
    selection = Selection(q="study", year_from=2020, stage_id=screening_stage(cast.owner).pk)
    with django_assert_num_queries(6):
        page = selected_ids(cast.owner, selection, Paging(1, 3), Place(after=20))
    assert (page.numbers, page.previous_before, page.next_after) == ([21, 22, 23], 21, 23)


def test_the_api_leads_from_page_to_page_and_counts_when_asked(cast, monkeypatch):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 2)
    add_studies(cast.owner, 5)
    root, stage = f"/api/projects/{cast.project.pk}", screening_stage(cast.owner)
    for path in ("studies?q=study&", f"stages/{stage.pk}/missing-pdfs?"):

        def read(query, path=path):
            page = ApiClient(cast.reviewer).get(f"{root}/{path}pageSize=3{query}").json()
            numbers = [each["number"] for each in page["items"]]
            return numbers, page["total"], page["pageCount"], page["nextAfter"]

        assert read("") == ([1, 2, 3], None, None, 3)
        assert read("&after=3&count=true") == ([4, 5], 5, 2, None)


def test_a_long_list_offers_to_count_itself_and_links_to_its_neighbours(cast, monkeypatch):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 2)
    add_studies(cast.owner, 55)
    screening_stage(cast.owner)
    root, browser = f"/projects/{cast.project.pk}", browser_of(cast.reviewer)
    for path in ("studies/?q=study&", f"stages/{Stage.objects.get().pk}/missing/?"):
        first, last = (
            browser.get(f"{root}/{path}{each}").text for each in ("", "after=50&count=1")
        )
        assert ("Count them" in first, 'after=50">Next' in first) == (True, True)
        assert ("55 studies" in last, 'before=51">Previous' in last) == (True, True)


def test_a_page_that_stops_short_says_so_and_leads_on(cast, monkeypatch):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 2)
    monkeypatch.setattr(limits, "STUDIES_EXAMINED", 3)
    add_studies(cast.owner, 5)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    for number in range(1, 5):
        vote(stage, number, (cast.reviewer, INCLUDE))
    path = f"{cast.api}/studies?stageId={stage.pk}&mine=undecided"
    page = ApiClient(cast.reviewer).get(path).json()
    assert [page[key] for key in ("items", "total", "pageCount", "nextAfter")] == [[], 1, None, 3]

    path, browser = (
        f"{cast.pages}/studies/?stage_id={stage.pk}&mine=undecided",
        browser_of(cast.reviewer),
    )
    first, further, whole = (browser.get(path + each).text for each in ("", "&after=3", "&count=1"))
    assert ('after=3">Look further' in first, "no more studies" in first) == (True, False)
    assert [("#5 " in each, "Look further" in each) for each in (further, whole)] == [
        (True, False)
    ] * 2


def test_near_the_end_of_a_stage_what_is_left_comes_whole_on_the_first_page(cast, monkeypatch):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 2)
    monkeypatch.setattr(limits, "STUDIES_EXAMINED", 2)
    add_studies(cast.owner, 6)
    stage = screening_stage(cast.owner)
    next_studies(cast.second, stage.pk)
    for number in range(1, 5):
        vote(stage, number, (cast.owner, INCLUDE), (cast.second, INCLUDE))
    vote(stage, 5, (cast.second, INCLUDE))
    for left, numbers in (
        ({"status": Status.UNSCREENED}, [6]),
        ({"mine": OwnWork.UNDECIDED}, [5, 6]),
    ):
        page = selected_ids(cast.owner, Selection(stage_id=stage.pk, **left), Paging(), Place())
        assert (page.numbers, page.total, page.next_after) == (numbers, len(numbers), None)


def test_many_candidates_do_not_go_into_one_statement(cast, monkeypatch):
    # In about the proportion of the real bounds to SQLite's default of 32,766 parameters.
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 4)
    monkeypatch.setattr(limits, "STUDIES_EXAMINED", 40)
    titles = [f"Study {n} of {'mice' if n > 45 else 'rats'}" for n in range(1, 81)]
    add_records(cast.owner, [Record(title=each, year=2020) for each in titles])
    sizes = []

    def measured(execute, sql, parameters, *rest):
        sizes.append(len(parameters or ()))
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(measured):
        page = selected_ids(cast.owner, Selection(q="mice", year_from=2020), Paging(), Place())
    assert 0 < max(sizes) <= 65
    assert (page.numbers, page.total) == ([*range(46, 81)], 35)
