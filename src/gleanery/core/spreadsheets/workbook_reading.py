"""Reading XLSX row by row, within bounds, and without hiding formulas or errors.

openpyxl finds the sheets and the date formats. The cells are read here, since it gives either a
formula or its result, and passes over cells and rows that are out of order without a word.
"""

import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import column_index_from_string
from openpyxl.xml.constants import SHEET_MAIN_NS

from gleanery.core.errors import Code, Refusal
from gleanery.core.spreadsheets.workbook_cells import Book, Cell, Value, as_text
from gleanery.core.zips import is_usual

_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_BLOCK_BYTES = 1024 * 1024
_DIMENSION, _ROW, _CELL = (f"{{{SHEET_MAIN_NS}}}{name}" for name in ("dimension", "row", "c"))


@dataclass(frozen=True, slots=True)
class Bounds:
    unpacked_bytes: int
    cells: int
    """In one sheet, counting the empty ones to the left of a filled one."""
    cell_characters: int


@dataclass(frozen=True, slots=True)
class SheetRow:
    number: int
    values: list[Value]
    """Up to the last filled cell. A formula gives the result that was saved with it."""
    formulas: Mapping[int, str]
    errors: tuple[int, ...]
    """The positions of cells such as #REF!."""
    uncalculated: tuple[int, ...]
    """The positions of formulas saved without a result. Their value is the formula."""

    @property
    def texts(self) -> list[str]:
        """Each value as text that a database can store."""
        return list(map(as_text, self.values))


class Sheet:
    def __init__(self, book: Book, entry: Any, part: str, bounds: Bounds) -> None:
        self.name: str = entry.name
        self.hidden: bool = entry.state in ("hidden", "veryHidden")
        self.stated_rows = _MOST_ROWS
        """What the file claims, once reading has begun. Good for a progress bar and no more."""
        self._book, self._part, self._bounds = book, part, bounds

    def rows(self) -> Iterator[SheetRow]:
        """Those that hold anything."""
        count = 0
        with _refusing_damage():
            for number, cells in self._stored_rows():
                count += max(cells, default=-1) + 1
                if number > _MOST_ROWS:
                    raise _too_large(f"{_MOST_ROWS:,} rows in a sheet")
                if count > self._bounds.cells:
                    raise _too_large(f"{self._bounds.cells:,} cells in a sheet")
                if cells and ((row := self._row(number, cells)).values or row.formulas):
                    yield row

    def _stored_rows(self) -> Iterator[tuple[int, dict[int, Cell]]]:
        """A row or cell that does not say where it is follows the last."""
        number, column = 0, 0
        cells: dict[int, Cell] = {}
        for node in self._book.elements(self._part, _CELL, _ROW, _DIMENSION):
            place = node.get("r")
            if node.tag == _CELL:
                letters = place and place.rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if column > _MOST_COLUMNS:
                    raise _too_large(f"{_MOST_COLUMNS:,} columns in a sheet")
                if column - 1 in cells:
                    raise ValueError("Two cells have one place")
                cells[column - 1] = self._book.cell(node)
            elif node.tag == _ROW:
                last, number = number, int(float(place)) if place else number + 1
                if number <= last:
                    raise ValueError("The rows are out of order")
                yield number, cells
                cells, column = {}, 0
            elif stated := re.search("[0-9]{1,7}$", node.get("ref", "")):
                self.stated_rows = int(stated[0])

    def _row(self, number: int, cells: dict[int, Cell]) -> SheetRow:
        values: list[Value] = [None] * (max(cells) + 1)
        formulas, errors, uncalculated = {}, [], []
        for index, (value, kind, formula) in cells.items():
            if formula:
                formulas[index] = formula
                # A formula whose result is empty text is saved with the type of text.
                if value is None and kind == "n":
                    uncalculated.append(index)
                    value = formula
            if isinstance(value, str):
                if len(value) > self._bounds.cell_characters:
                    limit = f"{self._bounds.cell_characters:,} characters in a cell"
                    raise _too_large(limit, f"row {number}, column {index + 1}")
                if kind == "e":
                    errors.append(index)
            values[index] = value
        while values and values[-1] in (None, ""):
            values.pop()
        return SheetRow(number, values, formulas, tuple(errors), tuple(uncalculated))


@dataclass(frozen=True, slots=True)
class Workbook:
    sheets: tuple[Sheet, ...]
    unpacked_bytes: int


@contextmanager
def open_workbook(file: BinaryIO, bounds: Bounds) -> Iterator[Workbook]:
    with ExitStack() as stack:
        with _refusing_damage():
            reader = ExcelReader(file, keep_links=False)
            archive = stack.enter_context(reader.archive)
            # The zip module yields no more of a part than its stated size.
            size = sum(part.file_size for part in archive.infolist())
            if size > bounds.unpacked_bytes:
                raise _too_large(f"{bounds.unpacked_bytes / 1024**2:,g} MiB once unpacked")
            _require_ordinary(archive)
            book = Book(reader)
            sheets = tuple(
                Sheet(book, entry, link.target, bounds)
                for entry, link in book.sheets
                if "chartsheet" not in link.Type
            )
        yield Workbook(sheets, size)


def _require_ordinary(archive: zipfile.ZipFile) -> None:
    """Refuses what no spreadsheet program writes."""
    for part in archive.infolist():
        if not is_usual(part):
            raise zipfile.BadZipFile
        if part.filename.endswith((".xml", ".rels")):
            with archive.open(part) as source:
                data = b""
                while block := source.read(_BLOCK_BYTES):
                    data = data[-32:] + block.replace(b"\0", b"")
                    if b"<!ENTITY" in data:
                        raise zipfile.BadZipFile


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a malformed file.
        detail = "The workbook is damaged or truncated. Open it and save it again as XLSX or CSV."
        raise Refusal(Code.UNREADABLE_FILE, detail) from error


def _too_large(limit: str, place: str = "this one") -> Refusal:
    return Refusal(Code.LIMIT_EXCEEDED, f"A workbook may hold {limit}, and {place} holds more.")
