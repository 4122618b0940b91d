"""Why a step that fails may be just as its author meant it."""

import re
from collections.abc import Iterator

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.reading import read_term
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.syntax import names, parts, spelling
from chalkproof.notes.model import Sentence
from chalkproof.notes.unread import NOT_REAL
from chalkproof.prose.cues import disowning, grounds, liberties
from chalkproof.prose.evidence import is_variant
from chalkproof.prose.forms import HAVE_FORMULAS, has_derivative, is_zero, varied_names, varies_matrix_entry
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.kinds import BLATANT, Excuse, unread
from chalkproof.prose.knowledge import Known
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import calls, is_constant, is_phrase, letters, mentions, subject
from chalkproof.prose.rounding import has_long_decimal, is_rounded
from chalkproof.prose.selection import body_of, sides
from derive.evaluator import Sieve
from derive.outcome import Counterexample
from derive.terms import Bind, Op
from derive.walk import free_symbols, subterms

ASSUMPTION_REACH = 500  # characters
_SETS_THE_SCENE = re.compile(
    r"\W*(Now,? |Let's )?([Ss]uppose|[Aa]ssume)\W+(now )?(that )?we (have|want|wish|observe|are given)"
)
_BOUNDS = re.compile(r"(?:[\s,.]*\\?[A-Za-z]+\s*(?:[<>]|\\[lg]eq?\b|\\neq?\b)\s*\d+)+[\s,.]*")
_SMOOTH = ("eq", "add", "neg", "mul", "div", "exp", "dot", "transpose", "trace", "sin", "cos")
_IN_THOUSANDS = re.compile(r"(?:[-+\s]*[\d.,]+ ?[kKMB])+")
_NAMING = re.compile(
    r"[\w' ]{0,8}(?:[Ss]uppose|[Aa]ssume) (?:that )?we (?:use|take|choose) (?:[\w-]+\W+){1,5}"
)
_JOINING = re.compile(r"(?:\W|[Ss]uppose|[Aa]ssume|now|that|and|with|where)*")


def excuses(found: Interpretation, example: Counterexample | None) -> Iterator[Excuse]:
    """Why a step that fails may be as its author meant it, in whichever way it is read."""
    step = found.step
    assumptions = [each for each in unread_assumptions(step) if not _SETS_THE_SCENE.match(each)]
    remark = "" if _is_idle_bound(step) else step.remark
    is_arithmetic = all(map(is_constant, sides(step)))
    if (remark or assumptions) and not step.is_between_equal_sides:
        # A remark may say that a term is zero, and then its sign is a matter of taste.
        leaves = {"constant"} if remark else {"sign", "constant", "number", "power"}
        yield unread(remark or assumptions[0], frozenset(leaves if step.is_long_rearrangement else ()))
    if said := grounds.SKEW.search(step.own_words):
        yield Excuse(f'it may rest on a property that is not read ("{said[0]}")')
    if said := step.passage.denial:
        yield Excuse(f'the text may not claim it ("{said[0]}")')
    around = f"{step.own_words} {step.passage.nearby}"
    other_goal = liberties.OTHER_GOAL.search(step.own_words)
    if said := (
        liberties.OTHER_RULES.search(around if is_arithmetic else step.own_words)
        or liberties.OTHER_ARITHMETIC.search(around)
        or (other_goal if other_goal and not step.is_between_equal_sides else None)
    ):
        yield Excuse(f'the text may not mean it exactly ("{said[0]}")')
    if is_arithmetic and disowning.ABSURDITY.search(step.passage.nearby):
        yield Excuse("it may be the contradiction at which an argument ends")
    if is_arithmetic and "binary" in step.passage.earlier and not re.search("[2-9]", step.math.text):
        yield Excuse("its numerals may be binary")
    if example and not example.left and is_arithmetic:
        yield Excuse("it may be a convention for what is undefined")
    signs = sum("%" in step.math.text[slice(*side.span)] for side in (step.left, step.right))
    has_suffix = any(map(is_constant, sides(step))) and any(
        _IN_THOUSANDS.fullmatch(step.math.text, *side.span) for side in (step.left, step.right)
    )
    if (
        signs == 1
        or has_suffix
        or liberties.UNIT.match(step.passage.after)
        and step.right is step.chain.sides[-1]
    ):
        yield Excuse("its sides may be in different units")
    if liberties.GENERIC_CONSTANT.search(step.passage.earlier + step.passage.after):
        yield Excuse("a constant in it may change from place to place")
    if example and is_rounded(step, example):
        yield Excuse("it may be rounded", frozenset({"sign"}))
    elif example and has_long_decimal(step):
        yield Excuse("it may be rounded", frozenset({"sign", "constant"}))
    logarithms = [bool(re.search(r"\\log(?!_)", spelling(side))) for side in sides(step)]
    is_worked_out = not all(logarithms) or any(
        "." in node.text for side in sides(step) for node in side.walk() if node.kind == "number"
    )
    if len({spelling(side).replace("-", "+") for side in sides(step)}) == 1:
        yield Excuse("its sides differ only in their signs, as those of a condition do")
    if any(logarithms) and is_worked_out and any(map(is_constant, sides(step))):
        yield Excuse("its logarithm may be to another base")
    if varies_matrix_entry(sides(step)[0]) and grounds.TIED_ENTRIES.search(
        step.passage.earlier + step.own_words
    ):
        yield Excuse("the entry that it varies may stand at two places", frozenset({"sign"}))
    if _joins_two_bounds(step):
        yield Excuse("its sign may join two forms of one inequality")
    if _has_unused_zero(found):
        yield Excuse("it may use the equation in the sentence before", frozenset({"number", "constant"}))
    if _puts_in_an_estimate(step):
        yield Excuse("it may put in a value that was only estimated")
    if not step.evidence and (found.step.context.hypotheses or not step.is_between_equal_sides):
        yield Excuse("nothing says that it is meant to hold for all values")


