"""Does a value meet the declaration of its symbol?"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from derive.build import infinite_sign
from derive.evaluator.matrices import (
    PROPERTIES,
    Value,
    as_matrix,
    diagonal_matrix,
    entries_of,
    entrywise,
    is_definite,
)
from derive.evaluator.objects import Distribution, Member, Monomial, Polynomial, is_curved, members_of
from derive.evaluator.scalars import NOUGHT, Extended, Scalar, Truth, compare, rational, whole
from derive.evaluator.smt import all_of, any_of
from derive.terms import MATRIX_PROPERTIES, REALS, Domain, Symbol, Term

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine


def is_infinite(end: Term | None) -> bool:
    return end is None or bool(infinite_sign(end))


def end_value(machine: Machine, end: Term | None) -> Scalar:
    """The value of a limit, or None if there is no finite one."""
    return None if end is None or is_infinite(end) else machine.value(end)


def bounds(machine: Machine, domain: Domain) -> list[tuple[str, Scalar]]:
    """The relations in which a member of the domain stands to its ends."""
    ends = ("gt" if domain.low_open else "ge", domain.low), ("lt" if domain.high_open else "le", domain.high)
    return [(relation, machine.value(end)) for relation, end in ends if end and not is_infinite(end)]


def contains(machine: Machine, domain: Domain, value: Value) -> Truth:
    """Is each entry in the domain? An unknown is not asked to be an integer."""
    if domain is REALS:
        return True
    entries = entries_of(value)
    if domain.values:
        return all_of(any_of(compare("eq", x, rational(v)) for v in domain.values) for x in entries)
    if domain.integer and any(not isinstance(x, Extended) and whole(x) is None for x in entries):
        return False
    return all_of(compare(relation, x, end) for relation, end in bounds(machine, domain) for x in entries)


def curvature_limits(machine: Machine, symbol: Symbol) -> tuple[list[Scalar], list[Scalar]]:
    """The lower and the upper limits that a function's declaration puts on the eigenvalues of its Hessian."""
    highs = [machine.value(symbol.smoothness)] if symbol.smoothness else []
    lows = [-high for high in highs]
    if symbol.strong_convexity or "convex" in symbol.properties:
        lows.append(NOUGHT)
    if symbol.strong_convexity:
        lows.append(machine.value(symbol.strong_convexity))
    return lows, highs


def _higher_terms_are_convex(coefficients: dict[Monomial, Scalar], allowed: bool) -> Truth:
    """Only fourth powers with a positive weight may rise above degree two, and only if `allowed`."""
    return all_of(
        compare("ge" if allowed and monomial == monomial[:1] * 4 else "eq", coefficient)
        for monomial, coefficient in coefficients.items()
        if len(monomial) > 2
    )


def _curvature_fits(machine: Machine, symbol: Symbol, function: Polynomial) -> Truth:
    lows, highs = curvature_limits(machine, symbol)
    truths = []
    for coefficients in function.outputs:
        hessian = function.hessian(coefficients)
        gaps = [(hessian, diagonal_matrix([low] * function.inputs)) for low in lows]
        gaps += [(diagonal_matrix([high] * function.inputs), hessian) for high in highs]
        truths += [is_definite("ge", entrywise(operator.sub, *gap)) for gap in gaps]
        truths.append(_higher_terms_are_convex(coefficients, allowed=not highs))
    return all_of(truths)


def may_rise(domain: Domain) -> bool:
    return is_infinite(domain.high) and not (domain.values or domain.integer)


def _range_fits(machine: Machine, domain: Domain, function: Polynomial) -> Truth:
    """A function keeps to a domain if it starts there and is constant, or may rise and only rises."""
    if domain == REALS:
        return True
    truths = []
    for coefficients in function.outputs:
        truths.append(contains(machine, domain, coefficients.get((), NOUGHT)))
        for monomial, coefficient in coefficients.items():
            rises = may_rise(domain) and monomial in (monomial[:1] * 2, monomial[:1] * 4)
            truths.append(not monomial or compare("ge" if rises else "eq", coefficient))
    return all_of(truths)


def admits_member(machine: Machine, symbol: Symbol, member: Member) -> Truth:
    if type(member) is Distribution:
        return all_of(admits_member(machine, symbol, value) for value in member.values)
    names = [name for name in MATRIX_PROPERTIES if name in symbol.properties] if symbol.properties else []
    if type(member) is Polynomial:
        curved = not is_curved(symbol) or _curvature_fits(machine, symbol, member)
        return not names and all_of([curved, _range_fits(machine, symbol.domain, member)])
    machine.meter.spend(len(names) * as_matrix(member).rows ** 3 // 50)
    return all_of([contains(machine, symbol.domain, member), *(PROPERTIES[name](member) for name in names)])


def admits(machine: Machine, symbol: Symbol, whole: Any) -> Truth:
    if symbol.domain is REALS and not (symbol.properties or symbol.arguments):
        return True
    return all_of(admits_member(machine, symbol, member) for member in members_of(whole))
