"""Answers that are suppressed, or whose question is edited, after they were given."""

import pytest

from gleanery.core.forms.definitions import MetadataField, MetadataType
from gleanery.core.forms.impact import Handling, Treatment
from gleanery.services.annotations.completing import reopen_annotation
from gleanery.services.exports.scope import Which
from tests.exports import pick, read_table, read_tables, syrf_rows
from tests.forms import DECIMAL, NOT_REPORTED, UNCLEAR, Form, options, when
from tests.outcomes import Extraction

SINGLE = ("csv", "xlsx", "jsonl")


@pytest.fixture(params=[*SINGLE, "bundle.zip", "bundle.xlsx", "bundle.jsonl.zip"])
def table(request, cast):
    def read(name, **options):
        if request.param in SINGLE:
            return read_table(cast.admin, f"{name}.{request.param}", **options)
        return read_tables(cast.admin, request.param, **options)[name]

    return read


@pytest.fixture
def form(cast):
    return Form(cast, studies=1, annotations_wanted=1)


@pytest.fixture
def suppressed(form, mine):
    species = form.ask("Species", response_modes=[NOT_REPORTED], **options("rat", "mouse"))
    strain = form.ask("Strain", species)
    sex = form.ask("Sex", **options("female", "male"))
    cycle = form.ask("Cycle", sex, **when("female"))
    form.ask("Funder", optional=True)
    mine.set(species, "rat")
    mine.set(strain, "Stale strain", comment="Stale comment")
    mine.set(sex, "female")
    mine.set(cycle, "Stale cycle")
    mine.set(species, mode_id="not_reported")
    mine.set(sex, "male")
    mine.complete()


def test_a_suppressed_answer_is_left_out_and_told_from_the_unanswered(suppressed, table):
    long, (wide,) = table("answers"), table("study_answers")
    assert pick(long, "question", "status", "value", "response_mode") == [
        ("species", "response_mode", "", "not_reported"),
        ("sex", "answered", "male", ""),
        ("funder", "unanswered", "", ""),
    ]
    assert [wide[f"{q}__status"] for q in ("species", "strain", "cycle", "funder")] == [
        *("response_mode", "suppressed", "hidden", "unanswered")
    ]
    assert "Stale" not in str([long, wide])


def test_on_request_it_is_included_with_its_status(suppressed, table):
    long, wide = table("answers", inactive=True), table("study_answers", inactive=True)
    expected = [("suppressed", "Stale strain"), ("hidden", "Stale cycle")]
    assert [each for each in pick(long, "status", "value") if "Stale" in each[1]] == expected
    found = [pick(wide, f"{q}__status", f"{q}__value")[0] for q in ("strain", "cycle")]
    assert found == expected


def test_the_syrf_layout_never_holds_it_and_appends_the_mode(cast, suppressed):
    tables = read_tables(cast.admin, "syrf.zip", inactive=True)
    assert pick(tables["annotation_data_long_format"], "Question", "Answer", "ResponseMode") == [
        ("Species", "", "not_reported"),
        ("Sex", "male", ""),
    ]
    _, header, row = syrf_rows(cast.admin, "annotation_data_wide_format", inactive=True)
    assert row[header.index("species__response_mode")] == "not_reported"
    assert "Stale" not in str([row, tables])


def test_numbers_under_a_suppressing_mode_are_not_outcome_data(cast, form, mine, table):
    form.ask_everything()
    time = form.edit(form.system("outcome_data_time"), response_modes=[NOT_REPORTED])
    units = Extraction(form, mine)
    outcome = units.outcome("Activity")
    cohort = units.cohort("Sham", outcome)
    series = units.series(units.experiment("Figure 1", cohort), cohort, outcome)
    point = units.point(series, "1", average="5", error="2")
    mine.set(time, mode_id="not_reported", branch=point)
    columns = ("time__response_mode", "average", "average__status", "sd")
    for inactive, average in ((False, ""), (True, "5")):
        rows = table("outcome_data", annotations=Which.ALL, inactive=inactive)
        assert pick(rows, *columns) == [("not_reported", average, "suppressed", "")]


@pytest.fixture
def edited(form, mine):
    page = MetadataField("page", "Page", MetadataType.INTEGER)
    species = form.ask("Species", metadata_fields=[page], **options("rat", "mouse"))
    route = form.ask("Route", **options("ip", "oral"))
    dose = form.ask("Dose", response_modes=[UNCLEAR], **DECIMAL)
    mine.set(species, "rat", metadata={"page": "4"})
    mine.set(route, "ip")
    mine.set(dose, mode_id="unclear", metadata={"_reason": "-/- only"})
    mine.complete()
    keep, injected = Handling(Treatment.KEEP), Handling(Treatment.MAP, {"ip": "injection"})
    changes = {"text": "Animal", "export_name": "animal", "metadata_fields": []}
    form.edit(species, **changes, options=[{"value": "mouse"}], handling=keep)
    form.edit(route, options=[{"value": "injection"}, {"value": "oral"}], handling=injected)
    form.edit(dose, response_modes=[], handling=keep)


def test_an_answer_keeps_its_value_and_version_when_its_question_is_edited(edited, table):
    columns = ("question", "question_text", "value", "value_label", "reason", "definition_version")
    assert pick(table("answers"), *columns) == [
        ("animal", "Species", "rat", "Rat", "", "1"),
        ("route", "Route", "injection", "injection", "", "2"),
        ("dose", "Dose", "", "", "-/- only", "1"),
    ]
    wide = ("animal__value", "animal__page", "animal__definition_version", "route__value")
    assert pick(table("study_answers"), *wide, "dose__response_mode", "dose__reason") == [
        ("rat", "4", "1", "injection", "unclear", "-/- only")
    ]


def test_the_manifest_has_every_version_option_mode_and_field(edited, table):
    def about(name, question, *columns):
        rows = [row for row in table(name) if row["question"] == question]
        return pick(rows, "definition_version", *columns)

    assert about("questions", "animal", "text") == [("1", "Species"), ("2", "Animal")]
    assert ("2", "rat", "true") in about("question_options", "animal", "value", "retired")
    assert about("question_modes", "dose", "retired") == [("1", "false"), ("2", "true")]
    assert about("question_fields", "animal", "field") == [("1", "page"), ("2", "page")]


def test_the_syrf_layout_keeps_an_edited_questions_answer(cast, edited):
    rows = read_tables(cast.admin, "syrf.zip")["annotation_data_long_format"]
    assert pick(rows, "Question", "Answer", "Metadata", "Reason", "DefinitionVersion") == [
        ("Species", "rat", '{"page": "4"}', "", "1"),
        ("Route", "injection", "", "", "2"),
        ("Dose", "", "", "-/- only", "1"),
    ]


def test_an_answer_that_is_asked_again_is_not_final_until_it_is_checked(cast, form, mine, table):
    species = form.ask("Species")
    mine.set(species, "Rat")
    mine.complete()
    form.edit(species, text="Genus", reworded=True, handling=Handling(Treatment.ASK_AGAIN))
    assert pick(table("answers"), "study_status", "value") == [("annotating", "")]
    assert pick(table("answers", annotations=Which.ALL), "status") == [("asked_again",)]


def test_a_corrected_answer_replaces_the_old_one(cast, form, mine, table):
    genotype = form.ask("Genotype")
    for text in ("+/+", "-/-\x0b=1"):
        mine.set(genotype, text)
        mine.complete()
        assert pick(table("study_answers"), "genotype__value") == [(text,)]
        reopen_annotation(cast.reviewer, form.stage.pk, 1)
