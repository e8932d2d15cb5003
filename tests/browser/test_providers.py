from urllib.parse import urlsplit

from playwright.sync_api import expect

from gleanery.services.projects.invitations import invite
from tests.browser.accessibility import assert_accessible
from tests.browser.steps import press
from tests.web.accounts.provider import trusted_provider


def test_someone_invited_joins_and_returns_through_a_provider(
    cast, live_server, new_page, settings, monkeypatch
):
    settings.ANY_LINK_MAKES_ACCOUNT = True
    page = new_page(live_server.url)
    with trusted_provider(settings, monkeypatch) as provider:
        provider.person = {"sub": "1", "name": "Test Person"}
        page.goto(urlsplit(invite(cast.admin, email="new@example.org").link).path)
        assert_accessible(page)
        press(page, "Continue with ORCID")
        expect(page.get_by_role("link", name="Test review")).to_be_visible()

        page.goto("/account/")
        expect(page.get_by_text("Sign-in connected: ORCID")).to_be_visible()
        assert_accessible(page)
        press(page, "Sign out")
        press(page, "Sign in with ORCID")
        expect(page.get_by_role("link", name="Account: Test Person")).to_be_visible()
