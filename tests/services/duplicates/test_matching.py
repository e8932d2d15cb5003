"""The job that follows each import."""

import csv
import gzip
import io
import random
from contextlib import suppress
from datetime import timedelta
from itertools import count, permutations

import pytest
from django.utils import timezone

from gleanery.core.citations.writing import ris_text
from gleanery.core.duplicates.entries import Entry, read_entries
from gleanery.core.duplicates.matching import find_duplicates
from gleanery.core.screening.rule import Preset
from gleanery.models.duplicates import PairState
from gleanery.models.jobs import Job, JobKind
from gleanery.models.studies import Correction, Study
from gleanery.services.duplicates import matching
from gleanery.services.duplicates.merging import judge_pair, merge_studies, part_study, reopen_pair
from gleanery.services.duplicates.pairs import Summary, summary_of
from gleanery.services.jobs import runner
from gleanery.services.jobs.leases import Lease
from gleanery.services.searches.removing import remove_search
from gleanery.services.stages import aligning
from gleanery.services.stages.editing import update_stage
from gleanery.services.stages.previews import preview_change
from gleanery.services.studies.lookup import study_of
from gleanery.services.studies.selection import Selection, selected
from tests.corpus import corpus
from tests.duplicates import groups, imported, lookalike, numbers_of, pairs, paper
from tests.exports import pick, read_table
from tests.recounts import assert_served
from tests.reviews import EXCLUDE, INCLUDE, add_records, run_jobs, screening_stage, upload, vote


def found_by(admin, **selection):
    return [each.number for each in selected(admin, Selection(**selection))]


def test_certain_duplicates_merge_and_doubtful_ones_wait(cast):
    screening_stage(cast.owner)
    first = add_records(cast.owner, [paper(0), paper(1), paper(0, doi="10.5555/a")])
    second = add_records(cast.owner, [paper(0, abstract="Marmosets."), lookalike(1), paper(2)])

    assert (groups(), numbers_of(pairs(cast.owner))) == ([[1, 3, 4]], [(2, 5)])
    assert summary_of(cast.reviewer) == Summary(6, 2, 1, matching=False, unmatched=False)
    assert [(each.study_count, each.merged_count) for each in (first, second)] == [(2, 1), (2, 1)]
    shown = study_of(cast.reviewer, 4)
    assert (shown.number, shown.citation.doi) == (1, "10.5555/a")
    assert found_by(cast.owner, q="marmosets") == found_by(cast.owner, q="#3") == [1]
    assert found_by(cast.owner, search_id=second.pk) == [1, 5, 6]
    assert_served(cast.owner)


def test_exports_trace_every_citation_to_its_study(cast):
    upload(cast.owner, ris_text(paper(0)) + ris_text(paper(1)), name="a.ris")
    upload(cast.owner, ris_text(paper(0, issue="2")), name="b.ris")
    run_jobs()
    studies = read_table(cast.owner, "studies.jsonl")
    assert pick(studies, "study", "searches", "merged", "issue") == [
        ("1", '["a.ris", "b.ris"]', '["3"]', "2"),
        ("2", '["a.ris"]', "", ""),
    ]
    citations = read_table(cast.owner, "citations.csv")
    assert pick(citations, "citation", "study", "search", "position", "issue") == [
        ("1", "1", "a.ris", "1", ""),
        ("3", "1", "b.ris", "1", "2"),
        ("2", "2", "a.ris", "2", ""),
    ]


@pytest.mark.parametrize("order", [*permutations(range(3))][::2])
def test_a_record_that_fits_two_publications_joins_neither_in_any_order(cast, order):
    records = [paper(0), paper(0, volume="", pages=""), paper(0, volume="9", pages="5-9")]
    for place in order:
        add_records(cast.owner, [records[place]])
    assert (groups(), len(pairs(cast.owner))) == ([], 2)


def test_a_certain_match_takes_its_work_along_unless_that_clashes(cast):
    stage = screening_stage(cast.owner)
    imported(cast.owner, [paper(0), paper(0), paper(1), paper(1)])
    vote(stage, 1, (cast.reviewer, INCLUDE))
    vote(stage, 2, (cast.reviewer, INCLUDE), (cast.second, INCLUDE))
    vote(stage, 3, (cast.reviewer, INCLUDE))
    vote(stage, 4, (cast.reviewer, EXCLUDE))
    run_jobs()
    assert (groups(), numbers_of(pairs(cast.owner))) == ([[1, 2]], [(3, 4)])
    assert stage.entries.get(study__number=1).status == "included"
    assert_served(cast.owner)


@pytest.mark.parametrize("preset", [Preset.SINGLE, Preset.DUAL_RECONCILED])
def test_a_certain_match_that_would_unsettle_a_study_waits_for_an_admin(cast, preset):
    stage = screening_stage(cast.owner, preset, reconciler_ids=[cast.owner.pk])
    imported(cast.owner, [paper(0), paper(0), paper(1), paper(1)])
    for number, verdict in ((1, EXCLUDE), (3, INCLUDE)):
        voters = [cast.reviewer, cast.second][: stage.min_decisions]
        vote(stage, number, *((each, INCLUDE) for each in voters))
        vote(stage, number + 1, (cast.third, verdict))
    run_jobs()
    assert (groups(), numbers_of(pairs(cast.owner))) == ([[3, 4]], [(1, 2)])
    assert stage.entries.get(study__number=1).status == "included"


