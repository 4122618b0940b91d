"""What the pages say about a step and about a set of values, in Markdown."""

import re

from chalkproof.checking.results import Repair, StepResult
from derive.outcome import Counterexample

CONNECTIVE = re.compile(r"\\(iff|implies)\b")


def finding(step: StepResult, with_repair: bool = True) -> str:
    """Why a step is not proved, or nothing if it is."""
    if step.verdict == "proved":
        return ""
    if step.counterexample:
        said = _counterexample(step.counterexample, with_sides=not CONNECTIVE.search(step.reading))
    elif step.needs:
        said = f"**Needs:** {' and '.join(f'${need}$' for need in step.needs)}."
    else:
        said = step.reason[:1].upper() + step.reason[1:].rstrip(".") + "."
    return f"{said}\n\n{_repair(step.repair)}" if step.repair and with_repair else said


def equations(values: dict[str, str]) -> str:
    return ", ".join(f"${_typeset(name)} = {_typeset(value)}$" for name, value in values.items())


def _counterexample(example: Counterexample, with_sides: bool) -> str:
    said = f"**Counterexample:** {equations(example.values) or 'the statement has no variables'}."
    if with_sides and example.left and example.right:
        said += (
            f" The left side is ${_typeset(example.left)}$ and the right side is ${_typeset(example.right)}$."
        )
    return said


def _typeset(value: str) -> str:
    """The evaluator writes values for a terminal."""
    return value.replace("->", r"\mapsto ").replace("...", r"\dots ")


def _repair(repair: Repair) -> str:
    """Shown as source, since it is in the author's macros and is what the author would type."""
    description = re.sub(r"\S*\\\S+", r"`\g<0>`", repair.description)
    return f"**A repair that was proved:** {description}: `` {' '.join(repair.formula.split())} ``"
