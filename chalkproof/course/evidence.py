"""The decorators with which a course's Python attaches evidence to a claim of its notes.

Each turns a function into a plain record, which is found by looking at the module: nothing is registered.
The function's docstring is Markdown, and is shown on the claim's page.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy
    from matplotlib.figure import Figure

    from chalkproof.course.note import Note

Result = TypeVar("Result")


class Certificate:
    """Whether a statement holds, why (in Markdown), and the exact values with which a reader can confirm it.

    Values are integers, fractions, SymPy numbers, text, or lists and matrices of them. A float is refused.
    """

    def __init__(self, holds: bool, because: str, /, **values: object) -> None:
        self.holds, self.because, self.values = bool(holds), because, values


@dataclass(frozen=True, eq=False)
class Evidence:
    illustrates: ClassVar[bool] = False  # If so, it gives no verdict and does not make its section a claim.
    passed: ClassVar[tuple[str, ...]] = ("note",)

    claim: str
    function: Callable[..., Any]

    def __post_init__(self) -> None:
        if not inspect.isfunction(inspect.unwrap(self.function)):
            raise TypeError("evidence is a function with one decorator; write another for a second claim")
        drawn = getattr(self, "strategies", {})
        try:
            inspect.signature(self.function, follow_wrapped=False).bind(*self.passed, **drawn)
        except TypeError:
            raise TypeError(
                f"the function must be declared as `{self.name}({', '.join([*self.passed, *drawn])})`"
            ) from None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""


@dataclass(frozen=True, eq=False)
class CrossCheck(Evidence):
    strategies: Mapping[str, SearchStrategy[Any]] = field(default_factory=dict)
    cases: int = 100
    part: str = ""


@dataclass(frozen=True, eq=False)
class Exact(Evidence):
    erratum: bool = False


@dataclass(frozen=True, eq=False)
class Instances(Evidence):
    part: str = ""


@dataclass(frozen=True, eq=False)
class Drawing(Evidence):
    illustrates = True
    passed = ("note", "fig")


@dataclass(frozen=True, eq=False)
class Computed(Evidence, Generic[Result]):
    """Calling it gives what the function returned, which is computed once."""

    illustrates = True
    passed = ()

    @cached_property
    def _result(self) -> Result:
        return self.function()

    def __call__(self) -> Result:
        return self._result


def cross_check(
    claim: str, /, *, cases: int = 100, part: str = "", **strategies: SearchStrategy[Any]
) -> Callable[[Callable[..., None]], CrossCheck]:
    """Call `function(note, **drawn)` on `cases` inputs from the strategies. It fails by an AssertionError.

    `part` states a part of the claim that nothing else supports, which makes the claim at best `tested`.
    """
    _require_id(claim, "cross_check")
    return lambda function: CrossCheck(claim, function, strategies, cases, part)


def exact(claim: str, /, *, erratum: bool = False) -> Callable[[Callable[[Note], Certificate]], Exact]:
    """Settle the finite statement in the docstring: `function(note)` proves or refutes it by a certificate.

    With `erratum`, the statement is as a slide printed it, and is expected not to hold.
    """
    _require_id(claim, "exact")
    return lambda function: Exact(claim, function, erratum)


def instances(claim: str, /, *, part: str = "") -> Callable[[Callable[[Note], Any]], Instances]:
    """Settle instances of a general statement exactly: `function(note)` yields a certificate for each.

    They can test the statement or refute it, and never prove it. `part` is as for `cross_check`.
    """
    _require_id(claim, "instances")
    return lambda function: Instances(claim, function, part)


def derivation(claim: str, /) -> Callable[[Callable[[], Result]], Computed[Result]]:
    """Show on the claim's page the `derive` derivation, or the tuple of them, that `function()` returns."""
    _require_id(claim, "derivation")
    return lambda function: Computed(claim, function)


def figure(claim: str, /) -> Callable[[Callable[[Note, Figure], None]], Drawing]:
    """Show on the claim's page what `function(note, figure)` draws. The docstring is the caption."""
    _require_id(claim, "figure")
    return lambda function: Drawing(claim, function)


def _require_id(claim: object, decorator: str) -> None:
    if not isinstance(claim, str):
        raise TypeError(f'@{decorator} takes the id of a claim, as in @{decorator}("newton-step")')
