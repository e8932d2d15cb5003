"""A stage's allocation for its admins, and each member's own."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.core import limits
from gleanery.core.allocation.ranges import as_ranges, numbers_in
from gleanery.core.allocation.terms import Kind
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.allocation import editing
from gleanery.services.allocation.workloads import allocation_of, member_allocation
from gleanery.services.projects.members import present_members
from gleanery.services.stages.lookup import stage_of, stages_of
from gleanery.web.allocation.forms import TermsForm, WorkersForm
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, project_page
from gleanery.web.studies.forms import SelectionForm


@require_http_methods(["GET", "HEAD", "POST"])
def allocation(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    found = allocation_of(actor, stage_id, count="count" in request.GET)
    form = form_for(request, WorkersForm, allocation=found)
    if form.is_valid():
        with refusals_shown_on(form):
            version = form.cleaned_data["version"]
            editing.choose_workers(actor, stage_id, form.workers(), expected_version=version)
            messages.success(request, "Saved who works in this stage.")
            return redirect("allocation", project_id, stage_id)
    template = "allocation/allocation.html"
    return project_page(request, actor, template, stage=found.stage, allocation=found, form=form)


@require_safe
def own_allocation(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    stage, own = stage_of(actor, stage_id), member_allocation(actor, stage_id, actor.pk)
    return project_page(request, actor, "allocation/own.html", stage=stage, own=own)


@require_http_methods(["GET", "HEAD", "POST"])
def allocate(request: HttpRequest, project_id: UUID, stage_id: int, member_id: int) -> HttpResponse:
    """Coming from the study list, the form opens with its studies added to the member's set."""
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    stage, current = stage_of(actor, stage_id), member_allocation(actor, stage_id, member_id)
    terms = current.workload.terms
    initial = {
        "version": stage.allocation_version,
        "kind": Kind.ANY if terms.kind is Kind.NONE else terms.kind,
        "amount": terms.amount,
        "studies": current.studies,
    }
    if "selected" in request.GET and request.method != "POST":
        numbers = [*current.numbers, *_selected(request, actor)]
        initial |= {"kind": Kind.NAMED, "studies": as_ranges(numbers)}
    form = form_for(request, TermsForm, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            terms, version = form.terms(), form.cleaned_data["version"]
            typed = form.cleaned_data["studies"] if terms.kind is Kind.NAMED else ""
            numbers = numbers_in(typed, "studies", limit=limits.NAMED_STUDIES)
            left_out = editing.allocate(
                actor, stage_id, member_id, terms, numbers, expected_version=version
            )
            messages.success(request, f"Saved the allocation of {current.member.user.name}.")
            _tell(request, left_out)
            return redirect("allocation", project_id, stage_id)
    template = "allocation/allocate.html"
    return project_page(request, actor, template, stage=stage, current=current, form=form)


@require_safe
def allocate_selection(request: HttpRequest, project_id: UUID) -> HttpResponse:
    """Asks in which stage, and to whom."""
    actor = acting(request, project_id)
    count, stages = len(_selected(request, actor)), list(stages_of(actor))
    asked = request.GET.get("to") or request.GET.get("stage_id")
    return project_page(
        request,
        actor,
        "allocation/selection.html",
        count=count,
        stages=stages,
        stage=next((each for each in stages if str(each.pk) == asked), next(iter(stages), None)),
        members=present_members(project_id).order_by("user__name", "pk"),
    )


def _selected(request: HttpRequest, actor: Member) -> list[int]:
    form = SelectionForm(request.GET, actor)
    if not form.is_valid():
        raise Refusal(Code.INVALID_INPUT, "That filter is not valid. Set it again under Studies.")
    return editing.numbers_selected(actor, form.selection())


def _tell(request: HttpRequest, left_out: editing.LeftOut) -> None:
    for why, numbers in (
        ("not in the pool", left_out.not_in_pool),
        ("finished", left_out.finished),
    ):
        if numbers:
            listed = Truncator(as_ranges(numbers)).words(30)
            messages.warning(request, f"Left out as {why} ({len(numbers):,}): {listed}")
