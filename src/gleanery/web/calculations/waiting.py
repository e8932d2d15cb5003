"""What a page needs in order to show a calculation, or to wait for it or for a change."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.contrib.messages import get_messages
from django.contrib.messages.storage.base import BaseStorage
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from gleanery.core.errors import Refusal
from gleanery.models.projects import Member
from gleanery.services.calculations.asking import Answer, Arguments, Gone, Kind, Result, Underway
from gleanery.web.pages import acting, number_in, project_page

View = Callable[..., HttpResponse]


def calculated(
    request: HttpRequest, actor: Member, kind: Kind[Result, *Arguments], *arguments: *Arguments
) -> Answer[Result]:
    """The calculation that the address names, unless it has gone or a new one takes no job."""
    calculation_id = number_in(request.GET, "calculation")
    if calculation_id is not None and not kind.is_small(actor, *arguments):
        with suppress(Gone):
            try:
                return kind.ask(actor, *arguments, calculation_id=calculation_id)
            except Refusal:
                # Its cause may pass, so reloading the page must try again.
                kind.forget_failure(actor, calculation_id)
                raise
    return kind.ask(actor, *arguments)


def waits(title: str, *, tab: str = "overview") -> Callable[[View], View]:
    """While the view's calculation is under way, shows a page that turns into the view's own."""

    def decorate(view: View) -> View:
        @wraps(view)
        def waiting(request: HttpRequest, project_id: UUID, **rest: Any) -> HttpResponse:
            try:
                return view(request, project_id, **rest)
            except Underway as underway:
                job = underway.job
            if number_in(request.GET, "calculation") != job.pk:
                query = request.GET.copy()
                query["calculation"] = str(job.pk)
                return redirect(f"{request.path}?{query.urlencode()}")
            actor = acting(request, project_id)
            page = project_page(
                request, actor, "calculations/page.html", job=job, title=title, tab=tab
            )
            # This page may be gone before they are read, so the next shows them too.
            cast(BaseStorage, get_messages(request)).used = False
            return page

        return waiting

    return decorate
