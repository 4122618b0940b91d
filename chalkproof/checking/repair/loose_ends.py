"""Names that nothing in an equation could cancel. An edit that leaves one alone is not worth reading."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from chalkproof.checking.repair.edit import Edit
from derive.problem import Problem
from derive.terms import Bind, Op, Span, Term, Var
from derive.walk import children, free_symbols

# The value of these varies with each of their operands, unless another operand is zero.
_FAITHFUL = (
    *("eq", "add", "neg", "mul", "div", "pow", "exp", "log", "sqrt", "gamma"),
    *("dot", "norm", "transpose", "inverse", "trace", "expect"),
)


class LooseEnd(NamedTuple):
    name: str
    span: Span

    def is_touched_by(self, edit: Edit) -> bool:
        """Does the edit change it, copy it, or write its name?"""
        written = (piece for splice in edit.splices for piece in (splice.span, *splice.pieces))
        start, end = self.span
        return any(
            self._is_written_by(piece) if isinstance(piece, str) else piece[0] < end and start < piece[1]
            for piece in written
        )

    def _is_written_by(self, text: str) -> bool:
        """A new subscript turns `g_1` into `g_2`."""
        return self.name in text or self.name.endswith(f"_{text}")


def loose_ends(problem: Problem) -> list[LooseEnd]:
    """The real names of an equation that stand once in it, and in no definition, size or hypothesis."""
    if not isinstance(problem.goal, Op) or problem.goal.name != "eq":
        return []
    leaves = list(_leaves(problem.goal))
    inner = [part for leaf in leaves for part in (children(leaf) if isinstance(leaf, Var) else [leaf])]
    tied = set(free_symbols(*inner, *(fact.statement for fact in problem.hypotheses)))
    names = [leaf for leaf in leaves if isinstance(leaf, Var) and leaf.symbol not in tied]
    counts = Counter(name.symbol for name in names)
    return [
        LooseEnd(name.symbol.name, name.span)
        for name in names
        if counts[name.symbol] == 1
        and name.span
        and not name.symbol.domain.integer
        and not name.symbol.domain.values
    ]


def _leaves(term: Term) -> Iterator[Term]:
    if isinstance(term, Op) and term.name in _FAITHFUL:
        yield from (leaf for operand in term.args for leaf in _leaves(operand))
    elif isinstance(term, Bind) and term.kind in ("sum", "product") and term.where is None:
        yield from _leaves(term.body)
    else:
        yield term
