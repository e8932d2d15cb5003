"""A module of `core` run as a child process, and the messages between the two.

`multiprocessing` would first import the parent's main module, and with it perhaps Django.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import Queue
from typing import Any


class Child:
    """The parent's side. Once the child has died, any use of it is an `OSError`. Close it."""

    def __init__(self, module: str) -> None:
        command = [sys.executable, "-P", "-m", module]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, message: object) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def receive(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError) as error:
            self.close()
            code = self._process.returncode
            raise ChildProcessError(f"A child process ended with code {code}.") from error

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def received() -> Iterator[Any]:
    """The child's side: what the parent sends, up to a `None`. It dies when the parent does."""
    inbox: Queue[Any] = Queue(1)

    def listen() -> None:
        # The interpreter could not shut down while a thread was reading `sys.stdin` itself.
        with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
            try:
                while True:
                    inbox.put(pickle.load(pipe))
            finally:
                os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    return iter(inbox.get, None)


def reply(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()
