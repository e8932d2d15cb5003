"""Beginning, writing and completing a study's reconciliation, which its reconcilers share."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID, uuid4

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.changes import Change, DeleteBranch, SetAnswer, apply_changes
from gleanery.core.forms.completion import Shown, require_complete
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.settling import (
    Take,
    hold_pairs,
    pair,
    prefill,
    reopen_overtaken,
    take,
    unsettled,
)
from gleanery.core.roles import Right
from gleanery.models.forms.annotations import AnnotationStatus
from gleanery.models.forms.reconciliation import Candidate
from gleanery.models.projects import Member
from gleanery.models.stages import PoolEntry
from gleanery.services.access import changing
from gleanery.services.annotations.completing import store_completed
from gleanery.services.annotations.headway import restating
from gleanery.services.annotations.queue import require_questions
from gleanery.services.annotations.saving import Saved, require_open, store_changes, store_saved
from gleanery.services.annotations.sheets import store_sheet
from gleanery.services.annotations.status import set_status, start
from gleanery.services.events import Operation, already_done, record
from gleanery.services.reconciliation.cases import (
    Case,
    case_of,
    comparison_of,
    opened_case,
    outdated_statements,
    stored_comparison,
)
from gleanery.services.reconciliation.worksheets import (
    noting_remarks,
    store_decisions,
    store_statements,
)


def begin_reconciliation(actor: Member, stage_id: int, number: int) -> Case:
    """With all that the candidates agree on filled in."""
    with changing(actor, Right.REVIEW):
        case = opened_case(actor, stage_id, number)
        if not case.reconciliation.is_started:
            require_questions(case.reconciliation.stage)
            start(actor, case.reconciliation)
            _note_candidates(case, _prefill(actor, case, first=True))
    return case


def save_reconciliation(
    actor: Member,
    stage_id: int,
    number: int,
    changes: Sequence[Change | Take],
    *,
    operation_id: UUID | None = None,
) -> Saved:
    """All that an annotator can do, and taking a candidate's answers. All of them, or none."""
    operation = Operation.of(operation_id, actor, "reconcile", stage_id, number, changes)
    with changing(actor, Right.REVIEW):
        case = _begun(actor, stage_id, number)
        if not (operation_id and already_done(actor, operation)):
            require_open(case.reconciliation, len(changes))
            changes = _catch_up(actor, case, changes)
            plain = [each for each in changes if not isinstance(each, Take)]
            with noting_remarks(case.reconciliation, changes, operation.id):
                if len(plain) == len(changes):
                    store_changes(actor, case.reconciliation, plain, operation)
                else:
                    _save_with_takes(actor, case, changes, operation)
    return Saved(case.reconciliation, operation.id)


def pair_branch(
    actor: Member,
    stage_id: int,
    number: int,
    branch_id: UUID,
    row_id: UUID | None,
    *,
    replaces: UUID | None = None,
) -> None:
    """What the new partners agree on is filled in where it is still blank."""
    with changing(actor, Right.REVIEW):
        case = _begun(actor, stage_id, number)
        require_open(case.reconciliation, 0)
        _catch_up(actor, case)
        comparison = comparison_of(case)
        before, answers = dict(comparison.decisions.pairs), dict(comparison.own.answers)
        pair(comparison, branch_id, row_id, replaces)
        if comparison.decisions.pairs != before:
            store_sheet(actor, case.reconciliation, answers, comparison.own)
            store_decisions(comparison)
            _prefill(actor, case)
            data: dict[str, object] = {"branch": str(branch_id), "row": row_id and str(row_id)}
            data["before"] = str(before[branch_id]) if branch_id in before else None
            study_id = case.reconciliation.entry.study_id
            record(actor, "reconciliation.paired", data, stage_id=stage_id, study_id=study_id)


def complete_reconciliation(
    actor: Member,
    stage_id: int,
    number: int,
    *,
    basis: str,
    operation_id: UUID | None = None,
    shown: Shown = (),
) -> Case:
    """A refusal lists the `problems`, open differences among them."""
    operation = Operation.of(operation_id, actor, "complete reconciling", stage_id, number, basis)
    with changing(actor, Right.REVIEW):
        case = _begun(actor, stage_id, number)
        reconciliation = case.reconciliation
        if already_done(actor, operation) or reconciliation.is_completed:
            return case
        if case.obstacle:
            raise Refusal(Code.NOT_READY, f"{case.obstacle} Wait for its annotators.")
        if basis != case.basis:
            detail = "A candidate has changed since you opened this. Reload it, and check again."
            raise Refusal(Code.STALE_WRITE, detail, field="basis")
        comparison = comparison_of(case)
        require_complete(comparison.own, shown, unsettled(comparison))

        reconciliation.member = actor
        reconciliation.save(update_fields=["member"])
        store_completed(actor, reconciliation, comparison.own, operation)
        _note_candidates(case, comparison)
    return case_of(actor, stage_id, number)


