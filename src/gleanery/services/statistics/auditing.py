"""Comparing every stored count and status with a recount, and repairing what differs."""

import logging
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from uuid import UUID

from django.utils import timezone

from gleanery.core.errors import Refusal
from gleanery.core.roles import Role
from gleanery.core.statistics.counting import Family
from gleanery.models.events import Event
from gleanery.models.jobs import JobKind
from gleanery.models.projects import Member, Project
from gleanery.models.stages import Stage, StageKind
from gleanery.models.statistics import Audit, Checkpoint, Tally
from gleanery.services.access import locked
from gleanery.services.annotations.recounting import repair_headway
from gleanery.services.jobs.leases import Lease
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.aligning import count_misaligned_in
from gleanery.services.stages.fences import start_bulk_job
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.statistics.checkpoints import daily_identity, record_daily_checkpoint
from gleanery.services.statistics.grounds import whole_sheet
from gleanery.services.statistics.refreshing import note_progress
from gleanery.services.statistics.source import Source
from gleanery.services.statistics.sweeping import Reporter, lags, sweep
from gleanery.services.statistics.tallies import families_on, member_ids_in, tallies_of

_log = logging.getLogger(__name__)


def audit_as_job(lease: Lease) -> None:
    audit(lease.job.project_id, lease)


def audit(project_id: UUID, lease: Lease | None = None) -> Audit:
    """One recount checks every family. Only a family that is in doubt is then backfilled."""
    note: Reporter = partial(note_progress, lease) if lease else lambda _: None
    summaries, job_id = [], lease.job.pk if lease else None
    with snapshot() as database:
        wrong_entries = count_misaligned(project_id, database)
        doubtful = _doubtful(project_id, database, lambda done: note(0.25 + done / 4))
    note(0.5)
    for family in (each for each in families_on(project_id) if each in doubtful):
        with suppress(Refusal):  # It was switched off just now.
            summaries.append(sweep(project_id, family, forced=False, job_id=job_id))
    mismatches = [asdict(each) for summary in summaries for each in summary.mismatches]
    misaligned = wrong_entries + repair_headway(project_id)
    # Before the report, which an audit that has been cancelled does not leave.
    if mismatches or misaligned:
        found = (project_id, len(mismatches), misaligned)
        _log.warning("The audit of project %s found %s wrong tallies and %s wrong entries", *found)
    with lease.last_step() if lease else locked(project_id):
        stages = list(Stage.objects.filter(project_id=project_id))
        if wrong_entries and not any(stage.fence_id for stage in stages):
            owner = Member.objects.get(project_id=project_id, role=Role.OWNER)
            start_bulk_job(owner, JobKind.APPLY_CHANGE, stages)
        return Audit.objects.create(
            project_id=project_id,
            mismatches=mismatches,
            misaligned=misaligned,
            unchecked=[summary.family for summary in summaries if not summary.complete],
        )


def audit_and_checkpoint_active_projects() -> None:
    """Once a day, for each project in which anything has happened since it was last done."""
    screening = Stage.objects.filter(kind=StageKind.SCREENING).values("project")
    projects = Project.objects.filter(pk__in=screening, deleted_at=None)
    for project_id in projects.values_list("pk", flat=True):
        try:
            if _is_due(project_id):
                record_daily_checkpoint(project_id, timezone.now())
                audit(project_id)
        except Exception:
            _log.exception("The daily checkpoint or audit of project %s failed", project_id)


def _is_due(project_id: UUID) -> bool:
    daily = Checkpoint.objects.filter(project_id=project_id, identity__startswith="daily:")
    last = daily.order_by("at").last()
    if last is None:
        return True
    latest = Event.objects.filter(project_id=project_id).order_by("pk").last()
    is_active = latest is not None and latest.at > last.at
    return is_active and last.identity != daily_identity(timezone.now())


def _doubtful(project_id: UUID, database: str, report: Reporter) -> set[Family]:
    source, stages = Source(project_id, database), screening_stages(project_id, database)
    if any(stage.fence_id for stage in stages):
        return set(Family)
    found = {family for family in Family if lags(project_id, family, database)}
    for done, stage in enumerate(stages):
        report(done / len(stages))
        found.update(Family(each.family) for each in wrong_tallies(source, stage.pk))
    return found


def wrong_tallies(source: Source, stage_id: int) -> list[Tally]:
    """Those that are not fresh are never served, so they cannot be wrong."""
    sheet, member_ids = (
        whole_sheet(source, stage_id),
        member_ids_in(source.project_id, source.database),
    )
    fresh = tallies_of(stage_id, member_ids).using(source.database).filter(fresh=True)
    return [t for t in fresh if t.counts != sheet.get((Family(t.family), t.member_id), {})]


def count_misaligned(project_id: UUID, database: str) -> int:
    """Fenced stages are expected to lag, and are left out."""
    stages = Stage.objects.using(database).filter(project_id=project_id, fence=None)
    return sum(count_misaligned_in(stage, database) for stage in stages)
