import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from benchmarks.measuring import wait_until
from gleanery.core.children import Child
from tests.processes import has_ended

BUSY = """
import os
from gleanery.core.children import received, reply
messages = received()
reply(os.getpid() // next(messages))
while True:
    pass
"""
PARENT = """
from gleanery.core.children import Child
child = Child("busy")
child.send(1)
print(child.receive(), flush=True)
input()
"""


@pytest.fixture(autouse=True)
def busy_module(tmp_path, monkeypatch):
    (tmp_path / "busy.py").write_text(BUSY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")


def test_a_busy_child_ends_when_its_parent_is_killed():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        assert child.ppid() == parent.pid
        parent.kill()
    wait_until(lambda: has_ended(child))


def test_a_child_that_fails_is_an_error_in_its_parent():
    with closing(Child("busy")) as child:
        child.send(0)
        with pytest.raises(ChildProcessError, match="ended with code"):
            child.receive()
