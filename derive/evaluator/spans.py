"""The values that a bound symbol runs through."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from flint import fmpq

from derive.evaluator.domains import end_value
from derive.evaluator.scalars import UNIT, Scalar, Unknown, apply, count, rational, whole
from derive.evaluator.smt import Formula
from derive.terms import SCALAR, Bind, Domain

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine


def span(term: Bind) -> Domain:
    """The domain of the bound symbol, with the limits that the term writes in place of its own."""
    domain = term.symbol.domain
    if term.kind in ("sum", "product"):
        return Domain(True, term.low, term.high) if term.low and term.high else domain
    if term.low:
        domain = replace(domain, low=term.low, low_open=False, values=())
    if term.high:
        domain = replace(domain, high=term.high, high_open=False, values=())
    return domain


def integer_ends(machine: Machine, domain: Domain) -> tuple[Scalar, Scalar]:
    """The least and the greatest integer of an interval, where it has them."""
    low, high = end_value(machine, domain.low), end_value(machine, domain.high)
    if low is not None and not (isinstance(low, Formula) and low.integer and not domain.low_open):
        low = apply("floor", low) + UNIT if domain.low_open else apply("ceil", low)
    if high is not None and not (isinstance(high, Formula) and high.integer and not domain.high_open):
        high = apply("ceil", high) - UNIT if domain.high_open else apply("floor", high)
    return low, high


def limits(machine: Machine, term: Bind) -> tuple[Scalar | None, Scalar | None]:
    if term.kind not in ("sum", "product") or not (term.low and term.high):
        return integer_ends(machine, span(term))
    ends = end_value(machine, term.low), end_value(machine, term.high)
    if any(
        not (end.integer if isinstance(end, Formula) else end is None or whole(end) is not None)
        for end in ends
    ):
        raise Unknown("a limit of a sum may not be an integer")
    return ends


def finite_values(machine: Machine, term: Bind) -> list[Scalar] | None:
    """Every value of the bound symbol, or None if they cannot be listed."""
    if term.symbol.ranges or term.symbol.arguments or term.symbol.random:
        raise Unknown("only numbers and matrices can be bound")
    if term.kind not in ("sum", "product"):
        domain = span(term)
        if term.symbol.shape != SCALAR or not (domain.integer or domain.values):
            return None
        if domain.values:
            return list(map(rational, domain.values))
    low, high = limits(machine, term)
    if low is None or high is None or isinstance(low, Formula) or isinstance(high, Formula):
        return None
    first, last = count(low), count(high)
    machine.meter.spend(max(last - first + 1, 1))
    return list(map(fmpq, range(first, last + 1)))
