import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest

import gleanery
from benchmarks.measuring import wait_until
from tests.servers import Instance, own_database

NEXT_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("gleanery", "{last}")]
    operations = [migrations.RunSQL("CREATE TABLE gleanery_later (id integer)")]
"""
UNFINISHED_JOBS = "SELECT 1 FROM gleanery_job WHERE finished_at IS NULL"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup of the demo, made while it is served."""
    folder = tmp_path_factory.mktemp("saved")
    with own_database() as env:
        source = Instance(folder, env)
        with source.serve("--demo"):
            token = source.run("token", "admin@example.org").stdout.strip()
            wait_until(lambda: not ask(source, UNFINISHED_JOBS))
            contents = contents_of(source)
            assert source.run("backup", str(folder / "saved.zip")).returncode == 0
            refused = source.run("restore", str(folder / "saved.zip"), "--replace")
        assert (refused.returncode, "is in use" in refused.stderr) == (1, True)
        yield folder / "saved.zip", contents, token


def ask(instance, statement):
    url = instance.env.get("DATABASE_URL")
    database = psycopg.connect(url) if url else sqlite3.connect(instance.data / "gleanery.sqlite3")
    with closing(database):
        cursor = database.execute(statement)
        rows = cursor.fetchall() if cursor.description else None
        database.commit()
    return rows


def contents_of(instance):
    """Without a ranking's features, which come at any moment and are in no backup."""
    tables = ("user", "apitoken", "citation", "decision", "answer", "event")
    folder = instance.data / "files"
    stored = (each for each in folder.rglob("*") if not each.is_relative_to(folder / "features"))
    files = filter(Path.is_file, stored)
    return (
        [ask(instance, f"SELECT * FROM gleanery_{table} ORDER BY id") for table in tables],
        {each.relative_to(instance.data): each.read_bytes() for each in files},
        (instance.data / "secret.key").read_text(),
    )


def rewritten(backup, path, change):
    with ZipFile(backup) as old, ZipFile(path, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(members["manifest.json"])
        change(members, manifest)
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            new.writestr(name, content)
    return str(path)


def test_a_restored_instance_is_the_same_is_sound_and_goes_on_working(saved, instance):
    backup, contents, token = saved
    assert instance.run("restore", str(backup)).returncode == 0
    assert contents_of(instance) == contents
    assert instance.run("doctor").stdout.endswith("Found no fault.\n")
    assert instance.run("reindex").returncode == 0
    headers = {"Authorization": f"Bearer {token}"}
    with instance.serve() as server, server.client(headers=headers) as api:
        assert api.post("/api/projects", json={"name": "Afterwards"}).status_code == 201
        unindexed = "SELECT 1 FROM gleanery_search WHERE indexed_count < record_count"
        wait_until(lambda: not ask(instance, unindexed))


def test_data_is_replaced_only_when_asked_and_can_then_be_brought_back(saved, instance):
    backup, contents, _ = saved
    instance.run("restore", str(backup))
    ask(instance, "UPDATE gleanery_user SET name = 'Renamed since'")
    (instance.data / "files" / "since").write_text("Stored since")
    since = contents_of(instance)

    refused = instance.run("restore", str(backup))
    assert (refused.returncode, "--replace" in refused.stderr) == (1, True)
    assert contents_of(instance) == since
    instance.run("restore", str(backup), "--replace")
    assert contents_of(instance) == contents
    [kept] = (instance.data / "backups").iterdir()
    instance.run("restore", str(kept), "--replace")
    assert contents_of(instance) == since


def test_doctor_exits_1_on_a_damaged_database_which_a_restore_replaces(saved, instance):
    backup, contents, _ = saved
    instance.run("restore", str(backup))
    if instance.env.get("DATABASE_URL"):
        ask(instance, "DROP TABLE gleanery_apitoken")
    else:
        (instance.data / "gleanery.sqlite3").write_bytes(b"Not a database. " * 1000)
    result = instance.run("doctor")
    assert (result.returncode, "restore" in result.stdout + result.stderr) == (1, True)
    assert "is kept in" in instance.run("restore", str(backup), "--replace").stdout
    assert contents_of(instance) == contents


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members, _: members.update({"secret.key": "x"}), "does not match its checksum"),
        (lambda members, _: members.pop("secret.key"), "is damaged"),
        (lambda _, manifest: manifest.update(format=2), "newer Gleanery"),
        (lambda _, manifest: manifest["migrations"].append("gleanery.9999_x"), "newer Gleanery"),
        (lambda _, manifest: manifest["members"].update({"files/../x": ""}), "is not a name"),
    ],
)
def test_a_backup_that_cannot_be_trusted_changes_nothing(saved, instance, change, message):
    result = instance.run("restore", rewritten(saved[0], instance.log.with_name("b.zip"), change))
    assert (result.returncode, message in result.stderr, instance.data.exists()) == (1, True, False)


