"""Running jobs, and recovering those whose worker has died."""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.services.access import locked
from gleanery.services.batches import purge_batch
from gleanery.services.calculations.working import work_out_calculation
from gleanery.services.decision_import.previewing import preview_decisions
from gleanery.services.decision_import.undoing import undo_decisions
from gleanery.services.decision_import.writing import import_decisions
from gleanery.services.duplicates.matching import match_duplicates
from gleanery.services.full_texts.importing import import_pdfs
from gleanery.services.full_texts.storing import tidy_zip
from gleanery.services.jobs.dispatch import LEASE, wake_worker
from gleanery.services.jobs.leases import Lease, LeaseLost, finish, first_in_line
from gleanery.services.parcels.unpacking import discard_parcel, unpack_parcel
from gleanery.services.screening.withdrawals import finish_withdrawal
from gleanery.services.searches.importing import import_search
from gleanery.services.searches.removing import finish_removal
from gleanery.services.stages.fences import finish_bulk_job
from gleanery.services.statistics.auditing import audit_as_job
from gleanery.services.statistics.refreshing import rebuild_statistics, recount_family
from gleanery.services.stopping.closing import finish_closing, finish_reopening
from gleanery.services.studies.purging import purge_project, purge_search
from gleanery.services.studies.text_index import index_text
from gleanery.services.study_updates.previewing import preview_update
from gleanery.services.study_updates.updating import revert_studies, update_studies

MAX_ATTEMPTS = 5
# What these delete is hidden, so nobody could start them again.
_NEVER_GIVEN_UP = (
    JobKind.PURGE_SEARCH,
    JobKind.PURGE_PROJECT,
    JobKind.TIDY_PDF_ZIP,
    JobKind.DISCARD_PARCEL,
)

# Each starts afresh from whatever an interrupted attempt left, and ends with `lease.last_step()`.
_WORK: dict[str, Callable[[Lease], None]] = {
    JobKind.IMPORT_SEARCH: import_search,
    JobKind.INDEX_TEXT: index_text,
    JobKind.MATCH_DUPLICATES: match_duplicates,
    JobKind.REMOVE_SEARCH: finish_removal,
    JobKind.PURGE_SEARCH: purge_search,
    JobKind.PURGE_PROJECT: purge_project,
    JobKind.IMPORT_PDFS: import_pdfs,
    JobKind.TIDY_PDF_ZIP: tidy_zip,
    JobKind.APPLY_CHANGE: finish_bulk_job,
    JobKind.PREVIEW_DECISIONS: preview_decisions,
    JobKind.IMPORT_DECISIONS: import_decisions,
    JobKind.UNDO_DECISIONS: undo_decisions,
    JobKind.PREVIEW_UPDATE: preview_update,
    JobKind.UPDATE_STUDIES: update_studies,
    JobKind.UNDO_UPDATE: revert_studies,
    JobKind.DISCARD_BATCH: purge_batch,
    JobKind.REBUILD_STATISTICS: rebuild_statistics,
    JobKind.RECOUNT_FAMILY: recount_family,
    JobKind.AUDIT_STATISTICS: audit_as_job,
    JobKind.UNPACK_PARCEL: unpack_parcel,
    JobKind.DISCARD_PARCEL: discard_parcel,
    JobKind.CALCULATION: work_out_calculation,
    JobKind.CLOSE_STAGE: finish_closing,
    JobKind.REOPEN_STAGE: finish_reopening,
    JobKind.WITHDRAW: finish_withdrawal,
}

_log = logging.getLogger(__name__)
_held_here: set[Lease] = set()


def run_job(job_id: int) -> None:
    """Does nothing unless the job is waiting, so a message may arrive any number of times."""
    close_old_connections()
    lease = claim(job_id)
    if lease is None:
        return
    _held_here.add(lease)
    try:
        _WORK[lease.job.kind](lease)
    except LeaseLost:
        pass
    except Refusal as refusal:
        _fail(lease, refusal)
    except (OperationalError, InterfaceError, OSError):
        # A lost connection, a full disk or a file in use may pass.
        _log.exception("Job %s (%s) starts again when its lease runs out", job_id, lease.job.kind)
    except MemoryError:
        _log.exception("Job %s (%s) ran out of memory", job_id, lease.job.kind)
        detail = (
            "The server has too little memory for this. If it is a file, send it in several parts. "
            "If not, ask the operator for more memory."
        )
        _fail(lease, Refusal(Code.LIMIT_EXCEEDED, detail))
    except Exception:
        _log.exception("Job %s (%s) failed", job_id, lease.job.kind)
        detail = "The job met an error on the server. The operator will find the cause in the log."
        _fail(lease, Refusal(Code.INTERNAL_ERROR, detail))
    finally:
        _held_here.discard(lease)


def run_next_calculation() -> None:
    """These get no message. Threads of their own look for them, so that no queue is shared."""
    unfinished = Job.objects.filter(lease_until__gt=timezone.now()).order_by("created_at")
    for job in unfinished.filter(kind=JobKind.CALCULATION, state=JobState.QUEUED)[:1]:
        run_job(job.pk)


def claim(job_id: int) -> Lease | None:
    waiting = Job.objects.filter(pk=job_id, state=JobState.QUEUED)
    job = waiting.first()
    if job is None or first_in_line(job) not in (None, job):
        return None
    claimed = waiting.filter(attempts=job.attempts).update(
        state=JobState.RUNNING, attempts=job.attempts + 1, lease_until=timezone.now() + LEASE
    )
    job.attempts += 1
    return Lease(job) if claimed else None


def sweep() -> None:
    """Renews this process's leases, and hands out again each job whose lease has run out."""
    for lease in list(_held_here):
        lease.renew()
    for found in Job.objects.filter(lease_until__lt=timezone.now()):
        with locked(found.project_id):
            lapsed = Job.objects.filter(pk=found.pk, lease_until__lt=timezone.now())
            if found.attempts < MAX_ATTEMPTS or found.kind in _NEVER_GIVEN_UP:
                lapsed.update(state=JobState.QUEUED, lease_until=timezone.now() + LEASE)
            elif lapsed.exists():
                detail = f"The job was interrupted {MAX_ATTEMPTS} times. The log may say why."
                finish(found, JobState.FAILED, Refusal(Code.INTERNAL_ERROR, detail))
        if found.kind != JobKind.CALCULATION:
            wake_worker(found.pk)


def _fail(lease: Lease, refusal: Refusal) -> None:
    with suppress(LeaseLost), lease.last_step(refusal):
        pass
