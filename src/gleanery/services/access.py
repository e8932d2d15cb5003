"""Who may open a project, and the transaction in which every change to one is made."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from uuid import UUID

from django.db import connection, models

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.accounts import User
from gleanery.models.projects import Member, Project
from gleanery.services.prepared import prepared
from gleanery.services.write_queue import atomic_in_turn

_NO_PROJECT = "There is no such project, or you are not a member of it."
_JOINABLE: ContextVar[tuple[int, Right] | None] = ContextVar("joinable", default=None)


def member_of(user: User, project_id: UUID) -> Member:
    """The user's place in the project. To an outsider, the project does not exist."""
    for member in _membership(user.pk, project_id):
        member.user = user
        return member
    raise Refusal(Code.NOT_FOUND, _NO_PROJECT)


def require(actor: Member, right: Right) -> None:
    if not actor.holds(right):
        raise Refusal(Code.FORBIDDEN, f"Only the project's {right.value} can do this.")


@contextmanager
def changing(actor: Member, right: Right, *, when_archived: bool = False) -> Iterator[None]:
    """A transaction that holds the project's write lock, for a member who has `right` now.

    Changes to one project run one after another, so whatever is read in here is current.
    `actor.project` was loaded before the lock: refresh it before relying on its fields.
    """
    if _JOINABLE.get() == (actor.pk, right):
        yield
        return
    with locked(actor.project_id):
        current = _standing(actor.pk)
        if not current:
            raise Refusal(Code.NOT_FOUND, _NO_PROJECT)
        actor.role, archived_at = current[0]
        require(actor, right)
        if archived_at and not when_archived:
            detail = "An archived project can be read but not changed. Its owner can restore it."
            raise Refusal(Code.PROJECT_ARCHIVED, detail)
        yield


@contextmanager
def changing_together(actor: Member, right: Right) -> Iterator[None]:
    """One `changing` for several services, which then neither lock nor check `right` again.

    They get no savepoints either, so let whatever they raise end the whole block.
    """
    with changing(actor, right):
        outer = _JOINABLE.set((actor.pk, right))
        try:
            yield
        finally:
            _JOINABLE.reset(outer)


@contextmanager
def locked(project_id: UUID) -> Iterator[None]:
    """The project's write lock alone, for work that is not a member's request."""
    with atomic_in_turn():
        # On SQLite the transaction began IMMEDIATE, and so holds the only write lock there is.
        if connection.features.has_select_for_update:
            _lock(project_id)
        yield


@prepared
def _lock(project_id: UUID) -> models.QuerySet[Project, tuple[UUID]]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project_id).values_list("pk")


@prepared
def _membership(user_id: int, project_id: UUID) -> models.QuerySet[Member]:
    return _present().filter(user=user_id, project=project_id).select_related("project")


@prepared
def _standing(member_id: int) -> models.QuerySet[Member, tuple[str, datetime | None]]:
    return _present().filter(pk=member_id).values_list("role", "project__archived_at")


def _present() -> models.QuerySet[Member]:
    return Member.objects.filter(removed_at=None, project__deleted_at=None)
