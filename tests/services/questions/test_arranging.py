"""Order, retirement, deletion, assignment, copies and modes for many."""

from uuid import uuid4

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.definitions import Category, ResponseMode
from gleanery.core.roles import Role
from gleanery.models.projects import Member, Project
from gleanery.models.studies import Study
from gleanery.services.annotations.purge import purge_annotations
from gleanery.services.questions.arranging import (
    delete_question,
    reorder_questions,
    restore_question,
    retire_question,
)
from gleanery.services.questions.assignment import assign_questions, require_extraction_may_end
from gleanery.services.questions.copying import copy_from_project, copy_question
from gleanery.services.questions.editing import add_question
from gleanery.services.questions.lookup import form_of, questions_of
from gleanery.services.questions.modes import apply_mode
from gleanery.services.questions.purge import purge_questions
from tests.forms import BRANCHES, NOT_REPORTED, options, refers_to, when
from tests.races import at_once
from tests.refusals import refused
from tests.reviews import annotation_stage


def texts(questions):
    return [each.definition.text for each in questions]


def test_siblings_are_reordered_under_the_version_check(cast, form):
    a, b, c = (form.ask(text) for text in "ABC")
    seen = questions_of(cast.admin).version
    reorder_questions(cast.admin, [c.id, a.id], expected_version=seen)
    reorder_questions(cast.admin, [c.id, a.id], expected_version=seen)
    assert texts(form_of(form.stage)) == ["C", "B", "A"]
    with refused(Code.STALE_WRITE):
        reorder_questions(cast.admin, [a.id, b.id], expected_version=seen)
    with refused(Code.INVALID_INPUT):
        reorder_questions(cast.admin, [a.id, form.ask("D", under=b).id])


def test_a_retired_question_leaves_the_form_and_returns_with_its_answers(cast, form):
    top, other = form.ask("Top"), form.ask("Other")
    below = form.ask("Below", under=top)
    mine = form.filled_by(cast.reviewer)
    mine.set(below, "Kept")
    retire_question(cast.admin, top.id)
    assert texts(form_of(form.stage)) == ["Other"]
    assign_questions(cast.admin, form.stage.pk, [other.id])
    restore_question(cast.admin, top.id)
    assert texts(form_of(form.stage)) == ["Top", "Below", "Other"]
    assert mine.response(below).value == "Kept"


def test_a_reference_and_its_target_retire_and_return_in_order(cast, form):
    group = form.ask("Groups", **BRANCHES)
    link = form.ask("Control group", **refers_to(group))
    with refused(Code.IN_USE, "Control group"):
        retire_question(cast.admin, group.id)
    retire_question(cast.admin, link.id)
    retire_question(cast.admin, group.id)
    with refused(Code.IN_USE, "Groups"):
        restore_question(cast.admin, link.id)
    assert texts(form_of(form.stage)) == []


def test_a_system_question_is_neither_retired_nor_deleted(cast, form):
    units = form.system("outcome_assessment_units")
    with refused(Code.INVALID_QUESTION):
        retire_question(cast.admin, units.id)
    with refused(Code.IN_USE):
        delete_question(cast.admin, units.id)


def test_only_a_question_without_answers_or_children_is_deleted(cast, form):
    top, group = form.ask("Top"), form.ask("Groups", **BRANCHES)
    below = form.ask("Below", under=top)
    mine = form.filled_by(cast.reviewer)
    mine.delete(mine.add(group, "Once answered"))
    for kept in (top, group):
        with refused(Code.IN_USE):
            delete_question(cast.admin, kept.id)
    with refused(Code.STALE_WRITE):
        delete_question(cast.admin, below.id, expected_version=1)
    delete_question(cast.admin, below.id)
    assert texts(form_of(form.stage)) == ["Top", "Groups"]


def test_a_deletion_and_a_first_answer_never_both_succeed(cast, form):
    question = form.ask("Species")
    outcomes = at_once(
        lambda: delete_question(cast.admin, question.id),
        lambda: form.filled_by(cast.reviewer).set(question, "Rat"),
    )
    assert sorted(isinstance(each, Refusal) for each in outcomes) == [False, True]


