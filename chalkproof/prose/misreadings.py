"""Signs that a step fails only through the way in which it was read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas import doubts
from chalkproof.formulas.inference import plain
from chalkproof.formulas.lookup import is_function, shape_of
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import bound_names, core, names, scripts
from chalkproof.notes.likeness import shared_operator
from chalkproof.prose.forms import has_derivative, has_moment, inverted_products, varied_members
from chalkproof.prose.hints import NOT_RANDOM
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.kinds import BLATANT, SELDOM_EXPLAINED, Excuse, Kinds, about_calls, unread
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import called_names, calls, letters, mentions, stem, transposed_names
from chalkproof.prose.selection import sides
from derive.terms import SCALAR, Derivative, Op, Symbol
from derive.walk import free_symbols, subterms

_VAGUE_MOMENT = re.compile(r"\\left\[(E|\\math\w+\{E\}|\\operatorname\{(Var|Cov)\})")
_DOUBTFUL_GUESS = "the type of one of its names is a doubtful guess"
_OPERATOR_LETTERS = ("d", "D", "E", "\\delta", "\\Delta")
# No choice of another meaning for these would turn a sign or a number.
_SLIGHT_DOUBTS = (
    doubts.ATTAINED_EXTREMUM,
    doubts.WHOLE_MEASURE,
    doubts.CONDITIONAL_LAW,
    doubts.FROBENIUS_NORM,
    doubts.ONLY_TWO_MOMENTS,
    doubts.OUTER_PRODUCT,
)


def misreadings(found: Interpretation) -> Iterator[Excuse]:
    """Why the failure may lie in how the step was read."""
    step = found.step
    described = {old.key for old in found.declared}
    if any(_is_operator(name, step, described) for name in _OPERATOR_LETTERS):
        yield Excuse("one of its letters may be an operator")
    is_inside = any(map(shared_operator, step.reading.goals))  # where the range plays no part
    for doubt in step.reading.doubts:
        if not (is_inside and doubt == doubts.GUESSED_RANGE):
            yield unread(doubt, _left_by_doubt(doubt, step))
    if not step.reading.goals:
        return
    if any(map(has_moment, sides(step))):
        if "indicator" in step.passage.earlier and "I" in names(sides(step)[0]):
            yield Excuse(NOT_RANDOM)
        elif _has_constant_capital(step):
            yield Excuse(NOT_RANDOM, BLATANT if step.is_long_rearrangement else frozenset())
    if unknown := _telling_unknowns(step):
        is_moment = _VAGUE_MOMENT.match(unknown[0])
        yield about_calls(NOT_RANDOM if is_moment else "nothing says how its names depend on each other")
    if _may_pick_a_column(step):
        yield Excuse("one subscript of a matrix may pick a row or a column", SELDOM_EXPLAINED)
    if _multiplies_a_numbered_entry(step):
        yield Excuse("a number in brackets after a name may pick an entry or be an argument")
    if _may_commute(found):
        yield Excuse("its capitals may be numbers", SELDOM_EXPLAINED)
    if _binds_its_variable(step):
        yield Excuse("one letter is the index of its variable and that of a sum")
    if _has_both_brackets(step):
        yield Excuse("its round and its square superscripts may mean different things")
    if _may_be_complex(step):
        yield Excuse("one of its letters may be the imaginary unit")
    if _has_doubtful_guess(step):
        yield Excuse(_DOUBTFUL_GUESS)
    elif _loses_a_function(step):
        yield about_calls(_DOUBTFUL_GUESS)


def _left_by_doubt(doubt: str, step: ProseStep) -> Kinds:
    if doubt == doubts.ADDED_TO_EACH_ENTRY and has_derivative(sides(step)[0]):
        return frozenset({"factor"})  # The number may be a term that has lost its vector.
    return BLATANT | {"exponent"} if doubt in _SLIGHT_DOUBTS else frozenset()


def _may_pick_a_column(step: ProseStep) -> bool:
    """As the `X_j` beside `X_{ij}`, which was read as a row."""
    scripted = (scripts(node) for side in sides(step) for node in side.walk() if core(node).kind == "name")
    members = {(plain(base.text), *names(below)) for base, below, _ in scripted}
    return any((member[0], member[2]) in members for member in members if len(member) == 3)


def _multiplies_a_numbered_entry(step: ProseStep) -> bool:
    """Was the `V(1)` of a vector `V`, or the `I(1)` of a letter for a constant, read as a product?"""
    numbered = [head for head, given in calls(*sides(step)) if [each.kind for each in given] == ["number"]]
    known = step.reading.scope.entries
    if any(head.text in ("I", "e", "\\pi") and head.text not in known for head in numbered):
        return True
    entries = (known.get(key) for head in numbered for key in mentions(head))
    return any(entry and not is_function(entry) and shape_of(entry.meaning) != SCALAR for entry in entries)


def _binds_its_variable(step: ProseStep) -> bool:
    """As in the derivative by `x_k` of a sum over `k`."""
    left = sides(step)[0]
    return any(below.text in bound_names(left) for _, below in varied_members(left))


def _has_both_brackets(step: ProseStep) -> bool:
    scripted = (scripts(node) for side in sides(step) for node in side.walk())
    kinds = {(base.text, above.text) for base, _, above in scripted if base.kind == "name"}
    return any((name, "()") in kinds for name, brackets in kinds if brackets == "[]")


def _may_be_complex(step: ProseStep) -> bool:
    """A letter that stands alone as an argument or on a member, as in `P(j)` and `x_i^j`, names a case."""
    arguments = {each.text for _, given in calls(*sides(step)) for each in given}
    scripted = (scripts(node) for side in sides(step) for node in side.walk())
    arguments |= {above.text for _, below, above in scripted if below.kind == "name"}
    symbols = free_symbols(*step.reading.goals)
    numbers = {each.name for each in symbols if not each.domain.integer and not each.ranges}
    return bool(numbers & {"i", "j"} - arguments)


def _may_commute(found: Interpretation) -> bool:
    """Were capitals taken for matrices only because they are inverted?"""
    step = found.step
    capitals = {name for side in sides(step) for name in inverted_products(side)}
    is_said = "matri" in step.passage.earlier + step.passage.after or any(
        old.kind == "type" for old in found.declared
    )
    return bool(capitals) and not is_said and not transposed_names(*sides(step))


def _has_constant_capital(step: ProseStep) -> bool:
    """Beside a mean, a capital that was taken for a fixed number is more likely to be random."""
    numbers = (each for each in step.guessed if each.shape == SCALAR and not each.domain.integer)
    return any(is_capital(each.name) and not each.random and not each.arguments for each in numbers)


def _telling_unknowns(step: ProseStep) -> list[str]:
    """What had no reading and was taken for a number, unless both sides just carry it along."""
    goal = step.reading.goals[0]
    derivatives = [term for term in subterms(goal) if isinstance(term, Derivative)]
    left, *others = step.symbols_by_side
    carried = left.intersection(*others) - set(free_symbols(*derivatives))
    return [
        each.name for each in free_symbols(goal) if each.name.startswith("\\left[") and each not in carried
    ]


def _has_doubtful_guess(step: ProseStep) -> bool:
    """A function, operator or determinant taken for a number."""
    entries, (left, right) = step.reading.scope.entries, sides(step)
    bars = [term for term in subterms(*step.reading.goals) if isinstance(term, Op) and term.name == "abs"]
    # Calls that both sides just carry along are as good as numbers.
    is_carried = step.is_long_rearrangement and set(calls(left)) == set(calls(right))
    called = set() if is_carried else called_names(left, right)
    if any(
        key.partition("_#")[0] in called and not is_function(entries[key])
        for key in step.reading.uses & entries.keys()
    ):
        return True
    return any(
        plain(symbol.name) in ("\\mathrm{d}", "I")
        and not (symbol.arguments or symbol.domain.integer)
        or (
            is_capital(symbol.name)
            and symbol.shape == SCALAR
            and not (symbol.random or symbol.domain.integer)
            and symbol in free_symbols(*bars)
        )
        for symbol in step.guessed
    )


def _loses_a_function(step: ProseStep) -> bool:
    """An unknown function that only the left side has may have a formula that was not read."""
    first, *others = step.symbols_by_side
    explained = free_symbols(*(each.fact.statement for each in step.context.hypotheses))
    vanishing = first.difference(*others, explained).intersection(step.guessed)
    return any(each.arguments and stem(each) in letters(sides(step)[0]) for each in vanishing)


def _is_operator(name: str, step: ProseStep, described: set[str]) -> bool:
    """Was it taken for a value, but has a factor after it wherever it stands, as in `d(AB) = dA B + A dB`?"""
    entry = step.reading.scope.entries.get(name)
    if entry is None or not entry.guess or not any(name in names(side) for side in sides(step)):
        return False
    if isinstance(entry.meaning, Symbol) and (entry.meaning.arguments or name in described):
        return False
    nodes = [node for tree in step.chain.trees for node in tree.walk()]
    pairs = (pair for node in nodes if node.kind == "product" for pair in pairwise(node.children))
    no_operands = bound_names(*sides(step)) | {"\\sum"}
    leading = [factor for factor, operand in pairs if operand.text not in no_operands]
    return 1 < sum(factor.text == name for factor in leading) == sum(node.text == name for node in nodes)
