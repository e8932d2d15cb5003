"""An invitation's link: making it, sending it, and telling whether it still works."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Role
from gleanery.models.accounts import Change, User
from gleanery.models.projects import Invitation, Member
from gleanery.services.accounts.history import note
from gleanery.services.accounts.mail import Delivery, deliver
from gleanery.services.accounts.tokens import digest_of
from gleanery.services.accounts.users import account_locked

LIFETIME = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class IssuedInvitation:
    invitation: Invitation
    link: str
    """Cannot be shown again: only its digest is stored."""
    delivery: Delivery

    @property
    def new_account_obstacle(self) -> str:
        return obstacle_to_new_account(self.invitation, proof="")


def first_administrator_link() -> str | None:
    """None once any account exists. Each call voids the link of the call before."""
    with transaction.atomic():
        unaccepted().filter(invited_by=None).delete()
        if User.objects.exists():
            return None
        return renew_link(Invitation(makes_administrator=True), sender=None)


def unaccepted() -> QuerySet[Invitation]:
    return Invitation.objects.filter(accepted_by=None).order_by("-pk")


def locked_invitation(invitations: QuerySet[Invitation], invitation_id: int) -> Invitation:
    """Locked, so that it cannot be accepted while it is revoked or issued again."""
    for invitation in invitations.filter(pk=invitation_id).select_for_update():
        return invitation
    raise Refusal(Code.NOT_FOUND, "There is no such invitation. It may be accepted or revoked.")


def make_way(invitations: QuerySet[Invitation], email: str) -> None:
    """Drops an expired invitation to the address. A live link may be on its way, so it stays."""
    earlier = invitations.filter(email=email)
    if earlier.filter(expires_at__gt=timezone.now()).exists():
        detail = f"{email} is invited already. Make a new link for that invitation, or revoke it."
        raise Refusal(Code.ALREADY_EXISTS, detail, field="email")
    earlier.delete()


def renew_link(invitation: Invitation, *, sender: User | None) -> str:
    """Stores the invitation under a new secret, which voids any earlier one."""
    if sender:
        _count_against(sender, invitation.email)
    secret = secrets.token_urlsafe(32)
    invitation.digest = digest_of(secret)
    invitation.invited_by = sender
    invitation.expires_at = timezone.now() + LIFETIME
    invitation.save()
    return settings.PUBLIC_URL + reverse("invitation", kwargs={"secret": secret})


def send_invitation(invitation: Invitation, link: str, sender: User) -> IssuedInvitation:
    project = invitation.project
    place = f"“{project.name}” on Gleanery" if project else "Gleanery"
    delivery = deliver(
        invitation.email,
        f"Invitation to {project.name if project else 'Gleanery'}",
        f"{sender.name} ({sender.email}) invites you to {place}, "
        "where teams carry out systematic reviews. To accept, open this link:",
        f"{link}?proof={_proof_of_address(invitation)}",
        f"It works once, for {LIFETIME.days} days, for whoever opens it: do not pass it on. "
        "If you did not expect it, ignore this message.",
    )
    return IssuedInvitation(invitation, link, delivery)


def obstacle_to_new_account(invitation: Invitation, proof: str) -> str:
    """Why the link can only be used with an account that exists, if so.

    Anyone can start a project, and see the link of an invitation to any address. Only the mailed
    copy has the proof, so that they cannot make an account in someone else's name. Without mail,
    an administrator vouches for the address.
    """
    sender = invitation.invited_by
    if sender is None or sender.is_administrator or settings.ANY_LINK_MAKES_ACCOUNT:
        return ""
    if settings.ACCOUNTS_NEED_ADMINISTRATOR or not settings.SENDS_MAIL:
        return (
            "Here a new account needs an invitation from an administrator of this Gleanery. "
            f"Ask one to invite {invitation.email}; this link then works with that account."
        )
    if not constant_time_compare(proof, _proof_of_address(invitation)):
        return f"A new account needs the link in the mail to {invitation.email}."
    return ""


def has_expired(invitation: Invitation) -> bool:
    return invitation.expires_at <= timezone.now()


def is_backed(invitation: Invitation) -> bool:
    """Whether whoever sent the invitation could send it now."""
    if invitation.invited_by_id is None:
        return not User.objects.exists()
    sender = User.objects.filter(pk=invitation.invited_by_id, is_active=True)
    if invitation.project_id is None:
        return sender.filter(is_administrator=True).exists()
    return Member.objects.filter(
        project_id=invitation.project_id,
        project__deleted_at=None,
        user__in=sender,
        role__in=[Role.OWNER, Role.ADMIN],
        removed_at=None,
    ).exists()


def _proof_of_address(invitation: Invitation) -> str:
    return salted_hmac("invitation", invitation.digest, algorithm="sha256").hexdigest()[:32]


def _count_against(sender: User, email: str) -> None:
    """Each invitation may be a mail to a stranger, with a project's name of the sender's choice."""
    day = timezone.now() - timedelta(days=1)
    with account_locked(sender):
        sent = sender.history.filter(kind=Change.INVITED.name, at__gt=day)
        for earlier, limit, whom in (
            (sent, limits.INVITATIONS_A_DAY, ""),
            (sent.filter(detail=email), limits.INVITATIONS_A_DAY_TO_ONE_ADDRESS, f" to {email}"),
        ):
            if earlier.count() >= limit:
                detail = f"You can send {limit} invitations{whom} in 24 hours. Try again tomorrow."
                raise Refusal(Code.TOO_MANY_ATTEMPTS, detail, field="email")
        note(sender, Change.INVITED, email, by=sender)
