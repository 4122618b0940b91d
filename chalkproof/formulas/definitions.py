"""Give a name the meaning of a formula."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chalkproof.formulas.attempts import Attempt, attempts, only
from chalkproof.formulas.binders import bound_symbol
from chalkproof.formulas.calls import ranges_of
from chalkproof.formulas.declarations import index_ranges, keys_of, subjects
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.heads import Head, head_of, script_names, unsquared
from chalkproof.formulas.indices import is_index_letter, range_domain
from chalkproof.formulas.inference import is_bold, is_integer
from chalkproof.formulas.lookup import is_function, shape_of
from chalkproof.formulas.quantifiers import quantified
from chalkproof.formulas.redeclaring import superseded
from chalkproof.formulas.scope import Entry, Scope, family_key
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    is_group,
    joined,
    names,
    parts,
    scripts,
    spelling,
    unquantified,
)
from derive.terms import ONE, REALS, SCALAR, Definition, Range, Symbol, Var
from derive.walk import declaration_terms, free_symbols


def define(head: Node, body: Node, scope: Scope, infer: bool = False) -> Scope:
    return defined(head, body, scope, (), infer)[0]


def defined(
    written: Node,
    body: Node,
    scope: Scope,
    remarks: Sequence[Node],
    infer: bool = False,
    origin: object = None,
) -> tuple[Scope, str]:
    """The scope after one definition, and the key that it defined."""
    written, body, remarks = _by_entries(written, body, [unquantified(node) for node in remarks])
    letters = script_names(written)
    of_indices = [node for node in remarks if any(subject.text in letters for subject in subjects(node))]
    scope, ranges = index_ranges([node for node in of_indices if node.kind == "relation"], scope)
    said = {subject.text for node in of_indices for subject in subjects(node)}
    head = _head(written, [name for name in letters if name in said or _may_run(name, body, scope)])
    of_parameters = [node for node in remarks if node not in of_indices]
    inside = _with_parameter_types(head, of_parameters, scope)
    domain = () if infer else tuple(node for node in of_parameters if _restricts(node, inside))
    draft = _Draft(head, body, ranges, infer)
    found = draft.read(inside)
    definition, state = found.value, found.state
    uses = state.uses - {*draft.parameters, *head.indices}
    if head.key in uses or not state.asserts or state.free.keys() - set(head.indices):
        raise Unreadable(f"the formula does not give ${head.name}$ one value", body.span)
    uses |= {name for node in domain for name in names(node) if name in scope.entries} - {*draft.parameters}
    is_piece = _is_another_piece(scope.entries.get(head.key), definition, domain)
    doubts = [*state.doubts, *[f"only the last piece of ${head.name}$ is used"] * is_piece]
    if is_group(body, "[]") and body.children[0].kind == "list" and definition.body.shape.columns == ONE:
        doubts.append(f"${head.name}$ is taken for a column, although it is written as a row")
    own = (*definition.indices, *definition.parameters)
    uses |= keys_of(found.scope, [term for symbol in own for term in declaration_terms(symbol)])
    guessed = {key: entry for key, entry in state.inferred.items() if entry.meaning not in own}
    scope = scope.following(state.scope)
    scope = replace(scope, entries={**scope.entries, **guessed})
    scope = scope.without(*superseded(scope, head, definition.body.shape != SCALAR, origin))
    keys = tuple(draft.family(name, inside) or name for name in map(spelling, head.parameters))
    return scope.adding(
        head.key,
        Entry(
            definition,
            frozenset(uses),
            keys,
            (written, body),
            origin=origin,
            doubts=() if infer else tuple(doubts),
            domain=domain,
        ),
    ), head.key


def _restricts(remark: Node, inside: Scope) -> bool:
    """A space such as `R^n` gives a parameter its type and no more."""
    entries = (inside.entries.get(spelling(subject)) for subject in subjects(remark))
    domains = [entry.meaning.domain for entry in entries if entry and isinstance(entry.meaning, Symbol)]
    return remark.kind == "relation" and not (remark.text == "in" and set(domains) == {REALS})


def _is_another_piece(old: Entry | None, new: Definition, domain: tuple[Node, ...]) -> bool:
    """Was the name last defined on another domain, or for another range of indices?"""
    if old is None or not isinstance(old.meaning, Definition):
        return False
    starts = [[extent.low for extent in ranges_of(each)] for each in (old.meaning, new)]
    return bool(old.domain and domain) and old.domain != domain or starts[0] != starts[1]


def _by_entries(written: Node, body: Node, remarks: list[Node]) -> tuple[Node, Node, list[Node]]:
    """`s(z)_k = ...` defines `s(z)` as the vector of these entries."""
    *name, last = parts(written, "product")
    bracket, below, above = scripts(last)
    if not (name and is_group(bracket, "()") and below != EMPTY and above == EMPTY):
        return written, body, remarks
    if not names(below) or not set(names(below)) <= free_names(body):
        raise Unreadable("the formula does not use the index of the entry", written.span)
    table = Node("script", "", (Node("group", "[]", (body,), body.span), below, EMPTY), body.span)
    others = [node for node in remarks if not any(head.text in names(below) for head in subjects(node))]
    return joined("product", [*name, bracket]), table, others


def _head(written: Node, indices: list[str]) -> Head:
    r"""A variance may be defined under the name `\sigma^2`, which says nothing of `\sigma`."""
    if unsquared(written) is not written:
        return Head(spelling(written), spelling(written))
    head = head_of(written, indices)
    if head is None:
        raise Unreadable(f"${spelling(written)}$ is not a name that can be defined", written.span)
    return head


def _may_run(name: str, body: Node, scope: Scope) -> bool:
    """Is a letter in the scripts of a head an index, although no remark gives its range?"""
    if name not in free_names(body):
        return False
    if name not in scope.entries:
        return is_index_letter(name) or name in scope.indices or name in "abcpqrs"
    is_size = len(scope.dependents([name])) > 1
    return is_integer(scope.entries[name]) and is_index_letter(name) and not is_size


def _with_parameter_types(head: Head, remarks: Sequence[Node], scope: Scope) -> Scope:
    found = quantified([Node("forall", "", (node,)) for node in remarks], scope, ())
    if not set(found.names) <= set(map(spelling, head.parameters)) or remarks and not found.names:
        raise Unreadable("the remark speaks of no index or parameter of the definition", remarks[0].span)
    return found.scope


@dataclass(frozen=True, slots=True)
class _Draft:
    head: Head
    body: Node
    ranges: dict[str, Range]
    infer: bool

    @property
    def parameters(self) -> dict[str, Node]:
        return {spelling(node): node for node in map(unsquared, self.head.parameters)}

    def read(self, scope: Scope) -> Attempt[Definition]:
        """A parameter has the shape of its declared namesake or, failing that, the one that its use shows."""
        real = [name for name in self.parameters if not self.family(name, scope)]
        typed = [name for name in real if name in scope.entries and not is_function(scope.entries[name])]
        entries = [name for name in real if name not in typed and _is_numbered(self.parameters[name], scope)]
        try:
            return self._attempt(scope, real, typed + entries)
        except Unreadable as error:
            try:
                return self._attempt(scope, real, [])
            except Unreadable:
                raise error from None

    def family(self, name: str, scope: Scope) -> str | None:
        """The declared family that a parameter stands for, if the body uses its members."""
        nodes = list(self.body.walk())
        members = sum(node.kind == "script" and node.children[0].text == name for node in nodes)
        is_also_bare = members < sum(node.text == name for node in nodes)
        if not members or is_also_bare and name in scope.entries:
            return None
        keys = [key for count in (1, 2) if (key := family_key(name, count)) in scope.entries]
        return next(
            (key for key in keys if not is_also_bare or shape_of(scope.entries[key].meaning) == SCALAR), None
        )

    def _attempt(self, scope: Scope, real: list[str], typed: list[str]) -> Attempt[Definition]:
        head, untyped = self.head, frozenset(real) - set(typed)
        running = frozenset(head.indices) - set(self.ranges)
        visible = {key: entry for key, entry in scope.entries.items() if key not in untyped | running}

        def read(state: State) -> Definition:
            given = {name: Symbol(name, domain=range_domain(extent)) for name, extent in self.ranges.items()}
            with state.binding(given | {name: self._typed(state, name) for name in typed}):
                value = state.term(self.body)
                indices = tuple(_symbol(state, Node("name", name)) for name in head.indices)
                parameters = tuple(_symbol(state, self.parameters[name]) for name in real)
            namesakes = (scope.entries[name].meaning for name in untyped if name in scope.entries)
            if not set(namesakes).isdisjoint(free_symbols(value)):
                raise Unreadable("it uses a definition in which a parameter has another type", self.body.span)
            return Definition(
                head.name, value, indices, parameters, "superscript" if head.above else "subscript"
            )

        guessable = untyped | {core(self.parameters[name]).text for name in untyped}
        return only(
            attempts(read, replace(scope, entries=visible), (self.body,), self.infer, guessable, running)
        )

    def _typed(self, state: State, name: str) -> Symbol:
        if name not in state.scope.entries:
            return Symbol(name)
        meaning = state.scope.entries[name].meaning
        if isinstance(meaning, Symbol) and meaning.random:
            return meaning
        counts = isinstance(meaning, Symbol) and meaning.domain.integer and not meaning.domain.values
        return bound_symbol(state, name, self.body, shape_of(meaning), INTEGERS if counts else REALS)


def _is_numbered(parameter: Node, scope: Scope) -> bool:
    """Is it written as an entry, such as `x_1`, and so a number?"""
    base, below, _ = scripts(parameter)
    return below.kind == "number" and not is_bold(base.text) and family_key(base.text, 1) not in scope.entries


def _symbol(state: State, node: Node) -> Symbol:
    term = state.term(node)
    if not isinstance(term, Var) or term.indices:
        raise Unreadable("a parameter must be a plain name", node.span)
    return term.symbol
