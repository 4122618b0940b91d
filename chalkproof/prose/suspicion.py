"""Which repairs of a failing step are evidence of a slip, and when none is."""

import re
from fractions import Fraction

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.syntax import names
from chalkproof.prose import cues
from chalkproof.prose.forms import is_constant, letters
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.selection import sides
from derive.outcome import Counterexample

# A fact that is stated in words can remove a term, a power or a transpose. It seldom turns a sign or a number.
BLATANT = ("sign", "number", "constant")
SUBTLE = ("factor", "exponent", "transpose", "order", "index", "limit", "brackets")
STRUCTURAL = ("dropped", "extra", "symbol", "function")
ROUNDING = Fraction(1, 10)


def excuse(found: Interpretation, example: Counterexample | None) -> str:
    """Why a step that fails may be as its author meant it, whatever would repair it."""
    step = found.step
    if doubts := (*step.reading.doubts, *filter(None, [step.chain.doubt]), *_unread_assumptions(step)):
        return f'it may rest on what could not be read: "{doubts[0]}"'
    if said := cues.DENIAL.search(step.passage.nearby):
        return f'the text may not claim it ("{said[0]}")'
    if said := cues.LOOSENESS.search(f"{step.passage.before} {step.passage.after} {step.sign.label}"):
        return f'the text may not mean it exactly ("{said[0]}")'
    if example and _is_rounded(step, example):
        return "it may be rounded"
    if any(is_constant(side) for side in sides(step)) and any("\\log" in names(side) for side in sides(step)):
        return "its logarithm may be to another base"
    if not step.evidence:
        return "nothing says that it is meant to hold for all values"
    return ""


def telling_edits(found: Interpretation) -> tuple[str, ...]:
    """The kinds of edit that no unstated fact would explain."""
    step = found.step
    words = f"{step.passage.nearby} {step.sign.label} {_annotations(step)}"
    may_rest_on_words = bool(cues.PROPERTY.search(_without_what_was_read(words, found)) or found.unread)
    if step.sign.name in FLIPPED:
        is_declared = not step.reading.guesses and not may_rest_on_words
        return (*BLATANT, "relation") if is_declared else ()
    if may_rest_on_words or step.context.unread:
        return BLATANT
    far = _without_what_was_read(step.passage.earlier, found)
    return (*BLATANT, *SUBTLE, *(() if cues.PROPERTY.search(far) else STRUCTURAL))


def _without_what_was_read(words: str, found: Interpretation) -> str:
    for old in found.declared:
        words = words.replace(old.word.replace("_", " "), "") if old.word else words
    return words


def _annotations(step: ProseStep) -> str:
    return " ".join(re.findall(r"\\text\w*\{([^{}]*)\}", step.math.text)).lower()


def _unread_assumptions(step: ProseStep) -> list[str]:
    """A `Let` in words introduces its names, and is read as prose. An assumption may say anything of them."""
    own = "".join(letters(*sides(step)))
    return [
        sentence.markdown
        for sentence in step.context.unread
        if sentence.keyword == "Assume"
        and (not sentence.formulas or any(math.text.strip()[:1] in own for math in sentence.formulas))
    ]


def _is_rounded(step: ProseStep, example: Counterexample) -> bool:
    """Is a side a bare number close to the other, or does a decimal stand beside names?"""
    numbers = [node.text for side in sides(step) for node in side.walk() if node.kind == "number"]
    has_decimal = any("." in number for number in numbers)
    if not all(map(is_constant, sides(step))):
        return has_decimal and any(len(number.partition(".")[2]) > 1 for number in numbers)
    left, right = _value(example.left), _value(example.right)
    if left is None or right is None:
        return has_decimal
    places = [len(number.partition(".")[2]) for number in numbers if "." in number]
    unit = Fraction(1, 10 ** min(places)) if places else Fraction(left.denominator > 1)
    return (
        abs(left - right) < unit
        or abs(left - right) <= ROUNDING * abs(left)
        and (has_decimal or abs(left) > 100)
    )


def _value(written: str) -> Fraction | None:
    plain = re.sub(r"\\t?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", written).replace("\\approx", "").strip("≈~.… ")
    try:
        return Fraction(plain)
    except ValueError:
        return None
