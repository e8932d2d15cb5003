"""Uploading a parcel, and following its unpacking. Whoever may start a project may do it."""

from uuid import UUID, uuid4, uuid5

from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.parcels.file import open_parcel, too_large
from gleanery.core.roles import Role
from gleanery.models.accounts import User
from gleanery.models.jobs import JobKind, JobState
from gleanery.models.parcels import Unpacking
from gleanery.models.projects import Member, Project
from gleanery.services.access import locked
from gleanery.services.accounts.users import account_locked
from gleanery.services.files import file_name_of, local_file, sha256_of, stored_if_taken
from gleanery.services.full_texts.attaching import ENVELOPE_BYTES
from gleanery.services.full_texts.storing import delete_on_commit, folder_of
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import finish
from gleanery.services.parcels.unpacking import require_known


def admit_parcel(user: User, length: int) -> None:
    """Call it before the request's body is read."""
    if length > limits.PARCEL_BYTES + ENVELOPE_BYTES:
        raise too_large()
    if unpackings_of(user).filter(state=JobState.RUNNING).exists():
        detail = "Your last parcel is still being unpacked. Wait for it, or cancel it."
        raise Refusal(Code.IN_USE, detail, field="file")


def upload_parcel(user: User, upload: "File[bytes]", operation_id: UUID | None = None) -> Unpacking:
    """Stores it and starts the job. What is plainly no parcel is refused at once."""
    admit_parcel(user, (upload.size or 0) + ENVELOPE_BYTES)
    project_id, name = uuid4(), file_name_of(upload.name or "")
    receipt = uuid5(operation_id, sha256_of(upload)) if operation_id else None
    with stored_if_taken(folder_of(project_id), upload) as file:
        with local_file(file) as path, open_parcel(path) as parcel:
            require_known(parcel.manifest)
        with account_locked(user):
            if receipt and (earlier := unpackings_of(user).filter(receipt=receipt).first()):
                delete_on_commit([file])
                return earlier
            admit_parcel(user, 0)
            project = Project.objects.create(id=project_id, name=name, deleted_at=timezone.now())
            owner = Member.objects.create(project=project, user=user, role=Role.OWNER)
            job = start_job(owner, JobKind.UNPACK_PARCEL)
            return user.unpackings.create(
                project=project, job=job, file=file, file_name=name, receipt=receipt
            )


def unpackings_of(user: User) -> QuerySet[Unpacking]:
    """Latest first."""
    return user.unpackings.select_related("job", "project").order_by("-pk")


def unpacking_of(user: User, unpacking_id: int) -> Unpacking:
    for found in unpackings_of(user).filter(pk=unpacking_id):
        return found
    raise Refusal(Code.NOT_FOUND, "You have uploaded no such parcel.")


def cancel_unpacking(user: User, unpacking_id: int) -> Unpacking:
    if project_id := unpacking_of(user, unpacking_id).project_id:
        with locked(project_id):
            unpacking = unpacking_of(user, unpacking_id)
            if unpacking.state == JobState.SUCCEEDED:
                detail = "The parcel was unpacked before it could be cancelled."
                raise Refusal(Code.JOB_FINISHED, detail)
            if unpacking.job and not unpacking.is_finished:
                finish(unpacking.job, JobState.CANCELLED)
    return unpacking_of(user, unpacking_id)
