"""Give a name the meaning of a formula."""

from collections.abc import Sequence
from dataclasses import replace

from chalkproof.formulas.attempts import Attempt, attempts, only
from chalkproof.formulas.binders import bound_symbol
from chalkproof.formulas.declarations import index_ranges, keys_of, subjects, superseded
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.heads import Head, head_of, script_names, unsquared
from chalkproof.formulas.indices import is_index_letter, range_domain
from chalkproof.formulas.inference import is_integer
from chalkproof.formulas.lookup import is_function, shape_of
from chalkproof.formulas.quantifiers import quantified
from chalkproof.formulas.relations import is_proposition
from chalkproof.formulas.scope import Entry, Scope, family_key
from chalkproof.formulas.state import INTEGERS, State
from chalkproof.formulas.syntax import Node, core, free_names, spelling
from derive.terms import REALS, SCALAR, Definition, Range, Symbol, Term, Var
from derive.walk import declaration_terms

__all__ = ["define", "defined", "head_of"]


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
    remarks = [node.children[0] if node.kind == "forall" else node for node in remarks]
    letters = script_names(written)
    of_indices = [node for node in remarks if any(subject.text in letters for subject in subjects(node))]
    scope, ranges = index_ranges([node for node in of_indices if node.kind == "relation"], scope)
    said = {subject.text for node in of_indices for subject in subjects(node)}
    head = head_of(written, [name for name in letters if name in said or _may_run(name, body, scope)])
    if head is None or is_proposition(body):
        raise Unreadable(f"${spelling(written)}$ is not a name that can be defined", written.span)
    scope_inside = _with_parameter_types(head, [node for node in remarks if node not in of_indices], scope)
    try:
        found = _read(head, body, scope_inside, ranges, infer, use_declared=True)
    except Unreadable as error:
        try:
            found = _read(head, body, scope_inside, ranges, infer, use_declared=False)
        except Unreadable:
            raise error from None
    definition, keys = found.value
    uses = found.state.uses - {key.removesuffix("^2") for key in keys} - set(head.indices)
    if head.key in uses or not found.state.asserts or set(found.state.free) - set(head.indices):
        raise Unreadable(f"the formula does not give ${head.name}$ one value", body.span)
    own = (*definition.indices, *definition.parameters)
    uses |= keys_of(found.scope, [term for symbol in own for term in declaration_terms(symbol)])
    entries = {key: entry for key, entry in found.scope.entries.items() if entry.meaning not in own}
    entries |= {key: entry for key, entry in scope.entries.items() if key not in entries}
    entries = {key: entry for key, entry in entries.items() if key not in keys or key in scope.entries}
    scope = replace(found.scope, entries=entries)
    scope = scope.without(*superseded(scope, head, definition.body.shape != SCALAR, origin))
    entry = Entry(definition, frozenset(uses), keys, (written, body), origin=origin)
    return scope.adding(head.key, entry), head.key


def _may_run(name: str, body: Node, scope: Scope) -> bool:
    """Is a letter in the scripts of a head an index, although no remark gives its range?"""
    entry = scope.entries.get(name)
    if entry is not None:
        return (
            name in free_names(body)
            and is_integer(entry)
            and is_index_letter(name)
            and not _is_size(name, scope)
        )
    return name in free_names(body) and (is_index_letter(name) or name in scope.indices or name in "abcpqrs")


def _is_size(name: str, scope: Scope) -> bool:
    return len(scope.dependents([name])) > 1


def _with_parameter_types(head: Head, remarks: Sequence[Node], scope: Scope) -> Scope:
    if not remarks:
        return scope
    found = quantified([Node("forall", "", (node,)) for node in remarks], scope, ())
    if not set(found.names) <= {spelling(parameter) for parameter in head.parameters}:
        raise Unreadable("the remark speaks of no index or parameter of the definition", remarks[0].span)
    return found.scope


def _read(
    head: Head, body: Node, scope: Scope, ranges: dict[str, Range], infer: bool, use_declared: bool
) -> Attempt[tuple[Definition, tuple[str, ...]]]:
    written = {spelling(unsquared(node)): unsquared(node) for node in head.parameters}
    families = {name: key for name in written if (key := _family(name, body, scope))}
    known = [name for name in written if use_declared and name in scope.entries and name not in families]
    known = [name for name in known if not is_function(scope.entries[name])]
    untyped = frozenset(written) - set(known) - set(families)
    running = frozenset(head.indices) - set(ranges)
    hidden = untyped | running
    inside = replace(scope, entries={key: entry for key, entry in scope.entries.items() if key not in hidden})

    def read(state: State) -> tuple[Definition, tuple[str, ...]]:
        indices = {
            name: Symbol(name, domain=range_domain(ranges[name])) for name in head.indices if name in ranges
        }
        parameters = {name: _parameter(state, name, body) for name in known}
        with state.binding(indices | parameters):
            value = state.term(body)
            open_names = {name: written.get(name) or Node("name", name) for name in (*head.indices, *written)}
            symbols = {
                name: _symbol_of(state.term(node))
                for name, node in open_names.items()
                if name not in families
            }
        definition = Definition(
            head.name,
            value,
            tuple(symbols[name] for name in head.indices),
            tuple(symbols[name] for name in written if name not in families),
            "superscript" if head.above else "subscript",
        )
        return definition, tuple(families.get(name, name) for name in map(spelling, head.parameters))

    guessable = untyped | {core(written[name]).text for name in untyped}
    return only(attempts(read, inside, (body,), infer, guessable, running))


def _family(name: str, body: Node, scope: Scope) -> str | None:
    """The family that a parameter stands for, if the body uses its members and never the bare name."""
    uses = [node for node in body.walk() if node.kind == "script" and node.children[0].text == name]
    members = sum(node.children[1].kind != "empty" for node in uses)
    if not members or members < sum(node.text == name for node in body.walk()) and name in scope.entries:
        return None
    keys = [key for count in (1, 2) if (key := family_key(name, count)) in scope.entries]
    is_alone = members == sum(node.text == name for node in body.walk())
    return next((key for key in keys if is_alone or shape_of(scope.entries[key].meaning) == SCALAR), None)


def _parameter(state: State, name: str, body: Node) -> Symbol:
    entry = state.scope.entries[name]
    if isinstance(entry.meaning, Symbol) and entry.meaning.random:
        return entry.meaning
    counts = is_integer(entry) and isinstance(entry.meaning, Symbol) and not entry.meaning.domain.values
    return bound_symbol(state, name, body, shape_of(entry.meaning), INTEGERS if counts else REALS)


def _symbol_of(term: Term) -> Symbol:
    if not isinstance(term, Var) or term.indices:
        raise Unreadable("a parameter must be a plain name", term.span)
    return term.symbol