def _is_idle_bound(step: ProseStep) -> bool:
    """An equation with no corner and no index that fails somewhere fails on every range."""
    if step.sign.name != "eq" or not _BOUNDS.fullmatch(step.remark):
        return False
    terms = list(subterms(*step.reading.goals))
    is_smooth = all(term.name in _SMOOTH for term in terms if isinstance(term, Op))
    has_integer = any(each.domain.integer or each.domain.values for each in free_symbols(*step.reading.goals))
    return bool(terms) and is_smooth and not has_integer and not any(isinstance(term, Bind) for term in terms)


def stale_facts(found: Interpretation) -> Iterator[Excuse]:
    """Why the definitions and equations of this reading may not be the ones that the step rests on."""
    step, selection = found.step, found.selection
    since = _since_its_definitions(found) if selection.definitions else ""
    if said := liberties.RENAMING.search(since):
        yield Excuse(f'a name may have a new meaning ("{said[0]}")')
    if has_derivative(sides(step)[0]) and (said := liberties.NEW_FACTOR.search(since)):
        yield Excuse(f'a function may have a new factor ("{said[0]}")', frozenset({"sign"}))
    earlier = [old.tree for old in (*selection.relations, *selection.definitions)]
    if any(tree.children[0] == step.left.tree and is_variant(tree, *sides(step)) for tree in earlier):
        yield Excuse("it may be another case of an earlier formula")
    if any(old.is_one_case for old in selection.definitions):
        yield Excuse("a name in it was defined for several cases")
    if _carries_an_old_name(found):
        leaves = BLATANT if step.follows in selection.relations else frozenset({"sign"})
        yield Excuse(
            "a name that both sides have was defined in another section", leaves, binds_other_readings=False
        )
    if _uses_a_variant(found):
        yield Excuse("the text has its own formula for a standard function")
    if _uses_another_formula(found):
        yield Excuse("a name in it has several formulas")
    if any(map(_calls_itself, selection.definitions)):
        yield Excuse("one of its functions has two meanings, of which one defines the other")
    if _has_a_companion(found):
        yield Excuse("an equation ties another name in it to the variable of its derivative")
    if _changes_variable(found):
        yield Excuse("one of its functions may keep its name after a change of variable")
    if _is_worked_out_again(found):
        yield Excuse("it was worked out in an earlier section, and may have changed", frozenset({"sign"}))


def _joins_two_bounds(step: ProseStep) -> bool:
    """As the middle one of `a <= c = b <= c` does."""
    signs = step.chain.signs[max(step.position - 1, 0) : step.position + 2]
    if len(signs) < 3 or signs[0].name != signs[2].name or signs[0].name not in FLIPPED:
        return False
    first, second, third, last = (side.tree for side in step.chain.sides[step.position - 1 :][:4])
    return first == third or second == last


def _puts_in_an_estimate(step: ProseStep) -> bool:
    """As the secant method does for `f'(1)`, after `f'(x_0) \\approx 6`."""
    here = (old for old in step.knowledge.items if old.passage.region == step.passage.region)
    estimated = {head for old in here if old.kind == "estimate" for head, _ in calls(old.tree)}
    left, right = sides(step)
    return is_constant(right) and any(head in estimated for head, _ in calls(left))


def _carries_an_old_name(found: Interpretation) -> bool:
    """In `Var(X + Y) = ...` the `Y` is any variable, and not the one of an earlier example."""
    step = found.step
    left, right = (set(mentions(side)) for side in sides(step))
    return not any(map(has_derivative, sides(step))) and any(
        old.key in left & right
        and old.tree.children[0].kind == "name"
        and old.passage.region != step.passage.region
        for old in found.selection.definitions
    )


def _is_worked_out_again(found: Interpretation) -> bool:
    """Who takes the same derivative again in a new section has often rescaled the function in words."""
    step = found.step
    is_elsewhere = all(old.passage.region != step.passage.region for old in found.selection.definitions)
    earlier = (old for old in step.knowledge.items if old.kind == "result" and old.math is not step.math)
    is_repeated = any(old.tree.children[0] == step.left.tree for old in earlier)
    return bool(found.selection.definitions) and is_elsewhere and is_repeated


