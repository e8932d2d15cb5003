"""Telling a full disk or a lost database, which will pass, from a fault in the program."""

import errno
import sqlite3
import sys

from gleanery.core.errors import Code, Refusal

_FULL = (
    "Gleanery cannot store anything more. Ask its operator to free some disk space, "
    "then try again. All that was saved before is safe."
)
_UNAVAILABLE = (
    "Gleanery cannot use its database just now. Try again in a minute. "
    "If it keeps happening, the operator will find the cause in the log."
)
_SQLITE_OUT_OF_REACH = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
# The classes of a broken connection, of too few resources, and of a server that is stopping.
_POSTGRESQL_OUT_OF_REACH = ("08", "53", "57")
_POSTGRESQL_FULL, _POSTGRESQL_NO_CONNECTION = "53100", "08000"


def outage_behind(error: BaseException | None) -> Refusal | None:
    """It looks at the first error first, since rolling back after that may have failed too."""
    if error is None:
        return None
    if earlier := outage_behind(error.__context__):
        return earlier
    if _is_full(error):
        return Refusal(Code.DISK_FULL, _FULL)
    return Refusal(Code.DATABASE_UNAVAILABLE, _UNAVAILABLE) if _is_out_of_reach(error) else None


def _is_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return _sqlstate(error) == _POSTGRESQL_FULL or _sqlite_code(error) == sqlite3.SQLITE_FULL


def _is_out_of_reach(error: BaseException) -> bool:
    if sqlstate := _sqlstate(error):
        return sqlstate.startswith(_POSTGRESQL_OUT_OF_REACH)
    return _sqlite_code(error) in _SQLITE_OUT_OF_REACH


def _sqlstate(error: BaseException) -> str:
    """Of an operational error of psycopg, which an instance on SQLite never loads."""
    psycopg = sys.modules.get("psycopg")
    if psycopg and isinstance(error, psycopg.OperationalError):
        return error.sqlstate or _POSTGRESQL_NO_CONNECTION
    return ""


def _sqlite_code(error: BaseException) -> int:
    """The primary code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
