"""`gleanery convert`: citation files to standard output, in one format."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gleanery.cli.notices import printable, report, with_option
from gleanery.cli.tables import Columns, mapping_of
from gleanery.core.citations.record import Record
from gleanery.core.errors import Refusal


class Target(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    RIS = "ris"


def convert(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="RIS, PubMed, EndNote, BibTeX, Web of Science, CSV or XLSX, zipped or not.",
        ),
    ],
    to: Annotated[Target, typer.Option(case_sensitive=False, help="The format to write.")],
    encoding: Annotated[
        str | None,
        typer.Option(help="The files' encoding, such as cp1250. Detected if not given."),
    ] = None,
    column: Columns = None,
    headings: Annotated[
        bool | None,
        typer.Option(help="Whether a table given --column has headings. Detected if not given."),
    ] = None,
) -> None:
    """Write the records of citation files to standard output, as UTF-8.

    Exits with 1 if a file or a record could not be read; the rest is still written.
    """
    columns = mapping_of(column)
    incomplete: set[Path] = set()
    output = sys.stdout.buffer
    try:
        output.writelines(_chunks(_records(files, encoding, columns, headings, incomplete), to))
        output.flush()
    except OSError as error:
        # Python flushes once more on leaving, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise typer.Exit(1 if incomplete else 0) from None
        typer.echo(f"The conversion stopped: {error.strerror}.", err=True)
        raise typer.Exit(1) from None
    if incomplete:
        raise typer.Exit(1)


def _records(
    files: list[Path],
    encoding: str | None,
    columns: dict[int, str] | None,
    headings: bool | None,
    incomplete: set[Path],
) -> Iterator[Record]:
    from gleanery.core.citations.reading import open_citations

    for path in files:
        try:
            with open_citations(
                path, encoding=encoding, columns=columns, headings=headings
            ) as reading:
                if encoding is None and reading.encoding == "cp1252":
                    message = "Read as Windows-1252. If accents look wrong, use --encoding."
                    typer.echo(f"{path}: {message}", err=True)
                for item in reading:
                    if isinstance(item, Record):
                        yield item
                    else:
                        report(path, item, incomplete)
        except Refusal as refusal:
            typer.echo(printable(f"{path}: {with_option(refusal, encoding)}"), err=True)
            incomplete.add(path)


def _chunks(records: Iterable[Record], target: Target) -> Iterator[bytes]:
    from gleanery.core.citations.writing import CSV_COLUMNS, csv_cells, json_object, ris_text
    from gleanery.core.spreadsheets.csv_writing import csv_chunks

    if target is Target.CSV:
        return csv_chunks(CSV_COLUMNS, map(csv_cells, records))
    if target is Target.RIS:
        return (ris_text(record).encode() for record in records)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return (_json_line(encode(json_object(record))) for record in records)


def _json_line(text: str) -> bytes:
    if not text.isascii():
        # JSON allows these raw, but many programs end a line at them.
        for character in "\x85\u2028\u2029":
            text = text.replace(character, f"\\u{ord(character):04x}")
    return text.encode() + b"\n"
