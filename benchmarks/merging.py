"""The job that removes a project's duplicates: its CPU time, memory and longest write lock."""

# Models can be imported only once the instance is open.
# ruff: noqa: PLC0415

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from gleanery.cli.instance import open_instance


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--match", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.match:
        _match(options.match)
        return
    with tempfile.TemporaryDirectory(prefix="gleanery-benchmark-") as name:
        _import(Path(name), options.records)
        # In a process of its own, so that the memory is the job's.
        subprocess.run([sys.executable, "-m", "benchmarks.merging", "--match", name], check=True)


def _import(folder: Path, records: int) -> None:
    open_instance(folder, create=True)
    from django.core.files.uploadedfile import UploadedFile

    from benchmarks.duplicates import invented, write_rows
    from gleanery.models.accounts import User
    from gleanery.models.stages import StageKind
    from gleanery.services.jobs.runner import run_job
    from gleanery.services.projects.lifecycle import create_project
    from gleanery.services.searches.uploading import SearchDetails, upload_search
    from gleanery.services.stages.editing import create_stage

    path = folder / "input.csv"
    write_rows(path, invented(records, 0))
    owner = create_project(User.objects.create(email="owner@example.org"), name="Benchmark")
    create_stage(owner, StageKind.SCREENING, name="Titles")
    with path.open("rb") as file:
        upload = UploadedFile(file, path.name, size=path.stat().st_size)
        run_job(upload_search(owner, upload, SearchDetails()).job_id)


def _match(folder: Path) -> None:
    open_instance(folder)
    from gleanery.models.projects import Member
    from gleanery.services.duplicates.matching import match_again, match_duplicates
    from gleanery.services.duplicates.pairs import matching_jobs, summary_of
    from gleanery.services.jobs.leases import Lease
    from gleanery.services.jobs.runner import claim, run_job

    steps: list[float] = []

    class Timed(Lease):
        @contextmanager
        def step(self, fraction: float) -> Iterator[None]:
            with super().step(fraction):
                began = time.thread_time()
                yield
                steps.append(time.thread_time() - began)

    owner = Member.objects.get()
    lease = claim(matching_jobs(owner.project_id).get().pk)
    assert lease
    peak, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                processes = (psutil.Process(), *psutil.Process().children())
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in processes))

    threading.Thread(target=watch, daemon=True).start()
    with _timed("The first job"):
        match_duplicates(Timed(lease.job))
    ended.set()
    print(summary_of(owner))
    print(f"{len(steps)} steps: {sum(steps):.1f} s of CPU, at most {max(steps) * 1000:.0f} ms")
    print(f"Peak memory {peak[0] / 1e6:.0f} MB")
    with _timed("Matching again, as after a small import"):
        run_job(match_again(owner).pk)


@contextmanager
def _timed(label: str) -> Iterator[None]:
    began, before = time.perf_counter(), time.thread_time() + sum(os.times()[2:4])
    yield
    cpu = time.thread_time() + sum(os.times()[2:4]) - before
    print(f"{label}: {time.perf_counter() - began:.0f} s, with {cpu:.1f} s of CPU")


if __name__ == "__main__":
    main()
