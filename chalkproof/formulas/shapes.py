"""Build operations, making shapes fit where they are still open and reporting where they cannot."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from chalkproof.formulas.doubts import ADDED_TO_EACH_ENTRY
from chalkproof.formulas.errors import Clash, Place, Unreadable
from chalkproof.formulas.linear import combined, gap, linear, ordered, written
from chalkproof.formulas.state import INTEGERS, Guess, Revised, State
from derive import build
from derive.latex import latex
from derive.terms import (
    MATRIX_PROPERTIES,
    ONE,
    SCALAR,
    ZERO,
    Apply,
    At,
    Bind,
    Definition,
    Derivative,
    Op,
    Shape,
    Span,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.walk import free_symbols, subterms

SQUARE = ("inverse", "trace", "det", *MATRIX_PROPERTIES)
MATCHING = ("add", "hadamard", "dot", "max", "min", *build.RELATIONS)
STEP_SIZES = frozenset(("\\eta", "\\lambda", "\\gamma", "\\sigma", "\\rho", "\\tau", "\\alpha", "\\epsilon"))


def operation(state: State, name: str, *args: Term, span: Span | None = None) -> Term:
    if name in MATCHING:
        args = matched(state, args, span, name)
    try:
        return build.op(name, *args, span=span)
    except build.ShapeError:
        if name == "mul":
            unify(state, [(args[0].shape.columns, args[1].shape.rows)])
            raise clash(state, "a product", args, span, _is_flat_product(*args)) from None
        if name in SQUARE:
            unify(state, [args[0].shape])
            raise clash(state, "an operation on square matrices", args, span) from None
        if name == "div" and state.plan.infer and args[0].shape in (SCALAR, args[1].shape):
            return broadcast(state, name, args, span)
        raise Unreadable(f"`{name}` is not defined for {_shapes(args)}", span) from None


def _is_flat_product(left: Term, right: Term) -> bool:
    """Would the product make sense for arrays, in which a vector is neither a row nor a column?"""
    return left.shape == right.shape or left.shape == Shape(right.shape.rows, ONE)


def matched(state: State, terms: Sequence[Term], span: Span | None, name: str = "") -> tuple[Term, ...]:
    """The terms with one shape. A plain 0 takes it too, and so does a 1 that is added to a vector."""
    model = next((term for term in terms if term.shape != SCALAR), None)
    if model is None:
        return tuple(terms)
    if name == "add" and model.shape.columns == ONE:
        terms = [build.filled(ONE, model.shape, term.span) if term == ONE else term for term in terms]
    numbers = [term for term in terms if term.shape == SCALAR and term != ZERO]
    if name == "add" and state.plan.infer and numbers and not any(map(_is_entry, numbers)):
        if any(map(_is_surely_a_number, numbers)):
            demote(state, _carriers(model))
        for term in numbers:
            promote(state, term, to_fit=True)
        state.doubts.append(ADDED_TO_EACH_ENTRY)
        terms = [
            build.filled(term, model.shape, term.span) if term.shape == SCALAR else term for term in terms
        ]
    is_square = model.shape.rows == model.shape.columns
    if not state.plan.infer and (name == "add" or name == "eq" and is_square) and numbers:
        _refuse_one_as_matrix(numbers, model, span)
    place: Place = "a sum" if name == "add" else "a relation" if name in build.RELATIONS else "an operation"
    return tuple(fitted(state, term, model.shape, span, place, model) for term in terms)


def _refuse_one_as_matrix(numbers: list[Term], model: Term, span: Span | None) -> None:
    if ONE not in model.shape and all(gap(term, ZERO) in (1, -1) for term in numbers):
        raise Unreadable("a $1$ beside a matrix may stand for $I$ or for a matrix of ones", span)


def _is_entry(term: Term) -> bool:
    """In `x - x_i` the second term is likelier a member of a family than an entry to broadcast."""
    return isinstance(term, Op) and (term.name == "entry" or term.name == "neg" and _is_entry(term.args[0]))


def fitted(
    state: State, term: Term, shape: Shape, span: Span | None, place: Place, model: Term | None = None
) -> Term:
    if term.shape == shape:
        return term
    if term == ZERO or term == Op("neg", (ZERO,)):
        return build.filled(ZERO, shape, term.span)
    if term.shape == SCALAR:
        promote(state, term, matrix=shape.columns != ONE and shape.rows != ONE, to_fit=True)
    else:
        unify(state, list(zip(term.shape, shape, strict=True)))
    model = model or Var(Symbol("\\text{the parameter}", shape))
    stretches = all(ONE in pair or pair[0] == pair[1] for pair in zip(term.shape, shape, strict=True))
    stretches = (
        stretches or Shape(shape.columns, ONE) == term.shape or Shape(term.shape.columns, ONE) == shape
    )
    raise clash(state, place, (model, term), span, stretches)


def unify(state: State, pairs: Sequence[tuple[Term, Term]]) -> None:
    """Start again if an unknown size can be made to agree with another."""
    if state.is_stale:
        raise Revised
    for pair in map(_cancelled, pairs):
        for unknown, size in (pair, pair[::-1]):
            if (
                unknown != size
                and state.is_unknown(unknown)
                and (size != ONE or unknown in state.plan.may_be_one)
            ):
                if state.is_unknown(size) and unknown not in state.plan.may_be_one:
                    unknown, size = size, unknown
                state.plan.solved[unknown] = size
                raise Revised


def _cancelled(sizes: tuple[Term, Term]) -> tuple[Term, Term]:
    """Two sizes of stacked blocks, without the blocks that both have."""
    first, second = map(linear, sizes)
    shared = {part: min(count, second[part]) for part, count in first.items() if part in second}
    left, right = (combined(form, shared, -1) for form in (first, second))
    is_smaller = shared and left and right and min(*first.values(), *second.values()) > 0
    return (ordered(written(left)), ordered(written(right))) if is_smaller else sizes


def promote(
    state: State,
    term: Term,
    cautious: bool = False,
    only: Collection[str] | None = None,
    matrix: bool = False,
    to_fit: bool = False,
) -> None:
    """Start again if a guessed number in this term can be a vector or matrix instead."""
    keys = {entry.meaning: key for key, entry in state.inferred.items()}
    candidates = [keys[symbol] for symbol in _carriers(term) if symbol in keys and not symbol.domain.integer]
    guesses = state.plan.guesses
    candidates = [guesses[key].like if guesses[key].like in guesses else key for key in candidates]
    candidates = [key for key in candidates if only is None or key in only]
    likely = [key for key in candidates if guesses[key].name not in STEP_SIZES]
    for key in likely or ([] if cautious else candidates):
        guess = guesses[key]
        if guess.rank == 0 and not (to_fit and key in state.plan.pinned):
            state.plan.stretched.update([key] * to_fit)
            state.revise(key, replace(guess, rank=2 if matrix or is_capital(guess.name) else 1))


def demote(state: State, symbols: Collection[Symbol]) -> None:
    """Start again, with a number for each of these that was promoted only to fit elsewhere.

    So too for the offset `w_0`, which was taken to be like `w`.
    """
    for key, entry in state.inferred.items():
        guess = state.plan.guesses.get(key, Guess(key))
        if guess.like and key.endswith("_0") and entry.meaning in symbols:
            state.plan.pinned.add(key)
            state.revise(key, replace(guess, like="", rank=0))
        if key in state.plan.stretched and entry.meaning in symbols:
            state.plan.stretched.remove(key)
            state.plan.pinned.add(key)
            state.revise(key, replace(guess, rank=0))


def is_capital(name: str) -> bool:
    return (
        not name.startswith("\\operatorname")
        and name.split("_")[0].split("^")[0].split("{")[-1].lstrip("\\")[:1].isupper()
    )


def _carriers(term: Term) -> list[Symbol]:
    """The symbols whose shape a term would take on, the likeliest first."""
    match term:
        case Var(symbol):
            return [symbol]
        case Apply(Definition(body=Var(symbol, (_,))), (), ()):  # the value of a numbered member
            return [symbol]
        case Op("mul", (left, right)):
            return _carriers(right) + _carriers(left)
        case Op("add", args) if any(map(_is_surely_a_number, args)):
            return []
        case Op("add" | "neg" | "expect" | "hadamard", args):
            return [symbol for arg in args for symbol in _carriers(arg)]
        case Op("div" | "transpose", args):
            return _carriers(args[0])
        case Op("pow", (base, power)) if gap(power, ZERO) in (-1, 2):
            return [symbol for symbol in _carriers(base) if is_capital(symbol.name)]
        case At(Derivative(Var(), variable), point, value) if variable.symbol is point:
            return _carriers(value)  # a gradient has the shape of the point
        case Bind("sum") | At():
            return _carriers(term.body)
        case Derivative(body, variable) if variable.shape == SCALAR and isinstance(body, At):
            return _carriers(body)
    return []


def _is_surely_a_number(term: Term) -> bool:
    """An inner product, a norm or a function of one, whatever its names turn out to be."""
    if term.shape != SCALAR or _is_entry(term) or any(each.shape == SCALAR for each in _carriers(term)):
        return False
    parts = (part for part in subterms(term) if isinstance(part, Op) and part.name in ("mul", "dot", "norm"))
    return any(part.shape == SCALAR != part.args[0].shape for part in parts)


def clash(
    state: State, place: Place, terms: Sequence[Term], span: Span | None, broadcast: bool = False
) -> Clash:
    entries = (*state.inferred.values(), *state.scope.entries.values())
    guessed = {entry.meaning for entry in entries if entry.guess}
    shaping = (symbol for term in terms for symbol in free_symbols(term) if not _only_scales(symbol, term))
    sums = (size for term in terms for size in term.shape if isinstance(size, Op))
    is_open = any(map(state.is_unknown, subterms(*sums)))
    return Clash(
        f"the shapes cannot match in {place}: {_shapes(terms)}",
        span,
        place=place,
        shapes=tuple(term.shape for term in terms),
        guessed=bool(state.doubts) or is_open or not guessed.isdisjoint(shaping),
        broadcast=broadcast,
    )


def _only_scales(symbol: Symbol, term: Term) -> bool:
    """A count, or a step size with a bound, is surely a number, and gives a matrix no shape."""
    is_number = symbol.domain.integer or symbol.name in STEP_SIZES and symbol.domain.low is not None
    return is_number and symbol.shape == SCALAR != term.shape and not symbol.ranges


def _shapes(terms: Sequence[Term]) -> str:
    return " and ".join(f"${latex(term)}$, which is {described(term.shape)}" for term in terms)


def described(shape: Shape) -> str:
    if shape == SCALAR:
        return "a number"
    if shape.columns == ONE:
        return f"a vector of length ${latex(shape.rows)}$"
    return f"${latex(shape.rows)} \\times {latex(shape.columns)}$"


def entry_of(term: Term, row: Term, column: Term) -> Term:
    rows, columns = term.shape
    if term.shape == SCALAR:
        return term
    return build.op("entry", term, ONE if rows == ONE else row, ONE if columns == ONE else column)


def fresh_indices() -> tuple[Symbol, Symbol]:
    return Symbol("i", domain=INTEGERS), Symbol("j", domain=INTEGERS)


def broadcast(state: State, name: str, args: Sequence[Term], span: Span | None) -> Term:
    """An operation on numbers that free prose applies to each entry."""
    state.doubts.append("an operation on vectors is taken to act on each entry")
    row, column = fresh_indices()
    body = build.op(name, *(entry_of(arg, Var(row), Var(column)) for arg in args))
    return Tabulate(row, column, body, next(arg.shape for arg in args if arg.shape != SCALAR), span=span)


def entrywise(use: Var | Apply, shape: Shape) -> Term:
    """A function of numbers, applied to each entry of arguments of this shape."""
    row, column = fresh_indices()
    arguments = tuple(entry_of(argument, Var(row), Var(column)) for argument in use.arguments)
    return Tabulate(row, column, replace(use, arguments=arguments), shape, span=use.span)
