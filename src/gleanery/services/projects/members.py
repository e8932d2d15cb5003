"""A project's team: joining it, roles, leaving it, and handing the project over."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right, Role
from gleanery.models.accounts import User
from gleanery.models.projects import Invitation, Member, Project
from gleanery.models.queues import Reservation
from gleanery.services.access import changing, locked, require
from gleanery.services.accounts.invitations import unaccepted
from gleanery.services.allocation.editing import drop_allocations
from gleanery.services.events import record
from gleanery.services.projects.lookup import present_member
from gleanery.services.statistics.tallies import open_member_tallies


@dataclass(frozen=True, slots=True)
class Teammate:
    """A member as another member may see them."""

    id: int
    name: str
    email: str | None
    """Shown to admins, and to the member themselves."""
    role: Role
    is_active: bool
    joined_at: datetime

    @classmethod
    def seen_by(cls, actor: Member, member: Member) -> "Teammate":
        user = member.user
        email = user.email if actor.is_admin or actor.pk == member.pk else None
        return cls(member.pk, user.name, email, Role(member.role), user.is_active, member.joined_at)


def present_members(project_id: UUID) -> QuerySet[Member]:
    return Member.objects.filter(project_id=project_id, removed_at=None).select_related("user")


def team_of(actor: Member) -> list[Teammate]:
    """The owner, the admins, then the reviewers, each by name."""
    team = [Teammate.seen_by(actor, member) for member in present_members(actor.project_id)]
    return sorted(team, key=lambda each: (list(Role).index(each.role), each.name.casefold()))


def add_member(project: Project, user: User, role: Role) -> Member:
    """Checks nobody's permission. Someone who was removed gets their row, and work, back."""
    with locked(project.pk):
        member, is_new = Member.objects.get_or_create({"role": role}, project=project, user=user)
        if is_new or member.removed_at:
            member.role, member.removed_at = role, None
            member.save()
            open_member_tallies(member)
            record(member, "member.joined", {"member_id": member.pk, "role": role})
    return member


def managed_member(actor: Member, member_id: int) -> Member:
    """A member whose role the actor may change."""
    require(actor, Right.MANAGE)
    return _other_than_owner(present_member(actor, member_id))


def change_role(actor: Member, member_id: int, role: Role) -> Member:
    with changing(actor, Right.MANAGE):
        member = managed_member(actor, member_id)
        require_grantable(role)
        if member.role != role:
            _set_role(actor, member, role)
            if not member.is_admin:
                _drop_invitations(actor, Q(invited_by=member.user))
    return member


def require_grantable(role: Role) -> None:
    if role == Role.OWNER:
        detail = "Choose admin or reviewer. Only a transfer of ownership makes an owner."
        raise Refusal(Code.INVALID_INPUT, detail, field="role")


def removable_member(actor: Member, member_id: int) -> Member:
    """Admins may remove others, and every member may remove themselves."""
    require(actor, _right_to_remove(actor, member_id))
    return _other_than_owner(present_member(actor, member_id))


def remove_member(actor: Member, member_id: int) -> None:
    """Their work stays. An archive can still be read, so access to one can still be ended."""
    with changing(actor, _right_to_remove(actor, member_id), when_archived=True):
        member = removable_member(actor, member_id)
        reconciled = list(member.reconciles.values_list("pk", flat=True))

        member.removed_at = timezone.now()
        member.save(update_fields=["removed_at"])
        Reservation.objects.filter(member=member).delete()
        drop_allocations(actor, member)
        member.reconciles.update(version=F("version") + 1)
        member.reconciles.clear()
        _drop_invitations(actor, Q(invited_by=member.user) | Q(email=member.user.email))

        kind = "member.left" if member.pk == actor.pk else "member.removed"
        before = {"role": member.role, "reconciled_stage_ids": reconciled}
        record(actor, kind, {"member_id": member.pk, "before": before})


def possible_owners(actor: Member) -> list[Teammate]:
    require(actor, Right.OWN)
    return [each for each in team_of(actor) if each.is_active and each.id != actor.pk]


def transfer_ownership(actor: Member, member_id: int) -> Member:
    """The former owner stays on as an admin."""
    with changing(actor, Right.OWN, when_archived=True):
        if member_id not in {each.id for each in possible_owners(actor)}:
            detail = "Choose another member of this project, whose account is active."
            raise Refusal(Code.INVALID_INPUT, detail, field="member_id")
        heir = present_member(actor, member_id)
        _set_role(actor, actor, Role.ADMIN)
        _set_role(actor, heir, Role.OWNER)
    return heir


def drop_invitation(actor: Member, invitation: Invitation) -> None:
    """Under the project's lock."""
    record(actor, "invitation.revoked", {"email": invitation.email, "role": invitation.role})
    invitation.delete()


def _drop_invitations(actor: Member, which: Q) -> None:
    for invitation in unaccepted().filter(which, project_id=actor.project_id):
        drop_invitation(actor, invitation)


def _set_role(actor: Member, member: Member, role: Role) -> None:
    change = {"member_id": member.pk, "before": {"role": member.role}, "after": {"role": role}}
    member.role = role
    member.save(update_fields=["role"])
    record(actor, "member.changed", change)


def _right_to_remove(actor: Member, member_id: int) -> Right:
    return Right.REVIEW if member_id == actor.pk else Right.MANAGE


def _other_than_owner(member: Member) -> Member:
    if member.is_owner:
        detail = "The owner keeps their place until they transfer the project to another member."
        raise Refusal(Code.OWNER_REQUIRED, detail)
    return member
