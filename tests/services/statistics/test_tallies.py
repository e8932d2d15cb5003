"""After every step of any mix of work, each figure, pool and queue equals a recount."""

import random
from contextlib import suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from gleanery.core.errors import Refusal
from gleanery.core.roles import Role
from gleanery.core.screening.rule import Preset, Tiebreak
from gleanery.core.statistics.counting import Family
from gleanery.models.jobs import Job
from gleanery.models.stages import Stage
from gleanery.models.statistics import Tally
from gleanery.services.jobs import runner
from gleanery.services.jobs.leases import Lease
from gleanery.services.projects.members import add_member, remove_member
from gleanery.services.screening.decisions import decide, own_decision, undo_decision
from gleanery.services.screening.judgements import Choice, ruling_on
from gleanery.services.screening.rulings import rule, withdraw_ruling
from gleanery.services.screening.serving import next_studies, release_studies
from gleanery.services.screening.withdrawals import preview_withdrawal, withdraw_decisions
from gleanery.services.searches.removing import remove_search
from gleanery.services.stages import aligning
from gleanery.services.stages.editing import update_stage
from gleanery.services.stages.pools import pool_of
from gleanery.services.stages.previews import preview_change
from gleanery.services.statistics.administering import rebuild_family, switch_family
from gleanery.services.statistics.auditing import audit
from gleanery.services.statistics.progress import progress_in
from gleanery.services.statistics.reading import Origin
from tests.recounts import Record, assert_served, available_to
from tests.reviews import EXCLUDE, INCLUDE, add_studies, run_jobs, screening_stage, upload, vote


class Killed(BaseException):
    pass


class Review:
    """Each step changes the product, and the record of what should be in it."""

    def __init__(self, cast, chance):
        self.cast, self.owner, self.chance = cast, cast.owner, chance
        self.members = [cast.reviewer, cast.second, cast.third]
        self.searches = [add_studies(self.owner, 5)]
        first = screening_stage(self.owner, chance.choice(list(Preset)))
        screening_stage(self.owner, Preset.SINGLE, name="Second", fed_by_id=first.pk)
        self.record = Record()

    def any_stage(self):
        return self.chance.choice(list(Stage.objects.all()))

    def decide(self):
        stage, member = self.any_stage(), self.chance.choice(self.members)
        number = self.chance.choice([*self.record.pool(stage), 1])
        study = self.owner.project.studies.filter(number=number).first()
        current = own_decision(member, stage, study and study.pk)
        if current and self.chance.random() < 0.3:
            undo_decision(member, stage.pk, number, replaces=current.operation_id)
            del self.record.verdicts[stage.pk, number, member.pk]
        else:
            choice = self.chance.choice([INCLUDE, INCLUDE, EXCLUDE])
            decide(member, stage.pk, number, choice, replaces=current and current.operation_id)
            self.record.verdicts[stage.pk, number, member.pk] = choice.verdict
        release_studies(member, stage.pk)

    def ask_for_studies(self):
        """Behind a fence, those that the change has reopened may not be offered yet."""
        stage, member = self.any_stage(), self.chance.choice(self.members)
        served = {study.number for study in next_studies(member, stage.pk, count=2).studies}
        release_studies(member, stage.pk)
        assert served <= set(available_to(member.pk, stage, self.record.pool(stage)))

    def rule(self):
        stage = self.any_stage()
        conflicts = [
            n for n, (status, _) in self.record.pool(stage).items() if status == "conflict"
        ]
        for number in conflicts[:1]:
            choice = self.chance.choice([INCLUDE, EXCLUDE])
            rule(self.owner, stage.pk, number, choice)
            self.record.rulings[stage.pk, number] = choice.verdict

    def withdraw_ruling(self):
        for stage_id, number in list(self.record.rulings)[:1]:
            entry = Stage.objects.get(pk=stage_id).entries.get(study__number=number)
            withdraw_ruling(self.owner, stage_id, number, replaces=ruling_on(entry).operation_id)
            del self.record.rulings[stage_id, number]

    def abort(self):
        stage = self.any_stage()
        with suppress(Killed), transaction.atomic():
            switch_family(self.owner, self.chance.choice(list(Family)), enabled=False)
            decide(self.cast.admin, stage.pk, 1, INCLUDE)
            raise Killed

    def reshape(self):
        stage, choose = self.any_stage(), self.chance.choice
        values = {
            "min_decisions": choose([1, 1, 2, 3]),
            "min_agreement": choose([None, "1/3", "1/2"]),
            "tiebreak": choose(list(Tiebreak)),
            "fed_by_id": choose(
                [None, *(each.pk for each in Stage.objects.filter(pk__lt=stage.pk))]
            ),
        }
        preview = preview_change(self.owner, stage.pk, **values)
        update_stage(self.owner, stage.pk, preview=preview.token, **values)
        self.assert_foreseen(preview)

    def withdraw(self):
        stage, member = self.any_stage(), self.chance.choice(self.members)
        preview = preview_withdrawal(self.owner, stage.pk, member.pk)
        withdraw_decisions(self.owner, stage.pk, member.pk, preview=preview.token)
        going = [key for key in self.record.verdicts if (key[0], key[2]) == (stage.pk, member.pk)]
        assert preview.decisions == len(going)
        for key in going:
            del self.record.verdicts[key]
        self.assert_foreseen(preview)

    def add_stage(self):
        if Stage.objects.count() < 3:
            screening_stage(self.owner, name="Third", fed_by_id=self.any_stage().pk)

    def add_or_remove_search(self):
        if len(self.searches) > 1:
            remove_search(self.owner, self.searches.pop().pk)
        else:
            search = upload(self.owner, f"TY  - JOUR\nTI  - {self.chance.random()}\nER  - \n")
            runner.run_job(search.job_id)
            self.searches.append(search)

    def leave_or_return(self):
        third = self.cast.third
        if third in self.members:
            remove_member(self.owner, third.pk)
            self.members.remove(third)
        else:
            self.members.append(add_member(third.project, third.user, Role.REVIEWER))

    def switch(self):
        family = self.chance.choice(list(Family))
        switch_family(self.owner, family, enabled=self.chance.random() < 0.7)

    def rebuild(self):
        family, forced = self.chance.choice(list(Family)), self.chance.random() < 0.5
        summary = rebuild_family(self.owner.user, self.owner.project_id, family, forced=forced)
        assert summary.mismatches == []

    def work_until_killed(self):
        step, left = Lease.step, iter(range(self.chance.randrange(1, 7), -1, -1))

        def doomed(lease, fraction):
            if not next(left):
                raise Killed
            return step(lease, fraction)

        with suppress(Killed), patch.object(Lease, "step", doomed):
            run_jobs()
        lapsed = timezone.now() - timedelta(seconds=1)
        Job.objects.exclude(lease_until=None).update(lease_until=lapsed, attempts=0)
        runner.sweep()

    def assert_true_throughout(self, steps, count):
        """After each of `count` steps, drawn by weight, and again once all is rebuilt."""
        for step in self.chance.choices(list(steps), list(steps.values()), k=count):
            with suppress(Refusal):
                getattr(self, step)()
            self.assert_true()

        for family in Family:
            switch_family(self.owner, family, enabled=True)
        run_jobs()
        assert self.assert_true() == {Origin.TALLY}
        report = audit(self.owner.project_id)
        assert (report.mismatches, report.misaligned, report.unchecked) == ([], 0, [])

    def assert_foreseen(self, preview):
        for effect in preview.effects:
            assert progress_in(self.owner, effect.stage.pk).totals == effect.after

    def assert_true(self):
        origins = assert_served(self.owner, self.record)
        stage, member = self.any_stage(), self.chance.choice(self.members)
        studies = self.record.pool(stage)
        available = available_to(member.pk, stage, studies)
        assert sorted(pool_of(stage).values_list("number", flat=True)) == sorted(studies)
        assert progress_in(member, stage.pk).own.available == len(available)
        if not stage.fence_id:
            served = next_studies(member, stage.pk, count=10).studies
            release_studies(member, stage.pk)
            assert sorted(study.number for study in served) == sorted(available)
        return origins