@pytest.mark.parametrize("is_late", [False, True])
def test_a_merge_is_not_undone_once_any_of_its_citations_has_work(cast, monkeypatch, is_late):
    add_records(cast.owner, [paper(0), paper(0, volume="", pages="")])
    propose = matching.propose

    def correct():
        Correction.objects.create(study=Study.objects.get(number=2), field="issue", value="7")

    def overtaken(project_id):
        monkeypatch.setattr(matching, "propose", propose)
        proposal = propose(project_id)
        correct()
        return proposal

    if is_late:
        monkeypatch.setattr(matching, "propose", overtaken)
    else:
        correct()
    add_records(cast.owner, [paper(0, volume="9", pages="5-9")])
    assert (groups(), summary_of(cast.owner).unmatched) == ([[1, 2]], False)


def test_files_that_arrive_together_are_matched_once(cast, monkeypatch):
    for n in range(3):
        imported(cast.owner, [paper(0), paper(n + 1)])
    propose, calls = matching.propose, []
    monkeypatch.setattr(matching, "propose", lambda pk: calls.append(pk) or propose(pk))
    run_jobs()
    assert (groups(), len(calls)) == ([[1, 3, 5]], 1)


def test_twin_trials_are_told_apart_by_their_addresses(cast):
    add_records(cast.owner, [paper(0, url=f"https://example.org/NCT0000000{n}") for n in "121"])
    assert groups() == [[1, 3]]


def test_not_a_duplicate_holds_through_later_imports_and_chains_until_taken_back(cast):
    add_records(cast.owner, [paper(0), paper(0)])
    part_study(cast.owner, 2)
    add_records(cast.owner, [paper(0)])
    assert (groups(), sorted(numbers_of(pairs(cast.owner)))) == ([], [(1, 3), (2, 3)])

    judge_pair(cast.owner, pairs(cast.owner)[0].pk, PairState.MERGED)
    add_records(cast.owner, [paper(1)])
    assert (len(groups()), pairs(cast.owner)) == (1, [])

    reopen_pair(cast.owner, pairs(cast.owner, PairState.DISTINCT)[0].pk)
    assert len(pairs(cast.owner)) == 1


def test_a_merge_by_hand_outlasts_later_imports(cast):
    add_records(cast.owner, [paper(0), paper(1)])
    merge_studies(cast.owner, 2, 1)
    add_records(cast.owner, [paper(2)])
    assert groups() == [[1, 2]]


def test_what_changes_while_the_job_computes_is_matched_again(cast, monkeypatch):
    add_records(cast.owner, [paper(0), paper(1), paper(2)])
    going = imported(cast.owner, [paper(0)])
    imported(cast.owner, [paper(0, issue="1"), paper(1)])
    propose = matching.propose

    def overtaken(project_id):
        monkeypatch.setattr(matching, "propose", propose)
        proposal = propose(project_id)
        remove_search(cast.owner, going.pk)
        merge_studies(cast.owner, 3, 6)
        return proposal

    monkeypatch.setattr(matching, "propose", overtaken)
    run_jobs()
    assert groups()[0] == [1, 5]
    assert {3, 6} <= set(groups()[1])
    assert not summary_of(cast.owner).unmatched


def test_a_job_that_is_killed_at_each_step_in_turn_ends_the_same(cast, monkeypatch):
    screening_stage(cast.owner)
    imported(cast.owner, [*map(paper, (0, 1, 2, 0, 1, 2)), lookalike(2)])
    monkeypatch.setattr(matching, "STUDIES_A_STEP", 1)
    step, steps = Lease.step, count()

    def doomed(lease, fraction):
        if lease.job.kind == JobKind.MATCH_DUPLICATES and next(steps) % 2:
            raise KeyboardInterrupt
        return step(lease, fraction)

    monkeypatch.setattr(Lease, "step", doomed)
    while summary_of(cast.owner).matching:
        with suppress(KeyboardInterrupt):
            run_jobs()
        assert_served(cast.owner)
        lapsed = timezone.now() - timedelta(seconds=1)
        Job.objects.exclude(lease_until=None).update(lease_until=lapsed, attempts=0)
        runner.sweep()
    assert (groups(), len(pairs(cast.owner))) == ([[1, 4], [2, 5], [3, 6]], 1)


def test_the_job_works_behind_another_jobs_fence(cast, monkeypatch):
    monkeypatch.setattr(aligning, "BATCH", 1)
    stage = screening_stage(cast.owner)
    screening_stage(cast.owner, Preset.SINGLE, name="Later", fed_by_id=stage.pk)
    imported(cast.owner, [paper(0), paper(0)])
    vote(stage, 2, (cast.reviewer, INCLUDE))
    token = preview_change(cast.owner, stage.pk, min_decisions=1).token
    update_stage(cast.owner, stage.pk, preview=token, min_decisions=1)
    runner.run_job(Job.objects.get(kind=JobKind.MATCH_DUPLICATES).pk)
    assert groups() == [[1, 2]]
    assert_served(cast.owner)
    run_jobs()
    assert_served(cast.owner)


def test_a_real_set_in_shuffled_parts_is_grouped_as_the_command_groups_it(cast):
    path = corpus("duplicates/stroke.csv.gz")
    assert_grouped_as_by_the_command(cast.owner, path, parts=3)


def assert_grouped_as_by_the_command(admin, path, parts):
    records = [each.record for each in read_entries(path) if isinstance(each, Entry)]
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    order = random.Random(1).sample(range(len(rows)), len(rows))
    size = -(-len(rows) // parts)
    for start in range(0, len(rows), size):
        text = io.StringIO()
        csv.writer(text).writerows([header, *(rows[at] for at in order[start : start + size])])
        upload(admin, text.getvalue(), name="part.csv")
        run_jobs()

    expected = find_duplicates(records)
    ids = dict(Study.objects.values_list("number", "imported__custom_id"))
    assert {frozenset(map(ids.get, group)) for group in groups()} == {
        frozenset(records[at].custom_id for at in group) for group in expected.groups
    }
    assert summary_of(admin).doubtful == len(expected.doubtful)
