"""What is read from a document."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from chalkproof.documents.model import Document, Math, Message, Paragraph, Place, Section
from chalkproof.formulas.doubts import ONLY_TWO_MOMENTS
from chalkproof.formulas.means import has_high_moment, passes_two_moments
from chalkproof.formulas.reading import Reading, read_link
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.statements import condition_on, split
from chalkproof.formulas.syntax import Chain, Node, Side, Sign
from chalkproof.notes.ties import held_although_tied
from derive.analysis.conditioning import has_moment, is_restated_exactly
from derive.problem import Fact, Problem
from derive.terms import SCALAR, Bind, Derivative, Symbol, Var
from derive.walk import free_symbols, subterms


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    """A keyword sentence. `keyword` is Let, Define, Assume, Claim or Erratum, whichever word was typed."""

    keyword: str
    markdown: str
    place: Place
    formulas: tuple[Math, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Hypothesis:
    """`uses` holds the keys of its names. The label of the fact is its LaTeX.

    One that is `of_law` gives a moment of a named distribution, and matters only where moments are taken.
    One that `equates_laws` gives some moments of variables that are identically distributed.
    """

    fact: Fact
    uses: frozenset[str]
    sentence: Sentence | None = None
    of_law: bool = False
    equates_laws: bool = False

    def carried(self, earlier: Scope, later: Scope) -> Hypothesis:
        return replace(self, fact=replace(self.fact, statement=later.carried(self.fact.statement, earlier)))


@dataclass(frozen=True, slots=True)
class Context:
    """What is in force at one place. The `origin` of each entry of the scope is its `Sentence`.

    `unread` holds the sentences in force that could not be read: while there is one, no step may fail.
    `consequences` follow from the hypotheses, such as the zero gradient at a minimum.
    """

    scope: Scope = field(default_factory=Scope)
    hypotheses: tuple[Hypothesis, ...] = ()
    unread: tuple[Sentence, ...] = ()
    consequences: tuple[Hypothesis, ...] = ()

    def moved_to(self, scope: Scope, declared: Collection[str] = ()) -> Context:
        """In a later scope, without the hypotheses on names that are gone or were `declared` again."""

        def kept(hypotheses: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
            return tuple(
                hypothesis.carried(self.scope, scope) if scope.history != self.scope.history else hypothesis
                for hypothesis in hypotheses
                if all(key in scope.entries and key not in declared for key in hypothesis.uses)
            )

        return Context(scope, kept(self.hypotheses), self.unread, kept(self.consequences))


GlossKind = Literal[
    "derived", "computed", "varying", "random", "matrix", "no_number", "complex", "usual",
    "norm", "matrix_norm", "inner_product", "log_base", "product", "division", "sets", "withdrawn",
]  # fmt: skip


class Gloss(NamedTuple):
    """What plain words say of a name, or of a notation. One that is `usual` takes back what they said.

    A name that is `computed` from its `sources` is as random as they are, and one that is `derived` from
    them, as a mean is, may not be.
    """

    kind: GlossKind
    name: str = ""
    sources: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """Link `position` of `chain`, which is chain number `chain_number` in `split(math.text)`.

    Every span is in `math.text`. `cites` and `induction` are the hints of the `Claim`.
    """

    role: Literal["claim", "erratum", "prose"]
    math: Math
    section: Section
    chain: Chain
    chain_number: int
    position: int
    reading: Reading
    context: Context
    sentence: Sentence | None = None
    cites: tuple[str, ...] = ()
    induction: Symbol | None = None
    glosses: tuple[Gloss, ...] = ()

    @property
    def left(self) -> Side:
        return self.chain.sides[self.position]

    @property
    def right(self) -> Side:
        return self.chain.sides[self.position + 1]

    @property
    def editable_sides(self) -> tuple[Side, ...]:
        """Its two sides, with the trees in which a repair looks for a slip."""
        return self.left, self.right

    @property
    def sign(self) -> Sign:
        return self.chain.signs[self.position]

    @property
    def place(self) -> Place:
        """That of the relation sign. What is set over it may begin on an earlier line."""
        start, end = self.sign.span
        written = self.math.text[start:end]
        base = re.search(r"\n.*?([^\s{}]+)\Z", written.rstrip("} \t\n"))
        return self.math.locate(start + base.start(1) if base and "\\xright" not in written else start, end)

    @property
    def earlier_formulas(self) -> tuple[str, ...]:
        """Those of which a side may repeat a part."""
        return ()

    @property
    def premises(self) -> tuple[Node, ...]:
        """The equations of which it is said to be a new form."""
        return ()

    @property
    def guessed(self) -> list[Symbol]:
        """The symbols of its reading whose types were inferred."""
        inferred = guessed_in(self.reading.scope)
        return [symbol for symbol in free_symbols(*self.reading.goals) if symbol in inferred]

    @property
    def remark(self) -> str:
        """What stands beside the chain or on the sign, and may restrict the step."""
        return self.chain.doubt or self.math.doubt or condition_on(self.sign)

    @property
    def doubts(self) -> tuple[str, ...]:
        """The unread sentences and side remarks that may make the step true."""
        is_posed = self.sign.label in ("!", "?") or self.math.text[slice(*self.sign.span)] == ":="
        remarks = filter(None, (self.remark, "its sign sets or asks, and does not assert" * is_posed))
        unread = tuple(sentence.markdown for sentence in self.context.unread)
        problems = self.problems
        if not all(map(is_restated_exactly, problems)):
            unread = (*unread, "some of what is known of the random variables is not used under a condition")
        given = [fact.statement for problem in problems[:1] for fact in problem.hypotheses]
        scope, goals = self.reading.scope, self.reading.goals
        alike = _facts(
            tuple(each for each in self.context.hypotheses if each.equates_laws), self.context.scope, scope
        )
        vectors = {each for each in free_symbols(*(fact.statement for fact in alike)) if each.shape != SCALAR}
        if passes_two_moments(scope, goals, given) or has_high_moment(vectors, [*goals, *given]):
            unread = (*unread, ONLY_TWO_MOMENTS)
        moved = held_although_tied(scope, goals, given)
        return (*unread, *remarks, *self.reading.doubts, *moved, *self._derivatives_along_a_recurrence())

    def _derivatives_along_a_recurrence(self) -> Iterator[str]:
        """Members of a family vary freely under a derivative, but an author may mean one to move the next."""
        derivatives = (term for term in subterms(*self.reading.goals) if isinstance(term, Derivative))
        for symbol in dict.fromkeys(term.variable.symbol for term in derivatives if term.variable.indices):
            for fact in _facts(self.context.hypotheses, self.context.scope, self.reading.scope):
                uses = {
                    t.indices for t in subterms(fact.statement) if isinstance(t, Var) and t.symbol is symbol
                }
                if len(uses) > 1 and isinstance(fact.statement, Bind):
                    yield f"the derivative may be meant along ${fact.label}$"

    @property
    def problems(self) -> tuple[Problem, ...]:
        """One for each reading, and none if `reading.error` says why. `notes.lemmas` offers more lemmas."""
        scopes = (self.context.scope, self.reading.scope)
        hypotheses = self.context.hypotheses
        stated = tuple(hypothesis for hypothesis in hypotheses if not hypothesis.of_law)
        if stated != hypotheses and not has_moment(
            *self.reading.goals, *(each.fact.statement for each in stated)
        ):
            hypotheses = stated
        given = (*_facts(hypotheses, *scopes), *self.reading.conditions)
        known = _facts(self.context.consequences, *scopes)
        return tuple(Problem(goal, given, known, self.induction) for goal in self.reading.goals)

    def reread(self, text: str) -> Reading:
        """Read this link from an edited copy of `math.text`, with the very same symbols."""
        chains = split(text)
        edited = chains[self.chain_number] if self.chain_number < len(chains) else None
        if edited is None or len(edited.signs) != len(self.chain.signs):
            return Reading.failed("the edit changes the links of the formula", self.reading.scope)
        signs = zip(edited.signs, self.chain.signs, strict=True)
        edited = replace(edited, signs=tuple(replace(new, approach=old.approach) for new, old in signs))
        reading = read_link(replace(edited, conditions=()), self.position, self.reading.scope)
        return replace(reading, conditions=self.reading.conditions, bound=self.reading.bound)


def guessed_in(scope: Scope) -> set[Symbol]:
    meanings = (entry.meaning for entry in scope.entries.values() if entry.guess)
    return {meaning for meaning in meanings if isinstance(meaning, Symbol)}


def _facts(hypotheses: tuple[Hypothesis, ...], earlier: Scope, later: Scope) -> tuple[Fact, ...]:
    return tuple(hypothesis.carried(earlier, later).fact for hypothesis in hypotheses)


@dataclass(frozen=True, slots=True, eq=False)
class Loose:
    """A visible formula that no keyword sentence took. `claim` is the `Claim` that failed to bind it."""

    math: Math
    paragraph: Paragraph
    section: Section
    context: Context
    claim: Sentence | None = None


@dataclass(slots=True, eq=False)
class Notes:
    """`steps` are those of `Claim` and `Erratum` sentences, and `contexts` has what holds after each formula.

    `warnings` name the missing `Let` of a `Claim`. `unbound` holds every `Claim` that does not bind, with
    the reason, and `unread` every other sentence that starts with a keyword and could not be read.
    """

    document: Document
    steps: list[Step] = field(default_factory=list)
    loose: list[Loose] = field(default_factory=list)
    sentences: list[tuple[Section, Sentence]] = field(default_factory=list)
    contexts: dict[Math, Context] = field(default_factory=dict)
    warnings: list[Message] = field(default_factory=list)
    unbound: list[Message] = field(default_factory=list)
    unread: list[Message] = field(default_factory=list)
