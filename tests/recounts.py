"""Every screening figure, worked out the slow way from a plain record of who decided what."""

from collections import Counter
from dataclasses import asdict
from fractions import Fraction
from math import ceil

from gleanery.core.statistics.counting import Family
from gleanery.models.allocation import Allocation
from gleanery.models.screening import Decision, Ruling
from gleanery.models.set_aside import SetAside
from gleanery.models.stages import PoolEntry, Stage, takers_in
from gleanery.models.studies import Study
from gleanery.services.paging import Paging
from gleanery.services.stages.pools import not_screened_in
from gleanery.services.statistics.reading import family_figures

SETTLED = ("included", "excluded")


def status_of(stage, verdicts):
    includes, n = verdicts.count("include"), len(verdicts)
    if n < stage.min_decisions:
        return "partial" if n else "unscreened"
    lead = abs(2 * includes - n)
    if lead == 0 or Fraction(lead, n) < Fraction(stage.min_agreement or 0):
        return "conflict"
    return "included" if 2 * includes > n else "excluded"


class Record:
    """Verdicts by (stage id, study number, member id), and rulings by (stage id, study number)."""

    def __init__(self):
        self.verdicts = {
            row[:3]: row[3]
            for row in Decision.objects.values_list(
                "stage", "entry__study__number", "member", "verdict"
            )
        }
        rulings = Ruling.objects.values_list("entry__stage", "entry__study__number", "verdict")
        self.rulings = {row[:2]: row[2] for row in rulings}
        entries = PoolEntry.objects.values_list("stage", "study__number", "piloting", "named_for")
        self.pilots = {row[:2]: row[2] for row in entries.filter(pilot_round__gt=0)}
        """Whether its round is running, for each study that has been in a pilot."""
        self.named = {(*row[:2], pk) for row in entries for pk in takers_in(row[3])}
        allocations = Allocation.objects.values_list("stage", "member", "kind", "amount")
        self.terms = {row[:2]: row[2:] for row in allocations}
        self.chosen_only = {each.pk for each in Stage.objects.filter(everyone_works=False)}
        self.set_aside = set(SetAside.objects.values_list("stage", "entry__study__number"))

        self.not_screened = {
            (stage.pk, number)
            for stage in Stage.objects.all()
            for number in not_screened_in(stage).values_list("number", flat=True)
        }

    def is_left(self, stage, number, status):
        return status == "unscreened" and (stage.pk, number) in self.not_screened

    def is_held(self, stage, number, given):
        waits = any(key[:2] == (stage.pk, number) and key[2] not in given for key in self.named)
        return waits or self.pilots.get((stage.pk, number), False)

    def offer(self, pk, stage, studies):
        """The studies owed by a member, those in the queue, and how many of these they may take."""
        default = ("none" if stage.pk in self.chosen_only else "any", None)
        kind, amount = self.terms.get((stage.pk, pk), default)
        size = len(studies)
        done = sum(pk in each[1] for n, each in studies.items() if (stage.pk, n) not in self.pilots)
        studies = {n: each for n, each in studies.items() if not self.is_left(stage, n, each[0])}
        owed = [
            n
            for n, (_, given) in studies.items()
            if kind != "none" and pk not in given
            if self.pilots.get((stage.pk, n)) or (stage.pk, n, pk) in self.named
        ]
        queued = [
            n for n in available_to(pk, stage, studies) if not self.is_held(stage, n, studies[n][1])
        ]
        if kind == "percent":
            amount = ceil(Fraction(amount, 100) * size)
        room = len(queued) if kind == "any" else max((amount or 0) - done, 0)
        return owed, queued, min(room, len(queued))

    def pool(self, stage):
        """Each study by number, with its status and its verdicts by member."""
        if stage.fed_by_id:
            earlier = self.pool(Stage.objects.get(pk=stage.fed_by_id))
            numbers = [n for n, (status, _) in earlier.items() if status == "included"]
        else:
            present = Study.objects.filter(search__published=True, merged_into=None)
            numbers = present.order_by("number").values_list("number", flat=True)
        studies = {}
        for number in (n for n in numbers if (stage.pk, n) not in self.set_aside):
            given = {k[2]: v for k, v in self.verdicts.items() if k[:2] == (stage.pk, number)}
            ruling = self.rulings.get((stage.pk, number))
            status = f"{ruling}d" if ruling else status_of(stage, list(given.values()))
            if given and not ruling and self.is_held(stage, number, given):
                status = "partial"
            studies[number] = (status, given)
        return studies

    def figures(self, stage, member_ids):
        """By family and member id."""
        studies = self.pool(stage)
        statuses = Counter(status for status, _ in studies.values())
        over = sum(
            _is_over(stage, list(given.values()))
            for n, (_, given) in studies.items()
            if (stage.pk, n) not in self.pilots and not self.is_held(stage, n, given)
        )
        totals = {name: statuses[name] for name in ("unscreened", "partial", "conflict", *SETTLED)}
        left = sum(self.is_left(stage, n, status) for n, (status, _) in studies.items())
        totals |= {"not_screened": left, "unscreened": totals["unscreened"] - left}
        agreed = sum(
            status in SETTLED
            and len(set(given.values())) == 1
            and (stage.pk, n) not in self.rulings
            for n, (status, given) in studies.items()
        )
        totals |= {"pool": len(studies), "agreed": agreed, "over_screened": over}
        figures = {(Family.PROJECT, None): totals}
        for pk in member_ids:
            own = [(given[pk], status) for status, given in studies.values() if pk in given]
            owed, _, room = self.offer(pk, stage, studies)
            available = len(owed) + room
            figures[Family.REVIEWER, pk] = shared = {
                "screened": len(own),
                "available": available,
                "unavailable": len(studies) - len(own) - available,
            }
            figures[Family.MEMBERSHIP, pk] = shared | {
                "includes": sum(verdict == "include" for verdict, _ in own),
                "excludes": sum(verdict == "exclude" for verdict, _ in own),
                "agreed_included": own.count(("include", "included")),
                "agreed_excluded": own.count(("exclude", "excluded")),
                "disagreed": own.count(("include", "excluded"))
                + own.count(("exclude", "included")),
                "sufficiently_screened": statuses["included"] + statuses["excluded"],
                "over_screened": over,
            }
        return figures


def available_to(member_id, stage, studies):
    closed = SETTLED if stage.tiebreak == "reviewer" else (*SETTLED, "conflict")
    return [
        n
        for n, (status, given) in studies.items()
        if status not in closed and member_id not in given
    ]


def assert_served(admin, record=None):
    """Every figure of every family is right. Returns the origins that they were served from."""
    record, served, origins = record or Record(), {}, set()
    for family in Family:
        for row in family_figures(admin, family, Paging(page_size=1000), reveal=True).items:
            served.setdefault(row.stage_id, {})[family, row.member_id] = asdict(row.figures)
            origins.add(row.origin)
    members = admin.project.members.all()
    member_ids = [each.pk for each in members if each.is_outside or not each.removed_at]
    stages = admin.project.stages.filter(kind="screening")
    assert served == {stage.pk: record.figures(stage, member_ids) for stage in stages}
    return origins


def _is_over(stage, verdicts):
    fewer = [verdicts[:place] + verdicts[place + 1 :] for place in range(len(verdicts))]
    return all(status_of(stage, each) in SETTLED for each in (verdicts, *fewer))
