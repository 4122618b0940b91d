"""Put the definitions that were selected for a step into its scope."""

from dataclasses import replace

from chalkproof.formulas.definitions import define
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.scope import Entry, Scope
from chalkproof.formulas.syntax import EMPTY, Node, bound_names, names, parts, scripts, spelling
from chalkproof.prose.forms import differentiated_name, has_derivative
from chalkproof.prose.knowledge import Known
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import calls, free_indices, is_phrase, mentions
from chalkproof.prose.selection import Selection, body_of, sides, trees
from derive.terms import SIZES, Symbol

_FIXED = "is one fixed index"


def _differentiated_phrase(step: ProseStep, selection: Selection) -> Known | None:
    """The definition of `P(w)`, if the step is its derivative and has no `P` of anything else."""
    name = differentiated_name(step.written_left)
    own = [old for old in step.knowledge.phrases_of(name) if old in selection.definitions]
    if not own:
        return None
    called = {each for each in calls(*trees(step, selection)) if each[0].text == name}
    is_plain = all(argument.kind == "name" for _, arguments in called for argument in arguments)
    return own[0] if len(called) == 1 and is_plain else None


def with_phrases(scope: Scope, step: ProseStep, selection: Selection) -> tuple[Scope, list[Known]]:
    """Let each phrase stand for its formula, unless that is circular. Give the other definitions."""
    phrases, others, function = {}, [], _differentiated_phrase(step, selection)
    for number, old in enumerate(selection.definitions):
        factors, body = parts(old.tree.children[0], "product"), body_of(old, selection)
        later = {each.key for each in selection.definitions[number:]}
        if old is function:
            others.append(replace(old, key=factors[0].text))
        elif is_phrase(old.key) and later.isdisjoint(mentions(body)):
            if len(factors) == 2:
                phrases[factors[0], factors[1]] = body
            else:  # It is the logarithm that has a formula.
                phrases.setdefault((factors[1], factors[2]), _exponential(body))
        else:
            others.append(old)
    return replace(scope, phrases=phrases), others


def _exponential(power: Node) -> Node:
    return Node(
        "product",
        "",
        (Node("name", "\\exp", (), power.span), Node("group", "()", (power,), power.span)),
        power.span,
    )


def as_family(definition: Known, jointly: list[Node]) -> Known:
    """The `n` of a defined `a_n` is a label, unless a sum runs over it. So is a `t` beside only `x_0`."""
    head = definition.tree.children[0]
    base, below, _ = scripts(head)
    if _starts_from_zero(definition) and below.text not in bound_names(*jointly):
        members = (scripts(node) for tree in jointly for node in tree.walk() if node.kind == "script")
        if len({spelling(index) for letter, index, _ in members if letter == base}) == 2:
            return replace(definition, key=spelling(head))
    if "#" in definition.key or below.text not in free_indices(definition.tree.children[-1]):
        return definition
    is_summed = below.text in bound_names(*jointly)
    return replace(definition, key=f"{base.text}#") if is_summed else definition


def with_fixed_indices(scope: Scope, step: ProseStep, definitions: list[Known]) -> Scope:
    """A derivative of a loss that is defined for example `i` is taken at that one `i`.

    The `t` of an `x_t` that is given by `x_0` is one time too.
    """
    for old in (old for old in definitions if "#" not in old.key and _starts_from_zero(old)):
        time = scripts(old.tree.children[0])[1].text
        scope = scope if time in scope.entries else _with_fixed(scope, time)
    own = set().union(*map(free_indices, sides(step))) if has_derivative(sides(step)[0]) else set()
    for old in definitions if own else ():
        head, body = old.tree.children[0], old.tree.children[-1]
        summed = bound_names(body, *sides(step))
        for name in sorted(own & free_indices(body) - {*names(head), *summed, *scope.entries}):
            scope = _with_fixed(scope, name)
    return scope


def _starts_from_zero(definition: Known) -> bool:
    """Is an `x_t` given by `x_0`, with a `t` that is only ever a subscript and so may count?"""
    head, *bodies = definition.tree.children
    base, below, _ = scripts(head)
    if below.kind != "name" or f"{base.text}_0" not in definition.mentions:
        return False
    nodes = [node for body in bodies for node in body.walk()]
    return nodes.count(below) == sum(scripts(node)[1] == below for node in nodes)


def _with_fixed(scope: Scope, index: str) -> Scope:
    return scope.adding(index, Entry(Symbol(index, domain=SIZES), guess=f"${index}$ {_FIXED}"))


def with_defined(scope: Scope, selection: Selection, known: list[Known]) -> tuple[Scope, list[Known]]:
    """Define what can be defined. The rest can still serve as equations."""
    undefined = [old for old in known if is_phrase(old.key)]
    for old in (old for old in known if old not in undefined):
        head = old.tree.children[0]
        if _is_one_layer(head, scope):
            head = Node("name", spelling(head), (), head.span)
        elif spelling(head) == old.key and scripts(head)[1].kind == "name" and scripts(head)[2].text != "2":
            head = Node("name", old.key, (), head.span)  # its subscript is a label, although it is a letter
        try:
            scope = define(head, body_of(old, selection), scope, infer=True)
        except Unreadable:
            undefined.append(old)
    return scope, undefined


def _is_one_layer(head: Node, scope: Scope) -> bool:
    """Is it `z^{(l)}` at a fixed `l`?"""
    _, below, above = scripts(head)
    entries = [scope.entries.get(name) for name in names(above)]
    return (
        above.kind == "group"
        and below == EMPTY
        and any(each and each.guess.endswith(_FIXED) for each in entries)
    )
