"""Read a step together with a selection of what is known."""

from dataclasses import dataclass, replace

from chalkproof.formulas.definitions import define
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.reading import read_link, read_term
from chalkproof.formulas.scope import Entry, Scope
from chalkproof.formulas.syntax import EMPTY, Node, introduced, names, parts, scripts, spelling
from chalkproof.notes.model import Hypothesis, Sentence
from chalkproof.prose import probability
from chalkproof.prose.forms import differentiated_name, has_derivative
from chalkproof.prose.knowledge import Known
from chalkproof.prose.learning import relation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import calls, free_indices, is_phrase, mentions
from chalkproof.prose.properties import (
    bounds_on_integers,
    facts_from_use,
    nonempty_sum,
    ranges_of_indices,
    ranges_of_varied,
    worded_facts,
)
from chalkproof.prose.selection import NEAR, Selection, body_of, declarations, sides, trees
from chalkproof.prose.typing_names import with_declared, with_inferred, without_bound
from derive.latex import latex
from derive.problem import Fact
from derive.terms import SIZES, Symbol

_FIXED = "is one fixed index"
_IS_NUMBER = " is a number"


@dataclass(frozen=True, slots=True, eq=False)
class Interpretation:
    """`step` has its reading and its facts. `unread` is what was selected for it and could not be read."""

    step: ProseStep
    selection: Selection
    declared: tuple[Known, ...]
    unread: tuple[Known, ...]

    @property
    def is_near(self) -> bool:
        return all(self.step.passage.distance(old.passage) <= NEAR for old in self.selection.definitions)

    @property
    def may_be_stale(self) -> bool:
        """Does it use a far definition of a name that the file gives several meanings?"""
        passage = self.step.passage
        return any(
            old.is_changed and passage.distance(old.passage) > NEAR for old in self.selection.definitions
        )

    @property
    def assumed(self) -> tuple[str, ...]:
        """The types and definitions under which it was read, in words."""
        types = (f"${' '.join(old.math.text.split())}$" for old in self.declared if not old.word)
        words = (
            f"${spelling(old.tree)}$ is {_adjective(old)}" for old in self.declared if _is_adjective(old)
        )
        defined = (
            f"${_written(old, self.selection)}$"
            for old in self.selection.definitions
            if old not in self.unread
        )
        rules = [probability.RULES] * self.selection.probability_rules
        return tuple(dict.fromkeys((*types, *words, *defined, *rules, *_gathered(self.step.reading.guesses))))


def _gathered(guesses: tuple[str, ...]) -> list[str]:
    """Say once that several names are numbers."""
    numbers = [
        guess.removesuffix(_IS_NUMBER) for guess in guesses if guess[0] == "$" and guess.endswith(_IS_NUMBER)
    ]
    if len(numbers) < 2:
        return list(guesses)
    others = [guess for guess in guesses if guess.removesuffix(_IS_NUMBER) not in numbers]
    return [*others, f"{', '.join(numbers)} are numbers"]


def _adjective(old: Known) -> str:
    if old.remarks:
        return f"${spelling(old.remarks[0])}$-{'smooth' if old.word == 'smoothness' else 'strongly convex'}"
    return old.word.replace("_", " ")


def _is_adjective(old: Known) -> bool:
    return old.word not in (
        "",
        "vector",
        "matrix",
        "constant",
        "random",
        "covariance",
        "probability",
        "signed",
    )


def _written(definition: Known, selection: Selection) -> str:
    head, body, text = definition.tree.children[0], body_of(definition, selection), definition.math.text
    is_there = body in definition.tree.children[1:][: definition.stated]
    written = text[slice(*body.span)].replace("&", "").replace("\\\\", "") if is_there else spelling(body)
    return " ".join(f"{text[slice(*head.span)]} = {written}".split())


