"""Operators that bind a name: sums, products, minima, limits and integrals."""

from dataclasses import dataclass, replace

from chalkproof.formulas import inference
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index_lists, is_index_letter, range_of, whole_number
from chalkproof.formulas.linear import shifted
from chalkproof.formulas.lookup import entry_for, is_function, shape_of
from chalkproof.formulas.relations import conjunction, membership, proposition
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.sets import Type, counted, set_type
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    free_names,
    introduced,
    is_mark,
    items,
    joined,
    names,
    parts,
    scripts,
    spelling,
)
from derive.terms import (
    ONE,
    REALS,
    SCALAR,
    Bind,
    BindKind,
    Const,
    Definition,
    Domain,
    Num,
    Range,
    Shape,
    Symbol,
    Term,
    Var,
)

KINDS: dict[str, BindKind] = {
    "\\sum": "sum",
    "\\prod": "product",
    "\\min": "min",
    "\\max": "max",
    "\\inf": "min",
    "\\sup": "max",
    "\\argmin": "argmin",
    "\\argmax": "argmax",
}
INFINITY = Const("infinity")


@dataclass(slots=True)
class Variable:
    """What the subscript of an operator says of one name that it binds."""

    symbol: Symbol
    low: Term | None = None
    high: Term | None = None


def bound_symbol(
    state: State, name: str, body: Node, shape: Shape = SCALAR, domain: Domain = REALS
) -> Symbol:
    """A fresh symbol, unless the body uses a definition that mentions the declared one and must see it vary."""
    entry = state.scope.entries.get(name)
    if (
        entry
        and isinstance(entry.meaning, Symbol)
        and entry.meaning.shape == shape
        and name not in state.local
    ):
        written = set(names(body))
        for key in state.scope.dependents([name]):
            meaning = state.scope.entries[key].meaning
            if isinstance(meaning, Definition) and _stem(meaning.name) in written:
                state.uses.add(name)
                return entry.meaning
    return Symbol(name, shape, domain)


def _stem(name: str) -> str:
    return name.partition("_")[0].partition("^")[0].rstrip("'").rpartition(" ")[2]


def big_operator(state: State, head: Node, rest: Factors) -> tuple[Term, Factors]:
    base, below, above = scripts(head)
    if base.text not in KINDS:
        raise Unreadable(f"`{base.text}` is not read", head.span)
    if base.text in ("\\inf", "\\sup"):
        state.doubts.append(
            "a supremum or infimum is read as a maximum or minimum, which may not be attained"
        )
    kind = KINDS[base.text]
    body, rest = _body(state, kind, head, rest)
    conditions = _conditions(below)
    variables = [_variable(state, kind, name, conditions, body) for name in _bound_names(state, head, body)]
    with state.binding({variable.symbol.name: variable.symbol for variable in variables}):
        wheres = [term for node in conditions for term in _restriction(state, node, variables)]
        for variable in variables:
            if above != EMPTY:
                variable.high = whole_number(state, above)
                variable.low = variable.low or ONE
            if variable.low and variable.high:
                state.limits[variable.symbol] = Range(variable.low, variable.high)
        value = state.term(body)
    if kind != "sum" and value.shape != SCALAR:
        raise Unreadable(f"`{base.text}` is read only over numbers", head.span)
    if kind.startswith("arg") and len(variables) > 1:
        raise Unreadable(f"`{base.text}` is read over one variable only", head.span)
    where = conjunction(wheres) if wheres else None
    for variable in reversed(variables):
        low, high = _limits(state, kind, variable, variables)
        value, where = (
            Bind(kind, variable.symbol, value, low, high, where, span=(head.span[0], body.span[1])),
            None,
        )
    return value, rest


def _body(state: State, kind: BindKind, head: Node, rest: Factors) -> tuple[Node, Factors]:
    """All the factors, except that a product or an extremum ends before a part that is free of its index."""
    if not rest:
        raise Unreadable("the operator has nothing to act on", head.span)
    own = set(introduced(head))
    for stop in range(1, len(rest)) if kind != "sum" and own else ():
        is_break = is_mark(rest[stop], "\\cdot", "\\times", "/")
        after = rest[stop + is_break :]
        is_operator = bool(after and introduced(after[0]))
        if not (is_break or is_operator) or not after or own & free_names(Node("product", "", after)):
            continue
        if not own & free_names(Node("product", "", rest[:stop])):
            continue
        if is_operator or not state.choose(
            rest[stop].span, "a factor after the operator", "a factor under it"
        ):
            return joined("product", rest[:stop]), rest[stop:]
    return joined("product", rest), ()


