"""Adding and editing questions, and what becomes of the answers that they have."""

from dataclasses import replace
from uuid import uuid4

import pytest

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.definitions import (
    AnswerType,
    Category,
    CheckboxDefault,
    MetadataField,
    MetadataType,
    Option,
)
from gleanery.core.forms.impact import Handling, Treatment
from gleanery.models.forms.annotations import PastAnswer
from gleanery.services.questions.editing import add_question, preview_edit
from gleanery.services.questions.lookup import form_of, questions_of, versions_of
from gleanery.services.questions.storing import designing
from tests.forms import BRANCHES, CHECKBOX, NOT_REPORTED, UNCLEAR, options, refers_to, when
from tests.races import at_once
from tests.refusals import refused

KEEP, ASK_AGAIN = Handling(Treatment.KEEP), Handling(Treatment.ASK_AGAIN)


def fault_of(call, *args, **values):
    with refused(Code.INVALID_QUESTION) as caught:
        call(*args, **values)
    return caught.value.facts["fault"], caught.value.field


def test_a_new_project_has_the_system_questions_and_keeps_their_ids(cast):
    before = list(questions_of(cast.reviewer).tree)
    added = add_question(cast.admin, text="Species")
    assert list(questions_of(cast.reviewer).tree) == [added, *before]
    assert len(before) == 27


def test_only_an_admin_designs(cast, form):
    question = form.ask("Species")
    with refused(Code.FORBIDDEN):
        add_question(cast.reviewer, text="Sex")
    with refused(Code.FORBIDDEN):
        preview_edit(cast.reviewer, question.id, text="Sex")


def test_adding_twice_with_one_operation_id_adds_once(cast):
    operation_id = uuid4()
    first, again = at_once(
        *[lambda: add_question(cast.admin, text="Species", operation_id=operation_id)] * 2
    )
    assert first == again
    assert questions_of(cast.admin).version == 1


def test_a_question_of_a_unit_category_goes_under_its_anchor(form):
    dose = form.ask("Dose", category=Category.TREATMENT)
    assert dose.parent_id == form.system("treatment_control").id
    assert form.ask("Route", under=dose).category is Category.TREATMENT


def test_a_question_cannot_go_just_anywhere(form):
    misplaced = ("INVALID_PLACEMENT", "parent_id")
    top = form.ask("Top")
    assert fault_of(form.ask, "Dose", under=form.system("treatment_label")) == misplaced
    assert fault_of(form.ask, "Dose", under=top, category=Category.COHORT) == misplaced
    assert fault_of(form.edit, top, parent_id=form.ask("Below", under=top).id) == misplaced
    assert fault_of(form.edit, top, parent_id=top.id) == misplaced
    assert fault_of(form.edit, top, parent_id=uuid4()) == misplaced


def test_nesting_stops_at_the_limit(form):
    question = None
    for _ in range(20):
        question = form.ask("Deeper", under=question)
    assert fault_of(form.ask, "Too deep", under=question)[0] == "TOO_DEEP"


def test_export_names_are_made_unique_and_stay_when_the_text_changes(form):
    first, second = form.ask("What is the dose?"), form.ask("Dose")
    assert [q.definition.export_name for q in (first, second)] == ["dose", "dose_2"]
    assert form.edit(first, text="Amount").definition.export_name == "dose"
    assert fault_of(form.edit, second, export_name="DOSE")[0] == "DUPLICATE_EXPORT_NAME"


def test_a_reference_needs_a_repeatable_target_which_then_stays_one(form):
    single, group = form.ask("Single"), form.ask("Groups", **BRANCHES)
    assert fault_of(form.ask, "Of", **refers_to(single))[0] == "INVALID_REFERENCE_TARGET"
    form.ask("Of", **refers_to(group))
    assert fault_of(form.edit, group, multiple=False)[0] == "BREAKS_DEPENDENT_QUESTION"


def test_every_edit_appends_a_version_and_an_empty_one_does_not(cast, form):
    question = form.ask("Species")
    form.edit(question, text="Animal")
    form.edit(question, text="Animal")
    history = versions_of(cast.admin, question.id)
    assert [(v.number, v.definition.text) for v in history] == [(2, "Animal"), (1, "Species")]


