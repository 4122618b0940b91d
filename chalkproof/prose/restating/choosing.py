"""Which restatements suit a step, and what of the text still holds for each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import Node, is_mark
from chalkproof.prose.cues import notation
from chalkproof.prose.forms import bound_letters, has_derivative, has_moment, variable_letters
from chalkproof.prose.insides import ties
from chalkproof.prose.knowledge import Known
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import letters
from chalkproof.prose.restating.differences import differing_parts
from chalkproof.prose.restating.extremes import over_members
from chalkproof.prose.restating.model import Restatement
from chalkproof.prose.restating.slopes import by_the_chain_rule, with_nablas_named, with_names_as_functions
from chalkproof.prose.restating.spellings import with_primes_transposing, without_shared_condition
from chalkproof.prose.restating.sums import as_sums
from chalkproof.prose.selection import sides

_OF_A_LAW = ("independent", "uncorrelated", "centred")
_MAY_NOT_EXIST = {"\\int": "integral", "\\lim": "limit"} | dict.fromkeys(
    ("\\min", "\\max", "\\sup", "\\inf", "\\argmin", "\\argmax"), "optimum"
)


def restated(step: ProseStep) -> Iterator[ProseStep]:
    """The step in each other form that it has, the likeliest first."""
    for way in _restatements(step) if len(sides(step)) == 2 and not step.left.chains else ():
        if chain := way.applied(step.chain, step.position):
            knowledge = replace(step.knowledge, items=tuple(filter(way.keeps, step.knowledge.items)))
            yield replace(step, chain=chain, knowledge=knowledge, restatement=way, written=step.chain)


def _restatements(step: ProseStep) -> Iterator[Restatement]:
    left, right = sides(step)
    is_equation = step.sign.name == "eq"
    if not any(_hides(old, bound_letters(left, right)) for old in _definitions_used(step)):
        is_of_entropy = step.passage.is_of_entropy and (
            is_equation or not notation.CONTINUOUS.search(step.words_around)
        )
        yield Restatement(
            partial(as_sums, is_of_entropy=is_of_entropy, is_equation=is_equation),
            "each mean or entropy is a sum over finitely many values, all of which are possible",
            needs=_existence(left, right, only="\\int"),
        )
        if step.sign.name in ("eq", "le", "ge"):
            yield Restatement(
                over_members,
                "each supremum or infimum is over finitely many members, of which nothing is known",
                needs=_existence(left, right),
                finds_slips=False,
            )
    if has_derivative(left) or has_derivative(right):
        yield Restatement(with_nablas_named, "a gradient with no subscript is by the parameter")
        yield Restatement(by_the_chain_rule, "the gradient of a logarithm is taken by the chain rule")
        yield Restatement(
            with_names_as_functions,
            "each name under a derivative is a function of its variable",
            keeps=lambda _: False,
        )
    if not any(entry.law for entry in step.context.scope.entries.values()):
        yield Restatement(without_shared_condition, "all its moments have one condition", _is_free_of_the_law)
    yield Restatement(with_primes_transposing, "a prime is a transpose", finds_slips=False)
    if is_equation:
        varying = frozenset(bound_letters(left, right) | variable_letters(left, right))
        yield Restatement(
            differing_parts,
            "only the parts in which its sides differ",
            keeps=lambda old: not ties(old, varying),
            needs=_existence(left, right),
            finds_slips=False,
        )


def _definitions_used(step: ProseStep) -> list[Known]:
    used = letters(*sides(step))
    return [
        old
        for old in step.knowledge.items
        if old.kind == "definition" and plain(old.tree.children[0].text) in used
    ]


def _hides(definition: Known, variables: set[str]) -> bool:
    """A name that is defined by a variable would stay behind while a sum runs over that."""
    return not variables.isdisjoint(definition.letters - letters(definition.tree.children[0]))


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
