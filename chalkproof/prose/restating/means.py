"""A mean, as the sum of its values against their distribution."""

import re
from dataclasses import replace
from itertools import pairwise

from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import PROBABILITY, plain
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.moments import unwritten_parameters
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    bound_names,
    core,
    is_group,
    is_mark,
    joined,
    leaves,
    names,
    scripts,
    spelling,
)
from chalkproof.prose.forms import has_derivative, varied_names
from chalkproof.prose.names import PI, calls, letters, transposed_names
from chalkproof.prose.restating.building import Factors, call, products, substituted, weighted, with_values
from chalkproof.prose.restating.distributions import Distributions
from chalkproof.prose.restating.laws import DISTRIBUTIONS, Density, laws_under

# Under a mean these are taken to be fixed, although the formula has them nowhere else.
_FIXED = re.compile(r"[abcmnHKNT]|\\(?:alpha|beta|gamma|lambda|eta|mu|theta|phi|varphi|psi|pi|top)")


def with_means_summed(side: Node, link: Distributions, fixed: set[str]) -> Node:
    """`fixed` are the names that also stand outside the means."""

    def value_of(factors: Factors) -> tuple[Node, int] | None:
        if not _is_mean(factors) or not (found := _operand(factors[1:])):
            return None
        (operand, count), below = found, scripts(factors[0])[1]
        if below == EMPTY:
            value = _of_a_capital(operand, link)
            return (value, count + 1) if value else None
        # A policy with no state in the subscript is the one at the state of what is averaged.
        meant = [
            each
            for each in link.densities
            if core(each.head).text != PI or {*each.given} <= {*operand.walk()}
        ]
        laws = laws_under(below, meant) or []
        body = _without_condition(operand, laws)
        if not (laws and body and _shows_all_that_is_random(body, laws, link, fixed)):
            return None
        if not all(_is_plain_value(each, body) for law in laws for each in law.variables):
            return None
        for at in range(len(laws)):
            for variable in laws[at].variables:
                value = _value_of(variable, body)
                body = substituted(body, variable, value)
                laws[at:] = [_renamed(each, variable, value) for each in laws[at:]]
        body = with_values(body, value_of)
        for law in reversed(laws):
            body = link.mean(law, body)
        return body, count + 1

    return with_values(side, value_of)


def _is_mean(factors: Factors) -> bool:
    base, below, above = scripts(factors[0])
    has_law = base.text == "E" and bool(factors[1:]) and any(each.text == "sim" for each in below.walk())
    return above == EMPTY and (has_law or builtin(factors[0], factors[1:]) == "expect")


def _operand(rest: Factors) -> tuple[Node, int] | None:
    """With the number of its factors. Round brackets may hold only a first factor, or the base of a power."""
    first = core(rest[0])
    if is_group(first, "[]", "{}") or is_group(rest[0], "()") and not rest[1:]:
        return first.children[0], 1
    has_later_mean = not _is_mean(rest) and any(_is_mean(rest[at:]) for at in range(1, len(rest)))
    ends_in_power = rest[-1].kind == "script" and core(rest[-1]).kind == "group"
    return (
        None
        if is_group(first, "()") or has_later_mean or ends_in_power
        else (joined("product", rest), len(rest))
    )


def _of_a_capital(operand: Node, link: Distributions) -> Node | None:
    """`E[f(X)]`, beside a sum against `P(X = x)` or `p_X(x)`."""
    capitals = set(filter(is_capital, letters(operand)))
    is_plain = operand.kind != "list" and not any(map(_is_mean, products(operand)))
    for law in link.densities if is_plain else ():
        first = law.variables[0]
        is_event = first.text == "eq" and PROBABILITY.match(spelling(law.head))
        variable, value = first.children if is_event else (scripts(law.head)[1], first)
        is_named = is_event or core(law.head).text in ("p", "f")
        is_alone = len(law.variables) == 1 and not law.given and {variable.text} == capitals
        if is_named and is_alone and link.is_summed(value) and value.text not in names(operand):
            return link.total((value,), weighted(call(*law), substituted(operand, variable, value)))
    return None


def _without_condition(operand: Node, laws: list[Density]) -> Node | None:
    """A condition is read if the subscript has it too."""
    if operand.kind != "list":
        return operand
    body, *later = operand.children
    given = {each for law in laws for each in law.given}
    return (
        body
        if operand.text == "\\mid" and given >= {leaf for each in later for leaf in leaves(each)}
        else None
    )


