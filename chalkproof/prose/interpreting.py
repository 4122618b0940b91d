"""Read a step together with a selection of what is known."""

from dataclasses import dataclass, replace

from chalkproof.formulas.definitions import define
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.reading import read_link, read_term
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import Node, parts, scripts, spelling
from chalkproof.notes.model import Hypothesis, Sentence
from chalkproof.prose.forms import mentions
from chalkproof.prose.knowledge import Known
from chalkproof.prose.learning import relation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.properties import facts_from_use, worded_facts
from chalkproof.prose.selection import Selection, body_of, declarations, sides, trees
from chalkproof.prose.typing_names import with_declared, with_inferred, without_bound
from derive.latex import latex
from derive.problem import Fact


@dataclass(frozen=True, slots=True)
class Interpretation:
    """`step` has its reading and its facts. `unread` is what was selected for it and could not be read."""

    step: ProseStep
    selection: Selection
    declared: tuple[Known, ...]
    unread: tuple[Known, ...]

    @property
    def assumed(self) -> tuple[str, ...]:
        """The types and definitions under which it was read, in words."""
        types = (f"${' '.join(old.math.text.split())}$" for old in self.declared if not old.word)
        words = (
            f"${spelling(old.tree)}$ is {old.word.replace('_', ' ')}"
            for old in self.declared
            if _is_adjective(old)
        )
        defined = (
            f"${_written(old, self.selection)}$"
            for old in self.selection.definitions
            if old not in self.unread
        )
        return tuple(dict.fromkeys((*types, *words, *defined, *self.step.reading.guesses)))


def _is_adjective(old: Known) -> bool:
    return old.word not in ("", "vector", "matrix", "constant", "random")


def _written(definition: Known, selection: Selection) -> str:
    head, body, text = definition.tree.children[0], body_of(definition, selection), definition.math.text
    is_there = body in definition.tree.children[1:][: definition.stated]
    written = text[slice(*body.span)].replace("&", "").replace("\\\\", "") if is_there else spelling(body)
    return " ".join(f"{text[slice(*head.span)]} = {written}".split())


def interpret(step: ProseStep, selection: Selection) -> Interpretation:
    known = declarations(step, selection)
    scope = with_declared(_keyword_scope(step, selection), known)
    definitions = [
        relation(old.tree.children[0], "eq", body_of(old, selection)) for old in selection.definitions
    ]
    own = (
        [relation(sides(step)[0], step.sign.name, sides(step)[1])] if step.left.chains == () else sides(step)
    )
    jointly = [*own, *(old.tree for old in selection.relations), *map(_without_parameters, definitions)]
    scope = with_inferred(scope, jointly, known, [old.key for old in selection.definitions])
    scope, undefined = _with_definitions(scope, selection, trees(step, selection))
    scope, facts, unread = _with_facts(scope, selection, [*undefined, *selection.relations])
    scope, worded = worded_facts(scope, known)
    reading = read_link(step.chain, step.position, scope, infer=True)
    facts += [*worded, *facts_from_use(reading)]
    hypotheses = (*_assumptions(step, selection, scope), *(Hypothesis(fact, frozenset()) for fact in facts))
    context = replace(step.context, scope=scope, hypotheses=hypotheses, consequences=())
    return Interpretation(
        replace(step, reading=reading, context=context), selection, tuple(known), tuple(unread)
    )


def _keyword_scope(step: ProseStep, selection: Selection) -> Scope:
    """What keyword sentences declared, without those of other sections if the selection does not reach them."""
    scope = step.context.scope
    if selection.reach is None:
        return scope
    start = step.section.place

    def is_far(origin: object) -> bool:
        return isinstance(origin, Sentence) and (origin.place.source, origin.place.start < start.start) == (
            start.source,
            True,
        )

    far = {key for key, entry in scope.entries.items() if is_far(entry.origin) or selection.reach < 0}
    needed = {used for key, entry in scope.entries.items() if key not in far for used in entry.uses}
    return scope.without(*(far - needed))


def _without_parameters(definition: Node) -> Node:
    """A function's formula says nothing of the type of its name."""
    head, body = definition.children
    return body if head.kind == "product" and head.children[-1].kind == "group" else definition


def _with_definitions(
    scope: Scope, selection: Selection, everything: list[Node]
) -> tuple[Scope, list[Known]]:
    """Define what can be defined. The rest can still serve as equations."""
    calls = {key for tree in everything for key in mentions(tree) if " " in key}
    undefined = []
    for old in selection.definitions:
        head = old.tree.children[0]
        name = spelling(parts(head, "product")[0])
        if head.kind == "script" and "#" not in old.key and spelling(head) == old.key:
            head = Node("name", old.key, (), head.span) if scripts(head)[1].kind == "name" else head
        try:
            if " " in old.key and any(call.startswith(f"{name} ") and call != old.key for call in calls):
                raise Unreadable("the letter names several probabilities")
            scope = define(head, body_of(old, selection), scope, infer=True)
        except Unreadable:
            undefined.append(old)
    return scope, undefined


def _with_facts(
    scope: Scope, selection: Selection, known: list[Known]
) -> tuple[Scope, list[Fact], list[Known]]:
    facts, unread = [], []
    for old in known:
        tree = (
            relation(old.tree.children[0], "eq", body_of(old, selection))
            if old.kind == "definition"
            else old.tree
        )
        reading = read_term(tree, scope, infer=True, remarks=old.remarks)
        if len(reading.goals) == 1 and not reading.doubts:
            scope = without_bound(reading)
            facts.append(Fact(reading.statement, latex(reading.goals[0])))
        else:
            unread.append(old)
    return scope, facts, unread


def _assumptions(step: ProseStep, selection: Selection, scope: Scope) -> list[Hypothesis]:
    """The `Assume` sentences in force whose names still mean the same."""
    before = step.context.scope.entries

    def holds(hypothesis: Hypothesis) -> bool:
        return all(
            key in scope.entries and key in before and scope.entries[key].origin is before[key].origin
            for key in hypothesis.uses
        )

    def carried(old: Hypothesis) -> Hypothesis:
        statement = scope.carried(old.fact.statement, step.context.scope)
        return replace(old, fact=replace(old.fact, statement=statement))

    return [carried(old) for old in step.context.hypotheses if selection.with_assumptions and holds(old)]
