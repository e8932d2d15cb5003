"""Making a project's statistics fresh from a job."""

import time
from contextlib import suppress
from functools import partial

from gleanery.core.errors import Code, Refusal
from gleanery.core.statistics.counting import Family
from gleanery.models.stages import Stage
from gleanery.services.jobs.leases import Lease
from gleanery.services.statistics.sweeping import lags, sweep
from gleanery.services.statistics.tallies import families_on

# Together they outlast the lease of a sweep that has died.
_RETRY_SECONDS = 1
_RETRIES = 150


def recount_family(lease: Lease) -> None:
    """A backfill or rebuild that an admin asked for. It is tried once."""
    job, report = lease.job, partial(note_progress, lease)
    family, forced = Family(job.arguments["family"]), job.arguments["forced"]
    summary = sweep(job.project_id, family, forced=forced, job_id=job.pk, report=report)
    failure = None if summary.complete else Refusal(Code.STATISTICS_INCOMPLETE, summary.shortfall)
    with lease.last_step(failure):
        pass


def rebuild_statistics(lease: Lease) -> None:
    make_fresh(lease)
    with lease.last_step():
        pass


def make_fresh(lease: Lease) -> None:
    """Tries until they are. A family that is fresh throughout is not counted again."""
    job = lease.job
    fenced = Stage.objects.filter(project_id=job.project_id, fence__isnull=False)
    for _ in range(_RETRIES):
        with lease.step(0):
            due = {each for each in families_on(job.project_id) if lags(job.project_id, each)}
        for family in sorted(due):
            with suppress(Refusal):  # It was switched off just now.
                if sweep(job.project_id, family, forced=False, job_id=job.pk).complete:
                    due.remove(family)
        # The job that owns another fence ends by making everything fresh.
        if not due or fenced.exclude(fence=job).exists():
            return
        time.sleep(_RETRY_SECONDS)
    detail = "The statistics could not be rebuilt, and are counted from source. Backfill them."
    raise Refusal(Code.STATISTICS_INCOMPLETE, detail)


def note_progress(lease: Lease, fraction: float) -> None:
    with lease.step(fraction):
        pass
