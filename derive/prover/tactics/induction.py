"""Induction on an integer, with the other integers fixed or general."""

from collections.abc import Iterator

from derive.prover.normal import substitution
from derive.prover.normal.binders import limits
from derive.prover.normal.context import Context
from derive.prover.normal.logic import NONNEGATIVE, Prop, Relation, all_of, for_all, polys_of, relation
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import Atom, Index, Poly, constant, make_atom
from derive.prover.normal.queries import all_atoms, is_sample_space
from derive.prover.tactics.cases import integer_names, least_value
from derive.prover.tactics.subgoals import Reduction, Subgoal, supposing
from derive.prover.tactics.termwise import PICKING_KINDS

COUNTING_KINDS = ("entry", "binomial", "gamma", "pow", "exp", "alternating", "matrix_power")


def counters(context: Context, goal: Prop) -> list[Atom]:
    """The integers that are worth an induction: those that do more than say how many entries there are."""
    atoms = opened_atoms(context, polys_of(goal))
    places = [arg for atom in atoms if atom.kind in COUNTING_KINDS for arg in atom.args]
    for atom in atoms:
        if atom.kind in ("sum", "product"):
            ends = [end for pair in limits(atom) for end in pair]
            sizes = all(name.head and name.head.is_size for end in ends for name in end.atoms)
            bare = any(name.kind == "index" for name in atom.args[-1].atoms)
            if bare or not sizes or any(end.offset and end.atoms for end in ends) or _has_shift(atom):
                places += ends
    names = dict.fromkeys(name for place in places for name in integer_names(place))
    return [n for n in names if not context.loose(n.free) and not is_sample_space(n.poly)]


def _has_shift(binder: Atom) -> bool:
    """Whether an index is used for more than picking entries."""
    for atom in all_atoms(binder.args[-1]):
        places = atom.args[:-1] if atom.bound else atom.args
        direct = [place for place in places if not set(place.atoms).isdisjoint(binder.bound)]
        if direct and (
            atom.kind not in PICKING_KINDS or (atom.kind == "entry" and not all(p.atom for p in direct))
        ):
            return True
    return False


def by_induction(context: Context, goal: Prop, names: list[Atom]) -> Iterator[Reduction]:
    """Climb from the least value to the variable's own, so that the hypotheses stay as they are."""
    for name in names[:2]:
        start = least_value(context, name.poly)
        if start is None:
            continue
        yield _induction(context, goal, name, start)
        if _has_long_recurrence(context):
            yield _induction(context, goal, name, start, bases=2)
        yield from _with_potential(context, goal, name, start)
        others = {
            o: least_value(Context(context.ledger), o.poly) for o in counters(context, goal) if o != name
        }
        general = {
            other: context.index(constant(low), None, _letter(other))
            for other, low in others.items()
            if low is not None
        }
        if general:
            body = substitution.instance(context, goal, {a: i.poly for a, i in general.items()}, wary=True)
            yield _induction(context, for_all(list(general.values()), body), name, start)


def _has_long_recurrence(context: Context) -> bool:
    """Does a fact tie together members of a sequence that are two places apart?"""
    for fact in context.facts:
        atoms = (atom for poly in polys_of(fact.statement) for atom in all_atoms(poly))
        places = [atom.args[0] for atom in atoms if atom.kind == "entry" and atom.args]
        if any(place + 2 in places for place in places if place.atoms):
            return True
    return False


def _with_potential(context: Context, goal: Prop, name: Atom, start: int) -> Iterator[Reduction]:
    """A bound on a sum by its first state often holds with the last state taken off, which telescopes."""
    if not (isinstance(goal, Relation) and goal.signs == NONNEGATIVE):
        return

    def at_the_end(atom: Atom) -> Poly | None:
        if atom.head and atom.kind == "entry" and atom.head.family == 1 and atom.args[0].number is not None:
            return make_atom("entry", name.poly + (atom.args[0] - start), *atom.args[1:], head=atom.head).poly
        return None

    first = substitution.replacing(context, {name: constant(start)}, wary=True)(goal.poly)
    last = substitution.Substitution(context, at_the_end, None, wary=True)(first)
    if last != first:
        rule, subgoals = _induction(context, relation(goal.poly - last, NONNEGATIVE), name, start)
        yield rule, [Subgoal(context, relation(last, NONNEGATIVE), title="the term taken off"), *subgoals]


def _letter(name: Atom) -> str:
    return name.head.symbol.name if name.head else name.letter if isinstance(name, Index) else ""


def _induction(context: Context, goal: Prop, name: Atom, start: int, bases: int = 1) -> Reduction:
    counter = context.index(constant(start), name.poly - bases, _letter(name))
    inside, step = context.with_constants([counter]), counter.poly
    firsts = (
        substitution.instance(context, goal, {name: constant(start + n)}, wary=True) for n in range(bases)
    )
    *before, after = (
        substitution.instance(inside, goal, {name: step + n}, wary=True) for n in range(bases + 1)
    )
    return f"induction on ${_letter(name)}$", [
        *(Subgoal(context, base, title="base case") for base in firsts),
        supposing(inside, "induction hypothesis", all_of(*before), after, "inductive step"),
    ]
