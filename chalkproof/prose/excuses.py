"""Why a step that fails may be just as its author meant it."""

import re
from fractions import Fraction

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.inference import plain
from chalkproof.formulas.lookup import is_function
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import names, scripts
from chalkproof.notes.chains import shared_wrong_side
from chalkproof.notes.model import Sentence, Step
from chalkproof.prose import cues
from chalkproof.prose.evidence import is_variant
from chalkproof.prose.hints import NOT_RANDOM
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import called_names, is_constant, letters
from chalkproof.prose.roles import IMPLICATIONS
from chalkproof.prose.selection import sides
from derive.analysis import has_limit
from derive.build import op, sub
from derive.outcome import Counterexample
from derive.terms import ONE, SCALAR, ZERO, Derivative, Op, Symbol, Term, Var
from derive.walk import children, free_symbols, subterms

ASSUMPTION_REACH = 500  # characters
_SIGNED = ("sqrt", "abs", "norm", "sign", "max", "min", "cases", "indicator", *FLIPPED)
_VAGUE_MOMENT = re.compile(r"\\left\[(E|\\math\w+\{E\}|\\operatorname\{(Var|Cov)\})")
_OPERATOR_LETTERS = ("d", "D", "E", "\\delta", "\\Delta")
_SETS_THE_SCENE = re.compile(
    r"\W*(Now,? )?([Ss]uppose|[Aa]ssume)\W+(now )?(that )?we (have|want|wish|are given)"
)
ROUNDING = Fraction(1, 10)


def excuse(found: Interpretation, example: Counterexample | None) -> str:
    """Why a step that fails may be as its author meant it, whatever would repair it."""
    step = found.step
    assumptions = [each for each in unread_assumptions(step) if not _SETS_THE_SCENE.match(each)]
    doubts = (*filter(None, [step.chain.doubt]), *assumptions)
    if doubts and not (step.reading.goals and shared_wrong_side(step)):
        return f'it may rest on what could not be read: "{doubts[0]}"'
    if said := cues.denial(step.passage.nearby) or cues.HESITATION.search(step.passage.lead[-60:]):
        return f'the text may not claim it ("{said[0]}")'
    if said := cues.OTHER_RULES.search(own_sentence(step)):
        return f'the text may not mean it exactly ("{said[0]}")'
    if found.selection.definitions and (said := _renaming(found)):
        return f'a name may have a new meaning ("{said[0]}")'
    if example and not example.left and all(map(is_constant, sides(step))):
        return "it may be a convention for what is undefined"
    if sum("%" in step.math.text[slice(*side.span)] for side in (step.left, step.right)) == 1:
        return "its per cent sign may be meant as a unit"
    if example and _is_rounded(step, example):
        return "it may be rounded"
    logarithms = ["\\log" in names(side) for side in sides(step)]
    is_worked_out = not all(logarithms) or any(
        "." in node.text for side in sides(step) for node in side.walk() if node.kind == "number"
    )
    if any(_is_operator(name, step) for name in _OPERATOR_LETTERS):
        return "one of its letters may be an operator"
    if any(logarithms) and is_worked_out and any(map(is_constant, sides(step))):
        return "its logarithm may be to another base"
    earlier = [old.tree for old in (*found.selection.relations, *found.selection.definitions)]
    if any(tree.children[0] == step.left.tree and is_variant(tree, *sides(step)) for tree in earlier):
        return "it may be another case of an earlier formula"
    if not step.evidence:
        return "nothing says that it is meant to hold for all values"
    return ""


def misreading(found: Interpretation) -> str:
    """Why the failure may lie in how the step was read."""
    step = found.step
    is_inside = all(map(has_limit, children(step.reading.goals[0])))  # where ranges are not compared
    if doubts := [doubt for doubt in step.reading.doubts if not (is_inside and "of the integral" in doubt)]:
        return f'it may rest on what could not be read: "{doubts[0]}"'
    if unknown := _telling_unknowns(step):
        return (
            NOT_RANDOM
            if _VAGUE_MOMENT.match(unknown[0])
            else "nothing says how its names depend on each other"
        )
    return "the type of one of its names is a doubtful guess" if _has_doubtful_guess(step) else ""


def _renaming(found: Interpretation) -> re.Match[str] | None:
    """Words for a new meaning count only after the last definition that the step uses."""
    passage = found.step.passage
    here = [old.passage.offset for old in found.selection.definitions if old.passage.region == passage.region]
    return cues.RENAMING.search(passage.earlier[max(here, default=0) - passage.offset :])


def if_symmetric(step: ProseStep) -> list[Term]:
    """What an author may take for granted of square matrices that have no type."""
    return [op("symmetric", value) for value in _untyped(step) if _may_be_symmetric(value, step)]


def if_positive(step: ProseStep) -> list[Term]:
    """What an author may take for granted of numbers that have no type, where their signs matter."""
    operations = [term for term in subterms(*step.reading.goals) if isinstance(term, Op)]
    if not any(term.name in _SIGNED for term in operations) and not _takes_a_root(step):
        return []
    numbers = [value for value in _untyped(step) if value.shape == SCALAR]
    fractions = [value for value in numbers if sub(ONE, value) in operations]
    return [*(op("gt", value, ZERO) for value in numbers), *(op("lt", value, ONE) for value in fractions)]


