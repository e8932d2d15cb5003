"""An experiment's series as a list, and one series as a grid of time points."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from gleanery.core.forms.evaluation import Instance, evaluate_branch
from gleanery.core.forms.responses import BLANK
from gleanery.core.forms.sheet import AnswerNode, AnswerSource, Sheet
from gleanery.core.forms.summaries import answer_text, branch_name, branch_text, branch_title
from gleanery.core.forms.tree import QuestionNode
from gleanery.core.outcomes.checks import doubts_about, spread_of
from gleanery.core.outcomes.questions import MEASURES, OUTCOME, SERIES, TIME
from gleanery.core.outcomes.series import Series, answers_under, linked_ids, series_of, units_of
from gleanery.web.annotations.branches import Layout, Standing, window
from gleanery.web.annotations.places import Link, Place
from gleanery.web.annotations.table import ROWS_AT_ONCE, Row, column_of, row_of
from gleanery.web.outcomes.plot import plot_of

_SPREADS = ("error", "lower", "upper")
_DESCRIBING = ("average_type", "error_type", "units", "time_unit")


@dataclass(frozen=True, slots=True)
class Listed:
    """A cohort and one of its outcomes, with its series if that has been begun."""

    cohort: AnswerNode | None
    outcome: AnswerNode | None
    names: tuple[str, ...]
    link: str = ""
    points: int = 0
    standing: Standing | None = None


def series_list(sheet: Sheet, unit: Instance, *, checked: bool) -> dict[str, Any] | None:
    """None for a unit that is no experiment, or where the stage asks for no outcome data."""
    slot = next((each for each in unit.slots if each.question.system == SERIES), None)
    if slot is None:
        return None

    def listed(*ids: UUID | None) -> Listed:
        cohort, outcome = units = [sheet.answers.get(each) if each else None for each in ids]
        names = (u and (branch_text(sheet, u) or branch_title(sheet, u)) for u in units)
        return Listed(cohort, outcome, tuple(name or "Not chosen" for name in names))

    rows: dict[tuple[UUID | None, ...], list[Listed]] = {
        (cohort_id, outcome_id): []
        for cohort_id in linked_ids(sheet, unit.answer, "experiment_cohorts")
        for outcome_id in linked_ids(sheet, sheet.answers.get(cohort_id), "cohort_outcomes")
    }
    for each in slot.instances:
        units = units_of(sheet, each.answer)
        begun = replace(
            listed(*units),
            link=Place(each.answer.id, slot.question.id).link,
            points=len(answers_under(sheet, each.answer, TIME)),
            standing=Standing.of(each.problems, checked=checked),
        )
        rows.setdefault(units, []).append(begun)
    return {
        "place": Place(unit.answer.id, slot.question.id),
        "question": slot.question,
        "ids": {each.system: each.id for each in sheet.form.children(slot.question.id)},
        "rows": [row for units, begun in rows.items() for row in begun or [listed(*units)]],
    }


def series_view(
    source: AnswerSource,
    lineage: Sequence[AnswerNode],
    opened: Collection[UUID],
    *,
    checked: bool,
    details: bool,
) -> dict[str, Any] | None:
    """`lineage` is an experiment, a series and perhaps a point. None if it has gone."""
    form, experiment = source.form, lineage[0]
    outcome_label = next(q for q in form.labels.values() if q.system == "outcome_assessment_label")
    described = [each.id for each in form.children(outcome_label.id) if each.system]
    labels = [each.id for each in form.labels.values()]
    sheet = source.sheet(part_ids=[experiment.id], question_ids=[*labels, *described])
    if lineage[-1].id not in sheet.answers:
        return None
    branch = sheet.answers[lineage[1].id]
    question, whole = form[branch.question_id], evaluate_branch(sheet, branch)
    series, layout = series_of(sheet, branch), Layout(sheet, opened, checked)
    slots = {each.question.system: each for each in whole.slots}
    outcome, time = slots[OUTCOME], slots[TIME]
    to_experiment = Link(branch_name(sheet, experiment), Place(experiment.id, question.id).link)
    view = {
        "here": Place(branch.id, question.id).link,
        "previous": to_experiment,
        "title": branch_text(sheet, branch) or branch_title(sheet, branch),
    }
    if details and len(lineage) > 2:
        point = evaluate_branch(sheet, sheet.answers[lineage[2].id])
        return view | {
            "template": "outcomes/point.html",
            "name": branch_title(sheet, point.answer),
            "item": layout.single(time.question, point, point.answer.id),
        }
    peers = (series_of(sheet, each) for each in sheet.under(experiment, question))
    return view | {
        "template": "outcomes/series.html",
        "series": series,
        "question": question,
        "experiment": to_experiment,
        "standing": Standing.of(whole.problems, checked=checked),
        "facts": _facts(sheet, series),
        "units": [
            replace(layout.single(question, whole, branch.id), children=layout.level(())),
            layout.single(outcome.question, outcome.instances[0], branch.id),
        ],
        "units_need_care": bool(outcome.instances[0].problems or whole.own_problems),
        **_grid(sheet, series, branch, time.question, opened, checked),
        "plot": plot_of(
            sheet, series, [each for each in peers if each.outcome_id == series.outcome_id]
        ),
    }


def _grid(
    sheet: Sheet,
    series: Series,
    branch: AnswerNode,
    time: QuestionNode,
    opened: Collection[UUID],
    checked: bool,
) -> dict[str, Any]:
    ids = [each.id for each in series.points]
    shown, others = window(ids, opened, ROWS_AT_ONCE)
    # Without suggestions, the arrow keys are free to move between rows.
    columns = [
        replace(column_of(sheet, each), has_suggestions=False, suggestions=[])
        for each in _asked(sheet, series, time, opened)
    ]
    doubts = {
        (str(each.point_id), MEASURES.get(each.measure, TIME)): each.detail
        # A cell shows only the first.
        for each in reversed(doubts_about(sheet, series))
    }

    def doubted(row: Row) -> Row:
        cells = (
            replace(c, doubt=doubts.get((row.id, c.column.question.system), "")) for c in row.cells
        )
        link = Place(UUID(row.id), time.id, details=True).link
        return replace(row, link=link, cells=tuple(cells))

    return {
        "label": time,
        "noun": "time point",
        "key": Place(branch.id, time.id).key,
        "columns": columns,
        "rows": [
            doubted(row_of(sheet, sheet.answers[i], columns, checked=checked)) for i in ids[shown]
        ],
        "is_last": shown.stop >= len(ids),
        "others": [Link(f"Time points {span}", Place(i, time.id).link) for span, i in others],
    }


def _asked(
    sheet: Sheet, series: Series, time: QuestionNode, opened: Collection[UUID]
) -> list[QuestionNode]:
    """The error's columns follow the outcome's error type, but none that is filled is hidden."""
    spread = spread_of(sheet, series.outcome_id) or ("error",)
    unused = {
        MEASURES[name]
        for name in _SPREADS
        if name not in spread and all(getattr(point, name) == BLANK for point in series.points)
    }
    measures = sheet.form.children(time.id)
    return [time, *(each for each in measures if each.system not in unused or each.id in opened)]


def _facts(sheet: Sheet, series: Series) -> list[tuple[str, str]]:
    """What the numbers mean, from the outcome and the cohort."""
    wanted = [(series.outcome_id, f"outcome_assessment_{name}") for name in _DESCRIBING]
    return [
        (sheet.form[answer.question_id].definition.text, text)
        for unit_id, alias in (*wanted, (series.cohort_id, "cohort_number_of_animals"))
        for answer in answers_under(sheet, sheet.answers.get(unit_id) if unit_id else None, alias)
        if (text := answer_text(sheet, answer))
    ]
