"""Change a sign, factor, exponent or transpose in steps that are proved, and see what `check` makes of it.

    python -m benchmarks.mutations PATH... [--per-file 6] [--show]

The changes are made on the author's text by patterns that share nothing with the repair search. A change
after which the step still holds is no slip, and is not counted. A repair restores a step if the repaired
formula is the original but for spaces and braces, or is read as the same term.
"""

import argparse
import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from chalkproof.checking import tasks
from chalkproof.checking.discovery import find_notes
from chalkproof.checking.patch import changed
from chalkproof.checking.plan import File, Mode, Outline
from chalkproof.checking.results import StepResult
from chalkproof.checking.run import check_files
from chalkproof.workers import Lost, Task, run_tasks

SECONDS = 10
TRANSPOSE = r"\^(?:\{?\\(?:top|intercal)\}?|T|\{T\}|\{?\\math(?:rm|sf)\{T\}\}?)"
CHANGES = [
    ("sign", r"\+", "-"),
    ("sign", r"(?<=[\w})\]|] )-|(?<=[\w})\]|])-", "+"),
    ("sign", r"(?:(?<=[({])|^)-(?! ?\\infty)", ""),
    ("factor", r"(?<![\^_\d.{])2(?![\d.])", "3"),
    ("factor", r"(?<![\^_\d.{])2(?! ?\\(?:times|cdot|right|\\))(?= ?[a-zA-Z(\\])", ""),
    ("factor", r"\\[dt]?frac(?:\{1\}\{\w\}|1\w)(?:\s*\\(?:cdot|times)\b|(?=\s*[a-zA-Z(\\]))", ""),
    ("factor", r"(?:(?<=[+-] )|^)(?=[a-zA-Z\\])(?!\\[dt]?frac\{?\d)", "2 "),
    ("exponent", r"\^(?:2|\{2\})", ""),
    ("exponent", r"\^(?:2|\{2\})", "^3"),
    ("exponent", r"\^\{-1\}", ""),
    ("transpose", TRANSPOSE, " "),
]


class Mutant(NamedTuple):
    kind: str
    file: File
    original: str
    step: StepResult


def mutants(file: File, proved: list[StepResult], count: int, rng: random.Random) -> Iterator[Mutant]:
    """Up to `count`, each in another step, with the kinds of change equally likely."""
    steps = tasks.read_steps(file)
    for result in rng.sample(proved, min(count, len(proved))):
        step = steps[result.index]
        options: dict[str, list[tuple[int, int, str]]] = {}
        for side in (step.left, step.right):
            place = step.math.locate(*side.span)
            for kind, pattern, new in CHANGES if side.span[0] < side.span[1] else ():
                for match in re.finditer(pattern, place.text):
                    options.setdefault(kind, []).append(
                        (place.start + match.start(), place.start + match.end(), new)
                    )
        source = step.math.place.source
        if options and source.path == file.path and file.path.suffix != ".ipynb":
            kind = rng.choice(sorted(options))
            start, end, new = rng.choice(options[kind])
            yield Mutant(
                kind, file._replace(text=source.text[:start] + new + source.text[end:]), source.text, result
            )


def outcome(mutant: Mutant) -> tuple[str, StepResult | None]:
    """One of holds, missed, flagged and restored, with the finding or else the result of the changed step."""
    own, *beside = _around(mutant.file, mutant.step) or [None]
    if own and own.verdict not in ("refuted", "suspect", "unchecked"):
        return "holds", own
    step = next((each for each in (own, *beside) if each and each.verdict in ("refuted", "suspect")), None)
    if step is None:
        return "missed", own
    if step.repair is None or not step.repair.changes:
        return "flagged", step
    repaired = changed(mutant.file.text or "", list(step.repair.changes))
    if _bare(repaired) == _bare(mutant.original):
        return "restored", step
    again = _around(mutant.file._replace(text=repaired), mutant.step)
    return "restored" if again and again[0].reading == mutant.step.reading else "flagged", step


def _around(file: File, original: StepResult) -> list[StepResult]:
    """Check this step of a changed file and, if it is unchecked, the other link that has the changed side."""
    outline = tasks.outline(file)
    assert isinstance(outline, Outline)
    near = [step.index for step in outline.steps if step.place.line == original.place.line]
    if not near:
        return []
    index = min(near, key=lambda index: abs(index - original.index))
    results = [_judged(outline.file, index)]
    steps = tasks.read_steps(file)
    change = len(os.path.commonprefix([file.text or "", file.path.read_text(encoding="utf-8")]))
    for other in (index - 1, index + 1) if results[0].verdict == "unchecked" else ():
        if 0 <= other < len(steps) and steps[other].math is steps[index].math:
            place = steps[other].math.locate(steps[other].left.span[0], steps[other].right.span[1])
            results += [_judged(outline.file, other)] if place.start <= change <= place.end else []
    return results


def _judged(file: File, index: int) -> StepResult:
    step = tasks.judge(file, index, Mode(proofs=False))
    return tasks.repair(file, step, Mode(proofs=False)) if step.verdict == "refuted" else step


def _bare(text: str) -> str:
    return re.sub(r"[\s{}]|\\,", "", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--per-file", type=int, default=6)
    parser.add_argument("--every", type=int, default=1, help="take only every nth file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the slips that were not restored")
    options = parser.parse_args()
    rng, chosen = random.Random(options.seed), list[Mutant]()
    for path, settings in list(find_notes(options.paths).items())[:: options.every]:
        file = File(path, settings)
        proved = [step for step in check_files([file], Mode(proofs=False)).steps if step.verdict == "proved"]
        chosen += mutants(file, proved, options.per_file, rng) if proved else ()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    answers = run_tasks(Task(outcome, (mutant,), SECONDS) for mutant in chosen)
    for mutant, answer in zip(chosen, answers, strict=True):
        result, step = ("missed", None) if isinstance(answer, Lost) else answer
        counts[mutant.kind][result] += 1
        if options.show and result in ("missed", "flagged"):
            print(f"{result} {mutant.kind} {mutant.step.place}\n  was {mutant.step.written}")
            print(
                f"  now {step.written}\n  got {step.repair.formula if step.repair else step.reason}"
                if step
                else ""
            )
    for kind, count in [*sorted(counts.items()), ("all", sum(counts.values(), Counter[str]()))]:
        if slips := count.total() - count["holds"]:
            flagged, restored = 1 - count["missed"] / slips, count["restored"] / slips
            print(f"{kind}: {slips} slips, {flagged:.0%} flagged, {restored:.0%} restored")


if __name__ == "__main__":
    main()
