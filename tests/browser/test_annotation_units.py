"""Many units: the table, and choosing what a reference refers to."""

import pytest
from playwright.sync_api import expect

from gleanery.core.forms.definitions import Category, Display, MetadataField
from tests.browser.accessibility import assert_accessible
from tests.browser.steps import arrives_at, paste, press
from tests.forms import NOT_REPORTED, UNCLEAR, Form, exported, opened, options


@pytest.fixture
def form(cast):
    form = Form(cast, studies=1)
    form.ask("Sex", category=Category.COHORT, response_modes=[NOT_REPORTED], **options("male"))
    form.ask_everything()
    return form


@pytest.fixture
def mine(cast, form):
    mine = form.filled_by(cast.reviewer)
    for name in ("Saline", "Minocycline", "Éthanol"):
        mine.add(form.system("treatment_label"), name)
    return mine


def cell(page, row, column):
    named = {"name": f"Cohort {row} {column}", "exact": True}
    return page.get_by_role("textbox", **named).or_(page.get_by_role("combobox", **named))


def column(member, question):
    rows = (row for row in exported(member) if row["question"] == question)
    return [row["value_label"] or row["value"] or row["response_mode"] for row in rows]


def test_pasting_adds_rows_and_keeps_a_bad_cell_on_screen(cast, form, mine, page_of):
    label = form.system("cohort_label")
    mine.add(label)
    page = opened(page_of, cast.reviewer, form, f"?question={label.id}")
    rows = ("Sham\t\tsaline\t\t8\tMale", '"Low" dose\t\tMinocycline; Saline\t\tten\tNot reported')
    paste(cell(page, 1, "Cohort label"), "\r\n".join(rows) + "\r\n")
    expect(cell(page, 2, "Number of animals")).to_have_value("ten")
    expect(page.locator(".cell .refusal")).to_contain_text("whole number")
    assert_accessible(page)
    cell(page, 2, "Number of animals").fill("10")
    page.keyboard.press("Shift+Enter")
    expect(cell(page, 1, "Number of animals")).to_be_focused()
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert [
        column(cast.reviewer, name)
        for name in ("cohort_label", "cohort_treatments", "cohort_number_of_animals", "sex")
    ] == [
        ["Sham", '"Low" dose'],
        ["Treatment 1: Saline", "Treatment 2: Minocycline, Treatment 1: Saline"],
        ["8", "10"],
        ["Male", "not_reported"],
    ]


def test_filling_down_asks_before_it_replaces_an_answer(cast, form, mine, page_of):
    label, size = form.system("cohort_label"), form.system("cohort_number_of_animals")
    cohorts = [mine.add(label, name) for name in "ABCD"]
    mine.set(size, "6", branch=cohorts[2])
    page = opened(page_of, cast.reviewer, form, f"?question={label.id}")
    cell(page, 1, "Number of animals").fill("8")
    page.keyboard.press("Control+d")
    expect(page.get_by_label("Number of rows below")).to_be_focused()
    page.keyboard.type("2\n")
    expect(page.get_by_role("dialog")).to_contain_text("“6” becomes “8”")
    page.keyboard.press("Enter")
    expect(cell(page, 3, "Number of animals")).to_have_value("8")
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert column(cast.reviewer, "cohort_number_of_animals") == ["8", "8", "8"]

    page.get_by_role("button", name="Duplicate Cohort 3").click()
    expect(cell(page, 5, "Cohort label")).to_be_focused()
    page.get_by_role("button", name="Delete Cohort 2").click()
    page.get_by_role("button", name="Delete cohort", exact=True).click()
    expect(page.locator(".grid tbody tr")).to_have_count(4)
    assert column(cast.reviewer, "cohort_label") == ["A", "C", "D", "C"]