def test_a_backup_never_overwrites_a_file(saved, instance):
    result = instance.run("backup", str(saved[0]))
    assert (result.returncode, "exists already" in result.stderr) == (1, True)


def test_an_upgrade_shuts_out_the_older_program_until_its_backup_is_restored(
    saved, instance, tmp_path
):
    backup, contents, _ = saved
    program = shutil.copytree(Path(gleanery.__file__).parent, tmp_path / "newer" / "gleanery")
    last = max(each.stem for each in (program / "migrations").glob("0*.py"))
    (program / "migrations" / "9999_later.py").write_text(NEXT_MIGRATION.format(last=last))
    newer = Instance(tmp_path, {**instance.env, "PYTHONPATH": str(program.parent)})
    instance.run("restore", str(backup))

    assert "gleanery migrate" in newer.run("token", "admin@example.org").stderr
    with instance.serve():
        assert "is in use" in newer.run("migrate").stderr
    assert newer.run("migrate").returncode == 0
    for command in (["token", "admin@example.org"], ["worker"], ["migrate"]):
        result = instance.run(*command)
        assert (result.returncode, "newer Gleanery" in result.stderr) == (1, True)

    if not instance.env.get("DATABASE_URL"):
        [backup] = (instance.data / "backups").glob("before-upgrade-*.zip")
    assert instance.run("restore", str(backup), "--replace").returncode == 0
    assert contents_of(instance) == contents
    assert newer.run("restore", str(backup), "--replace").returncode == 0
    assert ask(instance, "SELECT * FROM gleanery_later") == []


def test_doctor_lists_a_stray_file_and_tidy_deletes_it_when_told_to(instance):
    assert instance.run("migrate").returncode == 0
    stray = instance.data / "files" / "searches" / "lost"
    stray.parent.mkdir()
    stray.write_text("An upload that was never recorded")
    os.utime(stray, (0, 0))
    examined = instance.run("doctor")
    assert (examined.returncode, "searches/lost" in examined.stdout) == (0, True)
    assert (instance.run("tidy", typed="n\n").returncode, stray.exists()) == (1, True)
    assert "Deleted 1 stored file" in instance.run("tidy", typed="y\n").stdout
    assert not stray.exists()


def test_another_programs_database_is_neither_migrated_nor_restored_over(saved, instance):
    instance.data.mkdir()
    ask(instance, "CREATE TABLE django_migrations (id int, app text, name text, applied timestamp)")
    ask(instance, "INSERT INTO django_migrations VALUES (1, 'shop', '0001_initial', '2020-01-01')")
    restoring = [("restore", str(saved[0]))] if "DATABASE_URL" in instance.env else []
    for command in [("migrate",), *restoring]:
        refused = instance.run(*command)
        assert (refused.returncode, "another program's database" in refused.stderr) == (1, True)
    assert ask(instance, "SELECT app FROM django_migrations") == [("shop",)]


def test_restore_says_when_its_file_is_missing_or_a_parcel(instance, tmp_path):
    path = tmp_path / "review.zip"
    assert "There is no file" in instance.run("restore", str(path)).stderr
    with ZipFile(path, "w") as archive:
        archive.writestr("parcel.json", "{}")
    assert "`gleanery unpack`" in instance.run("restore", str(path)).stderr
