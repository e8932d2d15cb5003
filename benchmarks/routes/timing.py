"""Growing the project, and timing the requests of the permission walk through the application."""

import argparse
import gc
import logging
import pickle
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from django.conf import settings
from django.db import connection

from benchmarks.measuring import seconds
from benchmarks.routes.commands import time_commands
from benchmarks.routes.report import (
    CALCULATION,
    Timing,
    commands_table,
    requests_summary,
    write_csv,
)
from gleanery.core import limits
from tests.growth.exempt import DOWNLOADS
from tests.growth.requests import Request, requests_for, routes_in, statements
from tests.growth.seeding import grow
from tests.site.walk import Route, World

_RUNS, _SLOW_SECONDS = 3, 0.3


class CapReached(BaseException):
    """No `Exception`, which the application would turn into an error page."""


def time_everything(folder: Path, options: argparse.Namespace) -> None:
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "testserver"]
    logging.disable(logging.WARNING)
    world, routes = _walk(folder / "walk")
    requests = [each for each in requests_for(world, routes) if options.only in each.name]
    timings: list[Timing] = []
    for size in sorted(options.sizes):
        world.project.refresh_from_db()
        if world.project.last_study_number > size:
            print(f"\nThe instance has more than {size:,} records already.")
            continue
        took = seconds(lambda size=size: _build(world, size))
        print(f"\n## {size:,} records on {connection.display_name}, built in {took:.0f} s\n")
        for each in requests:
            if each.who == "owner" or not DOWNLOADS.search(each.name):
                timings += _timings(each, size, options)
        write_csv(options.output, timings)
        print(requests_summary(timings, size), flush=True)
        if not options.no_commands:
            timings += time_commands(folder, world, size, options.command_cap)
            write_csv(options.output, timings)
            print(f"\n{commands_table(timings)}", flush=True)
    print(f"\nEvery figure is in {options.output}.")


def _walk(kept: Path) -> tuple[World, list[Route]]:
    if not kept.exists():
        world = World()
        kept.write_bytes(pickle.dumps((world, routes_in(world))))
    return pickle.loads(kept.read_bytes())


def _build(world: World, size: int) -> None:
    if world.project.last_study_number == size:
        return
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -2000000")
    grow(world, size)
    # Requests get a connection as the product makes it.
    connection.close()


def _timings(request: Request, size: int, options: argparse.Namespace) -> Iterator[Timing]:
    """Of the request and, if it leaves a calculation to a job, of the two together."""
    with statements() as queries:
        yield _timed(request, size, options.request_cap)
    if any(each.startswith('INSERT INTO "gleanery_calculation"') for each in queries):
        with patch.object(limits, "CALCULATION_ROWS_IN_A_REQUEST", 10**9):
            yield _timed(request, size, options.command_cap)._replace(who=CALCULATION)


def _timed(request: Request, size: int, cap: float) -> Timing:
    """The median of three, or one run if that is slow."""
    runs: list[float] = []
    while len(runs) < _RUNS and min(runs, default=0) < _SLOW_SECONDS:
        took, status, queries = _run(request, cap)
        runs.append(took)
        if status is None:
            # An abandoned download holds its snapshot until it is collected.
            gc.collect()
            return Timing(size, request.name, request.who, cap, "capped", queries)
    return Timing(
        size, request.name, request.who, statistics.median_low(runs), str(status), queries
    )


def _run(request: Request, cap: float) -> tuple[float, int | None, int]:
    began, stopped = time.perf_counter(), False

    def watch() -> None:
        nonlocal stopped
        if not stopped and time.perf_counter() - began > cap:
            stopped = True
            raise CapReached

    with statements(watch) as queries:
        try:
            status = request.make(watch)
        except CapReached:
            status = None
    return time.perf_counter() - began, status, len(queries)
