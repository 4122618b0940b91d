"""The question put to the engine."""

from dataclasses import dataclass

from derive.terms import Symbol, Term


@dataclass(frozen=True, slots=True)
class Fact:
    """A proposition that is given, with the name by which a proof cites it."""

    statement: Term
    label: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    """Does `goal` hold for every value of its symbols that meets their declarations and the hypotheses?

    A hypothesis holds only where it is defined. `lemmas` are known to follow from the hypotheses (earlier
    steps, cited claims), so the prover may use them and the evaluator need not meet them. A cited claim is
    the implication from its hypotheses to its statement. `induction` is the author's hint.
    """

    goal: Term
    hypotheses: tuple[Fact, ...] = ()
    lemmas: tuple[Fact, ...] = ()
    induction: Symbol | None = None
