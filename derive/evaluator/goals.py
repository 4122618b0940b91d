"""A goal, taken apart into the ways in which it can fail, and judged at one point."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from derive.build import RELATIONS, op, sub
from derive.evaluator import display
from derive.evaluator.chance import at_each_outcome
from derive.evaluator.machine import Machine
from derive.evaluator.points import NO_VALUE, Demand, Point, limits_of
from derive.evaluator.scalars import Kink, Tie, Undefined
from derive.outcome import Counterexample
from derive.terms import SCALAR, Bind, Op, Symbol, Term
from derive.walk import subterms

Finding = Literal["held", "failed", "undefined", "unknown"]


@dataclass(frozen=True, slots=True)
class Failure:
    """The goal is false at a point where the premises hold and the conclusion is false."""

    premises: tuple[Term, ...]
    conclusion: Term

    @property
    def target(self) -> Term:
        return op("not", self.conclusion)


def failures(goal: Term, premises: tuple[Term, ...] = ()) -> Iterator[Failure]:
    match goal:
        case Bind("forall"):
            yield from failures(goal.body, (*premises, *limits_of(goal)))
        case Op("implies", (premise, conclusion)):
            yield from failures(conclusion, (*premises, premise))
        case Op("iff", (left, right)):
            yield from failures(right, (*premises, left))
            yield from failures(left, (*premises, right))
        case _:
            yield Failure(premises, goal)


def judge(goal: Demand, machine: Machine) -> Finding:
    """Sides that balls cannot separate count as equal, and a quantifier is tried on samples."""
    machine.trusting = True
    try:
        return "failed" if goal.truth(machine) is False else "held"
    except NO_VALUE as error:
        if isinstance(error, Tie) and any(map(equates_optimisers, subterms(goal.statement))):
            return "unknown"
        return "undefined" if isinstance(error, Undefined) and not isinstance(error, Kink) else "unknown"


def equates_optimisers(term: Term) -> bool:
    """Such an equation is one of sets, which may be empty or large."""
    sides = term.args if isinstance(term, Op) and term.name == "eq" else ()
    return [isinstance(side, Bind) and side.kind.startswith("arg") for side in sides] == [True, True]


def is_wholly_defined(conclusion: Term, machine: Machine) -> bool:
    """A conjunction can be false beside a part that is undefined, and that is no counterexample."""
    parts = conclusion.args if isinstance(conclusion, Op) and conclusion.name == "and" else ()
    return all(judge(Demand.of(part), machine) in ("held", "failed") for part in parts)


def _sides(conclusion: Term, machine: Machine) -> tuple[str, str]:
    """What the sides of the relation come to, with as many digits as it takes to tell them apart."""
    if isinstance(conclusion, Op) and conclusion.name == "and":
        return _sides(min(conclusion.args, key=lambda part: machine.value(part) is not False), machine)
    if not (isinstance(conclusion, Op) and conclusion.name in RELATIONS):
        return "", ""
    left, right = map(machine.value, conclusion.args)
    write = partial(display.written, shape=conclusion.args[0].shape)
    for digits in (6, 15, 30):
        if len({re.sub(r"\.0+$", "", write(side, digits=digits)) for side in (left, right)}) > 1:
            return write(left, digits=digits), write(right, digits=digits)
    if conclusion.name in ("eq", "le", "ge") and conclusion.args[0].shape == SCALAR:
        return write(left, digits=6), f"the left side minus {write(machine.value(sub(*conclusion.args)))}"
    return write(left, digits=6), write(right, digits=6)


def describe(
    point: Point, symbols: list[Symbol], machine: Machine, conclusion: Term | None = None
) -> Counterexample:
    values = display.values_by_name(point, symbols, machine)
    if conclusion is None:
        return Counterexample(values)
    truths = at_each_outcome(machine, partial(machine.value, conclusion))
    machine.outcome = truths.index(False if False in truths else None)
    return Counterexample(values, *_sides(conclusion, machine))
