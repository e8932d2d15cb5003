"""The reconcilers' queue, and approving the studies on which all candidates agree."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from django.db.models import QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.completion import obstacles
from gleanery.core.roles import Right
from gleanery.core.statistics.counting import TOTALS
from gleanery.models.forms.headway import Headway
from gleanery.models.forms.reconciliation import ExclusionProposal, ProposalStatus
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.access import changing
from gleanery.services.annotations.totals import totals_of
from gleanery.services.paging import Page, Paging
from gleanery.services.reconciliation.cases import (
    case_of,
    cases_among,
    comparisons_to_show,
    stage_to_reconcile,
)
from gleanery.services.reconciliation.finals import Resolved, State, resolved, state_under
from gleanery.services.reconciliation.reconciling import (
    begin_reconciliation,
    complete_reconciliation,
)
from gleanery.services.stages.owed import lists
from gleanery.services.studies.lookup import studies_in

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
    counts = dict.fromkeys(State, 0)
    for each in totals_of(stage, [TOTALS]):
        counts[state_under(stage, each.state, each.completed)] += each.studies
    return counts


def list_queue(actor: Member, stage_id: int, state: State, paging: Paging) -> Page[Listed]:
    """In the order of the studies' numbers."""
    stage = stage_to_reconcile(actor, stage_id)
    runs, total = _runs(stage, [state])
    firsts = (run.values_list("number", "entry")[: paging.window.stop] for run in runs)
    entry_ids = [pk for _, pk in sorted(chain.from_iterable(firsts))[paging.window]]
    entries = resolved(PoolEntry.objects.filter(pk__in=entry_ids), stage.annotations_wanted)
    in_order = entries.select_related("study__citation").order_by("study__number")
    listed = _listed(actor, stage, list(in_order))
    return Page(listed, total, paging.page, paging.page_size)


def next_to_reconcile(actor: Member, stage_id: int, *, after: int = 0) -> int | None:
    """The number of a study that awaits reconciliation or is flagged, going round to the start."""
    runs, _ = _runs(stage_to_reconcile(actor, stage_id), _UNFINISHED)
    free = [
        run.filter(~lists("drafted_by", actor.pk)).values_list("number", flat=True) for run in runs
    ]
    for start in (after, 0):
        if found := [number for run in free for number in run.filter(number__gt=start)[:1]]:
            return min(found)
    return None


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
    numbered = studies_in(stage.project_id).filter(number=number)
    entries = stage.entries.filter(study__in=numbered, in_pool=True)
    entry = resolved(entries, stage.annotations_wanted).select_related("study").first()
    if entry and entry.state == State.RECONCILED:
        return
    if not (entry and _listed(actor, stage, [entry])[0].is_unanimous):
        raise Refusal(Code.NOT_READY, "It is not unanimous and untouched. Open it to reconcile it.")
    with changing(actor, Right.REVIEW):
        if case_of(actor, stage.pk, number).reconciliation.is_started:
            raise Refusal(Code.STALE_WRITE, "Someone has just begun to reconcile it.")
        begin_reconciliation(actor, stage.pk, number)
        complete_reconciliation(actor, stage.pk, number, basis=basis)


def _runs(stage: Stage, states: Container[State]) -> tuple[list[QuerySet[Headway]], int]:
    """The studies in those states, as a few stretches of an index, and how many they are."""
    totals = [
        each
        for each in totals_of(stage, [TOTALS])
        if state_under(stage, each.state, each.completed) in states
    ]
    rows = Headway.objects.filter(stage=stage).order_by("number")
    kinds = {(each.state, each.completed) for each in totals}
    runs = [rows.filter(state=state, completed=completed) for state, completed in kinds]
    return runs, sum(each.studies for each in totals)


def _listed(actor: Member, stage: Stage, entries: Sequence[Resolved]) -> list[Listed]:
    listed = {each.pk: Listed(each) for each in entries}
    cases = cases_among(actor, stage, [each for each in entries if each.state == State.AWAITING])
    proposals = ExclusionProposal.objects.filter(entry__in=listed, status=ProposalStatus.OPEN)
    doubted = set(proposals.values_list("entry", flat=True)) if cases else set()
    for case, comparison in zip(cases, comparisons_to_show(cases), strict=True):
        entry = listed[case.reconciliation.entry_id].entry
        differences = len(comparison.differences())
        is_unanimous = not (
            entry.is_begun or differences or entry.pk in doubted or obstacles(comparison.own)
        )
        listed[entry.pk] = Listed(entry, differences, is_unanimous, case.basis)
    return list(listed.values())
