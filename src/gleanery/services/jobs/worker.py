"""The worker process: Huey's threads run the jobs while another looks after the leases."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable

from django.contrib.sessions.models import Session
from django.db import close_old_connections
from django.utils import timezone
from huey import crontab

from gleanery.services.audit_trail.downloads import write_downloads
from gleanery.services.calculations.working import forget_expired_calculations
from gleanery.services.files import forget_abandoned_uploads
from gleanery.services.jobs.dispatch import job_task
from gleanery.services.jobs.runner import run_next_calculation, sweep
from gleanery.services.question_import.attempts import forget_expired_attempts
from gleanery.services.ranking.caches import forget_unused_features
from gleanery.services.ranking.lane import Entry, keep_ranking
from gleanery.services.stages.fences import resume_abandoned
from gleanery.services.statistics.auditing import audit_and_checkpoint_active_projects

_THREADS = 3
_NICENESS = 5
_SWEEP_SECONDS = 2
_CALCULATION_THREADS = 2
_CALCULATION_SECONDS = 0.5

_log = logging.getLogger(__name__)


def work(ranker: Entry) -> None:
    """Until the process is stopped. Their leases bring back any jobs that it had in hand."""
    if sys.platform != "win32":
        # Its threads and processes get what the reviewers leave of the processor.
        os.nice(_NICENESS)
    queue = job_task().huey
    queue.periodic_task(crontab(minute="17"))(_forget_expired)
    queue.periodic_task(crontab())(_resume_bulk_changes)
    queue.periodic_task(crontab(minute="*/15"))(_look_after_statistics)
    consumer = queue.create_consumer(workers=_THREADS, initial_delay=0.05, max_delay=0.2)
    threading.Thread(target=_repeat, args=[sweep, _SWEEP_SECONDS], daemon=True).start()
    threading.Thread(target=_repeat, args=[write_downloads, _SWEEP_SECONDS], daemon=True).start()
    for _ in range(_CALCULATION_THREADS):
        lane = [run_next_calculation, _CALCULATION_SECONDS]
        threading.Thread(target=_repeat, args=lane, daemon=True).start()
    threading.Thread(target=keep_ranking, args=[ranker], daemon=True).start()
    consumer.run()


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            close_old_connections()
            chore()
        except Exception:
            _log.exception("%s failed, and will be tried again", chore.__name__)
        time.sleep(seconds)


def _forget_expired() -> None:
    close_old_connections()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    forget_abandoned_uploads()
    forget_expired_attempts()
    forget_expired_calculations()
    forget_unused_features()


def _resume_bulk_changes() -> None:
    close_old_connections()
    resume_abandoned()


def _look_after_statistics() -> None:
    close_old_connections()
    audit_and_checkpoint_active_projects()
