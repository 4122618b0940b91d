"""The rarer slips in which a name, factor, power or bracket stands in the wrong place."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from chalkproof.checking.repair.edit import Edit, Piece, Site, Splice, sites
from chalkproof.checking.repair.rewriting import swapped, without, without_superscript
from chalkproof.checking.repair.vocabulary import (
    Vocabulary,
    complemented,
    is_part_of_name,
    named_value,
    unsigned,
)
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    is_group,
    parts,
    scripts,
    spelling,
)

MAX_EXCHANGED = 6


def factor_across_bar(site: Site, words: Vocabulary) -> Iterator[Edit]:
    if site.node.kind != "frac":
        return
    top, bottom = site.node.children
    for source, target, where in ((top, bottom, "denominator"), (bottom, top, "numerator")):
        if target.kind in ("sum", "signed"):
            continue
        for position, factor in enumerate(parts(source, "product")):
            rest = [part.span for other, part in enumerate(parts(source, "product")) if other != position]
            left: list[Piece] = [piece for span in rest for piece in (" ", span)][1:] or ["1"]
            joined: list[Piece] = [factor.span] if target.text == "1" else [factor.span, " ", target.span]
            above, below = (left, joined) if source is top else (joined, left)
            splice = site.becomes("\\frac{", *above, "}{", *below, "}")
            yield Edit("factor", f"this factor belongs in the {where}", 2, factor.span, (splice,))


def exchanged_names(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """Two names in each other's places, within a side, sum or fraction that has each of them once."""
    if site.parent and not (site.node.kind in ("sum", "frac") and site.role == "value"):
        return
    places: dict[str, list[Node]] = {}
    for node in filter(None, map(named_value, sites(site.node, words.text))):
        places.setdefault(spelling(node), []).append(node)
    single = [nodes[0] for name, nodes in places.items() if len(nodes) == 1 and name in words.values]
    for first, second in combinations(single if len(single) <= MAX_EXCHANGED else (), 2):
        description = f"{spelling(first)} and {spelling(second)} should change places"
        yield Edit("exchange", description, 2.15, (first.span[0], second.span[1]), swapped(first, second))


def factor_on_another_term(site: Site, words: Vocabulary) -> Iterator[Edit]:
    terms = site.node.children if site.node.kind == "sum" and site.role == "value" else ()
    bodies = list(map(unsigned, terms))
    for source, target in permutations(bodies if len(bodies) < 4 else (), 2):
        factor, *rest = parts(source, "product")
        if rest and (factor.kind == "number" or spelling(factor) in words.scalars):
            splices = (*without(source, 0), Splice(target.span, (factor.span, " ", target.span)))
            yield Edit("exchange", "this factor belongs to another term", 2.1, factor.span, splices)


def power_across_bracket(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`(a - b)^n` for `(a - b^n)`, a squared sum or mean for one of squares, or the other way round."""
    bracket, _, above = scripts(site.node)
    if site.role != "value" or site.is_base or not is_group(bracket, "()", "[]") or words.is_transpose(above):
        return
    last = parts(unsigned(parts(bracket.children[0], "sum")[-1]), "product")[-1]
    power = scripts(last)[2]
    if above != EMPTY and power == EMPTY:
        pieces: tuple[Piece, ...] = (
            (site.node.span[0], last.span[1]),
            "^{",
            above.span,
            "}",
            (last.span[1], bracket.span[1]),
        )
        yield site.edit("exponent", "this power belongs inside the bracket", 2.1, *pieces)
    elif above == EMPTY and power != EMPTY and not words.is_transpose(power) and not is_part_of_name(power):
        before, after = (site.node.span[0], last.span[0]), (last.span[1], site.node.span[1])
        pieces = (before, without_superscript(last, words), after, "^{", power.span, "}")
        yield site.edit("exponent", "this power belongs outside the bracket", 2.1, *pieces)


def function_across_complement(site: Site, words: Vocabulary) -> Iterator[Edit]:
    r"""`1 - \log p` for `\log(1 - p)`."""
    head, *operand = parts(complemented(site.node) or EMPTY, "product") or (EMPTY,)
    if head.text in ("\\log", "\\ln") and len(operand) == 1 and site.role == "value":
        inside = operand[0].children[0] if operand[0].kind == "group" else operand[0]
        description = "the logarithm belongs outside the difference"
        bracket = site.parent if site.parent and is_group(site.parent.node, "()") else site
        yield bracket.edit("function", description, 2.1, head.span, "(1 - ", inside.span, ")")


def misplaced_brackets(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.kind != "sum" or site.role != "value":
        return
    for term in node.children[:-1]:
        body = unsigned(term)
        pairs = pairwise(parts(body, "product"))
        starts = [
            after.span[0] for before, after in pairs if after.kind != "group" or words.is_operand(before)
        ]
        for start in [body.span[0]] * (term.text == "-") + starts:
            span = (start, node.span[1])
            yield Edit("brackets", "this needs brackets", 2, span, (Splice(span, ("(", span, ")")),))
    last = node.children[-1]
    for factor in parts(last.children[0], "product")[:-1] if last.kind == "signed" else ():
        span = (node.span[0], factor.span[1])
        yield Edit("brackets", "this needs brackets", 2.05, span, (Splice(span, ("(", span, ")")),))
