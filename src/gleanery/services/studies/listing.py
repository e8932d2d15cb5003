"""A page of the selected studies, read without a pass over the project.

If an index narrows the selection to a few studies, only those are tested. Otherwise a walk in order
of number stops when the page is full, or when it has examined as many studies as one request may.
"""

from dataclasses import replace

from django.db.models import Q, QuerySet

from gleanery.core import limits
from gleanery.core.batching import batched
from gleanery.core.errors import Code, Refusal
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.services.paging import START, Paging, Place, Stretch
from gleanery.services.studies.ground import Ground, ground_of, parts_of
from gleanery.services.studies.lookup import published_searches
from gleanery.services.studies.narrowing import kept_total, likely_left, narrowed, strays_of
from gleanery.services.studies.selection import Selection, Sieve, sieve_of
from gleanery.services.studies.text_index import is_matching_among

_Rows = list[tuple[int, int]]
"""Numbers and ids."""


def selected_ids(actor: Member, selection: Selection, paging: Paging, place: Place) -> Stretch[int]:
    """Unless `place` asks for a count, its total may be unknown and its page may stop short."""
    sieve = sieve_of(actor, selection)
    searches = list(
        published_searches(actor.project_id).only("first_number", "record_count", "merged_count")
    )
    ground = ground_of(searches)
    total: int | None = sum(each.study_count for each in searches)
    if selection != Selection():
        if ground.last - ground.first < limits.STUDIES_COUNTED:
            return _all_of(list(_found(actor, sieve, Q())), paging, place)
        if (few := narrowed(actor, selection, sieve, limits.STUDIES_COUNTED)) is not None:
            return _all_of(_among(actor, sieve, few), paging, place)
        total = kept_total(actor, selection, sieve)
        if (rows := _all_that_is_left(actor, sieve, total)) is not None:
            return _all_of(rows, paging, place)
        if sieve.search and (strays := strays_of(sieve.search)) is not None:
            ground = replace(ground_of([sieve.search]), others=strays)
            if selection == Selection(search_id=sieve.search.pk):
                total = sieve.search.study_count + len(strays)
    if total is None and place.count:
        total = _found(actor, sieve, Q()).count()
    page = _walked(actor, selection, sieve, ground, paging, place)
    return page if total is None else replace(page, total=total)


def _all_that_is_left(actor: Member, sieve: Sieve, total: int | None) -> _Rows | None:
    """No index lists what is left to do, but a kept total tells when all of it has been found."""
    if sieve.stage is None or total is None or total > limits.STUDIES_COUNTED:
        return None
    rows = _among(actor, sieve, likely_left(sieve.stage))
    return rows if len(rows) == total else None


def _walked(
    actor: Member, selection: Selection, sieve: Sieve, ground: Ground, paging: Paging, place: Place
) -> Stretch[int]:
    # Words alone are found through their index, however far on they lie.
    is_unbounded = place.count or replace(selection, q="") == Selection()
    near, end = (ground, None) if is_unbounded else ground.within_reach(place)
    rows = _walk(actor, sieve, near, paging if end is None else replace(paging, page=1), place)
    if end is not None and len(rows) <= paging.page_size:
        if (some := narrowed(actor, selection, sieve, limits.STUDIES_EXAMINED)) is not None:
            return _all_of(_among(actor, sieve, some), paging, place)
        _require_first_page(paging)
        return Stretch.of(rows, paging, place, None, end)
    if end is not None and paging.page > 1:
        rows = _walk(actor, sieve, ground, paging, place)
    is_last = len(rows) <= paging.page_size and (rows or paging.page == 1)
    total = paging.window.start + len(rows) if is_last and place == START else None
    return Stretch.of(rows, paging, place, total)


def _require_first_page(paging: Paging) -> None:
    """After a first page that stopped short, a second would leave out the studies between them."""
    if paging.page > 1:
        detail = "Few studies match, so pages may be short. Go on with `after`, or add `count`."
        raise Refusal(Code.INVALID_INPUT, detail, field="page")


def _walk(actor: Member, sieve: Sieve, ground: Ground, paging: Paging, place: Place) -> _Rows:
    rows: _Rows = []
    skip, wanted = paging.window.start, paging.page_size + 1
    for part in parts_of(ground, place):
        found = _found(actor, sieve, part)
        found = found if place.before is None else found.reverse()
        taken = list(found[skip : skip + wanted - len(rows)])
        skip = skip - found[:skip].count() if skip and not taken else 0
        rows += taken
        if len(rows) == wanted:
            break
    return rows


def _found(actor: Member, sieve: Sieve, part: Q) -> QuerySet[Study, tuple[int, int]]:
    studies = sieve.studies.filter(part)
    if sieve.terms:
        among = Study.objects.filter(part, project_id=actor.project_id)
        studies = studies.filter(is_matching_among(sieve.terms, among))
    return studies.order_by("number").values_list("number", "pk")


def _among(actor: Member, sieve: Sieve, numbers: list[int]) -> _Rows:
    """A search for words names each number five times, and SQLite may take only 32,766."""
    batches = batched(sorted(set(numbers)), limits.STUDIES_COUNTED)
    return [row for batch in batches for row in _found(actor, sieve, Q(number__in=batch))]


def _all_of(rows: _Rows, paging: Paging, place: Place) -> Stretch[int]:
    ahead = [row for row in rows if place.is_ahead(row[0])]
    ahead = ahead if place.before is None else ahead[::-1]
    return Stretch.of(ahead[paging.window.start :], paging, place, len(rows))
