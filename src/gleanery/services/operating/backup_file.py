"""A backup on disk: a zip whose manifest gives the format and each member's SHA-256."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import mkstemp
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from gleanery.core.errors import Code, Refusal
from gleanery.core.limits import MIB
from gleanery.core.parcels.file import MANIFEST as PARCEL_MANIFEST

FORMAT = 1
SECRET = "secret.key"
FILES = "files/"

_MANIFEST = "manifest.json"
_LEAVES_ITS_FOLDER = re.compile(r"(^|/)\.{0,2}(/|$)|[\\:]")


@dataclass(frozen=True, slots=True)
class Manifest:
    program: str
    made_at: str
    vendor: str
    migrations: list[str]
    has_files: bool
    faults: list[str]
    """What was wrong with the instance's stored files, and so is wrong with these."""
    members: dict[str, str]
    format: int = FORMAT

    @property
    def files(self) -> list[str]:
        return [name.removeprefix(FILES) for name in self.members if name.startswith(FILES)]


class BackupWriter:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.digests: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        # Deflating a PDF takes long and gains little.
        self._archive.compression = ZIP_STORED if name.startswith(FILES) else ZIP_DEFLATED
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.digests[name] = digest.hexdigest()

    def finish(self, manifest: Manifest) -> None:
        self._archive.writestr(_MANIFEST, json.dumps(asdict(manifest), indent=1))


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(MIB), b"")


@contextmanager
def writing(path: Path) -> Iterator[BackupWriter]:
    with whole_file(path) as file, ZipFile(file, "w", compresslevel=1) as archive:
        yield BackupWriter(archive)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and only its owner can read it."""
    descriptor, name = mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def verified(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Opens a backup, once every byte of it has been checked."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _manifest_of(archive, path)
            for name, sha256 in manifest.members.items():
                if _LEAVES_ITS_FOLDER.search(name):
                    raise _unusable(path, f"{name!r} is not a name that Gleanery writes")
                digest = hashlib.sha256()
                for chunk in chunks_of(archive.open(name)):
                    digest.update(chunk)
                if digest.hexdigest() != sha256:
                    raise _unusable(path, f"{name} does not match its checksum")
        except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise _unusable(path, str(error).strip('"')) from error
        yield archive, manifest


def newer_program(path: Path, program: object) -> Refusal:
    detail = f"{path} was made by a newer Gleanery ({program}). Install that version to restore it."
    return Refusal(Code.UNKNOWN_FORMAT, detail)


def _manifest_of(archive: ZipFile, path: Path) -> Manifest:
    if PARCEL_MANIFEST in archive.namelist():
        detail = f"{path} is a parcel of one project, not a backup. It needs `gleanery unpack`."
        raise Refusal(Code.UNKNOWN_FORMAT, detail)
    values = json.loads(archive.read(_MANIFEST))
    if values["format"] > FORMAT:
        raise newer_program(path, values["program"])
    return Manifest(**values)


def _unusable(path: Path, reason: str) -> Refusal:
    detail = f"{path} is damaged, or is not a Gleanery backup: {reason}. Nothing was changed."
    return Refusal(Code.UNREADABLE_FILE, detail)
