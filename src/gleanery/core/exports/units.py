"""What the built-in questions of one annotation say about its units, and the numbers they imply."""

from collections.abc import Iterator
from decimal import Context, Decimal
from uuid import UUID

from gleanery.core.exports.layouts import Filled, asks_outcome_data
from gleanery.core.forms.responses import Response
from gleanery.core.outcomes.checks import number
from gleanery.core.outcomes.series import Series, TimePoint, linked_ids, response_under, series_in
from gleanery.core.spreadsheets.cells import DOUBLE_DIGITS, Cell, Row

_WORKING = Context(prec=60)
_RESULT = Context(prec=DOUBLE_DIGITS)


class Units:
    def __init__(self, filled: Filled) -> None:
        self.sheet, self._form = filled.sheet, filled.form

    def series(self) -> Iterator[Series]:
        """None, if the stage no longer asks for outcome data."""
        if asks_outcome_data(self._form):
            yield from series_in(self.sheet)

    def label(self, unit_id: UUID | None) -> str:
        return str(self.sheet.answers[unit_id].response.value or "") if unit_id else ""

    def named(self, unit_id: UUID | None) -> Row:
        return str(unit_id) if unit_id else None, self.label(unit_id)

    def response(self, unit_id: UUID | None, alias: str) -> Response:
        return response_under(self.sheet, self.sheet.answers[unit_id] if unit_id else None, alias)

    def linked(self, unit_id: UUID | None, alias: str) -> list[UUID]:
        return linked_ids(self.sheet, self.sheet.answers[unit_id] if unit_id else None, alias)

    def labels(self, unit_id: UUID | None, alias: str) -> tuple[str, ...] | None:
        return tuple(map(self.label, self.linked(unit_id, alias))) or None

    def about_outcome(self, series: Series, name: str) -> Cell:
        return self.response(series.outcome_id, f"outcome_assessment_{name}").value

    def is_control(self, unit_id: UUID) -> bool | None:
        """Of a treatment or a disease model. None if it is unanswered, or has a mode instead."""
        for question in self._form.children(self.sheet.answers[unit_id].question_id):
            if question.system.endswith("_control"):
                flag = self.response(unit_id, question.system).value
                return flag if isinstance(flag, bool) else None
        return None

    def animals(self, series: Series) -> Decimal | None:
        return number(self.response(series.cohort_id, "cohort_number_of_animals"))

    def sample_size(self, series: Series, point: TimePoint) -> Decimal | None:
        """A point whose n is marked as not reported does not borrow the cohort's.

        A total belongs to a count, so it says nothing about an average.
        """
        for own in (point.n,) if point.average.value else (point.total, point.n):
            if own.is_answered:
                return number(own)
        size = self.animals(series)
        return size if size and size > 0 else None

    def mean(self, series: Series, point: TimePoint) -> Decimal | None:
        is_mean = self.about_outcome(series, "average_type") == "mean"
        return number(point.average) if is_mean else None

    def sd(self, series: Series, point: TimePoint) -> Decimal | None:
        """As reported, or from an SEM. To have it from any other error takes an assumption."""
        error, kind = number(point.error), self.about_outcome(series, "error_type")
        if error is None or kind == "sd":
            return error
        size = self.sample_size(series, point)
        if kind != "sem" or size is None or size < 1 or self.mean(series, point) is None:
            return None
        return rounded(_WORKING.multiply(error, _WORKING.sqrt(size)))


def rounded(derived: Decimal) -> Decimal:
    return _RESULT.normalize(derived)
