"""The subscript of a big operator: which names it binds, and between which limits."""

from dataclasses import dataclass, replace

from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.indices import index_lists, is_index_letter, whole_number
from chalkproof.formulas.inference import is_integer
from chalkproof.formulas.linear import shifted
from chalkproof.formulas.relations import membership, proposition
from chalkproof.formulas.samples import count_of
from chalkproof.formulas.sets import Type, counted, is_run, set_type
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    free_names,
    items,
    joined,
    names,
    scripts,
    spelling,
)
from derive.terms import INFINITY, ONE, SCALAR, Num, Symbol, Term, Var


@dataclass(slots=True)
class Variable:
    symbol: Symbol
    low: Term | None = None
    high: Term | None = None


def conditions_of(below: Node) -> list[Node]:
    """The parts of a subscript, where `i, j = 1` says the same of both and `i : p` says `i, p`."""
    if below.kind == "list" and below.text in ("\\mid", ";"):
        return [part for child in below.children for part in conditions_of(child)]
    found: list[Node] = []
    for item in items(below):
        if item.kind == "relation" and item.text.startswith("colon"):
            found += [item.children[0], joined("relation", item.children[1:], item.text[len("colon ") :])]
        elif found and _continues_run(found[-1], item):
            name, value = found[-1].children
            found[-1] = replace(found[-1], children=(name, joined("list", [*items(value), item], ",")))
        else:
            found.append(item)
    for position in reversed(range(len(found) - 1)):
        node, following = found[position : position + 2]
        if node.kind == "name" and following.text in ("eq", "in", "ge") and following.children[0] != node:
            found[position] = replace(following, children=(node, *following.children[1:]))
    return found


def _continues_run(before: Node, item: Node) -> bool:
    is_open = before.text == "eq" and item.kind not in ("relation", "logic")
    return is_open and (item.kind != "name" or before.children[1].kind == "list")


def bound_names(state: State, head: Node, body: Node) -> list[str]:
    found: list[str] = []
    for node in conditions_of(scripts(head)[1]):
        if node.kind == "logic" and found:
            continue
        if node.kind != "relation":
            ways = index_lists(node, 1, 4)
            if not ways or not all(map(_is_name, ways[0])):
                raise Unreadable("the subscript of the operator is not understood", node.span)
            found += map(spelling, ways[0])
        elif node.text in ("eq", "in"):
            first = node.children[0]
            found += [spelling(first)] if first.kind == "name" or _is_name(first) and not found else []
        elif set(found).isdisjoint(names(node)):
            found += _compared_names(state, node, body)
    return list(dict.fromkeys(found)) or _implicit(state, head, body)


def _is_name(node: Node) -> bool:
    base, _, above = scripts(node)
    return base.kind == "name" and above.kind != "number"


def _compared_names(state: State, node: Node, body: Node) -> list[str]:
    """All inner names of `1 <= i < j <= n`. Of `i < j` the first, and the second if it has no value."""
    if len(node.children) > 2:
        return [spelling(side) for side in node.children[1:-1] if _is_name(side)]
    written = [spelling(side) for side in node.children if _is_name(side)]
    new = [name for name in written if name not in state.local] or written
    others = [
        name for name in new[1:] if _is_unbound(state, name) and name in (*names(body), *free_names(body))
    ]
    # Pairs are written `i \ne j`, and the rest of a row `j \ne i`.
    is_unclear = bool(others) and node.text == "ne" and others[0] < new[0] and not state.plan.infer
    summed = (below for base, below, _ in map(scripts, state.plan.nodes) if base.text == "\\sum")
    is_unclear = is_unclear and not any(names(below)[:1] == others[:1] for below in summed)
    if is_unclear and not any(len(names(scripts(part)[1])) > 1 for part in body.walk()):
        state.doubts.append(f"the operator is taken over all pairs, and not for one ${others[0]}$")
        return new[:1] + others
    is_single = is_unclear and state.choose(node.span, "over all pairs", f"for one ${others[0]}$")
    return new[:1] + ([] if is_single else others)


def _is_unbound(state: State, name: str) -> bool:
    return not (name in state.plan.free or name in state.plan.quantified or is_integer(state.declared(name)))


def _implicit(state: State, head: Node, body: Node) -> list[str]:
    """Where the subscript names no variable: the one open index, or the one name that it constrains."""
    below = scripts(head)[1]
    if below == EMPTY:
        indices = [name for name in names(body) if is_index_letter(name) and name in state.plan.subscripts]
        candidates = [name for name in indices if name in free_names(body) and not state.declared(name)]
    else:
        candidates = [name for name in names(below) if name in names(body) and name not in state.local]
    if len(candidates) != 1:
        raise Unreadable("the operator does not say over what it runs", head.span)
    return candidates


def known_set(state: State, node: Node) -> Type | None:
    """Free prose may run over a set of which nothing is known."""
    try:
        return set_type(state, node)
    except Unreadable:
        if state.plan.infer:
            return None
        raise


def restriction(state: State, node: Node, variables: list[Variable]) -> list[Term]:
    """Take from a condition the limits that it sets on the indices, and return what is left of it."""
    if node.kind != "relation":
        return [proposition(state, node)] if node.kind == "logic" else []
    indices = {variable.symbol.name: variable for variable in variables if variable.symbol.domain.integer}
    variable = indices.get(spelling(node.children[0]))
    if variable and node.text in ("eq", "in") and variable.low is None:
        return _ranged(state, node, variable)
    left = []
    for first, sign, second in zip(node.children, node.text.split(), node.children[1:], strict=False):
        if sign in ("ge", "gt"):
            first, sign, second = second, {"ge": "le", "gt": "lt"}[sign], first
        lower, upper = indices.get(spelling(first)), indices.get(spelling(second))
        if sign in ("le", "lt") and upper and upper.low is None and not indices.keys() & names(first):
            upper.low = shifted(whole_number(state, first), sign == "lt")
        elif sign in ("le", "lt") and lower and lower.high is None and not indices.keys() & names(second):
            lower.high = shifted(whole_number(state, second), -(sign == "lt"))
        else:
            left.append(proposition(state, joined("relation", [first, second], sign)))
    return left


def _ranged(state: State, node: Node, variable: Variable) -> list[Term]:
    value = node.children[1]
    if node.text == "eq" and not is_run(value):
        variable.low = whole_number(state, value)
        return []
    kind = Type(domain=counted(state, value)) if node.text == "eq" else known_set(state, value)
    if kind is None:
        is_subset = is_index_letter(variable.symbol.name)  # of the numbers of all members of a family
        last = state.size(spelling(value)) if is_subset else whole_number(state, count_of(value), size=True)
        variable.low, variable.high = ONE, last
        return [proposition(state, node)] if is_subset else []
    domain = kind.domain
    if kind.shape != SCALAR or not domain.integer or not domain.values and domain.low is None:
        raise Unreadable("an index runs only over a set of integers", node.span)
    if not domain.values:
        variable.low, variable.high = domain.low, domain.high or INFINITY
        return []
    variable.low, variable.high = Num(domain.values[0]), Num(domain.values[-1])
    has_gaps = domain.values[-1] - domain.values[0] >= len(domain.values)
    return membership(Var(variable.symbol), domain) if has_gaps else []
