"""A misprint, and the side of a chain in which one is looked for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from chalkproof.documents.model import Math
from chalkproof.formulas.syntax import Node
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
        return [*(side.tree for side in chain.sides if side.tree), *chain.conditions]


Rule = Callable[[Written], Iterator[Misprint]]
