"""Zips of PDFs, as people make them."""

import hashlib
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.full_texts.reading import HEAD_BYTES, is_pdf, require_pdf, too_large
from gleanery.core.zips import DAMAGE, BoundedReads, is_encrypted, is_usual

_UTF8_NAME = 0x800
_PATH_CHARACTERS = 1_000
_CLUTTER = ("thumbs.db", "desktop.ini", ".ds_store")
_NEEDS_PASSWORD = "needs a password. Unpack it, and zip the PDFs again without one."


@dataclass(frozen=True, slots=True)
class Packed:
    path: str
    """With forward slashes. It is only ever shown and compared, never opened."""
    info: zipfile.ZipInfo

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class PdfArchive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        listed = (Packed(_path_of(info), info) for info in archive.infolist())
        self.files = [each for each in listed if not _is_clutter(each)]
        _require_within_limits(self.files)

    def unpack(self, packed: Packed, target: Path) -> str | None:
        """Returns its SHA-256, or None for a file that neither is a PDF nor is named as one."""
        is_named_so = packed.name.lower().endswith(".pdf")
        try:
            _require_unpackable(packed.info)
            with self._archive.open(packed.info) as source, target.open("wb") as copy:
                chunk = source.read(HEAD_BYTES)
                if not (is_named_so or is_pdf(chunk)):
                    return None
                require_pdf(chunk)
                digest = hashlib.sha256()
                while chunk:
                    digest.update(chunk)
                    copy.write(chunk)
                    chunk = source.read(limits.MIB)
        except DAMAGE as error:
            raise _unreadable("This file is damaged in the zip. Zip it again.") from error
        return digest.hexdigest()


@contextmanager
def open_zip(path: Path) -> Iterator[PdfArchive]:
    with BoundedReads(path, zip_too_large) as file:
        begins_as_zip = file.read(2) == b"PK"
        try:
            archive = zipfile.ZipFile(file)
        except DAMAGE as error:
            if begins_as_zip:
                detail = "This zip is damaged or cut short. Make it again, and upload that."
                raise _unreadable(detail) from error
            detail = "This file is not a zip. Put the PDFs in a .zip, not a .rar or .7z."
            raise Refusal(Code.UNKNOWN_FORMAT, detail, field="file") from error
        with archive:
            yield PdfArchive(archive)


def zip_too_large() -> Refusal:
    detail = (
        f"A zip may hold {limits.PDF_ZIP_FILES:,} files and {limits.PDF_ZIP_BYTES // limits.GIB} "
        f"GiB ({limits.PDF_ZIP_UNPACKED_BYTES // limits.GIB} GiB unpacked). Split it into several."
    )
    return Refusal(Code.LIMIT_EXCEEDED, detail, field="file")


def _path_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")[-_PATH_CHARACTERS:]


def _is_clutter(packed: Packed) -> bool:
    name = packed.name.lower()
    return not name or name in _CLUTTER or name.startswith("._") or "__MACOSX/" in packed.path


def _require_within_limits(files: list[Packed]) -> None:
    unpacked = sum(each.info.file_size for each in files if each.info.file_size <= limits.PDF_BYTES)
    if len(files) > limits.PDF_ZIP_FILES or unpacked > limits.PDF_ZIP_UNPACKED_BYTES:
        raise zip_too_large()
    if not files:
        raise _unreadable("This zip holds no files.")
    if all(is_encrypted(each.info) for each in files):
        raise _unreadable(f"This zip {_NEEDS_PASSWORD}")


def _require_unpackable(info: zipfile.ZipInfo) -> None:
    """`zipfile` stops at the stated size."""
    if is_encrypted(info):
        raise _unreadable(f"This file {_NEEDS_PASSWORD}")
    if info.file_size > limits.PDF_BYTES:
        raise too_large()
    if not is_usual(info):
        raise _unreadable("This file is packed by an unusual method. Zip it again with Deflate.")
    if info.header_offset < 0:
        raise zipfile.BadZipFile
    if info.file_size > max(limits.MIB, limits.PDF_ZIP_RATIO * info.compress_size):
        detail = f"This file unpacks to over {limits.PDF_ZIP_RATIO} times its size in the zip."
        raise _unreadable(f"{detail} If it is a real PDF, attach it on its study’s page.")


def _unreadable(detail: str) -> Refusal:
    return Refusal(Code.UNREADABLE_FILE, detail, field="file")
