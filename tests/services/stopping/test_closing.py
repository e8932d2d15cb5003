from itertools import cycle
from uuid import uuid4

import pytest

from gleanery.core.errors import Code
from gleanery.core.screening.rule import Left, Preset, Status
from gleanery.core.stopping.history import Aim
from gleanery.services.duplicates.merging import part_study
from gleanery.services.paging import Paging
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.ranking.prioritising import prioritise
from gleanery.services.screening.decisions import decide, undo_decision
from gleanery.services.screening.serving import next_studies, skip_study
from gleanery.services.stages.editing import update_stage
from gleanery.services.stages.pools import pool_of
from gleanery.services.statistics.progress import progress_in
from gleanery.services.stopping import closing
from gleanery.services.stopping.assessing import assess
from gleanery.services.stopping.closing import close_stage, reopen_stage
from gleanery.services.stopping.histories import reading_of
from gleanery.services.studies.browsing import list_studies
from gleanery.services.studies.selection import Selection
from tests.cast import ApiClient
from tests.duplicates import merge
from tests.exports import pick, read_table
from tests.imports import FINAL, applied, imported, outside, previewed
from tests.ranking import add_papers, close, run_rankings, screen
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, screening_stage, vote


@pytest.fixture
def stage(cast):
    """Study 1 is included, and study 2 has one decision of two."""
    add_papers(cast.owner, 6)
    stage = screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    vote(stage, 2, (cast.reviewer, EXCLUDE))
    return stage


def having(cast, stage, status):
    page = list_studies(cast.owner, Selection(stage_id=stage.pk, status=status), Paging())
    assert all(view.screening[0].status is status for view in page.items)
    return [view.study.number for view in page.items]


def test_a_prioritised_stage_meets_the_test_and_is_closed_on_it(cast):
    add_papers(cast.owner, 60)
    stage = screening_stage(cast.owner, Preset.SINGLE, include_keywords=["voles"])
    prioritise(cast.owner, stage.pk, enabled=True)
    run_rankings()
    screen(cast.reviewer, stage, 46)
    api, url = ApiClient(cast.admin), f"{cast.api}/stages/{stage.pk}"
    assert not api.get(f"{url}/stopping").json()["evidence"]["isMet"]
    aim = {"recallTarget": 80, "confidence": 90}
    found = api.get(f"{url}/stopping", aim).json()
    assert found["sentence"] == (
        "Screening may stop: you can be 90% confident that at least 80% of the relevant studies "
        "have been found (p = 0.063)."
    )
    assert found["curve"][-2:] == [{"screened": 6, "included": 6}, {"screened": 46, "included": 6}]

    screen(cast.reviewer, stage, 1)
    request = {**aim, "preview": found["token"], "operationId": str(uuid4())}
    closure = api.post(f"{url}/closures", request).json()
    assert api.post(f"{url}/closures", request).json() == closure
    assert api.get(f"{url}/closures").json()["items"] == [closure]
    assert closure == {
        **aim,
        "closedById": cast.admin.pk,
        "closedAt": closure["closedAt"],
        "reopenedById": None,
        "reopenedAt": None,
        "pValue": pytest.approx(13 * 12 / (54 * 53)),
        "isMet": True,
        "pool": 60,
        "included": 6,
        "excluded": 41,
        "unsettled": 0,
        "notScreened": 13,
    }
    listed = api.get(f"{cast.api}/studies", {"stageId": stage.pk, "status": "not_screened"}).json()
    assert [each["screening"][0]["status"] for each in listed["items"]] == ["not_screened"] * 13


