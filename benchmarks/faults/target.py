"""The `gleanery serve` under test: starting it, killing its parts, and looking in its database."""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
import psycopg

from benchmarks.measuring import free_port, wait_until
from tests.servers import GLEANERY

PATIENCE = 600
# Granian gives up on a web process that dies again within 5.5 seconds.
_CRASH_LOOP_SECONDS = 7


class Target:
    def __init__(self, data: Path, log: Path, env: dict[str, str]) -> None:
        self.data, self.log, self.env = data, log, env
        self.url = ""
        """Blank while nothing of ours listens."""
        self._process: psutil.Popen | None = None
        self._client = httpx.Client(trust_env=False, timeout=PATIENCE)
        self._port, self._web_killed_at = 0, 0.0

    def start(self) -> None:
        self._port = free_port()
        url = f"http://127.0.0.1:{self._port}"
        command = [*GLEANERY, "serve", "--data", str(self.data), "--port", str(self._port)]
        with self.log.open("ab") as log:
            self._process = psutil.Popen(
                command, stdout=log, stderr=log, env=self.env, process_group=0
            )
        wait_until(lambda: self._is_ready(url), PATIENCE, pause=0.3)
        self.url = url

    def wait_until_ready(self) -> None:
        wait_until(lambda: self._is_ready(self.url), PATIENCE)

    def kill_all(self) -> None:
        self.url = ""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._process = None

    def kill_web(self) -> None:
        time.sleep(max(0, self._web_killed_at + _CRASH_LOOP_SECONDS - time.monotonic()))
        self._kill_child(listens=True)
        self._web_killed_at = time.monotonic()

    def kill_worker(self) -> None:
        # A web process that is starting does not listen yet, and would be taken for the worker.
        self.wait_until_ready()
        self._kill_child(listens=False)

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*GLEANERY, *arguments, "--data", str(self.data)]
        return subprocess.run(
            command, capture_output=True, text=True, env=self.env, timeout=PATIENCE
        )

    def ask(self, statement: str) -> list[Any]:
        url, file = self.env.get("DATABASE_URL"), self.data / "gleanery.sqlite3"
        with closing(psycopg.connect(url) if url else sqlite3.connect(file, PATIENCE)) as database:
            return database.execute(statement).fetchall()

    def _is_ready(self, url: str) -> bool:
        if self._process.poll() is not None:
            raise RuntimeError(f"The server ended by itself:\n{self.log.read_text()[-3000:]}")
        with suppress(httpx.TransportError):
            return self._client.get(f"{url}/healthz").is_success
        return False

    def _kill_child(self, *, listens: bool) -> None:
        def killed() -> bool:
            for child in self._process.children():
                with suppress(psutil.Error):
                    ports = {each.laddr.port for each in child.net_connections("tcp")}
                    is_ours = child.cmdline() and "resource_tracker" not in child.cmdline()[-1]
                    if is_ours and (self._port in ports) == listens:
                        child.kill()
                        return True
            return False

        wait_until(killed, PATIENCE)
