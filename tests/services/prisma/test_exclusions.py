"""After any mix of changes, the tallied exclusions equal those found study by study."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from gleanery.core.errors import Refusal
from gleanery.core.screening.rule import Preset, Tiebreak, Verdict
from gleanery.core.statistics.counting import Family
from gleanery.models.screening import Ruling
from gleanery.models.stages import Stage
from gleanery.services.decision_import.undoing import undo_import
from gleanery.services.duplicates.comparing import compare_studies
from gleanery.services.duplicates.merging import merge_studies, part_study
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved, undo_not_retrieved
from gleanery.services.operating.doctor.counts import tallies
from gleanery.services.paging import Paging
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.prisma.exclusions import exclusions_in
from gleanery.services.prisma.reasons import choose_reason, unclear_reasons
from gleanery.services.screening.decisions import decide, own_decision, undo_decision
from gleanery.services.screening.judgements import Choice
from gleanery.services.screening.rulings import rule, withdraw_ruling
from gleanery.services.screening.withdrawals import preview_withdrawal, withdraw_decisions
from gleanery.services.stages.editing import update_stage
from gleanery.services.stages.previews import preview_change
from gleanery.services.stages.settings import ReasonSetting
from gleanery.services.statistics.administering import switch_family
from gleanery.services.studies.lookup import study_of
from tests import imports
from tests.parcels import packed, unpacked
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage

STUDIES = 6


class Review:
    def __init__(self, cast, chance):
        self.owner, self.chance = cast.owner, chance
        self.members = [cast.reviewer, cast.second, cast.third]
        add_studies(self.owner, STUDIES)
        shared = {"reasons": list(map(ReasonSetting, "ABC")), "reconciler_ids": [self.owner.pk]}
        first = screening_stage(self.owner, Preset.DUAL, **shared)
        screening_stage(self.owner, Preset.SINGLE, name="Last", fed_by_id=first.pk, **shared)

    def choice(self, stage):
        reason = self.chance.choice([None, *stage.reasons.values_list("pk", flat=True)])
        return INCLUDE if self.chance.random() < 0.35 else Choice(Verdict.EXCLUDE, reason)

    def decide(self, stage, number):
        for member in self.chance.sample(self.members, self.chance.choice([1, 2, 2, 3])):
            was = own_decision(member, stage, study_of(member, number).pk)
            if was and self.chance.random() < 0.2:
                undo_decision(member, stage.pk, number, replaces=was.operation_id)
            else:
                choice = self.choice(stage)
                decide(member, stage.pk, number, choice, replaces=was and was.operation_id)

    def rule(self, stage, _):
        for was in Ruling.objects.filter(entry__stage=stage).order_by("pk")[:1]:
            number, replaces = was.entry.study.number, was.operation_id
            if self.chance.random() < 0.4:
                withdraw_ruling(self.owner, stage.pk, number, replaces=replaces)
            else:
                rule(self.owner, stage.pk, number, self.choice(stage), replaces=replaces)
        for entry in stage.entries.filter(status="conflict").order_by("pk")[:1]:
            rule(self.owner, stage.pk, entry.study.number, self.choice(stage))

    def choose(self, stage, _):
        for each in unclear_reasons(self.owner, stage.pk, Paging(1, 1))[1].items:
            reason, was = self.choice(stage).reason_id, each.chosen_reason_id
            choose_reason(self.owner, stage.pk, each.study.number, reason, replaces=was)

    def reorder(self, stage, _):
        offered = self.chance.sample(list(stage.reasons.all()), self.chance.choice([2, 3]))
        update_stage(self.owner, stage.pk, reasons=[ReasonSetting(r.label, r.pk) for r in offered])

    def merge(self, _, number):
        other = number % STUDIES + 1
        clashes = compare_studies(self.owner, number, other, reveal=True).clashes
        keep = {each.key: self.chance.choice(each.options).study for each in clashes}
        merge_studies(self.owner, number, other, keep)

    def part(self, *_):
        for study in self.owner.project.studies.exclude(merged_into=None).order_by("pk")[:1]:
            part_study(self.owner, study.number)

    def mark(self, stage, number):
        for mark in stage.set_aside.all():
            return undo_not_retrieved(self.owner, stage.pk, mark.entry.study.number)
        return mark_not_retrieved(self.owner, stage.pk, number)

    def pilot(self, stage, number):
        if stage.piloting:
            end_pilot(self.owner, stage.pk, stage.pilot_rounds)
        else:
            start_pilot(self.owner, stage.pk, numbers=[number])

    def reshape(self, stage, number):
        """A decision comes while the stage is still fenced."""
        if self.chance.random() < 0.5:
            member = self.chance.choice(self.members)
            token = preview_withdrawal(self.owner, stage.pk, member.pk).token
            withdraw_decisions(self.owner, stage.pk, member.pk, preview=token)
        else:
            values = {"min_decisions": 3 - stage.min_decisions, "tiebreak": Tiebreak.REVIEWER}
            token = preview_change(self.owner, stage.pk, **values).token
            update_stage(self.owner, stage.pk, preview=token, **values)
        self.decide(Stage.objects.get(pk=stage.pk), number)

    def switch(self, *_):
        switch_family(self.owner, Family.PROJECT, enabled=self.chance.random() < 0.6)


def recount(stage):
    """The excluded studies by reason id, and the numbers of the unclear ones."""
    order = sorted(stage.reasons.all(), key=lambda each: (each.retired, each.position, each.pk))
    by_reason, unclear = Counter(), []
    for entry in stage.entries.filter(in_pool=True, status="excluded").order_by("study"):
        given = [each.reason for each in entry.decisions.all() if each.reason]
        ruled = entry.ruling.reason if hasattr(entry, "ruling") else None
        chosen = entry.chosen_reason.reason if hasattr(entry, "chosen_reason") else None
        reported = ruled or chosen or (given and max(order, key=given.count))
        by_reason[reported.pk if reported else 0] += 1
        if not ruled and (chosen or len(set(given)) != 1):
            unclear.append(entry.study.number)
    return by_reason, unclear


STEPS = {"decide": 16, "rule": 5, "choose": 3, "reorder": 2, "merge": 1, "part": 2, "mark": 2}
STEPS |= {"pilot": 3, "reshape": 1, "switch": 1}


@pytest.mark.parametrize("seed", range(2))
def test_exclusions_by_reason_always_equal_a_recount(cast, seed):
    chance = random.Random(seed)
    review = Review(cast, chance)
    for step in chance.choices(list(STEPS), list(STEPS.values()), k=70):
        first, last = Stage.objects.all()
        with suppress(Refusal):
            getattr(review, step)(chance.choice([first, first, last]), chance.randint(1, STUDIES))
        run_jobs()
        for stage in Stage.objects.all():
            by_reason, unclear = recount(stage)
            page = unclear_reasons(cast.owner, stage.pk, Paging())[1]
            assert exclusions_in(stage, "default").by_reason == by_reason
            assert (page.total, [each.study.number for each in page.items]) == (
                len(unclear),
                unclear,
            )
    assert list(tallies("default")) == []


def test_exclusions_follow_an_import_its_undoing_and_a_move(cast):
    def by_label(project):
        (stage,) = project.stages.all()
        assert list(tallies("default")) == []
        labels = dict(stage.reasons.values_list("pk", "label"))
        return {labels[pk]: n for pk, n in exclusions_in(stage, "default").by_reason.items() if n}

    add_studies(cast.admin, 3)
    stage = screening_stage(cast.admin, Preset.SINGLE, reasons=[ReasonSetting("Not rats")])
    for number in (1, 2):
        decide(cast.reviewer, stage.pk, number, Choice(Verdict.EXCLUDE, stage.reasons.get().pk))
    table = "study,reviewer,decision,reason\n2,R,Included,\n3,R,Excluded,No drug\n"
    choices = {"overwrite": True, "reasons": {"No drug": "No drug"}}
    batch = imports.imported(
        cast.admin, stage, table, {"R": imports.member(cast.reviewer)}, **choices
    )
    assert by_label(cast.project) == {"Not rats": 1, "No drug": 1}
    moved = unpacked(cast.owner.user, packed(cast.owner))
    assert by_label(moved.project) == {"Not rats": 1, "No drug": 1}
    undo_import(cast.admin, batch.pk)
    run_jobs()
    assert by_label(cast.project) == {"Not rats": 2}
