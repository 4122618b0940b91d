"""What a search knows about its propositions before it draws anything."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from flint import fmpq

from derive.build import filled, op, var
from derive.evaluator.draws import LARGE, Hints
from derive.evaluator.matrices import entries_of
from derive.evaluator.points import Demand, Point, conjuncts
from derive.evaluator.recurrences import rules_among
from derive.evaluator.scalars import rational
from derive.terms import (
    MATRIX_PROPERTIES,
    ONE,
    REALS,
    SCALAR,
    ZERO,
    At,
    Bind,
    Derivative,
    Num,
    Op,
    Symbol,
    Term,
    Var,
)
from derive.walk import declaration_terms, free_symbols, subterms

MAX_CONSTANTS = 12


class Setting:
    """Hypotheses, perhaps with a `target` that should hold somewhere, and the symbols that they need."""

    def __init__(self, hypotheses: Sequence[Term], target: Term | None = None) -> None:
        statements = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
        self.hypotheses = list(map(Demand.of, statements))
        self.target = None if target is None else Demand.of(target, somewhere=True)
        self.demands = [*self.hypotheses, *([self.target] if self.target else [])]
        self.symbols = list(dict.fromkeys(symbol for demand in self.demands for symbol in demand.symbols))
        self.terms = [demand.statement for demand in self.demands]
        self.rules = rules_among(statements)
        self.helps = [Demand.of(help) for help in _helps(statements, self.symbols)]
        self.hints = Hints(
            sizes_among(self.symbols, self.terms),
            *_declared_by(statements),
            _constrained(self.hypotheses),
            frozenset(symbol for demand in self.hypotheses for symbol in demand.symbols),
            lambda: self.constants,
        )

    def movable(self, point: Point) -> list[Symbol]:
        """The symbols that a search may change: no size, no bound on one, and no large matrix."""
        fixed = free_symbols(*map(Var, self.hints.sizes))
        free = (symbol for symbol in self.symbols if symbol not in fixed)
        return [symbol for symbol in free if len(entries_of(point.values[symbol])) <= LARGE]

    @cached_property
    def mentions(self) -> dict[Symbol, list[Symbol]]:
        """The symbols that each declaration uses."""
        return {symbol: free_symbols(*declaration_terms(symbol)) for symbol in self.symbols}

    @cached_property
    def constants(self) -> list[fmpq]:
        """The numbers that the formulas mention, and their neighbours."""
        numbers = dict.fromkeys(
            rational(term.value) for term in subterms(*self.terms) if isinstance(term, Num)
        )
        chosen = sorted(numbers, key=fmpq.height_bits, reverse=True)[:MAX_CONSTANTS]
        return [near for x in chosen for near in (x, x, -x, x + 1, x - 1, x / 2)]


def sizes_among(symbols: Sequence[Symbol], terms: Sequence[Term]) -> dict[Symbol, int]:
    """The symbols that fix a shape or a range. One that is itself a size is at least 1."""
    ends: list[Term | None] = []
    bound = [term for term in subterms(*terms) if type(term) in (Bind, Op)]
    shapes = [term.symbol.shape if isinstance(term, Bind) else term.shape for term in bound]
    for symbol in symbols:
        shapes += [symbol.shape, *symbol.arguments]
        ends += [end for axis in symbol.ranges for end in axis]
    ends += [size for shape in shapes if shape is not SCALAR for size in shape if size is not ONE]
    sizes = dict.fromkeys(free_symbols(*(end for end in ends if end and type(end) not in (Num, Var))), 0)
    return sizes | {end.symbol: 1 for end in ends if isinstance(end, Var)}


def _declared_by(
    statements: list[Term],
) -> tuple[dict[Symbol, frozenset[Symbol]], dict[Symbol, frozenset[str]]]:
    """The random variables that should be independent, and the properties that matrices should have."""
    independent: dict[Symbol, frozenset[Symbol]] = {}
    properties: dict[Symbol, frozenset[str]] = {}
    for term in statements:
        while isinstance(term, Bind) or (isinstance(term, Op) and term.name == "implies"):
            term = term.body if isinstance(term, Bind) else term.args[1]
        match term:
            case Op("independent", args):
                named = [arg.symbol for arg in args if isinstance(arg, Var)]
                independent |= {one: independent.get(one, frozenset()).union(named) for one in named}
            case Op(name, (Var(symbol),)) if name in MATRIX_PROPERTIES:
                properties[symbol] = properties.get(symbol, frozenset()) | {name}
    return independent, properties


def _constrained(demands: list[Demand]) -> frozenset[Symbol]:
    everywhere = (
        d for d in demands if isinstance(d.statement, Bind) and not d.statement.symbol.domain.integer
    )
    return frozenset(symbol for demand in everywhere for symbol in demand.symbols)


def _helps(statements: list[Term], symbols: list[Symbol]) -> Iterator[Term]:
    """Conditions that are easy to solve for, and that bring a point close to a hard hypothesis."""
    for symbol in symbols:
        if symbol.smoothness and symbol.strong_convexity:
            yield op("le", symbol.strong_convexity, symbol.smoothness)
    for statement in statements:
        match statement:
            case Bind("forall", bound, Op("le" | "ge" | "lt" | "gt", sides)) if bound.domain == REALS:
                for fixed, moving in (sides, sides[::-1]):
                    yield from _stationary(bound, fixed, moving)
            case Op("eq", sides):
                for fixed, best in (sides, sides[::-1]):
                    if isinstance(best, Bind) and best.kind in ("min", "max") and best.symbol.domain == REALS:
                        yield from _stationary(best.symbol, fixed, best.body)


def _stationary(bound: Symbol, fixed: Term, moving: Term) -> Iterator[Term]:
    """Where f(x) bounds f(u) for all u, the gradient vanishes at x."""
    if moving.shape != SCALAR or bound in free_symbols(fixed):
        return
    places = [argument for argument in getattr(fixed, "arguments", ()) if argument.shape == bound.shape]
    own = free_symbols(moving)
    named = [
        s
        for s in free_symbols(fixed)
        if s not in own and s.shape == bound.shape and not (s.ranges or s.arguments)
    ]
    for place in (places or list(map(var, named)))[:1]:
        yield op("eq", At(Derivative(moving, var(bound)), bound, place), filled(ZERO, bound.shape))
