"""Inputs of an exact size."""

import io
import zipfile
from pathlib import Path

from gleanery.core import limits
from gleanery.core.full_texts.paper import Line
from gleanery.services.demo.typesetting import typeset

COLUMNS = "format_version,row_id,order,question,category,question_type,control_type,optional,multiple,answer_array,description,parent_ref,options_json"  # noqa: E501


def question_file(*rows: dict[str, object]) -> bytes:
    lines = [COLUMNS]
    for number, row in enumerate(rows):
        options = ",".join(f'{{""value"":""{each}""}}' for each in row.get("options", ()))
        cells = (
            *(1, f"r{number}", row.get("order", number), f"Question {number}", "Study"),
            *(row.get("type", "string"), "dropdown" if options else "textbox", *["false"] * 3),
            *(row.get("description", ""), row.get("parent", ""), options and f'"[{options}]"'),
        )
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines).encode()


def question_file_of(size: int) -> bytes:
    each, more = divmod(size - len(question_file(*[{}] * 400)), 400)
    return question_file(*({"description": "x" * (each + (n < more))} for n in range(400)))


def workbook_unpacking_to(size: int, workbook: bytes) -> bytes:
    packed = io.BytesIO(workbook)
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        held = sum(each.file_size for each in archive.infolist())
        archive.writestr("xl/media/padding.bin", bytes(size - held))
    return packed.getvalue()


def write_pdf(path: Path, size: int) -> None:
    """One page, then NULs, which a PDF takes for white space, then its ending again."""
    page = typeset([Line("A very large paper")])
    ending = b"\n" + page[page.rindex(b"startxref") :]
    with path.open("wb") as file:
        file.write(page)
        file.seek(size - len(ending))
        file.write(ending)


def write_zip_of_files(path: Path, count: int) -> None:
    """They are not PDFs, so each is listed and reported, and none has to be read."""
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.txt", "x")


def write_records(path: Path, count: int) -> None:
    with path.open("w") as file:
        file.writelines(f"TY  - JOUR\nTI  - Study {n}\nER  - \n" for n in range(count))


def write_zipped_records(path: Path, size: int) -> None:
    """A record and a blank line in each MiB, `size` bytes in all once unpacked."""
    record = b"TY  - JOUR\nTI  - A study\nER  - \n"
    padded = record.ljust(limits.MIB - 1) + b"\n"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("search.ris", "w", force_zip64=True) as file,
    ):
        whole, rest = divmod(size, len(padded))
        file.writelines([*[padded] * whole, b" " * rest])
