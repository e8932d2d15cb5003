"""The recent history of previews and commits. Only a receipt ever proves that one took effect."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.question_import.canonical import file_hash
from gleanery.core.question_import.contract import COLUMNS
from gleanery.core.question_import.errors import FileError, InvalidFile
from gleanery.core.question_import.planning import TOO_LARGE
from gleanery.core.roles import Right
from gleanery.core.text import counted
from gleanery.models.forms.questions import QuestionSet
from gleanery.models.projects import Member
from gleanery.models.question_import import (
    AttemptKind,
    AttemptStatus,
    ImportAttempt,
    ImportReceipt,
)
from gleanery.services.access import locked, require
from gleanery.services.question_import.admission import Admission
from gleanery.services.uploads import uploaded_file

_ERRORS_KEPT = 20
_LONGEST_RUN = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class QuestionFile:
    name: str
    content: bytes

    @classmethod
    def sent_with(cls, request: HttpRequest) -> "QuestionFile":
        upload = uploaded_file(request)
        if (upload.size or 0) > limits.QUESTION_FILE_BYTES:
            raise Refusal(Code.LIMIT_EXCEEDED, TOO_LARGE, field="file")
        return cls(upload.name or "", upload.read())


@contextmanager
def attempting(
    admission: Admission, kind: AttemptKind, file: QuestionFile
) -> Iterator[ImportAttempt]:
    """The caller sets the status of a success. An invalid file becomes a refusal here."""
    attempt = _begin(admission, kind, file)
    try:
        yield attempt
    except InvalidFile as invalid:
        errors = invalid.errors
        _fail(attempt, Code.INVALID_IMPORT, errors)
        detail = f"The file has {counted(len(errors), 'error')}. Nothing was imported."
        listed = [error.as_json() for error in errors]
        raise Refusal(Code.INVALID_IMPORT, detail, file=attempt.file_name, errors=listed) from None
    except Refusal as refusal:
        _fail(attempt, refusal.code)
        raise
    # Any other failure leaves it running, since a commit may have gone through all the same.
    _finish(attempt)


def recent_attempts(actor: Member) -> QuerySet[ImportAttempt]:
    """Latest first."""
    require(actor, Right.MANAGE)
    attempts = ImportAttempt.objects.filter(project_id=actor.project_id, started_at__gte=_expiry())
    _reconcile(actor, attempts)
    return (
        attempts.select_related("actor__user", "receipt__undo")
        .defer("receipt__created_questions", "receipt__assignment_delta")
        .order_by("-started_at")
    )


def forget_expired_attempts() -> None:
    ImportAttempt.objects.filter(started_at__lt=_expiry()).delete()


def _expiry() -> datetime:
    return timezone.now() - timedelta(days=settings.IMPORT_HISTORY_DAYS)


def _begin(admission: Admission, kind: AttemptKind, file: QuestionFile) -> ImportAttempt:
    actor = admission.actor
    base_name = re.split(r"[/\\]", file.name)[-1]
    attempt = ImportAttempt.objects.create(
        project_id=actor.project_id,
        actor=actor,
        operation_id=admission.operation_id,
        kind=kind,
        file_name=re.sub(r"[^\w .()+-]", "_", base_name)[-limits.NAME_CHARACTERS :],
        file_hash=file_hash(file.content),
        set_version=_set_version(actor),
    )
    latest = ImportAttempt.objects.filter(project_id=actor.project_id).order_by("-started_at")
    if surplus := list(latest.values_list("pk", flat=True)[limits.IMPORT_ATTEMPTS :]):
        ImportAttempt.objects.filter(pk__in=surplus).delete()
    return attempt


def _fail(attempt: ImportAttempt, code: Code, errors: Sequence[FileError] = ()) -> None:
    attempt.status, attempt.error_code = AttemptStatus.FAILED, code.name
    attempt.error_counts = dict(Counter(error.code.value for error in errors))
    # The name of a column that the format lacks is itself a cell of the file.
    attempt.first_errors = [
        {"code": error.code, "row": error.row, "column": COLUMNS.get(error.column or "")}
        for error in errors[:_ERRORS_KEPT]
    ]
    _finish(attempt)


def _finish(attempt: ImportAttempt) -> None:
    names = ("status", "receipt_id", "question_count", "error_code", "error_counts", "first_errors")
    outcome = {name: getattr(attempt, name) for name in names}
    # Not `save`, which would bring back an attempt that has been pushed out of the history.
    ImportAttempt.objects.filter(pk=attempt.pk).update(finished_at=timezone.now(), **outcome)


def _reconcile(actor: Member, attempts: QuerySet[ImportAttempt]) -> None:
    """Settles the attempts whose process died between the transaction and the note of its end."""
    unsettled = attempts.filter(status=AttemptStatus.RUNNING)
    if not unsettled.exists():
        return
    # Under the lock no import is half way through its transaction.
    with locked(actor.project_id):
        version = _set_version(actor)
        for attempt in unsettled.select_for_update():
            if receipt := ImportReceipt.objects.filter(attempt_key=attempt.pk).first():
                attempt.status, attempt.receipt = AttemptStatus.COMMITTED, receipt
                attempt.question_count = receipt.counts["questionsCreated"]
            elif attempt.set_version < version or (
                timezone.now() - attempt.started_at > _LONGEST_RUN
            ):
                attempt.status = AttemptStatus.INTERRUPTED
            else:
                continue
            _finish(attempt)


def _set_version(actor: Member) -> int:
    sets = QuestionSet.objects.filter(pk=actor.project_id)
    return sets.values_list("version", flat=True).first() or 0
