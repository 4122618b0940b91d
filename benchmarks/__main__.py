"""Run the benchmarks, and print one table."""

import argparse
import compileall
import random
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT, BenchmarkError, Row

# Each module has `rows(folder, seed)`.
GROUPS = ("identities", "sums", "courses", "caching", "grading", "algorithms")
PACKAGES = ("chalkproof", "derive", "numeric", "proofs")
HEADER = "| Job | Ours | Peer | Peer's time | Result | Target | Met | Note |\n" + "| --- " * 8 + "|"


def formatted(row: Row) -> str:
    unit = "×" if row.peer else " a second"
    cells = [row.job, _duration(row.ours), row.peer, _duration(row.theirs) if row.peer else ""]
    cells += [f"{row.score:,.{1 if row.score < 100 else 0}f}{unit}"]
    cells += [f"{row.target:g}{unit}", "yes" if row.score >= row.target else "no"] if row.target else ["", ""]
    return f"| {' | '.join([*cells, row.note])} |"


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)"
    )
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a fresh one")
    options = parser.parse_args()
    if unknown := [group for group in options.groups if group not in GROUPS]:
        parser.error(f"no group is called {unknown[0]}; choose from {', '.join(GROUPS)}")
    for package in PACKAGES:  # as an installation does, and as the peers have been
        compileall.compile_dir(ROOT / package, quiet=1)
    print(f"Seed {options.seed}\n\n{HEADER}", flush=True)
    status = 0
    for group in options.groups or GROUPS:
        with TemporaryDirectory(prefix="chalkproof-benchmark-") as folder:
            try:
                for row in import_module(f"benchmarks.{group}").rows(Path(folder), options.seed):
                    print(formatted(row), flush=True)
            except BenchmarkError as error:
                print(f"{group}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
