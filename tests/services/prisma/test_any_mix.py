"""After any mix of changes, the boxes add up, equal a naive recount, and match their lists."""

import random
from collections import Counter, defaultdict
from contextlib import suppress

import pytest

from gleanery.core.citations.record import Record
from gleanery.core.citations.writing import ris_text
from gleanery.core.errors import Refusal
from gleanery.core.prisma.boxes import Cell
from gleanery.core.screening.rule import Preset, Status, Verdict
from gleanery.core.statistics.votes import studies_by_votes
from gleanery.models.investigations import Companion
from gleanery.models.prisma import ChosenReason
from gleanery.models.screening import Decision, Ruling
from gleanery.models.set_aside import SetAside
from gleanery.models.stages import Stage
from gleanery.models.studies import Search, SourceKind, Study
from gleanery.services.duplicates.comparing import compare_studies
from gleanery.services.duplicates.merging import merge_studies, part_study
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved, undo_not_retrieved
from gleanery.services.investigations.linking import link_reports, unlink_report
from gleanery.services.paging import Paging
from gleanery.services.prisma.choosing import Options, choose
from gleanery.services.prisma.counting import diagram_of
from gleanery.services.prisma.reasons import choose_reason, unclear_reasons
from gleanery.services.screening.decisions import decide, own_decision
from gleanery.services.screening.judgements import Choice
from gleanery.services.screening.rulings import conflicts, rule
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.pools import not_screened_in, pool_of
from gleanery.services.stages.settings import ReasonSetting
from gleanery.services.statistics.reading import stage_counts
from gleanery.services.stopping.closing import reopen_stage
from gleanery.services.stopping.histories import caught_up, history_of, reading_of
from gleanery.services.studies.lookup import study_of
from tests.duplicates import paper
from tests.prisma import close, numbers_behind
from tests.reviews import INCLUDE, run_jobs, screening_stage, upload


