"""Which repairs of a failing step are evidence of a slip."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, names, parts
from chalkproof.formulas.vocabulary import FUNCTION_COMMANDS
from chalkproof.notes.likeness import shared_operator
from chalkproof.prose.cues import disowning, framing, grounds, liberties
from chalkproof.prose.evidence import FOLLOWS, LATER_LINK, NEXT_ROW, NUMBER, STANDARD, USUAL_FORM, WORKED_OUT
from chalkproof.prose.forms import differentiated_name, has_derivative, operator_of, sum_limits, varied_names
from chalkproof.prose.gaps import has_strangers, is_partly_read
from chalkproof.prose.granted import weight_families
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.kinds import BLATANT, SELDOM_EXPLAINED
from chalkproof.prose.knowledge import Known
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import is_constant, is_phrase, letters, mentions, subject
from chalkproof.prose.selection import sides
from chalkproof.prose.special_cases import left_by_form
from chalkproof.prose.upstream import is_upstream
from derive.latex import latex
from derive.terms import ONE, Op, Symbol, Term, Var
from derive.walk import children, free_symbols, subterms

_ANY_FACT = (grounds.SYMMETRY, grounds.UNITY, grounds.VANISHING, grounds.SAMENESS, grounds.APPEAL)
# Each other kind of edit is no evidence after words for a fact that would make the step true as it stands.
EXPLAINED_BY = {
    "factor": (grounds.UNITY,),
    "scale": (grounds.UNIT_SIZE,),
    "exponent": (grounds.IDEMPOTENCE,),
    "inverse": (grounds.INVOLUTION, grounds.REPEATING),
    "transpose": (grounds.SYMMETRY, grounds.ORTHOGONALITY),
    "order": (grounds.SYMMETRY, grounds.UNITY),
    "index": (grounds.SYMMETRY, grounds.SAMENESS, grounds.UNITY),
    "symbol": (grounds.SYMMETRY, grounds.SAMENESS, grounds.VANISHING, grounds.APPEAL),
    "stray": (grounds.SYMMETRY, grounds.SAMENESS),
    "signs": (),
    "complement": (grounds.SAMENESS, grounds.TWO_VALUES),
    "exchange": (grounds.SYMMETRY, grounds.SAMENESS),
    "covariance": _ANY_FACT,
    "limit": (grounds.ZERO_TERMS,),
    "function": (grounds.MONOTONY,),
    "brackets": (grounds.UNITY,),
    **dict.fromkeys(("dropped", "extra", "cross", "absolute"), _ANY_FACT),
}
_PROBABILITIES = {"p", "q", "P", "Q", "\\pi"}


def telling_edits(found: Interpretation, fullest: Interpretation, is_settled: bool) -> frozenset[str]:
    """The kinds of edit that no unstated fact would explain.

    `fullest` is the reading with the most facts, and `is_settled` says that every reading was decided
    and that none of those facts may be stale.
    """
    # Far names that came in only with other equations say nothing against a long step that needs none.
    is_alone = found.step.is_long_rearrangement and not (
        found.selection.definitions or found.selection.relations
    )
    kinds = _unexplained(found) & (_unexplained(fullest) | (SELDOM_EXPLAINED if is_alone else set()))
    by_form = left_by_form(found.step)
    others = {old for old in found.selection.relations if not _only_parts_indices(old)} - {found.step.follows}
    if found.selection.probability_rules or others:
        # The repair would rest on facts that the author may not have meant.
        is_meant = others and all(_is_just_given(old, found.step) for old in others)
        kinds &= BLATANT | ({"exponent", "inverse"} if is_meant and is_settled else set())
    elif not is_settled:
        kinds &= SELDOM_EXPLAINED
    if found.step.sign.name == "eq" and not (found.selection.relations or found.step.is_between_equal_sides):
        kinds &= by_form | {"result"}
    may_mirror = "transpose" in by_form or found.selection.relations == (found.step.follows,)
    if "number" in kinds and may_mirror and _is_known_to_transpose(found):
        kinds |= {"mirror"}
    # Only words that make all members the same, or pick one of them, explain a lost subscript or sum.
    nearby = found.step.passage.nearby
    is_one_member = grounds.SAMENESS.search(nearby) or grounds.ONE_TERM.search(nearby)
    return kinds | {"subscript"} if "number" in kinds and not is_one_member else kinds


def _only_parts_indices(old: Known) -> bool:
    return old.tree.text == "ne" and old.letters <= set("ijkl")


def _is_just_given(old: Known, step: ProseStep) -> bool:
    return old.kind == "premise" and not old.is_example and old.passage.paragraph == step.passage.paragraph


def _is_known_to_transpose(found: Interpretation) -> bool:
    """Does nothing suggest that a matrix which the formula transposes elsewhere is its own transpose?"""
    step = found.step
    words = _without_what_was_read(step.words_around, found)
    is_equation = step.sign.name == "eq" and not step.is_turned
    return is_equation and not grounds.SYMMETRY.search(words)


def _unexplained(found: Interpretation) -> frozenset[str]:
    step, passage = found.step, found.step.passage
    words = step.words_around.replace(passage.before, grounds.ANNOUNCED_SUM.sub("", passage.before))
    has_lost_constants = liberties.LOST_CONSTANTS.search(words)
    words = _without_what_was_read(words, found)
    stated = [sign for side in (step.left, step.right) for chain in side.chains for sign in chain.signs]
    if any(sign.name in FLIPPED for sign in (step.sign, *stated)):
        return _unexplained_in_bound(found, words)
    if passage.later[len(passage.after) :].lstrip().startswith("?") or step.math.text.rstrip().endswith("?"):
        return frozenset()
    if _is_calculation(step) or step.evidence == NUMBER and is_constant(sides(step)[1]):
        return BLATANT | {"result"}
    explained = {kind for kind, facts in EXPLAINED_BY.items() if any(cue.search(words) for cue in facts)}
    if liberties.LOOSENESS.search(step.own_words) or has_lost_constants:
        return _unexplained_by_looseness(found, words, bool(has_lost_constants)) - explained
    if shared_operator(step.reading.goals[0]) == "optimiser":
        return frozenset({"sign", "optimiser"})  # A weight or a power in an objective is a matter of taste.
    if step.evidence == STANDARD:
        # Activations come in scaled and shifted variants.
        is_density = "\\mathcal{N}" in names(sides(step)[0])
        return SELDOM_EXPLAINED - {"function", "count"} if is_density else frozenset({"sign"})
    if step.shell or step.restatement or shared_operator(step.reading.goals[0]):
        may_mirror = grounds.MIRRORING.search(words) or grounds.SUBSTITUTION.search(step.own_words)
        return SELDOM_EXPLAINED - explained - ({"sign"} if may_mirror else set())
    powers = frozenset() if found.selection.relations else {"exponent"} - explained
    if has_strangers(found) or not found.is_near:
        return BLATANT | (powers if found.is_near and not found.selection.definitions else set())
    has_values = any(old.is_example for old in found.selection.relations)  # a factor 0 or 1 mends too much
    left, right = sides(step)
    may_have_value = operator_of(left) in ("", "norm") or differentiated_name(left) is not None
    is_valued = may_have_value and is_constant(left) != is_constant(right)
    # By a defined name, a derivative may be the partial one or the total one.
    is_chain_rule = bool(found.selection.definitions) and has_derivative(sides(step)[1])
    if is_upstream(found.selection.definitions):  # Another path to the loss would add a term.
        return (SELDOM_EXPLAINED | {"scale", "stray", "symbol", "transpose"}) - explained
    if has_values or is_valued or is_chain_rule or step.evidence == WORKED_OUT:
        return BLATANT
    if step.evidence == NEXT_ROW or step.follows and step.follows.kind == "update":
        return (
            BLATANT
            | {"exponent", "inverse", *["scale", "complement"] * (step.evidence == FOLLOWS)} - explained
        )
    if step.is_between_equal_sides:
        return BLATANT.union(EXPLAINED_BY)
    is_faint = step.evidence == LATER_LINK or step.evidence == USUAL_FORM and not step.is_long_rearrangement
    possible = SELDOM_EXPLAINED if is_faint or is_partly_read(found) else BLATANT.union(EXPLAINED_BY)
    return possible.difference(explained, _explained_by_form(step, words))


def _unexplained_by_looseness(found: Interpretation, words: str, has_lost_constants: bool) -> frozenset[str]:
    step = found.step
    is_typed = not (step.shell or step.is_turned or found.selection.definitions) and any(
        old.kind == "type" for old in found.declared
    )
    sure = frozenset({"sign", *["transpose"] * is_typed})
    if liberties.RESCALING.search(words) or step.shell or not found.is_near or has_strangers(found):
        is_bare = not (step.shell or found.selection.definitions) and step.is_long_rearrangement
        return sure.union(["exponent"] * is_bare)
    is_additive = liberties.ONLY_TERMS_LOST.search(words) and liberties.ONLY_TERMS_LOST.search(step.own_words)
    is_truncated = not (
        has_lost_constants or liberties.LOOSENESS.search(liberties.TRUNCATION.sub("", step.own_words))
    )
    factors = ["constant", "count"] if is_additive else ["constant"] * is_truncated
    return sure.union(["exponent", "inverse", "power", *factors])


def _unexplained_in_bound(found: Interpretation, words: str) -> frozenset[str]:
    """Any unstated range may make an inequality hold, but only equality makes the reverse of a law hold."""
    step = found.step
    if found.unread or step.context.unread or has_strangers(found) or disowning.CONTRADICTION.search(words):
        return frozenset()
    is_in_chain = any(sign.name == "eq" for sign in step.chain.signs) and not grounds.SQUEEZE.search(words)
    turned = frozenset({"direction"} if is_in_chain and not found.selection.relations else ())
    if any(cue.search(words) for cue in _ANY_FACT):
        return turned
    drawn = {"inverse", "exponent"} if step.evidence == FOLLOWS else set()
    is_rearranged = step.evidence == FOLLOWS and framing.REWRITING.search(step.passage.lead)
    if is_rearranged and step.follows and step.follows.letters == letters(*sides(step)):
        return BLATANT | {"direction"} | drawn
    if not step.reading.guesses or grounds.NAMED_INEQUALITY.search(step.passage.lead):
        return BLATANT | {"relation", "direction"} | drawn
    bounded = {old.key for old in found.declared if old.kind == "bound"}
    return frozenset({"direction", *drawn}) if all(each.name in bounded for each in step.guessed) else turned


def _is_calculation(step: ProseStep) -> bool:
    """Several numbers on the left, and no name or unit on either side."""
    left, right = sides(step)
    written = step.math.text[max(step.left.span[0] - 2, 0) : step.right.span[1] + 12]
    is_plain = not names(left) and not names(right) and not re.search(r"\\text|%|:", written)
    return is_plain and sum(node.kind == "number" for node in left.walk()) > 1


def _explained_by_form(step: ProseStep, words: str) -> Iterator[str]:
    nodes = [node for side in sides(step) for node in side.walk()]
    calls = [
        {latex(term) for term in subterms(side) if isinstance(term, Var) and term.arguments}
        for side in children(step.reading.goals[0])
    ]
    if calls[0] != calls[-1]:  # The step does something to a function of which nothing is known.
        yield from EXPLAINED_BY.keys() - {"exponent", "inverse", "transpose", "index", "limit"}
    if any(is_group(node, "||") for node in nodes):
        yield "absolute"  # the bars were opened for one sign, and not forgotten
    # Weights that a derivative varies one at a time keep no sum.
    weights = {weight for node in nodes for weight in _weights(node)} - varied_names(sides(step)[0])
    if weights & _PROBABILITIES or weights and grounds.WEIGHTING.search(words):
        yield from ("factor", "brackets", "dropped", "extra")  # the weights add up to 1
    if weights & _PROBABILITIES - {each.name for each in weight_families(step)}:
        yield "scale"
    is_log_density = is_phrase(subject(sides(step)[0]) or "")
    if (is_log_density or grounds.UNNORMALISED.search(words)) and not any(map(has_derivative, sides(step))):
        lost = ("factor", "dropped", "extra", *["scale"] * (sides(step)[1].kind != "sum"))
        yield from lost * any(node.text in ("\\log", "\\ln") for node in nodes)
    if grounds.FROM_WORDS.search(step.passage.lead) and not framing.REWRITING.search(step.passage.lead):
        yield from ("dropped", "extra", "symbol", "stray")
    if not grounds.GENERALITY.search(words):
        yield "covariance"  # Authors take independence for granted.
    if not grounds.GENERALITY.search(words) and not framing.REWRITING.search(step.passage.lead):
        yield "cross"  # Orthogonality has too many names.
    sums = [sum(node.text == "\\sum" for node in side.walk()) for side in sides(step)]
    if len({above == EMPTY for _, above in sum_limits(*sides(step))}) > 1:
        yield from ("index", "limit", "extra", "dropped")  # The sum with no limits may run over other terms.
    if sums[0] > sums[1] and (sums[1] or not letters(sides(step)[1]) <= letters(sides(step)[0])):
        yield "stray"  # A sum that is gone may have a name for its total.
    if differentiated_name(sides(step)[0]) in letters(sides(step)[1]):
        yield "stray"  # With no prime it is a differential equation.
    if step.is_turned:
        yield from ("transpose", "order")
    if step.knowledge.has_redefined(mentions(sides(step)[0]), step.passage):
        yield from EXPLAINED_BY.keys() - {"exponent", "transpose"}  # It may have changed again, in words.
    first = step.chain.sides[0].tree
    if first is None or operator_of(first) != "derivative":
        yield "symbol"  # elsewhere one name for another is often an equation or a substitution


def _weights(node: Node) -> list[str]:
    """The name that comes first under each sum of a product."""
    factors = parts(node, "product")
    firsts = [core(after) for before, after in pairwise(factors[:-1]) if core(before).text == "\\sum"]
    return [first.text for first in firsts if first.kind == "name" and first.text not in FUNCTION_COMMANDS]


def _bases(*terms: Term) -> Iterator[Symbol]:
    """The symbols that stand somewhere outside an exponent."""
    for term in terms:
        if isinstance(term, Op):
            yield from _bases(*(term.args[:1] if term.name == "pow" else term.args))
        else:
            yield from free_symbols(term)


def _may_have_two_values(symbol: Symbol) -> bool:
    domain = symbol.domain
    is_share = domain.low is not None and domain.high is not None and symbol.name.startswith("\\")
    return not (domain.values or is_share or domain.low_open and domain.high_open and domain.high is not None)


def _without_what_was_read(words: str, found: Interpretation) -> str:
    words = grounds.NO_SYMMETRY.sub("", words)
    meanings = [entry.meaning for entry in found.step.reading.scope.entries.values()]
    if any(isinstance(meaning, Symbol) and meaning.domain.values for meaning in meanings):
        words = re.sub(r"labels?|binary|signs?|indicators?", "", words)
    named = [each for each in free_symbols(*found.step.reading.goals) if not each.domain.integer]
    if named and all(each.domain.high == ONE and each.domain.high_open for each in named):
        words = grounds.UNIT_SIZE.sub("", words)
    if not any(map(_may_have_two_values, _bases(*found.step.reading.goals))):
        words = grounds.TWO_VALUES.sub("", words)
    for word in {word for each in named for word in each.properties}:
        words = words.replace(word.replace("_", " "), "")
    if not any(is_capital(each.name) or each.shape.columns != ONE for each in named):
        words = re.sub(r"project|idempoten|diagonal", "", words)  # Those are words for a matrix.
    matrices = [each for each in named if each.shape.columns != ONE]
    has_pairs = any(len(each.ranges) > 1 or len(each.arguments) > 1 for each in named)
    if not has_pairs or all(each.name in found.step.knowledge.transposed for each in matrices):
        words = grounds.SYMMETRIC_NOUNS.sub("", words)  # `if_symmetric` tries what they may say.
    for old in found.declared:
        words = words.replace(old.word.replace("_", " "), "") if old.word else words
    return words
