"""What a formula is written with: the names and numbers that a repair may use."""

from collections.abc import Iterable
from dataclasses import dataclass

from chalkproof.checking.repair.edit import Piece, Site, sites
from chalkproof.formulas.lookup import TRANSPOSES
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import Node, introduced, is_mark, parts, scripts, spelling
from derive.terms import ONE, SCALAR, Definition, Symbol

ORNAMENTS = ("*", "'")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """`values` maps the spelling of each name with a value, indices included, to a way of writing it.

    `terms` does so for the terms of each side, any of which the other side may have dropped, and
    `binomials` holds the two terms of each bracket that has two, without their signs. `functions` has the
    author's own, primes included, `matrices` the ways to write a vector or matrix as a factor, and
    `bound` the names that a sum or product runs over.
    """

    text: str
    meanings: dict[str, Symbol | Definition]
    values: dict[str, Piece]
    scalars: dict[str, Piece]
    matrices: dict[str, tuple[Piece, ...]]
    sizes: dict[str, Piece]
    indices: dict[str, Piece]
    functions: dict[str, Piece]
    bound: frozenset[str]
    complements: frozenset[str]
    terms: dict[str, Piece]
    binomials: tuple[tuple[Node, ...], ...]
    numbers: tuple[str, ...]
    transpose: Piece

    def has_matrix(self, node: Node) -> bool:
        """Is a vector or a matrix written in it, other than by one of its entries?"""
        base, below, _ = scripts(node)
        meaning = self.meanings.get(base.text) if base.kind == "name" else None
        if meaning is None:
            return any(map(self.has_matrix, (base,) if base is not node else node.children))
        if isinstance(meaning, Symbol) and meaning.name == base.text and below.kind != "empty":
            entry_indices = len(parts(below, "list" if below.kind == "list" else "product")) - len(
                meaning.ranges
            )
            return entry_indices < sum(size != ONE for size in meaning.shape)
        return not _is_scalar(meaning)

    def is_transpose(self, node: Node) -> bool:
        return node.text in TRANSPOSES and (node.kind == "mark" or node.text not in self.meanings)

    def is_function(self, node: Node) -> bool:
        return _names_function(node, self.meanings)

    def is_operand(self, node: Node) -> bool:
        """Has it a value of its own, which an operator or the name of a function has not?"""
        base = scripts(node)[0]
        if base.kind == "name" and base.text in self.meanings:
            return not _is_function(self.meanings[base.text])
        return base.kind != "mark" and (base.kind != "name" or len(base.text) == 1 or base.text == "\\pi")


def vocabulary(text: str, trees: Iterable[Node], scope: Scope, uses: Iterable[str]) -> Vocabulary:
    """`uses` holds the keys of the formula's names. The names in their definitions may be used too."""
    meanings = {_base(key): entry.meaning for key, entry in scope.entries.items()}
    all_sites = [site for tree in trees for site in sites(tree, text)]
    values: dict[str, Piece] = {}
    indices: dict[str, Piece] = {}
    for site in all_sites:
        if site.role in ("index", "limit") and site.node.kind == "name":
            indices.setdefault(site.node.text, site.node.span)
        if (name := named_value(site)) and _is_value(meanings.get(scripts(name)[0].text)):
            values.setdefault(spelling(name), name.span)
    for key in reached(uses, scope):
        if "#" not in key and _is_value(scope.entries[key].meaning):
            values.setdefault(key, key)
    scalars = {name: piece for name, piece in values.items() if _is_scalar(meanings.get(_base(name)))}
    sizes = {name: piece for name, piece in scalars.items() if _is_integer(meanings[_base(name)])}
    numbers = tuple(dict.fromkeys(site.node.text for site in all_sites if site.node.kind == "number"))
    marks = (
        site.node
        for site in all_sites
        if site.under("script") and not site.is_base and site.node.text in TRANSPOSES
    )
    transpose = next((mark.span for mark in marks if mark.text not in meanings), "\\top")
    matrices: dict[str, tuple[Piece, ...]] = {}
    for name, piece in values.items():
        if name not in scalars and "^" not in name:
            matrices |= {name: (piece,), f"{name}^\\top": (piece, "^", transpose)}
    inverses = (site.node for site in all_sites if spelling(scripts(site.node)[2]) == "-1")
    matrices |= {spelling(node): (node.span,) for node in inverses if spelling(node.children[0]) in matrices}
    outermost = (
        site.node for site in all_sites if site.is_term and not site.is_whole and _is_outermost(site)
    )
    terms: dict[str, Piece] = {spelling(term): term.span for term in outermost}
    bracketed = (site.node for site in all_sites if site.under("group") and site.node.kind == "sum")
    pairs = (tuple(map(_unsigned, node.children)) for node in bracketed if len(node.children) == 2)
    binomials = tuple(dict.fromkeys(pairs))
    heads = (site.node for site in all_sites if not site.is_base and _names_function(site.node, meanings))
    functions: dict[str, Piece] = {spelling(head): head.span for head in heads}
    bound = frozenset(name for site in all_sites for name in introduced(site.node))
    return Vocabulary(
        text,
        meanings,
        values,
        scalars,
        matrices,
        sizes,
        indices,
        functions,
        bound,
        frozenset(spelling(each) for site in all_sites if (each := complemented(site.node))),
        terms,
        binomials,
        numbers,
        transpose,
    )


