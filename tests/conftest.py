"""Fixtures for every test. Database tests really commit, as the product does."""

import os

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import connection, connections, transaction
from django.test import TransactionTestCase
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from gleanery.services.jobs.dispatch import job_task
from tests.cast import Cast
from tests.forms import Form
from tests.servers import Instance, own_database

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "database" in item.fixturenames:
            item.add_marker(pytest.mark.django_db(transaction=True, databases="__all__"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("GLEANERY_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which GLEANERY_NO_SKIPS forbids: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    if "postgresql" in settings.DATABASES["default"]["ENGINE"]:
        terminalreporter.write_line("The tests ran on PostgreSQL.")
    else:
        terminalreporter.write_line(
            "The tests ran on SQLite. PostgreSQL was not tested: set DATABASE_URL for that."
        )


@pytest.fixture(scope="session", autouse=True)
def _quick_emptying():
    """Django would truncate each table and then recreate its permissions, which is far slower."""

    def empty_tables(case):
        with transaction.atomic(), connection.cursor() as cursor:
            for table in connection.introspection.django_table_names():
                cursor.execute(f"DELETE FROM {table}")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", empty_tables)
        yield


@pytest.fixture
def database(transactional_db):
    yield
    cache.clear()
    if job_task.cache_info().currsize:
        job_task().huey.storage.close()
    connections["snapshot"].close()


@pytest.fixture
def cast(database):
    return Cast()


@pytest.fixture
def form(cast):
    return Form(cast)


@pytest.fixture
def mine(cast, form):
    return form.filled_by(cast.reviewer)


@pytest.fixture
def instance(tmp_path):
    with own_database() as env:
        yield Instance(tmp_path, env)
