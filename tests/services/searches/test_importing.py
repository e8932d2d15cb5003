import csv
from unittest.mock import ANY

import pytest
from django.core.files.storage import default_storage

from gleanery.core import limits
from gleanery.core.citations.reading import open_citations
from gleanery.core.citations.record import Record
from gleanery.core.errors import Code
from gleanery.models.events import Event
from gleanery.models.jobs import Job
from gleanery.models.projects import Project
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.duplicates.pairs import summary_of
from gleanery.services.projects.lifecycle import create_project, delete_project
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.serving import next_studies, skip_study
from gleanery.services.searches.removing import preview_removal, remove_search
from gleanery.services.searches.uploading import describe_search, search_of
from gleanery.services.statistics.progress import progress_in
from gleanery.services.studies.lookup import studies_in, study_count
from gleanery.services.studies.records import COLUMNS, record_of
from gleanery.services.studies.selection import Selection, selected
from tests.corpus import corpus
from tests.forms import BRANCHES, Form
from tests.refusals import refused
from tests.reviews import INCLUDE, add_studies, run_jobs, screening_stage, upload


def imported(cast, content, **details):
    search = upload(cast.owner, content, **details)
    run_jobs()
    return search_of(cast.owner, search.pk)


def test_every_real_export_is_stored_exactly_as_it_was_read(cast):
    with corpus("citations/manifest.csv").open(encoding="utf-8") as file:
        listed = list(csv.DictReader(file))
    for row in listed:
        path = corpus(f"citations/{row['file']}")
        search = imported(cast, path.read_bytes(), name=row["file"])
        stored = search.citations.order_by("position").values_list(*COLUMNS)
        with open_citations(path) as reading:
            assert list(map(record_of, stored)) == [r for r in reading if isinstance(r, Record)]
        assert search.record_count == int(row["records"]), row["file"]
    assert study_count(cast.project.pk) + summary_of(cast.owner).duplicates == sum(
        int(row["records"]) for row in listed
    )


def test_the_report_says_what_was_read(cast):
    content = "Title;Authors;Year;Abstract\nOne;Sørensen, A.;2020;Text\nTwo;Ågren, B.;;\n"
    search = imported(cast, content.encode("cp1252"))
    assert (search.format, search.job.state, search.job.percent) == ("csv", "succeeded", 100)
    assert search.report == {
        "records": 2,
        "skipped": 0,
        "skipped_files": 0,
        "without_title": 0,
        "without_abstract": 1,
        "without_year": 1,
        "without_doi": 2,
        "notice_count": 0,
        "notices": [],
        "truncated": [],
        "fingerprints": {"": ANY},
        "repeats": [],
        "accented_samples": ["Sørensen", "Ågren"],
    }


def test_a_file_that_is_no_export_fails_with_the_cause_and_can_be_sent_again(cast):
    search = imported(cast, "Please see attached.")
    assert (search.job.state, search.job.error_code) == ("failed", "UNKNOWN_FORMAT")
    assert upload(cast.owner, "Please see attached.").pk != search.pk


def test_an_import_that_fails_late_leaves_no_study_and_uses_no_number(cast, monkeypatch):
    monkeypatch.setattr(limits, "CITATION_FILE_RECORDS", 2500)
    search = imported(cast, "".join(f"TY  - JOUR\nTI  - T{n}\nER  - \n" for n in range(2501)))
    assert search.job.error_code == "LIMIT_EXCEEDED"
    assert (Citation.objects.count(), Study.objects.count()) == (0, 0)
    assert add_studies(cast.owner, 1).first_number == 1


def test_the_same_file_is_not_imported_twice(cast):
    content = "TY  - JOUR\nTI  - Once\nER  - \n"
    upload(cast.owner, content, name="first.ris")
    with refused(Code.ALREADY_EXISTS, "first.ris"):
        upload(cast.owner, content, name="again.ris")
    assert Search.objects.count() == 1


def test_a_stale_edit_of_a_search_is_refused(cast):
    search = add_studies(cast.owner, 1)
    assert describe_search(cast.owner, search.pk, expected_version=1, source="A").source == "A"
    with refused(Code.STALE_WRITE):
        describe_search(cast.admin, search.pk, expected_version=1, source="B")


def test_a_removed_search_is_gone_at_once_and_its_numbers_are_not_used_again(cast):
    add_studies(cast.owner, 1)
    mistake = add_studies(cast.owner, 450)
    stage = screening_stage(cast.owner)
    skip_study(cast.reviewer, stage.pk, 2)
    next_studies(cast.reviewer, stage.pk, count=10)
    remove_search(cast.owner, mistake.pk, preview=preview_removal(cast.owner, mistake.pk).token)
    assert [each.number for each in next_studies(cast.reviewer, stage.pk, count=10).studies] == [1]
    assert progress_in(cast.reviewer, stage.pk).totals.pool == 1
    with refused(Code.NOT_FOUND):
        decide(cast.reviewer, stage.pk, 3, INCLUDE)

    assert add_studies(cast.owner, 1).first_number == 452
    assert (Citation.objects.count(), default_storage.exists(mistake.file)) == (2, False)
    assert [each.number for each in selected(cast.owner, Selection(q="found"))] == [1, 452]


@pytest.mark.parametrize("importing", [False, True])
def test_deleting_a_project_removes_all_of_it_and_nothing_of_another(cast, importing):
    other = create_project(cast.owner.user, name="Other")
    add_studies(other, 2)
    search = add_studies(cast.owner, 3)
    first = screening_stage(cast.owner)
    screening_stage(cast.owner, name="Later", fed_by_id=first.pk)
    for member in (cast.reviewer, cast.second):
        decide(member, first.pk, 1, INCLUDE)
    form = Form(cast, studies=0, fed_by_id=first.pk)
    group = form.ask("Group", **BRANCHES)
    filling = form.filled_by(cast.reviewer)
    filling.set(form.ask("Dose", group), "3", branch=filling.add(group, "Treated"))
    if importing:
        upload(cast.owner, "TY  - JOUR\nTI  - Late\nER  - \n")
    delete_project(cast.owner, name=cast.project.name)
    run_jobs()
    assert list(Project.objects.all()) == [other.project]
    assert {Study.objects.count(), studies_in(other.project_id).count()} == {2}
    assert not default_storage.exists(search.file)
    for model in (Event, Job):
        assert not model.objects.exclude(project=other.project).exists()
