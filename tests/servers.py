"""The real `gleanery serve`, on a data folder and a database of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

from benchmarks.measuring import free_port, serving

GLEANERY = (sys.executable, "-m", "gleanery")


@contextmanager
def own_database():
    """The environment for a command: SQLite, or a new database beside the one in DATABASE_URL."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
    url = env.get("DATABASE_URL", "")
    if not url.startswith("postgres"):
        yield env
        return
    name = f"gleanery_test_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield {**env, "DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Instance:
    def __init__(self, folder, env, program=GLEANERY):
        self.data, self.log = folder / "data", folder / "serve.log"
        self.env, self.program = env, program

    def serve(self, *options, by="serve"):
        port = free_port()
        command = [*self.program, by, "--data", str(self.data), "--port", str(port), *options]
        return serving(command, port, "/healthz", self.log, self.env)

    def run(self, *arguments, typed=""):
        command = [*self.program, *arguments, "--data", str(self.data)]
        return subprocess.run(
            command, input=typed, capture_output=True, text=True, env=self.env, timeout=120
        )

    def printed(self, pattern):
        """The latest match in what the server has printed."""
        return re.findall(pattern, self.log.read_text())[-1]
