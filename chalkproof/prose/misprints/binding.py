r"""A sum or product that runs over one letter while its terms have another, as in `\sum_i x_j`."""

import re
from collections.abc import Iterator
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
)
from chalkproof.formulas.vocabulary import INDEX_LETTERS
from chalkproof.prose.cues import grounds
from chalkproof.prose.misprints.model import Misprint, Written
from chalkproof.prose.names import calls

NOUNS = {"\\sum": "sum", "\\prod": "product"}
_EVIDENCE = "as it is written, all its terms are the same"
_COUNTERS = INDEX_LETTERS | {"s"}
_NEVER_LABELS = frozenset("ijkl") | {"\\ell"}
# The subscript of these is a size, as in `\bar x_n`, `\sigma_n` or `I_n`.
_SIZED = re.compile(r"\\(bar|hat|sigma|mathbb|mathcal|mathrm|mathbf\{[I01])|[Is]$")


class Operator(NamedTuple):
    """`body` is the rest of its term, and `outer` holds the names that the operators around it bind."""

    head: Node
    variable: str
    body: Node
    outer: frozenset[str]
    numerator: Node


def wrong_index(side: Written) -> Iterator[Misprint]:
    chain = side.site.chain
    for operator in _operators(side.tree, frozenset()):
        noun, variable = NOUNS[core(operator.head).text], operator.variable
        following = operator.body.children[0]
        if _is_taken_again(operator.head, following):
            found = Misprint(following, f"two {noun}s in a row run over ${variable}$", _EVIDENCE)
        elif not _is_idle(operator, side.tree) or _adds_equal_terms(operator, chain, side.position):
            continue
        elif meant := _meant(operator, side.trees):
            reason = f"the {noun} runs over ${variable}$, but has ${meant}$ in it and no ${variable}$"
            found = Misprint(operator.head, reason, _EVIDENCE)
        else:
            continue
        if not grounds.EQUAL_TERMS.search(side.site.passage.nearby):
            yield found


def _variable(factor: Node) -> str:
    """The one small letter that a sum or product plainly runs over: `i`, `i = 1` or `x` in a named set."""
    base, below, _ = scripts(factor)
    letter, *others = parts(below, "relation")
    is_in_set = below.text == "in" and not others[0].text.islower()
    is_plain = not others or is_in_set or below.text == "eq" and others[0].kind == "number"
    is_letter = letter.text == "\\ell" or len(letter.text) == 1 and letter.text.islower()
    return letter.text if base.text in NOUNS and is_plain and is_letter else ""


def _operators(tree: Node, outer: frozenset[str], numerator: Node = EMPTY) -> Iterator[Operator]:
    for position, child in enumerate(tree.children):
        body = Node("product", "", tree.children[position + 1 :])
        if tree.kind == "product" and body.children and (variable := _variable(child)):
            yield Operator(child, variable, body, outer, EMPTY if position else numerator)
        is_denominator = tree.kind == "frac" and position == 1
        yield from _operators(child, outer, tree.children[0] if is_denominator else EMPTY)
        outer = outer.union(introduced(child))


def _is_taken_again(head: Node, following: Node) -> bool:
    return core(following) == core(head) and _variable(following) == _variable(head)


def _is_idle(operator: Operator, side: Node) -> bool:
    """Is its letter absent from all that follows, up to an operator that takes the letter up again?"""
    later = [node for node in side.walk() if node.span[0] >= operator.head.span[1]]
    again = (node.span[0] for node in later if _variable(node) == operator.variable)
    stop = min(again, default=side.span[1])
    written = (plain(node.text) for node in later if node.span[0] < stop and node.kind in ("name", "mark"))
    is_vague = any(is_mark(node, "\\dots", "\\vdots") for node in operator.body.walk())
    return not is_vague and not any(_has_letter(text, operator.variable) for text in written)


def _has_letter(text: str, letter: str) -> bool:
    r"""A name under an accent, such as `\hat{y^{(i)}}`, keeps its scripts in its text."""
    words = re.findall(r"\\?[A-Za-z]+", text)
    return any(word == letter or word[0] != "\\" and len(word) < 4 and letter in word for word in words)


def _adds_equal_terms(operator: Operator, chain: Chain, position: int) -> bool:
    r"""So does a bound, or a sum beside a side that has its terms with no such sum, as in `n \mu_k`."""
    if any(sign.name in FLIPPED for sign in chain.signs):
        return True
    trees = [side.tree or EMPTY for side in chain.sides]
    own, scripted = trees[position], {node for node in operator.body.walk() if node.kind == "script"}

    def count(tree: Node) -> int:
        return sum(node == operator.head for node in tree.walk())

    beside = (
        tree for tree in trees[max(position - 1, 0) : position + 2] if tree.kind in ("product", "sum", "frac")
    )
    multiples = (tree for tree in beside if set(names(scripts(operator.head)[2])) <= free_names(tree))
    return any(count(tree) < count(own) and not scripted.isdisjoint(tree.walk()) for tree in multiples)


def _meant(operator: Operator, trees: list[Node]) -> str | None:
    """The letter that goes with its limit, that its numerator has, or that nothing in the chain binds."""
    _, below, above = scripts(operator.head)
    indices = _indices(operator.body) if operator.variable in _COUNTERS else []
    loose = [name for name in indices if name not in {*operator.outer, *names(below)}]
    elsewhere = _free_outside(operator, trees) | operator.outer
    rebound = {_variable(node) for tree in trees for node in tree.walk()}
    candidates = (
        *(name for name in loose if above.text in (name, name.upper())),
        *(name for name in reversed(indices) if name in _NEVER_LABELS & {*_indices(operator.numerator)}),
        *(name for name in loose if name in _NEVER_LABELS - elsewhere),
        *(name for name in _arguments(operator.body) if name in rebound - elsewhere),
    )
    return next(iter(candidates), None)


def _indices(tree: Node) -> list[str]:
    """The free small letters in its subscripts and bracketed superscripts."""
    holders = (
        script
        for base, below, above in map(scripts, tree.walk())
        if base.kind == "name" and not _SIZED.match(base.text)
        for script in (below, above if is_group(above, "()") else EMPTY)
        if len(parts(script, "product")) < 3  # A longer one is a word.
    )
    free = free_names(tree)
    return [name for script in holders for name in names(script) if name in free and name.islower()]


def _arguments(tree: Node) -> list[str]:
    found = (each.text for _, arguments in calls(tree) for each in arguments if each.kind == "name")
    return [name for name in found if name in free_names(tree)]


def _free_outside(operator: Operator, trees: list[Node]) -> set[str]:
    def pruned(node: Node) -> Node:
        kept = (child for child in node.children if not any(child is own for own in operator.body.children))
        return Node(node.kind, node.text, tuple(map(pruned, kept)))

    return {name for tree in trees for name in free_names(pruned(tree))}
