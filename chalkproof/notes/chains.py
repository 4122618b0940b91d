"""What the rest of a chain says about a link that fails."""

from dataclasses import replace

from chalkproof.formulas.reading import read_link
from chalkproof.notes.model import Step
from derive.evaluator import Sieve
from derive.terms import Span


def shared_wrong_side(step: Step) -> Span | None:
    """A side of a failing step without which the chain would hold, since its two neighbours are equal."""
    chain, sieve = step.chain, Sieve(step.problems[0].hypotheses)
    for middle in (step.position + 1, step.position):
        signs = chain.signs[max(middle - 1, 0) : middle + 1]
        if [sign.name for sign in signs] == ["eq", "eq"]:
            shortcut = replace(
                chain, sides=chain.sides[middle - 1 : middle + 2 : 2], signs=signs[:1], conditions=()
            )
            goals = read_link(shortcut, 0, step.reading.scope, infer=step.role == "prose").goals
            # A sieve that passes the failing link too, as it may if all its sizes are equal, shows nothing.
            if len(goals) == 1 and sieve.passes(goals[0]) and not sieve.passes(step.problems[0].goal):
                return chain.sides[middle].span
    return None
