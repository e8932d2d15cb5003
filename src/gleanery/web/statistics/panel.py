"""The admins' panel: each family's state and controls, the audit, and who sees the team."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from gleanery.core.errors import Code, Refusal
from gleanery.services.statistics import administering
from gleanery.web.pages import acting, project_page


@require_safe
def panel(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    health = administering.health_of(actor.user, project_id)
    return project_page(request, actor, "statistics/panel.html", health=health)


@require_POST
def act_on_family(request: HttpRequest, project_id: UUID, name: str) -> HttpResponse:
    actor, family = acting(request, project_id), administering.family_named(name)
    match action := request.POST.get("action"):
        case "backfill" | "rebuild":
            administering.start_rebuild(actor, family, forced=action == "rebuild")
        case "cancel":
            administering.cancel_rebuild(actor.user, project_id, family)
            messages.success(request, f"Told the rebuild of {family} to stop.")
        case "on" | "off":
            administering.switch_family(actor, family, enabled=action == "on")
            messages.success(request, f"Switched {family} {action}.")
        case _:
            raise Refusal(Code.MALFORMED_REQUEST, "The page left out part of that. Reload it.")
    return redirect("statistics", project_id)


@require_POST
def audit(request: HttpRequest, project_id: UUID) -> HttpResponse:
    act = administering.cancel_audit if "cancel" in request.POST else administering.start_audit
    act(acting(request, project_id).user, project_id)
    return redirect(f"{reverse('statistics', args=[project_id])}#audit")


@require_POST
def share(request: HttpRequest, project_id: UUID) -> HttpResponse:
    administering.share_team_figures(acting(request, project_id), shared="shared" in request.POST)
    messages.success(request, "Saved who sees the team’s figures.")
    return redirect("statistics", project_id)
