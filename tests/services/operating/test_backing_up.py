import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connections

from gleanery.models.accounts import User
from gleanery.models.studies import Search
from gleanery.services.operating import backing_up
from gleanery.services.operating.backing_up import back_up
from gleanery.services.operating.backup_file import verified
from gleanery.services.projects.lifecycle import delete_project
from gleanery.services.ranking.caches import folder_of
from gleanery.services.snapshots import snapshot
from tests.cast import new_user
from tests.reviews import add_studies, run_jobs


@pytest.fixture
def path(cast, own_storage, tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "backup.zip"


def meanwhile(monkeypatch, *, before=lambda: None, inside=lambda: None):
    """Each runs once: just before the first snapshot opens, and once it is open."""
    steps = [(before, inside)]

    @contextmanager
    def interrupted():
        first, second = steps.pop() if steps else (lambda: None, lambda: None)
        first()
        with snapshot() as database:
            User.objects.using(database).exists()
            second()
            yield database

    monkeypatch.setattr(backing_up, "snapshot", interrupted)


def rows_in(path, table):
    with verified(path) as (archive, manifest):
        if manifest.vendor == "postgresql":
            return archive.read(f"database/{table}.copy").count(b"\n")
        copy = archive.extract("database/gleanery.sqlite3", path.parent.parent)
    with closing(sqlite3.connect(copy)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_a_backup_holds_one_moment_and_keeps_no_writer_waiting(cast, path, monkeypatch):
    add_studies(cast.admin, 2)
    meanwhile(monkeypatch, inside=lambda: new_user("Later"))
    manifest = back_up(path)
    assert (manifest.files, manifest.faults) == ([Search.objects.get().file], [])
    assert rows_in(path, "gleanery_user") == 6
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0


def test_when_a_file_of_the_moment_is_deleted_a_later_moment_is_taken(cast, path, monkeypatch):
    def delete():
        delete_project(cast.owner, name="Test review")
        with ThreadPoolExecutor(1) as worker:
            worker.submit(run_jobs).result()
            worker.submit(connections.close_all)

    meanwhile(monkeypatch, before=lambda: add_studies(cast.admin, 2), inside=delete)
    manifest = back_up(path)
    assert (manifest.files, manifest.faults, rows_in(path, "gleanery_search")) == ([], [], 0)


def test_a_file_that_was_being_written_as_the_backup_began_is_saved_whole(cast, path, monkeypatch):
    add_studies(cast.admin, 2)
    name = Search.objects.get().file
    stored = Path(default_storage.path(name))
    whole = stored.read_bytes()
    stored.write_bytes(whole[:10])
    Search.objects.update(file="")

    def finish_the_upload():
        stored.write_bytes(whole)
        Search.objects.update(file=name)

    meanwhile(monkeypatch, before=finish_the_upload)
    assert back_up(path).members[f"files/{name}"] == Search.objects.get().sha256


def test_a_file_that_was_lost_before_is_reported_and_the_rest_is_saved(cast, path):
    add_studies(cast.admin, 2)
    search = Search.objects.get()
    default_storage.delete(search.file)
    assert back_up(path).faults == [f"The file {search.file} of search {search.pk} is missing."]
    assert rows_in(path, "gleanery_study") == 2


def test_a_backup_that_fails_leaves_no_file(path, monkeypatch):
    def fill_the_disk():
        raise OSError("No space left on device")

    meanwhile(monkeypatch, inside=fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        back_up(path)
    assert list(path.parent.iterdir()) == []


def test_a_rankings_features_are_left_out(cast, path):
    default_storage.save(f"{folder_of(cast.project.pk, 1)}half-written", ContentFile(b"\x93NUMPY"))
    assert back_up(path).files == []
