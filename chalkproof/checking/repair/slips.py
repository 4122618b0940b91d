"""The slips that authors make, each as a rule that lists the edits which would undo it at one site.

A rule may offer an edit that cannot be read or is false. The search drops those.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from chalkproof.checking.repair.edit import Edit, Kind, Piece, Site, Splice
from chalkproof.checking.repair.rewriting import (
    OPPOSITE,
    flipped,
    raised,
    swapped,
    transposed,
    without,
    without_superscript,
)
from chalkproof.checking.repair.vocabulary import ORNAMENTS, Vocabulary, is_outermost, is_part_of_name
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    items,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import IDENTITIES

_SQUARABLE = ("\\sin", "\\cos", "\\tan", "\\sinh", "\\cosh", "\\tanh")
Rule = Callable[[Site, Vocabulary], Iterator[Edit]]


def wrong_sign(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if site.role == "exponent" and site.under("script") and spelling(node) == "-1":
        return  # An inverse too many is `wrong_power`'s edit.
    if node.kind == "signed" and node.text in OPPOSITE:
        description = f"the sign should be {OPPOSITE[node.text]}"
        yield Edit("sign", description, 1, node.span, (flipped(node, leading=_leads(site)),))
    elif site.is_term and not site.under("signed") and _is_number_like(site, words):
        # The sign of a whole term comes before one inside it, and that of an exponential is often lost.
        cost = 1.1 if is_outermost(site) else 1.3 if _is_whole_argument(site, words) else 1.6
        yield site.edit("sign", "a minus sign is missing", cost, "-", node.span)


def wrong_way_round(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.kind == "frac":
        top, bottom = (part.span for part in node.children)
        is_reciprocal = node.children[0].text == "1" and node.children[1].kind in ("number", "name")
        turned: tuple[Piece, ...] = (bottom, " ") if is_reciprocal else ("\\frac{", bottom, "}{", top, "}")
        yield site.edit("inverse", "the fraction is upside down", 1.5, *turned)
    if node.kind != "sum":
        return
    first, second, *rest = node.children
    if not rest and first.kind != "signed" and second.text == "-":
        swap = swapped(first, second.children[0])
        yield Edit("sign", "the difference is the wrong way round", 1.4, node.span, swap)
    elif all(term.text in OPPOSITE for term in node.children if term.kind == "signed"):
        flips = tuple(flipped(term, leading=term is first) for term in node.children)
        yield Edit("sign", "every sign here should be the opposite", 1.6, node.span, flips)


def wrong_number(site: Site, words: Vocabulary) -> Iterator[Edit]:
    text = site.node.text
    if site.node.kind != "number" or not text.isdecimal() or len(text) > 9:
        return
    value = int(text)
    kind: Kind = site.role if site.role != "value" else "constant" if _multiplies(site) else "number"
    near = (value - 1, value + 1, value * 2, *([value // 2] if value % 2 == 0 else []))
    if site.role == "exponent" and value % 2 and not site.under("script"):
        near = (*near, value + 2, abs(value - 2))  # `3/2` for `1/2`, after a derivative or an integral
    for other in dict.fromkeys([*map(str, near), *words.numbers]):
        if other not in (text, "-1") and not (other in "01" and _is_idle(site, other)):
            yield site.edit(
                "number" if kind == "exponent" else kind,
                f"this should be {other}",
                _number_cost(site, other),
                other,
            )


def _number_cost(site: Site, new: str) -> float:
    """Nearly every power in a course is a square."""
    if site.role == "exponent" and site.under("script") and site.node.text == "3" and new == "2":
        return 0.5
    return 1.2 if site.role == "value" else 1.15 if site.role != "exponent" or new in ("1", "2") else 1.3


def missing_factor(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if not _is_number_like(site, words):
        return
    whole_sum, first = site.is_whole and node.kind == "sum", parts(node, "product")[0]
    if not (site.is_term or whole_sum) or first.kind == "number":
        return
    is_halved = (
        first is not node and spelling(first) == "\\frac{1}{2}"
    )  # A 2 before it is `extra_factor`'s edit.
    kept: tuple[Piece, ...] = ("(", node.span, ")") if whole_sum else (node.span,)
    others = [
        number for number in words.numbers if number.isdecimal() and len(number) < 3 and int(number) > 2
    ]
    for number, cost in (("2", 1.25), *((number, 1.8) for number in others[:3])):
        whole, part = [number] * (number != "2" or not is_halved), [f"\\frac{{1}}{{{number}}}"]
        for factor in whole + part * (not site.under("frac")):
            yield site.edit(
                "constant",
                f"a factor {factor} is missing",
                cost + 0.5 * (whole_sum or not is_outermost(site)),
                factor,
                " ",
                *kept,
            )


def extra_factor(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    description = "this factor should not be here"
    if node.kind == "product" and site.role in ("value", "exponent"):
        for position, factor in enumerate(node.children):
            is_argument = (
                factor.kind == "group" and position and words.is_function(node.children[position - 1])
            )
            if words.is_operand(factor) and not is_argument:
                kind = _kind_of(factor)
                yield Edit(
                    kind,
                    description,
                    1.1 if kind == "constant" else 1.7,
                    factor.span,
                    without(node, position),
                )
    if node.kind == "frac":
        top, bottom = node.children
        kept: tuple[Piece, ...] = ("(", top.span, ")") if top.kind in ("sum", "signed") else (top.span,)
        if top.text != "1" or site.is_term:
            yield Edit(
                _kind_of(bottom), "this divisor should not be here", 1.5, bottom.span, (site.becomes(*kept),)
            )
    is_lone = site.under("frac") and site.is_factor or site.under("sum", "signed") and node.kind == "name"
    if is_lone and node.kind != "number" and words.is_operand(node):
        yield site.edit("factor", description, 1.75, "1")


def wrong_power(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if not _is_number_like(site, words):
        return
    base, _, above = scripts(node)
    if above.kind != "empty" and base.kind != "mark" and not is_part_of_name(above):
        if not words.is_transpose(above):
            # A letter up there may also be a label.
            kind: Kind = (
                "inverse" if spelling(above) == "-1" else "stray" if above.kind == "name" else "exponent"
            )
            kind = "power" if kind != "stray" and _is_seldom_one(base) else kind
            yield site.edit(kind, "this power should not be here", 1.2, without_superscript(node, words))
        elif is_capital(base.text):
            bare = without_superscript(node, words)
            yield site.edit("inverse", "this should be inverted", 1.7, "(", bare, "^{-1})^", words.transpose)
    elif site.is_factor and words.is_operand(node) and node.kind != "number" and _takes_a_power(site):
        kinds: tuple[Kind, Kind] = ("power", "power") if _is_seldom_one(node) else ("exponent", "inverse")
        if node.kind != "root":
            cost = 1.4 if node.kind == "frac" else 1 if is_group(base, "\\Vert") else 1.2
            yield site.edit(kinds[0], "this should be squared", cost, *raised(node, "2"))
            yield site.edit("exponent", "this should be cubed", 2, *raised(node, "3"))
        yield site.edit(kinds[1], "this should be inverted", 1.7, *raised(node, "{-1}"))
    if node.text in _SQUARABLE and site.under("product"):
        yield site.edit("exponent", "this should be squared", 1.3, node.span, "^2")
    if site.under("frac") and _is_squared_whole(node, words):
        yield site.edit("exponent", "this should be squared", 1.3, "(", node.span, ")^2")
    if node.kind in ("product", "sum") and site.parent is None and not words.has_matrix(node):
        yield site.edit("inverse", "this should be inverted", 1.8, "\\frac{1}{", node.span, "}")
    if node.kind == "root":
        radicand = node.children[0]
        kept = ("(", radicand.span, ")") if radicand.kind == "sum" and not site.is_whole else (radicand.span,)
        yield site.edit("exponent", "this root should not be here", 1.5, *kept)
    elif (
        site.role == "value"
        and above.text != "2"
        and (site.is_whole or (node.kind == "number" and site.is_factor))
    ):
        yield site.edit("exponent", "a square root is missing", 1.7, "\\sqrt{", node.span, "}")


def wrong_transpose(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if site.role != "value" or not site.is_factor or not words.has_matrix(node) or not words.is_operand(node):
        return
    above, description = scripts(node)[2], "this should not be transposed"
    last = parts(above, "product")[-1]
    if words.is_transpose(above):
        yield site.edit("transpose", description, 1, *transposed(node, words))
    elif words.is_transpose(last) or is_mark(above, "'"):
        yield Edit("transpose", description, 1, node.span, (Splice(last.span, ()),))
    elif above.kind == "signed" and above.text == "-" and words.is_transpose(above.children[0]):
        yield Edit("transpose", description, 1, node.span, (Splice(above.children[0].span, ("1",)),))
    else:
        kind: Kind = "mirror" if spelling(node) in words.transposed else "transpose"
        yield site.edit(kind, "a transpose is missing", 1.05, *transposed(node, words))


def wrong_order(site: Site, words: Vocabulary) -> Iterator[Edit]:
    if site.node.kind != "product":
        return
    factors = [part for part in site.node.children if words.is_operand(part) and words.has_matrix(part)]
    for first, second in pairwise(factors):
        span = (first.span[0], second.span[1])
        yield Edit("order", "these factors are in the wrong order", 1.3, span, swapped(first, second))
        each = (Splice(first.span, transposed(first, words)), Splice(second.span, transposed(second, words)))
        yield Edit("transpose", "each of these factors should be transposed", 1.5, span, each)
    if len(factors) > 1:
        span, pairs = (
            (factors[0].span[0], factors[-1].span[1]),
            list(zip(factors, factors[::-1], strict=True)),
        )
        turned = tuple(Splice(old.span, transposed(new, words)) for old, new in pairs)
        yield Edit("transpose", "this product should be its transpose", 1.5, span, turned)
        reverse = tuple(Splice(old.span, (new.span,)) for old, new in pairs)
        yield Edit("order", "these factors are in the wrong order", 1.6, span, reverse)


def off_by_one(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    in_binomial = site.under("binomial")
    if not site.is_whole or (site.role == "value" and not in_binomial) or node.kind in ("number", "group"):
        return
    if words.is_transpose(node) or _is_bound_here(site) or site.role == "exponent" and spelling(node) == "-1":
        return
    kind: Kind = "index" if site.role == "value" else site.role
    last = parts(node, "sum")[-1]
    for sign, direction in (("-", "high"), ("+", "low")):
        description = f"this {kind} is one too {direction}"
        if node.kind == "sum" and last.text == OPPOSITE[sign] and last.children[0].text == "1":
            edit = Edit(kind, description, 1.2, node.span, without(node, len(node.children) - 1))
        else:
            edit = site.edit(kind, description, 1.3, node.span, f"{sign}1")
        yield replace(edit, is_off_by_one=True)


def wrong_index(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    _, below, above = scripts(node)
    if below.kind == "name" and is_group(above, "()") and above.children[0].kind == "name":
        swap = swapped(below, above.children[0])
        yield Edit("index", "these indices are the wrong way round", 1.3, node.span, swap)
    if site.role not in ("index", "limit") or _is_bound_here(site):
        return
    kind: Kind = "index" if site.role == "index" else "limit"
    if node.kind == "number" and kind == "limit" and site.under("script"):
        yield from (
            site.edit(kind, f"this should be {name}", 1.1, piece) for name, piece in words.sizes.items()
        )
    if node.kind == "name" or node.kind == "number" and kind == "index":
        for name, piece in (words.indices | (words.sizes if kind == "limit" else {})).items():
            if name != node.text:
                yield site.edit(kind, f"this should be {name}", 1.4, piece if len(name) > 1 else name)
    pair = items(node) if node.kind == "list" else parts(node, "product")
    if kind == "index" and len(pair) == 2:
        yield Edit("index", "these indices are the wrong way round", 1.3, node.span, swapped(*pair))


def _factor_before(site: Site) -> Node:
    factors = site.parent.node.children if site.parent and site.under("product") else ()
    return next((first for first, second in pairwise(factors) if second is site.node), EMPTY)


def _is_whole_argument(site: Site, words: Vocabulary) -> bool:
    if not site.is_whole or site.parent is None:
        return False
    if site.under("script"):
        return site.role == "exponent" and site.parent.node.children[0].text == "e"
    before = _factor_before(site.parent)
    return site.under("group") and (before.text == "\\exp" or words.is_function(before))


def _takes_a_power(site: Site) -> bool:
    """A differential has none, and that of an exponential is a change of what is inside it."""
    before = _factor_before(site).text
    if before in ("d", "\\mathrm{d}"):
        return not any(is_mark(node, "\\int") for node in site.root.walk())
    return before != "\\exp"


def _is_squared_whole(node: Node, words: Vocabulary) -> bool:
    """A sum, or a product with a big sum or a matrix in it, has no factor that could take the square."""
    factors = node.children if node.kind == "product" else ()
    return node.kind == "sum" or any(
        is_mark(core(each), "\\sum") or words.has_matrix(each) for each in factors
    )


def _is_seldom_one(factor: Node) -> bool:
    """Is it a bracket or norm around several named terms, or around a negative number?"""
    inside = core(factor).children[0] if is_group(core(factor), "()", "[]", "\\Vert") else EMPTY
    named = [term for term in parts(inside, "sum") if names(term) and term.text not in IDENTITIES]
    return len(named) > 1 or inside.kind == "signed" and inside.children[0].kind == "number"


def _kind_of(factor: Node) -> Kind:
    return "constant" if all(part.kind in ("number", "frac") for part in factor.walk()) else "factor"


def _is_number_like(site: Site, words: Vocabulary) -> bool:
    """Is it a value or a power, and not an index, a count, a transpose or an ornament?"""
    node = site.node
    if _in_binomial(site):
        return False
    return site.role == "value" or (
        site.role == "exponent" and not words.is_transpose(node) and not is_mark(node, *ORNAMENTS)
    )


def _in_binomial(site: Site) -> bool:
    return site.under("binomial") or (site.parent is not None and _in_binomial(site.parent))


def _leads(site: Site) -> bool:
    return site.parent is None or not site.under("sum") or site.parent.node.children[0] is site.node


def _multiplies(site: Site) -> bool:
    return site.under("product", "frac", "root")


def _is_idle(site: Site, number: str) -> bool:
    """Would nobody write this 0 or 1 here? Taking the factor or the power out is another edit."""
    if site.role == "exponent" and site.under("script") or site.is_base:
        return True
    return (site.role != "index" and site.under("product")) or (
        number == "0" and site.under("frac", "signed", "sum")
    )


def _is_bound_here(site: Site) -> bool:
    """Is it the index that a sum introduces?"""
    if site.role != "limit" or site.parent is None:
        return False
    parent = site.parent.node
    return parent.children[0 if parent.kind == "relation" else 1 % len(parent.children)] is site.node and (
        site.under("relation", "script")
    )


COMMON: tuple[Rule, ...] = (
    wrong_sign,
    wrong_way_round,
    wrong_number,
    missing_factor,
    extra_factor,
    wrong_power,
    wrong_transpose,
    wrong_order,
    off_by_one,
    wrong_index,
)
