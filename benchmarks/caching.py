"""`check` and `report` a second time, against their own first run."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CHALKPROOF, ROOT, Row, run
from benchmarks.identities import as_notes, identities

COLD = "our own cold run"


def rows(folder: Path, seed: int) -> Iterator[Row]:
    course = folder / "course"
    course.mkdir()
    for notes in sorted((ROOT / "proofs").glob("*/notes.md")):
        (course / f"{notes.parent.name}.md").write_text(notes.read_text())
    edited = course / "descent.md"
    yield _edit_and_check("the built-in course's notes", course, edited, folder / "cache of all", seed, 10)
    yield _edit_and_check("one file", edited, edited, folder / "cache of one", seed + 1, 0)

    command = CHALKPROOF, "report", "--out", folder / "reports"
    env = {"CHALKPROOF_CACHE_DIR": str(folder / "cache of reports")}
    cold, warm = run(*command, env=env), run(*command, env=env, repeats=3)
    yield Row("`report` again, with nothing changed", warm.seconds, COLD, cold.seconds, 10)


def _edit_and_check(name: str, target: Path, edited: Path, cache: Path, seed: int, goal: float) -> Row:
    """Each run after the first finds one formula that no run has seen."""
    original, times = edited.read_text(), []
    for pair in identities(4, seed):
        edited.write_text(f"{original}\n# Edited\n\n{as_notes([pair])}")
        times.append(run(CHALKPROOF, "check", target, env={"CHALKPROOF_CACHE_DIR": str(cache)}).seconds)
    edited.write_text(original)
    return Row(f"`check` of {name}, after one formula is edited", min(times[1:]), COLD, times[0], goal)
