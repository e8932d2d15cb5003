"""What one cell of an XLSX file holds, given the texts and formats that its sheets share."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, iterparse

from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

Value = str | int | float | bool | datetime.date | datetime.time | datetime.timedelta | None

_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[0-9]*(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_BOOLEANS = {"0": False, "1": True, "false": False, "true": True}
_VALUE, _FORMULA, _INLINE, _STRING, _TEXT, _RUN = (
    f"{{{SHEET_MAIN_NS}}}{name}" for name in ("v", "f", "is", "si", "t", "r")
)


class Cell(NamedTuple):
    value: Value
    kind: str
    formula: str | None


class Book:
    """What the sheets share: the archive, the texts and the formats."""

    def __init__(self, reader: Any) -> None:
        self.archive: zipfile.ZipFile = reader.archive
        with warnings.catch_warnings():
            # They concern styles and other features that would be lost on saving.
            warnings.simplefilter("ignore")
            reader.read_manifest()
            reader.read_workbook()
            apply_stylesheet(self.archive, reader.wb)
            self.sheets = list(reader.parser.find_sheets())
        self._epoch = reader.wb.epoch
        self._dates, self._durations = reader.wb._date_formats, reader.wb._timedelta_formats
        part = reader.package.find(SHARED_STRINGS)
        nodes = self.elements(part.PartName[1:], _STRING) if part else ()
        self._texts = list(map(_text_in, nodes))

    def elements(self, part: str, *tags: str) -> Iterator[Element]:
        with self.archive.open(part) as source:
            for _, node in iterparse(source):
                if node.tag in tags:
                    yield node
                    node.clear()

    def cell(self, node: Element) -> Cell:
        kind, written = node.get("t", "n"), node.findtext(_VALUE)
        value: Value = None
        if kind == "inlineStr":
            value = _text_in(inline) if (inline := node.find(_INLINE)) is not None else written
        elif written and kind == "n":
            try:
                value = self._number(written.strip(), int(node.get("s") or 0))
            except OverflowError:
                value, kind = "#VALUE!", "e"
        elif written:
            value = self._other(written, kind)
        formula = node.find(_FORMULA)
        if formula is None or _spells_boolean(formula, value):
            return Cell(value, kind, None)
        return Cell(value, kind, f"={formula.text or ''}")

    def _number(self, written: str, style: int) -> Any:
        """Raises `OverflowError` for a date that no calendar has."""
        if not (parts := _NUMBER.fullmatch(written)):
            raise ValueError("Not a number")
        number = float(written) if any(parts.groups()) else int(written)
        if style in self._dates:
            return from_excel(number, self._epoch, timedelta=style in self._durations)
        return number

    def _other(self, written: str, kind: str) -> Any:
        match kind:
            case "s" if int(written) >= 0:
                return self._texts[int(written)]
            case "str" | "e":
                return _unescaped(written)
            case "b":
                return _BOOLEANS[written.strip()]
            case "d":
                return from_ISO8601(written)
        raise ValueError("Not a kind of cell")


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return (value if value.isascii() else _SURROGATE.sub("\ufffd", value)).replace("\0", "")
    if value is None:
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).removesuffix(" 00:00:00")


def _spells_boolean(formula: Element, value: Value) -> bool:
    """LibreOffice saves a Boolean cell that it has opened as TRUE() or FALSE(), with this mark."""
    is_constant = isinstance(value, bool) and formula.text == f"{as_text(value)}()"
    return is_constant and formula.get("aca") == "false"


def _text_in(node: Element) -> str:
    return _unescaped("".join(each.findtext(_TEXT, "") for each in (node, *node.findall(_RUN))))


def _unescaped(text: str) -> str:
    """XLSX writes a character that XML cannot hold as _x000D_, and a literal _x as _x005F_x."""
    if "_x" not in text:
        return text
    decoded = _ESCAPE.sub(_characters, text)
    return decoded.replace("\r\n", "\n").replace("\r", "\n")


def _characters(escapes: re.Match[str]) -> str:
    units = bytes.fromhex(escapes[0].replace("_x", "").replace("_", ""))
    return units.decode("utf-16-be", "surrogatepass")
