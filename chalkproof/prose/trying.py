"""Try a step with ever more of what came before, and in either layout of a derivative."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from chalkproof.formulas.errors import Clash
from chalkproof.formulas.syntax import is_group, is_mark, spelling
from chalkproof.notes.likeness import likeness, shared_operator
from chalkproof.prose import probability
from chalkproof.prose.forms import has_derivative, has_moment
from chalkproof.prose.hints import NOT_RANDOM
from chalkproof.prose.insides import before_integrals, ties, without_shell
from chalkproof.prose.interpreting import Interpretation, interpret
from chalkproof.prose.layouts import is_by_vector, other_layouts, with_left_turned
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import letters, mentions
from chalkproof.prose.narrowing import POSITIVE_BY_CONVENTION
from chalkproof.prose.overruled import overruled_convention
from chalkproof.prose.restating.means import outside_means
from chalkproof.prose.selection import (
    NEAR,
    Selection,
    body_of,
    sides,
    with_definitions,
    with_old_assumptions,
    with_relations,
)
from chalkproof.prose.shapes import tries_both_layouts
from derive.outcome import Counterexample, Outcome
from derive.problem import Problem
from derive.terms import Op, Symbol, Term
from derive.walk import free_symbols, subterms

Decide = Callable[[Problem], Outcome]
ANYWHERE = 1_000_000
RANKED_DIFFERENTLY = "the two objectives prefer different points"
Tried = tuple[Interpretation, Outcome]


def selections(step: ProseStep) -> Iterator[Selection]:
    """An identity needs no definition. A derivative or a mean does, since a name may hide its variable."""
    near = with_definitions(step, Selection(), NEAR)
    left, right = (set(mentions(side)) for side in sides(step))
    is_needed = any(old.key in left ^ right for old in near.definitions)
    if not near.definitions or not (is_needed or _hides_variables(step)):
        yield Selection()
    ladder = [near] if near.definitions else []
    if any(body_of(old, near) is not old.tree.children[-1] for old in near.definitions):
        latest = with_definitions(step, Selection(latest=True), NEAR)
        is_restated = any(old.tree.children[0] == step.left.tree for old in near.definitions)
        ladder.insert(0 if is_restated else 1, latest)
    own = with_definitions(step, Selection(is_partial=True), 0)
    if own.definitions and own.definitions != near.definitions and not _hides_variables(step):
        yield own  # An earlier section may have had another use for a name that both sides carry along.
    yield from ladder
    richest = ladder[-1] if ladder else near
    related = with_relations(step, richest)
    if (related.relations or step.context.hypotheses) and not (step.shell or step.restatement):
        yield (richest := related)
    far = with_definitions(step, richest, ANYWHERE)
    if far != richest:
        yield far
    if probability.phrases(step):
        yield Selection(probability_rules=True)


def holds_by_one_definition(step: ProseStep, readings: list[Interpretation], decide: Decide) -> bool:
    """Where several could not be read together, as when one is an old use of a letter."""
    spoilt = next((each.selection for each in readings if each.step.reading.error), Selection())
    single = [Selection((old,)) for old in spoilt.definitions] if len(spoilt.definitions) > 1 else []
    return any(attempt(step, each, decide)[1].verdict in ("proved", "conditional") for each in single)


def _hides_variables(step: ProseStep) -> bool:
    return any(has_derivative(side) or has_moment(side) for side in sides(step))


def attempt(step: ProseStep, selection: Selection, decide: Decide) -> Tried:
    """Types from another section may be stale, and a gradient may be a row."""
    found = interpret(step, selection)
    if found.step.reading.error and (found.declared or step.context.scope.entries):
        nearer = interpret(step, replace(selection, reach=0))
        if not nearer.step.reading.error or isinstance(found.step.reading.error, Clash):
            found = nearer
    outcome = _decided(found, decide)
    if outcome.verdict != "refuted" and not isinstance(found.step.reading.error, Clash):
        return found, outcome
    if turned := _as_a_row(step, found, outcome, decide):
        return turned
    layouts = other_layouts(step) if tries_both_layouts(found) else ()
    if not all(_fails_or_clashes(interpret(each, found.selection), decide) for each in layouts):
        return found, Outcome("unchecked", "it may be meant with another layout of its derivatives")
    return found, outcome


def _as_a_row(step: ProseStep, found: Interpretation, outcome: Outcome, decide: Decide) -> Tried | None:
    """A lone derivative on the left may be laid out either way, so a proof with it transposed counts."""
    left, right = map(has_derivative, sides(step))
    turned = interpret(with_left_turned(step), found.selection) if left and not right else None
    if turned is None or not is_by_vector(turned.step.reading.goals):
        return None
    other = _decided(turned, decide)
    if other.verdict != "refuted":
        return turned, replace(other, reason=f"{other.reason}, with the derivative laid out transposed")
    return None if outcome.verdict == "refuted" else (turned, other)


def _fails_or_clashes(found: Interpretation, decide: Decide) -> bool:
    return isinstance(found.step.reading.error, Clash) or _decided(found, decide).verdict == "refuted"


def held_fixed(step: ProseStep, selection: Selection, decide: Decide) -> str:
    """The defined names that a partial derivative may leave alone, such as a target or another node."""
    left, definitions = sides(step)[0], selection.definitions
    if not any(is_mark(node, "\\nabla", "\\partial") for node in left.walk()):
        return ""
    own = set(mentions(left))
    inner = [old for old in definitions if old.key not in own]
    for held in [[old] for old in inner] + [inner] * (len(inner) > 1):
        others = replace(selection, definitions=tuple(old for old in definitions if old not in held))
        if attempt(step, others, decide)[1].verdict in ("proved", "conditional"):
            return ", ".join(f"${spelling(old.tree.children[0])}$" for old in held)
    return ""


def holds_as_once_assumed(step: ProseStep, selection: Selection, decide: Decide) -> bool:
    """What was assumed long before proves nothing, but the author may still rely on it."""
    outcomes = (attempt(step, each, decide)[1] for each in with_old_assumptions(step, selection))
    return any(outcome.verdict in ("proved", "conditional") for outcome in outcomes)


def with_needs_met(step: ProseStep, found: Interpretation, outcome: Outcome, decide: Decide) -> Tried:
    """The text may already give what a conditional step needs, as an inequality or in an assumption."""
    related = with_relations(step, found.selection)
    conditions = tuple(old for old in related.relations if old.tree.text != "eq")
    if found.selection.with_assumptions or not (conditions or step.context.hypotheses):
        return found, outcome
    again = attempt(step, replace(related, relations=conditions), decide)
    return again if again[1].verdict == "proved" else (found, outcome)


def with_letters_reused(step: ProseStep, first: Interpretation, decide: Decide) -> Tried | None:
    """A derivative or mean that holds without the definitions may use their letters for something else.

    So may a mean that fails without them, if they are from another section.
    """
    is_read = not first.step.reading.error
    if not first.selection.definitions or is_read and not _hides_variables(step):
        return None
    found, outcome = attempt(step, Selection(), decide)
    if outcome.verdict in ("refuted", "unchecked"):
        is_old = all(step.passage.distance(old.passage) for old in first.selection.definitions)
        is_mean = is_read and not any(map(has_derivative, sides(step)))
        return (found, outcome) if outcome.verdict == "refuted" and is_old and is_mean else None
    if is_read and not all(step.passage.distance(old.passage) for old in first.selection.definitions):
        outcome = Outcome("unchecked", "it holds only if its letters no longer mean what was just defined")
    return found, outcome


def with_integrands_compared(step: ProseStep, outcome: Outcome, decide: Decide) -> Outcome:
    """Between integrals, series or optimisers over one range, a counterexample to their insides will do."""
    if outcome.verdict != "unchecked" or len(step.reading.goals) != 1 or step.sign.name != "eq":
        return outcome
    (goal,) = step.reading.goals
    if (kind := shared_operator(goal)) not in ("integral", "sum", "optimiser"):
        return outcome
    example = decide(replace(step.problems[0], goal=likeness(goal))).counterexample
    return outcome if example is None else differing_inside(example, kind)


def differing_inside(example: Counterexample, kind: str = "integral") -> Outcome:
    example = replace(example, left="", right="")  # They are not the values of the sides.
    reason = (
        RANKED_DIFFERENTLY
        if kind == "optimiser"
        else "what is integrated or summed differs between the sides"
    )
    return Outcome("refuted", reason, counterexample=example)


def inside_its_operator(step: ProseStep) -> ProseStep | None:
    """The step for what is inside its operator, without what the text says of the names that this binds."""
    opened = without_shell(step.chain, step.position)
    if opened is None:
        return None
    chain, shell = opened
    if shell.was_crossed and any(map(step.knowledge.definition, letters(*shell.around))):
        return None  # A limit may move with the variable.
    if shell.noun == "mean" and any(_may_be_random(step, name) for name in outside_means(*sides(step))):
        return None
    pulled_out = letters(*(factor for side in sides(step) for factor in before_integrals(side)))
    if any(shell.variables & step.knowledge.sources(name, step.passage, NEAR) for name in pulled_out):
        return None
    inner = replace(step, chain=chain, shell=shell)
    has_bars = any(is_group(node, "||") for side in sides(inner) for node in side.walk())
    varying = letters(*sides(inner)) if shell.noun == "mean" else shell.variables
    if has_bars and any(map(POSITIVE_BY_CONVENTION.fullmatch, varying)):
        return None
    free = (old for old in step.knowledge.items if not ties(old, shell.variables))
    return replace(inner, knowledge=replace(step.knowledge, items=tuple(free)))


def _may_be_random(step: ProseStep, name: str) -> bool:
    said = (old for old in step.knowledge.items if old.key == name)
    entry = step.context.scope.entries.get(name)
    is_declared = entry and (not isinstance(entry.meaning, Symbol) or entry.meaning.random)
    is_glossed = any(gloss.name == name for gloss in step.glosses)
    return (
        bool(is_declared)
        or is_glossed
        or any(old.word == "random" or old.kind == "definition" for old in said)
    )


def _decided(found: Interpretation, decide: Decide) -> Outcome:
    reading = found.step.reading
    if reading.error is not None:
        return Outcome("unchecked", reading.error.message)
    if not reading.asserts:
        return Outcome("unchecked", "an approximation or a proportionality is read, but not checked")
    if len(reading.goals) > 1:
        return Outcome("unchecked", f"it has two readings: {'; '.join(reading.descriptions)}")
    if any(_is_mean_of_constant(term) for term in subterms(*reading.goals)):
        return Outcome("unchecked", NOT_RANDOM)
    if reason := overruled_convention(found.step):
        return Outcome("unchecked", reason)
    return decide(found.step.problems[0])


def _is_mean_of_constant(term: Term) -> bool:
    is_moment = isinstance(term, Op) and term.name in ("expect", "variance", "covariance")
    symbols = free_symbols(term) if is_moment else []
    return bool(symbols) and not any(symbol.random for symbol in symbols)
