"""A term or a condition that was copied and then not changed."""

from collections.abc import Iterator
from itertools import combinations

from chalkproof.checking.repair.vocabulary import unsigned
from chalkproof.formulas.syntax import Node, scripts
from chalkproof.prose.cues import grounds
from chalkproof.prose.forms import length
from chalkproof.prose.misprints.model import Misprint, Written
from chalkproof.prose.names import letters
from chalkproof.prose.passages import DISPLAY

SHORT_TERM = 3  # names and numbers


def twin_terms(side: Written) -> Iterator[Misprint]:
    r"""As in `\mu_1 - \mu_1`, where the derivation does not go on to gather them."""
    sums = (node.children for node in side.tree.walk() if node.kind == "sum" and len(node.children) == 2)
    for first, second in (map(unsigned, terms) for terms in sums):
        if first == second and _has_a_sibling(first) and not _may_be_gathered(side, second):
            yield Misprint(second, "the two terms are the same", "nothing goes on to add or cancel them")


def _has_a_sibling(term: Node) -> bool:
    """Is it one of a kind, by a number in a subscript or a condition, or by a prime?"""
    below = (
        each for node in term.walk() if scripts(node)[0].kind == "name" for each in scripts(node)[1].walk()
    )
    values = (node.children[-1] for node in term.walk() if node.kind == "relation" and node.text == "eq")
    is_summed = any(node.kind == "mark" and node.text in ("\\sum", "\\prod") for node in term.walk())
    is_numbered = any(each.kind == "number" for each in (*below, *values)) and not is_summed
    return bool(letters(term)) and (is_numbered or any(node.text == "'" for node in term.walk()))


def _may_be_gathered(side: Written, twin: Node) -> bool:
    """A short sum is written out to be looked at, and a left side with a number may have put one in."""
    site, passage = side.site, side.site.passage
    is_whole = any(unsigned(term) is twin for term in side.tree.children)
    is_exact = side.position and site.chain.signs[side.position - 1].name in ("eq", "define")
    is_put_in = side.position == 1 and any(map(_is_special_case, side.trees[0].walk()))
    if not is_exact or is_put_in or is_whole and length(twin) <= SHORT_TERM:
        return True
    if grounds.GATHERING.search(f"{passage.nearby} {site.lead}"):
        return True
    if later := site.chain.sides[side.position + 1 :]:
        return later[0].tree is None or length(later[0].tree) < length(side.tree)
    return site.is_derived or bool(site.later) or passage.later.lstrip().startswith(DISPLAY)


def _is_special_case(node: Node) -> bool:
    """As are `d(x_1, x_1)`, `d_{11}` and `f(x_1)`."""
    is_numbered = node.kind == "number" or node.kind == "mark" and node.text == "'"
    return is_numbered or node.kind == "list" and len(set(node.children)) < len(node.children)


def twin_conditions(side: Written) -> Iterator[Misprint]:
    for cases in (node.children for node in side.tree.walk() if node.kind == "cases"):
        rows = zip(cases[::2], cases[1::2], strict=True)
        for (value, condition), (other, again) in combinations(rows, 2):
            if (
                condition == again
                and condition.kind == "relation"
                and value != other
                and value.kind != "relation"
            ):
                yield Misprint(again, "two cases have the same condition", "it gives two values at once")
