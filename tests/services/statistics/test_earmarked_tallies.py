"""With pilots and allocation in the mix too, each figure and queue equals a recount."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from gleanery.core.allocation.coverage import Group, coverage_of
from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.screening.rule import Status
from gleanery.models.stages import Stage
from gleanery.models.statistics import Tally
from gleanery.services.allocation.editing import allocate, choose_workers
from gleanery.services.allocation.workloads import allocation_of
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.serving import next_studies, release_studies
from gleanery.services.stages import aligning
from gleanery.services.stages.pools import new_entry, pool_of
from gleanery.services.statistics.progress import progress_in
from tests.recounts import Record, assert_served
from tests.reviews import INCLUDE, add_studies, screening_stage, vote
from tests.services.statistics import test_tallies


class AllocatedReview(test_tallies.Review):
    def some_numbers(self, stage):
        pool = list(self.record.pool(stage))
        return self.chance.sample(pool, min(len(pool), self.chance.choice([1, 2, 3])))

    def pilot(self):
        stage = self.any_stage()
        if stage.piloting:
            end_pilot(self.owner, stage.pk, stage.pilot_rounds)
            self.record.pilots |= {key: False for key in self.record.pilots if key[0] == stage.pk}
        else:
            numbers = self.some_numbers(stage)[:2]
            start_pilot(self.owner, stage.pk, numbers=numbers)
            self.record.pilots |= {(stage.pk, number): True for number in numbers}

    def allocate(self):
        stage, member = self.any_stage(), self.chance.choice(self.members)
        shares = [Terms(), Terms(Kind.PERCENT, 50), Terms(Kind.NUMBER, 2)]
        terms = self.chance.choice([*shares, *[Terms(Kind.NAMED)] * 3])
        numbers = self.some_numbers(stage) if terms.kind is Kind.NAMED else []
        left_out = allocate(self.owner, stage.pk, member.pk, terms, numbers)
        has_default = stage.everyone_works and (stage.pk, member.pk) not in self.record.terms
        if has_default and terms == Terms():
            return
        self.forget(stage.pk, member.pk)
        self.record.terms[stage.pk, member.pk] = (terms.kind, terms.amount)
        self.record.named |= {(stage.pk, n, member.pk) for n in {*numbers} - {*left_out.finished}}

    def choose_workers(self):
        stage = self.any_stage()
        if not stage.everyone_works:
            choose_workers(self.owner, stage.pk, None)
            self.record.chosen_only.remove(stage.pk)
            return
        chosen = [each.pk for each in self.chance.sample(self.members, 2)]
        choose_workers(self.owner, stage.pk, chosen)
        self.record.chosen_only.add(stage.pk)
        for pk in {each.pk for each in self.members} - set(chosen):
            self.forget(stage.pk, pk)
        for pk in chosen:
            self.record.terms.setdefault((stage.pk, pk), (Kind.ANY, None))

    def leave_or_return(self):
        super().leave_or_return()
        for stage in Stage.objects.all():
            self.forget(stage.pk, self.cast.third.pk)

    def add_or_remove_search(self):
        super().add_or_remove_search()
        left = self.owner.project.studies.filter(search__published=True)
        numbers, record = set(left.values_list("number", flat=True)), self.record
        record.named = {key for key in record.named if key[1] in numbers}
        record.pilots = {key: value for key, value in record.pilots.items() if key[1] in numbers}

    def forget(self, stage_id, member_id):
        self.record.terms.pop((stage_id, member_id), None)
        self.record.named = {key for key in self.record.named if key[::2] != (stage_id, member_id)}

    def ask_for_studies(self):
        stage, member = self.any_stage(), self.chance.choice(self.members)
        owed, queued, room = self.record.offer(member.pk, stage, self.record.pool(stage))
        served = [study.number for study in next_studies(member, stage.pk, count=10).studies]
        release_studies(member, stage.pk)
        assert progress_in(member, stage.pk).own.available == len(owed) + room
        assert set(served) <= {*owed, *queued}
        assert len(set(served) - set(owed)) <= room
        if not stage.fence_id:
            assert (sorted(served[: len(owed)]), len(set(served))) == (
                sorted(owed),
                len(owed) + room,
            )

    def assert_true(self):
        stage = self.any_stage()
        numbers = pool_of(stage).values_list("number", flat=True)
        assert sorted(numbers) == sorted(self.record.pool(stage))
        self.ask_for_studies()
        if not stage.fence_id:
            assert_coverage_is_true(self.owner, stage, self.record)
        return assert_served(self.owner, self.record)


def assert_coverage_is_true(admin, stage, record):
    """Against a group for each study of the pool that a closing has not left."""
    entries, groups = {each.study_id: each for each in stage.entries.all()}, []
    for study in pool_of(stage):
        entry = entries.get(study.pk) or new_entry(stage, study.pk)
        if record.is_left(stage, study.number, entry.status):
            continue
        needs = stage.wanted(Status(entry.status), len(entry.takers))
        if entry.is_held:
            needs = min(needs, stage.min_decisions - len(entry.takers))
        groups.append(Group(1, frozenset(entry.takers), entry.earmark, needs))
    found = allocation_of(admin, stage.pk)
    workloads = {each.member.pk: each.workload for each in found.members}
    breaks_ties = stage.tiebreak == "reviewer"
    expected = coverage_of(groups, workloads, stage.min_decisions, breaks_ties=breaks_ties)
    assert found.coverage == expected


STEPS = test_tallies.STEPS | {"decide": 32, "pilot": 4, "allocate": 7, "choose_workers": 2}


@pytest.mark.parametrize(("seed", "batch"), [(0, 2), (1, 3), (2, 400), (3, 400)])
def test_every_figure_pool_and_queue_always_equals_a_recount(cast, monkeypatch, seed, batch):
    monkeypatch.setattr(aligning, "BATCH", batch)
    review = AllocatedReview(cast, random.Random(seed))
    review.assert_true_throughout(STEPS, 100)
    assert vars(Record()) == vars(review.record)


@pytest.mark.parametrize("number", [1, 2])
def test_a_decision_touches_no_tally_of_those_who_still_owe_the_study(cast, number):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner)
    start_pilot(cast.owner, stage.pk, numbers=[1])
    for member in (cast.reviewer, cast.second, cast.third):
        allocate(cast.owner, stage.pk, member.pk, Terms(Kind.NAMED), [2])
    before = test_tallies.revisions()
    vote(stage, number, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    touched = {each.member_id for each in Tally.objects.all() if each.revision != before[each.pk]}
    assert touched == {0, cast.reviewer.pk, cast.second.pk}


def test_a_stage_with_neither_asks_nothing_about_them(cast):
    add_studies(cast.owner, 5)
    stage = screening_stage(cast.owner)
    [study] = next_studies(cast.reviewer, stage.pk).studies
    with CaptureQueriesContext(connection) as queries:
        decide(cast.reviewer, stage.pk, study.number, INCLUDE)
        next_studies(cast.reviewer, stage.pk)
    statements = [each["sql"] for each in queries if "FOR NO KEY UPDATE" not in each["sql"]]
    assert len(statements) == 21
