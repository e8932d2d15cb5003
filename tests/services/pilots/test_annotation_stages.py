"""Pilots and allocation where studies are annotated."""

import pytest

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Code
from gleanery.services.allocation.editing import allocate, choose_workers
from gleanery.services.annotations.completing import complete_annotation
from gleanery.services.annotations.progress import annotation_progress
from gleanery.services.annotations.queue import next_study, put_off
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.reconciliation.agreement import QUESTION_AGREEMENT, question_agreement
from gleanery.services.reconciliation.cases import case_of
from gleanery.services.reconciliation.finals import resolutions
from tests.forms import Form
from tests.refusals import refused


@pytest.fixture
def form(cast):
    form = Form(cast, studies=4)
    form.species = form.ask("Species")
    return form


def annotate_all(member, form, most=9):
    """The numbers served, which must be as many as were said to be available."""
    form.stage.refresh_from_db()
    available, numbers = annotation_progress(member, form.stage).available, []
    while len(numbers) < most and (study := next_study(member, form.stage.pk)):
        form.filled_by(member, study.number).set(form.species, "Rat")
        complete_annotation(member, form.stage.pk, study.number)
        numbers.append(study.number)
    assert len(numbers) == min(available, most)
    return sorted(numbers)


def pairs_seen_by(member, form):
    return sum(each.pairs for each in QUESTION_AGREEMENT.ask(member, form.stage.pk, 1).result)


def test_everyone_annotates_a_pilot_blind_before_it_awaits_a_reconciler(cast, form):
    start_pilot(cast.admin, form.stage.pk, numbers=[2])
    for member in (cast.reviewer, cast.second, cast.third):
        assert annotate_all(member, form, most=1) == [2]
    assert resolutions(form.stage).get().state == "annotating"
    with refused(Code.NOT_READY, "Annotate it first"):
        case_of(cast.admin, form.stage.pk, 2)
    assert (pairs_seen_by(cast.reviewer, form), pairs_seen_by(cast.admin, form)) == (3, 0)
    assert [each.pairs for each in question_agreement(cast.admin, form.stage.pk)] in ([], [0])
    end_pilot(cast.admin, form.stage.pk, 1)
    assert resolutions(form.stage).get().state == "awaiting"
    assert pairs_seen_by(cast.admin, form) == 3
    assert annotate_all(cast.owner, form) == [1, 3, 4]


def test_allocation_holds_for_serving_saving_and_putting_off(cast, form):
    stage_id = form.stage.pk
    choose_workers(cast.admin, stage_id, [])
    allocate(cast.admin, stage_id, cast.reviewer.pk, Terms(Kind.NAMED), [1, 2, 3])
    allocate(cast.admin, stage_id, cast.second.pk, Terms(Kind.PERCENT, 50))
    assert annotate_all(cast.third, form) == []
    for member, number in ((cast.third, 4), (cast.reviewer, 4), (cast.second, 1)):
        with refused(Code.NOT_ALLOCATED):
            form.filled_by(member, number).set(form.species, "Rat")
        with refused(Code.NOT_ALLOCATED):
            put_off(member, stage_id, number)
    assert annotate_all(cast.second, form) == [4]
    assert annotate_all(cast.reviewer, form) == [1, 2, 3]
    assert len(annotate_all(cast.second, form)) == 1
