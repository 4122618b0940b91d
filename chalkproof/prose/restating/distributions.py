"""The distributions of one step, and the sums against them."""

from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas.inference import PROBABILITY
from chalkproof.formulas.syntax import EMPTY, Node, core, scripts, spelling
from chalkproof.prose.restating.building import (
    Factors,
    call,
    fraction,
    products,
    summed,
    weighted,
    with_values,
)
from chalkproof.prose.restating.laws import Density, density_of
from chalkproof.prose.totals import is_named_for_all, may_be_states, totals_in

_LAWS_OF_LAWS = ("p", "q", "\\pi")


class Distributions:
    """`densities` are the calls in the step that may be some."""

    def __init__(self, *sides: Node) -> None:
        pairs = (pair for factors in products(*sides) for pair in pairwise(factors))
        found = (density_of(head, core(following)) for head, following in pairs)
        self.densities = [each for each in found if each and each.variables]
        totals = (total for side in sides for node in side.walk() for total in totals_in(node))
        self._ranges = {total.name: scripts(total.opening)[1] for total in totals if not total.closing}
        self._outside_the_rules: set[tuple[Node, Factors]] = set()

    def is_summed(self, value: Node) -> bool:
        return value in self._ranges

    def total(self, variables: Factors, body: Node) -> Node:
        """Over the set that the step itself sums each variable over, if it does."""
        for variable in reversed(variables):
            body = summed(self._ranges.get(variable, variable), body)
        return body

    def mean(self, law: Density, value: Node) -> Node:
        head = law.head
        is_usual = PROBABILITY.match(spelling(head)) and scripts(head)[2] == EMPTY and is_named_for_all(head)
        if not is_usual or may_be_states((*law.variables, *law.given)):
            self._outside_the_rules.add(law[:2])
        return self.total(law.variables, weighted(call(*law), value))

    def normalised(self, tree: Node) -> Node:
        """The sum rule makes most densities add up to 1. Each other one becomes a share of its own total."""

        def share(factors: Factors) -> tuple[Node, int] | None:
            law = density_of(factors[0], core(factors[1])) if factors[1:] else None
            if law is None or law[:2] not in self._outside_the_rules:
                return None
            name = Node("name", f"p_{{{spelling(law.head)}}}", (), law.head.span)
            weight = call(name, [*law.variables, *law.given, *_parameters(law.head)])
            return fraction(weight, self.total(law.variables, weight)), 2

        return with_values(tree, share) if self._outside_the_rules else tree


def _parameters(head: Node) -> Iterator[Node]:
    r"""The `\theta` of `\rho^{\pi_\theta}`, and the `h` of `P_h`."""
    for script in scripts(head)[1:]:
        base = core(script)
        if base.text in _LAWS_OF_LAWS and script is not base:
            yield from _parameters(script)
        elif (
            script != EMPTY and base.kind != "mark" and not base.text.startswith(("\\operatorname", "\\text"))
        ):
            yield script
