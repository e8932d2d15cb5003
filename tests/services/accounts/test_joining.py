from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Role
from gleanery.models.accounts import User
from gleanery.models.projects import Invitation, Member
from gleanery.services.access import member_of
from gleanery.services.accounts.administration import invite_to_instance
from gleanery.services.accounts.invitations import first_administrator_link
from gleanery.services.accounts.joining import (
    accept_as_new_user,
    accept_invitation,
    open_invitation,
)
from gleanery.services.accounts.users import register
from gleanery.services.projects.invitations import invite, reissue_invitation, revoke_invitation
from gleanery.services.projects.lifecycle import delete_project, set_archived
from gleanery.services.projects.members import change_role, remove_member
from tests.cast import PASSWORD, new_user
from tests.races import at_once
from tests.refusals import refused


@pytest.fixture(autouse=True)
def _any_link_makes_an_account(settings):
    settings.ANY_LINK_MAKES_ACCOUNT = True


def secret_in(link):
    return link.split("/")[-2]


def invited(admin, email="new@example.org", role=Role.REVIEWER):
    return secret_in(invite(admin, email=email, role=role).link)


def sign_up(secret, **typed):
    return accept_as_new_user(secret, **{"name": "Test New", "password": PASSWORD, **typed})


def test_the_first_link_makes_an_administrator_and_voids_the_one_before(database):
    earlier, later = (secret_in(first_administrator_link()) for _ in range(2))
    with refused(Code.LINK_EXPIRED):
        sign_up(earlier, email="first@example.org")
    user = sign_up(later, email="First@Example.org")
    assert (user.email, user.is_administrator) == ("first@example.org", True)
    assert first_administrator_link() is None


def test_the_first_link_dies_when_an_account_comes_another_way(database):
    secret = secret_in(first_administrator_link())
    new_user("Demo")
    with refused(Code.LINK_EXPIRED):
        sign_up(secret, email="first@example.org")


def test_a_raced_first_link_makes_one_administrator(database):
    secret = secret_in(first_administrator_link())
    at_once(*(partial(sign_up, secret, email=f"first{n}@example.org") for n in range(4)))
    assert User.objects.count() == 1


def test_registration_is_closed_unless_opened_and_until_there_is_an_account(database, settings):
    typed = {"name": "Test New", "email": "new@example.org", "password": PASSWORD}
    settings.OPEN_REGISTRATION = True
    with refused(Code.FORBIDDEN):
        register(**typed)
    new_user("First")
    assert not register(**typed).is_administrator
    with refused(Code.ALREADY_EXISTS):
        register(**typed | {"email": "NEW@example.org"})
    settings.OPEN_REGISTRATION = False
    with refused(Code.FORBIDDEN):
        register(**typed | {"email": "other@example.org"})


def test_without_mail_only_an_administrators_link_makes_an_account(cast, settings):
    settings.ANY_LINK_MAKES_ACCOUNT = False
    issued = invite(cast.admin, email="new@example.org")
    assert "Ask one to invite new@example.org" in issued.new_account_obstacle
    with refused(Code.FORBIDDEN):
        sign_up(secret_in(issued.link))
    chief = new_user("Chief")
    chief.is_administrator = True
    chief.save()
    user = sign_up(secret_in(invite_to_instance(chief, email="new@example.org").link))
    assert accept_invitation(user, secret_in(issued.link)).project == cast.project


def test_a_new_account_gets_the_invited_address_and_role(cast):
    secret = invited(cast.admin, role=Role.ADMIN)
    assert secret not in str(list(Invitation.objects.values()))
    user = sign_up(secret, email="another@example.org")
    assert (user.email, user.is_administrator) == ("new@example.org", False)
    assert member_of(user, cast.project.pk).role == Role.ADMIN
    kinds = cast.project.events.order_by("pk").values_list("kind", flat=True)
    assert list(kinds) == ["invitation.created", "member.joined"]


@pytest.mark.parametrize("password", ["short", "password123", "9081726354091", "new@example.org"])
def test_a_weak_password_leaves_the_link_unused(cast, password):
    secret = invited(cast.admin)
    with refused(Code.INVALID_INPUT):
        sign_up(secret, password=password)
    assert open_invitation(secret)


