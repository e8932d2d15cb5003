"""Recording who downloaded a project's data.

A download is a read: it must not wait for the write lock, nor fail on a full disk. So it leaves a
note in the queue's store, which a worker deletes only once it has written the event.
"""

import logging
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone

from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.services.access import locked
from gleanery.services.commits import after_commit
from gleanery.services.jobs.dispatch import job_task, leave_note

_KEY = "download "

_log = logging.getLogger(__name__)


def record_download(actor: Member, kind: str, data: dict[str, object] | None = None) -> None:
    """Call it once nothing can refuse the download any more."""
    event = {"actor_id": actor.pk, "kind": kind, "data": data or {}, "at": timezone.now()}
    after_commit(leave_note, f"{_KEY}{uuid4()}", (actor.project_id, event))


def write_downloads() -> None:
    """Each has one event, however many workers come to it, and wherever one is killed."""
    queue = job_task().huey
    stored = queue.all_results().items()
    notes = {key: queue.serializer.deserialize(each) for key, each in stored if _KEY in key}
    for key, (project_id, event) in sorted(notes.items(), key=lambda note: note[1][1]["at"]):
        try:
            _write(project_id, UUID(key.removeprefix(_KEY)), event)
        except Exception:
            _log.exception("A download was not recorded, and will be tried again")
        else:
            queue.delete(key)


def _write(project_id: UUID, once: UUID, event: dict[str, Any]) -> None:
    with locked(project_id):
        # The project may have been deleted since, or the database restored.
        members = Member.objects.filter(project=project_id, project__deleted_at=None)
        if members.filter(pk=event["actor_id"]).exists():
            Event.objects.get_or_create(project_id=project_id, operation_id=once, defaults=event)
