"""Build terms, checking their shapes."""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce

from derive.terms import (
    INFINITY,
    MATRIX_PROPERTIES,
    ONE,
    SCALAR,
    ZERO,
    Num,
    Op,
    Shape,
    Span,
    Symbol,
    Term,
    Var,
)


class ShapeError(ValueError):
    """The operands of `operation` have shapes that cannot match."""

    def __init__(self, operation: str, operands: tuple[Term, ...], span: Span | None = None) -> None:
        super().__init__(operation, operands, span)
        self.operation, self.operands, self.span = operation, operands, span


ShapeRule = Callable[..., Shape | None]


def _same(*shapes: Shape) -> Shape | None:
    return shapes[0] if all(shape == shapes[0] for shape in shapes) else None


def _scalars(*shapes: Shape) -> Shape | None:
    return _same(SCALAR, *shapes)


def _same_to_scalar(*shapes: Shape) -> Shape | None:
    return SCALAR if _same(*shapes) else None


def _square(shape: Shape) -> Shape | None:
    return shape if shape.rows == shape.columns else None


def _square_to_scalar(shape: Shape) -> Shape | None:
    return SCALAR if _square(shape) else None


def _vector_to_scalar(shape: Shape) -> Shape | None:
    return SCALAR if ONE in shape else None


def _product(left: Shape, right: Shape) -> Shape | None:
    if SCALAR in (left, right):
        return right if left == SCALAR else left
    return Shape(left.rows, right.columns) if left.columns == right.rows else None


def _comparison(left: Shape, right: Shape) -> Shape | None:
    return SCALAR if left == right else None


def _covariance(left: Shape, right: Shape) -> Shape | None:
    return Shape(left.rows, right.rows) if left.columns == right.columns == ONE else None


def _cases(*shapes: Shape) -> Shape | None:
    return _same(*shapes[1::2], *shapes[len(shapes) // 2 * 2 :])


# Each acts on every entry. sign(0) is 0, and factorial takes a natural number.
ENTRYWISE = (
    *("exp", "log", "sqrt", "abs", "sign", "sin", "cos", "arctan"),
    *("floor", "ceil", "factorial", "gamma", "erf"),
)
# On matrices `ne` means that some entry differs, and the others hold at every entry.
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
MIRRORED = {"eq": "eq", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}  # with the sides exchanged
OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "le": "gt", "gt": "le"}  # of scalars
COMPARISONS = {name: getattr(operator, name) for name in RELATIONS}
MOMENTS = ("expect", "variance", "covariance")
CONNECTIVES = ("and", "or", "not", "implies", "iff")

SHAPE_RULES: dict[str, ShapeRule] = {
    "add": _same,  # any number of operands; a - b is add(a, neg(b))
    "neg": _same,
    "mul": _product,  # two operands: scaling if either is a scalar, else the matrix product
    "div": lambda top, bottom: top if bottom == SCALAR else None,
    "pow": lambda base, power: _square(base) if power == SCALAR else None,  # of a matrix: an integer power
    "hadamard": _same,
    "dot": _same_to_scalar,  # the sum of the products of matching entries
    "norm": _same_to_scalar,  # Euclidean, or Frobenius
    "norm1": _vector_to_scalar,
    "norm_inf": _vector_to_scalar,
    "transpose": lambda shape: Shape(shape.columns, shape.rows),
    "inverse": _square,
    "trace": _square_to_scalar,
    "det": _square_to_scalar,
    "diag": lambda shape: Shape(shape.rows, shape.rows) if shape.columns == ONE else None,
    "diagonal_of": lambda shape: Shape(shape.rows, ONE) if _square(shape) else None,
    "entry": lambda _, row, column: _scalars(row, column),  # of a vector: entry(x, i, 1)
    "row": lambda shape, _: Shape(ONE, shape.columns),
    "column": lambda shape, _: Shape(shape.rows, ONE),
    "binomial": _scalars,  # of integers, the upper one at least 0
    "max": _same,  # entrywise, of any number of operands
    "min": _same,
    "indicator": _scalars,  # 1 where the proposition holds, else 0
    "cases": _cases,  # condition, value, ... and perhaps a last value for otherwise; the first match wins
    "expect": _same,
    "variance": lambda shape: _covariance(shape, shape),
    "covariance": _covariance,
    "independent": lambda *_: SCALAR,  # of random Vars, mutually; one with no index stands for all members
    **dict.fromkeys(ENTRYWISE, _same),
    **dict.fromkeys(RELATIONS, _comparison),
    **dict.fromkeys(CONNECTIVES, _scalars),
    **dict.fromkeys(MATRIX_PROPERTIES, _square_to_scalar),
}


def op(name: str, *args: Term, span: Span | None = None) -> Op:
    shape = SHAPE_RULES[name](*(arg.shape for arg in args))
    if shape is None:
        raise ShapeError(name, args, span)
    return Op(name, args, shape, span=span)


def num(value: int | Fraction, span: Span | None = None) -> Num:
    return Num(Fraction(value), span=span)


def var(symbol: Symbol, *indices: Term) -> Var:
    return Var(symbol, indices)


def sub(left: Term, right: Term) -> Op:
    return op("add", left, op("neg", right))


def product(factors: Iterable[Term]) -> Term:
    return reduce(partial(op, "mul"), list(factors) or [ONE])


def identity(size: Term, span: Span | None = None) -> Op:
    return Op("identity", (), Shape(size, size), span=span)


def filled(value: Term, shape: Shape, span: Span | None = None) -> Op:
    """The matrix with the scalar `value` in every entry: a zero vector, a vector of ones."""
    return Op("filled", (value,), shape, span=span)


def zero_like(term: Term) -> Term:
    return ZERO if term.shape == SCALAR else filled(ZERO, term.shape)


def matrix(rows: list[list[Term]], span: Span | None = None) -> Op:
    """An explicit matrix of scalars, which the term holds row by row."""
    entries = tuple(entry for row in rows for entry in row)
    if any(len(row) != len(rows[0]) for row in rows) or any(entry.shape != SCALAR for entry in entries):
        raise ShapeError("matrix", entries, span)
    return Op("matrix", entries, Shape(num(len(rows)), num(len(rows[0]))), span=span)


def infinite_sign(term: Term | None) -> int:
    """1 or -1 for an infinity, and 0 for anything else."""
    if type(term) is Op and term.name == "neg":
        return -infinite_sign(term.args[0])
    return int(term == INFINITY)


TRUE = op("eq", ZERO, ZERO)
