"""Cohorts beside their controls, under the names that metafor's `escalc` takes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from uuid import UUID

from gleanery.core.exports.layouts import Filled, Layout, built_in
from gleanery.core.exports.outcome_data import SERIES_COLUMNS, TIME_COLUMN, series_cells
from gleanery.core.exports.pairing import (
    MODELS,
    TREATMENTS,
    Choice,
    Contrast,
    Pair,
    Pairing,
    pairs_in,
)
from gleanery.core.exports.tables import Column, Kind
from gleanery.core.exports.units import Units
from gleanery.core.exports.wide_answers import unit_columns
from gleanery.core.forms.definitions import Category
from gleanery.core.forms.tree import QuestionTree
from gleanery.core.outcomes.checks import number
from gleanery.core.outcomes.series import Series, TimePoint
from gleanery.core.spreadsheets.cells import Row

_PAIRINGS = (
    (Pairing.PROPOSED, "The control flags leave only this control"),
    (Pairing.CONFIRMED, "An admin chose this control"),
    (Pairing.UNCONFIRMED, "An admin has yet to choose, so the control's columns are blank"),
    (Pairing.NO_CONTROL, "No other cohort has data, or an admin said that none is its control"),
)


def _arm_columns(digit: int, who: str, events: str, rest: str) -> tuple[Column, ...]:
    return (
        Column(f"m{digit}i", f"The {who}'s mean. Blank for a median.", Kind.NUMBER),
        Column(f"sd{digit}i", f"The {who}'s SD: as reported, or SEM × √n.", Kind.NUMBER),
        Column(f"n{digit}i", f"The {who}'s sample size. It is never divided.", Kind.INTEGER),
        Column(events, f"For a count: the {who}'s animals with the event.", Kind.INTEGER),
        Column(rest, f"For a count: the {who}'s animals without it.", Kind.INTEGER),
    )


_TABLES = {
    Contrast.TREATMENT: (
        "comparisons",
        "A row for each treated cohort, outcome and time point, beside its control, for metafor.",
    ),
    Contrast.MODEL: (
        "model_comparisons",
        "A row for each untreated cohort with a disease model, outcome and time point, beside its "
        "sham, for metafor.",
    ),
}
_COLUMNS = (
    *SERIES_COLUMNS,
    TIME_COLUMN,
    Column("disease_models", "The labels of the cohort's disease models.", Kind.ARRAY),
    Column("treatments", "The labels of its treatments.", Kind.ARRAY),
    Column("pairing", "How the control was found.", values=_PAIRINGS),
    *unit_columns(Category.COHORT, "control"),
    Column("control_disease_models", "The labels of the control's disease models.", Kind.ARRAY),
    Column("control_treatments", "The labels of the control's treatments.", Kind.ARRAY),
    *_arm_columns(1, "cohort", "ai", "bi"),
    *_arm_columns(2, "control", "ci", "di"),
    Column("shared_control", "Whether other rows use the same control animals.", Kind.BOOLEAN),
    Column("control_uses", "The rows that use this control, outcome and time.", Kind.INTEGER),
    Column("note", "Why the row lacks a number that an effect size needs."),
)


def comparisons(
    tree: QuestionTree, contrast: Contrast, choices_in: Callable[[UUID], Mapping[UUID, Choice]]
) -> Layout:
    """`choices_in` gives an annotation's chosen controls, by the treated series."""
    return Layout(
        *_TABLES[contrast],
        _COLUMNS,
        partial(_rows, contrast, choices_in),
        [each.id for each in built_in(tree).values()],
    )


def _rows(
    contrast: Contrast, choices_in: Callable[[UUID], Mapping[UUID, Choice]], filled: Filled
) -> Iterator[Row]:
    units = Units(filled)
    matched = [
        (pair, *match)
        for pair in pairs_in(units, choices_in(filled.stored_id))
        if pair.contrast is contrast
        for match in _matches(pair)
    ]
    uses = Counter(_animals(control, beside) for _, _, control, beside, _ in matched if beside)
    for pair, point, control, beside, unmatched in matched:
        treated, control_id = pair.treated.series, control.cohort_id if control else None
        first, second = _numbers(units, treated, point), _numbers(units, control, beside)
        used = uses[_animals(control, beside)] if beside else None
        yield (
            *series_cells(units, treated),
            number(point.time) if point else None,
            *(units.labels(treated.cohort_id, alias) for alias in (MODELS, TREATMENTS)),
            pair.pairing.value,
            *units.named(control_id),
            *(units.labels(control_id, alias) for alias in (MODELS, TREATMENTS)),
            *(*first, *second, used > 1 if used else None, used),
            unmatched or _lacking(units, treated, first, second),
        )


def _matches(pair: Pair) -> Iterator[tuple[TimePoint | None, Series | None, TimePoint | None, str]]:
    """Each treated point, the control and its point at the same time, and why there is none."""
    arm = pair.control
    control = arm.series if arm else None
    own, theirs = _by_time(pair.treated.series), _by_time(control)
    if not own:
        yield None, control, None, "The cohort has no time point."
    for time, points in own.items():
        beside = theirs.get(time, [])
        if control is None:
            why = pair.doubt if pair.pairing is Pairing.UNCONFIRMED else "It has no control."
        elif not beside:
            why = "The control has no data at this time."
        else:
            why = "" if len(points) == len(beside) == 1 else "Several points have this time."
        for point in points:
            yield point, control, None if why else beside[0], why


def _by_time(series: Series | None) -> dict[Decimal | None, list[TimePoint]]:
    points = defaultdict(list)
    for point in series.points if series else ():
        points[number(point.time)].append(point)
    return points


def _animals(control: Series | None, point: TimePoint | None) -> object:
    """One cohort in two experiments is still one set of animals."""
    return control and point and (control.cohort_id, control.outcome_id, point.time.value)


def _numbers(units: Units, series: Series | None, point: TimePoint | None) -> Row:
    if series is None or point is None:
        return (None,) * 5
    events, total = number(point.events), number(point.total)
    rest = None if events is None or total is None else total - events
    size = units.sample_size(series, point)
    return units.mean(series, point), units.sd(series, point), size, events, rest


def _lacking(units: Units, treated: Series, first: Row, second: Row) -> str:
    if None not in (*first[:3], *second[:3]) or None not in (*first[3:], *second[3:]):
        return ""
    if first[3] is None and second[3] is None:
        if units.about_outcome(treated, "average_type") == "median":
            return "A median is not turned into a mean. See outcome_data."
        if units.about_outcome(treated, "error_type") in ("iqr", "ci95", "range"):
            return "An SD does not follow exactly from this type of error. See outcome_data."
    return "A number is missing or not reported. See outcome_data."
