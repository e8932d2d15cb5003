"""Reading a stage's screening in the order it was done, and catching up on what came since."""

from bisect import insort
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple

from django.db import connections
from django.db.models import Max, Q

from gleanery.core.screening.rule import Status
from gleanery.core.stopping.history import History, Step
from gleanery.models.events import Event
from gleanery.models.queues import Skip
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.stopping import Closure
from gleanery.services.stages.previews import SHAPING
from gleanery.services.statistics.reading import stage_figures
from gleanery.services.studies.lookup import published_searches

_RELEASES = ("pilot.ended", "stage.allocated", "stage.decisions_withdrawn")
_MOST_EVENTS = 2000
"""More would take long to catch up on."""

_BEGUN = (Status.PARTIAL, Status.CONFLICT, Status.INCLUDED, Status.EXCLUDED)
_STEPS = [Step(status, *flags) for status in _BEGUN for flags in product((False, True), repeat=3)]
# A row's step is given by its place in `_STEPS`, since a number is far quicker to read.
# A correction moves `decided_at` on, and leaves `drawn_at`. A ruling may stand alone.
_ROWS = """
    SELECT {keys}
        CASE status WHEN 'partial' THEN 0 WHEN 'conflict' THEN 8 WHEN 'included' THEN 16 ELSE 24 END
        + CASE WHEN drawn > 0 THEN 4 ELSE 0 END
        + CASE WHEN began <= %(grown)s THEN 0 ELSE 2 END
        + CASE WHEN began <= %(switched)s THEN 0 ELSE 1 END
    FROM (
        SELECT max(p.id) AS id, max(p.status) AS status, count(d.drawn_at) AS drawn,
            coalesce(min(d.drawn_at), min(d.decided_at), max(r.decided_at)) AS began
        FROM gleanery_poolentry p
        LEFT JOIN gleanery_ruling r ON r.entry_id = p.id
        LEFT JOIN gleanery_decision d ON d.entry_id = p.id
        WHERE p.stage_id = %(stage)s AND p.in_pool AND p.status <> 'unscreened' {which}
        GROUP BY p.study_id) s
    ORDER BY began, id
"""

_Row = tuple[Any, ...]


class _Frame(NamedTuple):
    """What the steps are read against."""

    grown: datetime | None
    switched: datetime | None
    is_ranked: bool


@dataclass(frozen=True, slots=True)
class Reading:
    """A history that can be brought up to date without being read again."""

    frame: _Frame
    rows: list[_Row]
    """When each study was begun, its entry's id, and its step."""
    last_event_id: int


def history_of(stage: Stage, database: str) -> History:
    """Pass a snapshot. It reads every study that has been begun."""
    frame = _frame(stage, _grown_at(stage, database), database)
    return _history(stage, frame, _rows(stage, frame, database), database)


def reading_of(stage: Stage, database: str) -> Reading:
    """Pass a snapshot."""
    frame = _frame(stage, _grown_at(stage, database), database)
    events = Event.objects.using(database).filter(project_id=stage.project_id)
    last = events.aggregate(last=Max("pk"))["last"] or 0
    return Reading(frame, _rows(stage, frame, database, keys="began, id,"), last)


def caught_up(stage: Stage, reading: Reading) -> History | None:
    """The history now, unless more than single studies has changed. Needs the write lock."""
    frame, rows = reading.frame, reading.rows
    study_ids = _worked_on_since(stage, reading.last_event_id)
    if study_ids is None or frame != _frame(stage, frame.grown, "default"):
        return None
    if changed := dict(stage.entries.filter(study__in=study_ids).values_list("pk", "study")):
        rows = [row for row in rows if row[1] not in changed]
        for row in _rows(stage, frame, "default", keys="began, id,", only=changed.values()):
            insort(rows, row)
    history, totals = _history(stage, frame, rows, "default"), stage_figures(stage)
    # Automatic matching merges studies in many steps, and records only the last.
    is_whole = all(history.count(status) == getattr(totals, status) for status in _BEGUN)
    return history if is_whole else None


