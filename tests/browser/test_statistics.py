from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from gleanery.services.statistics.checkpoints import record_daily_checkpoint
from tests.browser.accessibility import assert_accessible
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, vote


@pytest.fixture
def stage(cast):
    add_studies(cast.owner, 5)
    stage = screening_stage(cast.owner)
    record_daily_checkpoint(cast.project.pk, timezone.now() - timedelta(days=3))
    for number, other in ((1, INCLUDE), (2, EXCLUDE)):
        vote(stage, number, (cast.reviewer, INCLUDE), (cast.second, other))
    return stage


def test_the_dashboard_follows_the_team_and_keeps_its_table_open(cast, stage, page_of):
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/stages/{stage.pk}/progress/")
    page.get_by_text("As a table").click()
    expect(page.locator("#standing")).to_contain_text("20% settled")
    vote(stage, 2, (cast.third, INCLUDE))
    expect(page.locator("#standing")).to_contain_text("40% settled")
    expect(page.get_by_role("row", name="Now 2 5")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Pause").click()
    expect(page.locator("#refresh")).to_have_count(0)
    page.get_by_role("link", name="Resume").click()
    expect(page.locator("#refresh")).to_have_count(1)


def test_an_admin_unblinds_agreement_and_looks_after_a_family(cast, stage, page_of):
    vote(stage, 3, (cast.admin, INCLUDE))
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/stages/{stage.pk}/agreement/")
    expect(page.get_by_role("region", name="Percent agreement")).to_contain_text("50%")
    page.get_by_role("link", name="Show them anyway").click()
    expect(page.get_by_role("row", name="Test Second")).to_contain_text("50%")
    assert_accessible(page)
    page.get_by_role("link", name="Settings", exact=True).click()
    page.get_by_role("link", name="Manage statistics").click()
    family = page.get_by_role("form", name="reviewer-screening")
    family.get_by_role("button", name="Rebuild").click()
    expect(page.get_by_role("progressbar", name="Progress of the recount")).to_be_visible()
    page.get_by_role("button", name="Audit now").click()
    expect(page.get_by_role("progressbar", name="Progress of the audit")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("the rebuild finished")).to_be_visible()
    expect(page.get_by_text("no difference from the recount was found")).to_be_visible()
    family.get_by_role("button", name="Switch off").click()
    expect(family.get_by_role("button", name="Switch on")).to_be_visible()
    assert_accessible(page)


def test_a_new_rule_and_a_withdrawal_each_show_their_effect_first(cast, stage, page_of):
    page = page_of(cast.admin)
    page.goto(f"{cast.pages}/stages/{stage.pk}/withdraw/")
    page.get_by_role("link", name="Test Second").click()
    expect(page.get_by_role("row", name="Partly screened 0 2")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Withdraw 2 decisions").click()
    expect(page.locator("#standing")).to_contain_text("0% settled")

    page.goto(f"{cast.pages}/stages/{stage.pk}/settings/")
    page.get_by_label("One reviewer").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Included 0 2")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Apply the change").click()
    expect(page.get_by_text("2 of 5 studies settled")).to_be_visible()
