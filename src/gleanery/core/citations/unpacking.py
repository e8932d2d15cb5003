"""Opening a file, and taking it out of gzip or zip. The limits count what is unpacked."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from gleanery.core import limits
from gleanery.core.citations.formats import empty_file
from gleanery.core.citations.record import Notice
from gleanery.core.errors import Code, Refusal
from gleanery.core.zips import DAMAGE, is_encrypted, is_usual

_BLOCK_BYTES = 1024 * 1024
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")


class Packing(Enum):
    NONE = auto()
    WORKBOOK = auto()
    ARCHIVE = auto()
    """A zip of several files."""


@dataclass(slots=True)
class _Spent:
    """What all the files within one upload have come to."""

    size: int = 0
    files: int = 0


@dataclass(frozen=True, slots=True)
class Source:
    file: BinaryIO
    size: int
    spent: _Spent
    name: str = ""
    """Its path within archives."""
    depth: int = 0
    packing: Packing = Packing.NONE
    notices: tuple[Notice, ...] = ()

    def name_of(self, inner: str) -> str:
        return "/".join(filter(None, (self.name, inner)))

    def spend(self, size: int) -> None:
        self.spent.size += size
        if self.spent.size > limits.CITATION_FILE_BYTES:
            raise too_large(f"{limits.CITATION_FILE_BYTES / limits.GIB:g} GiB once unpacked")


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    try:
        size = path.stat().st_size
        file = path.open("rb")
    except OSError as error:
        raise Refusal(
            Code.UNREADABLE_FILE,
            f"The file could not be opened ({error.strerror}). Check its name and permissions.",
        ) from error
    with file, ExitStack() as stack:
        if not file.seekable():
            raise Refusal(Code.UNREADABLE_FILE, "This is a pipe. Save its content to a file first.")
        if size > limits.CITATION_FILE_BYTES:
            raise too_large(f"{limits.CITATION_FILE_BYTES / limits.GIB:g} GiB")
        yield _unwrapped(Source(file, size, _Spent()), stack)


def open_zip(source: Source) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source.file)
    except (*DAMAGE, OSError):
        detail = "The zip or workbook is truncated or damaged. Download or save it again."
        raise Refusal(Code.UNREADABLE_FILE, detail) from None


def members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The files that someone meant to pack, in the archive's order."""
    return [info for info in archive.infolist() if not _is_clutter(info.filename)]


def unpack(
    source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo, stack: ExitStack
) -> Source:
    """The member as a temporary file that lasts as long as `stack`. Its name is never a path."""
    if is_encrypted(member):
        raise Refusal(Code.UNREADABLE_FILE, "The zip has a password. Pack it again without one.")
    if not is_usual(member):
        detail = "The zip uses an unusual compression. Unpack it and use the files inside."
        raise Refusal(Code.UNREADABLE_FILE, detail)
    try:
        packed = stack.enter_context(archive.open(member))
    except (*DAMAGE, OSError):
        raise _damaged() from None
    assert isinstance(packed, io.BufferedIOBase)
    return _unwrapped(_copied(source, packed, member.filename, stack), stack)


def too_large(limit: str) -> Refusal:
    return Refusal(
        Code.LIMIT_EXCEEDED,
        f"A citation file may hold {limit}, and this one holds more. Export it in several parts.",
    )


def _unwrapped(source: Source, stack: ExitStack) -> Source:
    """The source itself, or the only file inside it."""
    if not source.size:
        raise empty_file()
    source.file.seek(0)
    start = source.file.read(4)
    source.file.seek(0)
    if start.startswith(b"\x1f\x8b"):
        with gzip.GzipFile(fileobj=source.file, mode="rb") as packed:
            return _unwrapped(_copied(source, packed, "", stack), stack)
    if start not in (b"PK\x03\x04", b"PK\x05\x06"):
        return source
    archive = stack.enter_context(open_zip(source))
    names = archive.namelist()
    if "[Content_Types].xml" in names or "mimetype" in names:
        is_workbook = any(name.startswith("xl/workbook") and name[-4:] == ".xml" for name in names)
        return replace(source, packing=Packing.WORKBOOK) if is_workbook else source
    files = members(archive)
    if not files:
        raise Refusal(Code.UNREADABLE_FILE, "The zip holds no file. Pack the exports again.")
    source.spent.files += len(files)
    if source.spent.files > limits.ARCHIVE_FILES:
        raise too_large(f"{limits.ARCHIVE_FILES:,} files")
    if len(files) == 1:
        return unpack(source, archive, files[0], stack)
    return replace(source, packing=Packing.ARCHIVE)


def _copied(source: Source, packed: io.BufferedIOBase, name: str, stack: ExitStack) -> Source:
    if source.depth == limits.ARCHIVE_DEPTH:
        raise too_large(f"archives {limits.ARCHIVE_DEPTH} deep")
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    notices = source.notices if source.packing is Packing.NONE else ()
    try:
        while data := packed.read1(_BLOCK_BYTES):
            source.spend(len(data))
            copy.write(data)
    except EOFError:
        message = "The compressed file is truncated, so records are missing. Download it again."
        if not copy.tell():
            raise Refusal(Code.UNREADABLE_FILE, message) from None
        notices += (Notice(0, message, skipped=True, truncated=True),)
    except (*DAMAGE, gzip.BadGzipFile):
        raise _damaged() from None
    size = copy.tell()
    return Source(copy, size, source.spent, source.name_of(name), source.depth + 1, notices=notices)


def _is_clutter(path: str) -> bool:
    """Folders, and what operating systems and office programs leave in them."""
    parts = path.lower().replace("\\", "/").split("/")
    hidden = parts[-1].startswith((".", "~$"))
    return not parts[-1] or hidden or any(part in _CLUTTER for part in parts)


def _damaged() -> Refusal:
    return Refusal(Code.UNREADABLE_FILE, "The compressed file is damaged. Download it again.")
