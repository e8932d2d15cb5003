"""The demo's accounts, its two reviewers, and an invitation that waits."""

import secrets

from gleanery.core.roles import Role
from gleanery.models.accounts import User
from gleanery.models.projects import Invitation, Member
from gleanery.services.accounts.invitations import renew_link
from gleanery.services.projects.members import add_member


def demo_user(email: str, name: str) -> User:
    """With a password that nobody knows. On a new instance, the first one is its administrator."""
    user = User.objects.filter(email=email).first()
    if user is None:
        user = User(email=email, name=name, is_administrator=not User.objects.exists())
        user.set_password(secrets.token_urlsafe())
        user.save()
    return user


def gather_team(owner: Member) -> list[Member]:
    """Returns the reviewers. The invitation is only stored, since `invite` would mail it."""
    invitation = Invitation(project=owner.project, email="invited@example.org", role=Role.REVIEWER)
    renew_link(invitation, sender=owner.user)
    users = (
        demo_user(f"reviewer-{letter.lower()}@example.org", f"Demo reviewer {letter}")
        for letter in "AB"
    )
    return [add_member(owner.project, user, Role.REVIEWER) for user in users]
