"""Every request of the permission walk, on one project, by the people who may make it."""

import random
import re
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from django.db import connections, transaction
from django.urls import resolve

from tests.cast import ApiClient, browser_of
from tests.growth.options import with_options
from tests.growth.seeding import allotted_stage
from tests.site.walk import TOPICS, Route, Who, routes_of, send

# Other topics would match the pair away, or outdate the version of the questions.
_LAST = ("duplicates", "question_import", "questions")


@dataclass(frozen=True, eq=False)
class Request:
    route: Route
    who: str
    client: object

    @property
    def name(self):
        """Such as 'GET /api/stages/<stage_id>/decisions?verdict', without the project."""
        address = urlsplit(self.route.path)
        pattern = re.sub(r"<\w+:", "<", resolve(address.path).route)
        pattern = pattern.replace("projects/<project_id>/", "")
        query = "&".join(name for name, _ in parse_qsl(address.query))
        return f"{self.route.method} /{pattern}{query and '?'}{query}"

    def make(self, on_chunk=lambda: None):
        """Its status, once all of the reply has been read. It is rolled back."""
        cookies = deepcopy(self.client.cookies)
        random.seed(1)
        with transaction.atomic():
            response = send(self.client, self.route)
            for _ in response:
                on_chunk()
            transaction.set_rollback(True)
        self.client.cookies = cookies
        return response.status_code


def routes_in(world):
    """Sets up every topic in the one project."""
    first = [route for topic in TOPICS if topic not in _LAST for route in routes_of(topic, world)]
    options = with_options(world, allotted_stage(world))
    return [*first, *(route for topic in _LAST for route in routes_of(topic, world)), *options]


def requests_for(world, routes):
    """The owner makes each. A reviewer, who is shown other things, also makes those they may."""
    people = {"owner": world.owner, "reviewer": world.reviewer}
    clients = {who: (browser_of(person), ApiClient(person)) for who, person in people.items()}
    return [
        Request(route, who, clients[who][route.to_api])
        for route in routes
        for who in people
        if who == "owner" or route.who is Who.MEMBER
    ]


@contextmanager
def statements(on_each=lambda: None):
    """Yields the list of those that either connection runs meanwhile."""
    found = []

    def note(execute, sql, *rest):
        on_each()
        found.append(sql)
        return execute(sql, *rest)

    with ExitStack() as stack:
        for connection in connections.all():
            stack.enter_context(connection.execute_wrapper(note))
        yield found
