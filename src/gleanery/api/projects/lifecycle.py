"""Projects: listing, creating, editing, archiving and deleting them."""

from datetime import datetime
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import Field

from gleanery.api.auth import acting, caller
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import In, Out, PageOf, PageQuery
from gleanery.core.roles import Role
from gleanery.models.projects import Member
from gleanery.services.paging import Page, page_of
from gleanery.services.projects import details, lifecycle

router = Router(by_alias=True, tags=["Projects"])


class ProjectOut(Out):
    id: UUID
    name: str
    description: str
    protocol_url: str
    version: int
    created_at: datetime
    archived_at: datetime | None
    role: Role = Field(description="The caller's role.")
    member_id: int = Field(description="The caller's id as a member.")

    @classmethod
    def of(cls, member: Member) -> "ProjectOut":
        project = member.project
        return cls(
            id=project.pk,
            name=project.name,
            description=project.description,
            protocol_url=project.protocol_url,
            version=project.version,
            created_at=project.created_at,
            archived_at=project.archived_at,
            role=Role(member.role),
            member_id=member.pk,
        )


class ProjectQuery(PageQuery):
    archived: bool | None = None


class NewProject(In):
    name: str
    description: str = ""
    protocol_url: str = ""
    operation_id: UUID | None = Field(None, description="With it, a retry makes no second project.")


class ProjectChange(In):
    name: str = ""
    description: str = ""
    protocol_url: str = ""
    expected_version: int | None = Field(
        None, description="The version last read. A stale one is refused."
    )


class ProjectDeletionPreview(Out):
    members: int
    searches: int
    studies: int
    decisions: int
    annotations: int


@router.get("/projects", response=PageOf[ProjectOut])
def list_projects(request: HttpRequest, query: Query[ProjectQuery]) -> Page[ProjectOut]:
    places = lifecycle.memberships_of(caller(request), archived=query.archived)
    return page_of(places, query.paging).map(ProjectOut.of)


@router.post("/projects", response={201: ProjectOut})
def create_project(request: HttpRequest, body: NewProject) -> Status[ProjectOut]:
    owner = lifecycle.create_project(caller(request), **body.model_dump())
    return Status(201, ProjectOut.of(owner))


@router.get("/projects/{uuid:project_id}", response=ProjectOut)
def get_project(request: HttpRequest, project_id: UUID) -> ProjectOut:
    return ProjectOut.of(acting(request, project_id))


@router.patch("/projects/{uuid:project_id}", response=ProjectOut)
def update_project(request: HttpRequest, project_id: UUID, body: ProjectChange) -> ProjectOut:
    actor = acting(request, project_id)
    details.update_project(actor, **body.mentioned())
    return ProjectOut.of(actor)


@router.delete("/projects/{uuid:project_id}", response={204: None})
def delete_project(request: HttpRequest, project_id: UUID, name: str = "") -> Status[None]:
    """Cannot be undone. `name` must be the project's name, as a confirmation."""
    lifecycle.delete_project(acting(request, project_id), name=name)
    return Status(204, None)


@router.get(
    "/projects/{uuid:project_id}/deletion-preview", response=or_underway(ProjectDeletionPreview)
)
def preview_project_deletion(
    request: HttpRequest, project_id: UUID, calculation: int | None = None
) -> lifecycle.DeletionPreview:
    return lifecycle.DELETION.ask(acting(request, project_id), calculation_id=calculation).result


@router.post("/projects/{uuid:project_id}/archive", response=ProjectOut)
def archive_project(request: HttpRequest, project_id: UUID) -> ProjectOut:
    actor = acting(request, project_id)
    lifecycle.set_archived(actor, True)
    return ProjectOut.of(actor)


@router.post("/projects/{uuid:project_id}/restore", response=ProjectOut)
def restore_project(request: HttpRequest, project_id: UUID) -> ProjectOut:
    actor = acting(request, project_id)
    lifecycle.set_archived(actor, False)
    return ProjectOut.of(actor)
