"""The rarer slips, which take many more edits to cover: one name, term or function in place of another."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.checking.repair import miscalculations, misplacements, omissions
from chalkproof.checking.repair.edit import Edit, Kind, Site, Splice
from chalkproof.checking.repair.rewriting import raised, without, without_superscript
from chalkproof.checking.repair.slips import Rule
from chalkproof.checking.repair.vocabulary import Vocabulary, complemented, named_value
from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.inference import plain
from chalkproof.formulas.syntax import (
    Node,
    Sign,
    core,
    free_names,
    introduced,
    is_mark,
    parts,
    scripts,
    spelling,
)

CONFUSED = (
    ("\\min", "\\max"),
    ("\\sin", "\\cos"),
    ("\\sinh", "\\cosh"),
    ("\\exp", "\\log"),
    ("\\sum", "\\prod"),
)
_ACCENT = re.compile(r"\\(?:hat|bar|tilde|overline)\b")
CONFUSED_WITH = {one: other for pair in CONFUSED for one, other in (pair, pair[::-1])}
# An equation that is only a bound is rarely what was meant, so that edit costs most.
LAST_RESORT = 5
OTHER_RELATIONS = {
    "lt": (("\\le", 0.9), (">", 1.1), ("\\ge", 1.5)),
    "gt": (("\\ge", 0.9), ("<", 1.1), ("\\le", 1.5)),
    "le": (("\\ge", 1.35),),
    "ge": (("\\le", 1.35),),
    "eq": (("\\le", LAST_RESORT), ("\\ge", LAST_RESORT)),
    "iff": (("\\implies", 1), ("\\impliedby", 1.5)),
    "implies": (("\\impliedby", 1.5),),
}


def wrong_symbol(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = named_value(site)
    if node is not None and (own := spelling(node)) in words.values:
        for name, piece in words.values.items():
            if plain(name).strip("'") != plain(own).strip("'") and (name in words.scalars) == (
                own in words.scalars
            ):
                kind = "stray" if {own, name} <= words.counts else _kind_of_swap(site, own, name)
                yield site.edit(kind, f"this should be {name}", 2, piece)


def wrong_family(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`w_j` for an `x_j` that the formula does not have."""
    base, below, _ = scripts(site.node)
    if site.role != "value" or base.kind != "name" or below.kind == "empty":
        return
    for name, piece in words.indexed.items():
        if plain(name) != plain(base.text):
            splice = Splice(base.span, (piece,))
            is_beside = any(scripts(node)[:2] == (Node("name", name), below) for node in site.root.walk())
            yield Edit(
                "stray" if is_beside else "symbol", f"this should be {name}", 2.1, base.span, (splice,)
            )


