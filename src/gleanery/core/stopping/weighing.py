"""Putting a team's screening to the hypergeometric test. Each doubt counts against stopping.

The test wants one reader's draws from one pool. docs/prioritising.md gives the reason for each way
in which the rest is fitted to that.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from gleanery.core.screening.rule import Status
from gleanery.core.stopping.history import Aim, Evidence, History, Step
from gleanery.core.stopping.hypergeometric import most_missed, p_value

LAG = 100
"""Studies that may have been lined up before the pool grew, and are begun after it."""
_WORKING_LEAD = 3.5
"""Standard deviations. Chance gets this far about once in 4,000 looks."""

_Steps = NDArray[np.void]
_COLUMNS = [
    (name, bool)
    for name in ("included", "excluded", "partial", "drawn", "recent", "in_present_order")
]


@dataclass(frozen=True, slots=True)
class _Sample:
    hits: NDArray[np.bool_]
    rest: int
    """What it was drawn from, less itself."""
    is_ranked: bool
    """If so, the test takes the best of its tails. In random order that would be optimistic."""
    tries: int
    """The best of this many samples is taken, which multiplies the chance of a fluke."""

    def p_value(self, misses: int) -> float:
        found, size = int(self.hits.sum()), len(self.hits)
        if misses > self.rest:
            return 0.0
        if self.is_ranked:
            return p_value(self.hits, size + self.rest, misses)
        return self.tries * float(hypergeom.cdf(found, size + self.rest, found + misses, size))

    def most_missed(self, aim: Aim) -> int:
        if self.is_ranked:
            return most_missed(self.hits, len(self.hits) + self.rest, aim.level)
        misses = range(1, self.rest + 1)
        return bisect_left(misses, True, key=lambda n: aim.is_met_by(self.p_value(n)))


def weigh(history: History, aim: Aim) -> Evidence:
    found, excluded = history.count(Status.INCLUDED), history.count(Status.EXCLUDED)
    steps = _as_array(history.steps)
    window, works = _window(steps), history.is_ranked and _ranking_works(steps)
    samples = list(_samples(window, history.unknown, works=works))
    bounds = (sample.most_missed(aim) + history.passed_over for sample in samples)
    return Evidence(
        aim,
        history.pool,
        found,
        excluded,
        len(steps) - found - excluded,
        history.passed_over,
        int(window["drawn"].sum()),
        works,
        _shortfall(history, aim, samples),
        min([history.unknown, *bounds]),
    )


def chance_of_shortfall(history: History, aim: Aim) -> float:
    """The p-value of a recall below the target."""
    steps = _as_array(history.steps)
    works = history.is_ranked and _ranking_works(steps)
    return _shortfall(history, aim, _samples(_window(steps), history.unknown, works=works))


def _shortfall(history: History, aim: Aim, samples: Iterable[_Sample]) -> float:
    failing = aim.misses_that_fail(history.count(Status.INCLUDED))
    if failing > history.unknown:
        return 0.0
    # As if every study that was passed over were an include.
    failing -= history.passed_over
    return min([1.0, *(sample.p_value(failing) for sample in samples if failing > 0)])


def _as_array(steps: Sequence[Step]) -> _Steps:
    """There are few kinds of step, so each is looked into only once."""
    kinds = {step: n for n, step in enumerate(set(steps))}
    statuses = (Status.INCLUDED, Status.EXCLUDED, Status.PARTIAL)
    table = [(*(status is each for each in statuses), *flags) for status, *flags in kinds]
    places = np.fromiter(map(kinds.__getitem__, steps), np.intp, len(steps))
    return np.array(table, _COLUMNS)[places]


def _ranking_works(steps: _Steps) -> bool:
    """Whether its draws have put includes before excludes beyond doubt, by a rank-sum test."""
    is_settled = steps["included"] | steps["excluded"]
    verdicts = steps["included"][steps["in_present_order"] & steps["drawn"] & is_settled]
    size, found = len(verdicts), int(verdicts.sum())
    lead = found * (size - 1) / 2 - int(np.flatnonzero(verdicts).sum())
    return lead > _WORKING_LEAD * sqrt(found * (size - found) * (size + 1) / 12)


def _window(steps: _Steps) -> _Steps:
    """From when the whole pool could be drawn, up to the last study that has its opinions."""
    window: _Steps = steps[steps["recent"]]
    if (steps["drawn"] & ~steps["recent"]).any():
        window = window[LAG:]
    return window[: _after_last(~window["partial"])]


def _samples(window: _Steps, unknown: int, *, works: bool) -> Iterator[_Sample]:
    """From the first draw, from the last change of order, and from the last picked exclude.

    An exclude that was not drawn is no evidence. It stays in the pool of the draws before it,
    which would otherwise seem a larger share of that pool than they were.
    """
    first = _first(window["drawn"])
    switch = _first(window["drawn"] & window["in_present_order"])
    is_picked = window["excluded"] & ~window["drawn"]
    starts = {first, switch, max(first, _after_last(is_picked))} - {len(window)}
    for start in starts:
        kept = window[start:][~is_picked[start:]]
        unsettled = int((~kept["included"] & ~kept["excluded"]).sum())
        rest = unknown - unsettled + len(window) - start - len(kept)
        yield _Sample(~kept["excluded"], rest, works and start >= switch, len(starts))


def _first(flags: NDArray[np.bool_]) -> int:
    """Their length, if none is set."""
    return int(flags.argmax()) if flags.any() else len(flags)


def _after_last(flags: NDArray[np.bool_]) -> int:
    return len(flags) - _first(flags[::-1])
