"""Writing a parcel's rows and files into a hidden project, in steps that note their progress."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, connections, models

from gleanery.core import limits
from gleanery.core.batching import batched
from gleanery.core.errors import Refusal
from gleanery.core.full_texts.reading import PdfReader
from gleanery.core.parcels.file import Parcel, Row, damaged, file_path
from gleanery.models.full_texts import StoredPdf
from gleanery.models.jobs import UNFINISHED
from gleanery.models.parcels import Unpacking
from gleanery.models.projects import Project
from gleanery.services.bulk import insert_rows
from gleanery.services.full_texts.storing import folder_of
from gleanery.services.jobs.leases import Lease
from gleanery.services.parcels.places import past_member
from gleanery.services.parcels.reading import Reader
from gleanery.services.parcels.tables import JOBS_LEFT_OUT, Table, tables

_STEP_ROWS, _STEP_FILES, _STEP_BYTES = 1000, 20, 4 * limits.MIB
_MERGE = "UPDATE gleanery_study SET merged_into_id = %s WHERE id = %s"
_AS_THEY_ARE = {str, int, bool, type(None)}
# A parent may come after its child, so each of these trees is written in one step.
_TREES = {
    "answer": ("annotation", limits.ANNOTATION_ANSWERS),
    "question": ("project", 10 * limits.QUESTIONS),
}


class Loader:
    def __init__(self, lease: Lease, unpacking: Unpacking, parcel: Parcel, pdfs: PdfReader) -> None:
        self._lease, self._unpacking, self._parcel, self._pdfs = lease, unpacking, parcel, pdfs
        self._project_id = lease.job.project_id
        self._reader = Reader(self._project_id, parcel.manifest, unpacking.bases)

    def load(self) -> None:
        for table in tables().values():
            for rows in self._batches(table):
                if "file" in table.fields:
                    for number, values in rows:
                        values["file"] = self._file(table, number, values) if values["file"] else ""
                self._write(table, rows)
        self._merge_studies()

    def _batches(self, table: Table) -> Iterator[list[tuple[int, Row]]]:
        done = self._unpacking.done.get(table.name, 0)
        rows = (each for each in self._parcel.rows(table.name) if each[0] > done)
        column, most = _TREES.get(table.name, ("", 1))
        most_rows = _STEP_FILES if "file" in table.fields else _STEP_ROWS
        batch: list[tuple[int, Row]] = []
        size = 0
        for _, together in groupby(rows, lambda each: each[1].get(column) if column else each[0]):
            start = len(batch)
            for number, row, length in together:
                batch.append((number, self._values(table, number, row)))
                size += length
                if len(batch) - start > most or size > limits.PARCEL_STEP_BYTES:
                    raise damaged(f"row {number} of {table.name} is past a limit")
            if column:
                _require_tree(table, batch[start:])
            if len(batch) >= most_rows * (4 if self._lease.is_alone else 1) or size >= _STEP_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _values(self, table: Table, number: int, row: Row) -> Row:
        name = row.pop("name", None) if table.name == "member" else None
        values = self._reader.values(table, number, row)
        if table.name == "member":
            values["user"] = name
        elif table.name == "study":
            values["merged_into"] = None
        elif table.name == "job" and (
            values["state"] in UNFINISHED or values["kind"] in JOBS_LEFT_OUT
        ):
            raise damaged("it holds a job that is never packed")
        return values

    def _write(self, table: Table, rows: list[tuple[int, Row]]) -> None:
        """Rows are made ready before their step, so that it holds the write lock only to insert."""
        ready = None if table.name in ("project", "member") else self._columns(table, rows)
        with self._step(table.name, rows[-1][0]):
            if table.name == "project":
                carried = {name: rows[0][1][name] for name in table.carried}
                Project.objects.filter(pk=self._project_id).update(**carried)
                return
            columns = ready or self._columns(table, [(n, past_member(each)) for n, each in rows])
            with connection.wrap_database_errors:
                insert_rows(table.model, list(columns), list(zip(*columns.values(), strict=True)))

    def _columns(self, table: Table, rows: list[tuple[int, Row]]) -> dict[str, list[Any]]:
        columns = {
            str(field.column): _stored(field, [values[name] for _, values in rows])
            for name, field in table.fields.items()
        }
        if table.is_numbered:
            columns["id"] = [self._unpacking.bases[table.name] + number for number, _ in rows]
        return columns

    def _merge_studies(self) -> None:
        """Afterwards, since a study may be merged into a later one."""
        table, done = tables()["study"], self._unpacking.done.get("merges", 0)
        merged = (
            (number, self._reader.values(table, number, row)["merged_into"])
            for number, row, _ in self._parcel.rows("study")
            if number > done and row.get("merged_into") is not None
        )
        for batch in batched(merged):
            base = self._unpacking.bases["study"]
            with self._step("merges", batch[-1][0]), connection.cursor() as cursor:
                cursor.executemany(_MERGE, [(head, base + number) for number, head in batch])

    def _file(self, table: Table, number: int, values: Row) -> str:
        """Its name comes from its row's place, so another attempt replaces what this one left."""
        path, is_pdf = file_path(table.name, number), issubclass(table.model, StoredPdf)
        most = limits.PDF_BYTES if is_pdf else limits.CITATION_FILE_BYTES
        with TemporaryDirectory(prefix="gleanery-") as folder:
            copy = Path(folder, "file")
            with self._parcel.open_file(path, most) as packed, copy.open("wb") as file:
                shutil.copyfileobj(packed, file, limits.MIB)
            if values.get("sha256", sha256 := self._parcel.manifest.sha256[path]) != sha256:
                raise damaged(f"{path} is not the file that its row describes")
            if is_pdf:
                try:
                    paper = self._pdfs.read(copy)
                except Refusal as refusal:
                    raise damaged(f"{path} is not a PDF that can be read") from refusal
                values.update(size=copy.stat().st_size, pages=paper.page_count)
            name = f"{folder_of(self._project_id, self._lease.job.pk)}/{table.name}-{number}"
            # A worker that has been replaced or cancelled stores nothing more.
            self._lease.require_held()
            default_storage.delete(name)
            with copy.open("rb") as file:
                return default_storage.save(name, File(file))

    @property
    def _progress(self) -> float:
        counts = self._parcel.manifest.tables
        done = sum(self._unpacking.done.get(name, 0) for name in counts)
        return 0.1 + 0.7 * done / sum(counts.values())

    @contextmanager
    def _step(self, part: str, through: int) -> Iterator[None]:
        try:
            with self._lease.step(self._progress):
                yield
                self._unpacking.done[part] = through
                self._unpacking.save(update_fields=["done"])
        except (IntegrityError, DataError) as error:
            reason = f"a row of {part}, up to {through}, is repeated or points to nothing"
            raise damaged(reason) from error


def _stored(field: Any, values: list[Any]) -> list[Any]:
    if isinstance(field, models.JSONField):
        return [None if each is None and field.null else json.dumps(each) for each in values]
    prepare = partial(field.get_db_prep_value, connection=connections["default"], prepared=True)
    return [each if type(each) in _AS_THEY_ARE else prepare(each) for each in values]


def _require_tree(table: Table, rows: list[tuple[int, Row]]) -> None:
    parents = {values["id"]: [values["parent"]] if values["parent"] else [] for _, values in rows}
    try:
        is_tree = len(list(TopologicalSorter(parents).static_order())) == len(rows)
    except CycleError:
        is_tree = False
    if not is_tree:
        raise damaged(f"the rows of {table.name} from {rows[0][0]} on do not form a tree")
