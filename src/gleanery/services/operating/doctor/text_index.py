"""The text index, against the citations that should be in it, and making it anew."""

from collections.abc import Iterator

from django.db import connection, connections, transaction
from django.db.models import F, Q, QuerySet

from gleanery.core.text import counted
from gleanery.models.jobs import JobKind
from gleanery.models.studies import Citation, Search
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.operating.doctor.faults import Fault
from gleanery.services.studies.text_index import FIELDS, remember

_REBUILD = "Stop Gleanery, run `gleanery reindex`, and start it again."
_IS_INDEXED = Q(position=None) | Q(position__lte=F("search__indexed_count"))


def coverage(database: str) -> Iterator[Fault]:
    citations = Citation.objects.using(database)
    absent = stray = 0
    for pk, is_indexed in _differences(citations.filter(_IS_INDEXED)):
        if is_indexed:
            stray += 1
        else:
            # FTS5 keeps no trace of a citation without a word in it.
            absent += any(map(str.isalnum, "".join(citations.values_list(*FIELDS).get(pk=pk))))
    if absent:
        yield Fault(f"A text search would miss {counted(absent, 'citation')}.", _REBUILD)
    if stray:
        yield Fault(f"The index holds {counted(stray, 'citation')} that it should not.", _REBUILD)


def rebuild() -> None:
    """Needs the instance to itself. Jobs do most of it, once a worker runs."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO gleanery_citationtext (gleanery_citationtext) VALUES ('delete-all')"
            if connection.vendor == "sqlite"
            else "TRUNCATE gleanery_citationtext"
        )
        Search.objects.update(indexed_count=0)
        remember(Citation.objects.filter(position=None))
        for search in Search.objects.filter(published=True, project__deleted_at=None):
            start_job(search.job.started_by, JobKind.INDEX_TEXT, search=search.pk)


def _differences(expected: QuerySet[Citation]) -> Iterator[tuple[int, int]]:
    """The ids that only one side has, each with 1 if that is the index."""
    database = expected.db
    ids, values = expected.order_by().values("id").query.get_compiler(database).as_sql()
    with connections[database].cursor() as cursor:
        if connections[database].vendor == "sqlite":
            # Selecting from the index would read the citations. Its vocabulary is a temporary view.
            cursor.execute("PRAGMA query_only=OFF")
            cursor.execute(
                "CREATE VIRTUAL TABLE IF NOT EXISTS temp.words "
                "USING fts5vocab(main, gleanery_citationtext, instance)"
            )
            cursor.execute("PRAGMA query_only=ON")
            indexed = "SELECT DISTINCT doc AS id, 1 AS side FROM temp.words"
        else:
            indexed = "SELECT rowid AS id, 1 AS side FROM gleanery_citationtext"
        cursor.execute(
            f"""SELECT id, max(side) FROM ({indexed} UNION ALL SELECT id, 0 FROM ({ids}) e) sides
            GROUP BY id HAVING count(*) = 1""",
            values,
        )
        yield from cursor
