"""Choose, from all that is known, the little that bears on one step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.inference import PROBABILITY
from chalkproof.formulas.syntax import Node, core, names, parts
from chalkproof.prose.cues import framing
from chalkproof.prose.evidence import STANDARD
from chalkproof.prose.forms import differentiated_name, has_derivative, is_standard_call, varied_names
from chalkproof.prose.knowledge import Known
from chalkproof.prose.lapsing import Standing, is_passing, standing
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import PI, calls, has_pi_as_name, is_constant, letters, mentions

MAX_DEFINITIONS = 10
MAX_RELATIONS = 4
# Sections or frames back at which a definition is still taken to be meant, and not merely worth a try.
NEAR = 2
_OF_THE_MOMENT = (
    "independent",
    "uncorrelated",
    "centred",
    "positive",
    "nonnegative",
    "nonzero",
    "probability",
    "smoothness",
    "strong_convexity",
)
_INDICES = frozenset("ijk")


@dataclass(frozen=True, slots=True)
class Selection:
    """`definitions` come after those that they use. `reach` is how many sections back types are taken from.

    With `latest`, a name stands for the last formula that was derived for it, not the one that defined it.
    No type is inferred from the side that is `distrusted`. With `lasting`, words and bounds never expire,
    and doubtful cases count. One that `is_partial` leaves out definitions in force, and so proves nothing.
    """

    definitions: tuple[Known, ...] = ()
    relations: tuple[Known, ...] = ()
    with_assumptions: bool = False
    reach: int | None = None
    latest: bool = False
    probability_rules: bool = False
    distrusted: Node | None = None
    lasting: bool = False
    is_partial: bool = False


def sides(step: ProseStep) -> list[Node]:
    return [side.tree for side in (step.left, step.right) if side.tree]


def trees(step: ProseStep, selection: Selection) -> list[Node]:
    known = [old.tree for old in selection.relations]
    defining = [
        tree for old in selection.definitions for tree in (old.tree.children[0], body_of(old, selection))
    ]
    return [*sides(step), *known, *defining]


def declarations(step: ProseStep, selection: Selection) -> list[Known]:
    """The types, bounds and words that speak of a name in the selection. A bound lasts for its section."""
    written = trees(step, selection)
    used = letters(*written) | ({PI} if any(map(has_pi_as_name, written)) else set())
    found = []
    for old in step.knowledge.items:
        distance = step.passage.distance(old.passage)
        is_local = old.kind == "bound" or old.word in _OF_THE_MOMENT
        is_local = is_local and "throughout" not in old.passage.before + old.passage.after
        limit = distance if selection.lasting or old.kind == "type" else 0 if is_local else NEAR
        is_near = distance <= min(limit, distance if selection.reach is None else selection.reach)
        if old.kind in ("type", "word", "bound") and is_near and not old.letters.isdisjoint(used):
            found.append(old)
    return [old for old in found if _is_in_force(step, selection, old)]


def _is_in_force(step: ProseStep, selection: Selection, old: Known) -> bool:
    return standing(old, step.passage) in ("holds", *["doubtful"] * selection.lasting)


def with_definitions(step: ProseStep, selection: Selection, reach: int) -> Selection:
    found: dict[Known, None] = {}
    visited: set[str] = set()
    is_derivative = has_derivative(sides(step)[0])

    def visit(tree: Node) -> None:
        entries = step.knowledge.behind_entries(tree) if is_derivative else ()
        for key in dict.fromkeys((*mentions(tree), *entries, *_called_without_argument(step, tree))):
            old = None if key in visited else step.knowledge.definition(key)
            visited.add(key)
            is_near = (
                old and step.passage.distance(old.passage) <= reach and _is_in_force(step, selection, old)
            )
            if old and is_near and len(found) < MAX_DEFINITIONS and not _is_the_claim(step, old):
                visit(body_of(old, selection))
                found[old] = None

    for tree in (*sides(step), *(old.tree for old in selection.relations)):
        visit(tree)
    return replace(selection, definitions=tuple(found))


def _called_without_argument(step: ProseStep, tree: Node) -> list[str]:
    """The key of the one `P(x)` that is defined, for a derivative of a bare `P`."""
    name = differentiated_name(tree) if tree is step.left.tree and not any(calls(tree)) else None
    keys = [old.key for old in step.knowledge.phrases_of(name)]
    return keys if len(keys) == 1 else []


def _is_the_claim(step: ProseStep, definition: Known) -> bool:
    """A theorem may give a name the very formula that its proof then derives."""
    own = [side.tree for side in step.chain.sides]
    head, *bodies = definition.tree.children
    if step.evidence == STANDARD and is_standard_call(head):
        return True
    is_restated = head in own and any(body in own for body in bodies)
    return is_restated and (definition.passage.is_asserted or own.index(head) == 0) and not step.follows


def body_of(definition: Known, selection: Selection) -> Node:
    """Of the formulas that are given for a name, the one that says most."""
    head, *bodies = definition.tree.children
    parameters = letters(*parts(head, "product")[1:])

    def merit(body: Node) -> tuple[bool, bool, int]:
        calls = [node.children for node in body.walk() if node.kind == "product"]
        pairs = (pair for factors in calls for pair in zip(factors, factors[1:], strict=False))
        is_vague = any(PROBABILITY.match(core(name).text) and rest.kind == "group" for name, rest in pairs)
        return not is_vague, parameters <= letters(body), len(names(body))

    return bodies[-1] if selection.latest else max(bodies[: definition.stated], key=merit)


def with_relations(step: ProseStep, selection: Selection) -> Selection:
    """Add the earlier relations that speak mostly of the same names, the one that the step follows first."""
    used = letters(*trees(step, selection))
    cited = [old for old in step.knowledge.items if old.is_relation and _is_cited(step, old)]
    candidates = [old for old in reversed(step.knowledge.relations_at(step.passage)) if old not in cited]
    ranked = sorted(candidates, key=lambda old: len(old.letters - used - _INDICES))
    related = [
        old for old in ranked if len(old.letters - used - _INDICES) < min(3, len(old.letters & used) + 1)
    ]
    before = [step.follows] if step.follows and step.follows.is_relation else []
    usable = [old for old in dict.fromkeys([*before, *cited, *related]) if not _restates(step, old)]
    usable = [old for old in usable if old is step.follows or not _fixes_the_point(step, old)]
    usable = [old for old in usable if old in cited or _standing(step, selection, old) == "holds"]
    values = [old for old in usable if old.is_example]
    others = [old for old in usable if not old.is_example and _bears_on(step, old, used)]
    chosen = replace(selection, relations=(*others[:MAX_RELATIONS], *values), with_assumptions=True)
    return with_definitions(step, chosen, NEAR)


def with_old_assumptions(step: ProseStep, selection: Selection) -> Iterator[Selection]:
    """With the words of earlier sections about its names, and with each relation that was assumed of them.

    So too with the cases that the text may have left.
    """
    lasting = replace(selection, lasting=True)
    if declarations(step, lasting) != declarations(step, selection):
        yield lasting
    defined = with_definitions(step, lasting, NEAR)
    if defined.definitions != with_definitions(step, selection, NEAR).definitions:
        yield defined
    used = letters(*trees(step, selection)) | _INDICES
    doubtful = [
        old
        for old in step.knowledge.relations_at(step.passage)
        if not old.letters.isdisjoint(used - _INDICES)
        and _standing(step, selection, old) == "doubtful"
        and not _fixes_the_point(step, old)
    ][-MAX_RELATIONS:]
    for some in [doubtful] * (len(doubtful) > 1) + [[old] for old in doubtful]:
        yield with_definitions(step, replace(lasting, relations=(*selection.relations, *some)), NEAR)
    assumed = [
        old
        for old in step.knowledge.items
        if old.kind == "premise"
        and old not in selection.relations
        and old.letters <= used
        and framing.ASSUMING.search(old.passage.before)
        and not _restates(step, old)
        and not _fixes_the_point(step, old)
    ]
    yield from (replace(lasting, relations=(*selection.relations, old)) for old in assumed[-MAX_RELATIONS:])


def _standing(step: ProseStep, selection: Selection, old: Known) -> Standing:
    """Who puts in a value for a name does not keep the name."""
    found = standing(old, step.passage)
    if not old.is_example or step.is_in_sentence(old) or old.passage.offset >= step.passage.offset:
        return found
    left, right = sides(step)
    bodies = (body_of(each, selection) for each in selection.definitions)
    if old.key in mentions(right) and any(old.key in mentions(tree) for tree in (left, *bodies)):
        return "ended" if found != "holds" or is_passing(old) else "doubtful"
    return found


def _bears_on(step: ProseStep, old: Known, used: set[str]) -> bool:
    """An equation in an index alone is one case of it, and an inequality is its range."""
    is_range = old.tree.text in FLIPPED or old.tree.text == "ne" and step.is_in_sentence(old)
    return bool(old.letters & used - _INDICES) or is_range and old.letters <= used


def _is_cited(step: ProseStep, old: Known) -> bool:
    return any(label in step.passage.cites or label in step.sign.label for label in old.math.labels)


def _fixes_the_point(step: ProseStep, old: Known) -> bool:
    """A formula for a derivative is meant at every point, so no equation in its variable may help."""
    left, right = sides(step)
    name = differentiated_name(left)
    if name and not step.knowledge.definition(name) or old.tree.text != "eq":
        return False
    is_other_rate = has_derivative(old.tree) and old.tree.children[0] != left
    return not is_other_rate and not old.letters.isdisjoint(varied_names(left) & letters(right))


def _restates(step: ProseStep, old: Known) -> bool:
    """No step may rest on itself, on another link of its chain, or on the result that it works towards."""
    own = [side.tree for side in step.chain.sides]
    first, last = old.tree.children[0], old.tree.children[-1]
    if first in own and last in own:
        return True
    ends_in_value = own[-1] and is_constant(own[-1]) and not any(map(is_constant, sides(step)))
    if first in own and is_constant(last) and ends_in_value:
        return True  # It is the same calculation for another case.
    if old.kind != "result":
        return False
    return (
        old.passage.is_asserted
        and not step.passage.is_asserted
        or last == own[-1]
        and old is not step.follows
    )
