"""The job that compares a table with the studies, and stores each change that it would make."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gleanery.core.batching import batched
from gleanery.core.citations.plain_tables import TableRow, open_table
from gleanery.core.citations.record import Notice, Record
from gleanery.core.decision_import.ids import IdKind, id_key
from gleanery.core.errors import Refusal
from gleanery.core.study_updates.cells import edited, is_rounded
from gleanery.core.study_updates.fields import value_in
from gleanery.core.study_updates.sheet import Outcome, Sheet, sheet_of
from gleanery.models.study_updates import StudyUpdate
from gleanery.services.batches import batch_for, counts_of, replace_rows
from gleanery.services.files import local_file
from gleanery.services.jobs.leases import Lease
from gleanery.services.snapshots import snapshot
from gleanery.services.studies.identifying import known_citations
from gleanery.services.studies.lookup import studies_in
from gleanery.services.study_updates.correcting import shown_records

_ROWS_AT_ONCE = 500


class _Line(NamedTuple):
    """The columns of an `UpdateRow`."""

    study_id: int | None
    position: int
    identifier: str
    outcome: str
    detail: str = ""
    field: str = ""
    before: str | None = None
    after: str | None = None
    written: bool = False
    was_corrected: bool = False


def preview_update(lease: Lease) -> None:
    batch = batch_for(lease, StudyUpdate)
    lines: list[_Line] = []
    with (
        local_file(batch.file) as path,
        open_table(path, encoding=batch.encoding) as table,
        snapshot() as database,
    ):
        sheet = sheet_of(table.preview())
        studies = _studies_by_id(batch, sheet, database)
        named = Counter[int]()
        count = 0
        for row in table.sound_rows():
            if isinstance(row, Notice):
                lines.append(_Line(None, row.line, "", Outcome.UNREADABLE.value, row.message))
            else:
                count += 1
                named.update(studies.get(sheet.id_key(row.cells), ()))
        rows = (row for row in table.sound_rows() if isinstance(row, TableRow))
        for part in batched(rows, _ROWS_AT_ONCE):
            ids = [sorted(studies.get(sheet.id_key(row.cells), ())) for row in part]
            shown = shown_records(batch.created_by, [e[0] for e in ids if e], database)
            for row, own in zip(part, ids, strict=True):
                lines += _lines(sheet, row, own, named, shown)
    replace_rows(lease, batch, _Line._fields, lines)
    found = {
        "rows": count,
        "key": sheet.header[sheet.key],
        "by_number": sheet.id_kind is IdKind.NUMBER,
        "columns": [sheet.header[place] for place in sheet.fields.values()],
        "ignored": sheet.ignored,
        "studies": len({line.study_id for line in lines if line.outcome == Outcome.CHANGE}),
    }
    counts = counts_of(batch)
    with lease.last_step():
        StudyUpdate.objects.filter(pk=batch.pk).update(found=found, counts=counts)


def _studies_by_id(batch: StudyUpdate, sheet: Sheet, database: str) -> dict[str, set[int]]:
    """The number of a merged study finds nothing: its row holds one citation's fields."""
    if sheet.id_kind is IdKind.NUMBER:
        numbers = studies_in(batch.project_id).using(database).values_list("number", "pk")
        return {str(number): {pk} for number, pk in numbers.iterator()}
    studies = defaultdict(set)
    for each in known_citations(batch.project_id, sheet.header[sheet.key], database):
        for identifier in filter(None, each.ids):
            studies[id_key(identifier, IdKind.CUSTOM)].add(each.study_id)
    return studies


def _lines(
    sheet: Sheet,
    row: TableRow,
    ids: Sequence[int],
    named: Counter[int],
    shown: Mapping[int, Record],
) -> Iterator[_Line]:
    name = sheet.identifier(row.cells)
    line = _Line(ids[0] if len(ids) == 1 else None, row.line, name, Outcome.REPEATED.value)
    if not ids:
        yield line._replace(outcome=Outcome.UNKNOWN.value, detail=_why_unknown(sheet, name))
    elif len(ids) > 1:
        yield line._replace(detail=f"{len(ids):,} studies have this id. Use their numbers.")
    elif named[ids[0]] > 1:
        yield line._replace(detail=f"{named[ids[0]]:,} rows are about this study. Keep one.")
    else:
        for field, cell in sheet.cells(row.cells).items():
            before = value_in(shown[ids[0]], field)
            try:
                after, outcome, detail = edited(field, cell, before), Outcome.CHANGE, ""
            except Refusal as refusal:
                after, outcome, detail = cell, Outcome.REFUSED, refusal.detail
            if after != before:
                values = json.dumps(before), json.dumps(after)
                yield _Line(ids[0], row.line, name, outcome.value, detail, field, *values)


def _why_unknown(sheet: Sheet, name: str) -> str:
    if not name:
        return "The row has no id."
    if is_rounded(name):
        return "A spreadsheet has rounded this id. Format the column as text and enter it again."
    if sheet.id_kind is IdKind.NUMBER:
        return "No study has this number. It may have been merged into another."
    return "No study has this id."
