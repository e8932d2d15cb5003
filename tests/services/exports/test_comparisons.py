"""The table for metafor, and confirming the pairs that it is made from."""

import pytest
from django.urls import reverse

from gleanery.core.errors import Code
from gleanery.models.events import Event
from gleanery.services.annotations.completing import reopen_annotation
from gleanery.services.exports.pairs import (
    PAIRED,
    Confirmation,
    confirm_pairs,
    find_paired,
    list_pairs,
)
from gleanery.services.exports.people import Naming
from gleanery.services.paging import Paging
from tests.calculations import assert_same_both_ways, awaited, make_every_calculation_a_job
from tests.cast import ApiClient, browser_of
from tests.exports import pick, read_table
from tests.forms import NOT_REPORTED
from tests.refusals import refused

ARMS = ("m1i", "sd1i", "n1i", "m2i", "sd2i", "n2i")


def point(time, average, error="1", **more):
    return {"time": time, "average": average, "error": error, **more}


def compared(trial, *columns):
    return pick(read_table(trial.filling.member, "comparisons.csv"), *columns)


def test_each_treated_time_point_stands_beside_its_control_with_sds(trial):
    trial.cohort("Saline", ["Vehicle"], point("1", "10", "2"), point("2", "11", n="4"))
    trial.cohort("Low", ["Drug 1"], point("1.0", "-8.5", "0.5"), point("2", "7"), animals="2")
    trial.cohort("High", ["Drug 2"], point("1", "6"), point("3", "5"), animals="16")
    assert compared(
        trial, "cohort", "control", "time", *ARMS, "shared_control", "control_uses"
    ) == [
        ("Low", "Saline", "1", "-8.5", "0.707106781186548", "2", "10", "6", "9", "true", "2"),
        ("Low", "Saline", "2", "7", "1.4142135623731", "2", "11", "2", "4", "false", "1"),
        ("High", "Saline", "1", "6", "4", "16", "10", "6", "9", "true", "2"),
        ("High", "Saline", "3", "5", "4", "16", "", "", "", "", ""),
    ]
    assert compared(trial, "note")[2:] == [("",), ("The control has no data at this time.",)]


BOUNDS = {"time": "1", "average": "5", "lower": "4", "upper": "6"}


@pytest.mark.parametrize(
    ("average", "error", "typed", "numbers", "note"),
    [
        ("mean", "sd", point("1", "5", "2"), ("5", "2", "9"), ""),
        ("mean", "ci95", BOUNDS, ("5", "", "9"), "An SD does not follow exactly"),
        ("median", "sem", point("1", "5"), ("", "", "9"), "A median is not"),
        ("mean", "sem", point("1", "5", "Not reported"), ("5", "", "9"), "A number is missing"),
        ("mean", "sem", point("1", "5", n="Not reported"), ("5", "", ""), "A number is missing"),
    ],
)
def test_nothing_is_derived_that_needs_an_assumption(trial, average, error, typed, numbers, note):
    trial.set("outcome_assessment_average_type", trial.outcome, average)
    trial.set("outcome_assessment_error_type", trial.outcome, error)
    trial.cohort("Saline", ["Vehicle"], typed)
    trial.cohort("Treated", ["Drug"], typed)
    [(*found, why)] = compared(trial, *ARMS, "note")
    assert tuple(found) == numbers * 2
    assert why.startswith(note) if note else why == ""


def test_counts_fill_the_two_by_two_table(trial):
    trial.cohort("Saline", ["Vehicle"], {"events": "6", "total": "8"})
    trial.cohort("Treated", ["Drug"], {"events": "0", "total": "7"})
    assert compared(trial, "ai", "bi", "n1i", "ci", "di", "n2i", "note") == [
        ("0", "7", "7", "6", "2", "8", "")
    ]


def test_two_points_at_one_time_are_not_matched_by_their_order(trial):
    trial.cohort("Saline", ["Vehicle"], point(None, "1"), point(None, "2"))
    trial.cohort("Treated", ["Drug"], point(None, "3"))
    assert compared(trial, "m2i", "note") == [("", "Several points have this time.")]


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({"A": (["Vehicle"], ["Lesion"]), "B": (["Vehicle"], ["Sham"])}, ("proposed", "A")),
        ({"A": (["Vehicle"], ["Sham"])}, ("unconfirmed", "")),
        ({"A": ([], ["Lesion"])}, ("unconfirmed", "")),
        ({"A": (["Vehicle"], ["Lesion"]), "B": ([], ["Lesion"])}, ("unconfirmed", "")),
        ({"A": (["Vehicle", "Knockout"], ["Lesion"])}, ("unconfirmed", "")),
        ({"A": (["Other drug"], ["Lesion"])}, ("unconfirmed", "")),
        ({}, ("no_control", "")),
    ],
)
def test_a_control_is_proposed_only_where_the_flags_leave_one(trial, others, expected):
    trial.cohort("Treated", ["Drug"], models=["Lesion"])
    for label, (treatments, models) in others.items():
        trial.cohort(label, treatments, models=models)
    assert compared(trial, "pairing", "control")[0] == expected


def test_a_flag_that_is_not_reported_needs_a_person(trial):
    trial.form.edit(trial.form.system("treatment_control"), response_modes=[NOT_REPORTED])
    trial.cohort("Saline", ["Vehicle"])
    trial.cohort("Treated", ["Drug"])
    trial.set("treatment_control", trial.given["Drug"], mode_id="not_reported")
    assert compared(trial, "pairing", "m2i") == [("unconfirmed", "")]


@pytest.fixture
def controls(trial):
    """The series of two cohorts that could each be the control."""
    series = [trial.cohort(each, [each]) for each in ("Vehicle", "Positive control")]
    trial.cohort("Treated", ["Drug"])
    trial.filling.complete()
    return series