def _calls_itself(definition: Known) -> bool:
    """As the likelihood of all the data does that of one point, under the same letter."""
    head, *bodies = definition.tree.children
    return not is_phrase(definition.key) and any(
        name == called for name, _ in calls(head) for called, _ in calls(*bodies)
    )


def _has_a_companion(found: Interpretation) -> bool:
    """After `p + q = 1` an author may let the `q` of `G(p) = p q` move with `p`."""
    step = found.step
    if not has_derivative(sides(step)[0]):
        return False
    variables = varied_names(sides(step)[0]) or letters(
        *(each for _, given in calls(sides(step)[0]) for each in given)
    )
    used = {name for old in found.selection.definitions for name in old.letters}
    return any(
        old.tree.text == "eq" and len(old.letters) == 2 and old.letters <= used and old.letters & variables
        for old in step.knowledge.relations_at(step.passage)
        if old.kind == "premise"
    )


def _changes_variable(found: Interpretation) -> bool:
    """After `C(s) = ...` and `t = 1/s`, an author's `C(t)` is often `C(s)` written in `t`."""
    definitions = {old.key: old for old in found.selection.definitions}
    for head, arguments in calls(*sides(found.step)):
        defined = definitions.get(spelling(head))
        for _, parameters in calls(defined.tree.children[0]) if defined else ():
            for parameter, argument in zip(parameters, arguments, strict=False):
                if subject(argument) and _are_linked(letters(parameter), letters(argument), found.step):
                    return True
    return False


def _are_linked(first: set[str], second: set[str], step: ProseStep) -> bool:
    """Does the text give one of two different variables in terms of the other?"""
    equations = (old for old in step.knowledge.items if old.kind == "definition" or old.is_relation)
    return first.isdisjoint(second) and any(
        first | second <= old.letters and letters(old.tree.children[0]) in (first, second)
        for old in equations
    )


def _has_unused_zero(found: Interpretation) -> bool:
    """After "using `DY = 0`" terms vanish, which a change of sign may only happen to bring about too."""
    step = found.step
    return any(
        not old.math.display
        and step.passage.paragraph - old.passage.paragraph < 2
        and is_zero(old.tree.children[-1])
        and len(old.letters) > 1
        and old.letters <= letters(*sides(step))
        and spelling(old.tree.children[0]) not in spelling(sides(step)[1])
        for old in set(step.knowledge.relations_at(step.passage)) - set(found.selection.relations)
    )


def _uses_a_variant(found: Interpretation) -> bool:
    """Does the step rest on a `tanh` or the like for which the text gave an unusual formula?"""
    trees = (*sides(found.step), *(old.tree for old in found.selection.definitions))
    used = {name for tree in trees for name in names(tree) if name in HAVE_FORMULAS}
    for old in (old for old in found.step.knowledge.items if used and old.is_relation):
        head = parts(old.tree.children[0], "product")
        if len(head) == 2 and head[0].text in used:
            goals = read_term(old.tree, Scope(), infer=True).goals
            if not (goals and Sieve(()).passes(goals[0])):
                return True
    return False


def _uses_another_formula(found: Interpretation) -> bool:
    """Of `S = a = b`, the step has `a` in it, although `b` was put in for `S`."""
    written = " ".join(map(spelling, sides(found.step)))
    return any(
        spelling(formula) in written and formula != body_of(old, found.selection)
        for old in found.selection.definitions
        for formula in old.tree.children[1:]
        if old.math is not found.step.math
    )


def _since_its_definitions(found: Interpretation) -> str:
    """Words for a new meaning count only after the last definition that the step uses."""
    passage = found.step.passage
    here = [old.passage.offset for old in found.selection.definitions if old.passage.region == passage.region]
    return passage.earlier[max(here, default=0) - passage.offset :]


def unread_assumptions(step: ProseStep) -> list[str]:
    """An assumption in words may say anything of the steps just after it."""
    own, place = letters(*sides(step)), step.math.place

    def bears_on(sentence: Sentence) -> bool:
        between = place.source.text[sentence.place.end : place.start]
        named = {
            name for math in sentence.formulas for name in re.findall(r"\\[A-Za-z]+|[A-Za-z]", math.text)
        }
        is_close = sentence.place.source is place.source and len(between) < ASSUMPTION_REACH
        return is_close and (
            not named or not named.isdisjoint(own) or bool(NOT_REAL.search(sentence.markdown))
        )

    assumed = (each for each in step.context.unread if each.keyword == "Assume")
    return [each.markdown for each in assumed if bears_on(each) and not _was_read_as_prose(each, step)]


def _was_read_as_prose(sentence: Sentence, step: ProseStep) -> bool:
    """Does it only give types, or a formula, as "assume that we use the squared loss, §" does?"""
    words = re.sub(r"\$+[^$]*\$+", " ", sentence.markdown)
    return bool(sentence.formulas) and any(
        pattern.fullmatch(words)
        and {old.math for old in step.knowledge.items if old.kind in kinds}.issuperset(sentence.formulas)
        for kinds, pattern in ((("type", "bound"), _JOINING), (("definition",), _NAMING))
    )
