"""Stored files: keeping an upload for the row that names it, and reading one by a path."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import InterfaceError, OperationalError, connection

from gleanery.core import limits
from gleanery.core.text import clean_line

_ABANDONED_SECONDS = 24 * 60 * 60


def file_name_of(path: str) -> str:
    name = "".join(filter(str.isprintable, path.rpartition("/")[2]))
    return clean_line(name[-limits.NAME_CHARACTERS :], "file") or "Unnamed"


def sha256_of(content: File[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in content.chunks(limits.MIB):
        digest.update(chunk)
    return digest.hexdigest()


@contextmanager
def stored_if_taken(folder: str, content: File[bytes]) -> Iterator[str]:
    """The file stays unless the block has failed for certain."""
    file = default_storage.save(f"{folder}/{uuid4().hex}", content)
    try:
        yield file
    except BaseException as error:
        # A commit whose connection broke may have been made, and its row then needs the file.
        if connection.vendor == "sqlite" or not isinstance(
            error, InterfaceError | OperationalError
        ):
            default_storage.delete(file)
        raise


def forget_abandoned_uploads() -> None:
    """A process that is killed leaves behind whatever it was receiving or unpacking."""
    for path in Path(str(settings.FILE_UPLOAD_TEMP_DIR)).iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime < _ABANDONED_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


@contextmanager
def local_file(name: str) -> Iterator[Path]:
    """The stored file itself if it is on this disk, or else a temporary copy. Only read it."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(name))
        return
    with TemporaryDirectory(prefix="gleanery-") as folder:
        path = Path(folder, "file")
        with default_storage.open(name) as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy, limits.MIB)
        yield path
