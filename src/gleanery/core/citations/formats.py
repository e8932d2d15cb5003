"""Telling from a file's content what it is."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

from gleanery.core.citations.header import Header
from gleanery.core.errors import Code, Refusal


class Format(StrEnum):
    RIS = "ris"
    MEDLINE = "medline"
    PUBMED_XML = "pubmed-xml"
    ENDNOTE_XML = "endnote-xml"
    ENW = "enw"
    BIBTEX = "bibtex"
    WEB_OF_SCIENCE = "wos-plain"
    OVID = "ovid"
    ERIC = "eric"
    ICTRP_XML = "ictrp-xml"
    CSV = "csv"
    XLSX = "xlsx"
    ZIP = "zip"

    @property
    def label(self) -> str:
        return _LABELS[self]


class NeedsMapping(Refusal):
    """The file looks like a table, but someone has to say what its columns hold."""

    encoding = ""
    """What it was read in."""


_LABELS = {
    Format.RIS: "RIS",
    Format.MEDLINE: "PubMed (MEDLINE)",
    Format.PUBMED_XML: "PubMed XML",
    Format.ENDNOTE_XML: "EndNote XML",
    Format.ENW: "EndNote tagged (.enw)",
    Format.BIBTEX: "BibTeX",
    Format.WEB_OF_SCIENCE: "Web of Science plain text",
    Format.OVID: "Ovid tagged text",
    Format.ERIC: "ERIC (.nbib)",
    Format.ICTRP_XML: "WHO ICTRP XML",
    Format.CSV: "Table (CSV or TSV)",
    Format.XLSX: "Workbook (XLSX)",
    Format.ZIP: "Several files (zip)",
}

_EXPORT = "Export the records as RIS or CSV instead."
_SAVE_AS = "Save it as XLSX, without a password, or as “CSV UTF-8” instead."
_UNPACK = "Unpack it and use the files inside, or pack them as a zip."

_BINARY = (
    (rb"PK\x03\x04.*(?:xl/|opendocument\.spreadsheet)", "an ODS or XLSB workbook", _SAVE_AS),
    (rb"PK\x03\x04", "an office document", _EXPORT),
    (rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ]", "a kind of archive", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "an Excel 97–2003 workbook or a protected Office file", _SAVE_AS),
    (rb"%PDF-", "a PDF", _EXPORT),
    (rb"SQLite format 3\0", "a reference manager's library or another database", _EXPORT),
)
_XML = (
    (r"<Pubmed(?:Book)?Article(?:Set)?[\s>]", Format.PUBMED_XML),
    (r"<records>\s*(?:<record[\s>]|</records>)|<(?:ref-type|source-app)[\s>]", Format.ENDNOTE_XML),
    (r"<Trials_downloaded_from_ICTRP[\s>]", Format.ICTRP_XML),
)
_FIRST_LINES = (
    (r"^[ \t]*TY[ \t\xa0]*[-–—](?:\s|$)", Format.RIS),
    (r"^[ \t]*PMID[ \t\xa0]*[-–—](?:\s|$)", Format.MEDLINE),
    (r"^OWN - ERIC", Format.ERIC),
    (r"^<\d+\.?\s?> *\n+(?!TY)[A-Z]{2}\s\s[-–—]", Format.OVID),
    (r"^[ \t]*@[A-Za-z]+[ \t]*[{(]", Format.BIBTEX),
    # A comment in BibTeX may start "%A " too, so it takes two tags.
    (r"^%0 [A-Z]|^%[TAD] \S.*\n+%\S ", Format.ENW),
    (r"^FN .{0,80}\n+VR \d|^PT [A-Z] *\n+[A-Z][A-Z0-9] ", Format.WEB_OF_SCIENCE),
)
_NOT_READ = (
    (r"\A\s*<(?i:!doctype html|html)", "a web page (HTML)", _EXPORT),
    (r"\A\s*<(?:\?xml|[A-Za-z][\w:]*[ >])", "XML from neither PubMed, EndNote nor ICTRP", _EXPORT),
    (r"\A\s*\{\\rtf", "a rich text document (RTF)", "Export it as plain text instead."),
    (r'\A\s*(?:\[\s*)?\{\s*"', "JSON", _EXPORT),
    (r"^RT [A-Z][a-z]+", "a RefWorks tagged file", _EXPORT),
)


def refuse_binary(start: bytes) -> None:
    for pattern, name, cure in _BINARY:
        if re.match(pattern, start, re.DOTALL):
            raise _not_read(name, cure)


def xml_format(start: str) -> Format | None:
    if start.lstrip().startswith("<"):
        return next((found for pattern, found in _XML if re.search(pattern, start)), None)
    return None


def recognise(lines: Sequence[str], header: Header) -> Format:
    """The format of a file that starts with these lines. Text of no other kind is a table.

    Whatever shows first decides, because a cell or a note may quote another format.
    """
    text = "\n".join(lines)
    starts = [
        (text.count("\n", 0, match.start()), found)
        for pattern, found in _FIRST_LINES
        if (match := re.search(pattern, text, re.MULTILINE))
    ]
    start, found = min(starts, default=(len(lines), Format.CSV))
    if header.understood and header.line <= start and (not starts or header.strength > 1):
        start, found = header.line - 1, Format.CSV
    before = "\n".join(lines[:start])
    for pattern, name, cure in _NOT_READ:
        if re.search(pattern, before, re.MULTILINE):
            raise _not_read(name, cure)
    if not starts and re.search(r"^T[I1]  - ", before, re.MULTILINE) and "\nER  -" in before:
        return Format.RIS
    if not text.strip():
        raise empty_file()
    return found


def usable_header(
    header: Header, columns: Mapping[int, str] | None, headings: bool | None = None
) -> Header:
    """The header to read records by: as it was mapped, or else as it was understood."""
    if header.by_row:
        cure = "Export one record a row (in Embase, choose fields by column), or as RIS."
        raise _not_read("a list in which each field has a row of its own", cure)
    if columns is not None or headings is False:
        return header.mapped(columns or {}, headings)
    if header.understood:
        return header
    shown = "".join(filter(str.isprintable, ", ".join(header.names)[:80]))
    if len(header.names) > 1 or header.places:
        raise NeedsMapping(
            Code.NEEDS_MAPPING,
            f"None of the headings “{shown}” is known to mean “Title”. If this is a table with "
            "one record a row, say which column holds what, or rename the headings.",
            field="columns",
        )
    raise Refusal(
        Code.UNKNOWN_FORMAT,
        f"The file, which starts “{shown}”, is not RIS, PubMed, EndNote, BibTeX or Web of Science, "
        f"nor a table with a “Title” column and one record a row. {_EXPORT}",
    )


def empty_file() -> Refusal:
    return Refusal(Code.UNREADABLE_FILE, "The file is empty. Export the records again.")


def not_a_table(found: Format) -> Refusal:
    detail = f"This is not one table in CSV, TSV or XLSX. Its format is: {found.label}."
    return Refusal(Code.UNKNOWN_FORMAT, detail)


def _not_read(name: str, cure: str) -> Refusal:
    return Refusal(Code.UNKNOWN_FORMAT, f"This is {name}, which Gleanery does not read. {cure}")
