"""Measure `check` on real courses: `python -m benchmarks.courses FOLDER...`."""

import argparse
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CHALKPROOF, ROOT, Row, run
from chalkproof.checking.discovery import find_notes
from chalkproof.documents.model import Math
from chalkproof.documents.reading import read_document
from chalkproof.errors import UserError
from chalkproof.formulas.reading import read_link, read_term
from chalkproof.formulas.scope import Scope
from chalkproof.prose.model import all_chains

SETTLED = ("proved", "conditional", "suspect", "refuted")


def rows(folder: Path, seed: int) -> Iterator[Row]:
    """The course that CHALKPROOF_BENCH_COURSE names, or else the built-in one."""
    course = Path(os.environ.get("CHALKPROOF_BENCH_COURSE", ROOT / "proofs"))
    checked = run(CHALKPROOF, "check", course, "--no-cache", statuses=(0, 1, 2))
    found = formulas(notes_in(course))
    note = f"{len(found):,} formulas, of which {sum(math.display for math in found):,} are displayed"
    yield Row(
        f"`check` of the course {course.name}", checked.seconds, target=200, count=len(found), note=note
    )


def notes_in(course: Path, every: int = 1) -> dict[Path, Path]:
    """Every so-manyth file with the root of its project, counting copies of a file once."""
    distinct = {path.read_bytes(): (path, settings.root) for path, settings in find_notes([course]).items()}
    return dict(sorted(distinct.values())[::every])


def formulas(files: dict[Path, Path]) -> list[Math]:
    found = {}
    for path, root in files.items():
        try:
            found |= {str(math.place): math for math in read_document(path, root=root).formulas}
        except UserError as error:
            print(error)
    return list(found.values())


def is_read(math: Math) -> bool:
    """Does each part of the formula have a meaning, with no help from the text around it?"""
    readings = [
        reading
        for chain in all_chains(math.text)
        for reading in (
            [read_link(chain, position, Scope(), infer=True) for position in range(len(chain.signs))]
            or [read_term(chain.sides[0].tree or "", Scope(), infer=True)]
        )
    ]
    return not math.error and not any(reading.error for reading in readings)


def survey(course: Path, every: int) -> None:
    """Print what is read and settled, why the rest is not, and each alarm."""
    files = notes_in(course, every)
    everything = formulas(files)
    displays = [math for math in everything if math.display]
    checked = run(CHALKPROOF, "check", *files, "--no-cache", "--format", "json", statuses=(0, 1, 2))
    steps = json.loads(checked.output)["steps"]
    verdicts = Counter(step["verdict"] for step in steps)
    print(f"\n{course}: {len(files)} files, {len(everything)} formulas, {checked.cpu:.0f} s of CPU")
    print(f"  read: {share(sum(map(is_read, displays)), len(displays))} display formulas")
    print(f"  settled: {share(sum(verdicts[name] for name in SETTLED), len(steps))} steps, {dict(verdicts)}")
    reasons = Counter(
        re.sub(r'\$.*\$|".*"', "…", step["reason"]) for step in steps if step["verdict"] == "unchecked"
    )
    for reason, count in reasons.most_common(8):
        print(f"  {count:5} unchecked: {reason}")
    for step in steps:
        if step["fails"]:
            print(f"  alarm at {step['path']}:{step['line']}: {step['edit'] or step['reason']}")


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.courses", description=__doc__)
    parser.add_argument("courses", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file only")
    options = parser.parse_args()
    for course in options.courses:
        survey(course, options.every)


if __name__ == "__main__":
    main()
