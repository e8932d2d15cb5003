"""One ranking of a stage: read a moment of it, learn, and publish the head in one short write."""

import logging
import operator
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections
from django.db.models import Count, F, Max, Q
from django.utils import timezone

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.priority import use_only_idle_time
from gleanery.core.ranking.hints import Hints
from gleanery.core.ranking.scoring import best_first, score
from gleanery.core.screening.rule import Verdict
from gleanery.models.events import Event
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import PoolEntry, Stage
from gleanery.services.access import locked
from gleanery.services.crowds import is_crowded
from gleanery.services.ranking import head
from gleanery.services.ranking.caches import forget_features
from gleanery.services.ranking.features import Corpus, Ids, corpus_of
from gleanery.services.ranking.scheduling import Claim
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.pools import pool_of
from gleanery.services.statistics.source import Source
from gleanery.services.studies.lookup import published_searches

Runner = Callable[..., Any]
"""Calls its first argument with the others."""

_LONGEST_REST = 30.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, eq=False)
class _Moment:
    stage: Stage
    last_event_id: int
    search_ids: list[int]
    studies: Ids
    citations: Ids
    waiting: np.typing.NDArray[np.bool_]
    """These three have an item for each study of the pool."""
    labels: dict[int, float]
    """By study id."""
    judgements: int


def serve(pipe: Connection) -> None:
    """The life of a process in the ranking lane."""
    spare = ThreadPoolExecutor(1, initializer=use_only_idle_time)

    def run(work: Callable[..., Any], *arguments: object) -> Any:
        if not is_crowded():
            return work(*arguments)
        spare.submit(close_old_connections).result()
        return spare.submit(work, *arguments).result()

    with suppress(EOFError, KeyboardInterrupt):
        while True:
            rerank(pipe.recv(), run)
            pipe.send(None)


def rerank(claim: Claim, run: Runner = operator.call) -> None:
    """`run` does the long parts, which write nothing to the database."""
    close_old_connections()
    try:
        _rerank(claim, run)
    except Refusal as refusal:
        claim.fail(refusal.detail)
    except (OperationalError, InterfaceError):
        _log.exception("A ranking lost the database, and starts again when its lease runs out")
    except Exception:
        _log.exception("Ranking %s failed", claim.prioritisation_id)
        claim.fail("It met an error on the server. The operator will find the cause in the log.")


def _rerank(claim: Claim, run: Runner) -> None:
    began = time.monotonic()
    spell = claim.held().first()
    if spell is None:
        return
    moment, cached, best = run(_read, spell.stage_id), spell.features, []
    project_id = moment.stage.project_id
    if moment.waiting.any():
        corpus = run(corpus_of, moment.stage, moment.citations, cached)
        if corpus.name != cached and claim.held().update(features=corpus.name):
            forget_features(project_id, spell.stage_id, but=corpus.name)
        best = run(_best, moment, corpus)

    with locked(project_id):
        stage = Stage.objects.filter(pk=spell.stage_id, fence=None).first()
        rest = timedelta(seconds=min(time.monotonic() - began, _LONGEST_REST))
        if stage is None or not claim.held().exists():
            claim.release(rest)
            return
        head.publish_head(stage, best, len(moment.labels))
        is_whole = len(best) < head.SIZE and not (stage.fed_by_id or moment.stage.fed_by_id)
        if is_whole and not moment.stage.is_closed:
            head.finish_dealing(stage, moment.search_ids)
        claim.release(
            rest,
            rankings=F("rankings") + int(bool(best)),
            ranked_at=timezone.now(),
            learnt_from=moment.judgements,
            embeddings=settings.EMBEDDINGS,
            seen_event_id=moment.last_event_id,
            failure="",
        )


def _best(moment: _Moment, corpus: Corpus) -> list[int]:
    stage, rows = moment.stage, np.searchsorted(corpus.citations, moment.citations)
    is_labelled = np.isin(moment.studies, list(moment.labels))
    shares = map(moment.labels.__getitem__, moment.studies[is_labelled].tolist())
    labels = dict(zip(rows[is_labelled].tolist(), shares, strict=True))
    hints = Hints(
        stage.inclusion_criteria,
        stage.exclusion_criteria,
        stage.include_keywords,
        stage.exclude_keywords,
    )
    waiting = np.zeros(len(corpus.citations), np.int64)
    waiting[rows[moment.waiting]] = moment.studies[moment.waiting]
    in_order = waiting[best_first(corpus.features, score(corpus.features, labels, hints))]
    return list(in_order[in_order > 0][: head.SIZE].tolist())


def _read(stage_id: int) -> _Moment:
    with snapshot() as database:
        stage = Stage.objects.using(database).get(pk=stage_id)
        if Source(stage.project_id, database).pool_size(stage_id) > limits.RANKED_STUDIES:
            detail = f"A pool of more than {limits.RANKED_STUDIES:,} studies cannot be ranked."
            raise Refusal(Code.LIMIT_EXCEEDED, detail)
        pairs = pool_of(stage).using(database).values_list("pk", "citation")
        studies, citations = np.array(list(pairs), np.int64).reshape(-1, 2).T
        entries = PoolEntry.objects.using(database).filter(stage=stage)
        gone = entries.exclude(taken_by="", wanted__gt=0).values_list("study", flat=True)
        waiting = ~np.isin(studies, list(gone))
        if stage.is_closed and stage.fed_by_id is None:
            entered = np.isin(studies, list(entries.values_list("study", flat=True)))
            waiting &= entered | (studies > (stage.closed_through or 0))
        events = Event.objects.using(database).filter(project=stage.project_id)
        searches = published_searches(stage.project_id).using(database)
        return _Moment(
            stage,
            events.aggregate(last=Max("pk"))["last"] or 0,
            list(searches.values_list("pk", flat=True)),
            studies,
            citations,
            waiting,
            *_labels(stage, database),
        )


def _labels(stage: Stage, database: str) -> tuple[dict[int, float], int]:
    """The share of a study's decisions that include it, unless a ruling has the last word."""
    decisions = Decision.objects.using(database).filter(stage=stage, entry__in_pool=True)
    includes = Count("pk", filter=Q(verdict=Verdict.INCLUDE))
    votes = list(decisions.values_list("entry__study").annotate(yes=includes, all=Count("pk")))
    ruled = Ruling.objects.using(database).filter(entry__stage=stage, entry__in_pool=True)
    rulings = dict(ruled.values_list("entry__study", "verdict"))
    labels = {pk: yes / count for pk, yes, count in votes}
    labels |= {pk: float(verdict == Verdict.INCLUDE) for pk, verdict in rulings.items()}
    return labels, sum(count for _, _, count in votes) + len(rulings)
