"""Zips of PDFs: the job, its report and the review."""

from pathlib import Path

import pytest
from django.conf import settings

from gleanery.core import limits
from gleanery.core.errors import Code
from gleanery.models.full_texts import Pdf
from gleanery.models.jobs import Job
from gleanery.services.full_texts import importing, reviewing
from gleanery.services.full_texts.not_retrieved import mark_not_retrieved, not_retrieved_in
from gleanery.services.full_texts.zips import admit_zip, items_of
from gleanery.services.jobs.runner import run_job
from gleanery.services.jobs.watching import cancel_job
from gleanery.services.projects.lifecycle import delete_project
from gleanery.services.searches.removing import remove_search
from tests.pdfs import RECORDS, attach, paper, read_zip, scan, send_zip, zipped
from tests.recounts import assert_served
from tests.refusals import refused
from tests.reviews import run_jobs, screening_stage

pytestmark = pytest.mark.usefixtures("search")
PAPERS = {f"{n}th.pdf": paper(record) for n, record in enumerate(RECORDS)}


def report(cast, upload):
    items = items_of(cast.owner, upload.pk)
    return {each.path: (each.outcome, each.study and each.study.number) for each in items}


def attached():
    return sorted(Pdf.objects.values_list("study__number", "file_name"))


def stored(cast):
    folder = Path(settings.MEDIA_ROOT, "pdfs", str(cast.project.pk))
    return sum(path.is_file() for path in folder.rglob("*"))


def test_each_file_of_a_zip_gets_a_line_in_its_report(cast):
    upload = read_zip(
        cast.owner,
        {
            "PDFs/one.PDF": paper(RECORDS[0]),
            "PDFs/one (copy).pdf": paper(RECORDS[0]),
            "PDFs\\x\\Nést.pdf": scan(),
            "__MACOSX/PDFs/._one.PDF": b"\0\5",
            "12345678.pdf": scan(2),
            "without an ending": paper(RECORDS[1]),
            "erratum.pdf": paper(RECORDS[1], title=f"Erratum: {RECORDS[1].title}"),
            "scan.pdf": scan(3),
            "scan again.pdf": scan(3),
            "paywall.pdf": b"<!DOCTYPE html><title>Sign in</title>",
            "cut.pdf": paper(RECORDS[2])[:200],
            "notes.txt": b"Ask the library.",
        },
    )
    assert report(cast, upload) == {
        "PDFs/one.PDF": ("attached", 1),
        "PDFs/one (copy).pdf": ("repeated", 1),
        "PDFs/x/Nést.pdf": ("attached", 3),
        "12345678.pdf": ("attached", 4),
        "without an ending": ("attached", 2),
        "erratum.pdf": ("doubtful", None),
        "scan.pdf": ("unmatched", None),
        "scan again.pdf": ("repeated", None),
        "paywall.pdf": ("unreadable", None),
        "cut.pdf": ("unreadable", None),
        "notes.txt": ("not_a_pdf", None),
    }
    names = ["one.PDF", "without an ending", "Nést.pdf", "12345678.pdf"]
    assert (attached(), stored(cast)) == (list(enumerate(names, 1)), 6)


def test_a_file_that_another_study_has_is_reviewed_and_one_that_its_own_has_is_left(cast):
    attach(cast.reviewer, 1, PAPERS["0th.pdf"])
    attach(cast.reviewer, 1, PAPERS["1th.pdf"])
    found = report(cast, read_zip(cast.owner, PAPERS))
    assert list(found.values())[:2] == [("repeated", 1), ("doubtful", None)]


def test_a_zip_brings_back_the_reports_that_were_not_retrieved(cast):
    stage = screening_stage(cast.owner)
    for number in (1, 2):
        mark_not_retrieved(cast.reviewer, stage.pk, number)
    read_zip(cast.owner, {"a.pdf": PAPERS["0th.pdf"]})
    assert [mark.entry.study.number for mark in not_retrieved_in(stage)] == [2]
    assert_served(cast.owner)


def test_the_review_attaches_or_discards_each_file_once(cast):
    erratum = paper(RECORDS[1], title=f"Erratum: {RECORDS[1].title}")
    upload = read_zip(cast.owner, {"a.pdf": erratum, "b.pdf": scan(), "c.pdf": scan(2)})
    first, second, _ = reviewing.waiting_items(cast.owner)
    assert [each.study.number for each in reviewing.candidates_for(cast.owner, first)] == [2]
    assert [c.study.number for c in reviewing.candidates_for(cast.owner, second, "nest")] == [3]
    for _ in range(2):
        reviewing.attach_item(cast.owner, first.pk, 2)
        reviewing.discard_item(cast.owner, second.pk)
    with refused(Code.STALE_WRITE):
        reviewing.attach_item(cast.admin, first.pk, 3)
    with refused(Code.STALE_WRITE):
        reviewing.discard_item(cast.admin, first.pk)
    reviewing.discard_waiting(cast.owner, upload.pk)
    assert (attached(), stored(cast), reviewing.next_waiting(cast.owner)) == (
        [(2, "a.pdf")],
        1,
        None,
    )


def interrupt(monkeypatch, action):
    """Calls `action` once, when the third file has been stored but is not yet in the report."""
    save, calls = importing._save, []

    def saving(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            action()
        save(*arguments)

    monkeypatch.setattr(importing, "_STEP_SECONDS", 0)
    monkeypatch.setattr(importing, "_save", saving)


def test_an_interrupted_job_shows_nothing_and_its_next_attempt_leaves_no_stray_file(
    cast, monkeypatch
):
    def lose_the_disk():
        raise OSError

    upload = send_zip(cast.owner, {**PAPERS, "copy.pdf": PAPERS["0th.pdf"]})
    interrupt(monkeypatch, lose_the_disk)
    run_job(upload.job_id)
    assert (attached(), report(cast, upload)) == ([], {})
    Job.objects.filter(pk=upload.job_id).update(state="queued")
    run_jobs()
    assert (attached(), stored(cast)) == (list(enumerate(PAPERS, 1)), 4)


def test_a_cancelled_zip_leaves_nothing(cast, monkeypatch):
    upload = send_zip(cast.owner, PAPERS)
    interrupt(monkeypatch, lambda: cancel_job(cast.admin, upload.job_id))
    run_jobs()
    assert (attached(), upload.items.count(), stored(cast)) == ([], 0, 0)


def test_files_whose_studies_are_removed_meanwhile_go_to_the_review(cast, search, monkeypatch):
    upload = send_zip(cast.owner, PAPERS)
    interrupt(monkeypatch, lambda: remove_search(cast.owner, search.pk))
    run_jobs()
    assert set(report(cast, upload).values()) == {("unmatched", None)}


def test_a_zip_that_is_cut_short_fails_with_the_cause(cast):
    job = read_zip(cast.owner, zipped(PAPERS)[:-100]).job
    assert (job.state, job.error_code, stored(cast)) == ("failed", "UNREADABLE_FILE", 0)


def test_a_zip_past_the_limit_is_refused_before_it_is_read(cast):
    with refused(Code.LIMIT_EXCEEDED, "10 GiB"):
        admit_zip(cast.owner, limits.PDF_ZIP_BYTES + limits.MIB)


def test_the_files_go_with_their_project(cast):
    read_zip(cast.owner, {**PAPERS, "scan.pdf": scan()})
    attach(cast.reviewer, 1, scan(2))
    send_zip(cast.owner, PAPERS)
    delete_project(cast.owner, name=cast.project.name)
    run_jobs()
    assert (Pdf.objects.count(), stored(cast)) == (0, 0)
