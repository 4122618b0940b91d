"""Which restatements suit a step, and what of the text still holds for each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import Node, core, is_mark, parts, spelling
from chalkproof.prose.cues import notation
from chalkproof.prose.forms import bound_letters, has_derivative, has_moment, variable_letters
from chalkproof.prose.insides import ties
from chalkproof.prose.knowledge import Known
from chalkproof.prose.learning import Learner
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import letters
from chalkproof.prose.restating.definitions import is_worth_putting_in, with_formulas
from chalkproof.prose.restating.differences import differing_parts
from chalkproof.prose.restating.events import as_means
from chalkproof.prose.restating.extremes import over_members
from chalkproof.prose.restating.measures import has_usual_measures
from chalkproof.prose.restating.model import Restatement
from chalkproof.prose.restating.roots import root_names, with_roots_named
from chalkproof.prose.restating.slopes import by_the_chain_rule, with_nablas_named, with_names_as_functions
from chalkproof.prose.restating.spellings import (
    with_primes_transposing,
    without_parameter,
    without_shared_condition,
)
from chalkproof.prose.restating.sums import as_sums
from chalkproof.prose.selection import NEAR, Selection, sides, with_definitions

_OF_A_LAW = ("independent", "uncorrelated", "centred")
_MAY_NOT_EXIST = {"\\int": "integral", "\\lim": "limit"} | dict.fromkeys(
    ("\\min", "\\max", "\\sup", "\\inf", "\\argmin", "\\argmax"), "optimum"
)


def restated(step: ProseStep) -> Iterator[ProseStep]:
    """The step in each other form that it has, the likeliest first."""
    for way in _restatements(step) if len(sides(step)) == 2 and not step.left.chains else ():
        if chain := way.applied(step.chain, step.position):
            kept = replace(step.knowledge, items=tuple(filter(way.keeps, step.knowledge.items)))
            learner = Learner(kept, step.math, step.passage)
            for text in way.states:
                learner.state(text)
            yield replace(step, chain=chain, knowledge=learner.knowledge, restatement=way, written=step.chain)


def _restatements(step: ProseStep) -> Iterator[Restatement]:
    yield from _of_operators(step)
    yield from _with_formulas(step)
    yield from _of_derivatives(step) if any(map(has_derivative, sides(step))) else _of_roots(step)
    yield from _of_moments(step)
    yield Restatement(with_primes_transposing, "a prime is a transpose", finds_slips=False)
    if step.sign.name == "eq":
        varying = frozenset(bound_letters(*sides(step)) | variable_letters(*sides(step)))
        yield Restatement(
            differing_parts,
            "only the parts in which its sides differ",
            keeps=lambda old: not ties(old, varying),
            needs=_existence(*sides(step)),
            finds_slips=False,
        )


def _of_operators(step: ProseStep) -> Iterator[Restatement]:
    if _behind(step, *sides(step)) & bound_letters(*sides(step)):
        return
    yield from _to_sums(step, *sides(step))
    if step.sign.name in ("eq", "le", "ge"):
        yield Restatement(
            over_members,
            "each supremum or infimum is over finitely many members, of which nothing is known",
            needs=_existence(*sides(step)),
            finds_slips=False,
        )


def _to_sums(step: ProseStep, *trees: Node) -> Iterator[Restatement]:
    """Some inequalities hold only because a probability, unlike a density, is at most 1."""
    is_equation = step.sign.name == "eq"
    if is_equation or not notation.CONTINUOUS.search(step.words_around):
        is_of_entropy = has_usual_measures(step.passage, step.knowledge, *trees)
        yield Restatement(
            partial(as_sums, is_of_entropy=is_of_entropy, is_equation=is_equation),
            "each mean or entropy is a sum over finitely many values, all of which are possible",
            needs=_existence(*trees, only="\\int"),
        )


def _with_formulas(step: ProseStep) -> Iterator[Restatement]:
    """Only a definition that the section gives once is sure enough to count against a step."""
    in_force = with_definitions(step, Selection(), NEAR).definitions
    used = [old for old in in_force if is_worth_putting_in(old, *sides(step))]
    if not used:
        return
    put_in = partial(with_formulas, used)
    pair = put_in(*sides(step))
    written = ", ".join(f"${spelling(old.tree.children[0])}$" for old in used)
    note = f"the definition of {written}"
    is_sure = not any(old.is_changed or step.passage.distance(old.passage) for old in used)
    yield Restatement(put_in, note, finds_slips=False)
    if _behind(step, *pair).isdisjoint(bound_letters(*pair)):
        for sums in _to_sums(step, *pair):
            yield sums.after(put_in)._replace(note=f"{note}, and {sums.note}", finds_slips=is_sure)


def _of_derivatives(step: ProseStep) -> Iterator[Restatement]:
    yield Restatement(with_nablas_named, "a gradient with no subscript is by the parameter")
    yield Restatement(by_the_chain_rule, "the gradient of a logarithm is taken by the chain rule")
    said = [old for old in step.knowledge.items if old.kind != "bound" and not old.is_relation]
    described = {name for old in said for name in letters(parts(old.tree, "relation")[0])}
    described |= {gloss.name for gloss in step.glosses} | set(map(plain, step.context.scope.entries))
    if not any(name.islower() for name in _said_to_be_matrices(step) & letters(*sides(step))):
        yield Restatement(
            partial(with_names_as_functions, described=described),
            "each name under a derivative is a function of its variable",
            keeps=lambda _: False,
        )


def _said_to_be_matrices(step: ProseStep) -> set[str]:
    worded = {name for old in step.knowledge.items if old.word == "matrix" for name in old.letters}
    return worded | {gloss.name for gloss in step.glosses if gloss.kind == "no_number"}


def _of_roots(step: ProseStep) -> Iterator[Restatement]:
    taken = {name for old in step.knowledge.items for name in old.letters}
    if roots := root_names(taken | set(map(plain, step.context.scope.entries)), *sides(step)):
        matrices = letters(*map(core, roots))
        is_defined = matrices & _behind(step, *sides(step)) or _behind(step, *roots)
        yield Restatement(
            partial(with_roots_named, roots),
            ", ".join(
                f"${name}$ is the symmetric root of ${spelling(each)}$" for each, name in roots.items()
            ),
            keeps=lambda old: old.kind == "type" or matrices.isdisjoint(old.letters),
            finds_slips=not is_defined,
            states=tuple(rf"{name} \succeq 0" for name in roots.values()),
        )


def _of_moments(step: ProseStep) -> Iterator[Restatement]:
    unconditioned = Restatement(
        without_shared_condition, "all its moments have one condition", _is_free_of_the_law
    )
    if not any(entry.law for entry in step.context.scope.entries.values()):
        yield unconditioned
    events = Restatement(as_means, "a probability is the mean of an indicator", finds_slips=False)
    yield events
    if not notation.RANDOM_PARAMETER.search(step.passage.nearby):
        fixed = Restatement(
            without_parameter, "the subscript of its moments is a parameter, and is not random"
        )
        yield fixed
        yield fixed.after(as_means)._replace(note=f"{events.note}, and {fixed.note}", finds_slips=False)


def _behind(step: ProseStep, *trees: Node) -> set[str]:
    """The letters that defined names hide. They would stay behind while a sum runs over them."""
    return {each for name in letters(*trees) for each in step.knowledge.sources(name, step.passage, NEAR)}


def _is_free_of_the_law(old: Known) -> bool:
    return old.word not in _OF_A_LAW and not has_moment(old.tree)


def _existence(*trees: Node, only: str = "") -> tuple[str, ...]:
    marks = (
        node.text
        for tree in trees
        for node in tree.walk()
        if is_mark(node, *([only] if only else _MAY_NOT_EXIST))
    )
    return tuple(rf"\text{{the {noun} to exist}}" for noun in dict.fromkeys(map(_MAY_NOT_EXIST.get, marks)))
