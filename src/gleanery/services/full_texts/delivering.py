"""PDFs over HTTP, for pages and the API alike. Whatever one holds, it goes out as a PDF."""

import re
from collections.abc import Iterable, Iterator

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.models.full_texts import StoredPdf
from gleanery.services.exports.downloads import Download
from gleanery.services.files import file_name_of

ONE_PIECE_BYTES = 16 * limits.MIB

_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
_HEADERS = {
    "Accept-Ranges": "bytes",
    # The browser may keep it, but has to ask each time, so a removed member is refused at once.
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
}


def pdf_response(request: HttpRequest, pdf: StoredPdf, name: str) -> HttpResponseBase:
    if not pdf.file:
        raise Refusal(Code.NOT_FOUND, "This file is not waiting for review.")
    tag = f'"{pdf.sha256}"'
    response = get_conditional_response(request, etag=tag) or _content(request, pdf, tag)
    stem = re.sub(r'(?i)\.pdf$|[\\:*?"<>|]', "", file_name_of(name))
    disposition = content_disposition_header(False, f"{stem}.pdf") or ""
    for header, value in {**_HEADERS, "ETag": tag, "Content-Disposition": disposition}.items():
        response[header] = value
    return response


def _content(request: HttpRequest, pdf: StoredPdf, tag: str) -> HttpResponseBase:
    is_current = request.headers.get("If-Range", tag) == tag
    part = _part(request.headers.get("Range", ""), pdf.size) if is_current else None
    if part is not None and not part:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{pdf.size}"})
    if not default_storage.exists(pdf.file):
        detail = "This PDF is missing from the server’s file storage. Tell its operator."
        raise Refusal(Code.NOT_FOUND, detail)
    sent = part or range(pdf.size)
    chunks = () if request.method == "HEAD" else _body(pdf.file, sent)
    response = StreamingHttpResponse(chunks, "application/pdf", 206 if part else 200)
    response["Content-Length"] = len(sent)
    if part:
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{pdf.size}"
    return response


def _part(header: str, size: int) -> range | None:
    """None for the whole file, which is a fair answer to several ranges or a malformed one."""
    asked = _RANGE.fullmatch(header)
    if not asked or not any(asked.groups()):
        return None
    first, last = asked.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _body(name: str, part: range) -> Iterable[bytes]:
    """The server sends a single piece by itself, so a slow reader of one holds no thread."""
    if len(part) <= ONE_PIECE_BYTES:
        return _chunks(name, part, len(part))
    return Download(_chunks(name, part, limits.MIB))


def _chunks(name: str, part: range, size: int) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        file.seek(part.start)
        for start in part[::size]:
            yield file.read(min(size, part.stop - start))