def _conditions(below: Node) -> list[Node]:
    """The parts of a subscript, where `i, j = 1` says the same of both and `i : p` says `i, p`."""
    if below.kind == "list" and below.text in ("\\mid", ";"):
        return [part for child in below.children for part in _conditions(child)]
    found: list[Node] = []
    for item in items(below):
        if item.kind == "relation" and item.text.startswith("colon"):
            found += [item.children[0], joined("relation", item.children[1:], item.text[6:])]
        elif (
            found
            and found[-1].text == "eq"
            and item.kind != "relation"
            and (item.kind != "name" or found[-1].children[1].kind == "list")
        ):
            name, value = found[-1].children
            found[-1] = replace(found[-1], children=(name, joined("list", [*items(value), item], ",")))
        else:
            found.append(item)
    for position in reversed(range(len(found) - 1)):
        following = found[position + 1]
        shares = following.kind == "relation" and following.text in ("eq", "in", "ge")
        if found[position].kind == "name" and shares and following.children[0] != found[position]:
            found[position] = replace(following, children=(found[position], *following.children[1:]))
    return found


def _bound_names(state: State, head: Node, body: Node) -> list[str]:
    found: list[str] = []
    for node in _conditions(scripts(head)[1]):
        if node.kind != "relation":
            ways = index_lists(node, 1, 4)
            if not ways or any(scripts(part)[0].kind != "name" for part in ways[0]):
                raise Unreadable("the subscript of the operator is not understood", node.span)
            found += [spelling(part) for part in ways[0]]
            continue
        sides = [
            side
            for side in node.children
            if scripts(side)[0].kind == "name" and scripts(side)[2].kind != "number"
        ]
        written = [
            spelling(side)
            for side in sides
            if side.kind != "name"
            or side.text in introduced(replace(head, children=(scripts(head)[0], node, EMPTY)))
        ]
        if (
            node.text in ("eq", "in")
            and not found
            or node.text in ("eq", "in")
            and node.children[0].kind == "name"
        ):
            found += [spelling(node.children[0])] if node.children[0] in sides else []
        elif not any(name in found for name in names(node)):
            new = [name for name in written if name not in state.local] or written
            found += new[:1] + [
                name for name in new[1:] if len(node.children) > 3 or _is_new(state, name, body)
            ]
    return list(dict.fromkeys(found)) or _implicit(state, head, body)


def _is_new(state: State, name: str, body: Node) -> bool:
    is_outside = name in state.plan.free
    is_quantified = name in state.plan.quantified or inference.is_integer(state.declared(name))
    return name in names(body) and not is_outside and not is_quantified


def _implicit(state: State, head: Node, body: Node) -> list[str]:
    """The variable of an operator whose subscript names none: the one open index, or the one constrained name."""
    below = scripts(head)[1]
    if below == EMPTY:
        candidates = [name for name in names(body) if is_index_letter(name) and name in free_names(body)]
        subscripts = {name for node in body.walk() for name in names(scripts(node)[1])}
        candidates = [name for name in candidates if name in subscripts and not state.declared(name)]
    else:
        candidates = [name for name in names(below) if name in names(body) and name not in state.local]
    if len(candidates) != 1:
        raise Unreadable("the operator does not say over what it runs", head.span)
    return candidates


def _variable(state: State, kind: BindKind, name: str, conditions: list[Node], body: Node) -> Variable:
    is_index = any(name in names(script) for node in body.walk() for script in scripts(node)[1:2])
    is_index = is_index and (
        is_index_letter(name) or not state.knows(name) or inference.is_integer(state.declared(name))
    )
    is_counted = any(node.text == "eq" and spelling(node.children[0]) == name for node in conditions)
    is_counted = is_counted or name in state.scope.indices and not state.knows(name)
    if (
        kind in ("sum", "product")
        or is_counted
        or is_index
        and not (state.plan.infer and not is_index_letter(name))
    ):
        return Variable(bound_symbol(state, name, body, SCALAR, INTEGERS))
    for node in conditions:
        if (
            node.text == "in"
            and spelling(node.children[0]) == name
            and (declared := _type_of(state, node.children[1]))
        ):
            conditions.remove(node)
            symbol = bound_symbol(state, name, body, declared.shape, declared.domain)
            if symbol.domain != declared.domain:
                raise Unreadable(f"${name}$ is declared with another range", node.span)
            return Variable(symbol)
    if not state.knows(name) and state.knows(family_key(name, 1)):
        raise Unreadable(f"an extremum over the whole family ${name}$ is not read", body.span)
    if not state.knows(name) and state.plan.infer:
        inference.guess_name(state, Node("name", name), EMPTY, "", ())
    entry = entry_for(state, name)
    if entry and is_function(entry):
        raise Unreadable(f"an extremum over the function ${name}$ is not read", body.span)
    if entry and entry.guess and isinstance(entry.meaning, Symbol):
        return Variable(entry.meaning)
    domain = entry.meaning.domain if entry and isinstance(entry.meaning, Symbol) else REALS
    is_restricted = any(node.kind == "relation" and name in names(node) for node in conditions)
    shape = shape_of(entry.meaning) if entry else SCALAR
    return Variable(
        bound_symbol(state, name, body, shape, REALS if is_restricted and not domain.integer else domain)
    )


