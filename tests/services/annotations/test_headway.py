"""The stored headway, against what the annotations themselves say."""

import random
from contextlib import suppress

import pytest

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.errors import Refusal
from gleanery.core.screening.rule import Preset
from gleanery.models.forms.headway import Headway, HeadwayCount
from gleanery.models.stages import Stage
from gleanery.models.studies import Search
from gleanery.services.allocation.editing import allocate
from gleanery.services.annotations.completing import release_annotation, reopen_annotation
from gleanery.services.annotations.lookup import annotations_in
from gleanery.services.annotations.progress import annotation_progress, progress_by_member
from gleanery.services.annotations.recounting import count_wrong_headway
from gleanery.services.duplicates.comparing import compare_studies
from gleanery.services.duplicates.merging import merge_studies, part_study
from gleanery.services.operating.doctor import counts
from gleanery.services.paging import Paging
from gleanery.services.pilots.rounds import end_pilot, start_pilot
from gleanery.services.reconciliation import reconciling
from gleanery.services.reconciliation.cases import case_of
from gleanery.services.reconciliation.finals import State, resolutions
from gleanery.services.reconciliation.queue import list_queue, next_to_reconcile, queue_counts
from gleanery.services.screening.decisions import decide, own_decision
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.stages.editing import update_stage
from gleanery.services.stages.pools import pool_of
from gleanery.services.stages.previews import preview_change
from gleanery.services.statistics.auditing import audit
from gleanery.services.studies.lookup import studies_in, study_of
from tests.duplicates import imported, paper
from tests.forms import Form
from tests.reconciling import Reconciling
from tests.reviews import EXCLUDE, INCLUDE, run_jobs, screening_stage


def assert_true_to_the_annotations(admin, members, stage):
    stage = Stage.objects.get(pk=stage.pk)
    assert count_wrong_headway(admin.project_id, "default") == 0
    entries = list(
        resolutions(stage).filter(in_pool=True).select_related("study").order_by("study__number")
    )
    numbers = {state: [e.study.number for e in entries if e.state == state] for state in State}
    assert queue_counts(stage) == {state: len(found) for state, found in numbers.items()}
    for state in (state for state in State if numbers[state]):
        page = list_queue(admin, stage.pk, state, Paging(len(numbers[state]), 1))
        assert [each.entry.study.number for each in page.items] == numbers[state][-1:]

    columns = ("member", "status", "entry__study__number", "entry__wanted")
    work = list(annotations_in(stage).filter(entry__in_pool=True).values_list(*columns))
    own_drafts = {n for member, status, n, _ in work if (member, status) == (admin.pk, "draft")}
    due = sorted({*numbers[State.AWAITING], *numbers[State.FLAGGED]} - own_drafts)
    following = [*(n for n in due if n > 2), *due, None][0]
    assert next_to_reconcile(admin, stage.pk, after=2) == following

    for row in progress_by_member(admin, stage.pk):
        own = [status for member, status, *_ in work if member == row.member.pk]
        assert (row.completed, row.drafts) == (own.count("completed"), own.count("draft"))
    for member in members:
        progress = annotation_progress(member, stage)
        assert progress.finished == sum(e.completed >= stage.annotations_wanted for e in entries)
        if not (progress.workload or stage.fence_id):
            held = [each for each in work if each[1] != "released"]
            closed = {n for by, _, n, wanted in held if by == member.pk or not wanted}
            assert progress.available == pool_of(stage).count() - len(closed)


