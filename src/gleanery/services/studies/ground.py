"""The numbers that a walk for a page of studies goes through."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q

from gleanery.core import limits
from gleanery.models.studies import Search
from gleanery.services.paging import Place

_WIDENING = 8


@dataclass(frozen=True, slots=True)
class Ground:
    """Where the selected studies can be: in some searches, or among some numbers outside them."""

    spans: list[range]
    others: list[int]

    @property
    def first(self) -> int:
        return self.spans[0].start if self.spans else 1

    @property
    def last(self) -> int:
        return self.spans[-1].stop - 1 if self.spans else 0

    def within_reach(self, place: Place) -> "tuple[Ground, int | None]":
        """As much as one request examines and, unless that is all, the number that it ends on."""
        left, before = limits.STUDIES_EXAMINED, place.before
        for span in self.spans if before is None else self.spans[::-1]:
            if before is None:
                ahead = range(max(span.start, (place.after or 0) + 1), span.stop)
            else:
                ahead = range(span.start, min(span.stop, before))[::-1]
            if len(ahead) > left:
                end = ahead[left] - ahead.step
                near = range(self.first, end + 1) if before is None else range(end, self.last + 1)
                others = [each for each in self.others if (each < end) == (before is None)]
                return Ground([near], others), end
            left -= len(ahead)
        return self, None


def ground_of(searches: list[Search]) -> Ground:
    starts = sorted((each.first_number, each.record_count) for each in searches)
    return Ground([range(first, first + size) for first, size in starts if size], [])


def parts_of(ground: Ground, place: Place) -> Iterator[Q]:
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
