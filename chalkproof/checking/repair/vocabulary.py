"""What a formula is written with: the names and numbers that a repair may use."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations_with_replacement, pairwise

from chalkproof.checking.repair.edit import Piece, Site, sites
from chalkproof.formulas.lookup import TRANSPOSES, is_function, shape_of
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import (
    Node,
    introduced,
    is_group,
    is_mark,
    joined,
    parts,
    scripted,
    scripts,
    spelling,
    unsigned,
)
from chalkproof.formulas.vocabulary import DIFFERENTIALS
from derive.terms import ONE, REALS, SCALAR, SIZES, ZERO, Span, Symbol, Var

ORNAMENTS = ("*", "'")
MAX_NUMBERS = 5


class Vocabulary:
    """Each table maps a spelling to a way of writing it.

    `uses` holds the keys of the formula's names. The names in their definitions may be used too, and so
    may those in the `premises`.
    """

    def __init__(
        self,
        text: str,
        trees: Iterable[Node],
        scope: Scope,
        uses: Iterable[str],
        premises: Iterable[Node] = (),
    ) -> None:
        self.text, self._entries = text, scope.entries
        self._meanings = {_base(key): entry.meaning for key, entry in scope.entries.items()}
        self._functions = {_base(key): is_function(entry) for key, entry in scope.entries.items()}
        self._sites = [site for tree in trees for site in sites(tree, text)]
        self._bodies = [source[1] for key in reached(uses, scope) if (source := scope.entries[key].source)]
        self._given = [site for premise in premises for site in sites(premise, "")]
        self._reached = [key for key in reached(uses, scope) if not is_function(scope.entries[key])]

    @cached_property
    def values(self) -> dict[str, Piece]:
        """Each name with a value, indices included."""
        found: dict[str, Piece] = {}
        for name in filter(None, map(named_value, self._sites)):
            if self._functions.get(scripts(name)[0].text) is False:
                found.setdefault(spelling(name), name.span)
        members = (named_value(site) for body in self._bodies for site in sites(body, ""))
        given = (each for each in map(named_value, self._given) if each and self.is_operand(each))
        for name in (*filter(self._is_member, filter(None, members)), *given):
            found.setdefault(spelling(name), spelling(name))
        for key in self._reached:
            if "#" not in key:
                found.setdefault(key, key)
        return found

    def _is_member(self, name: Node) -> bool:
        """Does the formula have its index?"""
        _, below, above = scripts(name)
        return (
            above.children[0] if above.kind == "group" else below
        ).text in self.bound | self.indices.keys()

    @cached_property
    def scalars(self) -> dict[str, Piece]:
        meanings = {name: self._meanings.get(_base(name)) for name in self.values}
        return {
            name: self.values[name] for name, each in meanings.items() if each and shape_of(each) == SCALAR
        }

    @cached_property
    def sizes(self) -> dict[str, Piece]:
        meanings = {name: self._meanings[_base(name)] for name in self.scalars}
        integers = (
            name for name, each in meanings.items() if isinstance(each, Symbol) and each.domain.integer
        )
        return {name: self.values[name] for name in integers}

    @cached_property
    def counts(self) -> set[str]:
        """The dimensions, and the names that stand above a sum."""
        limits = {spelling(above) for base, _, above in map(scripts, self._nodes) if is_mark(base, "\\sum")}
        return limits | {
            name for name in self.sizes if getattr(self._meanings[_base(name)], "domain", None) == SIZES
        }

    @cached_property
    def matrices(self) -> dict[str, tuple[Piece, ...]]:
        """Each vector and matrix as a factor: plain, transposed, and inverted if the formula inverts it."""
        found: dict[str, tuple[Piece, ...]] = {}
        for name, piece in self.values.items():
            if name not in self.scalars and "^" not in name:
                found |= {name: (piece,), f"{name}^\\top": (piece, "^", self.transpose)}
            elif name not in self.scalars and name.endswith(")}"):
                found |= {name: (piece,), f"({name})^\\top": ("(", piece, ")^", self.transpose)}
        inverses = (node for node in self._nodes if spelling(scripts(node)[2]) == "-1")
        return found | {
            spelling(node): (node.span,) for node in inverses if spelling(node.children[0]) in found
        }

    @cached_property
    def indexed(self) -> dict[str, Piece]:
        """The letters that stand with a subscript."""
        bases = (base for base, below, _ in map(scripts, self._nodes) if below.kind != "empty")
        return {base.text: base.span for base in bases if self._functions.get(base.text) is False}

    @cached_property
    def transposed(self) -> set[str]:
        """The names that have a transpose sign in the formula or in its definitions."""
        return {
            base.text
            for base, _, above in map(scripts, self._nodes_with_definitions)
            if base.kind == "name" and self.is_transpose(above)
        }

    @cached_property
    def functions(self) -> dict[str, Piece]:
        """The author's own, primes included."""
        heads = (site.node for site in self._sites if not site.is_base and self.is_function(site.node))
        return {spelling(head): head.span for head in heads}

    @cached_property
    def indices(self) -> dict[str, Piece]:
        found: dict[str, Piece] = {}
        for site in self._sites:
            if site.role in ("index", "limit") and site.node.kind == "name":
                found.setdefault(site.node.text, site.node.span)
        return found

    @cached_property
    def bound(self) -> set[str]:
        """The names that a sum or product runs over."""
        return {name for node in self._nodes for name in introduced(node)}

    @cached_property
    def sums(self) -> dict[str, Piece]:
        """The sign of a sum over each index. One in a definition is often left out to speak of one term."""
        signs = (node for node in self._nodes if is_mark(scripts(node)[0], "\\sum"))
        return {introduced(node)[0]: node.span for node in signs if len(introduced(node)) == 1}

    @cached_property
    def varied_entries(self) -> list[str]:
        """In a derivative by `w_j`, the entry `j` of each other vector."""
        bottoms = (parts(node.children[1], "product") for node in self._nodes if node.kind == "frac")
        varied = [scripts(each[1]) for each in bottoms if len(each) == 2 and is_mark(each[0], "\\partial")]
        vectors = (named_value(site) for site in self._sites)
        found = (
            f"{self.written(base.span)}_{{{spelling(below)}{index.text}}}"
            + (f"^{{{self.written(above.span)}}}" if above.kind == "group" else "")
            for own, index, _ in varied
            for base, below, above in (scripts(each) for each in vectors if each and self.has_matrix(each))
            if index.kind == "name" and len(index.text) == 1 and base != own and len(spelling(below)) < 2
        )
        inner = (entry for own, index, _ in varied for entry in self._partners(own, index))
        return list(dict.fromkeys((*found, *inner)))

    def _partners(self, own: Node, index: Node) -> Iterator[str]:
        """The `x_{ij}` for an `x_{ik}` that multiplies `w_k`, here or in a definition."""
        for factors in (node.children for node in self._nodes_with_definitions if node.kind == "product"):
            summed = {
                below.text for base, below, _ in map(scripts, factors) if base == own and below.kind == "name"
            }
            for base, below, above in map(scripts, factors):
                letters = [each.text for each in below.walk() if each.kind == "name"]
                if base.kind == "name" and base != own and summed & {*letters} and index.kind == "name":
                    moved = " ".join(index.text if letter in summed else letter for letter in letters)
                    yield f"{base.text}_{{{moved}}}" + (
                        f"^{{{spelling(above)}}}" if above.kind != "empty" else ""
                    )

    @cached_property
    def differentiated(self) -> list[Span]:
        """A determinant or an exponential under a derivative, which is a factor of the result."""
        if not any(
            is_mark(node, "\\partial", "\\nabla") or node.text in DIFFERENTIALS for node in self._nodes
        ):
            return []
        products = (node.children for node in self._nodes if node.kind == "product")
        pairs = (pair for factors in products for pair in pairwise(factors))
        found = [(head.span[0], rest.span[1]) for head, rest in pairs if head.text in ("\\det", "\\exp")]
        powers = (node for node in self._nodes if node.kind == "script" and node.children[0].text == "e")
        return [*found, *(node.span for node in powers)][:1]

    @cached_property
    def has_exponential(self) -> bool:
        return any(node.text == "\\exp" or node.text == "e" for node in self._nodes)

    @cached_property
    def complements(self) -> set[str]:
        domains = {name: getattr(self._meanings[_base(name)], "domain", REALS) for name in self.scalars}
        shares = {name for name, domain in domains.items() if (domain.low, domain.high) == (ZERO, ONE)}
        return shares | {spelling(each) for each in map(complemented, self._nodes) if each}

    @cached_property
    def operations(self) -> dict[str, list[Node]]:
        """For each part of the formula, the roots, exponentials and sums of two in which it comes first."""
        found: dict[str, list[Node]] = {}
        pairs = (pair for node in self._nodes if node.kind == "product" for pair in pairwise(node.children))
        calls = (joined("product", pair) for pair in pairs if pair[0].text == "\\exp")
        for node in dict.fromkeys((*self._nodes, *calls)):
            if operand := _operand(node):
                found.setdefault(spelling(operand), []).append(node)
        return found

    @cached_property
    def degrees(self) -> list[str]:
        """What may count the factors of a power: a size, or the index of a derivative's variable."""
        bottoms = (node.children[1] for node in self._nodes if node.kind == "frac")
        varied = (scripts(each[1])[1] for each in (parts(node, "product") for node in bottoms) if each[1:])
        indices = (index.text for index in varied if index.kind == "name")
        has_determinant = any(node.text == "\\det" or is_group(node, "||") for node in self._nodes)
        rows = (shape_of(each).rows for each in self._meanings.values() if has_determinant)
        sizes = {*self.counts, *(size.symbol.name for size in rows if isinstance(size, Var))}
        return list(dict.fromkeys((*sorted(filter(str.isalpha, sizes)), *indices)))

    @cached_property
    def terms(self) -> dict[str, Piece]:
        """Those of each side, any of which the other side may have dropped."""
        outermost = (
            site for site in self._sites if site.is_term and not site.is_whole and is_outermost(site)
        )
        return {spelling(site.node): site.node.span for site in outermost}

    @cached_property
    def binomials(self) -> list[tuple[Node, ...]]:
        """The terms of each bracket that has two, without their signs."""
        sums = (site.node for site in self._sites if site.under("group") and site.node.kind == "sum")
        return list(
            dict.fromkeys(tuple(map(unsigned, node.children)) for node in sums if len(node.children) == 2)
        )

    @cached_property
    def numbers(self) -> list[str]:
        return list(dict.fromkeys(node.text for node in self._nodes if node.kind == "number"))

    @cached_property
    def results(self) -> list[str]:
        """What two numbers of the formula or of its definitions come to, if it has few."""
        written = (node.text for node in self._nodes_with_definitions)
        given = sorted({int(text) for text in written if text.isdecimal() and len(text) < 5})
        pairs = combinations_with_replacement(given if len(given) <= MAX_NUMBERS else (), 2)
        values = {value for low, high in pairs for value in (low * high, low + high, high - low)}
        return [str(value) for value in sorted(values) if value > 2]

    @cached_property
    def transpose(self) -> Piece:
        marks = (site.node for site in self._sites if site.under("script") and not site.is_base)
        return next((mark.span for mark in marks if self.is_transpose(mark)), "\\top")

    def written(self, piece: Piece) -> str:
        return piece if isinstance(piece, str) else " ".join(self.text[slice(*piece)].split())

    def has_matrix(self, node: Node) -> bool:
        """Is a vector or a matrix written in it, other than by one of its entries?"""
        base, below, _ = scripts(node)
        if base.kind == "name" and (labelled := self._entries.get(scripted(base.text, spelling(below)))):
            return shape_of(labelled.meaning) != SCALAR
        meaning = self._meanings.get(base.text) if base.kind == "name" else None
        if meaning is None:
            return any(map(self.has_matrix, (base,) if base is not node else node.children))
        if isinstance(meaning, Symbol) and meaning.name == base.text and below.kind != "empty":
            written = len(parts(below, "list" if below.kind == "list" else "product"))
            return written - len(meaning.ranges) < sum(size != ONE for size in meaning.shape)
        return shape_of(meaning) != SCALAR

    def is_transpose(self, node: Node) -> bool:
        return node.text in TRANSPOSES and (node.kind == "mark" or node.text not in self._meanings)

    def is_function(self, node: Node) -> bool:
        base, _, above = scripts(node)
        return self._functions.get(base.text, False) and (above.kind == "empty" or is_part_of_name(above))

    def is_operand(self, node: Node) -> bool:
        """Has it a value of its own, which an operator or the name of a function has not?"""
        base = scripts(node)[0]
        if base.kind == "name" and base.text in self._meanings:
            return not self._functions[base.text]
        return base.kind != "mark" and (base.kind != "name" or len(base.text) == 1 or base.text == "\\pi")

    @cached_property
    def _nodes_with_definitions(self) -> tuple[Node, ...]:
        return (*self._nodes, *(node for body in self._bodies for node in body.walk()))

    @property
    def _nodes(self) -> Iterator[Node]:
        return (site.node for site in self._sites)


def _operand(node: Node) -> Node | None:
    base, below, above = scripts(node)
    first, *rest = parts(node, "product")
    if node.kind == "root" or node.kind == "sum" and _is_short_sum(node):
        return node.children[0]
    if first.text == "\\exp" and [each.kind for each in rest] == ["group"]:
        return rest[0].children[0]
    return above if base.text == "e" and below.kind == "empty" != above.kind else None


def _is_short_sum(node: Node) -> bool:
    return [unsigned(term).kind for term in node.children] in (["name", "number"], ["name", "name"])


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


def is_outermost(site: Site) -> bool:
    return site.parent is None or (site.under("sum", "signed") and is_outermost(site.parent))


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
