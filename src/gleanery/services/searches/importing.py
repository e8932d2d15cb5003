"""The job that reads an uploaded file: many short writes that nobody sees, then one to publish."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.db import connection
from django.db.models import Max

from gleanery.core.citations.reading import NeedsMapping, Reading, open_citations
from gleanery.core.citations.record import Notice, Record
from gleanery.core.import_report import ImportReport
from gleanery.models.jobs import JobKind
from gleanery.models.projects import Project
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.bulk import insert_rows
from gleanery.services.events import record
from gleanery.services.files import local_file
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.jobs.leases import Lease
from gleanery.services.searches.import_notices import store_notices
from gleanery.services.searches.repeats import repeats_in
from gleanery.services.searches.uploading import reading_options
from gleanery.services.statistics.tallies import count_new_studies
from gleanery.services.studies.purging import delete_citations
from gleanery.services.studies.records import COLUMNS, row_of

_BATCH_RECORDS = 2_000
_BATCH_CHARACTERS = 2_000_000

_MAKE_STUDIES = """
    INSERT INTO gleanery_study (project_id, number, search_id, imported_id, citation_id)
    SELECT s.project_id, s.first_number + c.position - 1, s.id, c.id, c.id
    FROM gleanery_search s JOIN gleanery_citation c ON c.search_id = s.id
    WHERE s.id = %s AND c.position >= %s ORDER BY c.position
"""


def import_search(lease: Lease) -> None:
    search = lease.job.search
    delete_citations(lease, search.pk, share=0)
    stored = Search.objects.filter(pk=search.pk)
    report = ImportReport()
    with _opened(lease, search) as reading:
        with lease.step(0):
            first_number = _first_free_number(search)
            stored.update(
                first_number=first_number, format=reading.format, encoding=reading.encoding
            )
        for rows, notices in _batches(lease, reading, report):
            with lease.step(reading.fraction), connection.cursor() as cursor:
                store_notices(search, notices)
                insert_rows(Citation, ("search_id", "position", *COLUMNS), rows)
                cursor.execute(_MAKE_STUDIES, [search.pk, report.records - len(rows) + 1])

    report.repeats = repeats_in(search, report.fingerprints)
    with lease.last_step():
        stored.update(published=True, record_count=report.records, report=asdict(report))
        Project.objects.filter(pk=search.project_id).update(
            last_study_number=first_number + report.records - 1
        )
        count_new_studies(search.project_id, report.records)
        actor = lease.job.started_by
        record(actor, "search.imported", {"search": search.pk, "records": report.records})
        start_job(actor, JobKind.INDEX_TEXT, search=search.pk)
        start_job(actor, JobKind.MATCH_DUPLICATES)


@contextmanager
def _opened(lease: Lease, search: Search) -> Iterator[Reading]:
    try:
        with (
            local_file(search.file) as path,
            open_citations(path, **asdict(reading_options(search))) as reading,
        ):
            yield reading
    except NeedsMapping as refusal:
        # Finding it took the whole file, which the previews for the mapping are then spared.
        with lease.step(0):
            Search.objects.filter(pk=search.pk).update(encoding=refusal.encoding)
        raise


def _first_free_number(search: Search) -> int:
    """Past every number ever shown, and past the rows of a failed import that await removal."""
    shown = Project.objects.get(pk=search.project_id).last_study_number
    stored = Study.objects.filter(project_id=search.project_id).aggregate(last=Max("number"))
    return max(shown, int(stored["last"] or 0)) + 1


def _batches(
    lease: Lease, reading: Reading, report: ImportReport
) -> Iterator[tuple[list[list[Any]], list[Notice]]]:
    rows: list[list[Any]] = []
    notices: list[Notice] = []
    search_id, size = lease.job.search.pk, 0
    for item in reading:
        if isinstance(item, Record):
            report.count(item, reading.source)
            row = row_of(item)
            rows.append([search_id, report.records, *row])
            size += len(item.title) + len(item.abstract) + len(row[-1] or "")
        else:
            report.note(item)
            notices.append(item)
            size += len(item.text)
        fullness = max((len(rows) + len(notices)) / _BATCH_RECORDS, size / _BATCH_CHARACTERS)
        if fullness >= (1 if lease.is_alone else 0.25):
            yield rows, notices
            rows, notices, size = [], [], 0
    if rows or notices:
        yield rows, notices
