"""Evaluate a term, as it was parsed, at given values of its symbols."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from operator import is_
from typing import Any

from flint import fmpq

from derive.build import MOMENTS
from derive.evaluator import binders, calculus, chance, domains, far, logic, matrices, scalars
from derive.evaluator.matrices import Matrix, Value, entrywise, shaped
from derive.evaluator.objects import Distribution, Index
from derive.evaluator.operations import OPERATIONS, dot
from derive.evaluator.scalars import UNIT, OutOfRange, Scalar, Unknown, capped, count, whole
from derive.evaluator.smt import Formula, Script
from derive.terms import (
    SCALAR,
    Apply,
    At,
    Bind,
    Const,
    Definition,
    Derivative,
    Num,
    Op,
    Shape,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.walk import free_symbols

E = Const("e")


@dataclass(slots=True)
class Meter:
    """Counts work in operations on scalars, so that a limit does not depend on the clock."""

    limit: int
    used: int = 0

    def spend(self, work: int) -> None:
        self.used += work
        if self.used > self.limit:
            raise Unknown("the evaluation takes too much work")


class Machine:
    """`values` holds a whole object for each symbol, and `chances` the probability of each outcome."""

    def __init__(self, values: dict[Symbol, Any], meter: Meter, chances: tuple[fmpq, ...] = (UNIT,)) -> None:
        self.values, self.meter, self.chances = values, meter, chances
        self.outcome: int | None = None
        self.level = 0  # how many derivatives enclose the term being read
        self.script: Script | None = None  # set while some values are unknowns
        self.trusting = False  # whether samples may stand for "all values", to steer a search
        self.memory: dict[Hashable, tuple[list[Any], Value]] = {}  # values, each with its inputs

    def value(self, term: Term) -> Value:
        """The value of the term. Raises Undefined if it has none, and Unknown if that cannot be told."""
        return READERS[type(term)](self, term)

    def value_at(self, term: Term, symbol: Symbol, value: Any) -> Value:
        outer = self.values.get(symbol)
        self.values[symbol] = value
        try:
            return self.value(term)
        finally:
            self.values[symbol] = outer

    @contextmanager
    def binding(self, values: dict[Symbol, Any]) -> Iterator[None]:
        outer = {symbol: self.values.get(symbol) for symbol in values}
        self.values.update(values)
        try:
            yield
        finally:
            self.values.update(outer)

    def size(self, shape: Shape) -> tuple[int, int]:
        if shape is SCALAR:
            return 1, 1
        rows, columns = whole(self.value(shape.rows)), whole(self.value(shape.columns))
        if rows is None or columns is None or rows < 1 or columns < 1:
            raise Unknown("a size is not a positive integer")
        self.meter.spend(min(rows * columns, 100 + rows * columns // 100))
        return rows, columns

    def index(self, positions: list[Scalar]) -> Index:
        index = tuple(map(whole, positions))
        if None in index:
            raise OutOfRange("an index is not an integer")
        return index  # type: ignore[return-value]

    def _variable(self, term: Var) -> Value:
        value = self.values.get(term.symbol)
        if value is None:
            raise Unknown(f"{term.symbol.name} has no value")
        if term.symbol.ranges:
            positions = [self.value(index) for index in term.indices]
            if len(positions) != len(term.symbol.ranges):
                raise Unknown(f"{term.symbol.name} lacks an index")
            if self.script and any(isinstance(position, Formula) for position in positions):
                value = far.member(self, term.symbol, value, positions)
            else:
                value = value.at(self.index(positions), self.outcome)
        if type(value) is Distribution:
            return chance.realised(value, self.outcome)
        if term.symbol.arguments:
            arguments = [self.value(argument) for argument in term.arguments]
            self.meter.spend(sum(len(matrices.entries_of(argument)) for argument in arguments) ** 2 + 4)
            return entrywise(capped, value(*arguments))
        return value

    def _operation(self, term: Op) -> Value:
        operation = OPERATIONS.get(term.name)
        if operation is None:
            return FORMS[term.name](self, term)
        args = term.args
        first = last = READERS[type(args[0])](self, args[0])
        operands = [first]
        for arg in args[1:]:  # This is the hottest loop, and a comprehension would cost a call.
            last = READERS[type(arg)](self, arg)
            operands.append(last)
        if type(first) is not Matrix or term.name == "entry":
            self.meter.spend(len(last.entries) if type(last) is Matrix else 1)
        else:
            cubic = term.name in ("mul", "inverse", "det") and type(last) is Matrix
            self.meter.spend(2 + len(first.entries) * (last.columns if cubic else 1) // 2)
        return operation(*operands)

    def _use(self, term: Apply) -> Value:
        definition = term.definition
        if not (term.indices or term.arguments or self.script):
            return self._defined(definition)
        indices = [self.value(index) for index in term.indices]
        arguments = [self.value(argument) for argument in term.arguments]
        with self.binding(dict(zip(definition.indices, indices, strict=True))):
            for symbol, index in zip(definition.indices, indices, strict=True):
                if isinstance(index, Formula):
                    far.note_index(self, symbol, index)
                elif not scalars.certain(domains.contains(self, symbol.domain, index)):
                    raise OutOfRange("an index is out of range")
            with self.binding(dict(zip(definition.parameters, arguments, strict=True))):
                return entrywise(capped, self.value(definition.body))

    def _defined(self, definition: Definition) -> Value:
        """A name that is used again and again, in a sum or in other definitions, is worked out once."""
        inputs = [self.outcome, *map(self.values.get, _symbols_of(definition))]
        return self._remembered(definition, inputs, lambda: entrywise(capped, self.value(definition.body)))

    def _moment(self, term: Op) -> Value:
        """One inside another is the same at every outcome of the outer one."""
        work_out = partial(chance.expectation if term.name == "expect" else chance.covariance, self, term)
        if self.outcome is None or self.script:
            return work_out()
        return self._remembered(id(term), [term, *map(self.values.get, free_symbols(term))], work_out)

    def _remembered(self, key: Hashable, inputs: list[Any], work_out: Callable[[], Value]) -> Value:
        inputs = [self.trusting, *inputs]
        known = self.memory.get(key)
        if known is None or not all(map(is_, known[0], inputs)):
            known = self.memory[key] = inputs, work_out()
        return known[1]

    def _constant(self, term: Const) -> Scalar:
        if term.name == "infinity":
            raise Unknown("infinity is not a number")
        return scalars.pi() if term.name == "pi" else scalars.apply("exp", UNIT)

    def _table(self, term: Tabulate) -> Value:
        rows, columns = self.size(term.shape)
        entries: list[Scalar] = []
        for i in range(1, rows + 1):
            with self.binding({term.row: fmpq(i)}):
                entries += [self.value_at(term.body, term.column, fmpq(j)) for j in range(1, columns + 1)]
        return shaped(rows, columns, entries)

    def _power(self, term: Op) -> Value:
        base, exponent = term.args[0], self.value(term.args[1])
        self.meter.spend(2)
        if type(base) is Const and base == E:
            return scalars.apply("exp", exponent)
        if type(base) is Op and type(exponent) is fmpq and (exponent / 2).q == 1:
            # An even power of a length is rational, and has no corner at zero.
            if base.name == "norm" or (base.name == "abs" and base.shape == SCALAR):
                inside = self.value(base.args[0])
                return scalars.power(dot(inside, inside), exponent / 2)
            if base.name == "sqrt" and base.shape == SCALAR:
                inside = self.value(base.args[0])
                scalars.apply("sqrt", inside)
                return scalars.power(inside, exponent / 2)
        value = self.value(base)
        if type(value) is not Matrix and (scalars.is_whole(exponent) or base.shape == SCALAR):
            return scalars.power(value, exponent)
        times, size = count(exponent), matrices.as_matrix(value).rows
        self.meter.spend(size**3 * times.bit_length())
        if times == 0:
            return matrices.identity(size)
        value = value if times > 0 else matrices.inverse(value)
        return scalars.repeated(matrices.multiply_capped, value, abs(times))

    def _filled(self, term: Op) -> Value:
        rows, columns = self.size(term.shape)
        return shaped(rows, columns, [self.value(term.args[0])] * (rows * columns))


_number = lru_cache(maxsize=1024)(fmpq)


@lru_cache(maxsize=1024)
def _symbols_of(definition: Definition) -> list[Symbol]:
    return free_symbols(definition.body)


READERS: dict[type, Callable[[Machine, Any], Value]] = {
    Num: lambda _, term: _number(*term.value.as_integer_ratio()),
    Const: Machine._constant,
    Var: Machine._variable,
    Op: Machine._operation,
    Apply: Machine._use,
    Bind: binders.bound_value,
    Tabulate: Machine._table,
    Derivative: calculus.derivative,
    At: lambda machine, term: machine.value_at(term.body, term.symbol, machine.value(term.value)),
}

# The operations that need more than the values of their operands.
FORMS: dict[str, Callable[[Machine, Op], Value]] = {
    "pow": Machine._power,
    "filled": Machine._filled,
    "identity": lambda machine, term: matrices.identity(machine.size(term.shape)[0]),
    "matrix": lambda machine, term: shaped(*machine.size(term.shape), list(map(machine.value, term.args))),
    "and": logic.connective,
    "or": logic.connective,
    "implies": logic.connective,
    "cases": logic.cases,
    **dict.fromkeys(MOMENTS, Machine._moment),
    "independent": chance.independence,
    "given": chance.conditioned,
}
