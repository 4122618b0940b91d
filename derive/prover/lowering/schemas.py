"""A statement about all real numbers or vectors is used at the points that a problem mentions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from derive.build import op, var
from derive.prover.lowering import propositions
from derive.prover.lowering.conditions import Conditions, Obligation
from derive.prover.lowering.optima import membership
from derive.prover.lowering.reader import Reader
from derive.prover.normal.context import Context
from derive.prover.normal.logic import Prop, Step
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.matrices import table, untabled
from derive.prover.normal.polynomial import ONE, ZERO, GaveUp, Poly
from derive.terms import REALS, SCALAR, Bind, Domain, Symbol, Term

MOST_POINTS, MOST_INSTANCES = 6, 30


def real_variables(statement: Term) -> tuple[list[Symbol], Term]:
    """Take the quantifiers over reals from the front of a statement. Their ranges become premises."""
    if not (isinstance(statement, Bind) and statement.kind == "forall"):
        return [], statement
    symbol = statement.symbol
    inner, body = real_variables(statement.body)
    domain = symbol.domain
    if symbol.shape == SCALAR and (domain.integer or domain.values):
        return inner, replace(statement, body=body)
    if domain.integer or domain.values or symbol.ranges or symbol.arguments or symbol.random:
        raise GaveUp("no rule reads this quantifier")
    premises: list[Term] = [op(name, var(symbol)) for name in sorted(symbol.properties)]
    limited = replace(symbol, domain=Domain(low=statement.low, high=statement.high))
    if symbol.shape != SCALAR and (domain != REALS or limited.domain != REALS):
        raise GaveUp("no rule reads this quantifier")
    premises += [*membership(var(symbol), symbol), *membership(var(symbol), limited)]
    premises += [statement.where] if statement.where else []
    return [symbol, *inner], op("implies", op("and", *premises), body) if premises else body


@dataclass(frozen=True, slots=True, eq=False)
class Schema:
    """`named` are the problem's own symbols, which are points too. `met` decides a side condition."""

    reader: Reader
    source: Step
    variables: list[Symbol]
    body: Term
    first_round: int
    named: list[Symbol]
    met: Callable[[Obligation], Step | None]

    def __call__(self, context: Context, polys: Sequence[Poly], turn: int) -> Iterator[Step]:
        if turn < self.first_round:
            return
        reader = self.reader
        calls = [atom for atom in opened_atoms(context, polys) if atom.kind == "call"]
        found = [point for call in calls if call.head for point in call.args[call.head.family + 2 : -1]]
        if self.source.label is not None:
            found += [table(context, reader.matrix(var(symbol))) for symbol in self.named] + [ZERO, ONE]
        shapes = {point: ((m := untabled(context, point)).rows, m.columns) for point in found}
        choices = [
            [point for point in shapes if shapes[point] == reader.sizes(variable.shape)][:MOST_POINTS]
            for variable in self.variables
        ]
        for points in islice(product(*choices), MOST_INSTANCES):
            instance = context.remembered((self, points), partial(self._instance, context, points))
            if instance is not None:
                yield Step(f"{self.source.rule}, at a point", instance, (self.source,))

    def _instance(self, context: Context, points: Sequence[Poly]) -> Prop | None:
        values = {name: untabled(context, point) for name, point in zip(self.variables, points, strict=True)}
        reader, saved = self.reader, self.reader.conditions
        reader.conditions = conditions = Conditions(context, given=True, asserted=False)
        try:
            with reader.binding(values):
                instance = context.generalised(propositions.lower(reader, self.body))
        except GaveUp:
            return None
        finally:
            reader.conditions = saved
        return instance if all(map(self.met, conditions.obligations)) else None
