"""Times every page, API route and command at each size, and prints each size as it finishes.

python -m benchmarks.routes [--sizes 10000 100000 1000000]
"""

import argparse
import os
import tempfile
from pathlib import Path

from gleanery.cli.instance import open_instance
from tests.servers import own_database


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python run.py benchmark routes", description=__doc__)
    add = parser.add_argument
    add("--sizes", nargs="+", type=int, default=[10_000, 100_000, 1_000_000], metavar="RECORDS")
    add("--request-cap", type=float, default=3, metavar="SECONDS")
    add("--command-cap", type=float, default=30, metavar="SECONDS")
    add("--no-commands", action="store_true")
    add("--only", default="", metavar="TEXT", help="Only the requests whose name has it.")
    add("--keep", type=Path, metavar="DIR", help="Build the instance here, or go on with it.")
    add("--output", type=Path, default=Path("build/routes.csv"), help="Every figure.")
    options = parser.parse_args()
    options.output.parent.mkdir(exist_ok=True)
    if options.keep and os.environ.get("DATABASE_URL"):
        parser.error("--keep is for SQLite. On PostgreSQL each run has a database of its own.")
    if options.keep and any(options.keep.glob("*")) and not (options.keep / "walk").exists():
        parser.error(f"{options.keep} holds something else. Name a new folder.")
    return options


if __name__ == "__main__":
    chosen = arguments()
    with tempfile.TemporaryDirectory() as scratch, own_database() as env:
        os.environ.update(env)
        folder = open_instance(chosen.keep or Path(scratch), create=True)
        # Models can be imported only once the instance is open.
        from benchmarks.routes.timing import time_everything

        time_everything(folder, chosen)
