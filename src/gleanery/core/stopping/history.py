"""A stage's screening, as the stopping test needs it, and the choice of what to test for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Status

_CURVE_POINTS = 400


@dataclass(frozen=True, slots=True)
class Aim:
    """Both are percentages."""

    recall_target: int = 95
    confidence: int = 95

    def __post_init__(self) -> None:
        for field, most in (("recall_target", 100), ("confidence", 99)):
            if not 50 <= getattr(self, field) <= most:
                detail = f"Give the {field.replace('_', ' ')} as a percentage from 50 to {most}."
                raise Refusal(Code.INVALID_INPUT, detail, field=field)

    def misses_that_fail(self, found: int) -> int:
        """The fewest missed includes that would put recall below the target."""
        return found * 100 // self.recall_target + 1 - found

    @property
    def level(self) -> float:
        return (100 - self.confidence) / 100

    def is_met_by(self, p_value: float) -> bool:
        return p_value < self.level


class Step(NamedTuple):
    """A study that somebody has begun."""

    status: Status
    is_drawn: bool
    """The queue served it for its first decision."""
    is_recent: bool
    """It was begun after the pool last grew."""
    is_in_present_order: bool = True
    """It was begun after prioritising was last switched on or off."""


class Point(NamedTuple):
    screened: int
    included: int


@dataclass(frozen=True)
class History:
    steps: Sequence[Step]
    """In the order of their first decisions."""
    pool: int
    passed_over: int = 0
    """Of the studies not begun, those skipped or kept for someone. No draw speaks for them."""
    is_ranked: bool = False
    """Of the present order."""

    def count(self, status: Status) -> int:
        return self._counts[status]

    @property
    def unknown(self) -> int:
        """The studies that are neither included nor excluded."""
        return self.pool - self.count(Status.INCLUDED) - self.count(Status.EXCLUDED)

    @cached_property
    def _counts(self) -> Counter[Status]:
        return Counter(map(attrgetter("status"), self.steps))

    def curve(self) -> list[Point]:
        """Exact at each point: the start, the end, and the includes, thinned out if many."""
        included = Status.INCLUDED
        places = [n for n, step in enumerate(self.steps, 1) if step.status is included]
        shown = range(len(places), 0, -(len(places) // _CURVE_POINTS + 1))[::-1]
        points = [Point(places[found - 1], found) for found in shown]
        return list(dict.fromkeys([Point(0, 0), *points, Point(len(self.steps), len(places))]))


@dataclass(frozen=True, slots=True)
class Evidence:
    aim: Aim
    pool: int
    included: int
    excluded: int
    unsettled: int
    passed_over: int
    sampled: int
    """The studies that the test could take as its sample."""
    ranking_works: bool
    """The stage is prioritised, and has shown that it finds includes sooner than chance."""
    p_value: float
    most_missed: int
    """The most includes, beyond those found, that it cannot rule out at this confidence."""

    @property
    def screened(self) -> int:
        return self.included + self.excluded + self.unsettled

    @property
    def left(self) -> int:
        return self.pool - self.screened

    @property
    def is_met(self) -> bool:
        return self.aim.is_met_by(self.p_value)

    @property
    def assured_recall(self) -> int:
        """A percentage, rounded down."""
        if not self.most_missed:
            return 100
        return int(100 * Fraction(self.included, self.included + self.most_missed))
