"""Notices about a file, as lines for a terminal."""

from pathlib import Path

import typer

from gleanery.core.citations.record import Notice
from gleanery.core.errors import Code, Refusal

_QUOTED_CHARACTERS = 80


def report(path: Path, notice: Notice, incomplete: set[Path]) -> None:
    """Prints it, and adds the file to `incomplete` if a record was left out."""
    typer.echo(describe(path, notice), err=True)
    if notice.skipped:
        incomplete.add(path)


def with_option(refusal: Refusal, encoding: str | None) -> str:
    """Why a file cannot be read, and the option that would help."""
    if refusal.code is Code.NEEDS_MAPPING:
        return f"{refusal.detail} Use --column, as in --column 2=title."
    if refusal.field == "encoding" and not encoding:
        return f"{refusal.detail} Use --encoding."
    return refusal.detail


def describe(path: Path, notice: Notice) -> str:
    place = ":".join(str(part) for part in (path, notice.source, notice.line) if part)
    text = notice.text[:_QUOTED_CHARACTERS] + "…" * (len(notice.text) > _QUOTED_CHARACTERS)
    return printable(f"{place}: {notice.message}" + (f" “{text}”" if text else ""))


def printable(text: str) -> str:
    """A file's control characters must not reach the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
