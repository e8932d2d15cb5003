"""Saving answers: once, never over unseen work, and reading little."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.changes import AddBranch, DeleteBranch, SetAnswer
from gleanery.core.forms.whole_form import Submitted
from gleanery.models.events import Event
from gleanery.models.forms.annotations import Annotation, Answer, PastAnswer
from gleanery.services.annotations import sheets
from gleanery.services.annotations.completing import reopen_annotation
from gleanery.services.annotations.saving import save_whole_form
from gleanery.services.questions.arranging import retire_question
from gleanery.services.questions.assignment import assign_questions
from tests.forms import (
    BRANCHES,
    CHECKBOX,
    INTEGER,
    NOT_REPORTED,
    Filling,
    options,
    refers_to,
    when,
)
from tests.races import at_once
from tests.refusals import refused
from tests.reviews import annotation_stage


def setting(question, value, *replaces, branch=None):
    return SetAnswer(question.id, {"value": value}, branch, replaces)


def save_form(mine, *answers):
    version = mine.annotation.version
    save_whole_form(mine.member, mine.stage.pk, mine.number, answers, expected_version=version)


def test_a_late_retry_changes_nothing_and_its_id_serves_nothing_else(form, mine):
    question, first = form.ask("Species"), uuid4()
    mine.save(setting(question, "Rat"), operation_id=first)
    mine.set(question, "Mouse")
    mine.save(setting(question, "Rat"), operation_id=first)
    assert mine.response(question).value == "Mouse"
    assert list(PastAnswer.objects.values_list("value", flat=True)) == ["Rat"]
    with refused(Code.OPERATION_REUSED):
        mine.save(setting(question, "Pig"), operation_id=first)


def test_a_stale_tab_is_refused_with_what_is_there(form, mine):
    question = form.ask("Species")
    seen = mine.set(question, "Rat").revision
    newer = mine.set(question, "Mouse").revision
    with refused(Code.STALE_WRITE, "Mouse") as caught:
        mine.save(setting(question, "Pig", seen))
    assert caught.value.facts["current"]["revision"] == str(newer)
    assert mine.response(question).value == "Mouse"


def test_a_queued_edit_is_taken_even_if_the_one_before_it_was_refused(form, mine):
    count, invalid = form.ask("Count", **INTEGER), uuid4()
    seen = mine.set(count, "1").revision
    with refused(Code.INVALID_ANSWER):
        mine.save(setting(count, "1x", seen), operation_id=invalid)
    mine.save(setting(count, "12", seen, invalid))
    assert mine.response(count).value == "12"


def test_a_branch_that_was_changed_unseen_is_not_deleted(form, mine):
    group = form.ask("Groups", **BRANCHES)
    size, branch = form.ask("Size", under=group), mine.add(group, "A")
    seen = mine.answer(group, branch).revisions
    mine.set(size, "8", branch=branch)
    with refused(Code.STALE_WRITE):
        mine.save(DeleteBranch(branch, seen))
    mine.delete(branch)
    assert set(PastAnswer.objects.values_list("value", "ending")) == {
        ("A", "deleted"),
        ("8", "deleted"),
    }
    with refused(Code.STALE_WRITE):
        mine.save(setting(size, "9", branch=branch))


def test_of_two_tabs_that_answer_at_once_one_is_refused(form, mine):
    question = form.ask("Species")
    outcomes = at_once(*(lambda v=value: mine.save(setting(question, v)) for value in "AB"))
    assert sorted(isinstance(each, Refusal) for each in outcomes) == [False, True]
    assert (Annotation.objects.count(), Answer.objects.count()) == (1, 1)


def test_one_operation_sent_twice_at_once_adds_one_branch(form, mine):
    change, operation_id = AddBranch(uuid4(), form.ask("Groups", **BRANCHES).id), uuid4()
    outcomes = at_once(*[lambda: mine.save(change, operation_id=operation_id)] * 2)
    assert [each.revision for each in outcomes] == [operation_id] * 2
    assert Answer.objects.count() == 1


def test_a_reference_and_the_deletion_of_its_target_never_both_succeed(form, mine):
    group = form.ask("Groups", **BRANCHES)
    link, branch = form.ask("Control", **refers_to(group)), mine.add(group, "A")
    outcomes = at_once(lambda: mine.set(link, str(branch)), lambda: mine.delete(branch))
    assert sorted(isinstance(each, Refusal) for each in outcomes) == [False, True]


def test_many_cells_are_saved_together_or_not_at_all(form, mine):
    a, b, c = (form.ask(text, **INTEGER) for text in "ABC")
    with refused(Code.INVALID_ANSWER) as caught:
        mine.save(setting(a, "x"), setting(b, "2"), setting(c, "y"))
    assert [each["index"] for each in caught.value.facts["changes"]] == [0, 2]
    assert not Annotation.objects.exists()


def test_nobody_reaches_into_another_members_branch(cast, form, mine):
    group = form.ask("Groups", **BRANCHES)
    link, theirs = form.ask("Control", **refers_to(group)), form.filled_by(cast.second)
    branch = theirs.add(group, "Secret")
    mine.add(group, "Mine")
    for change in (
        setting(group, "Taken", branch=branch),
        setting(link, str(branch)),
        DeleteBranch(branch),
        AddBranch(branch, group.id),
    ):
        with pytest.raises(Refusal) as caught:
            mine.save(change)
        assert "Secret" not in str(caught.value.as_problem())
    assert theirs.response(group, branch).value == "Secret"


def test_each_stage_has_its_own_answers_to_a_shared_question(cast, form, mine):
    question, later = form.ask("Species"), annotation_stage(cast.admin, name="Later")
    assign_questions(cast.admin, later.pk, [question.id])
    mine.set(question, "Rat")
    Filling(cast.reviewer, later, 1).set(question, "Mouse")
    assert mine.response(question).value == "Rat"


def test_a_save_is_checked_against_the_current_version_and_stamped_with_it(cast, form, mine):
    species = form.ask("Species", **options("rat", "pig"))
    form.edit(species, **options("rat"))
    with refused(Code.INVALID_ANSWER):
        mine.set(species, "pig")
    mine.set(species, "rat")
    assert mine.answer(species).definition_version == 2
    retire_question(cast.admin, species.id)
    with refused(Code.INVALID_ANSWER, "no longer"):
        mine.save(setting(species, None))


def test_a_duplicate_has_the_hidden_answers_and_refers_to_its_own_branches(form, mine):
    top = form.ask("Protocols", response_modes=[NOT_REPORTED], **BRANCHES)
    step = form.ask("Steps", under=top, **BRANCHES)
    first = form.ask("First", under=top, **refers_to(step))
    original = mine.add(top, "A")
    mine.set(first, str(mine.add(step, "Wash", branch=original)), branch=original)
    mine.set(top, mode_id="not_reported", branch=original)
    copy = mine.duplicate(original)
    (copied_step,) = mine.sheet.under(mine.answer(top, copy), step)
    assert (copied_step.response.value, mine.response(first, copy).value) == (
        "Wash",
        str(copied_step.id),
    )


def test_completing_stores_untouched_checkboxes_that_are_asked_and_then_closes_the_form(form, mine):
    blind = form.ask("Blind", **CHECKBOX)
    hidden = form.ask("Throughout", under=blind, **CHECKBOX, **when(True))
    mine.complete()
    assert (mine.response(blind).value, mine.answer(hidden)) == (False, None)
    with refused(Code.ANNOTATION_COMPLETED):
        mine.set(blind, True)
    reopen_annotation(mine.member, form.stage.pk, 1)
    mine.set(blind, True)
    kinds = Event.objects.filter(study__number=1, stage=form.stage).values_list("kind", flat=True)
    assert list(kinds.exclude(kind="answers.saved").order_by("pk")) == [
        f"annotation.{verb}" for verb in ("started", "completed", "reopened")
    ]


def test_a_refusal_to_complete_says_where_each_gap_is(form, mine):
    form.ask_everything()
    cohort = mine.add(form.system("cohort_label"), "Sham")
    with refused(Code.ANNOTATION_INCOMPLETE) as caught:
        mine.complete()
    assert [(p["place"], p["branchId"]) for p in caught.value.facts["problems"]] == [
        ("Cohort 1: Sham › Outcomes", str(cohort)),
        ("Cohort 1: Sham › Number of animals", str(cohort)),
    ]


def test_a_unit_that_cohorts_use_is_refused_with_the_list_of_them(form, mine):
    form.ask_everything()
    drug = mine.add(form.system("treatment_label"), "Drug")
    mine.add(form.system("cohort_label"), "Sham")
    treated = mine.add(form.system("cohort_label"), "Treated")
    mine.set(form.system("cohort_treatments"), [str(drug)], branch=treated)
    with refused(Code.IN_USE, "Cohort 2: Treated › Treatments"):
        mine.delete(drug)


def test_an_annotation_stops_growing_at_its_limit(form, mine, monkeypatch):
    monkeypatch.setattr(limits, "ANNOTATION_ANSWERS", 2)
    group = form.ask("Groups", **BRANCHES)
    first, _ = mine.add(group), mine.add(group)
    with refused(Code.LIMIT_EXCEEDED):
        mine.duplicate(first)
    mine.delete(first)
    mine.add(group)


def test_a_whole_form_clears_what_it_omits_but_never_what_is_suppressed(form, mine):
    top, other = form.ask("Top", response_modes=[NOT_REPORTED]), form.ask("Other")
    below, group = form.ask("Below", under=top), form.ask("Groups", under=top, **BRANCHES)
    mine.set(below, "Kept")
    mine.set(other, "Dropped")
    branch = mine.add(group, "Kept too")

    suppressing = Submitted(top.id, {"mode_id": "not_reported"})
    save_form(mine, suppressing)
    save_form(mine, suppressing)
    save_form(mine, Submitted(top.id, {"value": "Back"}))
    values = [mine.response(*at).value for at in ((below,), (group, branch), (other,))]
    assert values == ["Kept", "Kept too", None]

    save_form(mine, Submitted(top.id))
    assert (mine.response(below).value, mine.answer(group, branch)) == (None, None)


def test_a_whole_form_takes_its_answers_in_any_order_under_the_annotations_version(form, mine):
    link_first = form.ask("Note")
    group = form.ask("Groups", **BRANCHES)
    size, link = form.ask("Size", under=group), form.ask("Of", link_first, **refers_to(group))
    branch = uuid4()
    answers = [
        Submitted(size.id, {"value": "8"}, branch),
        Submitted(link.id, {"value": str(branch)}),
        Submitted(group.id, {"value": "A"}, id=branch),
    ]
    save_form(mine, *answers)
    assert (mine.response(size, branch).value, mine.response(link).value) == ("8", str(branch))
    with refused(Code.STALE_WRITE):
        save_whole_form(mine.member, form.stage.pk, 1, [], expected_version=0)


def test_a_save_reads_no_more_of_a_large_annotation_than_of_a_small_one(form, mine, monkeypatch):
    form.ask_everything()
    label, size = form.system("cohort_label"), form.system("cohort_number_of_animals")
    cohort = mine.add(label, "First")
    mine.set(size, "1", branch=cohort)
    node, read = sheets._node, []

    def cost(value):
        change = setting(size, value, *mine.answer(size, cohort).revisions, branch=cohort)
        read.clear()
        with CaptureQueriesContext(connection) as queries:
            mine.save(change)
        return len(queries), len(read)

    monkeypatch.setattr(sheets, "_node", lambda row: read.append(row) or node(row))
    small = cost("2")
    mine.save(*(AddBranch(uuid4(), label.id) for _ in range(100)))
    assert cost("3") == small