def test_a_picker_searches_keeps_the_order_and_protects_its_target(cast, form, mine, page_of):
    cohort = mine.add(form.system("cohort_label"), "Treated")
    page = opened(page_of, cast.reviewer, form, f"?branch={cohort}")
    treatments = page.get_by_role("group", name="Treatments")
    treatments.get_by_role("button").press("Enter")
    expect(page.get_by_label("Search")).to_be_focused()
    page.keyboard.type("eth")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(1)
    assert_accessible(page)
    page.keyboard.type("\nsal\n\n")
    expect(treatments.get_by_role("listitem")).to_have_text(["Éthanol", "Saline"])
    expect(treatments.get_by_role("button")).to_be_focused()
    assert_accessible(page)

    page.get_by_role("link", name="Treatments").click()
    page.get_by_role("button", name="Delete Treatment 1").click()
    page.get_by_role("link", name="Cohort 1: Treated › Treatments").click()
    expect(treatments.get_by_role("button")).to_be_focused()

    page.get_by_role("link", name="Cohorts as a table").click()
    cell(page, 1, "Treatments").fill("Minocycline; Saline")
    page.locator(".cell").filter(has=cell(page, 1, "Treatments")).get_by_role("button").click()
    page.get_by_role("checkbox", name="Saline").uncheck()
    page.get_by_role("button", name="Done").click()
    expect(cell(page, 1, "Treatments")).to_have_value("Minocycline")
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert column(cast.reviewer, "cohort_treatments") == ["Treatment 2: Minocycline"]


def test_picking_in_a_cell_links_those_picked_whatever_their_names(cast, form, mine, page_of):
    label = form.system("cohort_label")
    mine.add(form.system("treatment_label"), "Saline; Minocycline")
    cohort, links = mine.add(label), form.system("cohort_treatments")
    page = opened(page_of, cast.reviewer, form, f"?question={label.id}")
    page.locator(f"#a-{cohort}-{links.id}").get_by_role("button").click()
    boxes = [page.get_by_label(name, exact=True) for name in ("Saline", "Minocycline")]
    for box in boxes:
        box.check()
    picked = tuple(box.get_attribute("value") for box in boxes)
    with page.expect_response("**/save/"):
        page.get_by_role("button", name="Done").click()
    assert mine.response(links, cohort).value == picked
    # Filled down, its text would name the third treatment.
    expect(cell(page, 1, "Treatments")).not_to_be_editable()


def test_picking_nothing_in_a_cell_leaves_its_mode_and_reason(cast, form, mine, page_of):
    label, links = form.system("cohort_label"), form.system("cohort_treatments")
    form.edit(links, response_modes=[UNCLEAR])
    cohort = mine.add(label)
    mine.set(links, branch=cohort, mode_id="unclear", metadata={"_reason": "Tables disagree"})
    page = opened(page_of, cast.reviewer, form, f"?question={label.id}")
    page.locator(f"#a-{cohort}-{links.id}").get_by_role("button").click()
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    cell(page, 1, "Cohort label").fill("Sham")
    page.keyboard.press("Tab")
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert mine.response(links, cohort).metadata == {"_reason": "Tables disagree"}


def test_deleting_a_unit_names_its_links_by_their_true_numbers(cast, form, mine, page_of):
    label, fourth = form.system("cohort_label"), mine.add(form.system("treatment_label"), "Diet")
    cohort = mine.add(label)
    mine.set(form.system("cohort_treatments"), [str(fourth)], branch=cohort)
    page = opened(page_of, cast.reviewer, form, f"?branch={cohort}")
    page.get_by_role("button", name="Delete Cohort 1").click()
    expect(page.get_by_role("dialog")).to_contain_text("Treatment 4: Diet")


def test_a_cell_shows_the_unit_of_its_number(cast, form, mine, page_of):
    unit = MetadataField("unit", "Unit", display=Display.INLINE)
    age = form.ask("Age", category=Category.COHORT, metadata_fields=[unit])
    cohort = mine.add(form.system("cohort_label"))
    mine.set(age, "3", branch=cohort, metadata={"unit": "months"})
    page = opened(page_of, cast.reviewer, form, f"?branch={cohort}&table=1")
    expect(page.locator(f"#a-{cohort}-{age.id}")).to_contain_text("Unit: months")
    assert_accessible(page)


def test_completing_leads_to_checkboxes_that_were_never_shown(cast, form, mine, page_of):
    form.ask("Note", optional=True)
    page = opened(page_of, cast.reviewer, form)
    press(page, "Complete")
    expect(page.get_by_role("dialog")).to_contain_text("3 things")
    press(page, "Go to the first")
    expect(page.get_by_role("checkbox", name="Is it a control?")).to_be_focused()
    page = opened(lambda _: page, cast.reviewer, form)
    press(page, "Complete")
    expect(page.get_by_role("dialog")).to_contain_text("2 things")
    opened(lambda _: page, cast.reviewer, form, f"?question={form.system('treatment_label').id}")
    press(page, "Complete")
    arrives_at(page, "You completed this annotation")
    assert [
        row["value"] for row in exported(cast.reviewer) if row["question"] == "treatment_control"
    ] == ["false"] * 3
