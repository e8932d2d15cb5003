"""Finding a member of the actor's project by id."""

from gleanery.core.errors import Code, Refusal
from gleanery.models.projects import Member


def any_member(actor: Member, member_id: int) -> Member:
    """With their user, even if they have left."""
    for member in actor.project.members.filter(pk=member_id).select_related("user"):
        return member
    raise no_such_member()


def present_member(actor: Member, member_id: int) -> Member:
    member = any_member(actor, member_id)
    if member.removed_at:
        raise no_such_member()
    return member


def no_such_member() -> Refusal:
    return Refusal(Code.NOT_FOUND, "This project has no such member.")
