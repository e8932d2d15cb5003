"""The demo leaves something to see on each page."""

from gleanery.models.projects import Member
from gleanery.services.demo.review import OWNER_EMAIL, install_demo
from gleanery.services.exports.pairs import list_pairs
from gleanery.services.overview import overview_for
from gleanery.services.paging import Paging
from gleanery.services.reconciliation.queue import queue_counts


def test_the_demo_shows_each_kind_of_work_done_and_still_to_do(database):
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
    stages = owner.project.stages.filter(kind="annotation")
    assert [list(queue_counts(each).values()) for each in stages] == [
        [2, 2, 0, 1, 1],
        [0, 0, 1, 0, 0],
    ]
    assert owner.project.searches.get(published=False).job.error_code == "NEEDS_MAPPING"
    pairs = [pair for study in list_pairs(owner, Paging()).items for pair in study.pairs]
    assert sorted(each.pairing for each in pairs) == ["proposed", "unconfirmed"]
