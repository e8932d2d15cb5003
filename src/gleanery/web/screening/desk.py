"""The screening page, and the calls that its script makes.

The page holds a hand of reserved studies, rendered here, so that the next one needs no request.
"""

from functools import partial
from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.rule import Verdict
from gleanery.models.projects import Member
from gleanery.models.screening import Decision
from gleanery.models.stages import Stage
from gleanery.models.studies import Study
from gleanery.services.allocation.enforcing import terms_of
from gleanery.services.full_texts.lookup import pdfs_by_study
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved, undo_not_retrieved
from gleanery.services.screening import decisions, serving
from gleanery.services.screening.judgements import Choice
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.progress import progress_in
from gleanery.services.studies.lookup import study_of
from gleanery.web.full_texts.pdfs import links_to
from gleanery.web.pages import acting, json_body, project_page

_HAND = 4
_RECENT = 5


class _Sync(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    skipped: bool = False
    have: list[int] = []
    """The studies whose markup the page has already."""


class _Opening(_Sync):
    recent: bool = False
    study: int | None = None


class _Act(_Sync):
    action: Literal["decide", "undo", "skip", "unskip", "give_up", "seek_again"]
    operation_id: UUID
    number: int
    verdict: Verdict | None = None
    reason_id: int | None = None
    note: str = ""
    replaces: UUID | None = None


@require_safe
def screen(request: HttpRequest, project_id: UUID, stage_id: int) -> HttpResponse:
    actor = acting(request, project_id)
    stage = screening_stage_of(actor, stage_id)
    reasons = list(stage.reasons.filter(retired=False))
    terms, template = terms_of(actor, stage), "screening/screen.html"
    return project_page(request, actor, template, stage=stage, reasons=reasons, terms=terms)


@require_POST
def hand(request: HttpRequest, project_id: UUID, stage_id: int) -> JsonResponse:
    actor = acting(request, project_id)
    asked = json_body(request, _Opening)
    held = serving.next_studies(actor, stage_id, count=_HAND, skipped=asked.skipped)
    stage, state = held.stage, _state(actor, held, asked)
    if asked.recent:
        latest = decisions.latest_decisions(actor, stage, _RECENT)
        state["recent"] = _revisited(stage, [(each.entry.study, each) for each in latest])
    if asked.study is not None:
        study = study_of(actor, asked.study)
        own = decisions.own_decision(actor, stage, study.pk)
        state["study"] = _revisited(stage, [(study, own)])[0]
    return JsonResponse(state)


@require_POST
def act(request: HttpRequest, project_id: UUID, stage_id: int) -> JsonResponse:
    actor = acting(request, project_id)
    asked = json_body(request, _Act)
    work = partial(_carry_out, actor, stage_id, asked)
    decision, held = serving.next_after(work, actor, stage_id, count=_HAND, skipped=asked.skipped)
    state = _state(actor, held, asked)
    return JsonResponse({**state, "decisionId": decision and decision.operation_id})


@require_POST
def release(request: HttpRequest, project_id: UUID, stage_id: int) -> JsonResponse:
    serving.release_studies(acting(request, project_id), stage_id)
    return JsonResponse({})


def _carry_out(actor: Member, stage_id: int, asked: _Act) -> Decision | None:
    target, once = (actor, stage_id, asked.number), asked.operation_id
    match asked:
        case _Act(action="decide", verdict=Verdict() as verdict):
            choice = Choice(verdict, asked.reason_id, asked.note)
            return decisions.decide(*target, choice, replaces=asked.replaces, operation_id=once)
        case _Act(action="undo", replaces=UUID() as replaces):
            decisions.undo_decision(*target, replaces=replaces, operation_id=once)
        case _Act(action="skip"):
            serving.skip_study(*target, note=asked.note, operation_id=once)
        case _Act(action="unskip"):
            serving.undo_skip(*target, operation_id=once)
        case _Act(action="give_up"):
            mark_not_retrieved(*target, note=asked.note, operation_id=once)
        case _Act(action="seek_again"):
            undo_not_retrieved(*target, resume=True, operation_id=once)
        case _:
            raise Refusal(Code.MALFORMED_REQUEST, "The page left out part of that. Reload it.")
    return None


def _state(actor: Member, held: serving.Hand, asked: _Sync) -> dict[str, Any]:
    cards: list[dict[str, Any]] = [
        {"number": study.number}
        if study.number in asked.have
        else {**_card(held.stage, study), "note": held.notes.get(study.pk, "")}
        for study in held.studies
    ]
    for card, study in zip(cards, held.studies, strict=True):
        card["pdfs"] = links_to(actor.project_id, held.pdfs.get(study.pk, ()))
    # Behind a fence, every reviewer's every reply could otherwise wait for a count from source.
    progress = None if held.stage.fence_id else _progress(actor, held.stage)
    return {"hand": cards, "progress": progress, "version": held.stage.version}


def _progress(actor: Member, stage: Stage) -> dict[str, int | None]:
    progress = progress_in(actor, stage.pk)
    own = progress.own
    return {
        "includes": own.includes,
        "excludes": own.excludes,
        "available": own.available,
        "pilotLeft": progress.workload.pilot_left,
        "skipped": serving.skipped_count(actor, stage),
    }


def _revisited(stage: Stage, shown: list[tuple[Study, Decision | None]]) -> list[dict[str, Any]]:
    pdfs = pdfs_by_study([study.pk for study, _ in shown])
    return [
        {**_card(stage, study, decision), "pdfs": links_to(stage.project_id, pdfs[study.pk])}
        for study, decision in shown
    ]


def _card(stage: Stage, study: Study, decision: Decision | None = None) -> dict[str, Any]:
    card: dict[str, Any] = {
        "number": study.number,
        "title": study.citation.title or "No title",
        "html": render_to_string("studies/reading.html", {"study": study, "keywords_of": stage}),
    }
    if decision:
        card["decision"] = {
            "id": decision.operation_id,
            "verdict": decision.verdict,
            "reasonId": decision.reason_id,
            "reason": decision.reason_label,
            "note": decision.note,
        }
    return card
