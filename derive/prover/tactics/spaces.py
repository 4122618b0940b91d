"""Find the inner products among the sums. Recognising a square only suggests a vector, and proves nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations

from derive.prover.normal import matrices, sums
from derive.prover.normal.binders import range_of, rename
from derive.prover.normal.context import Context
from derive.prover.normal.logic import NONNEGATIVE, POSITIVE
from derive.prover.normal.polynomial import ONE, ZERO, Atom, Index, Monomial, Poly, multiply


@dataclass(frozen=True, slots=True)
class Vector:
    """p + inverse(M) d, by its typical entries. `dual` is 0 unless the space has a matrix M."""

    primal: Poly
    dual: Poly = ZERO

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.primal + other.primal, self.dual + other.dual)

    def __mul__(self, scale: Poly) -> "Vector":
        return Vector(self.primal * scale, self.dual * scale)


ONES = Vector(ONE)


@dataclass(slots=True)
class Space:
    """The inner product sum(weight u v) over `indices`, or u'Mv for a symmetric semidefinite `matrix`."""

    context: Context
    indices: list[Index]
    weight: Poly = ONE
    matrix: Poly | None = None
    vectors: dict[Vector, None] = field(default_factory=dict)

    def inner(self, u: Vector, v: Vector) -> Poly:
        question = (u, v, self.weight, self.matrix, *self.indices)
        return self.context.remembered(question, lambda: self._inner(u, v))

    def _inner(self, u: Vector, v: Vector) -> Poly:
        context, whole = self.context, self.matrix
        if whole is None:
            return sums.summed(context, self.indices, self.weight * u.primal * v.primal)
        (row,) = self.indices
        column = context.index(*range_of(row))
        body = (
            u.primal
            * rename(v.primal, {row: column})
            * matrices.untabled(context, whole).at(row.poly, column.poly)
        )
        if u.dual.terms and v.dual.terms:
            body += (
                u.dual
                * rename(v.dual, {row: column})
                * matrices.inverse(context, whole, row.poly, column.poly)
            )
        mixed = u.primal * v.dual + u.dual * v.primal
        return sums.summed(context, [row, column], body) + sums.summed(context, [row], mixed)


def _pieces(context: Context, factors: Monomial, inner: list[Index]) -> list[Poly]:
    """The factors in connected groups, each summed over its own indices and repeated by its power."""
    product = sums.summed(context, inner, Poly({factors: 1}))
    if len(product.terms) != 1:
        return [product]
    pieces = []
    for atom, power in next(iter(product.terms)):
        half = Poly({((atom, Fraction(power) / 2 if power % 2 else power // 2),): 1})
        odd = power % 2 == 1
        pieces += [atom.poly] * odd + [Poly({((atom, power // 2),): 1}) if odd else half] * 2 * (power != 1)
    return pieces if all(isinstance(power, int) for _, power in next(iter(product.terms))) else [product]


class Spaces:
    def __init__(self, context: Context, atoms: Sequence[Atom]) -> None:
        self.context = context
        self.spaces: dict[tuple, Space] = {}
        for atom in atoms:
            if atom.kind == "sum" and len(atom.bound) <= 7:
                self._read_square(atom)

    def _named(self, indices: Sequence[Index]) -> list[Index]:
        context, ranges = self.context, enumerate(map(range_of, indices))
        return [context.remembered((Space, k, ends), partial(context.index, *ends)) for k, ends in ranges]

    def _read_square(self, atom: Atom) -> None:
        context = self.context
        indices, body = context.open(atom)
        (factors,) = body.terms
        for item in factors:
            if item[1] == 1 and matrices.form_sign(context, item[0]) in (POSITIVE, NONNEGATIVE):
                self._read_form(item[0], indices, tuple(other for other in factors if other != item))
        for cut in (*combinations(indices, 1), *(combinations(indices, 2) if len(indices) <= 3 else ())):
            named = self._named(cut)
            (renamed,) = rename(body, dict(zip(cut, named, strict=True))).terms
            pieces = _pieces(context, renamed, [index for index in indices if index not in cut])
            root = multiply(piece ** (pieces.count(piece) // 2) for piece in dict.fromkeys(pieces))
            weight = multiply(piece for piece in dict.fromkeys(pieces) if pieces.count(piece) % 2)
            if root != ONE and context.has(weight, NONNEGATIVE):
                space = self.spaces.setdefault((*named, weight), Space(context, named, weight))
                space.vectors[Vector(root)] = None

    def _read_form(self, entry: Atom, indices: list[Index], others: Monomial) -> None:
        context = self.context
        row, column = (place.atom for place in entry.args[-2:])
        if not (
            isinstance(row, Index)
            and isinstance(column, Index)
            and row != column
            and {row, column} <= set(indices)
        ):
            return
        size = entry.head.size if entry.head else matrices.untabled(context, entry.args[0]).rows
        if range_of(row) != (ONE, size) or range_of(column) != (ONE, size):
            return
        if any(not arg.free.isdisjoint(indices) for arg in entry.args[:-2]):
            return
        rest = sums.summed(
            context, [index for index in indices if index not in (row, column)], Poly({others: 1})
        )
        (named,) = self._named([row])
        for monomial in list(rest.terms)[:1]:
            half = Poly(
                {tuple(item for item in monomial if row in item[0].free and column not in item[0].free): 1}
            )
            half = rename(half, {row: named})
            whole = entry.args[0]
            if entry.head:
                whole = matrices.table(context, matrices.declared_matrix(entry.head, *entry.args[:-2]))
            space = self.spaces.setdefault((named, whole), Space(context, [named], matrix=whole))
            space.vectors[Vector(half) if entry.head else Vector(ZERO, half)] = None
