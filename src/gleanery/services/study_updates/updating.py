"""Updating studies from a table: uploading it, applying its preview, and undoing that."""

from collections.abc import Callable
from itertools import groupby
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import F
from django.http import StreamingHttpResponse

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.spreadsheets.csv_writing import csv_chunks
from gleanery.core.study_updates.fields import as_text, value_in
from gleanery.core.study_updates.sheet import Outcome
from gleanery.models.batches import Phase
from gleanery.models.jobs import JobKind
from gleanery.models.projects import Member
from gleanery.models.study_updates import StudyUpdate, UpdateRow
from gleanery.services import batches
from gleanery.services.access import changing
from gleanery.services.events import Operation, record
from gleanery.services.exports.downloads import MEDIA_TYPES, attachment
from gleanery.services.files import sha256_of
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.study_updates.correcting import (
    CORRECTED,
    REVERTED,
    Edit,
    heads_by_study,
    shown_records,
    store_edits,
)

_STEP_STUDIES = 100
_LISTED = ("position", "identifier", "study__number", "field", "outcome", "detail")


def start_update(
    actor: Member, upload: UploadedFile[bytes], encoding: str = "", operation_id: UUID | None = None
) -> StudyUpdate:
    operation = Operation.of_upload(operation_id, actor, "update", sha256_of(upload), encoding)
    with batches.storing(actor, upload, encoding) as file, changing(actor, Right.MANAGE):
        if earlier := batches.begun_by(actor, StudyUpdate, operation, file["file"]):
            return earlier
        job = start_job(actor, JobKind.PREVIEW_UPDATE)
        batch = StudyUpdate.objects.create(
            project_id=actor.project_id, created_by=actor, job=job, **file
        )
        data = {"update": batch.pk, "file": batch.file_name}
        record(actor, "batch.update_begun", data, operation=operation)
    return batch


def apply_update(actor: Member, update_id: int) -> StudyUpdate:
    """A field that has changed since the preview is left as it is."""
    with changing(actor, Right.MANAGE):
        batch = batches.batch_of(actor, StudyUpdate, update_id)
        if batches.is_to_apply(batch, batch.version):
            if not batch.counts.get(Outcome.CHANGE):
                raise Refusal(Code.NOT_READY, "The table changes nothing.")
            batches.enter(batch, Phase.APPLY, start_job(actor, JobKind.UPDATE_STUDIES))
            record(actor, "studies.updated", {"update": batch.pk, "file": batch.file_name})
    return batch


def undo_update(actor: Member, update_id: int) -> StudyUpdate:
    with changing(actor, Right.MANAGE):
        batch = batches.batch_of(actor, StudyUpdate, update_id)
        if batches.is_to_undo(batch):
            batches.enter(batch, Phase.UNDO, start_job(actor, JobKind.UNDO_UPDATE))
            record(actor, "studies.update_undone", {"update": batch.pk})
    return batch


def rows_download(batch: StudyUpdate, outcome: Outcome | None) -> StreamingHttpResponse:
    rows = batches.rows_in(batch, outcome).values_list("before", "after", *_LISTED).iterator()
    chunks = csv_chunks(
        [*(name.removesuffix("__number") for name in _LISTED), "before", "after"],
        ((*rest, as_text(before), as_text(after)) for before, after, *rest in rows),
    )
    return attachment(f"study-update-{batch.pk}.csv", MEDIA_TYPES["csv"], chunks)


def update_studies(lease: Lease) -> None:
    _in_steps(lease, _write, written=False)


def revert_studies(lease: Lease) -> None:
    _in_steps(lease, _take_back, written=True)


def _in_steps(
    lease: Lease, work: Callable[[StudyUpdate, Member, list[UpdateRow]], None], *, written: bool
) -> None:
    """A study's fields change together. Each step marks its rows, so a retry does only the rest."""
    batch = batches.batch_for(lease, StudyUpdate)
    due = batch.rows.filter(outcome=Outcome.CHANGE, written=written).order_by("pk")
    studies = [
        [pk for pk, _ in own]
        for _, own in groupby(due.values_list("pk", "position"), lambda row: row[1])
    ]
    for start in range(0, len(studies), _STEP_STUDIES):
        with lease.step(start / len(studies)):
            ids = [pk for own in studies[start : start + _STEP_STUDIES] for pk in own]
            work(
                batch,
                lease.job.started_by,
                list(UpdateRow.objects.filter(pk__in=ids).order_by("pk")),
            )
    counts = batches.counts_of(batch)
    with lease.last_step():
        StudyUpdate.objects.filter(pk=batch.pk).update(counts=counts)


def _write(batch: StudyUpdate, actor: Member, rows: list[UpdateRow]) -> None:
    planned = {r.pk: Edit(r.study_id or 0, r.field, r.before, r.after) for r in rows}
    edits = _still_due(actor, planned, {e.study_id: e.study_id for e in planned.values()})
    replaced = store_edits(actor, list(edits.values()), CORRECTED, update=batch.pk)
    pinned = [pk for pk, edit in edits.items() if (edit.study_id, edit.field) in replaced]
    overtaken = [row.pk for row in rows if row.pk not in edits]
    UpdateRow.objects.filter(pk__in=edits).update(written=True)
    UpdateRow.objects.filter(pk__in=pinned).update(was_corrected=True)
    UpdateRow.objects.filter(pk__in=overtaken).update(outcome=Outcome.OVERTAKEN)


def _take_back(batch: StudyUpdate, actor: Member, rows: list[UpdateRow]) -> None:
    back = {r.pk: Edit(r.study_id or 0, r.field, r.after, r.before, r.was_corrected) for r in rows}
    edits = _still_due(actor, back, heads_by_study({edit.study_id for edit in back.values()}))
    store_edits(actor, list(edits.values()), REVERTED, update=batch.pk)
    UpdateRow.objects.filter(pk__in=back).update(written=False)
    StudyUpdate.objects.filter(pk=batch.pk).update(kept=F("kept") + len(rows) - len(edits))


def _still_due(actor: Member, edits: dict[int, Edit], shown_by: dict[int, int]) -> dict[int, Edit]:
    """Those whose study, or the one that it is `shown_by`, still has the value they start from."""
    records = shown_records(actor, set(shown_by.values()))
    shown = {pk: records[head] for pk, head in shown_by.items() if head in records}
    return {
        pk: edit
        for pk, edit in edits.items()
        if edit.study_id in shown and value_in(shown[edit.study_id], edit.field) == edit.before
    }
