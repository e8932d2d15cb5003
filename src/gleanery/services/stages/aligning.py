"""Bringing stored entries in line with the decisions and settings, some studies at a time."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from gleanery.core.screening.earmarks import UNMARKED, Earmark
from gleanery.core.screening.rule import Status, Verdict
from gleanery.core.screening.standing import votes_in
from gleanery.models.events import Event
from gleanery.models.screening import Decision, Withdrawal
from gleanery.models.stages import PoolEntry, Stage, earmark_of, random_rank, taken_by_of, takers_in
from gleanery.models.studies import Study
from gleanery.services.access import locked
from gleanery.services.annotations.headway import restate_studies
from gleanery.services.bulk import insert_rows
from gleanery.services.stages.owed import restate_owed
from gleanery.services.studies.lookup import studies_in

BATCH = 400

_STORE = """
    INSERT INTO gleanery_poolentry (stage_id, study_id, rank, in_pool, status, wanted, taken_by)
    VALUES (%s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (stage_id, study_id) DO UPDATE SET in_pool = excluded.in_pool,
        status = excluded.status, wanted = excluded.wanted, taken_by = excluded.taken_by
"""


class Columns(NamedTuple):
    in_pool: bool = False
    status: str = Status.UNSCREENED.value
    wanted: int = 0
    taken_by: str = ""


class _Stored(NamedTuple):
    was: Columns
    ruling: Verdict | None
    verdicts: dict[int, Verdict]
    is_set_aside: bool = False
    earmark: Earmark = UNMARKED
    closed: bool = False


def catch_up(project_id: UUID, **which: object) -> None:
    """Applies any bulk change now, ahead of its job, to the few studies that match the filter."""
    fenced = Stage.objects.filter(project_id=project_id, fence__isnull=False)
    if fenced.exists():
        with locked(project_id):
            studies = Study.objects.filter(project_id=project_id, **which)
            align(list(fenced.all()), list(studies.values_list("pk", flat=True)))


def align(stages: Sequence[Stage], study_ids: Sequence[int]) -> None:
    """Needs the project's write lock. The tallies are left alone: they count what should be."""
    for withdrawal in Withdrawal.objects.filter(stage__in=stages).select_related("stage"):
        _delete_withdrawn(withdrawal, study_ids)
    rows = [
        (stage_id, study_id, random_rank(), *columns)
        for stage_id, study_id, columns in misaligned(stages, study_ids)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_STORE, rows)
    for stage in stages:
        if stage.allocation_version:
            restate_owed(stage, study_ids)
        restate_studies(stage, study_ids)


def next_batch(stages: Sequence[Stage], after: int, database: str = "default") -> list[int]:
    """The ids of the next studies that have, or may need, an entry in one of the stages."""
    entries = PoolEntry.objects.using(database).filter(study__gt=after).order_by("study_id")
    parts = [entries.filter(stage=stage) for stage in stages]
    parts += (
        _included(entries, stage.fed_by_id)
        for stage in stages
        if stage.fed_by_id and stage.fed_by_id not in {each.pk for each in stages}
    )
    found = {pk for part in parts for pk in part.values_list("study", flat=True)[:BATCH]}
    return sorted(found)[:BATCH]


def misaligned(
    stages: Sequence[Stage], study_ids: Sequence[int], database: str = "default"
) -> Iterator[tuple[int, int, Columns]]:
    """What each entry should hold, by stage and study, where it does not. Feeders come first."""
    entries = PoolEntry.objects.using(database).filter(study__in=study_ids)
    passed_on: dict[int, set[int]] = {}
    for stage in stages:
        if stage.fed_by_id and stage.fed_by_id not in passed_on:
            included = _included(entries, stage.fed_by_id)
            passed_on[stage.fed_by_id] = set(included.values_list("study", flat=True))
        stored = _stored(entries.filter(stage=stage))
        if stage.fed_by_id:
            pool = passed_on[stage.fed_by_id]
        else:
            present = studies_in(stage.project_id).using(database).filter(pk__in=stored)
            pool = set(present.values_list("pk", flat=True))
        passed_on[stage.pk] = set()
        # Few studies differ in what decides their columns, and this runs under the write lock.
        due_for = cache(partial(_due, stage))
        for study_id in stored.keys() | pool:
            entry = stored.get(study_id) or _Stored(Columns(), None, {})
            taken_by = taken_by_of(entry.verdicts) if stage.is_screening else entry.was.taken_by
            votes, takers = votes_in(entry.verdicts), takers_in(taken_by)
            held = entry.earmark.holds(takers)
            in_pool = study_id in pool and not entry.is_set_aside
            due = Columns(*due_for(in_pool, votes, entry.ruling, len(takers), held), taken_by)
            if entry.closed and due.status == Status.UNSCREENED:
                due = due._replace(wanted=0)
            if due.in_pool and due.status == Status.INCLUDED:
                passed_on[stage.pk].add(study_id)
            if due != entry.was:
                yield stage.pk, study_id, due


def standing_decisions(stage: Stage) -> QuerySet[Decision]:
    """The stage's decisions, without those that a job has yet to delete."""
    decisions = Decision.objects.filter(stage=stage)
    return decisions.exclude(is_withdrawn()) if stage.fence_id else decisions


def is_withdrawn() -> Exists:
    """A condition on decisions."""
    of_member = Withdrawal.objects.filter(stage=OuterRef("stage"), member=OuterRef("member"))
    return Exists(of_member.filter(last_decision_id__gte=OuterRef("pk")))


def _included(entries: QuerySet[PoolEntry], stage_id: int) -> QuerySet[PoolEntry]:
    # A bare boolean column would keep SQLite from seeking any further in the index.
    return entries.filter(stage_id=stage_id, status=Status.INCLUDED, in_pool__in=[True])


def _stored(entries: QuerySet[PoolEntry]) -> dict[int, _Stored]:
    """By study id."""
    stored: dict[int, _Stored] = {}
    judged = ("ruling__verdict", "decisions__member", "decisions__verdict")
    marks = ("pilot_round", "piloting", "named_for")
    for study_id, aside, closed, ruling, member_id, verdict, *columns in entries.values_list(
        "study", "aside", "closed", *judged, *marks, *Columns._fields
    ):
        if study_id not in stored:
            ruled = Verdict(ruling) if ruling else None
            mark, was = earmark_of(*columns[: len(marks)]), Columns(*columns[len(marks) :])
            stored[study_id] = _Stored(was, ruled, {}, aside is not None, mark, closed)
        if member_id:
            stored[study_id].verdicts[member_id] = Verdict(verdict)
    return stored


def _due(
    stage: Stage,
    in_pool: bool,
    votes: tuple[int, int],
    ruling: Verdict | None,
    takers: int,
    held: bool,
) -> tuple[bool, str, int]:
    status = stage.rule.status(*votes, ruling, held=held)
    return in_pool, status.value, stage.wanted(status, takers) if in_pool and not held else 0


def _delete_withdrawn(withdrawal: Withdrawal, study_ids: Sequence[int]) -> None:
    """Each stays in its study's history as its author's event, and so is blinded like theirs."""
    stage, member_id = withdrawal.stage, withdrawal.member_id
    entries = stage.entries.filter(study__in=study_ids)
    decisions = Decision.objects.filter(entry__in=entries, member_id=member_id)
    project_id = Event._meta.get_field("project").get_db_prep_value(stage.project_id, connection)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    going, events = [], []
    for pk, study_id, verdict, reason, note in decisions.values_list(
        "pk", "entry__study", "verdict", "reason__label", "note"
    ):
        if pk <= withdrawal.last_decision_id:
            before = {"verdict": verdict, "reason": reason, "note": note}
            data = {"before": before, "after": None, "withdrawn_by": withdrawal.withdrawn_by_id}
            event = (project_id, member_id, now, "decision.withdrawn", stage.pk, study_id)
            events.append((*event, json.dumps(data), ""))
            going.append(pk)
    columns = "project_id actor_id at kind stage_id study_id data request_digest"
    insert_rows(Event, columns.split(), events)
    Decision.objects.filter(pk__in=going).delete()
