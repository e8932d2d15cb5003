"""One's projects, a new project, and a project's settings."""

from dataclasses import asdict
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from gleanery.core.roles import Right
from gleanery.services.access import require
from gleanery.services.projects import details, lifecycle, members
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, project_page, signed_in
from gleanery.web.projects.forms import DeletionForm, NewProjectForm, SettingsForm, TransferForm


@require_safe
def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "current": lifecycle.memberships_of(user, archived=False),
        "archived": lifecycle.memberships_of(user, archived=True),
    }
    return render(request, "projects/projects.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new_project(request: HttpRequest) -> HttpResponse:
    form = form_for(request, NewProjectForm)
    if form.is_valid():
        with refusals_shown_on(form):
            owner = lifecycle.create_project(signed_in(request), **form.cleaned_data)
            return redirect("project", project_id=owner.project_id)
    return render(request, "projects/new.html", {"form": form})


@require_http_methods(["GET", "HEAD", "POST"])
def project_settings(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    initial = {**asdict(details.editable_details(actor)), "version": actor.project.version}
    form = form_for(request, SettingsForm, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            values = dict(form.cleaned_data)
            details.update_project(actor, expected_version=values.pop("version"), **values)
            messages.success(request, "The settings are saved.")
            return redirect("project_settings", project_id=project_id)
    return project_page(request, actor, "projects/settings.html", form=form)


@require_POST
def set_archived(request: HttpRequest, project_id: UUID, archived: bool) -> HttpResponse:
    lifecycle.set_archived(acting(request, project_id), archived)
    if not archived:
        messages.success(request, "The project is restored.")
    return redirect("project_settings", project_id=project_id)


@require_http_methods(["GET", "HEAD", "POST"])
def transfer_project(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    heirs = members.possible_owners(actor)
    form = form_for(request, TransferForm, heirs=heirs)
    if form.is_valid():
        with refusals_shown_on(form):
            heir = members.transfer_ownership(actor, **form.cleaned_data)
            messages.success(request, f"{heir.user.name} now owns the project. You are an admin.")
            return redirect("team", project_id=project_id)
    return project_page(request, actor, "projects/transfer.html", form=form, heirs=heirs)


@require_http_methods(["GET", "HEAD", "POST"])
@waits("Delete the project", tab="settings")
def delete_project(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.OWN)
    form = form_for(request, DeletionForm)
    if form.is_valid():
        with refusals_shown_on(form):
            lifecycle.delete_project(actor, **form.cleaned_data)
            messages.success(request, f"“{actor.project.name}” is deleted.")
            return redirect("projects")
    answer = calculated(request, actor, lifecycle.DELETION)
    return project_page(
        request, actor, "projects/delete.html", form=form, answer=answer, preview=answer.result
    )
