"""A category's units as a table: a row for each, and a column for each single question."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.template.loader import render_to_string

from gleanery.core.forms.cells import cell_text, choice_names, fits_a_cell, naming_questions
from gleanery.core.forms.definitions import AnswerType, Category, values_in
from gleanery.core.forms.evaluation import Instance, evaluate_branch
from gleanery.core.forms.naming import answer_noun
from gleanery.core.forms.sheet import AnswerNode, AnswerSource, Sheet
from gleanery.core.forms.summaries import branch_title, qualifiers_text
from gleanery.core.forms.tree import QuestionNode, QuestionTree
from gleanery.web.annotations.branches import Standing, window
from gleanery.web.annotations.places import CATEGORY_TITLES, Link, Place

ROWS_AT_ONCE = 100

_MEANINGS = {
    Category.DISEASE_MODEL: "A disease model is a way to induce the disease. A sham is a control.",
    Category.TREATMENT: "A treatment is one intervention at one dose. A vehicle is a control.",
    Category.OUTCOME: "An outcome is one thing that was measured. Its numbers go in an experiment.",
    Category.COHORT: "A cohort is a group with the same disease model and treatment.",
    Category.EXPERIMENT: (
        "An experiment is a set of cohorts that are compared. Open one to enter its outcome data."
    ),
}


@dataclass(frozen=True, slots=True)
class Column:
    """Columns are equal if their cells are drawn alike."""

    id: str
    is_reference: bool
    has_suggestions: bool
    has_default: bool
    question: QuestionNode = field(compare=False)
    names: Mapping[str, str] = field(compare=False)
    suggestions: list[str] = field(compare=False)


@dataclass(frozen=True, slots=True)
class Cell:
    column: Column
    is_asked: bool = False
    text: str = ""
    revision: str = ""
    chosen: str = ""
    """The ids that a reference holds."""
    is_locked: bool = False
    """Its value would not survive being one line."""
    problem: str = ""
    doubt: str = ""
    qualifiers: str = ""
    """Such as its unit, without which a number that is filled down could mislead."""


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    title: str
    link: str
    standing: Standing
    cells: tuple[Cell, ...]

    @property
    def editable_html(self) -> str:
        return _editable_row(self)


@lru_cache(maxsize=10 * ROWS_AT_ONCE)
def _editable_row(row: Row) -> str:
    """A save changes a row or two, and drawing the others afresh would take most of its time."""
    return render_to_string("annotations/row.html", {"row": row, "editable": True})


def table_of(
    source: AnswerSource, label: QuestionNode, opened: Collection[UUID], *, checked: bool
) -> dict[str, Any]:
    form = source.form
    questions = list(_single_questions(form, label))
    named = {label.id, *(each for q in questions for each in naming_questions(form, q))}
    ids = [each.id for each in source.sheet(question_ids=[label.id]).under(None, label)]
    shown, others = window(ids, opened, ROWS_AT_ONCE)
    sheet = source.sheet(part_ids=ids[shown], question_ids=named)
    columns = [column_of(sheet, question) for question in questions]
    units = filter(None, map(sheet.answers.get, ids[shown]))
    title = CATEGORY_TITLES[label.category]
    return {
        "template": "annotations/table.html",
        "here": Place(question=label.id).link,
        "key": Place(question=label.id).key,
        "title": title,
        "meaning": _MEANINGS[label.category],
        "label": label,
        "noun": answer_noun(label.definition),
        "columns": columns,
        "rows": [row_of(sheet, unit, columns, checked=checked) for unit in units],
        "is_last": shown.stop >= len(ids),
        "has_more": len(questions) < form.sizes[label.id],
        "others": [
            Link(f"{title} {span}", Place(first, label.id, table=True).link)
            for span, first in others
        ],
    }


def _single_questions(form: QuestionTree, question: QuestionNode) -> Iterator[QuestionNode]:
    yield question
    for child in form.children(question.id):
        if not child.definition.repeats:
            yield from _single_questions(form, child)


def column_of(sheet: Sheet, question: QuestionNode) -> Column:
    definition, names = question.definition, choice_names(sheet, question)
    suggestions = ["Yes", "No"] if definition.type is AnswerType.BOOLEAN else []
    suggestions += (names[each.value] for each in definition.options if not each.retired)
    suggestions += (each.label for each in definition.response_modes if not each.retired)
    is_reference = definition.target_id is not None
    drawn = is_reference, bool(suggestions), definition.default is not None
    return Column(str(question.id), *drawn, question, names, suggestions)


def row_of(sheet: Sheet, unit: AnswerNode, columns: Sequence[Column], *, checked: bool) -> Row:
    whole = evaluate_branch(sheet, unit)
    asked = {each.answer.question_id: each for each in _single_instances(whole)}
    return Row(
        str(unit.id),
        branch_title(sheet, unit),
        Place(unit.id, unit.question_id).link,
        Standing.of(whole.problems, checked=checked),
        tuple(_cell(sheet, each, asked.get(each.question.id), checked=checked) for each in columns),
    )


def _single_instances(instance: Instance) -> Iterator[Instance]:
    yield instance
    for slot in instance.slots:
        if slot.instances and not slot.question.definition.repeats:
            yield from _single_instances(slot.instances[0])


def _cell(sheet: Sheet, column: Column, instance: Instance | None, *, checked: bool) -> Cell:
    if instance is None:
        return Cell(column)
    definition, answer = column.question.definition, instance.answer
    response = replace(answer.response, value=sheet.value(answer))
    problems = (each.detail for each in instance.own_problems if checked or not each.is_gap)
    return Cell(
        column,
        True,
        cell_text(definition, response, column.names),
        str(answer.revision or ""),
        " ".join(values_in(response.value)) if definition.target_id else "",
        not fits_a_cell(definition, response, column.names),
        " ".join(problems),
        qualifiers=qualifiers_text(definition, response),
    )
