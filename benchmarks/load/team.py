"""A large review on a running server, and the long work that its admin starts."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.load.crowd import Decider
from benchmarks.measuring import Server, download, wait_until
from benchmarks.product import api_client, page_client, seed
from benchmarks.screening import MEMBERS, api_decider, page_decider

_PATIENCE = 3600
_POLL_SECONDS = 1


class Team:
    def __init__(self, server: Server, folder: Path, ris: Path, records: int) -> None:
        self._server, self._records = server, records
        made = seed(folder, "team", MEMBERS)
        self._people, self._project = made["people"], f"/projects/{made['project']}"
        self._admin = api_client(server, self._people[0])
        self.import_file(ris)
        stage = self._admin.post(f"/api{self._project}/stages", json={"name": "Titles"}).json()
        self._stage = f"{self._project}/stages/{stage['id']}"

    def at_the_page(self, count: int = MEMBERS) -> list[Decider]:
        people = self._people[:count]
        return [page_decider(page_client(self._server, each), self._stage) for each in people]

    def at_the_api(self, count: int) -> list[Decider]:
        people = self._people[:count]
        return [api_decider(api_client(self._server, each), self._stage) for each in people]

    def decisions(self) -> int:
        rows = self._admin.get(f"/api{self._stage}/progress/members?pageSize={MEMBERS}").json()
        return sum(row["counts"]["screened"] for row in rows["items"])

    def import_file(self, ris: Path) -> None:
        """With the indexing and the matching that follow it."""
        with ris.open("rb") as file:
            made = self._admin.post(f"/api{self._project}/searches", files={"file": file}).json()

        def is_done() -> bool:
            search = self._admin.get(f"/api{self._project}/searches/{made['id']}").json()
            return search["matched"] and search["indexedCount"] == search["recordCount"]

        wait_until(is_done, _PATIENCE, _POLL_SECONDS)

    def prioritise(self) -> None:
        self._admin.put(f"/api{self._stage}/ranking", json={"enabled": True})

    def rankings(self) -> int:
        ranking = self._admin.get(f"/api{self._stage}/ranking").json()["current"]
        assert not ranking["failure"], ranking["failure"]
        return ranking["rankings"]

    def keep_busy(self, ris: Path) -> str:
        """Imports the file, and exports without a pause until that is over. Says what was done."""
        began, ranked, exports = time.perf_counter(), self.rankings(), 0
        with ThreadPoolExecutor(1) as beside:
            importing = beside.submit(self.import_file, ris)
            while not importing.done():
                download(self._admin, f"/api{self._project}/exports/studies.csv", self._records)
                exports += 1
            importing.result()
        spent, rankings = time.perf_counter() - began, self.rankings() - ranked
        return f"The import took {spent:.0f} s, beside {exports} exports and {rankings} rankings."
