"""Who changed what, when, and from what."""

import errno
import re
from datetime import date
from pathlib import Path

import pytest

import gleanery.services
from gleanery.core import limits
from gleanery.core.audit_trail.details import Change
from gleanery.core.audit_trail.phrases import PHRASES
from gleanery.core.errors import Code
from gleanery.models.events import Event
from gleanery.models.studies import Study
from gleanery.services.access import locked
from gleanery.services.audit_trail.downloads import write_downloads
from gleanery.services.audit_trail.finding import Filters
from gleanery.services.audit_trail.reading import read_trail
from gleanery.services.events import record
from gleanery.services.jobs.dispatch import job_task
from gleanery.services.ranking.prioritising import prioritise
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.stages.editing import update_stage
from tests import duplicates
from tests.cast import ApiClient, browser_of
from tests.exports import tables_in
from tests.forms import Form
from tests.parcels import packed, unpacked
from tests.races import at_once
from tests.refusals import refused
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, vote


@pytest.fixture
def stage(cast):
    """Study 1 is included, and 2 is still open."""
    add_studies(cast.admin, 3)
    stage = screening_stage(cast.admin)
    vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    vote(stage, 2, (cast.reviewer, EXCLUDE))
    return stage


def entries(admin, **filters):
    return read_trail(admin, Filters(**filters)).items


def decisions(admin, **filters):
    return [(e.member, e.study) for e in entries(admin, **filters) if e.kind == "decision.made"]


def test_an_admin_stays_blind_to_a_study_until_they_decide_it_or_reveal_it(cast, stage):
    settled = [("Test Second", 1), ("Test Reviewer", 1)]
    assert decisions(cast.admin) == settled
    assert decisions(cast.admin, study=2) == []
    assert decisions(cast.admin, reveal=True) == [("Test Reviewer", 2), *settled]
    vote(stage, 2, (cast.admin, INCLUDE))
    assert decisions(cast.admin, study=2) == [("Test Admin", 2), ("Test Reviewer", 2)]
    assert decisions(cast.owner, study=2) == []


def test_a_merge_takes_a_studys_entries_and_its_blinding_along(cast, stage):
    vote(stage, 3, (cast.reviewer, EXCLUDE))
    duplicates.merge(cast.owner, 2, 3)
    assert decisions(cast.admin, study=2) == []
    assert decisions(cast.admin, study=2, reveal=True) == [
        ("Test Reviewer", 3),
        ("Test Reviewer", 2),
    ]


def test_filters_combine(cast, stage):
    chosen = {"member_id": cast.second.pk, "stage_id": stage.pk, "kind": "decision.made"}
    (entry,) = entries(cast.admin, **chosen)
    day = entry.at.date()
    assert entries(cast.admin, since=day, until=day, **chosen) == [entry]
    assert entries(cast.admin, until=date(2001, 1, 1)) == entries(cast.admin, since=date.max) == []
    with refused(Code.INVALID_INPUT, "cursor"):
        read_trail(cast.admin, Filters(), cursor="later")


@pytest.mark.parametrize(("size", "examined"), [(1, 100), (2, 3), (50, 1)])
def test_pages_of_any_length_add_up_to_the_trail(cast, stage, monkeypatch, size, examined):
    whole, paged, cursor = entries(cast.admin), [], ""
    monkeypatch.setattr(limits, "TRAIL_EVENTS_EXAMINED", examined)
    while cursor is not None:
        stretch = read_trail(cast.admin, Filters(), cursor=cursor, size=size)
        paged, cursor = paged + stretch.items, stretch.cursor
    assert paged == whole


def test_a_change_says_what_it_replaced_and_names_what_its_ids_mean(cast, stage):
    update_stage(cast.owner, stage.pk, reconciler_ids=[cast.second.pk])
    entry = entries(cast.admin)[0]
    assert (entry.member, entry.what) == ("Test Owner", "changed a stage’s settings")
    assert entry.changes == [Change("Reconcilers", "Test Admin", "Test Second")]


def test_a_switch_says_what_it_switched(cast, stage):
    prioritise(cast.admin, stage.pk, enabled=True)
    (entry,) = entries(cast.admin, kind="stage.prioritised")
    assert entry.changes == [Change("Likeliest includes first", "no", "yes")]


def test_a_new_stage_lists_only_the_settings_of_its_kind(cast):
    Form(cast, studies=0)
    (entry,) = entries(cast.admin, kind="stage.created")
    assert {each.what for each in entry.changes} == {
        "Name",
        "Reconcilers",
        "Annotations of each study",
        "Data extraction",
    }


def test_answers_and_questions_say_what_they_were(cast):
    form = Form(cast)
    dose, funder = form.ask("Dose"), form.ask("Funder", multiple=True)
    filling = form.filled_by(cast.reviewer)
    filling.set(dose, "5")
    filling.set(dose, "50", comment="Misread")
    filling.delete(filling.add(funder, "A slip"))
    assert [each.changes for each in entries(cast.admin, kind="answers.saved", study=1)] == [
        [Change("Funder", "A slip", None)],
        [Change("Funder", None, "A slip")],
        [Change("Dose", "5", "50 (comment: Misread)")],
        [Change("Dose", None, "5")],
    ]
    form.edit(funder, text="Sponsor")
    assert Change("Text", "Funder", "Sponsor") in entries(cast.admin)[0].changes


