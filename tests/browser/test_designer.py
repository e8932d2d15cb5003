import pytest
from playwright.sync_api import expect

from gleanery.core.forms.definitions import Condition, Option
from gleanery.services.projects.lifecycle import create_project
from gleanery.services.questions.editing import add_question
from gleanery.services.questions.lookup import form_of
from tests.browser.accessibility import assert_accessible
from tests.browser.steps import press
from tests.forms import CHECKBOX, NOT_REPORTED, options, when
from tests.web.questions.designer import Designer


@pytest.fixture
def designer(cast, form):
    return Designer(cast)


@pytest.fixture
def page(cast, page_of):
    return page_of(cast.admin)


def test_a_first_question_takes_only_the_keyboard(designer, form, page):
    page.goto(designer.root)
    assert_accessible(page)
    page.get_by_role("link", name="Write the first question").press("Enter")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()
    page.keyboard.type("Sample size")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.get_by_label("Question", exact=True).press("Enter")
    expect(page.get_by_role("link", name="Sample size")).to_be_focused()
    assert [each.definition.type for each in form_of(form.stage)] == ["integer"]


def test_options_filters_a_condition_and_response_handling_are_saved(designer, form, page):
    form.ask("Species", **options("rat", "mouse"))
    page.goto(f"{designer.root}new/")
    page.get_by_label("Question", exact=True).fill("Strain")
    expect(page.get_by_label("Add options")).to_be_hidden()
    page.get_by_label("Kind of answer").select_option(label="Radio buttons")
    expect(page.get_by_role("group", name="How many answers")).to_be_hidden()
    page.get_by_text("Place and condition").click()
    page.get_by_label("Goes under").select_option(label="Species")
    page.get_by_role("group", name="Ask it only when").get_by_label("Rat").check()
    page.get_by_label("Add options").fill("Other")
    press(page, "Add an option with its own value")
    page.keyboard.type("Lewis\nWistar")
    page.keyboard.press("Tab")
    page.keyboard.type("wi")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_text("It is offered").first.click()
    page.locator(".option").first.get_by_label("Rat").check()
    page.get_by_text("Response handling").click()
    press(page, "Add a mode")
    page.keyboard.type("Not reported")
    press(page, "Ask for more with this mode")
    page.keyboard.type("Authors contacted")
    press(page, "Add a field")
    page.keyboard.type("Page")
    expect(page.locator("#preview").get_by_role("radio", name="Wistar")).to_be_visible()
    assert_accessible(page)
    press(page, "Save")

    expect(page.get_by_text("Added “Strain”.")).to_be_visible()
    saved = designer.named("Strain").definition
    assert saved.options == (Option("wi", "Wistar", ("rat",)), Option("Lewis"), Option("Other"))
    assert saved.condition == Condition(any_of=("rat",))
    assert [each.key for each in saved.metadata_fields] == ["page"]
    assert [each.key for each in saved.mode("not_reported").fields] == ["authors_contacted"]


def test_quick_moves_by_keyboard_all_count_and_keep_the_focus(designer, form, page):
    for text in ("Age", "Sex", "Weight", "Housing"):
        form.ask(text)
    page.goto(designer.root)
    page.get_by_role("link", name="Age", exact=True).focus()
    for _ in range(3):
        page.keyboard.press("Alt+ArrowDown")
    expect(page.get_by_text("to place 4 of 4")).to_be_attached()
    expect(page.get_by_role("link", name="Age", exact=True)).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("to place 3 of 4")).to_be_attached()
    assert designer.texts == ["Sex", "Weight", "Age", "Housing"]
    page.get_by_role("group", name="Sex").get_by_text("More").click()
    assert_accessible(page)
    press(page, "Retire")
    expect(page.get_by_text("Retired “Sex”")).to_be_visible()


def test_ticks_follow_what_a_question_needs(designer, form, page):
    form.ask("How?", form.ask("Randomised?", **CHECKBOX), **when(True))
    page.goto(f"{designer.root}?stage={form.stage.pk}")
    page.get_by_label("Randomised?").uncheck()
    expect(page.get_by_label("How?")).not_to_be_checked()
    page.get_by_role("checkbox", name="Treatments").check()
    assert_accessible(page)
    press(page, "Save the selection")
    expect(page.get_by_text("asks 3 questions.")).to_be_visible()
    assert "That includes" not in page.content()


def test_answers_are_mapped_before_their_option_goes(cast, designer, form, page):
    species = form.ask("Species", response_modes=(NOT_REPORTED,), **options("rat", "rats"))
    filling = form.filled_by(cast.reviewer)
    filling.set(species, "rats")
    page.goto(f"{designer.root}{species.id}/")
    press(page, "Remove Rats")
    press(page, "Save")
    page.get_by_label("Change them to other answers").check()
    page.get_by_label("“Rats” (1 answer) becomes").select_option(label="Rat")
    assert_accessible(page)
    press(page, "Save with this choice")
    expect(page.get_by_text("is saved, as version 2")).to_be_visible()
    assert filling.response(species).value == "rat"
    page.goto(f"{designer.root}{species.id}/history/")
    assert_accessible(page)


def test_the_other_pages_are_accessible(cast, designer, form, page):
    question = form.ask("Species", **options("rat"))
    source = create_project(cast.admin.user, name="Earlier review")
    add_question(source, text="Sex")
    for path in ("mode/", "copy/", f"copy/?from={source.project_id}", f"{question.id}/delete/"):
        page.goto(designer.root + path)
        assert_accessible(page)


def test_the_preview_and_the_answer_label_follow_the_typing(designer, page):
    page.goto(f"{designer.root}new/")
    question, label = page.locator("#id_text"), page.get_by_label("What one of them is called")
    preview = page.get_by_role("region", name="As reviewers will see it")
    question.fill("Which drugs were given?")
    page.get_by_label("Repeated, each time").check()
    expect(label).to_have_value("drug")
    label.fill("compound")
    question.fill("Which medicines were given?")
    expect(preview).to_contain_text("Which medicines were given?")
    expect(preview).to_contain_text("Add another compound")
    assert_accessible(page)
    press(page, "Save")
    expect(page.get_by_text("repeats for each compound")).to_be_visible()


def test_typing_waits_for_an_expired_sign_in(designer, page):
    page.goto(f"{designer.root}new/")
    page.get_by_label("Question", exact=True).fill("Sample size")
    session = [each for each in page.context.cookies() if "csrf" not in each["name"]]
    page.context.clear_cookies()
    press(page, "Save and add another")
    expect(page.get_by_role("link", name="Sign in again in a new tab")).to_be_visible()
    page.context.add_cookies(session)
    page.context.new_page().goto(f"{designer.root}new/")
    press(page, "Save and add another")
    expect(page.get_by_text("Added “Sample size”")).to_be_visible()
    expect(page.get_by_label("Question", exact=True)).to_have_value("")
    assert designer.texts == ["Sample size"]
