"""Handing out a stage's studies, so that people working at once do not repeat each other.

A running pilot's studies come first, and a member with a named set gets only those besides. In the
queue proper, studies that others have begun come first, so that they get settled; within those, and
among the untouched ones, the order is by rank, which is random unless the stage is prioritised.
Every function here needs the project's write lock.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.models.projects import Member
from gleanery.models.queues import Reservation
from gleanery.models.stages import RANKED, PoolEntry, Stage, taken_by_of, takers_in
from gleanery.services.allocation.enforcing import room_of, terms_of
from gleanery.services.stages.aligning import catch_up
from gleanery.services.stages.dealing import deal
from gleanery.services.stages.owed import named_studies, pilot_studies

RESERVATION = timedelta(minutes=10)
_RENEW_WITHIN = timedelta(minutes=9)
_FIRST_DEAL, _LARGEST_DEAL = 64, 8192
_LOOK_AHEAD = 16
_FIRST_RUN = "0"
"""Only the `taken_by` of an untouched study sorts below it."""

_HAS_ROOM = """
    e.stage_id = %(stage)s AND e.wanted > 0
    AND NOT EXISTS (
        SELECT 1 FROM gleanery_reservation r WHERE r.entry_id = e.id AND r.member_id = %(member)s)
    AND e.wanted > (
        SELECT count(*) FROM gleanery_reservation r
        WHERE r.entry_id = e.id AND r.expires_at > %(now)s)
"""
_IS_SKIPPED = "(SELECT 1 FROM gleanery_skip k WHERE k.entry_id = e.id AND k.member_id = %(member)s)"
_NEXT = f"""
    SELECT e.id, e.study_id, e.taken_by, e.rank FROM gleanery_poolentry e
    WHERE {_HAS_ROOM} AND {_IS_SKIPPED} IS NULL {{below}}
    ORDER BY e.taken_by DESC, e.rank DESC LIMIT %(count)s
"""
_NEXT_SKIPPED = f"""
    SELECT e.id, e.study_id FROM gleanery_skip k CROSS JOIN gleanery_poolentry e
    WHERE k.member_id = %(member)s AND e.id = k.entry_id AND {_HAS_ROOM}
    ORDER BY k.skipped_at LIMIT %(count)s
"""
_STILL_OPEN = f"""
    SELECT e.id, e.taken_by FROM gleanery_poolentry e WHERE e.id IN ({{ids}}) AND {_HAS_ROOM}
"""
_RESERVE = "INSERT INTO gleanery_reservation (entry_id, member_id, expires_at) VALUES (%s, %s, %s)"
# CROSS JOIN makes SQLite start from the member's few reservations, not the stage's many entries.
_HELD = f"""
    SELECT r.id, e.study_id, r.expires_at > %(now)s AND e.wanted > 0, {_IS_SKIPPED} IS NOT NULL,
        r.expires_at < %(renew)s
    FROM gleanery_reservation r CROSS JOIN gleanery_poolentry e
    WHERE r.member_id = %(member)s AND e.id = r.entry_id AND e.stage_id = %(stage)s
    ORDER BY r.id
