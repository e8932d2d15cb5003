"""From a file's bytes to its lines. Decoding is strict: no character is guessed or replaced."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import chardet

from gleanery.core import limits
from gleanery.core.citations.record import Notice
from gleanery.core.errors import Code, Refusal

ENCODINGS = (
    ("utf-8", "Unicode (UTF-8)"),
    ("utf-16", "Unicode (UTF-16)"),
    ("cp1252", "Western European (Windows-1252)"),
    ("iso8859-1", "Western European (ISO 8859-1)"),
    ("mac-roman", "Western European (Mac OS Roman)"),
    ("cp850", "Western European (DOS 850)"),
    ("cp1250", "Central European (Windows-1250)"),
    ("cp1257", "Baltic (Windows-1257)"),
    ("cp1251", "Cyrillic (Windows-1251)"),
    ("cp1253", "Greek (Windows-1253)"),
    ("cp1254", "Turkish (Windows-1254)"),
    ("cp1255", "Hebrew (Windows-1255)"),
    ("cp1256", "Arabic (Windows-1256)"),
    ("cp874", "Thai (Windows-874)"),
    ("gb18030", "Simplified Chinese (GB 18030)"),
    ("cp950", "Traditional Chinese (Big5)"),
    ("cp932", "Japanese (Shift JIS)"),
    ("cp949", "Korean (Windows-949)"),
)

# Allowed to choose among all code pages, detectors take Western names for Central European ones.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Python lists these as text encodings, but no export is in one, and some yield lone surrogates.
_ESCAPE_CODECS = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7")
# Accented and Greek letters, quotes, dashes and the byte order mark: no word in Windows-1252.
_UTF_8 = re.compile(rb"[\xc2\xc3\xce][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xef\xbb\xbf")
_MIXED = (
    "The file seems to mix UTF-8 with Windows-1252, as when two exports are joined. "
    "If so, use the exports one by one."
)
_BLOCK_BYTES = 128 * 1024
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")


def detect_encoding(file: BinaryIO) -> str:
    file.seek(0)
    # Given any smaller `max_bytes`, chardet's compiled code copies the data before reading it.
    found = chardet.detect(
        file.read(), max_bytes=sys.maxsize, include_encodings=_DETECTED, compat_names=False
    )["encoding"]
    # Tools that save XML as UTF-8 leave its declaration, so that counts only for other bytes.
    if found in (None, "cp1252") and (declared := _declared_encoding(file)):
        return declared
    if found is None:
        raise Refusal(
            Code.UNKNOWN_FORMAT,
            "This is not a text file. Export the records as RIS or CSV.",
        )
    return found


def _declared_encoding(file: BinaryIO) -> str:
    file.seek(0)
    found = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", file.read(200))
    try:
        name = codec_name(found[1].decode()) if found else ""
    except Refusal:
        return ""
    # Files that claim Latin-1 are written in its superset.
    return "" if name.startswith(("utf", "ascii")) or name == "iso8859-1" else name


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        if name not in _ESCAPE_CODECS:
            "".encode(name)  # Raises for the codecs that are not for text, such as base64.
            return name
    except (LookupError, ValueError):
        pass
    raise Refusal(
        Code.INVALID_INPUT,
        f"“{encoding}” is not a known encoding. Name one such as utf-8, utf-16 or cp1252.",
        field="encoding",
    )


def record_too_long(line: int) -> Refusal:
    return Refusal(
        Code.LIMIT_EXCEEDED,
        f"Line {line}: a record may hold {limits.CITATION_RECORD_CHARACTERS:,} characters, and "
        "this one holds more. Remove it, or export again without cited references.",
        line=line,
    )


class Lines:
    """A file's lines, without their ends. Each pass starts afresh, and ends any before it.

    The last line is whatever follows the last line end, so it is empty in most whole files.
    """

    def __init__(self, file: BinaryIO, encoding: str) -> None:
        self.bytes_read = 0
        self.notices: list[Notice] = []
        self._file = file
        self._encoding = encoding
        self._line = 1

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.blocks())

    def blocks(self) -> Iterator[list[str]]:
        unfinished = ""
        for text in self._decoded():
            lines = text.split("\n")
            lines[0] = unfinished + lines[0]
            if len(lines[0]) > limits.CITATION_RECORD_CHARACTERS:
                raise record_too_long(self._line)
            if "\x1b" in text or "\x1b" in unfinished:
                self._remove_colours(lines)
            unfinished = lines.pop()
            self._line += len(lines)
            yield lines
        yield [unfinished]

    def texts(self) -> Iterator[str]:
        """The text in pieces that end anywhere, for formats that may be one endless line."""
        for text in self._decoded():
            self._line += text.count("\n")
            yield text

    def _decoded(self) -> Iterator[str]:
        self._file.seek(0)
        self.bytes_read, self.notices, self._line = 0, [], 1
        decoder = codecs.getincrementaldecoder(self._encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        while data := self._file.read(_BLOCK_BYTES):
            self.bytes_read += len(data)
            try:
                text = decoder.decode(data)
            except UnicodeError as error:
                raise self._undecodable(error, data) from None
            if self._encoding == "cp1252" and (found := _UTF_8.search(data)):
                message = f"Some accents from here on are garbled, such as “é” to “Ã©”. {_MIXED}"
                self._note(data.count(b"\n", 0, found.start()), message)
            yield self._without_marks(newlines.decode(text))
        try:
            rest = decoder.decode(b"", final=True)
        except UnicodeError:
            rest = ""
            message = "The file is truncated: it ends inside a character. Export it again."
            self.notices.append(Notice(self._line, message, truncated=True))
        yield newlines.decode(rest, final=True)

    def _note(self, lines_ahead: int, message: str) -> None:
        if all(notice.message != message for notice in self.notices):
            self.notices.append(Notice(self._line + lines_ahead, message))

    def _without_marks(self, text: str) -> str:
        if "\0" in text:
            message = "NUL characters were left out, from here on. The file may be damaged."
            self._note(text.count("\n", 0, text.index("\0")), message)
            text = text.replace("\0", "")
        # Files joined end to end keep each one's byte order mark.
        return text.replace("\ufeff", "") if "\ufeff" in text else text

    def _remove_colours(self, lines: list[str]) -> None:
        """Text captured from a terminal has them, and one before a tag would hide the field."""
        for index, line in enumerate(lines):
            lines[index], count = COLOUR_CODE.subn("", line)
            if count:
                self._note(index, "Terminal colour codes were left out, from here on.")

    def _undecodable(self, error: UnicodeError, data: bytes) -> Refusal:
        line = self._line
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(error.encoding, "ignore")
            line += before.count("\n") or before.count("\r")
        cure = "Name the encoding that the file was saved in, or export it again as UTF-8."
        if self._encoding in ("cp1252", "utf-8", "utf-8-sig") and _UTF_8.search(data):
            cure = f"{_MIXED} {cure}"
        return Refusal(
            Code.UNREADABLE_FILE,
            f"Line {line} is not valid {self._encoding} text. {cure}",
            field="encoding",
            line=line,
        )
