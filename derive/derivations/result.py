"""What a derivation gives back."""

from dataclasses import dataclass
from typing import Any

from derive.outcome import Line


class DerivationError(ValueError):
    """The input is not of the kind that a derivation handles, or the prover did not confirm a step."""


@dataclass(frozen=True, slots=True, repr=False)
class Derivation:
    """`result` is a SymPy expression, or a tuple of relations. It holds where the `conditions` do.

    `lines` are the steps in order, each with the prover's confirmation under it.
    """

    title: str
    result: Any
    conditions: tuple[Any, ...]
    lines: tuple[Line, ...]

    def __repr__(self) -> str:
        provided = f", provided {' and '.join(map(str, self.conditions))}" if self.conditions else ""
        return f"{self.title}: {self.result}{provided}"

    def _repr_markdown_(self) -> str:
        steps = (
            f"{number}. {line.rule[:1].upper()}{line.rule[1:]}: $\\displaystyle {line.formula}$"
            for number, line in enumerate(self.lines, 1)
        )
        return "\n".join([f"**{self.title}**", "", *steps])
