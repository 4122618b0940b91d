"""Whether a goal asks more derivatives of a function than its declaration grants.

The prover takes a differentiable function to have all its derivatives, so its proofs are vetted here.
"""

from collections.abc import Iterator, Mapping
from math import inf

from derive.terms import Apply, At, Bind, Derivative, Symbol, Term, Var
from derive.walk import children, free_symbols

# For each symbol, the derivatives and limits around a place that make it vary, each by its depth and kind.
Movers = Mapping[Symbol, frozenset[tuple[int, bool]]]
WORDS = {
    1.5: "continuously differentiable",
    2: "twice differentiable",
    2.5: "twice continuously differentiable",
}


def lacking_derivatives(goal: Term) -> str:
    """What a declaration would have to say, or nothing if each says enough."""
    for function in free_symbols(goal):
        if 0 < function.regularity < inf:
            asked = max(_asked(goal, function, {}, 0), default=0)
            is_convex = "convex" in function.properties or function.smoothness is not None
            if asked > max(function.regularity, 1.5 * is_convex):  # such a gradient is continuous
                return f"${function.name}$ is {WORDS.get(asked, 'smooth')}"
    return ""


def _asked(term: Term, function: Symbol, movers: Movers, depth: int) -> Iterator[float]:
    """The regularity that each call of the function needs."""

    def moving(*parts: Term) -> frozenset[tuple[int, bool]]:
        return frozenset(mover for symbol in free_symbols(*parts) for mover in movers.get(symbol, ()))

    def inside(body: Term, changed: Movers) -> Iterator[float]:
        return _asked(body, function, {**movers, **changed}, depth + 1)

    if function not in free_symbols(term):
        return
    body: Term | None = None
    match term:
        case Var(symbol, _, arguments) if symbol is function:
            kinds = [is_derivative for _, is_derivative in moving(*arguments)]
            yield sum(kinds) + 0.5 * (not all(kinds))
        case Derivative(body, Var(symbol)):
            yield from inside(body, {symbol: movers.get(symbol, frozenset()) | {(depth, True)}})
        case Bind(_, symbol, body) if term.kind in ("limit", "integral"):
            yield from inside(body, {symbol: frozenset({(depth, False)})})
        case At(body, symbol, value):
            yield from inside(body, {symbol: moving(value)})
        case Apply(definition, _, arguments):
            passed = dict(zip(definition.parameters, map(moving, arguments), strict=True))
            yield from inside(definition.body, passed)
    for child in children(term):
        if child is not body:
            yield from inside(child, {})
