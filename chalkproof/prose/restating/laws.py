"""What the subscript of a mean says is random, and how it is distributed."""

from typing import NamedTuple

from chalkproof.formulas.inference import PROBABILITY, plain
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    items,
    leaves,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.prose.names import PI

# A statistician writes the parameter under the mean, where others write the variable.
PARAMETERS = ("\\theta", "\\phi", "\\varphi", "\\psi", "\\eta", "\\mu", "\\beta", "\\lambda", "\\pi")
DISTRIBUTIONS = (*"pqPQD", "\\pi", "\\rho", "\\nu", "\\mathcal{D}", "\\mathbb{P}")


class Density(NamedTuple):
    """As in `q(z \\mid x)`."""

    head: Node
    variables: tuple[Node, ...]
    given: tuple[Node, ...] = ()


def density_of(head: Node, following: Node) -> Density | None:
    if core(head).kind != "name" or not is_group(following, "()"):
        return None
    first, *later = _parted(following.children[0])
    return Density(head, items(first), tuple(leaf for part in later for leaf in leaves(part)))


def _parted(inside: Node) -> list[Node]:
    is_parted = inside.kind == "list" and inside.text in ("\\mid", ";")
    return [*_parted(inside.children[0]), *inside.children[1:]] if is_parted else [inside]


def is_variable(node: Node) -> bool:
    base, _, above = scripts(node)
    return base.kind == "name" and (above == EMPTY or is_mark(above, "'", "''") or is_group(above, "()"))


def laws_under(below: Node, written: list[Density]) -> list[Density] | None:
    """Those of a subscript, the outermost first. One with no arguments takes them from the `written` ones."""
    listed = items(below)
    if not any(each.text == "sim" for each in listed):
        law = _named_law(below, written) or _law_of_variables(below)
        return [law] if law else None
    found, waiting = list[Density](), list[Node]()
    for item in listed:
        if item.text != "sim":
            waiting.append(item)
            continue
        drawn, source = item.children
        variables = (*waiting, *(items(drawn.children[0]) if is_group(drawn, "()") else (drawn,)))
        if not all(map(is_variable, variables)) or (law := _drawn_from(variables, source, written)) is None:
            return None
        if core(law.head).text == PI and not law.given:  # A policy acts on the state that was just drawn.
            law = law._replace(given=tuple(each for earlier in found for each in earlier.variables))
        found, waiting = [*found, law], []
    return None if waiting else found


def _named_law(below: Node, written: list[Density]) -> Density | None:
    r"""`q(z \mid x)`, or the `q` of a formula that has just one such density."""
    head, *rest = parts(below, "product")
    if len(rest) == 1 and PROBABILITY.match(spelling(head)):
        law = density_of(head, rest[0])
        return law if law and all(map(is_variable, law.variables)) else None
    own = {each for each in written if _is_called(each.head, below)}
    law = own.pop() if len(own) == 1 and core(below).text in DISTRIBUTIONS else None
    return law if law and all(map(is_variable, law.variables)) else None


def _law_of_variables(below: Node) -> Density | None:
    r"""`x`, `x, y`, `xy` or `y \mid x`, of one joint distribution."""
    drawn, *given = (
        [part for leaf in leaves(each) for part in parts(leaf, "product")] for each in _parted(below)
    )
    letters = {plain(core(each).text) for each in drawn}
    if not all(map(is_variable, drawn)) or not letters.isdisjoint((*PARAMETERS, *DISTRIBUTIONS)):
        return None
    return Density(Node("name", "p", (), below.span), tuple(drawn), tuple(given[0] if given else ()))


def _drawn_from(variables: tuple[Node, ...], source: Node, written: list[Density]) -> Density | None:
    head, *rest = parts(source, "product")
    if not rest and core(head).kind == "name":
        called = (each for each in written if _is_called(each.head, head))
        own = {each._replace(variables=variables) for each in called if _are_alike(each.variables, variables)}
        return None if len(own) > 1 else next(iter(own), Density(head, variables))
    stated = density_of(head, rest[0]) if len(rest) == 1 else None
    if stated is None:
        return None
    is_placed = _are_alike(stated.variables, variables) or all(
        is_mark(each, "\\cdot") for each in stated.variables
    )
    given = stated.given if is_placed else (*stated.variables, *stated.given)
    return None if set(given) & set(variables) else Density(head, variables, given)


def _is_called(head: Node, name: Node) -> bool:
    return head == name or not names(scripts(name)[1]) and head.kind == "script" and head.children[0] == name


def _are_alike(first: tuple[Node, ...], second: tuple[Node, ...]) -> bool:
    """A variable `X` takes values `x`."""
    return [spelling(each).lower() for each in first] == [spelling(each).lower() for each in second]
