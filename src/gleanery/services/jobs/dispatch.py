"""Starting a job, and waking a worker for it through Huey."""

import threading
from datetime import timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string
from huey import Huey, PostgresHuey, SqliteHuey

from gleanery.models.jobs import Job, JobKind
from gleanery.models.projects import Member
from gleanery.services.commits import after_commit

LEASE = timedelta(seconds=20)

_sending = threading.Lock()


def start_job(actor: Member, kind: JobKind, **arguments: object) -> Job:
    """Call it in the transaction that makes the work necessary."""
    job = Job.objects.create(
        project_id=actor.project_id,
        started_by=actor,
        kind=kind,
        arguments=arguments,
        lease_until=timezone.now() + LEASE,
    )
    if kind is not JobKind.CALCULATION:
        # If the message is lost, the sweep sends another when the lease runs out.
        after_commit(wake_worker, job.pk)
    return job


def wake_worker(job_id: int) -> None:
    with _sending:
        job_task()(job_id)


def leave_note(key: str, note: object) -> None:
    """Unlike a message, it stays in the queue's store until a worker deletes it."""
    with _sending:
        job_task().huey.put(key, note)


@cache
def job_task() -> Any:
    """The Huey task that runs a job. Its `.huey` is the queue."""
    queue: Huey
    if connection.vendor == "postgresql":
        parameters = connection.get_connection_params()
        for django_only in ("context", "cursor_factory"):
            del parameters[django_only]
        queue = PostgresHuey("gleanery", results=False, **parameters)
    else:
        queue = SqliteHuey("gleanery", results=False, filename=settings.DATA_DIR / "queue.sqlite3")
    return queue.task(name="run_job")(_run)


def _run(job_id: int) -> None:
    # Named, not imported: the runner imports every service that starts a job.
    import_string("gleanery.services.jobs.runner.run_job")(job_id)
