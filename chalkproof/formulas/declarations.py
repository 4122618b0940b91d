"""Give names their types, from memberships, bounds and signatures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from chalkproof.formulas.attempts import attempts, only
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.heads import Head, head_of, script_names, unsquared
from chalkproof.formulas.indices import domain_range, integer_domain, is_index_letter, whole_number
from chalkproof.formulas.inference import POSITIVE
from chalkproof.formulas.redeclaring import with_declaration
from chalkproof.formulas.scope import Entry, Scope, family_key
from chalkproof.formulas.sets import Type, counted, crossed, is_run, set_type
from chalkproof.formulas.state import State
from chalkproof.formulas.statements import proposition
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    is_group,
    is_mark,
    items,
    names,
    scripts,
    spelling,
    unquantified,
)
from derive.build import infinite_sign
from derive.terms import NATURALS, ONE, REALS, SCALAR, ZERO, Domain, Num, Range, Symbol, Term
from derive.walk import free_symbols

T = TypeVar("T")
FLIPPED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


@dataclass(frozen=True, slots=True)
class Adjectives:
    """What words add to a declaration. `constants` holds the `L` of `L`-smooth under `smoothness`."""

    properties: frozenset[str] = frozenset()
    constants: tuple[tuple[str, Node], ...] = ()
    random: bool = False
    integer: bool = False
    domain: Domain = REALS
    regularity: float = 0


PLAIN = Adjectives()


def declare(chains: Sequence[Chain], scope: Scope, infer: bool = False) -> Scope:
    """Declare all that one formula does, such as `x_i \\in R^d, i = 1, \\dots, n`."""
    nodes = [node for chain in chains for node in (proposition(chain), *chain.conditions)]
    nodes = [unquantified(node) for node in nodes]
    indices = {name for node in nodes for head in subjects(node) for name in script_names(head)}
    ranged = [
        node for node in nodes if subjects(node) and all(head.text in indices for head in subjects(node))
    ]
    scope, ranges = index_ranges(list(dict.fromkeys(ranged)), scope)
    for node in dict.fromkeys(nodes):
        if node not in ranged:
            scope = declared(node, scope, ranges, infer=infer)[0]
    return scope


def subjects(node: Node) -> tuple[Node, ...]:
    """What a declaration speaks of, or nothing if it has not the form of one."""
    signs = node.text.split() if node.kind == "relation" else []
    sides = node.children if signs else (node,)
    position = 0
    if signs and all(sign in FLIPPED for sign in signs):
        position = 1 if len(signs) == 2 or not _are_heads(sides[0]) else 0
        if len(signs) > 2 or len({sign[0] for sign in signs}) > 1:
            return ()
    elif signs == ["eq"]:
        is_range = is_run(sides[1]) and all(item.kind == "name" for item in items(sides[0]))
        if not is_range and spelling(sides[1]) != "\\pm 1":
            return ()
    elif signs not in ([], ["in"], ["colon", "to"]):
        return ()
    return items(sides[position]) if _are_heads(sides[position]) else ()


def _are_heads(side: Node) -> bool:
    def is_head(item: Node) -> bool:
        head = head_of(unsquared(item), [*script_names(item)])
        return is_mark(item, "\\dots") or head is not None and not head.parameters

    return all(map(is_head, items(side))) and not is_mark(items(side)[0], "\\dots")


def index_ranges(nodes: Sequence[Node], scope: Scope) -> tuple[Scope, dict[str, Range]]:
    """The range of each index in remarks such as `i = 1, \\dots, m` and `t \\in N`."""
    ranges: dict[str, Range] = {}
    for node in nodes:
        if not subjects(node) or any(subject.kind != "name" for subject in subjects(node)):
            raise Unreadable(f"${spelling(node)}$ is not the range of an index", node.span)
        if node.kind != "relation":
            ranges |= {item.text: scope.indices.get(item.text, Range(ZERO, None)) for item in items(node)}
            continue
        kind, scope, _ = _typed(node, scope, counting=True)
        domain = kind.domain
        if domain.values and domain.integer and domain.values[-1] - domain.values[0] < len(domain.values):
            domain = Domain(True, Num(domain.values[0]), Num(domain.values[-1]))
        is_interval = (
            node.text == "in"
            and not domain.integer
            or spelling(node).startswith("0 le ")
            and domain.high == ONE
        )
        if kind.shape != SCALAR or domain.low is None or is_interval:
            raise Unreadable(f"${spelling(node)}$ is not a run of integers", node.span)
        ranges |= dict.fromkeys(
            (subject.text for subject in subjects(node)), domain_range(integer_domain(domain))
        )
    return replace(scope, indices={**scope.indices, **ranges}), ranges


def with_sizes(
    read: Callable[[State], T], root: Node, scope: Scope, domain: Domain
) -> tuple[T, Scope, set[str]]:
    """Read a type, declaring on the way each bare name that it needs, such as the `N` of `R^N`."""
    for _ in names(root):
        try:
            found = only(attempts(read, scope, ()))
            return found.value, found.state.scope, found.state.uses
        except Undeclared as error:
            scope = scope.adding(error.name, Entry(Symbol(error.name, domain=domain)))
    found = only(attempts(read, scope, ()))
    return found.value, found.state.scope, found.state.uses


def _typed(
    node: Node, scope: Scope, counting: bool = False, quantifies: bool = False
) -> tuple[Type, Scope, set[str]]:
    def read(state: State) -> Type:
        state.in_quantifier = quantifies
        return _type(state, node, counting)

    is_real = not counting and (node.text.split()[0] in FLIPPED or _is_interval(node.children[-1]))
    if is_real:
        found = only(attempts(read, scope, ()))
        return found.value, found.state.scope, found.state.uses
    return with_sizes(read, node, scope, NATURALS)


def _is_interval(node: Node) -> bool:
    return is_group(node, "()", "[]", "(]", "[)") and len(items(node.children[0])) == 2


def _type(state: State, node: Node, counting: bool) -> Type:
    sides = node.children
    if node.text == "in":
        return set_type(state, sides[1])
    if node.text == "eq":
        return (
            set_type(state, Node("group", "{}", sides[1:]))
            if sides[1].kind == "signed"
            else Type(domain=counted(state, sides[1]))
        )
    if node.text == "colon to":
        arguments = [set_type(state, factor) for factor in crossed(sides[1])]
        if any(argument.domain != REALS for argument in arguments):
            raise Unreadable("only a function on all real numbers or vectors is read", sides[1].span)
        return replace(set_type(state, sides[2]), arguments=tuple(argument.shape for argument in arguments))
    domain, own = REALS, subjects(node)
    for left, sign, right in zip(sides, node.text.split(), sides[1:], strict=False):
        sign, other = (sign, right) if items(left) == own else (FLIPPED[sign], left)
        is_size = counting and sign == "le" and domain.low == ONE
        bound = whole_number(state, other, is_size) if counting else state.term(other)
        if bound.shape != SCALAR or {subject.text for subject in own} & set(names(other)):
            raise Unreadable("a bound must be a number that is known before", other.span)
        if sign[0] == "g" and not infinite_sign(bound):
            domain = replace(domain, low=bound, low_open=sign == "gt")
        elif not infinite_sign(bound):
            domain = replace(domain, high=bound, high_open=sign == "lt")
    return Type(domain=domain)


def declared(
    node: Node,
    scope: Scope,
    ranges: Mapping[str, Range],
    adjectives: Adjectives = PLAIN,
    infer: bool = False,
    origin: object = None,
    quantifies: bool = False,
) -> tuple[Scope, list[str]]:
    """The scope after one declaration, and its keys. The set of one that `quantifies` may be empty."""
    written = subjects(node)
    if not written:
        raise Unreadable(f"${spelling(node)}$ is not a declaration", node.span)
    kind, uses = Type(domain=adjectives.domain), set[str]()
    if node.kind == "relation":
        kind, scope, uses = _typed(node, scope, quantifies=quantifies)
    constants, scope, used = with_constants(adjectives, scope)
    uses |= used
    heads, scope, ranges = _heads(written, scope, ranges, infer)
    for head in heads:
        symbol = _symbol(head, kind, tuple(ranges[index] for index in head.indices), adjectives, constants)
        ends = [end for extent in symbol.ranges for end in extent if end]
        scope = with_declaration(
            scope, head, Entry(symbol, frozenset(uses | keys_of(scope, ends)), origin=origin)
        )
    return scope, [head.key for head in heads]


def with_constants(adjectives: Adjectives, scope: Scope) -> tuple[dict[str, Term], Scope, set[str]]:
    """The constants of smoothness and convexity. One that is not declared is positive."""

    def read(state: State) -> dict[str, Term]:
        return {name: state.term(node) for name, node in adjectives.constants}

    written = Node("list", ",", tuple(node for _, node in adjectives.constants))
    return with_sizes(read, written, scope, POSITIVE) if adjectives.constants else ({}, scope, set())


def described_function(old: Symbol, adjectives: Adjectives, constants: Mapping[str, Term]) -> Symbol:
    """A function that is also as convex and as smooth as these words say."""
    return replace(
        old,
        properties=old.properties | adjectives.properties,
        smoothness=constants.get("smoothness", old.smoothness),
        strong_convexity=constants.get("strong_convexity", old.strong_convexity),
        regularity=max(old.regularity, adjectives.regularity),
    )


def keys_of(scope: Scope, terms: Sequence[Term]) -> set[str]:
    symbols = free_symbols(*terms)
    return {key for key, entry in scope.entries.items() if entry.meaning in symbols} if symbols else set()


def _heads(
    written: tuple[Node, ...], scope: Scope, ranges: Mapping[str, Range], infer: bool
) -> tuple[list[Head], Scope, Mapping[str, Range]]:
    if any(is_mark(node, "\\dots") for node in written):
        return _listed_family(written, scope)
    letters = {name for node in written for name in script_names(node)}
    implied = {
        name: scope.indices.get(name) or Range(ONE if name in "ij" else ZERO, None) for name in letters
    }
    usual = [
        name
        for name in letters
        if name in scope.indices or name in ("i", "j") or infer and is_index_letter(name)
    ]
    ranges = ranges or {name: implied[name] for name in usual if not _has_offset(written, name)}
    heads = [head_of(unsquared(node), ranges) for node in written]
    if None in heads:
        raise Unreadable("a superscript in the declaration is not an index", written[0].span)
    return [head for head in heads if head], scope, ranges


def _has_offset(written: tuple[Node, ...], name: str) -> bool:
    return any(part.kind == "sum" and name in names(part) for node in written for part in node.walk())


def _listed_family(written: tuple[Node, ...], scope: Scope) -> tuple[list[Head], Scope, Mapping[str, Range]]:
    r"""`x_1, \dots, x_n` is a family. Several such lists may follow each other, over one range."""
    runs: dict[str, list[Node]] = {}
    heads: dict[str, Head] = {}
    for node in written:
        base, below, above = scripts(node)
        is_above = is_group(above, "()")
        if base.kind == "name" and (is_above or below != EMPTY):
            name = base.text
            heads[name] = Head(family_key(name, int(not is_above), int(is_above)), name, ("#",), (), is_above)
        elif base.kind == "name" or not heads:
            raise Unreadable("the list with dots is not one family", node.span)
        runs.setdefault(name, []).append(
            node if base.kind == "mark" else above.children[0] if is_above else below
        )
    listings = {Node("list", ",", tuple(run), written[0].span) for run in runs.values()}
    if len(listings) > 1:
        raise Unreadable("the lists with dots have different ranges", written[0].span)
    (listing,) = listings
    domain, scope, _ = with_sizes(lambda state: counted(state, listing), listing, scope, NATURALS)
    return list(heads.values()), scope, {"#": domain_range(domain)}


def _symbol(
    head: Head, kind: Type, ranges: tuple[Range, ...], adjectives: Adjectives, constants: Mapping[str, Term]
) -> Symbol:
    properties = kind.properties | adjectives.properties
    is_square = kind.shape.rows == kind.shape.columns and kind.shape != SCALAR and not kind.arguments
    of_functions = properties & {"smooth", "convex"}
    if of_functions and not kind.arguments or properties - of_functions and not is_square:
        raise Unreadable(f"${head.name}$ cannot be {' and '.join(sorted(properties)).replace('_', ' ')}")
    if (constants or "convex" in properties) and (len(kind.arguments) != 1 or kind.shape != SCALAR):
        raise Unreadable("convexity and smoothness are read for a real function of one argument")
    domain = integer_domain(kind.domain) if adjectives.integer and kind.domain != REALS else kind.domain
    if adjectives.integer and domain == REALS:
        domain = Domain(integer=True)
    return Symbol(
        head.name,
        kind.shape,
        domain,
        ranges,
        kind.arguments,
        properties,
        constants.get("smoothness"),
        constants.get("strong_convexity"),
        adjectives.random,
        "superscript" if head.above else "subscript",
        adjectives.regularity,
    )
