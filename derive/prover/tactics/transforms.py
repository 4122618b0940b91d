"""Carry a goal over to an equivalent or stronger one by a map: exp, a quadratic form, a matrix."""

from collections.abc import Iterator
from functools import partial

from derive.build import num
from derive.prover.normal import matrices, powers, sums
from derive.prover.normal.context import Context
from derive.prover.normal.factoring import denominator, scaled
from derive.prover.normal.logic import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Quantified,
    Relation,
    for_all,
    polys_of,
    relation,
)
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import ONE, Poly, make_atom
from derive.prover.normal.queries import linear_in
from derive.prover.raising import Raising
from derive.prover.tactics.subgoals import Reduction, Subgoal, supposing
from derive.terms import Shape, Symbol


def by_exponentiating(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Compare the arguments of logarithms, over a common denominator."""
    if any(
        atom.kind == "log" and atom.height and ((atom, 1),) in goal.poly.terms for atom in goal.poly.atoms
    ):
        excess = powers.exp(context, goal.poly) - 1
        below = {atom: n for atom, n in denominator(excess).items() if context.has(atom.poly, POSITIVE)}
        yield "exp is increasing", [Subgoal(context, relation(scaled(excess, below), goal.signs))]


def by_quadratic_form(context: Context, goal: Relation) -> Iterator[Reduction]:
    """A matrix is definite if v'Mv is positive for a new v, and then its determinant is positive."""
    atom = next((atom for atom in goal.poly.atoms if atom.kind in ("curvature", "det")), None)
    parts = linear_in(goal.poly, atom) if atom and goal.signs & POSITIVE else None
    if atom is None or parts is None or parts[1].terms or not context.has(parts[0], POSITIVE):
        return
    matrix = matrices.untabled(context, atom.args[0])
    head = context.head(Symbol("v", Shape(Raising(()).poly(matrix.rows), num(1))))
    form, length = matrices.quadratic_form(
        context, matrix, lambda i: make_atom("entry", i, ONE, head=head).poly
    )
    signs = NONNEGATIVE if goal.signs == NONNEGATIVE else POSITIVE
    yield (
        "quadratic form",
        [supposing(context, "any vector but 0", relation(length, POSITIVE), relation(form, signs))],
    )


def _invertible_matrices(context: Context, goal: Poly) -> list[Poly]:
    """Those that the goal or a fact mentions, and inverses that only the facts do."""
    polys = [goal, *(poly for fact in context.facts for poly in polys_of(fact.statement))]
    wholes: dict[Poly, None] = {}
    for atom in opened_atoms(context, polys):
        if atom.kind in ("det", "inverse", "symmetric_inverse", "curvature"):
            wholes[atom.args[0]] = None
            if (
                "inverse" in atom.kind
                and atom.args[0].key not in goal.key
                and not context.loose(atom.args[0].free)
            ):
                size = matrices.untabled(context, atom.args[0]).rows
                inverse = matrices.Matrix(size, size, partial(matrices.inverse, context, atom.args[0]))
                wholes[matrices.table(context, inverse)] = None
        elif (
            atom.kind == "entry"
            and atom.head
            and atom.head.invertible
            and atom.head.size
            and not (atom.head.family or atom.head.diagonal)
        ):
            wholes[matrices.table(context, matrices.declared_matrix(atom.head))] = None
    usable = (
        w
        for w in wholes
        if w.height and not context.loose(w.free) and context.has(matrices.det(context, w), NONZERO)
    )
    return list(usable)


def by_invertible_factor(context: Context, goal: Quantified) -> Iterator[Reduction]:
    """A vector is 0 if an invertible matrix takes it to 0."""
    body = goal.body
    if not (isinstance(body, Relation) and body.signs == NIL):
        return
    for whole in _invertible_matrices(context, body.poly)[:3]:
        matrix = matrices.untabled(context, whole)
        for index in goal.indices:
            others = [other for other in goal.indices if other != index]
            if (index.low, index.high) == (ONE, matrix.rows) and all(
                index not in context.loose(o.free) for o in others
            ):
                row = context.index(ONE, matrix.rows)
                for entry in dict.fromkeys(
                    (matrix.at(row.poly, index.poly), matrix.at(index.poly, row.poly))
                ):
                    image = relation(sums.summed(context, [index], entry * body.poly), NIL)
                    yield (
                        "multiply by an invertible matrix",
                        [Subgoal(context, for_all([*others, row], image))],
                    )
