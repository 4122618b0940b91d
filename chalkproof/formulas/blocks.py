"""Vectors and matrices that are put together from blocks."""

from collections.abc import Sequence
from functools import reduce

from chalkproof.formulas.errors import Clash, Unreadable
from chalkproof.formulas.linear import ordered
from chalkproof.formulas.shapes import fitted, fresh_indices
from chalkproof.formulas.state import State
from derive import build
from derive.terms import ONE, SCALAR, ZERO, Shape, Span, Tabulate, Term, Var


def assembled(state: State, rows: Sequence[Sequence[Term]], span: Span) -> Term:
    """The sum of the blocks, each moved to its place by matrices of zeros and ones."""
    if any(len(row) != len(rows[0]) for row in rows):
        raise Unreadable("the rows of the matrix differ in length", span)
    if all(block.shape == SCALAR for row in rows for block in row):
        return build.matrix([list(row) for row in rows], span)
    heights = [_extent(state, row, 0) for row in rows]
    widths = [_extent(state, column, 1) for column in zip(*rows, strict=True)]
    placed = []
    for r, row in enumerate(rows):
        for c, block in enumerate(row):
            try:
                block = fitted(state, block, Shape(heights[r], widths[c]), span, "a block matrix")
            except Clash:
                raise Unreadable("the blocks of the matrix do not fit together", span) from None
            left = [_placing(heights, r)] if heights[1:] else []
            right = [build.op("transpose", _placing(widths, c))] if widths[1:] else []
            placed.append(reduce(lambda a, b: build.op("mul", a, b), [*left, block, *right]))
    return build.op("add", *placed, span=span) if placed[1:] else placed[0]


def _extent(state: State, blocks: Sequence[Term], axis: int) -> Term:
    """The height of a row of blocks, or the width of a column. A plain 0 or `I` takes that of the others."""
    sizes = [block.shape[axis] for block in blocks if block != ZERO]
    return min(sizes, key=state.is_unknown, default=ONE)


def _placing(sizes: list[Term], position: int) -> Term:
    """The columns of the identity matrix that belong to one block."""
    row, column = fresh_indices()
    target = ordered(build.op("add", ZERO, Var(column), *sizes[:position]))
    body = build.op("indicator", build.op("eq", Var(row), target))
    return Tabulate(row, column, body, Shape(ordered(build.op("add", *sizes)), sizes[position]))
