from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from gleanery.core.errors import Code
from gleanery.models.jobs import Job
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.jobs import runner
from gleanery.services.jobs.leases import Lease, LeaseLost
from gleanery.services.jobs.runner import MAX_ATTEMPTS, claim, run_job, sweep
from gleanery.services.jobs.watching import cancel_job, job_of
from gleanery.services.screening.serving import next_studies
from gleanery.services.searches.importing import import_search
from gleanery.services.searches.removing import remove_search
from gleanery.services.statistics.progress import progress_in
from gleanery.services.studies.lookup import studies_in
from tests.races import at_once
from tests.refusals import refused
from tests.reviews import run_jobs, screening_stage, upload

RECORDS = 2500


class Killed(BaseException):
    pass


@pytest.fixture
def job(cast):
    content = "".join(f"TY  - JOUR\nTI  - Title {n}\nER  - \n" for n in range(RECORDS))
    return upload(cast.owner, content).job


def import_all_but_the_last_step(job):
    """Leaves the job as a worker killed at that moment would."""

    class Doomed(Lease):
        def last_step(self, failure=None):
            raise Killed

    lease = claim(job.pk)
    with pytest.raises(Killed):
        import_search(Doomed(lease.job))
    return lease


def let_leases_lapse():
    Job.objects.exclude(lease_until=None).update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep()


def test_an_unfinished_import_shows_nothing_anywhere(cast, job):
    stage = screening_stage(cast.owner)
    import_all_but_the_last_step(job)
    assert Study.objects.count() == RECORDS
    assert not studies_in(cast.project.pk).exists()
    assert next_studies(cast.reviewer, stage.pk).studies == []
    assert progress_in(cast.reviewer, stage.pk).totals.pool == 0
    assert job_of(cast.owner, job.pk).percent == 99


def test_a_killed_workers_job_is_done_again_and_each_record_stored_once(cast, job):
    import_all_but_the_last_step(job)
    sweep()
    assert job_of(cast.owner, job.pk).state == "running"
    let_leases_lapse()
    run_jobs()
    numbers = studies_in(cast.project.pk).order_by("number").values_list("number", flat=True)
    assert (list(numbers), Citation.objects.count()) == (list(range(1, RECORDS + 1)), RECORDS)


def test_a_worker_that_lost_its_lease_cannot_publish(cast, job):
    slow = claim(job.pk)
    let_leases_lapse()
    assert claim(job.pk) is not None
    with pytest.raises(LeaseLost):
        import_search(slow)
    assert not Citation.objects.exists()


def test_a_job_that_keeps_killing_its_worker_fails_visibly(cast, job):
    for _ in range(MAX_ATTEMPTS):
        claim(job.pk)
        let_leases_lapse()
    assert job_of(cast.owner, job.pk).state == "failed"


def test_cancelling_stops_the_worker_and_removes_what_it_wrote(cast, job):
    lease = import_all_but_the_last_step(job)
    assert cancel_job(cast.admin, job.pk).state == "cancelled"
    with pytest.raises(LeaseLost), lease.last_step():
        pass
    run_jobs()
    assert not Citation.objects.exists()


def test_a_finished_import_cannot_be_cancelled(cast, job):
    run_jobs()
    with refused(Code.JOB_FINISHED):
        cancel_job(cast.admin, job.pk)


def test_two_workers_given_one_job_do_it_once(cast, job):
    at_once(lambda: run_job(job.pk), lambda: run_job(job.pk))
    assert (job_of(cast.owner, job.pk).attempts, Study.objects.count()) == (1, RECORDS)


def test_a_projects_imports_wait_their_turn(cast, job):
    second = upload(cast.owner, "TY  - JOUR\nTI  - Second\nER  - \n")
    assert claim(second.job_id) is None
    run_jobs()
    assert Study.objects.get(search=second).number == RECORDS + 1


def test_an_unforeseen_error_fails_the_job_without_showing_its_text(cast, job, monkeypatch):
    def broken(lease):
        raise KeyError("/secret/path")

    monkeypatch.setitem(runner._WORK, job.kind, broken)
    run_job(job.pk)
    failed = job_of(cast.owner, job.pk)
    assert (failed.state, failed.error_code) == ("failed", "INTERNAL_ERROR")
    assert "secret" not in failed.error_detail


def test_a_job_that_runs_out_of_memory_says_so(cast, job, monkeypatch):
    monkeypatch.setitem(runner._WORK, job.kind, lambda lease: bytes(2**62))
    run_job(job.pk)
    failed = job_of(cast.owner, job.pk)
    assert (failed.state, failed.error_code) == ("failed", "LIMIT_EXCEEDED")
    assert "too little memory" in failed.error_detail


def test_a_purge_goes_on_after_any_number_of_passing_faults(cast, job, monkeypatch):
    def in_use(name):
        raise PermissionError(name)

    run_jobs()
    remove_search(cast.owner, job.search.pk)
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "delete", in_use)
        for _ in range(MAX_ATTEMPTS + 1):
            run_jobs()
            let_leases_lapse()
    run_jobs()
    assert (Search.objects.count(), default_storage.exists(job.search.file)) == (0, False)
