"""Stored files in an S3-compatible bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage


@contextmanager
def _failing_as_a_disk() -> Iterator[None]:
    """After an OSError a job is tried again, and a command explains itself."""
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(f"The bucket did not answer as it should: {error}") from error


class BucketStorage(S3Storage):  # type: ignore[misc]
    @_failing_as_a_disk()
    def _open(self, name: str, mode: str = "rb") -> Any:
        """Fetches it now, since the first read would do so outside this guard."""
        return super()._open(name, mode).open()

    _save = _failing_as_a_disk()(S3Storage._save)
    delete = _failing_as_a_disk()(S3Storage.delete)
    exists = _failing_as_a_disk()(S3Storage.exists)
    get_modified_time = _failing_as_a_disk()(S3Storage.get_modified_time)
    listdir = _failing_as_a_disk()(S3Storage.listdir)
    size = _failing_as_a_disk()(S3Storage.size)
