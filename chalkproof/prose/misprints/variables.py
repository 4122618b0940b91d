"""An operator, a density or a function that names one variable and is written in another."""

import re
from collections.abc import Iterator

from chalkproof.formulas.inference import PROBABILITY, plain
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
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.cues import framing, grounds
from chalkproof.prose.forms import is_standard_call
from chalkproof.prose.misprints.model import Misprint, Written
from chalkproof.prose.names import calls, is_standard, letters

# Any other letter is as likely to be a parameter.
_VARIABLES = frozenset("xyzt")
_GAUSSIANS = ("\\mathcal{N}", "N")
_ACTIVATIONS = ("\\sigma", "\\tanh", "g", "\\phi")
_RECTIFIER = re.compile(r"\\max \\?[({](?:0,\w|\w,0)\\?[)}]")
_PARAMETER = re.compile(r"[abwxz]|\\(?:alpha|beta|theta|phi|mu|lambda)")
_ESTIMATE = re.compile(r"\\hat\{(.*)\}|(.*)\^\*")


def wrong_differential(side: Written) -> Iterator[Misprint]:
    r"""As in `\int_0^x f(z) \, dx`. With other limits, `z` may be a coordinate or a function of `x`."""
    for integral, integrand, variable in _single_integrals(side.tree):
        own = plain(variable.text)
        if own not in _VARIABLES or own not in _all_letters(integral) or own in _all_letters(integrand):
            continue
        arguments = (given for head, given in calls(integrand) if not is_standard(head.text))
        loose = {plain(given[0].text) for given in arguments if len(given) == 1} & _VARIABLES
        for meant in sorted(loose - _letters_outside(integrand, side.trees)):
            if not _may_be_tied(own, meant, side):
                reason = f"the integral runs over ${own}$, but has ${meant}$ in it and no ${own}$"
                yield Misprint(variable, reason, "as it is written, it integrates a constant")


def _single_integrals(tree: Node) -> Iterator[tuple[Node, Node, Node]]:
    """The sign, integrand and variable of each that ends its term in its only differential."""
    for factors in (node.children for node in tree.walk() if node.kind == "product"):
        signs = [at for at, factor in enumerate(factors) if is_mark(core(factor), "\\int")]
        inner = (node for factor in factors for node in factor.walk()) if len(signs) == 1 else ()
        if [node for node in inner if node.text in DIFFERENTIALS] == [factors[-2]]:
            yield factors[signs[0]], Node("product", "", factors[signs[0] + 1 : -2]), factors[-1]


def wrong_marginal(side: Written) -> Iterator[Misprint]:
    r"""As in `p(x) = \sum_x p(x, y)`."""
    law, subject = _call(side.defined)
    first, *rest = parts(side.tree, "product")
    if not PROBABILITY.match(core(law).text) or not rest:
        return
    summed = [(first, Node("product", "", tuple(rest)), scripts(first)[1])] * is_mark(core(first), "\\sum")
    for operator, body, variable in (*summed, *_single_integrals(side.tree)):
        is_only = sum(is_mark(node, "\\sum", "\\int") for node in side.tree.walk()) == 1
        if (
            not is_only
            or operator is not first
            or variable.kind != "name"
            or variable in scripts(first)[2].walk()
        ):
            continue
        densities = (given for head, given in calls(body) if PROBABILITY.match(core(head).text))
        drawn = {
            each for given in densities for each in _drawn(Node("list", ",", given)) if each.kind == "name"
        }
        kept = [each for each in drawn if plain(each.text) not in _all_letters(side.defined)]
        if variable in drawn and variable in _drawn(subject) and len(kept) == 1 and kept[0].text.islower():
            reason = (
                f"it takes out ${variable.text}$, which the left side has, and leaves ${kept[0].text}$ in"
            )
            yield Misprint(
                variable, reason, "as it is written, the two sides are functions of different variables"
            )


def _drawn(arguments: Node) -> tuple[Node, ...]:
    """What a probability is of, and not what it is given."""
    while arguments.kind == "list" and (arguments.text != "," or len(arguments.children) == 1):
        arguments = arguments.children[0]
    return items(arguments)


def wrong_optimised(side: Written) -> Iterator[Misprint]:
    r"""As in `\hat\theta = \arg\min_w f(\theta)`."""
    first, *rest = parts(side.tree, "product")
    estimate = _ESTIMATE.fullmatch(spelling(side.defined))
    if estimate and rest and is_mark(core(first), "\\argmin", "\\argmax") and len(introduced(first)) == 1:
        own, meant = plain(introduced(first)[0]), plain(estimate[1] or estimate[2])
        written = _all_letters(*rest)
        # A capital is a set, and an index may run over the entries of a vector.
        is_absent = not any(own in each for each in written) and _PARAMETER.fullmatch(own)
        if is_absent and meant in written and not _may_be_tied(meant, own, side):
            reason = f"it optimises over ${own}$, but has ${meant}$ in it and no ${own}$"
            yield Misprint(first, reason, "as it is written, it optimises a constant")


