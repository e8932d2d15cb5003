"""What a benchmark starts from but does not time, written straight into an instance."""

# Models can be imported only once the instance is open.
# ruff: noqa: E402

import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from uuid import UUID, uuid4

from gleanery.cli.instance import open_instance

open_instance(Path(sys.argv[1]))

from django.db import transaction
from django.test import Client

from gleanery.core.roles import Role
from gleanery.models.accounts import User
from gleanery.models.forms.annotations import Annotation, Answer
from gleanery.models.screening import Decision
from gleanery.models.stages import Stage
from gleanery.services.accounts.tokens import create_token
from gleanery.services.annotations.headway import restate_headway
from gleanery.services.projects.lifecycle import create_project
from gleanery.services.projects.members import add_member
from gleanery.services.stages.aligning import align, next_batch
from gleanery.services.stages.dealing import deal
from gleanery.services.stages.lookup import with_later_stages
from gleanery.services.stages.pools import entry_for
from gleanery.services.statistics.tallies import member_ids_in, open_stage_tallies


def team(size: str) -> dict[str, object]:
    """A project, and a token and a session for each of its first members. The first owns it."""
    users = [
        User.objects.create(email=f"member-{n}-of-{size}@example.org", name=f"Member {n}")
        for n in range(int(size))
    ]
    owner = create_project(users[0], name="Benchmark")
    members = [owner, *(add_member(owner.project, user, Role.REVIEWER) for user in users[1:])]
    people = []
    for member in members[:200]:
        client = Client()
        client.force_login(member.user)
        session = client.cookies["gleanery_session"].value
        token = create_token(member.user, name="Benchmark")[1]
        people.append({"id": member.pk, "token": token, "session": session})
    return {"project": str(owner.project_id), "people": people}


def head_start(stage_id: str, member_id: str, count: str) -> None:
    """As if one member had screened `count` studies of a new dual stage, and nobody else any."""
    _screen(stage_id, int(count), lambda: {int(member_id): "exclude"})


def under_way(stage_id: str, count: str) -> None:
    """As if the owner had screened `count` studies of a new stage, and anyone else most of them."""
    chance = random.Random(1)
    owner, *others = member_ids_in(Stage.objects.get(pk=stage_id).project_id)

    def verdicts() -> dict[int, str]:
        truth, slip = ("include", "exclude") if chance.random() < 0.1 else ("exclude", "include")
        members = [owner, chance.choice(others)] if chance.random() < 0.9 else [owner]
        return {member: slip if chance.random() < 0.03 else truth for member in members}

    _screen(stage_id, int(count), verdicts)


def _screen(stage_id: str, total: int, verdicts: Callable[[], dict[int, str]]) -> None:
    stage = Stage.objects.get(pk=stage_id)
    for done in range(0, total, 5000):
        deal(stage, min(5000, total - done))
    Decision.objects.bulk_create(
        Decision(entry_id=entry, stage=stage, member_id=by, verdict=verdict, operation_id=uuid4())
        for entry in stage.entries.values_list("pk", flat=True)
        for by, verdict in verdicts().items()
    )
    stages, after = with_later_stages(stage), 0
    while batch := next_batch(stages, after):
        align(stages, batch)
        after = batch[-1]
    for each in stages:
        open_stage_tallies(each)


def copies(annotation_id: str, count: str) -> None:
    """As if its member had completed the same annotation of studies 2 to `count`."""
    original = Annotation.objects.select_related("stage").get(pk=annotation_id)
    answers = list(original.answers.order_by("position").values())
    for number in range(2, int(count) + 1):

        def moved(old: UUID | None, number: int = number) -> UUID | None:
            return old and UUID(int=number << 96 | old.int % 2**96)

        original.pk, original.entry = moved(UUID(annotation_id)), entry_for(original.stage, number)
        original.save(force_insert=True)
        ids = ("id", "annotation_id", "parent_id", "part_id")
        Answer.objects.bulk_create(
            Answer(**{**each, **{name: moved(each[name]) for name in ids}}) for each in answers
        )
        restate_headway([original.entry_id])


with transaction.atomic():
    work = {each.__name__: each for each in (team, head_start, under_way, copies)}[sys.argv[2]]
    print(json.dumps(work(*sys.argv[3:])))
