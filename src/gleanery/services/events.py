"""Recording what changed, and recognising a request that has been carried out already."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.db.models import QuerySet

from gleanery.core.errors import Code, Refusal
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.services.prepared import prepared


@dataclass(frozen=True, slots=True)
class Operation:
    """One request, however often it is sent."""

    id: UUID
    digest: str

    @classmethod
    def of(cls, operation_id: UUID | None, actor: Member, *request: object) -> "Operation":
        """`request` is all that the caller asked for, in values that JSON or `str` can write."""
        written = json.dumps([actor.pk, *request], default=str, sort_keys=True)
        return cls(operation_id or uuid4(), hashlib.sha256(written.encode()).hexdigest())

    @classmethod
    def of_upload(cls, operation_id: UUID | None, actor: Member, *request: object) -> "Operation":
        """A page keeps its id while its user chooses another file, which is another request."""
        asked = cls.of(operation_id, actor, *request)
        return cls(uuid5(asked.id, asked.digest), asked.digest)

    def as_json(self) -> list[str]:
        """For a job that carries it out."""
        return [str(self.id), self.digest]

    @classmethod
    def from_json(cls, stored: list[str]) -> "Operation":
        return cls(UUID(stored[0]), stored[1])


def already_done(actor: Member, operation: Operation) -> bool:
    """Call it under the project's lock, before any check that the first attempt would now fail."""
    digests = [digest for (digest,) in _receipts(actor.project_id, operation.id)]
    if digests and digests != [operation.digest]:
        detail = "That operationId belongs to a different request. Send a new one."
        raise Refusal(Code.OPERATION_REUSED, detail, field="operation_id")
    return bool(digests)


def recorded_by(actor: Member, operation: Operation) -> dict[str, Any] | None:
    """As `already_done`, but with the data of the first attempt's event."""
    if not already_done(actor, operation):
        return None
    return dict(actor.project.events.get(operation_id=operation.id).data)


def record(
    actor: Member,
    kind: str,
    data: dict[str, object] | None = None,
    *,
    stage_id: int | None = None,
    study_id: int | None = None,
    operation: Operation | None = None,
) -> None:
    """`data` holds JSON values; for an edit, what was there as `before` and what is as `after`."""
    Event.objects.create(
        project_id=actor.project_id,
        actor=actor,
        kind=kind,
        data=data or {},
        stage_id=stage_id,
        study_id=study_id,
        operation_id=operation.id if operation else None,
        request_digest=operation.digest if operation else "",
    )


@prepared
def _receipts(project_id: UUID, operation_id: UUID) -> QuerySet[Event, tuple[str]]:
    receipts = Event.objects.filter(project=project_id, operation_id=operation_id)
    return receipts.values_list("request_digest")
