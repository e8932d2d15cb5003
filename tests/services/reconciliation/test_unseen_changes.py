"""Nobody's decision is overridden unseen, and none outlives what it was decided on."""

import pytest

from gleanery.core.errors import Code
from gleanery.core.forms.changes import SetAnswer
from gleanery.core.reconciliation.settling import Take
from gleanery.services.annotations.completing import reopen_annotation
from tests.forms import BRANCHES, options, when
from tests.reconciling import Reconciling
from tests.refusals import refused


@pytest.fixture
def species(form, pair):
    species = form.ask("Species", optional=True)
    pair[0].set(species, "rat")
    pair[1].set(species, "mouse")
    return species


def reopened(filling):
    reopen_annotation(filling.member, filling.stage.pk, filling.number)
    return filling


def test_what_one_tab_keeps_blank_another_can_neither_take_nor_type_over(form, pair, species):
    final = Reconciling(form, *pair)
    row_id = final.differences[0].id
    kept = final.take(None).revision
    for stale in (Take(row_id, "A"), SetAnswer(species.id, {"value": "rat"})):
        with refused(Code.STALE_WRITE, "no value"):
            final.save(stale)
    final.save(Take(row_id, "B", replaces=[kept]))
    assert final.response(species).value == "mouse"


def test_a_stale_keep_is_told_what_was_taken(form, pair, species):
    final = Reconciling(form, *pair)
    row_id = final.differences[0].id
    final.take("A")
    with refused(Code.STALE_WRITE, "“rat”"):
        final.save(Take(row_id, None))


def test_a_branch_that_was_left_out_comes_back_only_for_one_who_saw_that(form, pair):
    drug = form.ask("Drug", optional=True, **BRANCHES)
    aspirin = pair[0].add(drug, "Aspirin")
    final = Reconciling(form, *pair)
    stale = final.version_of(aspirin)
    final.take(None)
    for seen in (None, stale):
        with refused(Code.STALE_WRITE, "left out"):
            final.save(Take(aspirin, "A", seen=seen))
    final.save(Take(aspirin, "A", seen=final.version_of(aspirin)))
    assert [each.response.value for each in final.sheet.answers_to(drug)] == ["Aspirin"]


def test_a_take_never_copies_a_value_other_than_the_one_shown(form, pair, species):
    final = Reconciling(form, *pair)
    row_id = final.differences[0].id
    seen = final.version_of(row_id)
    reopened(pair[0]).set(species, "gerbil")
    with refused(Code.STALE_WRITE, "A: gerbil"):
        final.save(Take(row_id, "A", seen=seen))


@pytest.mark.parametrize("how", ["take", "keep", "type"])
@pytest.mark.parametrize("was_completed", [False, True])
def test_a_changed_candidate_reopens_what_was_settled(form, pair, species, how, was_completed):
    strain = form.ask("Strain")
    pair[0].set(strain, "Wistar")
    pair[1].set(strain, "Lewis")
    final = Reconciling(form, *pair)
    final.take("A", strain)
    if how == "type":
        final.set(species, "rodent")
    else:
        final.take("A" if how == "take" else None)
    settled = final.response(species)
    if was_completed:
        final.complete()
    reopened(pair[0]).set(species, "gerbil")
    pair[0].set(strain, comment="Page 2")
    pair[0].complete()
    final.reopen()
    assert (final.open_questions, final.response(species)) == (["Species"], settled)
    with refused(Code.ANNOTATION_INCOMPLETE, "1 thing"):
        final.complete()
    final.set(species, "jird")
    assert final.complete().reconciliation.is_completed


def test_a_candidate_that_comes_round_reopens_nothing_and_a_late_one_may(cast, form, pair, species):
    final = Reconciling(form, *pair)
    final.set(species, "rodent")
    reopened(pair[1]).set(species, "rodent")
    assert final.open_questions == []
    late = form.filled_by(cast.third)
    late.complete()
    assert final.open_questions == ["Species"]


def test_an_answer_that_a_candidate_brings_back_from_hiding_is_compared_again(form, pair):
    randomised = form.ask("Randomised", **options("yes", "no"))
    method = form.ask("Method", under=randomised, **when("yes"))
    for filling, said, how in zip(pair, ("yes", "no"), ("Dice", "Coin"), strict=True):
        filling.set(method, how)
        filling.set(randomised, said)
    final = Reconciling(form, *pair)
    final.take("A")
    final.take("A")
    reopened(pair[1]).set(randomised, "yes")
    assert final.open_questions == ["Method"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_branch_that_was_left_out_is_offered_again_once_it_changes(form, pair, is_deleted):
    drug = form.ask("Drug", optional=True, **BRANCHES)
    dose, aspirin = form.ask("Dose", under=drug, optional=True), pair[0].add(drug, "Aspirin")
    final = Reconciling(form, *pair)
    final.take("A" if is_deleted else None)
    for own in final.sheet.answers_to(drug):
        final.delete(own.id)
    assert final.open_questions == []
    reopened(pair[0]).set(dose, "5", branch=aspirin)
    assert final.open_questions == ["Drug"]


def test_a_taken_branch_that_its_candidate_deletes_is_asked_about_once(form, pair, species):
    drug = form.ask("Drug", optional=True, **BRANCHES)
    aspirin = pair[0].add(drug, "Aspirin")
    final = Reconciling(form, *pair)
    final.take("A")
    final.take("A")
    final.add(drug, "Ketamine")
    reopened(pair[0]).delete(aspirin)
    assert [row.own.response.value for row in final.differences] == ["Aspirin"]
    final.take(None)
    pair[0].set(species, comment="Page 2")
    assert final.open_questions == []


def test_a_comment_settles_nothing_and_is_safe_from_a_stale_tab(form, pair, species):
    final = Reconciling(form, *pair)
    final.take("A")
    reopened(pair[1]).set(species, "gerbil")
    for comment in ("Ask", "Ask the authors", "Ask the authors"):
        final.set(species, comment=comment)
        assert final.open_questions == ["Species"]
    with refused(Code.STALE_WRITE):
        final.save(Take(final.differences[0].id, "B"))
    final.set(species, "rodent")
    final.set(species, comment="They did not know")
    assert final.open_questions == []
