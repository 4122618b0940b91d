"""Formulas that the program itself states, in `x`, `y` and `z`."""

from dataclasses import replace
from functools import lru_cache

from chalkproof.formulas.parser import parse
from chalkproof.formulas.relations import is_proposition, proposition
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.state import Plan, Reader, Revised, State
from derive.terms import Definition, Shape, Symbol, Term
from derive.unfold import unfold
from derive.walk import map_children


@lru_cache(maxsize=256)
def definition(read: Reader, name: str, formula: str, shapes: tuple[Shape, ...]) -> Definition:
    """Cached, so that each use of a function in a run is a use of the same definition."""
    parameters = {letter: Symbol(letter, shape) for letter, shape in zip("xyz", shapes, strict=False)}
    node = parse(formula)
    plan = Plan(Scope(), (node,))
    while True:
        state = State(plan, read)
        try:
            with state.binding(parameters):
                body = proposition(state, node) if is_proposition(node) else state.term(node)
        except Revised:  # use has shown the size of an identity matrix
            continue
        return Definition(name, body, (), tuple(parameters.values()))


def stated(state: State, formula: str, *values: Term) -> Term:
    """The formula with these values for its letters. A random value is put in whole."""
    model = definition(state.read, "", formula, tuple(value.shape for value in values))
    return _without_spans(unfold(model.body, dict(zip(model.parameters, values, strict=True))), values)


def _without_spans(term: Term, kept: tuple[Term, ...]) -> Term:
    """The spans of a template are no places in the author's formula."""
    if any(term is value for value in kept):
        return term
    return replace(map_children(term, lambda part: _without_spans(part, kept)), span=None)
