"""Writing the reconciliation from its candidates, which are only ever read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from uuid import UUID, uuid5

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.changes import AddBranch, SetAnswer, apply_changes, stale_answer
from gleanery.core.forms.evaluation import Problem, ProblemKind
from gleanery.core.forms.responses import BLANK, unfit
from gleanery.core.forms.sheet import AnswerNode, referred_ids
from gleanery.core.forms.summaries import answer_text
from gleanery.core.outcomes.questions import SERIES
from gleanery.core.outcomes.series import units_of
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.rows import Row, letter
from gleanery.core.reconciliation.statements import overtaken, version_of


@dataclass(frozen=True, slots=True)
class Take:
    id: UUID
    """Of the row."""
    candidate: str | None
    """A letter. Without one, the answer stays as it is, or the branch stays out."""
    whole: bool = False
    """For this candidate, too, every difference that is still open within the branch."""
    replaces: Sequence[UUID] = ()
    seen: str | None = None
    """The row's version, as the caller saw it. A branch that is left out needs it."""


def prefill(comparison: Comparison, seed: UUID) -> None:
    """Adds the branches that every candidate has, and fills untouched answers on which all agree.

    New branches draw their ids from `seed`.
    """
    for row in comparison.rows():
        is_reached = row.parent is None or row.parent.own
        if is_reached and not row.own:
            everyone_has_it = len(row.sources) == len(row.sides) and comparison.is_open(row)
            if everyone_has_it or not row.is_branch:
                _make_room(comparison, row, comparison.prefilled, seed)
    hold_pairs(comparison)
    for row in comparison.rows():
        own = row.own
        if not own or own.response != BLANK or own.revision not in (None, comparison.prefilled):
            continue
        if own.id not in comparison.decisions.settled and comparison.is_agreed(row):
            first = row.sources[0]
            if all(each and each.own for each in _targets(comparison, row, first)):
                _copy(comparison, row, _with_all_comments(row), comparison.prefilled)


def hold_pairs(comparison: Comparison) -> None:
    """From now on, each branch of the reconciliation keeps the partners that it has."""
    for row in comparison.rows():
        if row.own and row.is_branch:
            comparison.decisions.pairs |= {each.id: row.own.id for each in row.sources}


def take(comparison: Comparison, wanted: Take, revision: UUID) -> None:
    row = comparison.find(wanted.id)
    letters = [letter(at) for at in range(len(row.sides))]
    _require_seen(comparison, row, wanted, revision)
    if wanted.candidate is None:
        return _settle(comparison, row, revision)
    if wanted.candidate not in letters:
        raise unfit(f"The candidates are {', '.join(letters)}.", "candidate")
    at = letters.index(wanted.candidate)
    if row.own is None or wanted.whole:
        return _take_open(comparison, row, at, revision, whole=wanted.whole)
    source = row.sides[at].answer
    if source is None:
        raise unfit(f"{wanted.candidate} has no answer here to take.", "candidate")
    return _take_one(comparison, row, at, revision)


def reopen_overtaken(comparison: Comparison, known: Collection[str]) -> None:
    """`known` has the candidates' statements when it was last written. No value changes."""
    for row in list(overtaken(comparison, known)):
        if row.own:
            _reopen(comparison, row)
            continue
        ids = [each.id for each in row.sources]
        comparison.decisions.settled.difference_update(ids)
        if row.was_deleted:
            comparison.decisions.pairs |= dict.fromkeys(ids, ids[0])
            row.was_deleted = False


def pair(
    comparison: Comparison, branch_id: UUID, row_id: UUID | None, replaces: UUID | None
) -> None:
    """Moves a candidate's branch to another row, or to one of its own. No value changes.

    What was settled among other partners is open again wherever it differs from the new ones.
    `replaces`, if given, is the row in which the caller saw it.
    """
    pairs, now = comparison.decisions.pairs, comparison.branches.get(branch_id)
    target = comparison.branches.get(row_id) if row_id else None
    held = [side.answer and side.answer.id for side in now.sides] if now else []
    if now is None or branch_id not in held or (row_id and target is None):
        raise Refusal(Code.STALE_WRITE, "That branch is no longer there. Look again.")
    if target is now or (target is None and not now.own and len(now.sources) == 1):
        return
    if replaces not in (None, now.id):
        raise Refusal(Code.STALE_WRITE, "That branch was paired elsewhere meanwhile. Look again.")
    if target and (target.parent, target.question) != (now.parent, now.question):
        raise unfit("Only branches of one question, in one place, can be paired.", "row_id")
    at, moved = held.index(branch_id), set()
    for row in filter(None, (now, target)):
        staying = [side.answer.id for i, side in enumerate(row.sides) if side.answer and i != at]
        if leaving := row.sides[at].answer:
            pairs[leaving.id] = leaving.id
            moved.add(leaving.id)
        staying += [branch_id] * (row is target)
        if staying:
            pairs |= dict.fromkeys(staying, row.own.id if row.own else staying[0])
    comparison.decisions.settled.discard(branch_id)
    _release_series(comparison, at, moved)
    _reopen_moved(comparison, moved)


def unsettled(comparison: Comparison) -> list[Problem]:
    """The open differences, as things that stand in the way of completing."""
    return [
        Problem(
            ProblemKind.UNSETTLED,
            row.id,
            row.question,
            row.own.part_id if row.own else comparison.own.id,
            row.address,
            "Settle this difference." if row.own else "Take a candidate’s, or leave it out.",
        )
        for row in comparison.differences()
    ]


