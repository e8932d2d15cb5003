"""After any mix of imports, merges, undoing, work and removals, nothing is lost or miscounted."""

import random
from contextlib import suppress

import pytest

from gleanery.core.errors import Refusal
from gleanery.core.screening.rule import Preset
from gleanery.models.duplicates import PairState
from gleanery.models.forms.annotations import Annotation
from gleanery.models.screening import Decision
from gleanery.models.studies import Search, Study
from gleanery.services.duplicates.comparing import compare_studies
from gleanery.services.duplicates.merging import judge_pair, merge_studies, part_study, reopen_pair
from gleanery.services.duplicates.pairs import last_judged
from gleanery.services.screening.decisions import decide, own_decision
from gleanery.services.screening.rulings import rule
from gleanery.services.screening.serving import skip_study
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.statistics.auditing import audit
from gleanery.services.studies.lookup import studies_in, study_of
from tests.duplicates import imported, lookalike, pairs, paper, state
from tests.forms import Form
from tests.recounts import assert_served
from tests.reviews import EXCLUDE, INCLUDE, run_jobs, screening_stage


class Review:
    def __init__(self, cast, chance):
        self.owner, self.chance = cast.owner, chance
        self.members = [cast.reviewer, cast.second]
        first = screening_stage(self.owner, reconciler_ids=[self.owner.pk])
        later = screening_stage(self.owner, Preset.SINGLE, name="Later", fed_by_id=first.pk)
        self.stages = [first, first, later]
        self.form = Form(cast, studies=0)
        self.question = self.form.ask("Dose")
        self.work = set()
        self.add_search()

    def number(self):
        """Of any citation, merged or not."""
        numbers = Study.objects.filter(search__published=True).values_list("number", flat=True)
        return self.chance.choice(sorted(numbers) or [1])

    def add_search(self):
        choose = self.chance.choice
        records = [choose([paper, paper, lookalike])(self.chance.randrange(5)) for _ in range(3)]
        imported(self.owner, [*records, paper(0, custom_id=str(self.chance.random()))])

    def remove_search(self):
        run_jobs()
        searches = list(Search.objects.filter(published=True).order_by("pk"))
        if len(searches) > 1:
            search = self.chance.choice(searches)
            removal = preview_removal(self.owner, search.pk)
            standing, everything = self.stored(entry__study__merged_into=None), self.stored()
            remove_search(self.owner, search.pk, preview=removal.token)
            assert_served(self.owner)
            self.work = self.stored(entry__study__search__published=True)
            run_jobs()
            self.work &= self.stored()
            foreseen = sum(e.count for e in removal.work if e.kind in ("decision", "annotation"))
            assert len(standing - self.work) == foreseen
            assert len(everything - self.work) <= foreseen + removal.superseded

    def decide(self):
        member, stage, number = *map(self.chance.choice, (self.members, self.stages)), self.number()
        current = own_decision(member, stage, study_of(member, number).pk)
        choice = self.chance.choice([INCLUDE, INCLUDE, EXCLUDE])
        made = decide(member, stage.pk, number, choice, replaces=current and current.operation_id)
        self.work.add(made.pk)

    def rule(self):
        rule(self.owner, self.stages[0].pk, self.number(), self.chance.choice([INCLUDE, EXCLUDE]))

    def skip(self):
        skip_study(self.chance.choice(self.members), self.stages[0].pk, self.number())

    def annotate(self):
        filling = self.form.filled_by(self.chance.choice(self.members), self.number())
        self.work.add(filling.set(self.question, str(self.chance.random())).annotation.pk)

    def merge(self):
        number, other = self.number(), self.number()
        clashes = compare_studies(self.owner, number, other, reveal=True).clashes
        keep = {each.key: self.chance.choice(each.options).study for each in clashes}
        merge_studies(self.owner, number, other, keep)

    def merge_and_undo(self):
        before = state()
        self.merge()
        assert_served(self.owner)
        reopen_pair(self.owner, last_judged(self.owner).pk)
        assert state() == before

    def part(self):
        part_study(self.owner, self.number(), whole=self.chance.random() < 0.2)

    def judge(self):
        for pair in pairs(self.owner)[:1]:
            judge_pair(
                self.owner, pair.pk, self.chance.choice([PairState.MERGED, PairState.DISTINCT])
            )

    def take_back(self):
        for pair in pairs(self.owner, PairState.DISTINCT)[:1]:
            reopen_pair(self.owner, pair.pk)

    def run_jobs(self):
        run_jobs()

    def stored(self, **which):
        tables = (Decision, Annotation)
        return {pk for t in tables for pk in t.objects.filter(**which).values_list("pk", flat=True)}

    def assert_true(self):
        assert_served(self.owner)
        assert self.stored() == self.work
        present = studies_in(self.owner.project_id)
        for search in Search.objects.filter(published=True):
            assert search.study_count == present.filter(search=search).count()
        assert not Study.objects.filter(merged_into__merged_into__isnull=False).exists()
        for entry in self.form.stage.entries.all():
            assert entry.takers == set(entry.annotations.values_list("member", flat=True))
        heads = [
            frozenset(study_of(self.owner, each.number).pk for each in (pair.first, pair.second))
            for kind in (PairState.OPEN, PairState.DISTINCT)
            for pair in pairs(self.owner, kind)
        ]
        assert all(len(each) == 2 for each in heads)
        assert all(heads.count(each) == 1 for each in heads[: len(pairs(self.owner))])


STEPS = {
    Review.add_search: 2,
    Review.remove_search: 1,
    Review.decide: 14,
    Review.rule: 2,
    Review.skip: 1,
    Review.annotate: 4,
    Review.merge: 3,
    Review.merge_and_undo: 3,
    Review.part: 3,
    Review.judge: 2,
    Review.take_back: 1,
    Review.run_jobs: 2,
}


@pytest.mark.parametrize("seed", range(3))
def test_tallies_equal_a_recount_and_no_work_is_lost(cast, seed):
    chance = random.Random(seed)
    review = Review(cast, chance)
    for step in chance.choices(list(STEPS), list(STEPS.values()), k=70):
        with suppress(Refusal):
            step(review)
        review.assert_true()
    run_jobs()
    report = audit(cast.project.pk)
    assert (report.mismatches, report.misaligned) == ([], 0)