def test_a_stale_edit_is_refused_but_not_for_an_edit_of_another_question(cast, form):
    species, sex = form.ask("Species", **options("rat")), form.ask("Sex")
    seen = questions_of(cast.admin).version
    form.edit(species, expected_version=seen, options=[Option("rat", "Brown rat")])
    form.edit(sex, expected_version=seen, text="Sex of the animals")
    with refused(Code.STALE_WRITE):
        form.edit(species, expected_version=seen, options=[{"value": "rat"}, {"value": "mouse"}])


def test_of_two_edits_at_once_one_is_refused(cast, form):
    question = form.ask("Species")
    seen = questions_of(cast.admin).version
    outcomes = at_once(
        *(lambda t=text: form.edit(question, expected_version=seen, text=t) for text in "AB")
    )
    assert sorted(isinstance(each, Refusal) for each in outcomes) == [False, True]


def test_a_change_that_rolls_back_leaves_nothing_in_memory(cast, form):
    question = form.ask("Species")

    def abandoned():
        with designing(cast.admin) as design:
            design.rearrange([replace(question, retired=True)])
            questions_of(cast.admin)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        abandoned()
    form.ask("Sex")
    assert [q.definition.text for q in form_of(form.stage)] == ["Species", "Sex"]


def test_type_parent_and_repeatability_freeze_at_the_first_answer(form, mine):
    top, other = form.ask("Top"), form.ask("Other")
    below = form.ask("Below", under=top)
    form.edit(below, type=AnswerType.INTEGER)
    mine.set(below, "1")
    for question, change in (
        (below, {"type": AnswerType.STRING}),
        (below, {"parent_id": other.id}),
        (below, {"multiple": True}),
        (top, {"multiple": True}),
    ):
        assert fault_of(form.edit, question, **change) == ("FROZEN_BY_ANSWERS", *change)
    assert form.edit(below, text="Lower", optional=True).version == 3


def test_a_moved_question_takes_its_questions_along_and_its_stage_gains_the_ancestors(form):
    top = form.ask("Dose")
    below = form.ask("Route", under=top)
    form.edit(top, parent_id=form.system("treatment_control").id)
    asked = form_of(form.stage)
    assert [q.system for q in asked] == ["treatment_label", "treatment_control", "", ""]
    assert asked[below.id].category is Category.TREATMENT


def test_a_system_question_takes_modes_unless_it_is_a_label_and_keeps_its_options(form):
    form.edit(form.system("cohort_number_of_animals"), response_modes=[NOT_REPORTED])
    label, average = form.system("cohort_label"), form.system("outcome_assessment_average_type")
    assert fault_of(form.edit, label, response_modes=[UNCLEAR])[0] == "SYSTEM_QUESTION_FIXED"
    assert fault_of(form.edit, average, **options("mode"))[0] == "SYSTEM_QUESTION_FIXED"
    assert fault_of(form.edit, average, parent_id=None)[0] == "SYSTEM_QUESTION_FIXED"


def test_an_option_that_a_condition_names_cannot_just_go(form):
    species = form.ask("Species", **options("rat", "mouse"))
    form.ask("Strain", under=species, **when("rat"))
    assert fault_of(form.edit, species, **options("mouse"))[0] == "BREAKS_DEPENDENT_QUESTION"


def test_a_cosmetic_edit_needs_no_decision_and_changes_no_answer(cast, form, mine):
    species = form.ask("Species", **options("rat"))
    mine.set(species, "rat")
    before = mine.answer(species)
    change = {"text": "Animal", "options": [Option("rat", "Brown rat"), Option("mouse")]}
    assert preview_edit(cast.admin, species.id, **change).shifts == []
    form.edit(species, **change)
    assert mine.answer(species) == before


def test_an_edit_that_changes_meaning_shows_its_answers_and_waits_for_a_decision(cast, form, mine):
    species = form.ask("Species", **options("rat", "mouse", "pig"))
    mine.set(species, "rat")
    form.filled_by(cast.second).set(species, "mouse")
    (affected,) = preview_edit(cast.admin, species.id, **options("mouse")).affected
    assert (affected.annotation.member, affected.answer) == (cast.reviewer, mine.answer(species))
    with refused(Code.IN_USE, "1 answer"):
        form.edit(species, **options("mouse"))
    assert form_of(form.stage)[species.id] == species


