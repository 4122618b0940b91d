"""Differentiate a polynomial by one entry of a stand-in variable, of which nothing is assumed."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from derive.prover.normal import functions, matrices, powers, sums
from derive.prover.normal.context import Context
from derive.prover.normal.logic import NONZERO, POSITIVE, Prop, relation
from derive.prover.normal.polynomial import (
    ONE,
    ZERO,
    Atom,
    GaveUp,
    Head,
    Index,
    Poly,
    add,
    constant,
    make_atom,
    multiply,
    product,
)
from derive.prover.normal.queries import is_integer, is_sample_space

# The slope of each function of one variable, given the atom and its argument.
SLOPES: dict[str, Callable[[Context, Poly, Poly], Poly]] = {
    "exp": lambda context, value, x: value,
    "log": lambda context, value, x: powers.reciprocal(context, x),
    "group": lambda context, value, x: ONE,
    "abs": lambda context, value, x: value * powers.reciprocal(context, x),
    "zero": lambda context, value, x: ZERO,
    "positive": lambda context, value, x: ZERO,
    "sin": lambda context, value, x: make_atom("cos", x).poly,
    "cos": lambda context, value, x: -make_atom("sin", x).poly,
    "arctan": lambda context, value, x: powers.trusted_power(context, x * x + 1, -1),
    "erf": lambda context, value, x: (
        powers.exp(context, -x * x) * product([(functions.PI, Fraction(-1, 2))]) * 2
    ),
}
KINKED_AT_ZERO = ("abs", "zero", "positive")


class Differentiation:
    """`conditions` collects what makes each rule valid, and `rough` the functions not known to be smooth."""

    def __init__(self, context: Context, variable: Head, place: tuple[Poly, ...]) -> None:
        self.context, self.variable, self.place = context, variable, place
        self.conditions: list[Prop] = []
        self.rough: list[Head] = []
        self.done: dict[Atom, Poly] = {}
        self.outcomes: list[Index] = []  # of the means that the derivative has gone into

    def __call__(self, poly: Poly) -> Poly:
        parts = []
        for monomial, weight in poly.terms.items():
            for atom, power in monomial:
                if self.variable not in atom.free:
                    continue
                if atom not in self.done:
                    self.done[atom] = self._of_atom(atom)
                if power.denominator != 1:
                    self.conditions.append(
                        relation(atom.args[0] if atom.kind == "group" else atom.poly, POSITIVE)
                    )
                if power.denominator != 1 and 0 < power < 1:  # the base is not known to be positive yet
                    rest = Poly({tuple(item for item in monomial if item[0] != atom): 1})
                    base = atom.args[0] if atom.kind == "group" else atom.poly
                    lowered = rest * powers.power(self.context, base, constant(power - 1))
                else:
                    lowered = product((*monomial, (atom, -1)))
                parts.append(lowered * self.done[atom] * (weight * power))
        self.context.spend(len(parts))
        return add(parts)

    def _of_atom(self, atom: Atom) -> Poly:
        context, args = self.context, atom.args
        if atom.kind in SLOPES:
            if atom.kind in KINKED_AT_ZERO:
                if not atom.free.isdisjoint(self.outcomes):  # with a density, E 1[X > t] has a slope
                    raise GaveUp("a mean of kinks is not differentiated")
                self.conditions.append(relation(args[0], NONZERO))
            return SLOPES[atom.kind](context, atom.poly, args[0]) * self(args[0])
        match atom.kind:
            case "entry" if atom.head == self.variable:
                return multiply(matrices.delta(context, a, b) for a, b in zip(args, self.place, strict=True))
            case "call":
                return self._chain_rule(atom)
            case "pow":
                return self._of_power(atom)
            case "sum" if all(self.variable not in end.free for end in args[:-1]):
                indices, body = context.open(atom)
                self.outcomes += [index for index in indices if is_sample_space(index.high)]
                return sums.summed(context, indices, self(body))
            case "product":
                indices, body = context.open(atom)
                self.conditions.append(relation(body, NONZERO))
                return atom.poly * sums.summed(
                    context, indices, self(body) * powers.reciprocal(context, body)
                )
            case "det":
                self.conditions.append(relation(atom.poly, NONZERO))
                return atom.poly * self._through(
                    args[0], lambda i, j: matrices.inverse(context, args[0], j, i)
                )
            case "inverse" | "symmetric_inverse":
                matrix, row, column = args
                return -self._through(
                    matrix,
                    lambda i, j: (
                        matrices.inverse(context, matrix, row, i)
                        * matrices.inverse(context, matrix, j, column)
                    ),
                )
        raise GaveUp(f"no rule differentiates a {atom.kind}")

    def _through(self, argument: Poly, slope: matrices.Entries) -> Poly:
        matrix = matrices.untabled(self.context, argument)
        return matrices.sum_over(
            self.context, matrix.rows, matrix.columns, lambda i, j: slope(i, j) * self(matrix.at(i, j))
        )

    def _of_power(self, atom: Atom) -> Poly:
        base, exponent = atom.args
        if not is_integer(exponent):
            self.conditions.append(relation(base, POSITIVE))
        by_base = exponent * powers.power(self.context, base, exponent - 1) * self(base)
        if self.variable not in exponent.free:
            return by_base
        return by_base + atom.poly * powers.log(self.context, base) * self(exponent)

    def _chain_rule(self, call: Atom) -> Poly:
        """A call's last argument is the product of the places by which it has been differentiated."""
        head, (*args, slots) = call.head, call.args
        assert head is not None
        if not (head.smooth or (head.differentiable and slots == ONE)):
            self.rough.append(head)

        def partial(position: int) -> matrices.Entries:
            return lambda i, j: (
                make_atom(
                    "call", *args, slots * make_atom("slot", constant(position), i, j).poly, head=head
                ).poly
            )

        return add(
            self._through(argument, partial(position))
            for position, argument in enumerate(args[head.family + 2 :])
            if self.variable in argument.free
        )
