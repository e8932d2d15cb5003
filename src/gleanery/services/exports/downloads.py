"""An export as a download, for pages and the API alike."""

from collections.abc import Generator, Iterator
from weakref import WeakSet

from django.core.files.storage import default_storage
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.projects import Member, Project
from gleanery.services.access import require
from gleanery.services.audit_trail.downloads import record_download
from gleanery.services.exports.catalogue import export_file
from gleanery.services.exports.scope import Options
from gleanery.services.searches.import_notices import notices_file, unread_file
from gleanery.services.searches.uploading import search_of
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.studies.selection import Selection

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "ris": "application/x-research-info-systems; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


_under_way: WeakSet["Download"] = WeakSet()


class Download:
    """Holds one of the server's few threads until the receiver has taken all of it."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        if len(_under_way) >= limits.DOWNLOADS_AT_ONCE:
            detail = "Several downloads are under way. Try again when one has finished."
            raise Refusal(Code.TOO_MANY_ATTEMPTS, detail)
        self._chunks = chunks
        _under_way.add(self)

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks

    def close(self) -> None:
        _under_way.discard(self)
        if isinstance(self._chunks, Generator):
            self._chunks.close()


def download(actor: Member, name: str, options: Options) -> StreamingHttpResponse:
    """`name` is such as 'studies.csv'; the project and the date go before it."""
    chunks = export_file(actor, name, options)
    require_unfenced(actor.project_id)
    media_type = MEDIA_TYPES[name.rpartition(".")[2]]
    response = attachment(dated_name(actor.project, name), media_type, chunks)
    chosen: dict[str, object] = {
        "export": name,
        "stages": list(options.stage_ids),
        "studies": "all" if options.selection == Selection() else "a selection",
        "reviewers": options.reviewers.value,
    }
    record_download(actor, "export.downloaded", chosen)
    return response


def original_download(actor: Member, search_id: int) -> StreamingHttpResponse:
    """A search's file as it was uploaded. It may hold another tool's decisions: admins only."""
    require(actor, Right.MANAGE)
    search = search_of(actor, search_id)
    response = attachment(search.file_name, "application/octet-stream", _stored(search.file))
    record_download(actor, "original.downloaded", {"search": search.pk})
    return response


def notices_download(actor: Member, search_id: int) -> StreamingHttpResponse:
    file = notices_file(actor, search_id)
    return attachment(file.name, MEDIA_TYPES["csv"], file.chunks)


def unread_download(actor: Member, search_id: int) -> StreamingHttpResponse:
    file = unread_file(actor, search_id)
    return attachment(file.name, "application/octet-stream", file.chunks)


def _stored(name: str) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        yield from file.chunks(limits.MIB)


def name_in(project: Project, name: str) -> str:
    return f"{slugify(project.name)[:50] or 'review'}-{name}"


def dated_name(project: Project, name: str) -> str:
    return name_in(project, f"{timezone.localdate()}-{name}")


def attachment(name: str, media_type: str, chunks: Iterator[bytes]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(Download(chunks), content_type=media_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