class Review:
    def __init__(self, cast, chance):
        self.admin, self.chance, self.papers = cast.admin, chance, 0
        self.members = [cast.reviewer, cast.second, cast.admin]
        self.feeder = screening_stage(self.admin, Preset.SINGLE)
        self.form = Form(cast, studies=0, fed_by_id=self.feeder.pk)
        self.stage, self.question = self.form.stage, self.form.ask("Dose", optional=True)
        self.add_search()
        self.add_search()

    def number(self):
        numbers = studies_in(self.admin.project_id).values_list("number", flat=True)
        return self.chance.choice(sorted(numbers))

    def filling(self):
        return self.form.filled_by(self.chance.choice(self.members), self.number())

    def add_search(self):
        """From the third on, it repeats earlier papers."""
        search = imported(self.admin, [paper((self.papers + n) % 5) for n in range(2)])
        self.papers += 2
        for number in search.studies.order_by("number").values_list("number", flat=True):
            decide(self.admin, self.feeder.pk, number, INCLUDE)

    def remove_search(self):
        run_jobs()
        searches = list(Search.objects.filter(published=True).order_by("pk"))
        if len(searches) > 1:
            pk = self.chance.choice(searches).pk
            remove_search(self.admin, pk, preview=preview_removal(self.admin, pk).token)

    def decide(self):
        number, choice = self.number(), self.chance.choice([INCLUDE, INCLUDE, EXCLUDE])
        made = own_decision(self.admin, self.feeder, study_of(self.admin, number).pk)
        decide(self.admin, self.feeder.pk, number, choice, replaces=made and made.operation_id)

    def annotate(self):
        self.filling().complete()

    def correct(self):
        filling = self.filling()
        if filling.annotation.is_started:
            reopen_annotation(filling.member, self.stage.pk, filling.number)
        if self.chance.random() < 0.7:
            filling.set(self.question, "1")

    def release(self):
        for draft in annotations_in(self.stage).filter(status="draft").order_by("started_at")[:1]:
            release_annotation(self.admin, draft.pk)

    def reconcile(self):
        number = next_to_reconcile(self.admin, self.stage.pk, after=self.number())
        where = self.admin, self.stage.pk, number or self.number()
        if reconciling.begin_reconciliation(*where).reconciliation.is_completed:
            reconciling.reopen_reconciliation(*where)
        if self.chance.random() < 0.8:
            reconciling.complete_reconciliation(*where, basis=case_of(*where).basis)

    def merge(self):
        number, other = self.number(), self.number()
        clashes = compare_studies(self.admin, number, other, reveal=True).clashes
        keep = {each.key: self.chance.choice(each.options).study for each in clashes}
        merge_studies(self.admin, number, other, keep)

    def part(self):
        merged = self.admin.project.studies.filter(merged_into__isnull=False).order_by("number")
        for study in merged[:1]:
            part_study(self.admin, study.number)

    def reshape(self):
        values = {
            "annotations_wanted": self.chance.choice([1, 2, 2, 3]),
            "fed_by_id": self.chance.choice([None, self.feeder.pk]),
        }
        preview = preview_change(self.admin, self.stage.pk, **values)
        update_stage(self.admin, self.stage.pk, preview=preview.token, **values)

    def pilot(self):
        self.stage.refresh_from_db()
        if self.stage.piloting:
            end_pilot(self.admin, self.stage.pk, self.stage.pilot_rounds)
        else:
            start_pilot(self.admin, self.stage.pk, numbers=[self.number()])

    def name(self):
        terms, numbers = self.chance.choice([(Terms(), []), (Terms(Kind.NAMED), [self.number()])])
        allocate(self.admin, self.stage.pk, self.members[1].pk, terms, numbers)

    def run_jobs(self):
        run_jobs()


STEPS = {
    Review.add_search: 1,
    Review.remove_search: 1,
    Review.decide: 3,
    Review.annotate: 14,
    Review.correct: 5,
    Review.release: 1,
    Review.reconcile: 7,
    Review.merge: 2,
    Review.part: 3,
    Review.reshape: 2,
    Review.pilot: 2,
    Review.name: 1,
    Review.run_jobs: 2,
}


@pytest.mark.parametrize("seed", range(3))
def test_after_any_mix_of_changes_each_figure_and_queue_is_true(cast, seed):
    chance = random.Random(seed)
    review = Review(cast, chance)
    for step in chance.choices(list(STEPS), list(STEPS.values()), k=60):
        with suppress(Refusal):
            step(review)
        assert_true_to_the_annotations(review.admin, review.members[:1], review.stage)


@pytest.mark.parametrize("lost", [Headway, HeadwayCount])
def test_doctor_finds_wrong_headway_and_the_audit_repairs_it(cast, form, lost):
    form.ask("Dose", optional=True)
    Reconciling(form, form.filled_by(cast.reviewer), form.filled_by(cast.second))
    lost.objects.all().delete()
    assert len(list(counts.entries("default"))) == 1
    assert audit(cast.project.pk).misaligned > 0
    assert list(counts.entries("default")) == []
    assert_true_to_the_annotations(cast.admin, [cast.reviewer], form.stage)
