"""The rarer slips in which something is left out: a factor, a term, a subscript or a sum."""

from collections.abc import Iterator
from itertools import product

from chalkproof.checking.repair.edit import Edit, Kind, Piece, Site, Splice
from chalkproof.checking.repair.rewriting import OPPOSITE, raised, transposed
from chalkproof.checking.repair.vocabulary import Vocabulary, is_outermost, named_value
from chalkproof.formulas.syntax import Node, free_names, introduced, names, parts, spelling, unsigned


def missing_named_factor(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if not (site.is_term or (site.is_whole and node.kind == "sum")) or site.role not in ("value", "exponent"):
        return
    kept: tuple[Piece, ...] = ("(", node.span, ")") if node.kind == "sum" else (node.span,)
    for name, piece in words.scalars.items():
        cost, description = 1.6 if name in words.sizes else 1.9, f"a factor {name} is missing"
        cost += 0.3 * (site.under("relation") and node.kind == "name")  # That is what was solved for.
        kind: Kind = "count" if name in words.counts else "scale"
        first = parts(node, "product")[0]
        if operator := _binder_of(name, node):
            splice = Splice(operator.span, (operator.span, " ", piece))
            yield Edit(kind, description, cost, node.span, (splice,))
            continue
        if first is node and node.text == "1":
            yield site.edit(kind, description, cost, piece)
        elif first.kind == "number":
            yield site.edit(kind, description, cost, first.span, " ", piece, (first.span[1], node.span[1]))
        else:
            yield site.edit(kind, description, cost + 0.05, piece, " ", *kept)
        cancels = name in map(spelling, parts(node, "product"))  # That is `extra_factor`'s edit.
        if not cancels and first.kind != "frac" and not site.under("frac"):  # There it joins the denominator.
            description = f"a factor 1/{name} is missing"
            yield site.edit(kind, description, cost + 0.1, "\\frac{1}{", piece, "} ", *kept)


def _binder_of(member: str, term: Node) -> Node | None:
    """The sum or product in a term that runs over the index of this member of a family."""
    for factor in reversed(parts(term, "product")):
        if any(member.endswith((f"_{index}", f"^{{({index})}}")) for index in introduced(factor)):
            return factor
    return None


def missing_matrix_factor(site: Site, words: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if not (site.is_term or site.is_whole) or site.role != "value":
        return
    if not words.has_matrix(node) and not is_outermost(site):
        return
    factors = parts(node, "product")
    for name, pieces in words.matrices.items():
        description = f"a factor {name} is missing"
        if node.kind in ("sum", "signed"):
            yield site.edit("factor", description, 2.2, *pieces, " (", node.span, ")")
            continue
        yield site.edit("factor", description, 2.25, node.span, " ", *pieces)
        for factor in (each for each in factors if words.is_operand(each) and words.has_matrix(each)):
            splice = Splice(factor.span, (*pieces, " ", factor.span))
            yield Edit("factor", description, 2.2, factor.span, (splice,))


def missing_entry_factor(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """The `x_{ij}` of `w^\\top x_i` in a derivative by `w_j`, or the `e^{ax}` of its own."""
    node = site.node
    if (site.is_term or site.is_whole) and site.role == "value" and is_outermost(site):
        kept: tuple[Piece, ...] = ("(", node.span, ")") if node.kind == "sum" else (node.span,)
        for name in words.varied_entries:
            yield site.edit("factor", f"a factor {name} is missing", 2.2, *kept, " ", name)
        for span in words.differentiated if site.is_whole else ():
            yield site.edit("factor", f"a factor {words.written(span)} is missing", 2.3, span, " ", *kept)


def missing_sum(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """A term with an index that only a sum elsewhere in the formula runs over."""
    node = site.node
    if site.is_term and site.role == "value" and is_outermost(site) and node.kind in ("product", "script"):
        first = parts(node, "product")[0]
        start = node.children[1].span[0] if first.kind == "number" else node.span[0]
        for index in sorted(free_names(node) & words.sums.keys()):
            splice = Splice((start, node.span[1]), (words.sums[index], " ", (start, node.span[1])))
            yield Edit("subscript", f"the sum over {index} is missing", 1.8, node.span, (splice,))


def missing_subscript(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`x` for the `x_i` of a sum."""
    if named_value(site) is site.node and site.node.kind == "name":
        for index in sorted(words.bound):
            if (member := f"{site.node.text}_{index}") in words.values:
                yield site.edit("subscript", f"this should be {member}", 1.5, site.node.span, "_", index)


def lost_operation(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`k` for the `k - 1`, `k + n`, `e^k` or root of `k` that the formula has elsewhere."""
    if site.role != "value" or site.is_base:
        return
    for whole in words.operations.get(spelling(site.node), ()):
        kind: Kind = "power" if whole.kind == "root" else "function"
        if whole.kind == "sum":
            is_offset = unsigned(whole.children[1]).kind == "number"
            kind = "number" if is_offset else "stray"
            if not (site.under("product", "frac") if is_offset else _is_denominator(site)):
                continue
        is_bare = site.is_whole or whole.kind != "sum"
        pieces: tuple[Piece, ...] = (whole.span,) if is_bare else ("(", whole.span, ")")
        yield site.edit(kind, f"this should be {words.written(whole.span)}", 1.9, *pieces)


def _is_denominator(site: Site) -> bool:
    return site.parent is not None and site.under("frac") and site.parent.node.children[1] is site.node


def lost_power(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """`c` for `c^n`, as when a number is taken out of a determinant or a product."""
    if site.is_factor and named_value(site) is site.node and spelling(site.node) in words.scalars:
        for name in words.degrees if site.role == "value" else ():
            if name not in names(site.node):
                description = f"this should have the power {name}"
                yield site.edit("power", description, 2.2, *raised(site.node, f"{{{name}}}"))


def dropped_term(site: Site, words: Vocabulary) -> Iterator[Edit]:
    if site.is_whole and site.role == "value" and site.node.text != "0":
        written = {_with_sign(term) for term in parts(site.node, "sum")}
        for name, piece in {"1": "1", **words.values, **words.terms}.items():
            # A term that cancels another is `extra_term`'s edit.
            for sign in (sign for sign in "+-" if (OPPOSITE[sign], name) not in written):
                description = f"the term {sign} {words.written(piece)} is missing"
                kind: Kind = "limit" if name == "1" and _is_a_count(site, words) else "dropped"
                cost = 2.3 if site.parent else 2.35
                yield site.edit(kind, description, cost, site.node.span, f" {sign} ", piece)


def _is_a_count(site: Site, words: Vocabulary) -> bool:
    """As the `T - s` for the number of terms from `s` to `T`, or a `T` below a bar."""
    terms = [unsigned(term).text for term in parts(site.node, "sum")]
    is_short = len(terms) == 2 or len(terms) == 1 and _is_denominator(site)
    return is_short and all(term in words.counts | words.bound for term in terms)


def _with_sign(term: Node) -> tuple[str, str]:
    return (term.text, spelling(term.children[0])) if term.kind == "signed" else ("+", spelling(term))


def dropped_cross_term(site: Site, words: Vocabulary) -> Iterator[Edit]:
    if not (site.is_whole and site.role == "value" and site.node.kind == "sum"):
        return
    for first, second in words.binomials:
        products: list[tuple[Piece, ...]] = [("\\operatorname{Cov}(", first.span, ", ", second.span, ")")]
        if words.has_matrix(first):
            products.append((*transposed(first, words), " ", second.span))
        else:
            coefficient_first = sorted((first, second), key=lambda term: term.kind != "number")
            joint = "\\cdot " * (coefficient_first[0].kind == "number")
            products.append((joint, coefficient_first[0].span, " ", coefficient_first[1].span))
        for factors, sign in product(products, "+-"):
            pieces = (site.node.span, f" {sign} 2 ", *factors)
            kind: Kind = "covariance" if factors is products[0] else "cross"
            yield site.edit(kind, "the cross term is missing", 2.2, *pieces)