def _shows_all_that_is_random(body: Node, laws: list[Density], link: Distributions, fixed: set[str]) -> bool:
    """A name with no arguments, or an entry of a variable, may vary with it unseen."""
    variables = [variable for law in laws for variable in law.variables]
    given = [each for law in laws for each in law.given]
    rest = body
    for written in (*variables, *given):
        rest = substituted(rest, written, EMPTY)
    has_part = any(_may_be_part(node, each) for node in rest.walk() for each in variables)
    if has_part or bound_names(body) & letters(*variables) or not _shows_its_variables(body, variables):
        return False
    inner = bound_names(body) | _inner_variables(body, link)
    if any(_is_successor(node) and inner.isdisjoint(letters(core(node))) for node in rest.walk()):
        return False
    drawn = {plain(core(each).text).lower() for each in variables}
    heads = letters(*(head for head, _ in calls(body)))
    points = letters(*(each for _, arguments in calls(body) for each in arguments)) & fixed
    known = points | heads | inner | letters(*given)
    return all(
        name in known or name.lower() in drawn or is_index_letter(name) or _FIXED.fullmatch(name)
        for name in letters(rest)
    )


def _shows_its_variables(body: Node, variables: list[Node]) -> bool:
    r"""One that the body lacks acts through something else, as a sample does through an estimate `\hat f`."""
    written = {name.lower() for name in letters(body)}
    shown = [plain(core(each).text).lower() in written for each in variables]
    return all(shown) or any(shown) and not any(name.startswith("\\hat") for name in written)


def _is_successor(node: Node) -> bool:
    """As `s'` and `x_{t+1}` are, which follow from what is drawn."""
    base, below, above = scripts(node)
    is_next = below.kind == "sum" and core(base).text.islower()
    return base.kind == "name" and (is_next or base.text == "s" and is_mark(above, "'", "''"))


def _is_plain_value(variable: Node, body: Node) -> bool:
    """Would its values keep its type? An index letter is a whole number, and a small letter no matrix."""
    if is_index_letter(variable.text):
        values = (node.children[:1] if node.kind == "script" else node.children for node in body.walk())
        return not any(variable in each for each in values)
    pairs = ((core(one), core(other)) for factors in products(body) for one, other in pairwise(factors))
    is_multiplied = any(variable in pair and all(is_capital(each.text) for each in pair) for pair in pairs)
    return not (is_capital(variable.text) and (is_multiplied or variable.text in transposed_names(body)))


def _may_be_part(node: Node, variable: Node) -> bool:
    """As `z_i` is of `z`, and `x_t` of `x_{1:T}`."""
    (base, below, above), (whole, own, _) = scripts(node), scripts(variable)
    is_member = below != EMPTY or is_group(above, "()")
    is_whole = own == EMPTY or own.kind in ("relation", "list", "signed")
    return plain(base.text) == plain(whole.text) and is_member and is_whole


def _inner_variables(body: Node, link: Distributions) -> set[str]:
    subscripts = (
        scripts(factors[at])[1]
        for factors in products(body)
        for at in range(len(factors))
        if _is_mean(factors[at:])
    )
    laws = (law for below in subscripts if below != EMPTY for law in laws_under(below, link.densities) or ())
    return letters(*(variable for law in laws for variable in law.variables))


def _value_of(variable: Node, body: Node) -> Node:
    """One plain name: `x` for `X`, and `a_h` whatever the `h`."""
    if variable.kind == "name" and len(variable.text) == 1:
        small = replace(variable, text=variable.text.lower())
        return variable if {variable.text, small.text} <= set(names(body)) else small
    is_primed = scripts(variable)[1] == EMPTY and scripts(variable)[2].kind == "mark"
    return variable if is_primed else Node("name", spelling(variable), (), variable.span)


def _renamed(law: Density, variable: Node, value: Node) -> Density:
    variables, given = (tuple(substituted(each, variable, value) for each in group) for group in law[1:])
    return Density(law.head, variables, given)


def outside_means(*trees: Node) -> set[str]:
    """The names that stand somewhere before or beside every mean."""

    def without(factors: Factors) -> tuple[Node, int] | None:
        if not _is_mean(factors):
            return None
        return EMPTY, 2 if is_group(core(factors[1]), "[]", "{}") else len(factors)

    return letters(*(with_values(tree, without) for tree in trees))


def has_unwritten_parameter(*sides: Node) -> bool:
    """May a derivative vary a distribution whose subscript does not show it?"""
    varied = {name for factors in products(*sides) for factor in factors for name in varied_names(factor)}
    nodes = [node for side in sides for node in side.walk()]
    for factors in products(*sides) if any(map(has_derivative, sides)) else ():
        for below in (scripts(factors[at])[1] for at in range(len(factors)) if _is_mean(factors[at:])):
            is_named = any(name in DISTRIBUTIONS for name in names(below))
            has_law = is_named or any(node.text == "sim" for node in below.walk())
            if not has_law or unwritten_parameters(below, nodes) & varied:
                return True
    return False
