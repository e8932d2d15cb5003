"""Creating, listing, archiving and deleting projects."""

from dataclasses import asdict, dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right, Role
from gleanery.models.accounts import User
from gleanery.models.events import Event
from gleanery.models.forms.annotations import Annotation
from gleanery.models.jobs import JobKind
from gleanery.models.projects import Member, Project
from gleanery.models.screening import Decision
from gleanery.services.access import changing, member_of, require
from gleanery.services.accounts.users import account_locked
from gleanery.services.calculations.asking import Kind
from gleanery.services.events import Operation, already_done, record
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.projects.details import ProjectDetails
from gleanery.services.projects.members import add_member, present_members
from gleanery.services.studies.lookup import published_searches, study_count


@dataclass(frozen=True, slots=True)
class DeletionPreview:
    members: int
    searches: int
    studies: int
    decisions: int
    annotations: int


def memberships_of(user: User, *, archived: bool | None = None) -> QuerySet[Member]:
    """The user's place in each of their projects, by the project's name."""
    places = Member.objects.filter(user=user, removed_at=None, project__deleted_at=None)
    if archived is not None:
        places = places.filter(project__archived_at__isnull=not archived)
    return places.select_related("project").order_by(Lower("project__name"), "pk")


def create_project(
    user: User,
    *,
    name: str,
    description: str = "",
    protocol_url: str = "",
    operation_id: UUID | None = None,
) -> Member:
    """The owner's place in the new project, or in the one that this operation made before."""
    details = asdict(ProjectDetails(name, description, protocol_url).cleaned())
    with account_locked(user):
        owner = _creator_by(user, operation_id) or add_member(
            Project.objects.create(**details), user, Role.OWNER
        )
        operation = Operation.of(operation_id, owner, "create_project", details)
        if not already_done(owner, operation):
            record(owner, "project.created", {"after": details}, operation=operation)
    return owner


def set_archived(actor: Member, archived: bool) -> None:
    with changing(actor, Right.OWN, when_archived=True):
        project = actor.project
        project.refresh_from_db()
        if archived != (project.archived_at is not None):
            project.archived_at = timezone.now() if archived else None
            project.save(update_fields=["archived_at"])
            record(actor, "project.archived" if archived else "project.restored")


def deletion_preview(actor: Member) -> DeletionPreview:
    require(actor, Right.OWN)
    return DeletionPreview(
        members=present_members(actor.project_id).count(),
        searches=published_searches(actor.project_id).count(),
        studies=study_count(actor.project_id),
        decisions=Decision.objects.filter(stage__project_id=actor.project_id).count(),
        annotations=Annotation.objects.filter(stage__project_id=actor.project_id).count(),
    )


def _deletion_size(actor: Member) -> int:
    """The work on a study is only counted, in an index, which is five times as quick as a row."""
    require(actor, Right.OWN)
    return study_count(actor.project_id) // 5


DELETION = Kind(deletion_preview, _deletion_size)


def delete_project(actor: Member, *, name: str) -> None:
    """Closes the project at once; a job removes its rows. `name` is the owner's confirmation."""
    with changing(actor, Right.OWN, when_archived=True):
        project = actor.project
        project.refresh_from_db()
        if name.split() != project.name.split():
            detail = f"To delete the project, give its name exactly: {project.name}"
            raise Refusal(Code.INVALID_INPUT, detail, field="name")
        project.deleted_at = timezone.now()
        project.save(update_fields=["deleted_at"])
        project.invitations.all().delete()
        record(actor, "project.deleted")
        start_job(actor, JobKind.PURGE_PROJECT)


def _creator_by(user: User, operation_id: UUID | None) -> Member | None:
    if operation_id is None:
        return None
    receipts = Event.objects.filter(operation_id=operation_id, kind="project.created")
    receipt = receipts.filter(actor__user=user).first()
    return member_of(user, receipt.project_id) if receipt else None
