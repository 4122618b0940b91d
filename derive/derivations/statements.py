"""Decide a statement that is written in SymPy."""

from dataclasses import replace

import sympy as sp

from derive.decide import decide
from derive.derivations.result import DerivationError
from derive.derivations.worksheet import Assumptions, Worksheet, explained, expression
from derive.outcome import Outcome


@explained
def prove(statement: sp.Basic, assume: Assumptions = (), induction: sp.Symbol | None = None) -> Outcome:
    """The verdict on an equation or inequality, for all real values of its symbols and for all sizes."""
    statement = expression(statement)
    if not isinstance(statement, sp.logic.boolalg.Boolean) or isinstance(statement, sp.Expr):
        raise DerivationError(f"expected a statement such as Eq(a, b) or a <= b, not {statement}")
    if isinstance(statement, sp.logic.boolalg.BooleanAtom):
        raise DerivationError(
            f"this is already {statement}: write Eq(a, b, evaluate=False), as `==` compares two formulas' "
            "spelling, and SymPy decides some relations as it builds them"
        )
    sheet = Worksheet("Proof", statement, assume=assume)
    hint = None if induction is None else sheet.variable(induction).symbol
    return decide(replace(sheet.problem(statement), induction=hint))