def test_closing_writes_no_row_for_the_rest_and_begun_studies_can_be_finished(cast, stage):
    later = screening_stage(cast.owner, name="Later", fed_by_id=stage.pk)
    closure = close(cast.owner, stage)
    assert (closure.is_met, closure.unsettled, closure.not_screened) == (False, 1, 4)
    assert stage.entries.count() == 2
    assert screen(cast.second, stage, 9) == [2]
    assert having(cast, stage, Left.NOT_SCREENED) == [3, 4, 5, 6]
    assert (having(cast, stage, Status.UNSCREENED), pool_of(later).count()) == ([], 1)
    with refused(Code.STAGE_CLOSED):
        decide(cast.owner, stage.pk, 3, EXCLUDE)
    with refused(Code.STAGE_CLOSED):
        start_pilot(cast.owner, stage.pk, size=1)
    assert_served(cast.owner)


def test_a_decision_on_its_way_is_taken_and_an_undo_gives_the_study_back(cast, stage):
    [study] = next_studies(cast.reviewer, stage.pk).studies
    close(cast.owner, stage)
    decision = decide(cast.reviewer, stage.pk, study.number, EXCLUDE)
    undo_decision(cast.reviewer, stage.pk, study.number, replaces=decision.operation_id)
    assert screen(cast.reviewer, stage, 9) == [study.number]
    assert_served(cast.owner)


def test_later_studies_are_screened_and_reopening_serves_the_rest(cast, stage):
    close(cast.owner, stage)
    add_papers(cast.owner, 2)
    totals = progress_in(cast.owner, stage.pk).totals
    assert (totals.not_screened, totals.unscreened) == (4, 2)
    assert sorted(screen(cast.reviewer, stage, 9)) == [7, 8]
    reopen_stage(cast.admin, stage.pk)
    assert assess(cast.owner, stage.pk, Aim()).evidence.sampled == 0
    assert sorted(screen(cast.reviewer, stage, 9)) == [3, 4, 5, 6]
    assert stage.closures.get().reopened_by == cast.admin


@pytest.mark.parametrize("is_dealt", [False, True])
def test_a_study_that_comes_back_from_a_merge_is_served_in_a_closed_stage(cast, stage, is_dealt):
    if is_dealt:
        next_studies(cast.admin, stage.pk)
    merge(cast.owner, 1, 3)
    closure = close(cast.owner, stage)
    part_study(cast.owner, 3)
    assert progress_in(cast.owner, stage.pk).totals.not_screened == closure.not_screened == 3
    assert_served(cast.owner)
    assert screen(cast.reviewer, stage, 9) == [3]


def test_a_closed_stage_takes_no_import_of_decisions(cast, stage):
    batch = previewed(cast.admin, stage, "study,Al\n3,1\n", {"Al": outside("Al")})
    close(cast.owner, stage)
    with refused(Code.STAGE_CLOSED):
        applied(cast.admin, batch)
    assert having(cast, stage, Left.NOT_SCREENED) == [3, 4, 5, 6]


def test_imported_final_verdicts_are_learnt_from_and_found_but_are_no_sample(cast):
    add_papers(cast.owner, 60)
    stage = screening_stage(cast.owner)
    imported(cast.admin, stage, "study,Team\n10,1\n20,1\n1,0\n2,0\n3,0\n", {"Team": FINAL})
    order = prioritise(cast.owner, stage.pk, enabled=True)
    run_rankings()
    order.current.refresh_from_db()
    evidence = assess(cast.owner, stage.pk, Aim()).evidence
    counts = (order.current.learnt_from, evidence.included, evidence.excluded, evidence.sampled)
    assert counts == (5, 2, 3, 0)
    assert sorted(screen(cast.reviewer, stage, 4)) == [30, 40, 50, 60]


def overtake(monkeypatch, change):
    """Makes the change after each reading, before closing takes the lock. Returns the readings."""
    readings = []

    def overtaken(*arguments):
        readings.append(reading_of(*arguments))
        change()
        return readings[-1]

    monkeypatch.setattr(closing, "reading_of", overtaken)
    return readings


def test_closing_catches_up_on_a_decision_without_reading_again(cast, stage, monkeypatch):
    readings = overtake(monkeypatch, lambda: vote(stage, 3, (cast.reviewer, EXCLUDE)))
    assert (close(cast.owner, stage).not_screened, len(readings)) == (3, 1)


