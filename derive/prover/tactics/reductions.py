"""Ways to trade a goal for others. Each yields alternatives, and all subgoals of one have to be proved."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from derive.build import num
from derive.prover.normal import matrices, powers, substitution, sums
from derive.prover.normal.binders import Limits, limits, range_of, rename
from derive.prover.normal.context import Context
from derive.prover.normal.factoring import denominator, scaled
from derive.prover.normal.logic import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Prop,
    Quantified,
    Relation,
    Step,
    for_all,
    free_in,
    negation,
    polys_of,
    relation,
)
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import (
    ONE,
    Atom,
    Index,
    Monomial,
    Poly,
    add,
    all_atoms,
    constant,
    is_integer,
    make_atom,
)
from derive.prover.raising import Raising
from derive.terms import Shape, Symbol


@dataclass(frozen=True, slots=True)
class Subgoal:
    context: Context
    goal: Prop
    assumed: Step | None = None


COUNTING_KINDS = ("entry", "binomial", "gamma", "pow", "exp", "alternating", "matrix_power")
POLYNOMIAL_KINDS = ("entry", "index", "sum", "weight", "call", "slot", "table")
Reduction = tuple[str, list[Subgoal]]


def _supposing(context: Context, rule: str, assumption: Prop, goal: Prop) -> Subgoal:
    step = Step(rule, assumption)
    return Subgoal(context.assuming(step), goal, step)


def termwise(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Gather the sums over one range into a single sum, and compare its typical term."""
    if goal.signs == NIL and not _has_functions(goal.poly) and not _speaks_of(context, goal.poly):
        return  # the normal form has said all that there is to say
    ranges = dict.fromkeys(ends for atom in goal.poly.atoms if atom.kind == "sum" for ends in limits(atom))
    for ends in list(ranges)[:3] if goal.signs != NONZERO else ():
        index = context.index(*ends)
        bodies, rest = [], {}
        for monomial, weight in goal.poly.terms.items():
            body = _typical_term(context, monomial, ends, index)
            if body is None:
                rest[monomial] = weight
            else:
                bodies.append(body * weight)
        if not bodies or (goal.signs == POSITIVE and not context.inhabited(index)):
            continue
        size = ends[1].atom
        if size and size.head and size.head.sample_space:
            share = make_atom("weight", index.poly).poly
        elif context.inhabited(index):
            share = powers.reciprocal(context, sums.count(context, index))
        else:
            share = None
        if share is not None and rest:
            spread = relation(add(bodies) + Poly(rest) * share, goal.signs)
            yield "term by term", [Subgoal(context, for_all([index], spread))]
        if not rest or share is None or goal.signs != NIL:
            each = for_all([index], relation(add(bodies), goal.signs))
            others = relation(Poly(rest), NIL if goal.signs == NIL else NONNEGATIVE)
            yield "term by term", [Subgoal(context, others), Subgoal(context, each)][not rest :]


def _has_functions(poly: Poly) -> bool:
    inside = (atom for total in poly.atoms if total.kind == "sum" for atom in all_atoms(total.args[-1]))
    return any(atom.kind not in POLYNOMIAL_KINDS or (atom.head and atom.head.values) for atom in inside)


def _speaks_of(context: Context, poly: Poly) -> bool:
    quantified = (fact.statement for fact in context.facts if isinstance(fact.statement, Quantified))
    return any(not free_in(statement).isdisjoint(poly.free) for statement in quantified)


