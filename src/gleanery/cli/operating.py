"""Commands that look after a whole instance's data."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli.instance import (
    DataOption,
    choose_folder,
    explained,
    fail,
    find_instance,
    load_django,
    make_folder,
    open_instance,
)
from gleanery.cli.notices import printable
from gleanery.core.limits import MIB
from gleanery.core.text import counted
from gleanery.site import data_folder

if TYPE_CHECKING:
    from gleanery.services.operating.stray_files import StrayFile

_LINES_SHOWN = 20

BackupPath = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, which is a zip.")]


def backup(file: BackupPath, data: DataOption = None) -> None:
    """Save the database, the stored files and the secret, even while Gleanery is running."""
    file = file.expanduser().resolve()
    if file.exists():
        fail(f"{file} exists already. Choose a new name for the backup.")
    if not file.parent.is_dir():
        fail(f"There is no folder {file.parent} to put the backup in.")
    folder = open_instance(data, outdated_too=True)
    if file.is_relative_to(folder / "files"):
        fail(f"{folder / 'files'} is part of what is backed up. Put the backup elsewhere.")
    from gleanery.services.operating.backing_up import back_up

    with explained("No backup was made"):
        manifest = back_up(file)
    files = counted(len(manifest.files), "stored file")
    typer.echo(f"Saved the database and {files}, as of {manifest.made_at}, in {file}.")
    if manifest.faults:
        advice = "The instance has these faults, and so has the backup. Run `gleanery doctor`."
        fail("\n".join([*manifest.faults, advice]))


def restore(
    file: BackupPath,
    data: DataOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the data that is there, after saving it.")
    ] = False,
) -> None:
    """Check a backup, then put the instance back as it was. Stop Gleanery first."""
    choose_folder(data)
    load_django()
    from django.conf import settings

    from gleanery.services.operating import backup_file, restoring
    from gleanery.services.operating.presence import door

    file = file.expanduser()
    if not file.is_file():
        fail(f"There is no file {file}. Nothing was changed.")
    with explained("The restore did not finish"), backup_file.verified(file) as (archive, manifest):
        restoring.require_restorable(file, manifest)
        folder = make_folder()
        settings.SECRET_KEY = data_folder.secret_in_use(folder)
        secret = archive.read(backup_file.SECRET).decode()
        with door():
            if kept := restoring.make_room(manifest, replace=replace):
                typer.echo(f"What was there is kept in {kept}.")
            restoring.restore(archive, manifest, kept)
            data_folder.write_secret(folder, secret)
    files = counted(len(manifest.files), "stored file")
    typer.echo(f"Restored the database and {files}, as of {manifest.made_at}.")
    notes = list(manifest.faults)
    if not manifest.has_files:
        notes.append("This backup holds no stored files, so those that are there were left alone.")
    if data_folder.secret_in_use(folder) != secret:
        notes.append(f"Set GLEANERY_SECRET_KEY to the backup's, now in {folder / 'secret.key'}.")
    for note in notes:
        typer.echo(printable(note), err=True)


def doctor(data: DataOption = None) -> None:
    """Check the database, the stored files and the jobs. It changes nothing; a fault exits 1."""
    open_instance(data, outdated_too=True)
    from gleanery.services.operating.doctor.examining import examine
    from gleanery.services.operating.stray_files import stray_files

    total = 0
    for title, faults in examine():
        typer.echo(f"{'FAULT' if faults else 'ok':5}  {title}")
        _list([fault.what for fault in faults])
        for remedy in dict.fromkeys(fault.remedy for fault in faults):
            typer.echo(f"       What to do: {printable(remedy)}")
        total += len(faults)
    # With a damaged database, a file that no row names may be all that is left of something.
    with explained("The stored files could not be listed"):
        strays = [] if total else stray_files()
    if strays:
        typer.echo(f"note   {_amount(strays)} that nothing uses")
        _list([each.name for each in strays])
        typer.echo("       What to do: They only take room. `gleanery tidy` deletes them.")
    typer.echo(f"Found {counted(total, 'fault')}." if total else "Found no fault.")
    raise typer.Exit(1 if total else 0)


def tidy(
    data: DataOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete them without asking.")] = False,
) -> None:
    """Delete stored files that nothing uses and that are over a day old, after listing them."""
    open_instance(data)
    from gleanery.services.operating.stray_files import delete_strays, stray_files

    with explained("The files were not all deleted"):
        strays = stray_files()
        if not strays:
            typer.echo("There is nothing to delete.")
            return
        typer.echo(f"This database has no use for {_amount(strays)}:")
        _list([each.name for each in strays])
        if not yes:
            typer.confirm("Another instance may, if it shares the storage. Delete?", abort=True)
        delete_strays(strays)
    typer.echo(f"Deleted {_amount(strays)}.")


def reindex(data: DataOption = None) -> None:
    """Build the text index anew. Stop Gleanery first."""
    find_instance(data)
    from gleanery.services.operating.doctor.text_index import rebuild
    from gleanery.services.operating.presence import door, require_alone
    from gleanery.services.operating.starting import require_known_schema

    with explained("The index was not rebuilt"), door():
        require_known_schema()
        require_alone("reindex again")
        rebuild()
    typer.echo("The index will be built in the background when Gleanery next runs.")


def _list(lines: list[str]) -> None:
    for line in lines[:_LINES_SHOWN]:
        typer.echo(f"       {printable(line)}")
    if len(lines) > _LINES_SHOWN:
        typer.echo(f"       … and {len(lines) - _LINES_SHOWN:,} more.")


def _amount(strays: list["StrayFile"]) -> str:
    size = sum(each.size for each in strays) / MIB
    return f"{counted(len(strays), 'stored file')} ({size:,.1f} MiB)"
