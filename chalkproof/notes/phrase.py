"""A cursor over the words of a keyword sentence, in which one character stands for each formula or link."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from chalkproof.documents.model import Link, Math
from chalkproof.formulas.declarations import subjects
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.statements import is_stated, proposition, split
from chalkproof.formulas.syntax import Chain, Node, free_names, items, names, scripts
from chalkproof.notes.sentences import FORMULA, PLACEHOLDER

QUANTIFIER = rf",? ?\(?(?:holds? )?(?:(?P<all>for (?:all|each|every|any))|for|whenever) (?={FORMULA})"
RESTRICTION = rf",? (?:with|such that) (?={FORMULA})"
NEXT_IN_LIST = rf",? ?(?:and )?(?:all )?(?={FORMULA}(?! (?:be|is|are|for)\b))"


class Phrase:
    """It is `partial` once it has passed over words that it does not know."""

    def __init__(self, words: str, parts: Iterable[Math | Link]) -> None:
        self.words, self.at, self.partial = words.rstrip(". "), 0, False
        ends = (match.end() for match in re.finditer(PLACEHOLDER, self.words))
        self.parts = dict(zip(ends, parts, strict=True))

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.words, self.at)
        self.at = match.end() if match else self.at
        return match

    def sees(self, pattern: str) -> bool:
        return bool(re.compile(pattern).match(self.words, self.at))

    def part(self) -> Math | Link | None:
        """Take the formula or link that comes next."""
        return self.parts[self.at] if self.take(f" ?{PLACEHOLDER}") else None

    def formula(self) -> Math:
        rest, part = self.rest(), self.part()
        if not isinstance(part, Math):
            raise Unreadable(f'the words "{rest}" are not understood' if rest else "it has no formula")
        return part

    def nodes(self) -> list[Node]:
        return [proposition(chain) for chain in chains_of(self.formula(), remarks=False)]

    def rest(self) -> str:
        return re.sub(PLACEHOLDER, "…", self.words[self.at : self.at + 80]).strip()

    def remarks(self, about: list[Node]) -> list[Node]:
        """The quantifiers that come next, for these formulas."""
        found: list[Node] = []
        while match := self.take(QUANTIFIER):
            nodes = self.nodes()
            while more := self._optional(NEXT_IN_LIST, lambda node: _is_quantified(node, about)):
                nodes += more
            found += [Node("forall", "", (node,)) if match["all"] else node for node in nodes]
            found += self._restriction(nodes)
            self.take(r"\)|,? ?and(?= for)")
        return found

    def _restriction(self, quantified: list[Node]) -> list[Node]:
        """A formula after "with" restricts a quantifier only if it speaks of what that binds."""
        bound = {head.text for node in quantified for head in subjects(node)}
        return self._optional(RESTRICTION, lambda node: not bound.isdisjoint(free_names(node)))

    def _optional(self, introduction: str, fits: Callable[[Node], bool]) -> list[Node]:
        start = self.at
        with suppress(Unreadable):
            if self.take(introduction) and all(map(fits, nodes := self.nodes())):
                return nodes
        self.at = start
        return []


def _is_quantified(node: Node, about: list[Node]) -> bool:
    """Does a further formula go on with the quantifier, or start the next clause?"""
    heads = subjects(node)
    if not heads or any(head.kind != "name" for head in heads):
        return False
    is_declaration = any(other.text in ("in", "colon to") and subjects(other) for other in about)
    is_bound = node.kind == "relation" and node.text not in ("in", "eq")
    candidates = index_names if is_bound or is_declaration else names
    return not about or all(any(head.text in candidates(other) for other in about) for head in heads)


def index_names(node: Node) -> set[str]:
    """The free names in a subscript, in a bracketed superscript, or in a superscript of the left side."""
    left = items(node.children[0] if node.kind == "relation" else node)
    holders = [scripts(item)[2] for item in left]
    for _, below, above in map(scripts, node.walk()):
        holders += [below, above] if above.kind == "group" else [below]
    return {name for holder in holders for name in names(holder)} & free_names(node)


def chains_of(math: Math, remarks: bool) -> list[Chain]:
    chains = [] if math.error else split(math.text, remarks)
    if not chains:
        raise Unreadable(math.error or "a formula is empty")
    for chain in chains:
        if chain.doubt and not is_stated(chain.doubt, chains, math.text):
            raise Unreadable(f'the remark "{chain.doubt}" is not understood')
    return chains
