"""Immutable typed terms: what the reader builds, and all that the prover and the evaluator share.

Every term is a matrix. A scalar is 1 x 1, a vector N x 1 and a row 1 x N. A proposition is a term too, of
scalar shape. Entries count from 1. Nothing is simplified on construction, so `x / x` keeps its division.

Binding is by environment: `Bind`, `At` and `Apply` give a symbol a value while their body is read, and a
definition that mentions the symbol sees that value. Symbols are equal only if identical, so a bound index
that is a fresh symbol is never captured. Build `Op` with `derive.build`, which checks shapes.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Term:
    """`span` holds offsets into the text that the term was read from. It takes no part in equality."""

    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    @property
    def shape(self) -> Shape:
        return SCALAR


class Shape(NamedTuple):
    """Two sizes agree when their terms are equal. A size is at least 1."""

    rows: Term
    columns: Term


@dataclass(frozen=True, slots=True)
class Num(Term):
    value: Fraction


ZERO, ONE = Num(Fraction(0)), Num(Fraction(1))
SCALAR = Shape(ONE, ONE)


@dataclass(frozen=True, slots=True)
class Const(Term):
    """`infinity` and its negation stand only as the limit of a `Bind`, or as the value claimed for one."""

    name: Literal["pi", "e", "infinity"]


INFINITY = Const("infinity")


@dataclass(frozen=True, slots=True)
class Domain:
    """The values of each entry of a symbol: the listed ones, or else an interval of reals or integers."""

    integer: bool = False
    low: Term | None = None
    high: Term | None = None
    low_open: bool = False
    high_open: bool = False
    values: tuple[Fraction, ...] = ()


REALS = Domain()
NATURALS = Domain(integer=True, low=ZERO)
SIZES = Domain(integer=True, low=ONE)


class Range(NamedTuple):
    """The integers that index a family, ends included. A sequence has no `high`."""

    low: Term
    high: Term | None


@dataclass(frozen=True, slots=True, eq=False)
class Symbol:
    """A declared name: one value, a family of them (`ranges`), or a function (`arguments`).

    `name` is LaTeX, and `index_style` says where the author writes a family's indices. A family `x_i` has
    the name `x`. `properties` holds names from `MATRIX_PROPERTIES` or, for a function, `smooth` and `convex`
    (which includes differentiable). A function is total, and `shape` and `domain` describe its value.
    Its `regularity`, if that is stated, counts its derivatives, and a half more if the last is continuous.
    A `random` symbol is a random variable with all moments finite.
    """

    name: str
    shape: Shape = SCALAR
    domain: Domain = REALS
    ranges: tuple[Range, ...] = ()
    arguments: tuple[Shape, ...] = ()
    properties: frozenset[str] = frozenset()
    smoothness: Term | None = None
    strong_convexity: Term | None = None
    random: bool = False
    index_style: Literal["subscript", "superscript"] = "subscript"
    regularity: float = 0


SYMMETRIC = frozenset({"symmetric", "positive_definite", "positive_semidefinite", "diagonal"})
MATRIX_PROPERTIES = (
    "symmetric",
    "invertible",
    "positive_definite",
    "positive_semidefinite",
    "orthogonal",
    "diagonal",
)


@dataclass(frozen=True, slots=True)
class Var(Term):
    """A symbol with one index for each of its ranges and, for a function, its arguments.

    It is undefined where an index is outside its range.
    """

    symbol: Symbol
    indices: tuple[Term, ...] = ()
    arguments: tuple[Term, ...] = ()

    @property
    def shape(self) -> Shape:
        return self.symbol.shape


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """A name for a formula. `indices` and `parameters` are the symbols that a use of the name binds."""

    name: str
    body: Term
    indices: tuple[Symbol, ...] = ()
    parameters: tuple[Symbol, ...] = ()
    index_style: Literal["subscript", "superscript"] = "subscript"


@dataclass(frozen=True, slots=True)
class Apply(Term):
    """A use of a definition. It is undefined where an index is outside the domain of its symbol."""

    definition: Definition
    indices: tuple[Term, ...] = ()
    arguments: tuple[Term, ...] = ()

    @property
    def shape(self) -> Shape:
        return self.definition.body.shape


@dataclass(frozen=True, slots=True)
class Op(Term):
    """An operation, relation or connective. `derive.build.SHAPE_RULES` lists them."""

    name: str
    args: tuple[Term, ...]
    result: Shape = SCALAR

    @property
    def shape(self) -> Shape:
        return self.result


BindKind = Literal[
    "sum", "product", "min", "max", "argmin", "argmax", "integral", "limit", "forall", "exists"
]


@dataclass(frozen=True, slots=True)
class Bind(Term):
    """`symbol` runs from `low` to `high`, where `where` holds, or over its whole domain if they are absent.

    A sum or product always has both limits, and a series has `high` infinite. An integral with neither is an
    antiderivative. A limit tends to `high`, along the integers if the symbol is an integer. A `forall` asks
    nothing at a value for which its body uses an index out of range.
    """

    kind: BindKind
    symbol: Symbol
    body: Term
    low: Term | None = None
    high: Term | None = None
    where: Term | None = None

    @property
    def shape(self) -> Shape:
        return self.symbol.shape if self.kind in ("argmin", "argmax") else self.body.shape


@dataclass(frozen=True, slots=True)
class Tabulate(Term):
    """The matrix whose entry at (`row`, `column`) is the scalar `body`."""

    row: Symbol
    column: Symbol
    body: Term
    result: Shape

    @property
    def shape(self) -> Shape:
        return self.result


@dataclass(frozen=True, slots=True)
class Derivative(Term):
    """The derivative of `body` by a symbol or one member of a family, at that variable's present value.

    Of a scalar it has the variable's shape, and by a scalar the body's. Of a vector by a vector it is the
    Jacobian, with a row for each entry of the body, so a Hessian is a derivative of a derivative. The entries
    of a matrix vary freely, whatever its properties. The derivative by one entry is an entry of this term.
    """

    body: Term
    variable: Var

    @property
    def shape(self) -> Shape:
        of, by = self.body.shape, self.variable.shape
        return by if of == SCALAR else of if by == SCALAR else Shape(of.rows, by.rows)


@dataclass(frozen=True, slots=True)
class At(Term):
    """`body` with `symbol` set to `value`: the gradient of f at p is At(Derivative(f(u), u), u, p)."""

    body: Term
    symbol: Symbol
    value: Term

    @property
    def shape(self) -> Shape:
        return self.body.shape
