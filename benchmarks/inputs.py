"""Large search files, made from the public corpus."""

import csv
import gzip
import os
import sys
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def corpus(relative: str) -> Path:
    path = Path(os.environ.get("GLEANERY_CORPUS", ROOT.parent / "shared" / "data")) / relative
    if not path.exists():
        sys.exit(f"Skipped: {path} is absent. Set GLEANERY_CORPUS to the public corpus.")
    return path


def write_ris(path: Path, count: int, *, first: int = 1) -> Path:
    """Real titles and abstracts, repeated under distinct identifiers."""
    texts = []
    for source in sorted(corpus("screening").glob("*.csv.gz")):
        with gzip.open(source, "rt", encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file)
            texts += (
                [" ".join(row[name].split()) for name in ("title", "abstract")] for row in rows
            )
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for number, (title, abstract) in enumerate(islice(cycle(texts), count), first):
            file.write(
                f"TY  - JOUR\nID  - {number}\nTI  - {title} ({number})\nAU  - Example, A.\n"
                f"PY  - {1990 + number % 35}\nDO  - 10.5555/bench.{number}\n"
                f"AB  - {abstract}\nER  - \n\n"
            )
    return path
