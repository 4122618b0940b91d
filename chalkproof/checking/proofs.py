"""A proof as it is shown: no formula twice in a row, and the goal in the author's own notation."""

from dataclasses import replace

from chalkproof.checking.results import StepResult
from derive.outcome import Line


def proof_of(step: StepResult) -> tuple[Line, ...]:
    return tuple(
        replace(line, formula=step.written) if line.formula == step.reading else line
        for line in condensed(step.proof)
    )


def condensed(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    return tuple(_absorb_restatement(replace(line, because=condensed(line.because))) for line in lines)


def _absorb_restatement(line: Line) -> Line:
    """A line that is reached from givens by one that says the same takes over that one's rule and reasons.

    After a case or a supposition the same formula says less, so it stays.
    """
    if not (line.formula and line.because):
        return line
    *before, last = line.because
    if last.formula != line.formula or any(other.rule != "given" for other in before):
        return line
    return Line(f"{line.rule}; {last.rule}", line.formula, (*before, *last.because))