def test_assignment_brings_ancestors_and_the_targets_of_references(cast, form):
    assign_questions(cast.admin, form.stage.pk, [form.system("cohort_treatments").id])
    asked = [each.system for each in form_of(form.stage)]
    assert asked == ["treatment_label", "cohort_label", "cohort_treatments"]


def test_a_stale_assignment_is_refused(cast, form):
    a, _ = form.ask("A"), form.ask("B")
    with refused(Code.STALE_WRITE):
        assign_questions(cast.admin, form.stage.pk, [a.id], expected_version=1)


def test_without_data_extraction_a_stage_asks_only_about_the_study(cast, form):
    plain = annotation_stage(cast.admin, name="Risk of bias")
    dose = form.ask("Dose", category=Category.TREATMENT)
    with refused(Code.INVALID_QUESTION) as caught:
        assign_questions(cast.admin, plain.pk, [dose.id])
    assert caught.value.facts["fault"] == "ANCESTOR_ASSIGNMENT_NOT_ALLOWED"
    with refused(Code.IN_USE):
        require_extraction_may_end(form.stage)
    assign_questions(cast.admin, form.stage.pk, [])
    require_extraction_may_end(form.stage)


def test_a_copy_follows_its_original_with_its_labels_children_and_inner_references(cast, form):
    top, _ = form.ask("Species", **options("rat")), form.ask("Last")
    group = form.ask("Groups", under=top, **BRANCHES, **when("rat"))
    form.ask("Control", under=top, **refers_to(group))
    operation_id = uuid4()
    copy = copy_question(cast.admin, top.id, operation_id=operation_id)
    assert copy_question(cast.admin, top.id, operation_id=operation_id) == copy
    tree = questions_of(cast.admin).tree
    assert texts(tree)[:7] == [*["Species", "Groups", "Control"] * 2, "Last"]
    assert (copy.definition.export_name, copy.definition.options) == (
        "species_2",
        top.definition.options,
    )
    copied_group, copied_link = tree.children(copy.id)
    assert copied_link.definition.target_id == copied_group.id


def test_questions_come_only_from_a_project_of_ones_own(cast, form):
    other = Project.objects.create(name="Earlier review")
    there = Member.objects.create(project=other, user=cast.owner.user, role=Role.OWNER)
    dose = add_question(there, text="Dose", category=Category.TREATMENT)
    route = add_question(there, text="Route", parent_id=dose.id)
    add_question(there, text="Not wanted")
    with refused(Code.NOT_FOUND):
        copy_from_project(cast.admin, other.pk)
    copies = copy_from_project(cast.owner, other.pk, [route.id])
    assert texts(copies) == ["Dose", "Route"]
    assert [c.parent_id for c in copies] == [form.system("treatment_control").id, copies[0].id]


def test_a_mode_goes_onto_many_questions_but_replaces_none_of_their_own(cast, form):
    own = ResponseMode("not_reported", "Not stated")
    plain, having = form.ask("Plain"), form.ask("Having", response_modes=[own])
    chosen = [plain.id, having.id, form.system("cohort_label").id]
    (gained,) = apply_mode(cast.admin, NOT_REPORTED, chosen)
    assert (gained.id, gained.version) == (plain.id, 2)
    modes = [each.definition.response_modes for each in form_of(form.stage)]
    assert modes == [(NOT_REPORTED,), (own,)]


def test_purging_leaves_nothing_that_holds_on_to_the_studies(cast, form):
    group = form.ask("Groups", **BRANCHES)
    size = form.ask("Size", under=group)
    mine = form.filled_by(cast.reviewer)
    branch = mine.add(group, "A")
    mine.set(size, "1", branch=branch)
    mine.set(size, "2", branch=branch)
    purge_annotations(list(Study.objects.values_list("pk", flat=True)))
    purge_questions(cast.project.pk)
    Study.objects.all().delete()
    assert questions_of(cast.admin).version == 0
