"""Names that an operator or a call holds fixed, although the notes tie them to its variable."""

import re
from collections.abc import Iterator, Sequence

from chalkproof.formulas.scope import Scope
from derive.terms import SCALAR, Apply, At, Bind, Definition, Derivative, Num, Op, Symbol, Term, Var
from derive.walk import free_symbols, subterms


def held_although_tied(scope: Scope, goals: Sequence[Term], hypotheses: Sequence[Term]) -> Iterator[str]:
    """After `R \\le 1/T` an author may mean `R` to move as `T` tends to its limit."""
    for term in subterms(*goals):
        if isinstance(term, Bind) and term.kind == "limit" and term.high:
            variable, held = term.symbol, _held_in_limit(scope, term, term.high, hypotheses)
        elif isinstance(term, Derivative):
            variable, held = term.variable.symbol, _held_under_law(scope, term, hypotheses)
        else:
            continue
        yield from (f"${each.name}$ is held fixed, and may move with ${variable.name}$" for each in held[:1])
    for variable, body in _moving(goals) if hypotheses else ():
        held = _given_by(scope, variable, body, hypotheses, goals)
        yield from (f"${each.name}$ is held fixed, and may move with ${variable.name}$" for each in held[:1])


def _given_by(
    scope: Scope, variable: Symbol, body: Term, hypotheses: Sequence[Term], goals: Sequence[Term]
) -> list[Symbol]:
    """After `q = 1 - p`, the `q` of a `V(p)` at another `p`. Under a derivative it stays where it is."""
    entry = scope.entries.get(variable.name)
    if entry is None or any(isinstance(term, Derivative) for term in subterms(*goals)):
        return []
    equations = (term for term in hypotheses if isinstance(term, Op) and term.name == "eq")
    found: list[Symbol] = []
    for equation in (each for each in equations if entry.meaning in free_symbols(each)):
        named = free_symbols(equation)
        solved = [side.symbol for side in equation.args if isinstance(side, Var)]
        is_sum = all(
            isinstance(term, Var | Num) or getattr(term, "name", "") in ("add", "neg")
            for term in subterms(*equation.args)
        )
        found += named if is_sum and len(named) == 2 else solved
    return [each for each in found if each is not entry.meaning and each in free_symbols(body)]


def _held_in_limit(scope: Scope, limit: Bind, point: Term, hypotheses: Sequence[Term]) -> list[Symbol]:
    entry = scope.entries.get(limit.symbol.name)
    if entry is None or not isinstance(entry.meaning, Symbol):
        return []
    others = [each for each in free_symbols(limit) if each not in (entry.meaning, *free_symbols(point))]
    ties = [set(free_symbols(term)) for term in (*hypotheses, *map(Var, others))]
    moving = _reached({entry.meaning}, ties)
    return [each for each in others if each in moving]


def _held_under_law(scope: Scope, derivative: Derivative, hypotheses: Sequence[Term]) -> list[Symbol]:
    """The random variables that follow one whose distribution has the variable as a parameter."""
    lawful = {key: entry.meaning for key, entry in scope.entries.items() if entry.law}
    moved = scope.dependents([derivative.variable.symbol.name]) & lawful.keys()
    sources = {symbol for key in moved if isinstance(symbol := lawful[key], Symbol)}
    ties = [{each for each in free_symbols(term) if each.random} for term in hypotheses if sources]
    moving = _reached(sources, ties) - set(lawful.values())
    return [each for each in free_symbols(derivative.body) if each in moving]


def _reached(start: set[Symbol], ties: list[set[Symbol]]) -> set[Symbol]:
    found = set(start)
    while more := set().union(*(tie for tie in ties if tie & found)) - found:
        found |= more
    return found


def left_in_place(scope: Scope, goals: Sequence[Term]) -> str:
    """Why no verdict counts: a variable moves, and the same quantity under another spelling does not."""
    for variable, body in _moving(goals):
        if _has_other_spelling(scope, variable, body):
            return f"it varies ${variable.name}$, which also stands in it in a form that would stay fixed"
    return ""


def _moving(goals: Sequence[Term]) -> Iterator[tuple[Symbol, Term]]:
    """The variable of each operator, and each parameter that is given another value, with what it is in."""
    terms = list(subterms(*goals))
    varied = {term.variable.symbol for term in terms if isinstance(term, Derivative)}
    for term in terms:
        if isinstance(term, At) and term.symbol in varied and isinstance(term.value, Apply):
            continue  # the stand-in for a defined name, by which a derivative is taken
        if isinstance(term, At) or isinstance(term, Bind) and not term.symbol.domain.integer:
            yield term.symbol, term.body
        elif isinstance(term, Apply):
            for parameter, given in zip(term.definition.parameters, term.arguments, strict=False):
                name = given.symbol.name if isinstance(given, Var) and given.symbol not in varied else ""
                if name != parameter.name:
                    yield parameter, term.definition.body


def _has_other_spelling(scope: Scope, variable: Symbol, body: Term) -> bool:
    """A definition of the variable itself, the whole of which it is an entry or a square, or its entries."""
    entry, free = scope.entries.get(variable.name), free_symbols(body)
    inner = [term.definition for term in subterms(body) if isinstance(term, Apply)]
    if entry and isinstance(entry.meaning, Definition):
        has_its_parts = variable not in free and not set(free_symbols(entry.meaning.body)).isdisjoint(free)
        if entry.meaning in inner or has_its_parts and variable.shape != SCALAR:
            return True
    if entry is None and any(_is_part(variable, whole) for whole in free):
        return True
    return bool(inner) and variable not in free and any(_is_member(each, variable) for each in free)


def _is_part(variable: Symbol, whole: Symbol) -> bool:
    """An entry or the square. A `w_0` beside a vector `w` is an offset."""
    is_entry = whole.shape != SCALAR and re.fullmatch(rf"{re.escape(whole.name)}_[1-9]", variable.name)
    return variable.shape == SCALAR and (bool(is_entry) or variable.name == f"{whole.name}^2")


def _is_member(member: Symbol, variable: Symbol) -> bool:
    subscript = "" if member.ranges else "_[0-9]"
    return bool(re.fullmatch(re.escape(variable.name) + subscript, member.name))
