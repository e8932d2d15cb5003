"""A review that uses every feature, unpacked beside its original, where every id differs."""

import json
import re

from django.apps import apps
from django.db import models, transaction

from gleanery.core.audit_trail.phrases import PHRASES
from gleanery.models.decision_import import DecisionImport
from gleanery.models.duplicates import PairState
from gleanery.models.forms.questions import Question
from gleanery.models.question_import import ImportReceipt
from gleanery.services.audit_trail.finding import Filters
from gleanery.services.audit_trail.reading import read_trail
from gleanery.services.decision_import import undoing as decision_imports
from gleanery.services.duplicates.merging import reopen_pair
from gleanery.services.operating.doctor.examining import examine
from gleanery.services.parcels.blocks import reserve_ids
from gleanery.services.parcels.places import past_members, take_place
from gleanery.services.parcels.references import shapes_of
from gleanery.services.parcels.tables import LEFT_OUT, tables
from gleanery.services.question_import.undoing import undo_import
from gleanery.services.reconciliation.cases import case_of, comparison_of
from gleanery.services.studies.selection import Selection, selected
from tests import duplicates
from tests.cast import Cast, new_user
from tests.everything import read_back, review_with_everything
from tests.parcels import contents, packed, unpacked
from tests.reviews import run_jobs

CARRIED = """
allocation annotation answer assignment candidate checkpoint chosenreason citation closure
companion confirmation controlchoice correction deal decision decisionimport decisionrow
diagramchoice event exclusionproposal exclusionreason familycontrol importnotice importreceipt
importundo job member observation origin owed pastanswer pdf pdfzip pilot poolentry prioritisation
project question questionset questionversion ruling search setaside skip stage stage_reconcilers
study studypair studyupdate updaterow worksheet zipitem
"""
HOLD_NO_ID = """
answer.metadata answer.mode_id citation.custom_id citation.extra correction.value
decisionimport.counts decisionimport.found decisionimport.statuses importreceipt.counts
pastanswer.metadata pastanswer.mode_id search.report stage.exclude_keywords stage.include_keywords
studypair.reasons studyupdate.counts studyupdate.found updaterow.after updaterow.before
worksheet.statements
"""
FAR = 7_654_000


def test_every_table_is_carried_or_left_out_for_a_reason():
    """A new one needs a place in tests/everything.py, and any ids in its text a shape."""
    every = apps.get_app_config("gleanery").get_models(include_auto_created=True)
    assert sorted(each._meta.model_name for each in every) == sorted([*CARRIED.split(), *LEFT_OUT])


def test_every_column_that_could_hide_an_id_has_a_shape_or_is_known_to_hold_none():
    unshaped = {
        f"{name}.{column}"
        for name, table in tables().items()
        for column, field in table.carried.items()
        if isinstance(field, models.JSONField) or column.endswith(("_id", "_ids"))
        if not isinstance(field, models.UUIDField) and column not in shapes_of(name, {"kind": ""})
    }
    assert unshaped - {"answer.value", "pastanswer.value"} == set(HOLD_NO_ID.split())


def test_a_review_arrives_whole_and_works_as_its_original_does(database):
    """One test, since the review takes seconds to make."""
    for table in tables().values():
        if table.is_numbered:
            with transaction.atomic():
                reserve_ids(table.model, FAR)
    cast = Cast()
    review_with_everything(cast)
    original = read_back(cast.admin)
    first = contents(content := packed(cast.admin))

    assert {f"tables/{name}.jsonl" for name in tables()} - first.keys() == set()
    assert ids_of_this_instance_in(first, cast.project.pk) == []

    told = read_trail(cast.admin, Filters(reveal=True), size=1000).items
    assert {each.kind for each in told} - PHRASES.keys() == set()

    owner = unpacked(new_user("Importer"), content)
    again = contents(packed(owner))
    assert again["tables/member.jsonl"].pop()["name"] == "Test Importer"
    assert again["tables/event.jsonl"].pop()["kind"] == "project.unpacked"
    assert again == first
    assert read_back(owner) == original
    retold = read_trail(owner, Filters(reveal=True), size=1000).items
    assert [(e.at, e.member, e.what) for e in retold[1:]] == [
        (e.at, e.member, e.what) for e in told
    ]
    assert [fault for _, faults in examine() for fault in faults] == []
    assert [each.number for each in selected(owner, Selection(q="placebozine"))] == [2]

    owner.user.name = "Test Admin"
    owner.user.save()
    owner = take_place(owner, past_members(owner).get(user__name="Test Admin").pk)
    assert open_differences(owner) == open_differences(cast.admin) == ["Was it blinded?"]
    undo_everything(owner)
    assert read_back(cast.admin) == original
    undo_everything(cast.admin)
    assert exports_of(owner) == exports_of(cast.admin)
    assert [fault for _, faults in examine() for fault in faults] == []


def ids_of_this_instance_in(parts, project_id):
    uuids = {project_id.hex} | {
        value.hex
        for table in tables().values()
        for row in table.rows(project_id).values_list()
        for value in row
        if hasattr(value, "urn")
    }
    texts = {path: json.dumps(rows) for path, rows in parts.items() if path.startswith("tables/")}
    return [
        (path, found)
        for path, text in texts.items()
        for found in (
            *re.findall(r'.{9}(?<!rank": )(?<!seed": )\b7654\d{3}\b', text),
            *(uuids & set(re.findall(r"[0-9a-f]{32}", text.replace("-", "")))),
        )
    ]


def open_differences(admin):
    case = case_of(admin, admin.project.stages.get(name="Risk of bias").pk, 2)
    assert case.changed == []
    return [row.question.definition.text for row in comparison_of(case).differences()]


def undo_everything(admin):
    (merge,) = duplicates.pairs(admin, PairState.MERGED)
    reopen_pair(admin, merge.pk)
    decision_imports.undo_import(admin, DecisionImport.objects.get(project=admin.project).pk)
    run_jobs()
    questions = Question.objects.filter(project=admin.project)
    count = questions.count()
    undo_import(admin, ImportReceipt.objects.get(project=admin.project, undo=None).pk)
    assert questions.count() == count - 1


def exports_of(admin):
    return {name: rows for name, rows in read_back(admin).items() if "history" not in name}
