"""The queue of possible duplicates by keyboard, and merging and parting from a study's page."""

from playwright.sync_api import expect

from gleanery.core.screening.rule import Preset
from gleanery.models.duplicates import PairState
from gleanery.models.screening import Decision
from tests.browser.accessibility import assert_accessible
from tests.browser.steps import arrives_at, fill, press
from tests.duplicates import groups, lookalike, merge, pairs, paper
from tests.forms import Form
from tests.reviews import EXCLUDE, INCLUDE, add_records, screening_stage, vote


def test_the_queue_is_worked_through_by_keyboard(cast, page_of):
    search = add_records(cast.owner, [paper(0), paper(1), lookalike(0), lookalike(1)])
    one, other = (f"#{each.first.number} and #{each.second.number}" for each in pairs(cast.owner))
    page = page_of(cast.owner)
    page.goto(f"{cast.pages}/searches/{search.pk}/")
    press(page, "Check 2 possible duplicates", "link")
    arrives_at(page, "Are these one publication?")
    expect(page.locator("mark").last).to_have_text("77")

    for key, outcome in (
        ("l", f"You put off {one}"),
        ("m", f"You merged {other}"),
        ("n", f"You told apart {one}"),
        ("u", "To check 1"),
        ("u", "To check 2"),
        ("m", f"You merged {other}"),
        ("n", "No pairs to check"),
    ):
        page.wait_for_load_state()
        page.keyboard.press(key)
        expect(page.get_by_role("main")).to_contain_text(outcome)
    assert (len(groups()), len(pairs(cast.owner, PairState.DISTINCT))) == (1, 1)
    press(page, "Merged", "link")
    arrives_at(page, "1 study has several citations")
    press(page, "Not duplicates", "link")
    arrives_at(page, f"Check {one} again")


def test_studies_with_clashing_work_are_merged_by_hand_and_parted(cast, page_of):
    add_records(cast.owner, [paper(0), paper(1)])
    stage = screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    vote(stage, 2, (cast.reviewer, EXCLUDE))
    page = page_of(cast.owner, viewport={"width": 360, "height": 800})
    page.goto(f"{cast.pages}/studies/2/")
    press(page, "Merge with another study", "link")
    fill(page, **{"The other study’s number": "#1"})
    press(page, "Compare them")
    press(page, "Merge")
    arrives_at(page, "Nothing was merged")
    expect(page.get_by_role("main")).not_to_contain_text("Test Reviewer")
    press(page, "Show them anyway", "link")
    page.get_by_label("On #2, Test Reviewer: exclude").check()
    arrives_at(page, "The work on them clashes")
    press(page, "Merge")
    arrives_at(page, "2 citations")
    press(page, "Not a duplicate: take out #2")
    arrives_at(page, "Citation 2 is a study of its own again")
    assert groups() == []


def test_the_queue_merges_only_once_a_change_of_status_is_accepted(cast, page_of):
    add_records(cast.owner, [paper(0), lookalike(0)])
    stage = screening_stage(cast.owner, Preset.SINGLE)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    vote(stage, 2, (cast.second, EXCLUDE))
    page = page_of(cast.owner)
    page.goto(f"{cast.pages}/duplicates/")
    arrives_at(page, "#1 is included and #2 is excluded")
    assert_accessible(page)
    page.keyboard.press("m")
    expect(page.get_by_label("Accept this change")).to_be_focused()
    page.keyboard.press("Space")
    page.keyboard.press("m")
    arrives_at(page, "You merged #1 and #2")


def test_a_decision_that_a_merge_has_overtaken_is_shown_to_its_reviewer(cast, page_of):
    add_records(cast.owner, [paper(0), paper(1)])
    stage = screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, EXCLUDE))
    page = page_of(cast.reviewer)
    page.goto(f"{cast.pages}/stages/{stage.pk}/screen/")
    expect(page.locator("#study .study-title")).to_contain_text("maze learning")
    merge(cast.owner, 1, 2)
    page.keyboard.press("i")
    expect(page.get_by_text("merged with another. A decision to exclude")).to_be_visible()
    with page.expect_response("**/screen/act/"):
        press(page, "Use mine instead")
    assert Decision.objects.get().verdict == "include"


def test_a_form_that_was_open_during_a_merge_saves_or_says_that_it_has_not(cast, page_of):
    form = Form(cast)
    dose, note = form.ask("Dose"), form.ask("Note")
    mine = form.filled_by(cast.reviewer, 1)
    mine.set(dose, "First")
    page = page_of(cast.reviewer)
    page.goto(f"{cast.pages}/stages/{form.stage.pk}/annotate/2/")
    merge(cast.owner, 1, 2)
    page.get_by_label("Dose").fill("Late")
    expect(page.locator(".refusal")).to_contain_text("now has “First”")
    press(page, "Keep mine")
    expect(page.locator("#save-state")).to_have_text("Saved")
    page.get_by_label("Note").fill("Kept")
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert (mine.response(dose).value, mine.response(note).value) == ("Late", "Kept")
