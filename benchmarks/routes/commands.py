"""Timing each command as a process of its own, on the instance or on a file of as many records."""

import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.product import seed
from benchmarks.routes.report import Timing
from tests.growth.seeding import made_up, write_ris
from tests.question_files import csv_file, row
from tests.servers import GLEANERY, Instance, own_database
from tests.site.walk import World

_REFITS = 10


def time_commands(folder: Path, world: World, size: int, cap: float) -> Iterator[Timing]:
    """What would change the instance is done to a copy, or to a new one."""

    def timed(name: str, *arguments: object, env: dict[str, str] | None = None) -> Timing:
        return Timing(size, name, "command", *_run(arguments, env, cap))

    with tempfile.TemporaryDirectory() as name, own_database() as copy, own_database() as new:
        scratch, here, email = Path(name), ("--data", folder), world.owner.user.email
        ris, labelled, questions = _inputs(scratch, size)
        out, backup, parcel = (scratch / each for each in ("out.csv", "backup.zip", "parcel.zip"))
        yield timed("convert", "convert", ris, "--to", "jsonl")
        yield timed("dedupe", "dedupe", ris, "-o", out)
        batch = ("--label", "included", "--batch", size // _REFITS)
        yield timed(f"simulate, {_REFITS} refits", "simulate", labelled, *batch, "-o", out)
        yield timed("questions check", "questions", "check", questions)
        yield timed("token", "token", email, *here)
        yield timed("reset-link", "reset-link", world.outsider.email, *here)
        yield timed("migrate, up to date", "migrate", *here)
        yield timed("doctor", "doctor", *here)

        yield (made := timed("backup", "backup", backup, *here))
        restored = Instance(scratch, copy)
        there = ("--data", restored.data)
        if made.outcome == "0":
            yield (made := timed("restore", "restore", backup, *there, env=copy))
        if made.outcome == "0":
            began = time.perf_counter()
            with restored.serve():
                ready = time.perf_counter() - began
            yield Timing(size, "serve, until ready", "command", ready, "0")
            yield timed("reindex", "reindex", *there, env=copy)

        yield (made := timed("pack", "pack", world.project.pk, parcel, *here))
        there = ("--data", scratch / "new")
        yield timed("migrate, new", "migrate", *there, env=new)
        if made.outcome == "0":
            seed(scratch / "new", "team", 1, env=new)
            owner = ("--owner", "member-0-of-1@example.org")
            yield timed("unpack", "unpack", parcel, *owner, *there, env=new)


def _inputs(folder: Path, size: int) -> tuple[Path, Path, Path]:
    ris, labelled, questions = (folder / each for each in ("a.ris", "a.csv", "questions.csv"))
    with ris.open("wb") as file:
        write_ris(file, range(size))
    with labelled.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["title", "abstract", "included"])
        table.writerows([*made_up(n)[:2], int(n % 20 == 0)] for n in range(size))
    questions.write_bytes(csv_file(row()))
    return ris, labelled, questions


def _run(
    arguments: tuple[object, ...], env: dict[str, str] | None, cap: float
) -> tuple[float, str]:
    """Its time, and its exit status."""
    began = time.perf_counter()
    command = [*GLEANERY, *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, env=env or os.environ) as process:
        try:
            status = process.wait(cap)
        except psutil.TimeoutExpired:
            for each in (*process.children(recursive=True), process):
                each.kill()
            return cap, "capped"
    return time.perf_counter() - began, str(int(status))
