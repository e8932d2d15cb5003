"""Opening a citation file, and reading its records one at a time."""

import re
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from gleanery.core import limits
from gleanery.core.citations.decoding import ENCODINGS, codec_name
from gleanery.core.citations.documents import Document, open_document
from gleanery.core.citations.formats import Format, NeedsMapping
from gleanery.core.citations.leftovers import FRAMES
from gleanery.core.citations.record import Notice, Record
from gleanery.core.citations.unpacking import (
    Packing,
    Source,
    members,
    open_source,
    open_zip,
    too_large,
    unpack,
)
from gleanery.core.errors import Code, Refusal

__all__ = ["ENCODINGS", "Format", "NeedsMapping", "Reading", "open_citations"]

# What people pack beside their exports. The name counts only once the content has been refused.
_COMPANION = re.compile(
    r"(?:^|/)(?:read[ _-]?me|licen[cs]e)[^/]*$|(?:strateg(?:y|ies)|history)[^/]*\.(?:txt|html?)$"
    r"|\.(?:md|pdf|docx?|png|jpe?g)$",
    re.IGNORECASE,
)


class Reading:
    """An open citation file, to be iterated once. A fault deep in it raises `Refusal` part-way."""

    def __init__(
        self,
        source: Source,
        encoding: str | None,
        columns: Mapping[int, str] | None,
        stack: ExitStack,
        headings: bool | None = None,
    ) -> None:
        self._source = source
        self._part: Document | Reading | None = None
        self._done, self._share = 0.0, 1.0
        self.format: Format = Format.ZIP
        self.encoding: str = encoding or ""
        """Empty for a workbook, and for several files whose encodings are detected one by one."""
        if source.packing is Packing.ARCHIVE and columns is None:
            self._items = self._archived(encoding)
            # Its temporary file must go even if the caller stops early.
            stack.callback(self._items.close)
        else:
            self._part = document = open_document(source, encoding, stack)
            self.format, self.encoding = document.format, document.encoding
            try:
                self._items = self._located(document.records(columns, headings))
            except NeedsMapping as refusal:
                refusal.encoding = document.encoding
                raise

    @property
    def fraction(self) -> float:
        """The share of the file read so far."""
        return min(1.0, self._done + self._share * (self._part.fraction if self._part else 0))

    @property
    def source(self) -> str:
        """The file within an archive that the latest record came from."""
        return self._part.source if isinstance(self._part, Reading) else self._source.name

    def __iter__(self) -> Iterator[Record | Notice]:
        count = 0
        first: Notice | None = None
        for item in self._items:
            if isinstance(item, Record):
                count += 1
                if count > limits.CITATION_FILE_RECORDS:
                    raise too_large(f"{limits.CITATION_FILE_RECORDS:,} records")
            elif first is None and item.skipped:
                first = item
            yield item
        yield from self._located(iter(self._source.notices))
        if not count:
            raise Refusal(Code.UNREADABLE_FILE, f"The file holds no record. {_reason(first)}")

    def _located(self, items: Iterator[Record | Notice]) -> Generator[Record | Notice, None, None]:
        for item in items:
            if isinstance(item, Notice):
                frame = item.frame or FRAMES.get(self.format)
                item = replace(item, source=self._source.name_of(item.source), frame=frame)
            yield item

    def _archived(self, encoding: str | None) -> Generator[Record | Notice, None, None]:
        with open_zip(self._source) as archive:
            files = members(archive)
            total = sum(member.compress_size + 1 for member in files)
            for member in files:
                name = self._source.name_of(member.filename)
                self._share = (member.compress_size + 1) / total
                part = None
                try:
                    with ExitStack() as stack:
                        inner = unpack(self._source, archive, member, stack)
                        self._part = part = Reading(inner, encoding, None, stack)
                        if encoding is None and part.encoding == "cp1252":
                            yield Notice(0, "Read as Windows-1252. Check its accents.", source=name)
                        yield from part
                except Refusal as refusal:
                    if refusal.code is Code.LIMIT_EXCEEDED:
                        raise Refusal(refusal.code, f"{name}: {refusal.detail}") from None
                    yield _unread_member(name, refusal, begun=part is not None)
                self._done, self._part = self._done + self._share, None


@contextmanager
def open_citations(
    path: Path,
    *,
    encoding: str | None = None,
    columns: Mapping[int, str] | None = None,
    headings: bool | None = None,
) -> Iterator[Reading]:
    """The format comes from the content, and so does the encoding unless one is named.

    A table whose headings are not known raises `NeedsMapping`. `columns` then gives the field
    that each column fills, by position from 0; the other columns are kept as extra fields.
    `headings` says whether such a table has any. If it is None, its first row decides.
    """
    named = codec_name(encoding) if encoding else None
    with open_source(path) as source, ExitStack() as stack:
        yield Reading(source, named, columns, stack, headings)


def _unread_member(name: str, refusal: Refusal, *, begun: bool) -> Notice:
    if begun:
        message = f"This file was not read to its end. {refusal.detail}"
    elif _COMPANION.search(name):
        return Notice(0, "This file was passed over, as it is not an export.", source=name)
    elif isinstance(refusal, NeedsMapping):
        message = f"This file was not read. {refusal.detail} To map it, take it out of the zip."
    else:
        message = f"This file was not read. {refusal.detail}"
    return Notice(0, message, skipped=True, source=name)


def _reason(notice: Notice | None) -> str:
    if notice is None:
        return "Check that the export included the records and is not truncated."
    place = ", ".join(filter(None, (notice.source, f"Line {notice.line}" if notice.line else "")))
    return f"{place}: {notice.message}" if place else notice.message
