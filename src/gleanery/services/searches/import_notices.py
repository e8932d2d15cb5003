"""Keeping every notice of an import, listing them, and handing back what was left out."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

from django.db.models import QuerySet
from django.db.models.functions import Left

from gleanery.core import limits
from gleanery.core.citations.leftovers import framed
from gleanery.core.citations.record import Frame, Notice
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.spreadsheets.csv_writing import csv_chunks
from gleanery.core.spreadsheets.streaming import in_chunks, zip_chunks
from gleanery.models.import_notices import ImportNotice
from gleanery.models.projects import Member
from gleanery.models.studies import Search
from gleanery.services.access import require
from gleanery.services.bulk import insert_rows
from gleanery.services.paging import Page, Paging, page_of
from gleanery.services.searches.uploading import search_of
from gleanery.services.snapshots import snapshot

_COLUMNS = ("source", "line", "message", "skipped", "truncated")
_FETCHED = 50


@dataclass(frozen=True, slots=True)
class NamedFile:
    name: str
    chunks: Iterator[bytes]


def store_notices(search: Search, notices: Sequence[Notice]) -> None:
    rows = [
        [search.pk, *(getattr(each, name) for name in _COLUMNS), each.text, _frame_text(each)]
        for each in notices
    ]
    insert_rows(ImportNotice, ("search_id", *_COLUMNS, "text", "frame"), rows)


def notices_of(
    actor: Member, search_id: int, paging: Paging, *, skipped_only: bool = False
) -> Page[Notice]:
    """Their text is cut short, and is for admins only: it may hold another tool's decisions."""
    search = search_of(actor, search_id)
    total = search.report.get("skipped" if skipped_only else "notice_count", 0)
    stored = search.notices.order_by("pk") if total else search.notices.none()
    if skipped_only:
        stored = stored.filter(skipped=True)
    rows = stored.values(*_COLUMNS, start=Left("text", limits.NOTICE_CHARACTERS_SHOWN + 1))

    def shown(start: str, **rest: object) -> Notice:
        most = limits.NOTICE_CHARACTERS_SHOWN
        text = start[:most] + "…" * (len(start) > most) if actor.is_admin else ""
        return Notice(text=text, **rest)  # type: ignore[arg-type]

    return page_of(rows, paging, total=total).map(lambda row: shown(**row))


def notices_file(actor: Member, search_id: int) -> NamedFile:
    search = _imported(actor, search_id)
    rows = _streamed(search.notices.all(), *_COLUMNS, "text")
    return NamedFile(f"{_stem(search.file_name)}-notes.csv", csv_chunks((*_COLUMNS, "text"), rows))


def has_unread(search: Search) -> bool:
    return bool(search.report.get("skipped")) and search.notices.exclude(frame="").exists()


def unread_file(actor: Member, search_id: int) -> NamedFile:
    """The records left out, in their own format. A zip, if they come from several files."""
    search = _imported(actor, search_id)
    unread = search.notices.exclude(frame="")
    parts = sorted(unread.values_list("source", "frame").distinct())
    if not parts:
        raise Refusal(Code.NOT_FOUND, "No record's text was left out of this import.")
    files = []
    for number, (source, stored) in enumerate(parts, 1):
        frame = Frame(*json.loads(stored))
        texts = (
            str(text) for (text,) in _streamed(unread.filter(source=source, frame=stored), "text")
        )
        name = f"{_stem(source or search.file_name)}-unread.{frame.ending}"
        files.append((name if len(parts) == 1 else f"{number}-{name}", framed(frame, texts)))
    if len(files) == 1:
        return NamedFile(files[0][0], in_chunks(files[0][1]))
    return NamedFile(f"{_stem(search.file_name)}-unread.zip", zip_chunks(files, large=False))


def _imported(actor: Member, search_id: int) -> Search:
    require(actor, Right.MANAGE)
    search = search_of(actor, search_id)
    if not search.published:
        raise Refusal(Code.NOT_FOUND, "Only a search that was imported has notes.")
    return search


def _streamed(notices: QuerySet[ImportNotice], *columns: str) -> Iterator[tuple[str | int, ...]]:
    with snapshot() as database:
        yield from notices.using(database).order_by("pk").values_list(*columns).iterator(_FETCHED)


def _frame_text(notice: Notice) -> str:
    mendable = notice.skipped and notice.text and notice.frame
    return json.dumps(astuple(mendable)) if mendable else ""


def _stem(name: str) -> str:
    """A name inside a zip is the sender's, so it must not become a path in ours."""
    return re.sub(r"[^\w-]+", "-", name.rpartition(".")[0] or name).strip("-")[-80:] or "search"