def named_value(site: Site) -> Node | None:
    """The name that stands at a site, with its indices and ornaments but without a power or a transpose."""
    node = site.node
    if site.role in ("index", "limit") or scripts(node)[0].kind != "name":
        return None
    if site.is_base:
        assert site.parent is not None
        _, below, above = scripts(site.parent.node)
        return node if below.kind == "empty" and not is_part_of_name(above) else None
    above = scripts(node)[2]
    return node if above.kind == "empty" or is_part_of_name(above) else None


def complemented(node: Node) -> Node | None:
    """The `p` of `1 - p`."""
    one, *rest = parts(node, "sum")
    return rest[0].children[0] if one.text == "1" and [term.text for term in rest] == ["-"] else None


def is_part_of_name(superscript: Node) -> bool:
    indexed = superscript.kind == "group" and superscript.text == "()"
    return indexed or all(is_mark(part, *ORNAMENTS) for part in parts(superscript, "product"))


def _unsigned(term: Node) -> Node:
    return term.children[0] if term.kind == "signed" else term


def _is_outermost(site: Site) -> bool:
    return site.parent is None or (site.under("sum", "signed") and _is_outermost(site.parent))


def reached(keys: Iterable[str], scope: Scope) -> list[str]:
    """The keys, and those of the names that they were built from."""
    found = sorted(key for key in keys if key in scope.entries)
    for key in found:
        found += sorted(
            used for used in scope.entries[key].uses if used in scope.entries and used not in found
        )
    return found


def _base(key: str) -> str:
    """A name without its scripts."""
    depth = 0
    for position, character in enumerate(key):
        depth += (character == "{") - (character == "}")
        if not depth and character in "_^'(" and position:
            return key[:position]
    return key


def _is_function(meaning: Symbol | Definition) -> bool:
    return bool(meaning.arguments if isinstance(meaning, Symbol) else meaning.parameters)


def _names_function(node: Node, meanings: dict[str, Symbol | Definition]) -> bool:
    base, _, above = scripts(node)
    is_bare = above.kind == "empty" or is_part_of_name(above)
    return base.kind == "name" and is_bare and base.text in meanings and _is_function(meanings[base.text])


def _is_value(meaning: Symbol | Definition | None) -> bool:
    return meaning is not None and not _is_function(meaning)


def _is_scalar(meaning: Symbol | Definition | None) -> bool:
    return meaning is not None and (meaning if isinstance(meaning, Symbol) else meaning.body).shape == SCALAR


def _is_integer(meaning: Symbol | Definition) -> bool:
    return isinstance(meaning, Symbol) and meaning.domain.integer
