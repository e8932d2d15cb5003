from uuid import uuid4

from gleanery.core.errors import Code
from gleanery.core.forms.definitions import CheckboxDefault, MetadataField
from gleanery.core.forms.impact import Handling, Treatment
from gleanery.core.forms.responses import Response
from gleanery.core.outcomes.series import series_in
from gleanery.core.reconciliation.settling import Take
from gleanery.services.annotations.completing import reopen_annotation
from gleanery.services.reconciliation import reconciling
from gleanery.services.reconciliation.cases import case_of
from tests.forms import BRANCHES, CHECKBOX, LIST, UNCLEAR, options, refers_to, when
from tests.outcomes import Extraction
from tests.reconciling import Reconciling, state_of
from tests.refusals import refused


def each_sets(pair, question, *values):
    for filling, value in zip(pair, values, strict=True):
        filling.set(question, value)


def branches(filling, question, child):
    found = filling.sheet.answers_to(question)
    return [(each.response.value, filling.response(child, each.id).value) for each in found]


def add_branches(filling, question, child, **values):
    ids = [filling.add(question, label) for label in values]
    for branch, value in zip(ids, values.values(), strict=True):
        filling.set(child, value, branch=branch)
    return ids


def test_what_all_agree_on_is_filled_in_with_every_comment(form, pair):
    sexes, species = form.ask("Sexes", **LIST), form.ask("Species")
    pair[0].set(sexes, ["male", "female"], comment="Page 2")
    pair[1].set(sexes, ["female", "male"], comment="Table 1")
    each_sets(pair, species, "rat", "mouse")
    final = Reconciling(form, *pair)
    assert final.response(sexes) == Response(("male", "female"), comment="Page 2\nTable 1")
    assert (final.answer(species), final.open_questions) == (None, ["Species"])


def test_taking_copies_mode_reason_and_metadata_and_alters_no_candidate(form, pair):
    dose = form.ask(
        "Dose", response_modes=[UNCLEAR], metadata_fields=[MetadataField("page", "Page")]
    )
    pair[0].set(dose, "3")
    pair[1].set(dose, mode_id="unclear", metadata={"_reason": "Two given", "page": "4"})
    final = Reconciling(form, *pair)
    before = [each.sheet.answers for each in pair]
    final.take("B")
    final.complete()
    assert final.response(dose) == pair[1].response(dose)
    assert [each.sheet.answers for each in pair] == before
    assert state_of(form) == ("reconciled", final.annotation.pk)


def test_no_difference_is_passed_over_though_the_form_would_allow_a_blank(form, pair):
    note = form.ask("Note", optional=True)
    blind = form.ask("Blinded", default_checkbox_status=CheckboxDefault.UNCHECKED, **CHECKBOX)
    pair[0].set(note, "Retracted")
    pair[0].set(blind, True)
    final = Reconciling(form, *pair)
    final.set(note, comment="Only a remark")
    with refused(Code.ANNOTATION_INCOMPLETE, "2 things"):
        final.complete()
    final.take(None)
    final.take("B")
    final.complete()
    assert (final.response(note).value, final.response(blind).value) == (None, False)


def test_what_only_one_was_asked_opens_once_the_answer_above_is_taken(form, pair):
    randomised = form.ask("Randomised", **options("yes", "no"))
    method = form.ask("Method", under=randomised, **when("yes"))
    each_sets(pair, method, "Dice", "Hidden by now")
    each_sets(pair, randomised, "yes", "no")
    final = Reconciling(form, *pair)
    assert final.open_questions == ["Randomised"]
    final.take("A")
    assert final.open_questions == ["Method"]
    with refused(Code.INVALID_ANSWER, "B has no answer"):
        final.take("B")


def test_branches_are_matched_by_label_and_content_in_any_order(form, pair):
    drug = form.ask("Drug", **BRANCHES)
    dose = form.ask("Dose", under=drug)
    add_branches(pair[0], drug, dose, Aspirin="1", Baclofen="2", Saline="0")
    add_branches(pair[1], drug, dose, Ketamine="9", baclofen="2", Aspirin="5")
    final = Reconciling(form, *pair)
    sources = [[each.response.value for each in row.sources] for row in final.differences]
    assert sources == [["1", "5"], ["Baclofen", "baclofen"], ["Saline"], ["Ketamine"]]
    for candidate in ("B", "A", None, "B"):
        final.take(candidate)
    final.complete()
    assert branches(final, drug, dose) == [("Aspirin", "5"), ("Baclofen", "2"), ("Ketamine", "9")]


def test_branches_can_be_paired_and_parted(form, pair):
    drug = form.ask("Drug", **BRANCHES)
    dose = form.ask("Dose", under=drug)
    (saline,) = add_branches(pair[0], drug, dose, Saline="0")
    (vehicle,) = add_branches(pair[1], drug, dose, Vehicle="0")
    final = Reconciling(form, *pair)
    assert final.open_questions == ["Drug", "Drug"]
    reconciling.pair_branch(*final.where, vehicle, saline)
    assert (branches(final, drug, dose), final.open_questions) == ([(None, "0")], ["Drug"])
    with refused(Code.STALE_WRITE):
        reconciling.pair_branch(*final.where, vehicle, None, replaces=vehicle)
    reconciling.pair_branch(*final.where, vehicle, None)
    assert [[each.id for each in row.sources] for row in final.differences] == [[saline], [vehicle]]


