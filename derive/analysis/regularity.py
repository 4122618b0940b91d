"""Where a term is continuous, and where it is smooth, as a function of one symbol."""

from dataclasses import replace

from derive.analysis import is_limit
from derive.analysis.arithmetic import depends
from derive.build import TRUE, op, zero_like
from derive.terms import SCALAR, ZERO, At, Bind, Derivative, Num, Op, Symbol, Term, Var
from derive.walk import children

SMOOTH_EVERYWHERE = frozenset(
    ("add", "neg", "mul", "hadamard", "dot", "transpose", "trace", "det", "diag", "diagonal_of")
    + ("matrix", "filled", "exp", "sin", "cos", "arctan", "erf")
)
SMOOTH_WHERE_DEFINED = frozenset(("div", "log", "inverse", "gamma"))
KINKED = frozenset(("abs", "norm", "norm1", "norm_inf", "max", "min"))
PARTS = frozenset(("entry", "row", "column"))
CONTINUOUS = SMOOTH_EVERYWHERE | SMOOTH_WHERE_DEFINED | KINKED | PARTS | {"sqrt", "pow"}
NEVER = op("ne", ZERO, ZERO)


def is_whole(term: Term) -> bool:
    """Is this plainly an integer?"""
    match term:
        case Num(value):
            return value.denominator == 1
        case Var(symbol):
            return symbol.domain.integer
        case Op("add" | "neg" | "mul", args):
            return all(map(is_whole, args))
    return False


def interior(node: Op, fixed_exponent: bool) -> Term:
    """A condition under which a continuous operation is defined all around its operands' values."""
    first = node.args[0]
    if node.name in ("log", "sqrt", "gamma"):
        return op("gt", first, zero_like(first))
    if node.name == "div":
        return op("ne", node.args[1], ZERO)
    if node.name == "inverse":
        return op("invertible", first)
    if node.name != "pow":
        return TRUE
    exponent = node.args[1]
    if not (fixed_exponent and is_whole(exponent)):
        return op("gt", first, ZERO) if first.shape == SCALAR else NEVER
    if isinstance(exponent, Num) and exponent.value >= 0:
        return TRUE
    nonzero = op("ne", first, ZERO) if first.shape == SCALAR else op("invertible", first)
    return op("or", op("ge", exponent, ZERO), nonzero)


def regular_where(term: Term, x: Symbol, order: int) -> list[Term]:
    """Conditions for `order` continuous derivatives by x. Order 0 asks for continuity where it is defined."""
    if not depends(term, x):
        return []

    def inside(*parts: Term, more: int = 0) -> list[Term]:
        return [condition for part in parts for condition in regular_where(part, x, order + more)]

    match term:
        case Var(symbol) if symbol is x:
            return [NEVER] if any(depends(index, x) for index in term.indices) else []
        case Var(symbol, indices, arguments) if not any(depends(index, x) for index in indices):
            return inside(*arguments) if arguments and order <= _known_order(symbol) else [NEVER]
        case Op("pow", (Op("norm", (vector,)), Num(value))) if value == 2:
            return inside(vector)
        case Op(name, args) if name in CONTINUOUS:
            return [*inside(*args), *(c for c in [_own_condition(term, x, order)] if c != TRUE)]
        case Bind("sum" | "product", body=body) if not is_limit(term):
            if not any(depends(part, x) for part in children(term)[:-1]):
                return [replace(term, kind="forall", body=condition) for condition in inside(body)]
        case Derivative(body):
            return inside(body, more=1)
        case At(body, symbol, value):
            by_symbol = regular_where(body, symbol, max(order, 1))
            return [*inside(value), *(At(c, symbol, value) for c in (*inside(body), *by_symbol))]
    return [NEVER]


def _known_order(function: Symbol) -> float:
    """How often a declared function is continuously differentiable."""
    if "smooth" in function.properties and function.smoothness is None:
        return float("inf")
    return 1 if function.properties & {"smooth", "convex"} else -1


def _own_condition(node: Op, x: Symbol, order: int) -> Term:
    if node.name in PARTS:
        return NEVER if any(depends(index, x) for index in node.args[1:]) else TRUE
    moving_exponent = node.name == "pow" and depends(node.args[1], x)
    if order == 0 and not moving_exponent:
        return TRUE
    if node.name in KINKED:
        away_from_zero = node.name == "norm" or node.name == "abs" and node.shape == SCALAR
        return op("ne", node.args[0], zero_like(node.args[0])) if away_from_zero else NEVER
    return interior(node, not moving_exponent)
