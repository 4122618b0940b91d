"""The page on which a derivation is written. A claim gets onto it only through the prover."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar

import sympy as sp

from derive.build import ShapeError, op
from derive.decide import decide
from derive.derivations.result import Derivation, DerivationError
from derive.latex import latex
from derive.outcome import Line, Outcome
from derive.problem import Fact, Problem
from derive.prover import prove
from derive.symbolic import FromSympy, ToSympy, Untranslatable
from derive.symbolic.vectors import head
from derive.terms import SCALAR, ZERO, Bind, Term, Var
from derive.unfold import unfold

P = ParamSpec("P")
R = TypeVar("R")
Formula: TypeAlias = Term | sp.Basic | int
Assumptions: TypeAlias = Iterable[sp.Basic] | sp.Basic


def explained(function: Callable[P, R]) -> Callable[P, R]:
    """Report input that cannot be translated as a `DerivationError`."""

    @wraps(function)
    def wrapper(*args: P.args, **keywords: P.kwargs) -> R:
        try:
            return function(*args, **keywords)
        except Untranslatable as error:
            raise DerivationError(str(error)) from None
        except ShapeError as error:
            operands = " and ".join(map(latex, error.operands))
            raise DerivationError(f"the shapes of {operands} do not fit '{error.operation}'") from None

    return wrapper


def expression(value: Any) -> sp.Basic:
    """A SymPy object or a Python number as a SymPy object. Text is never parsed."""
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise DerivationError(f"expected a SymPy expression, not {value!r}") from None


def expressions(values: Any) -> list[sp.Basic]:
    return [expression(value) for value in (values if isinstance(values, list | tuple) else [values])]


class Worksheet:
    def __init__(self, title: str, *inputs: sp.Basic, assume: Assumptions = ()) -> None:
        stated = [part for given in expressions(assume) for part in sp.And.make_args(given)]
        symbols = sp.Tuple(*inputs, *stated).atoms(sp.Symbol)
        nonzero = [s for s in sp.ordered(symbols) if s.is_nonzero and not (s.is_positive or s.is_negative)]
        self.title, self._translate = title, FromSympy([*inputs, *stated])
        self.assumed = [*stated, *(sp.Ne(s, 0, evaluate=False) for s in nonzero)]
        self.facts = [self.term(fact) for fact in self.assumed]
        self.conditions: list[sp.Basic] = []
        self.lines: list[Line] = []
        self.symmetric = [
            fact.arguments[0]
            for fact in stated
            if isinstance(fact, sp.AppliedPredicate)
            and fact.function in (sp.Q.symmetric, sp.Q.positive_definite, sp.Q.diagonal)
        ]

    def term(self, formula: Formula) -> Term:
        return formula if isinstance(formula, Term) else self._translate(expression(formula))

    def variable(self, name: sp.Expr) -> Var:
        if not isinstance(term := self.term(name), Var):
            raise DerivationError(f"expected a symbol, not {name!r}")
        return term

    def sympy(self, term: Term) -> sp.Basic:
        """A term in the caller's own symbols. A condition for all indices comes back with its index free."""
        while isinstance(term, Bind) and term.kind == "forall":
            term = term.body
        return ToSympy(self._translate.symbols)(unfold(term, guarded=False))

    def latex(self, formula: Formula) -> str:
        return latex(self.term(formula))

    def relation(self, name: str, left: Formula, right: Formula) -> Term:
        """A relation as it is written, which SymPy would try to evaluate. 0 takes the shape that fits."""
        first, second = self.term(left), self.term(right)
        if second == ZERO and first.shape != SCALAR:
            second = self.term(sp.ZeroMatrix(*map(self.sympy, first.shape)))
        return op(name, first, second)

    def for_all(self, statement: Term, ranges: Iterable[sp.Tuple]) -> Term:
        for index, low, high in ranges:
            free = self.variable(index).symbol
            statement = unfold(Bind("forall", free, statement, self.term(low), self.term(high)))
        return statement

    def problem(self, statement: Formula, given: Iterable[Formula] = ()) -> Problem:
        hypotheses = (*self.facts, *map(self.term, given))
        return Problem(self.term(statement), tuple(map(Fact, hypotheses)))

    def restrictions(self, variable: sp.Expr) -> list[sp.Basic]:
        """What is assumed or required of a variable, beyond its declaration."""
        return [fact for fact in (*self.assumed, *self.conditions) if fact.has(head(variable))]

    def holds(self, statement: Formula, given: Iterable[Formula] = ()) -> bool:
        proof = prove(self.problem(statement, given))
        return proof is not None and not proof.needs

    def require(self, condition: Formula) -> None:
        """Make the result depend on a condition, unless it follows from what is assumed."""
        term = self.term(condition)
        if self.holds(term):
            return
        if self.holds(op("not", term)):
            raise DerivationError(f"{self.title}: it needs {latex(term)}, which is false")
        self.facts.append(term)
        self.conditions.append(self.sympy(condition) if isinstance(condition, Term) else condition)
        self.write("provided that", latex(term))

    def write(self, rule: str, formula: str) -> None:
        """Add a line that claims nothing new: what is given, a definition, or a summary."""
        self.lines.append(Line(rule, formula))

    def confirm(self, rule: str, statement: Term, given: Iterable[Formula] = (), shown: str = "") -> None:
        problem = self.problem(statement, given)
        outcome = decide(problem)
        if outcome.verdict == "conditional" and (proof := prove(problem)):
            for need in proof.needs:
                self.require(need)
            outcome = decide(replace(problem, hypotheses=(*problem.hypotheses, *map(Fact, proof.needs))))
        if outcome.verdict != "proved":
            raise DerivationError(f"{self.title}: the step '{rule}', {latex(statement)}, {_failure(outcome)}")
        self.lines.append(Line(rule, shown or latex(statement), outcome.proof))

    def finish(self, result: Any) -> Derivation:
        return Derivation(self.title, result, tuple(self.conditions), tuple(self.lines))

    def turn(self, result: Any, title: str) -> Derivation:
        """Finish one stage of a longer derivation, and begin the next under the same conditions."""
        stage = self.finish(result)
        self.title, self.lines = title, []
        return stage


def _failure(outcome: Outcome) -> str:
    if outcome.verdict != "refuted":
        return f"could not be proved ({outcome.reason})"
    values = outcome.counterexample.values if outcome.counterexample else {}
    return "is false" + (" at " if values else "") + ", ".join(f"{k} = {v}" for k, v in values.items())
