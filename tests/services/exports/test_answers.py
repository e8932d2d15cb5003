"""The export of answers."""

import json

import pytest

from gleanery.core.errors import Code
from gleanery.core.forms.definitions import MetadataField, MetadataType
from gleanery.services.exports.catalogue import export_file
from gleanery.services.exports.scope import Options
from gleanery.services.questions.arranging import retire_question
from gleanery.services.questions.assignment import assign_questions
from tests.exports import content_of, csv_rows, pick, read_table, read_tables
from tests.forms import (
    BRANCHES,
    DECIMAL,
    LIST,
    NOT_REPORTED,
    UNCLEAR,
    Form,
    exported,
    options,
    when,
)
from tests.refusals import refused
from tests.reviews import annotation_stage


def columns(member, *names):
    return [tuple(row[name] for name in names) for row in exported(member)]


def test_a_row_says_all_about_its_answer(cast, form, mine):
    page = MetadataField("page", "Page")
    weight = form.ask("Body weight", response_modes=[UNCLEAR], metadata_fields=[page], **DECIMAL)
    metadata = {"_reason": "Two figures", "page": "4"}
    mine.set(weight, mode_id="unclear", metadata=metadata, comment="Ask, please")
    assert exported(cast.admin) == [
        {
            "study": "1",
            "title": "Study 1",
            "doi": "",
            "stage": "Extraction",
            "member_id": str(cast.reviewer.pk),
            "member": "Test Reviewer",
            "annotation_id": str(mine.annotation.pk),
            "annotation_kind": "annotation",
            "annotation_status": "draft",
            "in_pool": "true",
            "study_status": "annotating",
            "is_final": "false",
            "category": "Study",
            "unit_id": "",
            "unit": "",
            "answer_id": str(mine.answer(weight).id),
            "parent_answer_id": "",
            "branch": "",
            "question": "body_weight",
            "question_text": "Body weight",
            "question_status": "asked",
            "type": "decimal",
            "is_list": "false",
            "status": "response_mode",
            "value": "",
            "value_label": "",
            "response_mode": "unclear",
            "reason": "Two figures",
            "metadata": '{"page": "4"}',
            "comment": "Ask, please",
            "definition_version": "1",
        }
    ]


def test_an_answer_that_is_suppressed_or_hidden_afterwards_is_left_out(cast, form, mine):
    species = form.ask("Species", response_modes=[NOT_REPORTED], **options("rat", "mouse"))
    strain, age = form.ask("Strain", species, **when("rat")), form.ask("Age", species)
    for question, value in ((species, "rat"), (strain, "Wistar"), (age, "Old")):
        mine.set(question, value)
    mine.set(species, mode_id="not_reported")
    assert columns(cast.admin, "value", "response_mode") == [("", "not_reported")]
    mine.set(species, "mouse")
    assert columns(cast.admin, "value") == [("mouse",), ("Old",)]
    mine.set(species, "rat")
    assert columns(cast.admin, "value") == [("rat",), ("Wistar",), ("Old",)]


def test_numbers_are_exact_text_unchanged_and_lists_unambiguous(cast, form, mine):
    mine.set(form.ask("Change", **DECIMAL), "-0.000000000000000001")
    mine.set(form.ask("Genotype"), "-/-")
    mine.set(form.ask("Funders", **LIST), ["A; B", 'C "and" D'])
    number, text, listed = (value for (value,) in columns(cast.admin, "value"))
    assert (number, text) == ("-0.000000000000000001", "-/-")
    assert json.loads(listed) == ["A; B", 'C "and" D']


def test_a_reference_holds_the_answer_ids_of_its_targets(cast, form, mine):
    form.ask_everything()
    drugs = [str(mine.add(form.system("treatment_label"), "Drug")) for _ in range(2)]
    cohort = mine.add(form.system("cohort_label"), "Both")
    mine.set(form.system("cohort_treatments"), drugs[::-1], branch=cohort)
    *units, link = exported(cast.admin)
    assert [(u["answer_id"], u["branch"]) for u in units[:2]] == [(drugs[0], "1"), (drugs[1], "2")]
    assert json.loads(link["value"]) == drugs[::-1]
    assert (link["parent_answer_id"], link["unit"]) == (str(cohort), "Cohort 1: Both")


