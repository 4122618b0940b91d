"""What `report` prints: each claim that does not stand, by name, and a count by verdict."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import indent

from click import style
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from chalkproof.checking.results import VERDICTS, Run
from chalkproof.checking.terminal import findings
from chalkproof.course.loading import Course
from chalkproof.course.python import shown
from chalkproof.course.results import CheckResult
from chalkproof.reports.model import Entry


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Shown only on a terminal. It starts no thread, since workers are forked while it is up."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn()
    options = {"auto_refresh": False, "transient": True, "redirect_stdout": False, "redirect_stderr": False}
    with Progress(*columns, console=console, disable=not console.is_terminal, **options) as bar:  # type: ignore[arg-type]
        task = bar.add_task("Reading the course", total=None)
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total, refresh=True
        )


def render(course: Course, entries: list[Entry], steps: Run, each: bool) -> str:
    """With `each`, the claims that stand are listed too."""
    blocks = findings(steps)
    blocks += [_entry(course, entry) for entry in entries if each or not entry.stands]
    return "\n\n".join([*blocks, _summary(entries, steps)])


def _entry(course: Course, entry: Entry) -> str:
    state = entry.trouble or entry.verdict + ", as expected of an erratum" * entry.erratum
    headline = f"{shown(course.root / entry.place)}: {entry.id}: {state}"
    lines = [style(headline, fg="green" if entry.stands else "red", bold=True)]
    lines += [
        f"  {part.verdict}: {' '.join(part.statement.split())}" for part in entry.parts if not part.stands
    ]
    for result in entry.results:
        if result.complaint:
            lines.append(f"  {result.name} ({shown(course.root / result.place)}):")
            lines.append(indent(result.complaint, "    "))
        elif isinstance(result, CheckResult) and entry.stands:
            lines.append(f"  {result.name}: passed on {result.cases} cases")
    return "\n".join(lines)


def _summary(entries: list[Entry], steps: Run) -> str:
    claims = [entry for entry in entries if entry.page]
    counts = Counter(claim.kind for claim in claims)
    checks = [check for claim in claims for check in claim.cross_checks]
    errata = counts.pop("erratum", 0)
    fallen = [entry.id for entry in entries if not entry.stands]
    pieces = [_tally(counts, "claim")]
    if not claims:
        pieces += [_tally(Counter(step.verdict for step in steps.steps), "other step")]
    pieces += [f"{errata} {'erratum' if errata == 1 else 'errata'}"] if errata else []
    pieces += (
        [f"{sum(check.passed for check in checks)} of {len(checks)} cross-checks passed"] if checks else []
    )
    text = "; ".join(pieces) + (f"\nNot as expected: {', '.join(fallen)}" if fallen else "")
    text = style(text, fg="red" if fallen or steps.exit_status else "green", bold=True)
    return (
        text
        if claims
        else f"{text}\nTo give a section a verdict and a page, write `Claim:` before its formula."
    )


def _tally(counts: Counter[str], noun: str) -> str:
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    return f"{counts.total()} {noun}{'s' * (counts.total() != 1)}{': ' * bool(verdicts)}{verdicts}"
