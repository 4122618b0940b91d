"""Where a slip may be: on a side of the step, or in a definition that it uses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from chalkproof.checking.repair.edit import Edit, edited
from chalkproof.checking.repair.vocabulary import Vocabulary, reached
from chalkproof.documents.model import Math
from chalkproof.formulas.definitions import define
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.parser import parse
from chalkproof.formulas.reading import Reading, read_link
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import Node, Side
from chalkproof.notes.model import Sentence, Step
from derive.latex import latex
from derive.terms import Apply, Definition, Span, Term
from derive.walk import map_children

# What stands on the left is usually given, and what stands on the right is worked out.
LEFT_HANDICAP = 0.6
MAX_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Target:
    """A tree to edit, which stands in `text`. `definition` is the key of the name that it defines, if any.

    `goal` gives the step as it reads after an edit. It may take a short cut, and `whole_goal` takes none.
    """

    text: str
    tree: Node
    span: Span
    words: Vocabulary
    goal: Callable[[Edit], Term | None]
    whole_goal: Callable[[Edit], Term | None]
    handicap: float = 0
    definition: str = ""


def side_targets(step: Step) -> list[Target]:
    """The sides that are written in this formula. A chain may go on from the formula before."""
    text, whole_goal = step.math.text, partial(_reread_goal, step)
    trees = {
        side.span: side.tree
        for side in step.editable_sides
        if side.tree and 0 < side.span[1] - side.span[0] <= MAX_CHARACTERS
    }
    # Inference costs more, and is needed only for notation that the scope cannot record.
    infer = step.role == "prose" and not _is_read_plainly(step)
    words = Vocabulary(text, trees.values(), step.reading.scope, step.reading.uses, step.premises)
    return [
        Target(
            text,
            trees[side.span],
            side.span,
            words,
            partial(_side_goal, step, infer, side) if _stands_alone(text, side) else whole_goal,
            whole_goal,
            handicap,
        )
        for side, handicap in ((step.left, LEFT_HANDICAP), (step.right, 0))
        if side.span in trees
    ]


def _is_read_plainly(step: Step) -> bool:
    plain = read_link(step.chain, step.position, step.reading.scope)
    goal = _only_goal(plain)
    is_same = goal is not None and all(latex(goal) == latex(own) for own in step.reading.goals)
    return is_same and set(plain.doubts) <= set(step.reading.doubts)


def definition_targets(step: Step) -> list[Target]:
    """The `Define` sentences behind a claim, but for those that a hypothesis rests on as well."""
    scope, targets = step.reading.scope, []
    fixed = reached((key for hypothesis in step.context.hypotheses for key in hypothesis.uses), scope)
    for key in reached(step.reading.uses, scope) if step.role != "prose" and step.reading.goals else ():
        entry = scope.entries[key]
        math = None if key in fixed else defining_formula(step, key)
        if entry.source and math and len(math.text) <= MAX_CHARACTERS:
            body = entry.source[1]
            words = Vocabulary(math.text, entry.source, scope, [*entry.uses, *step.reading.uses])
            goal = partial(_redefined_goal, step, key, math.text)
            targets.append(Target(math.text, body, body.span, words, goal, goal, definition=key))
    return targets


def defining_formula(step: Step, key: str) -> Math | None:
    entry = step.reading.scope.entries[key]
    if not isinstance(entry.origin, Sentence) or entry.source is None:
        return None
    body = entry.source[1]
    for math in entry.origin.formulas:
        if any(
            side.tree == body and side.span == body.span for chain in split(math.text) for side in chain.sides
        ):
            return math
    return None


def link_goal(step: Step, text: str, position: int) -> Term | None:
    """Another link of the step's chain, as it reads in an edited copy of the formula."""
    if not 0 <= position < len(step.chain.signs):
        return None
    return _only_goal(replace(step, position=position).reread(text))


def _reread_goal(step: Step, edit: Edit) -> Term | None:
    return link_goal(step, edited(step.math.text, edit.splices), step.position)


def _stands_alone(text: str, side: Side) -> bool:
    """Its span may also cut through an `\\underbrace`, or hold a remark."""
    try:
        return parse(text[slice(*side.span)]) == side.tree
    except Unreadable:
        return False


def _side_goal(step: Step, infer: bool, side: Side, edit: Edit) -> Term | None:
    """Parse the edited side alone, since a long chain would cost its whole length for each edit."""
    if edit.is_of_the_sign:
        return _reread_goal(step, edit)
    try:
        changed = replace(side, tree=parse(edited(step.math.text, edit.splices, side.span)))
    except Unreadable:
        return None
    chain = replace(
        step.chain, sides=tuple(changed if other is side else other for other in step.chain.sides)
    )
    return _only_goal(read_link(chain, step.position, step.reading.scope, infer))


def _redefined_goal(step: Step, key: str, text: str, edit: Edit) -> Term | None:
    scope = step.reading.scope
    entry = scope.entries[key]
    assert entry.source and isinstance(entry.meaning, Definition)
    head, body = entry.source
    try:
        new = define(head, parse(edited(text, edit.splices, body.span)), scope).entries[key].meaning
    except Unreadable:
        return None
    if not isinstance(new, Definition) or new.body.shape != entry.meaning.body.shape:
        return None
    return _with_definition(step.reading.goals[0], entry.meaning, new)


def _with_definition(goal: Term, old: Definition, new: Definition) -> Term:
    @cache
    def updated(definition: Definition) -> Definition:
        return new if definition is old else replace(definition, body=rebuilt(definition.body))

    def rebuilt(term: Term) -> Term:
        term = map_children(term, rebuilt)
        return replace(term, definition=updated(term.definition)) if isinstance(term, Apply) else term

    return rebuilt(goal)


def _only_goal(reading: Reading) -> Term | None:
    return reading.goals[0] if len(reading.goals) == 1 and reading.asserts else None
