"""Findings as a linter prints them: place, headline, the source line with its fault underlined, and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from click import style

from chalkproof.checking.results import VERDICTS, Notice, Place, Run, StepResult
from derive.outcome import Line

COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
SOURCE_WIDTH = 110
NOTE_WIDTH = 2500
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")


def render(run: Run, verbose: bool = False) -> str:
    return "\n\n".join([*findings(run, verbose), summary(run)])


def findings(run: Run, verbose: bool = False) -> list[str]:
    """A block of text for each finding, or with `verbose` for every step, with its proof."""
    blocks = []
    for file in run.files:
        blocks += [_notice(notice) for notice in file.notices]
        blocks += [_step(step, verbose) for step in file.steps if verbose or step.is_finding]
    return blocks


def summary(run: Run) -> str:
    steps = run.steps
    counts = Counter(step.verdict for step in steps)
    text = f"{_counted(len(steps), 'step')} in {_counted(len(run.files), 'file')}"
    if steps:
        text += ": " + ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    remarks = {
        "expected as errata": sum(step.role == "erratum" and not step.fails for step in steps),
        "from a slip shown above": sum(step.fails and not step.is_finding for step in steps),
        "silenced": sum(step.silenced == "comment" for step in steps),
        "in the baseline": sum(step.silenced == "baseline" for step in steps),
    }
    if remarked := [f"{count} {remark}" for remark, count in remarks.items() if count]:
        text += f" ({', '.join(remarked)})"
    return style(text, fg="red" if run.exit_status else "green", bold=True)


def notes_on(step: StepResult) -> list[tuple[str, str]]:
    """What a reader needs to know about a verdict, as labels with their texts."""
    notes = [("read as", step.reading), ("taking", "; ".join(step.assumed)), ("evidence", step.evidence)]
    if example := step.counterexample:
        notes.append(
            ("counterexample", ", ".join(f"{name} = {value}" for name, value in example.values.items()))
        )
        notes += [("left side", example.left), ("right side", example.right)]
    if step.repair:
        notes.append(("proved repair", step.repair.formula))
    if step.same_slip_as:
        notes.append(("same slip as", str(step.same_slip_as)))
    notes += [("uses", "; ".join(step.used)), ("silenced by", step.silenced), ("help", step.hint)]
    return [(label, text) for label, text in notes if text]


def _step(step: StepResult, verbose: bool) -> str:
    colour = COLOURS[step.severity]
    margin = " " * len(str(step.place.line + 9))
    lines = [_headline(step.place, f"{step.severity}[{step.verdict}]", step.reason, colour)]
    marks = [(step.culprit or step.place, step.repair.description if step.repair else "")]
    if step.culprit and (step.culprit.path, step.culprit.line) != (step.place.path, step.place.line):
        marks.append((step.place, "this step fails"))
    for place, label in sorted(marks, key=lambda mark: mark[0].line):
        if place.path != step.place.path:
            lines.append(f"{margin} --> {_printable(str(place))}")
        lines += _excerpt(place, label, colour, len(margin))
    lines += [f"{margin} = {style(label, bold=True)}: {_flat(text)}" for label, text in notes_on(step)]
    if verbose and step.proof:
        lines += [f"{margin} = {style('proof', bold=True)}:", *_proof(step.proof, f"{margin}     ")]
    return "\n".join(lines)


def _notice(notice: Notice) -> str:
    colour = COLOURS[notice.severity]
    lines = [_headline(notice.place, notice.severity, notice.message, colour)]
    return "\n".join(lines + _excerpt(notice.place, "", colour, len(str(notice.place.line + 9))))


def _headline(place: Place, kind: str, message: str, colour: str) -> str:
    return (
        f"{style(_printable(str(place)), bold=True)}: {style(kind, fg=colour, bold=True)}: {_flat(message)}"
    )


def _excerpt(place: Place, label: str, colour: str, margin: int) -> list[str]:
    """The source line and its underline. Of a long line, the part around the underline."""
    if not place.source.strip():
        return []
    source, start = _printable(place.source.replace("\t", " ")), place.column - 1
    if len(source) > SOURCE_WIDTH:
        skipped = max(0, min(start - SOURCE_WIDTH // 3, len(source) - SOURCE_WIDTH))
        before, after = "..." * (skipped > 0), "..." * (skipped + SOURCE_WIDTH < len(source))
        source, start = (
            before + source[skipped : skipped + SOURCE_WIDTH] + after,
            start - skipped + len(before),
        )
    underline = "^" * max(1, min(place.width, len(source) - start))
    return [
        f"{place.line:>{margin}} | {source}",
        f"{'':{margin}} | {'':{start}}{style(f'{underline} {_flat(label)}'.rstrip(), fg=colour, bold=True)}",
    ]


def _proof(lines: Iterable[Line], indent: str) -> Iterator[str]:
    for line in lines:
        yield indent + _flat(f"{line.rule}: {line.formula}" if line.formula else line.rule)
        yield from _proof(line.because, indent + "  ")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _flat(text: str) -> str:
    flat = " ".join(text.split())
    return _printable(flat if len(flat) <= NOTE_WIDTH else f"{flat[:NOTE_WIDTH]} ...")


def _printable(text: str) -> str:
    """Notes are other people's text, and must not drive the terminal."""
    return CONTROL_CHARACTERS.sub("\ufffd", text)
