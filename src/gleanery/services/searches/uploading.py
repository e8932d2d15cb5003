"""Uploading and describing searches."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from gleanery.core import limits
from gleanery.core.citations.decoding import codec_name
from gleanery.core.citations.formats import empty_file
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.text import clean_line
from gleanery.models.jobs import JobKind, JobState
from gleanery.models.projects import Member
from gleanery.models.studies import Search, SourceKind
from gleanery.services.access import changing
from gleanery.services.editing import differences
from gleanery.services.events import record
from gleanery.services.files import file_name_of, sha256_of, stored_if_taken
from gleanery.services.jobs.dispatch import start_job

# The form's other fields and the boundaries between them.
_ENVELOPE_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class SearchDetails:
    name: str = ""
    """The file's name, if blank."""
    source_kind: SourceKind = SourceKind.DATABASE
    source: str = ""
    searched_on: date | None = None


@dataclass(frozen=True, slots=True)
class ReadingOptions:
    """As `open_citations` takes them. What is not given is found from the file."""

    encoding: str = ""
    columns: Mapping[int, str] | None = None
    headings: bool | None = None


@dataclass(frozen=True, slots=True)
class Upload:
    """What became of one of several files."""

    file_name: str
    search: Search | None = None
    refusal: Refusal | None = None


def searches_of(actor: Member) -> QuerySet[Search]:
    searches = Search.objects.filter(project_id=actor.project_id, removed=False)
    return searches.select_related("job__started_by__user").order_by("-pk")


def search_of(actor: Member, search_id: int) -> Search:
    search = searches_of(actor).filter(pk=search_id).first()
    if search is None:
        raise Refusal(Code.NOT_FOUND, "This project has no such search.")
    return search


def admit_upload(actor: Member, length: int) -> None:
    """Call it before the request's body is read."""
    with changing(actor, Right.MANAGE):
        if length > limits.CITATION_FILE_BYTES + _ENVELOPE_BYTES:
            detail = (
                f"An upload may hold {limits.CITATION_FILE_BYTES // limits.GIB} GiB. "
                "Export it in several parts, and upload them one by one."
            )
            raise Refusal(Code.LIMIT_EXCEEDED, detail, field="file")


def upload_search(
    actor: Member, upload: UploadedFile[bytes], details: SearchDetails, *, encoding: str = ""
) -> Search:
    """Stores the file and starts the job that reads it."""
    admit_upload(actor, upload.size or 0)
    file_name = file_name_of(upload.name or "")
    details = _cleaned(details, file_name)
    encoding = codec_name(encoding) if encoding else ""
    if not upload.size:
        raise Refusal(Code.UNREADABLE_FILE, empty_file().detail, field="file")
    sha256 = sha256_of(upload)
    with stored_if_taken("searches", upload) as file, changing(actor, Right.MANAGE):
        return start_import(
            actor,
            details,
            file=file,
            file_name=file_name,
            sha256=sha256,
            options=ReadingOptions(encoding),
        )


def upload_searches(
    actor: Member,
    uploads: Sequence[UploadedFile[bytes]],
    details: SearchDetails,
    *,
    encoding: str = "",
) -> list[Upload]:
    """A search for each file. They share the details, and a name goes before each file's own."""
    results = []
    for upload in uploads:
        file_name = upload.name or ""
        name = f"{details.name}: {file_name}"[: limits.NAME_CHARACTERS] if details.name else ""
        own = replace(details, name=name) if len(uploads) > 1 else details
        try:
            results.append(Upload(file_name, upload_search(actor, upload, own, encoding=encoding)))
        except Refusal as refusal:
            if refusal.field != "file":
                raise
            results.append(Upload(file_name, refusal=refusal))
    return results


def start_import(
    actor: Member,
    details: SearchDetails,
    *,
    file: str,
    file_name: str,
    sha256: str,
    options: ReadingOptions,
) -> Search:
    """Of a file that is stored already. Needs the project's write lock."""
    _refuse_repeat(actor, sha256)
    pairs = None if options.columns is None else sorted(options.columns.items())
    search = Search.objects.create(
        project_id=actor.project_id,
        job=start_job(actor, JobKind.IMPORT_SEARCH, **asdict(options) | {"columns": pairs}),
        file=file,
        file_name=file_name,
        sha256=sha256,
        **asdict(details),
    )
    record(actor, "search.uploaded", {"search": search.pk, "after": details_as_json(details)})
    return search


def reading_options(search: Search) -> ReadingOptions:
    given = search.job.arguments
    columns = None if given["columns"] is None else dict(given["columns"])
    return ReadingOptions(given["encoding"], columns, given["headings"])


def describe_search(
    actor: Member, search_id: int, *, expected_version: int | None = None, **values: Any
) -> Search:
    with changing(actor, Right.MANAGE):
        search = search_of(actor, search_id)
        before = details_of(search)
        after = _cleaned(replace(before, **values), search.file_name)
        if differences(
            asdict(before), asdict(after), version=search.version, expected_version=expected_version
        ):
            Search.objects.filter(pk=search.pk).update(version=search.version + 1, **asdict(after))
            change = {"before": details_as_json(before), "after": details_as_json(after)}
            record(actor, "search.changed", {"search": search.pk, **change})
    return search_of(actor, search_id)


def details_of(search: Search) -> SearchDetails:
    kind = SourceKind(search.source_kind)
    return SearchDetails(search.name, kind, search.source, search.searched_on)


def _refuse_repeat(actor: Member, sha256: str) -> None:
    same = searches_of(actor).filter(sha256=sha256)
    if earlier := same.exclude(job__state__in=(JobState.FAILED, JobState.CANCELLED)).first():
        detail = f"This very file is in the project already, as the search “{earlier.name}”."
        raise Refusal(Code.ALREADY_EXISTS, detail, field="file", searchId=earlier.pk)


def _cleaned(details: SearchDetails, file_name: str) -> SearchDetails:
    name = clean_line(details.name, "name") or file_name or "Search"
    return replace(details, name=name, source=clean_line(details.source, "source"))


def details_as_json(details: SearchDetails) -> dict[str, object]:
    return {**asdict(details), "searched_on": details.searched_on and str(details.searched_on)}