def test_an_answer_keeps_the_wording_and_value_of_the_version_that_it_was_given_to(
    cast, form, mine
):
    species = form.ask("Species", **options("rat"))
    mine.set(species, "rat")
    mine.complete()
    form.edit(species, text="Animal", options=[{"value": "rat", "display_label": "Brown rat"}])
    names = ("question_text", "value", "value_label", "definition_version", "annotation_status")
    assert columns(cast.admin, *names) == [("Species", "rat", "Rat", "1", "completed")]


def test_answers_to_questions_that_left_the_form_are_exported_and_marked(cast, form, mine):
    retired, dropped = form.ask("Retired"), form.ask("Dropped")
    mine.set(retired, "A")
    mine.set(dropped, "B")
    retire_question(cast.admin, retired.id)
    assign_questions(cast.admin, form.stage.pk, [])
    assert columns(cast.admin, "value", "question_status") == [
        ("A", "retired"),
        ("B", "unassigned"),
    ]


def test_every_parent_that_a_row_names_has_a_row(cast, form, mine):
    top = form.ask("Top", optional=True)
    mine.set(form.ask("Below", top), "Answered")
    blank, below = read_table(cast.reviewer, "answers.csv")
    assert (blank["value"], blank["answer_id"]) == ("", below["parent_answer_id"])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("answers.csv", Options(stage_ids=[10**6])),
        ("answers.pdf", Options()),
        ("no.csv", Options()),
    ],
)
def test_a_wrong_stage_or_name_is_refused_before_anything_is_streamed(cast, name, options):
    with refused(Code.NOT_FOUND):
        export_file(cast.admin, name, options)


def test_branches_are_rows_of_their_own_table_and_add_no_column(cast, form, mine):
    drug = form.ask("Drug", **BRANCHES)
    dose = form.ask("Dose", drug, **DECIMAL, **BRANCHES)
    mine.add(drug, "Saline")
    before = list(read_table(cast.reviewer, "study_answers.csv")[0])
    second = mine.add(drug, "Cocaine")
    for amount in ("-1.5", "3"):
        mine.add(dose, amount, branch=second)
    tables = read_tables(cast.reviewer, "bundle.zip")
    assert list(tables["study_answers"][0]) == before
    assert pick(tables["branches_drug"], "number", "drug__value", "dose__status") == [
        ("1", "Saline", "unanswered"),
        ("2", "Cocaine", "answered"),
    ]
    assert pick(tables["branches_dose"], "parent_id", "dose__value") == [
        (str(second), "-1.5"),
        (str(second), "3"),
    ]


def test_a_question_that_only_another_stage_asks_is_marked_as_not_asked(cast, form, mine):
    mine.set(form.ask("Species"), "Rat")
    first, form.stage = form.stage, annotation_stage(cast.admin, name="Bias")
    form.filled_by(cast.reviewer).set(form.ask("Blinded"), "No")
    rows = read_table(cast.reviewer, "study_answers.csv")
    assert pick(rows, "stage", "species__status", "blinded__status") == [
        ("Extraction", "answered", "not_asked"),
        ("Bias", "not_asked", "answered"),
    ]
    (alone,) = read_table(cast.reviewer, "study_answers.csv", stage_ids=[first.pk])
    assert "blinded__status" not in alone


def test_a_field_that_went_from_integer_to_decimal_still_holds_numbers(cast):
    form = Form(cast)
    whole, exact = (MetadataField("day", "Day", MetadataType(t)) for t in ("integer", "decimal"))
    dosed = form.ask("Dosed", metadata_fields=[whole])
    form.edit(dosed, metadata_fields=[exact])
    form.filled_by(cast.reviewer).set(dosed, "Yes", metadata={"day": "-1.5"})
    header, row = csv_rows(content_of(cast.reviewer, "study_answers.csv"))
    assert row[header.index("dosed__day")] == "-1.5"
