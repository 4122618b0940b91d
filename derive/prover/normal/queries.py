"""Questions about the form of a polynomial, which need no facts."""

from __future__ import annotations

from collections.abc import Iterable

from derive.prover.normal.polynomial import ONE, Atom, Index, Monomial, Poly
from derive.prover.normal.rationals import Rational


def linear_in(poly: Poly, atom: Atom) -> tuple[Poly, Poly] | None:
    """(a, b) with poly = a * atom + b, where the atom is a factor in neither."""
    slope: dict[Monomial, Rational] = {}
    rest: dict[Monomial, Rational] = {}
    for monomial, weight in poly.terms.items():
        others = tuple(item for item in monomial if item[0] != atom)
        if len(others) == len(monomial):
            rest[monomial] = weight
        elif (atom, 1) in monomial:
            slope[others] = weight
        else:
            return None
    return Poly(slope), Poly(rest)


def solve_index(poly: Poly, index: Atom, value: Poly) -> Poly | None:
    """The value of `index` at which poly = value, if poly is plus or minus the index and a shift."""
    slope = poly.terms.get(((index, 1),))
    if slope not in (1, -1):
        return None
    shift = poly - index.poly * slope
    return None if index.free <= shift.free else (value - shift) * slope


def is_integer(poly: Poly) -> bool:
    return all(
        weight.denominator == 1
        and all(power.denominator == 1 and power > 0 and _whole(atom) for atom, power in monomial)
        for monomial, weight in poly.terms.items()
    )


def _whole(atom: Atom) -> bool:
    if isinstance(atom, Index):
        return atom.integer
    if atom.head:
        return atom.head.integer and (atom.kind == "entry" or atom.args[-1] == ONE)
    if atom.kind in ("abs", "sum", "binomial"):
        return all(map(is_integer, atom.args))
    return atom.kind in ("zero", "positive", "alternating", "floor")


def is_sample_space(size: Poly | None) -> bool:
    """Whether an index that runs up to this size stands for an outcome."""
    return bool(size and size.atom and size.atom.head and size.atom.head.sample_space)


def all_atoms(poly: Poly) -> Iterable[Atom]:
    """The atoms at every depth. Those inside a binder may mention its bound names."""
    return [one for atom in poly.atoms for one in (atom, *atom.inside)]
