"""A worker's hold on a job, and the end of a job."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NoReturn

from django.db.models import QuerySet
from django.utils import timezone

from gleanery.core.errors import Refusal
from gleanery.models.events import Event
from gleanery.models.jobs import UNFINISHED, Job, JobKind, JobState
from gleanery.models.parcels import Unpacking
from gleanery.services.access import locked
from gleanery.services.commits import after_commit
from gleanery.services.jobs.dispatch import LEASE, start_job, wake_worker
from gleanery.services.prepared import prepared

_PAUSE = timedelta(seconds=2)


_REST_IN_COMPANY = 4


class LeaseLost(Exception):
    """The job was cancelled or given to another worker. This one may write no more."""


class Lease:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.is_alone = True
        """Whether nobody else recorded a change before the last step. If not, keep steps small."""
        self._rest_until = 0.0
        self._last_event: list[tuple[int]] | None = None

    def renew(self, **progress: int) -> bool:
        return bool(self._held().update(lease_until=timezone.now() + LEASE, **progress))

    def require_held(self) -> None:
        """Before work outside the database. It writes nothing, and so waits for nobody."""
        if not self._held().exists():
            raise LeaseLost

    @contextmanager
    def step(self, fraction: float) -> Iterator[None]:
        """One short transaction, which commits only while the lease is held.

        Afterwards the write lock stays free for as long as it was taken: SQLite has no queue for
        it, so back-to-back steps would starve everyone else. While others are recording changes,
        it stays free for longer.
        """
        time.sleep(max(0, self._rest_until - time.monotonic()))
        with locked(self.job.project_id):
            began = time.monotonic()
            if not self.renew(percent=min(int(fraction * 100), 99)):
                raise LeaseLost
            self.is_alone = self._last_event in (None, _last_event())
            yield
            self._last_event = _last_event()
        ended = time.monotonic()
        self._rest_until = ended + (ended - began) * (1 if self.is_alone else _REST_IN_COMPANY)

    @contextmanager
    def last_step(self, failure: Refusal | None = None) -> Iterator[None]:
        """The job ends in the transaction that publishes its result."""
        with self.step(1):
            yield
            finish(self.job, JobState.FAILED if failure else JobState.SUCCEEDED, failure)

    def postpone(self) -> NoReturn:
        """Frees the thread, which the awaited job may need. The sweep hands this one out again."""
        self._held().update(
            state=JobState.QUEUED,
            attempts=self.job.attempts - 1,
            lease_until=timezone.now() + _PAUSE,
        )
        raise LeaseLost

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(
            pk=self.job.pk, attempts=self.job.attempts, state=JobState.RUNNING
        )


def finish(job: Job, state: JobState, failure: Refusal | None = None) -> None:
    """Needs the project's write lock."""
    Job.objects.filter(pk=job.pk).update(
        state=state,
        percent=100 if state is JobState.SUCCEEDED else 0,
        error_code=failure.code.name if failure else "",
        error_detail=failure.detail if failure else "",
        lease_until=None,
        finished_at=timezone.now(),
    )
    if job.kind == JobKind.IMPORT_PDFS:
        start_job(job.started_by, JobKind.TIDY_PDF_ZIP, job=job.pk)
    if job.kind == JobKind.IMPORT_SEARCH and state is not JobState.SUCCEEDED:
        start_job(job.started_by, JobKind.PURGE_SEARCH, search=job.search.pk)
    if job.kind == JobKind.UNPACK_PARCEL:
        ended = Job.objects.get(pk=job.pk)
        outcome = {name: getattr(ended, name) for name in ("state", "error_code", "error_detail")}
        Unpacking.objects.filter(job=job).update(**outcome)
        if state is not JobState.SUCCEEDED:
            start_job(ended.started_by, JobKind.DISCARD_PARCEL)
    if waiting := first_in_line(job):
        after_commit(wake_worker, waiting.pk)


def first_in_line(job: Job) -> Job | None:
    """Of the project's unfinished jobs of this kind, if it is one of those that take turns.

    Imports do, so that each search gets one run of study numbers; and so does matching, so that
    an older result never follows a newer one.
    """
    if job.kind not in (JobKind.IMPORT_SEARCH, JobKind.MATCH_DUPLICATES):
        return None
    jobs = Job.objects.filter(project_id=job.project_id, kind=job.kind)
    return jobs.filter(state__in=UNFINISHED).order_by("pk").first()


@prepared
def _last_event() -> QuerySet[Event, tuple[int]]:
    return Event.objects.order_by("-pk").values_list("pk")[:1]