def _untyped(step: ProseStep) -> list[Var]:
    guessed = {entry.meaning for entry in step.reading.scope.entries.values() if entry.guess}
    symbols = [each for each in free_symbols(*step.reading.goals) if each in guessed]
    return [Var(each) for each in symbols if not each.ranges and not each.arguments and not each.random]


def _may_be_symmetric(value: Var, step: ProseStep) -> bool:
    """Data, weights, and a matrix that gets transposed or stands in a norm are thought of as general."""
    norms = [term for term in subterms(*step.reading.goals) if isinstance(term, Op) and term.name == "norm"]
    name = value.symbol.name
    is_general = (
        plain(name) in ("X", "W") or name in step.knowledge.transposed or value.symbol in free_symbols(*norms)
    )
    return value.shape.rows == value.shape.columns != ONE and not is_general


def _telling_unknowns(step: ProseStep) -> list[str]:
    """What had no reading and was taken for a number, unless both sides just carry it along."""
    goal = step.reading.goals[0]
    derivatives = [term for term in subterms(goal) if isinstance(term, Derivative)]
    left, *others = (set(free_symbols(side)) for side in children(goal))
    carried = left.intersection(*others) - set(free_symbols(*derivatives))
    return [
        each.name for each in free_symbols(goal) if each.name.startswith("\\left[") and each not in carried
    ]


def _has_doubtful_guess(step: ProseStep) -> bool:
    """A function, operator or determinant taken for a number, or an unknown function that disappears."""
    entries, (left, right) = step.reading.scope.entries, sides(step)
    guessed = {entry.meaning for entry in entries.values() if entry.guess}
    symbols = [symbol for symbol in free_symbols(*step.reading.goals) if symbol in guessed]
    bars = [term for term in subterms(*step.reading.goals) if isinstance(term, Op) and term.name == "abs"]
    vanishing = letters(left) - letters(right)
    called = called_names(left, right)
    if any(
        key.partition("_#")[0] in called and not is_function(entries[key])
        for key in step.reading.uses & entries.keys()
    ):
        return True
    return any(
        plain(symbol.name) in ("\\mathrm{d}", "I")
        and not symbol.arguments
        or (symbol.arguments and symbol.name in vanishing)
        or (is_capital(symbol.name) and not symbol.random and symbol in free_symbols(*bars))
        for symbol in symbols
    )


def _is_operator(name: str, step: ProseStep) -> bool:
    """Was it taken for a value, but has a factor after it wherever it stands, as in `d(AB) = dA B + A dB`?"""
    entry = step.reading.scope.entries.get(name)
    if entry is None or not entry.guess or isinstance(entry.meaning, Symbol) and entry.meaning.arguments:
        return False
    nodes = [node for tree in sides(step) for node in tree.walk()]
    leading = [factor for node in nodes if node.kind == "product" for factor in node.children[:-1]]
    return 1 < sum(factor.text == name for factor in leading) == sum(node.text == name for node in nodes)


def _takes_a_root(step: Step) -> bool:
    """Does an arrow lead from a square to a formula with none?"""
    squared = [
        side.tree is not None and any(scripts(node)[2].text == "2" for node in side.tree.walk())
        for side in (step.left, step.right)
    ]
    return step.sign.name in IMPLICATIONS and squared == [True, False]


def own_sentence(step: ProseStep) -> str:
    return f"{step.passage.before} {step.passage.after} {step.sign.label} {annotations(step)}"


def annotations(step: ProseStep) -> str:
    return " ".join(re.findall(r"\\text\w*\{([^{}]*)\}", step.math.text)).lower()


def unread_assumptions(step: ProseStep) -> list[str]:
    """An assumption in words may say anything of the steps just after it."""
    own, place = letters(*sides(step)), step.math.place

    def bears_on(sentence: Sentence) -> bool:
        between = place.source.text[sentence.place.end : place.start]
        named = {
            name for math in sentence.formulas for name in re.findall(r"\\[A-Za-z]+|[A-Za-z]", math.text)
        }
        is_close = sentence.place.source is place.source and len(between) < ASSUMPTION_REACH
        return is_close and (not named or not named.isdisjoint(own))

    return [each.markdown for each in step.context.unread if each.keyword == "Assume" and bears_on(each)]


def _is_rounded(step: ProseStep, example: Counterexample) -> bool:
    """Is a side a bare number close to the other, or does a decimal stand beside names?"""
    numbers = [node.text for side in sides(step) for node in side.walk() if node.kind == "number"]
    has_decimal = any("." in number for number in numbers)
    if not all(map(is_constant, sides(step))):
        return has_decimal and any(len(number.partition(".")[2]) > 1 for number in numbers)
    try:
        left, right = Fraction(example.left), Fraction(example.right)
    except ValueError:  # a vector or a matrix
        return has_decimal
    gap = abs(left - right)
    is_close = gap <= ROUNDING * abs(left)
    if not has_decimal:
        return right.denominator == 1 and (gap < 1 or is_close and right % 100 == 0)
    result = [sides(step)[1].text] if "." in sides(step)[1].text else numbers
    return is_close or gap < Fraction(
        1, 10 ** min(len(each.partition(".")[2]) for each in result if "." in each)
    )
