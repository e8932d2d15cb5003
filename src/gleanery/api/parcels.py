"""Packing a project, unpacking a parcel, and the places of past members."""

from datetime import datetime
from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status
from pydantic import AliasPath, Field

from gleanery.api.accounts.invitations import InvitationLink
from gleanery.api.auth import acting, caller
from gleanery.api.projects.invitations import NewInvitation
from gleanery.api.schemas import Out, PageOf, PageQuery
from gleanery.api.uploads import ONE_FILE, Once
from gleanery.models.jobs import JobState
from gleanery.models.parcels import Unpacking
from gleanery.models.projects import Member
from gleanery.services.accounts.invitations import IssuedInvitation
from gleanery.services.paging import Page, page_of
from gleanery.services.parcels import places, uploads
from gleanery.services.parcels.packing import parcel_download
from gleanery.services.projects.invitations import invite
from gleanery.services.uploads import stated_length, uploaded_file

router = Router(by_alias=True, tags=["parcels"])

_PAST = "/projects/{uuid:project_id}/past-members"
_BINARY = {"application/zip": {"schema": {"type": "string", "format": "binary"}}}
_ZIP = {"responses": {200: {"description": "The parcel", "content": _BINARY}}}


class UnpackingOut(Out):
    id: int
    file_name: str
    uploaded_at: datetime
    state: JobState
    percent: int
    error_code: str
    error_detail: str
    project_id: UUID | None = Field(
        validation_alias="arrived_as", description="Null until it has succeeded."
    )


class PastMemberOut(Out):
    id: int
    name: str = Field(validation_alias=AliasPath("user", "name"))
    past_role: str = Field(description="owner, admin or reviewer; or former, if they had left.")


@router.get("/projects/{uuid:project_id}/parcel", openapi_extra=_ZIP)
def pack_project(request: HttpRequest, project_id: UUID) -> StreamingHttpResponse:
    """The whole project, with everyone's work, its history and its files. Admins only."""
    return parcel_download(acting(request, project_id))


@router.post(
    "/unpackings", response={202: UnpackingOut}, url_name="upload_parcel", openapi_extra=ONE_FILE
)
def unpack_parcel(request: HttpRequest, query: Query[Once]) -> Status[Unpacking]:
    """Starts making a new project of the caller's. Follow it until `state` is not `running`."""
    user = caller(request)
    uploads.admit_parcel(user, stated_length(request))
    return Status(202, uploads.upload_parcel(user, uploaded_file(request), query.operation_id))


@router.get("/unpackings", response=PageOf[UnpackingOut], url_name="upload_parcel")
def list_unpackings(request: HttpRequest, query: Query[PageQuery]) -> Page[Unpacking]:
    return page_of(uploads.unpackings_of(caller(request)), query.paging)


@router.get("/unpackings/{int:unpacking_id}", response=UnpackingOut)
def get_unpacking(request: HttpRequest, unpacking_id: int) -> Unpacking:
    return uploads.unpacking_of(caller(request), unpacking_id)


@router.post("/unpackings/{int:unpacking_id}/cancel", response=UnpackingOut)
def cancel_unpacking(request: HttpRequest, unpacking_id: int) -> Unpacking:
    return uploads.cancel_unpacking(caller(request), unpacking_id)


@router.get(_PAST, response=PageOf[PastMemberOut])
def list_past_members(
    request: HttpRequest, project_id: UUID, query: Query[PageQuery]
) -> Page[Member]:
    return page_of(places.past_members(acting(request, project_id)), query.paging)


@router.post(_PAST + "/{int:member_id}/invitation", response={201: InvitationLink})
def invite_to_place(
    request: HttpRequest, project_id: UUID, member_id: int, body: NewInvitation
) -> Status[IssuedInvitation]:
    """Whoever accepts becomes this member, with their work. Only the owner can offer that."""
    actor = acting(request, project_id)
    place = places.open_place(actor, member_id)
    return Status(201, invite(actor, place_id=place.pk, **body.model_dump()))


@router.post(_PAST + "/{int:member_id}/take", response={204: None})
def take_place(request: HttpRequest, project_id: UUID, member_id: int) -> Status[None]:
    """The owner becomes this member, with their work. It cannot be undone."""
    places.take_place(acting(request, project_id), member_id)
    return Status(204, None)


@router.post(_PAST + "/{int:member_id}/release", response=PastMemberOut)
def release_place(request: HttpRequest, project_id: UUID, member_id: int) -> Member:
    """Ends their allocations and their reconciling. Their work stays."""
    return places.release_place(acting(request, project_id), member_id)
