"""A step in notes that were not written for the checker."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from chalkproof.formulas.reading import Reading, read_link
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import EMPTY, Chain, Node, Side
from chalkproof.notes.chains import shared_wrong_side
from chalkproof.notes.model import Hypothesis, Step
from chalkproof.prose.bare_words import may_have_words, with_words
from chalkproof.prose.forms import is_erasure, length
from chalkproof.prose.insides import Shell, without_shell
from chalkproof.prose.iterates import with_upper_indices
from chalkproof.prose.knowledge import Knowledge, Known
from chalkproof.prose.misprints.model import Misprint
from chalkproof.prose.names import letters
from chalkproof.prose.passages import INLINE, Passage
from chalkproof.prose.restating.model import Restatement
from derive.latex import latex
from derive.problem import Fact
from derive.terms import Symbol, Term
from derive.walk import children, free_symbols

EARLIER_FORMULAS = 6
# In names and numbers.
SHORTEST_SIDE, SHORTEST_STEP = 3, 8


@dataclass(frozen=True, slots=True, eq=False)
class ProseStep(Step):
    """`evidence` says why it is plainly meant to hold, if it is, and `follows` is the equation before it.

    It `is_turned` if its left side is a derivative that is read in the other layout. It has a `shell` if
    that operator was taken off its sides, and a `restatement` if that made its chain from the `written` one.
    """

    passage: Passage = field(kw_only=True)
    knowledge: Knowledge = field(kw_only=True)
    evidence: str = ""
    follows: Known | None = None
    is_turned: bool = False
    shell: Shell | None = None
    restatement: Restatement | None = None
    written: Chain | None = None
    misprint: Misprint | None = None

    @property
    def written_left(self) -> Node:
        """Its left side, without the transpose that turning it adds."""
        left = self.left.tree or EMPTY
        return left.children[0].children[0] if self.is_turned else left

    @property
    def editable_sides(self) -> tuple[Side, ...]:
        return (self.written or self.chain).sides[self.position : self.position + 2]

    @property
    def annotations(self) -> str:
        return " ".join([self.sign.label, *re.findall(r"\\text\w*\{([^{}]*)\}", self.math.text)]).lower()

    @property
    def own_words(self) -> str:
        return f"{self.passage.before} {self.passage.after} {self.annotations}"

    @property
    def words_around(self) -> str:
        return f"{self.passage.earlier.rstrip()} {INLINE} {self.passage.nearby} {self.annotations}"

    @property
    def earlier_formulas(self) -> tuple[str, ...]:
        stated = (old.math for old in self.knowledge.items if old.kind == "definition" or old.is_relation)
        return tuple(math.text for math in dict.fromkeys(stated) if math is not self.math)[-EARLIER_FORMULAS:]

    @property
    def premises(self) -> tuple[Node, ...]:
        return (self.follows.tree,) if self.follows else ()

    @property
    def symbols_by_side(self) -> list[set[Symbol]]:
        return [set(free_symbols(side)) for side in children(self.reading.goals[0])]

    @property
    def is_between_equal_sides(self) -> bool:
        """Then no fact is needed to get from the side before its wrong side to the one after."""
        return bool(self.reading.goals and shared_wrong_side(self))

    @property
    def is_long_rearrangement(self) -> bool:
        """Has it the same names on both sides, and too many to be one edit from an identity by chance?"""
        trees = [side.tree for side in (self.left, self.right) if side.tree]
        counts = list(map(length, trees))
        has_bars = any(
            node.text in ("||", "\\max", "\\min") or node.kind == "root"
            for tree in trees
            for node in tree.walk()
        )
        is_long = min(counts) >= SHORTEST_SIDE and sum(counts) >= SHORTEST_STEP
        is_same = letters(trees[0]) == letters(trees[-1]) and not is_erasure(trees[0], trees[-1])
        return self.sign.name == "eq" and is_long and is_same and not has_bars

    def is_in_sentence(self, old: Known) -> bool:
        """Was it said in the words that lead up to the step?"""
        distance = self.passage.offset - old.passage.offset
        return old.passage.region == self.passage.region and 0 <= distance <= len(self.passage.before) + 2

    def assuming(self, statements: list[Term]) -> "ProseStep":
        added = (Hypothesis(Fact(each, latex(each)), frozenset()) for each in statements)
        return replace(self, context=replace(self.context, hypotheses=(*self.context.hypotheses, *added)))

    def reread(self, text: str) -> Reading:
        chains = all_chains(text)
        edited = chains[self.chain_number] if self.chain_number < len(chains) else None
        if edited is None or len(edited.signs) != len(self.chain.signs):
            return Reading.failed("the edit changes the links of the formula", self.reading.scope)
        pairs = zip((self.written or self.chain).sides, edited.sides, strict=True)
        kept = tuple(new if old.span[0] < old.span[1] else old for old, new in pairs)  # no edit reaches those
        edited = replace(edited, sides=kept)
        edited = self.restatement and self.restatement.applied(edited, self.position) or edited
        if self.shell and (opened := without_shell(edited, self.position)):
            edited = opened[0]
        return read_link(edited, self.position, self.reading.scope, infer=True)


@lru_cache(maxsize=512)
def all_chains(text: str) -> tuple[Chain, ...]:
    """The chains of a formula, each implication followed by those on its sides."""

    def unfolded(chain: Chain) -> list[Chain]:
        return [chain, *(each for side in chain.sides for inner in side.chains for each in unfolded(inner))]

    chains = (
        [chain.rewritten(lambda tree: with_words(tree, text)) for chain in split(text)]
        if may_have_words(text)
        else split(text)
    )
    return tuple(each for chain in with_upper_indices(chains) for each in unfolded(chain))


def continued(chain: Chain, earlier: Chain) -> Chain:
    """A chain that starts with its sign, with the last side of an earlier one in front."""
    first = chain.sides[0]
    if first.tree is not None or first.span[0] != first.span[1] or earlier.sides[-1].tree is None:
        return chain
    return replace(chain, sides=(replace(earlier.sides[-1], span=first.span), *chain.sides[1:]))
