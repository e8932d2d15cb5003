"""Reading PDFs in another process: PDFium is not thread-safe, and a bad file can crash it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from gleanery.core import limits
from gleanery.core.children import Child
from gleanery.core.errors import Code, Refusal
from gleanery.core.full_texts.paper import Line, Paper

HEAD_BYTES = 1024
"""Viewers look this far for the mark that begins a PDF."""

_FAULTS = {
    "locked": "This PDF needs a password. Open it, and save or print it as a PDF without one.",
    "damaged": "This PDF is damaged, or its download broke off. Download it again.",
    "stuck": "This PDF could not be read in time, or is damaged. Open it and print it as a PDF.",
}


def is_pdf(head: bytes) -> bool:
    return b"%PDF-" in head and not _is_markup(head)


def require_pdf(head: bytes) -> None:
    if is_pdf(head):
        return
    if not head:
        detail = "This file is empty. Download it again."
    elif _is_markup(head):
        detail = (
            "This is a web page, not a PDF: often a publisher’s sign-in page. "
            "Open the article in a browser and download its PDF."
        )
    else:
        detail = "This file is not a PDF. Open it, and save or print it as a PDF."
    raise Refusal(Code.UNKNOWN_FORMAT, detail, field="file")


def too_large() -> Refusal:
    detail = f"A PDF may hold {limits.PDF_BYTES // limits.MIB} MiB. Compress it, or split it."
    return Refusal(Code.LIMIT_EXCEEDED, detail, field="file")


class PdfReader:
    """One process reads file after file, and another takes its place if it dies. Close it."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def read(self, path: Path) -> Paper:
        with path.open("rb") as file:
            require_pdf(file.read(HEAD_BYTES))
        # The second try is in a fresh process, so that no file is blamed for an earlier one.
        is_fresh = self._child is None
        found = self._ask(path) or (not is_fresh and self._ask(path)) or {"fault": "stuck"}
        if "fault" in found:
            raise Refusal(Code.UNREADABLE_FILE, _FAULTS[found["fault"]], field="file")
        pages = tuple(tuple(Line(*line) for line in page) for page in found["pages"])
        return Paper(found["page_count"], found["metadata"], pages)

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _ask(self, path: Path) -> dict[str, Any] | None:
        child = self._child = self._child or Child("gleanery.core.full_texts.extracting")
        with suppress(OSError):
            child.send((str(path), limits.PDF_READING_SECONDS, limits.PDF_READING_BYTES))
            return dict(child.receive())
        self.close()
        return None


def _is_markup(head: bytes) -> bool:
    return head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
