"""Publishing a family from a recount, while reviewers go on deciding.

A sweep reads the source and the tallies in one snapshot, without the lock. Then, under the lock, it
publishes the recount plus whatever each tally has gained since. So it never has to start again
because of a decision, however many arrive.
"""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from uuid import UUID, uuid4

from django.db import DatabaseError, transaction
from django.db.models import Q
from django.utils import timezone

from gleanery.core.statistics.counting import (
    TOTALS,
    Counts,
    Family,
    Sheet,
    backfill_identity,
    summed,
)
from gleanery.core.text import counted
from gleanery.models.stages import Stage
from gleanery.models.statistics import Tally
from gleanery.services.access import locked
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.checkpoints import record_checkpoint
from gleanery.services.statistics.grounds import whole_sheet
from gleanery.services.statistics.leases import FamilyLease, take_lease
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.tallies import invalidate, member_ids_in, publish

_log = logging.getLogger(__name__)

Scope = tuple[int, int]
"""A stage and a member, or `TOTALS` in the family that has no members."""
Reporter = Callable[[float], None]
"""Is told what fraction is done, and may raise to stop the work."""


class Disposition(StrEnum):
    PUBLISHED = "published"
    CURRENT = "current"
    STALE = "stale"
    ABSENT = "absent"
    CONTENDED = "contended"

    @property
    def is_failure(self) -> bool:
        return self not in (Disposition.PUBLISHED, Disposition.CURRENT)


@dataclass(frozen=True, slots=True)
class Mismatch:
    """A fresh tally that differed from the recount."""

    family: Family
    stage_id: int
    member_id: int | None
    stored: Counts
    recounted: Counts


@dataclass(slots=True)
class Summary:
    family: Family
    forced: bool
    outcomes: dict[Scope, Disposition]
    mismatches: list[Mismatch] = field(default_factory=list)
    checkpoint_id: int | None = None
    verified: bool = False

    @property
    def scopes(self) -> Counter[Disposition]:
        return Counter(self.outcomes.values())

    @property
    def complete(self) -> bool:
        return self.verified and not any(each.is_failure for each in self.scopes)

    @property
    def shortfall(self) -> str:
        """What kept it from completing, and what to do about it."""
        advice = {
            Disposition.STALE: "ended stale, and readers count from source",
            Disposition.ABSENT: "no longer existed",
            Disposition.CONTENDED: "stayed untouched because of other work or a cancellation",
        }
        causes = [
            f"{counted(self.scopes[disposition], 'scope')} {words}."
            for disposition, words in advice.items()
            if self.scopes[disposition]
        ]
        return " ".join([*(causes or ["The team or the stages changed meanwhile."]), "Try again."])


@dataclass(frozen=True, slots=True)
class _Recount:
    sheet: Sheet
    tallies: dict[int, Tally]
    """As they stood in the same snapshot, by member id."""


def sweep(
    project_id: UUID,
    family: Family,
    *,
    forced: bool,
    job_id: int | None = None,
    report: Reporter = lambda _: None,
) -> Summary:
    """Unless it is `forced`, it leaves alone each tally that is fresh and right.

    A fence keeps out every sweep but that of its own job.
    """
    reachable = screening_stages(project_id).filter(Q(fence=None) | Q(fence=job_id))
    with locked(project_id):
        lease = take_lease(project_id, family, f"job {job_id}" if job_id else uuid4().hex)
        scopes = scopes_of(project_id, family)
        summary = Summary(family, forced, dict.fromkeys(scopes, Disposition.CONTENDED))
        if lease is None:
            return summary
        stage_ids = list(reachable.values_list("pk", flat=True))
        member_ids = {member_id for _, member_id in scopes}
        for stage_id in stage_ids:
            _add_placeholders(stage_id, family, member_ids)
    try:
        observed_at = timezone.now()
        recounts, observed = _recount(project_id, family, stage_ids, lease, report)
        for stage_id in stage_ids:
            with locked(project_id):
                if not lease.is_held():
                    return summary
                if stage_id not in recounts:
                    invalidate(Tally.objects.filter(stage_id=stage_id, family=family))
                recount = recounts.get(stage_id) if reachable.filter(pk=stage_id) else None
                _publish(summary, stage_id, member_ids, recount or _Recount({}, {}))
        if scopes and observed == scopes and recounts.keys() == {pk for pk, _ in scopes}:
            sheets = {stage_id: recount.sheet for stage_id, recount in recounts.items()}
            identity = backfill_identity(family, scopes)
            root = record_checkpoint(
                project_id, identity, observed_at, [family], member_ids, sheets
            )
            summary.checkpoint_id = root.pk
        with snapshot() as database:
            still = scopes_of(project_id, family, database)
            summary.verified = still == scopes <= fresh_scopes(project_id, family, database)
        return summary
    finally:
        lease.release()


