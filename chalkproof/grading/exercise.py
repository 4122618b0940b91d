"""An exercise: a contract, inputs that reach its edges, and the claims that a solution obeys."""

import inspect
import pkgutil
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from chalkproof.grading.answers import Reader

Data = dict[str, Any]
"""One input: numbers, strings and NumPy arrays, by name."""

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Rule:
    """A function that asks for inputs, facts and results by the names of its parameters."""

    function: Callable[..., Any]
    parameters: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", tuple(inspect.signature(self.function).parameters))

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def statement(self) -> str:
        """The docstring on one line, which is what students read."""
        return " ".join((self.function.__doc__ or self.name.replace("_", " ")).split())

    def __call__(self, look_up: Callable[[str], Any]) -> Any:
        return self.function(*map(look_up, self.parameters))


@dataclass(frozen=True, eq=False)
class Property(Rule):
    """What a claim requires of every correct solution."""

    claim: str
    weight: float = 1


@dataclass(eq=False)
class Exercise:
    """A function for students to write.

    signature: as students see it, such as `"margin(X, y, w, b)"`.
    contract: what it must return, and for which inputs.
    inputs: a Hypothesis strategy of dicts, or several, which then get equal shares of `cases`.
    returns: a name and a reader (`number`, `integer`, `boolean`, `array(...)`) for each result.
    reference: a correct solution, or its name as `"module:function"`. It must pass every property.
    examples: edges of the contract, which are tried under every seed.
    call: `call(function, ...)` takes the inputs by name, builds any callbacks, and returns the
        result. Its source is run beside the student's code, so `np` is its only global.
    patience: a factor on the limits of time, for a contract that allows a slow method.
    """

    signature: str
    _: KW_ONLY
    contract: str
    inputs: "SearchStrategy[Data] | Sequence[SearchStrategy[Data]]"
    returns: "Mapping[str, Reader]"
    reference: Callable[..., Any] | str
    examples: Sequence[Data] = ()
    call: Callable[..., Any] | None = None
    cases: int = 30
    points: float = 1
    patience: float = 1
    name: str = field(init=False)
    parameters: tuple[str, ...] = field(init=False)
    properties: list[Property] = field(init=False, default_factory=list)
    facts: dict[str, Rule] = field(init=False, default_factory=dict)
    misconceptions: list[Rule] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        match = re.fullmatch(r"(\w+)\(([\w, ]*)\)", self.signature)
        if match is None:
            raise ValueError(f"signature={self.signature!r} should look like 'margin(X, y, w, b)'")
        self.name = match[1]
        self.parameters = tuple(re.findall(r"\w+", match[2]))
        self.contract = inspect.cleandoc(self.contract)
        if shared := [name for name in self.returns if name in self.parameters]:
            raise ValueError(f"{shared[0]!r} names both an argument and a result of {self.name}")

    def property(self, claim: str, weight: float = 1) -> Callable[[Function], Function]:
        """Register a check of the claim with this id. It fails by an assertion or by returning False."""

        def register(function: Function) -> Function:
            self.properties.append(Property(function, claim, weight))
            return function

        return register

    def fact(self, function: Function) -> Function:
        """Register a value that follows from the input alone, and is computed once for the class."""
        self.facts[function.__name__] = Rule(function)
        return function

    def misconception(self, function: Function) -> Function:
        """Register a test of whether a result is what a known mistake gives. Its docstring is the hint."""
        self.misconceptions.append(Rule(function))
        return function

    def solution(self) -> Callable[..., Any]:
        """The reference implementation."""
        return pkgutil.resolve_name(self.reference) if isinstance(self.reference, str) else self.reference
