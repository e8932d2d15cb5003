"""The lanes whose work is a job, or a long read."""

import csv
import io
import time
import zipfile
from dataclasses import dataclass, field
from uuid import uuid4

from benchmarks.faults.calling import expect
from benchmarks.faults.review import STUDIES, Lane, record, search_file
from benchmarks.faults.reviewers import CONTESTED
from gleanery.core.full_texts.paper import Line
from gleanery.services.demo.typesetting import typeset

_NEW, _REPEATED = 150, 20


@dataclass
class Uploader(Lane):
    """Each upload is listed once, however often it is sent."""

    uploaded: list[int] = field(default_factory=list)

    def upload(self, path: str, name: str, content: bytes) -> int:
        """Sends it twice, since a blow seldom falls between a commit and its reply."""
        options = {"params": {"operationId": str(uuid4())}, "files": {"file": (name, content)}}
        first, again = (self.api.send("POST", path, **options).json()["id"] for _ in range(2))
        expect(again, first, f"What {name} made when it was sent again")
        self.uploaded.append(first)
        return first

    def verify_listed(self, path: str) -> None:
        expect(sorted(each["id"] for each in self.api.items(path)), self.uploaded, f"The {path}")


@dataclass
class Importer(Lane):
    """Imports searches that repeat some of the first one's records, and removes them again."""

    present: list[int] = field(default_factory=list)
    last_number: int = STUDIES

    PAUSE = 4.0

    def step(self) -> None:
        if len(self.present) > 1:
            self._remove(self.present[0])
        new = range(self.last_number + 1, self.last_number + _NEW + 1)
        file = search_file([*new, *self.chance.sample(range(1, CONTESTED + 1), _REPEATED)])
        self.last_number += _NEW
        reply = self.api.send("POST", "searches", "ALREADY_EXISTS", files=file).json()
        search = self.api.settled(f"searches/{reply.get('searchId') or reply['id']}")
        expect(search["published"], search["job"]["state"] == "succeeded", "Published")
        if search["published"]:
            self.present.append(search["id"])
            self.done("search imported")

    def verify(self) -> None:
        _, *later = sorted(self.api.items("searches"), key=lambda each: each["id"])
        found = {s["id"]: (s["recordCount"], s["mergedCount"]) for s in later if s["published"]}
        expect(found, dict.fromkeys(self.present, (_NEW + _REPEATED, _REPEATED)), "Searches")
        expect(self.api.get("studies")["total"], STUDIES + _NEW * len(found), "Studies")

    def _remove(self, search: int) -> None:
        path = f"searches/{search}"
        preview = {"preview": self.api.get(f"{path}/removal")["token"]}
        refusals = ("NOT_FOUND", "IN_USE", "PREVIEW_OUTDATED")
        reply = self.api.send("DELETE", path, *refusals, params=preview)
        if reply.status_code == 202:
            self.api.settled(f"jobs/{reply.json()['id']}")
        is_gone = self.api.send("GET", path, "NOT_FOUND").is_error
        if reply.status_code != 202:
            expect(is_gone, reply.status_code != 409, "The search is gone")
        if is_gone:
            self.present.remove(search)
            self.done("search removed")


@dataclass
class PdfSender(Uploader):
    attached: dict[int, bytes] = field(default_factory=dict)
    last_number: int = 0

    PAUSE = 15.0

    def step(self) -> None:
        numbers = range(self.last_number + 1, min(self.last_number + 3, STUDIES) + 1)
        if not numbers:
            return
        self.last_number, packed = numbers[-1], io.BytesIO()
        pdfs = {n: typeset([Line(record(n).title), Line(uuid4().hex)]) for n in numbers}
        with zipfile.ZipFile(packed, "w") as archive:
            for number, pdf in pdfs.items():
                archive.writestr(f"Study {number}.pdf", pdf)
        made = self.upload("pdf-zips", "pdfs.zip", packed.getvalue())
        if self.api.settled(f"pdf-zips/{made}")["job"]["state"] == "succeeded":
            self.attached |= pdfs
            self.done("zip of PDFs")

    def verify(self) -> None:
        self.verify_listed("pdf-zips")
        for number, pdf in self.attached.items():
            ids = [each["id"] for each in self.api.items(f"studies/{number}/pdfs")]
            found = [self.api.send("GET", f"pdfs/{each}/file").content for each in ids]
            expect(found, [pdf], f"The PDFs of study {number}")


