"""Files that are sent while they are written, in flat memory."""

import io
from collections.abc import Iterable, Iterator
from time import localtime
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_CHUNK_BYTES = 256 * 1024


def in_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    waiting: list[bytes] = []
    size = 0
    for piece in pieces:
        waiting.append(piece)
        size += len(piece)
        if size >= _CHUNK_BYTES:
            yield b"".join(waiting)
            waiting.clear()
            size = 0
    if waiting:
        yield b"".join(waiting)


class _Outlet(io.RawIOBase):
    """It cannot seek, so zipfile writes each file's size after its content."""

    def __init__(self) -> None:
        self._waiting: list[bytes] = []

    def write(self, data: Any) -> int:
        self._waiting.append(bytes(data))
        return len(data)

    def drained(self) -> Iterator[bytes]:
        waiting, self._waiting = self._waiting, []
        if chunk := b"".join(waiting):
            yield chunk


def zip_chunks(
    files: Iterable[tuple[str, Iterable[bytes]]], *, large: bool, quickly: bool = False
) -> Iterator[bytes]:
    """Each file is read to its end before the next is asked for. A `large` one may pass 2 GiB."""
    outlet = _Outlet()
    with ZipFile(outlet, "w") as archive:
        for name, chunks in files:
            entry = ZipInfo(name, localtime()[:6])
            entry.compress_type = ZIP_DEFLATED
            # Python 3.13 made it public as `compress_level`, and kept this name too.
            entry._compresslevel = 1 if quickly else None  # type: ignore[attr-defined]
            with archive.open(entry, "w", force_zip64=large) as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield from outlet.drained()
    yield from outlet.drained()
