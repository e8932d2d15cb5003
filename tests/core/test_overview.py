"""The guidance's rules, on facts alone."""

from dataclasses import replace

from gleanery.core.overview.facts import AnnotationFacts, Facts, ScreeningFacts
from gleanery.core.overview.guidance import guidance_for
from gleanery.core.overview.tasks import Action, Task

TITLES = ScreeningFacts(id=1, people=2, pool=10, included=4)
REPORTS = ScreeningFacts(id=2, people=2, pool=4, included=3, reads_reports=True)
EXTRACTION = AnnotationFacts(id=3, people=2, pool=3)


def review(*screening, **more):
    return Facts(**{"studies": 10, "members": 2, "screening": screening, **more})


def actions(facts):
    return [task.action.value for task in guidance_for(facts).tasks]


def states(facts):
    return " ".join(each.state for each in guidance_for(facts).steps)


def test_an_empty_project_asks_for_searches_a_team_and_a_stage():
    assert actions(Facts()) == ["upload_search", "invite", "add_screening_stage"]
    assert states(Facts()) == "open later open open later later later later later later"


def test_what_waits_for_others_comes_after_what_one_can_do():
    assert actions(Facts(importing=True, invited=1)) == [
        "add_screening_stage",
        "await_import",
        "await_team",
    ]


def test_nobody_is_asked_to_invite_people_whom_no_stage_needs():
    alone = replace(TITLES, people=1, unfinished=5, yours=5, included=0)
    assert actions(review(alone, members=1)) == ["screen"]
    assert "invite" not in actions(review(TITLES, members=1))
    assert guidance_for(review(replace(alone, people=4), invited=1)).tasks[0] == Task(
        Action.INVITE, count=1
    )


def test_criteria_are_asked_for_only_until_screening_has_begun():
    bare = replace(TITLES, has_criteria=False, unfinished=10, yours=10, included=0)
    assert actions(review(bare)) == ["write_criteria", "screen"]
    assert actions(review(replace(bare, you_began=True))) == ["screen"]


def test_a_conflict_goes_to_a_reconciler_or_asks_for_one():
    split = replace(TITLES, disputed=2, included=0)
    assert actions(review(replace(split, you_reconcile=True))) == ["settle_conflicts"]
    assert actions(review(split)) == ["await_reconciler"]
    assert actions(review(replace(split, has_reconciler=False))) == ["name_reconciler"]


def test_a_stage_that_only_an_admin_can_move_on_says_so():
    held = replace(TITLES, unfinished=3, included=0)
    assert actions(review(replace(held, piloting=True))) == ["end_pilot"]
    assert actions(review(replace(held, stalled=True))) == ["allocate"]


def test_missing_pdfs_come_first_until_one_has_begun_to_read():
    unread = replace(REPORTS, unfinished=4, yours=4, included=0, lacks_pdfs=True)
    assert actions(review(TITLES, unread)) == ["find_pdfs", "screen"]
    assert actions(review(TITLES, replace(unread, you_began=True))) == ["screen", "find_pdfs"]


def test_a_review_may_end_after_any_stage():
    assert actions(review(TITLES)) == [
        "add_full_text_stage",
        "add_annotation_stage",
        "export",
        "draw_prisma",
    ]
    nothing_included = review(replace(TITLES, included=0))
    assert states(nothing_included) == "done done done done done " + "skipped " * 4 + "open"


def test_a_step_is_not_done_while_an_earlier_one_may_bring_it_studies():
    facts = review(replace(TITLES, unfinished=1), REPORTS, annotation=(EXTRACTION,))
    assert states(facts) == "done done done open later later done later later later"


def test_a_review_that_goes_straight_to_one_annotation_skips_the_rest():
    facts = review(annotation=(replace(EXTRACTION, people=1),), members=1)
    assert states(facts) == "done done skipped skipped skipped skipped done done skipped open"


def test_a_reviewer_is_told_only_of_their_own_work():
    facts = review(
        replace(TITLES, disputed=1),
        replace(REPORTS, unfinished=1, yours=1, lacks_pdfs=True),
        annotation=(replace(EXTRACTION, has_questions=False, unfinished=3, yours=3),),
        doubtful=2,
        is_admin=False,
    )
    guidance = guidance_for(facts)
    assert (guidance.tasks, guidance.steps) == ([Task(Action.SCREEN, 2, 1)], [])


def test_an_archived_project_offers_only_its_results():
    facts = review(replace(TITLES, unfinished=3, yours=3), archived=True)
    assert (actions(facts), states(facts)) == (["export", "draw_prisma"], "")
