from types import SimpleNamespace

from gleanery.services.events import record
from gleanery.services.jobs import leases
from gleanery.services.jobs.runner import claim
from tests.reviews import upload


def test_a_job_rests_longer_only_after_someone_else_has_changed_something(cast, monkeypatch):
    lease = claim(upload(cast.owner, "TY  - JOUR\nTI  - A title\nER  - \n").job_id)
    clock, rests = SimpleNamespace(now=0), []

    def sleep(seconds):
        rests.append(seconds)
        clock.now += seconds

    monkeypatch.setattr(leases, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep))
    for step in range(5):
        if step == 2:
            record(cast.reviewer, "study.skipped")
        with lease.step(0):
            record(cast.owner, "duplicates.merged")
            clock.now += 1

    assert rests == [0, 1, 1, 4, 1]
