"""The three families of counts, and what one study adds to each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from gleanery.core.screening.earmarks import UNMARKED, Earmark
from gleanery.core.screening.rule import SETTLED, Rule, Status, Verdict
from gleanery.core.screening.standing import Standing, votes_in
from gleanery.core.statistics.grounds import grounds_of
from gleanery.core.statistics.votes import Votes


class Family(StrEnum):
    PROJECT = "project-screening"
    MEMBERSHIP = "membership-screening"
    REVIEWER = "reviewer-screening"

    @property
    def is_per_member(self) -> bool:
        return self is not Family.PROJECT


TOTALS = 0
"""Stands where a member's id would, for a family's counts of the whole stage."""

Counts = dict[str, int]
"""A count of zero is left out, so that equal counts compare equal."""
Sheet = dict[tuple[Family, int], Counts]
"""One stage's counts, by family and member id."""


class Shape(NamedTuple):
    """All that the counts need to know about a study in the pool."""

    includes: int
    excludes: int
    ruling: Verdict | None
    stored: Status
    earmark: Earmark = UNMARKED
    held: bool = False
    closed: bool = False

    @property
    def is_not_screened(self) -> bool:
        return self.closed and not (self.includes or self.excludes or self.ruling)

    @property
    def votes(self) -> Votes:
        return Votes(self.includes, self.excludes, self.held, self.ruling is not None)


UNTOUCHED = Shape(0, 0, None, Status.UNSCREENED)
NOT_SCREENED = UNTOUCHED._replace(closed=True)


class Counting:
    """Adds studies, and the decisions on them, to a sheet. A negative amount takes them off."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._counts: dict[tuple[Family, int], Counter[str]] = defaultdict(Counter)

    def add_studies(self, shape: Shape, amount: int) -> None:
        status, mark = self._live(shape), shape.earmark
        settled, is_exempt = status in SETTLED, mark.pilot_round > 0 or shape.held
        over = not is_exempt and self._rule.is_over_screened(shape.includes, shape.excludes)
        unopposed = shape.ruling is None and not (shape.includes and shape.excludes)
        name = "not_screened" if shape.is_not_screened else status.value
        project = {"pool": 1, name: 1, "agreed": settled and unopposed, "over": over}
        if status is not Status.UNSCREENED:
            project[shape.votes.name] = 1
        membership = {"pool": 1, "open": self._is_open(shape, status)}
        self._add(Family.PROJECT, TOTALS, project, amount)
        self._add(
            Family.MEMBERSHIP, TOTALS, membership | {"settled": settled, "over": over}, amount
        )
        reviewer = {"pool": 1, "open": self._is_open(shape, shape.stored)}
        self._add(Family.REVIEWER, TOTALS, reviewer, amount)
        if mark.piloting:
            self.add_terms(TOTALS, {"piloting": 1}, amount)
        for member_id in mark.named_for:
            is_owed = not (mark.piloting or shape.is_not_screened)
            self.add_terms(member_id, {"named": 1, "owed": is_owed}, amount)

    def add_decisions(self, shape: Shape, member_id: int, verdict: Verdict, amount: int) -> None:
        status, mark = self._live(shape), shape.earmark
        own = {verdict.value: 1, "open": self._is_open(shape, status)}
        if status in SETTLED:
            own[f"agreed_{status}" if status is verdict.outcome else "disagreed"] = 1
        elif shape.includes + shape.excludes > 1:
            # Agreement is blind only to the unsettled studies that its reader has not decided.
            own[shape.votes.name] = 1
        self._add(Family.MEMBERSHIP, member_id, own, amount)
        reviewer = {"screened": 1, "open": self._is_open(shape, shape.stored)}
        self._add(Family.REVIEWER, member_id, reviewer, amount)
        if mark.pilot_round:
            self.add_terms(member_id, {"piloted": 1, "piloting": mark.piloting}, amount)
        if member_id in mark.named_for:
            self.add_terms(member_id, {"named_done": 1, "owed": mark.piloting - 1}, amount)

    def add_standing(self, study: Standing, amount: int) -> None:
        if study.in_pool:
            votes = votes_in(study.verdicts)
            shape = Shape(
                *votes, study.ruling, study.status, study.earmark, study.is_held, study.closed
            )
            self.add_studies(shape, amount)
            for member_id, verdict in study.verdicts.items():
                self.add_decisions(shape, member_id, verdict, amount)
            has_grounds = study.ruled_reason_id or any(study.reason_ids)
            if has_grounds and self._live(shape) is Status.EXCLUDED:
                grounds = grounds_of(study.ruled_reason_id, study.reason_ids)
                self._add(Family.PROJECT, TOTALS, {grounds.name: 1}, amount)

    def add_terms(self, member_id: int, each: Mapping[str, int], amount: int = 1) -> None:
        """What pilots and allocation add, which is the same in both families of members."""
        for family in (Family.MEMBERSHIP, Family.REVIEWER):
            self._add(family, member_id, each, amount)

    def sheet(self) -> Sheet:
        sheet = {key: summed(counts) for key, counts in self._counts.items()}
        return {key: counts for key, counts in sheet.items() if counts}

    def _live(self, shape: Shape) -> Status:
        return self._rule.status(shape.includes, shape.excludes, shape.ruling, held=shape.held)

    def _is_open(self, shape: Shape, status: Status) -> bool:
        return status in self._rule.open_statuses and not (shape.held or shape.is_not_screened)

    def _add(self, family: Family, member_id: int, each: Mapping[str, int], amount: int) -> None:
        counts = self._counts[family, member_id]
        for name, value in each.items():
            counts[name] += value * amount


def change_between(rule: Rule, before: Standing, after: Standing) -> Sheet:
    """Holds only what differs: at most the totals, and the members who screened the study."""
    counting = Counting(rule)
    counting.add_standing(before, -1)
    counting.add_standing(after, 1)
    return counting.sheet()


def summed(*terms: Mapping[str, int], minus: Mapping[str, int] | None = None) -> Counts:
    total: Counter[str] = Counter()
    for term in terms:
        total.update(term)
    total.subtract(minus or {})
    return {name: amount for name, amount in total.items() if amount}


def keys_of(families: Iterable[Family], member_ids: Iterable[int]) -> list[tuple[Family, int]]:
    """The parts of a sheet that these members' figures are made from."""
    everyone = [TOTALS, *member_ids]
    return [
        (family, member_id)
        for family in families
        for member_id in (everyone if family.is_per_member else [TOTALS])
    ]


def backfill_identity(family: Family, scopes: Iterable[tuple[int, int]]) -> str:
    """Names the first observation of exactly these (stage, member) pairs."""
    written = ";".join(f"{stage_id},{member_id}" for stage_id, member_id in sorted(scopes))
    name = family.title().replace("-", "")
    return f"backfill-observed:{name}:{sha256(written.encode()).hexdigest()}"
