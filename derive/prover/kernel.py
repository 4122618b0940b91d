"""The one place where a proof is made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf

from derive.build import RELATIONS, op
from derive.latex import latex
from derive.outcome import Line
from derive.problem import Fact, Problem
from derive.prover.attempt import Attempt
from derive.prover.normal.logic import TRUE, Step
from derive.prover.normal.polynomial import GaveUp
from derive.prover.raising import raised
from derive.prover.tactics.search import ALGEBRA, DEEP, DIRECT
from derive.terms import ZERO, Op, Symbol, Term
from derive.walk import declaration_terms, free_symbols

# True of every index and name, so they would only lengthen a proof.
UNSPOKEN = ("declared range", "range of an index", "an integer", "suppose not")
LONGEST_LINE = 1500


class Proof:
    """The goal holds wherever the hypotheses and `needs` do. With no `needs`, it is also defined there.

    `used` holds the labels of the facts that were consulted.
    """

    def __init__(self, attempt: Attempt, conclusion: Step) -> None:
        argued = _grounds([conclusion])
        # Side conditions and declarations use facts that no line of the argument shows.
        implicit = _grounds([*attempt.background, *attempt.reader.context.ledger.consulted])
        unseen = [step for step in implicit if step.label is not None and step not in argued]
        self._steps = (*unseen, conclusion)
        self.used = tuple(dict.fromkeys(step.label for step in (*argued, *unseen) if step.label))
        self.needs = tuple(dict.fromkeys(attempt.needs))

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        printed: set[Step] = set()
        return tuple(dict.fromkeys(line for step in self._steps for line in _lines(step, printed)))


def prove(problem: Problem) -> Proof | None:
    """Search for a proof. The hypotheses may contradict each other: only a witness can exclude that."""
    return prove_within(problem, inf)[0]


def prove_within(problem: Problem, ceiling: float) -> tuple[Proof | None, bool]:
    """The best proof until an attempt's work passes the ceiling, and whether the search ran to its end."""
    conditional = None
    for facts, depth in _plan(problem):
        attempt = Attempt(problem.goal, facts, depth, problem.induction)
        step = attempt.run(ceiling)
        if step is not None and not attempt.needs:
            return Proof(attempt, step), True
        if step is not None and (conditional is None or len(attempt.needs) <= len(conditional[0].needs)):
            conditional = attempt, step
        if attempt.reader.context.ledger.work > ceiling:
            return conditional and Proof(*conditional), False
    return conditional and Proof(*conditional), True


def contradictory(problem: Problem, ceiling: float = inf) -> bool:
    """Whether the hypotheses and declarations provably exclude each other."""
    attempt = Attempt(op("ne", ZERO, ZERO), problem.hypotheses, DEEP, None)
    return attempt.run(ceiling) is not None and not attempt.needs


def defined_nowhere(problem: Problem) -> bool:
    """Whether the hypotheses provably exclude a condition without which the goal has no meaning."""
    if not (isinstance(problem.goal, Op) and problem.goal.name in RELATIONS):
        return False
    meaningful = (Fact(op("eq", side, side)) for side in problem.goal.args)  # true only where defined
    return contradictory(replace(problem, hypotheses=(*problem.hypotheses, *meaningful)))


def _plan(problem: Problem) -> Iterator[tuple[Sequence[Fact], int]]:
    """Fewer facts and less effort first, which gives shorter proofs sooner."""
    hypotheses = _relevant(problem.goal, problem.hypotheses)
    everything = _relevant(problem.goal, problem.hypotheses + problem.lemmas)
    if everything:
        yield (), ALGEBRA
    if everything != hypotheses:
        yield hypotheses, DIRECT
        yield everything, DIRECT
    yield hypotheses, DEEP
    if everything != hypotheses:
        yield everything, DEEP


def _relevant(goal: Term, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that a chain of shared names ties to the goal. Sharing only a size is no tie."""
    if not facts:
        return []
    reached = set(free_symbols(goal))
    names = [free_symbols(fact.statement) for fact in facts]
    ties: list[set[Symbol]] = []
    for symbols in names:
        sizes = free_symbols(*(term for symbol in symbols for term in (*symbol.shape, *_range_ends(symbol))))
        ties.append({symbol for symbol in symbols if symbol not in sizes})
    chosen: set[int] = set()
    while more := [k for k, tie in enumerate(ties) if k not in chosen and (tie & reached or not tie)]:
        chosen.update(more)
        reached.update(symbol for k in more for symbol in names[k])
    return [fact for k, fact in enumerate(facts) if k in chosen]


def _range_ends(symbol: Symbol) -> list[Term]:
    return declaration_terms(Symbol("", ranges=symbol.ranges, arguments=symbol.arguments))


def _grounds(steps: Sequence[Step]) -> dict[Step, None]:
    found: dict[Step, None] = {}
    pending = list(reversed(steps))
    while pending:
        if (step := pending.pop()) not in found:
            found[step] = None
            pending += reversed(step.because)
    return found


def _lines(step: Step, printed: set[Step]) -> list[Line]:
    if step.rule in UNSPOKEN or (step in printed and step.because):
        return []
    printed.add(step)
    because = tuple(dict.fromkeys(line for reason in step.because for line in _lines(reason, printed)))
    formula = _formula(step)
    return [Line(step.rule, formula, because)] if formula or step.rule != "expand" else []


def _formula(step: Step) -> str:
    """Nothing, if the statement is trivial or too long to read."""
    try:
        term = step.shown() if step.shown else None if step.statement == TRUE else raised(step.statement)
    except (GaveUp, RecursionError):
        return ""
    if step.rule == "expand" and isinstance(term, Op):
        written, expanded = map(latex, term.args)
        text = "" if written == expanded else f"{written} = {expanded}"
    else:
        text = latex(term) if term else ""
    return text if len(text) <= LONGEST_LINE else ""
