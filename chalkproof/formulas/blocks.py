"""Vectors and matrices that are put together from blocks."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from math import prod

from chalkproof.formulas import doubts
from chalkproof.formulas.errors import Clash, Unreadable
from chalkproof.formulas.linear import ordered
from chalkproof.formulas.shapes import entry_of, fitted, fresh_indices, promote
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import is_mark
from derive import build
from derive.terms import ONE, SCALAR, ZERO, Num, Op, Shape, Span, Tabulate, Term, Var
from derive.walk import children


def assembled(state: State, rows: Sequence[Sequence[Term]], span: Span) -> Term:
    """The sum of the blocks, each moved to its place by matrices of zeros and ones."""
    if any(len(row) != len(rows[0]) for row in rows):
        raise Unreadable("the rows of the matrix differ in length", span)
    if all(block.shape == SCALAR for row in rows for block in row):
        return build.matrix([list(row) for row in rows], span)
    heights, widths = _extents(state, rows, 0, span), _extents(state, list(zip(*rows, strict=True)), 1, span)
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


def _extents(state: State, lines: Sequence[Sequence[Term]], axis: int, span: Span) -> list[Term]:
    """The heights of the rows of blocks, or the widths of columns. A 0 or `I` takes that of the others."""
    sizes = [[block.shape[axis] for block in line if block != ZERO] for line in lines]
    found = [min(line, key=state.is_unknown, default=None) for line in sizes]
    if None not in found or not state.choose(
        span, doubts.ONE_LINE_OF_ZEROS, "a block of zeros", fallback=True
    ):
        return [size or ONE for size in found]
    return [size or next(filter(None, found), ONE) for size in found]


def _placing(sizes: list[Term], position: int) -> Term:
    """The columns of the identity matrix that belong to one block."""
    row, column = fresh_indices()
    target = ordered(build.op("add", ZERO, Var(column), *sizes[:position]))
    body = build.op("indicator", build.op("eq", Var(row), target))
    return Tabulate(row, column, body, Shape(ordered(build.op("add", *sizes)), sizes[position]))


def tensor_product(state: State, left: Term, right: Term, span: Span) -> Term:
    """The Kronecker product. Of just two vectors it is the outer product, if the shapes allow."""
    for factor in (left, right):
        if factor.shape == SCALAR:
            promote(state, factor)
    is_triple = any(
        sum(is_mark(child, "\\otimes") for child in node.children) > 1 for node in state.plan.nodes
    )
    are_vectors = left.shape.columns == right.shape.columns == ONE
    if are_vectors and not is_triple and not state.choose(span, "an outer product", "a long vector", True):
        state.doubts.append(doubts.OUTER_PRODUCT)
        return build.op("mul", left, build.op("transpose", right), span=span)
    row, column = fresh_indices()
    blocks, places = zip(
        *(_place(Var(index), size) for index, size in zip((row, column), right.shape, strict=True)),
        strict=True,
    )
    body = build.op("mul", entry_of(left, *blocks), entry_of(right, *places))
    return Tabulate(row, column, body, Shape(*map(_times, left.shape, right.shape)), span=span)


def _place(index: Term, size: Term) -> tuple[Term, Term]:
    """In which block of this size an index lies, and where in it."""
    before = build.op("floor", build.op("div", build.sub(index, ONE), size))
    return build.op("add", before, ONE), build.sub(index, build.op("mul", before, size))


def _times(*sizes: Term) -> Term:
    """One term for a product of sizes, in whichever order they come."""
    factors = [factor for size in sizes for factor in _factors(size)]
    number = Num(prod((factor.value for factor in factors if isinstance(factor, Num)), start=Fraction(1)))
    named = sorted((factor for factor in factors if not isinstance(factor, Num)), key=repr)
    return reduce(partial(build.op, "mul"), named if named and number == ONE else [number, *named])


def _factors(size: Term) -> list[Term]:
    is_product = isinstance(size, Op) and size.name == "mul"
    return [factor for arg in children(size) for factor in _factors(arg)] if is_product else [size]
