"""Prioritised screening through the services: how well it orders, and what a ranking costs.

python -m benchmarks.prioritising order FILE.csv LABEL
python -m benchmarks.prioritising cost FILE.csv STUDIES
"""

# Models can be imported only once the instance is open.
# ruff: noqa: E402

import csv
import io
import multiprocessing
import os
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from gleanery.cli.instance import open_instance

if __name__ == "__main__":
    _folder = TemporaryDirectory(prefix="gleanery-")
    os.environ["GLEANERY_BENCHMARK_DATA"] = _folder.name
open_instance(Path(os.environ["GLEANERY_BENCHMARK_DATA"]), create=__name__ == "__main__")

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

from gleanery.core.ranking.simulation import loss
from gleanery.core.roles import Role
from gleanery.core.screening.rule import Verdict
from gleanery.core.stopping.history import Aim
from gleanery.models.accounts import User
from gleanery.models.jobs import Job
from gleanery.models.projects import Member
from gleanery.models.ranking import Prioritisation
from gleanery.models.screening import Decision
from gleanery.models.stages import Stage, StageKind
from gleanery.services.jobs.runner import run_job
from gleanery.services.projects.lifecycle import create_project
from gleanery.services.projects.members import add_member
from gleanery.services.ranking.prioritising import prioritise
from gleanery.services.ranking.reranking import rerank
from gleanery.services.ranking.scheduling import due_rankings
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.judgements import Choice
from gleanery.services.screening.serving import next_studies
from gleanery.services.searches.uploading import SearchDetails, upload_search
from gleanery.services.stages.dealing import deal
from gleanery.services.stages.editing import create_stage
from gleanery.services.statistics.tallies import open_stage_tallies
from gleanery.services.stopping.assessing import assess, weigher
from gleanery.services.stopping.closing import close_stage


def order(file: str, label: str) -> None:
    """Two reviewers take turns, from the first include and exclude, as `gleanery simulate` does."""
    rows = _rows(file)
    truth = [row.pop(label) == "1" for row in rows]
    stage, team = _review(rows)
    begun = dict.fromkeys([truth.index(True), truth.index(False)])

    def vote(member: Member, row: int) -> None:
        decide(member, stage.pk, row + 1, Choice(Verdict("include" if truth[row] else "exclude")))

    for member in team:
        for row in begun:
            vote(member, row)
    met = None
    while len(begun) < len(rows):
        _rank()
        for member in team:
            for study in next_studies(member, stage.pk).studies:
                vote(member, study.number - 1)
                begun[study.number - 1] = None
        if met is None and len(begun) % 25 == 0:
            evidence = assess(team[0], stage.pk, Aim()).evidence
            met = evidence if evidence and evidence.is_met else None
    spell = Prioritisation.objects.get()
    print(f"Loss {loss([truth[row] for row in begun]):.4f}, over {spell.rankings} rankings")
    print(f"Served at random: {spell.served_at_random}")
    if met:
        print(f"Test met at {met.screened} of {met.pool}, with {met.included} of {sum(truth)}")


def cost(file: str, studies: str) -> None:
    """Each study joins the start of one real abstract to the end of another."""
    real, chance = _rows(file), random.Random(1)
    rows = []
    for _ in range(int(studies)):
        one, other = chance.sample(real, 2)
        halves = (one["abstract"][: len(one["abstract"]) // 2], other["abstract"])
        rows.append({**one, "abstract": halves[0] + halves[1][len(halves[1]) // 2 :]})
    stage, team = _review(rows)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as lane:
        print("First ranking:", lane.submit(_measured, _rank).result())
    done = 0
    for total in (len(rows) // 100, len(rows) // 2):
        _screen(stage, team, total - done)
        done = total
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as lane:
            for cache in ("storage", "memory"):
                Prioritisation.objects.update(seen_event_id=None)
                took = lane.submit(_measured, _rank).result()
                print(f"After {2 * total:,} decisions, features in {cache}: {took}")
    weigher()
    began = time.process_time()
    token = assess(team[0], stage.pk, Aim()).token
    tested = time.process_time()
    done = close_stage(team[0], stage.pk, Aim(), preview=token, although_unmet=True)
    if isinstance(done, Job):
        run_job(done.pk)
    print(f"Stopping test: {tested - began:.2f} s; closing: {time.process_time() - tested:.2f} s")


def _rows(file: str) -> list[dict[str, str]]:
    with Path(file).open(encoding="utf-8", newline="") as text:
        return list(csv.DictReader(text))


def _review(rows: list[dict[str, str]]) -> tuple[Stage, list[Member]]:
    users = [User.objects.create(email=f"{name}@example.org", name=name) for name in "ab"]
    owner = create_project(users[0], name="Benchmark")
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    upload = SimpleUploadedFile("search.csv", text.getvalue().encode())
    run_job(upload_search(owner, upload, SearchDetails()).job_id)
    stage = create_stage(owner, StageKind.SCREENING, name="Titles")
    prioritise(owner, stage.pk, enabled=True)
    return stage, [owner, add_member(owner.project, users[1], Role.REVIEWER)]


def _screen(stage: Stage, team: list[Member], count: int) -> None:
    """Written straight in. One study in twenty is included."""
    with transaction.atomic():
        for _ in range(0, count, 5000):
            deal(stage, min(count, 5000))
        entries = list(stage.entries.filter(taken_by="")[:count])
        for entry in entries:
            verdict = Verdict.EXCLUDE if entry.pk % 20 else Verdict.INCLUDE
            entry.set_takers(each.pk for each in team)
            entry.status, entry.wanted = verdict.outcome, 0
            entry.save()
            said = {"verdict": verdict, "operation_id": uuid4(), "drawn_at": timezone.now()}
            Decision.objects.bulk_create(
                Decision(entry=entry, stage=stage, member=each, **said) for each in team
            )
        open_stage_tallies(stage)


def _rank() -> None:
    Prioritisation.objects.update(not_before=timezone.now())
    for claim in due_rankings():
        rerank(claim)


def _measured(work: Callable[[], None]) -> str:
    began = time.process_time()
    work()
    status = Path("/proc/self/status").read_text().split()
    peak = int(status[status.index("VmHWM:") + 1]) / 1024
    return f"{time.process_time() - began:.2f} s of CPU, {peak:.0f} MB at most"


if __name__ == "__main__":
    {"order": order, "cost": cost}[sys.argv[1]](*sys.argv[2:])
