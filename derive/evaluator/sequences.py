"""A family whose members follow from rules, and are worked out as they are asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from flint import fmpq

from derive.evaluator.domains import contains, is_infinite
from derive.evaluator.matrices import Value, entries_of, entrywise
from derive.evaluator.objects import Family, Index, Member
from derive.evaluator.scalars import IRRATIONALS, OutOfRange, Truth, capped, certain, compare
from derive.evaluator.smt import all_of
from derive.evaluator.spans import span
from derive.terms import Bind, Symbol, Term

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine

Offset = tuple[Symbol | None, int]  # a bound symbol plus a number, or the number alone


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """For all values of `quantifiers` that meet `guards`, the member at `pattern` is `value`.

    A sequence that follows the rule meets `statement`, wherever `value` is defined.
    """

    statement: Term | None
    symbols: tuple[Symbol, ...]
    symbol: Symbol
    pattern: tuple[Offset, ...]
    value: Term
    quantifiers: tuple[Bind, ...]
    guards: tuple[Term, ...]
    tight: bool = False  # whether the statement is an inequality, which the rule meets at its edge
    gentle: Rule | None = None  # takes ever smaller steps, and has no statement that it is sure to meet


class Generated:
    """`table` gives the members that no rule does. `machine` makes a fresh machine for an outcome."""

    def __init__(
        self, symbol: Symbol, table: Family, rules: list[Rule], machine: Callable[[int | None], Machine]
    ) -> None:
        self.symbol, self.table, self.rules, self.machine = symbol, table, rules, machine
        self.sign: str | None = None  # a relation to zero that is known, or being shown, of every entry
        self._known: dict[tuple[Index, int | None], Member] = {}

    def at(self, index: Index, outcome: int | None = None) -> Member:
        outcome = outcome if self.symbol.random else None
        if (index, outcome) not in self._known:
            free = self.table.at(index)
            self._known[index, outcome] = self._derived(index, outcome, free)
        return self._known[index, outcome]

    def _derived(self, index: Index, outcome: int | None, free: Member) -> Member:
        # What is remembered must not belong to one question for the solver.
        token = IRRATIONALS.set(None)
        try:
            if (
                index[0] > self.table.first[0] + 8
                and ((index[0] - 1, *index[1:]), outcome) not in self._known
            ):
                for earlier in range(
                    self.table.first[0], index[0]
                ):  # in order, to keep the recursion shallow
                    self.at((earlier, *index[1:]), outcome)
            for rule in self.rules:
                machine = self.machine(outcome)
                if _applies(machine, rule, index):
                    return entrywise(capped, machine.value(rule.value))
        except OutOfRange:
            pass
        finally:
            IRRATIONALS.reset(token)
        return free

    def late_rule(self, start: int) -> Rule | None:
        """The rule that gives every member from `start` on, of a sequence with one index."""
        for rule in self.rules:
            domain = span(rule.quantifiers[0])
            endless = is_infinite(domain.high) and not (domain.values or rule.guards)
            if endless and _applies(self.machine(None), rule, (start,)):
                return rule
        return None

    def keeps_sign(self, value: Value) -> Truth:
        return self.sign is None or all_of(compare(self.sign, entry) for entry in entries_of(value))


def _applies(machine: Machine, rule: Rule, index: Index) -> bool:
    """Does the rule speak of this member? If so, its quantifiers are left bound to the values that do."""
    machine.meter.spend(4)
    for (bound, shift), position in zip(rule.pattern, index, strict=True):
        if bound is not None:
            machine.values[bound] = fmpq(position - shift)
        elif position != shift:
            return False
    inside = (contains(machine, span(bind), machine.values[bind.symbol]) for bind in rule.quantifiers)
    return all(map(certain, inside)) and all(certain(machine.value(guard)) for guard in rule.guards)
