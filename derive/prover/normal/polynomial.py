"""Polynomials with rational coefficients and exponents over atoms.

Every atom has a value everywhere: outside its domain, `log` or `pow` is just some unknown number. Two
invariants make cancelling safe. An atom with a negative exponent is not 0, and one with a fractional exponent
is not negative, for all values in range of the indices that it mentions.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from derive.prover.normal.rationals import Rational, quotient, tidy
from derive.terms import Symbol

Monomial = tuple[tuple["Atom", Rational], ...]

NOTHING: frozenset[str] = frozenset()
MOST_PRODUCTS = 200_000
LONGEST_ATOM = 100_000
LARGEST_POWER = 5_000


class GaveUp(Exception):
    """The statement is beyond the prover's rules or its budget. This says nothing of its truth."""


class Head(str):
    """A declared name. Its text is a key that is unique within one problem."""

    symbol: Symbol
    integer = False
    symmetric = False
    diagonal = False
    values: tuple[Fraction, ...] = ()
    low: Poly | None = None
    high: Poly | None = None
    low_open = False
    high_open = False
    definite = ""  # "positive_definite", "positive_semidefinite" or neither
    invertible = False
    orthogonal = False
    size: Poly | None = None  # of a square matrix
    smooth = False
    differentiable = False
    random = False
    sample_space = False
    is_size = False  # of some vector, matrix or family
    family = 0  # how many of an entry's arguments pick the member


class Atom(str):
    """An indivisible factor. It is its own structural key, so it compares and hashes at the speed of text.

    A binder lists a low and a high limit for each name in `bound`, and then its body.
    """

    kind: str
    args: tuple[Poly, ...] = ()
    head: Head | None = None
    bound: tuple[Index, ...] = ()
    free: frozenset[str] = frozenset()
    height = 0
    poly: Poly
    reduction: tuple[int, Poly] | None = None  # (n, p) where this atom to the n is p
    inside: tuple[Atom, ...] = ()  # the atoms of its arguments, at every depth

    @cached_property
    def renamed(self) -> dict[tuple[tuple[Index, Index], ...], Atom]:
        """What `rename_atom` has made of it."""
        return {}

    @cached_property
    def outline(self) -> str:
        """The key without the names of indices."""
        if self.kind == "index":
            return "#"
        return f"{self.head or self.kind}({','.join(sorted(arg.outline for arg in self.args))})"


class Index(Atom):
    """A variable that carries its range. It is an integer unless an integral or a limit binds it."""

    kind = "index"
    low: Poly | None = None
    high: Poly | None = None
    integer = True
    letter = ""  # how the author writes it


def new_index(key: str, low: Poly | None = None, high: Poly | None = None) -> Index:
    index = Index(key)
    index.low, index.high, index.free = low, high, frozenset((index,))
    index.poly = Poly({((index, 1),): 1})
    return index


def make_atom(kind: str, *args: Poly, head: Head | None = None, bound: tuple[Index, ...] = ()) -> Atom:
    """Build an atom as it stands, putting only interchangeable arguments in order."""
    if (head.symmetric if head else kind == "symmetric_inverse") and args[-1].key < args[-2].key:
        args = (*args[:-2], args[-1], args[-2])
    elif kind in ("abs", "zero") and args[0].leading < 0:
        args = (-args[0],)
    atom = Atom(f"{head or kind}{''.join(bound)}({','.join([arg.key for arg in args])})")
    if len(atom) > LONGEST_ATOM:
        raise GaveUp("an expression grew too large")
    atom.kind, atom.args, atom.head, atom.bound = kind, args, head, bound
    free = frozenset((head,) if head else ()).union(*[arg.free for arg in args])
    atom.free = free.difference(bound) if bound else free
    atom.inside = tuple({one: None for arg in args for inner in arg.atoms for one in (inner, *inner.inside)})
    atom.height = max([inner.height for inner in atom.inside], default=0) + bool(bound)
    atom.poly = Poly({((atom, 1),): 1})
    atom.reduction = _reduction(atom)
    return atom


def _reduction(atom: Atom) -> tuple[int, Poly] | None:
    match atom.kind:
        case "group":
            return 1, atom.args[0]
        case "abs":
            return 2, atom.args[0] * atom.args[0]
        case "zero" | "positive":
            return 2, atom.poly
        case "alternating":
            return 2, ONE
        case "sin":
            return 2, ONE - make_atom("cos", *atom.args).poly ** 2
        case "entry" if atom.head and len(atom.head.values) == 2:
            first, second = atom.head.values
            return 2, atom.poly * (first + second) - first * second
    return None


