"""Split a goal on a condition that would let it simplify."""

from collections.abc import Iterator

from derive.prover.normal.binders import limits
from derive.prover.normal.context import Context
from derive.prover.normal.logic import NIL, NONNEGATIVE, POSITIVE, Prop, Relation, free_in, negation, relation
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import ONE, Atom, Index, Poly
from derive.prover.normal.queries import is_integer
from derive.prover.tactics.subgoals import Reduction, supposing


def least_value(context: Context, value: Poly) -> int | None:
    return next((bound for bound in range(4, -2, -1) if context.has(value - bound, NONNEGATIVE)), None)


def integer_names(poly: Poly) -> list[Atom]:
    plain = (a for a in poly.atoms if isinstance(a, Index) or (a.kind == "entry" and set(a.args) == {ONE}))
    return [atom for atom in plain if is_integer(atom.poly)]


def _questions(context: Context, goal: Relation) -> Iterator[Prop]:
    """Conditions on which the goal would simplify, the most promising first."""
    atoms = opened_atoms(context, [goal.poly])
    nested = {inner for atom in atoms for inner in opened_atoms(context, atom.args if not atom.bound else ())}
    for atom in atoms:
        if atom.kind == "zero":
            yield relation(atom.args[0], NIL)
        elif atom.kind == "positive" or (
            atom.kind == "abs" and (atom in nested or any(a.bound for a in atoms))
        ):
            yield relation(atom.args[0], POSITIVE)
        elif atom.kind == "pow":
            yield relation(atom.args[0], NIL)
            yield relation(atom.args[0], POSITIVE)
        elif atom.kind == "entry" and atom.head and atom in nested:
            yield from (relation(atom.poly - value, NIL) for value in atom.head.values)
    for atom in atoms:
        if atom.kind in ("sum", "product", "min"):
            slack = [high - low for low, high in limits(atom)]
        elif atom.kind == "binomial":
            slack = [atom.args[0] - 1, atom.args[1], atom.args[0] - atom.args[1]]
        elif atom.kind == "entry" and atom.head and atom.head.family:
            slack = [place - place.offset - 1 for place in atom.args[: atom.head.family]]
        else:
            continue
        for poly in (poly for poly in slack if not context.has(poly, NONNEGATIVE)):
            names = integer_names(poly)
            least = least_value(context, names[0].poly) if len(poly.atoms) == len(names) == 1 else None
            yield relation(poly, NONNEGATIVE) if least is None else relation(names[0].poly - least, NIL)


def by_cases(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Splitting loses nothing, so only the first open question is tried."""
    for question in _questions(context, goal):
        sides = (question, negation(question))
        if not context.loose(free_in(question)) and not any(map(context.holds, sides)):
            yield "by cases", [supposing(context, "case", side, goal) for side in sides]
            return
