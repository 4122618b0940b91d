"""One attempt at a goal: read the facts, read the goal, search, and meet the conditions that were assumed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import starmap, takewhile
from math import inf

from derive.build import op, var
from derive.problem import Fact
from derive.prover.lowering import propositions
from derive.prover.lowering.conditions import Conditions, Obligation, strongest
from derive.prover.lowering.criteria import Criterion, stationary_point, taylor
from derive.prover.lowering.declarations import assumed_properties, conjuncts
from derive.prover.lowering.optima import restated
from derive.prover.lowering.reader import Reader
from derive.prover.lowering.schemas import Schema, real_variables
from derive.prover.lowering.standard import standard_statements
from derive.prover.lowering.suggested import consequences, suggested_by
from derive.prover.normal.context import BUDGET, Context
from derive.prover.normal.logic import FALSE, TRUE, Step, free_in
from derive.prover.normal.polynomial import GaveUp
from derive.prover.raising import raised
from derive.prover.tactics.search import ALGEBRA, DEEP, DIRECT, by_any_means, settle
from derive.terms import Op, Symbol, Term, Var
from derive.walk import free_symbols


def _as_written(term: Term) -> Callable[[], Term]:
    return lambda: term


class Attempt:
    """`needs` lists the conditions of definedness that could not be proved."""

    def __init__(self, goal: Term, facts: Sequence[Fact], depth: int, induction: Symbol | None) -> None:
        self.goal, self.facts, self.depth, self.induction = goal, facts, depth, induction
        statements = [fact.statement for fact in facts]
        self.reader = Reader(Context(), assumed_properties(statements))
        self.symbols = free_symbols(goal, *statements)
        self.needs: list[Term] = []
        self.background: list[Step] = []  # facts that act through declarations, unseen by any tactic

    def run(self, ceiling: float = inf) -> Step | None:
        self.reader.context.ledger.ceiling = ceiling
        try:
            self._read_facts()
            proof = self._prove(self.goal)
        except (GaveUp, RecursionError):
            return None
        self.needs += self.reader.provisos
        return proof

    def _read_facts(self) -> None:
        reader, pending = self.reader, []
        equations = (
            p for f in self.facts for p in conjuncts(f.statement) if isinstance(p, Op) and p.name == "eq"
        )
        equated = {side.symbol for equation in equations for side in equation.args if isinstance(side, Var)}
        for symbol in self.symbols if self.depth > ALGEBRA else ():
            properties = symbol.properties | reader.properties.get(symbol, frozenset())
            for rule, statement, turn in standard_statements(symbol, properties, symbol in equated):
                self._assume(statement, Step(rule, TRUE), turn)
        for fact in self.facts:
            for part in conjuncts(fact.statement):
                source = Step("given", TRUE, label=fact.label, shown=_as_written(part))
                if isinstance(part, Op) and part.name == "independent":
                    self._independent(part, source)
                elif assumed_properties([part]):
                    self.background.append(source)
                else:
                    pending.append((part, source))
                    pending += [(new, Step(rule, TRUE, (source,))) for rule, new in consequences(part)]
        # A fact that is hard to read may need one that comes after it, and an implication may need them all.
        unread = [item for item in pending if not self._assume(*item)]
        for item in unread:
            self._assume(*item)
        for statement, source in pending:
            self._detach(statement, source)
        for rule, statement in suggested_by(self.goal) if self.depth > ALGEBRA else ():
            self._detach(statement, Step(rule, TRUE), defined=False)
            self._assume(statement, Step(rule, TRUE), defined=False)

    def _independent(self, statement: Op, source: Step) -> None:
        members = [member for member in statement.args if isinstance(member, Var)]
        group = [(self.reader.head(m.symbol), tuple(map(self.reader.declared, m.indices))) for m in members]
        self.reader.chance.independent.append(group)
        self.background.append(source)

    def _assume(self, statement: Term, source: Step, first_round: int = 0, defined: bool = True) -> bool:
        """Unless it is known to be `defined`, the statement is only taken to hold where it is."""
        reader, before = self.reader, self.reader.conditions
        reader.conditions = conditions = Conditions(before.context, given=True, asserted=defined)
        try:
            variables, body = real_variables(statement)
            if variables:
                named = [s for s in free_symbols(self.goal) if not (s.ranges or s.arguments or s.random)]
                schema = Schema(reader, source, variables, body, first_round, named, self._met)
                before.context = replace(before.context, schemas=(*before.context.schemas, schema))
                return True
            reader.notes = []
            prop = reader.context.generalised(propositions.lower(reader, statement))
            if not all(map(self._met, conditions.obligations)):
                return False
            fact = replace(source, statement=prop, because=(*source.because, *reader.notes))
            before.context = reader.context.assuming(fact)
            return True
        except GaveUp:
            return False
        finally:
            reader.conditions = before

    def _detach(self, statement: Term, source: Step, defined: bool = True) -> None:
        """Take the conclusion of an implication whose premise can be proved."""
        if not (isinstance(statement, Op) and statement.name == "implies"):
            return
        reader, before = self.reader, self.reader.conditions
        premise, conclusion = statement.args
        reader.conditions = conditions = Conditions(before.context)
        reader.notes, notes = [], reader.notes
        try:
            prop = propositions.lower(reader, premise)
            proof = settle(reader.context, reader.context.generalised(prop), DIRECT)
            holds = proof is not None and all(map(self._met, conditions.obligations))
        except GaveUp:
            holds = False
        finally:
            reader.conditions, reader.notes = before, notes
        if holds and proof:
            for part in conjuncts(conclusion):
                detached = Step("its premise holds", TRUE, (source, proof), shown=_as_written(part))
                self._assume(part, detached, defined=defined)
                self._detach(part, detached)

    def _met(self, obligation: Obligation) -> Step | None:
        if obligation.statement == FALSE and obligation.written:
            return None
        ledger = obligation.context.ledger
        budget, ledger.budget = ledger.budget, ledger.work + BUDGET // 4
        start = ledger.work
        try:
            return settle(obligation.context, obligation.statement, min(self.depth, 2) if self.depth else 1)
        except GaveUp:
            return None
        finally:
            ledger.budget = budget + (ledger.work - start) // 2

    def _prove(self, goal: Term) -> Step | None:
        reader = self.reader
        if proof := self._by_criteria(goal, stationary_point(goal)):
            return proof
        parts = self._parts(goal)
        if parts is not None:
            proofs = []
            for part in parts:
                if (proof := self._prove(part)) is None:
                    return None
                proofs.append(proof)
            return (
                Step("each part", TRUE, tuple(proofs), shown=_as_written(goal))
                if len(parts) > 1
                else proofs[0]
            )
        before = reader.conditions
        reader.conditions, reader.notes = Conditions(before.context), []
        try:
            return self._prove_simple(goal)
        finally:
            reader.conditions = before

    def _by_criteria(self, goal: Term, criteria: Iterable[Criterion]) -> Step | None:
        for rule, identities, statements in criteria if self.depth == DEEP else ():
            parts = [*((part, ALGEBRA) for part in identities), *((part, DEEP - 1) for part in statements)]
            proofs = tuple(takewhile(bool, starmap(self._outright, parts)))
            if len(proofs) == len(parts):
                return Step(rule, TRUE, tuple(filter(None, proofs)), shown=_as_written(goal))
        return None

    def _outright(self, goal: Term, depth: int) -> Step | None:
        """A proof that needs nothing more. A failure leaves the attempt as it was."""
        saved = self.depth, self.needs, self.reader.provisos
        self.depth, self.needs, self.reader.provisos = depth, [], []
        try:
            proof = self._prove(goal)
            return None if self.needs or self.reader.provisos else proof
        except GaveUp:
            return None
        finally:
            self.depth, self.needs, self.reader.provisos = saved

    def _parts(self, goal: Term) -> list[Term] | None:
        if isinstance(goal, Op) and goal.name == "and":
            return list(goal.args)
        if isinstance(goal, Op) and goal.name == "iff":
            return [op("implies", *goal.args), op("implies", *goal.args[::-1])]
        simpler = self._for_any(goal) or restated(goal)
        return [simpler] if simpler else None

    def _for_any(self, statement: Term) -> Term | None:
        """What is said of all real values, said of new names."""
        variables, body = real_variables(statement)
        # A name that the facts use too would take their properties with it.
        return body if variables and not any(symbol in self.symbols for symbol in variables) else None

    def _suppose(self, premise: Term) -> Step | None:
        """Nothing is supposed of a premise that may hold at some outcomes only."""
        reader, general = self.reader, self._for_any(premise)
        prop = propositions.lower(reader, general or premise)  # which also asks that it be defined
        if reader.context.loose(free_in(prop)):
            return None
        if general:
            step = Step("suppose", TRUE, label="", shown=_as_written(premise))
            return step if self._assume(premise, step) else None
        step = Step("suppose", prop, shown=_as_written(premise))
        reader.conditions.context = reader.context.assuming(step)
        return step

    def _prove_simple(self, goal: Term) -> Step | None:
        reader, supposed = self.reader, []
        written = goal
        while isinstance(goal, Op) and goal.name == "implies" and (step := self._suppose(goal.args[0])):
            supposed.append(step)
            goal = self._for_any(goal.args[1]) or goal.args[1]
        prop = propositions.lower(reader, goal)
        prop = reader.context.generalised(prop)
        notes, context = reader.notes, reader.context
        hinted = (
            reader.scalar(var(self.induction)).atom
            if self.induction and self.induction.domain.integer
            else None
        )
        proof = by_any_means(context, prop, self.depth, hinted) or self._by_criteria(goal, taylor(goal))
        if proof is None:
            return None
        defined, unmet = [], []
        for obligation in reader.conditions.obligations:
            if met := self._met(obligation):
                defined.append(Step("both sides are defined", obligation.statement, met.because))
            else:
                unmet.append(obligation)
        self.needs += [one.written or raised(one.statement) for one in strongest(unmet)]
        return replace(
            proof, because=(*supposed, *defined, *notes, *proof.because), shown=_as_written(written)
        )
