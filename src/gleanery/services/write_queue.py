"""SQLite's waiting writers sleep for up to 100 ms between tries, so a process queues its own."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import connection, transaction

_TURN_SECONDS = 5
"""A writer that has waited so long leaves the queue, so that it is SQLite that times it out."""
_COMMIT_SECONDS = 0.01
"""A longer commit is copying the log into the database, which need hold up nobody else."""


class _Queue:
    def __init__(self) -> None:
        self._turn, self._committed = threading.Lock(), threading.Event()
        self._committed.set()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        committed = threading.Event()
        with ExitStack() as turn:
            if self._turn.acquire(timeout=_TURN_SECONDS):
                turn.callback(self._turn.release)
                self._committed.wait(_COMMIT_SECONDS)
                self._committed = committed
            try:
                with transaction.atomic():
                    yield
                    turn.close()
            finally:
                committed.set()


_QUEUE = _Queue()


@contextmanager
def atomic_in_turn() -> Iterator[None]:
    is_queued = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _QUEUE.transaction() if is_queued else transaction.atomic():
        yield
