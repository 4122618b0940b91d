"""Solve recurrences in two indices of the kind that builds Pascal's triangle."""

from typing import NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from derive.derivations.result import Derivation, DerivationError
from derive.derivations.worksheet import Assumptions, Worksheet, explained, expression, expressions
from derive.symbolic.expansion import fresh_indices

MOST_DIFFERENCES = 8
EXPECTED = "expected Eq(C(P + 1, N), a * C(P, N) + b * C(P, N - 1)), with C(P0, N) and C(P, N0) as base cases"


class Triangle(NamedTuple):
    """C(p + 1, n) = stay C(p, n) + move C(p, n - 1), from C(top, n) = row and C(p, left) = column."""

    p: sp.Symbol
    n: sp.Symbol
    stay: sp.Expr
    move: sp.Expr
    top: sp.Expr
    row: sp.Expr
    left: sp.Expr
    column: sp.Expr


@explained
def solve_pascal(recurrence: sp.Eq, base_cases: list[sp.Eq], assume: Assumptions = ()) -> Derivation:
    """C(P, N) in closed form, from C(P + 1, N) = a C(P, N) + b C(P, N - 1), a first row and a first column.

    Where the two base cases meet, the column holds.
    """
    recurrence, *cases = _as_calls(expression(recurrence), expressions(base_cases))
    symbols, triangle = _read(recurrence, cases)
    p, n, stay, move, top, row, left, column = triangle
    sheet = Worksheet("Solve the recurrence", recurrence, *cases, assume=assume)

    def name(*arguments: sp.Expr) -> str:
        return sheet.latex(recurrence.lhs.func(*arguments))

    sheet.write("the recurrence", sheet.latex(recurrence))
    closed, lowest = _count_paths(triangle)
    sheet.write("sum over the paths back to the base cases", f"{name(p, n)} = {sheet.latex(closed)}")

    def at(row_index: sp.Expr, column_index: sp.Expr) -> sp.Expr:
        if lowest > left and column_index == left:
            return column.subs(p, row_index)
        return closed.xreplace({p: row_index, n: column_index})

    sheet.confirm("it meets the first row", sheet.relation("eq", at(top, n), row), [n >= left + 1])
    if lowest == left:
        sheet.confirm("it meets the first column", sheet.relation("eq", at(p, left), column), [p >= top])
    for index, given in [*[(lowest, [])] * int(lowest - left), (n, [n >= lowest + 1])]:
        step = sheet.relation("eq", at(p + 1, index), stay * at(p, index) + move * at(p, index - 1))
        sheet.confirm("it obeys the recurrence, by Pascal's rule", step, [p >= top, *given])
    result = closed.xreplace(dict(zip((p, n), symbols, strict=True)))
    sheet.require(symbols[0] >= top)
    sheet.require(symbols[1] >= lowest)
    sheet.write(f"by induction on ${sheet.latex(p)}$", f"{name(*symbols)} = {sheet.latex(result)}")
    return sheet.finish(result)


def _as_calls(recurrence: sp.Basic, cases: list[sp.Basic]) -> sp.Tuple:
    """The equations, with `C[P, N]` written as `C(P, N)`."""
    equations = sp.Tuple(recurrence, *cases)
    if not (isinstance(recurrence, sp.Eq) and isinstance(recurrence.lhs, sp.Indexed)):
        return equations
    table = recurrence.lhs.base
    entries = (entry for entry in equations.atoms(sp.Indexed) if entry.base == table)
    return equations.xreplace({entry: sp.Function(table.name)(*entry.indices) for entry in entries})


def _read(recurrence: sp.Eq, cases: list[sp.Eq]) -> tuple[tuple[sp.Symbol, sp.Symbol], Triangle]:
    sides = [eq.lhs if isinstance(eq, sp.Eq) else None for eq in (recurrence, *cases)]
    is_table = all(isinstance(side, AppliedUndef) and len(side.args) == 2 for side in sides)
    if len(cases) != 2 or not is_table or any(case.lhs.func != recurrence.lhs.func for case in cases):
        raise DerivationError(EXPECTED)
    function, positions = recurrence.lhs.func, recurrence.lhs.args
    if [len(position.free_symbols) for position in positions] != [1, 1]:
        raise DerivationError(EXPECTED)
    first, second = (min(position.free_symbols) for position in positions)
    # The caller's symbols may not reach down to the base cases.
    p, n = (sp.Symbol(symbol.name, integer=True) for symbol in (first, second))
    rule = recurrence.rhs.xreplace({first: p + 1 - positions[0] + first, second: n - positions[1] + second})
    stay, move = (sp.expand(rule).coeff(function(p, index)) for index in (n, n - 1))
    linear = sp.expand(rule - stay * function(p, n) - move * function(p, n - 1)) == 0
    rows, columns = ([eq for eq in cases if eq.lhs.args[axis].is_Integer] for axis in (0, 1))
    if not linear or sp.Tuple(stay, move).has(p, n) or len(rows) != 1 or len(columns) != 1:
        raise DerivationError(EXPECTED)
    (top, across), (down, left) = rows[0].lhs.args, columns[0].lhs.args
    if not (across.is_Symbol and down.is_Symbol):
        raise DerivationError(EXPECTED)
    row, column = rows[0].rhs.xreplace({across: n}), columns[0].rhs.xreplace({down: p})
    return (first, second), Triangle(p, n, stay, move, top, row, left, column)


def _count_paths(triangle: Triangle) -> tuple[sp.Expr, sp.Expr]:
    """The solution, and the lowest n for which it holds. A path goes up at each step, and may go left."""
    p, n, stay, move, top, row, left, column = triangle
    height, width = p - top, n - left
    i = next(fresh_indices(*triangle))

    def paths(ups: sp.Expr, lefts: sp.Expr) -> sp.Expr:
        return sp.binomial(ups, lefts) * stay ** (ups - lefts) * move**lefts

    def summed(summand: sp.Expr, count: sp.Expr) -> sp.Expr:
        outside, inside = summand.as_independent(i, as_Add=False)
        return outside * sp.Sum(inside, (i, 0, count - 1)) if outside != 0 else sp.S.Zero

    from_row = summed(paths(height, i) * row.subs(n, n - i), width)
    # A column whose differences die out acts as a few more entries of the first row, to its left.
    from_column, difference = sp.S.Zero, column
    for order in range(MOST_DIFFERENCES):
        if difference == 0:
            return from_row + from_column, left
        from_column += paths(height, width + order) / move**order * difference.subs(p, top)
        difference = sp.expand(difference.subs(p, p + 1) - stay * difference)
    from_column = summed(move * paths(height - 1 - i, width - 1) * column.subs(p, top + i), height)
    return from_row + from_column, left + 1
