"""Saying which of a candidate's branches is which, where matching by content got it wrong."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.naming import answer_noun, plural
from gleanery.core.forms.summaries import branch_name
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.rows import Row, letter
from gleanery.services.reconciliation.cases import comparison_of, opened_case
from gleanery.services.reconciliation.reconciling import pair_branch
from gleanery.web.annotations.places import Place
from gleanery.web.forms import form_for, refusals_shown_on
from gleanery.web.pages import acting, project_page
from gleanery.web.reconciliation.strips import contents_of, side_text


class PairingForm(forms.Form):
    moved = forms.UUIDField(widget=forms.HiddenInput)
    replaces = forms.UUIDField(widget=forms.HiddenInput)
    row = forms.UUIDField(widget=forms.HiddenInput, required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def pairing(request: HttpRequest, project_id: UUID, stage_id: int, number: int) -> HttpResponse:
    actor, form = acting(request, project_id), form_for(request, PairingForm)
    if form.is_valid():
        with refusals_shown_on(form):
            moved, replaces, row_id = form.cleaned_data.values()
            pair_branch(actor, stage_id, number, moved, row_id, replaces=replaces)
            messages.success(request, "Paired.")
            return redirect(request.get_full_path())
    case, place = opened_case(actor, stage_id, number), Place.from_query(request.GET)
    comparison = comparison_of(case)
    rows = [
        row
        for row in comparison.shown()
        if row.is_branch and (row.branch_above, row.question.id) == (place.branch, place.question)
    ]
    if not rows:
        raise Refusal(Code.NOT_FOUND, "There is nothing to pair here any more.")
    return project_page(
        request,
        actor,
        "reconciliation/pairing.html",
        form=form,
        stage=case.reconciliation.stage,
        number=number,
        back=place.link,
        nouns=plural(answer_noun(rows[0].question.definition)),
        rows=[_shown(comparison, row) for row in rows],
    )


def _shown(comparison: Comparison, row: Row) -> dict[str, Any]:
    sides = [
        {
            "letter": letter(at),
            "id": side.answer and side.answer.id,
            "text": side.answer and (side_text(sheet, side.answer) or "No label"),
            "notes": contents_of(row, sheet, at),
        }
        for at, (sheet, side) in enumerate(zip(comparison.candidates, row.sides, strict=True))
    ]
    theirs = " / ".join(f"{each['letter']}: {each['text']}" for each in sides if each["id"])
    own = branch_name(comparison.own, row.own) if row.own else "Not taken"
    return {
        "id": row.id,
        "name": f"{own} ({theirs})" if theirs else own,
        "own": own,
        "sides": sides,
    }