class UpdatePreviewer(Uploader):
    PAUSE = 20.0

    def step(self) -> None:
        made = self.upload("study-updates", "update.csv", f"study,volume\n1,{uuid4()}\n".encode())
        if self.api.settled(f"study-updates/{made}")["state"] == "previewed":
            self.done("update previewed")

    def verify(self) -> None:
        self.verify_listed("study-updates")


@dataclass
class RuleChanger(Lane):
    decisions: int = 2

    PAUSE = 20.0

    def step(self) -> None:
        self.verify()
        change = {"minDecisions": 3 - self.decisions}
        preview = self.api.send("POST", f"{self.review.screening}/preview", "IN_USE", json=change)
        body = {**change, "preview": preview.json().get("token", "")}
        refusals = ("IN_USE", "PREVIEW_OUTDATED")
        if self.api.send("PATCH", self.review.screening, *refusals, json=body).is_success:
            self.decisions = change["minDecisions"]
            self.done("rule changed")

    def verify(self) -> None:
        expect(self.api.get(self.review.screening)["minDecisions"], self.decisions, "The rule")


@dataclass
class DecisionImporter(Uploader):
    """Imports a decision on every study of the first search, then undoes that."""

    path: str = ""
    state: str = ""

    PAUSE = 3.0

    def step(self) -> None:
        if self.state in ("applied", "stopped"):
            self._advance("undo")
        elif self.state != "previewed":
            self._draft()
        if self.state == "previewed":
            self._advance("apply", json={"version": self.api.get(self.path)["version"]})
        self.verify()

    def verify(self) -> None:
        self.verify_listed("decision-imports")
        if self.state != "stopped":
            rows = exported(self, "decisions.csv")
            imported = sum("From elsewhere" in row.values() for row in rows)
            expect(imported, STUDIES * (self.state == "applied"), f"Decisions when {self.state}")

    def _draft(self) -> None:
        rows = (
            f"{n},Al,{self.chance.randint(0, 1)},From elsewhere\n" for n in range(1, STUDIES + 1)
        )
        table = "".join(["study,reviewer,decision,note\n", *rows]).encode()
        made = self.upload(f"{self.review.screening}/decision-imports", "other.csv", table)
        self.path = f"decision-imports/{made}"
        self.api.settled(self.path)
        choices = {"reviewers": {"Al": {"becomes": "outside", "name": "Al"}}}
        self.api.send("PUT", f"{self.path}/choices", "NOT_READY", "IN_USE", json=choices)
        self.state = self.api.settled(self.path)["state"]

    def _advance(self, verb: str, **options: object) -> None:
        refusals = ("IN_USE", "NOT_READY", "PREVIEW_OUTDATED", "STALE_WRITE", "JOB_FINISHED")
        reply = self.api.send("POST", f"{self.path}/{verb}", *refusals, **options)
        before, self.state = self.state, self.api.settled(self.path)["state"]
        if self.state != before:
            self.done(f"decision import {self.state}")
        elif reply.json().get("code") == "PREVIEW_OUTDATED":
            self.state = ""


class Ranker(Lane):
    PAUSE = 45.0

    def step(self) -> None:
        path = f"{self.review.screening}/ranking"
        self.api.send("PUT", path, json={"enabled": True})
        for _ in range(30):
            if self.api.get(path)["current"]["rankings"]:
                self.done("ranking")
                break
            time.sleep(1)
        self.api.send("PUT", path, json={"enabled": False})

    def verify(self) -> None:
        expect(self.api.get(f"{self.review.screening}/ranking")["enabled"], False, "Ranking")


class Exporter(Lane):
    """A download that ends without an error is whole, and holds no part of an import."""

    PAUSE = 3.0

    def step(self) -> None:
        self.verify()
        self.done("export")

    def verify(self) -> None:
        dois = {row["doi"] for row in exported(self, "studies.csv")}
        expect(divmod(len(dois) - STUDIES, _NEW)[1], 0, "Studies beyond whole searches")
        expect(len(dois) >= STUDIES, True, "The first search is exported")


def exported(lane: Lane, name: str) -> list[dict[str, str]]:
    """It is refused while a change to many studies is being applied."""
    for _ in range(1200):
        reply = lane.api.send("GET", f"exports/{name}", "IN_USE")
        if reply.is_success:
            return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
        time.sleep(1)
    raise TimeoutError(f"{name} is still refused")
