"""What was settled is looked at again when the ground for it moves."""

from gleanery.core.errors import Code
from gleanery.core.outcomes.series import series_in
from gleanery.core.reconciliation.settling import Take
from gleanery.models.stages import Stage
from gleanery.services.annotations.completing import reopen_annotation
from gleanery.services.reconciliation.cases import case_of, comparison_of
from gleanery.services.reconciliation.queue import next_to_reconcile
from gleanery.services.reconciliation.reconciling import pair_branch
from tests.forms import BRANCHES, DECIMAL
from tests.outcomes import Extraction
from tests.reconciling import Reconciling, candidates
from tests.refusals import refused


def values(rows):
    return [[each.response.value for each in row.sources] for row in rows]


def test_a_new_partner_reopens_what_it_disagrees_with(form, pair):
    drug = form.ask("Drug", **BRANCHES)
    dose = form.ask("Dose", under=drug)
    saline, vehicle = pair[0].add(drug, "Saline"), pair[1].add(drug, "Vehicle")
    pair[0].set(dose, "1", branch=saline)
    pair[1].set(dose, "10", branch=vehicle)
    final = Reconciling(form, *pair)
    final.take("A")
    (own,) = final.sheet.answers_to(drug)
    pair_branch(*final.where, vehicle, own.id)
    assert values(final.differences) == [["Saline", "Vehicle"], ["1", "10"]]
    assert final.response(dose, own.id).value == "1"


def test_series_follow_their_cohorts_when_those_are_paired_anew(form, pair):
    form.ask_everything()
    for filling, means in zip(pair, (("10", "50"), ("51", "11")), strict=True):
        add = Extraction(form, filling)
        outcome = add.outcome("Score")
        cohorts = [add.cohort(name, outcome) for name in ("Group 1", "Group 2")]
        experiment = add.experiment("Main", *cohorts)
        for cohort, mean in zip(cohorts, means, strict=True):
            add.series(experiment, cohort, outcome, {"average": mean, "error": "1"})
    final = Reconciling(form, *pair)
    average = form.system("outcome_data_average")
    final.take("B", average)
    own = final.sheet.answers_to(form.system("cohort_label"))
    pair_branch(*final.where, cohorts[0], own[1].id)
    pair_branch(*final.where, cohorts[1], own[0].id)
    rows = [row for row in final.differences if row.question.id == average.id]
    assert values(rows) == [["10", "11"], ["50", "51"]]
    while final.differences:
        final.take("B")
    final.complete()
    found = {each.cohort_id: each.points[0].average.value for each in series_in(final.sheet)}
    assert found == {own[0].id: "11", own[1].id: "51"}


def test_a_comment_on_a_branch_does_not_settle_its_value(form, pair):
    week = form.ask("Week", optional=True, **BRANCHES, **DECIMAL)
    first, second = pair[0].add(week, "7"), pair[1].add(week, "8")
    final = Reconciling(form, *pair)
    pair_branch(*final.where, second, first)
    (own,) = final.sheet.answers
    final.set(week, comment="Ask the authors", branch=own)
    assert values(final.differences) == [["7", "8"]]


def test_settling_the_rest_as_one_candidate_keeps_no_branch_that_it_lacks(form, pair):
    drug = form.ask("Drug", **BRANCHES)
    route = form.ask("Route", under=drug, optional=True, **BRANCHES)
    routes = [each.add(route, "Oral", branch=each.add(drug, "Aspirin")) for each in pair]
    final = Reconciling(form, *pair)
    reopen_annotation(pair[0].member, form.stage.pk, 1)
    pair[0].delete(routes[0])
    final.save(Take(final.sheet.answers_to(drug)[0].id, "A", whole=True))
    assert final.open_questions == ["Route"]


def test_a_branch_that_a_candidate_deletes_is_marked_until_the_next_completing(
    cast, form, pair, client
):
    drug, note = form.ask("Drug", optional=True, **BRANCHES), form.ask("Note", optional=True)
    aspirin = pair[0].add(drug, "Aspirin")
    final = Reconciling(form, *pair)
    final.take("A")
    final.complete()
    reopen_annotation(pair[0].member, form.stage.pk, 1)
    pair[0].delete(aspirin)
    pair[0].complete()
    final.reopen()
    client.force_login(cast.admin.user)
    assert ">Changed<" in client.get(f"{cast.pages}/stages/{form.stage.pk}/reconcile/1/").text
    final.take(None)
    final.complete()
    reopen_annotation(pair[0].member, form.stage.pk, 1)
    pair[0].set(note, "Retracted")
    marked = final.case.changed_sides(comparison_of(final.case))
    assert marked == {(final.differences[0].id, 0)}


def test_a_reconciler_is_blind_again_once_the_study_has_a_place_for_them(cast, form, pair):
    form.ask("Species", optional=True)
    form.stage.reconcilers.add(cast.third)
    Reconciling(form, *pair)
    Stage.objects.filter(pk=form.stage.pk).update(annotations_wanted=3)
    with refused(Code.NOT_READY, "2 of the 3"):
        case_of(cast.third, form.stage.pk, 1)


def test_the_next_study_is_never_one_that_the_reconciler_is_annotating(cast, form, pair):
    form.filled_by(cast.admin).set(form.ask("Species", optional=True), "rat")
    for each in pair:
        each.complete()
    assert next_to_reconcile(cast.admin, form.stage.pk) is None


def test_taking_a_branch_leaves_open_what_its_other_holders_dispute(cast, form):
    drug = form.ask("Drug", optional=True, **BRANCHES)
    dose, route = form.ask("Dose", under=drug), form.ask("Route", under=drug, **BRANCHES)
    trio = candidates(form, cast.reviewer, cast.second, cast.third)
    for filling, amount in zip(trio[:2], ("1", "10"), strict=True):
        aspirin = filling.add(drug, "Aspirin")
        filling.set(dose, amount, branch=aspirin)
        filling.add(route, "Oral", branch=aspirin)
    trio[1].add(route, "Intravenous", branch=aspirin)
    final = Reconciling(form, *trio)
    final.take("A")
    assert values(final.differences) == [["1", "10"], ["Intravenous"]]
