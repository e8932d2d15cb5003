"""Packing one moment of a project, as a stream, while people go on working."""

import hashlib
from collections.abc import Iterable, Iterator
from importlib.metadata import version

from django.core.files.storage import default_storage
from django.http import StreamingHttpResponse
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.parcels.file import Row, file_path, parcel_chunks, table_chunks, table_path
from gleanery.core.roles import Right
from gleanery.models.jobs import UNFINISHED
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.audit_trail.downloads import record_download
from gleanery.services.exports.downloads import MEDIA_TYPES, attachment, dated_name
from gleanery.services.parcels.tables import tables
from gleanery.services.parcels.writing import Writer
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import require_unfenced

_Files = dict[str, tuple[str, str]]
"""By path in the parcel: the name in the storage, and the digest if the row has one."""


def require_packable(actor: Member, database: str = "default") -> None:
    """A parcel holds no job that is half done."""
    require(actor, Right.MANAGE)
    require_unfenced(actor.project_id, database)
    if job := tables()["job"].rows(actor.project_id, database).filter(state__in=UNFINISHED).first():
        detail = f"A job is under way ({job.get_kind_display().lower()}). Pack once it has ended."
        raise Refusal(Code.IN_USE, detail, jobId=job.pk)


def pack(actor: Member) -> Iterator[bytes]:
    # Asked once beforehand, since nothing can be refused when the file has begun.
    require_packable(actor)
    now = timezone.now().isoformat(timespec="seconds")
    return parcel_chunks(_parts(actor), version("gleanery"), now)


def parcel_download(actor: Member) -> StreamingHttpResponse:
    name = dated_name(actor.project, "parcel.zip")
    response = attachment(name, MEDIA_TYPES["zip"], pack(actor))
    record_download(actor, "project.packed")
    return response


def _parts(actor: Member) -> Iterator[tuple[str, Iterable[bytes]]]:
    files: _Files = {}
    with snapshot() as database:
        require_packable(actor, database)
        writer = Writer(actor, database)
        for name, table in tables().items():
            if table.rows(actor.project_id, database).exists():
                yield table_path(name), table_chunks(_noting_files(name, writer.rows(table), files))
    # A stored file never changes, so the snapshot need not stay open for these.
    for path, (stored, sha256) in files.items():
        yield path, _content(stored, sha256)


def _noting_files(table: str, rows: Iterable[Row], files: _Files) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        if "file" in row:
            if row["file"]:
                files[file_path(table, number)] = row["file"], row.get("sha256", "")
            row["file"] = bool(row["file"])
        yield row


def _content(name: str, sha256: str) -> Iterator[bytes]:
    digest = hashlib.sha256()
    try:
        with default_storage.open(name) as file:
            for chunk in file.chunks(limits.MIB):
                digest.update(chunk)
                yield chunk
    except FileNotFoundError as error:
        detail = f"The file {name} was deleted meanwhile. If that recurs, run `gleanery doctor`."
        raise Refusal(Code.IN_USE, detail) from error
    if sha256 not in ("", digest.hexdigest()):
        raise Refusal(Code.UNREADABLE_FILE, f"The file {name} was altered. Run `gleanery doctor`.")
