r"""The untyped tree of a formula. It records what is written; only a scope can say what it means.

| kind | text | children |
| --- | --- | --- |
| `number` | the digits | |
| `name` | one spelling for each name: `x`, `\alpha`, `\mathbf{x}`, `\hat{y}`, `\log`, `\operatorname{tr}` | |
| `mark` | a sign with no value of its own: `\sum`, `\nabla`, `\cdot`, `/`, `\top`, `*`, `'`, `\dots` | |
| `script` | | base, subscript, superscript; `EMPTY` where there is none |
| `sum` | | the terms |
| `signed` | `+`, `-`, `\pm` or `\mp` | a term; the span starts at the sign |
| `product` | | all that stands side by side in a term, marks too, with no application resolved |
| `group` | brackets: `()`, `[]`, `(]`, `{}`, `<>`, `\|\|`, `\Vert`, `floor`, `ceil`, `.\|` | the inside |
| `list` | the separator: `,`, `;`, `\mid` or `\Vert` | the items |
| `frac`, `binomial` | | top, bottom |
| `root` | | the radicand, and perhaps the degree |
| `factorial` | | the operand |
| `matrix` | the environment | a `list` for each row |
| `cases` | | value, condition, ...; the condition of "otherwise" is `EMPTY` |
| `relation` | names from `RELATIONS`, one for each link, joined by spaces | the sides |
| `logic` | `and`, `or`, `implies`, `implied_by` or `iff` | the propositions |
| `forall` | | a side remark that starts with "for all" |
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from chalkproof.formulas.vocabulary import BIG_OPERATORS, BOTH_SIGNS, INDEX_LETTERS
from derive.terms import Span


@dataclass(frozen=True, slots=True)
class Node:
    kind: str
    text: str = ""
    children: tuple[Node, ...] = ()
    span: Span = field(default=(0, 0), compare=False)
    _descendants: list[Node] = field(default_factory=list, init=False, compare=False, repr=False)

    def walk(self) -> Iterator[Node]:
        """Itself and all below it, parents first. Each step asks many questions of the same trees."""
        if self.children and not self._descendants:
            pending, found = list(reversed(self.children)), []
            while pending:
                found.append(node := pending.pop())
                pending.extend(reversed(node.children))
            self._descendants.extend(found)
        return chain((self,), self._descendants)


EMPTY = Node("empty")


@dataclass(frozen=True, slots=True)
class Sign:
    r"""`name` is from `RELATIONS` or `IMPLICATIONS`, or is `or`. `label` is what `\overset` put on it.

    An arrow states a limit if it has an `approach`, such as `n \to \infty`.
    """

    name: str
    span: Span
    label: str = ""
    approach: Node | None = None


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a link: its tree, or why it has none. A side of an implication also has `chains`."""

    span: Span
    tree: Node | None
    error: str = ""
    chains: tuple[Chain, ...] = ()


@dataclass(frozen=True, slots=True)
class Chain:
    r"""Sides with a sign between each two. Link `k` is `sides[k]`, `signs[k]`, `sides[k + 1]`.

    `conditions` are the side remarks that were read, such as `\forall i` or `\text{for } x > 0`. `doubt` is
    the text of one that was not, and that may restrict the chain. `lead` holds the words just before it.
    """

    sides: tuple[Side, ...]
    signs: tuple[Sign, ...] = ()
    conditions: tuple[Node, ...] = ()
    doubt: str = ""
    lead: str = ""

    @property
    def span(self) -> Span:
        return self.sides[0].span[0], self.sides[-1].span[1]

    @property
    def trees(self) -> list[Node]:
        """Those of the sides that could be read."""
        return [side.tree for side in self.sides if side.tree]

    def rewritten(self, change: Callable[[Node], Node]) -> Chain:
        """With the tree of each side changed, also in the chains on the sides of an arrow."""

        def changed(side: Side) -> Side:
            inner = tuple(chain.rewritten(change) for chain in side.chains)
            return replace(side, tree=side.tree and change(side.tree), chains=inner)

        return replace(self, sides=tuple(map(changed, self.sides)))


def joined(kind: str, children: list[Node] | tuple[Node, ...], text: str = "") -> Node:
    """A node that spans its children, or the only child itself."""
    if len(children) == 1:
        return children[0]
    return Node(kind, text, tuple(children), (children[0].span[0], children[-1].span[1]))


def parts(node: Node, kind: str) -> tuple[Node, ...]:
    """The inverse of `joined`."""
    return node.children if node.kind == kind else (node,)


def items(node: Node) -> tuple[Node, ...]:
    """What commas separate in a node."""
    if node.kind == "empty":
        return ()
    return node.children if node.kind == "list" and node.text == "," else (node,)


