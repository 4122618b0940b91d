"""The extreme eigenvalues of a symmetric matrix, which are those of its Rayleigh quotient."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from derive.build import identity, op, sub, zero_like
from derive.latex import latex
from derive.problem import Fact, Problem
from derive.terms import (
    ONE,
    REALS,
    SCALAR,
    SIZES,
    SYMMETRIC,
    Apply,
    At,
    Bind,
    Definition,
    Derivative,
    Num,
    Op,
    Shape,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.unfold import CannotSubstitute, unfold
from derive.walk import free_symbols, map_children, subterms

Kind = Literal["min", "max"]


def eigenvalue(kind: Kind, matrix: Term) -> Term:
    parameter, vector = Symbol("M", matrix.shape), Symbol("v", Shape(matrix.shape.rows, ONE))
    body = _extreme_quotient(kind, Var(parameter), vector)
    return Apply(Definition(rf"\lambda_{{\{kind}}}", body, (), (parameter,)), (), (matrix,))


def _extreme_quotient(kind: Kind, matrix: Term, vector: Symbol) -> Bind:
    v = Var(vector)
    quotient = op("div", op("dot", v, op("mul", matrix, v)), op("dot", v, v))
    return Bind(kind, vector, quotient, where=op("ne", v, zero_like(v)))


def is_plainly_symmetric(matrix: Term) -> bool:
    """By its declaration or its form, in which no definition is left."""
    match matrix:
        case Var(symbol):
            return not symbol.properties.isdisjoint(SYMMETRIC)
        case Op("identity" | "diag"):
            return True
        case Op("add" | "neg" | "transpose" | "inverse", parts):
            return all(map(is_plainly_symmetric, parts))
        case Op("mul" | "div", (left, right)) if SCALAR in (left.shape, right.shape):
            return is_plainly_symmetric(right if left.shape == SCALAR else left)
        case Op("mul", (left, right)):
            left = _unscaled(left)
            return left == op("transpose", right) or right == op("transpose", left)
    return False


def _unscaled(term: Term) -> Term:
    match term:
        case Op("mul", (scale, rest)) if scale.shape == SCALAR:
            return rest
    return term


def has_eigenvalue(*terms: Term) -> bool:
    return any(map(_matrix_of, subterms(*terms)))


def with_eigenvalues_named(problem: Problem) -> Problem:
    """Each is a new name, with the facts that fix it: it has an eigenvector, and it bounds the matrix."""
    statements = [problem.goal, *(fact.statement for fact in (*problem.hypotheses, *problem.lemmas))]
    if not has_eigenvalue(*statements):
        return problem
    names = _Names()

    def named(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(replace(fact, statement=names.statement(fact.statement)) for fact in facts)

    try:
        goal, hypotheses, lemmas = (
            names.statement(problem.goal),
            named(problem.hypotheses),
            named(problem.lemmas),
        )
    except CannotSubstitute:
        return problem
    if not names.facts:
        return problem
    return replace(
        problem, goal=goal, hypotheses=(*hypotheses, *names.facts), lemmas=(*lemmas, *names.quotients())
    )


def _matrix_of(term: Term) -> Term | None:
    match term:
        case Bind("min" | "max" as kind, vector, Op("div", (Op("dot", (_, Op("mul", (matrix, _)))), _))):
            fits = matrix.shape == Shape(vector.shape.rows, vector.shape.rows) and vector.shape.columns == ONE
            is_free = vector.domain == REALS and vector not in free_symbols(matrix)
            return matrix if fits and is_free and term == _extreme_quotient(kind, matrix, vector) else None
    return None


class _Names:
    def __init__(self) -> None:
        self.values: dict[tuple[str, Term], Var] = {}
        self.vectors: list[Var] = []
        self.facts: list[Fact] = []

    def statement(self, term: Term) -> Term:
        return self.term(unfold(term), frozenset()) if has_eigenvalue(term) else term

    def term(self, term: Term, varying: frozenset[Symbol]) -> Term:
        matrix = _matrix_of(term)
        if matrix and isinstance(term, Bind) and _is_one_matrix(matrix, varying):
            return self.value(term.kind, matrix)
        match term:
            case Bind(symbol=symbol) | At(symbol=symbol) | Derivative(variable=Var(symbol)):
                varying |= {symbol}
            case Tabulate(row, column):
                varying |= {row, column}
        return map_children(term, lambda part: self.term(part, varying))

    def value(self, kind: str, matrix: Term) -> Var:
        if (kind, matrix) not in self.values:
            size, written = matrix.shape.rows, latex(matrix)
            value = self.values[kind, matrix] = Var(Symbol(rf"\lambda_{{\{kind}}}({written})"))
            vector = Var(Symbol(rf"v_{{\{kind}}}({written})", Shape(size, ONE)))
            self.vectors.append(vector)
            scaled = op("mul", value, identity(size))
            facts = (
                op("eq", op("mul", matrix, vector), op("mul", value, vector)),
                op("eq", op("dot", vector, vector), ONE),
                op("positive_semidefinite", sub(scaled, matrix) if kind == "max" else sub(matrix, scaled)),
            )
            self.facts += [Fact(fact, latex(fact)) for fact in facts]
        return self.values[kind, matrix]

    def quotients(self) -> Iterator[Fact]:
        """The bound of each eigenvalue at each eigenvector, by which two of them can be compared."""
        for ((kind, matrix), value), own in zip(self.values.items(), self.vectors, strict=True):
            for vector in (each for each in self.vectors if each.shape == own.shape):
                relation = "eq" if vector == own else "le" if kind == "max" else "ge"
                yield Fact(
                    op(relation, op("dot", vector, op("mul", matrix, vector)), value), "Rayleigh quotient"
                )


def _is_one_matrix(matrix: Term, varying: frozenset[Symbol]) -> bool:
    """Is it symmetric, always defined, and the same all through the statement?"""
    is_fixed = not any(symbol.random or symbol in varying for symbol in free_symbols(matrix))
    return is_fixed and is_plainly_symmetric(matrix) and is_always_defined(matrix)


def is_always_defined(matrix: Term) -> bool:
    """By its form, which has only sums and products of names with no index."""
    return all(map(_is_total, subterms(matrix)))


def _is_total(term: Term) -> bool:
    match term:
        case Op("div", (_, Num(value))):
            return value != 0
        case Op("div", (_, Var(symbol))):
            return symbol.domain == SIZES
        case Op(name):
            return name in ("add", "neg", "mul", "transpose", "identity", "diag")
    return isinstance(term, Num) or isinstance(term, Var) and not term.indices