def only_pair(admin):
    (study,) = list_pairs(admin, find_paired(admin), Paging()).items
    return study.annotation_id, study.pairs[0]


def test_an_admin_confirms_a_control_through_the_api(cast, trial, controls):
    api, path = ApiClient(cast.admin), f"{cast.api}/comparison-pairs"
    (study,) = api.get(path, {"unconfirmed": "true"}).json()["items"]
    (pair,) = study["pairs"]
    assert pair["doubt"] == "More than one cohort could be the control."
    body = {"pairs": [{"id": pair["id"], "version": pair["version"], "controlId": controls[0]}]}
    for _ in range(2):
        assert api.patch(f"{path}/{study['annotationId']}", body).status_code == 204
    assert compared(trial, "pairing", "control", "m2i") == [("confirmed", "Vehicle", "10")]
    assert Event.objects.filter(kind="comparison.confirmed").count() == 1
    assert api.get(path, {"unconfirmed": "true"}).json()["total"] == 0


def test_a_stored_list_shows_current_pairs_and_never_claims_to_be_done(
    cast, trial, controls, monkeypatch
):
    assert_same_both_ways(PAIRED, cast.admin)
    annotation_id, pair = only_pair(cast.admin)
    make_every_calculation_a_job(monkeypatch)
    browser = browser_of(cast.admin)
    waiting = browser.get(f"{cast.pages}/exports/pairs/")
    assert "More than one cohort could be the control." in awaited(browser, waiting).text
    confirm_pairs(cast.admin, annotation_id, [Confirmation(pair.id, controls[0], pair.version)])
    assert "Nothing is left on this page" in browser.get(waiting["Location"]).text
    assert "Confirmed." in browser.get(f"{waiting['Location']}&all=1").text
    api = ApiClient(cast.admin)
    anew = awaited(api, api.get(f"{cast.api}/comparison-pairs", {"unconfirmed": "true"}))
    assert anew.json()["total"] == 0


def test_a_stale_tab_and_a_stranger_as_control_are_refused(cast, trial, controls):
    annotation_id, pair = only_pair(cast.admin)
    with refused(Code.INVALID_INPUT):
        confirm_pairs(cast.admin, annotation_id, [Confirmation(pair.id, pair.id, pair.version)])
    confirm_pairs(cast.owner, annotation_id, [Confirmation(pair.id, None, pair.version)])
    with refused(Code.STALE_WRITE):
        confirm_pairs(cast.admin, annotation_id, [Confirmation(pair.id, controls[0], pair.version)])
    assert compared(trial, "pairing") == [("no_control",)]


def test_a_confirmation_outlasts_a_new_label_but_not_a_new_design(cast, trial, controls):
    annotation_id, pair = only_pair(cast.admin)
    confirm_pairs(cast.admin, annotation_id, [Confirmation(pair.id, controls[1], pair.version)])
    reopen_annotation(cast.reviewer, trial.form.stage.pk, 1)
    trial.set("cohort_label", trial.cohorts["Positive control"], "Olanzapine")
    assert compared(trial, "pairing", "control") == [("confirmed", "Olanzapine")]
    trial.filling.delete(controls[1])
    assert compared(trial, "pairing", "control") == [("unconfirmed", "")]


@pytest.mark.parametrize("total", ["Not reported", "8"])
def test_a_mean_takes_its_own_n_and_never_the_total_of_a_count(trial, total):
    typed = point("1", "5", n="4", events="Not reported", total=total)
    trial.cohort("Treated", ["Drug"], typed)
    assert compared(trial, "sd1i", "n1i") == [("2", "4")]


def test_a_confirmation_holds_in_an_export_without_names(cast, trial, controls):
    annotation_id, pair = only_pair(cast.admin)
    confirm_pairs(cast.admin, annotation_id, [Confirmation(pair.id, controls[0], pair.version)])
    rows = read_table(cast.admin, "comparisons.csv", reviewers=Naming.OMITTED)
    assert pick(rows, "pairing", "control") == [("confirmed", "Vehicle")]


def modelled(trial, *columns):
    return pick(read_table(trial.filling.member, "model_comparisons.csv"), *columns)


def test_an_untreated_model_stands_beside_its_sham_in_a_table_of_its_own(trial):
    trial.cohort("Lesioned", ["Vehicle"], point("1", "20", "2"), models=["Lesion"])
    trial.cohort("Treated", ["Drug"], point("1", "12"), models=["Lesion"])
    assert modelled(trial, "cohort") == []
    trial.cohort("Healthy", ["Vehicle"], point("1", "5"), models=["Sham"], animals="4")
    assert modelled(trial, "cohort", "pairing", "control_disease_models", *ARMS) == [
        ("Lesioned", "proposed", '["Sham"]', "20", "6", "9", "5", "2", "4")
    ]
    assert compared(trial, "cohort", "control") == [("Treated", "Lesioned")]


def test_an_admin_says_whether_naive_animals_are_a_models_control(cast, trial, client):
    trial.cohort("Lesioned", [], models=["Lesion"])
    naive = trial.cohort("Naive", [])
    trial.filling.complete()
    assert modelled(trial, "pairing", "m2i") == [("unconfirmed", "")]
    client.force_login(cast.admin.user)
    assert "Sham for" in client.get(reverse("comparison_pairs", args=[cast.admin.project_id])).text
    annotation_id, pair = only_pair(cast.admin)
    confirm_pairs(cast.admin, annotation_id, [Confirmation(pair.id, naive, pair.version)])
    assert modelled(trial, "pairing", "control", "m2i") == [("confirmed", "Naive", "10")]
