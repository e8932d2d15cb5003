"""The reconcilers' queue, and ruling on one conflict."""

from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Verdict
from gleanery.models.projects import Member
from gleanery.models.screening import Ruling
from gleanery.models.stages import PoolEntry
from gleanery.services.full_texts.lookup import pdfs_of
from gleanery.services.screening import rulings
from gleanery.services.screening.judgements import Choice
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.web.forms import form_for, long_text, offer, refusals_shown_on
from gleanery.web.pages import acting, paging_of, project_page


class RulingForm(forms.Form):
    operation_id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    replaces = forms.UUIDField(widget=forms.HiddenInput, required=False)
    action = forms.ChoiceField(choices=[(each, each) for each in (*Verdict, "withdraw")])
    reason_id = forms.TypedChoiceField(
        label="Reason, to exclude", required=False, coerce=int, empty_value=None
    )
    note = long_text("Note", rows=2)

    def __init__(self, *data: Any, entry: PoolEntry, ruling: Ruling | None) -> None:
        super().__init__(*data)
        if ruling:
            stands = {"reason_id": ruling.reason_id, "note": ruling.note}
            self.initial = {"replaces": ruling.operation_id, **stands}
        given = ruling.reason_id if ruling else None
        reasons = [
            each for each in entry.stage.reasons.all() if not each.retired or each.pk == given
        ]
        offer(self, "reason_id", [("", "None"), *((each.pk, each.label) for each in reasons)])


@require_safe
def conflict_list(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    ruled = "ruled" in request.GET
    return project_page(
        request,
        actor,
        "screening/conflicts.html",
        page=rulings.conflicts(actor, stage_id, paging_of(request), ruled=ruled),
        stage=screening_stage_of(actor, stage_id),
        ruled=ruled,
    )


@require_http_methods(["GET", "POST"])
def conflict(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor = acting(request, project_id)
    entry = rulings.conflict_on(actor, stage_id, number)
    ruling = getattr(entry, "ruling", None)
    following = rulings.next_conflict(actor, stage_id, after=entry)
    form = form_for(request, RulingForm, entry=entry, ruling=ruling)
    if form.is_valid():
        with refusals_shown_on(form):
            messages.success(request, _carry_out(actor, stage_id, number, form.cleaned_data))
            if following and not form.cleaned_data["replaces"]:
                return redirect("conflict", project_id, stage_id, following)
            return redirect("conflicts", project_id, stage_id)
    return project_page(
        request,
        actor,
        "screening/conflict.html",
        stage=entry.stage,
        entry=entry,
        ruling=ruling,
        following=following,
        pdfs=pdfs_of(entry.study),
        form=form,
    )


def _carry_out(actor: Member, stage_id: int, number: int, typed: dict[str, Any]) -> str:
    once = {"replaces": typed["replaces"], "operation_id": typed["operation_id"]}
    if typed["action"] == "withdraw":
        if typed["replaces"] is None:
            raise Refusal(Code.INVALID_INPUT, "There is no ruling to withdraw.")
        rulings.withdraw_ruling(actor, stage_id, number, **once)
        return f"Withdrew the ruling on study #{number}."
    verdict = Verdict(typed["action"])
    reason_id = typed["reason_id"] if verdict is Verdict.EXCLUDE else None
    rulings.rule(actor, stage_id, number, Choice(verdict, reason_id, typed["note"]), **once)
    return f"Ruled to {verdict} study #{number}."
