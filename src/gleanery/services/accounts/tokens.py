"""API tokens. Only their digests are stored."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.core.text import clean_line
from gleanery.models.accounts import ApiToken, Change, User
from gleanery.services.accounts.history import note
from gleanery.services.accounts.users import account_locked
from gleanery.services.prepared import prepared

_NOTE_USE_EVERY = timedelta(minutes=1)


def create_token(user: User, *, name: str) -> tuple[ApiToken, str]:
    """The token's row, and the secret, which cannot be shown again."""
    secret = "gl_" + secrets.token_urlsafe(32)
    name = clean_line(name, "name", required=True)
    with transaction.atomic():
        note(user, Change.TOKEN_CREATED, name, by=user)
        return ApiToken.objects.create(user=user, name=name, digest=digest_of(secret)), secret


def create_token_once(user: User, *, name: str) -> tuple[ApiToken, str]:
    """Refuses a name in use, so that a request sent twice leaves no second token behind."""
    name = clean_line(name, "name", required=True)
    with account_locked(user):
        if user.tokens.filter(name=name).exists():
            detail = f"You have a token named “{name}” already. Revoke it, or choose another name."
            raise Refusal(Code.ALREADY_EXISTS, detail, field="name")
        return create_token(user, name=name)


def tokens_of(user: User) -> QuerySet[ApiToken]:
    return user.tokens.order_by("-pk")


def revoke_token(user: User, token_id: int) -> None:
    with account_locked(user):
        token = user.tokens.filter(pk=token_id).first()
        if token is None:
            raise Refusal(Code.NOT_FOUND, "You have no such token. It may be revoked already.")
        token.delete()
        note(user, Change.TOKEN_REVOKED, token.name, by=user)


def user_for_token(secret: str) -> User | None:
    """On the path of every API call: one indexed read, and a write at most once a minute."""
    token = next(iter(_token_with(digest_of(secret))), None)
    if token is None or not token.user.is_active:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at >= _NOTE_USE_EVERY:
        unchanged = ApiToken.objects.filter(pk=token.pk, last_used_at=token.last_used_at)
        # With a full disk, people can still read and export their work.
        with suppress(OperationalError):
            unchanged.update(last_used_at=now)
    return token.user


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@prepared
def _token_with(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=digest).select_related("user")
