"""The figures as Markdown, and all of them as CSV."""

import csv
import statistics
from pathlib import Path
from typing import NamedTuple

from tests.growth.exempt import DOWNLOADS

CALCULATION = "calculation"

_SLOWEST = 5
_FACTOR, _MARGIN_SECONDS = 2, 0.02
"""A request has grown if it takes this many times, and this much, longer than at the first size."""


class Timing(NamedTuple):
    records: int
    name: str
    who: str
    seconds: float
    outcome: str
    """The HTTP or exit status, or 'capped'."""
    queries: int | None = None

    def __str__(self) -> str:
        if self.outcome == "capped":
            return f"over {self.seconds:g} s"
        took = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.1f} s"
        succeeded = self.outcome == "0" if self.who == "command" else int(self.outcome) < 400
        return took if succeeded else f"{took}, status {self.outcome}"


def write_csv(path: Path, timings: list[Timing]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Timing._fields, *timings])


def requests_summary(timings: list[Timing], size: int) -> str:
    """A route's time is that of its slowest request."""
    routes = _by_name([each for each in timings if each.who not in ("command", CALCULATION)])
    calculations = _by_name([each for each in timings if each.who == CALCULATION])
    downloads = [name for name in routes if DOWNLOADS.search(name)]
    others = sorted(routes.keys() - downloads, key=lambda name: -routes[name][size].seconds)
    grown = [name for name in others if _has_grown(routes[name], size)]
    times = [routes[name][size].seconds for name in others] or [0]
    return "\n\n".join(
        [
            f"{len(others)} routes besides downloads: median {statistics.median(times) * 1000:.0f} "
            f"ms, {sum(each > 0.1 for each in times)} over 100 ms, "
            f"{sum(each >= 1 for each in times)} over 1 s, "
            f"{len(grown)} grown since the first size.",
            _table("Slowest, and grown", routes, list(dict.fromkeys(others[:_SLOWEST] + grown))),
            _table("With its calculation", calculations, list(calculations)),
            _table("Download", routes, downloads),
        ]
    )


def commands_table(timings: list[Timing]) -> str:
    commands = _by_name([each for each in timings if each.who == "command"])
    return _table("Command", commands, list(commands))


def _by_name(timings: list[Timing]) -> dict[str, dict[int, Timing]]:
    found: dict[str, dict[int, Timing]] = {each.name: {} for each in timings}
    for each in sorted(timings, key=lambda each: each.seconds):
        found[each.name][each.records] = each
    return found


def _has_grown(by_size: dict[int, Timing], size: int) -> bool:
    first = by_size[min(by_size)].seconds
    return by_size[size].seconds > max(first * _FACTOR, first + _MARGIN_SECONDS)


def _table(title: str, found: dict[str, dict[int, Timing]], names: list[str]) -> str:
    sizes = sorted({size for each in found.values() for size in each})
    rows = [
        [title, *(f"{size:,}" for size in sizes)],
        ["---"] * (len(sizes) + 1),
        *([f"`{name}`", *(found[name].get(size, "not run") for size in sizes)] for name in names),
    ]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
