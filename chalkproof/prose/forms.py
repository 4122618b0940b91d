"""What the form of a side says about it, before any name has a type."""

import re
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas.inference import EXPECTATIONS, plain
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.lookup import TRANSPOSES
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    is_group,
    is_mark,
    items,
    leaves,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import BIG_OPERATORS
from chalkproof.prose.names import is_call, is_standard, letters, lonely, subject
from derive.terms import Span

HAVE_FORMULAS = (
    "\\tanh",
    "\\sinh",
    "\\cosh",
    "\\tan",
    "\\Gamma",
    "\\operatorname{tanh}",
    "\\operatorname{sigmoid}",
)
_GRAM = re.compile(r"\(([A-Z]|\\mathbf\{[A-Z]\})\^\{?(?:T|\\top)\}? \1\)")
_MATRIX_LETTERS = (*"ABCDHPQRSUVWX", "\\Sigma", "\\Lambda")
_DIFFERENTIALS = ("d", "\\mathrm{d}", "\\partial")


def is_bare(tree: Node) -> bool:
    """Is it a name, or a function of the author's at plain names and numbers?"""
    head, *rest = parts(tree.children[0] if tree.kind == "signed" else tree, "product")
    if len(rest) == 1 and is_call(head, rest[0]) and rest[0].kind == "group" and not has_derivative(tree):
        arguments = leaves(rest[0].children[0])
        return is_bare(head) and all(each.kind == "number" or is_bare(each) for each in arguments)
    return not rest and bool(subject(head))


def is_weighted_norm(tree: Node) -> bool:
    base, below, _ = scripts(tree)
    return is_group(base, "\\Vert", "<>") and bool(letters(below) - {"F"})


def is_zero(tree: Node) -> bool:
    return spelling(core(tree)) in ("0", "\\mathbf{0}", "\\vec{0}")


def has_derivative(tree: Node) -> bool:
    return any(map(_is_derivative, tree.walk()))


def _is_derivative(node: Node) -> bool:
    if node.kind == "frac":
        return all(core(parts(part, "product")[0]).text in _DIFFERENTIALS for part in node.children)
    if node.kind == "product":
        calls = zip(node.children, node.children[1:], strict=False)
        return any(is_call(head, rest) and "'" in spelling(scripts(head)[2]) for head, rest in calls)
    return is_mark(node, "\\nabla", "\\partial")


def differentiated_name(tree: Node) -> str | None:
    """The `L` of a side that is no more than the derivative of `L` or of `L(w)`."""
    first, *rest = parts(tree, "product")
    if first.kind == "frac":
        rest = [*parts(first.children[0], "product")[1:], *rest]
    elif not is_mark(core(first), "\\nabla", "\\partial"):
        rest = [first, *rest]
    if not rest or len(rest) > 2 or core(rest[0]).kind != "name":
        return None
    if is_standard(core(rest[0]).text) and [each.text for each in rest] != ["E"]:
        return None
    is_bare = scripts(rest[0])[2].kind in ("empty", "mark", "group") or "'" in spelling(scripts(rest[0])[2])
    is_applied = len(rest) == 1 or is_call(*rest) and rest[1].kind == "group"
    name = plain(core(rest[0]).text)
    return (
        name if is_bare and is_applied and name not in varied_names(tree) and has_derivative(tree) else None
    )


def varied_names(tree: Node) -> set[str]:
    """What a side that starts with a derivative differentiates by, if it says."""
    first = parts(tree, "product")[0]
    if first.kind == "frac":
        return letters(first.children[1]) - {"d", "i", "j", "k"} if _is_derivative(first) else set()
    return letters(scripts(first)[1]) if is_mark(core(first), "\\nabla", "\\partial") else set()


def has_moment(tree: Node) -> bool:
    return any(EXPECTATIONS.fullmatch(name) for name in names(tree))


def _variables(tree: Node) -> Iterator[Node]:
    """The factors below the bar of each derivative."""
    fractions = (node for node in tree.walk() if node.kind == "frac" and _is_derivative(node))
    return (factor for each in fractions for factor in parts(each.children[1], "product"))


def varied_members(tree: Node) -> Iterator[tuple[Node, Node]]:
    """The `w` and the `j` of a derivative by `w_j`."""
    for base, below, _ in map(scripts, _variables(tree)):
        if base.kind == below.kind == "name" and len(below.text) == 1 and below.text.islower():
            yield base, below


def varied_entries(tree: Node) -> Iterator[str]:
    return (base.text for base, below in varied_members(tree) if below.text in ("i", "j", "k"))


def varies_matrix_entry(tree: Node) -> bool:
    """Is there a derivative by `w_{kl}`?"""
    return any(len(names(scripts(variable)[1])) == 2 for variable in _variables(tree))


