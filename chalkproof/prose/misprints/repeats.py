"""A term or a condition that was copied and then not changed."""

from collections.abc import Iterator
from itertools import combinations

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.syntax import Node, is_mark, scripts, spelling, unsigned
from chalkproof.prose.cues import grounds, liberties
from chalkproof.prose.forms import length
from chalkproof.prose.misprints.model import Misprint, Written
from chalkproof.prose.passages import DISPLAY

SHORT_TERM = 3  # names and numbers


def twin_terms(side: Written) -> Iterator[Misprint]:
    r"""As in `\mu_1 - \mu_1`, where the derivation does not go on to gather them."""
    pairs = [node for node in side.tree.walk() if node.kind == "sum" and len(node.children) == 2]
    for pair in pairs:
        first, second = map(unsigned, pair.children)
        if first != second or not _has_a_sibling(first, side) or _may_be_gathered(side, second):
            continue
        # Among the differences of all pairs, one is that of a member with itself.
        is_among_pairs = any(first in map(unsigned, each.children) for each in pairs if each != pair)
        if not (is_among_pairs and pair.children[1].text == "-"):
            yield Misprint(second, "the two terms are the same", "nothing goes on to add or cancel them")


def _has_a_sibling(term: Node, side: Written) -> bool:
    """Has it a prime to move, or a number for which a formula nearby has another?"""
    if term.kind == "product" and any(is_mark(node, "'") for node in term.walk()):
        return True
    own = dict(_numbered(term))
    nearby = (pair for tree in (*side.trees, *side.neighbours) for pair in _numbered(tree)) if own else ()
    return any(own.get(name, number) != number for name, number in nearby)


def _numbered(tree: Node) -> Iterator[tuple[str, str]]:
    """Each name with a number in its subscript, or that a condition sets to one."""
    limits = {id(below) for base, below, _ in map(scripts, tree.walk()) if base.kind == "mark"}
    for node in tree.walk():
        base, below, _ = scripts(node)
        if base.kind == "name":
            yield from ((base.text, each.text) for each in below.walk() if each.kind == "number")
        elif node.text == "eq" and node.children[-1].kind == "number" and id(node) not in limits:
            yield f"{spelling(node.children[0])} =", node.children[-1].text


def _may_be_gathered(side: Written, twin: Node) -> bool:
    """A short sum is written out to be looked at, and a left side with a number may have put one in."""
    site, passage = side.site, side.site.passage
    is_whole = any(unsigned(term) is twin for term in side.tree.children)
    is_exact = side.position and site.chain.signs[side.position - 1].name in ("eq", "define")
    is_put_in = side.position == 1 and any(map(_is_special_case, side.trees[0].walk()))
    if not is_exact or is_put_in or is_whole and length(twin) <= SHORT_TERM:
        return True
    words = f"{passage.nearby} {site.lead}"
    if (
        grounds.GATHERING.search(words)
        or grounds.AT_A_VALUE.search(site.lead)
        or liberties.OTHER_ARITHMETIC.search(words)
    ):
        return True
    if later := site.chain.sides[side.position + 1 :]:
        return later[0].tree is None or length(later[0].tree) < length(side.tree)
    return site.is_derived or bool(site.later) or passage.later.lstrip().startswith(DISPLAY)


def _is_special_case(node: Node) -> bool:
    """As are `d(x_1, x_1)`, `d_{11}` and `f(x_1)`."""
    is_numbered = node.kind == "number" or is_mark(node, "'")
    return is_numbered or node.kind == "list" and len(set(node.children)) < len(node.children)


def twin_conditions(side: Written) -> Iterator[Misprint]:
    """Two rows may share a probability, as an equation, and two roots a discriminant."""
    for cases in (node.children for node in side.tree.walk() if node.kind == "cases"):
        rows = zip(cases[::2], cases[1::2], strict=True)
        for (value, condition), (other, again) in combinations(rows, 2):
            is_plain = not any(node.kind in ("root", "relation") for node in value.walk())
            if condition == again and condition.text in FLIPPED and value != other and is_plain:
                yield Misprint(again, "two cases have the same condition", "it gives two values at once")
