"""Going through many items a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int = 200) -> Iterator[list[T]]:
    """The default suits ids that go into one query."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
