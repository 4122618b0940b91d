"""What words say of several variables together, where a family stands for all its members."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.indices import range_domain
from chalkproof.formulas.linear import gap
from chalkproof.formulas.lookup import Found, find
from chalkproof.formulas.relations import conjunction
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, core, spelling
from chalkproof.formulas.templates import stated
from derive import build
from derive.latex import latex
from derive.terms import SCALAR, Bind, Symbol, Term, Var

EQUAL_MOMENTS = 4
Member = tuple[Term, tuple[Symbol, ...]]


def said(state: State, formula: str, *values: Term) -> Term:
    try:
        return stated(state, formula, *values)
    except Unreadable:
        raise Unreadable(f"the words do not fit the shape of ${latex(values[0])}$") from None


def variables(state: State, written: Sequence[Node]) -> list[Var]:
    """A list with dots, or a member with an open index, gives its family with no index."""
    is_listing = any(node.kind == "mark" for node in written)
    named = [(node, _declared(state, node)) for node in written if node.kind != "mark"]
    found: dict[Var, None] = {}
    for node, each in named:
        symbol = each.entry.meaning
        assert isinstance(symbol, Symbol)
        if is_listing and symbol.ranges:
            _require_all(
                state,
                symbol,
                [other for _, other in named if other.key == each.key],
                written[-1].kind == "mark",
            )
        is_whole = is_listing or any(index.kind == "name" for index in each.indices)
        term = Var(symbol) if is_whole else state.term(node)
        assert isinstance(term, Var)
        found[term] = None
    return list(found)


def _declared(state: State, node: Node) -> Found:
    found = find(state, node) if core(node).kind == "name" else None
    if found is None:
        raise Undeclared(spelling(node), node.span)
    meaning = found.entry.meaning
    if not isinstance(meaning, Symbol) or meaning.arguments or (found.below, found.above) != (EMPTY, EMPTY):
        raise Unreadable(f"${spelling(node)}$ is not a declared variable", node.span)
    state.uses.add(found.key)
    return found


def _require_all(state: State, family: Symbol, listed: list[Found], is_open: bool) -> None:
    first, last = (state.term(each.indices[0]) for each in (listed[0], listed[-1]))
    low, high = family.ranges[0]
    reaches_end = gap(last, high) == 0 if high else is_open
    if family.ranges[1:] or gap(first, low) != 0 or not reaches_end:
        raise Unreadable(f"the list is not the whole family ${family.name}$")


def general(found: Sequence[Var]) -> list[Member]:
    """Each variable, or for a family its member at fresh indices."""
    members: list[Member] = []
    for variable in found:
        extents = () if variable.indices else variable.symbol.ranges
        indices = tuple(Symbol("i", domain=range_domain(extent)) for extent in extents)
        members.append((replace(variable, indices=variable.indices or tuple(map(Var, indices))), indices))
    return members


def for_all(statement: Term, indices: Sequence[Symbol]) -> Term:
    for index in reversed(indices):
        statement = Bind("forall", index, statement)
    return statement


def pairwise(formula: str, written: Sequence[Node], state: State) -> Term:
    found = variables(state, written)
    members = general(found)
    facts = [for_all(said(state, formula, x, y), (*i, *j)) for (x, i), (y, j) in combinations(members, 2)]
    for (x, own), (y, others) in zip(members, general(found), strict=True):
        if own:
            differ = [build.op("ne", Var(i), Var(j)) for i, j in zip(own, others, strict=True)]
            fact = build.op("implies", conjunction(differ, "or"), said(state, formula, x, y))
            facts.append(for_all(fact, (*own, *others)))
    if not facts:
        raise Unreadable("the words need two subjects")
    return conjunction(facts)


def _random(state: State, written: Sequence[Node]) -> list[Var]:
    found = variables(state, written)
    for variable in found:
        if not variable.symbol.random:
            raise Unreadable(f"${variable.symbol.name}$ is not a declared random variable")
    return found


def independent(written: Sequence[Node], state: State) -> Term:
    return build.op("independent", *_random(state, written))


def equal_moments(written: Sequence[Node], state: State) -> Term:
    """What is used of variables being identically distributed: their first few moments agree."""
    found = _random(state, written)
    if any(term.shape.columns != SCALAR.columns for term in found):
        raise Unreadable("only numbers and vectors are read as identically distributed")
    first = replace(found[0], indices=found[0].indices or tuple(each.low for each in found[0].symbol.ranges))
    others = [(member, indices) for member, indices in general(found) if member != first]
    return conjunction(
        [
            for_all(build.op("eq", *pair), indices)
            for member, indices in others
            for pair in zip(_moments(member), _moments(first), strict=True)
        ]
    )


def _moments(variable: Term) -> list[Term]:
    if variable.shape != SCALAR:
        return [build.op("expect", variable), build.op("variance", variable)]
    powers = [build.op("pow", variable, build.num(order)) for order in range(2, EQUAL_MOMENTS + 1)]
    return [build.op("expect", term) for term in (variable, *powers)]
