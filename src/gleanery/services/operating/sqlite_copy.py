"""A SQLite database in a backup: its file, page for page."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from django.conf import settings
from django.db import connection, connections

from gleanery.services.operating.backup_file import BackupWriter, Manifest, chunks_of

_MEMBER = "database/gleanery.sqlite3"


def dump(database: str, backup: BackupWriter) -> None:
    """SQLite's online backup, which sees the moment that the open snapshot does."""
    # Where a copy that a killed backup has left is deleted after a day.
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR, prefix="backup-") as folder:
        path = Path(folder, "copy")
        with closing(sqlite3.connect(path)) as copy, connections[database].wrap_database_errors:
            connections[database].connection.backup(copy)
        with path.open("rb") as file:
            backup.add(_MEMBER, chunks_of(file))


def load(archive: ZipFile, manifest: Manifest) -> None:
    connections.close_all()
    with TemporaryDirectory(dir=_path().parent, prefix="restore-") as folder:
        path = Path(folder, "copy")
        path.touch(mode=0o600)
        with path.open("wb") as file:
            shutil.copyfileobj(archive.open(_MEMBER), file)
            file.flush()
            os.fsync(file.fileno())
        # The old database's journal would be played back into the new one.
        for journal in _parts()[1:]:
            journal.unlink(missing_ok=True)
        path.replace(_path())


def copy_unread(folder: Path) -> None:
    """Keeps a database that SQLite cannot open."""
    connections.close_all()
    folder.mkdir(mode=0o700, parents=True)
    for part in filter(Path.exists, _parts()):
        shutil.copy2(part, folder)


def _path() -> Path:
    return Path(connection.settings_dict["NAME"])


def _parts() -> list[Path]:
    return [Path(f"{_path()}{ending}") for ending in ("", "-wal", "-shm")]
