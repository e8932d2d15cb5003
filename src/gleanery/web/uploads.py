"""Views that take a file."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from gleanery.models.projects import Member
from gleanery.services.uploads import stated_length
from gleanery.web.pages import acting

T = TypeVar("T")
View = Callable[..., HttpResponse]
Taker = Callable[[HttpRequest, T], HttpResponse]


class OnceForm(forms.Form):
    """Sent again, after a lost reply or a double click, it has no further effect."""

    operation_id = forms.UUIDField(widget=forms.HiddenInput, required=False, initial=uuid4)


def upload_view(admit: Callable[..., T]) -> Callable[[Taker[T]], View]:
    """`admit` gets the request and the route's arguments, and the view gets what it returns.

    The CSRF check reads the whole body, so it waits until the sender is known to be let in.
    """

    def decorate(take: Taker[T]) -> View:
        protected = csrf_protect(take)

        @csrf_exempt
        @require_POST
        def view(request: HttpRequest, **route: Any) -> HttpResponse:
            return protected(request, admit(request, **route))

        return view

    return decorate


def project_upload_view(admit: Callable[[Member, int], object]) -> Callable[[Taker[Member]], View]:
    """`admit` judges the member and the stated length."""

    def admitted(request: HttpRequest, project_id: UUID) -> Member:
        actor = acting(request, project_id)
        admit(actor, stated_length(request))
        return actor

    return upload_view(admitted)
