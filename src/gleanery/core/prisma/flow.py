"""From the studies' fates to the boxes of the PRISMA 2020 template, in its wording."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from gleanery.core.prisma.boxes import (
    Box,
    Cell,
    Duplicates,
    Figure,
    Flow,
    Phase,
    Records,
    Row,
    Studies,
)
from gleanery.core.prisma.facts import IN_PROGRESS, Arm, End, Facts, Fate

_KINDS = {"database": "Databases", "register": "Registers", "other": "Other methods"}
_WAITING = {
    End.UNSCREENED: "Awaiting screening",
    End.PARTIAL: "Partly screened",
    End.CONFLICT: "In conflict",
}
_AUTOMATION = "Records marked as ineligible by automation tools"
_OTHER_REASONS = "Records removed for other reasons"
_STOPPED = "Not screened after stopping"


def flow_of(facts: Facts) -> Flow:
    arms = list(Arm) if facts.search_ids(Arm.OTHER) else [Arm.DATABASES]
    ways = [_Way(facts, arm, is_alone=len(arms) == 1) for arm in arms]
    rows = [Row(Phase.IDENTIFICATION, {way.arm: way.identification() for way in ways})]
    for place in range(max(len(facts.steps), 1)):
        name = facts.steps[place].name if facts.steps else ""
        rows += [
            Row(Phase.SCREENING, present, name)
            for cells in zip(*(way.through(place) for way in ways), strict=True)
            if (present := {arm: cell for arm, cell in zip(arms, cells, strict=True) if cell})
        ]
    included = [fate for fate in facts.fates if fate.end is End.INCLUDED]
    reports = _figure(facts, "reports-included", "Reports of included studies", included)
    studies = Figure(
        "studies-included",
        "Studies included in review",
        reports.count - len(facts.further_reports),
        Studies(tuple(included), facts.further_reports),
    )
    return Flow(arms, rows, Box([studies, reports]), list(_pending(facts, len(arms) > 1)))


def _figure(facts: Facts, key: str, label: str, fates: Sequence[Fate]) -> Figure:
    return Figure(key, label, sum(facts.fates[each] for each in fates), Studies(tuple(fates)))


def _waiting(facts: Facts, place: int) -> list[Figure]:
    """Over both arms: within a small one, these would tell how others voted on a study."""
    stage_id = facts.steps[place].stage_id if facts.steps else 0
    here = [fate for fate in facts.fates if fate.place == place]
    return [
        _figure(facts, f"{stage_id}-{end}", label, fates)
        for end, label in _WAITING.items()
        if (fates := [fate for fate in here if fate.end is end])
    ]


def _pending(facts: Facts, with_stages: bool) -> Iterator[Box]:
    if facts.doubtful_pairs or facts.unmatched:
        label = "Pairs of possible duplicates still to review"
        pairs = [Figure("doubtful-pairs", label, facts.doubtful_pairs, None)]
        heading = "Not every search has been checked for duplicates." if facts.unmatched else ""
        yield Box(pairs if facts.doubtful_pairs else [], heading, in_progress=True)
    for place, step in enumerate(facts.steps if with_stages else ()):
        if waiting := _waiting(facts, place):
            heading = f"In progress in “{step.name}”, from all sources:"
            yield Box(waiting, heading, in_progress=True, stage=step.name)


@dataclass(frozen=True, slots=True)
class _Way:
    """One arm, from top to bottom. The second has a box that the template lacks only if needed."""

    facts: Facts
    arm: Arm
    is_alone: bool

    def identification(self) -> Cell:
        found = []
        for kind in ("other",) if self.arm is Arm.OTHER else ("database", "register"):
            sources = [each for each in self.facts.sources if each.kind == kind]
            ids = tuple(pk for each in sources for pk in each.search_ids)
            total = sum(each.records for each in sources)
            found.append(Figure(f"{kind}-records", _KINDS[kind], total, Records(ids)))
            found += [
                Figure(f"source-{s.search_ids[0]}", s.name, s.records, Records(s.search_ids), True)
                for s in sources
            ]
        removed = [f for f in self._removed() if f.count or self.arm is Arm.DATABASES]
        side = Box(removed, "Records removed before screening:") if removed else None
        return Cell(Box(found, "Records identified from:"), side)

    def through(self, place: int) -> list[Cell | None]:
        """The same five rows for every arm and step, each of which may be empty."""
        if not self.facts.steps:
            return [self._in_progress(place)]
        label = "Reports not retrieved"
        lost = self._at(place, "not-retrieved", label, [End.NOT_RETRIEVED], tells_status=False)
        stopped = self._at(place, "not-screened", _STOPPED, [End.NOT_SCREENED] if place else [])
        sought = None
        if place == self.facts.full_text:
            ends = set(End) if place else set(End) - {End.NOT_SCREENED}
            label = "Reports sought for retrieval"
            # After an earlier step they are the stage's pool, which any member may list.
            seeking = self._at(place, "sought", label, ends, onward=True, tells_status=not place)
            sought = Cell(Box([seeking]), Box([lost]))
        return [
            sought,
            Cell(side=Box([lost])) if lost.count and not sought else None,
            Cell(side=Box([stopped])) if stopped.count else None,
            self._in_progress(place),
            self._judged(place),
        ]

    def _removed(self) -> Iterator[Figure]:
        key, count = f"{self.arm}-duplicates", self.facts.duplicates(self.arm)
        yield Figure(key, "Duplicate records removed", count, Duplicates(self.arm))
        stopped = self._at(0, "not-screened", _STOPPED, [End.NOT_SCREENED])
        due = _AUTOMATION if stopped.count and self.facts.steps[0].was_ranked else _OTHER_REASONS
        for name, label in (("automation", _AUTOMATION), ("other-reasons", _OTHER_REASONS)):
            if stopped.count and label == due:
                yield replace(stopped, key=f"{self.arm}-{name}", label=label)
                yield replace(stopped, is_part=True)
            else:
                yield _figure(self.facts, f"{self.arm}-{name}", label, [])

    def _in_progress(self, place: int) -> Cell | None:
        waiting = self._at(place, "in-progress", "In progress", IN_PROGRESS)
        parts = _waiting(self.facts, place) if self.is_alone else []
        box = Box([waiting, *(replace(each, is_part=True) for each in parts)], in_progress=True)
        return Cell(side=box) if waiting.count else None

    def _judged(self, place: int) -> Cell | None:
        facts, step = self.facts, self.facts.steps[place]
        reads = facts.reads_reports(place)
        label = "Reports assessed for eligibility" if reads else "Records screened"
        if sum(facts.reads_reports(each) == reads for each in range(len(facts.steps))) > 1:
            label += f": {step.name}"
        judged = self._at(place, "screened", label, [End.EXCLUDED], onward=True)
        label = "Reports excluded" if reads else "Records excluded"
        excluded = self._at(place, "excluded", label, [End.EXCLUDED])
        if self.arm is Arm.OTHER and not (reads or judged.count):
            return None
        reasons = [
            replace(_figure(facts, f"{excluded.key}-{pk}", reason, [fate]), is_part=True)
            for pk, reason in {**(step.reasons or {}), 0: "No reason given"}.items()
            if (fate := Fate(self.arm, place, End.EXCLUDED, pk)) in facts.fates
        ]
        given = [each for each in reasons if each.key != f"{excluded.key}-0"]
        return Cell(Box([judged]), Box([excluded, *(reasons if given else ())], reasons=given))

    def _at(
        self,
        place: int,
        name: str,
        label: str,
        ends: Collection[End],
        *,
        onward: bool = False,
        tells_status: bool = True,
    ) -> Figure:
        """The studies with these ends in a step, and if `onward`, all that it has passed on."""
        fates = [
            fate
            for fate in self.facts.fates
            if fate.arm is self.arm
            and (fate.end in ends if fate.place == place else onward and fate.place > place)
        ]
        stage_id = self.facts.steps[place].stage_id if self.facts.steps else 0
        figure = _figure(self.facts, f"{self.arm}-{stage_id}-{name}", label, fates)
        return replace(figure, of=Studies(tuple(fates), tells_status=tells_status))
