"""Parcels that are damaged, altered or too new, and jobs that are interrupted."""

import hashlib
import re
from copy import deepcopy
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from gleanery.core import limits
from gleanery.core.errors import Code
from gleanery.models.accounts import User
from gleanery.models.jobs import Job
from gleanery.models.projects import Project
from gleanery.services.jobs.leases import Lease
from gleanery.services.jobs.runner import run_job
from gleanery.services.operating.doctor.examining import examine
from gleanery.services.operating.stored_files import stored_names
from gleanery.services.parcels.tables import tables
from gleanery.services.parcels.uploads import cancel_unpacking, unpacking_of
from gleanery.services.projects.lifecycle import delete_project, memberships_of
from tests import duplicates, pdfs
from tests.cast import ApiClient, browser_of
from tests.parcels import contents, forged, outcome_of, packed, sent, unpacked
from tests.refusals import refused
from tests.reviews import INCLUDE, add_records, run_jobs, screening_stage, upload, vote


@pytest.fixture
def parts(cast):
    records = [duplicates.paper(0, language="English"), duplicates.paper(0, doi="10.5555/b")]
    add_records(cast.admin, [*records, duplicates.paper(1)])
    vote(screening_stage(cast.admin), 3, (cast.reviewer, INCLUDE))
    pdfs.attach(cast.admin, 3, pdfs.scan())
    return contents(packed(cast.admin))


def everything():
    counts = {name: table.model.objects.count() for name, table in tables().items()}
    return counts, User.objects.count(), sorted(stored_names())


def test_an_altered_parcel_is_refused_with_its_fault_and_leaves_nothing(cast, parts):
    before, page = everything(), b"<html><script>1</script>"
    not_a_pdf = {"files/pdf/1": page}
    for table, change, files, fault in (
        ("decision", {"entry": 99}, {}, "points to no poolentry"),
        ("decision", {"verdict": "maybe"}, {}, "does not know 'maybe'"),
        ("decision", {"verdict": "exclude", "note": "\0"}, {}, "NUL"),
        ("decision", {"colour": "red"}, {}, "newer Gleanery"),
        ("event", {"data": {"member_id": 99}}, {}, "points to no member"),
        ("member", {"user": cast.owner.user_id}, {}, "newer Gleanery"),
        ("job", {"state": "queued"}, {}, "never packed"),
        ("study", {"number": 1}, {}, "repeated"),
        ("poolentry", {"status": "included"}, {}, "do not follow from its decisions"),
        ("project", {"protocol_url": "javascript:1"}, {}, "damaged"),
        ("pdf", {"file": "searches/another"}, {}, "file in row 1 of pdf"),
        ("pdf", {"sha256": hashlib.sha256(page).hexdigest()}, not_a_pdf, "not a PDF"),
    ):
        altered = deepcopy(parts) | files
        altered[f"tables/{table}.jsonl"][-1] |= change
        outcome = outcome_of(cast.outsider, forged(altered))
        assert (outcome.state, outcome.project, everything()) == ("failed", None, before)
        assert fault in outcome.error_detail
    sha256 = dict.fromkeys(parts, "0" * 64)
    assert "does not match" in outcome_of(cast.outsider, forged(parts, sha256=sha256)).error_detail


def test_what_is_plainly_no_usable_parcel_is_refused_at_once(cast, parts):
    before = everything()
    for content, code, words in (
        (b"", Code.UNREADABLE_FILE, "not a zip"),
        (forged(parts)[:-30], Code.UNREADABLE_FILE, "cut short"),
        (pdfs.zipped({"studies.csv": "study"}), Code.UNKNOWN_FORMAT, "not a parcel"),
        (forged(parts, format=2), Code.UNKNOWN_FORMAT, r"newer Gleanery \(9.9\)"),
        (forged(parts | {"tables/user.jsonl": [{}]}), Code.UNKNOWN_FORMAT, "newer Gleanery"),
        (forged(parts, tables={"study": limits.PARCEL_ROWS + 1}), Code.LIMIT_EXCEEDED, "rows"),
    ):
        with refused(code, words):
            sent(cast.outsider, content)
    assert everything() == before


def test_a_job_that_dies_again_and_again_shows_nothing_until_it_is_whole(cast, parts, monkeypatch):
    unpacking, step, steps = sent(cast.outsider, forged(parts)), Lease.step, []

    def dying(lease, fraction):
        steps.append(fraction)
        if len(steps) % 5 == 0:
            raise OSError("The disk is full")
        return step(lease, fraction)

    with monkeypatch.context() as patch:
        patch.setattr(Lease, "step", dying)
        while Job.objects.filter(pk=unpacking.job_id, finished_at=None).update(state="queued"):
            assert not memberships_of(cast.outsider).exists()
            run_job(unpacking.job_id)
    run_jobs()

    again = contents(packed(memberships_of(cast.outsider).get()))
    del again["tables/member.jsonl"][-1], again["tables/event.jsonl"][-1]
    assert again == parts
    assert [fault for _, faults in examine() for fault in faults] == []


def test_cancelling_at_the_last_moment_leaves_nothing(cast, parts, monkeypatch):
    before, last_step = everything(), Lease.last_step
    unpacking = sent(cast.outsider, forged(parts))
    with refused(Code.IN_USE):
        sent(cast.outsider, forged(parts))

    def cancelled(lease, failure=None):
        cancel_unpacking(cast.outsider, unpacking.pk)
        return last_step(lease, failure)

    monkeypatch.setattr(Lease, "last_step", cancelled)
    run_jobs()
    assert (unpacking_of(cast.outsider, unpacking.pk).state, everything()) == ("cancelled", before)
    assert [fault for _, faults in examine() for fault in faults] == []


def test_deleting_the_copy_takes_its_people_and_files_and_leaves_the_original(cast, parts):
    before = everything()
    delete_project(unpacked(cast.outsider, forged(parts)), name="Test review")
    run_jobs()
    assert (everything(), Project.objects.get()) == (before, cast.project)


def test_nothing_is_packed_while_a_job_is_half_done(cast):
    upload(cast.admin, "TY  - JOUR\nTI  - One\nER  - \n")
    with refused(Code.IN_USE, "import search"):
        packed(cast.admin)


@pytest.mark.parametrize("address", ["/api/unpackings?operationId=", "the page's"])
def test_a_parcel_sent_again_after_a_lost_reply_is_unpacked_once(cast, parts, address):
    if address.startswith("/api"):
        client, address = ApiClient(cast.admin), f"{address}{uuid4()}"
    else:
        client = browser_of(cast.admin)
        address = re.search(r'data-upload="(.*?)"', client.get("/unpack/").text)[1]

    def after_sending(content):
        body = {"file": SimpleUploadedFile("parcel.zip", content)}
        reply = client.post(address, body, MULTIPART_CONTENT)
        assert reply.status_code in (200, 202)
        run_jobs()
        return Project.objects.count(), set(stored_names())

    parcel = forged(parts)
    once = after_sending(parcel)
    assert (once[0], after_sending(parcel)) == (2, once)
    assert after_sending(forged(parts, packed_at="later"))[0] == 3
