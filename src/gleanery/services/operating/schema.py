"""The migrations that a database has had, beside those that this program knows."""

from collections.abc import Collection

from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from gleanery.core.errors import Code, Refusal

_FIRST = "gleanery.0001_initial"


def applied_migrations(database: str = "default") -> list[str]:
    """Each as `app.name`."""
    return sorted(map(".".join, MigrationRecorder(connections[database]).applied_migrations()))


def pending_migrations(applied: Collection[str]) -> list[str]:
    return sorted(_known() - set(applied))


def unknown_migrations(applied: Collection[str]) -> list[str]:
    """Those of a newer program."""
    return sorted(set(applied) - _known())


def require_ours(applied: Collection[str]) -> None:
    """DATABASE_URL is a common name, and other Django programs have tables named as ours are."""
    if unknown_migrations(applied) and not any(name.startswith("gleanery.") for name in applied):
        detail = (
            "DATABASE_URL names another program's database. Give Gleanery one of its own, or "
            "unset the variable to use SQLite. Nothing was changed."
        )
        raise Refusal(Code.IN_USE, detail)


def migrate() -> None:
    if not applied_migrations():
        _create_first_tables(_known())
    call_command("migrate", verbosity=0)
    call_command("createcachetable", verbosity=0)


def migrate_only(names: Collection[str]) -> None:
    """Gives an empty database the tables that an earlier program had."""
    _create_first_tables(names)
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(None, plan=[step for step in everything if str(step[0]) in names])
    call_command("createcachetable", verbosity=0)


def _create_first_tables(names: Collection[str]) -> None:
    """Stands in for our first migration and the libraries', in a database that has had none.

    To apply them, Django would build every related model anew at each of their 200 operations.
    This builds once the models that they end with. Our later ones may hold SQL, so they are run.
    """
    loader, recorder = MigrationLoader(None), MigrationRecorder(connection)
    named = [key for key in loader.disk_migrations if ".".join(key) in names]
    first = sorted(key for key in named if key[0] != "gleanery" or ".".join(key) == _FIRST)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in loader.project_state(first).apps.get_models():
            editor.create_model(model)
        for key in first:
            recorder.record_applied(*key)


def _known() -> set[str]:
    return set(map(".".join, MigrationLoader(None).disk_migrations))
