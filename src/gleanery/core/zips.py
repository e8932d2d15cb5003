"""What every reader of zips must know about `zipfile`."""

import io
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from gleanery.core import limits
from gleanery.core.errors import Refusal

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
"""What it raises for a damaged zip."""

_DIRECTORY_BYTES = 32 * limits.MIB


class BoundedReads(io.FileIO):
    """`zipfile` reads the list of files in one piece, however long the zip says that it is."""

    def __init__(self, path: Path, too_large: Callable[[], Refusal]) -> None:
        super().__init__(path)
        self._too_large = too_large

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) > _DIRECTORY_BYTES:
            raise self._too_large()
        return super().read(size)


def is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & 0x1)


def is_usual(member: zipfile.ZipInfo) -> bool:
    """These methods unpack in bounded reads, and the others in one piece, however large."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
