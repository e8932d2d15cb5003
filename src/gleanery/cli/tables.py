"""Reading the rows of citation files and writing them back, for the commands that do both."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from gleanery.cli.notices import describe, report, with_option
from gleanery.core.citations.record import Notice
from gleanery.core.errors import Refusal

if TYPE_CHECKING:
    from gleanery.core.duplicates.entries import Entry

Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="OUT.csv", dir_okay=False, help="The new table.")
]
Encoding = Annotated[
    str | None, typer.Option(help="The input's encoding, such as cp1250. Detected if not given.")
]

Columns = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NUMBER=FIELD",
        help="What a table's column holds, such as 2=title. Repeat it for each column to use.",
    ),
]


def mapping_of(options: list[str] | None) -> dict[int, str] | None:
    columns = {}
    for text in options or ():
        found = re.fullmatch(r"([1-9][0-9]{0,5})=(\w+)", text)
        if not found:
            raise typer.BadParameter("Write it as 2=title, counting from 1.", param_hint="--column")
        columns[int(found[1]) - 1] = found[2]
    return columns or None


def entries(
    path: Path, encoding: str | None, incomplete: set[Path], columns: dict[int, str] | None = None
) -> Iterator["Entry"]:
    """Prints the notices, and adds the file to `incomplete` if a record was left out."""
    from gleanery.core.duplicates.entries import read_entries

    try:
        for item in read_entries(path, encoding, columns):
            if isinstance(item, Notice):
                report(path, item, incomplete)
            else:
                yield item
    except Refusal as refusal:
        refuse(path, with_option(refusal, encoding))


def write_table(output: Path, lines: Iterable[bytes]) -> None:
    """The output may be one of the inputs, so a failure part-way must leave it as it was."""
    if output.exists() and not output.is_file():
        with output.open("wb") as device:
            device.writelines(lines)
        return
    output = output.resolve()
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        draft = Path(folder, output.name)
        with draft.open("wb") as file:
            file.writelines(lines)
        draft.replace(output)


def refuse(path: Path, message: str, line: int = 0) -> NoReturn:
    typer.echo(describe(path, Notice(line, f"{message} Nothing was written.")), err=True)
    raise typer.Exit(1)


def unwritable(output: Path, error: OSError) -> NoReturn:
    typer.echo(f"{output}: The file could not be written ({error.strerror}).", err=True)
    raise typer.Exit(1)