def test_closing_gives_up_rather_than_read_under_the_lock(cast, stage, monkeypatch):
    switches = cycle([True, False])
    overtake(monkeypatch, lambda: prioritise(cast.owner, stage.pk, enabled=next(switches)))
    with refused(Code.IN_USE):
        close(cast.owner, stage)
    assert not stage.closures.exists()


def test_exports_name_the_rest_as_not_screened(cast, stage):
    skip_study(cast.reviewer, stage.pk, 3)
    close(cast.owner, stage)
    add_papers(cast.owner, 1)
    expected = [("included",), ("partial",), *[("not_screened",)] * 4, ("unscreened",)]
    assert pick(read_table(cast.owner, "studies.csv"), "status: Titles") == expected
    assert pick(read_table(cast.owner, "screening.csv"), "status") == expected


def test_closing_needs_a_current_preview_no_running_pilot_and_consent_if_unmet(cast, stage):
    def attempt(token, aim=None, **options):
        close_stage(cast.owner, stage.pk, aim or Aim(), preview=token, **options)

    token = assess(cast.owner, stage.pk, Aim()).token
    with refused(Code.INVALID_INPUT):
        attempt(token)
    with refused(Code.PREVIEW_OUTDATED):
        attempt(token, Aim(80), although_unmet=True)
    start_pilot(cast.owner, stage.pk, size=1)
    with refused(Code.IN_USE):
        attempt(token, although_unmet=True)
    end_pilot(cast.owner, stage.pk, 1)
    for change in (
        lambda: vote(stage, 3, (cast.reviewer, INCLUDE), (cast.second, INCLUDE)),
        lambda: add_papers(cast.owner, 1),
        lambda: update_stage(cast.owner, stage.pk, inclusion_criteria="Voles"),
    ):
        token = assess(cast.owner, stage.pk, Aim()).token
        change()
        with refused(Code.PREVIEW_OUTDATED):
            attempt(token, although_unmet=True)
    assert not stage.closures.exists()


def test_only_what_the_queue_served_since_the_pool_last_grew_is_sampled(cast):
    def sampled():
        evidence = assess(cast.owner, stage.pk, Aim()).evidence
        return evidence.sampled, evidence.passed_over

    add_papers(cast.owner, 9)
    stage = screening_stage(cast.owner, Preset.SINGLE)
    start_pilot(cast.owner, stage.pk, numbers=[1])
    screen(cast.reviewer, stage, 1)
    end_pilot(cast.owner, stage.pk, 1)
    decide(cast.reviewer, stage.pk, 2, EXCLUDE)
    skip_study(cast.reviewer, stage.pk, 3)
    assert sampled() == (0, 1)
    next_studies(cast.reviewer, stage.pk, skipped=True)
    decide(cast.reviewer, stage.pk, 3, EXCLUDE)
    screen(cast.reviewer, stage, 4)
    assert sampled() == (4, 0)
    add_papers(cast.owner, 1)
    assert sampled() == (0, 0)


def test_a_fed_stage_starts_its_sample_again_when_a_study_arrives(cast, stage):
    later = screening_stage(cast.owner, Preset.SINGLE, name="Later", fed_by_id=stage.pk)
    screen(cast.reviewer, later, 1)
    vote(stage, 2, (cast.second, EXCLUDE))
    assert assess(cast.owner, later.pk, Aim()).evidence.sampled == 1
    vote(stage, 3, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    assert assess(cast.owner, later.pk, Aim()).evidence.sampled == 0


def test_the_assessment_is_the_same_whichever_way_an_open_study_was_voted(cast, stage):
    screen(cast.second, stage, 1)
    [study] = next_studies(cast.reviewer, stage.pk).studies
    decision = decide(cast.reviewer, stage.pk, study.number, EXCLUDE)
    before = assess(cast.owner, stage.pk, Aim())
    decide(cast.reviewer, stage.pk, study.number, INCLUDE, replaces=decision.operation_id)
    assert assess(cast.owner, stage.pk, Aim()) == before
