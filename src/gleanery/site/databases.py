"""The two connections: `default` writes, and `snapshot` reads one moment without a lock."""

import os
import secrets
from pathlib import Path
from typing import Any

import dj_database_url

_REPEATABLE_READ = 3
_SQLITE_PRAGMAS = "PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864;"
# By its defaults, PostgreSQL scans a whole table rather than look up 2,000 rows in it, and takes
# longer to compile or share out a bounded query than to run it.
_PLANNER = "-c random_page_cost=1.1 -c jit=off -c max_parallel_workers_per_gather=0"


def databases(url: str, data_dir: Path) -> dict[str, dict[str, Any]]:
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": data_dir / "gleanery.sqlite3"}
    base: dict[str, Any] = {**(dj_database_url.parse(url) if url else sqlite), "CONN_MAX_AGE": None}
    writing: dict[str, Any]
    reading: dict[str, Any]
    if base["ENGINE"] == sqlite["ENGINE"]:
        writing = {
            "timeout": 30,
            "transaction_mode": "IMMEDIATE",
            "init_command": f"PRAGMA journal_mode=WAL; {_SQLITE_PRAGMAS}",
        }
        reading = {"timeout": 30, "init_command": "PRAGMA query_only=ON;"}
    else:
        base["CONN_HEALTH_CHECKS"] = True
        # By this name, a restore or an upgrade sees that another process has the database open.
        name = f"gleanery {os.getpid()} {secrets.token_hex(4)}"
        given = base.get("OPTIONS", {})
        options = f"{_PLANNER} {given.get('options', '')}"
        writing = {**given, "application_name": name, "options": options}
        read_only = f"{options} -c default_transaction_read_only=on"
        reading = {**writing, "isolation_level": _REPEATABLE_READ, "options": read_only}
    return {
        "default": {**base, "OPTIONS": writing},
        "snapshot": {**base, "OPTIONS": reading, "TEST": {"MIRROR": "default"}},
    }
