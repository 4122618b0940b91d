"""Members of a sequence at an index that is an unknown."""

from __future__ import annotations

from functools import partial, reduce
from itertools import compress
from math import lcm
from typing import TYPE_CHECKING, Any

from flint import fmpq

from derive.evaluator.chance import realised
from derive.evaluator.domains import contains, is_infinite
from derive.evaluator.matrices import Value, add, entries_of, entrywise, multiply, shaped
from derive.evaluator.objects import Altered, Distribution, Family, Member
from derive.evaluator.scalars import OutOfRange, Scalar, Undefined, Unknown, compare, count, is_whole
from derive.evaluator.sequences import Generated
from derive.evaluator.smt import Formula, Script, all_of, any_of
from derive.evaluator.spans import limits
from derive.terms import Bind, Symbol

if TYPE_CHECKING:
    from derive.evaluator.machine import Machine

UNROLLED = -1  # a generated member is written out by its rule from this offset on


class Late(Formula):
    """t + `offset`, where t is `start` plus any natural multiple of `step`."""

    __slots__ = ("root", "start", "step", "offset")

    def __init__(self, root: Formula, start: int, step: int, offset: int) -> None:
        super().__init__(root.script, (root + fmpq(offset)).text, integer=True)
        self.root, self.start, self.step, self.offset = root, start, step, offset

    @classmethod
    def fresh(cls, script: Script, start: int, step: int = 1) -> Late:
        root = script.unknown(integer=True)
        script.assume(compare("ge", root, fmpq(start)))
        return cls(root, start, step, 0)

    @property
    def least(self) -> int:
        return self.start + self.offset

    def __add__(self, other: Scalar) -> Scalar:
        if isinstance(other, Late):
            return Late.fresh(self.script, self.least + other.least)
        if not is_whole(other):
            return super().__add__(other)
        return Late(self.root, self.start, self.step, self.offset + count(other))


def _tables(machine: Machine) -> list[Family]:
    wholes = (whole.table if type(whole) is Generated else whole for whole in machine.values.values())
    return [whole for whole in wholes if type(whole) is Family and any(whole.endless)]


def period(machine: Machine) -> int:
    return lcm(*(table.period for table in _tables(machine)))


def horizon(machine: Machine) -> int:
    """An index past which every table repeats, with a margin for rules that look back."""
    ends = [last for table in _tables(machine) for last in compress(table.last, table.endless)]
    return max(ends, default=0) + (3 if has_recurrence(machine) else 0)


def has_recurrence(machine: Machine) -> bool:
    return any(type(whole) is Generated for whole in machine.values.values())


def note_index(machine: Machine, symbol: Symbol, index: Formula) -> None:
    """Record that an unknown index of a definition may be outside its domain."""
    domain = symbol.domain
    endless = is_infinite(domain.high) and not domain.values
    if not (endless and isinstance(index, Late) and contains(machine, domain, fmpq(index.least)) is True):
        index.script.guesses += 1


def member(machine: Machine, symbol: Symbol, whole: Any, positions: list[Scalar]) -> Member:
    """The member itself where that is known, and else unknowns that cover all that it can be."""
    assert machine.script
    script = machine.script
    key = symbol, machine.outcome, *map(script.text, positions)
    if type(whole) is Generated:
        if key not in script.memory:
            guesses = script.guesses
            script.memory[key] = _generated(machine, whole, positions), script.guesses > guesses
        value, guessed = script.memory[key]
        script.guesses += guessed
        return value
    if type(whole) is Altered:
        gaps = list(map(_gap, positions, whole.index))
        if None in gaps:
            raise Unknown("an unknown index under a derivative")
        return member(machine, symbol, whole.family, positions) if any(gaps) else whole.member
    candidates = _candidates(script, whole, positions)
    if all(one is candidates[0] for one in candidates):
        return candidates[0]
    if symbol.arguments:
        raise Unknown("a function with an unknown index")
    values = [realised(one, machine.outcome) if type(one) is Distribution else one for one in candidates]
    if key not in script.memory:
        script.memory[key] = entrywise(partial(_one_of, script), *values)
    return script.memory[key]


def _gap(a: Scalar, b: Scalar) -> int | None:
    if isinstance(a, Late) and isinstance(b, Late) and a.root is b.root:
        return a.offset - b.offset
    if isinstance(a, Formula) and isinstance(b, Formula) and a.text == b.text:
        return 0
    return count(a - b) if is_whole(a) and is_whole(b) else None


