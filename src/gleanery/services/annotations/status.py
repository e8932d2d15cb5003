"""Moving an annotation between draft, completed and released, with its place in the queue."""

from django.utils import timezone

from gleanery.models.forms.annotations import Annotation, AnnotationStatus
from gleanery.models.projects import Member
from gleanery.models.queues import Skip
from gleanery.services.allocation.enforcing import require_allocated
from gleanery.services.annotations.headway import restate_headway
from gleanery.services.annotations.sights import require_blind
from gleanery.services.events import Operation, record
from gleanery.services.stages.pools import save_entry
from gleanery.services.stages.queue import let_go

_EVENTS = {
    (AnnotationStatus.COMPLETED, AnnotationStatus.DRAFT): "annotation.reopened",
    (AnnotationStatus.RELEASED, AnnotationStatus.DRAFT): "annotation.resumed",
}


def start(actor: Member, annotation: Annotation) -> None:
    """Stores a new draft. Its member is one of the study's takers from now on."""
    annotation.save(force_insert=True)
    _settle_place(annotation)
    restate_headway([annotation.entry_id])
    _record(actor, annotation, "annotation.started")


def set_status(
    actor: Member,
    annotation: Annotation,
    status: AnnotationStatus,
    operation: Operation | None = None,
) -> None:
    kind = _EVENTS.get((AnnotationStatus(annotation.status), status), f"annotation.{status}")
    annotation.status = status
    annotation.completed_at = timezone.now() if annotation.is_completed else None
    annotation.save(update_fields=["status", "completed_at"])
    _settle_place(annotation)
    restate_headway([annotation.entry_id])
    _record(actor, annotation, kind, operation)


def _settle_place(annotation: Annotation) -> None:
    if annotation.is_reconciliation:
        return
    entry, member = annotation.entry, annotation.member
    if annotation.status == AnnotationStatus.RELEASED:
        entry.set_takers(entry.takers - {member.pk})
        save_entry(annotation.stage, entry)
        # So that the queue does not hand it straight back to them.
        Skip.objects.get_or_create(entry=entry, member=member)
    elif member.pk not in entry.takers:
        require_allocated(member, annotation.stage, entry)
        require_blind(member, entry)
        entry.set_takers(entry.takers | {member.pk})
        save_entry(annotation.stage, entry)
        let_go(member, entry)
        Skip.objects.filter(entry=entry, member=member).delete()


def _record(
    actor: Member, annotation: Annotation, kind: str, operation: Operation | None = None
) -> None:
    record(
        actor,
        kind.replace("annotation", "reconciliation") if annotation.is_reconciliation else kind,
        {"annotation": str(annotation.pk), "member": annotation.member_id},
        stage_id=annotation.stage_id,
        study_id=annotation.entry.study_id,
        operation=operation,
    )
