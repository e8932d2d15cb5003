"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal

T = TypeVar("T")
U = TypeVar("U")
M = TypeVar("M", bound=Model)

_LAST_PAGE = 10**9
_PAST_ANY_NUMBER = 999_999_999


@dataclass(frozen=True, slots=True)
class Paging:
    page: int = 1
    page_size: int = 50

    def __post_init__(self) -> None:
        if not 1 <= self.page <= _LAST_PAGE:
            raise Refusal(Code.INVALID_INPUT, "Pages are numbered from 1.", field="page")
        if not 1 <= self.page_size <= limits.PAGE_SIZE:
            detail = f"A page holds between 1 and {limits.PAGE_SIZE:,} items."
            raise Refusal(Code.INVALID_INPUT, detail, field="page_size")

    @property
    def window(self) -> slice:
        return slice((self.page - 1) * self.page_size, self.page * self.page_size)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    total: int | None
    """None only for a long list that goes on well beyond this page."""
    page: int
    page_size: int

    @property
    def page_count(self) -> int | None:
        return None if self.total is None else max(1, -(-self.total // self.page_size))

    @property
    def has_next(self) -> bool:
        return self.total is None or self.page * self.page_size < self.total

    def map(self, convert: Callable[[T], U]) -> "Page[U]":
        return self.holding([convert(item) for item in self.items])

    def holding(self, items: list[U]) -> "Page[U]":
        return Page(items, self.total, self.page, self.page_size)


def page_of(rows: QuerySet[M, T] | Sequence[T], paging: Paging, *, total: int = -1) -> Page[T]:
    """Pass `total` where it is known without counting."""
    if total < 0:
        total = rows.count() if isinstance(rows, QuerySet) else len(rows)
    return Page(list(rows[paging.window]), total, paging.page, paging.page_size)


def long_page_of(rows: QuerySet[M, T], paging: Paging) -> Page[T]:
    """For a list that grows with the project, in the order of an index."""
    total = count_up_to(rows, paging.window.stop + limits.STUDIES_COUNTED)
    return Page(list(rows[paging.window]), total, paging.page, paging.page_size)


def count_up_to(rows: QuerySet[M, T], most: int) -> int | None:
    """None if there are more."""
    found = rows[: most + 1].count()
    return found if found <= most else None


@dataclass(frozen=True, slots=True)
class Place:
    """Where pages of studies are counted from: on from a number, or back from one."""

    after: int | None = None
    before: int | None = None
    count: bool = False
    """The total and a full page are wanted, whatever they cost."""

    def is_ahead(self, number: int) -> bool:
        return (self.after or 0) < number and (self.before is None or number < self.before)


START = Place()


@dataclass(frozen=True)
class Stretch(Page[T]):
    """A page of studies. It leads to its neighbours by number, so a late one is as quick."""

    numbers: list[int]
    previous_before: int | None
    next_after: int | None
    looked_to: int | None
    """The last number examined, if the search stopped there before the page was full."""

    @staticmethod
    def of(
        rows: Sequence[tuple[int, U]],
        paging: Paging,
        place: Place,
        total: int | None,
        looked_to: int | None = None,
    ) -> "Stretch[U]":
        """`rows` are numbers and items, from the page's start to past its end if there are more."""
        shown = sorted(rows[: paging.page_size], key=lambda row: row[0])
        numbers = [number for number, _ in shown]
        has_earlier = paging.page > 1 or bool(place.after)
        has_later = len(rows) > paging.page_size or looked_to is not None
        if place.before is not None:
            has_earlier, has_later = has_later, True
        if numbers:
            before, after = numbers[0], numbers[-1]
        elif paging.page == 1:
            before, after = (place.after or 0) + 1, max((place.before or 0) - 1, 0)
        else:
            # A page beyond either end leads to that end.
            before, after = _PAST_ANY_NUMBER, 0
        if looked_to is not None:
            before, after = (before, looked_to) if place.before is None else (looked_to, after)
        return Stretch(
            [item for _, item in shown],
            total,
            paging.page,
            paging.page_size,
            numbers,
            before if has_earlier else None,
            after if has_later else None,
            looked_to,
        )

    @property
    def page_count(self) -> int | None:
        return super().page_count if self.looked_to is None else None

    @property
    def has_next(self) -> bool:
        return self.next_after is not None

    def holding(self, items: list[U]) -> "Stretch[U]":
        return Stretch(**{**vars(self), "items": items})
