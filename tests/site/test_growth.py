"""No request asks more of the database in a larger project. Nothing here is timed."""

from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from django.db import connections

from gleanery.core import limits
from gleanery.services import overview
from tests.growth.exempt import WITH_STUDIES, is_among
from tests.growth.requests import requests_for, routes_in, statements
from tests.growth.seeding import grow
from tests.site.walk import World


class Cost(NamedTuple):
    status: int
    queries: int
    steps: int

    def exceeds(self, earlier):
        """A page holds other rows than before, so its steps differ a little.

        With another status it did other work, such as refusing, and so proves nothing.
        """
        more_steps = self.steps > earlier.steps * 1.05 + 200
        return self.status != earlier.status or self.queries > earlier.queries or more_steps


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


def grown(before, requests):
    after = {each: cost_of(each) for each in requests}
    return [
        f"{each.name} by the {each.who}: {before[each]}, then {after[each]}"
        for each in requests
        if after[each].exceeds(before[each])
    ]


def test_no_request_costs_more_in_a_larger_project(database, monkeypatch):
    # The first size fills a page of every list, and reaches these bounds.
    for bound in (
        "STUDIES_COUNTED",
        "STUDIES_EXAMINED",
        "NAMED_STUDIES",
        "CALCULATION_ROWS_IN_A_REQUEST",
    ):
        monkeypatch.setattr(limits, bound, 10)
    monkeypatch.setattr(overview, "_PDFS_LOOKED_FOR", 10)
    world = World()
    requests = [r for r in requests_for(world, routes_in(world)) if not is_among(WITH_STUDIES, r)]
    grow(world, 6_000)
    before = {each: cost_of(each) for each in requests}
    assert [r.name for r in requests if before[r].status == 404 and r.route.or_else != 404] == []

    grow(world, 16_000)
    found = grown(before, requests)
    assert not found, "\n".join(found)
