"""What the ways of restating a step share."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from chalkproof.formulas.syntax import Chain, Node
from chalkproof.prose.knowledge import Known

Pair = tuple[Node, Node]


class Restatement(NamedTuple):
    """`rewrite` gives the new sides, or None. Only what it `keeps` of the text may be used with them.

    `note` says what was taken for granted, and `needs` what a proof then lacks. Unless it `finds_slips`,
    the step may hold although the new sides differ. It `states` the types of the names that it brings in.
    """

    rewrite: Callable[[Node, Node], Pair | None]
    note: str
    keeps: Callable[[Known], bool] = lambda _: True
    needs: tuple[str, ...] = ()
    finds_slips: bool = True
    states: tuple[str, ...] = ()

    def after(self, first: Callable[[Node, Node], Pair | None]) -> "Restatement":
        """Applied to the sides that `first` gives, which both must change."""

        def rewrite(left: Node, right: Node) -> Pair | None:
            between = first(left, right)
            if between is None or between == (left, right):
                return None
            return pair if (pair := self.rewrite(*between)) != between else None

        return self._replace(rewrite=rewrite)

    def applied(self, chain: Chain, position: int) -> Chain | None:
        left, right = chain.sides[position : position + 2]
        pair = self.rewrite(left.tree, right.tree) if left.tree and right.tree else None
        if pair is None or pair == (left.tree, right.tree):
            return None
        new = (replace(left, tree=pair[0]), replace(right, tree=pair[1]))
        return replace(chain, sides=(*chain.sides[:position], *new, *chain.sides[position + 2 :]))
