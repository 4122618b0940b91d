"""What authors take for granted of names to which they give no type."""

import re
from collections.abc import Iterable, Iterator

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.indices import range_domain
from chalkproof.formulas.inference import plain
from chalkproof.formulas.shapes import STEP_SIZES
from chalkproof.formulas.syntax import scripts
from chalkproof.notes.members import for_all
from chalkproof.notes.model import Step
from chalkproof.prose.cues import grounds
from chalkproof.prose.model import ProseStep
from chalkproof.prose.roles import IMPLICATIONS
from derive.build import op, sub
from derive.terms import ONE, REALS, SCALAR, ZERO, Bind, Num, Op, Symbol, Term, Var
from derive.walk import free_symbols, subterms

_SIGNED = ("sqrt", "abs", "norm", "sign", "max", "min", "cases", "indicator", *FLIPPED)


def if_symmetric(step: ProseStep) -> list[Term]:
    """What may be taken for granted of square matrices with no type, or a telling letter or noun."""
    untyped = [value for value in _untyped(step) if _may_be_symmetric(value, step)]
    squares = [each for each in free_symbols(*step.reading.goals) if _is_general_square(each)]
    is_open = any(each.name not in step.knowledge.transposed for each in squares)
    is_named = is_open and grounds.SYMMETRIC_NOUNS.search(step.words_around)
    usual = [Var(each) for each in squares if is_named or plain(each.name) in ("\\Sigma", "\\Lambda")]
    return [op("symmetric", value) for value in dict.fromkeys((*untyped, *usual))]


def _is_general_square(symbol: Symbol) -> bool:
    is_square = (
        symbol.shape.rows == symbol.shape.columns != ONE and not symbol.ranges and not symbol.arguments
    )
    return is_square and symbol.properties <= {"invertible"}


def if_positive(step: ProseStep) -> list[Term]:
    """What an author may take for granted of numbers that have no type, where their signs matter."""
    operations = [term for term in subterms(*step.reading.goals) if isinstance(term, Op)]
    if not any(term.name in _SIGNED for term in operations) and not _takes_a_root(step):
        return []
    numbers = [value for value in _untyped(step) if value.shape == SCALAR]
    fractions = [value for value in numbers if sub(ONE, value) in operations]
    return [*(op("gt", value, ZERO) for value in numbers), *(op("lt", value, ONE) for value in fractions)]


def if_labels(step: ProseStep) -> list[Term]:
    """A `y` that has no type may be a label, which is its own inverse."""
    labels = (each for each in _numbers(step.guessed) if re.fullmatch(r"y(_.+)?", each.name))
    return [_squares_to(each, is_one=True) for each in labels if each.domain == REALS]


def if_scale_is_idle(step: ProseStep) -> Iterator[list[Term]]:
    """Facts by which a named factor may go: it has two values, is 1, or is one of weights with sum 1."""
    is_two_valued = grounds.TWO_VALUES.search(step.words_around)
    for symbol in _numbers(free_symbols(*step.reading.goals)) if is_two_valued else ():
        yield from ([_squares_to(symbol, is_one)] for is_one in (True, False) if _may_be_label(symbol))
    ones = {old.key for old in step.knowledge.items if old.is_example and old.tree.children[-1].text == "1"}
    written = free_symbols(*step.reading.goals, *(each.fact.statement for each in step.context.hypotheses))
    for symbol in (each for each in _numbers(written) if each.name in ("x_0", *ones) and not each.ranges):
        yield [op("eq", Var(symbol), ONE)]
    for symbol in weight_families(step):
        index = Symbol("i", domain=range_domain(symbol.ranges[0]))
        total = op("eq", Bind("sum", index, Var(symbol, (Var(index),)), *symbol.ranges[0]), ONE)
        yield [total, *[_squares_to(symbol, is_one=False)] * bool(is_two_valued)]
        yield [total]


def if_a_name_is_idle(step: ProseStep) -> Iterator[list[Term]]:
    """That a number which only the left side has is 0, or that it is 1."""
    left, *others = step.symbols_by_side
    vanishing = (each for each in free_symbols(*step.reading.goals) if each in left.difference(*others))
    for symbol in (each for each in _numbers(vanishing) if not each.ranges and not each.random):
        for value in (value for value in (ZERO, ONE) if _admits(symbol, value)):
            yield [op("eq", Var(symbol), value)]


def _admits(symbol: Symbol, value: Num) -> bool:
    """Is the value one of its declared values, or an end of its declared range?"""
    domain = symbol.domain
    ends = ((domain.low, domain.low_open), (domain.high, domain.high_open))
    return value.value in (domain.values or ()) or (value, False) in ends


def _may_be_label(symbol: Symbol) -> bool:
    """One whose values are given needs no such fact."""
    return not symbol.domain.values and symbol.name not in (*STEP_SIZES - {"\\sigma"}, "\\beta")


def weight_families(step: ProseStep) -> list[Symbol]:
    families = (each for each in _numbers(free_symbols(*step.reading.goals)) if len(each.ranges) == 1)
    return [each for each in families if each.ranges[0].high is not None]


def _numbers(symbols: Iterable[Symbol]) -> list[Symbol]:
    reals = (each for each in symbols if each.domain.values or not each.domain.integer)
    return [each for each in reals if each.shape == SCALAR and not each.arguments]


def _squares_to(symbol: Symbol, is_one: bool) -> Term:
    """That the square of each member is 1, or else the member itself."""
    indices = tuple(Symbol("i", domain=range_domain(extent)) for extent in symbol.ranges)
    member = Var(symbol, tuple(map(Var, indices)))
    return for_all(op("eq", op("mul", member, member), ONE if is_one else member), indices)


def _untyped(step: ProseStep) -> list[Var]:
    return [Var(each) for each in step.guessed if not each.ranges and not each.arguments and not each.random]


def _may_be_symmetric(value: Var, step: ProseStep) -> bool:
    """Data, weights, and a matrix that gets transposed or stands in a norm are thought of as general."""
    norms = [term for term in subterms(*step.reading.goals) if isinstance(term, Op) and term.name == "norm"]
    name = value.symbol.name
    is_general = (
        plain(name) in ("X", "W") or name in step.knowledge.transposed or value.symbol in free_symbols(*norms)
    )
    return value.shape.rows == value.shape.columns != ONE and not is_general


def _takes_a_root(step: Step) -> bool:
    """Does an arrow lead from a square to a formula with none?"""
    squared = [
        side.tree is not None and any(scripts(node)[2].text == "2" for node in side.tree.walk())
        for side in (step.left, step.right)
    ]
    return step.sign.name in IMPLICATIONS and squared == [True, False]
