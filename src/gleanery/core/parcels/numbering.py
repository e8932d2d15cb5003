"""Integer ids in a parcel: each table's rows count from 1, in the order of their ids."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable

GONE = 0
"""Stands in JSON for a row that has been deleted. No table has this id."""


class Numbering:
    """Keeps only the runs of consecutive ids, of which an import of any size makes few."""

    def __init__(self, ascending_ids: Iterable[int]) -> None:
        self._firsts, self._earlier = array("q"), array("q")
        count, following = 0, None
        for pk in ascending_ids:
            if pk != following:
                self._firsts.append(pk)
                self._earlier.append(count)
            count, following = count + 1, pk + 1
        self._earlier.append(count)

    def number(self, pk: int) -> int:
        run = bisect_right(self._firsts, pk) - 1
        if run < 0:
            return GONE
        number = self._earlier[run] + pk - self._firsts[run] + 1
        return number if number <= self._earlier[run + 1] else GONE

    def count_through(self, pk: int) -> int:
        return self.number(pk) or self._earlier[bisect_right(self._firsts, pk)]
