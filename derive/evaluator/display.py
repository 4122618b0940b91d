"""Write a point in the author's names."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from typing import Any

from flint import arb, fmpq

from derive.evaluator.machine import Machine
from derive.evaluator.matrices import Value, as_matrix
from derive.evaluator.objects import Distribution, Family, Index, Member, Monomial, Polynomial
from derive.evaluator.points import NO_VALUE, Point
from derive.evaluator.scalars import Scalar
from derive.evaluator.sequences import Generated
from derive.terms import ONE, SCALAR, Shape, Symbol

MAX_BITS, MAX_SHOWN = 80, 12


def number(x: Scalar, digits: int = 6) -> str:
    if type(x) is not fmpq or x.height_bits() > MAX_BITS:
        return str(arb(x).mid().str(digits, radius=False)) if x != 0 else "0"
    places = next((k for k in range(2, 20) if 10**k % x.q == 0), None)
    if x.q <= 16 or places is None:
        return str(x)
    return f"{Decimal(int((x * 10**places).p)).scaleb(-places, Context(prec=MAX_BITS)):f}"


def written(value: Value, shape: Shape, digits: int = 6) -> str:
    matrix = as_matrix(value)
    if shape == SCALAR:
        return number(value, digits)
    if shape.columns == ONE:
        return _listed([number(x, digits) for x in matrix.entries])
    return _listed([_listed([number(x, digits) for x in matrix.row(i)]) for i in range(matrix.rows)])


def _listed(parts: Sequence[str]) -> str:
    return f"[{', '.join(parts if len(parts) <= MAX_SHOWN else [*parts[:MAX_SHOWN], '...'])}]"


def _term(monomial: Monomial, coefficient: Scalar, inputs: int) -> str:
    names = ["u" if inputs == 1 else f"u_{i + 1}" for i in monomial]
    factors = [
        name + (f"^{names.count(name)}" if names.count(name) > 1 else "") for name in dict.fromkeys(names)
    ]
    scale = number(coefficient)
    if factors and scale in ("1", "-1"):
        return scale[:-1] + " ".join(factors)
    return " ".join([scale, *factors])


def _polynomial(function: Polynomial) -> str:
    outputs = []
    for table in function.outputs:
        terms = [
            _term(m, table[m], function.inputs) for m in sorted(table, key=len, reverse=True) if table[m] != 0
        ]
        outputs.append(" + ".join(terms).replace("+ -", "- ") or "0")
    return f"u -> {outputs[0] if len(outputs) == 1 else _listed(outputs)}"


def _member(symbol: Symbol, member: Member, outcomes: int) -> str:
    if type(member) is Polynomial:
        return _polynomial(member)
    if type(member) is Distribution:
        return f"({', '.join(_member(symbol, member.at(k), outcomes) for k in range(outcomes))})"
    return written(member, symbol.shape)


def _indexed(symbol: Symbol, index: Sequence[object]) -> str:
    text = ",".join(map(str, index))
    if symbol.index_style == "superscript":
        return f"{symbol.name}^{{({text})}}"
    return f"{symbol.name}_{text}" if len(text) == 1 else f"{symbol.name}_{{{text}}}"


def _family(symbol: Symbol, whole: Any, outcomes: int) -> Iterator[tuple[str, str]]:
    table: Family = whole.table if type(whole) is Generated else whole

    def shown(index: Index) -> str:
        if type(whole) is Generated and symbol.random:
            values = [whole.at(index, k) for k in range(outcomes)]
            values = [v.at(k) if type(v) is Distribution else v for k, v in enumerate(values)]
            return _member(symbol, Distribution(1, values), outcomes)
        return _member(symbol, whole.at(index), outcomes)

    if not table.endless[-1]:
        yield from ((_indexed(symbol, index), shown(index)) for index in table.members)
        return
    for lead in dict.fromkeys(index[:-1] for index in table.members):
        first = table.first[-1]
        members = [shown((*lead, k)) for k in range(first, max(table.last[-1] + table.period + 1, first + 3))]
        while len(members) > 3 and members[-1] == members[-2] == members[-3]:
            members.pop()
        names = [_indexed(symbol, (*lead, k)) for k in (first, first + 1)]
        yield f"{names[0]}, {names[1]}, ...", f"{', '.join(members)}, ..."


def values_by_name(point: Point, symbols: Sequence[Symbol], machine: Machine) -> dict[str, str]:
    """A random variable lists its value at each outcome, and the last entry gives their probabilities."""
    outcomes = len(machine.chances)
    values: dict[str, str] = {}
    for symbol in symbols:
        try:
            if symbol.ranges:
                values |= dict(_family(symbol, machine.values[symbol], outcomes))
            else:
                values[symbol.name] = _member(symbol, point.values[symbol], outcomes)
        except NO_VALUE:
            values[symbol.name] = "as its recurrence gives"
    if any(symbol.random for symbol in symbols):
        values["probabilities"] = f"({', '.join(map(number, machine.chances))})"
    return values
