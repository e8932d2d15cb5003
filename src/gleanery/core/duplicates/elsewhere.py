"""Matching in a process of its own.

In a thread it would hold the interpreter for many seconds, and so slow any other thread that has
the database's write lock. A process also gives all its memory back.
"""

from collections.abc import Iterable
from contextlib import closing
from itertools import chain

from gleanery.core.batching import batched
from gleanery.core.children import Child, received, reply
from gleanery.core.citations.record import Record
from gleanery.core.duplicates.matching import Duplicates, find_duplicates
from gleanery.core.priority import use_only_idle_time

_BATCH = 1_000


def find_duplicates_elsewhere(
    records: Iterable[Record],
    *,
    known_distinct: list[tuple[int, int]],
    known_groups: list[list[int]],
    in_idle_time: bool = False,
) -> Duplicates:
    """As `find_duplicates`. If the process dies, that is an `OSError`."""
    with closing(Child(__name__)) as child:
        child.send((known_distinct, known_groups, in_idle_time))
        for batch in batched(records, _BATCH):
            child.send(batch)
        child.send(None)
        found: Duplicates = child.receive()
    return found


if __name__ == "__main__":
    messages = received()
    distinct, groups, is_patient = next(messages)
    if is_patient:
        use_only_idle_time()
    sent = chain.from_iterable(messages)
    reply(find_duplicates(sent, known_distinct=distinct, known_groups=groups))
