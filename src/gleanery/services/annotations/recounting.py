"""Comparing the stored headway with the annotations, and repairing what differs."""

from collections import Counter
from uuid import UUID

from gleanery.core.batching import batched
from gleanery.models.forms.headway import Headway, HeadwayCount
from gleanery.models.stages import Stage, StageKind
from gleanery.services.access import locked
from gleanery.services.annotations.headway import (
    Key,
    Row,
    annotated_batches,
    counts_of,
    due_headway,
    restate_headway,
    stored_headway,
)
from gleanery.services.bulk import insert_rows
from gleanery.services.snapshots import snapshot


def count_wrong_headway(project_id: UUID, database: str) -> int:
    return sum(
        len(_wrong_entries(stage, database)) + _wrong_counts(stage, database)
        for stage in _stages(project_id, database)
    )


def repair_headway(project_id: UUID) -> int:
    """Returns how many studies and counts were wrong. Only a repair takes the write lock."""
    found = 0
    for stage in _stages(project_id, "default"):
        with snapshot() as database:
            entry_ids, counts = _wrong_entries(stage, database), _wrong_counts(stage, database)
        for batch in batched(entry_ids):
            with locked(project_id):
                restate_headway(batch)
        if entry_ids or counts:
            with locked(project_id):
                HeadwayCount.objects.filter(stage=stage).delete()
                rows = [(*key, amount) for key, amount in _recount(stage, "default").items()]
                insert_rows(HeadwayCount, (*Key._fields, "studies"), rows)
        found += len(entry_ids) + counts
    return found


def _stages(project_id: UUID, database: str) -> list[Stage]:
    return list(Stage.objects.using(database).filter(project=project_id, kind=StageKind.ANNOTATION))


def _wrong_entries(stage: Stage, database: str) -> set[int]:
    return {
        row.entry_id
        for batch in annotated_batches(stage, database)
        for row in stored_headway(batch, database) ^ due_headway(batch, database)
    }


def _wrong_counts(stage: Stage, database: str) -> int:
    difference = _recount(stage, database)
    stored = HeadwayCount.objects.using(database).filter(stage=stage)
    for *key, studies in stored.values_list(*Key._fields, "studies"):
        difference[Key(*key)] -= studies
    return sum(map(bool, difference.values()))


def _recount(stage: Stage, database: str) -> Counter[Key]:
    rows = Headway.objects.using(database).filter(stage=stage).values_list(*Row._fields)
    return counts_of(map(Row._make, rows.iterator()))
