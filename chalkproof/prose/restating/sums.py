"""Restate the means, entropies and integrals of a step as sums over the values of their variables."""

from chalkproof.formulas.inference import PROBABILITY
from chalkproof.formulas.syntax import Node, core, is_mark, joined, names, rewritten, scripts, spelling
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.names import calls, letters
from chalkproof.prose.restating.building import Factors, bracket, summed
from chalkproof.prose.restating.distributions import Distributions
from chalkproof.prose.restating.information import LOGARITHMS, Measures, measures_in
from chalkproof.prose.restating.means import has_unwritten_parameter, outside_means, with_means_summed
from chalkproof.prose.restating.model import Pair
from chalkproof.prose.restating.slopes import with_nablas_named
from chalkproof.prose.totals import covers


def as_sums(left: Node, right: Node, is_of_entropy: bool, is_equation: bool) -> Pair | None:
    """An integral can take the place of a sum in any equation, but not in every inequality."""
    sides = with_nablas_named(left, right) or (left, right)
    if has_unwritten_parameter(*sides):
        return None
    plain = (_without_integrals(sides[0]), _without_integrals(sides[1]))
    plain = plain if is_equation and not any(map(has_integral, plain)) else sides
    link = Distributions(*plain)
    measures, fixed = Measures(plain, link, is_of_entropy), outside_means(*plain)
    written_out = [with_means_summed(measures.summed(side), link, fixed) for side in plain]
    if tuple(written_out) == sides or any(map(has_integral, written_out)):
        return None
    return link.normalised(written_out[0]), link.normalised(written_out[1])


def has_integral(tree: Node) -> bool:
    return any(is_mark(node, "\\int") for node in tree.walk())


def _without_integrals(tree: Node) -> Node:
    """With a sum for each integral against a density over all the values of its variable."""
    return rewritten(tree, lambda node: _as_a_sum(node.children) if node.kind == "product" else None)


def _as_a_sum(factors: Factors) -> Node | None:
    at = next((at for at, factor in enumerate(factors) if is_mark(core(factor), "\\int")), None)
    if at is None or len(factors) < at + 4 or factors[-2].text not in DIFFERENTIALS:
        return None
    variable, body = factors[-1], joined("product", factors[at + 1 : -2])
    densities = (head for head, given in calls(body) if variable in joined("list", given).walk())
    if variable.kind != "name" or not covers(variable, *scripts(factors[at])[1:]):
        return None
    if not any(PROBABILITY.match(spelling(head)) for head in densities):
        return None
    total = summed(variable, bracket(_without_integrals(body)))
    return joined("product", [*map(_without_integrals, factors[:at]), *total.children])


def is_about_measures(left: Node, right: Node, is_of_entropy: bool) -> bool:
    """Has it an entropy or the like, and once those are written out, the same densities on both sides?"""
    if not any(any(measures_in(side, is_of_entropy)) for side in (left, right)):
        return False
    pair = as_sums(left, right, is_of_entropy, is_equation=True)
    if pair is None or any(any(measures_in(side, is_of_entropy)) for side in pair):
        return False
    return letters(pair[0]) == letters(pair[1]) and any(name in LOGARITHMS for name in names(pair[1]))
