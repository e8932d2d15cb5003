"""The statistics at several team sizes, and bulk work while 50 reviewers go on deciding.

python -m benchmarks.statistics [STUDIES]
"""

import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import httpx

from benchmarks.measuring import Server, median_seconds, seconds, wait_until
from benchmarks.product import api_client, gleanery_serving, page_client, seed
from benchmarks.screening import api_decider, page_decider

TEAMS = (10, 51, 200, 1000)
FAMILIES = ("project-screening", "membership-screening", "reviewer-screening")
REPEATS = 200
SCREENED = 0.8
PACE_SECONDS = 5


class Review:
    """A dual stage that is well under way, and a stage that it feeds."""

    def __init__(self, server: Server, folder: Path, members: int, studies: int) -> None:
        team = seed(folder, "team", members)
        self.server, (self.owner, *self.reviewers) = server, team["people"][:51]
        self.api, project = api_client(server, self.owner), f"/projects/{team['project']}"
        ris = "".join(f"TY  - JOUR\nTI  - Study {n}\nER  - \n" for n in range(studies))
        search = self.api.post(f"/api{project}/searches", files={"file": ("a.ris", ris)}).json()
        path = f"/api{project}/searches/{search['id']}"
        wait_until(lambda: self.api.get(path).json()["indexedCount"] == studies, 3600)
        wait_until(lambda: self.api.get(path).json()["matched"], 3600)
        first = self.api.post(f"/api{project}/stages", json={"name": "Titles"}).json()["id"]
        self.api.post(f"/api{project}/stages", json={"name": "Full text", "fedById": first})
        seed(folder, "under_way", first, int(studies * SCREENED))
        self.stage = f"{project}/stages/{first}"
        self.admin = f"/api/admin/project-statistics/{team['project']}"
        self.origins = Counter[str]()

    def progress(self) -> None:
        self.origins[self.api.get(f"/api{self.stage}/progress").json()["origin"]] += 1

    def team_table(self) -> None:
        rows = self.api.get(f"/api{self.stage}/progress/members").json()["items"]
        self.origins[rows[0]["origin"]] += 1

    def corrector(self) -> Callable[[], None]:
        own = iter(self.api.get(f"/api{self.stage}/decisions?pageSize={REPEATS}").json()["items"])

        def correct() -> None:
            was = next(own)
            verdict = "include" if was["verdict"] == "exclude" else "exclude"
            body = {"verdict": verdict, "replaces": was["id"]}
            self.api.put(f"/api{self.stage}/decisions/{was['number']}", json=body)

        return correct

    def compare_pairs(self) -> None:
        self._calculated(self.api.get(f"/api{self.stage}/agreement/pairs?reveal=true"))

    def rebuild(self) -> None:
        for family in FAMILIES:
            self.api.post(f"{self.admin}/{family}/rebuild")

    def change_rule(self) -> None:
        rule = {"preset": "single"}
        token = self._calculated(self.api.post(f"/api{self.stage}/preview", json=rule))["token"]
        self._apply(lambda: self.api.patch(f"/api{self.stage}", json={**rule, "preview": token}))

    def withdraw(self) -> None:
        path = f"/api{self.stage}/withdrawals/{self.owner['id']}"
        token = self._calculated(self.api.get(path))["token"]
        self._apply(lambda: self.api.post(path, json={"preview": token}))

    @contextmanager
    def crowd(self, pace: float) -> Iterator[list[float]]:
        """Fifty reviewers on the screening page. Yields the list of their times."""
        deciders = [page_decider(page_client(self.server, p), self.stage) for p in self.reviewers]
        times: list[float] = []
        stop = threading.Event()

        def work(decide: Callable[[], None]) -> None:
            while not stop.wait(random.uniform(0, 2 * pace)):
                times.append(seconds(decide))

        with ThreadPoolExecutor(len(deciders)) as pool:
            working = [pool.submit(work, decide) for decide in deciders]
            try:
                yield times
            finally:
                stop.set()
            for each in working:
                each.result()

    def _calculated(self, reply: httpx.Response) -> Any:
        while reply.status_code == 202:
            time.sleep(0.05)
            reply = self.api.get(reply.headers["Location"])
        return reply.json()

    def _apply(self, request: Callable[[], httpx.Response]) -> None:
        reply = request()
        print(f"  the request: {1000 * reply.elapsed.total_seconds():.0f} ms")
        if reply.status_code == 202:
            job = f"/api{self.stage.partition('/stages')[0]}/jobs/{reply.json()['job']['id']}"
            wait_until(lambda: self.api.get(job).json()["state"] == "succeeded")
        while any(each["state"] != "fresh" for each in self.api.get(self.admin).json()["families"]):
            time.sleep(0.5)


def compare_teams(reviews: list[Review]) -> None:
    """The teams take turns, so that the machine's noise falls on all alike."""
    works: dict[str, Callable[[Review], Callable[[], None]]] = {
        "decision and next study": lambda r: api_decider(
            api_client(r.server, r.reviewers[0]), r.stage
        ),
        "correction": Review.corrector,
        "progress": lambda review: review.progress,
        "team table": lambda review: review.team_table,
    }
    print(f"Median ms with {TEAMS} members")
    for name, prepare in works.items():
        calls = [prepare(review) for review in reviews]
        rounds = [[seconds(call) for call in calls] for _ in range(REPEATS)]
        medians = [1000 * median(times) for times in zip(*rounds, strict=True)]
        written = ", ".join(f"{each:.1f}" for each in medians)
        print(f"  {name}: {written}; spread {max(medians) / min(medians):.2f}")
    print(f"  reads by origin: {dict(sum((each.origins for each in reviews), Counter()))}")


def under_load(review: Review) -> None:
    print(f"Agreement of each pair: {median_seconds(review.compare_pairs, 3):.2f} s")
    print(f"Rebuild of all families, alone: {seconds(review.rebuild):.2f} s")
    for name, pace, work in (
        ("50 reviewers without a pause", 0, lambda: time.sleep(10)),
        ("Rebuild, with 50 who never pause", 0, review.rebuild),
        (
            f"Rule change, with 50 who decide every {PACE_SECONDS} s",
            PACE_SECONDS,
            review.change_rule,
        ),
        ("Withdrawal, likewise", PACE_SECONDS, review.withdraw),
    ):
        print(name)
        with review.crowd(pace) as times:
            took = seconds(work)
        times = times or [0]
        print(
            f"  {took:.1f} s; {len(times) / took:.0f} decisions a second, median "
            f"{1000 * median(times):.0f} ms, 95th percentile "
            f"{1000 * quantiles(times * 2, n=20)[-1]:.0f} ms, slowest {1000 * max(times):.0f} ms"
        )
    began = time.perf_counter()
    review.api.post(f"{review.admin}/audit")
    wait_until(lambda: review.api.get(review.admin).json()["auditJob"]["state"] == "succeeded")
    audit = review.api.get(review.admin).json()["lastAudit"]
    assert (audit["mismatches"], audit["misaligned"]) == ([], 0), audit
    print(f"Audit: {time.perf_counter() - began:.1f} s, and nothing differed")


def main(studies: int) -> None:
    with tempfile.TemporaryDirectory() as name, gleanery_serving(Path(name)) as server:
        reviews = [Review(server, Path(name), members, studies) for members in TEAMS]
        compare_teams(reviews)
        under_load(reviews[-1])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
