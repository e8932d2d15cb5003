"""Only what a member answered before they could see others' answers counts as their own."""

import pytest

from gleanery.core.errors import Code
from gleanery.core.forms.impact import Handling, Treatment
from gleanery.services.annotations.completing import release_annotation, reopen_annotation
from gleanery.services.annotations.queue import next_study
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.questions.lookup import form_of
from gleanery.services.reconciliation.agreement import question_agreement
from gleanery.services.reconciliation.cases import readable_annotation
from gleanery.services.stages.editing import update_stage
from tests.forms import BRANCHES, CHECKBOX, Form, options
from tests.reconciling import Reconciling
from tests.refusals import refused


@pytest.fixture
def form(cast):
    form = Form(cast, studies=1)
    form.species = form.ask("Species")
    return form


def says(form, member, species):
    filling = form.filled_by(member)
    if filling.annotation.is_completed:
        reopen_annotation(member, form.stage.pk, 1)
    filling.set(form.species, species)
    filling.complete()
    return filling


def agreement(form, **which):
    found = question_agreement(form.admin, form.stage.pk, **which)
    asked = form_of(form.stage)
    return {asked[e.question_id].definition.text: (e.agreeing, e.pairs) for e in found if e.pairs}


def look(cast, client, form, path=""):
    client.force_login(cast.admin.user)
    return client.get(f"{cast.pages}/stages/{form.stage.pk}/reconcile/1/{path}")


def test_a_reconciler_who_has_looked_cannot_reopen_their_own(cast, client, form):
    says(form, cast.reviewer, "rat")
    says(form, cast.admin, "mouse")
    client.force_login(cast.admin.user)
    client.get(f"{cast.pages}/stages/{form.stage.pk}/reconcile/")
    says(form, cast.admin, "gerbil")
    assert "rat" in look(cast, client, form).text
    with refused(Code.NOT_ALLOCATED, "seen others"):
        reopen_annotation(cast.admin, form.stage.pk, 1)
    own = client.get(f"{cast.pages}/stages/{form.stage.pk}/annotate/1/").text
    assert "seen others" in own
    assert "Reopen" not in own


@pytest.mark.parametrize("gave_up", [False, True])
def test_a_reconciler_who_has_looked_is_not_the_next_annotator(cast, client, form, gave_up):
    own = form.filled_by(cast.admin)
    if gave_up:
        own.set(form.species, "gerbil")
        release_annotation(cast.admin, own.annotation.pk)
    says(form, cast.reviewer, "rat")
    says(form, cast.second, "mouse")
    look(cast, client, form)
    update_stage(cast.admin, form.stage.pk, annotations_wanted=3)
    with refused(Code.NOT_ALLOCATED, "seen others"):
        own.set(form.species, "rat")
    assert next_study(cast.admin, form.stage.pk) is None
    assert next_study(cast.third, form.stage.pk).number == 1


def test_a_sole_annotator_who_reconciles_has_seen_nobody_else(cast):
    form = Form(cast, studies=1, annotations_wanted=1)
    form.species = form.ask("Species")
    Reconciling(form, says(form, cast.admin, "rat"))
    assert says(form, cast.admin, "mouse").annotation.is_completed


def test_what_an_admin_answers_after_reading_a_colleagues_is_no_agreement(cast, form):
    theirs = says(form, cast.reviewer, "rat")
    says(form, cast.admin, "mouse")
    for admin in (cast.admin, cast.owner):
        readable_annotation(admin, theirs.annotation.pk)
        says(form, admin, "rat")
    assert agreement(form) == {"Species": (0, 1)}


def test_a_reconciler_can_answer_a_question_that_is_asked_again(cast, form):
    Reconciling(form, says(form, cast.reviewer, "rat"), says(form, cast.admin, "mouse"))
    form.edit(form.species, text="Genus", reworded=True, handling=Handling(Treatment.ASK_AGAIN))
    for member in (cast.reviewer, cast.admin):
        says(form, member, "Rattus")
    assert agreement(form) == {"Genus": (0, 1)}


def test_a_pilots_agreement_is_that_of_the_blind_answers(cast, form):
    note = form.ask("Note", optional=True)
    drug = form.ask("Drug", optional=True, **BRANCHES)
    dose = form.ask("Dose", under=drug)
    start_pilot(cast.admin, form.stage.pk, numbers=[1])
    first, second = form.filled_by(cast.reviewer), form.filled_by(cast.second)
    for filling in (first, second):
        aspirin = filling.add(drug, "Aspirin")
        filling.set(dose, "5", branch=aspirin)
    first.set(note, "Retracted")
    says(form, cast.reviewer, "mouse")
    says(form, cast.reviewer, "rat")
    says(form, cast.second, "mouse")
    end_pilot(cast.admin, form.stage.pk, 1)
    blind = {"Species": (0, 1), "Note": (0, 1), "Drug": (1, 1), "Dose": (1, 1)}
    assert agreement(form, pilot_round=1) == blind

    reopen_annotation(cast.second, form.stage.pk, 1)
    second.set(note, "Retracted")
    second.delete(aspirin)
    second.set(dose, "50", branch=second.add(drug, "Aspirin"))
    assert agreement(form, pilot_round=1) == blind
    says(form, cast.second, "rat")
    assert agreement(form) == {"Species": (1, 1), "Note": (1, 1), "Drug": (1, 1), "Dose": (0, 1)}
    says(form, cast.third, "rat")
    assert agreement(form, pilot_round=1) == blind


def test_a_required_question_that_was_added_later_was_put_to_nobody(cast, form):
    for member in (cast.reviewer, cast.second):
        says(form, member, "rat")
    form.ask("Sex", **options("male", "female"))
    form.ask("Blinded", **CHECKBOX)
    assert agreement(form) == {"Species": (1, 1)}
