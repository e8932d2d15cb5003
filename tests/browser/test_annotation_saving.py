"""Typing is never interrupted or lost, and the page tells the truth about saving."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from gleanery.core.forms.definitions import Control, Option
from gleanery.services.questions.arranging import retire_question
from tests.browser.accessibility import assert_accessible
from tests.cast import browser_of
from tests.forms import BRANCHES, DECIMAL, LIST, Form, opened, options

WISTAR = Option("wistar", "Wistar", ("rat",))


@pytest.fixture
def form(cast):
    return Form(cast, studies=1)


def state(page):
    return page.locator("#save-state")


def test_a_reply_never_respells_what_is_under_the_cursor(cast, form, mine, page_of):
    weight, page = form.ask("Weight", **DECIMAL), opened(page_of, cast.reviewer, form)
    with page.expect_response(lambda r: "fragment" in r.url and '"view"' in r.request.post_data):
        page.get_by_label("Weight").press_sequentially("1.50")
    expect(page.locator("[data-revision='']")).to_have_count(0)
    page.keyboard.type("5")
    expect(state(page)).to_have_text("Saved")
    assert mine.response(weight).value == "1.505"


def test_a_slow_rendering_does_not_undo_what_was_typed_meanwhile(cast, form, mine, page_of):
    first, second = form.ask("First"), form.ask("Second")
    page, held = opened(page_of, cast.reviewer, form), []
    expect(page.get_by_role("link", name="Questions 1–2")).to_be_visible()

    def hold_the_first_view(route):
        if held or '"view"' not in route.request.post_data:
            return route.continue_()
        return held.append((route, route.fetch()))

    page.route("**/fragment/", hold_the_first_view)
    page.get_by_label("First").fill("One")
    while not held:
        page.wait_for_timeout(50)
    page.get_by_label("Second").fill("Two")
    page.get_by_label("First").fill("One more")
    page.get_by_label("First").blur()
    expect(state(page)).to_have_text("Saved")
    held[0][0].fulfill(response=held[0][1])
    page.get_by_label("Second").press("End")
    page.keyboard.type(" too")
    expect(state(page)).to_have_text("Saved")
    expect(page.get_by_label("First")).to_have_value("One more")
    assert [mine.response(each).value for each in (first, second)] == ["One more", "Two too"]


def test_edits_wait_through_a_dropped_connection_and_a_reload(cast, form, mine, page_of):
    note, species = form.ask("Note"), form.ask("Species", **options("rat", "mouse"))
    page = opened(page_of, cast.reviewer, form)
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/save/", lambda route: route.abort())
    page.get_by_label("Species").select_option("rat")
    page.get_by_label("Species").select_option("mouse")
    expect(state(page)).to_have_text("Not saved: trying again")
    page.get_by_label("Note").fill("Typed just before leaving")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("Typed just before leaving")
    expect(page.get_by_label("Species")).to_have_value("mouse")
    page.get_by_label("Note").fill("And after")
    assert_accessible(page)
    page.unroute("**/save/")
    expect(state(page)).to_have_text("Saved")
    assert [mine.response(each).value for each in (note, species)] == ["And after", "mouse"]


def test_a_lost_reply_adds_one_branch_only(cast, form, mine, page_of):
    form.ask("Drugs", multiple=True)
    page = opened(page_of, cast.reviewer, form)
    page.route("**/save/", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("button", name="Add drug").dblclick()
    expect(page.get_by_role("textbox", name="Drugs")).to_be_focused()
    assert len(mine.sheet.answers) == 1


def test_work_waits_for_an_expired_sign_in(cast, form, mine, page_of, live_server):
    note, page = form.ask("Note"), opened(page_of, cast.reviewer, form)
    name = settings.SESSION_COOKIE_NAME
    page.context.clear_cookies(name=name)
    page.get_by_label("Note").fill("Kept")
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
    session = browser_of(cast.reviewer).cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    expect(state(page)).to_have_text("Saved")
    assert mine.response(note).value == "Kept"


@pytest.mark.parametrize(
    ("choice", "kept"), [("Keep mine", "Mine too"), ("Use the other", "Other")]
)
def test_a_second_tab_is_never_overwritten_unasked(cast, form, mine, page_of, choice, kept):
    note, other = form.ask("Note"), form.ask("Other question")
    page = opened(page_of, cast.reviewer, form)
    mine.set(note, "Other")
    page.get_by_label("Note").fill("Mine")
    expect(page.locator(".refusal")).to_contain_text("now has “Other”")
    # The rendering after this save carries the other tab's revision.
    page.get_by_label("Other question").fill("Saved")
    expect(page.locator("[data-revision='']")).to_have_count(0)
    with page.expect_response("**/save/"):
        page.get_by_label("Note").fill("Mine too")
    assert (mine.response(note).value, mine.response(other).value) == ("Other", "Saved")
    expect(state(page)).to_have_text("Not saved")
    assert_accessible(page)
    page.get_by_role("button", name=choice).click()
    expect(state(page)).to_have_text("Saved")
    expect(page.get_by_label("Note")).to_have_value(kept)
    assert mine.response(note).value == kept


def test_what_does_not_fit_stays_on_screen_and_blocks_completing(cast, form, mine, page_of):
    weight, page = form.ask("Weight", **DECIMAL), opened(page_of, cast.reviewer, form)
    page.get_by_label("Weight").fill("1")
    expect(state(page)).to_have_text("Saved")
    page.get_by_label("Weight").fill("1,5")
    page.get_by_role("button", name="Complete").click()
    expect(page.get_by_role("dialog")).to_contain_text("Not everything is saved")
    page.reload()
    expect(page.get_by_label("Weight")).to_have_value("1,5")
    page.get_by_label("Weight").fill("1.5")
    expect(state(page)).to_have_text("Saved")
    assert mine.response(weight).value == "1.5"


def test_typing_survives_the_retirement_of_its_question(cast, form, page_of):
    note, _ = form.ask("Note"), form.ask("Other")
    page = opened(page_of, cast.reviewer, form)
    retire_question(cast.admin, note.id)
    page.get_by_label("Note").fill("A long thought")
    page.get_by_label("Other").fill("Fine")
    expect(page.locator("#elsewhere")).to_contain_text("Note A long thought")
    assert_accessible(page)


def test_a_tab_follows_when_another_completes_the_annotation(cast, form, mine, page_of):
    mine.set(form.ask("Note"), "Done")
    page = opened(page_of, cast.reviewer, form)
    mine.complete()
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()


def test_what_is_done_before_the_script_has_loaded_counts(cast, form, mine, page_of):
    note, group = form.ask("Note"), form.ask("Groups", **BRANCHES)
    page, held = page_of(cast.reviewer), []
    page.route("**/form/main.js", lambda route: held.append(route))
    page.goto(f"{cast.pages}/stages/{form.stage.pk}/annotate/1/", wait_until="commit")
    page.get_by_label("Note").fill("Early")
    page.get_by_role("button", name="Add group").click()
    held[0].continue_()
    expect(page.locator(".branch")).to_have_count(1)
    assert (mine.response(note).value, len(mine.sheet.answers_to(group))) == ("Early", 1)


def test_another_page_may_send_what_an_open_form_is_still_trying_to(cast, form, mine, page_of):
    note, group = form.ask("Note"), form.ask("Groups", **BRANCHES)
    page = opened(page_of, cast.reviewer, form)
    page.route("**/save/", lambda route: route.abort())
    page.get_by_label("Note").fill("One")
    page.get_by_role("button", name="Add group").click()
    expect(state(page)).to_have_text("Not saved: trying again")
    other = page.context.new_page()
    with other.expect_response(lambda r: '"add"' in (r.request.post_data or "")):
        other.goto(f"{cast.pages}/")
    page.get_by_label("Note").fill("Two")
    page.unroute("**/save/")
    expect(state(page)).to_have_text("Saved")
    assert (mine.response(note).value, len(mine.sheet.answers_to(group))) == ("Two", 1)


@pytest.mark.parametrize("control", [Control.DROPDOWN, Control.AUTOCOMPLETE])
def test_a_list_that_has_the_focus_still_gets_its_new_options(cast, form, page_of, control):
    species = form.ask("Species", **options("rat", control=Control.AUTOCOMPLETE))
    form.ask("Strains", species, control=control, options=[WISTAR], **LIST)
    page = opened(page_of, cast.reviewer, form)
    page.get_by_label("Species").fill("Rat")
    page.get_by_label("Value 1").focus()
    expect(
        page.locator("option", has_text="Wistar").or_(page.locator("[value=Wistar]"))
    ).to_have_count(1)


def test_a_suggestion_typed_before_it_is_offered_is_never_stored_as_text(cast, form, mine, page_of):
    species = form.ask("Species", **options("rat"))
    strain = form.ask("Strain", species, control=Control.AUTOCOMPLETE, options=[WISTAR])
    page = opened(page_of, cast.reviewer, form)
    page.route("**/fragment/", lambda route: route.abort())
    page.get_by_label("Species").select_option("rat")
    page.get_by_label("Strain").fill("Wistar")
    page.get_by_label("Strain").blur()
    expect(state(page)).to_have_text("Saved")
    assert mine.response(strain).value == "wistar"
