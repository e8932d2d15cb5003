"""The pieces of a form that its script asks for. Review and preview answer with the same ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from django.http import JsonResponse
from django.template.loader import render_to_string
from pydantic import BaseModel

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.cells import choice_names, naming_questions
from gleanery.core.forms.definitions import Category
from gleanery.core.forms.deleting import referring_answers, referring_questions
from gleanery.core.forms.evaluation import Slot, evaluate, problems_in
from gleanery.core.forms.naming import answer_noun
from gleanery.core.forms.responses import BLANK
from gleanery.core.forms.sheet import AnswerSource, Sheet
from gleanery.core.forms.summaries import answer_text, branch_name, branch_text, place_name
from gleanery.core.outcomes.questions import TIME
from gleanery.core.outcomes.series import series_in
from gleanery.web.annotations.branches import Standing
from gleanery.web.annotations.places import Link, Place, page_link, study_pages
from gleanery.web.annotations.sections import view_of

_ANSWERS_PREVIEWED = 12


class Wanted(BaseModel):
    show: Literal["view", "outline", "choices", "deletion"]
    place: dict[str, str] = {}
    category: Category = Category.STUDY
    checked: bool = False
    """Completing has been tried, so what is missing now counts as an error."""


class Completing(BaseModel):
    shown: list[tuple[UUID | None, UUID]] = []
    """The checkboxes that the page has shown, each by its branch and question."""


@dataclass(frozen=True, slots=True)
class Entry:
    link: Link
    standing: Standing | None
    inner: list["Entry"]


def fragment(source: AnswerSource, wanted: Wanted, *, editable: bool, **more: Any) -> JsonResponse:
    """`more` goes to the template."""
    place = Place.from_query(wanted.place)
    context: dict[str, Any]
    match wanted.show:
        case "view":
            context = {"view": view_of(source, place, checked=wanted.checked)}
        case "outline":
            context = {"entries": _outline(source, wanted.category, checked=wanted.checked)}
        case "choices":
            context = _choices(source, place)
        case "deletion":
            context = _deletion(source, place)
    context |= {**more, "editable": editable}
    html = render_to_string(f"annotations/{wanted.show}.html", context)
    return JsonResponse({"html": html, "editable": editable})


def _outline(source: AnswerSource, category: Category, *, checked: bool) -> list[Entry]:
    form = source.form
    asked = [each for each in form if each.category is category]
    sheet = source.sheet(question_ids=[each.id for each in asked])
    if category is not Category.STUDY:
        sets = _entries(sheet, evaluate(sheet, asked[:1]), checked=checked)
        return [unit for each in sets for unit in each.inner]
    entries = []
    for page in study_pages(form):
        slots = evaluate(sheet, page)
        standing = Standing.of(list(problems_in(slots)), checked=checked)
        inner = list(_entries(sheet, slots, checked=checked))
        entries.append(Entry(page_link(form, page), standing, inner))
    return entries


def _entries(sheet: Sheet, slots: Sequence[Slot], *, checked: bool) -> Iterator[Entry]:
    """One for each repeatable question that is asked, with its branches in it."""
    for slot in slots:
        question = slot.question
        if not question.definition.repeats:
            for instance in slot.instances:
                yield from _entries(sheet, instance.slots, checked=checked)
        elif not slot.hindrance and question.system != TIME:
            branches = [
                Entry(
                    Link(branch_name(sheet, each.answer), Place(each.answer.id, question.id).link),
                    Standing.of(each.problems, checked=checked),
                    [e for e in _entries(sheet, each.slots, checked=checked) if e.inner],
                )
                for each in slot.instances
            ]
            link = Link(question.definition.text, Place(slot.branch_id, question.id).link)
            yield Entry(link, None, branches)


def _choices(source: AnswerSource, place: Place) -> dict[str, Any]:
    question = source.form[place.question or source.id]
    if question.definition.target_id is None:
        raise Refusal(Code.NOT_FOUND, "This question no longer refers to anything.")
    sheet = source.sheet(question_ids=set(naming_questions(source.form, question)))
    return {
        "question": question,
        "noun": answer_noun(source.form[question.definition.target_id].definition),
        "choices": [
            (value, name, sheet.hindrance(sheet.answers[UUID(value)]))
            for value, name in choice_names(sheet, question).items()
        ],
    }


def _deletion(source: AnswerSource, place: Place) -> dict[str, Any]:
    form, branch_id = source.form, place.branch or source.id
    found = source.sheet(answer_ids=[branch_id]).answers.get(branch_id)
    own = [form[found.question_id]] if found and found.question_id in form else []
    inside = [*own, *(each for question in own for each in form.below(question.id))]
    named = {each for question in inside for each in naming_questions(form, question)}
    sheet = source.sheet(
        part_ids=[found.part_id] if found else [],
        question_ids={*referring_questions(form), *named, *(each.id for each in own)},
    )
    branch = sheet.answers.get(branch_id)
    if branch is None or branch.question_id not in form:
        raise Refusal(Code.NOT_FOUND, "This has been deleted already.")
    going = [branch, *sheet.below(branch)]
    held = [each for each in going if each.response != BLANK]
    series = [s for s in series_in(sheet) if branch.id in (s.id, s.experiment_id)]
    listed = [each for each in held if each.question_id in form][:_ANSWERS_PREVIEWED]
    return {
        "name": branch_name(sheet, branch),
        "noun": answer_noun(form[branch.question_id].definition),
        "count": len(held),
        "answers": [
            (
                form[each.question_id].definition.text,
                answer_text(sheet, each),
                sheet.hindrance(each),
            )
            for each in listed
        ],
        "series": [(branch_text(sheet, sheet.answers[s.id]), len(s.points)) for s in series],
        "unlisted": len(held) - len(listed),
        "revisions": " ".join({str(each.revision) for each in going if each.revision}),
        "referrers": [
            Link(
                place_name(sheet, sheet.address(each), form[each.question_id]),
                Place(sheet.address(each), each.question_id).link,
            )
            for each in referring_answers(sheet, [branch])
        ],
    }
