from urllib.parse import urlsplit

import httpx
import pytest
from django.test import Client

from gleanery.models.accounts import Identity, User
from gleanery.services.accounts.passwords import reset_password
from gleanery.services.projects.invitations import invite
from tests.cast import ApiClient, browser_of
from tests.web.accounts.provider import trusted_provider


@pytest.fixture
def provider(database, settings, monkeypatch):
    with trusted_provider(settings, monkeypatch) as running:
        yield running


def come_back(provider, client, person, key="oidc", **typed):
    """The address to which the provider sends the browser."""
    provider.person = person
    leaving = client.post(f"/sign-in/{key}/", typed)
    return httpx.get(leaving["Refresh"].partition("url=")[2], trust_env=False).headers["Location"]


def go_through(provider, client, person, key="oidc", **typed):
    return client.get(come_back(provider, client, person, key, **typed), follow=True).text


def signed_in_as(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def vouched(email):
    return {"sub": "1", "name": "Test Person", "email": email, "email_verified": True}


def invitation(cast):
    return urlsplit(invite(cast.admin, email="new@example.org").link).path


def test_without_an_invitation_a_stranger_gets_no_account(cast, provider, client):
    assert "Sign in with ORCID" in client.get("/sign-in/").text
    assert "open your invitation link" in go_through(provider, client, vouched("new@example.org"))
    assert (signed_in_as(client), User.objects.count()) == (None, 6)


def test_an_invitation_makes_an_account_that_orcid_opens_from_then_on(cast, provider, client):
    cast.admin.user.is_administrator = True
    cast.admin.user.save()
    link, person = invitation(cast), {"sub": "1", "given_name": "Test", "family_name": "Person"}
    assert "Continue with ORCID" in client.get(link).text
    assert "Test review" in go_through(provider, client, person, "orcid", next=link)
    user = signed_in_as(client)
    assert (user.email, user.name) == ("new@example.org", "Test Person")
    assert client.get("/account/password/").url == "/password/"
    assert (
        ApiClient(user).delete(f"/api/me/identities/{user.identities.get().pk}").status_code == 409
    )

    later, other = Client(), Client()
    go_through(provider, later, person, "orcid")
    assert "has been used" in go_through(provider, other, {"sub": "2"}, "orcid", next=link)
    assert (signed_in_as(later), signed_in_as(other)) == (user, None)


def test_a_provider_is_no_way_round_the_proof_of_an_address(cast, provider, client, settings):
    link, settings.SENDS_MAIL = invitation(cast), True
    assert "link in the mail" in go_through(provider, client, {"sub": "1"}, next=link)
    assert signed_in_as(client) is None


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("verified", [False, True])
def test_an_address_never_opens_an_account(cast, provider, client, settings, is_open, verified):
    settings.OPEN_REGISTRATION = is_open
    go_through(provider, client, vouched(cast.outsider.email) | {"email_verified": verified})
    assert (signed_in_as(client), Identity.objects.count()) == (None, 0)


def test_open_registration_takes_only_a_verified_address(cast, provider, client, settings):
    settings.OPEN_REGISTRATION = True
    go_through(provider, client, vouched("new@example.org") | {"email_verified": False})
    assert signed_in_as(client) is None
    go_through(provider, client, vouched("New@example.org"))
    assert signed_in_as(client).email == "new@example.org"


def test_a_connected_identity_belongs_to_one_active_account_until_a_reset(cast, provider, client):
    person, user = vouched("elsewhere@example.org"), cast.outsider
    assert "You can now sign in" in go_through(
        provider, browser_of(user), person, process="connect"
    )
    taken = go_through(provider, browser_of(cast.admin), person, process="connect")
    assert "connected to another account" in taken
    go_through(provider, client, person, next="https://elsewhere.example.org/")
    assert signed_in_as(client) == user

    User.objects.filter(pk=user.pk).update(is_active=False)
    assert "deactivated" in go_through(provider, Client(), person)
    reset_password(user, "a quite new password")
    assert Identity.objects.count() == 0


def test_another_provider_in_its_place_cannot_speak_for_its_people(cast, provider, client):
    cast.outsider.identities.create(issuer="https://earlier.example.org", subject="1")
    go_through(provider, client, {"sub": "1"})
    assert signed_in_as(client) is None


def test_an_answer_for_another_browser_or_another_client_is_refused(cast, provider, client):
    cast.outsider.identities.create(issuer=provider.url, subject="1")
    answer = come_back(provider, Client(), {"sub": "1"})
    assert "did not go through" in client.get(answer, follow=True).text
    assert "did not go through" in go_through(provider, client, {"sub": "1", "aud": "another"})
    assert signed_in_as(client) is None