def bare_names(tree: Node) -> Iterator[str]:
    """The names that stand somewhere with no subscript, other than as the argument of a call."""
    factors = (child for node in tree.walk() if node.kind in ("product", "sum") for child in node.children)
    return (base.text for base, below, _ in map(scripts, factors) if base.kind == "name" and below == EMPTY)


def inverted_products(tree: Node) -> Iterator[str]:
    """The capitals that are multiplied together in a formula with a power -1: they need not commute."""
    nodes = list(tree.walk())
    if any(spelling(scripts(node)[2]) == "-1" for node in nodes) and not any(
        node.kind == "frac" for node in nodes
    ):
        for product in (node for node in nodes if node.kind == "product"):
            bases = (base.text for base, below, _ in map(scripts, product.children) if below == EMPTY)
            capitals = {base for base in bases if base in _MATRIX_LETTERS}
            yield from sorted(capitals) if len(capitals) > 1 else ()


def design_matrices(tree: Node) -> Iterator[str]:
    """The `X` of `(X^T X)^{-1}`. For a vector an author would write a fraction."""
    for base, _, above in map(scripts, tree.walk()):
        gram = _GRAM.fullmatch(spelling(base)) if spelling(above) == "-1" else None
        yield from [gram[1]] if gram else ()


def estimates_in_moments(tree: Node) -> Iterator[Node]:
    """The estimators and noise terms under a mean or variance, which are random wherever else they stand."""
    for product in (node for node in tree.walk() if node.kind == "product"):
        for head, bracket in zip(product.children, product.children[1:], strict=False):
            for node in bracket.walk() if EXPECTATIONS.fullmatch(core(head).text) else ():
                named = [child for child in node.children if node.kind != "script"]
                for base, below, _ in map(scripts, named):
                    if base.kind == "name" and re.match(r"\\(hat|(var)?epsilon)", base.text):
                        yield base if below == EMPTY else Node("script", "", (base, below, EMPTY))


def operator_of(tree: Node) -> str:
    """What a side would be the expansion of: a derivative, sum, norm or the like, leaving aside a factor."""
    terms = parts(tree, "sum")
    factors = parts(terms[0].children[0] if terms[0].kind == "signed" else terms[0], "product")
    if _is_derivative(Node("product", "", factors)) or any(
        _is_derivative(core(factor)) for factor in factors
    ):
        return "derivative"
    for factor in factors:
        inner = core(factor)
        if (
            kind := _OPERATORS.get(inner.text)
            or EXPECTATIONS.fullmatch(inner.text)
            and factors[1:]
            and "moment"
        ):
            return kind
    return ""


_OPERATORS = {
    "\\sum": "sum",
    "\\Vert": "norm",
    "<>": "inner product",
    "\\prod": "product",
    "\\int": "integral",
    "\\lim": "limit",
    "\\det": "determinant",
    **{f"\\operatorname{{{word}}}": "trace" for word in ("tr", "Tr", "trace")},
    **dict.fromkeys(("\\log", "\\ln"), "logarithm"),
}


def is_standard_call(tree: Node) -> bool:
    """Is it a function that has one usual formula, such as the sigmoid or a Gaussian density?"""
    head, *rest = parts(tree, "product")
    name = builtin(head, tuple(rest)) if len(rest) == 1 and is_group(core(rest[0]), "()") else None
    if name != "normal":
        return name in ("sigmoid", "softmax", "softplus", "relu", "logit") and head.kind == "name"
    spread, _, power = scripts(leaves(core(rest[0]).children[0])[-1])  # Any other may be a deviation.
    is_variance = (spread.text, power.text) == ("\\sigma", "2") or plain(spread.text) == "\\Sigma"
    return is_variance or spelling(power) == "-1"


def has_form_of_identity(left: Node, right: Node) -> bool:
    """The same several names in two arrangements, or a formula for `tanh(x)`, `n!` or the like."""
    named, others = ({plain(name) for name in free_names(side)} & letters(side) for side in (left, right))
    others -= _added_and_taken_away(right) - named
    if not named or named - {"d"} != others - {"d", *letters(*_differentials(right))}:
        return False
    head, *operands = parts(left, "product")
    if head.text in HAVE_FORMULAS and len(operands) == 1 or left.kind in ("factorial", "binomial"):
        return not any(node.kind == "sum" for node in left.walk())
    has_sum = any(node.kind == "sum" for side in (left, right) for node in side.walk())
    return len(named) > 1 and has_sum and not lonely(left, right)


def _added_and_taken_away(side: Node) -> set[str]:
    """The `b` of `(a - b) + (b - c)`."""
    terms = [term for node in side.walk() if node.kind == "sum" for term in node.children]
    taken = {term.children[0] for term in terms if term.text == "-" and is_bare(term)}
    added = {term.children[0] if term.text == "+" else term for term in terms}
    return letters(*(taken & added)) - set("ijk")