def interpret(step: ProseStep, selection: Selection) -> Interpretation:
    known = declarations(step, selection)
    scope = with_declared(_keyword_scope(step, selection), known)
    scope, named = _with_phrases(scope, selection, _differentiated_phrase(step, selection))
    if selection.probability_rules:
        scope = replace(scope, phrases=probability.phrases(step))
    jointly = _jointly(step, selection)
    summed = {name for tree in jointly for node in tree.walk() for name in introduced(node)}
    named = [_as_family(old, summed) for old in named]
    scope = with_inferred(_with_fixed_indices(scope, step, named), jointly, known, [old.key for old in named])
    scope, undefined = _with_definitions(scope, selection, named)
    scope, facts, unread = _with_facts(scope, selection, [*undefined, *selection.relations])
    scope, worded = worded_facts(scope, known)
    reading = read_link(step.chain, step.position, scope, infer=True)
    facts += [
        *worded,
        *bounds_on_integers(reading.scope, known),
        *facts_from_use(reading),
        *ranges_of_varied(reading),
        *ranges_of_indices(reading),
        *nonempty_sum(reading),
    ]
    hypotheses = (*_assumptions(step, selection, scope), *(Hypothesis(fact, frozenset()) for fact in facts))
    context = replace(step.context, scope=scope, hypotheses=hypotheses, consequences=())
    read = replace(step, reading=reading, context=context)
    return Interpretation(read, selection, tuple(known), tuple(unread))


def _jointly(step: ProseStep, selection: Selection) -> list[Node]:
    """All that shows how the step's names are used."""
    left, right = sides(step)
    found = [left, right] if step.left.chains else [relation(left, step.sign.name, right)]
    neighbours = step.chain.sides[max(0, step.position - 1) : step.position + 3]
    found += [side.tree for side in neighbours if side.tree and side not in (step.left, step.right)]
    found += [old.tree for old in selection.relations]
    for old in selection.definitions:
        head, body = old.tree.children[0], body_of(old, selection)
        is_call = head.kind == "product" and head.children[-1].kind == "group"
        found.append(body if is_call else relation(head, "eq", body))
    return found


def _differentiated_phrase(step: ProseStep, selection: Selection) -> Known | None:
    """The definition of `P(w)`, if the step is its derivative and has no `P` of anything else."""
    name = differentiated_name(step.written_left)
    own = [old for old in selection.definitions if is_phrase(old.key) and old.key.startswith(f"{name} (")]
    called = {each for each in calls(*trees(step, selection)) if each[0].text == name}
    is_plain = all(argument.kind == "name" for _, arguments in called for argument in arguments)
    return own[0] if own and len(called) == 1 and is_plain else None


def _with_phrases(scope: Scope, selection: Selection, function: Known | None) -> tuple[Scope, list[Known]]:
    """Let each phrase stand for its formula, unless that is circular. Give the other definitions."""
    phrases, others = {}, []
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


def _keyword_scope(step: ProseStep, selection: Selection) -> Scope:
    """What keyword sentences declared, but for what is out of the selection's reach."""
    scope, start = step.context.scope, step.section.place

    def is_far(origin: object) -> bool:
        place = origin.place if isinstance(origin, Sentence) else start
        return selection.reach is not None and place.source is start.source and place.start < start.start

    far = {key for key, entry in scope.entries.items() if is_far(entry.origin)}
    needed = {used for key, entry in scope.entries.items() if key not in far for used in entry.uses}
    return scope.without(*(far - needed)) if far else scope


def _as_family(definition: Known, summed: set[str]) -> Known:
    """The `n` of a defined `a_n` is a label, unless a sum runs over it."""
    base, below, _ = scripts(definition.tree.children[0])
    is_family = (
        below.text in summed & free_indices(definition.tree.children[-1]) and "#" not in definition.key
    )
    return replace(definition, key=f"{base.text}#") if is_family else definition


def _with_fixed_indices(scope: Scope, step: ProseStep, definitions: list[Known]) -> Scope:
    """A derivative of a loss that is defined for example `i` is taken at that one `i`."""
    own = set().union(*map(free_indices, sides(step))) if has_derivative(sides(step)[0]) else set()
    for old in definitions if own else ():
        head, body = old.tree.children[0], old.tree.children[-1]
        for name in sorted(own & free_indices(body) - set(names(head)) - scope.entries.keys()):
            scope = scope.adding(name, Entry(Symbol(name, domain=SIZES), guess=f"${name}$ {_FIXED}"))
    return scope


def _with_definitions(scope: Scope, selection: Selection, known: list[Known]) -> tuple[Scope, list[Known]]:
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


def _assumptions(step: ProseStep, selection: Selection, scope: Scope) -> tuple[Hypothesis, ...]:
    """The `Assume` sentences in force whose names still mean the same."""
    before = step.context.scope.entries
    changed = [
        key
        for key, entry in scope.entries.items()
        if key in before and entry.origin is not before[key].origin
    ]
    return step.context.moved_to(scope, changed).hypotheses if selection.with_assumptions else ()
