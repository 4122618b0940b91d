"""The left side of a declaration or definition: a name, perhaps with indices and parameters."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from chalkproof.formulas.indices import index_lists
from chalkproof.formulas.lookup import TRANSPOSES, is_label
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    is_group,
    leaves,
    names,
    parts,
    scripted,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import FUNCTION_COMMANDS, INDEX_LETTERS


@dataclass(frozen=True, slots=True)
class Head:
    """`name` keeps the scripts that are labels, and `above` says that the indices include a superscript."""

    key: str
    name: str
    indices: tuple[str, ...] = ()
    parameters: tuple[Node, ...] = ()
    above: bool = False


def head_of(node: Node, indices: Collection[str] = INDEX_LETTERS) -> Head | None:
    """A script that consists of these `indices` makes a family, and any other is part of the name."""
    factors = parts(node, "product")
    parameters: tuple[Node, ...] = ()
    if len(factors) > 1 and is_group(factors[-1], "()"):
        factors, parameters = factors[:-1], tuple(leaves(factors[-1].children[0]))
        if len(set(parameters)) < len(parameters) or not all(
            _is_plain(parameter) for parameter in parameters
        ):
            return None
    base, below, above = scripts(factors[-1])
    prefix = factors[0].text + " " if len(factors) == 2 and factors[0].text in ("\\Delta", "\\delta") else ""
    if base.kind != "name" or len(factors) > 1 + bool(prefix) or base.text in (*FUNCTION_COMMANDS, "\\infty"):
        return None
    bracketed = is_group(above, "()", "[]")
    lower, upper = _letters(below, indices), _letters(above.children[0] if bracketed else above, indices)
    if above != EMPTY and not (upper or bracketed or is_label(above)) or spelling(above) in TRANSPOSES:
        return None
    if len({*lower, *upper}) < len(lower) + len(upper):
        return None
    name = scripted(prefix + base.text, "" if lower else spelling(below), "" if upper else spelling(above))
    key = family_key(name, len(lower), len(upper), bracketed)
    return Head(key, name, (*lower, *upper), parameters, bool(upper))


def _is_plain(node: Node) -> bool:
    head = head_of(unsquared(node), ())
    return head is not None and not head.parameters


def unsquared(node: Node) -> Node:
    r"""Who declares `\sigma^2 > 0`, or takes it as a parameter, means a positive `\sigma`."""
    base, below, above = scripts(node)
    if above.text != "2" or base.text not in ("\\sigma", "s", "\\tau"):
        return node
    return base if below == EMPTY else replace(node, children=(base, below, EMPTY))


def _letters(script: Node, indices: Collection[str]) -> tuple[str, ...]:
    ways = index_lists(script, 1, 3) if script != EMPTY else []
    letters = tuple(spelling(node) for node in ways[0]) if ways else ()
    return letters if all(letter in indices for letter in letters) else ()


def script_names(node: Node) -> list[str]:
    """The names in the scripts of a head."""
    return [
        name for factor in parts(node, "product") for script in scripts(factor)[1:] for name in names(script)
    ]
