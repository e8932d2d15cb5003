"""Backing up one moment of an instance, while people go on working.

A file is stored before the row that names it is committed, so a snapshot's files are all there
unless one has been deleted since. Then the backup moves on to a later moment. A file that no row
names yet may be half written, so it is not copied until the moment is settled.
"""

from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.services.operating import postgresql_copy, schema, sqlite_copy
from gleanery.services.operating.backup_file import (
    FILES,
    SECRET,
    BackupWriter,
    Manifest,
    chunks_of,
    writing,
)
from gleanery.services.operating.stored_files import NeededFile, needed_files, stored_names
from gleanery.services.ranking.caches import FEATURES
from gleanery.services.snapshots import snapshot

_MOMENTS = 10


class _DeletedSince(Exception):
    """A file that the snapshot needs has gone, with its row."""


def back_up(path: Path, *, with_files: bool = True) -> Manifest:
    with writing(path) as backup:
        if with_files:
            # Most are copied before the snapshot opens, so that it need not stay open for long.
            _add_files(backup, _needed("default", schema.applied_migrations()))
        backup.add(SECRET, [settings.SECRET_KEY.encode()])
        for _ in range(_MOMENTS):
            with suppress(_DeletedSince), snapshot() as database:
                return _add_moment(backup, database, with_files)
        detail = "Stored files kept being deleted during the backup, so none was made. Try again."
        raise Refusal(Code.IN_USE, detail)


def back_up_automatically(occasion: str, *, with_files: bool) -> Path:
    path = automatic_path(occasion).with_suffix(".zip")
    path.parent.mkdir(mode=0o700, exist_ok=True)
    back_up(path, with_files=with_files)
    return path


def automatic_path(occasion: str) -> Path:
    return Path(settings.DATA_DIR, "backups", f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}")


def _add_moment(backup: BackupWriter, database: str, with_files: bool) -> Manifest:
    migrations, made_at = schema.applied_migrations(database), timezone.now()
    names, faults = _secure_files(backup, database, migrations) if with_files else (set(), [])
    (sqlite_copy if connection.vendor == "sqlite" else postgresql_copy).dump(database, backup)
    manifest = Manifest(
        program=version("gleanery"),
        made_at=made_at.isoformat(timespec="seconds"),
        vendor=connection.vendor,
        migrations=migrations,
        has_files=with_files,
        faults=faults,
        members={
            member: digest
            for member, digest in backup.digests.items()
            if not member.startswith(FILES) or member.removeprefix(FILES) in names
        },
    )
    backup.finish(manifest)
    return manifest


def _secure_files(
    backup: BackupWriter, database: str, migrations: list[str]
) -> tuple[set[str], list[str]]:
    """The files that belong to this moment, and what is wrong with any."""
    needed = _needed(database, migrations)
    _add_files(backup, needed)
    missing = {name for name in needed if FILES + name not in backup.digests}
    if missing and missing - needed_files().keys():
        raise _DeletedSince
    names = {*needed, *(name for name in stored_names() if not name.startswith(FEATURES))}
    _add_files(backup, sorted(names))
    faults = [
        f"The file {name} of {file.owner} {'is missing' if name in missing else 'was altered'}."
        for name, file in needed.items()
        if name in missing or file.sha256 not in ("", backup.digests[FILES + name])
    ]
    return names, faults


def _needed(database: str, migrations: list[str]) -> dict[str, NeededFile]:
    """The models cannot read another version's tables. Its files are saved without a check."""
    is_ours = not schema.pending_migrations(migrations) + schema.unknown_migrations(migrations)
    return needed_files(database) if is_ours else {}


def _add_files(backup: BackupWriter, names: Iterable[str]) -> None:
    for name in names:
        if FILES + name not in backup.digests:
            try:
                file = default_storage.open(name)
            except FileNotFoundError:
                continue
            with file:
                backup.add(FILES + name, chunks_of(file))
