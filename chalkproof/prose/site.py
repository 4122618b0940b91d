"""A chain among its neighbours, from which its role and the evidence for its steps are read."""

import re
from dataclasses import dataclass

from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import Chain, Node, spelling
from chalkproof.notes.model import Context
from chalkproof.prose.cues import framing
from chalkproof.prose.forms import has_derivative
from chalkproof.prose.knowledge import Knowledge, Known
from chalkproof.prose.names import is_phrase, known_as, letters, mentions, subject
from chalkproof.prose.passages import Passage
from derive.terms import Definition


@dataclass(frozen=True, slots=True)
class Site:
    """A chain among its neighbours.

    `previous` is the equation just before it. `is_first` says that no chain comes before it in its formula,
    `is_new_row` that it starts a row, `is_derived` that it stands after an arrow, and `later` holds
    the chains after it in its formula.
    """

    chain: Chain
    passage: Passage
    knowledge: Knowledge
    context: Context
    display: bool
    previous: Known | None
    is_first: bool
    is_new_row: bool
    is_derived: bool
    later: tuple[Chain, ...]

    @property
    def lead(self) -> str:
        return f"{self.passage.lead} {self.chain.lead.lower()}"

    @property
    def is_condition(self) -> bool:
        """After "setting it to zero" or "solve" only the first equation is given, and the others follow."""
        if self.is_derived or self._goes_on_from_previous or not framing.is_condition(self.lead):
            return False
        return self.is_first or bool(framing.REQUIREMENT.search(self.lead))

    @property
    def is_consequence(self) -> bool:
        is_said = framing.CONSEQUENCE.search(self.lead) or framing.REWRITING.search(self.lead)
        return self.is_derived or self._goes_on_from_previous or bool(is_said)

    @property
    def _goes_on_from_previous(self) -> bool:
        if not self.display or self.previous is None:
            return False
        named = letters(*self.chain.trees) - {"I"}
        return bool(
            framing.GOING_ON.fullmatch(self.lead)
            or framing.NAMED_RESULT.search(self.lead)
            and named == self.previous.letters - {"I"}
        )

    def follows(self, position: int) -> Known | None:
        """The equation before, if this link is a new form of it."""
        trees = [side.tree for side in self.chain.sides[:2] if side.tree]
        if position or self.previous is None or len(trees) < 2 or self.is_condition:
            return None
        if self.previous.kind == "update" and not solves(self.previous, *trees):
            return None
        own = letters(*trees)
        shared = own & self.previous.letters
        is_said = self.is_consequence or not self.is_first and self.is_new_row
        new = [letter for letter in own - shared - set("ijkI") if not self.knows(letter)]
        return self.previous if is_said and shared and len(new) <= self.is_consequence else None

    def knows(self, letter: str) -> bool:
        """Does a definition, an adjective or a relation in force say anything of this name?"""
        heads = [old.tree.children[0] for old in self.knowledge.items if old.kind == "definition"]
        heads += [constant for old in self.knowledge.items if old.word for constant in old.remarks]
        related = (old.letters for old in self.knowledge.relations_at(self.passage))
        assumed = (key for hypothesis in self.context.hypotheses for key in hypothesis.uses)
        keys = {plain(re.split(r"[_^]", key)[0]) for key in (*assumed, *self.keyword_definitions)}
        return letter in keys.union(letters(*heads), *related)

    def behind(self, *trees: Node) -> set[str]:
        """The names in the definitions that these use."""
        entries = (
            key for tree in filter(has_derivative, trees) for key in self.knowledge.behind_entries(tree)
        )
        defined = map(
            self.knowledge.definition, (*(key for tree in trees for key in mentions(tree)), *entries)
        )
        return {letter for old in defined if old for letter in old.letters}

    def defines(self, key: str) -> bool:
        keys = {key, key.partition(" ")[0]} if is_phrase(key) else {key}
        return any(self.knowledge.definition(each) or each in self.keyword_definitions for each in keys)

    @property
    def keyword_definitions(self) -> list[str]:
        entries = self.context.scope.entries
        return [known_as(key) for key, entry in entries.items() if isinstance(entry.meaning, Definition)]


def solves(equation: Known, left: Node, right: Node) -> bool:
    """Is an update's own name collected on the left, or a definition solved for a name in its formula?"""
    if equation.kind == "update":
        name = equation.tree.children[0]
        is_collected = spelling(name) in mentions(left) and letters(left, right) - {"I"} <= equation.letters
        return (left == name or is_collected) and spelling(name) not in mentions(right)
    return subject(left, right) in equation.mentions - {equation.key} and equation.key in mentions(right)
