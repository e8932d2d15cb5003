"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL.

Indexing takes longer than importing, so it follows in a job of its own while screening starts.
"""

import time
from uuid import UUID

from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.expressions import RawSQL

from gleanery.core.errors import Code, Refusal
from gleanery.core.text_search import Term, folded
from gleanery.models.studies import Citation, Search, Study
from gleanery.services.access import locked
from gleanery.services.jobs.leases import Lease
from gleanery.services.studies.lookup import published_searches

_BATCH = 250
_MOST_PENDING = 500
_PATIENCE_SECONDS = 20
# A tsvector holds at most 1 MB.
_INDEXED_CHARACTERS = 200_000

FIELDS = ("title", "authors", "abstract", "keywords", "journal", "doi", "pmid", "custom_id")
_COLUMNS = ", ".join(FIELDS)


def index_text(lease: Lease) -> None:
    unindexed = _unindexed(lease.job.project_id).filter(pk=lease.job.arguments["search"])
    fraction: float | None = 0
    pending = 0
    while fraction is not None:
        with lease.step(fraction):
            size = _BATCH if lease.is_alone else _BATCH // 4
            fraction = _index_batch(unindexed, size)
        pending += size
        if pending >= _MOST_PENDING:
            _merge_pending()
            pending = 0
    with lease.last_step():
        pass


def complete_index(project_id: UUID) -> None:
    """A search of a partial index would miss studies without a word, so it joins in first."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while _unindexed(project_id).exists():
        began = time.monotonic()
        if began > deadline:
            detail = "The text of a large import is still being indexed. Try again in a minute."
            raise Refusal(Code.INDEX_BUILDING, detail, field="q")
        with locked(project_id):
            _index_batch(_unindexed(project_id), _BATCH)
        time.sleep(time.monotonic() - began)
        _merge_pending()


def matching_citations(terms: list[Term]) -> RawSQL:
    """Their ids."""
    condition, query = _condition(terms)
    return RawSQL(f"SELECT rowid FROM gleanery_citationtext WHERE {condition}", [query])


def is_matching_among(terms: list[Term], studies: QuerySet[Study]) -> Q:
    """A condition for these studies alone, which reads only their stretch of the index.

    Composed citations are made later than imported ones, and so have a stretch of their own.
    """
    condition, query = _condition(terms)
    found, is_imported = Q(), Q(citation=F("imported"))
    for showing in (studies.filter(is_imported), studies.exclude(is_imported)):
        # An expression, or PostgreSQL would look for the ends along the index of all citations.
        ids, values = showing.values(shown=F("citation") + 0).query.sql_with_params()
        within = f"""SELECT rowid FROM gleanery_citationtext WHERE {condition}
            AND rowid >= coalesce((SELECT min(shown) FROM ({ids}) s), 0)
            AND rowid <= coalesce((SELECT max(shown) FROM ({ids}) s), 0)"""
        found |= Q(citation__in=RawSQL(within, [query, *values, *values]))
    return found


def numbers_matching(terms: list[Term], project_id: UUID, most: int) -> list[int]:
    """Of no more than `most` studies, in any order, with hidden and merged ones among them."""
    condition, query = _condition(terms)
    with connection.cursor() as cursor:
        # CROSS JOIN has SQLite start from the index.
        cursor.execute(
            f"""SELECT s.number FROM gleanery_citationtext CROSS JOIN gleanery_study s
            WHERE {condition} AND s.citation_id = gleanery_citationtext.rowid AND s.project_id = %s
            LIMIT %s""",
            [
                query,
                Study._meta.get_field("project").get_db_prep_value(project_id, connection),
                most,
            ],
        )
        return [number for (number,) in cursor.fetchall()]


def _condition(terms: list[Term]) -> tuple[str, str]:
    """A term's words are letters and digits alone, so none is read as syntax."""
    if connection.vendor == "sqlite":
        query = " ".join(f'"{" ".join(t.words)}"{"*" if t.any_ending else ""}' for t in terms)
        condition = "gleanery_citationtext MATCH %s"
    else:
        query = " & ".join(
            " <-> ".join(folded(" ".join(t.words)).split()) + (":*" if t.any_ending else "")
            for t in terms
        )
        condition = "words @@ to_tsquery('simple', %s)"
    return condition, query


def forget_after(search_id: int, position: int) -> None:
    """Call it before the citations past `position` are deleted."""
    search = Search.objects.filter(pk=search_id, indexed_count__gt=position)
    for indexed in search.values_list("indexed_count", flat=True):
        forget(_between(search_id, position, indexed))
        search.update(indexed_count=position)


def remember(citations: QuerySet[Citation]) -> None:
    texts = citations.values_list("pk", *FIELDS)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            query, values = texts.query.sql_with_params()
            cursor.execute(f"INSERT INTO gleanery_citationtext (rowid, {_COLUMNS}) {query}", values)
        else:
            cursor.executemany(
                "INSERT INTO gleanery_citationtext VALUES (%s, to_tsvector('simple', %s))",
                [(pk, folded(" ".join(each)[:_INDEXED_CHARACTERS])) for pk, *each in texts],
            )


def forget(citations: QuerySet[Citation]) -> None:
    """They must be in the index, and still in their table: FTS5 needs their text to do it."""
    if connection.vendor == "sqlite":
        query, values = citations.values_list("pk", *FIELDS).query.sql_with_params()
        statement = (
            f"INSERT INTO gleanery_citationtext (gleanery_citationtext, rowid, {_COLUMNS}) "
            f"SELECT 'delete', * FROM ({query})"
        )
    else:
        query, values = citations.values_list("pk").query.sql_with_params()
        statement = f"DELETE FROM gleanery_citationtext WHERE rowid IN ({query})"
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def _merge_pending() -> None:
    """PostgreSQL keeps new words in a list. Left to itself, it merges that under the write lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                """SELECT gin_clean_pending_list(oid) FROM pg_class
                WHERE oid = 'citationtext_words'::regclass AND pg_has_role(relowner, 'USAGE')"""
            )


def _between(search_id: int, after: int, last: int) -> QuerySet[Citation]:
    return Citation.objects.filter(search_id=search_id, position__gt=after, position__lte=last)


def _unindexed(project_id: UUID) -> QuerySet[Search]:
    return published_searches(project_id).filter(indexed_count__lt=F("record_count"))


def _index_batch(searches: QuerySet[Search], size: int) -> float | None:
    """The share of a search that is now indexed, or none if there was nothing to do."""
    search = searches.only("indexed_count", "record_count").first()
    if search is None:
        return None
    done, last = search.indexed_count, min(search.indexed_count + size, search.record_count)
    remember(_between(search.pk, done, last))
    Search.objects.filter(pk=search.pk).update(indexed_count=last)
    return last / search.record_count
