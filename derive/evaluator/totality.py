"""Show that rules generate whole sequences: every member is defined, and is in its declared domain."""

from functools import partial

from derive.evaluator import far
from derive.evaluator.chance import at_each_outcome, realised
from derive.evaluator.domains import admits_member, contains
from derive.evaluator.logic import under
from derive.evaluator.machine import Machine
from derive.evaluator.matrices import Value, entries_of
from derive.evaluator.objects import Distribution, Member
from derive.evaluator.quantifiers import is_certain
from derive.evaluator.scalars import Truth, Unknown, compare
from derive.evaluator.sequences import Generated, Rule
from derive.evaluator.smt import all_of, implies, is_integer
from derive.evaluator.spans import span


def _first_values(machine: Machine, sequence: Generated) -> list[Value]:
    """Every member of a finite family. Of a sequence, the free members and the first few."""

    def at_outcome() -> list[Value]:
        members: list[Member] = [sequence.at(index, machine.outcome) for index in sequence.table.members]
        members += sequence.table.members.values() if any(sequence.table.endless) else []
        return [realised(one, machine.outcome) if type(one) is Distribution else one for one in members]

    if not sequence.symbol.random:
        return at_outcome()
    return [value for values in at_each_outcome(machine, at_outcome) for value in values]


def _step(machine: Machine, sequence: Generated, rule: Rule) -> Truth:
    """If all earlier members are as they should be, so is the next."""
    assert machine.script
    script, domain = machine.script, rule.symbol.domain
    with machine.binding({bind.symbol: script.unknown(integer=True) for bind in rule.quantifiers}):
        applies = all_of(
            contains(machine, span(bind), machine.values[bind.symbol]) for bind in rule.quantifiers
        )
        applies = all_of([applies, *(under(applies, partial(machine.value, guard)) for guard in rule.guards)])
        if applies is False:
            return True
        value = under(applies, partial(machine.value, rule.value))
    if domain.integer and not all(map(is_integer, entries_of(value))):
        raise Unknown("a member may not be an integer")
    return implies(applies, all_of([contains(machine, domain, value), sequence.keeps_sign(value)]))


def _steps(machine: Machine, sequences: list[Generated]) -> Truth:
    truths = []
    for sequence in sequences:
        for rule in sequence.rules:
            step = partial(_step, machine, sequence, rule)
            truths += at_each_outcome(machine, step) if rule.symbol.random else [step()]
    return all_of(truths)


def rules_are_total(machine: Machine) -> bool:
    if not far.has_recurrence(machine):
        return True
    sequences = [whole for whole in machine.values.values() if type(whole) is Generated]
    first = {sequence: _first_values(machine, sequence) for sequence in sequences}
    if not all(admits_member(machine, s.symbol, value) is True for s in sequences for value in first[s]):
        return False
    endless = [sequence for sequence in sequences if any(sequence.table.endless)]
    if is_certain(machine, partial(_steps, machine, endless)):
        return True
    # A root or a quotient in a rule may rest on a sign that a sequence keeps, as in Adam.
    for sequence in endless:
        entries = [entry for value in first[sequence] for entry in entries_of(value)]
        signs = (relation for relation in ("gt", "ge") if all(compare(relation, x) for x in entries))
        sequence.sign = next(signs, None)
    return any(sequence.sign for sequence in endless) and is_certain(
        machine, partial(_steps, machine, endless)
    )