def _type_of(state: State, node: Node) -> Type | None:
    try:
        return set_type(state, node)
    except Unreadable:
        if state.plan.infer:
            return None
        raise


def _restriction(state: State, node: Node, variables: list[Variable]) -> list[Term]:
    """Take from a condition the limits that it sets on the indices, and return what is left of it."""
    if node.kind != "relation":
        return []
    indices = {variable.symbol.name: variable for variable in variables if variable.symbol.domain.integer}
    variable = indices.get(spelling(node.children[0]))
    if variable and node.text in ("eq", "in") and variable.low is None:
        return _ranged(state, node, variable)
    left = []
    for first, sign, second in zip(node.children, node.text.split(), node.children[1:], strict=False):
        if sign in ("ge", "gt"):
            first, sign, second = second, {"ge": "le", "gt": "lt"}[sign], first
        lower, upper = indices.get(spelling(first)), indices.get(spelling(second))
        if sign in ("le", "lt") and upper and upper.low is None and not set(names(first)) & set(indices):
            upper.low = shifted(whole_number(state, first), sign == "lt")
        elif sign in ("le", "lt") and lower and lower.high is None and not set(names(second)) & set(indices):
            lower.high = shifted(whole_number(state, second), -(sign == "lt"))
        else:
            left.append(proposition(state, joined("relation", [first, second], sign)))
    return left


def _ranged(state: State, node: Node, variable: Variable) -> list[Term]:
    value = node.children[1]
    is_run = value.kind == "list" or any(
        is_mark(part, "\\dots") for part in parts(parts(value, "sum")[0], "product")
    )
    if node.text == "eq" and not is_run:
        variable.low = whole_number(state, value)
        return []
    kind = Type(domain=counted(state, value)) if node.text == "eq" else _type_of(state, value)
    if kind is None:
        variable.low, variable.high = ONE, state.size(spelling(value))
        return [proposition(state, node)] if is_index_letter(variable.symbol.name) else []
    domain = kind.domain
    if kind.shape != SCALAR or not domain.integer or not domain.values and domain.low is None:
        raise Unreadable("an index runs only over a set of integers", node.span)
    if not domain.values:
        variable.low, variable.high = domain.low, domain.high or INFINITY
        return []
    variable.low, variable.high = Num(domain.values[0]), Num(domain.values[-1])
    has_gaps = domain.values[-1] - domain.values[0] >= len(domain.values)
    return membership(Var(variable.symbol), domain) if has_gaps else []


def _limits(
    state: State, kind: BindKind, variable: Variable, others: list[Variable]
) -> tuple[Term | None, Term | None]:
    symbol, low, high = variable.symbol, variable.low, variable.high
    if low and high or symbol.domain != INTEGERS and kind not in ("sum", "product"):
        return low, high
    extent = range_of(state, symbol) or state.scope.indices.get(symbol.name)
    if extent and not (low or high or extent.high or state.plan.infer):
        state.doubts.append(f"with no limits, ${symbol.name}$ is taken to run without end")
    low = low or (extent.low if extent else next((other.low for other in others if other.low), None))
    high = high or (
        extent.high or INFINITY if extent else next((other.high for other in others if other.high), None)
    )
    if state.plan.infer and not (low and high):
        return low or ONE, high or state.size(("range", symbol.name))
    if low is None or high is None and len(others) > 1:
        raise Unreadable(f"nothing shows over what range ${symbol.name}$ runs")
    return low, high or INFINITY
