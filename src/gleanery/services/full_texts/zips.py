"""Uploading a zip of PDFs, and its report."""

from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, QuerySet

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.full_texts.zips import zip_too_large
from gleanery.core.roles import Right
from gleanery.models.full_texts import Outcome, PdfZip, ZipItem
from gleanery.models.jobs import JobKind, JobState
from gleanery.models.projects import Member
from gleanery.services.access import changing, require
from gleanery.services.events import Operation, record, recorded_by
from gleanery.services.files import file_name_of, sha256_of, stored_if_taken
from gleanery.services.full_texts.attaching import ENVELOPE_BYTES
from gleanery.services.full_texts.storing import delete_on_commit, folder_of
from gleanery.services.jobs.dispatch import start_job


def admit_zip(actor: Member, length: int) -> None:
    """Call it before the request's body is read."""
    with changing(actor, Right.MANAGE):
        if length > limits.PDF_ZIP_BYTES + ENVELOPE_BYTES:
            raise zip_too_large()


def upload_zip(
    actor: Member, upload: UploadedFile[bytes], operation_id: UUID | None = None
) -> PdfZip:
    """Stores the zip and starts the job that reads it."""
    admit_zip(actor, (upload.size or 0) + ENVELOPE_BYTES)
    name = file_name_of(upload.name or "")
    operation = Operation.of_upload(operation_id, actor, "zip", sha256_of(upload))
    with (
        stored_if_taken(folder_of(actor.project_id), upload) as file,
        changing(actor, Right.MANAGE),
    ):
        if earlier := recorded_by(actor, operation):
            delete_on_commit([file])
            return zip_of(actor, earlier["zip"])
        job = start_job(actor, JobKind.IMPORT_PDFS)
        made = PdfZip.objects.create(
            project_id=actor.project_id, job=job, file=file, file_name=name
        )
        record(actor, "pdf_zip.uploaded", {"zip": made.pk, "file_name": name}, operation=operation)
    return made


def zips_of(actor: Member) -> QuerySet[PdfZip]:
    require(actor, Right.MANAGE)
    return PdfZip.objects.filter(project_id=actor.project_id).select_related("job").order_by("-pk")


def zip_of(actor: Member, zip_id: int) -> PdfZip:
    for found in zips_of(actor).filter(pk=zip_id):
        return found
    raise Refusal(Code.NOT_FOUND, "This project has no such zip of PDFs.")


def items_in(actor: Member) -> QuerySet[ZipItem]:
    """Of the zips that have been read to their end, in the order in which they came."""
    done = zips_of(actor).filter(job__state=JobState.SUCCEEDED).values("pk")
    items = ZipItem.objects.filter(zip__in=done).select_related("study__merged_into")
    return items.order_by("zip", "position")


def items_of(actor: Member, zip_id: int, outcome: Outcome | None = None) -> QuerySet[ZipItem]:
    items = items_in(actor).filter(zip=zip_of(actor, zip_id))
    return items.filter(outcome=outcome) if outcome else items


def outcomes_of(upload: PdfZip) -> dict[str, int]:
    """How many of its files have each outcome."""
    items = upload.items.all() if upload.job.state == JobState.SUCCEEDED else upload.items.none()
    counts = dict(items.values_list("outcome").annotate(Count("pk")))
    return {each.value: counts.get(each, 0) for each in Outcome}