def square_for_product(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`a^2` for `a b` or `2 a`, and `2 a` for `a^2`."""
    node = site.node
    if site.role == "value" and scripts(node)[2].text == "2" and words.is_operand(node):
        base = without_superscript(node, words)
        yield from [site.edit("exponent", "this should be doubled", 2.2, "2 ", base)] * site.is_term
        for name, piece in words.scalars.items() if scripts(node)[0].kind == "name" else ():
            yield site.edit("stray", f"one factor should be {name}", 2.2, base, " ", piece)
    two, *rest = parts(node, "product")
    if site.role == "value" and two.text == "2" and 0 < len(rest) < 3:
        body = (rest[0].span[0], node.span[1])
        squared = raised(rest[0], "2") if len(rest) == 1 else ("(", body, ")^2")
        yield site.edit("exponent", "this should be squared, not doubled", 2.2, *squared)


def product_for_sum(site: Site, words: Vocabulary) -> Iterator[Edit]:
    r"""`a b` for `a + b`, or `\log a \log b` for `\log a + \log b`."""
    factors = site.node.children if site.node.kind == "product" and site.is_whole else ()
    values = [factor for factor in factors if not is_mark(factor, "\\cdot", "\\times")]
    half = len(values) // 2
    are_names = len(values) == 2 and all(spelling(each) in words.scalars for each in values)
    are_logarithms = len(values) == 4 and all(each.text in ("\\log", "\\ln") for each in values[::2])
    if are_names or are_logarithms:
        first, second = (
            (values[0].span[0], values[half - 1].span[1]),
            (values[half].span[0], values[-1].span[1]),
        )
        yield site.edit("function", "these should be added, not multiplied", 2.1, first, " + ", second)


def wrong_complement(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`p` for `1 - p`, or the other way round, if the formula has the complement or `p` is a share."""
    node = site.node
    if site.role != "value" or not site.is_factor and not site.is_base:
        return
    if spelling(node) in words.complements and node.kind != "frac":
        yield site.edit("complement", "this should be its complement", 1.9, "(1 - ", node.span, ")")
    elif node.kind == "group" and (other := complemented(node.children[0])):
        yield site.edit("complement", "this should be its complement", 1.9, other.span)


def wrong_callee(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """One function for another that the formula has, which may differ by a prime."""
    if site.role == "value" and not site.is_base and words.is_function(site.node):
        own = spelling(site.node)
        if site.node.kind == "name" and f"{own}'" not in words.functions:
            yield site.edit("stray", f"this should be {own}'", 2, site.node.span, "'")
        for name, piece in words.functions.items():
            kind = "stray" if name.strip("'") == own.strip("'") else _kind_of_swap(site, own, name)
            yield from [site.edit(kind, f"this should be {name}", 2, piece)] * (name != own)


def _kind_of_swap(site: Site, old: str, new: str) -> Kind:
    """Some fact often ties a letter to its own mean, estimate or member, which is its `variant`."""
    is_beside = any(spelling(node) == new for node in site.root.walk())
    old_letter, new_letter = (
        _ACCENT.sub("", plain(name)).partition("_")[0].strip("{}^*'") for name in (old, new)
    )
    return "variant" if old_letter == new_letter else "stray" if is_beside else "symbol"


def wrong_bound_index(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """A sum over an index that its terms do not have."""
    factors = site.node.children if site.node.kind == "product" else ()
    for position, operator in enumerate(factors):
        written = free_names(Node("product", "", factors[position + 1 :]))
        for index in (node for node in scripts(operator)[1].walk() if node.text in introduced(operator)):
            for name in sorted(written & words.bound) if index.text not in written else ():
                yield Edit("stray", f"this should be {name}", 1.5, index.span, (Splice(index.span, (name,)),))


def wrong_function(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if other := CONFUSED_WITH.get(node.text):
        yield site.edit("function", f"this should be {other}", 1.8, other)
    if node.kind == "product" and site.role == "value":
        for position, factor in enumerate(node.children[:-1]):
            if factor.text in ("\\log", "\\ln", "\\exp"):
                gone = without(node, position)
                yield Edit("function", f"this {factor.text} should not be here", 2.2, factor.span, gone)
    if site.role == "value" and node.kind == "product" and core(node.children[0]).text == "\\sum":
        yield site.edit("function", "a logarithm is missing", 2.4, "\\log ", node.span)
    is_argument = node.kind == "group" and any(
        core(head).kind == "name" and not words.is_operand(head) and operand is node
        for head, operand in pairwise(site.parent.node.children if site.parent else ())
    )
    is_scalar = (
        words.is_operand(node) and not words.has_matrix(node) and node.kind != "matrix" and not is_argument
    )
    if (
        site.role == "value" and site.is_factor and is_scalar and spelling(node).strip("()") != "1"
    ):  # log 1 only erases a term
        yield site.edit("function", "a logarithm is missing", 2.4, "\\log ", node.span)
        if words.has_exponential and named_value(site) is node:
            yield site.edit("function", "an exponential is missing", 2.4, "e^{", node.span, "}")
        yield site.edit("absolute", "an absolute value is missing", 2.4, "|", node.span, "|")


def wrong_optimiser(site: Site, words: Vocabulary) -> Iterator[Edit]:
    if is_mark(site.node, "\\argmin", "\\argmax"):
        other = "\\arg\\max" if site.node.text == "\\argmin" else "\\arg\\min"
        yield Edit(
            "optimiser", f"this should be {other}", 1.05, site.node.span, (Splice(site.node.span, (other,)),)
        )


def extra_term(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.kind == "sum":
        for position, term in enumerate(node.children):
            yield Edit("extra", "this term should not be here", 2.1, term.span, without(node, position))


def wrong_relation(sign: Sign) -> Iterator[Edit]:
    for other, cost in OTHER_RELATIONS.get(sign.name, ()):
        is_turned = sign.name in FLIPPED and (sign.name[0] == "l") == (other in (">", "\\ge"))
        yield Edit(
            "direction" if is_turned else "relation",
            f"the relation should be {other}",
            cost,
            sign.span,
            (Splice(sign.span, (other,)),),
        )


RARE: tuple[Rule, ...] = (
    omissions.missing_named_factor,
    omissions.missing_matrix_factor,
    omissions.missing_entry_factor,
    omissions.missing_sum,
    misplacements.factor_across_bar,
    wrong_symbol,
    wrong_family,
    misplacements.exchanged_names,
    misplacements.factor_on_another_term,
    square_for_product,
    misplacements.power_across_bracket,
    omissions.missing_subscript,
    miscalculations.miscalculated,
    wrong_complement,
    omissions.lost_operation,
    omissions.lost_power,
    product_for_sum,
    misplacements.function_across_complement,
    wrong_callee,
    wrong_bound_index,
    wrong_function,
    wrong_optimiser,
    extra_term,
    omissions.dropped_term,
    omissions.dropped_cross_term,
    misplacements.misplaced_brackets,
)