def _candidates(script: Script, family: Family, positions: list[Scalar]) -> list[Member]:
    indices = list(family.members)
    for axis, position in enumerate(positions):
        if not isinstance(position, Formula):
            reached = [count(position)]
        elif isinstance(position, Late) and family.endless[axis] and position.least >= family.first[axis]:
            stop = max(position.least, family.last[axis]) + family.period * position.step
            reached = list(range(position.least, stop, position.step))
        else:
            script.guesses += 1
            continue
        indices = [i for i in indices if i[axis] in [family.folded(axis, one) for one in reached]]
    if not indices:
        raise OutOfRange("an index is out of range")
    return [family.members[index] for index in indices]


def _one_of(script: Script, *options: Scalar) -> Scalar:
    if all(option == options[0] for option in options):
        return options[0]
    unknown = script.unknown(integer=all(map(is_whole, options)))
    script.assume(any_of([compare("eq", unknown, option) for option in options]))
    return unknown


def _generated(machine: Machine, sequence: Generated, positions: list[Scalar]) -> Value:
    assert machine.script
    script, symbol, position = machine.script, sequence.symbol, positions[0]
    late = len(positions) == 1 and isinstance(position, Late) and position.least >= sequence.table.first[0]
    if not (late and sequence.table.endless[0]):
        script.guesses += 1
    elif position.offset >= UNROLLED and (rule := sequence.late_rule(position.least)):
        guesses, inner = script.guesses, sequence.machine(machine.outcome)
        inner.script = script
        ((bound, shift),) = rule.pattern
        assert bound
        value = inner.value_at(rule.value, bound, position - fmpq(shift))
        if script.guesses == guesses:
            return value
        script.guesses = guesses
    rows, columns = machine.size(symbol.shape)
    value = shaped(
        rows, columns, [script.unknown(integer=symbol.domain.integer) for _ in range(rows * columns)]
    )
    script.assume(contains(sequence.machine(None), symbol.domain, value))
    script.assume(sequence.keeps_sign(value))
    return value


def total(machine: Machine, term: Bind) -> Value:
    """A sum up to a late index is known exactly if its terms settle on a constant."""
    assert machine.script
    low, high = limits(machine, term)
    if isinstance(high, Late) and is_whole(low) and not term.where and high.least >= count(low):
        tail = machine.value_at(term.body, term.symbol, Late.fresh(machine.script, high.least + 1))
        if not any(isinstance(entry, Formula) for entry in entries_of(tail)):
            head = [
                machine.value_at(term.body, term.symbol, fmpq(k)) for k in range(count(low), high.least + 1)
            ]
            return reduce(add, head, multiply(tail, high - fmpq(high.least)))
    return arbitrary_total(machine, term)


def arbitrary_total(machine: Machine, term: Bind) -> Value:
    """Unknowns for a sum or product of unknown length, whose terms must all be defined."""
    assert machine.script
    script, (low, high) = machine.script, limits(machine, term)
    if low is None or high is None:
        raise Unknown("there are infinitely many terms")
    index = script.unknown(integer=True)
    try:
        with script.guarded(all_of([compare("ge", index, low), compare("le", index, high)])):
            if term.where:
                machine.value_at(term.where, term.symbol, index)
            body = machine.value_at(term.body, term.symbol, index)
    except OutOfRange as error:
        raise Unknown("the sum may be empty") from error
    return entrywise(lambda _: script.unknown(), body)


def settled(machine: Machine, term: Bind, start: int) -> Value:
    """The one value that the body takes at every integer from `start` on."""
    if term.where or not (term.symbol.domain.integer or term.kind == "sum"):
        raise Unknown("no sample shows the value of a limit")
    outer = machine.script
    script = machine.script = outer or Script()
    doubts = len(script.needs), script.guesses
    try:
        value = machine.value_at(term.body, term.symbol, Late.fresh(script, start))
    except Undefined as error:
        raise Unknown("a late term is undefined") from error
    finally:
        machine.script = outer
    moving = any(isinstance(x, Formula) or getattr(x, "encloses", False) for x in entries_of(value))
    if moving or (len(script.needs), script.guesses) != doubts:
        raise Unknown("no sample shows the value of a limit")
    return value
