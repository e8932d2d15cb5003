"""Studies by the decisions on them, as the tallies keep them for agreement and for reporting."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from gleanery.core.screening.rule import SETTLED, Rule, Status

_PREFIX = "votes "


class Votes(NamedTuple):
    includes: int
    excludes: int
    held: bool
    is_ruled: bool

    @property
    def name(self) -> str:
        """Of its count."""
        return f"{_PREFIX}{self.includes} {self.excludes} {self.held:d} {self.is_ruled:d}"

    @property
    def decisions(self) -> int:
        return self.includes + self.excludes

    def status(self, rule: Rule) -> Status:
        """Rulings aside."""
        return rule.status(self.includes, self.excludes, held=self.held)

    def is_settled(self, rule: Rule) -> bool:
        return self.is_ruled or self.status(rule) in SETTLED


def studies_by_votes(counts: Mapping[str, int]) -> Counter[Votes]:
    found = Counter[Votes]()
    for name in sorted(counts):
        if name.startswith(_PREFIX):
            includes, excludes, held, is_ruled = map(int, name.removeprefix(_PREFIX).split())
            found[Votes(includes, excludes, bool(held), bool(is_ruled))] = counts[name]
    return found
