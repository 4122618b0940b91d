"""Write a polynomial as a product, over a common denominator."""

from fractions import Fraction
from math import gcd, lcm

from flint import fmpq, fmpq_mpoly_ctx

from derive.prover.normal.polynomial import ONE, Atom, Poly, add, product
from derive.prover.normal.rationals import Rational, tidy

Factors = list[tuple[Poly, Rational]]
MOST_TERMS, HIGHEST_DEGREE = 300, 64


def denominator(poly: Poly) -> dict[Atom, Rational]:
    """The least powers that clear every negative exponent. Their product is not 0."""
    powers: dict[Atom, Rational] = {}
    for monomial in poly.terms:
        for atom, power in monomial:
            if power < 0 and -power > powers.get(atom, 0):
                powers[atom] = -power
    return powers


def scaled(poly: Poly, powers: dict[Atom, Rational]) -> Poly:
    """Multiply by powers of atoms, letting them cancel before any is expanded."""
    if not powers:
        return poly
    return add(product((*monomial, *powers.items())) * weight for monomial, weight in poly.terms.items())


def numerator(poly: Poly) -> Poly:
    """A polynomial with no denominator that is 0 exactly where this one is."""
    while powers := denominator(poly):
        poly = scaled(poly, powers)
    return poly


def primitive(poly: Poly) -> tuple[Rational, Poly]:
    """(c, q) with poly = c q, where q has coprime whole coefficients and a positive leading one."""
    weights = poly.terms.values()
    size = Fraction(gcd(*(w.numerator for w in weights)), lcm(*(w.denominator for w in weights)))
    content = tidy(size if poly.leading > 0 else -size)
    return content, poly / content


def factorise(poly: Poly) -> tuple[Rational, Factors]:
    """(c, [(base, power), ...]). A base with a fractional power is not negative, as with atoms."""
    powers: dict[Poly, Rational] = {}
    weight = _collect(poly, 1, powers)
    return weight, [(base, tidy(power)) for base, power in powers.items() if power]


def _collect(poly: Poly, times: int, powers: dict[Poly, Rational]) -> Rational:
    if not poly.terms:
        return 0
    rows = [dict(monomial) for monomial in poly.terms]
    common = {atom: least for atom in poly.atoms if (least := min(row.get(atom, 0) for row in rows))}
    weight: Rational = 1
    if common:
        for atom, power in common.items():
            if atom.kind == "group" and power.denominator == 1:
                weight *= _collect(atom.args[0], int(power) * times, powers)
            else:
                base = atom.args[0] if atom.kind == "group" else atom.poly
                powers[base] = powers.get(base, 0) + power * times
        return weight * _collect(
            scaled(poly, {atom: -power for atom, power in common.items()}), times, powers
        )
    content, parts = _irreducible(poly)
    for part, power in parts:
        size, base = primitive(part)
        content *= size**power
        if base != ONE:
            powers[base] = powers.get(base, 0) + power * times
    return tidy(Fraction(content) ** times)


def _irreducible(poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    rows = [dict(monomial) for monomial in poly.terms]
    lone = (len(row) == 1 and sum(atom in other for other in rows) == 1 and power == 1
            for row in rows for atom, power in row.items())  # fmt: skip
    if len(rows) == 1 or len(rows) > MOST_TERMS or any(lone):
        return 1, [(poly, 1)]
    atoms = poly.atoms
    roots = [lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in atoms]
    degrees = [tuple(int(row.get(a, 0) * root) for a, root in zip(atoms, roots, strict=True)) for row in rows]
    if max(map(max, degrees)) > HIGHEST_DEGREE:
        return 1, [(poly, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
    weights = (fmpq(weight.numerator, weight.denominator) for weight in poly.terms.values())
    content, parts = ring.from_dict(dict(zip(degrees, weights, strict=True))).factor()

    def term(degree: tuple[int, ...], weight: fmpq) -> Poly:
        exponents = (tidy(Fraction(int(power), root)) for power, root in zip(degree, roots, strict=True))
        return product(zip(atoms, exponents, strict=True)) * _rational(weight)

    return _rational(content), [(add(term(*item) for item in part.terms()), int(n)) for part, n in parts]


def _rational(value: fmpq) -> Rational:
    return tidy(Fraction(int(value.p), int(value.q)))
