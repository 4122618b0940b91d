"""Conventions of the reading that the text overrules, so that not even a proof would count."""

import re
from collections.abc import Iterator
from itertools import combinations, product

from chalkproof.formulas.doubts import FROBENIUS_NORM
from chalkproof.formulas.increments import INCREMENT
from chalkproof.formulas.inference import plain
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import Node, is_group, parts, scripts, spelling
from chalkproof.prose.cues import notation
from chalkproof.prose.forms import design_matrices
from chalkproof.prose.glossed import against_the_words
from chalkproof.prose.hidden import hidden_variable
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import letters, mentions, stem
from chalkproof.prose.ranges import has_outlying_index, has_wider_sum
from chalkproof.prose.restating.roots import is_root
from chalkproof.prose.selection import sides
from derive.terms import ONE, SCALAR, Derivative, Op, Var
from derive.walk import children, free_symbols, subterms

_DATA = ("x", "y", "z")
_MATRIX_LETTER = re.compile(r"(?:[ABHMPQUVW]|\\Sigma|\\Lambda)(?:[_^].+)?")
_OF_NUMBERS = ("constant", "positive", "nonnegative", "probability")
_PARAMETERS = ("w", "W", "b", "\\theta", "\\beta")
_LOSSES = re.compile(r"[LJ]|\\ell|\\mathcal\{L\}|\\operatorname\{(?:[Ll]oss|[Cc]ost|RSS|SSE|MSE|NLL)\}")


def overruled_convention(step: ProseStep) -> str:
    """The reason why the step stays unchecked, or nothing."""
    has_mean = any(isinstance(term, Op) and term.name == "expect" for term in subterms(*step.reading.goals))
    if has_mean and "E" in letters(*sides(step)) and notation.ENERGY.search(step.words_around):
        return "its `E` may be an energy, and not a mean"
    has_increment = any(key.startswith(INCREMENT) for key in step.reading.uses)
    if has_increment and notation.STOCHASTIC_CALCULUS.search(step.words_around):
        return "the differentials of stochastic calculus are not read"
    if said := notation.OTHER_ALGEBRA.search(step.passage.nearby) or notation.TUPLE.search(step.passage.lead):
        return f'its names may not be real numbers, vectors or matrices ("{said[0]}")'
    if reason := against_the_words(step) or hidden_variable(step) or _other_matrix_notation(step):
        return reason
    if _inverts_a_design_matrix(step):
        return "it inverts a matrix that may not be square"
    numbers = _guessed_numbers(step)
    if pair := _exchanged_capitals(step, numbers):
        return f"it exchanges ${pair[0]}$ and ${pair[1]}$, which were taken for numbers and may be matrices"
    if _has_dot_product_of_numbers(step, numbers):
        return "its dot may be an inner product, and its names were taken for numbers"
    if _has_constant_loss(step):
        return "nothing says how its loss depends on the variable"
    if _chains_members(step):
        return "nothing says how the members of its family depend on each other"
    if name := _wrongly_constant(step):
        return f"nothing says how its ${name}$ depends on the variable"
    if has_outlying_index(step):
        return "its index may lie outside the range of the sum"
    return "its sum with no limits may run over other terms" if has_wider_sum(step) else ""


def _other_matrix_notation(step: ProseStep) -> str:
    nodes = [node for side in step.editable_sides if side.tree for node in side.tree.walk()]
    if any(map(is_root, nodes)) and notation.OTHER_ROOT.search(step.passage.earlier + step.passage.after):
        return "its root may be a Cholesky factor, or that of a projection"
    normed = letters(*(node for node in nodes if is_group(node, "\\Vert")))
    is_column = any(
        is_capital(each.name) and each.shape.columns == ONE and stem(each) in normed for each in step.guessed
    )
    if (is_column or FROBENIUS_NORM in step.reading.doubts) and notation.OPERATOR_NORM.search(
        step.words_around
    ):
        return "its norm may be the spectral norm, and was taken for another"
    return ""


def _guessed_numbers(step: ProseStep) -> set[str]:
    numbers = (each for each in step.guessed if each.shape == SCALAR)
    said = {old.key for old in step.knowledge.items if old.kind == "bound" or old.word in _OF_NUMBERS}
    return {
        each.name for each in numbers if not (each.domain.integer or each.random or each.arguments)
    } - said


