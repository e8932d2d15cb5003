"""Merges that would change a settled study's status, though nobody's work displaces another's."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import sha256

from gleanery.core.duplicates.combining import upset_status
from gleanery.core.screening.earmarks import UNMARKED
from gleanery.core.screening.rule import Status
from gleanery.models.stages import PoolEntry
from gleanery.services.stages.pools import decisions_on, standing_of


@dataclass(frozen=True, slots=True)
class Upset:
    entries: list[PoolEntry]
    """Of one stage."""
    status: Status
    """That of the merged study."""

    @property
    def key(self) -> str:
        """Changes with any of the statuses, so that consent holds only for what was shown."""
        shown = sorted((entry.pk, entry.status) for entry in self.entries)
        return sha256(f"{shown} {self.status}".encode()).hexdigest()[:16]


def entries_by_study(study_ids: Collection[int]) -> defaultdict[int, list[PoolEntry]]:
    found = defaultdict(list)
    for entry in PoolEntry.objects.filter(study__in=study_ids).order_by("stage"):
        found[entry.study_id].append(entry)
    return found


def upsets_among(entries: Iterable[PoolEntry]) -> list[Upset]:
    """The entries are those of the studies to be merged, with the future head's first."""
    by_stage = defaultdict(list)
    for entry in entries:
        if entry.status != Status.UNSCREENED or entry.earmark != UNMARKED:
            by_stage[entry.stage_id].append(entry)
    upsets = []
    for rivals in by_stage.values():
        if len(rivals) > 1 and (stage := rivals[0].stage).is_screening:
            standings = [standing_of(entry, decisions_on(entry)) for entry in rivals]
            if status := upset_status(standings, stage.rule):
                upsets.append(Upset(rivals, status))
    return upsets