def test_an_invitation_neither_adds_nor_opens_the_account_with_its_address(cast):
    secret = invited(cast.admin, cast.outsider.email)
    with refused(Code.ALREADY_EXISTS):
        sign_up(secret, password="chosen by the admin")
    cast.outsider.refresh_from_db()
    assert cast.outsider.check_password(PASSWORD)
    assert not cast.outsider.memberships.exists()
    assert accept_invitation(cast.outsider, secret).role == Role.REVIEWER


def test_a_raced_link_admits_one_person(cast):
    secret = invited(cast.admin)
    rivals = [partial(accept_invitation, new_user(f"Rival{n}"), secret) for n in range(3)]
    outcomes = at_once(*rivals, partial(sign_up, secret))
    assert [each.code for each in outcomes if isinstance(each, Refusal)] == [Code.LINK_EXPIRED] * 3
    assert Member.objects.count() == 6


def test_accepting_twice_joins_once_but_does_not_undo_a_removal(cast):
    secret = invited(cast.admin)
    member = accept_invitation(cast.outsider, secret)
    assert accept_invitation(cast.outsider, secret) == member
    remove_member(cast.admin, member.pk)
    with refused(Code.LINK_EXPIRED):
        accept_invitation(cast.outsider, secret)


def test_a_member_who_opens_a_link_keeps_their_role_and_leaves_it_unused(cast):
    secret = invited(cast.admin, role=Role.ADMIN)
    assert accept_invitation(cast.reviewer.user, secret).role == Role.REVIEWER
    assert accept_invitation(cast.outsider, secret).role == Role.ADMIN


@pytest.mark.parametrize(
    "ending",
    [
        lambda cast: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda cast: revoke_invitation(cast.owner, Invitation.objects.get().pk),
        lambda cast: reissue_invitation(cast.owner, Invitation.objects.get().pk),
        lambda cast: change_role(cast.owner, cast.admin.pk, Role.REVIEWER),
        lambda cast: remove_member(cast.owner, cast.admin.pk),
        lambda cast: User.objects.filter(pk=cast.admin.user_id).update(is_active=False),
        lambda cast: delete_project(cast.owner, name="Test review"),
    ],
    ids=["expiry", "revoked", "reissued", "demoted", "removed", "deactivated", "deleted"],
)
def test_a_link_dies_with_its_term_its_project_or_its_senders_rights(cast, ending):
    secret = invited(cast.admin)
    ending(cast)
    with refused(Code.LINK_EXPIRED):
        accept_invitation(cast.outsider, secret)
    with refused(Code.LINK_EXPIRED):
        sign_up(secret)


def test_nobody_joins_an_archived_project_until_it_is_restored(cast):
    secret = invited(cast.admin)
    set_archived(cast.owner, True)
    with refused(Code.PROJECT_ARCHIVED):
        accept_invitation(cast.outsider, secret)
    set_archived(cast.owner, False)
    assert accept_invitation(cast.outsider, secret)


def test_inviting_twice_keeps_the_first_link_unless_it_has_expired(cast):
    secret = invited(cast.admin)
    with refused(Code.ALREADY_EXISTS):
        invited(cast.admin, "NEW@example.org")
    assert open_invitation(secret)
    Invitation.objects.update(expires_at=timezone.now())
    assert open_invitation(invited(cast.admin)) == Invitation.objects.get()


def test_an_expired_invitation_can_be_issued_again(cast):
    invitation = invite(cast.admin, email="new@example.org").invitation
    Invitation.objects.update(expires_at=timezone.now())
    assert sign_up(secret_in(reissue_invitation(cast.owner, invitation.pk).link))


def test_no_invitation_is_made_for_an_owner_a_member_or_a_non_address(cast):
    with refused(Code.INVALID_INPUT):
        invited(cast.owner, role=Role.OWNER)
    with refused(Code.ALREADY_EXISTS):
        invited(cast.owner, cast.reviewer.user.email)
    with refused(Code.INVALID_INPUT):
        invited(cast.owner, "one@example.org\ntwo@example.org")