def remove_first_search(admin):
    search = admin.project.searches.get()
    remove_search(admin, search.pk, preview=preview_removal(admin, search.pk).token)
    run_jobs()


def test_entries_outlive_their_search_and_stay_blind_in_case_it_returns(cast, stage):
    title = Study.objects.get(number=2).citation.title
    remove_first_search(cast.admin)
    assert decisions(cast.admin) == []
    latest, *earlier = entries(cast.admin, kind="decision.made", reveal=True)
    assert (latest.member, latest.study, len(earlier)) == ("Test Reviewer", None, 2)
    assert ("Removed study", f"2: {title}") in latest.facts
    assert Change("Verdict", None, "exclude") in latest.changes


def test_entries_about_a_removed_studys_answers_move_with_the_project(cast):
    form = Form(cast)
    funder = form.ask("Funder", multiple=True)
    form.filled_by(cast.reviewer).add(funder, "A charity")
    remove_first_search(cast.admin)
    (saved,) = entries(cast.admin, kind="answers.saved")
    (moved,) = entries(unpacked(cast.outsider, packed(cast.admin)), kind="answers.saved")
    assert (moved.member, dict(moved.facts)) == ("Test Reviewer", dict(saved.facts))
    assert saved.facts[0][0] == "Removed study"


def test_downloads_are_recorded_once_and_do_not_wait_for_the_write_lock(cast, stage):
    search = cast.project.searches.get()
    client, paths = browser_of(cast.admin), ["pack/parcel.zip", "audit-trail.csv?reveal=on"]
    paths += [f"exports/decisions.csv?stage_ids={stage.pk}", f"searches/{search.pk}/file/"]

    def download(path):
        response = client.get(f"{cast.pages}/{path}")
        assert (response.status_code, bool(response.getvalue())) == (200, True)

    with locked(cast.project.pk):
        assert at_once(lambda: [*map(download, paths)]) == [[None] * 4]
    assert browser_of(cast.reviewer).get(f"{cast.pages}/{paths[0]}").status_code == 403
    write_downloads()
    told = [(e.member, e.what, dict(e.facts)) for e in entries(cast.owner)]
    chosen = {"Export": "decisions.csv", "Stages": stage.name, "Studies": "all"}
    assert told[:4] == [
        ("Test Admin", "downloaded a search’s file", {"Search": search.name}),
        ("Test Admin", "downloaded an export", {**chosen, "Reviewers": "named"}),
        ("Test Admin", "downloaded the audit trail", {"Format": "csv", "Revealed": "yes"}),
        ("Test Admin", "packed the project", {}),
    ]
    assert told[4][1] == "decided"


@pytest.mark.parametrize("dying_at", ["the event", "the note"])
def test_a_download_has_one_entry_wherever_its_worker_is_killed(cast, monkeypatch, dying_at):
    def killed(*_, **__):
        raise SystemExit

    write_downloads()
    assert browser_of(cast.admin).get(f"{cast.pages}/pack/parcel.zip").getvalue()
    with monkeypatch.context() as patch:
        step = (Event, "save") if dying_at == "the event" else (job_task().huey, "delete")
        patch.setattr(*step, killed)
        with pytest.raises(SystemExit):
            write_downloads()
    write_downloads()
    assert [each.member for each in entries(cast.owner, kind="project.packed")] == ["Test Admin"]
    assert job_task().huey.all_results() == {}


def test_a_download_goes_ahead_when_the_queue_has_no_room(cast, stage, monkeypatch, caplog):
    def full(key, note):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(job_task().huey, "put", full)
    assert browser_of(cast.admin).get(f"{cast.pages}/pack/parcel.zip").getvalue().startswith(b"PK")
    assert "No space left" in caplog.text


def test_a_kind_without_wording_shows_its_data_as_text_everywhere(cast):
    data = {"before": {"size": 0}, "after": {"size": "<b>=1"}, "member_id": "nobody", "n": [1, 2]}
    record(cast.owner, "thing.done", data)
    (entry,) = ApiClient(cast.admin).get(f"{cast.api}/audit-trail").json()["items"]
    assert (entry["what"], entry["data"]) == ("recorded “thing.done”", data)
    assert sorted(entry["facts"]) == [["Member", "nobody"], ["N", "1; 2"]]
    client = browser_of(cast.admin)
    assert "&lt;b&gt;=1" in client.get(f"{cast.pages}/audit-trail/").text
    for ending in ("csv", "xlsx", "jsonl"):
        response = client.get(f"{cast.pages}/audit-trail.{ending}")
        ((row,),) = tables_in(f"trail.{ending}", response.getvalue()).values()
        assert (row["changed"], row["before"], row["after"]) == ("Size", "0", "<b>=1")
        assert f"-blinded.{ending}" in response["Content-Disposition"]


def test_every_kind_that_a_service_names_has_its_wording():
    source = "".join(
        p.read_text("utf-8") for p in Path(gleanery.services.__path__[0]).rglob("*.py")
    )
    assert set(re.findall(r'\brecord\w*\(\s*\w+,\s*"(\w+\.\w+)"', source)) - PHRASES.keys() == set()