STEPS = {
    "decide": 22,
    "ask_for_studies": 3,
    "rule": 3,
    "withdraw_ruling": 1,
    "abort": 1,
    "reshape": 3,
    "withdraw": 2,
    "add_stage": 1,
    "add_or_remove_search": 1,
    "leave_or_return": 1,
    "switch": 2,
    "rebuild": 2,
    "work_until_killed": 5,
}


@pytest.mark.parametrize(("seed", "batch"), [(0, 2), (1, 2), (2, 3), (3, 2), (4, 400)])
def test_every_figure_pool_and_queue_always_equals_a_recount(cast, monkeypatch, seed, batch):
    monkeypatch.setattr(aligning, "BATCH", batch)
    review = Review(cast, random.Random(seed))
    review.assert_true_throughout(STEPS, 120)
    assert vars(Record()) == vars(review.record)


def revisions():
    return dict(Tally.objects.values_list("pk", "revision"))


def test_a_decision_touches_the_totals_and_its_studys_screeners_only(cast):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    before = revisions()
    vote(stage, 1, (cast.second, INCLUDE))
    touched = {each.member_id for each in Tally.objects.all() if each.revision != before[each.pk]}
    assert touched == {0, cast.reviewer.pk, cast.second.pk}


def test_a_correction_that_alters_no_count_republishes_nothing(cast):
    add_studies(cast.owner, 1)
    stage = screening_stage(cast.owner)
    [decision] = vote(stage, 1, (cast.reviewer, INCLUDE))
    before, noted = revisions(), Choice(INCLUDE.verdict, note="Rats")
    decide(cast.reviewer, stage.pk, 1, noted, replaces=decision.operation_id)
    update_stage(cast.owner, stage.pk, name="Renamed")
    assert revisions() == before


def test_a_change_never_starts_a_missing_tally_from_zero(cast):
    add_studies(cast.owner, 2)
    stage = screening_stage(cast.owner)
    vote(stage, 1, (cast.reviewer, INCLUDE))
    Tally.objects.filter(member_id=cast.reviewer.pk).delete()
    vote(stage, 2, (cast.reviewer, INCLUDE))
    assert not Tally.objects.filter(member_id=cast.reviewer.pk).exists()
    assert progress_in(cast.reviewer, stage.pk).own.screened == 2


def test_fresh_progress_is_one_statement(cast):
    stage = screening_stage(cast.owner)
    newcomer = cast.join("Newcomer")
    with CaptureQueriesContext(connection) as queries:
        assert progress_in(newcomer, stage.pk).origin is Origin.TALLY
    assert len(queries) == 1
