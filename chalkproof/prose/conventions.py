"""What the notation of one chain implies, although the text never says it."""

import re
from collections.abc import Iterator

from chalkproof.formulas.parser import parse
from chalkproof.formulas.syntax import Chain, Node, is_mark, spelling
from chalkproof.prose.cues import notation
from chalkproof.prose.knowledge import Knowledge
from chalkproof.prose.learning import BARRED, Learner
from chalkproof.prose.names import letters, mentions
from chalkproof.prose.selection import NEAR
from chalkproof.prose.upstream import upstream_loss

_LETTER = r"(?:\\Sigma|\\Lambda|[CKSV])"
_MATRIX = rf"(?:\\(?:boldsymbol|mathbf)\{{{_LETTER}\}}|{_LETTER})(?:_\w)?"
# The power of 2 pi and the determinant beside it, as `spelling` has them in a Gaussian density.
_NORMALISER = re.compile(
    r"\(2 \\pi\)\^(?:([A-Za-z])|\{-?([A-Za-z]) / 2\}|\{-?\\frac\{([A-Za-z])\}\{2\}\})"
    r"(?:\}| |\\cdot|\\root\{|\\frac\{1\}\{)*"
    rf"(?:\|({_MATRIX})\||\\det \(?({_MATRIX})\)?)(?:\}}|\^\{{-?(?:1 / 2|\\frac\{{1\}}\{{2\}})\}})"
)
_SLOPE = re.compile(r"(?<![\w\\{])([fgh]|\\(?:phi|varphi|sigma|psi))' \(")


def with_conventions(learner: Learner, chain: Chain) -> Knowledge:
    """What is known so far, and what only this chain takes for granted."""
    nodes = [node for tree in chain.trees for node in tree.walk()]
    knowledge = learner.knowledge
    implied = (
        *_sample_means(learner, chain, nodes),
        *_gaussian_sizes(knowledge, chain),
        *_activations(learner, nodes),
        *upstream_loss(knowledge, chain, learner.passage),
    )
    aside = Learner(knowledge, learner.math, learner.passage)
    for text in implied:
        aside.state(text)
    return aside.knowledge


def _sample_means(learner: Learner, chain: Chain, nodes: list[Node]) -> Iterator[str]:
    """A bar over a letter that is summed here or in a definition is the mean, if nothing else was said."""
    barred = [node.text for node in nodes if BARRED.fullmatch(node.text) and node is not chain.sides[0].tree]
    used = (
        learner.knowledge.definition(key)
        for side in chain.sides
        if barred and side.tree
        for key in mentions(side.tree)
    )
    nodes = [*nodes, *(node for old in used if old for node in old.tree.walk())]
    written = " ".join(spelling(node) for node in nodes if barred and node.kind == "script") + " "
    counts = set(re.findall(r"\\sum_\{i eq 1\}\^([A-Za-z])", written))
    if len(counts) != 1:
        return
    may_be_another = notation.OTHER_MEAN.search(learner.passage.earlier)
    explained = {old.key for old in learner.knowledge.items if old.kind in ("definition", "unused")}
    for key in dict.fromkeys(barred):
        letter, count = key[key.index("{") + 1 : -1], min(counts)
        name = f"{key}_{count}" if f"{key}_{count}" in written else key
        is_one_mean = f"{key}_" not in written.replace(f"{key}_{count}", "")
        mean = rf"\frac{{1}}{{{count}}} \sum_{{i=1}}^{count} {letter}_i"
        old = learner.knowledge.definition(name)
        is_recalled = (
            old and learner.passage.distance(old.passage) > NEAR and parse(mean) in old.tree.children
        )
        is_usual = is_recalled or not may_be_another and explained.isdisjoint((key, name, f"{key}#"))
        if is_usual and is_one_mean and f"{letter}_i " in written:
            yield f"{name} = {mean}"


def _activations(learner: Learner, nodes: list[Node]) -> Iterator[str]:
    """A function whose derivative multiplies entry by entry acts on each entry."""
    products = (
        spelling(node) for node in nodes if node.kind == "product" and any(map(_is_odot, node.children))
    )
    known = {old.key for old in learner.knowledge.items if old.kind in ("type", "definition")}
    for name in sorted({name for text in products for name in _SLOPE.findall(text)} - known):
        if not notation.MIXES_ENTRIES.search(learner.passage.nearby):
            yield rf"{name}: \mathbb{{R}} \to \mathbb{{R}}"


def _is_odot(node: Node) -> bool:
    return is_mark(node, "\\odot")


def _gaussian_sizes(knowledge: Knowledge, chain: Chain) -> Iterator[str]:
    """The power of 2 pi in a density is the size of the covariance matrix beside it."""
    written = (spelling(side.tree) for side in chain.sides if side.tree and not side.chains)
    found = {tuple(filter(None, groups)) for text in written for groups in _NORMALISER.findall(text)}
    if not found:
        return
    typed = {letter for old in knowledge.items if old.kind == "type" for letter in old.letters}
    is_free = typed.isdisjoint(letters(*chain.trees))
    for size, matrix in sorted(found) if is_free else ():
        # Beside a Sigma, an N is more likely the number of points.
        if not knowledge.definition(matrix) and not (size == "N" and "Sigma" in matrix):
            yield rf"{matrix} \in \mathbb{{R}}^{{{size} \times {size}}}"
            yield rf"{matrix} \succ 0"