def density_of_another_variable(side: Written) -> Iterator[Misprint]:
    r"""As in `p(x \mid z) = \mathcal{N}(z; \mu, \Sigma)`. In `p(D)` one name may stand for another."""
    (law, subject), (density, given) = _call(side.defined), _call(side.tree)
    is_gaussian = density.text in _GAUSSIANS and given.text in (";", "\\mid") and len(leaves(given)) == 3
    if not is_gaussian or not PROBABILITY.match(core(law).text) or len(_drawn(subject)) != 1:
        return
    (meant,), written = _drawn(subject), given.children[0]
    spelled_out = [node for tree in side.trees[2:3] for node in tree.walk()]
    is_wrong = written in leaves(subject) or meant in spelled_out and written not in spelled_out
    if is_wrong and core(meant).kind == core(written).kind == "name" and meant not in side.tree.walk():
        reason = f"the density of ${spelling(meant)}$ is taken at ${spelling(written)}$"
        yield Misprint(written, reason, f"as it is written, it does not depend on ${spelling(meant)}$")


def activation_of_another_variable(side: Written) -> Iterator[Misprint]:
    r"""As in `\sigma(z) = 1 / (1 + e^{-x})`."""
    (function, argument), used = _call(side.defined), letters(side.tree)
    is_logistic = side.tree.kind == "frac" and not {"e", "\\exp"}.isdisjoint(names(side.tree.children[1]))
    is_rectifier = bool(_RECTIFIER.fullmatch(spelling(side.tree)))
    is_activation = (
        (is_logistic or is_rectifier) and function.text in _ACTIVATIONS or is_standard_call(side.defined)
    )
    is_bare = side.tree.kind != "name" and all(scripts(node)[1] == EMPTY for node in side.tree.walk())
    if is_activation and argument.kind == "name" and len(used) == 1 and is_bare:
        own, (other,) = plain(argument.text), used
        is_explained = framing.EXPLANATION.match(side.site.passage.after) or side.site.knows(own)
        are_variables = own != other and {own, other} <= {*_VARIABLES, *"au"}
        if are_variables and not is_explained and not _may_be_tied(own, other, side):
            place = next(node for node in side.tree.walk() if plain(node.text) == other)
            reason = f"the function of ${own}$ has ${other}$ in its formula and no ${own}$"
            yield Misprint(place, reason, "as it is written, it is a constant")


def wrong_order(side: Written) -> Iterator[Misprint]:
    r"""As in `\frac{\partial f}{\partial x \partial y}`. With a list above it is a Jacobian."""
    for top, bottom in (node.children for node in side.tree.walk() if node.kind == "frac"):
        above, below = (
            [each for each in half.walk() if is_mark(each, "\\partial")] for half in (top, bottom)
        )
        is_mixed = len(bottom.children) == 4 and list(bottom.children[::2]) == below
        is_first = len(above) == 1 and parts(top, "product")[0] is above[0]
        has_list = any(each.kind == "list" for group in top.children[1:2] for each in group.children[:1])
        if is_mixed and is_first and not has_list:
            reason = r"a derivative by two variables has $\partial$ above, and not $\partial^2$"
            yield Misprint(above[0], reason, "as it is written, its order is both 1 and 2")


def lost_partial(side: Written) -> Iterator[Misprint]:
    r"""As in `\frac{\partial h}{w}`, where the formula has other derivatives in full."""
    fractions = (node.children for tree in side.trees for node in tree.walk() if node.kind == "frac")
    has_others = any(
        all(is_mark(parts(half, "product")[0], "\\partial") for half in each) for each in fractions
    )
    for top, bottom in (node.children for node in side.tree.walk() if has_others and node.kind == "frac"):
        changed = (
            core(top.children[1])
            if len(top.children) == 2 and is_mark(top.children[0], "\\partial")
            else EMPTY
        )
        # A change may be relative to its own quantity, or shared out among `n`.
        is_divisor = is_standard(core(bottom).text) or bottom.text in (changed.text, *"nmNM")
        if changed.kind == core(bottom).kind == "name" and not is_divisor:
            reason = r"a derivative has $\partial$ above, and none below"
            yield Misprint(bottom, reason, "the other derivatives of the formula have both")


def _call(tree: Node) -> tuple[Node, Node]:
    """The head and what is in the brackets, if the tree is one call."""
    head, *rest = parts(tree, "product")
    return (head, rest[0].children[0]) if len(rest) == 1 and is_group(rest[0], "()") else (EMPTY, EMPTY)


def _all_letters(*trees: Node) -> set[str]:
    return {plain(name) for tree in trees for name in names(tree)}


def _letters_outside(inner: Node, trees: list[Node]) -> set[str]:
    inside = set(map(id, inner.walk()))
    return {plain(node.text) for tree in trees for node in tree.walk() if id(node) not in inside}


def _may_be_tied(own: str, other: str, side: Written) -> bool:
    """Might the text give one of the letters by way of the other, or say what the other stands for?"""
    site = side.site
    equations = (old for old in site.knowledge.items if old.kind == "definition" or old.is_relation)
    is_defined = any(
        _is_letter(end, other) or _is_letter(end, own) and other in old.letters
        for old in equations
        if old.math.display or own in old.letters or old.kind == "definition"
        for end in old.tree.children
    )
    ends = (end.tree for chain in site.later for end in chain.sides)
    is_given_later = any(end is None or _is_letter(end, own) or _is_letter(end, other) for end in ends)
    is_mentioned = any(_is_letter(parts(each, "product")[0], other) for each in side.neighbours)
    is_remarked = site.chain.conditions or site.chain.doubt or grounds.TYING.search(site.passage.nearby)
    return is_defined or is_given_later or is_mentioned or bool(is_remarked)


def _is_letter(side: Node, letter: str) -> bool:
    return plain(core(side).text) == letter
