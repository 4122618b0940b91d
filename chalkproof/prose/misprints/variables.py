"""An integral, a density or a derivative that names one variable and is written in another."""

from collections.abc import Iterator

from chalkproof.formulas.inference import PROBABILITY, plain
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    leaves,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.cues import framing, grounds
from chalkproof.prose.forms import is_standard_call
from chalkproof.prose.misprints.model import Misprint, Written
from chalkproof.prose.names import calls, is_standard, letters

# Any other letter under an integral is as likely to be a parameter or a time.
_VARIABLES = frozenset("xyz")
_GAUSSIANS = ("\\mathcal{N}", "N")


def wrong_differential(side: Written) -> Iterator[Misprint]:
    r"""As in `\int_0^x f(z) \, dx`."""
    for integral, integrand, variable in _single_integrals(side.tree):
        own = plain(variable.text)
        if own not in _VARIABLES or own in _all_letters(*integrand):
            continue
        outside = _letters_outside(integrand, side.trees)
        arguments = (
            given for head, given in calls(Node("product", "", integrand)) if not is_standard(head.text)
        )
        for meant in (plain(given[0].text) for given in arguments if len(given) == 1):
            is_loose = meant in _VARIABLES - outside or meant in ("t", "u") and own in _all_letters(integral)
            if is_loose and meant not in outside and not _may_be_tied(own, meant, side):
                reason = f"the integral runs over ${own}$, but has ${meant}$ in it and no ${own}$"
                yield Misprint(variable, reason, "as it is written, it integrates a constant")


def _single_integrals(tree: Node) -> Iterator[tuple[Node, tuple[Node, ...], Node]]:
    """The sign, integrand and variable of each that ends its term in its only differential."""
    for factors in (node.children for node in tree.walk() if node.kind == "product"):
        signs = [at for at, factor in enumerate(factors) if is_mark(core(factor), "\\int")]
        differentials = [node for factor in factors for node in factor.walk() if node.text in DIFFERENTIALS]
        if len(signs) == 1 and differentials == [factors[-2]] and factors[-1].kind == "name":
            yield factors[signs[0]], factors[signs[0] + 1 : -2], factors[-1]


def density_of_another_variable(side: Written) -> Iterator[Misprint]:
    r"""As in `p(x \mid z) = \mathcal{N}(z; \mu, \Sigma)`."""
    chain = side.site.chain
    if side.position != 1 or chain.signs[0].name not in ("eq", "define") or chain.sides[0].tree is None:
        return
    (law, subject), (density, given) = _call(chain.sides[0].tree), _call(side.tree)
    if (
        density.text not in _GAUSSIANS
        or given.text not in (";", "\\mid")
        or not PROBABILITY.match(core(law).text)
    ):
        return
    meant, written = leaves(subject)[0], given.children[0]
    own, other = (plain(core(each).text) for each in (meant, written))
    are_names = core(meant).kind == core(written).kind == "name" and own.lower() != other.lower()
    is_plain = are_names and len(leaves(given)) == 3 and _stands_alone(subject)
    is_absent = not any(own in each for each in _all_letters(side.tree))
    is_given = written in leaves(subject)
    if is_plain and is_absent and (is_given or not _may_be_tied(own, other, side)):
        reason = f"the density of ${spelling(meant)}$ is taken at ${spelling(written)}$"
        yield Misprint(written, reason, f"as it is written, it does not depend on ${spelling(meant)}$")


def _stands_alone(subject: Node) -> bool:
    """A joint law has several variables, and is not told from a parameter after a comma."""
    first = subject.children[0] if subject.text in (";", "\\mid") else subject
    return first.kind != "list"


def activation_of_another_variable(side: Written) -> Iterator[Misprint]:
    r"""As in `\sigma(z) = 1 / (1 + e^{-x})`."""
    chain = side.site.chain
    head = chain.sides[0].tree
    if side.position != 1 or chain.signs[0].name not in ("eq", "define") or head is None:
        return
    (function, argument), used = _call(head), letters(side.tree)
    is_logistic = function.text == "\\sigma" and not {"e", "\\exp"}.isdisjoint(names(side.tree))
    is_bare = side.tree.kind != "name" and all(scripts(node)[1] == EMPTY for node in side.tree.walk())
    if (is_logistic or is_standard_call(head)) and argument.kind == "name" and len(used) == 1 and is_bare:
        own, (other,) = plain(argument.text), used
        is_explained = framing.EXPLANATION.match(side.site.passage.after) or side.site.knows(own)
        are_variables = own != other and {own, other} <= {*_VARIABLES, *"atu"}
        if are_variables and not is_explained and not _may_be_tied(own, other, side):
            place = next(node for node in side.tree.walk() if plain(node.text) == other)
            reason = f"the function of ${own}$ has ${other}$ in its formula and no ${own}$"
            yield Misprint(place, reason, "as it is written, it is a constant")


def wrong_order(side: Written) -> Iterator[Misprint]:
    r"""As in `\frac{\partial f}{\partial x \partial y}`."""
    for node in (node for node in side.tree.walk() if node.kind == "frac"):
        above, below = (
            [each for each in half.walk() if is_mark(each, "\\partial")] for half in node.children
        )
        top, bottom = (parts(half, "product") for half in node.children)
        is_mixed = len(bottom) == 4 and all(is_mark(each, "\\partial") for each in bottom[::2])
        if is_mixed and len(below) == 2 and len(above) == 1 and is_mark(top[0], "\\partial"):
            reason = r"a derivative by two variables has $\partial$ above, and not $\partial^2$"
            yield Misprint(top[0], reason, "as it is written, its order is both 1 and 2")


def _call(tree: Node) -> tuple[Node, Node]:
    """The head and what is in the brackets, if the tree is one call."""
    head, *rest = parts(tree, "product")
    return (head, rest[0].children[0]) if len(rest) == 1 and is_group(rest[0], "()") else (EMPTY, EMPTY)


def _all_letters(*trees: Node) -> set[str]:
    return {plain(name) for tree in trees for name in names(tree)}


def _letters_outside(inner: tuple[Node, ...], trees: list[Node]) -> set[str]:
    inside = {id(node) for tree in inner for node in tree.walk()}
    return {plain(node.text) for tree in trees for node in tree.walk() if id(node) not in inside}


def _may_be_tied(own: str, other: str, side: Written) -> bool:
    """Might the text give one of the letters by way of the other, or the other by a formula of its own?"""
    site = side.site
    equations = (old for old in site.knowledge.items if old.kind == "definition" or old.is_relation)
    named = (
        old
        for old in equations
        for end in old.tree.children
        if _is_letter(end, other) or _is_letter(end, own) and other in old.letters
        if old.math.display or own in old.letters or old.kind == "definition"
    )
    ends = (end.tree for chain in site.later for end in chain.sides)
    is_given_later = any(end is None or _is_letter(end, own) or _is_letter(end, other) for end in ends)
    is_remarked = site.chain.conditions or site.chain.doubt or is_given_later
    return any(named) or bool(is_remarked or grounds.TYING.search(site.passage.nearby))


def _is_letter(side: Node, letter: str) -> bool:
    return plain(core(side).text) == letter
