"""The page on which an admin says which cohort is each treated cohort's control."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from gleanery.core.errors import Code, Refusal
from gleanery.core.exports.pairing import MODELS, TREATMENTS, Arm, Contrast, Pair, Pairing
from gleanery.core.exports.units import Units
from gleanery.core.forms.summaries import branch_name
from gleanery.core.text import counted
from gleanery.services.exports.pairs import PAIRED, Confirmation, confirm_pairs, list_pairs
from gleanery.web.calculations.waiting import calculated, waits
from gleanery.web.pages import acting, paging_of, project_page

_NONE = "none"
_STUDIES_ON_A_PAGE = 10


@require_safe
@waits("Controls", tab="exports")
def pairs(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor, every = acting(request, project_id), "all" in request.GET
    answer, paging = calculated(request, actor, PAIRED), paging_of(request, _STUDIES_ON_A_PAGE)
    page = list_pairs(actor, answer.result, paging, unconfirmed=not every)
    shown = page.map(lambda each: (each, [_row(each.units, pair) for pair in each.pairs]))
    return project_page(
        request, actor, "exports/pairs.html", page=shown, every=every, answer=answer
    )


@require_POST
def confirm(request: HttpRequest, project_id: UUID, annotation_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    try:
        confirmed = [_confirmation(each) for each in request.POST.getlist("choice") if each]
    except ValueError as error:
        detail = "The page sent something that the server could not read. Reload it."
        raise Refusal(Code.MALFORMED_REQUEST, detail) from error
    try:
        confirm_pairs(actor, annotation_id, confirmed)
        messages.success(request, f"{counted(len(confirmed), 'pair')} confirmed.")
    except Refusal as refusal:
        if refusal.code is not Code.STALE_WRITE:
            raise
        messages.error(request, refusal.detail)
    return redirect(f"{reverse('comparison_pairs', args=[project_id])}?{request.GET.urlencode()}")


def _confirmation(sent: str) -> Confirmation:
    pair_id, version, control = sent.split()
    return Confirmation(UUID(pair_id), None if control == _NONE else UUID(control), version)


def _row(units: Units, pair: Pair) -> dict[str, Any]:
    series, control, likely = pair.treated.series, pair.control, pair.candidates

    def option(arm: Arm) -> tuple[str, str, bool]:
        return f"{pair.id} {pair.version} {arm.series.id}", _described(units, arm), arm is control

    return {
        "id": pair.id,
        "is_of_models": pair.contrast is Contrast.MODEL,
        "cohort": _described(units, pair.treated),
        "where": f"{units.label(series.experiment_id)} · {units.label(series.outcome_id)}",
        "pairing": pair.pairing,
        "doubt": pair.doubt if pair.pairing is Pairing.UNCONFIRMED else "",
        "groups": {
            "Could be its control": [option(arm) for arm in likely],
            "Other cohorts": [option(arm) for arm in pair.others if arm not in likely],
        },
        "no_control": f"{pair.id} {pair.version} {_NONE}",
    }


def _described(units: Units, arm: Arm) -> str:
    cohort_id = arm.series.cohort_id
    given = [
        each for alias in (MODELS, TREATMENTS) for each in units.labels(cohort_id, alias) or ()
    ]
    name = branch_name(units.sheet, units.sheet.answers[cohort_id]) if cohort_id else ""
    return f"{name} ({' + '.join(given)})" if given else name
