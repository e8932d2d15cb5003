"""One run: the load, the blows, and the checks afterwards."""

import os
import random
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from benchmarks import product
from benchmarks.faults import admins, reviewers
from benchmarks.faults.blows import Blows
from benchmarks.faults.calling import Caller, Ledger, Wrong, expect
from benchmarks.faults.cluster import own_cluster
from benchmarks.faults.review import Lane, set_up
from benchmarks.faults.target import PATIENCE, Target
from benchmarks.measuring import wait_until

_REVIEWERS = (reviewers.Screener, reviewers.Screener, reviewers.Annotator)
_ADMINS = (
    reviewers.Corrector,
    admins.Importer,
    admins.PdfSender,
    admins.UpdatePreviewer,
    admins.RuleChanger,
    admins.DecisionImporter,
    admins.Exporter,
    admins.Ranker,
)
_UNFINISHED = """
    SELECT id FROM gleanery_job WHERE finished_at IS NULL
    UNION ALL SELECT id FROM gleanery_stage WHERE fence_id IS NOT NULL
"""


def run_trial(
    plan: Sequence[str],
    log: Path,
    *,
    seed: int,
    postgresql: bool,
    disk: Path | None = None,
    without: Sequence[type[Lane]] = (),
    go_on: Callable[[str, Ledger], bool] = lambda blow, ledger: True,
) -> dict[str, object]:
    """`plan` names methods of `Blows`. `go_on` is asked after each. `wrong` lists the faults."""
    ledger, dealt = Ledger(), Counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="gleanery-faults-", dir=disk)))
        folder.chmod(0o755)
        ours = ("DJANGO_", "GLEANERY_", "DATABASE_URL")
        env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        cluster = stack.enter_context(own_cluster(folder / "postgresql")) if postgresql else None
        target = Target(
            folder / "data", log, env | ({"DATABASE_URL": cluster.url} if cluster else {})
        )
        stack.callback(target.kill_all)
        target.start()
        lanes = _lanes(target, ledger, seed, without)
        blows = Blows(target, ledger, random.Random(seed), cluster, disk)
        with _running(lanes, ledger):
            for blow in plan:
                getattr(blows, blow)()
                dealt[blow] += 1
                if not go_on(blow, ledger):
                    break
        with _noting(ledger, "At the end"):
            wait_until(lambda: not target.ask(_UNFINISHED), PATIENCE)
        for lane in lanes:
            with _noting(ledger, type(lane).__name__):
                lane.verify()
        for check in (_receipts, _doctor, _audit):
            with _noting(ledger, "At the end"):
                check(target, lanes[-1])
        return {"blows": dealt, **ledger.summary(), **_jobs(target, ledger), "wrong": ledger.wrong}


def _lanes(target: Target, ledger: Ledger, seed: int, without: Sequence[type[Lane]]) -> list[Lane]:
    team = product.seed(target.data, "team", len(_REVIEWERS) + 1, env=target.env)
    owner, *others = (each["token"] for each in team["people"])
    review = set_up(Caller(target, ledger, team["project"], owner))
    people = [*zip(_REVIEWERS, others, strict=True), *((kind, owner) for kind in _ADMINS)]
    return [
        kind(
            Caller(target, ledger, team["project"], token),
            review,
            ledger,
            random.Random(f"{seed} {n}"),
        )
        for n, (kind, token) in enumerate(people)
        if kind not in without
    ]


@contextmanager
def _running(lanes: list[Lane], ledger: Ledger) -> Iterator[None]:
    """At its end, each lane finishes the step that it has begun."""
    stop = threading.Event()

    def work(lane: Lane) -> None:
        with _noting(ledger, type(lane).__name__):
            lane.step()
            while not stop.wait(lane.chance.uniform(0, 2 * lane.PAUSE)):
                lane.step()

    threads = [threading.Thread(target=work, args=[lane], daemon=True) for lane in lanes]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
    for thread in threads:
        thread.join()


@contextmanager
def _noting(ledger: Ledger, who: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        ledger.wrong.append(f"{who}: {error if isinstance(error, Wrong) else repr(error)}")


def _receipts(target: Target, admin: Lane) -> None:
    """Each acknowledged operation took effect exactly once, and no other did."""
    rows = target.ask(
        "SELECT operation_id FROM gleanery_event "
        "WHERE kind LIKE 'decision.%' OR kind = 'answers.saved'"
    )
    found = Counter(str(UUID(str(each))) for (each,) in rows if each)
    wanted = Counter(admin.ledger.operation_ids)
    expect((wanted - found, found - wanted), ({}, {}), "Operations lost, and done unasked")


def _doctor(target: Target, admin: Lane) -> None:
    examined = target.run("doctor")
    expect(examined.returncode and examined.stdout + examined.stderr, 0, "Doctor")


def _audit(target: Target, admin: Lane) -> None:
    health = f"/api/admin/project-statistics/{admin.api.project}"
    job = admin.api.send("POST", f"{health}/audit").json()
    expect(admin.api.settled(f"jobs/{job['id']}")["state"], "succeeded", "The audit's job")
    audit = admin.api.get(health)["lastAudit"]
    expect((audit["mismatches"], audit["misaligned"], audit["unchecked"]), ([], 0, []), "The audit")


def _jobs(target: Target, ledger: Ledger) -> dict[str, object]:
    jobs = target.ask("SELECT kind, state, attempts, error_detail FROM gleanery_job")
    failed = Counter(f"{kind}: {why}" for kind, state, _, why in jobs if state == "failed")
    ledger.wrong += [each for each in failed if "met an error" in each]
    # It is to wait for whatever holds the fence.
    ledger.wrong += [
        each for each in failed if re.match("preview_decisions: .*being applied", each)
    ]
    return {
        "jobs": Counter(state for _, state, _, _ in jobs),
        "jobs started again": Counter(kind for kind, _, attempts, _ in jobs if attempts > 1),
        "jobs failed": failed,
    }
