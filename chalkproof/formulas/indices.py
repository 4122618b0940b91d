"""Read indices and limits, and find the range over which an index runs."""

import re
from dataclasses import replace
from fractions import Fraction

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.linear import gap, linear, ordered, shifted
from chalkproof.formulas.shapes import unify
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Node, is_mark, items, parts
from chalkproof.formulas.vocabulary import INDEX_LETTERS
from derive.latex import latex
from derive.terms import NATURALS, ONE, REALS, SCALAR, SIZES, ZERO, Domain, Num, Op, Range, Symbol, Term, Var


def is_index_letter(name: str) -> bool:
    return name.rstrip("'") in INDEX_LETTERS


def index_lists(script: Node, least: int, most: int) -> list[tuple[Node, ...]]:
    """The ways to take a script as so many indices: `ij` is two where two fit, and `12` where two must."""
    listed, factors = items(script), parts(script, "product")
    if is_mark(script, "\\min", "\\max", "*", "\\star") or script.kind == "list" and script.text == "\\mid":
        return []
    ways = [listed]
    if len(factors) > 1 and all(_is_single(factor) for factor in factors):
        ways = [listed, factors] if factors[0].kind == "number" and least < 2 else [factors, listed]
    elif script.kind == "number" and least > 1 and re.fullmatch(r"[0-9]+", script.text):
        ways = [tuple(replace(script, text=digit) for digit in script.text)]
    return [way for way in ways if least <= len(way) <= most]


def _is_single(node: Node) -> bool:
    if node.kind == "script":
        return node.children[1].kind == "empty" and is_mark(node.children[2], "'")
    return node.kind in ("name", "number") or is_mark(node, "\\cdot", "*")


def whole_number(state: State, node: Node, size: bool = False) -> Term:
    """Read what counts something. A name that does so is an integer, and at least 1 if it is a size."""
    term = state.term(node)
    if term.shape != SCALAR:
        raise Unreadable(f"${latex(term)}$ is not a number, so it cannot count", node.span)
    demand_integer(state, term, size)
    return ordered(term) if size and isinstance(term, Op) and term.name == "add" else term


def demand_integer(state: State, term: Term, size: bool) -> None:
    if isinstance(term, Op) and term.name in ("add", "neg"):
        for arg in term.args:
            demand_integer(state, arg, False)
    if not isinstance(term, Var) or term.arguments or term.symbol in state.free.values():
        return
    symbol, domain = term.symbol, term.symbol.domain
    if domain.values or domain.integer and not size or any(e.meaning is symbol for e in state.local.values()):
        return
    if not domain.integer and domain.low == ZERO and domain.high is not None:
        raise Unreadable(f"${symbol.name}$ runs over an interval, so write it as an argument", term.span)
    wanted = integer_domain(domain, size)
    if wanted != domain:
        state.narrow(symbol, wanted)


def integer_domain(domain: Domain, size: bool = False) -> Domain:
    if domain == REALS:
        return SIZES if size else NATURALS
    low = domain.low and _inside(domain.low, domain.low_open, 1)
    high = domain.high and _inside(domain.high, domain.high_open, -1)
    if size and (low is None or isinstance(low, Num) and low.value < 1):
        low = ONE
    return Domain(integer=True, low=low, high=high)


def _inside(end: Term, is_open: bool, step: int) -> Term:
    if isinstance(end, Num) and end.value.denominator > 1:
        return shifted(Num(end.value - end.value % 1), max(step, 0))
    return shifted(end, step * is_open)


def index(state: State, node: Node, extent: Range | None) -> Term:
    """Read an index, and note what it indexes."""
    term = whole_number(state, node)
    if extent:
        form = linear(term)
        offset = form.pop(ONE, Fraction(0))
        if list(form.values()) == [1]:
            state.indexings.setdefault(next(iter(form)), []).append((offset, extent))
        limits = state.limits.get(term.symbol) if isinstance(term, Var) else None
        if (
            limits
            and limits.high
            and limits.low == extent.low
            and extent.high
            and state.is_unknown(extent.high)
        ):
            _adopt(state, extent.high, limits.high)
    return term


def _adopt(state: State, unknown: Term, limit: Term) -> None:
    """A sum from 1 to n over something of unknown size shows that size to be n.

    Reading goes on with the old size, so that one new start serves for all the sums of a formula.
    """
    is_name = isinstance(limit, Var) and not limit.indices and not limit.arguments
    if is_name and isinstance(limit, Var) and limit.symbol not in state.limits:
        demand_integer(state, limit, size=True)
    elif not isinstance(limit, Num):
        return
    if state.is_unknown(limit) or limit == ONE:
        unify(state, [(unknown, limit)])
    elif unknown not in state.plan.solved:
        state.plan.solved[unknown], state.is_stale = limit, True


def range_of(state: State, symbol: Symbol) -> Range | None:
    """The values at which all that the symbol indexes exists. An offset never adds to them."""
    found: Range | None = None
    for offset, extent in state.indexings.get(Var(symbol), ()):
        low = shifted(extent.low, -offset * (offset < 0))
        usable = Range(low, extent.high and shifted(extent.high, -offset * (offset > 0)))
        found = _common(state, symbol, found, usable) if found else usable
    return found


def _common(state: State, symbol: Symbol, first: Range, second: Range) -> Range:
    lows = gap(first.low, second.low)
    highs = gap(first.high, second.high) if first.high and second.high else (1 if second.high else -1)
    if highs is None and first.high and second.high:
        unify(state, [(first.high, second.high)])
    if lows is None or highs is None:
        raise Unreadable(f"${symbol.name}$ indexes things of different ranges, so it needs its limits")
    return Range(first.low if lows > 0 else second.low, first.high if highs < 0 else second.high)


def domain_range(domain: Domain) -> Range:
    return Range(domain.low or ZERO, domain.high)


def range_domain(extent: Range) -> Domain:
    return Domain(integer=True, low=extent.low, high=extent.high)
