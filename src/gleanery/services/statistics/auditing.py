"""Comparing every stored count and status with a recount, and repairing what differs."""

import logging
from contextlib import suppress
from dataclasses import asdict
from uuid import UUID

from django.utils import timezone

from gleanery.core.errors import Refusal
from gleanery.core.roles import Role
from gleanery.models.events import Event
from gleanery.models.jobs import JobKind
from gleanery.models.projects import Member, Project
from gleanery.models.stages import Stage, StageKind
from gleanery.models.statistics import Audit, Checkpoint
from gleanery.services.access import locked
from gleanery.services.annotations.recounting import repair_headway
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.aligning import count_misaligned_in
from gleanery.services.stages.fences import start_bulk_job
from gleanery.services.statistics.checkpoints import daily_identity, record_daily_checkpoint
from gleanery.services.statistics.sweeping import sweep
from gleanery.services.statistics.tallies import families_on

_log = logging.getLogger(__name__)


def audit(project_id: UUID) -> Audit:
    summaries = []
    for family in families_on(project_id):
        with suppress(Refusal):  # It was switched off just now.
            summaries.append(sweep(project_id, family, forced=False))
    with snapshot() as database:
        wrong_entries = count_misaligned(project_id, database)
    wrong_headway = repair_headway(project_id)
    with locked(project_id):
        stages = list(Stage.objects.filter(project_id=project_id))
        if wrong_entries and not any(stage.fence_id for stage in stages):
            owner = Member.objects.get(project_id=project_id, role=Role.OWNER)
            start_bulk_job(owner, JobKind.APPLY_CHANGE, stages)
        report = Audit.objects.create(
            project_id=project_id,
            mismatches=[asdict(each) for summary in summaries for each in summary.mismatches],
            misaligned=wrong_entries + wrong_headway,
            unchecked=[summary.family for summary in summaries if not summary.complete],
        )
    if report.mismatches or report.misaligned:
        found = (project_id, len(report.mismatches), report.misaligned)
        _log.warning("The audit of project %s found %s wrong tallies and %s wrong entries", *found)
    return report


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


def count_misaligned(project_id: UUID, database: str) -> int:
    """Fenced stages are expected to lag, and are left out."""
    stages = Stage.objects.using(database).filter(project_id=project_id, fence=None)
    return sum(count_misaligned_in(stage, database) for stage in stages)
