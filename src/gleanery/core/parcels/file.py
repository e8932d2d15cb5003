"""A parcel on disk: a zip of tables in JSON Lines, stored files, and a manifest of both."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NoReturn
from zipfile import ZipFile

from pydantic import TypeAdapter

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.spreadsheets.streaming import in_chunks, zip_chunks
from gleanery.core.zips import DAMAGE, BoundedReads, is_encrypted, is_usual

FORMAT = 1
"""Goes up when a parcel's values change their meaning. A new table or column needs no more than a
default: an earlier Gleanery refuses what it does not know."""
MANIFEST = "parcel.json"
_DAMAGE = (*DAMAGE, KeyError, TypeError)

Row = dict[str, Any]
_line = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False
).encode


@dataclass(frozen=True, slots=True)
class Manifest:
    program: str
    packed_at: str
    tables: dict[str, int]
    """How many rows each has. An empty table is left out."""
    sha256: dict[str, str]
    format: int = FORMAT


def table_path(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_path(table: str, number: int) -> str:
    return f"files/{table}/{number}"


def table_chunks(rows: Iterable[Row]) -> Iterator[bytes]:
    return in_chunks(f"{_line(row)}\n".encode() for row in rows)


def parcel_chunks(
    parts: Iterable[tuple[str, Iterable[bytes]]], program: str, packed_at: str
) -> Iterator[bytes]:
    """The manifest comes last, so a parcel that was cut short has none."""
    manifest = Manifest(program, packed_at, {}, {})

    def noted(path: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        digest, lines = hashlib.sha256(), 0
        for chunk in chunks:
            digest.update(chunk)
            lines += chunk.count(b"\n")
            yield chunk
        manifest.sha256[path] = digest.hexdigest()
        if path == table_path(table := Path(path).stem):
            manifest.tables[table] = lines

    def members() -> Iterator[tuple[str, Iterable[bytes]]]:
        yield from ((path, noted(path, chunks)) for path, chunks in parts)
        yield MANIFEST, [json.dumps(asdict(manifest), indent=1).encode()]

    return zip_chunks(members(), large=True, quickly=True)


class Parcel:
    def __init__(self, archive: ZipFile, manifest: Manifest) -> None:
        self._archive, self.manifest = archive, manifest

    def verify(self, progress: Callable[[float], object]) -> None:
        """Reads every byte."""
        rows = {table_path(table): count for table, count in self.manifest.tables.items()}
        for at, (path, sha256) in enumerate(self.manifest.sha256.items()):
            digest, lines = hashlib.sha256(), 0
            with _reading(), self._archive.open(path) as member:
                while chunk := member.read(limits.MIB):
                    digest.update(chunk)
                    lines += chunk.count(b"\n")
            if digest.hexdigest() != sha256 or rows.pop(path, lines) != lines:
                raise damaged(f"{path} does not match the manifest")
            progress(at / len(self.manifest.sha256))
        if rows:
            raise damaged(f"{min(rows)} is missing")

    def rows(self, table: str) -> Iterator[tuple[int, Row, int]]:
        """Each with its number and its length in bytes."""
        if table not in self.manifest.tables:
            return
        decode = json.JSONDecoder(parse_constant=_not_a_number).decode
        with self._archive.open(table_path(table)) as packed, BufferedReader(packed) as member:  # type: ignore[type-var]
            lines = iter(lambda: member.readline(limits.PARCEL_ROW_BYTES), b"")
            for number, line in enumerate(lines, 1):
                try:
                    row = decode(line.decode())
                except (ValueError, RecursionError):
                    row = None
                if not (isinstance(row, dict) and line.endswith(b"\n")):
                    raise damaged(f"line {number} of {table_path(table)} is unreadable or too long")
                yield number, row, len(line)

    def open_file(self, path: str, most_bytes: int) -> IO[bytes]:
        if path not in self.manifest.sha256:
            raise damaged(f"{path} is missing")
        if self._archive.getinfo(path).file_size > most_bytes:
            detail = f"{path} in this parcel is over {most_bytes // limits.MIB:,} MiB."
            raise Refusal(Code.LIMIT_EXCEEDED, detail, field="file")
        return self._archive.open(path)


@contextmanager
def open_parcel(path: Path) -> Iterator[Parcel]:
    """Quick: it reads only the list of members and the manifest."""
    with BoundedReads(path, too_large) as file:
        try:
            archive = ZipFile(file)
        except _DAMAGE as error:
            raise damaged("it is not a zip, or was cut short") from error
        with archive:
            _require_within_limits(archive, path.stat().st_size)
            yield Parcel(archive, _manifest_of(archive))


def too_large() -> Refusal:
    detail = (
        f"A parcel may hold {limits.PARCEL_BYTES // limits.GIB} GiB, {limits.PARCEL_FILES:,} files "
        f"and {limits.PARCEL_ROWS:,} rows, and unpack to {limits.PARCEL_RATIO} times its size."
    )
    return Refusal(Code.LIMIT_EXCEEDED, detail, field="file")


def too_new(program: object) -> Refusal:
    detail = (
        f"This parcel was packed by a newer Gleanery ({str(program)[:40]}). "
        "Ask the operator to upgrade this one, then unpack it again."
    )
    return Refusal(Code.UNKNOWN_FORMAT, detail, field="file")


def damaged(reason: str) -> Refusal:
    detail = f"This parcel is damaged or was altered: {reason[:300]}. Download it again."
    return Refusal(Code.UNREADABLE_FILE, detail.encode(errors="replace").decode(), field="file")


def _require_within_limits(archive: ZipFile, size: int) -> None:
    """`zipfile` stops at a member's stated size."""
    members = archive.infolist()
    unpacked = sum(each.file_size for each in members)
    if len(members) > limits.PARCEL_FILES or unpacked > limits.PARCEL_RATIO * max(size, limits.MIB):
        raise too_large()
    for each in members:
        if is_encrypted(each) or not is_usual(each) or each.header_offset < 0:
            raise damaged("it needs a password, or is packed by an unusual method")


def _manifest_of(archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        detail = (
            "This zip is not a parcel. Choose the file from a project’s “Pack” page, as it was "
            "downloaded. An export cannot be unpacked, and a backup needs `gleanery restore`."
        )
        raise Refusal(Code.UNKNOWN_FORMAT, detail, field="file")
    with _reading(), archive.open(MANIFEST) as member:
        values = json.loads(member.read(limits.PARCEL_ROW_BYTES))
        if values["format"] > FORMAT:
            raise too_new(values["program"])
        manifest = TypeAdapter(Manifest).validate_python(values)
    if sum(manifest.tables.values()) > limits.PARCEL_ROWS:
        raise too_large()
    return manifest


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, RecursionError) as error:
        raise damaged("a part of it is missing or cannot be read") from error


def _not_a_number(word: str) -> NoReturn:
    raise ValueError(word)
