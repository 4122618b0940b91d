"""The statements that come with a declared adjective. Each is a textbook theorem that proofs cite."""

from collections.abc import Iterator
from dataclasses import replace

from derive.build import num, op, sub, var
from derive.terms import ONE, SCALAR, At, Bind, Derivative, Domain, Symbol, Term, Var

# A rule's name, its statement, and the round of the search in which it is first worth trying.
Standard = tuple[str, Term, int]


def standard_statements(symbol: Symbol, properties: frozenset[str], equated: bool) -> Iterator[Standard]:
    """`equated` says that a hypothesis may replace the symbol by a formula."""
    indices = [Symbol("i", domain=Domain(integer=True, low=low, high=high)) for low, high in symbol.ranges]
    member = Var(symbol, tuple(map(var, indices)))
    statements = _of_function(member) if symbol.arguments else _of_matrix(member, properties, equated)
    for rule, statement, turn in statements:
        for index in indices:
            statement = Bind("forall", index, statement)
        yield rule, statement, turn


def _of_matrix(matrix: Var, properties: frozenset[str], equated: bool) -> Iterator[Standard]:
    size = matrix.shape.rows
    # Where a matrix is written out, its adjectives have to be stated of the entries.
    explicit = equated or "diagonal" in properties or not isinstance(size, Var)
    for name in ("orthogonal", *(("invertible", "positive_definite", "positive_semidefinite") * explicit)):
        if name in properties:
            yield f"declared {name.replace('_', ' ')}", op(name, matrix), 0
    if explicit and "positive_definite" in properties:
        yield "declared positive definite", op("gt", op("det", matrix), num(0)), 0
    if explicit and "positive_semidefinite" in properties:
        yield "declared positive semidefinite", op("ge", op("det", matrix), num(0)), 0
    if "orthogonal" in properties:
        yield "declared orthogonal", op("eq", op("pow", op("det", matrix), num(2)), ONE), 0


def _of_function(member: Var) -> Iterator[Standard]:
    symbol = member.symbol
    if len(symbol.arguments) != 1 or symbol.shape != SCALAR:
        return
    start, end, moving = (Symbol(name, symbol.arguments[0]) for name in "uvx")
    u, v = var(start), var(end)

    def value(point: Term) -> Term:
        return replace(member, arguments=(point,))

    def slope(point: Term) -> Term:
        return At(Derivative(value(var(moving)), var(moving)), moving, point)

    def square(vector: Term) -> Term:
        return op("pow", op("norm", vector), num(2))

    def everywhere(name: str, left: Term, right: Term) -> Term:
        return Bind("forall", start, Bind("forall", end, op(name, left, right)))

    def twice(term: Term) -> Term:
        return op("mul", num(2), term)

    gap = twice(sub(sub(value(v), value(u)), op("dot", slope(u), sub(v, u))))
    distance, turn = square(sub(v, u)), square(sub(slope(v), slope(u)))
    smooth, strong = symbol.smoothness, symbol.strong_convexity
    if strong:
        yield "strong convexity", everywhere("ge", gap, op("mul", strong, distance)), 0
        drop = op("mul", twice(strong), sub(value(u), value(v)))
        yield "strong convexity", _if_positive(strong, everywhere("le", drop, square(slope(u)))), 1
    elif "convex" in symbol.properties:
        yield "convexity", everywhere("ge", gap, num(0)), 0
    if smooth:
        yield "descent lemma", everywhere("le", gap, op("mul", smooth, distance)), 0
        yield "smoothness", everywhere("ge", gap, op("neg", op("mul", smooth, distance))), 1
        yield "Lipschitz gradient", everywhere("le", turn, op("mul", op("mul", smooth, smooth), distance)), 1
        if "convex" in symbol.properties or strong:
            cocoercive = everywhere("ge", op("mul", smooth, gap), turn)
            yield "co-coercivity", _if_positive(strong, cocoercive) if strong else cocoercive, 1


def _if_positive(constant: Term, statement: Term) -> Term:
    if isinstance(statement, Bind):
        return replace(statement, body=_if_positive(constant, statement.body))
    return op("implies", op("gt", constant, num(0)), statement)
