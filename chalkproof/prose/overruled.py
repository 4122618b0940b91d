"""Conventions of the reading that the text overrules, so that not even a proof would count."""

import re

from chalkproof.formulas.increments import INCREMENT
from chalkproof.formulas.syntax import spelling
from chalkproof.prose import cues
from chalkproof.prose.forms import sum_limits
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import free_indices, letters
from chalkproof.prose.selection import sides
from derive.terms import Derivative, Op, Var
from derive.walk import children, subterms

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
    return "its index may lie outside the range of the sum" if _has_outlying_index(step) else ""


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


def _has_outlying_index(step: ProseStep) -> bool:
    """Does its sentence put a free index past the end of a sum, or at 0 before the start of one?"""
    sums = sum_limits(*sides(step))
    said = [
        old.math.text
        for old in step.knowledge.items
        if sums and step.is_in_sentence(old) and old.math is not step.math
    ]
    indices = set().union(*map(free_indices, sides(step))) if said else ()
    ends = [re.escape(spelling(above)) for _, above in sums if above.kind == "name"]
    from_zero = [r"(?:=|\\geq?|\\in *\\\{) *0"] * all(spelling(below).endswith("eq 1") for below, _ in sums)
    outside = "|".join([*from_zero, *(rf"> *{end}" for end in ends)])
    return bool(outside) and any(
        re.match(rf" *{re.escape(index)} *(?:{outside})", text) for index in indices for text in said
    )