def _worked_on_since(stage: Stage, event_id: int) -> set[int] | None:
    """Study ids. None if the events may have changed other studies, or when the pool last grew."""
    feeders = _feeders(stage)
    events = Event.objects.filter(project_id=stage.project_id, pk__gt=event_id)
    since = list(events.values_list("kind", "stage", "study")[:_MOST_EVENTS])
    own, earlier = set[int](), set[int]()
    for kind, stage_id, study_id in since:
        if stage_id in (None, stage.pk, *feeders):
            if study_id is None or kind.startswith("duplicates."):
                return None
            (earlier if stage_id in feeders else own).add(study_id)
    if len(since) == _MOST_EVENTS or stage.entries.filter(study__in=earlier).exists():
        return None
    return own


def _frame(stage: Stage, grown: datetime | None, database: str) -> _Frame:
    spell = stage.prioritisations.using(database).filter(rankings__gt=0).last()
    if spell is None:
        return _Frame(grown, None, is_ranked=False)
    return _Frame(grown, spell.ended_at or spell.started_at, is_ranked=not spell.ended_at)


def _rows(
    stage: Stage, frame: _Frame, database: str, *, keys: str = "", only: Collection[int] = ()
) -> list[_Row]:
    """`only` are study ids."""
    connection = connections[database]
    stored = connection.ops.adapt_datetimefield_value
    which = f"AND p.study_id IN ({', '.join(f'{pk:d}' for pk in only)})" if only else ""
    values = {"stage": stage.pk, "grown": stored(frame.grown), "switched": stored(frame.switched)}
    with connection.cursor() as cursor:
        cursor.execute(_ROWS.format(keys=keys, which=which), values)
        return list(cursor.fetchall())


def _history(stage: Stage, frame: _Frame, rows: list[_Row], database: str) -> History:
    steps, pool = [_STEPS[row[-1]] for row in rows], stage_figures(stage, database).pool
    return History(steps, pool, _passed_over(stage, database), frame.is_ranked)


def _passed_over(stage: Stage, database: str) -> int:
    entries = PoolEntry.objects.using(database).values("pk")
    skips = Skip.objects.using(database).filter(member__project_id=stage.project_id)
    marked = (entries.filter(each, stage=stage) for each in (Q(piloting=True), Q(named_for__gt="")))
    # Selecting by stage or status too would have the database go through all that are unscreened.
    found = entries.filter(pk__in=skips.values("entry").union(*marked))
    return list(found.values_list("stage", "status", "in_pool")).count(
        (stage.pk, Status.UNSCREENED, True)
    )


def _grown_at(stage: Stage, database: str) -> datetime | None:
    """The last time at which studies may have come within the queue's reach."""
    # By kind alone: given a stage, the database would go through all of that stage's events.
    events = Event.objects.using(database).filter(project_id=stage.project_id)
    dated = events.values_list("stage", "at")
    changes = dated.filter(kind="stage.changed", data__after__has_key="fed_by_id")
    moments: list[datetime | None] = [at for stage_id, at in changes if stage_id == stage.pk]
    if stage.fed_by_id is None:
        searches = published_searches(stage.project_id).using(database)
        moments.append(searches.aggregate(at=Max("job__finished_at"))["at"])
    else:
        feeders = _feeders(stage)
        pool = PoolEntry.objects.using(database).filter(stage=stage, in_pool=True).values("study")
        fed = PoolEntry.objects.using(database).filter(stage__in=feeders, study__in=pool)
        for kind in (Decision, Ruling):
            on_pool = kind.objects.using(database).filter(entry__in=fed)
            moments.append(on_pool.aggregate(at=Max("decided_at"))["at"])
        reshaped = dated.filter(kind="stage.changed", data__after__has_any_keys=SHAPING)
        moved = [*reshaped, *dated.filter(kind__in=_RELEASES)]
        moments += (at for stage_id, at in moved if stage_id in feeders)
    grown: datetime | None = max(filter(None, moments), default=None)
    if grown is None:
        return None
    # What came while the stage was closed was drawn without the studies that it had left.
    closures = Closure.objects.using(database).filter(stage=stage, closed_at__lt=grown)
    reopened: datetime | None = closures.aggregate(at=Max("reopened_at"))["at"]
    return max(grown, reopened or grown)


def _feeders(stage: Stage) -> list[int]:
    return [stage.fed_by.pk, *_feeders(stage.fed_by)] if stage.fed_by else []
