"""The diagram, the studies behind its numbers, its options, and the methods paragraph."""

from dataclasses import asdict
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.core.errors import Code, Refusal
from gleanery.core.prisma.boxes import Figure
from gleanery.core.prisma.layout import lay_out
from gleanery.core.roles import Right
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.calculations.asking import Gone, Underway
from gleanery.services.prisma import choosing, files, listing, reasons
from gleanery.services.prisma.asking import BEHIND, DIAGRAM, METHODS
from gleanery.services.stages.lookup import reconciles
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, number_in, paging_of, project_page
from gleanery.web.prisma.forms import OptionsForm, ReasonForm

_PIXELS_A_POINT = 1.44
"""So that the lowest link is 24 pixels high."""


@require_safe
@waits("PRISMA diagram", tab="prisma")
def diagram(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    try:
        answer = calculated(request, actor, DIAGRAM)
    except Refusal as refusal:
        if refusal.code is not Code.IN_USE:
            raise
        return project_page(request, actor, "prisma/waiting.html", detail=refusal.detail)
    found = answer.result
    entries, layout = list(found.flow.entries()), lay_out(found.flow)
    reconciled = set(actor.reconciles.values_list("pk", flat=True))
    return project_page(
        request,
        actor,
        "prisma/diagram.html",
        answer=answer,
        diagram=found,
        entries=entries,
        layout=layout,
        pixels=round(layout.width * _PIXELS_A_POINT),
        links={each.figure.key: _link(actor, each.figure) for each in entries},
        endings=list(files.FORMATS),
        with_reasons=[
            step
            for step in found.facts.steps
            if step.reasons and (actor.is_admin or step.stage_id in reconciled)
        ],
    )


def _link(actor: Member, figure: Figure) -> str:
    if not (figure.count and listing.may_list(actor, figure)):
        return ""
    if figure.of is None:
        return reverse("duplicates", args=[actor.project_id])
    return reverse("prisma_count", args=[actor.project_id, figure.key])


@require_safe
def diagram_file(request: HttpRequest, project_id: UUID, ending: str) -> HttpResponseBase:
    actor, calculation_id = acting(request, project_id), number_in(request.GET, "calculation")
    try:
        return files.diagram_download(actor, ending, calculation_id)
    except Underway as underway:
        query = {"calculation": underway.job.pk}
    except Gone:
        query = {}
    messages.info(request, "The diagram is being worked out. Download it once it is shown.")
    return redirect(reverse("prisma", args=[project_id], query=query))


@require_safe
@waits("PRISMA diagram", tab="prisma")
def counted(request: HttpRequest, project_id: UUID, key: str) -> HttpResponse:
    actor, paging = acting(request, project_id), paging_of(request)
    answer = calculated(request, actor, BEHIND, key, paging)
    page = listing.listed(actor, answer.result, paging)
    return project_page(request, actor, "prisma/counted.html", answer=answer, page=page)


@require_safe
@waits("Methods paragraph", tab="prisma")
def methods(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    answer = calculated(request, actor, METHODS)
    return project_page(request, actor, "prisma/methods.html", answer=answer, draft=answer.result)


@require_http_methods(["GET", "HEAD", "POST"])
def options(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    chain = choosing.chain_of(project_id)
    initial = {**asdict(chain.options), "version": chain.version}
    form = form_for(request, OptionsForm, chain=chain, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            typed = dict(form.cleaned_data)
            version = typed.pop("version")
            choosing.choose(actor, choosing.Options(**typed), expected_version=version)
            return redirect("prisma", project_id)
    return project_page(request, actor, "prisma/options.html", form=form)


@require_http_methods(["GET", "HEAD", "POST"])
def unclear(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor, form = acting(request, project_id), form_for(request, ReasonForm)
    if form.is_valid():
        with refusals_shown_on(form):
            reasons.choose_reason(actor, stage_id, **form.cleaned_data)
            messages.success(request, f"Saved for study {form.cleaned_data['number']}.")
            return redirect(request.get_full_path())
    stage, page = reasons.unclear_reasons(actor, stage_id, paging_of(request))
    return project_page(
        request,
        actor,
        "prisma/unclear.html",
        stage=stage,
        page=page,
        form=form,
        reasons=list(stage.reasons.all()),
        reconciles=reconciles(actor, stage),
    )