class Review:
    def __init__(self, cast, chance, more_by_other_methods):
        self.owner, self.chance, self.members = cast.owner, chance, [cast.reviewer, cast.second]
        shared = {"reasons": list(map(ReasonSetting, "AB")), "reconciler_ids": [self.owner.pk]}
        first = screening_stage(self.owner, Preset.DUAL_RECONCILED, **shared)
        last = screening_stage(self.owner, Preset.SINGLE, name="Last", fed_by_id=first.pk, **shared)
        self.ids = [first.pk, last.pk]
        choose(self.owner, Options(early_reasons=True))
        for kind in [*SourceKind, *[SourceKind.OTHER] * more_by_other_methods]:
            self.add_search(kind)

    def stage(self):
        return Stage.objects.get(pk=self.chance.choice(self.ids))

    def number(self, stage=None):
        studies = pool_of(stage) if stage else Study.objects.filter(search__published=True)
        return self.chance.choice(sorted(studies.values_list("number", flat=True)) or [1])

    def choice(self, stage):
        reason = self.chance.choice([None, *stage.reasons.values_list("pk", flat=True)])
        return INCLUDE if self.chance.random() < 0.7 else Choice(Verdict.EXCLUDE, reason)

    def add_search(self, kind=None):
        records = [paper(self.chance.randrange(3)) for _ in range(2)]
        records += [Record(title=f"{self.chance.getrandbits(60):x}") for _ in range(4)]
        kind = kind or self.chance.choice(list(SourceKind))
        source = self.chance.choice("XY")
        upload(self.owner, "".join(map(ris_text, records)), source_kind=kind, source=source)
        run_jobs()

    def remove_search(self):
        search = self.chance.choice(list(Search.objects.filter(published=True).order_by("pk")))
        remove_search(self.owner, search.pk, preview=preview_removal(self.owner, search.pk).token)
        if not Stage.objects.exclude(fence=None).exists():
            self.assert_true()
        run_jobs()
        self.add_search()

    def decide(self):
        for stage in (self.stage(), self.stage()):
            number = self.number(stage)
            for member in self.chance.choice([self.members] * 3 + [self.members[:1]]):
                was = own_decision(member, stage, study_of(member, number).pk)
                choice = self.choice(stage)
                decide(member, stage.pk, number, choice, replaces=was and was.operation_id)

    def rule(self):
        stage = self.stage()
        for each in conflicts(self.owner, stage.pk, Paging(1, 1)).items:
            rule(self.owner, stage.pk, each.study.number, self.choice(stage))

    def choose_reason(self):
        stage, page = unclear_reasons(self.owner, self.stage().pk, Paging(1, 1))
        for each in page.items:
            choose_reason(self.owner, stage.pk, each.study.number, stage.reasons.last().pk)

    def merge(self):
        number, other = self.number(), self.number()
        clashes = compare_studies(self.owner, number, other, reveal=True).clashes
        keep = {each.key: self.chance.choice(each.options).study for each in clashes}
        merge_studies(self.owner, number, other, keep)

    def part(self):
        for study in Study.objects.exclude(merged_into=None).order_by("-pk")[:1]:
            part_study(self.owner, study.number)

    def mark(self):
        stage = self.stage()
        mark_not_retrieved(self.owner, stage.pk, self.number(stage))

    def unmark(self):
        for mark in SetAside.objects.order_by("pk")[:1]:
            undo_not_retrieved(self.owner, mark.stage_id, mark.entry.study.number)

    def link(self):
        link_reports(self.owner, *(self.number(Stage.objects.last()) for _ in range(2)))

    def unlink(self):
        unlink_report(self.owner, self.number())

    def close_or_reopen(self):
        stage = self.stage()
        if stage.is_closed:
            reopen_stage(self.owner, stage.pk)
        else:
            close(self.owner, stage)

    def assert_true(self, *, with_lists=False):
        flow = diagram_of(self.owner).flow
        assert_adds_up(flow)
        expected = recount()
        figures = {e.figure.key: e.figure for e in flow.entries() if e.figure.of and e.figure.count}
        for key in list(expected):
            # Where nobody gave a reason, there is no list of reasons.
            if key not in figures and key.endswith("-excluded-0"):
                del expected[key]
        assert {key: each.count for key, each in figures.items()} == {
            key: len(numbers) for key, numbers in expected.items()
        }
        for key in figures if with_lists else ():
            assert numbers_behind(self.owner, key) == sorted(expected[key]), key
            assert numbers_behind(self.owner, key, 2, 3) == sorted(expected[key])[3:6], key
        for stage in Stage.objects.all():
            assert_votes_are_true(stage)


def assert_votes_are_true(stage):
    votes = Counter()
    for entry in stage.entries.filter(in_pool=True).exclude(taken_by="", ruling=None):
        verdicts = [each.verdict for each in entry.decisions.all()]
        said = (verdicts.count("include"), verdicts.count("exclude"))
        votes[*said, entry.is_held, hasattr(entry, "ruling")] += 1
    assert studies_by_votes(stage_counts(stage)) == votes


def assert_adds_up(flow):
    arriving = 0
    for arm in flow.arms:
        left = None
        for cell in (row.cells.get(arm, Cell()) for row in flow.rows):
            if cell.main:
                assert left in (None, cell.main.total)
                left = cell.main.total
            left -= cell.side.total if cell.side else 0
        arriving += left
    assert arriving == flow.included.figures[1].count
    parts, whole = Counter(), None
    for figure in (each.figure for each in flow.entries()):
        if figure.is_part:
            parts[whole.key, whole.count] += figure.count
        else:
            whole = figure
    assert all(count == total for (_, count), total in parts.items())


