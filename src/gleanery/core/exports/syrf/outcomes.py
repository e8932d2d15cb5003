"""SyRF's quantitative file: a row for each time point, with every answer that bears on it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from uuid import UUID

from gleanery.core.exports.layouts import Filled, Layout, Versions, built_in
from gleanery.core.exports.pairing import MODELS, TREATMENTS
from gleanery.core.exports.question_columns import QuestionColumns
from gleanery.core.exports.syrf.annotations import may_be_several, with_handling
from gleanery.core.exports.syrf.cells import (
    Answers,
    answer_cell,
    handling_cells,
    joined,
    timestamp,
    written,
)
from gleanery.core.exports.tables import Column
from gleanery.core.exports.units import Units, rounded
from gleanery.core.forms.definitions import Category
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.core.outcomes.checks import number
from gleanery.core.outcomes.questions import MEASURES, OUTCOME, SERIES, TIME
from gleanery.core.outcomes.series import Series, TimePoint
from gleanery.core.spreadsheets.cells import Cell, Row

_FIXED = {
    "DateTimeDataEntered": "When the annotation was last saved.",
    "ExperimentId": "The experiment's id.",
    "ExperimentLabel": "Its label.",
    "CohortId": "The cohort's id.",
    "CohortLabel": "Its label.",
    "NumberOfAnimals": "The time point's own n or total, or else the cohort's number of animals.",
    "IsDiseaseModelControl": "For each of the cohort's disease models, whether it is a control.",
    "DiseaseModelId(s)": "Their ids.",
    "DiseaseModelLabel(s)": "Their labels.",
    "IsTreatmentControl": "For each of the cohort's treatments, whether it is a control.",
    "TreatmentId(s)": "Their ids.",
    "TreatmentLabel(s)": "Their labels.",
    "OutcomeId": "The outcome's id.",
    "OutcomeLabel": "Its label.",
    "GreaterIsWorse": "Whether a greater value is worse.",
    "TimeInMinute": "As typed if the outcome has no time unit. Blank if that has no fixed length.",
    "OutcomeAverage": "The mean or median.",
    "OutcomeAverageType": "Mean or Median.",
    "OutcomeUnit": "The outcome's units.",
    "OutcomeError": "The SD or SEM. An error with two bounds is in OutcomeLower and OutcomeUpper.",
    "ErrorType": "SD, SEM, IQR, 95% CI or Range.",
    "OutcomeTime": "The time as typed.",
    "OutcomeTimeUnit": "Its unit.",
    "OutcomeLower": "The lower bound of the error.",
    "OutcomeUpper": "Its upper bound.",
    "OutcomeEvents": "For a count: the animals with the event.",
    "OutcomeTotal": "For a count: the animals assessed.",
}
_MINUTES = {
    name: minutes
    for minutes, names in (
        (Fraction(1, 60), "s sec secs second seconds"),
        (Fraction(1), "min mins minute minutes"),
        (Fraction(60), "h hr hrs hour hours"),
        (Fraction(1440), "d day days"),
        (Fraction(10080), "wk wks week weeks"),
    )
    for name in names.split()
}
_JOINED = (Category.DISEASE_MODEL, Category.TREATMENT)
_OF_POINT = {TIME: "time", **{alias: name for name, alias in MEASURES.items()}}


def quantitative_data(form: QuestionTree, versions: Versions) -> Layout:
    own = [each for each in form if not each.system]
    handled = with_handling(
        [QuestionColumns(each, versions) for each in form if each.system not in (SERIES, OUTCOME)]
    )
    return Layout(
        "quantitative_data",
        "A row for each time point. A cohort's models and treatments are joined with semicolons.",
        [
            *(Column(q.definition.text, f"The question {q.definition.export_name}.") for q in own),
            *(Column(name, description) for name, description in _FIXED.items()),
            *(column for each in handled for column in each.handling_columns),
        ],
        partial(_rows, form, own, handled),
    )


def _rows(
    form: QuestionTree,
    own: Sequence[QuestionNode],
    handled: Sequence[QuestionColumns],
    filled: Filled,
) -> Iterator[Row]:
    units, answers, system = Units(filled), Answers(filled), built_in(form)
    several = {
        q.id for q in form if q.category in _JOINED or may_be_several(form, q, in_one_unit=True)
    }
    for series in units.series():
        parts = _parts(units, series)
        custom = [
            answer_cell(q, answers.to(q, parts[q.category]), several=q.id in several) for q in own
        ]
        handling = {
            each: handling_cells(
                each,
                answers.to(each.question, parts[each.question.category]),
                several=each.question.id in several,
            )
            for each in handled
            if each.question.system not in _OF_POINT
        }
        average_type, error_type = (
            _label(system.get(f"outcome_assessment_{name}"), units.about_outcome(series, name))
            for name in ("average_type", "error_type")
        )
        time_unit = units.about_outcome(series, "time_unit")
        for point in series.points:
            yield (
                *(*custom, timestamp(filled.saved_at)),
                *(*units.named(series.experiment_id), *units.named(series.cohort_id)),
                units.sample_size(series, point),
                *(cell for category in _JOINED for cell in _given(units, parts[category])),
                *units.named(series.outcome_id),
                written(units.about_outcome(series, "greater_is_worse")),
                *(_in_minutes(number(point.time), time_unit), number(point.average), average_type),
                *(units.about_outcome(series, "units"), number(point.error), error_type),
                *(number(point.time), time_unit),
                *map(number, (point.lower, point.upper, point.events, point.total)),
                *(c for each in handled for c in handling.get(each) or _of_point(each, point)),
            )


def _parts(units: Units, series: Series) -> dict[Category, Sequence[UUID | None]]:
    return {
        Category.STUDY: [units.sheet.id],
        Category.DISEASE_MODEL: units.linked(series.cohort_id, MODELS),
        Category.TREATMENT: units.linked(series.cohort_id, TREATMENTS),
        Category.OUTCOME: [series.outcome_id],
        Category.COHORT: [series.cohort_id],
        Category.EXPERIMENT: [series.experiment_id],
    }


def _given(units: Units, ids: Sequence[UUID | None]) -> Row:
    return (
        joined([[units.is_control(each)] for each in ids if each]),
        joined([[str(each)] for each in ids]),
        joined([[units.label(each)] for each in ids]),
    )


def _label(question: QuestionNode | None, value: Cell) -> Cell:
    option = question.definition.option(value) if question and isinstance(value, str) else None
    return option.label if option else value


def _of_point(columns: QuestionColumns, point: TimePoint) -> Row:
    response = getattr(point, _OF_POINT[columns.question.system])
    return [written(cell) for cell in columns.handling_cells(response)]


def _in_minutes(time: Decimal | None, unit: Cell) -> Decimal | None:
    if time is None or unit is None:
        return time
    factor = _MINUTES.get(str(unit).lower().rstrip("."))
    if factor is None:
        return None
    return time if factor == 1 else rounded(time * factor.numerator / factor.denominator)
