"""The recall curve and the stopping test, and closing and reopening a stage."""

from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from gleanery.core.roles import Right
from gleanery.core.stopping.history import Aim
from gleanery.core.stopping.wording import written_p
from gleanery.models.jobs import Job
from gleanery.services.access import require
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.progress import progress_in
from gleanery.services.stopping import closing
from gleanery.services.stopping.assessing import STOPPING
from gleanery.web.calculations.changes import wait_for
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, project_page
from gleanery.web.stopping.charts import curve_of


class AimForm(forms.Form):
    recall_target = forms.IntegerField(label="Recall target (%)", min_value=50, max_value=100)
    confidence = forms.IntegerField(label="Confidence (%)", min_value=50, max_value=99)

    def __init__(self, request: HttpRequest) -> None:
        usual = Aim()
        defaults = {"recall_target": usual.recall_target, "confidence": usual.confidence}
        super().__init__(defaults | request.GET.dict())

    def aim(self) -> Aim | None:
        return Aim(**self.cleaned_data) if self.is_valid() else None


class ClosingForm(forms.Form):
    preview = forms.CharField(widget=forms.HiddenInput, required=False)
    operation_id = forms.UUIDField(widget=forms.HiddenInput, required=False)
    although_unmet = forms.BooleanField(
        label="Close it although the test is not met", required=False
    )


@require_safe
@waits("Stopping")
def stopping(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor, form = acting(request, project_id), AimForm(request)
    answer = calculated(request, actor, STOPPING, stage_id, form.aim() or Aim())
    assessment = answer.result
    return project_page(
        request,
        actor,
        "stopping/stopping.html",
        stage=screening_stage_of(actor, stage_id),
        answer=answer,
        assessment=assessment,
        evidence=assessment.evidence,
        form=form,
        curve=curve_of(assessment),
        totals=progress_in(actor, stage_id).totals,
        closures=[(each, written_p(each.p_value)) for each in closing.closures_of(actor, stage_id)],
    )


@require_http_methods(["GET", "HEAD", "POST"])
@waits("Close a stage")
def close_stage(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor, aim = acting(request, project_id), AimForm(request).aim()
    require(actor, Right.MANAGE)
    form = form_for(request, ClosingForm)
    if aim and form.is_valid():
        with refusals_shown_on(form):
            done = closing.close_stage(actor, stage_id, aim, **form.cleaned_data)
            if isinstance(done, Job):
                return wait_for(done)
            messages.success(request, "The stage is closed.")
            return redirect("stopping", project_id, stage_id)
    stage = screening_stage_of(actor, stage_id)
    if aim is None or stage.is_closed:
        return redirect("stopping", project_id, stage_id)
    answer = calculated(request, actor, STOPPING, stage_id, aim)
    assessment = answer.result
    if assessment.evidence is None:
        return redirect("stopping", project_id, stage_id)
    return project_page(
        request,
        actor,
        "stopping/close.html",
        stage=stage,
        answer=answer,
        assessment=assessment,
        evidence=assessment.evidence,
        obstacle=closing.closing_obstacle(stage, assessment.evidence),
        form=form,
        operation_id=uuid4(),
    )


@require_POST
def reopen_stage(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    if job := closing.reopen_stage(acting(request, project_id), stage_id):
        return wait_for(job)
    messages.success(request, "The stage is open again.")
    return redirect("stopping", project_id, stage_id)
