"""A variable on its way to a point, and what is true close to that point."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from derive.analysis.arithmetic import depends, minus, plus
from derive.analysis.context import Context, Stuck
from derive.build import infinite_sign, num
from derive.terms import SCALAR, Bind, Domain, Op, Symbol, Term, Var

FAR, NEAR = num(1000), num(Fraction(1, 1000))  # any neighbourhood will do; in a small one more is provable
MOST_DETOURS = 150
Rule = Callable[["Approach", Term], Term]
SIGNS = {"gt": {1}, "ge": {0, 1}, "lt": {-1}, "le": {-1, 0}, "ne": {-1, 1}, "eq": {0}}


@dataclass(frozen=True)
class Approach:
    """x tends to `point`, from the side on which its domain lies.

    A limit is found only for a term that is defined near the point. Where the `algebra` of limits does not
    apply, `fallback` is asked, at most `depth` times in a row.
    """

    context: Context
    x: Symbol
    point: Term
    algebra: Rule
    fallback: Rule
    depth: int = 6

    def limit(self, term: Term) -> Term:
        if not depends(term, self.x):
            self.context.check_defined(term)
            return term
        if term == Var(self.x):
            return self.point
        if (value := self.context.attempt(self.algebra, self, term)) is not None:
            return value
        self.context.record.detours += 1
        if not self.depth or self.context.record.detours > MOST_DETOURS:
            raise Stuck
        return self.fallback(replace(self, depth=self.depth - 1), term)

    def strict(self) -> "Approach":
        return replace(self, context=self.context.strict())

    def written(self, term: Term) -> Term:
        return Bind("limit", self.x, term, high=self.point)

    def sign_of(self, value: Term) -> int | None:
        return infinite_sign(value) or self.context.sign(value)

    def sign_nearby(self, term: Term) -> int | None:
        """The sign that a term keeps close to the point."""
        if (sign := self.context.sign(term)) is not None:
            return sign
        value = self.context.attempt(self.strict().limit, term)
        return value and self.sign_of(value) or None

    def eventually(self, condition: Term) -> bool:
        if self.context.holds(condition):
            return True
        match condition:
            case Op("and" | "or" as name, parts):
                return (all if name == "and" else any)(map(self.eventually, parts))
            case Op(name, (left, right)) if name in SIGNS and left.shape == SCALAR and self.depth:
                difference = minus(left, right)
                closer = replace(self, depth=min(self.depth - 1, 2))
                return depends(difference, self.x) and closer.sign_nearby(difference) in SIGNS[name]
        return False


def neighbourhood(context: Context, like: Symbol, point: Term, side: int) -> tuple[Context, Symbol]:
    """A fresh symbol close to a finite point on one side of it, or else far out on the positive side."""
    if infinite_sign(point):
        return context.binding(like.name, Domain(integer=like.domain.integer, low=FAR))
    low, high = (point, plus(point, NEAR)) if side > 0 else (minus(point, NEAR), point)
    return context.binding(like.name, Domain(low=low, high=high, low_open=True, high_open=True))
