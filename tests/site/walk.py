"""The terms in which tests/site/routes says who may use each route, and trying one."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from importlib import import_module
from pathlib import Path

from django.db import connection, transaction
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.test.utils import CaptureQueriesContext

from gleanery.core.screening.rule import Preset
from tests.cast import ApiClient, Cast, browser_of
from tests.reviews import EXCLUDE, INCLUDE, add_studies, screening_stage, vote

TOPICS = sorted(path.stem for path in (Path(__file__).parent / "routes").glob("*.py"))
WRITES = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "?gleanery_(?!apitoken|cache)')


class Who(IntEnum):
    """Each may do all that those before may. The owner also administers the instance."""

    ANYONE = 0
    USER = 1
    MEMBER = 2
    ADMIN = 3
    OWNER = 4
    ADMINISTRATOR = 5


@dataclass(frozen=True)
class Route:
    """A request that succeeds for `who`. `body` is sent as a form to a page, unless `json`."""

    who: Who
    method: str
    path: str
    body: dict | list = field(default_factory=dict)
    json: bool = False
    or_else: int | None = None
    """A refusal that is not about rights, which someone who has the right may meet."""
    hidden: bool = False
    """Blinding: a member without the right is not told that the thing exists."""

    @property
    def to_api(self):
        return self.path.startswith("/api/")


def page(who, path, body=None):
    """A page with a form: shown, and sent."""
    return [Route(who, "GET", path), Route(who, "POST", path, body or {})]


class World(Cast):
    """A review under way. Study 1 is in conflict, and its stage's reconcilers are the admins."""

    def __init__(self):
        super().__init__()
        self.owner.user.is_administrator = True
        self.owner.user.save()
        self.search = add_studies(self.owner, 5)
        reconcilers = [self.owner.pk, self.admin.pk]
        self.stage = screening_stage(self.owner, Preset.DUAL_RECONCILED, reconciler_ids=reconcilers)
        vote(self.stage, 1, (self.second, INCLUDE), (self.third, EXCLUDE))


def routes_of(topic, world):
    return import_module(f"tests.site.routes.{topic}").routes(world)


def send(client, route):
    if route.method == "GET":
        return client.get(route.path)
    files = [each for each in dict(route.body).values() if hasattr(each, "seek")]
    for file in files:
        file.seek(0)
    kind = "application/json" if route.json or (route.to_api and not files) else MULTIPART_CONTENT
    return getattr(client, route.method.lower())(route.path, route.body, kind)


def attempt(route, person):
    """The response, and the statements that wrote. Each attempt is rolled back."""
    with transaction.atomic():
        signed_in = ApiClient if route.to_api else browser_of
        client = Client() if person is None else signed_in(person)
        with CaptureQueriesContext(connection) as queries:
            response = send(client, route)
            response.getvalue()
        transaction.set_rollback(True)
    return response, [query["sql"] for query in queries if WRITES.match(query["sql"].strip())]
