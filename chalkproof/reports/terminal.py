"""What `report` prints: each claim that does not stand, by name, and a count by verdict."""

from collections import Counter
from textwrap import indent

from click import style

from chalkproof.checking.places import shown
from chalkproof.checking.results import VERDICTS, Run
from chalkproof.checking.terminal import findings
from chalkproof.course.loading import Course
from chalkproof.course.results import CheckResult
from chalkproof.reports.model import Entry
from chalkproof.terminal import counted, printable, tally

HOW_TO_CLAIM = "To give a section a verdict and a page, write `Claim:` before its formula."


def render(course: Course, entries: list[Entry], steps: Run, each: bool) -> str:
    """With `each`, the claims that stand are listed too."""
    blocks = findings(steps)
    blocks += [_entry(course, entry) for entry in entries if each or not entry.stands]
    return "\n\n".join([*blocks, _summary(entries, steps)])


def _entry(course: Course, entry: Entry) -> str:
    state = entry.trouble or entry.verdict + ", as expected of an erratum" * entry.erratum
    headline = printable(f"{shown(course.root / entry.place)}: {entry.id}: {state}")
    lines = [style(headline, fg="green" if entry.stands else "red", bold=True)]
    for part in entry.parts:
        if not part.stands:
            lines.append(printable(f"  {part.verdict}: {' '.join(part.statement.split())}"))
    for result in entry.results:
        if result.complaint:
            lines.append(f"  {result.name} ({shown(course.root / result.place)}):")
            lines.append(indent(result.complaint, "    "))
        elif isinstance(result, CheckResult) and entry.stands:
            lines.append(f"  {result.name}: passed on {counted(result.cases, 'case')}")
    return "\n".join(lines)


def _summary(entries: list[Entry], steps: Run) -> str:
    claims = [entry for entry in entries if entry.page]
    counts = Counter(claim.kind for claim in claims)
    errata = counts.pop("erratum", 0)
    pieces = [_counts(counts, "claim")]
    if not claims:
        pieces.append(_counts(Counter(step.verdict for step in steps.steps), "other step"))
    if errata:
        pieces.append(counted(errata, "erratum", "errata"))
    if checks := [check.passed for claim in claims for check in claim.cross_checks]:
        pieces.append(f"{sum(checks)} of {counted(len(checks), 'cross-check')} passed")
    text = "; ".join(pieces)
    if fallen := [entry.id for entry in entries if not entry.stands]:
        text += f"\nNot as expected: {printable(', '.join(fallen))}"
    text = style(text, fg="red" if fallen or steps.exit_status else "green", bold=True)
    return text if claims else f"{text}\n{HOW_TO_CLAIM}"


def _counts(counts: Counter[str], noun: str) -> str:
    return counted(counts.total(), noun) + tally(counts, VERDICTS)