def test_kept_answers_stay_and_what_they_use_is_retired(cast, form, mine):
    species = form.ask("Species", **options("rat", "mouse", "pig"))
    mine.set(species, "rat")
    edited = form.edit(species, handling=KEEP, **options("mouse"))
    assert [(o.value, o.retired) for o in edited.definition.options] == [
        ("mouse", False),
        ("rat", True),
    ]
    assert mine.answer(species).definition_version == 1
    mine.set(species, "rat", comment="Still a rat")
    mine.complete()
    with refused(Code.INVALID_ANSWER, "no longer offered"):
        form.filled_by(cast.second).set(species, "rat")


def test_used_modes_and_keys_are_retired_and_a_used_key_keeps_its_type(form, mine):
    page, unit = MetadataField("page", "Page"), MetadataField("unit", "Unit")
    dose = form.ask("Dose", response_modes=[NOT_REPORTED, UNCLEAR], metadata_fields=[page, unit])
    mine.set(dose, mode_id="unclear", metadata={"page": "iv"})
    retyped = [{"key": "page", "type": MetadataType.INTEGER}]
    assert fault_of(form.edit, dose, metadata_fields=retyped)[0] == "FROZEN_BY_ANSWERS"
    left = form.edit(dose, handling=KEEP, response_modes=None, metadata_fields=None).definition
    assert left.response_modes == (replace(UNCLEAR, retired=True),)
    assert left.metadata_fields == (replace(page, retired=True),)


def test_mapped_answers_take_the_new_version_and_the_original_stays_in_the_history(form, mine):
    species = form.ask("Species", **options("rat", "mouse"))
    mine.set(species, "rat", comment="Methods")
    mine.complete()
    form.edit(species, handling=Handling(Treatment.MAP, {"rat": "rodent"}), **options("rodent"))
    answer = mine.answer(species)
    assert (answer.response.value, answer.response.comment) == ("rodent", "Methods")
    assert answer.definition_version == 2
    assert mine.annotation.is_completed
    past = PastAnswer.objects.values_list("value", "definition_version", "ending")
    assert list(past) == [("rat", 1, "mapped")]


def test_a_mapping_may_neither_name_an_unknown_option_nor_hide_answers_below(form, mine):
    species = form.ask("Species", **options("rat", "mouse"))
    form.ask("Strain", under=species, **when("rat"))
    mine.set(species, "rat")
    for target in ("pig", "mouse"):
        handling = Handling(Treatment.MAP, {"rat": target})
        fault = fault_of(form.edit, species, handling=handling, **options("mouse"))
        assert fault == ("INVALID_MAPPING", "handling")


def test_asking_again_reopens_the_annotation_until_the_answer_is_confirmed(form, mine):
    age = form.ask("Age in weeks")
    mine.set(age, "12")
    mine.complete()
    form.edit(age, text="Age in days", reworded=True, handling=ASK_AGAIN)
    assert mine.response(age).value == "12"
    with refused(Code.ANNOTATION_INCOMPLETE):
        mine.complete()
    mine.set(age)
    assert mine.answer(age).definition_version == 2
    mine.complete()


def test_a_new_condition_affects_only_the_answers_that_it_would_hide(cast, form, mine):
    blinded = form.ask("Blinded", **CHECKBOX)
    how = form.ask("How", under=blinded)
    mine.set(how, "Coded cages")
    theirs = form.filled_by(cast.second)
    theirs.set(blinded, True)
    theirs.set(how, "Sealed envelopes")
    affected = preview_edit(cast.admin, how.id, **when(True)).affected
    assert [each.answer.response.value for each in affected] == ["Coded cages"]


def test_a_draft_keeps_the_starting_state_that_it_showed(form, mine):
    blinded, note = form.ask("Blinded", **CHECKBOX), form.ask("Note")
    mine.set(note, "Read")
    form.edit(blinded, default_checkbox_status=CheckboxDefault.CHECKED)
    assert (mine.response(blinded).value, mine.answer(blinded).asked_again) == (False, True)
