"""The demo leaves something to see on each page."""

from gleanery.models.projects import Member
from gleanery.services.demo.people import demo_user
from gleanery.services.demo.review import OWNER_EMAIL, install_demo, install_finished_demo
from gleanery.services.exports.pairs import find_paired, list_pairs
from gleanery.services.overview import overview_for
from gleanery.services.paging import Paging
from gleanery.services.parcels.places import past_members
from gleanery.services.projects.invitations import invitations_of
from gleanery.services.reconciliation.queue import queue_counts
from gleanery.services.stopping.closing import closures_of
from tests.reviews import run_jobs


def test_the_demo_shows_each_kind_of_work_done_and_still_to_do(database, settings, mailoutbox):
    settings.SENDS_MAIL = True
    install_demo()
    owner = Member.objects.get(user__email=OWNER_EMAIL)
    assert {task.action for task in overview_for(owner).guidance.tasks} >= {
        "mend_searches",
        "check_duplicates",
        "screen",
        "settle_conflicts",
        "find_pdfs",
        "annotate",
        "reconcile",
        "decide_proposals",
    }
    assert set(owner.project.events.values_list("kind", flat=True)) >= {
        "duplicates.told_apart",
        "record.corrected",
        "pilot.ended",
        "ruling.made",
        "question.changed",
        "questions.imported",
        "companion.linked",
    }
    assert ([each.email for each in invitations_of(owner)], mailoutbox) == (
        ["invited@example.org"],
        [],
    )
    stages = owner.project.stages.filter(kind="annotation")
    assert [list(queue_counts(each).values()) for each in stages] == [
        [2, 2, 0, 1, 1],
        [0, 0, 1, 0, 0],
    ]
    assert owner.project.searches.get(published=False).job.error_code == "NEEDS_MAPPING"
    paired = list_pairs(owner, find_paired(owner), Paging())
    pairs = [pair for study in paired.items for pair in study.pairs]
    assert sorted(each.pairing for each in pairs) == ["proposed", "unconfirmed"]


def test_the_finished_demo_was_closed_on_a_met_test_and_has_a_past_member(database):
    demo_user(OWNER_EMAIL, "Demo admin")
    install_finished_demo()
    run_jobs()
    owner = Member.objects.get(user__email=OWNER_EMAIL)
    [closure] = closures_of(owner, owner.project.stages.get().pk)
    assert (closure.is_met, closure.pool, closure.not_screened) == (True, 50, 6)
    assert [each.user.name for each in past_members(owner)] == ["Demo reviewer C"]
    assert "export" in {task.action for task in overview_for(owner).guidance.tasks}