def _typical_term(context: Context, monomial: Monomial, ends: Limits, index: Index) -> Poly | None:
    """A body whose sum over the index is this term. It prefers an index inside a function, else averages."""
    choices: list[tuple[int, Poly]] = []
    for atom, power in monomial:
        if atom.kind != "sum" or power < 1 or power.denominator != 1 or ends not in limits(atom):
            continue
        indices, body = context.open(atom)
        outside = Poly({tuple((a, p - (a == atom)) for a, p in monomial if p - (a == atom)): 1})
        for chosen in (other for other in indices if range_of(other) == ends):
            inner = sums.summed(
                context, [other for other in indices if other != chosen], rename(body, {chosen: index})
            )
            depth = sum(
                chosen in factor.free and factor.kind not in ("entry", "weight") for factor in body.atoms
            )
            choices.append((depth, inner * outside))
    deepest = max((depth for depth, _ in choices), default=0)
    best = [body for depth, body in choices if depth == deepest]
    return add(best) * Fraction(1, len(best)) if best else None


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
    atom = goal.poly.atom
    if atom is None or atom.kind not in ("curvature", "det") or goal.signs == NIL:
        return
    matrix = matrices.untabled(context, atom.args[0])
    head = context.head(Symbol("v", Shape(Raising(()).poly(matrix.rows), num(1))))
    form, length = matrices.quadratic_form(
        context, matrix, lambda i: make_atom("entry", i, ONE, head=head).poly
    )
    signs = NONNEGATIVE if goal.signs == NONNEGATIVE else POSITIVE
    yield (
        "quadratic form",
        [_supposing(context, "any vector but 0", relation(length, POSITIVE), relation(form, signs))],
    )


def by_invertible_factor(context: Context, goal: Quantified) -> Iterator[Reduction]:
    """A vector is 0 if an invertible matrix takes it to 0."""
    body = goal.body
    if not (isinstance(body, Relation) and body.signs == NIL):
        return
    polys = [body.poly, *(poly for fact in context.facts for poly in polys_of(fact.statement))]
    wholes: dict[Poly, None] = {}
    for atom in opened_atoms(context, polys):
        if atom.kind in ("det", "inverse", "symmetric_inverse", "curvature"):
            wholes[atom.args[0]] = None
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
    for whole in list(usable)[:3]:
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


def least_value(context: Context, value: Poly) -> int | None:
    return next((bound for bound in range(4, -2, -1) if context.has(value - bound, NONNEGATIVE)), None)


def _integer_names(poly: Poly) -> list[Atom]:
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
            names = _integer_names(poly)
            least = least_value(context, names[0].poly) if len(poly.atoms) == len(names) == 1 else None
            yield relation(poly, NONNEGATIVE) if least is None else relation(names[0].poly - least, NIL)


def by_cases(context: Context, goal: Relation) -> Iterator[Reduction]:
    """Splitting loses nothing, so only the first open question is tried."""
    for question in _questions(context, goal):
        sides = (question, negation(question))
        if not context.loose(free_in(question)) and not any(map(context.holds, sides)):
            yield "by cases", [_supposing(context, "case", side, goal) for side in sides]
            return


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
    names = dict.fromkeys(name for place in places for name in _integer_names(place))
    return [n for n in names if not context.loose(n.free) and not (n.head and n.head.sample_space)]


def _has_shift(binder: Atom) -> bool:
    inside = [atom for atom in all_atoms(binder.args[-1]) if not atom.free.isdisjoint(binder.bound)]
    return any(
        atom.kind == "sum"
        and any(not end.free.isdisjoint(binder.bound) for end in atom.args[:-1])
        or not atom.bound
        and any(
            len(arg.terms) > 1 or atom.kind != "entry"
            for arg in atom.args
            if set(arg.atoms) & set(binder.bound)
        )
        for atom in inside
    )


def by_induction(context: Context, goal: Prop, names: list[Atom]) -> Iterator[Reduction]:
    """Climb from the least value to the variable's own, so that the hypotheses stay as they are."""
    for name in names[:2]:
        start = least_value(context, name.poly)
        if start is None:
            continue
        yield _induction(context, goal, name, start)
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


def _letter(name: Atom) -> str:
    return name.head.symbol.name if name.head else name.letter if isinstance(name, Index) else ""


def _induction(context: Context, goal: Prop, name: Atom, start: int) -> Reduction:
    counter = context.index(constant(start), name.poly - 1, _letter(name))
    inside, step = context.with_constants([counter]), counter.poly
    base = substitution.instance(context, goal, {name: constant(start)}, wary=True)
    before, after = (
        substitution.instance(inside, goal, {name: value}, wary=True) for value in (step, step + 1)
    )
    return f"induction on ${_letter(name)}$", [
        Subgoal(context, base),
        _supposing(inside, "induction hypothesis", before, after),
    ]
