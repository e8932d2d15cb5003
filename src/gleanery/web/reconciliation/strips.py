"""The candidates side by side, for each place in the form that the reconciler is looking at."""

import json
from collections import defaultdict
from dataclasses import dataclass

from gleanery.core.forms.naming import answer_noun
from gleanery.core.forms.responses import Response
from gleanery.core.forms.sheet import AnswerNode, Sheet, referred_ids
from gleanery.core.forms.summaries import branch_text, explanation, response_text
from gleanery.core.outcomes.questions import SERIES
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.rows import Row, letter
from gleanery.core.reconciliation.statements import version_of
from gleanery.services.reconciliation.cases import Case
from gleanery.web.annotations.places import Place

_ANSWERS_PREVIEWED = 8


@dataclass(frozen=True, slots=True)
class Offer:
    """What one candidate says."""

    letter: str
    text: str = ""
    lack: str = ""
    """Why there is no text."""
    notes: tuple[tuple[str, str], ...] = ()
    can_be_taken: bool = False
    is_taken: bool = False
    is_changed: bool = False


@dataclass(frozen=True, slots=True)
class Strip:
    row: Row
    version: str
    order: int
    noun: str
    offers: list[Offer]
    is_open: bool
    is_quiet: bool
    """All say what the reconciliation says."""
    holds_differences: bool
    pairing: str

    @property
    def is_unopposed(self) -> bool:
        """An answer that was taken along with a branch which only one candidate has."""
        said = [each.is_taken for each in self.offers if each.can_be_taken]
        is_news = self.is_open or any(each.is_changed for each in self.offers)
        return said == [True] and not (self.row.is_branch or is_news)


class Strips:
    """By `Place.key`. Only those that the page asks for are worked out."""

    def __init__(self, case: Case, comparison: Comparison, pairing_url: str) -> None:
        self._comparison, self._url = comparison, pairing_url
        self._changed = case.changed_sides(comparison)
        self._rows: dict[str, list[tuple[int, Row]]] = defaultdict(list)
        self.open_count = 0
        stops = []
        for order, row in enumerate(comparison.shown()):
            place, is_open = Place(row.address, row.question.id), comparison.is_open(row)
            self._rows[place.key].append((order, row))
            self.open_count += is_open
            if is_open or self._is_changed(row):
                stops.append((order, str(row.id), place.link))
        self.stop_count, self.stops = len(stops), json.dumps(stops)

    def get(self, key: str) -> list[Strip]:
        return [self._strip(order, row) for order, row in self._rows.get(key, ())]

    def _is_changed(self, row: Row) -> bool:
        return any((row.id, at) in self._changed for at in range(len(row.sides)))

    def _strip(self, order: int, row: Row) -> Strip:
        comparison = self._comparison
        offers = [self._offer(row, at) for at in range(len(row.sides))]
        within = comparison.shown(row.children) if row.is_branch and row.own else ()
        return Strip(
            row,
            version_of(comparison, row),
            order,
            answer_noun(row.question.definition) if row.is_branch else "",
            offers,
            comparison.is_open(row),
            all(each.is_taken for each in offers) and not self._is_changed(row),
            any(map(comparison.is_open, within)),
            self._url + Place(row.branch_above, row.question.id).link if row.is_branch else "",
        )

    def _offer(self, row: Row, at: int) -> Offer:
        comparison, side = self._comparison, row.sides[at]
        sheet, answer = comparison.candidates[at], side.answer
        is_changed = (row.id, at) in self._changed
        if side.hindrance:
            return Offer(
                letter(at), lack=f"Not asked, because {explanation(sheet, side.hindrance)}"
            )
        if answer is None:
            holder = next(each for each in (row, *row.ancestors()) if each.is_branch)
            lack = f"Has no such {answer_noun(holder.question.definition)}"
            return Offer(letter(at), lack=lack, is_changed=is_changed)
        mine = row.own and comparison.content(comparison.own, row.own)
        return Offer(
            letter(at),
            side_text(sheet, answer),
            "Blank",
            (*_qualifiers(sheet, answer), *(() if row.own else contents_of(row, sheet, at))),
            can_be_taken=True,
            is_taken=mine == comparison.content(sheet, answer),
            is_changed=is_changed,
        )


def side_text(sheet: Sheet, answer: AnswerNode) -> str:
    """References go by label alone: a candidate's numbering means nothing to the reconciler."""
    question, value = sheet.form[answer.question_id], answer.response.value
    if question.system == SERIES:
        return branch_text(sheet, answer)
    if question.definition.target_id and value:
        targets = (sheet.answers.get(each) for each in referred_ids(question, answer.response))
        return "; ".join(branch_text(sheet, each) or "No label" for each in targets if each)
    return response_text(question.definition, Response(value, answer.response.mode_id))


def contents_of(row: Row, sheet: Sheet, at: int) -> list[tuple[str, str]]:
    """The first few answers in a candidate's branch."""
    held = [
        (each.question.definition.text, side_text(sheet, answer))
        for each in row.whole()
        if each is not row and (answer := each.sides[at].answer) and answer.response.is_answered
    ]
    more = len(held) - _ANSWERS_PREVIEWED
    return held[:_ANSWERS_PREVIEWED] + [("And", f"{more} more")] * (more > 0)


def _qualifiers(sheet: Sheet, answer: AnswerNode) -> list[tuple[str, str]]:
    response = answer.response
    fields = sheet.form[answer.question_id].definition.fields_under(response.mode_id)
    known, notes = {each.key: each for each in fields}, []
    for key, value in response.metadata.items():
        field = known.get(key)
        labels = {each.value: each.label for each in field.options} if field else {}
        text = ("Yes" if value else "No") if isinstance(value, bool) else labels.get(value, value)
        notes.append((field.label if field else key, text))
    return notes + [("Comment", response.comment)] * bool(response.comment)