"""


def reserve(member: Member, stage: Stage, count: int, *, skipped: bool = False) -> list[int]:
    """The ids of the studies that the member now holds, up to `count`, in the order to do them.

    With `skipped` they are studies that the member has skipped; otherwise none of them is.
    """
    terms = terms_of(member, stage)
    owed = _owed(member, stage, terms, count, skipped=skipped)
    if owed and stage.fence_id:
        catch_up(stage.project_id, pk__in=owed)
        aligned, owed = owed, _owed(member, stage, terms, count, skipped=skipped)
        owed = [study_id for study_id in owed if study_id in aligned]
    room, rest = room_of(member, stage, terms), count - len(owed)
    rest = rest if room is None else min(rest, room)
    return owed + _reserve_queued(member, stage, terms, rest, skipped=skipped)


def _owed(member: Member, stage: Stage, terms: Terms, count: int, *, skipped: bool) -> list[int]:
    owed = []
    if stage.piloting and terms.kind is not Kind.NONE:
        owed += pilot_studies(member, stage, count, skipped=skipped)
    if terms.kind is Kind.NAMED:
        owed += named_studies(member, stage, count - len(owed), skipped=skipped)
    return owed


def _reserve_queued(
    member: Member, stage: Stage, terms: Terms, count: int, *, skipped: bool
) -> list[int]:
    now = timezone.now()
    values: dict[str, object] = {
        "stage": stage.pk,
        "member": member.pk,
        "now": _stored(now),
        "renew": _stored(now + _RENEW_WITHIN),
    }
    if stage.fence_id:
        reserved = _reserved(member, stage.pk)
        catch_up(stage.project_id, pk__in=list(reserved.values_list("entry__study", flat=True)))
    held = _keep_held(values, count, now, skipped=skipped)
    amount = _FIRST_DEAL
    for start in _starts(member, terms):
        while missing := count - len(held):
            if stage.fence_id:
                found = _next_behind_fence(member, values, missing, skipped=skipped)
            else:
                found = _next(member, values, missing, start, skipped=skipped)
            rows = [(row[0], member.pk, _stored(now + RESERVATION)) for row in found]
            if rows:
                with connection.cursor() as cursor:
                    cursor.executemany(_RESERVE, rows)
            held += (row[1] for row in found)
            if stage.prioritised and not skipped:
                _count_unranked(stage, found)
            if len(found) == missing or skipped or not deal(stage, amount):
                break
            amount = min(amount * 2, _LARGEST_DEAL)
    return held


def _count_unranked(stage: Stage, found: list[tuple[Any, ...]]) -> None:
    """Rather than wait for a ranking, a member gets studies at random, and that goes on record."""
    if count := sum(not taken_by and rank < RANKED for _, _, taken_by, rank in found):
        current = stage.prioritisations.filter(ended_at=None)
        current.update(served_at_random=F("served_at_random") + count)


def _starts(member: Member, terms: Terms) -> list[str | None]:
    """The runs below which to look, in turn. None is the top of the queue.

    Two members who spent their shares on the same studies would leave a third with studies that
    nobody can second. So a share goes on untouched studies first, and then on those of the next
    member round the table.
    """
    return [_FIRST_RUN, taken_by_of([member.pk]), None] if terms.kind.is_share else [None]


def hold(member: Member, entry: PoolEntry) -> None:
    """Makes a study that the member has taken back the first that they hold."""
    _reserved(member, entry.stage_id).delete()
    Reservation.objects.create(entry=entry, member=member, expires_at=timezone.now() + RESERVATION)


def let_go(member: Member, entry: PoolEntry) -> bool:
    """Whether the member held it."""
    return _delete_own("gleanery_reservation", member, entry)


def forget_skip(member: Member, entry: PoolEntry) -> bool:
    """Whether the member had skipped it."""
    return _delete_own("gleanery_skip", member, entry)


def let_all_go(member: Member, stage: Stage) -> None:
    _reserved(member, stage.pk).delete()


def _reserved(member: Member, stage_id: int) -> QuerySet[Reservation]:
    """With a join, SQLite would start from the stage's many entries."""
    in_stage = Exists(PoolEntry.objects.filter(pk=OuterRef("entry"), stage=stage_id))
    return Reservation.objects.filter(in_stage, member=member)


def _keep_held(values: dict[str, object], count: int, now: datetime, *, skipped: bool) -> list[int]:
    held: list[int] = []
    lapsed, ageing = [], []
    for reservation_id, study_id, is_live, is_skipped, is_ageing in _rows(_HELD, values):
        if is_live and bool(is_skipped) == skipped and len(held) < count:
            held.append(study_id)
            if is_ageing:
                ageing.append(reservation_id)
        else:
            lapsed.append(reservation_id)
    if lapsed:
        Reservation.objects.filter(pk__in=lapsed).delete()
    if ageing:
        Reservation.objects.filter(pk__in=ageing).update(expires_at=now + RESERVATION)
    return held


def _next(
    member: Member, values: dict[str, object], count: int, start: str | None, *, skipped: bool
) -> list[tuple[Any, ...]]:
    if skipped:
        return _rows(_NEXT_SKIPPED, {**values, "count": count})
    return _next_entries(member, values, count, start)


def _next_behind_fence(
    member: Member, values: dict[str, object], count: int, *, skipped: bool
) -> list[tuple[Any, ...]]:
    """Applies the bulk change to the next few entries, and keeps those still open to the member."""
    ahead = _next(member, values, count + _LOOK_AHEAD, None, skipped=skipped)
    if not skipped:
        # The change may have settled every study that was begun, and nobody should be left idle.
        ahead += _next_entries(member, values, count, _FIRST_RUN)
    entries = {row[0]: row for row in ahead}
    if not entries:
        return []
    catch_up(member.project_id, pk__in=[row[1] for row in ahead])
    rows = _rows(_STILL_OPEN.format(ids=", ".join(map(str, entries))), values)
    still_open = {pk for pk, taken_by in rows if member.pk not in takers_in(taken_by)}
    return [row for pk, row in entries.items() if pk in still_open][:count]


def _next_entries(
    member: Member, values: dict[str, object], count: int, below_run: str | None = None
) -> list[tuple[Any, ...]]:
    """Walks the queue's index, stepping over each run of entries that the member has done."""
    found: list[tuple[Any, ...]] = []
    while True:
        query = _NEXT.format(below="AND e.taken_by < %(run)s" if below_run else "")
        for row in _rows(query, {**values, "run": below_run, "count": count - len(found)}):
            if member.pk in takers_in(row[2]):
                below_run = row[2]
                break
            found.append(row)
        else:
            return found


def _rows(query: str, values: dict[str, Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def _delete_own(table: str, member: Member, entry: PoolEntry) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {table} WHERE entry_id = %s AND member_id = %s", [entry.pk, member.pk]
        )
        return bool(cursor.rowcount)


def _stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)
