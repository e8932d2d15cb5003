"""The selected studies, as a table or as RIS."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from gleanery.core.batching import batched
from gleanery.core.citations.writing import CSV_COLUMNS, csv_cells, ris_text
from gleanery.core.exports.tables import INVESTIGATION, STUDY_NUMBER, Column, Kind, Table
from gleanery.core.screening.rule import Left, Status
from gleanery.core.spreadsheets.cells import Row
from gleanery.core.spreadsheets.streaming import in_chunks
from gleanery.models.stages import PoolEntry, Stage
from gleanery.models.studies import Study
from gleanery.services.exports.people import Naming
from gleanery.services.exports.scope import Scope
from gleanery.services.full_texts.not_retrieved import not_retrieved_in
from gleanery.services.prisma.reasons import reported_labels
from gleanery.services.studies.lookup import HEAD, sees_unknown_fields
from gleanery.services.studies.records import COLUMNS, record_of

STATUSES = "unscreened, partial, conflict, included, excluded, not_retrieved or not_screened"
REPORTED_REASON = "If it is excluded, the one reason under which the PRISMA diagram counts it."

_CHUNK_ROWS = 200
_RECORD = {
    "authors": Column("authors", "The authors, with semicolons between them."),
    "year": Column("year", "The year of publication.", Kind.INTEGER),
    "keywords": Column("keywords", "The keywords, with semicolons between them."),
    "extra": Column(
        "extra",
        "The record's other fields, as JSON. They may hold another tool's decisions and "
        "reviewers, so only admins get them, and only where reviewers are named.",
    ),
}
_CITATION = (
    Column("citation", "The number that it was imported under.", Kind.INTEGER, unique=True),
    STUDY_NUMBER,
    Column("duplicate", "True if it is merged into a study of another number.", Kind.BOOLEAN),
    Column("search", "The name of its search."),
    Column("position", "Its place in the search's file, from 1.", Kind.INTEGER),
)


def study_tables(scope: Scope) -> Iterator[Table]:
    stages = [s for s in scope.all_stages if s.is_screening] if scope.actor.is_admin else []
    record = [
        _RECORD.get(name) or Column(name, f"The record's {name.replace('_', ' ')}.")
        for name in CSV_COLUMNS
    ]
    columns = [
        Column("study", "The study's number, which links the tables.", Kind.INTEGER, unique=True),
        Column("search", "The name of the search that brought it first."),
        Column("searches", "Every search that found it.", Kind.ARRAY),
        Column("merged", "The numbers of the duplicates that are merged into it.", Kind.ARRAY),
        INVESTIGATION,
        *record,
        *(Column(f"status: {s.name}", f"{STATUSES}. Blank outside its pool.") for s in stages),
        *(Column(f"reason: {s.name}", REPORTED_REASON) for s in stages),
    ]
    statuses = ", with its status in each screening stage" if stages else ""
    yield Table(
        "studies", f"A row for each study{statuses}.", columns, partial(_rows, scope, stages)
    )
    yield Table(
        "citations",
        "A row for each record as it was imported, with the study that it belongs to.",
        (*_CITATION, *record),
        partial(_citation_rows, scope),
    )


def studies_ris(scope: Scope) -> Iterator[bytes]:
    rows = scope.studies.values_list("number", *_citation(scope)).iterator(_CHUNK_ROWS)
    return in_chunks(ris_text(record_of(row[1:]), identifier=str(row[0])).encode() for row in rows)


def _rows(scope: Scope, stages: Sequence[Stage]) -> Iterator[Row]:
    values = scope.studies.values_list(
        "pk", "number", "search__name", *_citation(scope), *(_status_in(scope, s) for s in stages)
    )
    end = 3 + len(COLUMNS)
    for batch in batched(values.iterator(_CHUNK_ROWS)):
        merged = _merged_into(scope, [row[0] for row in batch])
        reasons = [
            _reasons(scope, stage, {row[0]: row[at] for row in batch})
            for at, stage in enumerate(stages, end)
        ]
        for row in batch:
            pk, number, search = row[:3]
            searches: tuple[str, ...] = (search,)
            numbers = None
            if pk in merged:
                searches = tuple(dict.fromkeys([search, *merged[pk].values()]))
                numbers = tuple(map(str, merged[pk]))
            yield (
                *(number, search, searches, numbers, scope.investigation_of(number)),
                *csv_cells(record_of(row[3:end])),
                *row[end:],
                *[each.get(pk) for each in reasons],
            )


def _merged_into(scope: Scope, study_ids: Sequence[int]) -> dict[int, dict[int, str]]:
    """By study: the search of each of its duplicates, by number."""
    merged: dict[int, dict[int, str]] = defaultdict(dict)
    if scope.has_merges:
        found = _imported(scope).filter(merged_into__in=study_ids)
        for head, number, search in sorted(
            found.values_list("merged_into", "number", "search__name")
        ):
            merged[head][number] = search
    return merged


def _reasons(scope: Scope, stage: Stage, statuses: Mapping[int, str]) -> dict[int, str]:
    excluded = [pk for pk, status in statuses.items() if status == Status.EXCLUDED]
    return reported_labels(stage, excluded, scope.database) if excluded else {}


def _citation_rows(scope: Scope) -> Iterator[Row]:
    columns = ("number", "search__name", "imported__position", *_citation(scope, "imported"))
    for batch in batched(scope.studies.values_list("pk", "number").iterator()):
        numbers = dict(batch)
        found = _imported(scope).filter(Q(pk__in=numbers) | Q(merged_into__in=numbers))
        rows = [(numbers[row[0]], *row[1:]) for row in found.values_list(HEAD, *columns)]
        for study, number, search, position, *record in sorted(rows, key=lambda row: row[:2]):
            yield number, study, number != study, search, position, *csv_cells(record_of(record))


def _imported(scope: Scope) -> QuerySet[Study]:
    return Study.objects.using(scope.database).filter(search__published=True)


def _citation(scope: Scope, which: str = "citation") -> list[Any]:
    whole = sees_unknown_fields(scope.actor) and scope.options.reviewers is Naming.NAMED
    return [Value("") if c == "extra" and not whole else f"{which}__{c}" for c in COLUMNS]


def _status_in(scope: Scope, stage: Stage) -> Any:
    marks = not_retrieved_in(stage, scope.database).filter(entry__study=OuterRef("pk"))
    entries = PoolEntry.objects.filter(stage=stage, study=OuterRef("pk"), in_pool=True)
    left = Value(Left.NOT_SCREENED.value)
    status = Case(When(closed=True, status=Status.UNSCREENED, then=left), default="status")
    untouched = Case(
        When(pk__lte=stage.closed_through or 0, then=left), default=Value(Status.UNSCREENED.value)
    )
    return Coalesce(
        Subquery(entries.values(shown=status)),
        Subquery(marks.values("cause")),
        Value("") if stage.fed_by_id else untouched,
    )
