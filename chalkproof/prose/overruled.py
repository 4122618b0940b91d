"""Conventions of the reading that the text overrules, so that not even a proof would count."""

import re

from chalkproof.formulas.increments import INCREMENT
from chalkproof.formulas.inference import plain
from chalkproof.prose import cues
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import letters
from chalkproof.prose.ranges import has_outlying_index, has_wider_sum
from chalkproof.prose.selection import sides
from derive.terms import Derivative, Op, Var
from derive.walk import children, free_symbols, subterms

_DATA = ("x", "y", "z")
_LOSSES = re.compile(r"[LJ]|\\ell|\\mathcal\{L\}|\\operatorname\{(?:[Ll]oss|[Cc]ost|RSS|SSE|MSE|NLL)\}")


def overruled_convention(step: ProseStep) -> str:
    """The reason why the step stays unchecked, or nothing."""
    has_mean = any(isinstance(term, Op) and term.name == "expect" for term in subterms(*step.reading.goals))
    if has_mean and "E" in letters(*sides(step)) and cues.ENERGY.search(step.words_around):
        return "its `E` may be an energy, and not a mean"
    has_increment = any(key.startswith(INCREMENT) for key in step.reading.uses)
    if has_increment and cues.STOCHASTIC_CALCULUS.search(step.words_around):
        return "the differentials of stochastic calculus are not read"
    if _has_constant_loss(step):
        return "nothing says how its loss depends on the variable"
    if _chains_members(step):
        return "nothing says how the members of its family depend on each other"
    if _has_constant_normaliser(step):
        return "nothing says how its normaliser depends on the variable"
    if has_outlying_index(step):
        return "its index may lie outside the range of the sum"
    return "its sum with no limits may run over other terms" if has_wider_sum(step) else ""


def _has_constant_loss(step: ProseStep) -> bool:
    """Is a loss with no formula a term under a derivative, where it would count as a constant?"""
    bodies = (term.body for term in subterms(*step.reading.goals) if isinstance(term, Derivative))
    terms = (
        term for body in bodies if isinstance(body, Op) and body.name == "add" for term in children(body)
    )
    bare = (
        term.symbol for term in terms if isinstance(term, Var) and not term.arguments and not term.indices
    )
    return any(_LOSSES.fullmatch(symbol.name) and symbol in step.guessed for symbol in bare)


def _chains_members(step: ProseStep) -> bool:
    """Has it the chain rule through `x_1, x_2, ...`, which would count as independent?"""
    derivatives = (term for term in subterms(*step.reading.goals) if isinstance(term, Derivative))
    own = [
        term
        for term in derivatives
        if isinstance(term.body, Var) and term.body.symbol is term.variable.symbol
    ]
    return len({term.variable for term in own if term.body != term.variable}) > 1


def _has_constant_normaliser(step: ProseStep) -> bool:
    """A normaliser is free of the variable of its density, but varies with the parameters."""
    named = {old.key for old in step.knowledge.items if old.word == "normaliser"}
    derivatives = (term for term in subterms(*step.reading.goals) if named and isinstance(term, Derivative))
    return any(
        symbol.name in named and not symbol.arguments
        for term in derivatives
        if plain(term.variable.symbol.name) not in _DATA
        for symbol in free_symbols(term.body)
        if symbol is not term.variable.symbol
    )
