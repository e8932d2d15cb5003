"""200 reviewers while long work runs, and the most decisions a second, beside ASReview LAB."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import asreview_lab
from benchmarks.inputs import write_ris
from benchmarks.load.crowd import Replies, deciding, peak_rate
from benchmarks.load.team import Team
from benchmarks.measuring import wait_until
from benchmarks.product import gleanery_serving

_EVERY_SECONDS = 5
_TARGET = 5
_CLIENTS = (1, 4, 32)
_PEAK_SECONDS = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="studies in the project")
    parser.add_argument("--imported", type=int, default=50_000, help="records imported meanwhile")
    parser.add_argument("--idle", type=float, default=30, help="seconds without long work")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gleanery-benchmark-") as name:
        ris = write_ris(Path(name, "search.ris"), options.size)
        more = write_ris(Path(name, "more.ris"), options.imported, first=options.size + 1)
        folder = Path(tempfile.mkdtemp(dir=name))
        with gleanery_serving(folder) as server:
            team = Team(server, folder, ris, options.size)
            for route, clients in (("API", team.at_the_api), ("page", team.at_the_page)):
                for count in _CLIENTS:
                    rate = peak_rate(clients(count), team.decisions, _PEAK_SECONDS)
                    _print_rate(f"Gleanery, {route}", count, *rate)
            is_met = _under_load(team, more, options.idle)
        if not options.no_peer:
            _peer(ris, Path(tempfile.mkdtemp(dir=name)))
    return not is_met


def _under_load(team: Team, more: Path, idle_seconds: float) -> bool:
    reviewers = team.at_the_page()
    with deciding(reviewers, _EVERY_SECONDS) as idle:
        time.sleep(idle_seconds)
    team.prioritise()
    wait_until(team.rankings, 3600, 1)
    before = team.decisions()
    with deciding(reviewers, _EVERY_SECONDS) as busy:
        done = team.keep_busy(more)
    assert busy.errors or team.decisions() - before == len(busy.seconds)
    print("\n| Server | Decisions | Errors | Median | 95th percentile | 99th | Slowest |")
    print("|---|---|---|---|---|---|---|")
    for label, replies in (("Idle", idle), ("Importing, exporting and ranking", busy)):
        _print_times(label, replies)
    ratio = busy.percentile(95) / idle.percentile(95)
    print(f"\n{done}\nThe 95th percentile is {ratio:.1f}× the idle one (target {_TARGET}×).\n")
    print(*{*idle.errors, *busy.errors}, sep="\n", file=sys.stderr)
    return ratio <= _TARGET and not idle.errors and not busy.errors


def _peer(ris: Path, folder: Path) -> None:
    with asreview_lab.lab_serving(folder) as server, server.client() as client:
        project = asreview_lab.import_file(client, ris)

        def labelled() -> int:
            progress = client.get(f"{project}/progress").json()
            return progress["n_included"] + progress["n_excluded"]

        for count in _CLIENTS:
            deciders = [asreview_lab.decider(server.client(), project) for _ in range(count)]
            _print_rate("ASReview LAB", count, *peak_rate(deciders, labelled, _PEAK_SECONDS))


def _print_rate(tool: str, clients: int, rate: float, errors: int) -> None:
    print(f"{tool}, {clients} at once: {rate:.1f} decisions a second, {errors} errors", flush=True)


def _print_times(label: str, replies: Replies) -> None:
    times = [*map(replies.percentile, (50, 95, 99)), max(replies.seconds)]
    counts = [f"{len(replies.seconds):,}", str(len(replies.errors))]
    print("|", " | ".join([label, *counts, *(f"{each * 1000:.0f} ms" for each in times)]), "|")


sys.exit(main())
