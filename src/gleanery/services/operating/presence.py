"""Which processes have an instance open. Nothing here outlives a process that is killed.

A process enters through `door()`, one at a time. So whoever is in the door and finds nobody
present has the instance alone, until they leave the door.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from django.db import connection

from gleanery.core.errors import Code, Refusal

_DOOR_KEY = int.from_bytes(b"gleanery")
_DAY_SECONDS = 24 * 60 * 60
# A process that has just been stopped takes a moment to let go.
_GRACE_SECONDS = 3
_OTHERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'gleanery %'
        AND application_name <> current_setting('application_name')
"""


@contextmanager
def door() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with closing(_lock_file("door", _DAY_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
    else:
        # Under another name, since whoever waits at the door is not present.
        with _connect(application_name="waiting for gleanery") as session:
            session.execute("SELECT pg_advisory_lock(%s)", [_DOOR_KEY])
            yield


@cache
def stay_present() -> object:
    """Call it in the door. The cache keeps the connection open until the process ends."""
    if connection.vendor != "sqlite":
        return _connect()
    lock = _lock_file("present", _DAY_SECONDS)
    lock.execute("BEGIN")
    lock.execute("SELECT count(*) FROM sqlite_master")
    return lock


def require_alone(purpose: str) -> None:
    """Call it in the door, before `stay_present`."""
    deadline = time.monotonic() + _GRACE_SECONDS
    while _is_anyone_present():
        if time.monotonic() > deadline:
            detail = (
                f"This instance is in use. Stop every Gleanery process that has it open, "
                f"then {purpose}. Nothing was changed."
            )
            raise Refusal(Code.IN_USE, detail)
        time.sleep(0.1)


def _is_anyone_present() -> bool:
    if connection.vendor != "sqlite":
        with _connect() as session:
            return bool(session.execute(_OTHERS).fetchone()[0])
    with closing(_lock_file("present", 0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return True
    return False


def _lock_file(name: str, patience: float) -> sqlite3.Connection:
    """An empty database, since SQLite has shared and exclusive locks on every system."""
    path = Path(connection.settings_dict["NAME"]).with_name(f"{name}.lock")
    return sqlite3.connect(path, patience, isolation_level=None, check_same_thread=False)


def _connect(**parameters: Any) -> Any:
    # Not imported at the top, since it takes 9 MB that no process on SQLite needs.
    connect = import_module("psycopg").connect
    with connection.wrap_database_errors:
        return connect(**connection.get_connection_params() | parameters, autocommit=True)
