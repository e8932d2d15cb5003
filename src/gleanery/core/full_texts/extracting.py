"""The program that runs PDFium: for each path and its bounds, what the file holds."""

import faulthandler
import sys
from collections.abc import Iterator
from contextlib import closing
from statistics import median
from typing import Any

import pypdfium2 as pdfium

from gleanery.core.children import received, reply

if sys.platform == "linux":
    import resource

_PAGES = 2
_PAGE_CHARACTERS = 12_000
_PAGE_LINES = 400
_METADATA_KEYS = ("doi", "DOI", "WPS-ARTICLEDOI", "Subject", "Title", "Keywords")
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def main() -> None:
    for path, seconds, memory in received():
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        # Its watchdog needs neither the interpreter nor a living parent to end this process.
        faulthandler.dump_traceback_later(seconds, exit=True)
        found = _read(path)
        faulthandler.cancel_dump_traceback_later()
        reply(found)


def _read(path: str) -> dict[str, object]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            count = len(document)
            # A download that broke off may still have its first pages.
            document[count - 1].close()
            pages = [list(_lines(document[index])) for index in range(min(count, _PAGES))]
            return {"page_count": count, "metadata": _metadata(document), "pages": pages}
    except pdfium.PdfiumError as error:
        return {"fault": "locked" if error.err_code in _LOCKED else "damaged"}


def _metadata(document: Any) -> str:
    try:
        return "\n".join(document.get_metadata_value(key)[:1000] for key in _METADATA_KEYS)
    except UnicodeDecodeError:
        return ""


def _lines(page: Any) -> Iterator[tuple[str, float]]:
    text, start = page.get_textpage(), 0
    content = text.get_text_range(0, min(text.count_chars(), _PAGE_CHARACTERS), errors="replace")
    for line in content.split("\n")[:_PAGE_LINES]:
        letters = [start + place for place, each in enumerate(line) if each.isalnum()]
        if letters:
            # A few letters, so that an initial or a footnote's mark does not set the size.
            sampled = letters[len(letters) // 6 :: len(letters) // 3 + 1]
            yield line.strip(), round(median(_height(text, place) for place in sampled), 1)
        start += len(line.encode("utf-16-le")) // 2 + 1


def _height(text: Any, place: int) -> float:
    """Many PDFs set all their type at size 1 and scale it, so the font's size says little."""
    index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text, place)
    if index < 0:
        return 0
    _, bottom, _, top = text.get_charbox(index, loose=True)
    return float(top - bottom)


if __name__ == "__main__":
    main()
