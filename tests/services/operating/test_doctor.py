from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from gleanery.models.jobs import Job
from gleanery.models.projects import Project
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.statistics import Tally
from gleanery.models.studies import Citation, Search
from gleanery.services.demo.review import install_demo, install_finished_demo
from gleanery.services.operating.doctor.examining import examine
from gleanery.services.operating.doctor.text_index import rebuild
from gleanery.services.operating.stored_files import needed_files, stored_names
from gleanery.services.statistics.auditing import audit
from gleanery.services.studies.text_index import forget
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage, vote


@pytest.fixture
def review(cast, own_storage):
    add_studies(cast.admin, 3)
    vote(screening_stage(cast.admin, name="Titles"), 1, (cast.reviewer, INCLUDE))
    return cast


def found():
    return {title: [each.what for each in faults] for title, faults in examine() if faults}


def test_the_demo_has_no_fault_and_needs_each_stored_file_until_it_is_deleted(
    database, own_storage
):
    install_demo()
    install_finished_demo()
    run_jobs()
    assert found() == {}
    assert set(stored_names()) <= needed_files().keys()
    Project.objects.update(deleted_at=timezone.now())
    assert needed_files() == {}


def test_a_missing_or_altered_file_is_named_with_its_row(review):
    search = Search.objects.get()
    default_storage.delete(search.file)
    subject = f"The file {search.file} of search {search.pk}"
    assert found() == {"Stored files": [f"{subject} is missing."]}
    default_storage.save(search.file, ContentFile(b"something else"))
    assert found() == {"Stored files": [f"{subject} was altered."]}


def test_a_wrong_count_in_a_search_is_found(review):
    Search.objects.update(name="PubMed", first_number=2)
    assert found() == {
        "Counts of each search": [
            "The search “PubMed” in “Test review” should have 3 studies with its numbers, "
            "and has 2."
        ]
    }


def test_wrong_statuses_and_statistics_are_left_alone_and_the_audit_repairs_them(review):
    PoolEntry.objects.update(wanted=7)
    Tally.objects.filter(pk=Tally.objects.filter(member_id=0).first().pk).update(counts={})
    faults = {
        "Study statuses": ["In “Test review”, 1 stored status does not follow from the decisions."],
        "Statistics": [
            "In the stage “Titles” of “Test review”, 1 stored count differs from a recount."
        ],
    }
    assert [found(), found()] == [faults, faults]
    audit(review.project.pk)
    run_jobs()
    assert found() == {}


def test_a_gap_in_the_text_index_is_found_and_a_rebuild_closes_it(review):
    forget(Citation.objects.filter(position=2))
    assert found() == {"Text index": ["A text search would miss 1 citation."]}
    Search.objects.update(indexed_count=1)
    assert found() == {"Text index": ["The index holds 1 citation that it should not."]}
    rebuild()
    run_jobs()
    assert (found(), Search.objects.get().indexed_count) == ({}, 3)


def test_work_that_no_worker_has_taken_up_for_minutes_is_found(review):
    earlier = timezone.now() - timedelta(minutes=6)
    first, last = Job.objects.order_by("pk").first(), Job.objects.order_by("pk").last()
    Job.objects.filter(pk=last.pk).update(state="running", lease_until=earlier)
    Job.objects.filter(pk=first.pk).update(finished_at=earlier)
    Stage.objects.update(fence=first)
    assert found() == {
        "Jobs": [f"No worker is looking after job {last.pk} ({last.kind}) of “Test review”."],
        "Bulk changes": ["A change to the stage “Titles” of “Test review” was left half applied."],
    }


def test_a_row_that_refers_to_nothing_is_found(review):
    off, on = {
        "sqlite": ("PRAGMA foreign_keys=OFF", "PRAGMA foreign_keys=ON"),
        "postgresql": ("SET session_replication_role=replica", "RESET session_replication_role"),
    }[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(off)
        Job.objects.filter(kind="index_text").update(started_by_id=10**9)
        cursor.execute(on)
    assert found() == {
        "Foreign keys": ["In 1 row of gleanery_job, started_by_id refers to nothing."]
    }
