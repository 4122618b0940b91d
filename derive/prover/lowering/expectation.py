"""An expectation is a sum over outcomes whose positive weights add up to 1, so rules for sums apply."""

from itertools import combinations

from derive.prover.normal import matrices, sums
from derive.prover.normal.binders import is_bound_name
from derive.prover.normal.context import Context
from derive.prover.normal.logic import NONZERO
from derive.prover.normal.polynomial import ONE, Atom, Head, Index, Monomial, Poly, add, make_atom, multiply
from derive.prover.normal.queries import all_atoms
from derive.terms import Symbol

# One random variable: its name, and the indices that pick it from its family.
Member = tuple[Head, tuple[Poly, ...]]


class Chance:
    """`outcome` is where random variables are read. Each group in `independent` is mutually independent.

    In a group, a family without indices stands for each of its members.
    """

    def __init__(self, context: Context) -> None:
        space = context.head(Symbol(r"|\Omega|"))
        space.integer, space.low, space.sample_space = True, ONE, True
        self.size = make_atom("entry", ONE, ONE, head=space).poly
        self.outcome = context.index(ONE, self.size)
        self.independent: list[list[Member]] = []

    def mean(self, context: Context, outcome: Index, body: Poly) -> Poly:
        parts = []
        for monomial, weight in body.terms.items():
            random = tuple(item for item in monomial if outcome in item[0].free)
            outside = Poly({tuple(item for item in monomial if item not in random): weight})
            nested = next((item for item in random if sums.can_open(*item, [outcome])), None)
            if nested and self.independent:
                indices, inner = context.open(nested[0])
                rest = Poly({tuple(i for i in random if i != nested): 1}) * nested[0].poly ** int(
                    nested[1] - 1
                )
                parts.append(
                    outside * sums.summed(context, indices, self.mean(context, outcome, rest * inner))
                )
            else:
                parts.append(outside * self._split(context, outcome, random, {}))
        return add(parts)

    def _split(
        self, context: Context, outcome: Index, random: Monomial, equal: dict[tuple[Member, Member], bool]
    ) -> Poly:
        """`equal` holds the case at hand: whether two members of one family are the same variable."""

        def whole(factors: Monomial) -> Poly:
            return sums.summed(
                context, [outcome], Poly({factors: 1}) * make_atom("weight", outcome.poly).poly
            )

        members = [_members(atom, outcome) for atom, _ in random]
        present = list(dict.fromkeys(member for some in members for member in some))
        if not any(all(m in group or (m[0], ()) in group for m in present) for group in self.independent):
            return whole(random)
        blocks = [{member} for member in present]
        linked = [set(some) for some in members]
        for first, second in combinations(present, 2):
            if first[0] != second[0] or equal.get((first, second)) is False:
                continue
            places = list(zip(first[1], second[1], strict=True))
            names = [name for pair in places for place in pair for name in place.free]
            if (first, second) in equal or any(is_bound_name(name) or name == outcome for name in names):
                linked.append({first, second})
            elif not any(context.has(a - b, NONZERO) for a, b in places):
                same = multiply(matrices.delta(context, a, b) for a, b in places)
                cases = (equal | {(first, second): answer} for answer in (True, False))
                one, two = (self._split(context, outcome, random, case) for case in cases)
                return same * one + (ONE - same) * two
        for link in linked:
            blocks = [b for b in blocks if not b & link] + [link.union(*(b for b in blocks if b & link))]
        return multiply(
            whole(tuple(item for item, some in zip(random, members, strict=True) if block.issuperset(some)))
            for block in blocks
        )


def _members(atom: Atom, outcome: Index) -> list[Member]:
    return [
        (inner.head, inner.args[1 : inner.head.family])
        for inner in all_atoms(atom.poly)
        if inner.head and inner.head.random and outcome in inner.args[0].free
    ]
