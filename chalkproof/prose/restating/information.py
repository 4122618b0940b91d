"""Entropy, mutual information and relative entropy, as the sums that define them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    introduced,
    is_group,
    is_mark,
    items,
    leaves,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.prose.restating.building import (
    Factors,
    bracket,
    call,
    fraction,
    negative,
    products,
    weighted,
    with_values,
)
from chalkproof.prose.restating.distributions import Distributions
from chalkproof.prose.restating.laws import DISTRIBUTIONS, Density, density_of, is_variable

_KL = ("\\operatorname{KL}", "\\operatorname{kl}", "K L")
_K_AND_L = (["K", "L"], ["\\mathbb{K}", "\\mathbb{L}"])
_DIVERGENCES = ("D", "\\mathrm{D}", "\\mathcal{D}", "\\mathbb{D}")
ENTROPIES = ("H", "\\mathrm{H}", "\\mathbb{H}", "\\mathcal{H}", "\\operatorname{H}")
_INFORMATIONS = ("I", "\\mathrm{I}", "\\mathbb{I}", "\\operatorname{I}", "\\operatorname{MI}")
LOGARITHMS = ("\\log", "\\ln")


def measures_in(tree: Node, is_of_entropy: bool) -> Iterator[Node]:
    """The bracket of each. An `H` or `I` is one only if the text `is_of_entropy`."""
    starts = (factors[at:] for factors in products(tree) for at in range(len(factors)))
    return (core(rest[found[1] - 1]) for rest in starts if (found := _measure(rest, is_of_entropy)))


def _measure(factors: Factors, is_of_entropy: bool) -> tuple[str, int] | None:
    """Its letter, and the number of its factors."""
    length = 3 if [each.text for each in factors[:2]] in _K_AND_L else 2
    base, below, above = scripts(factors[0])
    if len(factors) < length or not is_group(core(factors[length - 1]), "()", "[]") or above != EMPTY:
        return None
    name, is_barred = factors[0].text, core(factors[length - 1]).children[0].text == "\\Vert"
    is_named = name in _KL or base.text in _DIVERGENCES and spelling(below) in _KL
    if is_named or is_barred and (length == 3 or name in _DIVERGENCES and is_of_entropy):
        return "D", length
    letter = "H" if name in ENTROPIES else "I" if name in _INFORMATIONS else ""
    return (letter, 2) if letter and is_of_entropy else None


class Measures:
    """Writes them all with the logarithm that the step has, so that its base does not matter."""

    def __init__(self, sides: tuple[Node, ...], link: Distributions, is_of_entropy: bool) -> None:
        written = (
            factor for factors in products(*sides) for factor in factors if core(factor).text in LOGARITHMS
        )
        self.logarithm = next((each for each in written if scripts(each)[2] == EMPTY), Node("name", "\\log"))
        self.link, self.is_of_entropy = link, is_of_entropy
        self.members = _members(sides)

    def summed(self, side: Node) -> Node:
        return with_values(side, self._value_of)

    def _value_of(self, factors: Factors) -> tuple[Node, int] | None:
        if not (found := _measure(factors, self.is_of_entropy)):
            return None
        letter, length = found
        inside = core(factors[length - 1]).children[0]
        is_pair = inside.kind == "list" and inside.text in (",", "\\Vert") and len(inside.children) == 2
        written = inside.children if is_pair else (inside,)
        value = None
        if letter == "H" or letter == "D" and is_pair:
            value = self._of_members(letter, written) or self._of_laws(letter, written)
        value = value or self._of_variables(letter, inside)
        return (negative(value) if letter == "H" else value, length) if value else None

    def _of_laws(self, letter: str, written: Factors) -> Node | None:
        laws = self._laws(written)
        return self._mean_log(laws[0], _odds(letter, [call(*law) for law in laws])) if laws else None

    def _of_members(self, letter: str, written: Factors) -> Node | None:
        """Beside a sum of `p_i`, that is the distribution of `p`, of `P` and of a lone variable."""
        keys = [each.text.lower() for each in written]
        keys = ["p"] if len(keys) == 1 and _values(written) else keys
        if not self.members.keys() >= set(keys):
            return None
        sign, weight = self.members[keys[0]]
        body = weighted(weight, self._log(_odds(letter, [self.members[key][1] for key in keys])))
        return replace(body, children=(sign, *body.children))

    def _mean_log(self, law: Density, odds: Node) -> Node:
        return self.link.mean(law, self._log(odds))

    def _log(self, odds: Node) -> Node:
        return Node("product", "", (replace(self.logarithm, span=odds.span), bracket(odds)), odds.span)

    def _laws(self, written: Factors) -> list[Density] | None:
        """Densities of the same variables. A bare name is the one that the step calls, or is of `x`."""
        pairs = [parts(each, "product") for each in written]
        if any(core(head).text not in DISTRIBUTIONS or len(rest) > 1 for head, *rest in pairs):
            return None
        found = [density_of(*pair) if pair[1:] else self._called(pair[0]) for pair in pairs]
        variables = {law.variables for law in found if law} or {(Node("name", "x", (), written[0].span),)}
        common, *others = variables
        is_unread = any(law is None and pair[1:] for pair, law in zip(pairs, found, strict=True))
        if others or is_unread or not all(map(is_variable, common)):
            return None
        return [law or Density(pair[0], common) for pair, law in zip(pairs, found, strict=True)]

    def _called(self, name: Node) -> Density | None:
        """A distribution `P` may have the density `p`."""
        for head in (name, replace(name, text=name.text.lower())):
            if len(own := {each for each in self.link.densities if each.head == head}) == 1:
                return own.pop()
        return None

    def _of_variables(self, letter: str, inside: Node) -> Node | None:
        about, *later = inside.children if inside.text == "\\mid" else (inside,)
        groups = [_values(items(each)) for each in (about.children if about.text == ";" else (about,))]
        if letter == "I" and len(groups) == 1 and len(groups[0] or ()) == 2:
            groups = [(each,) for each in groups[0] or ()]
        given = _values(tuple(leaf for each in later for leaf in leaves(each)))
        named = [group for group in groups if group]
        if given is None or len(named) != len(groups) or len(named) != {"H": 1, "I": 2}.get(letter):
            return None
        head, joint = Node("name", "p", (), inside.span), tuple(each for group in named for each in group)
        if len({*joint, *given}) < len(joint) + len(given):
            return None
        odds = call(head, joint, given)
        if letter == "I":
            apart = [factor for group in named for factor in call(head, group, given).children]
            odds = fraction(odds, Node("product", "", tuple(apart), inside.span))
        return self._mean_log(Density(head, (*joint, *given)), odds)


def _values(variables: Factors) -> Factors | None:
    """The small letters for some random variables."""
    if not all(each.kind == "name" and each.text in tuple("XYZUVWxyz") for each in variables):
        return None
    return tuple(replace(each, text=each.text.lower()) for each in variables)


def _odds(letter: str, chances: list[Node]) -> Node:
    return fraction(*chances) if letter == "D" else chances[-1]


def _members(sides: Factors) -> dict[str, tuple[Node, Node]]:
    """By letter, the `p_i` or `p(x_i)` under the one sum of a step, with the sign of that sum."""
    signs = {factor for factors in products(*sides) for factor in factors if is_mark(core(factor), "\\sum")}
    if len(signs) != 1 or len(indices := introduced(sign := signs.pop())) != 1 or not _is_over_all(sign):
        return {}
    found: dict[str, set[Node]] = {"p": set(), "q": set()}
    for member in (each for side in sides for node in side.walk() for each in _indexed(node, indices[0])):
        found.get(core(parts(member, "product")[0]).text.lower(), set()).add(member)
    return {letter: (sign, own.pop()) for letter, own in found.items() if len(own) == 1}


def _is_over_all(sign: Node) -> bool:
    below = scripts(sign)[1]
    return (
        below.kind == "name"
        or below.text == "in"
        or below.text == "eq"
        and below.children[1].text in ("0", "1")
    )


def _indexed(node: Node, index: str) -> Iterator[Node]:
    """Itself if it is a `p_i`, and each `p(x_i)` among its factors."""
    if node.kind == "script" and node.children[1].text == index and node.children[2] == EMPTY:
        yield node
    for head, following in pairwise(parts(node, "product")):
        called = Node("product", "", (head, following), head.span)
        is_at_a_member = is_group(following, "()") and following.children[0].kind != "name"
        if is_at_a_member and index in names(called) and "\\mid" not in spelling(called):
            yield called
