"""Find the inner products among the sums, and state that squares are not negative, and Cauchy-Schwarz.

Recognising a square only suggests a vector. Each lemma is built afresh from the inner product.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations

from derive.prover.normal import matrices, powers, substitution, sums
from derive.prover.normal.binders import range_of, rename, rename_atom
from derive.prover.normal.context import Context
from derive.prover.normal.logic import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Step,
    all_of,
    at_least,
    equal,
    implies,
    relation,
)
from derive.prover.normal.polynomial import ONE, ZERO, Atom, Index, Monomial, Poly, add, multiply
from derive.prover.normal.queries import linear_in

MOST_VECTORS, MOST_PAIRS = 8, 10


@dataclass(frozen=True, slots=True)
class Vector:
    """p + inverse(M) d, by its typical entries. `dual` is 0 unless the space has a matrix M."""

    primal: Poly
    dual: Poly = ZERO

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.primal + other.primal, self.dual + other.dual)

    def __mul__(self, scale: Poly) -> "Vector":
        return Vector(self.primal * scale, self.dual * scale)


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


def _coefficient(poly: Poly, product: Poly) -> Poly:
    """The multiple of an inner product that the polynomial holds."""
    parts = linear_in(poly, product.atom) if product.atom and product.atom.kind == "sum" else None
    return parts[0] if parts else ZERO


def _completed_squares(space: Space, basis: list[Vector], products: dict, poly: Poly) -> Iterator[Vector]:
    """Read the polynomial as a quadratic form in the basis, and complete its squares one by one."""
    present = [(u, v) for (u, v), product in products.items() if product.atom in poly.atoms]
    basis = [u for u in basis if any(u in pair for pair in present)]
    form = {(u, v): _coefficient(poly, products[u, v]) / (1 if u == v else 2) for u in basis for v in basis}
    for _ in range(3):
        pivots = sorted((u for u in basis if form[u, u].terms), key=lambda u: len(form[u, u].key))
        if not pivots:
            return
        u, scale = pivots[0], form[pivots[0], pivots[0]]
        exact = len(scale.terms) == 1 and space.context.has(scale, NONZERO)
        inverse = powers.reciprocal(space.context, scale) if exact else ONE
        row = {v: form[u, v] * inverse for v in basis}
        if sum(bool(entry.terms) for entry in row.values()) > 1:
            yield sum((v * row[v] for v in basis), Vector(ZERO))
        form = {(v, w): form[v, w] * (ONE if exact else scale) - form[v, u] * row[w] for v, w in form}
        if any(len(entry.terms) > 8 for entry in form.values()):
            return


def inner_product_lemmas(
    context: Context, atoms: Sequence[Atom], polys: Sequence[Poly], places: Sequence[Poly], turn: int
) -> Iterator[Step]:
    known = set(atoms)
    roots = any(power.denominator != 1 for poly in polys for monomial in poly.terms for _, power in monomial)
    for space in Spaces(context, atoms).spaces.values():
        basis = list(space.vectors)[:MOST_VECTORS]
        centred = []
        if space.matrix is None:
            one = Vector(ONE)
            sizes = (Vector(powers.absolute(context, u.primal)) for u in basis if "abs" in "".join(known))
            for size in [
                size for size in sizes if size not in basis and space.inner(size, one).atom in known
            ]:
                basis.append(size)
                if space.weight == ONE:
                    yield Step(
                        "a sum of squares is at most the square of the sum",
                        at_least(space.inner(size, one) ** 2, space.inner(size, size)),
                    )
            summed = [u for u in basis if space.inner(u, one).atom in known]
            basis += [one] * bool(summed)
            if len(summed) > 1 and context.has(mass := space.inner(one, one), POSITIVE):
                centred = [
                    u + one * (-space.inner(u, one) * powers.reciprocal(context, mass)) for u in summed
                ]
        products = {(u, v): space.inner(u, v) for place, u in enumerate(basis) for v in basis[place:]}
        products |= {(v, u): product for (u, v), product in products.items()}
        combined = (vector for poly in polys for vector in _completed_squares(space, basis, products, poly))
        squares = {
            u: space.inner(u, u)
            for u in list(dict.fromkeys((*basis, *centred, *combined)))[: 2 * MOST_VECTORS]
        }
        for u, square in squares.items():
            yield Step("a square is not negative", relation(square, NONNEGATIVE))
            yield from _definiteness(space, u, square, places)
            yield from _vanishing(space, u, square, atoms)
        pairs = (
            [(u, v, space.inner(u, v)) for u, v in combinations(squares, 2)]
            if turn or len(squares) <= 2
            else []
        )
        small = len(basis) <= 3
        relevant = [
            p for p in pairs if known.issuperset(p[2].atoms) or (small and {p[0], p[1]} <= set(basis))
        ]
        lengths = {
            u: powers.trusted_power(context, square, Fraction(1, 2))
            for u, square in squares.items()
            if roots and pairs
        }
        wanted = {u for u, length in lengths.items() if _mentioned(length, polys)} if roots else set(centred)
        relevant.sort(key=lambda pair: (not wanted.issuperset(pair[:2]), len(pair[2].terms)))
        foremost = sum(wanted.issuperset(pair[:2]) for pair in relevant)
        for u, v, product in relevant[: min(MOST_PAIRS, foremost if foremost and turn == 1 else MOST_PAIRS)]:
            if roots:
                bound = lengths[u] * lengths[v]
                yield Step("Cauchy-Schwarz", all_of(at_least(bound, product), at_least(bound, -product)))
            else:
                yield Step("Cauchy-Schwarz", at_least(squares[u] * squares[v], product * product))


def _mentioned(length: Poly, polys: Sequence[Poly]) -> bool:
    rooted = {atom for poly in polys for monomial in poly.terms for atom, n in monomial if n.denominator != 1}
    return not rooted.isdisjoint(length.atoms)


def _vanishing(space: Space, u: Vector, square: Poly, atoms: Sequence[Atom]) -> Iterator[Step]:
    """If a vector's length is 0, so is every sum that has its entries as a factor."""
    context, entry = space.context, u.primal.atom
    if not (
        space.matrix is None and space.weight == ONE and len(space.indices) == 1 and entry and entry.head
    ):
        return
    (index,) = space.indices
    for total in (atom for atom in atoms if atom.kind == "sum" and entry.head in atom.free):
        indices, body = context.open(total)
        alike = (rename_atom(entry, {index: own}) for own in indices if range_of(own) == range_of(index))
        powers_of = dict(next(iter(body.terms)))
        if total != square.atom and any(powers_of.get(factor, 0) >= 1 for factor in alike):
            yield Step("only 0 has length 0", implies(equal(square, ZERO), equal(total.poly, ZERO)))


def _definiteness(space: Space, u: Vector, square: Poly, places: Sequence[Poly]) -> Iterator[Step]:
    context, entry = space.context, add((u.primal, u.dual))
    if space.matrix is None and space.weight == ONE:
        for place in places if len(space.indices) == 1 and len(entry.terms) > 1 else ():
            if substitution.within(context, {space.indices[0]: place}):
                term = substitution.instantiate(context, entry, {space.indices[0]: place})
                yield Step("a sum is at least one of its terms", at_least(square, term * term))
    elif any(atom.kind == "weight" for atom in space.weight.atoms):
        return  # outcomes are never counted, only weighed
    elif not (u.primal.terms and u.dual.terms) and context.has(
        space.weight if space.matrix is None else matrices.curvature(space.matrix), POSITIVE
    ):
        length = sums.summed(context, space.indices, entry * entry)
        yield Step("positive definiteness", implies(relation(length, POSITIVE), relation(square, POSITIVE)))
