from contextlib import closing

from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from gleanery.site.databases import databases


def test_the_migrations_say_all_that_the_models_do(database, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out


def test_a_new_database_is_as_if_each_migration_had_been_applied_in_turn(database, instance):
    assert instance.run("migrate").returncode == 0
    settings = databases(instance.env.get("DATABASE_URL", ""), instance.data)
    with closing(ConnectionHandler(settings)["default"]) as new:
        assert layout_of(new) == layout_of(connection)


def layout_of(database):
    layout = {"applied": set(MigrationRecorder(database).applied_migrations())}
    reader = database.introspection
    with database.cursor() as cursor:
        for table in reader.django_table_names():
            rules = reader.get_constraints(cursor, table).values()
            columns = reader.get_table_description(cursor, table)
            layout[table] = sorted(map(repr, [*rules, *columns]))
        layout["others"] = [each for each in reader.table_names() if each.startswith("gleanery_")]
    return layout
