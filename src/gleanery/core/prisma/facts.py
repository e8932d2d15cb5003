"""What a diagram is made from. Each study has one fate, which is why the boxes add up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple


class Arm(StrEnum):
    """A study with any record from a database or a register is in the first."""

    DATABASES = "databases"
    OTHER = "other"


class End(StrEnum):
    UNSCREENED = "unscreened"
    PARTIAL = "partial"
    CONFLICT = "conflict"
    NOT_SCREENED = "not_screened"
    NOT_RETRIEVED = "not_retrieved"
    EXCLUDED = "excluded"
    INCLUDED = "included"


IN_PROGRESS = (End.UNSCREENED, End.PARTIAL, End.CONFLICT)


class Fate(NamedTuple):
    """How far a study has come."""

    arm: Arm
    place: int
    """The first step that has not included it. For an included study, the number of steps."""
    end: End
    reason_id: int = 0

    @property
    def code(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def of(cls, code: str) -> "Fate":
        arm, place, end, reason_id = code.split(":")
        return cls(Arm(arm), int(place), End(end), int(reason_id))


@dataclass(frozen=True, slots=True)
class Source:
    """The searches of one kind that name the same source."""

    kind: str
    """database, register or other."""
    name: str
    search_ids: tuple[int, ...]
    records: int
    dates: tuple[date | None, ...] = ()

    @property
    def arm(self) -> Arm:
        return Arm.OTHER if self.kind == "other" else Arm.DATABASES


@dataclass(frozen=True, slots=True)
class Step:
    """A screening stage of the chain."""

    stage_id: int
    name: str
    reasons: Mapping[int, str] | None
    """Labels by id, in the stage's order. None if its exclusions are not given by reason."""
    was_ranked: bool = False
    """So a machine chose which studies were left when it was closed."""


@dataclass(frozen=True, slots=True)
class Facts:
    sources: Sequence[Source]
    steps: Sequence[Step]
    full_text: int | None
    """The place of the step that seeks reports. From there on, studies are called reports."""
    fates: Mapping[Fate, int]
    further_reports: Sequence[int] = ()
    """The numbers of included studies that have an included companion with a lower number."""
    doubtful_pairs: int = 0
    unmatched: bool = False
    """A search has not been checked for duplicates yet."""

    def reads_reports(self, place: int) -> bool:
        return self.full_text is not None and place >= self.full_text

    def search_ids(self, arm: Arm) -> tuple[int, ...]:
        return tuple(pk for each in self.sources if each.arm is arm for pk in each.search_ids)

    def records(self, arm: Arm) -> int:
        return sum(each.records for each in self.sources if each.arm is arm)

    def duplicates(self, arm: Arm) -> int:
        return self.records(arm) - sum(n for fate, n in self.fates.items() if fate.arm is arm)
