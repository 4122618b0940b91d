"""Textbook theorems that the shape of a goal, or of a hypothesis, suggests."""

from collections.abc import Iterator
from dataclasses import replace

from derive.build import identity, num, op, product, sub, var
from derive.terms import INFINITY, ONE, REALS, SCALAR, ZERO, Bind, Derivative, Op, Term, Var
from derive.walk import free_symbols


def suggested_by(goal: Term) -> Iterator[tuple[str, Term]]:
    """Each holds wherever it is defined."""
    yield from _norm_inequalities(goal)
    for term in _outside_binders(goal):
        if isinstance(term, Op) and term.name == "det":
            yield from _low_rank_update(term)
        yield from _tail_bound(term)
        yield from _convolution(term)


def _tail_bound(term: Term) -> Iterator[tuple[str, Term]]:
    match term:
        case Op(
            "expect", (Op("indicator", (Op("ge" | "gt", (value, level)) | Op("le" | "lt", (level, value)),)),)
        ):
            if level.shape == SCALAR and not any(symbol.random for symbol in free_symbols(level)):
                bound = op("le", product([level, level, term]), op("expect", product([value, value])))
                yield "Chebyshev's inequality", op("implies", op("ge", level, ZERO), bound)


def _convolution(total: Term) -> Iterator[tuple[str, Term]]:
    if not (isinstance(total, Bind) and total.kind == "sum" and total.low == ZERO and total.where is None):
        return
    index, last = var(total.symbol), total.high
    if last is None or last == INFINITY:
        return
    match total.body:
        case Op("mul", (Op("binomial", (first, bottom)), Op("binomial", (second, _)))):
            first, second = (first, second) if bottom == index else (second, first)
            body = op("mul", op("binomial", first, index), op("binomial", second, sub(last, index)))
        case Op("pow", (Op("binomial"), power)) if power == num(2):
            first = second = last
            body = op("pow", op("binomial", last, index), num(2))
        case _:
            return
    if total.symbol not in free_symbols(first, second):
        lemma = op("eq", replace(total, body=body), op("binomial", op("add", first, second), last))
        premise = op("and", *(op("ge", each, ZERO) for each in (first, second, last)))
        yield "Vandermonde's identity", op("implies", premise, lemma)


def _low_rank_update(determinant: Op) -> Iterator[tuple[str, Term]]:
    match determinant.args:
        case (Op("add", (first, second)),):
            for base, update in ((first, second), (second, first)):
                match update:
                    case Op("mul", (left, right)) if SCALAR not in (left.shape, right.shape):
                        inner = op("mul", op("mul", right, op("inverse", base)), left)
                        small = op("det", op("add", identity(right.shape.rows), inner))
                        lemma = op("eq", determinant, op("mul", op("det", base), small))
                        yield "matrix determinant lemma", op("implies", op("invertible", base), lemma)


def consequences(statement: Term) -> Iterator[tuple[str, Term]]:
    """What follows from one hypothesis."""
    yield from (("differentiate", equation) for equation in _differentiated(statement))
    match statement:
        case Op("invertible", (Op("mul", (left, right)) as gram,)):
            if op("transpose", left) == right or left == op("transpose", right):
                yield "an invertible Gram matrix is positive definite", op("positive_definite", gram)
        case Bind("forall", _, Op("le", (least, value)) | Op("ge", (value, least)), None, None, None):
            yield from _gradient_bound(statement, least, value)


def _gradient_bound(everywhere: Bind, least: Term, value: Term) -> Iterator[tuple[str, Term]]:
    """A gradient step lowers an L-smooth function, but not below a bound that holds everywhere."""
    point = everywhere.symbol
    if not (isinstance(value, Var) and value.arguments == (var(point),) and value.symbol.smoothness):
        return
    if point.domain == REALS and not point.properties and point not in free_symbols(least, *value.indices):
        slope = Derivative(value, var(point))
        drop = product([num(2), value.symbol.smoothness, sub(value, least)])
        yield (
            "a gradient step stays above the bound",
            replace(everywhere, body=op("le", op("dot", slope, slope), drop)),
        )


def _differentiated(statement: Term) -> Iterator[Term]:
    """Smooth formulas that are equal for all real values have equal derivatives."""
    if not (isinstance(statement, Bind) and statement.kind == "forall"):
        return
    symbol, body = statement.symbol, statement.body
    everywhere = symbol.domain == REALS and not (statement.low or statement.high or statement.where)
    if not (everywhere and not symbol.properties and isinstance(body, Op) and body.name == "eq"):
        return
    functions = [name for name in free_symbols(body) if name.arguments]
    if functions and body.args[0].shape == SCALAR and all("smooth" in name.properties for name in functions):
        yield replace(statement, body=op("eq", *(Derivative(side, var(symbol)) for side in body.args)))


def _norm_inequalities(goal: Term) -> Iterator[tuple[str, Term]]:
    """Bounds on the norms of sums and of products that an inequality mentions."""
    if not (isinstance(goal, Op) and goal.name in ("lt", "le", "gt", "ge")):
        return
    norms = dict.fromkeys(
        term for term in _outside_binders(goal) if isinstance(term, Op) and term.name == "norm"
    )
    for norm in norms:
        for term in _outside_binders(norm):
            match term:
                case Bind("sum", high=high) if term.shape != SCALAR and high != INFINITY:
                    yield (
                        "triangle inequality",
                        op("le", op("norm", term), replace(term, body=op("norm", term.body))),
                    )
                case Op("mul", (left, right)) if ONE not in left.shape and op("norm", left) in norms:
                    yield (
                        "Cauchy-Schwarz, row by row",
                        op("le", op("norm", term), op("mul", op("norm", left), op("norm", right))),
                    )


def _outside_binders(term: Term) -> Iterator[Term]:
    yield term
    for part in term.args if isinstance(term, Op) else ():
        yield from _outside_binders(part)
