"""Steps whose form shows that they put in a special value, whatever words the text has for it."""

import re

from chalkproof.formulas.syntax import Node
from chalkproof.prose.cues import grounds
from chalkproof.prose.forms import (
    has_antiderivative,
    has_derivative,
    is_bracketed_sum,
    is_erasure,
    written_parts,
)
from chalkproof.prose.kinds import ANY, Kinds
from chalkproof.prose.model import ProseStep
from chalkproof.prose.selection import sides
from derive.latex import latex
from derive.terms import Term, Var
from derive.walk import children, free_symbols, subterms

CASE_REACH = 250  # characters
_TOTALS = ("\\sum", "\\operatorname{tr}", "\\operatorname{Tr}", "\\operatorname{trace}")
_LOST_TERMS = frozenset({"dropped", "extra", "cross"})
_LOST_PARTS = _LOST_TERMS | {"factor", "scale", "brackets", "transpose", "absolute", "limit"}


def left_by_form(step: ProseStep) -> Kinds:
    """The kinds of edit that would not merely undo a value of 0, 1 or `I`."""
    left, right = sides(step)
    if step.left.chains or has_derivative(left) and not has_derivative(right):
        return ANY
    before, after = written_parts(left), written_parts(right)
    vanishing, is_erased = _vanishing_names(step), is_erasure(left, right)
    if vanishing or is_erased:
        totals = [sum(token in _TOTALS for token in tokens) for tokens in (before, after)]
        undone = {
            *_LOST_PARTS,
            *["count"] * (is_erased and totals[0] == totals[1]),
            *["exponent"] * bool(grounds.UNIT_SIZE.search(step.words_around)),
            *["constant"] * bool(is_erased and grounds.CENTRING.search(step.words_around)),
        }
        # A number that is 1 is left out everywhere, so one that stays somewhere was lost.
        is_lost = vanishing <= _just_left_open(step) or not is_erased and _is_general(step)
        return (ANY - undone) | ({"scale"} if is_lost else set())
    if any(side.tree and has_antiderivative(side.tree) for side in step.chain.sides[: step.position]):
        return ANY - _LOST_TERMS  # a constant of integration
    # One term for a bracket is the leading one, or the only one that is left.
    is_opened = _bracketed_sums(left) > _bracketed_sums(right) and any(
        node.kind == "sum" for node in right.walk()
    )
    is_expansion = len(after) > len(before) or is_opened
    return ANY if is_expansion else ANY - _LOST_TERMS


def _bracketed_sums(side: Node) -> int:
    return sum(map(is_bracketed_sum, side.walk()))


def _just_left_open(step: ProseStep) -> set[str]:
    """Who has just declared a name, or writes a step size or a discount, does not mean it to be 1."""
    near = (old for old in step.knowledge.items if step.passage.paragraph - old.passage.paragraph < 2)
    return {old.key for old in near if old.kind in ("bound", "type") or old.word == "constant"} | {
        "\\eta",
        "\\gamma",
    }


def _is_general(step: ProseStep) -> bool:
    """Who puts in a value while rewriting has some word for it."""
    passage = step.passage
    words = f"{passage.earlier[-CASE_REACH:]} {passage.after} {step.annotations}"
    return bool(re.search("[a-z]{4}", words)) and not grounds.SPECIAL_CASE.search(words) and not step.follows


def _vanishing_names(step: ProseStep) -> set[str]:
    left, *others = map(_values, children(step.reading.goals[0]))
    return left.difference(*others)


def _values(side: Term) -> set[str]:
    """Its names, with each member of a family that no sum runs over as a name of its own."""
    free = set(free_symbols(side))
    uses = [term for term in subterms(side) if isinstance(term, Var) and term.symbol in free]
    members = (use for use in uses if use.indices and free.issuperset(free_symbols(*use.indices)))
    return {use.symbol.name for use in uses} | {latex(Var(use.symbol, use.indices)) for use in members}