def recount():
    """The numbers of the studies behind each key, from the decisions, one study at a time."""
    found, groups = defaultdict(list), defaultdict(list)
    records = Study.objects.filter(search__published=True).select_related("search").order_by("pk")
    first_of_source = {}
    for each in records:
        kind = each.search.source_kind
        source = first_of_source.setdefault((kind, each.search.source), each.search_id)
        found[f"{kind}-records"].append(each.number)
        found[f"source-{source}"].append(each.number)
        groups[each.merged_into_id or each.pk].append(each)
    stages = [(stage, set(not_screened_in(stage))) for stage in Stage.objects.all()]
    for pk, group in groups.items():
        head = next(each for each in group if each.pk == pk)
        counted_by = min(group, key=lambda each: (arm_of(each), each != head))
        for each in group:
            if each != counted_by:
                found[f"{arm_of(each)}-duplicates"].append(each.number)
        for key in way_of(head, arm_of(counted_by), stages):
            found[key].append(head.number)
    included = sorted(found["reports-included"])
    found["studies-included"] = [n for n in included if n == min(reach(n) & set(included))]
    return {key: numbers for key, numbers in found.items() if numbers}


def arm_of(record):
    return "other" if record.search.source_kind == "other" else "databases"


def way_of(study, arm, stages):
    for stage, left in stages:
        at, on = f"{arm}-{stage.pk}", {"entry__stage": stage, "entry__study": study}
        if stage.fed_by_id:
            yield f"{at}-sought"
        decisions, ruling = list(Decision.objects.filter(**on)), Ruling.objects.filter(**on).first()
        includes = sum(each.verdict == "include" for each in decisions)
        verdict = ruling and Verdict(ruling.verdict)
        status = stage.rule.status(includes, len(decisions) - includes, verdict)
        if SetAside.objects.filter(**on).exists():
            yield f"{at}-not-retrieved"
        elif study in left:
            yield f"{at}-not-screened"
            yield from [] if stage.fed_by_id else [f"{arm}-other-reasons"]
        elif status is Status.INCLUDED:
            yield f"{at}-screened"
            continue
        elif status is Status.EXCLUDED:
            given = sorted(each.reason_id for each in decisions if each.reason_id)
            chosen = ChosenReason.objects.filter(**on).first()
            said = (ruling and ruling.reason_id) or (chosen and chosen.reason_id)
            reason = said or max(given, key=given.count, default=0)
            yield from (f"{at}-screened", f"{at}-excluded", f"{at}-excluded-{reason}")
        else:
            yield from (f"{at}-in-progress", f"{stage.pk}-{status}")
        return
    yield "reports-included"


def reach(number):
    links = [
        ((each.study.merged_into or each.study).number, each.circle)
        for each in Companion.objects.all()
        if (each.study.merged_into or each.study).search.published
    ]
    numbers = {number}
    for _ in links:
        circles = {circle for n, circle in links if n in numbers}
        numbers |= {n for n, circle in links if circle in circles}
    return numbers


STEPS = {
    Review.add_search: 1,
    Review.remove_search: 1,
    Review.decide: 16,
    Review.rule: 3,
    Review.choose_reason: 2,
    Review.merge: 2,
    Review.part: 1,
    Review.mark: 2,
    Review.unmark: 1,
    Review.link: 4,
    Review.unlink: 1,
    Review.close_or_reopen: 2,
}


@pytest.mark.parametrize("seed", range(3))
def test_the_boxes_add_up_and_equal_a_recount_and_their_lists(cast, seed):
    chance = random.Random(seed)
    review = Review(cast, chance, more_by_other_methods=seed)
    for done, step in enumerate(chance.choices(list(STEPS), list(STEPS.values()), k=60), 1):
        with snapshot() as database:
            readings = {stage.pk: reading_of(stage, database) for stage in Stage.objects.all()}
        with suppress(Refusal):
            step(review)
        for stage in Stage.objects.all():
            may_give_up = stage.fed_by_id or step not in (Review.decide, Review.rule)
            caught = caught_up(stage, readings[stage.pk])
            assert caught == history_of(stage, "default") or (may_give_up and caught is None)
        if done % 2 == 0:
            review.assert_true(with_lists=done % 20 == 0)