def _require_seen(comparison: Comparison, row: Row, wanted: Take, revision: UUID) -> None:
    known = (None, comparison.prefilled, revision, *wanted.replaces)
    if row.own and not wanted.whole and row.own.revision not in known:
        raise stale_answer(comparison.own, row.own, "settled")
    if wanted.seen == version_of(comparison, row):
        return
    if comparison.is_left_out(row):
        if wanted.candidate:
            detail = "This was left out elsewhere. Look at it again before you take it."
            raise Refusal(Code.STALE_WRITE, detail, field="seen")
    elif wanted.seen:
        now = "; ".join(
            f"{letter(at)}: {answer_text(comparison.candidates[at], side.answer)[:200] or 'blank'}"
            for at, side in enumerate(row.sides)
            if side.answer
        )
        what = "something in this branch" if row.is_branch else f"this ({now})"
        detail = f"A candidate has changed {what} since you saw it. Look at it again."
        raise Refusal(Code.STALE_WRITE, detail, field="seen")


def _release_series(comparison: Comparison, at: int, moved: set[UUID]) -> None:
    """A series is matched through its cohort and outcome, so it goes where they go."""
    for row in comparison.rows():
        series = row.sides[at].answer if row.question.system == SERIES else None
        if series and moved.intersection(units_of(comparison.candidates[at], series)):
            comparison.decisions.pairs.pop(series.id, None)


def _reopen_moved(before: Comparison, moved: set[UUID]) -> None:
    partners = {row.id: row.sources for row in before.rows()}
    for row in Comparison(before.own, before.candidates, before.decisions).rows():
        referred = (i for each in row.sources for i in referred_ids(row.question, each.response))
        if row.own and (row.sources != partners.get(row.id) or moved.intersection(referred)):
            _reopen(before, row)


def _reopen(comparison: Comparison, row: Row) -> None:
    assert row.own
    comparison.decisions.settled.discard(row.own.id)
    if row.own.revision not in (None, comparison.prefilled):
        row.own = replace(row.own, revision=comparison.prefilled)
        comparison.own.put(row.own)


def _settle(comparison: Comparison, row: Row, revision: UUID) -> None:
    """Keeping an answer writes it, blank or not, so that a stale tab cannot write over it."""
    if row.own:
        row.own = replace(_stored(comparison, row, revision), revision=revision)
        comparison.own.put(row.own)
    comparison.decisions.settled |= {each.id for each in ([row.own] if row.own else row.sources)}


def _take_open(comparison: Comparison, top: Row, at: int, revision: UUID, *, whole: bool) -> None:
    """Unless it is taken `whole`, what others who have the branch dispute in it stays open.

    All branches come before any answer, so that references among them can be followed.
    """
    is_new = top.own is None
    taken = []
    for row in top.whole():
        if (row.parent and not row.parent.own) or not (is_new or comparison.is_open(row)):
            continue
        if row.own is None and (row.sides[at].answer or not row.is_branch):
            _make_room(comparison, row, revision, revision)
        if row.sides[at].answer:
            taken.append(row)
        elif row.is_branch and not row.own and (whole or row is top):
            _settle(comparison, row, revision)
    for row in taken:
        _take_one(comparison, row, at, revision)
        if not (whole or row is top) and comparison.is_disputed(row):
            _reopen(comparison, row)


def _take_one(comparison: Comparison, row: Row, at: int, revision: UUID) -> None:
    """A reference brings along what it refers to."""
    source = row.sides[at].answer
    assert source
    for target in _targets(comparison, row, source):
        if target is None:
            raise unfit(f"{letter(at)} refers to something hidden here. Choose for yourself.")
        if missing := [each for each in (target, *target.ancestors()) if not each.own]:
            _take_open(comparison, missing[-1], at, revision, whole=False)
    _copy(comparison, row, source, revision)
    if comparison.is_open(row):
        _settle(comparison, row, revision)


def _targets(comparison: Comparison, row: Row, source: AnswerNode) -> list[Row | None]:
    return [comparison.branches.get(each) for each in referred_ids(row.question, source.response)]


def _make_room(comparison: Comparison, row: Row, revision: UUID, seed: UUID) -> None:
    sheet, above = comparison.own, row.branch_above
    if row.is_branch:
        new_id = uuid5(seed, row.id.hex)
        apply_changes(sheet, [AddBranch(new_id, row.question.id, above)], revision)
        comparison.decisions.pairs |= {each.id: new_id for each in row.sources}
        comparison.branches[new_id], row.own = row, sheet.answers[new_id]
    else:
        parent = row.parent.own if row.parent else None
        row.own = sheet.single(row.question, parent, above or sheet.id)


def _copy(comparison: Comparison, row: Row, source: AnswerNode, revision: UUID) -> None:
    """As it is, with the version that gives it its meaning: an option may be retired by now."""
    sheet, response = comparison.own, source.response
    assert row.own
    if targets := _targets(comparison, row, source):
        ids = tuple(str(each.id) for each in targets if each)
        response = replace(response, value=ids if isinstance(response.value, tuple) else ids[0])
    if response == row.own.response:
        return
    row.own = replace(
        _stored(comparison, row, revision),
        response=response,
        definition_version=source.definition_version,
        asked_again=source.asked_again,
        revision=revision,
    )
    sheet.put(row.own)


def _stored(comparison: Comparison, row: Row, revision: UUID) -> AnswerNode:
    assert row.own
    if row.own.id not in comparison.own.answers:
        apply_changes(comparison.own, [SetAnswer(row.question.id, {}, row.address)], revision)
    return comparison.own.answers[row.own.id]


def _with_all_comments(row: Row) -> AnswerNode:
    first = row.sources[0]
    comments = "\n".join(dict.fromkeys(filter(None, (e.response.comment for e in row.sources))))
    if len(comments) > limits.TEXT_CHARACTERS:
        return first
    return replace(first, response=replace(first.response, comment=comments))
