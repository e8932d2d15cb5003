from gleanery.services.annotations import sheets
from gleanery.services.annotations.completing import reopen_annotation
from gleanery.services.paging import Paging
from gleanery.services.reconciliation.agreement import QUESTION_AGREEMENT, question_agreement
from gleanery.services.reconciliation.finals import State, resolutions
from gleanery.services.reconciliation.queue import approve_unanimous, list_queue, queue_counts
from gleanery.services.reconciliation.reconciling import begin_reconciliation
from gleanery.services.snapshots import snapshot
from tests.calculations import assert_same_both_ways, awaited, make_every_calculation_a_job
from tests.cast import ApiClient, browser_of
from tests.forms import Form, options
from tests.growth.requests import statements
from tests.reconciling import state_of


def annotate(form, member, question, *values):
    for number, value in enumerate(values, 1):
        form.filled_by(member, number).set(question, value)
        form.filled_by(member, number).complete()


def test_where_one_is_wanted_it_stands_as_final_until_there_are_two(cast):
    form = Form(cast, annotations_wanted=1)
    species = form.ask("Species")
    annotate(form, cast.reviewer, species, "rat", "rat")
    annotate(form, cast.second, species, "rat")
    form.filled_by(cast.second, 3).set(species, "rat")
    with snapshot() as database:
        entries = resolutions(form.stage, using=database).order_by("study__number")
        assert [(each.state, each.final_id) for each in entries] == [
            ("awaiting", None),
            ("single", form.filled_by(cast.reviewer, 2).annotation.pk),
            ("annotating", None),
        ]


def test_only_studies_that_are_still_unanimous_are_approved(cast):
    form = Form(cast)
    species = form.ask("Species")
    annotate(form, cast.reviewer, species, "rat", "rat", "rat")
    annotate(form, cast.second, species, "rat", "mouse", "rat")
    listed = list_queue(cast.admin, form.stage.pk, State.AWAITING, Paging()).items
    assert [(e.differences, e.is_unanimous) for e in listed] == [(0, True), (1, False), (0, True)]
    for member in (cast.reviewer, cast.second):
        reopen_annotation(member, form.stage.pk, 3)
        form.filled_by(member, 3).set(species, "gerbil")
        form.filled_by(member, 3).complete()
    bases = {each.entry.study.number: each.basis for each in listed}
    for _ in range(2):
        approval = approve_unanimous(cast.admin, form.stage.pk, bases)
        assert (approval.approved, list(approval.refused)) == ([1], [2, 3])
    assert state_of(form)[0] == "reconciled"
    assert queue_counts(form.stage)[State.AWAITING] == 2


def test_a_page_of_the_queue_takes_the_same_few_queries_however_long(cast, monkeypatch):
    form = Form(cast, studies=5)
    species = form.ask("Species")
    annotate(form, cast.reviewer, species, *"aaaaa")
    annotate(form, cast.second, species, *"abaaa")
    begin_reconciliation(cast.admin, form.stage.pk, 3)

    def listed(size):
        with statements() as queries:
            page = list_queue(cast.admin, form.stage.pk, State.AWAITING, Paging(1, size))
        return [(each.differences, each.is_unanimous) for each in page.items], len(queries)

    whole = [(0, True), (1, False), (0, False), (0, True), (0, True)]
    assert (listed(1), listed(5)) == ((whole[:1], 11), (whole, 11))
    monkeypatch.setattr(sheets, "_ANSWERS_AHEAD", 3)
    assert listed(5)[0] == whole


def test_a_job_gives_the_same_agreement_on_questions_to_page_and_api(cast, monkeypatch):
    form = Form(cast)
    grade = form.ask("Grade", **options("a", "b"))
    annotate(form, cast.reviewer, grade, *"aab")
    annotate(form, cast.second, grade, *"abb")
    assert_same_both_ways(QUESTION_AGREEMENT, cast.admin, form.stage.pk, None)
    make_every_calculation_a_job(monkeypatch)
    api, browser = ApiClient(cast.admin), browser_of(cast.admin)
    path = f"stages/{form.stage.pk}/question-agreement"
    [found] = awaited(api, api.get(f"{cast.api}/{path}")).json()["items"]
    assert (found["questionId"], found["pairs"], found["agreeing"]) == (str(grade.id), 3, 2)
    page = awaited(browser, browser.get(f"{cast.pages}/{path}/")).text
    assert [each in page for each in ("Grade", "66.66%", "Work it out again")] == [True] * 3


def test_agreement_on_a_question_counts_every_option_and_no_pair_of_blanks(cast):
    form = Form(cast, studies=6)
    grade = form.ask("Grade", **options("a", "b", "c"))
    form.ask("Remark", optional=True)
    annotate(form, cast.reviewer, grade, *"aabbcc")
    annotate(form, cast.second, grade, *"abbbca")
    lowest, unanswered = question_agreement(cast.admin, form.stage.pk)
    assert (lowest.question_id, lowest.pairs, lowest.percent.value) == (grade.id, 6, 66.66)
    # They agree on 2/3, where chance gives (2·2 + 2·3 + 2·1) / 36 = 1/3.
    assert lowest.kappa.value == 0.5
    assert (unanswered.pairs, unanswered.percent, unanswered.kappa) == (0, None, None)
