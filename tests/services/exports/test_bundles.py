"""Whole exports: the Data Package, which annotations they hold, and the SyRF layout."""

import io
import json
from zipfile import ZipFile

import pytest
from django.db import connections
from frictionless import validate

from gleanery.core.errors import Code
from gleanery.core.forms.definitions import MetadataField, MetadataType
from gleanery.core.screening.rule import Preset
from gleanery.services.exports import catalogue
from gleanery.services.exports.people import Naming
from gleanery.services.exports.scope import Options, Which
from gleanery.services.reconciliation.reconciling import (
    begin_reconciliation,
    complete_reconciliation,
)
from gleanery.services.screening.decisions import decide
from gleanery.services.snapshots import SNAPSHOT
from gleanery.services.studies.selection import Selection
from tests.cast import ApiClient
from tests.corpus import corpus
from tests.exports import (
    content_of,
    csv_rows,
    pick,
    read_table,
    read_tables,
    syrf_rows,
    tables_in,
)
from tests.forms import BRANCHES, DECIMAL, LIST, NOT_REPORTED, Form, when
from tests.races import at_once
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote

BUNDLES = ("bundle.zip", "bundle.xlsx", "bundle.jsonl.zip", "syrf.zip")


@pytest.fixture
def review(cast, trial):
    """Study 1 is final, with a little of everything. Study 2 is a draft."""
    form, filling = trial.form, trial.filling
    vote(screening_stage(cast.admin, Preset.SINGLE), 1, (cast.second, INCLUDE))
    fields = [MetadataField(each.value, each.value, each) for each in list(MetadataType)[:-1]]
    weight = form.ask("<b>Weight</b>", metadata_fields=fields, **DECIMAL)
    held = {"text": "=1", "integer": "-2", "decimal": "0.5", "boolean": True, "date": "2024-03-31"}
    filling.set(weight, "-0.000000000000000001", metadata=held, comment='"a",\n\x01b')
    filling.set(form.ask("Funders", **LIST), ["A; B", "-C"])
    control = form.system("treatment_control")
    dose = form.ask("Dose", control, response_modes=[NOT_REPORTED], **DECIMAL, **when(False))
    route = form.ask("Route", control, optional=True, **BRANCHES)
    trial.cohort("Saline", ["Vehicle"], models=["Lesion"])
    trial.cohort("Treated", ["Drug", "Vehicle", "Second; drug"], models=["Lesion"])
    trial.cohort("Healthy", ["Vehicle"], models=["Sham"])
    filling.set(dose, "-3", branch=trial.given["Drug"])
    filling.set(dose, mode_id="not_reported", branch=trial.given["Second; drug"])
    for each in ("Oral", "Nasal"):
        filling.add(route, each, branch=trial.given["Drug"])
    filling.complete()
    form.filled_by(cast.second, 2).set(weight, "1")
    return trial


@pytest.mark.parametrize(
    "options", [{}, {"annotations": Which.ALL, "inactive": True, "reviewers": Naming.OMITTED}]
)
def test_the_data_package_validates(cast, review, tmp_path, options):
    ZipFile(io.BytesIO(content_of(cast.admin, "bundle.zip", **options))).extractall(tmp_path)
    report = validate(tmp_path / "datapackage.json")
    assert report.flatten(["type", "message"]) == []
    assert [task.name for task in report.tasks if not task.stats.get("rows")] == []

    resources = json.loads((tmp_path / "datapackage.json").read_bytes())["resources"]
    codebook = (tmp_path / "codebook.html").read_text(encoding="utf-8")
    assert all(field["name"] in codebook for r in resources for field in r["schema"]["fields"])
    assert "&lt;b&gt;Weight" in codebook


def test_every_format_holds_the_same_cells(cast, review):
    package, workbook, lines = (read_tables(cast.admin, name) for name in BUNDLES[:3])
    assert package == lines == {name: workbook[name] for name in package}
    assert list(workbook)[:3] == ["about", "codebook", "studies"]