class Poly:
    """An immutable sum of monomials. It memoises by hand because `cached_property` takes a lock."""

    __slots__ = ("terms", "_key", "_hash", "_atoms", "_free")

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        self._key: str | None = None
        self._hash: int | None = None
        self._atoms: tuple[Atom, ...] | None = None
        self._free: frozenset[str] | None = None

    @property
    def key(self) -> str:
        if self._key is None:
            parts = [
                f"{weight}" + "".join([f"*{atom}" if n == 1 else f"*{atom}^{n}" for atom, n in monomial])
                for monomial, weight in self.terms.items()
            ]
            self._key = "+".join(sorted(parts))
        return self._key

    @property
    def outline(self) -> str:
        return "+".join(sorted(map(monomial_outline, self.terms)))

    @property
    def atoms(self) -> tuple[Atom, ...]:
        if self._atoms is None:
            self._atoms = tuple({atom: None for monomial in self.terms for atom, _ in monomial})
        return self._atoms

    @property
    def free(self) -> frozenset[str]:
        """The indices and heads that the value depends on."""
        if self._free is None:
            atoms = self.atoms
            self._free = atoms[0].free if len(atoms) == 1 else NOTHING.union(*[atom.free for atom in atoms])
        return self._free

    @property
    def height(self) -> int:
        return max([atom.height for atom in self.atoms], default=0)

    @property
    def leading(self) -> Rational:
        """The coefficient of a term chosen, as far as can be, without regard to the names of indices."""
        if len(self.terms) < 2:
            return sum(self.terms.values())
        return self.terms[max(self.terms, key=lambda monomial: (monomial_outline(monomial), monomial))]

    @property
    def number(self) -> Rational | None:
        """The value, if this is a constant."""
        if not self.terms:
            return 0
        return self.terms.get(()) if len(self.terms) == 1 else None

    @property
    def offset(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom, if this is nothing more."""
        if len(self.terms) == 1:
            ((monomial, weight),) = self.terms.items()
            if weight == 1 and len(monomial) == 1 and monomial[0][1] == 1:
                return monomial[0][0]
        return None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __repr__(self) -> str:
        return self.key or "0"

    def __add__(self, other: Poly | Rational) -> Poly:
        terms = dict(self.terms)
        for monomial, weight in other.terms.items() if isinstance(other, Poly) else [((), other)]:
            if total := terms.get(monomial, 0) + weight:
                terms[monomial] = total
            else:
                terms.pop(monomial, None)
        return Poly(terms)

    def __neg__(self) -> Poly:
        return Poly({monomial: -weight for monomial, weight in self.terms.items()})

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __truediv__(self, divisor: Rational) -> Poly:
        return self * quotient(1, divisor)

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly({monomial: tidy(weight * other) for monomial, weight in self.terms.items() if other})
        if self is ONE or other is ONE:
            return other if self is ONE else self
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS:
            raise GaveUp("an expression grew too large")
        terms: dict[Monomial, Rational] = {}
        for left, left_weight in self.terms.items():
            for right, right_weight in other.terms.items():
                weight = left_weight * right_weight
                if left and right:
                    for monomial, part in product((*left, *right)).terms.items():
                        terms[monomial] = terms.get(monomial, 0) + weight * part
                else:
                    terms[left or right] = terms.get(left or right, 0) + weight
        return Poly({monomial: weight for monomial, weight in terms.items() if weight})

    def __pow__(self, power: int) -> Poly:
        if power > LARGEST_POWER:
            raise GaveUp("a power is too large")
        if power < 2:
            return self if power else ONE
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half


def monomial_outline(monomial: Monomial) -> str:
    return "*".join(sorted(f"{atom.outline}^{power}" for atom, power in monomial))


def constant(value: Rational) -> Poly:
    return Poly({(): tidy(value)} if value else {})


ZERO, ONE = constant(0), constant(1)


def add(parts: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Rational] = {}
    for part in parts:
        for monomial, weight in part.terms.items():
            terms[monomial] = terms.get(monomial, 0) + weight
    return Poly({monomial: weight for monomial, weight in terms.items() if weight})


def multiply(parts: Iterable[Poly]) -> Poly:
    result = ONE
    for part in parts:
        result = result * part
    return result


def product(factors: Iterable[tuple[Atom, Rational]]) -> Poly:
    """Multiply powers of atoms, applying each atom's reduction."""
    powers: dict[Atom, Rational] = {}
    for atom, power in factors:
        powers[atom] = tidy(powers[atom] + power) if atom in powers else power
    reduced = ONE
    for atom, power in powers.items():
        if atom.reduction is None:
            continue
        period, value = atom.reduction
        times = int(power // period)
        if times > 0 or (times < 0 and value.number):
            powers[atom] = tidy(power - times * period)
            reduced = reduced * (value**times if times > 0 else constant(Fraction(value.offset) ** times))
    return Poly({tuple(sorted(item for item in powers.items() if item[1])): 1}) * reduced
