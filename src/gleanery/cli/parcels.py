"""Commands that move one project out of an instance, or into one."""

import threading
import time
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from gleanery.cli.instance import DataOption, explained, fail, open_instance, user_with
from gleanery.cli.notices import printable

ParcelPath = Annotated[Path, typer.Argument(metavar="FILE", help="The parcel, which is a zip.")]


def pack(
    project: Annotated[UUID, typer.Argument(help="The project's id, as in its address.")],
    file: ParcelPath,
    data: DataOption = None,
) -> None:
    """Save one project, with its history and PDFs, as a parcel for any instance."""
    file = file.expanduser().resolve()
    if file.exists():
        fail(f"{file} exists already. Choose a new name for the parcel.")
    if not file.parent.is_dir():
        fail(f"There is no folder {file.parent} to put the parcel in.")
    open_instance(data)
    from gleanery.core.roles import Role
    from gleanery.models.projects import Member
    from gleanery.services.audit_trail.downloads import record_download
    from gleanery.services.operating.backup_file import whole_file
    from gleanery.services.parcels import packing

    owners = Member.objects.filter(project=project, project__deleted_at=None, role=Role.OWNER)
    owner = owners.first() or fail(f"This instance has no project with the id {project}.")
    with explained("No parcel was made"), whole_file(file) as written:
        written.writelines(packing.pack(owner))
    record_download(owner, "project.packed_on_server")
    typer.echo(printable(f"Packed “{owner.project.name}” in {file}."))


def unpack(
    file: ParcelPath,
    owner: Annotated[str, typer.Option(metavar="EMAIL", help="The account that will own it.")],
    data: DataOption = None,
) -> None:
    """Make a new project from a parcel, whether or not Gleanery is running."""
    open_instance(data)
    from django.core.files import File

    from gleanery.models.jobs import UNFINISHED, Job, JobState
    from gleanery.services.jobs.runner import run_job, sweep
    from gleanery.services.parcels.uploads import unpacking_of, upload_parcel

    user = user_with(owner)
    with explained("Nothing was unpacked"), file.expanduser().open("rb") as parcel:
        started = upload_parcel(user, File(parcel, file.name))
    jobs = Job.objects.filter(project_id=str(started.project_id), state__in=UNFINISHED)
    while job := jobs.order_by("pk").first():
        # A running server's worker may take it first. The sweep renews the lease if this does.
        working = threading.Thread(target=run_job, args=[job.pk], daemon=True)
        working.start()
        while working.is_alive():
            sweep()
            working.join(2)
        time.sleep(0.2)
    ended = unpacking_of(user, started.pk)
    if ended.state != JobState.SUCCEEDED:
        fail(printable(f"Nothing was unpacked. {ended.error_detail or 'It was cancelled.'}"))
    typer.echo(f"Unpacked as the project {ended.project_id}, which {user.email} owns.")
