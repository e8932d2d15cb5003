"""What every view needs: who is asking, and a page in its frame."""

import json
from decimal import Decimal
from typing import Any, TypeVar, cast
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from pydantic import BaseModel, ValidationError

from gleanery.core.errors import Code, Refusal
from gleanery.models.accounts import User
from gleanery.models.projects import Member
from gleanery.services.access import member_of
from gleanery.services.paging import Paging, Place

Body = TypeVar("Body", bound=BaseModel)


def signed_in(request: HttpRequest) -> User:
    """The gate has turned away anyone who is not."""
    return cast(User, request.user)


def acting(request: HttpRequest, project_id: UUID) -> Member:
    return member_of(signed_in(request), project_id)


def project_page(
    request: HttpRequest, actor: Member, template: str, **context: Any
) -> HttpResponse:
    return render(request, template, {"actor": actor, "project": actor.project, **context})


def paging_of(request: HttpRequest, page_size: int = 50) -> Paging:
    return Paging(number_in(request.GET, "page") or 1, page_size)


def place_of(request: HttpRequest) -> Place:
    after, count = number_in(request.GET, "after"), "count" in request.GET
    return Place(after, number_in(request.GET, "before") if after is None else None, count)


def whole_number(text: str) -> int | None:
    """None for any other text, and for a number past every id and count."""
    return int(text) if text.isdecimal() and len(text) < 10 else None


def number_in(query: QueryDict, name: str) -> int | None:
    return whole_number(query.get(name, ""))


def json_body(request: HttpRequest, shape: type[Body]) -> Body:
    """What one of our own scripts sent."""
    try:
        return shape.model_validate(json.loads(request.body, parse_float=Decimal))
    except (ValidationError, ValueError, RecursionError) as error:
        detail = "The page sent something that the server could not read. Reload it."
        raise Refusal(Code.MALFORMED_REQUEST, detail) from error
