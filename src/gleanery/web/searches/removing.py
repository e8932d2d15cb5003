"""Removing a search, after a look at what goes with it."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from gleanery.services.searches import removing
from gleanery.services.searches.uploading import search_of
from gleanery.web.calculations.changes import wait_for
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, project_page


class RemovalForm(forms.Form):
    preview = forms.CharField(required=False, widget=forms.HiddenInput)


@require_http_methods(["GET", "POST"])
@waits("Remove a search", tab="searches")
def remove_search(request: HttpRequest, project_id: UUID, search_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    search = search_of(actor, search_id)
    form = form_for(request, RemovalForm)
    if form.is_valid():
        with refusals_shown_on(form):
            if job := removing.remove_search(actor, search_id, **form.cleaned_data):
                return wait_for(job)
            messages.success(request, f"Removed the search “{search.name}”.")
            return redirect("searches", project_id)
    answer = calculated(request, actor, removing.REMOVAL, search_id)
    return project_page(
        request,
        actor,
        "searches/remove.html",
        search=search,
        answer=answer,
        removal=answer.result,
        form=form,
    )
