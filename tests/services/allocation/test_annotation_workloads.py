"""An annotation stage's workloads and coverage, against a reading of each study of its pool."""

import random
from contextlib import suppress

import pytest

from gleanery.core.allocation.coverage import Group, coverage_of
from gleanery.core.allocation.terms import Kind, Terms, Workload
from gleanery.core.errors import Refusal
from gleanery.core.screening.rule import Status
from gleanery.models.stages import Stage
from gleanery.services.allocation.editing import allocate
from gleanery.services.allocation.enforcing import room_of, terms_of
from gleanery.services.allocation.workloads import allocation_of
from gleanery.services.stages.pools import new_entry, pool_of
from tests.services.annotations.test_headway import STEPS, Review


def allot(review):
    terms = review.chance.choice(
        [Terms(Kind.PERCENT, 50), Terms(Kind.NUMBER, 3), Terms(Kind.NAMED)]
    )
    numbers = [review.number(), review.number()] if terms.kind is Kind.NAMED else []
    member = review.chance.choice(review.members)
    allocate(review.admin, review.stage.pk, member.pk, terms, numbers)


def workload_from(entries, member, stage):
    terms, own = terms_of(member, stage), [each for each in entries if member.pk in each.takers]
    target, done = terms.share_of(len(entries)), sum(not each.pilot_round for each in own)
    room = terms.room(len(entries), done)
    named = [each for each in entries if member.pk in each.earmark.named_for]
    if terms.kind is Kind.NAMED:
        target, done = len(named), sum(each in own for each in named)
    pilot = [each for each in entries if each.piloting]
    queue = [e for e in entries if len(e.takers) < stage.annotations_wanted and not e.is_held]
    pilot_left, queued = (sum(each not in own for each in some) for some in (pilot, queue))
    owed = sum(each not in own and not each.piloting for each in named)
    available = pilot_left + owed + min(queued, queued if room is None else room)
    return Workload(terms, target, done, room, len(pilot), pilot_left, available, len(queue))


@pytest.mark.parametrize("seed", range(3))
def test_after_any_mix_of_changes_each_workload_and_the_coverage_are_true(cast, seed):
    chance, steps = random.Random(seed), STEPS | {Review.reconcile: 1, Review.pilot: 4, allot: 6}
    review = Review(cast, chance)
    for step in chance.choices(list(steps), list(steps.values()), k=50):
        with suppress(Refusal):
            step(review)
        stage = Stage.objects.get(pk=review.stage.pk)
        if stage.fence_id:
            continue
        stored = {each.study_id: each for each in stage.entries.all()}
        entries = [stored.get(each.pk) or new_entry(stage, each.pk) for each in pool_of(stage)]
        found, workloads = allocation_of(cast.admin, stage.pk), {}
        for row in found.members:
            workloads[row.member.pk] = expected = workload_from(entries, row.member, stage)
            assert row.workload == expected
            assert room_of(row.member, stage, expected.terms) == expected.room
        groups = [
            Group(1, frozenset(e.takers), e.earmark, stage.wanted(Status.PARTIAL, len(e.takers)))
            for e in entries
        ]
        wanted = stage.annotations_wanted
        assert found.coverage == coverage_of(groups, workloads, wanted, breaks_ties=False)
