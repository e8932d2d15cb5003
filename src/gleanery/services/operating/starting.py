"""What every process and command does before it uses an instance."""

import logging
import time
from pathlib import Path

from django.db import OperationalError, connection

from gleanery.core.errors import Code, Refusal
from gleanery.services.jobs.dispatch import job_task
from gleanery.services.operating import schema
from gleanery.services.operating.backing_up import back_up_automatically
from gleanery.services.operating.presence import door, require_alone, stay_present

_log = logging.getLogger(__name__)


def enter(*, outdated_too: bool = False) -> None:
    with door():
        require_known_schema(outdated_too=outdated_too)
        stay_present()


def enter_when_reachable() -> None:
    """For a web process that replaces a dead one. If it ended, the whole server would."""
    while True:
        try:
            return enter()
        except OperationalError as error:
            _log.warning("Waiting for the database: %s", error)
            time.sleep(1)
        finally:
            connection.close()


def require_known_schema(*, outdated_too: bool = False) -> None:
    """Refuses a database that this program would misread."""
    applied = _applied()
    if not applied:
        detail = "The database holds no Gleanery instance. `gleanery migrate` creates one."
        raise Refusal(Code.NOT_FOUND, detail)
    if schema.pending_migrations(applied) and not outdated_too:
        detail = "The database is from an earlier Gleanery. Run `gleanery migrate` first."
        raise Refusal(Code.NOT_READY, detail)


def upgrade_and_enter() -> Path | None:
    """Of several that start together, the first migrates. Returns the backup that it made."""
    backup = None
    with door():
        applied = _applied()
        if schema.pending_migrations(applied):
            require_alone("start this version again: it has to upgrade the database")
            if applied and connection.vendor == "sqlite":
                backup = back_up_automatically("before-upgrade", with_files=False)
        schema.migrate()
        # The queue makes its own tables, which two processes must not do at once.
        job_task()
        stay_present()
    return backup


def _applied() -> list[str]:
    applied = schema.applied_migrations()
    schema.require_ours(applied)
    if unknown := schema.unknown_migrations(applied):
        detail = (
            f"The database was upgraded by a newer Gleanery (migration {unknown[-1]}), and this "
            "version could damage it. Install the newer version, or restore a backup from before "
            "the upgrade."
        )
        raise Refusal(Code.NOT_READY, detail)
    return applied
