"""What a SymPy name stands for, as far as its assumptions and its uses tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import sympy as sp

from derive.symbolic.vectors import MatrixSum
from derive.symbolic.vocabulary import Untranslatable
from derive.terms import NATURALS, REALS, SIZES, ZERO, Domain

Ends = tuple[sp.Expr, ...] | None


class Usage:
    def __init__(self, context: Sequence[sp.Basic]) -> None:
        self._ranges: dict[tuple[sp.Basic, int], set[Ends]] = {}
        for expression in context:
            for position, ends in _index_ranges(expression, {}):
                self._ranges.setdefault(position, set()).add(ends)
        nodes = [node for expression in context for node in sp.preorder_traversal(expression)]
        counted = [end for node in nodes if isinstance(node, sp.Indexed) for end in node.indices]
        counted += [n for node in nodes if isinstance(node, sp.binomial | sp.factorial) for n in node.args]
        sums = [node for node in nodes if isinstance(node, sp.Sum | sp.Product | MatrixSum)]
        counted += [end for node in sums for limits in node.limits for end in limits]
        sizes = [size for node in nodes if isinstance(node, sp.MatrixExpr) for size in node.shape]
        self._implied = {symbol: NATURALS for part in counted for symbol in part.free_symbols}
        self._implied |= {size: SIZES for size in sizes if isinstance(size, sp.Symbol)}

    def ranges(self, use: sp.Basic) -> list[Ends]:
        """For each index of a family, the limits that all sums over it share."""
        positions = range(use.rank) if isinstance(use, sp.Indexed) else ()
        found = (self._ranges.get((use.base, position), {None}) for position in positions)
        return [next(iter(limits)) if len(limits) == 1 else None for limits in found]

    def domain(self, use: sp.Expr) -> Domain:
        domain, implied = _domain(use), self._implied.get(use)
        return implied if implied and (implied is SIZES or domain == REALS) else domain


def latex_name(head: sp.Basic) -> str:
    return _typeset(head.name)


@lru_cache(maxsize=1024)
def _typeset(name: str) -> str:
    return name if "\\" in name else re.sub(r"([_^])\{(\w)\}", r"\1\2", sp.latex(sp.Symbol(name)))


def _domain(symbol: sp.Expr) -> Domain:
    if symbol.is_real is False and symbol.is_commutative:
        raise Untranslatable(f"{symbol} is not real")
    domain = Domain(integer=bool(symbol.is_integer))
    if symbol.is_positive and symbol.is_integer:
        return SIZES
    if symbol.is_nonnegative:
        domain = replace(domain, low=ZERO, low_open=bool(symbol.is_positive))
    if symbol.is_nonpositive:
        domain = replace(domain, high=ZERO, high_open=bool(symbol.is_negative))
    return domain


def _index_ranges(
    node: sp.Basic, bound: dict[sp.Symbol, Ends]
) -> Iterator[tuple[tuple[sp.Basic, int], Ends]]:
    """For each use of a family, the limits of the sum that runs over each of its indices, if one does."""
    if isinstance(node, sp.Sum | sp.Product | MatrixSum):
        for index, *ends in reversed(node.limits):
            bound = bound | {index: None if sp.Tuple(*ends).has(sp.oo, *bound) else tuple(ends) or None}
    if isinstance(node, sp.Indexed):
        yield from (((node.base, position), bound.get(index)) for position, index in enumerate(node.indices))
    for part in node.args:
        yield from _index_ranges(part, bound)
