"""Take one integral, mean or optimum off both sides of a relation, if what is inside decides it.

The operator need not be one that can be read: its range may be any set, and its measure anything.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from chalkproof.formulas.calculus import INTEGRATORS
from chalkproof.formulas.inference import plain
from chalkproof.formulas.known_functions import builtin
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
    rewritten,
    scripts,
    spelling,
    unsigned,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from chalkproof.prose.forms import has_derivative, has_moment, varied_names
from chalkproof.prose.knowledge import Known
from chalkproof.prose.names import USUAL_CONSTANT, letters

Noun = Literal["integral", "mean", "optimum"]
_OPTIMA = ("\\min", "\\max", "\\argmin", "\\argmax", "\\sup", "\\inf")
_PATHS = ("C", "\\gamma", "\\Gamma", "\\partial")


class Shell(NamedTuple):
    """`around` is what is written around the inside, and `variables` are the names that it binds.

    It `was_crossed` if a derivative was moved inside.
    """

    noun: Noun
    around: tuple[Node, ...]
    variables: frozenset[str]
    was_crossed: bool = False


def without_shell(chain: Chain, position: int) -> tuple[Chain, Shell] | None:
    """The chain with the insides for the sides of one link, if every term has the same operator."""
    pair = chain.sides[position : position + 2]
    opened = [_optimum(side.tree) or _linear(side.tree) for side in pair if side.tree]
    if len(opened) < 2 or opened[0] is None or opened[1] is None:
        return None
    (left, shell), (right, other) = opened[0], opened[1]
    inner = (replace(pair[0], tree=left), replace(pair[1], tree=right))
    sides = (*chain.sides[:position], *inner, *chain.sides[position + 2 :])
    if shell.around != other.around or not _keeps(shell, chain.signs[position].name):
        return None
    return replace(chain, sides=sides), other if other.was_crossed else shell


def _keeps(shell: Shell, sign: str) -> bool:
    """An optimiser keeps no order, and nor does an integral that may run backwards or along a path."""
    if sign not in ("le", "ge"):
        return sign == "eq"
    base, below, above = scripts(shell.around[0])
    if shell.noun != "integral":
        return not is_mark(base, "\\argmin", "\\argmax")
    is_rising = above == EMPTY or (below.text, above.text) == ("0", "1") or above.text == "\\infty"
    _, _, variable, *others = shell.around if shell.around[1:] else (EMPTY,) * 3
    is_along_a_path = spelling(below).startswith(_PATHS) or core(variable).text in INTEGRATORS
    return is_rising and not others and not is_along_a_path


def _optimum(side: Node) -> tuple[Node, Shell] | None:
    first, *later = parts(side, "sum")
    head, *body = parts(first, "product")
    if not (body and is_mark(core(head), *_OPTIMA)) or scripts(head)[1] == EMPTY:
        return None
    if any(is_mark(node, *_OPTIMA) for term in later for node in term.walk()):
        return None  # The first optimum ends before the next.
    shell = Shell("optimum", (head,), frozenset(map(plain, names(parts(scripts(head)[1], "relation")[0]))))
    return joined("sum", [joined("product", body), *later]), shell


def _linear(tree: Node) -> tuple[Node, Shell] | None:
    """A constant term is its own mean."""
    if tree.kind not in ("sum", "signed"):
        return _integral(parts(tree, "product")) or _mean(parts(tree, "product"))
    opened = {child: _linear(child) for child in tree.children}
    shells = {each[1] for each in opened.values() if each}
    if len(shells) != 1:
        return None
    (shell,) = shells
    others = [child for child, each in opened.items() if each is None]
    if others and not (shell.noun == "mean" and all(_is_constant(each, shell.variables) for each in others)):
        return None
    insides = ((opened[child] or (child,))[0] for child in tree.children)
    return replace(tree, children=tuple(insides)), shell


def _is_constant(tree: Node, variables: frozenset[str]) -> bool:
    """Has it only numbers and the usual letters for constants, none of which the operator binds?"""
    has_operator = any(node.kind == "mark" and node.text != "\\cdot" for node in tree.walk())
    has_member = any(not scripts(node)[1].text.isdigit() for node in tree.walk() if scripts(node)[1] != EMPTY)
    are_usual = all(USUAL_CONSTANT.fullmatch(name) and name not in variables for name in letters(tree))
    return are_usual and not (has_operator or has_member or has_moment(tree))


def _integral(factors: tuple[Node, ...]) -> tuple[Node, Shell] | None:
    signs = [at for at, factor in enumerate(factors) if is_mark(core(factor), "\\int")]
    ends = [at for at, factor in enumerate(factors[:-1]) if factor.text in DIFFERENTIALS]
    if signs == [0] and not ends and factors[1:]:  # With no differential, any name may be the variable.
        inside = joined("product", factors[1:])
        return Node("group", "()", (inside,), inside.span), Shell("integral", factors[:1], frozenset())
    if not signs or len(signs) != len(ends) or signs != list(range(signs[0], signs[-1] + 1)):
        return None
    outside, body, measure = factors[: signs[0]], factors[signs[-1] + 1 : ends[0]], factors[ends[0] :]
    is_measure = len(measure) == 2 * len(ends) or len(measure) == 3 and is_group(measure[2], "()")
    variables = frozenset(plain(name) for node in measure for name in names(node)) - {*DIFFERENTIALS}
    around = (*factors[signs[0] : signs[-1] + 1], *measure)
    is_derivative = len(outside) == 1 and _is_slope_within(outside[0], around)
    if not (body and is_measure and (is_derivative or _are_factors(outside))):
        return None
    inside = joined("product", body)
    pulled_out = letters(*outside) - {"d"} if is_derivative else _letters_outside(outside, measure)
    # Under a measure such as `dP`, any name may vary.
    may_vary = not all(_is_constant(each, variables) for each in outside)
    if pulled_out & variables or pulled_out and may_vary and variables.isdisjoint(letters(inside)):
        return None
    bracket = Node("group", "()", (inside,), inside.span)
    opened = joined("product", [*outside, bracket]) if is_derivative else _times(outside, bracket)
    return opened, Shell("integral", around, variables, is_derivative)


def before_integrals(side: Node) -> Iterator[Node]:
    """The factors that stand before the first integral sign of each term."""
    for factors in (parts(unsigned(term), "product") for term in parts(side, "sum")):
        signs = (at for at, factor in enumerate(factors) if is_mark(core(factor), "\\int"))
        yield from factors[: next(signs, 0)]


def _letters_outside(outside: tuple[Node, ...], measure: tuple[Node, ...]) -> set[str]:
    """An integral over `x` or `x_0` leaves the `x_t` of another time alone."""

    def elsewhen(node: Node) -> Node | None:
        base, below, _ = scripts(node)
        is_timed = base.kind == "name" and below.text in ("t", "T")
        return below if is_timed and not any(below in each.walk() for each in measure) else None

    return letters(*(rewritten(factor, elsewhen) for factor in outside))


def _is_slope_within(operator: Node, around: tuple[Node, ...]) -> bool:
    """Is it the bare sign of a derivative, by a name on which the range and the measure do not depend?"""
    varied = varied_names(operator)
    is_bare = operator.kind != "frac" or operator.children[0].kind != "product"
    return bool(varied) and is_bare and varied.isdisjoint(letters(*around))


def _mean(factors: tuple[Node, ...]) -> tuple[Node, Shell] | None:
    """Any name may be random, so none but a usual letter for a constant may stand outside."""
    if (
        len(factors) < 2
        or not is_group(factors[-1], "[]", "()")
        or builtin(factors[-2], factors[-1:]) != "expect"
    ):
        return None
    *outside, head, bracket = factors
    base, below, above = scripts(head)
    inside, *condition = parts(bracket.children[0], "list")
    may_be_energy = base.text == "E" and (bracket.text == "()" or below == EMPTY and not condition)
    if may_be_energy or above != EMPTY or condition and bracket.children[0].text != "\\mid":
        return None
    variables = frozenset(map(plain, names(below)))
    is_fixed = (_is_constant(node, variables) for node in outside if not is_mark(node, "\\cdot"))
    opened = _times(tuple(outside), Node("group", "()", (inside,), bracket.span))
    return (opened, Shell("mean", (head, *condition), variables)) if all(is_fixed) else None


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


def ties(old: Known, variables: frozenset[str]) -> bool:
    """A name that is defined by a bound one would vary with it, even as a factor outside."""
    if old.kind == "definition":
        return (
            not variables.isdisjoint(old.letters - letters(old.tree.children[0]))
            or plain(old.key) in variables
        )
    is_space = old.kind == "type" and "\\mathbb{R}" in spelling(old.tree)
    return not is_space and old.word not in ("vector", "matrix") and not old.letters.isdisjoint(variables)
