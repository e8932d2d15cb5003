"""No request asks more of the database in a larger project. Nothing here is timed."""

from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from django.db import connections

from gleanery.core import limits
from tests.growth.exempt import is_exempt
from tests.growth.requests import requests_for, routes_in, statements
from tests.growth.seeding import grow
from tests.site.walk import World

# The first fills a page of every list.
SIZES = (6_000, 12_000)


class Cost(NamedTuple):
    status: int
    queries: int
    steps: int

    def exceeds(self, earlier):
        """A page holds other rows than before, so its steps differ a little."""
        return self.queries > earlier.queries or self.steps > earlier.steps * 1.05 + 200


@contextmanager
def steps_of_sqlite():
    """Yields a list that gains an item for each instruction of SQLite's virtual machine."""
    steps = []
    counted = [each for each in connections.all() if each.vendor == "sqlite"]
    for each in counted:
        each.ensure_connection()
        each.connection.set_progress_handler(partial(steps.append, None), 1)
    try:
        yield steps
    finally:
        for each in counted:
            each.connection.set_progress_handler(None, 1)


def cost_of(request):
    with steps_of_sqlite() as steps, statements() as queries:
        return Cost(request.make(), len(queries), len(steps))


def test_no_request_costs_more_in_a_project_twice_the_size(database, monkeypatch):
    monkeypatch.setattr(limits, "STUDIES_COUNTED", 10)
    world = World()
    requests = [r for r in requests_for(world, routes_in(world)) if not is_exempt(r.name)]
    costs = []
    for size in SIZES:
        grow(world, size)
        costs.append([cost_of(each) for each in requests])
    found = [(r.name, r.who, *pair) for r, *pair in zip(requests, *costs, strict=True)]
    grown = [str(each) for each in found if each[3].exceeds(each[2])]
    assert not grown, "\n".join(grown)
    missed = [r.name for r, cost in zip(requests, costs[1], strict=True) if cost.status == 404]
    assert set(missed) <= {each.name for each in requests if each.route.or_else == 404}