def reopen_reconciliation(
    actor: Member, stage_id: int, number: int, *, operation_id: UUID | None = None
) -> Case:
    """The study has no final annotation until it is completed again."""
    operation = Operation.of(operation_id, actor, "reopen reconciling", stage_id, number)
    with changing(actor, Right.REVIEW):
        case = _begun(actor, stage_id, number)
        if not already_done(actor, operation) and case.reconciliation.is_completed:
            set_status(actor, case.reconciliation, AnnotationStatus.DRAFT, operation)
            # In this order, so that nothing which a reconciler decided is filled in for them.
            _prefill(actor, case)
            _catch_up(actor, case)
    return case


def _begun(actor: Member, stage_id: int, number: int) -> Case:
    case = opened_case(actor, stage_id, number)
    if not case.reconciliation.is_started:
        raise Refusal(Code.NOT_READY, f"Begin the reconciliation of study {number} first.")
    return case


def _catch_up(
    actor: Member, case: Case, changes: Sequence[Change | Take] = ()
) -> Sequence[Change | Take]:
    """Stores what a changed candidate has reopened, as every reader has been shown it.

    That gives those answers another revision, which makes none of the `changes` stale.
    """
    known = outdated_statements(case)
    if not known:
        return changes
    comparison = stored_comparison(case)
    before = dict(comparison.own.answers)
    reopen_overtaken(comparison, known)
    store_sheet(actor, case.reconciliation, before, comparison.own)
    store_decisions(comparison)
    store_statements(comparison, case.basis)
    replaced = {old.revision for old in before.values() if old != comparison.own.answers[old.id]}
    return [
        replace(each, replaces=[*each.replaces, comparison.prefilled])
        if isinstance(each, SetAnswer | DeleteBranch)
        and each.replaces
        and replaced.intersection(each.replaces)
        else each
        for each in changes
    ]


def _save_with_takes(
    actor: Member, case: Case, changes: Sequence[Change | Take], operation: Operation
) -> None:
    comparison = comparison_of(case)
    sheet, before = comparison.own, dict(comparison.own.answers)
    for index, change in enumerate(changes):
        try:
            if not isinstance(change, Take):
                apply_changes(sheet, [change], operation.id)
                continue
            if index and not isinstance(changes[index - 1], Take):
                comparison = Comparison(sheet, comparison.candidates, comparison.decisions)
            take(comparison, change, operation.id)
        except Refusal as refusal:
            refusal.facts.pop("changes", None)
            refusal.facts["changes"] = [{"index": index, **refusal.as_problem()}]
            raise
    store_saved(actor, case.reconciliation, before, sheet, operation)
    store_decisions(comparison)


def _prefill(actor: Member, case: Case, *, first: bool = False) -> Comparison:
    """The first time, branches get the ids that they were shown with before."""
    comparison = stored_comparison(case)
    before = dict(comparison.own.answers)
    prefill(comparison, comparison.prefilled if first else uuid4())
    store_sheet(actor, case.reconciliation, before, comparison.own)
    store_decisions(comparison)
    return comparison


def _note_candidates(case: Case, comparison: Comparison) -> None:
    """A pair whose branch is missing later on is how a deletion shows."""
    hold_pairs(comparison)
    decisions, held = comparison.decisions, {i for s in comparison.candidates for i in s.answers}
    decisions.pairs = {source: row for source, row in decisions.pairs.items() if source in held}
    store_decisions(comparison)
    store_statements(comparison, case.basis)
    with restating(PoolEntry.objects.filter(pk=case.reconciliation.entry_id)):
        case.reconciliation.candidates.all().delete()
        # After a merge, or its undoing, another study's reconciliation may still name them.
        Candidate.objects.filter(annotation__in=case.candidates).delete()
        Candidate.objects.bulk_create(
            Candidate(
                reconciliation=case.reconciliation,
                annotation=annotation,
                position=at,
                saved_at=annotation.saved_at,
                revisions=sorted({a.revision.hex for a in sheet.answers.values() if a.revision}),
            )
            for at, (annotation, sheet) in enumerate(
                zip(case.candidates, comparison.candidates, strict=True)
            )
        )
