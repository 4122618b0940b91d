"""Read a step together with a selection of what is known."""

from dataclasses import dataclass, replace

from chalkproof.formulas.reading import read_link, read_term
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import Node, spelling
from chalkproof.notes.model import Hypothesis, Sentence
from chalkproof.prose import probability
from chalkproof.prose.defining import as_family, with_defined, with_fixed_indices, with_phrases
from chalkproof.prose.forms import bound_letters
from chalkproof.prose.knowledge import Known
from chalkproof.prose.learning import relation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.properties import bounds_on_integers, facts_from_use, worded_facts
from chalkproof.prose.ranges import implied_ranges
from chalkproof.prose.selection import NEAR, Selection, body_of, declarations, sides
from chalkproof.prose.typing_names import with_declared, with_inferred, without_bound
from derive.latex import latex
from derive.problem import Fact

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
        "normaliser",
        "dependent",
        "from_zero",
    )


def _written(definition: Known, selection: Selection) -> str:
    head, body, text = definition.tree.children[0], body_of(definition, selection), definition.math.text
    is_there = body in definition.tree.children[1:][: definition.stated]
    written = text[slice(*body.span)].replace("&", "").replace("\\\\", "") if is_there else spelling(body)
    return " ".join(f"{text[slice(*head.span)]} = {written}".split())


def interpret(step: ProseStep, selection: Selection) -> Interpretation:
    known = declarations(step, selection)
    scope = with_declared(_keyword_scope(step, selection), known)
    scope, named = with_phrases(scope, step, selection)
    if selection.probability_rules:
        scope = replace(scope, phrases=probability.phrases(step))
    jointly = _jointly(step, selection)
    named = [as_family(old, jointly) for old in named]
    bound = bound_letters(*(side.tree for side in step.editable_sides if side.tree))
    scope = with_inferred(
        with_fixed_indices(scope, step, named), jointly, known, [old.key for old in named], bound
    )
    scope, undefined = with_defined(scope, selection, named)
    scope, facts, unread = _with_facts(scope, selection, [*undefined, *selection.relations])
    scope, worded = worded_facts(scope, known)
    reading = read_link(step.chain, step.position, scope, infer=True)
    facts += [
        *worded,
        *bounds_on_integers(reading.scope, known),
        *facts_from_use(reading),
        *implied_ranges(reading),
    ]
    hypotheses = (*_assumptions(step, selection, scope), *(Hypothesis(fact, frozenset()) for fact in facts))
    context = replace(step.context, scope=scope, hypotheses=hypotheses, consequences=())
    read = replace(step, reading=reading, context=context)
    return Interpretation(read, selection, tuple(known), tuple(unread))


def _jointly(step: ProseStep, selection: Selection) -> list[Node]:
    """All that shows how the step's names are used."""
    left, right = sides(step)
    found = [left, right] if step.left.chains else [relation(left, step.sign.name, right)]
    found = (
        [side for side in (left, right) if side is not selection.distrusted]
        if selection.distrusted
        else found
    )
    neighbours = step.chain.sides[max(0, step.position - 1) : step.position + 3]
    found += [side.tree for side in neighbours if side.tree and side not in (step.left, step.right)]
    found += [old.tree for old in selection.relations]
    for old in selection.definitions:
        head, body = old.tree.children[0], body_of(old, selection)
        is_call = head.kind == "product" and head.children[-1].kind == "group"
        found.append(body if is_call else relation(head, "eq", body))
    return found


def _keyword_scope(step: ProseStep, selection: Selection) -> Scope:
    """What keyword sentences declared, but for what is out of the selection's reach."""
    scope, start = step.context.scope, step.section.place

    def is_far(origin: object) -> bool:
        place = origin.place if isinstance(origin, Sentence) else start
        return selection.reach is not None and place.source is start.source and place.start < start.start

    far = {key for key, entry in scope.entries.items() if is_far(entry.origin)}
    needed = {used for key, entry in scope.entries.items() if key not in far for used in entry.uses}
    return scope.without(*(far - needed)) if far else scope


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
