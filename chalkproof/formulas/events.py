"""Events, as their indicators."""

from dataclasses import replace

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.laws import EVENT
from chalkproof.formulas.relations import is_proposition, proposition
from chalkproof.formulas.shapes import operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    is_mark,
    items,
    parts,
    scripts,
    spelling,
)
from derive import build
from derive.terms import ONE, Term, Var

COMPLEMENTS = ("c", "C", "\\mathrm{c}", "\\mathsf{c}")


def is_event(state: State, node: Node) -> bool:
    entries = (state.declared(part.text) for part in node.walk() if part.kind == "name")
    is_named = any(entry and getattr(entry.meaning, "domain", None) == EVENT for entry in entries)
    return is_named or all(map(is_proposition, items(node)))


def indicator_of(state: State, node: Node) -> Term:
    """1 where the event happens, and else 0. A declared event is its own indicator."""
    base, below, above = scripts(node)
    factors = parts(node, "product")
    marks = {factor.text for factor in factors[1::2] if is_mark(factor, "\\cap", "\\cup")}
    is_joined = len(marks) == 1 and all(part.text in marks for part in factors[1::2])
    if is_joined or len(items(node)) > 1:
        found = [indicator_of(state, part) for part in (factors[::2] if marks else node.children)]
        if "\\cup" not in marks:
            return build.product(found)
        return _opposite(build.product(map(_opposite, found)))
    if spelling(above) in COMPLEMENTS:
        return _opposite(
            indicator_of(state, base if below == EMPTY else replace(node, children=(base, below, EMPTY)))
        )
    if node.kind == "group":
        return indicator_of(state, node.children[0])
    if is_proposition(node):
        return operation(state, "indicator", proposition(state, node))
    event = state.term(node)
    if not (isinstance(event, Var) and event.symbol.random and event.symbol.domain == EVENT):
        raise Unreadable(f"${spelling(node)}$ is not an event", node.span)
    return event


def _opposite(indicator: Term) -> Term:
    return build.sub(ONE, indicator)
