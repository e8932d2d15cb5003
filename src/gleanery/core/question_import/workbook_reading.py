"""The Questions sheet of a workbook, and what a workbook may not hold beside it."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from decimal import Decimal
from io import BytesIO

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.question_import.contract import QUESTIONS_SHEET, SHEETS
from gleanery.core.question_import.errors import ErrorCode, Errors, quoted
from gleanery.core.question_import.table import Cell, Record, Unusable
from gleanery.core.spreadsheets.workbook_cells import Value
from gleanery.core.spreadsheets.workbook_reading import (
    Bounds,
    Sheet,
    SheetRow,
    Workbook,
    open_workbook,
)

# Room for thousands of formatted but empty rows. A long cell is refused later, by its column.
_BOUNDS = Bounds(limits.QUESTION_FILE_UNPACKED_BYTES, 2_000_000, limits.QUESTION_FILE_BYTES)
# More than the longest cell takes, even with every character escaped.
_BLOCK_BYTES = 512 * 1024
# The parts that get parsed, the most tags that they may have, and what more would mean.
_PARSED_PARTS = (
    (
        re.compile(r"worksheets/[^/]+\.xml|sharedStrings\.xml"),
        2_000_000,
        f"A table may have {limits.QUESTION_FILE_ROWS:,} rows, and a cell "
        f"{limits.QUESTION_CELL_CHARACTERS:,} characters. The workbook is far past that.",
    ),
    (
        re.compile(r"(styles|workbook|Content_Types\])\.xml|\.rels"),
        200_000,
        "The workbook has far more cell formats, names or parts than a table of questions needs.",
    ),
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CURE = "Paste your rows into a fresh template."

_MACROS = re.compile(r"vbaproject|macrosheet|macroenabled|activex", re.IGNORECASE)
_LINKS = re.compile(r"externallink|/connections\.xml|querytable|oleobject", re.IGNORECASE)
_OTHER_SHEETS = re.compile(r"chartsheet|dialogsheet", re.IGNORECASE)
_REFUSED_PARTS = (
    (_MACROS, ErrorCode.MACROS_NOT_ALLOWED, "can hold macros. Save it as a plain .xlsx file"),
    (
        _LINKS,
        ErrorCode.EXTERNAL_LINK_NOT_ALLOWED,
        "links to another file or data source. Break the links, or paste into a fresh template",
    ),
    (_OTHER_SHEETS, ErrorCode.UNSUPPORTED_SHEET, "has a chart or dialog sheet. Delete that sheet"),
)


def workbook_records(content: bytes, errors: Errors) -> Iterator[Record]:
    _check_parts(content, errors)
    try:
        with open_workbook(BytesIO(content), _BOUNDS) as workbook:
            yield from _records(_questions_sheet(workbook, errors), errors)
    except Refusal as refusal:
        if refusal.code is Code.LIMIT_EXCEEDED:
            errors.stop(ErrorCode.LIMIT_EXCEEDED, f"{refusal.detail} {_CURE}")
        errors.stop(ErrorCode.INVALID_WORKBOOK, refusal.detail)


def _check_parts(content: bytes, errors: Errors) -> None:
    """A workbook declares the kind of each of its parts, so both names and kinds are searched."""
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            names = archive.namelist()
            if not any(name.endswith("workbook.xml") for name in names):
                message = "This is not an .xlsx workbook. Save it as one, or upload a CSV file."
                errors.stop(ErrorCode.UNSUPPORTED_FILE_TYPE, message)
            kinds = next(_blocks(archive, "[Content_Types].xml"), b"").decode("ascii", "ignore")
            if excess := _excess(archive):
                errors.stop(ErrorCode.LIMIT_EXCEEDED, f"{excess} {_CURE}")
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError):
        message = "The workbook is damaged or truncated. Open it and save it again."
        errors.stop(ErrorCode.INVALID_WORKBOOK, message)
    for pattern, code, complaint in _REFUSED_PARTS:
        if pattern.search("\n".join((*names, kinds))):
            errors.add(code, f"The workbook {complaint}.")


def _excess(archive: zipfile.ZipFile) -> str:
    """What would take long or hundreds of MiB to parse, if anything: many tags, or a giant text."""
    if sum(part.file_size for part in archive.infolist()) > _BOUNDS.unpacked_bytes:
        # The reader refuses it for that, unread.
        return ""
    for pattern, most_tags, complaint in _PARSED_PARTS:
        tags = 0
        for name in filter(pattern.search, archive.namelist()):
            for block in _blocks(archive, name):
                tags += block.count(b"<")
                if tags > most_tags or (len(block) == _BLOCK_BYTES and b"<" not in block):
                    return complaint
    return ""


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    # Other methods of compression unpack without bound, however little is asked for.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(name) as part:
        while block := part.read(_BLOCK_BYTES):
            yield block


def _questions_sheet(workbook: Workbook, errors: Errors) -> Sheet:
    sheets = {sheet.name: sheet for sheet in workbook.sheets}
    for name, sheet in sheets.items():
        if name not in SHEETS:
            errors.sheet = name
            message = (
                f"The {'hidden ' * sheet.hidden}sheet {quoted(name)} is none of "
                f"{', '.join(SHEETS)}. Delete or rename it."
            )
            errors.add(ErrorCode.UNSUPPORTED_SHEET, message)
    errors.sheet = QUESTIONS_SHEET
    if QUESTIONS_SHEET not in sheets:
        message = f"No sheet is named {QUESTIONS_SHEET}. Give that name to the one with the table."
        errors.stop(ErrorCode.MISSING_QUESTIONS_SHEET, message)
    return sheets[QUESTIONS_SHEET]


def _records(sheet: Sheet, errors: Errors) -> Iterator[Record]:
    """The empty rows inside the table come out too, but not those after it."""
    last = characters = 0
    for row in sheet.rows():
        # One text may be stored once and shown in every cell, so its size on disk says little.
        characters += sum(len(value) for value in row.values if isinstance(value, str))
        if characters > limits.QUESTION_FILE_BYTES:
            message = f"The table may hold {limits.QUESTION_FILE_BYTES:,} characters. Split it."
            errors.stop(ErrorCode.LIMIT_EXCEEDED, message, row.number)
        if row.number <= limits.QUESTION_FILE_ROWS + 1:
            yield from (Record(number, ()) for number in range(last + 1, row.number))
        yield Record(row.number, _cells(row))
        last = row.number


def _cells(row: SheetRow) -> list[Cell]:
    cells = list(map(_cell, row.values))
    cells += [""] * (max(row.formulas, default=-1) + 1 - len(cells))
    for position in row.errors:
        cells[position] = Unusable.ERROR
    for position in row.formulas:
        cells[position] = Unusable.FORMULA
    return cells


def _cell(value: Value) -> Cell:
    if value is None:
        return ""
    if isinstance(value, str) and _UNSTORABLE.search(value):
        return Unusable.UNSTORABLE
    if isinstance(value, str | bool):
        return value
    return Decimal(repr(value)) if isinstance(value, int | float) else Unusable.DATE
