"""Many reviewers at once, each in a thread with a connection of its own."""

import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

Decider = Callable[[], None]


@dataclass
class Replies:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def percentile(self, which: int) -> float:
        return statistics.quantiles(self.seconds, n=100)[which - 1]


@contextmanager
def deciding(deciders: Sequence[Decider], every: float) -> Iterator[Replies]:
    """Each decides once in `every` seconds, at a random moment, until the block ends.

    A time runs from when the decision was due, so a slow reply cannot hide the ones behind it.
    With `every` 0 nobody pauses.
    """
    replies, stop, began = Replies(), threading.Event(), time.perf_counter()

    def review(decide: Decider, chance: random.Random) -> None:
        turn = 0
        while True:
            due = began + (turn + chance.random()) * every if every else time.perf_counter()
            if stop.wait(max(0, due - time.perf_counter())):
                return
            turn += 1
            try:
                decide()
            except Exception as error:
                replies.errors.append(repr(error))
            else:
                replies.seconds.append(time.perf_counter() - due)

    threads = [
        threading.Thread(target=review, args=[decide, random.Random(number)])
        for number, decide in enumerate(deciders)
    ]
    for thread in threads:
        thread.start()
    try:
        yield replies
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def peak_rate(
    deciders: Sequence[Decider], stored: Callable[[], int], seconds: float
) -> tuple[float, int]:
    """Decisions a second, by the server's own count, and how many requests failed."""
    before, began = stored(), time.perf_counter()
    with deciding(deciders, 0) as replies:
        time.sleep(seconds)
    spent = time.perf_counter() - began
    return (stored() - before) / spent, len(replies.errors)