def test_link_tables_keep_the_reviewers_order(cast, review):
    rows = read_table(cast.admin, "cohort_treatments.csv", selection=Selection(numbers=[1]))
    assert pick(rows, "cohort", "position", "treatment")[1:4] == [
        ("Treated", "1", "Drug"),
        ("Treated", "2", "Vehicle"),
        ("Treated", "3", "Second; drug"),
    ]


@pytest.mark.parametrize("reviewers", [Naming.PSEUDONYMOUS, Naming.OMITTED])
def test_no_file_names_a_reviewer_unless_asked_to(cast, review, reviewers):
    for name in BUNDLES:
        text = str(read_tables(cast.admin, name, reviewers=reviewers))
        assert not [each for each in ("Test Reviewer", "Test Second", "member_id") if each in text]


def test_a_reviewer_gets_only_their_own_annotations(cast, review):
    for name in BUNDLES:
        text = str(read_tables(cast.second, name))
        assert not [each for each in ("Test Reviewer", "Saline", "study_status") if each in text]
    with refused(Code.FORBIDDEN):
        content_of(cast.second, "answers.csv", annotations=Which.FINAL)


def test_the_default_is_the_final_answer_and_a_study_that_awaits_one_is_listed(cast):
    form = Form(cast, studies=4, reconciler_ids=[cast.admin.pk])
    species = form.ask("Species")
    for number, member in (
        (1, "reviewer"),
        (1, "second"),
        (2, "reviewer"),
        (2, "second"),
        (3, "third"),
    ):
        filling = form.filled_by(getattr(cast, member), number)
        filling.set(species, "Rat" if (number, member) != (2, "second") else "Mouse")
        filling.complete()
    case = begin_reconciliation(cast.admin, form.stage.pk, 1)
    complete_reconciliation(cast.admin, form.stage.pk, 1, basis=case.basis)

    tables = read_tables(cast.admin, "bundle.zip")
    assert pick(tables["answers"], "study", "study_status", "annotation_kind", "value") == [
        ("1", "reconciled", "reconciliation", "Rat"),
        ("2", "awaiting", "", ""),
        ("3", "annotating", "", ""),
    ]
    pending = [("2", "awaiting"), ("3", "annotating"), ("4", "not_begun")]
    assert pick(tables["pending"], "study", "study_status") == pending
    assert read_tables(cast.admin, "syrf.zip")["pending"] == tables["pending"]
    every = read_table(cast.admin, "answers.csv", annotations=Which.ALL)
    assert [row["is_final"] for row in every] == ["false", "false", "true", *["false"] * 3]


def test_all_tables_of_a_bundle_show_one_moment_while_a_reviewer_saves(cast):
    form = Form(cast)
    species, mine = form.ask("Species"), form.filled_by(cast.reviewer)
    mine.set(species, "Rat")
    chunks = catalogue.export_file(cast.reviewer, "bundle.zip", Options())
    begun = next(chunks)
    at_once(lambda: mine.set(species, "Mouse"))
    tables = tables_in("bundle.zip", b"".join([begun, *chunks]))
    assert tables["answers"][0]["value"] == tables["study_answers"][0]["species__value"] == "Rat"


def test_a_study_that_left_the_pool_is_listed_and_its_answers_kept_for_those_who_ask(cast):
    add_studies(cast.admin, 1)
    titles = screening_stage(cast.admin, Preset.SINGLE)
    form = Form(cast, studies=0, fed_by_id=titles.pk, annotations_wanted=1)
    (decision,) = vote(titles, 1, (cast.second, INCLUDE))
    mine = form.filled_by(cast.reviewer)
    mine.set(form.ask("Species"), "Rat")
    mine.complete()
    decide(cast.second, titles.pk, 1, EXCLUDE, replaces=decision.operation_id)
    tables = read_tables(cast.admin, "bundle.zip")
    assert (tables["answers"], pick(tables["pending"], "in_pool")) == ([], [("false",)])
    every = read_table(cast.admin, "answers.csv", annotations=Which.ALL)
    assert pick(every, "value", "in_pool") == [("Rat", "false")]


