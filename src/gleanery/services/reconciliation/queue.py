"""The reconcilers' queue, and approving the studies on which all candidates agree."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.completion import obstacles
from gleanery.core.roles import Right
from gleanery.models.forms.annotations import AnnotationStatus
from gleanery.models.forms.reconciliation import ProposalStatus
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.services.access import changing
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.reconciliation.cases import case_of, comparison_to_show, stage_to_reconcile
from gleanery.services.reconciliation.finals import Resolved, State, resolutions
from gleanery.services.reconciliation.reconciling import (
    begin_reconciliation,
    complete_reconciliation,
)

_UNFINISHED = (State.AWAITING, State.FLAGGED)


@dataclass(frozen=True, slots=True)
class Listed:
    entry: Resolved
    differences: int | None = None
    """Still open. Only for a study that awaits reconciliation, and that the member may see."""
    is_unanimous: bool = False
    basis: str | None = None


@dataclass(frozen=True, slots=True)
class Approval:
    approved: list[int]
    refused: dict[int, str]
    """Why, for each study that was left as it was."""


def queue_counts(stage: Stage) -> dict[State, int]:
    counts = dict(_in_pool(stage).values_list("state").annotate(count=Count("pk")))
    return {state: counts.get(state, 0) for state in State}


def list_queue(actor: Member, stage_id: int, state: State, paging: Paging) -> Page[Listed]:
    """In the order of the studies' numbers."""
    entries = _in_pool(stage_to_reconcile(actor, stage_id)).filter(state=state)
    page = page_of(entries.select_related("study__citation").order_by("study__number"), paging)
    return page.map(lambda entry: _listed(actor, entry))


def next_to_reconcile(actor: Member, stage_id: int, *, after: int = 0) -> int | None:
    """The number of a study that awaits reconciliation or is flagged, going round to the start."""
    entries = _in_pool(stage_to_reconcile(actor, stage_id)).filter(state__in=_UNFINISHED)
    drafts = actor.annotations.filter(status=AnnotationStatus.DRAFT, is_reconciliation=False)
    entries = entries.exclude(pk__in=drafts.values("entry"))
    numbers = entries.order_by("study__number").values_list("study__number", flat=True)
    return numbers.filter(study__number__gt=after).first() or numbers.first()


def approve_unanimous(actor: Member, stage_id: int, bases: Mapping[int, str]) -> Approval:
    """`bases` has, for each study's number, the basis with which it was listed.

    Each is a transaction of its own, and is examined outside it, so reviewers go on saving.
    """
    stage = stage_to_reconcile(actor, stage_id)
    if len(bases) > limits.APPROVALS_AT_ONCE:
        detail = f"Approve at most {limits.APPROVALS_AT_ONCE} studies at once."
        raise Refusal(Code.LIMIT_EXCEEDED, detail)
    approval = Approval([], {})
    for number, basis in bases.items():
        try:
            _approve(actor, stage, number, basis)
            approval.approved.append(number)
        except Refusal as refusal:
            if refusal.code is Code.PROJECT_ARCHIVED:
                raise
            approval.refused[number] = refusal.detail
    return approval


def _approve(actor: Member, stage: Stage, number: int, basis: str) -> None:
    entry = _in_pool(stage).filter(study__number=number).select_related("study").first()
    if entry and entry.state == State.RECONCILED:
        return
    if not (entry and _listed(actor, entry).is_unanimous):
        raise Refusal(Code.NOT_READY, "It is not unanimous and untouched. Open it to reconcile it.")
    with changing(actor, Right.REVIEW):
        if case_of(actor, stage.pk, number).reconciliation.is_started:
            raise Refusal(Code.STALE_WRITE, "Someone has just begun to reconcile it.")
        begin_reconciliation(actor, stage.pk, number)
        complete_reconciliation(actor, stage.pk, number, basis=basis)


def _in_pool(stage: Stage) -> QuerySet[Resolved]:
    return resolutions(stage).filter(in_pool=True)


def _listed(actor: Member, entry: Resolved) -> Listed:
    if entry.state != State.AWAITING:
        return Listed(entry)
    try:
        case = case_of(actor, entry.stage_id, entry.study.number)
    except Refusal:
        return Listed(entry)
    comparison = comparison_to_show(case)
    differences = len(comparison.differences())
    is_unanimous = not (
        entry.is_begun
        or differences
        or obstacles(comparison.own)
        or entry.proposals.filter(status=ProposalStatus.OPEN).exists()
    )
    return Listed(entry, differences, is_unanimous, case.basis)
