"""Big operators: sums, products, minima and maxima."""

from chalkproof.formulas import inference, syntax
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.domains import demands_on
from chalkproof.formulas.doubts import ATTAINED_EXTREMUM
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import is_index_letter, range_of, whole_number
from chalkproof.formulas.lookup import entry_for, is_function, shape_of
from chalkproof.formulas.relations import conjunction
from chalkproof.formulas.samples import number_of_values, numbered, takes_any_values, value_at
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.shapes import unify
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.subscripts import Variable, bound_names, conditions_of, known_set, restriction
from chalkproof.formulas.substitution import Substitution
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    introduced,
    is_group,
    is_mark,
    items,
    joined,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.unknowns import opaque
from derive.build import MIRRORED
from derive.terms import (
    INFINITY,
    ONE,
    REALS,
    SCALAR,
    Bind,
    BindKind,
    Definition,
    Domain,
    Range,
    Shape,
    Symbol,
    Term,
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


def bound_symbol(
    state: State, name: str, body: Node, shape: Shape = SCALAR, domain: Domain = REALS
) -> Symbol:
    """A fresh symbol, unless the body uses a definition of the declared one, which must see it vary."""
    declared = _seen_by_definitions(state, name, body)
    if declared and declared.shape == shape:
        state.uses.add(name)
        return declared
    return Symbol(name, shape, domain)


def _seen_by_definitions(state: State, name: str, body: Node) -> Symbol | None:
    entries = state.scope.entries
    declared = entries[name].meaning if name in entries and name not in state.local else None
    if not isinstance(declared, Symbol):
        return None
    meanings = [entries[key].meaning for key in state.scope.dependents([name])]
    stems = {_stem(meaning.name) for meaning in meanings if isinstance(meaning, Definition)}
    return None if stems.isdisjoint(names(body)) else declared


def _stem(name: str) -> str:
    return name.partition("_")[0].partition("^")[0].rstrip("'").rpartition(" ")[2]


def big_operator(state: State, head: Node, rest: Factors) -> tuple[Term, Factors]:
    base, below, above = scripts(head)
    if base.text not in KINDS:
        raise Unreadable(f"`{base.text}` is not read", head.span)
    if base.text in ("\\inf", "\\sup"):
        state.doubts.append(ATTAINED_EXTREMUM)
    kind = KINDS[base.text]
    body, rest = _body(state, kind, head, rest)
    if state.plan.infer and kind in ("sum", "product"):
        head, body = numbered(head, body, len(state.local)) or (head, body)
        _, below, above = scripts(head)
    elif state.plan.infer and _is_out_of_reach(state, head, body):
        return opaque(state, joined("product", (head, body))), rest
    conditions = conditions_of(below)
    variables = [_variable(state, kind, name, conditions, body) for name in bound_names(state, head, body)]
    last = above.children[1] if above.kind == "relation" and above.text == "eq" else above
    top = None if above == EMPTY else whole_number(state, last)
    is_open = state.plan.infer and kind in ("sum", "product") and not top
    meanings = {
        symbol.name: value_at(state, symbol)
        if is_open and _is_over_values(state, symbol, conditions)
        else symbol
        for symbol in (variable.symbol for variable in variables)
    }
    with state.binding(meanings):
        for variable in variables:
            variable.high = top
        wheres = [term for node in conditions for term in restriction(state, node, variables)]
        for variable in variables:
            if top:
                variable.low, variable.high = variable.low or ONE, top
            if variable.low and variable.high:
                state.limits[variable.symbol] = Range(variable.low, variable.high)
        value = state.term(body)
        if kind not in ("sum", "product"):
            wheres += demands_on(state, [variable.symbol for variable in variables])
    if values := {each for each in meanings.values() if isinstance(each, Definition)}:
        opened = Substitution(
            {}, rewrite=lambda use: use.definition.body if use.definition in values else use
        )
        value, wheres = opened.term(value), list(map(opened.term, wheres))
    if kind != "sum" and value.shape != SCALAR:
        raise Unreadable(f"`{base.text}` is read only over numbers", head.span)
    if kind.startswith("arg") and len(variables) > 1:
        raise Unreadable(f"`{base.text}` is read over one variable only", head.span)
    for variable in reversed(variables):
        low, high = _limits(state, variable, variables)
        where = conjunction(wheres) if wheres and variable is variables[-1] else None
        value = Bind(kind, variable.symbol, value, low, high, where, span=(head.span[0], body.span[1]))
    return value, rest


def _is_over_values(state: State, symbol: Symbol, conditions: list[Node]) -> bool:
    sets = (node.children[1] for node in conditions if node.text == "in" and symbol.name in names(node))
    return takes_any_values(state, symbol.name, conditions) and not any(
        known_set(state, each) for each in sets
    )


def _is_out_of_reach(state: State, head: Node, body: Node) -> bool:
    """Is it an extremum over functions, or one over a named set that the formula only carries along?"""
    below = scripts(head)[1]
    is_over_set = below.text == "in" and known_set(state, below.children[1]) is None
    variable = below.children[0] if below.text == "in" else below
    entry = state.declared(variable.text)
    if (
        entry
        and is_function(entry)
        or any(is_mark(node, "\\dots") for node in items(below))
        and "eq" not in {n.text for n in below.walk()}
    ):
        return True
    whole = (head, *parts(body, "product"))
    return is_over_set and sum(node.children[-len(whole) :] == whole for node in state.plan.nodes) > 1


def _is_prior(head: Node) -> bool:
    return bool(inference.PROBABILITY.match(spelling(head))) or core(head).text == "\\pi"


def _body(state: State, kind: BindKind, head: Node, rest: Factors) -> tuple[Node, Factors]:
    """All the factors, except that a product or an extremum ends before a part that is free of its index."""
    if not rest:
        raise Unreadable("the operator has nothing to act on", head.span)
    own = set(introduced(head))
    if kind != "sum" and scripts(head)[1].text == "ne":
        own &= set(bound_names(state, head, joined("product", rest)))
    for stop in range(1, len(rest)) if kind != "sum" else ():
        is_break = is_mark(rest[stop], "\\cdot", "\\times", "/")
        after = rest[stop + is_break :]
        is_operator = bool(after and introduced(after[0]) or own & syntax.bound_names(*after[:2]))
        if not after or not (is_break or is_operator) or _uses(after, own) or not _uses(rest[:stop], own):
            continue
        if is_operator or not state.choose(rest[stop].span, "a factor after the operator", "one under it"):
            return joined("product", rest[:stop]), rest[stop:]
    ends_in_call = len(rest) > 3 and is_group(rest[-1], "()") and core(rest[-2]).kind == "name"
    ends_in_free_call = state.plan.infer and ends_in_call and _uses(rest, own) and not _uses(rest[-2:], own)
    if kind == "product" and ends_in_free_call and _is_prior(rest[-2]):
        state.doubts.append("a last probability that is free of the index is taken to follow the product")
        return joined("product", rest[:-2]), rest[-2:]
    ends_in_free_name = _uses(rest[:1], own) and not _uses(rest[-1:], own) and core(rest[-1]).kind == "name"
    if kind == "product" and (ends_in_free_call or ends_in_free_name):
        state.doubts.append("a last factor that is free of the index is taken to be under the product")
    return joined("product", rest), ()


def _uses(factors: Factors, wanted: set[str]) -> bool:
    return not wanted.isdisjoint(free_names(Node("product", "", factors)))


def _variable(state: State, kind: BindKind, name: str, conditions: list[Node], body: Node) -> Variable:
    own = [node for node in conditions if node.kind == "relation" and name in names(node)]
    if kind in ("sum", "product") or _is_index(state, name, own):
        if not state.plan.infer and _seen_by_definitions(state, name, body):
            raise Unreadable(f"a definition uses ${name}$, and may or may not run with the index", body.span)
        return Variable(Symbol(name, domain=INTEGERS))
    for node in own:
        if node.text == "in" and (members := known_set(state, node.children[1])):
            conditions.remove(node)
            symbol = bound_symbol(state, name, body, members.shape, members.domain)
            if symbol.domain != members.domain:
                raise Unreadable(f"${name}$ is declared with another range", node.span)
            return Variable(symbol)
    if own and _loses_an_end(state, name, own):
        state.doubts.append(f"the condition under the operator is taken to replace the range of ${name}$")
    return Variable(_like_its_namesake(state, name, body, is_restricted=bool(own)))


def _loses_an_end(state: State, name: str, conditions: list[Node]) -> bool:
    """Has the name a declared bound on a side where the conditions set none?"""
    entry = state.declared(name)
    domain = entry.meaning.domain if entry and isinstance(entry.meaning, Symbol) else REALS
    signs = {
        sign if side.text == name else MIRRORED[sign]
        for node in conditions
        for side, sign, other in zip(node.children, node.text.split(), node.children[1:], strict=False)
        if sign in MIRRORED and name in (side.text, other.text)
    }
    is_lost = domain.low and signs.isdisjoint(("gt", "ge")) or domain.high and signs.isdisjoint(("lt", "le"))
    return bool(is_lost) and not domain.integer


def _is_index(state: State, name: str, conditions: list[Node]) -> bool:
    if any(node.text == "eq" for node in conditions):
        return True
    if state.knows(name):
        return name in state.plan.subscripts and (
            is_index_letter(name) or inference.is_integer(state.declared(name))
        )
    is_subscript = name in state.plan.subscripts and (is_index_letter(name) or not state.plan.infer)
    return is_subscript or name in state.scope.indices


def _like_its_namesake(state: State, name: str, body: Node, is_restricted: bool) -> Symbol:
    """The variable of an extremum has the declared shape, and the declared domain unless given another."""
    if not state.knows(name) and state.knows(family_key(name, 1)):
        raise Unreadable(f"an extremum over the whole family ${name}$ is not read", body.span)
    if not state.knows(name) and state.plan.infer:
        inference.guess_name(state, Node("name", name), EMPTY, "", ())
    entry = entry_for(state, name)
    if entry is None:
        return Symbol(name)
    if is_function(entry):
        raise Unreadable(f"an extremum over the function ${name}$ is not read", body.span)
    if entry.guess and isinstance(entry.meaning, Symbol):
        return entry.meaning
    domain = entry.meaning.domain if isinstance(entry.meaning, Symbol) else REALS
    domain = REALS if is_restricted and not domain.integer else domain
    return bound_symbol(state, name, body, shape_of(entry.meaning), domain)


def _limits(state: State, variable: Variable, others: list[Variable]) -> tuple[Term | None, Term | None]:
    """A missing limit comes from what the index indexes, or from the other indices of the operator."""
    symbol, low, high = variable.symbol, variable.low, variable.high
    if high and state.is_unknown(high) and (whole := range_of(state, symbol)) and whole.high:
        unify(state, [(high, whole.high)])  # a named set of indices lies within what they index
    if low and high or symbol.domain != INTEGERS:
        return low, high
    extent = range_of(state, symbol) or state.scope.indices.get(symbol.name)
    lows = [low, *(other.low for other in others), extent and extent.low]
    highs = [high, *(other.high for other in others), extent and extent.high]
    low, high = (next((end for end in ends if end), None) for ends in (lows, highs))
    if (
        state.plan.infer
        and not high
        and not is_index_letter(symbol.name)
        and symbol.name not in state.plan.indexing
    ):
        return low or ONE, number_of_values(state, symbol.name)
    if state.plan.infer:
        # A sum over what has no end runs as far as another with the same letter.
        key = ("range", symbol.name)
        is_new, shared = key not in state.plan.unknown_sizes, state.size(key)
        if high and not variable.high and is_new:
            state.plan.solved[shared] = high
        elif (
            high
            and not variable.high
            and state.is_unknown(shared)
            and shared == state.plan.unknown_sizes[key]
        ):
            unify(state, [(shared, high)])
        return low or ONE, high or shared
    if low is None:
        raise Unreadable(f"nothing shows over what range ${symbol.name}$ runs")
    if not (high or variable.low):
        state.doubts.append(f"with no limits, ${symbol.name}$ is taken to run without end")
    return low, high or INFINITY
