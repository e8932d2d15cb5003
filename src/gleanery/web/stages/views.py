"""Setting up stages, and withdrawing a member's decisions from one."""

from uuid import UUID, uuid4

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.jobs import Job
from gleanery.models.projects import Member
from gleanery.models.stages import Stage, StageKind
from gleanery.services.access import require
from gleanery.services.calculations.asking import Underway
from gleanery.services.projects.lookup import any_member
from gleanery.services.screening import withdrawals
from gleanery.services.stages import editing
from gleanery.services.stages.lookup import possible_feeders, stage_of, stages_of
from gleanery.services.stages.previews import CHANGE, preview_change
from gleanery.services.stages.settings import StageSettings, settings_of
from gleanery.web.calculations.changes import wait_for
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, project_page
from gleanery.web.stages.forms import (
    AnnotationStageForm,
    ScreeningStageForm,
    StageForm,
    WithdrawalForm,
)

_FORMS: dict[str, type[StageForm]] = {
    StageKind.SCREENING: ScreeningStageForm,
    StageKind.ANNOTATION: AnnotationStageForm,
}


@require_http_methods(["GET", "POST"])
def new_stage(request: HttpRequest, project_id: UUID, kind: str) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    if kind not in _FORMS:
        raise Http404
    stage = Stage(kind=kind)
    form = form_for(request, _FORMS[kind], actor=actor, stage=stage, shown=_usual(actor, stage))
    if form.is_valid():
        with refusals_shown_on(form):
            stage = editing.create_stage(actor, StageKind(kind), **form.settings())
            messages.success(request, f"Added the stage “{stage.name}”.")
            return redirect("project", project_id)
    return project_page(request, actor, "stages/settings.html", stage=stage, form=form)


def _usual(actor: Member, stage: Stage) -> StageSettings:
    """What most reviews do next."""
    earlier = possible_feeders(actor, stage)
    names = ("Title and abstract", "Full text", "")
    name = names[min(len(earlier), 2)] if stage.is_screening else "Data extraction"
    return StageSettings(
        name="" if stages_of(actor).filter(name=name).exists() else name,
        fed_by_id=earlier[-1].pk if earlier else None,
        reconciler_ids=[actor.pk],
    )


@require_http_methods(["GET", "POST"])
def stage_settings(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    stage = stage_of(actor, stage_id)
    form = form_for(request, _FORMS[stage.kind], actor=actor, stage=stage, shown=settings_of(stage))
    effect: dict[str, object] = {}
    if form.is_valid():
        with refusals_shown_on(form):
            version, token = form.cleaned_data["version"], request.POST.get("preview", "")
            try:
                saved = editing.update_stage(
                    actor, stage_id, expected_version=version, preview=token, **form.settings()
                )
            except Refusal as refusal:
                if refusal.code is not Code.PREVIEW_OUTDATED:
                    raise
                try:
                    effect = {"preview": preview_change(actor, stage_id, **form.settings())}
                except Underway as underway:
                    effect = {"job": underway.job}
            else:
                messages.success(request, f"Saved the settings of “{saved.name}”.")
                return redirect("project", project_id)
    return project_page(request, actor, "stages/settings.html", stage=stage, form=form, **effect)


@require_safe
def preview(
    request: HttpRequest, project_id: UUID, stage_id: int, calculation_id: int
) -> HttpResponse:
    """The part of the settings page that waits, so that the form stays as it was typed."""
    actor = acting(request, project_id)
    require(actor, Right.MANAGE)
    shown: dict[str, object] = {"stage": stage_of(actor, stage_id)}
    try:
        _, shaping = CHANGE.arguments_of(actor, calculation_id)
        answer = CHANGE.ask(actor, stage_id, shaping, calculation_id=calculation_id)
        shown |= {"preview": answer.result, "worked_out_at": answer.worked_out_at}
    except Underway:
        return HttpResponse(status=204)
    except Refusal as refusal:
        shown["refusal"] = refusal.detail
    return project_page(request, actor, "stages/preview.html", **shown)


@require_http_methods(["GET", "POST"])
def delete_stage(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    stage = stage_of(actor, stage_id)
    if request.method == "POST":
        editing.delete_stage(actor, stage_id)
        messages.success(request, f"Deleted the stage “{stage.name}”.")
        return redirect("project", project_id)
    obstacle = editing.deletion_obstacle(actor, stage)
    return project_page(request, actor, "stages/delete.html", stage=stage, obstacle=obstacle)


@require_safe
def deciders(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    members = withdrawals.deciders_in(actor, stage_id)
    stage = stage_of(actor, stage_id)
    return project_page(request, actor, "stages/deciders.html", stage=stage, members=members)


@require_http_methods(["GET", "POST"])
@waits("Withdraw a member’s decisions")
def withdraw(request: HttpRequest, project_id: UUID, stage_id: int, member_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    form = form_for(request, WithdrawalForm)
    if form.is_valid():
        with refusals_shown_on(form):
            done = withdrawals.withdraw_decisions(actor, stage_id, member_id, **form.cleaned_data)
            if isinstance(done, Job):
                return wait_for(done)
            messages.success(request, "Withdrew the decisions.")
            return redirect("stage_progress", project_id, stage_id)
    answer = calculated(request, actor, withdrawals.WITHDRAWAL, stage_id, member_id)
    return project_page(
        request,
        actor,
        "stages/withdraw.html",
        answer=answer,
        preview=answer.result,
        member=any_member(actor, member_id),
        stage=stage_of(actor, stage_id),
        form=form,
        operation_id=uuid4(),
    )
