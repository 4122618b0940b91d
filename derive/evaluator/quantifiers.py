"""Quantifiers. Over infinitely many values, a sample can refute "for all" but only Z3 can confirm it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from flint import fmpq

from derive.build import op
from derive.evaluator import far
from derive.evaluator.domains import admits, bounds, contains
from derive.evaluator.logic import every, under
from derive.evaluator.matrices import Value, shaped
from derive.evaluator.objects import map_cells
from derive.evaluator.scalars import NOUGHT, OutOfRange, Scalar, Truth, Undefined, Unknown, compare, count
from derive.evaluator.smt import Formula, Script, all_of, implies, negate
from derive.evaluator.spans import finite_values, limits, span
from derive.terms import SCALAR, Bind, Op, Term

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine

PROBES = ((0,), (1, -2, 3), (-3, 1, 2, -1), (1000, 700), (-1000, 300, 0))
INDUCTION_DEPTH = 2


def _is_counted(term: Bind) -> bool:
    return span(term).integer and term.symbol.shape == SCALAR


def first_integers(machine: Machine, low: Scalar | None) -> range:
    """A first stretch of integers, past whose end every sequence has settled."""
    start = -3 if low is None or isinstance(low, Formula) else count(low)
    return range(start, max(far.horizon(machine), start) + INDUCTION_DEPTH + 1)


def samples(machine: Machine, term: Bind) -> list[Value]:
    """Some values of a bound symbol that has infinitely many."""
    domain = span(term)
    if _is_counted(term):
        candidates = list(map(fmpq, first_integers(machine, limits(machine, term)[0])))
    else:
        rows, columns = machine.size(term.symbol.shape)
        ends = [end for _, end in bounds(machine, domain)]
        # Nested quantifiers multiply their samples, so the outer ones take few.
        chosen = PROBES[1::3] if isinstance(term.body, Bind) and not ends else PROBES
        probes = [tuple(map(fmpq, probe)) for probe in chosen] + [(end,) for end in ends if end != 0]
        probes += [((ends[0] + ends[-1] * fmpq(2)) * fmpq(1, 3),)] if ends else []
        cells = range(rows * columns)
        candidates = [shaped(rows, columns, [probe[i % len(probe)] for i in cells]) for probe in probes]
    declared = replace(term.symbol, domain=domain)
    return [value for value in candidates if admits(machine, declared, value) is True]


def _instance(machine: Machine, term: Bind, value: Value, read: Callable[[Term], Truth]) -> Truth:
    """The body at one value, where the condition of the quantifier holds there."""
    with machine.binding({term.symbol: value}):
        applies = machine.value(term.where) if term.where else True
        return applies is False or implies(applies, under(applies, partial(read, term.body)))


def _lenient(question: Callable[[], Truth]) -> Truth:
    try:
        return question()
    except OutOfRange:
        return True


def _on(machine: Machine, term: Bind, values: list[Value], read: Callable[[Term], Truth]) -> Truth:
    return every(partial(_lenient, partial(_instance, machine, term, value, read)) for value in values)


def for_all(machine: Machine, term: Bind) -> Truth:
    values = finite_values(machine, term)
    if values is not None:
        return _on(machine, term, values, machine.value)
    if machine.script and not machine.trusting:
        raise Unknown("a quantifier stands where it cannot be replaced by an unknown")
    truth = _on(machine, term, samples(machine, term), machine.value)
    if truth is False:
        return False
    if machine.trusting:
        if machine.script:
            machine.script.loose += 1
        return truth
    if is_certain(machine, partial(generic_truth, machine, term)):
        return True
    raise Unknown("the solver did not confirm it for all values")


def exists(machine: Machine, term: Bind) -> Truth:
    values = finite_values(machine, term)
    if values is None:
        return negate(for_all(machine, replace(term, kind="forall", body=op("not", term.body))))
    return negate(_on(machine, term, values, lambda body: negate(machine.value(body))))


def is_certain(machine: Machine, question: Callable[[], Truth]) -> bool:
    """Is the answer to a question, asked with unknowns and with irrationals kept exact, always yes?"""
    script = machine.script = Script()
    try:
        with script.naming_irrationals():
            return script.is_valid(question())
    except (Undefined, Unknown):
        return False
    finally:
        machine.script = None
        machine.meter.used += script.work


def generic_truth(machine: Machine, term: Term) -> Truth:
    """A condition on fresh unknowns which, if it always holds, makes the term true."""
    read = partial(generic_truth, machine)
    match term:
        case Op("and", parts):
            return all_of([read(part) for part in parts])
        case Op("implies", (premise, conclusion)):
            applies = machine.value(premise)
            return applies is False or implies(applies, under(applies, partial(read, conclusion)))
        case Bind("forall"):
            values = finite_values(machine, term)
            if values is not None:
                return _on(machine, term, values, read)
            return all_of(
                list(_all_integers(machine, term) if _is_counted(term) else _all_reals(machine, term))
            )
    return machine.value(term)


def _where(guard: Truth, machine: Machine, term: Bind, value: Value) -> Truth:
    question = partial(_instance, machine, term, value, partial(generic_truth, machine))
    return guard is False or implies(guard, under(guard, partial(_lenient, question)))


def _all_reals(machine: Machine, term: Bind) -> Iterator[Truth]:
    assert machine.script
    script, declared = machine.script, replace(term.symbol, domain=span(term))
    rows, columns = machine.size(declared.shape)
    blank = shaped(rows, columns, [NOUGHT] * (rows * columns))
    value = map_cells(declared, blank, lambda _: script.unknown(integer=declared.domain.integer))
    yield _where(admits(machine, declared, value), machine, term, value)


def _all_integers(machine: Machine, term: Bind) -> Iterator[Truth]:
    """The first integers one by one, and then all later ones at once, by induction where that can help."""
    assert machine.script
    low, high = limits(machine, term)
    if low is None or isinstance(low, Formula):
        yield from _all_reals(machine, term)
        return
    first = first_integers(machine, low)
    for value in map(fmpq, first):
        yield _where(contains(machine, span(term), value), machine, term, value)
    step = far.period(machine)
    for start in range(first.stop, first.stop + step):
        late = far.Late.fresh(machine.script, start, step)
        guard = (
            _induction_hypothesis(machine, term, first, late) if high is None else compare("le", late, high)
        )
        yield _where(guard, machine, term, late)


def _induction_hypothesis(machine: Machine, term: Bind, first: range, late: Scalar) -> Truth:
    assert machine.script
    if not far.has_recurrence(machine):
        return True
    needs = len(machine.script.needs)
    try:
        # The base cases must say something: one that is out of range would justify nothing.
        for value in first[-INDUCTION_DEPTH:]:
            _instance(machine, term, fmpq(value), machine.value)
        earlier = [late - fmpq(back) for back in range(1, INDUCTION_DEPTH + 1)]
        return all_of([_instance(machine, term, value, machine.value) for value in earlier])
    except (Undefined, Unknown):
        return True
    finally:
        del machine.script.needs[needs:]
