"""A misprint, and the side of a chain in which one is looked for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from chalkproof.documents.model import Math
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import EMPTY, Node
from chalkproof.prose.site import Site


class Misprint(NamedTuple):
    """It is none if a slip is found in one of the formulas that it `rests_on`."""

    place: Node
    reason: str
    evidence: str
    rests_on: frozenset[Math] = frozenset()


class Written(NamedTuple):
    """The side at this `position` of its chain."""

    tree: Node
    position: int
    site: Site

    @property
    def trees(self) -> list[Node]:
        """All that its chain has, side remarks too."""
        chain = self.site.chain
        return [*chain.trees, *chain.conditions]

    @property
    def defined(self) -> Node:
        """The left side, if this is the formula that an equation gives for it."""
        chain = self.site.chain
        is_formula = self.position == 1 and chain.signs[0].name in ("eq", "define")
        return is_formula and chain.sides[0].tree or EMPTY

    @property
    def neighbours(self) -> list[Node]:
        """The sides of the formulas nearby."""
        chains = (chain for math in self.site.passage.neighbours for chain in split(math.text))
        return [side.tree for chain in chains for side in chain.sides if side.tree]


Rule = Callable[[Written], Iterator[Misprint]]
