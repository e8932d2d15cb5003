"""An upload's file is there exactly when a row may need it."""

import os
import sqlite3
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, OperationalError, connection

from gleanery.models.studies import Search
from gleanery.services import files
from gleanery.services.jobs import dispatch
from gleanery.services.operating.stored_files import stored_names
from gleanery.services.searches import uploading
from tests.reviews import run_jobs, upload

ONE_RECORD = "TY  - JOUR\nTI  - A study\nER  - \n"


def failing(error):
    def fail(*args, **kwargs):
        raise error

    return fail


def test_an_upload_is_accepted_and_imported_though_no_worker_could_be_woken(cast, monkeypatch):
    monkeypatch.setattr(dispatch, "wake_worker", failing(sqlite3.OperationalError("disk is full")))
    upload(cast.owner, ONE_RECORD)
    run_jobs()
    assert Search.objects.get().record_count == 1


def test_a_file_stays_if_the_connection_breaks_as_its_row_commits(cast, monkeypatch):
    monkeypatch.setattr(files, "connection", SimpleNamespace(vendor="postgresql"))
    commit = connection.commit

    def commit_unheard():
        is_the_upload = Search.objects.exists()
        commit()
        if is_the_upload:
            raise OperationalError("The server closed the connection")

    with monkeypatch.context() as patch:
        patch.setattr(connection, "commit", commit_unheard)
        with pytest.raises(OperationalError):
            upload(cast.owner, ONE_RECORD)
    assert default_storage.exists(Search.objects.get().file)


def test_a_file_goes_again_if_its_row_is_refused(cast, monkeypatch):
    before = list(stored_names("searches/"))
    monkeypatch.setattr(uploading, "record", failing(IntegrityError()))
    with pytest.raises(IntegrityError):
        upload(cast.owner, ONE_RECORD)
    assert list(stored_names("searches/")) == before


def test_what_a_killed_process_left_of_an_upload_goes_after_a_day(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    (tmp_path / "unpacking").mkdir()
    for name in ("arriving", "abandoned", "unpacking/paper.pdf"):
        (tmp_path / name).touch()
    for name in ("abandoned", "unpacking"):
        os.utime(tmp_path / name, (0, 0))
    files.forget_abandoned_uploads()
    assert list(tmp_path.iterdir()) == [tmp_path / "arriving"]


def test_a_stored_file_is_flushed_to_the_disk_whole(monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append(os.fstat(file).st_size))
    default_storage.delete(default_storage.save("searches/flushed", ContentFile(b"whole")))
    assert flushed == [5]
