"""The reconciler's form, which is the annotators' with the candidates beside each answer."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from gleanery.core.forms.sheet import HeldAnswers
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.models.projects import Member
from gleanery.services.full_texts.lookup import pdfs_of
from gleanery.services.reconciliation import reconciling
from gleanery.services.reconciliation.cases import Case, comparison_to_show, opened_case
from gleanery.services.reconciliation.exclusions import open_proposals
from gleanery.services.reconciliation.wire import ReconcilingIn
from gleanery.web.annotations.fragments import Completing, Wanted, fragment
from gleanery.web.annotations.places import Place
from gleanery.web.annotations.sections import view_of
from gleanery.web.pages import acting, json_body, project_page
from gleanery.web.reconciliation.strips import Strips


@require_safe
def reconcile(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    case = opened_case(actor, stage_id, number)
    shown, comparison = case.reconciliation, comparison_to_show(case)
    return project_page(
        request,
        actor,
        "reconciliation/reconciliation.html",
        case=case,
        annotation=shown,
        stage=shown.stage,
        study=shown.entry.study,
        pdfs=pdfs_of(shown.entry.study),
        editable=_is_editable(actor, case),
        compared=_strips(actor, case, comparison),
        proposals=open_proposals(actor, stage_id).filter(entry=shown.entry),
        view=view_of(HeldAnswers(comparison.own), Place.from_query(request.GET), checked=False),
    )


@require_POST
def begin(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    reconciling.begin_reconciliation(acting(request, project_id), stage_id, number)
    return redirect("reconcile", project_id, stage_id, number)


@require_POST
def part(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    case, wanted = opened_case(actor, stage_id, number), json_body(request, Wanted)
    comparison = comparison_to_show(case)
    compared = _strips(actor, case, comparison) if wanted.show == "view" else None
    source = HeldAnswers(comparison.own)
    return fragment(source, wanted, editable=_is_editable(actor, case), compared=compared)


@require_POST
def save(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor, body = acting(request, project_id), json_body(request, ReconcilingIn)
    changes = body.parsed()
    reconciling.save_reconciliation(
        actor, stage_id, number, changes, operation_id=body.operation_id
    )
    return JsonResponse({})


@require_POST
def complete(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor, basis = acting(request, project_id), request.GET.get("basis", "")
    shown = json_body(request, Completing).shown
    reconciling.complete_reconciliation(actor, stage_id, number, basis=basis, shown=shown)
    return JsonResponse({})


@require_POST
def reopen(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    reconciling.reopen_reconciliation(acting(request, project_id), stage_id, number)
    return redirect("reconcile", project_id, stage_id, number)


def _is_editable(actor: Member, case: Case) -> bool:
    shown = case.reconciliation
    return shown.is_started and not (shown.is_completed or actor.project.archived_at)


def _strips(actor: Member, case: Case, comparison: Comparison) -> Strips:
    shown = case.reconciliation
    where = (actor.project_id, shown.stage_id, shown.entry.study.number)
    return Strips(case, comparison, reverse("reconcile_pairing", args=where))
