"""Bulk changes: those that touch too many studies to be made while others wait.

A bulk operation needs two calls. `start_bulk_job`, in its request's transaction, fences the stages
and starts its job. The job writes decisions, rulings or studies in `lease.step`s, without a thought
for entries or tallies, and ends with `finish_bulk_job`.

Behind a fence, figures and pools are worked out from the decisions, and a study is brought up to
date before anyone works on it. So a change made in the request's transaction shows whole at once.
"""

from collections.abc import Sequence
from uuid import UUID

from gleanery.core.errors import Code, Refusal
from gleanery.models.jobs import UNFINISHED, Job, JobKind
from gleanery.models.projects import Member
from gleanery.models.screening import Withdrawal
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.statistics import Tally
from gleanery.services.access import locked
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.stages import aligning
from gleanery.services.stages.lookup import with_later_stages
from gleanery.services.statistics.refreshing import make_fresh, rebuild_statistics
from gleanery.services.statistics.tallies import invalidate, open_stage_tallies


def start_bulk_job(
    actor: Member, kind: JobKind, stages: Sequence[Stage], **arguments: object
) -> Job:
    """Needs the project's write lock. `stages` must include every later stage that they feed."""
    require_unfenced(actor.project_id)
    job = start_job(actor, kind, **arguments)
    for stage in stages:
        stage.fence = job
        stage.save(update_fields=["fence"])
    invalidate(Tally.objects.filter(stage__in=stages))
    return job


def finish_bulk_job(lease: Lease) -> None:
    """Rebuilds the tallies, aligns every entry behind the job's fence, lifts it, and ends the job.

    The tallies come first, because they take seconds and spare every reader a count from source.
    Aligning alters no figure, so they stay true through it.
    """
    fenced = Stage.objects.filter(fence=lease.job)
    with lease.step(0):
        invalidate(Tally.objects.filter(stage__in=fenced))
    make_fresh(lease)
    total = max((PoolEntry.objects.filter(stage=stage).count() for stage in fenced), default=0)
    done = after = 0
    while True:
        with lease.step(done / (max(total, done) + aligning.BATCH)):
            stages = list(fenced.all())
            batch = aligning.next_batch(stages, after)
            if not batch:
                Withdrawal.objects.filter(stage__in=stages).delete()
                fenced.update(fence=None)
                break
            aligning.align(stages, batch)
        done, after = done + len(batch), batch[-1]
    rebuild_statistics(lease)


def apply_change(actor: Member, stage: Stage) -> None:
    """Carries through a new rule, pool or withdrawal: at once if it is small, or else as a job."""
    stages = with_later_stages(stage)
    if any(each and each.fence_id for each in (*stages, stage.fed_by)):
        require_unfenced(actor.project_id)
    batch = aligning.next_batch(stages, 0)
    if len(batch) == aligning.BATCH:
        start_bulk_job(actor, JobKind.APPLY_CHANGE, stages)
        return
    aligning.align(stages, batch)
    Withdrawal.objects.filter(stage__in=stages).delete()
    invalidate(Tally.objects.filter(stage__in=stages))
    for each in stages:
        if each.is_screening:
            open_stage_tallies(each)


def require_unfenced(project_id: UUID, database: str = "default") -> None:
    """For another bulk change, and for whatever reads the stored statuses of a whole pool."""
    if stage := fenced_stage(project_id, database):
        detail = f"A change to “{stage.name}” is still being applied. Try again in a minute."
        raise Refusal(Code.IN_USE, detail, jobId=stage.fence_id)


def await_unfenced(lease: Lease, database: str) -> None:
    """For a job with that need. It starts afresh once the fence has been lifted."""
    if fenced_stage(lease.job.project_id, database):
        lease.postpone()


def fenced_stage(project_id: UUID, database: str) -> Stage | None:
    return Stage.objects.using(database).filter(project_id=project_id, fence__isnull=False).first()


def resume_abandoned() -> None:
    """Gives a new job to each fence whose job has failed."""
    jobs = Job.objects.filter(pk__in=Stage.objects.values("fence"), project__deleted_at=None)
    for job in jobs.exclude(state__in=UNFINISHED):
        with locked(job.project_id):
            if job.fenced.exists():
                job.fenced.update(fence=start_job(job.started_by, JobKind.APPLY_CHANGE))
