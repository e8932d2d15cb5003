"""python run.py benchmark limits [--large] [--only TEXT]. It needs `prlimit`, and so Linux."""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.limits import inputs
from benchmarks.limits.attempts import Attempts
from benchmarks.product import seed
from gleanery.core import limits
from gleanery.core.limits import MIB
from tests.servers import GLEANERY, Instance, own_database


@dataclass(frozen=True)
class Limit:
    name: str
    size: int
    attempt: Callable[[Attempts, int], str]
    large: tuple[int, ...] = ()
    """Of 0, at the limit, and 1, past it: those that take minutes."""
    steps: tuple[int, ...] = (0, 1)


def _chain(depth: int) -> list[dict[str, object]]:
    return [{}, *({"parent": f"@row:r{n}"} for n in range(depth - 1))]


LIMITS = [
    Limit("JSON request, bytes", limits.REQUEST_BYTES, Attempts.json_of),
    Limit(
        "Question file, bytes",
        limits.QUESTION_FILE_BYTES,
        lambda a, n: a.questions(inputs.question_file_of(n)),
    ),
    Limit("Question workbook, unpacked", limits.QUESTION_FILE_UNPACKED_BYTES, Attempts.workbook),
    Limit("Question rows", limits.QUESTION_FILE_ROWS, lambda a, n: a.question_rows(*[{}] * n)),
    Limit("Question depth", limits.QUESTION_DEPTH, lambda a, n: a.question_rows(*_chain(n))),
    Limit("Options", limits.QUESTION_OPTIONS, lambda a, n: a.question_rows({"options": range(n)})),
    Limit(
        "Cell",
        limits.QUESTION_CELL_CHARACTERS,
        lambda a, n: a.question_rows({"description": "x" * n}),
    ),
    Limit("Order", limits.QUESTION_ORDER, lambda a, n: a.question_rows({"order": n})),
    Limit("Digits as written", limits.NUMBER_DIGITS, lambda a, n: a.number("1." + "0" * (n - 1))),
    Limit("Precision", limits.NUMBER_PRECISION, lambda a, n: a.number("1" * n)),
    Limit("Scale", limits.NUMBER_SCALE, lambda a, n: a.number("0." + "1" * n)),
    Limit("Answer's text", limits.TEXT_CHARACTERS, lambda a, n: a.answers(1, "x" * n)),
    Limit("Answers", limits.ANNOTATION_ANSWERS, Attempts.answers),
    Limit("PDF, bytes", limits.PDF_BYTES, Attempts.pdf),
    Limit(
        "Zip, files",
        limits.PDF_ZIP_FILES,
        lambda a, n: a.upload("pdf-zips", "pdfs.zip", inputs.write_zip_of_files, n),
    ),
    # A request may be longer than its file by the form around it.
    Limit(
        "Zip, announced",
        limits.PDF_ZIP_BYTES,
        lambda a, n: a.announced("pdf-zips", n),
        steps=(MIB,),
    ),
    Limit(
        "Citation file, announced",
        limits.CITATION_FILE_BYTES,
        lambda a, n: a.announced("searches", n),
        steps=(MIB,),
    ),
    Limit(
        "Citation file, unpacked",
        limits.CITATION_FILE_BYTES,
        lambda a, n: a.upload("searches", "search.zip", inputs.write_zipped_records, n),
        large=(0,),
    ),
    Limit(
        "Citation file, records",
        limits.CITATION_FILE_RECORDS,
        lambda a, n: a.upload("searches", "search.ris", inputs.write_records, n),
        large=(0, 1),
    ),
]


def main() -> int:
    parser = argparse.ArgumentParser(description="Tries each limit, at it and just past it.")
    parser.add_argument("--cap", type=int, default=1024, help="MiB of data for each process")
    parser.add_argument("--large", action="store_true", help="also those that take minutes")
    parser.add_argument("--only", default="", help="a part of the names of those to try")
    options, wrong = parser.parse_args(), 0
    tries = [
        (limit, step)
        for limit in LIMITS
        for step in limit.steps
        if options.only in limit.name and (options.large or step not in limit.large)
    ]
    with TemporaryDirectory() as name, own_database() as env:
        instance = Instance(Path(name), env, ("prlimit", f"--data={options.cap * MIB}", *GLEANERY))
        with instance.serve() as server:
            token = seed(instance.data, "team", 1, env=env)["people"][0]["token"]
            headers = {"Authorization": f"Bearer {token}"}
            client = httpx.Client(
                base_url=server.url, headers=headers, timeout=900, trust_env=False
            )
            for limit, step in tries:
                server.peak_bytes, began = 0, time.monotonic()
                refusal = limit.attempt(Attempts(client, Path(name)), limit.size + step)
                is_right = bool(refusal) == bool(step) and "INTERNAL_ERROR" not in refusal
                wrong += not is_right
                server.memory()
                print(
                    f"{'ok' if is_right else 'WRONG':5} {limit.name:28} {limit.size + step:>14,}",
                    f"{time.monotonic() - began:6.1f} s {server.peak_bytes // MIB:5} MiB",
                    refusal or "taken",
                )
    return bool(wrong)


sys.exit(main())
