"""State that squares are not negative, and Cauchy-Schwarz, each built afresh from an inner product."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from derive.prover.normal import matrices, powers, substitution, sums
from derive.prover.normal.binders import range_of, rename_atom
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
from derive.prover.normal.polynomial import ONE, ZERO, Atom, Poly
from derive.prover.normal.queries import linear_in
from derive.prover.tactics.spaces import ONES, Space, Spaces, Vector

MOST_VECTORS, MOST_PAIRS = 8, 10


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
    for space in Spaces(context, atoms).spaces.values():
        basis, centred = list(space.vectors)[:MOST_VECTORS], []
        if space.matrix is None:
            sizes = _absolute_values(space, basis, known)
            for size in sizes if space.weight == ONE else ():
                bound = at_least(space.inner(size, ONES) ** 2, space.inner(size, size))
                yield Step("a sum of squares is at most the square of the sum", bound)
            summed = [u for u in (*basis, *sizes) if space.inner(u, ONES).atom in known]
            basis, centred = basis + sizes + [ONES] * bool(summed), _centred(space, summed)
        products = {(u, v): space.inner(u, v) for place, u in enumerate(basis) for v in basis[place:]}
        products |= {(v, u): product for (u, v), product in products.items()}
        combined = (vector for poly in polys for vector in _completed_squares(space, basis, products, poly))
        vectors = list(dict.fromkeys((*basis, *centred, *combined)))[: 2 * MOST_VECTORS]
        for u in vectors:
            yield Step("a square is not negative", relation(space.inner(u, u), NONNEGATIVE))
            yield from _definiteness(space, u, places)
            yield from _vanishing(space, u, atoms)
        pairs = [
            (u, v)
            for u, v in (combinations(vectors, 2) if turn or len(vectors) <= 2 else ())
            if known.issuperset(space.inner(u, v).atoms) or (len(basis) <= 3 and {u, v} <= set(basis))
        ]
        yield from _cauchy_schwarz(space, pairs, polys, centred, sparing=turn == 1)


def _absolute_values(space: Space, basis: list[Vector], known: set[Atom]) -> list[Vector]:
    """The vectors of absolute values whose sums, which are 1-norms, occur."""
    sizes = (Vector(powers.absolute(space.context, u.primal)) for u in basis if "abs" in "".join(known))
    return [size for size in sizes if size not in basis and space.inner(size, ONES).atom in known]


def _centred(space: Space, vectors: list[Vector]) -> list[Vector]:
    """Each vector less its mean, if there are several: their products are covariances."""
    if len(vectors) > 1 and space.context.has(mass := space.inner(ONES, ONES), POSITIVE):
        return [u + ONES * (-space.inner(u, ONES) * powers.reciprocal(space.context, mass)) for u in vectors]
    return []


def _cauchy_schwarz(
    space: Space,
    pairs: list[tuple[Vector, Vector]],
    polys: Sequence[Poly],
    centred: list[Vector],
    sparing: bool,
) -> Iterator[Step]:
    """With lengths if the problem has roots, and else with squares. The pairs that it mentions come first."""
    roots = any(power.denominator != 1 for poly in polys for monomial in poly.terms for _, power in monomial)
    squares = {u: space.inner(u, u) for pair in pairs for u in pair}
    lengths = {u: powers.trusted_power(space.context, squares[u], Fraction(1, 2)) for u in squares if roots}
    wanted = {u for u, length in lengths.items() if _mentioned(length, polys)} if roots else set(centred)
    pairs = sorted(pairs, key=lambda pair: (not wanted.issuperset(pair), len(space.inner(*pair).terms)))
    foremost = sum(map(wanted.issuperset, pairs))
    for u, v in pairs[: min(MOST_PAIRS, foremost if foremost and sparing else MOST_PAIRS)]:
        product = space.inner(u, v)
        if roots:
            bound = lengths[u] * lengths[v]
            yield Step("Cauchy-Schwarz", all_of(at_least(bound, product), at_least(bound, -product)))
        else:
            yield Step("Cauchy-Schwarz", at_least(squares[u] * squares[v], product * product))


def _mentioned(length: Poly, polys: Sequence[Poly]) -> bool:
    rooted = {atom for poly in polys for monomial in poly.terms for atom, n in monomial if n.denominator != 1}
    return not rooted.isdisjoint(length.atoms)


def _vanishing(space: Space, u: Vector, atoms: Sequence[Atom]) -> Iterator[Step]:
    """If a vector's length is 0, so is every sum that has its entries as a factor."""
    context, entry, square = space.context, u.primal.atom, space.inner(u, u)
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


def _definiteness(space: Space, u: Vector, places: Sequence[Poly]) -> Iterator[Step]:
    context, entry, square = space.context, u.primal + u.dual, space.inner(u, u)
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
