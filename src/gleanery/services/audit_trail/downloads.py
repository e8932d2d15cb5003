"""Recording who downloaded a project's data.

A download is a read: it must not wait for the write lock, nor fail on a full disk. So it leaves a
message in the queue, and a worker writes the event.
"""

from datetime import datetime
from functools import cache
from typing import Any
from uuid import UUID, uuid4

from django.db import close_old_connections
from django.utils import timezone

from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.services.access import locked
from gleanery.services.commits import after_commit
from gleanery.services.jobs.dispatch import job_task, send

_RETRY_SECONDS = 60
_RETRIES = 24 * 60


def record_download(actor: Member, kind: str, data: dict[str, object] | None = None) -> None:
    """Call it once nothing can refuse the download any more."""
    message = actor.project_id, actor.pk, kind, data or {}, timezone.now(), uuid4()
    after_commit(send, download_task, *message)


@cache
def download_task() -> Any:
    """A worker calls it too, which makes the task known to its queue."""
    return job_task().huey.task(
        name="record_download", retries=_RETRIES, retry_delay=_RETRY_SECONDS, priority=1
    )(_write)


def _write(
    project_id: UUID, member_id: int, kind: str, data: dict[str, object], at: datetime, once: UUID
) -> None:
    close_old_connections()
    with locked(project_id):
        # The project may have been deleted since, or the database restored.
        members = Member.objects.filter(project=project_id, project__deleted_at=None)
        if members.filter(pk=member_id).exists():
            values = {"actor_id": member_id, "kind": kind, "data": data, "at": at}
            Event.objects.get_or_create(project_id=project_id, operation_id=once, defaults=values)
