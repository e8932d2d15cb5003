"""Stored files that no row names: a process was killed between storing one and recording it.

Only the operator deletes them. Beside the wrong database, every file would look like one.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from gleanery.models.jobs import UNFINISHED, Job
from gleanery.services.full_texts.storing import folder_of
from gleanery.services.operating.stored_files import named_files, stored_names
from gleanery.services.snapshots import snapshot

_FOLDERS = ("batches/", "pdfs/", "searches/")
# A younger one may be an upload whose row is about to be committed.
_AGE = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class StrayFile:
    name: str
    size: int


def stray_files() -> list[StrayFile]:
    """Nothing can come to need one of these, so they can be deleted while people work."""
    old = timezone.now() - _AGE
    names = [name for folder in _FOLDERS for name in stored_names(folder)]
    strays = []
    for name in _unnamed(names):
        with suppress(FileNotFoundError):
            stray = StrayFile(name, default_storage.size(name))
            if default_storage.get_modified_time(name) < old:
                strays.append(stray)
    return strays


def delete_strays(strays: list[StrayFile]) -> None:
    for stray in strays:
        default_storage.delete(stray.name)


def _unnamed(names: list[str]) -> Iterator[str]:
    # One moment, since a file may pass from one table to another.
    with snapshot() as database:
        named = named_files(database)
        # A job that starts again stores its files under the same names.
        jobs = Job.objects.using(database).filter(state__in=UNFINISHED)
        filling = {folder_of(*each) for each in jobs.values_list("project", "pk")}
    return (name for name in names if name not in named and name.rpartition("/")[0] not in filling)
