"""A page of the selected studies, read without a pass over the project.

If an index narrows the selection to a few studies, only those are tested. If none does, every
filter is met by many, so a walk in order of number soon fills the page, and stops there.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from gleanery.core import limits
from gleanery.models.projects import Member
from gleanery.models.studies import Search, Study
from gleanery.services.paging import START, Paging, Place, Stretch
from gleanery.services.studies.lookup import published_searches
from gleanery.services.studies.narrowing import kept_total, narrowed, strays_of
from gleanery.services.studies.selection import Selection, Sieve, sieve_of
from gleanery.services.studies.text_index import is_matching_among

_WIDENING = 8


@dataclass(frozen=True, slots=True)
class _Ground:
    """Where the selected studies can be: in a range of numbers, or among some outside it."""

    first: int
    last: int
    others: list[int]


def selected_ids(actor: Member, selection: Selection, paging: Paging, place: Place) -> Stretch[int]:
    """Its total is unknown where only a pass would give it, unless `place` asks for one."""
    sieve = sieve_of(actor, selection)
    searches = list(
        published_searches(actor.project_id).only("first_number", "record_count", "merged_count")
    )
    ground = _ground_of(searches)
    total: int | None = sum(each.study_count for each in searches)
    if selection != Selection():
        if ground.last - ground.first < limits.STUDIES_COUNTED:
            return _all_of(_found(actor, sieve, Q()), paging, place)
        few = narrowed(actor, selection, sieve)
        if few == []:
            return Stretch.of([], paging, place, 0)
        if few:
            return _all_of(_found(actor, sieve, Q(number__in=few)), paging, place)
        total = kept_total(actor, selection, sieve)
        if sieve.search and (strays := strays_of(sieve.search)) is not None:
            ground = replace(_ground_of([sieve.search]), others=strays)
            if selection == Selection(search_id=sieve.search.pk):
                total = sieve.search.study_count + len(strays)
    if total is None and place.count:
        total = _found(actor, sieve, Q()).count()
    rows = _walk(actor, sieve, ground, paging, place)
    is_last = len(rows) <= paging.page_size and (rows or paging.page == 1)
    if total is None and is_last and place == START:
        total = paging.window.start + len(rows)
    return Stretch.of(rows, paging, place, total)


def _walk(
    actor: Member, sieve: Sieve, ground: _Ground, paging: Paging, place: Place
) -> list[tuple[int, int]]:
    rows: list[tuple[int, int]] = []
    skip, wanted = paging.window.start, paging.page_size + 1
    for part in _parts(ground, place):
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


def _all_of(found: QuerySet[Study, tuple[int, int]], paging: Paging, place: Place) -> Stretch[int]:
    rows = list(found)
    ahead = [row for row in rows if place.is_ahead(row[0])]
    ahead = ahead if place.before is None else ahead[::-1]
    return Stretch.of(ahead[paging.window.start :], paging, place, len(rows))


def _ground_of(searches: list[Search]) -> _Ground:
    first = min((each.first_number for each in searches), default=1)
    last = max((each.first_number + each.record_count - 1 for each in searches), default=0)
    return _Ground(first, last, [])


def _parts(ground: _Ground, place: Place) -> Iterator[Q]:
    """Conditions on the number, in the order of the walk. Each range is wider than the last."""
    others = [number for number in ground.others if place.is_ahead(number)]
    lower = [number for number in others if number < ground.first]
    higher = [number for number in others if number > ground.last]
    is_backwards = place.before is not None
    nearer, further = (higher, lower) if is_backwards else (lower, higher)
    if nearer:
        yield Q(number__in=nearer)
    first = max(ground.first, (place.after or 0) + 1)
    last = ground.last if place.before is None else min(ground.last, place.before - 1)
    width = limits.STUDIES_COUNTED
    while first <= last:
        if is_backwards:
            yield Q(number__range=(max(first, last - width + 1), last))
            last -= width
        else:
            yield Q(number__range=(first, min(last, first + width - 1)))
            first += width
        width *= _WIDENING
    if further:
        yield Q(number__in=further)
