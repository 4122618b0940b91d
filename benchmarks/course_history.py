"""Check the files of a course as they were just before their authors corrected a formula."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from chalkproof.checking.repair.search import find_repair
from chalkproof.documents.model import Math
from chalkproof.documents.reading import read_document
from chalkproof.formulas.syntax import spelling
from chalkproof.notes.reading import read_notes
from chalkproof.prose.judging import judge_prose
from chalkproof.prose.model import ProseStep, all_chains
from chalkproof.prose.steps import prose_steps
from chalkproof.workers import Lost, Task, run_tasks
from derive.decide import decide

SECONDS = 20
CORRECTION = r"fix|typo|correct|error|mistake|sign\b|missing|wrong|bug"
MAX_FORMULAS_IN_A_CORRECTION = 3
MAX_CHANGED_TOKENS = 3


def steps_of(path: Path, text: str) -> list[ProseStep]:
    return prose_steps(read_notes(read_document(path, text=text)))


def fixed_slips(repository: Path) -> Counter[str]:
    """Count small `fixes` of formulas, those in `steps`, and those `caught` in the file as it was before."""
    tasks = [Task(_judge_fixed, slip, SECONDS) for slip in _corrections(repository)]
    lost = Counter(fixes=1, steps=1)
    return sum((lost if isinstance(each, Lost) else each for each in run_tasks(tasks)), Counter())


def _git(repository: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True)
    return done.stdout.decode(errors="replace").replace("\r\n", "\n")


def _corrections(repository: Path) -> Iterator[tuple[str, Path, str, int]]:
    """The commit, the file, its earlier text and the offset of each small change to a formula."""
    options = (
        "--no-merges",
        "--no-renames",
        "-i",
        "-E",
        f"--grep={CORRECTION}",
        "--diff-filter=M",
        "--numstat",
    )
    log = _git(repository, "log", *options, "--format=@%h", "--", "*.md", "*.tex")
    for commit, *lines in (entry.split("\n") for entry in log.split("@")[1:]):
        changes = [line.split("\t") for line in lines if line.count("\t") == 2 and line[0] != "-"]
        if sum(int(removed) for _, removed, _ in changes) > 10:
            continue
        slips = []
        for _, _, name in changes:
            old, new = (_git(repository, "show", f"{commit}{parent}:{name}") for parent in ("^", ""))
            slips += [(commit, Path(name), old, offset) for offset in _changed_formulas(Path(name), old, new)]
        yield from slips if len(slips) <= MAX_FORMULAS_IN_A_CORRECTION else ()


def _changed_formulas(path: Path, old: str, new: str) -> Iterator[int]:
    before, after = (
        [math for math in read_document(path, text=text).formulas if math.display] for text in (old, new)
    )
    for was, now in zip(before, after, strict=True) if len(before) == len(after) else ():
        if was.text != now.text and (offset := _small_change(was, now)) is not None:
            yield offset


def _small_change(was: Math, now: Math) -> int | None:
    """Where a side changed by a few tokens. A change of fonts, spacing or wording is none."""
    before, after = ([side for chain in all_chains(math.text) for side in chain.sides] for math in (was, now))
    for old, new in zip(before, after, strict=False):
        if old.tree and new.tree and old.tree != new.tree and len(before) == len(after):
            tokens = [
                re.findall(r"\\[a-zA-Z]+|[^\s{}]", _unstyled(spelling(tree))) for tree in (old.tree, new.tree)
            ]
            edits = SequenceMatcher(None, *tokens, autojunk=False).get_opcodes()
            size = sum(max(j - i, m - k) for kind, i, j, k, m in edits if kind != "equal")
            if 0 < size <= MAX_CHANGED_TOKENS:
                return was.locate(*old.span).start
    return None


def _unstyled(text: str) -> str:
    return re.sub(r"\\(math\w+|boldsymbol|operatorname|text\w*)", "", text)


def _judge_fixed(commit: str, path: Path, text: str, offset: int) -> Counter[str]:
    def holds(step: ProseStep) -> bool:
        return any(step.math.locate(*side.span).start == offset for side in (step.left, step.right))

    judgements = [judge_prose(step, decide, find_repair) for step in steps_of(path, text) if holds(step)]
    is_caught = any(judgement.evidence for judgement in judgements)
    line = text.count("\n", 0, offset) + 1
    verdicts = "caught" if is_caught else ", ".join(each.outcome.verdict for each in judgements) or "no step"
    print(f"  {commit} {path}:{line}: {verdicts}", flush=True)
    return Counter(fixes=1, steps=bool(judgements), caught=is_caught)
