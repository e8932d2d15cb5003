import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.screening.rule import Preset
from gleanery.models.events import Event
from gleanery.models.jobs import Job
from gleanery.models.ranking import Prioritisation
from gleanery.models.stages import RANKED
from gleanery.services.allocation.editing import allocate
from gleanery.services.duplicates.merging import part_study
from gleanery.services.operating.stored_files import stored_names
from gleanery.services.pilots.rounds import start_pilot
from gleanery.services.projects.lifecycle import delete_project
from gleanery.services.ranking import features, head, reranking
from gleanery.services.ranking.caches import folder_of, forget_unused_features
from gleanery.services.ranking.prioritising import State, order_of, prioritise
from gleanery.services.ranking.reranking import rerank
from gleanery.services.ranking.scheduling import due_rankings
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.serving import next_studies
from gleanery.services.stages.editing import delete_stage, update_stage
from gleanery.services.study_updates.correcting import correct_study
from tests.duplicates import merge
from tests.ranking import add_papers, close, is_relevant, run_rankings, screen
from tests.recounts import assert_served
from tests.reviews import EXCLUDE, INCLUDE, run_jobs, screening_stage, vote

VOLES = [10, 20, 30, 40, 50, 60]


@pytest.fixture
def stage(cast):
    add_papers(cast.owner, 60)
    stage = screening_stage(cast.owner, include_keywords=["vole*"])
    prioritise(cast.owner, stage.pk, enabled=True)
    return stage


def caches(cast):
    return list(stored_names(folder_of(cast.project.pk)))


def test_the_keywords_give_a_start_and_second_opinions_follow_in_the_same_order(cast, stage):
    assert order_of(cast.owner, stage.pk).state is State.STARTING
    jobs = Job.objects.count()
    run_rankings()
    first = screen(cast.reviewer, stage, 6)
    run_rankings()
    first += screen(cast.reviewer, stage, 6)
    assert sorted(first[:6]) == VOLES
    assert screen(cast.second, stage, 12) == first
    order = order_of(cast.owner, stage.pk)
    assert (order.state, order.current.learnt_from, order.current.served_at_random) == (
        State.RANKED,
        6,
        0,
    )
    assert Job.objects.count() == jobs
    assert_served(cast.owner)


def test_beside_a_crowd_it_ranks_in_a_spare_thread_to_the_same_order(cast, stage, monkeypatch):
    def best_first():
        return list(head.head_of(stage).order_by("-rank").values_list("study", flat=True))

    run_rankings()
    usual = best_first()
    head.shuffle_back(stage)
    Prioritisation.objects.update(seen_event_id=None, not_before=timezone.now())
    with ThreadPoolExecutor(1) as spare:
        monkeypatch.setattr(reranking, "ThreadPoolExecutor", Mock(return_value=spare))
        monkeypatch.setattr(reranking, "is_crowded", lambda: True)
        reranking.serve(Mock(recv=Mock(side_effect=[*due_rankings(), EOFError])))
        spare.submit(connections.close_all)
    assert best_first() == usual != []


def test_a_fed_stage_learns_from_decisions_alone_and_serves_only_its_pool(cast):
    add_papers(cast.owner, 60)
    titles = screening_stage(cast.owner, Preset.SINGLE)
    later = screening_stage(cast.owner, Preset.SINGLE, name="Later", fed_by_id=titles.pk)
    for number in range(1, 42):
        decide(cast.owner, titles.pk, number, INCLUDE)
    prioritise(cast.owner, later.pk, enabled=True)
    decide(cast.second, later.pk, 10, INCLUDE)
    decide(cast.third, later.pk, 11, EXCLUDE)
    run_rankings()
    assert sorted(screen(cast.reviewer, later, 3)) == [20, 30, 40]
    decide(cast.owner, titles.pk, 50, INCLUDE)
    decide(cast.owner, titles.pk, 51, INCLUDE)
    run_rankings()
    assert screen(cast.reviewer, later, 1) == [50]


def test_a_used_up_head_is_said_and_counted_and_every_study_is_still_served(
    cast, stage, monkeypatch
):
    monkeypatch.setattr(head, "SIZE", 6)
    run_rankings()
    served = screen(cast.reviewer, stage, 9)
    order = order_of(cast.owner, stage.pk)
    assert (order.state, order.current.served_at_random) == (State.USED_UP, 3)
    run_rankings()
    assert order_of(cast.owner, stage.pk).state is State.RANKED
    assert sorted(served + screen(cast.reviewer, stage, 99)) == list(range(1, 61))


def test_pilots_come_first_and_allocation_holds(cast, stage):
    start_pilot(cast.owner, stage.pk, numbers=[1])
    allocate(cast.owner, stage.pk, cast.second.pk, Terms(Kind.NAMED), [2, 10])
    allocate(cast.owner, stage.pk, cast.reviewer.pk, Terms(Kind.NUMBER, 5))
    run_rankings()
    piloted, *shared = screen(cast.reviewer, stage, 99)
    assert (piloted, sorted(shared)) == (1, VOLES[1:])
    assert sorted(screen(cast.second, stage, 99)) == [1, 2, 10]


def test_switching_off_leaves_no_trace_of_the_ranking_and_loses_no_study(cast, stage):
    run_rankings()
    served = screen(cast.reviewer, stage, 2)
    assert prioritise(cast.owner, stage.pk, enabled=False).state is State.OFF
    assert (stage.entries.count(), stage.entries.filter(rank__gte=RANKED).count()) == (2, 0)
    assert (caches(cast), run_rankings()) == ([], 0)
    assert sorted(served + screen(cast.reviewer, stage, 99)) == list(range(1, 61))


