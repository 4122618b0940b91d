"""Turn a proposition into conditions on single numbers which, if all are met, tend to make it true."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from derive.build import OPPOSITES
from derive.evaluator.chance import at_each_outcome
from derive.evaluator.machine import Machine
from derive.evaluator.matrices import entries_of, transpose
from derive.evaluator.points import Demand
from derive.evaluator.quantifiers import samples
from derive.evaluator.scalars import OutOfRange, Scalar, Undefined, Unknown, certain
from derive.evaluator.spans import finite_values
from derive.terms import Apply, Bind, Op, Term


class Constraint(NamedTuple):
    """`gap` should stand in `relation` to zero."""

    relation: str
    gap: Scalar


class Reader:
    """`faithful` stays true while the constraints that were read certainly imply the proposition."""

    def __init__(self, machine: Machine, rng: Random) -> None:
        self.machine, self.rng, self.faithful = machine, rng, True

    def constraints(self, demand: Demand) -> list[Constraint]:
        self.faithful = True
        self.machine.memory.clear()  # A remembered value would not tell that it took a branch.

        def read() -> list[Constraint]:
            return list(self._read(demand.statement, True))

        if not demand.random:
            return read()
        outcomes = at_each_outcome(self.machine, read)
        return self.rng.choice(outcomes) if demand.somewhere else [one for each in outcomes for one in each]

    def _read(self, term: Term, wanted: bool, quantified: bool = False) -> list[Constraint]:
        try:
            return list(self._parts(term, wanted, quantified))
        except (Undefined, Unknown) as error:
            if quantified and isinstance(error, OutOfRange):
                raise
            self.faithful = False
            return []

    def _parts(self, term: Term, wanted: bool, quantified: bool) -> Iterator[Constraint]:
        match term:
            case Op("not", (inside,)):
                yield from self._read(inside, not wanted, quantified)
            case Op("and" | "or" | "implies" | "iff"):
                for part, value in self._branch(term, wanted):
                    yield from self._read(part, value, quantified)
            case Op(relation, (left, right)) if relation in OPPOSITES:
                sides = entries_of(self.machine.value(left)), entries_of(self.machine.value(right))
                gaps = [a - b for a, b in zip(*sides, strict=True)]
                chosen = gaps if wanted == (relation != "ne") else [self.rng.choice(gaps)]
                yield from (Constraint(relation if wanted else OPPOSITES[relation], gap) for gap in chosen)
            case Op("symmetric", (inside,)) if wanted:
                value = self.machine.value(inside)
                pairs = zip(entries_of(value), entries_of(transpose(value)), strict=True)
                yield from (Constraint("eq", a - b) for a, b in pairs)
            case Op("invertible", (inside,)):
                yield Constraint("ne" if wanted else "eq", self.machine.value(Op("det", (inside,))))
            case Bind("forall" | "exists"):
                yield from self._instances(term, wanted)
            case Apply(definition, (), ()):
                yield from self._read(definition.body, wanted, quantified)
            case _:
                self.faithful = False

    def _branch(self, term: Op, wanted: bool) -> list[tuple[Term, bool]]:
        if term.name == "iff":
            first = self.rng.random() < 0.5
            return [(term.args[0], first), (term.args[1], first == wanted)]
        parts = [(part, wanted != (term.name == "implies" and i == 0)) for i, part in enumerate(term.args)]
        return parts if wanted == (term.name == "and") else [self.rng.choice(parts)]

    def _instances(self, term: Bind, wanted: bool) -> Iterator[Constraint]:
        values = finite_values(self.machine, term)
        everywhere = wanted == (term.kind == "forall")
        self.faithful &= values is not None and everywhere
        values = samples(self.machine, term) if values is None else values
        for value in values if everywhere else self.rng.sample(values, min(len(values), 1)):
            with self.machine.binding({term.symbol: value}):
                try:
                    applies = not term.where or certain(self.machine.value(term.where))
                    found = self._read(term.body, wanted, True) if applies else []
                except OutOfRange:
                    found = []
            yield from found
