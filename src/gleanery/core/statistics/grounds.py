"""Excluded studies by the reasons given, as the tallies keep them for the flow diagram."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

_PREFIX = "grounds "


class Grounds(NamedTuple):
    """They do not depend on the order of the stage's reasons, which can change."""

    leading: tuple[int, ...]
    """The ids of the ruling's reason, or else of those that most reviewers gave."""
    is_clear: bool
    """It is the ruling's, or nobody gave another."""

    @property
    def name(self) -> str:
        """Of its count."""
        return f"{_PREFIX}{self.is_clear:d} {' '.join(map(str, self.leading))}"

    def reported(self, reason_ids: Sequence[int]) -> int:
        """Given the stage's reasons in order of precedence. 0 for none."""
        return min(self.leading, key=reason_ids.index, default=0)


NO_GROUNDS = Grounds((), is_clear=False)
"""These have no count of their own: they are the rest of the excluded."""


def grounds_of(ruled: int | None, given: Iterable[int | None]) -> Grounds:
    """From the reason ids of a study's ruling and of its decisions."""
    if ruled:
        return Grounds((ruled,), is_clear=True)
    times = Counter(filter(None, given))
    most = max(times.values(), default=0)
    return Grounds(tuple(sorted(pk for pk in times if times[pk] == most)), len(times) == 1)


def studies_by_grounds(counts: Mapping[str, int]) -> Counter[Grounds]:
    found = Counter[Grounds]()
    for name, amount in counts.items():
        if name.startswith(_PREFIX):
            is_clear, *leading = map(int, name.removeprefix(_PREFIX).split())
            found[Grounds(tuple(leading), bool(is_clear))] = amount
    found[NO_GROUNDS] = counts.get("excluded", 0) - found.total()
    return found


def without_grounds(counts: Mapping[str, int]) -> dict[str, int]:
    return {name: amount for name, amount in counts.items() if not name.startswith(_PREFIX)}
