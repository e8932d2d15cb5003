"""Texts that wait in a temporary file. Abstracts are seldom compared, and would fill the memory."""

from functools import total_ordering
from typing import IO

_LENGTH_BITS = 16


@total_ordering
class Shelved:
    """Equal to its text, and ordered as that is. `str` reads it, while the file is open."""

    __slots__ = ("_file", "_place")

    def __init__(self, file: IO[bytes], text: str) -> None:
        """The text must be under 64 KiB."""
        start = file.seek(0, 2)
        length = file.write(text.encode(errors="surrogatepass"))
        self._file, self._place = file, start << _LENGTH_BITS | length

    def __str__(self) -> str:
        start, length = divmod(self._place, 1 << _LENGTH_BITS)
        self._file.seek(start)
        return self._file.read(length).decode(errors="surrogatepass")

    def __hash__(self) -> int:
        return hash(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str | Shelved) and str(self) == str(other)

    def __lt__(self, other: object) -> bool:
        return str(self) < str(other)
