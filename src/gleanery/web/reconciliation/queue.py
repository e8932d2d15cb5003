"""The reconcilers' queue, approving in bulk, and agreement on each question."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from gleanery.core.text import counted
from gleanery.services.annotations.lookup import annotation_stage_of
from gleanery.services.questions.lookup import form_of
from gleanery.services.reconciliation import queue
from gleanery.services.reconciliation.agreement import QUESTION_AGREEMENT
from gleanery.services.reconciliation.cases import stage_to_reconcile
from gleanery.services.reconciliation.exclusions import proposals_to_decide
from gleanery.services.reconciliation.finals import State
from gleanery.services.reconciliation.reconciling import begin_reconciliation
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.pages import acting, number_in, paging_of, project_page, whole_number

_LISTS = {
    State.AWAITING: "To reconcile",
    State.FLAGGED: "Changed since",
    State.RECONCILED: "Reconciled",
    State.SINGLE: "Final as annotated",
}


@require_safe
def reconciliation_queue(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    stage = stage_to_reconcile(actor, stage_id)
    state = next((each for each in _LISTS if each == request.GET.get("state")), State.AWAITING)
    page, counts = (
        queue.list_queue(actor, stage_id, state, paging_of(request)),
        queue.queue_counts(stage),
    )
    return project_page(
        request,
        actor,
        "reconciliation/queue.html",
        stage=stage,
        state=state,
        lists=[
            (each.value, name, counts[each])
            for each, name in _LISTS.items()
            if each is not State.SINGLE or stage.annotations_wanted == 1
        ],
        page=page,
        unanimous=[each for each in page.items if each.is_unanimous],
        proposals=proposals_to_decide(actor, stage_id),
    )


@require_POST
def next_study(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    following = queue.next_to_reconcile(actor, stage_id, after=number)
    if following is None:
        messages.info(request, "No study is waiting to be reconciled.")
        return redirect("reconciliation_queue", project_id, stage_id)
    begin_reconciliation(actor, stage_id, following)
    return redirect("reconcile", project_id, stage_id, following)


@require_POST
def approve(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    listed = (each.partition(":") for each in request.POST.getlist("study"))
    bases = {n: basis for text, _, basis in listed if (n := whole_number(text)) is not None}
    approval = queue.approve_unanimous(acting(request, project_id), stage_id, bases)
    if approval.approved:
        messages.success(
            request, f"Approved {counted(len(approval.approved), 'study', 'studies')}."
        )
    for number, why in approval.refused.items():
        messages.warning(request, f"Study {number} was not approved. {why}")
    return redirect("reconciliation_queue", project_id, stage_id)


@require_safe
@waits("Agreement by question")
def agreement(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor, pilot_round = acting(request, project_id), number_in(request.GET, "round")
    answer = calculated(request, actor, QUESTION_AGREEMENT, stage_id, pilot_round)
    stage = annotation_stage_of(actor, stage_id)
    form = form_of(stage)
    return project_page(
        request,
        actor,
        "reconciliation/agreement.html",
        stage=stage,
        answer=answer,
        questions=[
            (form[each.question_id], each)
            for each in answer.result
            if each.pairs and each.question_id in form
        ],
        pilot_round=pilot_round,
    )
