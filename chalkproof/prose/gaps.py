"""Signs that the text says more of the names of a step than was used."""

import re

from chalkproof.formulas.inference import is_integer, plain
from chalkproof.formulas.syntax import EMPTY, core, free_names, parts, scripts
from chalkproof.prose.excuses import unread_assumptions
from chalkproof.prose.forms import has_derivative, has_moment
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import letters, mentions
from chalkproof.prose.selection import sides, trees
from chalkproof.prose.site import solves
from derive.terms import Symbol
from derive.walk import free_symbols

_BRACED_FACT = re.compile(r"brace.*?[_^]\{\s*(?:[=<>]|\\[lg]e)", re.DOTALL)


def is_partly_read(found: Interpretation) -> bool:
    step = found.step
    is_said = (
        _BRACED_FACT.search(step.math.text)
        or found.unread
        or unread_assumptions(step)
        or _has_unused_relation(step)
        or re.search(r"[a-z]{3,} +[a-z]{3,}", step.sign.label)
    )
    return bool(is_said) or _has_unused_definition(found) or _has_vague_function(step)


def _has_vague_function(step: ProseStep) -> bool:
    """Was a letter taken for both a function and a value?"""
    entries = step.reading.scope.entries
    meanings = [entries[key].meaning for key in step.reading.uses if key in entries]
    symbols = [each for each in meanings if isinstance(each, Symbol)]
    functions = {symbol.name for symbol in symbols if symbol.arguments}
    return any(symbol.name in functions for symbol in symbols if not symbol.arguments)


def _has_unused_relation(step: ProseStep) -> bool:
    """Was something said of its names just before, of which no use could be made?"""
    own, passage = letters(*sides(step)), step.passage
    unused = (old for old in step.knowledge.items if old.kind == "unused" and old.math is not step.math)
    own -= set("ijk")  # What is said of indices alone is a range.
    return any(
        old.passage.region == passage.region
        and passage.paragraph - old.passage.paragraph < 2
        and own & old.letters
        for old in unused
    )


def _has_unused_definition(found: Interpretation) -> bool:
    """A name that disappears may have been given a value in a form that was not matched to it.

    A function that was defined again has left its earlier forms behind.
    """
    named: set[str] = set()
    for old in found.step.knowledge.items:
        if old.kind != "definition" and not old.is_example:
            continue
        name, *arguments = parts(old.tree.children[0], "product")
        if old not in found.selection.definitions:
            named |= letters(core(name))
        elif arguments:
            named -= letters(core(name))
    left, right = sides(found.step)
    return not named.isdisjoint(letters(left) - letters(right))


def has_strangers(found: Interpretation) -> bool:
    """Is there a name that comes from somewhere that was not read, and that an edit must not just remove?

    That is one that only the right side has, a mean with no formula, or an estimate with none beside names
    that have one.
    """
    left, right, *given = trees(found.step, found.selection)
    entries = found.step.reading.scope.entries
    explained = letters(*given) | {plain(key) for key, entry in entries.items() if is_integer(entry)}
    one_sided = letters(right) & set(map(plain, free_names(right))) - letters(left) - set("dijk")
    if all(each.name != "\\delta" for each in free_symbols(*found.step.reading.goals)):
        one_sided.discard("\\delta")  # It was read as Kronecker's.
    has_members = any(
        node.text == "\\sum" or scripts(node)[1] != EMPTY for side in (left, right) for node in side.walk()
    )
    may_be_mean = given or has_members or not found.step.is_long_rearrangement
    accents = (*["\\hat"] * bool(given), *["\\bar"] * bool(may_be_mean))
    estimates = {name for name in letters(left, right) if name.startswith(accents)}
    return not one_sided | estimates <= explained or _has_name_beyond_definitions(found)


def _has_name_beyond_definitions(found: Interpretation) -> bool:
    """A side with a name that the definition on the other side lacks may use a later, fuller definition."""
    step = found.step
    if step.follows and solves(step.follows, *sides(step)):
        return False
    left, *others = step.symbols_by_side
    recurrences = (
        () if found.selection.relations else (each.fact.statement for each in step.context.hypotheses)
    )
    lacking = set().union(*others).difference(left, free_symbols(*recurrences))
    if not any(has_derivative(side) or has_moment(side) for side in sides(step)):
        lacking |= {each for each in left.difference(*others) if each.name in mentions(sides(step)[0])}
    return bool(found.selection.definitions) and any(not each.domain.integer for each in lacking)
