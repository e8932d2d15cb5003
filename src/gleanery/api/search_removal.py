"""Removing a search, and the preview of what goes with it."""

from uuid import UUID

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from gleanery.api.auth import acting
from gleanery.api.calculations import or_underway
from gleanery.api.schemas import Out
from gleanery.services.searches import removing

router = Router(by_alias=True, tags=["searches"])


class GoingOut(Out):
    kind: str
    count: int


class RemovalOut(Out):
    studies: int = Field(description="Those that go: no other search has a citation of them.")
    staying: int = Field(description="Those that lose a citation, and stay with their work.")
    work: list[GoingOut]
    superseded: int = Field(description="At most this much work that merges superseded goes too.")
    token: str


@router.get(
    "/projects/{uuid:project_id}/searches/{int:search_id}/removal", response=or_underway(RemovalOut)
)
def preview_search_removal(
    request: HttpRequest, project_id: UUID, search_id: int, calculation: int | None = None
) -> removing.Removal:
    return removing.REMOVAL.ask(
        acting(request, project_id), search_id, calculation_id=calculation
    ).result