@pytest.mark.parametrize("name", BUNDLES)
def test_a_download_that_is_given_up_lets_go_of_its_snapshot(cast, name):
    chunks = catalogue.export_file(cast.admin, name, Options())
    next(chunks)
    assert connections[SNAPSHOT].in_atomic_block
    chunks.close()
    assert not connections[SNAPSHOT].in_atomic_block


def test_a_table_too_wide_for_a_sheet_is_refused_before_the_download(cast, monkeypatch):
    monkeypatch.setattr(catalogue, "SHEET_COLUMNS", 10)
    api = ApiClient(cast.admin)
    assert "export it as CSV" in api.get(f"{cast.api}/exports/bundle.xlsx").json()["detail"]
    assert api.get(f"{cast.api}/exports/bundle.zip").getvalue().startswith(b"PK")


def test_the_api_lists_the_tables_of_the_bundle_with_their_columns(cast, review):
    listed = ApiClient(cast.admin).get(f"{cast.api}/exports").json()["items"]
    assert {table["name"]: [column["name"] for column in table["columns"]] for table in listed} == {
        name: list(rows[0]) for name, rows in read_tables(cast.admin, "bundle.zip").items()
    }


def test_syrf_cells_keep_a_position_for_each_treatment(cast, review):
    header, _, treated, _ = syrf_rows(cast.admin, "quantitative_data")
    row = dict(zip(header, treated, strict=True))
    assert (row["TreatmentLabel(s)"], row["IsTreatmentControl"]) == (
        *("Drug;Vehicle;Second: drug", "False;True;False"),
    )
    assert (row["Dose"], row["dose__response_mode"]) == ("-3;;", ";;not_reported")
    assert row["Route"] == "Oral|Nasal;;"
    assert header.index("dose__response_mode") > header.index("ErrorType")


def test_syrf_metadata_keeps_its_semicolons_in_a_cell_that_joins_nothing(cast, trial):
    fields = [MetadataField("source", "Source", MetadataType.TEXT)]
    weight = trial.form.ask("Weight", metadata_fields=fields, **DECIMAL)
    trial.filling.set(weight, "3", metadata={"source": "Table 1; text"})
    trial.cohort("Saline", ["Vehicle"])
    for name in ("quantitative_data", "annotation_data_wide_format"):
        *_, header, row = syrf_rows(cast.reviewer, name)
        assert row[header.index("weight__source")] == "Table 1; text"


@pytest.mark.parametrize(
    ("unit", "minutes"), [(None, "1.5"), ("Hours", "90"), ("s", "0.025"), ("months", "")]
)
def test_syrf_gets_minutes_only_where_the_unit_has_a_fixed_length(cast, trial, unit, minutes):
    trial.set("outcome_assessment_time_unit", trial.outcome, unit)
    trial.cohort("Saline", ["Vehicle"], {"time": "1.5", "average": "1"})
    rows = read_tables(cast.reviewer, "syrf.zip")["quantitative_data"]
    assert pick(rows, "TimeInMinute", "OutcomeTime") == [(minutes, "1.5")]


def test_the_syrf_files_start_with_the_columns_of_syrfs_own(cast, review):
    def theirs(name):
        return csv_rows(corpus(f"syrf/{name}.csv").read_bytes())

    for name in ("screening_data_long", "screening_data_wide", "annotation_data_long"):
        # The example of the last repeats a heading for which its rows have no cell.
        header = list(dict.fromkeys(theirs(f"{name}_format")[0]))
        assert syrf_rows(cast.admin, f"{name}_format")[0][: len(header)] == header
    groups, header, _ = syrf_rows(cast.admin, "annotation_data_wide_format")
    their_groups, their_header, *_ = theirs("annotation_data_wide_format")
    assert header[: len(their_header)] == their_header
    assert [bool(each) for each in groups[:11]] == [bool(each) for each in their_groups[:11]]
    ours, (header,) = (
        syrf_rows(cast.admin, "quantitative_data")[0],
        theirs("quantitative_data_header"),
    )
    start = ours.index("DateTimeDataEntered")
    assert ours[:7] + ours[start : start + 21] == header[:7] + header[-21:]