def test_a_reference_brings_its_branch_and_a_deleted_branch_can_come_back(form, pair):
    drug = form.ask("Drug", optional=True, **BRANCHES)
    dose, best = form.ask("Dose", under=drug), form.ask("Best", optional=True, **refers_to(drug))
    (aspirin,) = add_branches(pair[0], drug, dose, Aspirin="1")
    pair[0].set(best, str(aspirin))
    final = Reconciling(form, *pair)
    final.take("A", best)
    (copy,) = final.sheet.answers_to(drug)
    assert (final.response(best).value, final.open_questions) == (str(copy.id), [])
    final.set(best, None)
    final.delete(copy.id)
    assert final.open_questions == ["Best"]
    final.save(Take(aspirin, "A", seen=final.version_of(aspirin)))
    assert branches(final, drug, dose) == [("Aspirin", "1")]


def test_outcome_data_is_matched_through_its_units_and_by_time(form, pair):
    form.ask_everything()
    points = [{"time": time, "average": f"{time}0", "error": "1"} for time in "123"]
    other = [{**points[1], "average": "25"}, points[0]]
    for filling, names, sham in zip(pair, ("Sham Drug", "Drug Sham"), (points, other), strict=True):
        add = Extraction(form, filling)
        outcome = add.outcome("Score")
        cohorts = {name: add.cohort(name, outcome) for name in names.split()}
        experiment = add.experiment(names, *cohorts.values())
        for name, cohort in cohorts.items():
            add.series(experiment, cohort, outcome, *(sham if name == "Sham" else points[:1]))
    final = Reconciling(form, *pair)
    assert final.open_questions == ["Experiment label", "Average", "Time"]
    final.take("B", form.system("outcome_data_average"))
    final.take("A", whole=True)
    final.complete()
    sheet = final.sheet
    assert {
        sheet.answers[each.cohort_id].response.value: [p.average.value for p in each.points]
        for each in series_in(sheet)
    } == {"Sham": ["10", "25", "30"], "Drug": ["10"]}


def test_a_take_has_one_effect_and_never_overwrites_unseen(form, pair):
    species = form.ask("Species")
    each_sets(pair, species, "rat", "mouse")
    final, operation_id = Reconciling(form, *pair), uuid4()
    row_id = final.differences[0].id
    final.save(Take(row_id, "A"), operation_id=operation_id)
    final.set(species, "gerbil")
    final.save(Take(row_id, "A"), operation_id=operation_id)
    with refused(Code.STALE_WRITE):
        final.save(Take(row_id, "B", replaces=[operation_id]))
    assert final.response(species).value == "gerbil"


def test_a_candidate_that_changes_flags_the_reconciliation_which_stands(form, pair):
    species = form.ask("Species")
    each_sets(pair, species, "rat", "rat")
    final = Reconciling(form, *pair)
    basis = final.complete().basis
    reopen_annotation(pair[1].member, form.stage.pk, 1)
    assert state_of(form)[0] == "reconciled"
    pair[1].set(species, "mouse")
    assert (state_of(form), final.case.changed) == (("flagged", final.annotation.pk), ["B"])
    final.reopen()
    with refused(Code.NOT_READY):
        final.complete()
    pair[1].complete()
    assert (state_of(form), final.open_questions) == (("awaiting", None), ["Species"])
    final.take("A")
    with refused(Code.STALE_WRITE):
        reconciling.complete_reconciliation(*final.where, basis=basis)
    final.complete()
    assert state_of(form)[0] == "reconciled"


def test_a_late_annotation_flags_it_and_becomes_candidate_c(cast, form, pair):
    species, late = form.ask("Species"), form.filled_by(cast.third)
    each_sets([*pair, late], species, "rat", "rat", "mouse")
    final = Reconciling(form, *pair)
    final.complete()
    late.complete()
    assert (state_of(form)[0], final.case.changed) == ("flagged", ["C"])
    assert final.annotation.entry.takers == {cast.reviewer.pk, cast.second.pk, cast.third.pk}


def test_a_reconciler_stays_blind_while_they_may_still_annotate(cast, form, pair):
    species, own = form.ask("Species"), form.filled_by(cast.admin)
    each_sets(pair, species, "rat", "rat")
    pair[0].complete()
    with refused(Code.NOT_READY, "1 of the 2"):
        case_of(cast.admin, form.stage.pk, 1)
    pair[1].complete()
    own.set(species, "mouse")
    with refused(Code.NOT_READY, "your own"):
        case_of(cast.admin, form.stage.pk, 1)


def test_a_question_that_is_asked_again_reopens_the_reconciliation_too(cast, form, pair):
    age = form.ask("Age")
    each_sets(pair, age, "12", "12")
    final = Reconciling(form, *pair)
    final.complete()
    form.edit(age, text="Age in days", reworded=True, handling=Handling(Treatment.ASK_AGAIN))
    assert state_of(form) == ("annotating", None)
    assert final.annotation.entry.takers == {cast.reviewer.pk, cast.second.pk}
    for filling in pair:
        filling.set(age, "84")
        filling.complete()
    final.take("A")
    final.complete()
    assert (state_of(form)[0], final.response(age).value) == ("reconciled", "84")
