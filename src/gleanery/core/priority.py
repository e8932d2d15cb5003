"""Leaving the processor to the requests that people are waiting for."""

import os
import sys
from contextlib import suppress


def use_only_idle_time() -> None:
    """For this thread, for good, where Linux allows it. It may stand still, so it takes no lock."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
