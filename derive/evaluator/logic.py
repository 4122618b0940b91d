"""Connectives and case distinctions, which need only the operands that they reach."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from derive.evaluator.matrices import Value, entrywise
from derive.evaluator.scalars import OutOfRange, Truth, Undefined, Unknown, certain
from derive.evaluator.smt import Condition, all_of, choose, negate
from derive.terms import Op

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine


def every(questions: Iterable[Callable[[], Truth]]) -> Truth:
    """Are all true? One that is false settles it, even beside another that has no answer."""
    truths: list[Truth] = []
    failure: ArithmeticError | None = None
    with ExitStack() as guards:
        for question in questions:
            try:
                truth = question()
            except (Undefined, Unknown) as error:
                if isinstance(error, OutOfRange):
                    raise
                failure = failure if isinstance(failure, Unknown) else error
                continue
            if truth is False:
                return False
            if isinstance(truth, Condition):
                guards.enter_context(truth.script.guarded(truth))
            truths.append(truth)
    result = all_of(truths)
    if failure:
        raise failure if result is True else Unknown("a part is undecided")
    return result


def connective(machine: Machine, term: Op) -> Truth:
    def holds(position: int) -> Truth:
        truth = machine.value(term.args[position])
        return truth if term.name == "and" or (term.name == "implies" and position == 0) else negate(truth)

    truth = every(partial(holds, position) for position in range(len(term.args)))
    return truth if term.name == "and" else negate(truth)


def under(guard: Truth, evaluate: Callable[[], Value]) -> Value:
    """Evaluate something that matters only where the guard holds."""
    if not isinstance(guard, Condition):
        return evaluate()
    try:
        with guard.script.guarded(guard):
            return evaluate()
    except Undefined as error:
        raise Unknown("a branch that may not be taken is undefined") from error


def cases(machine: Machine, term: Op, start: int = 0) -> Value:
    remaining = term.args[start:]
    if not remaining:
        raise Undefined("no case applies")
    if len(remaining) == 1:
        return machine.value(remaining[0])
    truth = machine.value(remaining[0])
    first, rest = partial(machine.value, remaining[1]), partial(cases, machine, term, start + 2)
    if not isinstance(truth, Condition):
        return first() if certain(truth) else rest()
    if len(remaining) == 2:
        truth.script.need(truth)
        return first()
    return entrywise(partial(choose, truth), under(truth, first), under(negate(truth), rest))
