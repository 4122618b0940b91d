"""Check the files of a course as they were just before their authors corrected a formula.

    python -m benchmarks.course_history REPOSITORY... [--list]

A correction is what one commit changed in one file, if the commit calls itself a fix and changes a few tokens
of a few formulas. Many only change notation, so `slips.txt` names those whose old text was wrong, and
`--list` prints them all, to be labelled. A slip is caught if a step on a corrected line fails.
"""

import argparse
import re
import subprocess
import tarfile
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from chalkproof.checking import tasks
from chalkproof.checking.plan import File, Mode, Outline
from chalkproof.checking.results import StepResult
from chalkproof.documents.reading import read_document
from chalkproof.errors import UserError
from chalkproof.settings import load_settings
from chalkproof.workers import Lost, Task, run_tasks

SECONDS = 60
CORRECTION = r"fix|typo|correct|error|mistake|sign\b|missing|wrong|bug"
MAX_LINES_IN_A_COMMIT = 60
MAX_LINES_IN_A_CORRECTION = 6
MAX_CHANGED_TOKENS = 4
MACRO_FILES = (".tex", ".sty", ".yml", ".jax")
SLIPS = Path(__file__).with_name("slips.txt")
_STYLE = re.compile(
    r"\\(?:math\w+|boldsymbol|bm|operatorname|text\w*|left|right|[bB]igg?[lr]?|q?quad|[cl]?dots|cdot|[,;:!\\])"
    r"|\\(?:label|tag|eqref)\{[^}]*\}|[\s{}&$.,]"
)


class Correction(NamedTuple):
    """`lines` maps the number of each corrected line to its old and its new text."""

    repository: Path
    commit: str
    name: str
    lines: dict[int, tuple[str, str]]

    def __str__(self) -> str:
        return f"{self.commit} {Path(self.name).name}"


def corrections(repository: Path) -> Iterator[Correction]:
    options = ("--no-merges", "--no-renames", "-i", "-E", f"--grep={CORRECTION}", "--diff-filter=M", "-U0")
    log = _git(repository, "log", *options, "--abbrev=8", "--format=%x00%h", "--", "*.md", "*.qmd", "*.tex")
    for entry in _decoded(log).split("\0")[1:]:
        commit, *patches = entry.split("\ndiff --git ")
        for patch in patches if entry.count("\n-") <= MAX_LINES_IN_A_COMMIT else ():
            name, lines = re.search(r"^--- a/(.*?)\t?$", patch, re.MULTILINE), dict(_small_changes(patch))
            if name and 0 < len(lines) <= MAX_LINES_IN_A_CORRECTION:
                correction = _in_formulas(Correction(repository, commit.strip(), name[1], lines))
                yield from [correction] if correction.lines else ()


def _git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=True).stdout


def _decoded(output: bytes) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")


def _small_changes(patch: str) -> Iterator[tuple[int, tuple[str, str]]]:
    """The lines that changed by a few tokens. A change of fonts, spacing or punctuation is none."""
    for start, hunk in re.findall(r"^@@ -(\d+).*\n((?:[-+].*\n?)+)", patch, re.MULTILINE):
        old, new = ([line[1:] for line in hunk.split("\n") if line[:1] == sign] for sign in "-+")
        for number, pair in enumerate(zip(old, new, strict=True) if len(old) == len(new) else (), int(start)):
            tokens = [re.findall(r"\\[a-zA-Z]+|\S", _STYLE.sub(" ", line)) for line in pair]
            edits = SequenceMatcher(None, tokens[0], tokens[1], autojunk=False).get_opcodes()
            size = sum(max(j - i, m - k) for kind, i, j, k, m in edits if kind != "equal")
            if 0 < size <= MAX_CHANGED_TOKENS:
                yield number, pair


def _in_formulas(correction: Correction) -> Correction:
    """Keep the lines whose first change is in a display, or in an inline equation."""
    text = _decoded(_git(correction.repository, "show", f"{correction.commit}^:{correction.name}"))
    try:
        formulas = read_document(Path(correction.name), text=text).formulas
    except UserError:
        formulas = []
    places = [math.place for math in formulas if math.display or "=" in math.text]

    def is_in_formula(number: int, old: str, new: str) -> bool:
        column = next(
            start for kind, start, *_ in SequenceMatcher(None, old, new).get_opcodes() if kind != "equal"
        )
        return any(
            0 <= at.source.line_starts[number - 1] + column - at.start <= len(at.text) for at in places
        )

    kept = {number: pair for number, pair in correction.lines.items() if is_in_formula(number, *pair)}
    return correction._replace(lines=kept)


def check_out(correction: Correction, folder: Path) -> Path:
    """The file as it was and all that may hold its macros."""
    repository, before = correction.repository, f"{correction.commit}^"
    names = _decoded(_git(repository, "ls-tree", "-r", "-z", "--name-only", before)).split("\0")
    wanted = [
        name for name in names if name == correction.name or name.endswith(MACRO_FILES) or "_layouts/" in name
    ]
    with tarfile.open(fileobj=BytesIO(_git(repository, "archive", before, "--", *wanted))) as archive:
        archive.extractall(folder, filter="data")
    (folder / ".git").mkdir(exist_ok=True)  # which marks the root of a project
    return folder / correction.name


def steps_on(path: Path, lines: set[int]) -> list[StepResult]:
    """Judge the steps that have a side on one of these lines."""
    file = File(path, load_settings(path.parent))
    outline = tasks.outline(file)
    if not isinstance(outline, Outline):
        return []
    places = [step.math.locate(step.left.span[0], step.right.span[1]) for step in tasks.read_steps(file)]
    return [
        tasks.judge(outline.file, index, Mode(proofs=False))
        for index, at in enumerate(places)
        if at.path == path and not lines.isdisjoint(range(at.line, at.line + at.text.count("\n") + 1))
    ]


def _judged(correction: Correction) -> str:
    with TemporaryDirectory() as folder:
        steps = steps_on(check_out(correction, Path(folder)), set(correction.lines))
    is_caught = any(step.verdict in ("suspect", "refuted") for step in steps)
    return "caught" if is_caught else "missed" if steps else "no step"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--list", action="store_true", help="print the corrections, and check nothing")
    options = parser.parse_args()
    labelled = set(SLIPS.read_text().splitlines())
    for repository in options.repositories:
        found = list(corrections(repository))
        for correction in found if options.list else ():
            print(correction, *(f"- {old}\n  + {new}" for old, new in correction.lines.values()), sep="\n  ")
        slips = [] if options.list else [each for each in found if str(each) in labelled]
        tally: Counter[str] = Counter()
        for slip, answer in zip(
            slips, run_tasks(Task(_judged, (each,), SECONDS) for each in slips), strict=True
        ):
            verdict = "missed" if isinstance(answer, Lost) else answer
            tally[verdict] += 1
            print(f"  {verdict} {slip}")
        print(f"{repository}: {len(found)} corrections, {len(slips)} slips: {dict(tally)}")


if __name__ == "__main__":
    main()
