"""Findings as a linter prints them: place, headline, the source line with its fault underlined, and notes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from click import style

from chalkproof.checking.proofs import condensed
from chalkproof.checking.results import VERDICTS, FileResult, Notice, Place, Run, StepResult
from chalkproof.terminal import counted, printable, tally
from derive.outcome import Line

COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
SOURCE_WIDTH = 110
NOTE_WIDTH = 2500


def render(run: Run, verbose: bool = False) -> str:
    return "\n\n".join([*findings(run, verbose), summary(run)])


def findings(run: Run, verbose: bool = False) -> list[str]:
    """A block of text for each finding, or with `verbose` for every step, with its proof."""
    return [
        _notice(each) if isinstance(each, Notice) else _step(each, verbose)
        for file in run.files
        for each in _in_reading_order(file)
        if isinstance(each, Notice) or verbose or each.is_finding
    ]


def _in_reading_order(file: FileResult) -> list[Notice | StepResult]:
    rank = {source: number for number, source in enumerate(file.sources)}
    found: list[Notice | StepResult] = [*file.notices, *file.steps]
    return sorted(found, key=lambda each: (rank.get(each.place.path, 0), each.place.line, each.place.column))


def summary(run: Run) -> str:
    steps = run.steps
    unusable = sum(any(notice.unusable for notice in file.notices) for file in run.files)
    text = f"{counted(len(steps), 'step')} in {counted(len(run.files) - unusable, 'file')}"
    text += tally(Counter(step.verdict for step in steps), VERDICTS)
    remarks = {
        "expected as errata": sum(step.role == "erratum" and not step.fails for step in steps),
        "from a slip shown above": sum(step.fails and not step.is_finding for step in steps),
        "silenced": sum(step.silenced == "comment" for step in steps),
        "in the baseline": sum(step.silenced == "baseline" for step in steps),
    }
    if remarked := [f"{count} {remark}" for remark, count in remarks.items() if count]:
        text += f" ({', '.join(remarked)})"
    if unusable:
        text += f"; {counted(unusable, 'file')} could not be read"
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
            lines.append(f"{margin} --> {printable(str(place))}")
        lines += _excerpt(place, label, colour, len(margin))
    lines += [f"{margin} = {style(label, bold=True)}: {_flat(text)}" for label, text in notes_on(step)]
    if verbose and step.proof:
        lines += [
            f"{margin} = {style('proof', bold=True)}:",
            *_proof(condensed(step.proof), f"{margin}     "),
        ]
    return "\n".join(lines)


def _notice(notice: Notice) -> str:
    colour = COLOURS[notice.severity]
    lines = [_headline(notice.place, notice.severity, notice.message, colour)]
    return "\n".join(lines + _excerpt(notice.place, "", colour, len(str(notice.place.line + 9))))


def _headline(place: Place, kind: str, message: str, colour: str) -> str:
    """Jupyter shows no line of a notebook's JSON, so the cell is named too."""
    where, cell = style(printable(str(place)), bold=True), f" (in cell {place.cell})" if place.cell else ""
    return f"{where}: {style(kind, fg=colour, bold=True)}: {_flat(message)}{cell}"


def _excerpt(place: Place, label: str, colour: str, margin: int) -> list[str]:
    """The source line and its underline. Of a long line, the part around the underline."""
    if not place.source.strip():
        return []
    source, start = printable(place.source), place.column - 1
    if len(source) > SOURCE_WIDTH:
        skipped = max(0, min(start - SOURCE_WIDTH // 3, len(source) - SOURCE_WIDTH))
        before, after = "..." * (skipped > 0), "..." * (skipped + SOURCE_WIDTH < len(source))
        source, start = (
            before + source[skipped : skipped + SOURCE_WIDTH] + after,
            start - skipped + len(before),
        )
    indent, underline = _width(source[:start]), "^" * max(1, _width(source[start : start + place.width]))
    marked = style(f"{underline} {_flat(label)}".rstrip(), fg=colour, bold=True)
    return [
        f"{place.line:>{margin}} | {source}",
        f"{'':{margin}} | {'':{indent}}{marked}",
    ]


def _proof(lines: Iterable[Line], indent: str) -> Iterator[str]:
    for line in lines:
        yield indent + _flat(f"{line.rule}: {line.formula}" if line.formula else line.rule)
        yield from _proof(line.because, indent + "  ")


def _flat(text: str) -> str:
    flat = " ".join(text.split())
    return printable(flat if len(flat) <= NOTE_WIDTH else f"{flat[:NOTE_WIDTH]} ...")


def _width(text: str) -> int:
    """In the columns of a terminal, where a character may take two, or none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