def test_a_ranking_waits_for_ten_decisions_or_for_half_a_minute(cast, stage):
    screen(cast.reviewer, stage, 12)
    assert (run_rankings(), run_rankings()) == (1, 0)
    screen(cast.reviewer, stage, 9)
    assert run_rankings() == 0
    screen(cast.reviewer, stage, 1)
    assert run_rankings() == 1
    screen(cast.reviewer, stage, 1)
    Event.objects.update(at=timezone.now() - timedelta(minutes=1))
    assert run_rankings() == 1


def test_a_stage_with_nothing_to_rank_does_not_wait_for_ever(cast):
    stage = screening_stage(cast.owner)
    prioritise(cast.owner, stage.pk, enabled=True)
    run_rankings()
    assert order_of(cast.owner, stage.pk).state is State.RANKED


def test_a_corrected_record_is_ranked_again(cast, stage):
    run_rankings()
    correct_study(cast.owner, 7, {"title": "Voles, voles and voles"}, replaces={})
    assert run_rankings() == 1
    assert 7 in screen(cast.reviewer, stage, 7)


def test_features_are_kept_until_they_lack_a_citation_and_changes_rank_again(cast, stage):
    run_rankings()
    [first] = caches(cast)
    update_stage(cast.owner, stage.pk, include_keywords=["tariffs"], exclude_keywords=["voles"])
    assert (run_rankings(), caches(cast)) == (1, [first])
    assert not is_relevant(next_studies(cast.third, stage.pk).studies[0].number)
    merge(cast.owner, 59, 60)
    assert run_rankings() == 1
    update_stage(cast.owner, stage.pk, include_keywords=["voles"], exclude_keywords=[])
    add_papers(cast.owner, 10)
    run_rankings()
    [second] = caches(cast)
    assert second != first
    assert 70 in screen(cast.reviewer, stage, 7)


@pytest.mark.parametrize("content", [None, b"", b"PK\3\4 cut short"])
def test_a_lost_or_damaged_cache_is_computed_again(cast, stage, content):
    run_rankings()
    [name] = caches(cast)
    default_storage.delete(name)
    if content is not None:
        default_storage.save(name, ContentFile(content))
    screen(cast.reviewer, stage, 1)
    run_rankings()
    assert (order_of(cast.owner, stage.pk).state, len(caches(cast))) == (State.RANKED, 1)


def test_each_text_is_embedded_once(cast, stage, settings, monkeypatch):
    texts = []

    def embed(batch):
        texts.extend(batch)
        return np.array([["Voles" in text, 1, len(text) % 3] for text in batch], np.float32)

    monkeypatch.setattr(features, "_embedder", lambda _: embed)
    settings.EMBEDDINGS = "a-model"
    run_rankings()
    add_papers(cast.owner, 5)
    run_rankings()
    assert (len(texts), order_of(cast.owner, stage.pk).current.embeddings) == (65, "a-model")


def test_features_go_with_their_stage_or_project(cast, stage):
    other = screening_stage(cast.owner, name="Other")
    prioritise(cast.owner, other.pk, enabled=True)
    run_rankings()
    delete_stage(cast.owner, other.pk)
    forget_unused_features()
    assert len(caches(cast)) == 1
    delete_project(cast.owner, name=cast.project.name)
    run_jobs()
    assert caches(cast) == []


def test_one_worker_ranks_a_stage_and_one_that_lost_its_lease_publishes_nothing(cast, stage):
    [late] = due_rankings()
    assert list(due_rankings()) == []
    Prioritisation.objects.update(not_before=timezone.now())
    [current] = due_rankings()
    rerank(late)
    assert not stage.entries.exists()
    rerank(current)
    assert stage.entries.count() == 60


def test_a_failure_shows_and_screening_goes_on(cast, stage, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "RANKED_STUDIES", 59)
        run_rankings()
    order = order_of(cast.owner, stage.pk)
    assert (order.state, order.current.failure) == (
        State.FAILED,
        "A pool of more than 59 studies cannot be ranked.",
    )
    assert (len(screen(cast.reviewer, stage, 1)), list(due_rankings())) == (1, [])
    prioritise(cast.owner, stage.pk, enabled=True)
    rerank(*due_rankings())
    assert order_of(cast.owner, stage.pk).state is State.RANKED


def test_a_closed_stage_ranks_only_what_came_later(cast, stage):
    close(cast.owner, stage)
    add_papers(cast.owner, 10)
    run_rankings()
    best, *rest = screen(cast.reviewer, stage, 99)
    assert (best, sorted(rest)) == (70, list(range(61, 70)))


def test_a_decision_and_the_next_study_cost_as_many_queries_as_in_random_order(cast, stage):
    def queries(stage):
        vote(stage, 1, (cast.third, EXCLUDE), (cast.second, EXCLUDE))
        [study] = next_studies(cast.reviewer, stage.pk).studies
        with CaptureQueriesContext(connection) as captured:
            decide(cast.reviewer, stage.pk, study.number, INCLUDE)
            next_studies(cast.reviewer, stage.pk)
        return sum("FOR NO KEY UPDATE" not in each["sql"] for each in captured)

    run_rankings()
    assert queries(stage) == queries(screening_stage(cast.owner, name="Random")) == 21


def test_neither_the_site_nor_the_worker_loads_scipy():
    code = (
        "import django, sys; django.setup(); import gleanery.site.urls; "
        "import gleanery.services.jobs.worker; sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("ranked", [True, False])
def test_a_study_is_served_when_its_merge_is_undone_after_all_were_dealt(cast, stage, ranked):
    merge(cast.owner, 1, 2)
    if ranked:
        run_rankings()
    served = screen(cast.reviewer, stage, 99)
    part_study(cast.owner, 2)
    assert sorted(served + screen(cast.reviewer, stage, 99)) == list(range(1, 61))
    assert_served(cast.owner)
