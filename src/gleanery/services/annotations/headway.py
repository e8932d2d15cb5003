"""Keeping each study's stored headway, and the counts of it, in line with its annotations.

Whatever changes an annotation's status, a candidate, or an entry's place in the pool or in a pilot
or named set, restates the entry in the same transaction, under the project's write lock.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection
from django.db.models import F, QuerySet

from gleanery.core.batching import batched
from gleanery.core.statistics.counting import TOTALS
from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.forms.headway import Headway
from gleanery.models.forms.reconciliation import Candidate
from gleanery.models.stages import PoolEntry, Stage, taken_by_of, takers_in
from gleanery.models.studies import Search
from gleanery.services.bulk import insert_rows
from gleanery.services.reconciliation.finals import resolved
from gleanery.services.studies.lookup import is_present

_BATCH = 400
_ADD = """
    INSERT INTO gleanery_headwaycount
        (stage_id, member_id, state, completed, taken, studies)
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (stage_id, member_id, state, completed, taken)
    DO UPDATE SET studies = gleanery_headwaycount.studies + excluded.studies
"""


class Row(NamedTuple):
    """The columns of `Headway`."""

    entry_id: int
    stage_id: int
    number: int
    state: str
    completed: int
    completed_by: str
    drafted_by: str


class Key(NamedTuple):
    """The columns that tell one `HeadwayCount` from another."""

    stage_id: int
    member_id: int
    state: str
    completed: int
    taken: int


def restate_headway(entry_ids: Iterable[int]) -> None:
    """Doing it again changes nothing."""
    for batch in batched(entry_ids, _BATCH):
        stored, due = stored_headway(batch), due_headway(batch)
        if stored != due:
            _replace(stored - due, due - stored)


def forget_headway(search: Search) -> None:
    """Of a search whose studies have just been hidden."""
    rows = Headway.objects.filter(entry__study__search=search).values_list(*Row._fields)
    for batch in batched(map(Row._make, rows), _BATCH):
        _replace(batch, ())


def restate_studies(stage: Stage, study_ids: Iterable[int]) -> None:
    if not stage.is_screening:
        restate_headway(stage.entries.filter(study__in=study_ids).values_list("pk", flat=True))


@contextmanager
def restating(entries: QuerySet[PoolEntry]) -> Iterator[None]:
    """Around moving or deleting their annotations or candidates.

    A merge, or its undoing, may have parted a reconciliation from its candidates. Then what happens
    to the one study bears on the other.
    """
    ends = ("annotation__entry", "reconciliation__entry")
    parted = Candidate.objects.exclude(annotation__entry=F("reconciliation__entry"))
    entry_ids = set(Annotation.objects.filter(entry__in=entries).values_list("entry", flat=True))
    for here, there in (ends, ends[::-1]) if entry_ids else ():
        entry_ids.update(parted.filter(**{f"{here}__in": entries}).values_list(there, flat=True))
    yield
    restate_headway(entry_ids)


def annotated_batches(stage: Stage, database: str = "default") -> Iterator[list[int]]:
    """The ids of all the stage's entries that have, or should have, a `Headway`."""
    found = (
        model.objects.using(database).filter(stage=stage).values_list("entry", flat=True)
        for model in (Annotation, Headway)
    )
    return batched(sorted({pk for each in found for pk in each}), _BATCH)


def stored_headway(entry_ids: Iterable[int], database: str = "default") -> set[Row]:
    rows = Headway.objects.using(database).filter(pk__in=entry_ids)
    return {Row(*row) for row in rows.values_list(*Row._fields)}


def due_headway(entry_ids: Iterable[int], database: str = "default") -> set[Row]:
    members: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    annotations = Annotation.objects.using(database).filter(entry__in=entry_ids)
    for pk, member_id, status, is_reconciliation in annotations.values_list(
        "entry", "member", "status", "is_reconciliation"
    ):
        members[pk][status] += [] if is_reconciliation else [member_id]
    if not members:
        return set()
    entries = PoolEntry.objects.using(database).filter(pk__in=members)
    counting = resolved(entries.filter(is_present("study"), in_pool=True), wanted=1)
    return {
        Row(
            *row,
            taken_by_of(members[row[0]][AnnotationStatus.COMPLETED]),
            taken_by_of(members[row[0]][AnnotationStatus.DRAFT]),
        )
        for row in counting.values_list("pk", "stage", "study__number", "state", "completed")
    }


def counts_of(rows: Iterable[Row]) -> Counter[Key]:
    counts = Counter[Key]()
    for row in rows:
        statuses = dict.fromkeys(takers_in(row.completed_by), AnnotationStatus.COMPLETED)
        statuses |= dict.fromkeys(takers_in(row.drafted_by), AnnotationStatus.DRAFT)
        key = Key(row.stage_id, TOTALS, row.state, row.completed, len(statuses))
        counts[key] += 1
        for member_id, status in statuses.items():
            counts[key._replace(member_id=member_id, state=status.value, completed=0)] += 1
    return counts


def _replace(old: Collection[Row], new: Collection[Row]) -> None:
    Headway.objects.filter(pk__in=[row.entry_id for row in old]).delete()
    if new:
        insert_rows(Headway, Row._fields, sorted(new))
    change = counts_of(new)
    change.subtract(counts_of(old))
    with connection.cursor() as cursor:
        cursor.executemany(_ADD, [(*key, amount) for key, amount in change.items() if amount])
