"""A checkbox's starting state becomes an answer only once someone has been shown it."""

import pytest

from gleanery.core.errors import Code, Refusal
from gleanery.core.forms.sheet import answer_id
from gleanery.services.annotations.completing import complete_annotation
from gleanery.services.paging import Paging
from gleanery.services.reconciliation.finals import State
from gleanery.services.reconciliation.queue import list_queue
from gleanery.services.reconciliation.reconciling import complete_reconciliation
from tests.forms import BRANCHES, CHECKBOX, Form
from tests.reconciling import Reconciling, candidates
from tests.refusals import refused


@pytest.fixture
def form(cast):
    return Form(cast, studies=1)


def test_one_that_was_never_shown_stands_in_the_way_of_completing(cast, form):
    drug = form.ask("Drug", **BRANCHES)
    placebo, mine = form.ask("Placebo", under=drug, **CHECKBOX), form.filled_by(cast.reviewer)
    aspirin, saline = mine.add(drug, "Aspirin"), mine.add(drug, "Saline")
    where, shown = (cast.reviewer, form.stage.pk, 1), [(aspirin, placebo.id)]
    with pytest.raises(Refusal, match="1 thing") as refusal:
        complete_annotation(*where, shown=shown)
    (problem,) = refusal.value.facts["problems"]
    assert (problem["kind"], problem["answerId"]) == ("unseen", str(answer_id(saline, placebo.id)))
    mine.set(placebo, True, branch=saline)
    complete_annotation(*where, shown=shown)
    assert [mine.response(placebo, each).value for each in (aspirin, saline)] == [False, True]


def test_one_that_was_added_after_both_completed_is_not_what_they_agree_on(cast, form):
    form.ask("Note", optional=True)
    pair = candidates(form, cast.reviewer, cast.second)
    for each in pair:
        each.complete()
    form.ask("Blinded", **CHECKBOX)
    (listed,) = list_queue(cast.admin, form.stage.pk, State.AWAITING, Paging()).items
    assert not listed.is_unanimous
    final = Reconciling(form, *pair)
    with refused(Code.ANNOTATION_INCOMPLETE, "1 thing"):
        complete_reconciliation(*final.where, basis=final.case.basis)
