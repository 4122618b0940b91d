"""One small slip in a statement, of the kinds that authors make."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from random import Random

from benchmarks.statements import notation as the
from derive.build import CONNECTIVES, RELATIONS, num, op, sub
from derive.terms import MATRIX_PROPERTIES, ONE, SCALAR, Bind, Num, Op, Symbol, Term, Var
from derive.walk import map_children

ALIKE = (
    RELATIONS,
    ("and", "or", "implies", "iff"),
    ("max", "min"),
    ("floor", "ceil"),
    ("sin", "cos"),
    ("norm", "norm1", "norm_inf"),
    ("expect", "variance"),
    ("inverse", "transpose"),
    MATRIX_PROPERTIES,
)
NAMESAKES = [
    [one.symbol for one in group]
    for group in (
        (the.a, the.b, the.p, the.r, the.y),
        (the.n, the.k, the.z),
        (the.u, the.v),
        (the.A, the.S, the.P, the.K, the.Q, the.D, the.G),
        (the.alpha, the.weight),
        (the.s, the.g),
        (the.F, the.C, the.H, the.R),
        (the.X, the.Y),
    )
]
PROPOSITIONS = (*RELATIONS, *CONNECTIVES, *MATRIX_PROPERTIES, "independent")


def _slips(term: Term) -> Iterator[Term]:
    match term:
        case Num(value):
            yield from (num(value + 1), num(value * 2), num(abs(value - 1)))
        case Var(symbol) if symbol.domain.integer:
            yield from (op("add", term, ONE), sub(term, ONE))
        case Bind(low=Term() as low, high=Term() as high):
            yield from (replace(term, low=moved) for moved in (op("add", low, ONE), sub(low, ONE)))
            yield from (replace(term, high=moved) for moved in (op("add", high, ONE), sub(high, ONE)))
            yield replace(term, where=None)
        case Op(name, args) if args and name not in ("filled", "matrix"):
            others = [other for group in ALIKE if name in group for other in group if other != name]
            yield from _well_typed([(other, args) for other in others] + [(name, args[::-1])], term)
            if name not in (*PROPOSITIONS, "indicator", "cases"):
                yield from (arg for arg in args if arg.shape == term.shape)
    if not (isinstance(term, Op) and term.name in PROPOSITIONS or getattr(term, "kind", "") == "forall"):
        yield op("neg", term)
        if term.shape != SCALAR and term.shape.rows == term.shape.columns:
            yield op("transpose", term)


def _well_typed(candidates: list[tuple[str, tuple[Term, ...]]], model: Op) -> Iterator[Term]:
    for name, args in candidates:
        try:
            built = op(name, *args)
        except ValueError:
            continue
        if built.shape == model.shape and name not in ("cases", "entry", "row", "column"):
            yield built


def _mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    if isinstance(term, Op) and term.name == "independent":
        return term
    return change(map_children(term, lambda child: _mapped(child, change)))


def _slipped(term: Term, rng: Random) -> Term:
    counter = count()
    _mapped(term, lambda part: (next(counter), part)[1])
    chosen, counter = rng.randrange(max(next(counter), 1)), count()
    return _mapped(
        term, lambda part: rng.choice([*_slips(part)] or [part]) if next(counter) == chosen else part
    )


def _renamed(terms: list[Term], rng: Random) -> list[Term]:
    """One name for another throughout, which keeps the form and changes what is known of it."""
    present: dict[Symbol, None] = {}
    for term in terms:
        _mapped(term, lambda part: (present.setdefault(getattr(part, "symbol", the.a.symbol)), part)[1])
    options = [(old, new) for group in NAMESAKES for old in group if old in present for new in group]
    old, new = rng.choice(options)

    def rename(part: Term) -> Term:
        return replace(part, symbol=new) if isinstance(part, Var) and part.symbol is old else part

    return [_mapped(term, rename) for term in terms]


def edited(goal: Term, hypotheses: list[Term], rng: Random) -> tuple[Term, list[Term]]:
    luck, hypotheses = rng.random(), list(hypotheses)
    if luck < 0.25:
        goal, *hypotheses = _renamed([goal, *hypotheses], rng)
    elif luck < 0.5 and hypotheses:
        del hypotheses[rng.randrange(len(hypotheses))]
    elif luck < 0.75 and hypotheses:
        place = rng.randrange(len(hypotheses))
        hypotheses[place] = _slipped(hypotheses[place], rng)
    elif rng.random() < 0.35 and isinstance(goal, Op) and goal.name in RELATIONS:
        goal = replace(goal, name=rng.choice(RELATIONS))
    else:
        goal = _slipped(goal, rng)
    return goal, hypotheses
