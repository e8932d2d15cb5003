"""Stored files in the data folder."""

import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class DiskStorage(FileSystemStorage):
    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        """The row that names it will outlast a power cut, so the file must too."""
        saved = super().save(name, content, max_length)
        with Path(self.path(saved)).open("rb+") as file:
            os.fsync(file.fileno())
        return saved
