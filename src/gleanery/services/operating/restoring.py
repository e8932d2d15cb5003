"""Putting an instance back as a backup holds it."""

from pathlib import Path
from zipfile import ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.utils import timezone

from gleanery.core.errors import Code, Refusal
from gleanery.models.accounts import User
from gleanery.models.jobs import UNFINISHED, Job, JobState
from gleanery.services.operating import postgresql_copy, schema, sqlite_copy
from gleanery.services.operating.backing_up import automatic_path, back_up_automatically
from gleanery.services.operating.backup_file import FILES, Manifest, newer_program
from gleanery.services.operating.presence import require_alone
from gleanery.services.operating.stored_files import stored_names


def require_restorable(path: Path, manifest: Manifest) -> None:
    """Needs no database."""
    if schema.unknown_migrations(manifest.migrations):
        raise newer_program(path, manifest.program)
    if manifest.vendor != connection.vendor:
        kind, step = ("SQLite", "Unset") if manifest.vendor == "sqlite" else ("PostgreSQL", "Set")
        detail = f"{path} is a backup of a {kind} database. {step} DATABASE_URL to restore it."
        raise Refusal(Code.UNKNOWN_FORMAT, detail)


def make_room(manifest: Manifest, *, replace: bool) -> Path | None:
    """Call it in the door. Returns where whatever the instance holds now has been kept."""
    require_alone("restore again")
    if connection.vendor != "sqlite":
        schema.require_ours(schema.applied_migrations())
    if not _holds_data():
        return None
    if not replace:
        detail = (
            "This instance holds data. Restore into an empty one, or add --replace, which first "
            "saves what is there in the data folder. Nothing was changed."
        )
        raise Refusal(Code.ALREADY_EXISTS, detail)
    try:
        return back_up_automatically("before-restore", with_files=manifest.has_files)
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        folder = automatic_path("damaged")
        sqlite_copy.copy_unread(folder)
        return folder


def restore(archive: ZipFile, manifest: Manifest, kept: Path | None) -> None:
    """Call it in the door, after `make_room`. Interrupted, it can be run again."""
    for name in manifest.files:
        default_storage.delete(name)
        with archive.open(FILES + name) as member:
            default_storage.save(name, File(member))
    (sqlite_copy if connection.vendor == "sqlite" else postgresql_copy).load(archive, manifest)
    # A damaged database is kept without the stored files, so then they stay.
    if manifest.has_files and kept and kept.is_file():
        for name in set(stored_names()) - set(manifest.files):
            default_storage.delete(name)
    schema.migrate()
    # The queue is not backed up. The first sweep sends a message for each of these.
    unfinished = Job.objects.filter(state__in=UNFINISHED)
    unfinished.update(state=JobState.QUEUED, lease_until=timezone.now())


def _holds_data() -> bool:
    """An instance that nobody has joined holds none. One that cannot be read may."""
    try:
        has_table = User._meta.db_table in connection.introspection.table_names()
        return (has_table and User.objects.exists()) or any(stored_names())
    except DatabaseError:
        return True
