r"""A sum, product or integral that runs over one letter while its terms have another: `\sum_i x_j`."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    core,
    free_names,
    introduced,
    is_group,
    is_mark,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS, INDEX_LETTERS
from chalkproof.prose.names import calls

NOUNS = {"\\sum": "sum", "\\prod": "product", "\\int": "integral"}


class Operator(NamedTuple):
    """`body` is the rest of its term, and `outer` holds the names that the operators around it bind."""

    head: Node
    variable: str
    body: Node
    outer: frozenset[str]
    numerator: Node = EMPTY


class Misbinding(NamedTuple):
    operator: Node
    reason: str


def misbinding_in(chain: Chain, link: int) -> Misbinding | None:
    """Each side belongs to one link, so that one slip gives one finding."""
    return _misbinding(chain, link + 1) or (None if link else _misbinding(chain, 0))


def _misbinding(chain: Chain, position: int) -> Misbinding | None:
    """The first operator on a side of the chain whose letter and whose terms cannot both be meant."""
    side = chain.sides[position]
    if side.tree is None or side.chains or side.span[0] == side.span[1]:
        return None
    for operator in _operators(side.tree, frozenset()):
        noun, variable = NOUNS[core(operator.head).text], operator.variable
        following = operator.body.children[:1]
        if following and introduced(following[0]) == [variable] and core(following[0]) == core(operator.head):
            return Misbinding(following[0], f"two {noun}s in a row run over ${variable}$")
        if _is_idle(operator, side.tree) and (meant := _meant(operator, chain, side.tree)):
            reason = f"the {noun} runs over ${variable}$, but has ${meant}$ in it and no ${variable}$"
            return Misbinding(operator.head, reason)
    return None


def _operators(tree: Node, outer: frozenset[str], numerator: Node = EMPTY) -> Iterator[Operator]:
    factors = tree.children if tree.kind == "product" else ()
    variables = [after for before, after in pairwise(factors) if before.text in DIFFERENTIALS]
    for position, child in enumerate(tree.children):
        bound = introduced(child) if factors else []
        if factors and is_mark(core(child), "\\int"):
            bound = [spelling(each) for each in variables]
        if len(bound) == 1 and core(child).text in NOUNS:
            end = factors.index(variables[0]) - 1 if core(child).text == "\\int" else len(factors)
            body = Node("product", "", factors[position + 1 : end])
            yield Operator(child, bound[0], body, outer, numerator if position == 0 else EMPTY)
        is_denominator = tree.kind == "frac" and position == 1
        yield from _operators(child, outer, tree.children[0] if is_denominator else EMPTY)
        # With no brackets an operator may reach over the later terms.
        reaching = parts(child.children[0] if child.kind == "signed" else child, "product")
        outer = outer.union(bound, *map(introduced, reaching))


def _is_idle(operator: Operator, side: Node) -> bool:
    """Is its letter absent from all that follows, up to an operator that takes the letter up again?"""
    letter = plain(operator.variable).rstrip("'")
    if len(letter) > 1 and letter != "\\ell" or not operator.body.children:
        return False
    is_integral = core(operator.head).text == "\\int"
    start = operator.head.span[1]
    later = [node for node in (operator.body if is_integral else side).walk() if node.span[0] >= start]
    is_vague = any(is_mark(node, "\\dots", "\\vdots") for node in operator.body.walk())
    stop = min(
        (node.span[0] for node in later if introduced(node) == [operator.variable]), default=side.span[1]
    )
    written = (plain(node.text) for node in later if node.span[0] < stop and node.kind in ("name", "mark"))
    return not is_vague and not any(_has_letter(text, letter) for text in written)


def _has_letter(text: str, letter: str) -> bool:
    r"""A name under an accent or in a font, such as `\hat{y^{(i)}}`, keeps its scripts in its text."""
    words = "".join(each if each.isalpha() or each == "\\" else " " for each in text).split()
    return any(word == letter or word[0] != "\\" and len(word) < 4 and letter in word for word in words)


def _meant(operator: Operator, chain: Chain, side: Node) -> str | None:
    """The letter that the operator should run over, unless it may be meant to add up equal terms."""
    _, below, above = scripts(operator.head)
    trees = [each.tree for each in chain.sides if each.tree]
    if any(sign.name in FLIPPED for sign in chain.signs) or _is_counted(operator, side, trees):
        return None
    elsewhere = _free_outside(operator, [*trees, *chain.conditions]) | set(names(below))
    rebound = {name for tree in trees for node in tree.walk() for name in introduced(node)}
    indices, arguments = _indices(operator.body), _arguments(operator.body)
    if core(operator.head).text == "\\int":
        dangling = (name for name in arguments if name not in elsewhere | operator.outer)
        return next(dangling, None) if len(arguments) == 1 else None
    loose = [name for name in (*indices, *arguments) if name not in {*operator.outer, *names(below)}]
    counted = (name for name in loose if name in indices and above.text in (name, name.upper()))
    normalised = (
        name for name in reversed(indices) if name in INDEX_LETTERS & {*_indices(operator.numerator)}
    )
    dangling = (name for name in loose if name in (INDEX_LETTERS & {*indices} | rebound) - elsewhere)
    return next(iter((*counted, *normalised, *dangling)), None)


def _indices(tree: Node) -> list[str]:
    r"""The free letters in its subscripts. The `n` of `\bar x_n` or `\hat\theta_n` counts the sample."""
    holders = (
        script
        for base, below, above in map(scripts, tree.walk())
        if base.kind == "name"
        and not base.text.startswith(("\\bar", "\\hat", "\\math", "I"))
        or base.text.startswith("\\mathbf")
        and base.text[-2] not in "I10"
        for script in (below, above if is_group(above, "()") else EMPTY)
    )
    free = free_names(tree)
    return [name for script in holders for name in names(script) if name in free and name.islower()]


def _arguments(tree: Node) -> list[str]:
    found = (each.text for _, arguments in calls(tree) for each in arguments if each.kind == "name")
    return [name for name in dict.fromkeys(found) if name in free_names(tree)]


def _free_outside(operator: Operator, trees: list[Node]) -> set[str]:
    def pruned(node: Node) -> Node:
        kept = (child for child in node.children if not any(child is own for own in operator.body.children))
        return Node(node.kind, node.text, tuple(pruned(child) for child in kept))

    return {name for tree in trees for name in free_names(pruned(tree))}


def _is_counted(operator: Operator, side: Node, trees: list[Node]) -> bool:
    """Does the next side have the terms with no such operator before them, as in `n \\mu_k`?"""
    after = trees[[tree is side for tree in trees].index(True) + 1 :][:1]
    nodes = [node for tree in after for node in tree.walk()]
    scripted = [node for node in operator.body.walk() if node.kind == "script"]
    operators = [sum(node == operator.head for node in tree.walk()) for tree in (side, *after)]
    return any(node in nodes for node in scripted) and operators[-1] < operators[0]
