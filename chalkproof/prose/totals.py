"""Sums and integrals over every value of a name, and the densities that they may run against."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    items,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS

_REAL_LINE = (("-\\infty", "\\infty"), ("-\\infty", "+\\infty"), ("\\mathbb{R}", ""))


class Total(NamedTuple):
    """`closing` is the differential of an integral."""

    name: Node
    opening: Node
    closing: tuple[Node, ...] = ()


def totals_in(node: Node) -> Iterator[Total]:
    """Those among the factors of one product."""
    factors = node.children if node.kind == "product" else ()
    for position, factor in enumerate(factors):
        base, below, above = scripts(factor)
        has_differential = len(factors) > position + 3 and factors[-2].text in DIFFERENTIALS
        for item in items(below) if base.text == "\\sum" and above == EMPTY else ():
            name, *space = parts(item, "relation")
            is_whole = not space or item.text == "in" and _is_space_of(name, space[0])
            if is_whole and (item is below or all(each.kind == "name" for each in items(below))):
                yield Total(name, replace(factor, children=(base, item, above)))
        if base.text == "\\int" and has_differential and covers(factors[-1], below, above):
            yield Total(factors[-1], factor, factors[-2:])


def covers(name: Node, below: Node, above: Node) -> bool:
    is_named = above == EMPTY and (below == EMPTY or _is_space_of(name, below))
    return is_named or (spelling(below), spelling(above)) in _REAL_LINE


def _is_space_of(name: Node, space: Node) -> bool:
    """Only the set that has the variable's own letter is taken to hold all its values."""
    letter, written = plain(core(name).text), spelling(space).replace(" ", "")
    capital = letter.upper() if len(letter) == 1 else "\\" + letter[1:].capitalize()
    return (
        written in (f"\\mathcal{{{capital}}}", letter)
        or "Val" in written
        or letter != letter[:1]
        and written == capital
    )


def is_named_for_all(head: Node) -> bool:
    """The `p_X` of one variable has no joint, and the `p_\\theta` of a model has."""
    return not any(plain(name).isupper() for name in names(scripts(head)[1]))


def may_be_states(variables: tuple[Node, ...]) -> bool:
    """In `p(x' | x)` or `p(j | i)` both are values of one variable, and their order matters."""
    bare = [spelling(variable).replace("'", "") for variable in variables]
    is_unnamed = any(
        is_index_letter(each) or each.isdecimal() for each in bare if each not in ("y", "z", "a", "b", "t")
    )
    return len(set(bare)) < len(bare) or is_unnamed and len(bare) > 1
