"""The overview's guidance and the project's tabs, in Chromium."""

from playwright.sync_api import expect

from tests.browser.steps import arrives_at, press
from tests.reviews import INCLUDE, add_studies, screening_stage, vote


def test_a_finished_stage_points_to_the_next_step(cast, page_of):
    add_studies(cast.admin, 1)
    vote(screening_stage(cast.admin), 1, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/")
    arrives_at(page, "No stage takes its 1 included study further")
    expect(page.locator("[aria-current=step]")).to_contain_text("Full texts")
    press(page, "Add a full-text stage", "link")
    press(page, "Add the stage")
    expect(page.get_by_role("main")).to_contain_text("goes on with 1 study in Full text.")


def test_on_a_phone_the_tabs_keep_to_one_row_and_show_the_current_one(cast, page_of):
    page = page_of(cast.admin, viewport={"width": 360, "height": 700})
    page.goto(f"{cast.pages}/settings/")
    tabs = page.get_by_role("navigation", name="Project").get_by_role("link")
    expect(tabs.last).to_be_in_viewport(ratio=0.9)
    assert len({each.bounding_box()["y"] for each in tabs.all()}) == 1