def scopes_of(project_id: UUID, family: Family, database: str = "default") -> set[Scope]:
    member_ids = member_ids_in(project_id, database) if family.is_per_member else [TOTALS]
    stage_ids = screening_stages(project_id, database).values_list("pk", flat=True)
    return {(stage_id, member_id) for stage_id in stage_ids for member_id in member_ids}


def fresh_scopes(project_id: UUID, family: Family, database: str) -> set[Scope]:
    """A member's figures need the totals too."""
    tallies = Tally.objects.using(database).filter(stage__project_id=project_id, family=family)
    fresh = set(tallies.filter(fresh=True).values_list("stage_id", "member_id"))
    return {scope for scope in fresh if (scope[0], TOTALS) in fresh}


def lags(project_id: UUID, family: Family, database: str = "default") -> bool:
    return not scopes_of(project_id, family, database) <= fresh_scopes(project_id, family, database)


def _add_placeholders(stage_id: int, family: Family, member_ids: set[int]) -> None:
    """They are not fresh, and only gather the changes made after the snapshot."""
    there = Tally.objects.filter(stage_id=stage_id, family=family)
    missing = {TOTALS, *member_ids} - set(there.values_list("member_id", flat=True))
    Tally.objects.bulk_create(
        Tally(stage_id=stage_id, family=family, member_id=member_id) for member_id in missing
    )


def _recount(
    project_id: UUID, family: Family, stage_ids: list[int], lease: FamilyLease, report: Reporter
) -> tuple[dict[int, _Recount], set[Scope]]:
    """The stages that could be counted, and the scopes that the snapshot held."""
    recounts: dict[int, _Recount] = {}
    with snapshot() as database:
        source, observed = Source(project_id, database), scopes_of(project_id, family, database)
        for stage_id in (pk for pk in stage_ids if pk in source.stages):
            report(len(recounts) / len(stage_ids))
            try:
                with transaction.atomic(database), lease.interrupting(database):
                    if family.is_per_member:
                        sheet = source.sheet(stage_id, None)
                    else:
                        sheet = whole_sheet(source, stage_id, TOTALS)
                    recounts[stage_id] = _Recount(sheet, _tallies(stage_id, family, database))
            except DatabaseError:
                if not lease.is_held():
                    break
                _log.exception("Stage %s could not be recounted", stage_id)
    return recounts, observed


def _publish(summary: Summary, stage_id: int, member_ids: set[int], count: _Recount) -> None:
    family, stage = summary.family, Stage.objects.filter(pk=stage_id).first()
    tallies = _tallies(stage_id, family, "default")
    present = {TOTALS, *member_ids_in(stage.project_id)} if stage else set()
    caught_up = _caught_up(summary, count, tallies, {TOTALS, *member_ids} & present)
    publish(stage_id, {(family, member_id): counts for member_id, counts in caught_up.items()})

    fresh = {member_id for member_id, tally in tallies.items() if tally.fresh} | caught_up.keys()
    for member_id in member_ids:
        if member_id not in present:
            outcome = Disposition.ABSENT
        elif not {TOTALS, member_id} <= fresh:
            outcome = Disposition.STALE
        elif TOTALS in caught_up or member_id in caught_up:
            outcome = Disposition.PUBLISHED
        else:
            outcome = Disposition.CURRENT
        summary.outcomes[stage_id, member_id] = outcome


def _caught_up(
    summary: Summary, recount: _Recount, tallies: dict[int, Tally], member_ids: set[int]
) -> dict[int, Counts]:
    """The counts to publish, for each tally that needs them and has missed no change."""
    due = {}
    for member_id in sorted(member_ids):
        then, now = recount.tallies.get(member_id), tallies.get(member_id)
        if then is None or now is None or (then.pk, then.epoch) != (now.pk, now.epoch):
            continue
        found = recount.sheet.get((summary.family, member_id), {})
        is_wrong = then.fresh and then.counts != found
        if is_wrong:
            summary.mismatches.append(
                Mismatch(summary.family, now.stage_id, member_id or None, then.counts, found)
            )
        if summary.forced or is_wrong or not then.fresh:
            due[member_id] = summed(found, now.counts, minus=then.counts)
    return due


def _tallies(stage_id: int, family: Family, database: str) -> dict[int, Tally]:
    tallies = Tally.objects.using(database).filter(stage_id=stage_id, family=family)
    return {tally.member_id: tally for tally in tallies}
