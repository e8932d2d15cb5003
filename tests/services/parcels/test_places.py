"""The people of an unpacked project."""

import pytest

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Code
from gleanery.core.roles import Role
from gleanery.models.screening import Decision
from gleanery.services.access import member_of
from gleanery.services.accounts.joining import accept_as_new_user, accept_invitation
from gleanery.services.allocation.editing import allocate
from gleanery.services.parcels.places import past_members, release_place, take_place
from gleanery.services.projects.invitations import invite, reissue_invitation
from gleanery.services.projects.members import add_member, team_of
from gleanery.services.stages.editing import update_stage
from gleanery.services.statistics.auditing import audit
from tests.cast import PASSWORD
from tests.parcels import packed, unpacked
from tests.refusals import refused
from tests.reviews import INCLUDE, add_studies, screening_stage, vote


@pytest.fixture
def owner(cast):
    add_studies(cast.admin, 3)
    stage = screening_stage(cast.admin)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    allocate(cast.admin, stage.pk, cast.second.pk, Terms(Kind.NAMED), numbers=[2])
    return unpacked(cast.outsider, packed(cast.admin))


def place(owner, name):
    return past_members(owner).get(user__name=f"Test {name}").pk


def secret(issued):
    return issued.link.strip("/").split("/")[-1]


def decider(owner):
    return Decision.objects.get(stage__project=owner.project, entry__study__number=1).member.user


def test_a_parcel_gives_no_account_access_or_work(cast, owner):
    assert [(each.name, each.role) for each in team_of(owner)] == [("Test Outsider", Role.OWNER)]
    with refused(Code.NOT_FOUND):
        member_of(cast.reviewer.user, owner.project_id)
    user = decider(owner)
    assert (user.name, user.is_active, user.has_usable_password()) == (
        "Test Reviewer",
        False,
        False,
    )
    assert user != cast.reviewer.user
    update_stage(owner, owner.project.stages.get().pk, name="Renamed")


def test_an_invitation_hands_over_a_place_once(cast, owner, settings):
    settings.ANY_LINK_MAKES_ACCOUNT = True
    first, second = (
        invite(owner, email=f"{name}@example.org", place_id=place(owner, "Reviewer"))
        for name in ("new", "newer")
    )
    with refused(Code.FORBIDDEN):
        reissue_invitation(
            add_member(owner.project, cast.admin.user, Role.ADMIN), first.invitation.pk
        )
    user = accept_as_new_user(secret(first), name="Test Returner", password=PASSWORD)
    assert (decider(owner), member_of(user, owner.project_id).role) == (user, Role.REVIEWER)
    assert accept_invitation(user, secret(first)).user == user
    with refused(Code.LINK_EXPIRED):
        accept_invitation(cast.third.user, secret(second))
    assert audit(owner.project_id).mismatches == []


def test_nobody_becomes_two_reviewers(cast, owner):
    member = add_member(owner.project, cast.third.user, Role.REVIEWER)
    vote(owner.project.stages.get(), 1, (member, INCLUDE))
    issued = invite(owner, email=cast.third.user.email, place_id=place(owner, "Reviewer"))
    with refused(Code.IN_USE, "two reviewers"):
        accept_invitation(cast.third.user, secret(issued))


def test_the_owner_takes_their_own_place_and_releases_another(cast, owner):
    owner = take_place(owner, place(owner, "Reviewer"))
    assert (decider(owner), owner) == (cast.outsider, member_of(cast.outsider, owner.project_id))
    assert owner.is_owner
    release_place(owner, place(owner, "Second"))
    assert owner.project.stages.get().entries.exclude(named_for="").count() == 0
    report = audit(owner.project_id)
    assert (report.mismatches, report.misaligned) == ([], 0)
