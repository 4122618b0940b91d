"""Take one integral, mean or optimum off both sides of an equation, if what is inside decides it.

The operator need not be one that can be read: its range may be any set, and its measure anything.
"""

import re
from dataclasses import replace
from typing import Literal, NamedTuple

from chalkproof.formulas.functions import builtin
from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    core,
    is_group,
    is_mark,
    joined,
    names,
    parts,
    scripts,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.forms import has_derivative

Noun = Literal["integral", "mean", "optimum"]
_MEAN = re.compile(r"\\math\w+\{E\}|E")
_OPTIMA = ("\\min", "\\max", "\\argmin", "\\argmax", "\\sup", "\\inf")
_COUNTS = frozenset("ijkmnKMN")


class Shell(NamedTuple):
    """`around` is what is written around the inside, and `variables` are the names that it binds."""

    noun: Noun
    around: tuple[Node, ...]
    variables: frozenset[str]


def without_shell(chain: Chain, position: int) -> tuple[Chain, Shell] | None:
    """The chain with the insides for the sides of one link, if every term has the same operator."""
    pair = chain.sides[position : position + 2]
    opened = [_optimum(side.tree) or _linear(side.tree) for side in pair if side.tree]
    if chain.signs[position].name != "eq" or len(opened) < 2 or opened[0] is None or opened[1] is None:
        return None
    (left, shell), (right, other) = opened[0], opened[1]
    inner = (replace(pair[0], tree=left), replace(pair[1], tree=right))
    sides = (*chain.sides[:position], *inner, *chain.sides[position + 2 :])
    return (replace(chain, sides=sides), shell) if shell == other else None


def _optimum(side: Node) -> tuple[Node, Shell] | None:
    first, *later = parts(side, "sum")
    head, *body = parts(first, "product")
    if not (body and is_mark(core(head), *_OPTIMA)):
        return None
    if any(is_mark(node, *_OPTIMA) for term in later for node in term.walk()):
        return None  # The first optimum ends before the next.
    shell = Shell("optimum", (head,), frozenset(map(plain, names(parts(scripts(head)[1], "relation")[0]))))
    return joined("sum", [joined("product", body), *later]), shell


def _linear(tree: Node) -> tuple[Node, Shell] | None:
    if tree.kind not in ("sum", "signed"):
        return _integral(parts(tree, "product")) or _mean(parts(tree, "product"))
    opened = [each for each in map(_linear, tree.children) if each]
    if len(opened) < len(tree.children) or len({shell for _, shell in opened}) > 1:
        return None
    return replace(tree, children=tuple(inside for inside, _ in opened)), opened[0][1]


def _integral(factors: tuple[Node, ...]) -> tuple[Node, Shell] | None:
    signs = [at for at, factor in enumerate(factors) if is_mark(core(factor), "\\int")]
    ends = [at for at, factor in enumerate(factors[:-1]) if factor.text in DIFFERENTIALS]
    if not signs or len(signs) != len(ends) or signs != list(range(signs[0], signs[-1] + 1)):
        return None
    outside, body, measure = factors[: signs[0]], factors[signs[-1] + 1 : ends[0]], factors[ends[0] :]
    is_measure = len(measure) == 2 * len(ends) or len(measure) == 3 and is_group(measure[2], "()")
    variables = frozenset(plain(name) for node in measure for name in names(node)) - {*DIFFERENTIALS}
    around = (*factors[signs[0] : signs[-1] + 1], *measure)
    if not (body and is_measure) or not _are_factors(outside):
        return None
    if not variables.isdisjoint(plain(name) for node in outside for name in names(node)):
        return None
    inside = joined("product", body)
    bracket = Node("group", "()", (inside,), inside.span)
    return _times(outside, bracket), Shell("integral", around, variables)


def _mean(factors: tuple[Node, ...]) -> tuple[Node, Shell] | None:
    """Any name but a count may be random, so no other may stand outside."""
    if len(factors) < 2 or not _MEAN.fullmatch(core(factors[-2]).text) or scripts(factors[-2])[2] != EMPTY:
        return None
    *outside, head, bracket = factors
    if not is_group(bracket, "[]", "()") or head.text == "E" and bracket.text == "()":
        return None
    inside, *condition = parts(bracket.children[0], "list")
    if condition and bracket.children[0].text != "\\mid" or not _are_factors(tuple(outside)):
        return None
    variables = frozenset(map(plain, names(scripts(head)[1])))
    if not {name for node in outside for name in names(node)} <= _COUNTS - variables:
        return None
    shell = Shell("mean", (head, *condition), variables)
    return _times(tuple(outside), Node("group", "()", (inside,), bracket.span)), shell


def _are_factors(outside: tuple[Node, ...]) -> bool:
    """Do they only multiply what follows? A function with no bracket, or an operator, would act on it."""
    return all(
        core(node).kind != "mark"
        and (not builtin(node, (following,)) or core(following).kind == "group")
        or is_mark(node, "\\cdot")
        for node, following in zip(outside, (*outside[1:], EMPTY), strict=False)
    ) and not any(map(has_derivative, outside))


def _times(outside: tuple[Node, ...], bracket: Node) -> Node:
    if not outside:
        return bracket
    joint = () if is_mark(outside[-1], "\\cdot") else (Node("mark", "\\cdot", (), bracket.span),)
    return joined("product", [*outside, *joint, bracket])
