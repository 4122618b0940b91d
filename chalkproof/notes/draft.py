"""What is in force while one sentence is being read. It is kept only if the whole sentence can be."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from chalkproof.formulas.doubts import NOTHING_RANDOM
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.reading import read_with
from chalkproof.formulas.scope import Entry, Scope
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Node
from chalkproof.notes.model import Context, Hypothesis, Sentence
from derive.latex import latex
from derive.problem import Fact
from derive.terms import Symbol, Term


@dataclass(slots=True)
class Draft:
    """`recent` holds the keys that this section declared, and `amended` the functions as they were before.

    It is `weakened` once it has put in force less than the sentence says, or a doubtful reading of it.
    """

    context: Context
    sentence: Sentence
    recent: Collection[str]
    declared: list[str] = field(default_factory=list)
    amended: list[tuple[str, Symbol]] = field(default_factory=list)
    weakened: bool = False

    @property
    def scope(self) -> Scope:
        return self.context.scope

    def is_recent(self, key: str) -> bool:
        return key in self.recent or key in self.declared

    def move_to(self, scope: Scope, declared: Sequence[str] = ()) -> None:
        self.context = self.context.moved_to(scope, declared)
        self.declared += declared

    def add(self, key: str, symbol: Symbol, uses: Collection[str] = ()) -> None:
        self.move_to(self.scope.adding(key, Entry(symbol, frozenset(uses), origin=self.sentence)), [key])

    def suppose(
        self,
        read: Callable[[State], Term],
        roots: Sequence[Node],
        remarks: Sequence[Node] = (),
        of_law: bool = False,
        equates_laws: bool = False,
    ) -> None:
        reading = read_with(read, roots, remarks, self.scope)
        if reading.error:
            raise reading.error
        if not reading.goals:
            raise Unreadable("it is no exact statement")
        if reading.descriptions:
            raise Unreadable(f"it has two readings: {', or '.join(reading.descriptions)}")
        if NOTHING_RANDOM in reading.doubts:
            raise Unreadable(NOTHING_RANDOM)
        self.weakened = self.weakened or bool(reading.doubts) and not of_law
        self.move_to(self.scope.following(reading.scope))
        self.state(reading.statement, reading.uses, of_law, equates_laws)

    def state(
        self, statement: Term, uses: Collection[str], of_law: bool = False, equates_laws: bool = False
    ) -> None:
        keys = frozenset(key for key in uses if key in self.scope.entries)
        hypothesis = Hypothesis(Fact(statement, latex(statement)), keys, self.sentence, of_law, equates_laws)
        self.context = replace(self.context, hypotheses=(*self.context.hypotheses, hypothesis))

    def conclude(self, consequence: Term) -> None:
        """Add what follows from the last hypothesis, for as long as that holds."""
        concluded = replace(self.context.hypotheses[-1], fact=Fact(consequence, latex(consequence)))
        self.context = replace(self.context, consequences=(*self.context.consequences, concluded))