def _exchanged_capitals(step: ProseStep, numbers: set[str]) -> tuple[str, str] | None:
    """Two letters that are usual for matrices, and that the sides multiply in different orders."""
    capitals = {name for name in numbers if _MATRIX_LETTER.fullmatch(name)}
    nodes = (node for side in sides(step) for node in side.walk())
    divisors = (node.children[-1] for node in nodes if node.kind in ("frac", "root"))
    if len(capitals) < 2 or not capitals.isdisjoint(key for tree in divisors for key in mentions(tree)):
        return None
    left, right = (set(_orders(side, capitals)) for side in sides(step))
    return min(
        (pair for pair in left ^ right if pair[::-1] in (right if pair in left else left)), default=None
    )


def _orders(side: Node, names: set[str]) -> Iterator[tuple[str, str]]:
    for node in side.walk():
        base, _, above = scripts(node)
        factors = (
            (base, base) if above.text in ("2", "3") and base.kind == "group" else parts(node, "product")
        )
        for first, second in combinations([names.intersection(mentions(each)) for each in factors], 2):
            is_power = factors[0] is factors[-1] and not any(each.kind == "sum" for each in base.walk())
            yield from ((a, b) for a, b in product(first, second) if a != b and not is_power)


def _has_dot_product_of_numbers(step: ProseStep, numbers: set[str]) -> bool:
    """Between numbers nobody encloses `a \\cdot b` alone, where the words are of vectors."""
    enclosed = (node.children[0] for side in sides(step) for node in side.walk() if node.kind == "group")
    dotted = (each.children[::2] for each in enclosed if [f.text for f in each.children[1::2]] == ["\\cdot"])
    has_numbers = any(numbers.issuperset(map(spelling, pair)) for pair in dotted)
    return has_numbers and bool(notation.VECTORS.search(step.words_around))


def _has_constant_loss(step: ProseStep) -> bool:
    """Is a loss with no formula a term under a derivative, where it would count as a constant?"""
    bodies = (term.body for term in subterms(*step.reading.goals) if isinstance(term, Derivative))
    terms = (
        term for body in bodies if isinstance(body, Op) and body.name == "add" for term in children(body)
    )
    bare = (
        term.symbol for term in terms if isinstance(term, Var) and not term.arguments and not term.indices
    )
    return any(_LOSSES.fullmatch(symbol.name) and symbol in step.guessed for symbol in bare)


def _chains_members(step: ProseStep) -> bool:
    """Has it the chain rule through `x_1, x_2, ...`, which would count as independent?"""
    derivatives = (term for term in subterms(*step.reading.goals) if isinstance(term, Derivative))
    within_a_family = [
        term
        for term in derivatives
        if isinstance(term.body, Var) and term.body.symbol is term.variable.symbol
    ]
    return len({term.variable for term in within_a_family if term.body != term.variable}) > 1


def _wrongly_constant(step: ProseStep) -> str:
    """A name that the words make vary, and that is written without the variable of a derivative.

    A normaliser is free of the variable of its density, but varies with the parameters, as a prediction does.
    """
    said = {old.key: old.word for old in step.knowledge.items if old.word in ("normaliser", "dependent")}
    said |= {each.name: "prediction" for each in step.guessed if plain(each.name) == "\\hat{y}"}
    derivatives = [term for term in subterms(*step.reading.goals) if said and isinstance(term, Derivative)]
    for variable in dict.fromkeys(each.variable.symbol for each in derivatives):
        varying = ("dependent",) if plain(variable.name) in _DATA else ("dependent", "normaliser")
        inside = subterms(*(each.body for each in derivatives if each.variable.symbol is variable))
        predictions = set(inside) if stem(variable) in _PARAMETERS else set()
        for use in (term for term in subterms(*step.reading.goals) if isinstance(term, Var)):
            word = said.get(use.symbol.name)
            is_varying = word in varying or word == "prediction" and use in predictions
            if is_varying and variable not in free_symbols(use):
                return use.symbol.name
    return ""


def _inverts_a_design_matrix(step: ProseStep) -> bool:
    """Beside `(X^T X)^{-1}`, an `X^{-1}` is a well-known mistake unless `X` is said to be square."""
    guessed = {symbol.name for symbol in step.guessed if "invertible" in symbol.properties}
    said = {old.key for old in step.knowledge.items if old.word == "invertible"}
    grams = {name for side in sides(step) for name in design_matrices(side)}
    return bool(guessed & grams - said) and not notation.SQUARE.search(step.words_around)