def scripts(node: Node) -> tuple[Node, ...]:
    """The base, subscript and superscript of any node."""
    return node.children if node.kind == "script" else (node, EMPTY, EMPTY)


def unsigned(term: Node) -> Node:
    return unsigned(term.children[0]) if term.kind == "signed" else term


def is_mark(node: Node, *texts: str) -> bool:
    return node.kind == "mark" and node.text in texts


def names(node: Node) -> list[str]:
    """Every name that is written in a node, once, in order."""
    return list(dict.fromkeys(part.text for part in node.walk() if part.kind == "name"))


def free_names(node: Node) -> set[str]:
    """The names that stand outside every sum, product or minimum whose subscript introduces them."""
    if node.kind == "name":
        return {node.text}
    if _is_primed(node):  # a primed index is another index, but a primed function is the same function
        letter = node.children[0].text
        return {spelling(node)} if letter in INDEX_LETTERS else {spelling(node), letter}
    found: set[str] = set()
    for child in reversed(node.children):
        found |= free_names(child)
        if node.kind == "product":
            found -= set(introduced(child))
    return found


def _is_primed(node: Node) -> bool:
    base, below, above = scripts(node)
    return base.kind == "name" and below == EMPTY and above.kind == "mark" and not above.text.strip("'")


def bound_names(*trees: Node) -> set[str]:
    return {name for tree in trees for node in tree.walk() for name in introduced(node)}


def introduced(factor: Node) -> list[str]:
    """The names that a big operator may bind: `i` and `j` in a sum over `i < j`, but not `n` in `i = n`."""
    base, below, _ = scripts(factor)
    if base.kind != "mark" or base.text not in BIG_OPERATORS or base.text == "\\int":
        return []
    found: list[str] = []
    for item in items(below):
        sides, signs = parts(item, "relation"), item.text.split() if item.kind == "relation" else []
        if found and signs and signs[0] not in ("eq", "in"):
            continue
        is_pair = all(side.text in INDEX_LETTERS or _is_primed(side) for side in sides)
        if signs and (signs[0] in ("eq", "in", "to", "colon") or signs[0] in ("ge", "gt") and not is_pair):
            sides = sides[:1]
        elif signs and sides[0].kind == "number":
            sides = sides[1 : max(2, len(sides) - 1)]
        written = (part for side in sides for part in parts(side, "product"))
        found += [spelling(part) for part in written if part.kind == "name" or _is_primed(part)]
    return found


def unquantified(remark: Node) -> Node:
    return remark.children[0] if remark.kind == "forall" else remark


def leaves(node: Node) -> list[Node]:
    """The arguments in a bracket, whichever separators stand between them."""
    return [leaf for child in node.children for leaf in leaves(child)] if node.kind == "list" else [node]


def core(node: Node) -> Node:
    """What the scripts and factorial signs of a node are attached to."""
    while node.kind in ("script", "factorial"):
        node = node.children[0]
    return node


def rewritten(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """The tree, with each outermost node that `change` replaces."""
    return change(node) or replace(node, children=tuple(rewritten(child, change) for child in node.children))


def is_group(node: Node, *brackets: str) -> bool:
    return node.kind == "group" and node.text in brackets


BRACKETS = {
    "{}": ("\\{", "\\}"),
    "<>": ("\\langle ", "\\rangle "),
    "\\Vert": ("\\|", "\\|"),
    "floor": ("\\lfloor ", "\\rfloor "),
    "ceil": ("\\lceil ", "\\rceil "),
}


def spelling(node: Node) -> str:
    """One LaTeX spelling for all the ways to type a node, which is how decorated names are compared."""
    inner = [spelling(child) for child in node.children]
    match node.kind:
        case "script":
            return scripted(*inner)
        case "signed":
            return node.text + (" " if node.text in BOTH_SIGNS else "") + inner[0]
        case "group":
            opening, closing = BRACKETS.get(node.text) or (node.text[0], node.text[1])
            return opening + inner[0] + closing
        case "list" | "logic":
            return ("," if node.text == "," else f" {node.text} ").join(inner)
        case "relation":
            return inner[0] + "".join(
                f" {sign} {side}" for sign, side in zip(node.text.split(), inner[1:], strict=True)
            )
        case "product":
            return " ".join(inner)
        case "sum" | "empty":
            return "".join(inner)
        case "name" | "number" | "mark":
            return node.text
    return f"\\{node.kind}" + "".join(f"{{{text}}}" for text in inner)


def scripted(base: str, below: str = "", above: str = "") -> str:
    def braced(sign: str, text: str) -> str:
        return text and (sign + text if len(text) == 1 else f"{sign}{{{text}}}")

    if above and not above.strip("' "):
        return base + braced("_", below) + above.replace(" ", "")
    return base + braced("_", below) + braced("^", above)
