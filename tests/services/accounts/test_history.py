from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Refusal
from gleanery.models.accounts import AccountEvent, User
from gleanery.models.projects import Invitation
from gleanery.services.accounts import administration, passwords, tokens, users
from gleanery.services.accounts.joining import accept_as_new_user
from gleanery.services.projects.invitations import invite, reissue_invitation
from tests.cast import PASSWORD, ApiClient, browser_of


def accept(issued):
    secret = urlsplit(issued.link).path.split("/")[2]
    return accept_as_new_user(secret, name="New", password=PASSWORD)


def administrator(cast):
    User.objects.filter(pk=cast.owner.user_id).update(is_administrator=True)
    cast.owner.user.refresh_from_db()
    return cast.owner.user


def test_each_change_to_an_account_is_recorded_with_who_made_it(cast, settings):
    settings.ANY_LINK_MAKES_ACCOUNT = True
    chief, user = administrator(cast), accept(invite(cast.admin, email="new@example.org"))
    for _ in range(2):
        users.rename(user, name="Newer")
        administration.update_account(chief, user.pk, is_administrator=True)
    tokens.revoke_token(user, tokens.create_token(user, name="Script")[0].pk)
    passwords.change_password(user, current_password=PASSWORD, new_password="quite another one")
    administration.make_reset_link(chief, user.pk)
    passwords.reset_password(user, "and yet another one")
    administration.update_account(chief, user.pk, is_active=False)

    items = ApiClient(chief).get(f"/api/accounts/{user.pk}/history").json()["items"]
    assert [(each["kind"], each["detail"], each["actorId"]) for each in reversed(items)] == [
        ("CREATED", "invited by admin@example.org", user.pk),
        ("RENAMED", "from New to Newer", user.pk),
        ("MADE_ADMINISTRATOR", "", chief.pk),
        ("TOKEN_CREATED", "Script", user.pk),
        ("TOKEN_REVOKED", "Script", user.pk),
        ("PASSWORD_CHANGED", "", user.pk),
        ("RESET_LINK_MADE", "", chief.pk),
        ("PASSWORD_RESET", "", None),
        ("DEACTIVATED", "", chief.pk),
    ]
    assert "by Test Owner" in browser_of(chief).get(f"/accounts/{user.pk}/").text


def test_one_sender_can_send_only_so_many_invitations_a_day(cast, monkeypatch):
    monkeypatch.setattr(limits, "INVITATIONS_A_DAY", 3)
    monkeypatch.setattr(limits, "INVITATIONS_A_DAY_TO_ONE_ADDRESS", 2)
    first = invite(cast.admin, email="a@example.org").invitation.pk
    reissue_invitation(cast.admin, first)
    with pytest.raises(Refusal, match=r"2 invitations to a@example\.org"):
        reissue_invitation(cast.admin, first)
    invite(cast.admin, email="b@example.org")
    with pytest.raises(Refusal, match="3 invitations in 24 hours"):
        invite(cast.admin, email="c@example.org")
    invite(cast.owner, email="c@example.org")
    AccountEvent.objects.update(at=timezone.now() - timedelta(hours=25))
    invite(cast.admin, email="d@example.org")
    assert Invitation.objects.count() == 4


def test_the_operator_can_leave_new_accounts_to_administrators(cast, settings):
    settings.ACCOUNTS_NEED_ADMINISTRATOR = settings.SENDS_MAIL = True
    administrator(cast)
    with pytest.raises(Refusal, match="from an administrator"):
        accept(invite(cast.admin, email="a@example.org"))
    assert accept(invite(cast.owner, email="b@example.org")).email == "b@example.org"
