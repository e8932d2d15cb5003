"""The overview follows a real review from its first upload to its export."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from gleanery.core.overview.tasks import Action, Task
from gleanery.services.overview import overview_for
from gleanery.services.screening.rulings import rule
from gleanery.web.overview import wording
from tests.cast import ApiClient, browser_of
from tests.forms import Form
from tests.pdfs import attach, scan
from tests.reconciling import Reconciling
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, upload, vote


def next_for(cast, member):
    """Every link that the page offers must open."""
    client = browser_of(member)
    for prompt in client.get(f"{cast.pages}/").context["prompts"]:
        assert client.get(prompt.url, follow=True).status_code == 200
    return next(iter(overview_for(member).guidance.tasks), None)


def test_an_admin_is_led_through_a_whole_review(cast):
    admin, pair = cast.admin, (cast.admin, cast.reviewer)
    assert next_for(cast, admin) == Task(Action.UPLOAD_SEARCH)
    upload(admin, "TY  - JOUR\nTI  - The only study\nER  - \n")
    assert overview_for(admin).guidance.tasks[-1] == Task(Action.AWAIT_IMPORT)
    run_jobs()
    assert next_for(cast, admin) == Task(Action.ADD_SCREENING_STAGE)

    titles = screening_stage(admin, inclusion_criteria="Trials", reconciler_ids=[admin.pk])
    assert next_for(cast, admin) == Task(Action.SCREEN, titles.pk, 1)
    vote(titles, 1, (admin, INCLUDE))
    assert next_for(cast, admin) == Task(Action.AWAIT_SCREENING, titles.pk, 1)
    vote(titles, 1, (cast.reviewer, EXCLUDE))
    assert next_for(cast, cast.reviewer) is None
    assert next_for(cast, admin) == Task(Action.SETTLE_CONFLICTS, titles.pk, 1)
    rule(admin, titles.pk, 1, INCLUDE)
    assert next_for(cast, admin) == Task(Action.ADD_FULL_TEXT_STAGE, count=1)

    reports = screening_stage(admin, name="Full text", fed_by_id=titles.pk)
    run_jobs()
    assert next_for(cast, admin) == Task(Action.FIND_PDFS, reports.pk)
    attach(admin, 1, scan())
    assert next_for(cast, admin) == Task(Action.WRITE_CRITERIA, reports.pk)
    vote(reports, 1, *((each, INCLUDE) for each in pair))
    assert next_for(cast, admin) == Task(Action.ADD_ANNOTATION_STAGE)

    form = Form(cast, 0, fed_by_id=reports.pk, data_extraction=False, reconciler_ids=[admin.pk])
    run_jobs()
    assert next_for(cast, admin) == Task(Action.ADD_QUESTIONS, form.stage.pk)
    question = form.ask("Species")
    assert next_for(cast, cast.reviewer) == Task(Action.ANNOTATE, form.stage.pk, 1)
    fillings = [form.filled_by(each) for each in pair]
    for filling in fillings:
        filling.set(question, "Rat")
    reconciling = Reconciling(form, *fillings)
    assert next_for(cast, admin) == Task(Action.RECONCILE, form.stage.pk, 1)
    reconciling.complete()
    assert next_for(cast, admin) == Task(Action.EXPORT)
    steps = ApiClient(admin).get(f"{cast.api}/overview").json()["steps"]
    assert [each["state"] for each in steps] == ["done"] * 9 + ["open"]


def test_a_search_that_imported_nothing_keeps_its_step_open(cast):
    add_studies(cast.admin, 1)
    upload(cast.admin, "Not a search at all", name="notes.txt")
    run_jobs()
    assert next_for(cast, cast.admin) == Task(Action.MEND_SEARCHES, count=1)


def test_the_api_gives_a_reviewer_their_own_tasks_only(cast):
    add_studies(cast.admin, 3)
    stage = screening_stage(cast.admin)
    assert ApiClient(cast.reviewer).get(f"{cast.api}/overview").json() == {
        "tasks": [{"action": "screen", "stageId": stage.pk, "count": 3, "isWaiting": False}],
        "steps": [],
    }


def test_every_task_has_its_words():
    assert set(wording.TASKS) == set(Action)


def test_more_studies_and_work_cost_no_more_queries(cast, django_assert_num_queries):
    add_studies(cast.admin, 2)
    titles = screening_stage(cast.admin)
    screening_stage(cast.admin, name="Full text", fed_by_id=titles.pk)
    Form(cast, 0, fed_by_id=titles.pk, reconciler_ids=[cast.admin.pk]).ask("Species")
    run_jobs()
    overview_for(cast.admin)  # The first reading also loads the form.
    with CaptureQueriesContext(connection) as small:
        overview_for(cast.admin)
    count = len(small)
    add_studies(cast.admin, 30)
    for number in range(1, 6):
        vote(titles, number, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    with django_assert_num_queries(count):
        overview_for(cast.admin)
