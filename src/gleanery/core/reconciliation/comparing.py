"""Laying the candidates beside the reconciliation, and finding where they differ."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from uuid import UUID, uuid5

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.definitions import AnswerType, values_in
from gleanery.core.forms.sheet import AnswerNode, Sheet
from gleanery.core.forms.summaries import branch_text
from gleanery.core.forms.tree import QuestionNode
from gleanery.core.outcomes.questions import SERIES
from gleanery.core.outcomes.series import units_of
from gleanery.core.reconciliation.matching import Likeness, matches
from gleanery.core.reconciliation.rows import Decisions, Row, Side

Content = tuple[Hashable, str | None, frozenset[tuple[str, str | bool]]]
"""An answer's value, mode and metadata. A comment makes no difference."""

NOTHING: Content = (None, None, frozenset())


def prefilled_revision(reconciliation_id: UUID) -> UUID:
    """That of an answer on which no person has decided, such as one that all agreed."""
    return uuid5(reconciliation_id, "prefilled")


class Comparison:
    """All the sheets are whole, and on one form. Candidates' inactive answers play no part."""

    def __init__(self, own: Sheet, candidates: Sequence[Sheet], decisions: Decisions) -> None:
        self.own, self.candidates, self.decisions = own, candidates, decisions
        self.prefilled = prefilled_revision(own.id)
        self.branches: dict[UUID, Row] = {}
        """By the id of any branch in the row."""
        self.tops = self._rows_under(None)

    def rows(self) -> Iterator[Row]:
        for top in self.tops:
            yield from top.whole()

    def shown(self, rows: Sequence[Row] | None = None) -> Iterator[Row]:
        """Those that the reconciler is asked about, in the order of the form."""
        for row in self.tops if rows is None else rows:
            if not self.own.hindrance_under(row.parent.own if row.parent else None, row.question):
                yield row
                if row.own:
                    yield from self.shown(row.children)

    def differences(self) -> list[Row]:
        return [row for row in self.shown() if self.is_open(row)]

    def find(self, row_id: UUID) -> Row:
        for row in self.shown():
            if row.id == row_id:
                return row
        detail = "This is no longer on the form. It may have been settled in another tab."
        raise Refusal(Code.STALE_WRITE, detail, field="id")

    def contents(self, row: Row) -> list[Content | None]:
        """Of each candidate; None for one that does not have it."""
        sides = zip(self.candidates, row.sides, strict=True)
        return [self.content(sheet, s.answer) if s.answer else None for sheet, s in sides]

    def is_agreed(self, row: Row) -> bool:
        contents = set(self.contents(row))
        return len(contents) == 1 and None not in contents

    def is_open(self, row: Row) -> bool:
        """Whether a candidate says something else, and nobody has decided on it."""
        settled, own = self.decisions.settled, row.own
        if own is None:
            return not row.was_deleted and any(each.id not in settled for each in row.sources)
        by_hand = own.revision not in (None, self.prefilled, self.decisions.remarks.get(own.id))
        is_own_idea = row.is_branch and not row.sources
        if own.id in settled or (by_hand and (is_own_idea or own.response.is_answered)):
            return False
        return self.is_disputed(row)

    def is_left_out(self, row: Row) -> bool:
        return row.own is None and not self.is_open(row)

    def is_disputed(self, row: Row) -> bool:
        """Whether a candidate who was asked says something other than the reconciliation does."""
        mine = self.content(self.own, row.own) if row.own else None
        votes = zip(row.sides, self.contents(row), strict=True)
        return any(side.is_asked and content != mine for side, content in votes)

    def content(self, sheet: Sheet, answer: AnswerNode) -> Content:
        """Lists agree in any order, and references if they name branches that are paired.

        A checkbox that nobody has answered is blank, whatever its starting state.
        """
        value, response = answer.response.value, answer.response
        plain: Hashable = value
        if value and sheet.form[answer.question_id].definition.target_id:
            plain = frozenset(self._identity(sheet, UUID(each)) for each in values_in(value))
        elif isinstance(value, tuple):
            plain = tuple(sorted(value))
        return plain, response.mode_id, frozenset(response.metadata.items())

    def _identity(self, sheet: Sheet, branch_id: UUID | None) -> Hashable:
        """Its row; or, while a branch further down the form is still to be paired, its label."""
        if branch_id in self.branches:
            return self.branches[branch_id]
        return branch_text(sheet, sheet.answers[branch_id]) if branch_id in sheet.answers else None

    def _rows_under(self, parent: Row | None) -> list[Row]:
        rows: list[Row] = []
        for question in self.own.form.children(parent.question.id if parent else None):
            asked = [self._asked(at, parent, question) for at in range(len(self.candidates))]
            if question.definition.repeats:
                found = self._branch_rows(question, parent, asked)
            else:
                found = [self._single_row(question, parent, asked)]
            for row in found:
                if row.own or row.sources:
                    row.children = self._rows_under(row)
                    rows.append(row)
        return rows

    def _asked(self, at: int, parent: Row | None, question: QuestionNode) -> Side:
        above = parent.sides[at] if parent else None
        if above and above.answer is None:
            return replace(above, is_asked=False)
        hindrance = self.candidates[at].hindrance_under(above.answer if above else None, question)
        return Side(None, hindrance, is_asked=not hindrance)

    def _single_row(self, question: QuestionNode, parent: Row | None, asked: list[Side]) -> Row:
        row = Row(question, parent, asked)
        for at, sheet in enumerate(self.candidates):
            if asked[at].is_asked:
                above = parent.sides[at].answer if parent else None
                asked[at] = Side(sheet.single(question, above, above.id if above else sheet.id))
        if parent is None or parent.own:
            scope_id = row.branch_above or self.own.id
            row.own = self.own.single(question, parent.own if parent else None, scope_id)
        return row

    def _branch_rows(
        self, question: QuestionNode, parent: Row | None, asked: list[Side]
    ) -> list[Row]:
        in_reach = parent is None or parent.own
        mine = self.own.under(parent.own if parent else None, question) if in_reach else []
        rows = {each.id: Row(question, parent, list(asked), each) for each in mine}
        loose: list[list[AnswerNode]] = [[] for _ in asked]
        for at, sheet in enumerate(self.candidates):
            above = parent.sides[at].answer if parent else None
            for branch in sheet.under(above, question) if asked[at].is_asked else ():
                row_id = self.decisions.pairs.get(branch.id)
                # Pairing a branch anew leaves what is in it paired with branches elsewhere.
                if row_id and (row_id in rows or row_id not in self.own.answers):
                    row = rows.setdefault(row_id, Row(question, parent, list(asked)))
                    if row.sides[at].answer is None:
                        row.sides[at] = Side(branch)
                        continue
                loose[at].append(branch)
        for row_id, row in rows.items():
            row.was_deleted = not row.own and row_id not in {each.id for each in row.sources}
        found = list(rows.values())
        for at, branches in enumerate(loose):
            partners = self._partners(found, at, branches)
            for index, branch in enumerate(branches):
                if index not in partners:
                    found.append(Row(question, parent, list(asked)))
                found[partners.get(index, -1)].sides[at] = Side(branch)
        for row in found:
            self.branches |= {each.id: row for each in (row.own, *row.sources) if each}
        return found

    def _partners(self, rows: list[Row], at: int, branches: list[AnswerNode]) -> dict[int, int]:
        free = {index: row for index, row in enumerate(rows) if row.sides[at].answer is None}
        if not (free and branches):
            return {}
        # Two people who each found one experiment have found the same one, whatever they call it.
        if len(rows) == len(branches) == 1 and rows[0].question.is_label:
            return {0: 0}
        known = {}
        for index, row in free.items():
            held = zip((*self.candidates, self.own), (*row.sides, Side(row.own)), strict=True)
            known[index] = next(self._likeness(s, side.answer) for s, side in held if side.answer)
        sheet = self.candidates[at]
        return matches(known, {i: self._likeness(sheet, each) for i, each in enumerate(branches)})

    def _likeness(self, sheet: Sheet, branch: AnswerNode) -> Likeness:
        question, content = sheet.form[branch.question_id], self.content(sheet, branch)
        definition, label = question.definition, content[0]
        is_typed = definition.type is AnswerType.STRING and definition.takes_free_text
        facts = frozenset(
            (each.question_id, self.content(sheet, each)[:2])
            for each in sheet.below(branch)
            if each.question_id in sheet.form
            and each.response.is_answered
            and not sheet.hindrance(each)
        )
        units = units_of(sheet, branch) if question.system == SERIES else ()
        return Likeness(
            label.casefold() if is_typed and isinstance(label, str) else content[:2],
            facts,
            tuple(self._identity(sheet, each) for each in units),
        )
