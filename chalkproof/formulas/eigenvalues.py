r"""`\lambda_{\max}(A)` and `\lambda_{\min}(A)`. Free prose has them as unknown functions."""

from dataclasses import replace

from chalkproof.formulas.calls import Factors
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.scripts import raised, rewrapped
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import Node, core, is_group, scripts, spelling
from derive.analysis.spectra import Kind, eigenvalue, is_plainly_symmetric
from derive.terms import SCALAR, Term
from derive.unfold import CannotSubstitute, unfold

KINDS: dict[str, Kind] = {"\\max": "max", "\\min": "min", "m a x": "max", "m i n": "min"}


def extreme_eigenvalue(state: State, head: Node, rest: Factors) -> tuple[Term, Factors] | None:
    base, below, above = scripts(head)
    if state.plan.infer or base.text != "\\lambda" or not rest or not is_group(core(rest[0]), "()"):
        return None
    if (kind := KINDS.get(spelling(below))) is None:
        return None
    matrix, span = state.term(core(rest[0]).children[0]), (head.span[0], core(rest[0]).span[1])
    if matrix.shape == SCALAR:
        return None  # It is a number with that name, before a bracket.
    try:
        is_symmetric = is_plainly_symmetric(unfold(matrix))
    except CannotSubstitute:
        is_symmetric = False
    if not is_symmetric:
        raise Unreadable("an eigenvalue is read only of a matrix that is declared or plainly symmetric", span)
    value = raised(state, replace(eigenvalue(kind, matrix), span=span), above, span)
    return rewrapped(state, value, rest[0]), rest[1:]
