"""The life of a batch: a stored file, then jobs that preview, apply, undo or discard it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import UUID

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, QuerySet

from gleanery.core.citations.decoding import codec_name
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.batches import BatchState, Phase
from gleanery.models.decision_import import DecisionImport
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.models.study_updates import StudyUpdate
from gleanery.services.access import changing, require
from gleanery.services.bulk import insert_rows
from gleanery.services.commits import after_commit
from gleanery.services.events import Operation, recorded_by
from gleanery.services.files import file_name_of, stored_if_taken
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease, finish
from gleanery.services.searches.uploading import admit_upload

B = TypeVar("B", DecisionImport, StudyUpdate)

_STEP_ROWS = 2_000


def batches_of(actor: Member, model: type[B]) -> QuerySet[B]:
    """Latest first. They show everybody's decisions, and so are for admins."""
    require(actor, Right.MANAGE)
    batches = model.objects.filter(project_id=actor.project_id).exclude(phase=Phase.DISCARD)
    return batches.select_related("job", "created_by__user").order_by("-pk")


def batch_of(actor: Member, model: type[B], batch_id: int) -> B:
    for batch in batches_of(actor, model).filter(pk=batch_id):
        return batch
    raise Refusal(Code.NOT_FOUND, "This project has no such import or update.")


@contextmanager
def storing(actor: Member, upload: UploadedFile[bytes], encoding: str) -> Iterator[dict[str, str]]:
    """Yields the batch's columns about its file. The file goes again if the block fails."""
    encoding = encoding and codec_name(encoding)
    admit_upload(actor, upload.size or 0)
    file_name = file_name_of(upload.name or "")
    with stored_if_taken("batches", upload) as file:
        yield {"file": file, "file_name": file_name, "encoding": encoding}


def begun_by(actor: Member, model: type[B], operation: Operation, file: str = "") -> B | None:
    """What the request made, if it has come before. Then this attempt's `file` is not needed."""
    earlier = recorded_by(actor, operation)
    if earlier is None:
        return None
    if file:
        after_commit(default_storage.delete, file)
    return batch_of(actor, model, earlier["import" if model is DecisionImport else "update"])


def enter(batch: B, phase: Phase, job: Job) -> None:
    """Needs the project's write lock. Only a preview is ever replaced while its job runs."""
    if not batch.job.is_finished:
        finish(batch.job, JobState.CANCELLED)
    if phase is not Phase.PREVIEW:
        release_file(batch)
    batch.phase, batch.job = phase, job
    batch.save()


def release_file(batch: B) -> None:
    if batch.file:
        after_commit(default_storage.delete, batch.file)
        batch.file = ""


def require_draft(batch: B) -> None:
    if batch.phase != Phase.PREVIEW:
        detail = f"“{batch.file_name}” has been applied already. Undo it, or start again."
        raise Refusal(Code.JOB_FINISHED, detail)


def is_to_apply(batch: B, version: int) -> bool:
    """False if this very preview has been applied, so that a retry has no further effect."""
    if version != batch.version:
        detail = "A newer preview has been made. Nothing was changed. Look at that one."
        raise Refusal(Code.PREVIEW_OUTDATED, detail, field="version")
    if batch.phase == Phase.APPLY:
        return False
    require_draft(batch)
    if batch.state is not BatchState.PREVIEWED:
        raise Refusal(Code.NOT_READY, "There is no preview yet. Wait for it, and look at it.")
    return True


def is_to_undo(batch: B) -> bool:
    if batch.state in (BatchState.UNDOING, BatchState.UNDONE):
        return False
    if batch.state not in (BatchState.APPLIED, BatchState.STOPPED):
        raise Refusal(Code.NOT_READY, "It can be undone once it has been applied.")
    return True


def discard(actor: Member, model: type[B], batch_id: int) -> None:
    """Of a batch that was never applied. It is gone at once; a job deletes its rows."""
    with changing(actor, Right.MANAGE):
        batch = batch_of(actor, model, batch_id)
        require_draft(batch)
        enter(batch, Phase.DISCARD, start_job(actor, JobKind.DISCARD_BATCH))


def purge_batch(lease: Lease) -> None:
    for model in (DecisionImport, StudyUpdate):
        for batch in model.objects.filter(job=lease.job):
            _delete_rows(lease, batch.rows.all())
            with lease.step(1):
                batch.delete()
    with lease.last_step():
        pass


def purge_batches(lease: Lease, project_id: UUID) -> None:
    for model in (DecisionImport, StudyUpdate):
        for batch in model.objects.filter(project_id=project_id):
            _delete_rows(lease, batch.rows.all())
            if batch.file:
                default_storage.delete(batch.file)


def batch_for(lease: Lease, model: type[B]) -> B:
    for batch in model.objects.filter(job=lease.job):
        return batch
    raise Refusal(Code.NOT_FOUND, "What this job was for has been deleted.")


def replace_rows(
    lease: Lease, batch: B, columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """The second half of a preview's job. The first column is `study_id`."""
    _delete_rows(lease, batch.rows.all())
    for start in range(0, len(rows), _STEP_ROWS):
        with lease.step((1 + start / len(rows)) / 2):
            batch_for(lease, type(batch))
            part = rows[start : start + _STEP_ROWS]
            # A search may have been removed since the rows were matched.
            studies = Study.objects.filter(pk__in={row[0] for row in part})
            left = set(studies.values_list("pk", flat=True))
            values = [(batch.pk, pk if pk in left else None, *rest) for pk, *rest in part]
            insert_rows(batch.rows.model, ("batch_id", *columns), values)


def rows_in(batch: B, outcome: str | None) -> QuerySet[Any]:
    rows = batch.rows.filter(outcome=outcome) if outcome else batch.rows.all()
    return rows.select_related("study").order_by("outcome", "pk")


def counts_of(batch: B) -> dict[str, int]:
    return dict(batch.rows.values_list("outcome").annotate(Count("pk")))


def _delete_rows(lease: Lease, rows: QuerySet[Any]) -> None:
    while ids := list(rows.values_list("pk", flat=True)[:_STEP_ROWS]):
        with lease.step(0.5):
            rows.model.objects.filter(pk__in=ids).delete()