def acted_on(side: Node) -> Iterator[Span]:
    """Where its scripts and the operands of its functions, means and derivatives stand."""
    for node in side.walk():
        if node.kind == "script":
            yield from (script.span for script in node.children[1:] if script != EMPTY)
        if _is_derivative(node) and node.kind == "frac" or is_group(node, "<>"):
            yield node.span
        for head, operand in pairwise(node.children) if node.kind == "product" else ():
            if (
                _is_derivative(core(head))
                or core(head).text == "\\int"
                or EXPECTATIONS.fullmatch(core(head).text)
            ):
                yield operand.span[0], node.span[1]
            elif core(head).kind == "name" and core(operand).kind == "group":
                yield operand.span


def sum_limits(*trees: Node) -> list[tuple[Node, ...]]:
    """What stands below and above each sum that has a script."""
    scripted = (node for tree in trees for node in tree.walk() if node.kind == "script")
    return [scripts(node)[1:] for node in scripted if core(node).text == "\\sum"]


def written_parts(side: Node) -> list[str]:
    return [node.text for node in side.walk() if not node.children or node.text == "-"]


def length(side: Node) -> int:
    """In names and numbers."""
    return sum(node.kind in ("name", "number") for node in side.walk())


def is_erasure(left: Node, right: Node) -> bool:
    """Nobody copies a line only to lose a part of it. Brackets that only open or close make a new line."""
    remaining = iter(_parts_and_brackets(left))
    is_shorter = len(written_parts(right)) < len(written_parts(left))
    return is_shorter and all(part in remaining for part in _parts_and_brackets(right))


def _parts_and_brackets(side: Node) -> list[str]:
    shown = (node for node in side.walk() if not node.children or node.text == "-" or is_bracketed_sum(node))
    return ["(" if node.kind == "group" else node.text for node in shown]


def is_bracketed_sum(node: Node) -> bool:
    return node.kind == "group" and node.children[0].kind == "sum"


def multiplies_out(left: Node, right: Node) -> bool:
    """A sum in brackets on the left, and a sum of the same names on the right."""
    has_bracket = any(
        is_group(node, "()", "\\Vert") and node.children[0].kind == "sum" for node in left.walk()
    )
    return has_bracket and right.kind == "sum" and has_form_of_identity(left, right)


def simplifies(left: Node, right: Node) -> bool:
    """A long left side, and a formula in some of its names on the right."""
    return length(left) > 4 and length(right) > 2 and set() < letters(right) <= letters(left)


def opens_product(left: Node, right: Node) -> bool:
    """The inverse or transpose of a product on the left, and the same names with none on the right."""
    has_one = [any(map(_is_turned_product, side.walk())) for side in (left, right)]
    return has_one == [True, False] and letters(left) == letters(right) and not lonely(left, right)


def _is_turned_product(node: Node) -> bool:
    base, _, above = scripts(node)
    is_product = is_group(base, "()") and base.children[0].kind == "product"
    return is_product and spelling(above) in ("-1", *TRANSPOSES)


def is_closed(side: Node) -> bool:
    """Has it no names but the variables of its sums and integrals?"""
    differentials = () if has_derivative(side) else _differentials(*side.walk())
    variables = {name for each in differentials for name in names(each)}
    return all(map(is_standard, free_names(side) - variables - {"d"} if variables else free_names(side)))


def outer_letters(side: Node) -> set[str]:
    """Its names, but for the usual indices and the variables of its integrals."""
    has_integral = any(node.text == "\\int" for node in side.walk())
    variables = letters(*_differentials(*side.walk())) if has_integral else set()
    return letters(side) - set("ijk") - variables - ({"d"} if variables else set())


def has_antiderivative(side: Node) -> bool:
    factors = (factor for node in side.walk() if node.kind == "product" for factor in node.children)
    return any(factor.text == "\\int" for factor in factors)


def _differentials(*trees: Node) -> list[Node]:
    pairs = (pair for tree in trees for pair in pairwise(parts(tree, "product")))
    return [after for before, after in pairs if before.text in _DIFFERENTIALS]


def bound_letters(*trees: Node) -> set[str]:
    """All that a big operator or a mean may bind."""
    nodes = [node for tree in trees for node in tree.walk()]
    operators = (scripts(node) for node in nodes if node.kind == "script")
    below = [
        below
        for base, below, _ in operators
        if base.text in BIG_OPERATORS or EXPECTATIONS.fullmatch(base.text)
    ]
    integrals = (node for node in nodes if any(core(factor).text == "\\int" for factor in node.children))
    return letters(
        *(parts(item, "relation")[0] for each in below for item in items(each)), *_differentials(*integrals)
    )


def variable_letters(*trees: Node) -> set[str]:
    """All by which something is differentiated."""
    nablas = (node for tree in trees for node in tree.walk() if is_mark(core(node), "\\nabla", "\\partial"))
    return letters(
        *(scripts(node)[1] for node in nablas), *(each for tree in trees for each in _variables(tree))
    )
