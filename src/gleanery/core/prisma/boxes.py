"""The diagram without its geometry: rows of boxes, and the numbers in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from gleanery.core.prisma.facts import Arm, Fate

CREDIT = (
    "Template: Page MJ, et al. The PRISMA 2020 statement. BMJ 2021;372:n71. "
    "doi:10.1136/bmj.n71 (CC BY 4.0)."
)
HEADINGS = {
    Arm.DATABASES: "Identification of studies via databases and registers",
    Arm.OTHER: "Identification of studies via other methods",
}


class Phase(StrEnum):
    IDENTIFICATION = "Identification"
    SCREENING = "Screening"
    INCLUDED = "Included"
    IN_PROGRESS = "In progress"


@dataclass(frozen=True, slots=True)
class Records:
    search_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Duplicates:
    arm: Arm


@dataclass(frozen=True, slots=True)
class Studies:
    fates: tuple[Fate, ...]
    without: Sequence[int] = ()
    """Study numbers."""
    tells_status: bool = True
    """A list of them would show how others decided."""


@dataclass(frozen=True, slots=True)
class Figure:
    key: str
    label: str
    count: int
    of: Records | Duplicates | Studies | None
    """What it counts. None for the doubtful pairs, which have a queue of their own."""
    is_part: bool = False
    """It breaks down the last figure before it that is not a part."""

    @property
    def text(self) -> str:
        return f"{self.label} (n\u00a0=\u00a0{self.count:,})"


@dataclass(frozen=True, slots=True)
class Box:
    figures: Sequence[Figure]
    heading: str = ""
    in_progress: bool = False
    stage: str = ""
    """The stage's name, if the box is in no row."""
    reasons: Sequence[Figure] = ()
    """Those of its figures that are exclusion reasons."""

    @property
    def total(self) -> int:
        return sum(each.count for each in self.figures if not each.is_part)


@dataclass(frozen=True, slots=True)
class Cell:
    """`main` is on the arm's way down, and `side` leaves it. Either may be there alone."""

    main: Box | None = None
    side: Box | None = None


@dataclass(frozen=True, slots=True)
class Row:
    phase: Phase
    cells: Mapping[Arm, Cell]
    stage: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """A figure with its place in the diagram, for tables."""

    phase: Phase
    arm: Arm | None
    stage: str
    box: Box
    figure: Figure

    @property
    def section(self) -> str:
        way = {Arm.DATABASES: "Databases and registers", Arm.OTHER: "Other methods"}
        arm = way[self.arm] if self.arm else "All sources"
        return f"{arm} · {self.stage or self.phase}"


@dataclass(frozen=True, slots=True)
class Flow:
    arms: Sequence[Arm]
    rows: Sequence[Row]
    included: Box
    """Studies, then their reports."""
    pending: Sequence[Box]
    """Work in progress that is in no single arm."""

    def entries(self) -> Iterator[Entry]:
        for arm in self.arms:
            for row in self.rows:
                cell = row.cells.get(arm, Cell())
                for box in filter(None, (cell.main, cell.side)):
                    yield from (Entry(row.phase, arm, row.stage, box, f) for f in box.figures)
        for box in (self.included, *self.pending):
            phase = Phase.IN_PROGRESS if box.in_progress else Phase.INCLUDED
            yield from (Entry(phase, None, box.stage, box, each) for each in box.figures)

    @property
    def is_final(self) -> bool:
        return not self.pending and not any(each.box.in_progress for each in self.entries())
