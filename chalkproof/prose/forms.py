"""What the form of a side says about it, before any name has a type."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas.heads import head_of
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import EXPECTATIONS, PROBABILITY, plain
from chalkproof.formulas.lookup import TRANSPOSES, is_label
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    introduced,
    is_group,
    is_mark,
    leaves,
    names,
    parts,
    scripted,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import FUNCTION_COMMANDS

_STANDARD = re.compile(
    r"[eI]|\\(pi|infty|Gamma|(mathrm|mathbf|mathbb)\{[deI01]\}|operatorname\{(tr|Tr|trace|diag|sign|sgn|erf)\})"
)
_SQUARED = ("\\sigma", "\\hat{\\sigma}", "s", "R", "r", "\\chi")
_HAVE_FORMULAS = (
    "\\tanh",
    "\\sinh",
    "\\cosh",
    "\\tan",
    "\\Gamma",
    "\\operatorname{tanh}",
    "\\operatorname{sigmoid}",
)
_DIFFERENTIALS = ("d", "\\mathrm{d}", "\\partial")


def is_standard(name: str) -> bool:
    return name in FUNCTION_COMMANDS or bool(_STANDARD.fullmatch(name) or EXPECTATIONS.fullmatch(name))


def letters(*trees: Node) -> set[str]:
    """The author's own names, without scripts or bold type. The `T` of a transpose is none."""
    nodes = [node for tree in trees for node in tree.walk()]
    marks = {id(parts(node.children[2], "product")[-1]) for node in nodes if _is_transposed(node)}
    written = {node.text for node in nodes if node.kind == "name" and id(node) not in marks}
    return {plain(name) for name in written if not is_standard(name) or name == "E"}


def _is_transposed(node: Node) -> bool:
    base, _, above = scripts(node)
    return base.kind != "mark" and parts(above, "product")[-1].text in TRANSPOSES


def is_constant(tree: Node) -> bool:
    return all(map(is_standard, free_names(tree)))


def is_bare(tree: Node) -> bool:
    """Is it a name, or a function of the author's at plain names and numbers?"""
    head, *rest = parts(tree, "product")
    if len(rest) == 1 and _is_call(head, rest[0]) and rest[0].kind == "group" and not has_derivative(tree):
        arguments = leaves(rest[0].children[0])
        return is_bare(head) and all(each.kind == "number" or is_bare(each) for each in arguments)
    return not rest and bool(subject(head))


def is_weighted_norm(tree: Node) -> bool:
    base, below, _ = scripts(tree)
    return is_group(base, "\\Vert", "<>") and bool(letters(below) - {"F"})


def is_zero(tree: Node) -> bool:
    return spelling(core(tree)) in ("0", "\\mathbf{0}", "\\vec{0}")


def mentions(tree: Node) -> Iterator[str]:
    """The key of each name that a tree may be using, as `subject` would give it."""
    pending = [tree]
    while pending:
        node = pending.pop()
        base, below, above = scripts(node)
        if node.kind == "product":
            calls = zip(node.children, node.children[1:], strict=False)
            yield from (
                f"{spelling(head)} {spelling(core(rest))}" for head, rest in calls if _is_call(head, rest)
            )
            yield from (
                f"\\Delta {core(rest).text}"
                for rest in node.children[1:]
                if node.children[0].text == "\\Delta"
            )
        if base.kind != "name":
            pending += node.children
            continue
        label = _label(above)
        yield scripted(base.text, spelling(below), label)
        if above.text == "2" and base.text in _SQUARED:
            yield spelling(node)
        if label.startswith("'"):
            yield scripted(base.text, spelling(below))
        if below != EMPTY or is_group(above, "()", "[]"):
            yield base.text + "#"
            if below != EMPTY and all(map(is_index_letter, names(below) or ["label"])):
                yield scripted(base.text, "", label)
        pending += [script for script in (below, above) if script != EMPTY]


def _label(above: Node) -> str:
    first = parts(above, "product")[0]
    is_named = first != EMPTY and (is_label(above) or first.kind == "mark" and is_label(first))
    return (
        spelling(first if first.kind == "mark" else above) if is_named or is_group(above, "()", "[]") else ""
    )


def _is_call(head: Node, following: Node) -> bool:
    return core(head).kind == "name" and is_group(core(following), "()", "[]")


def subject(tree: Node, body: Node = EMPTY) -> str | None:
    """The key of what a side merely names: `z`, `w_0`, `z#` for a family, `f` for `f(x)`.

    A probability, or a call that is no pattern, is a phrase and its own key, for `p(x)` is not `p(y)`.
    """
    factors = parts(tree, "product")
    base, below, above = scripts(factors[0])
    if base.text in ("\\log", "\\ln") and len(factors) == 3:
        return spelling(tree) if is_phrase(subject(Node("product", "", factors[1:])) or "") else None
    is_call = len(factors) == 2 and _is_call(*factors) and factors[1].kind == "group"
    if base.kind != "name" or is_call and "'" in spelling(above):
        return None
    is_named_pi = base.text == "\\pi" and (below != EMPTY or not is_constant(body))
    if (
        is_standard(base.text)
        and not is_named_pi
        and (base.text not in ("E", "\\mathrm{I}", "I", "\\Pr") or _is_moment(factors))
    ):
        return None
    head = head_of(tree, running_indices(tree, body))
    if is_call and (head is None or PROBABILITY.match(base.text)):
        return spelling(tree) if _is_opaque(*factors) else None
    if head is None:
        is_square = len(factors) == 1 and base.text in _SQUARED and above.text == "2"
        return spelling(tree) if is_square else None
    return None if head.name == "I" and not is_call else base.text + "#" if head.indices else head.name


def arity(head: Node) -> int:
    *name, bracket = parts(head, "product")
    return len(leaves(bracket.children[0])) if name and bracket.kind == "group" else 0


def known_as(key: str) -> str:
    """The key that `subject` gives to the name that a scope has under this key."""
    return re.split(r"[_^]", key)[0] + "#" if "#" in key else key


def is_phrase(key: str) -> bool:
    return key.endswith((")", "]")) and " " in key


def _is_moment(factors: tuple[Node, ...]) -> bool:
    if core(factors[0]).text != "E" or len(factors) != 2:
        return False
    return core(factors[1]).text == "[]" or not letters(factors[1]).isdisjoint("XYZ")


def _is_opaque(head: Node, bracket: Node) -> bool:
    name, inside = core(head).text, bracket.children[0]
    is_word = name.startswith(("\\operatorname", "\\mathrm", "\\mathcal", "\\Pr", "\\text"))
    return is_word or bool(PROBABILITY.match(name)) or inside.kind in ("list", "relation")


def running_indices(head: Node, body: Node) -> list[str]:
    """The letters in a head's scripts that index something in its formula, unlike `n` in `a_n = n/2`."""
    _, below, above = scripts(parts(head, "product")[0])
    used = {
        name
        for node in body.walk()
        if node.kind == "script" and node.children[0].kind != "mark"
        for name in (
            *names(node.children[1]),
            *(names(node.children[2]) if node.children[2].kind == "group" else ()),
        )
    }
    free = free_names(body)
    written = (*names(below), *(names(above) if above.kind == "group" else ()))
    return [
        name for name in written if name in free and (name in "ij" or name in used and name not in "nmNxy")
    ]


def has_derivative(tree: Node) -> bool:
    return any(map(_is_derivative, tree.walk()))


def _is_derivative(node: Node) -> bool:
    if node.kind == "frac":
        return all(core(parts(part, "product")[0]).text in _DIFFERENTIALS for part in node.children)
    if node.kind == "product":
        calls = zip(node.children, node.children[1:], strict=False)
        return any(_is_call(head, rest) and "'" in spelling(scripts(head)[2]) for head, rest in calls)
    return is_mark(node, "\\nabla", "\\partial")


def differentiated_name(tree: Node) -> str | None:
    """The `L` of a side that is no more than the derivative of `L` or of `L(w)`."""
    first, *rest = parts(tree, "product")
    if first.kind == "frac":
        rest = [*parts(first.children[0], "product")[1:], *rest]
    elif not is_mark(core(first), "\\nabla", "\\partial"):
        rest = [first, *rest]
    if not rest or len(rest) > 2 or core(rest[0]).kind != "name" or is_standard(core(rest[0]).text):
        return None
    is_bare = scripts(rest[0])[2].kind in ("empty", "mark", "group") or "'" in spelling(scripts(rest[0])[2])
    is_call = len(rest) == 1 or _is_call(*rest) and rest[1].kind == "group"
    variable = letters(first.children[1]) if first.kind == "frac" else letters(scripts(first)[1])
    name = plain(core(rest[0]).text)
    return name if is_bare and is_call and name not in variable and has_derivative(tree) else None


def transposed_names(*trees: Node) -> set[str]:
    """The spelling of each thing that has a transpose sign."""
    return {spelling(node.children[0]) for tree in trees for node in tree.walk() if _is_transposed(node)}


def called_names(*trees: Node) -> set[str]:
    """The names before a bracket that no product would need, as in `y(t)`."""
    products = (node.children for tree in trees for node in tree.walk() if node.kind == "product")
    pairs = (pair for factors in products for pair in zip(factors, factors[1:], strict=False))
    return {
        written
        for head, bracket in pairs
        if _is_call(head, bracket) and bracket.kind == "group" and subject(bracket.children[0])
        for written in (core(head).text, spelling(head))
    }


def has_moment(tree: Node) -> bool:
    return any(EXPECTATIONS.fullmatch(name) for name in names(tree))


def varied_entries(tree: Node) -> Iterator[str]:
    """The `w` of a derivative by `w_j`."""
    for fraction in (node for node in tree.walk() if node.kind == "frac" and _is_derivative(node)):
        for base, below, _ in map(scripts, parts(fraction.children[1], "product")):
            if base.kind == "name" and below.text in ("i", "j", "k"):
                yield base.text


def bare_names(tree: Node) -> Iterator[str]:
    """The names that stand somewhere with no subscript, other than as the argument of a call."""
    factors = (child for node in tree.walk() if node.kind in ("product", "sum") for child in node.children)
    return (base.text for base, below, _ in map(scripts, factors) if base.kind == "name" and below == EMPTY)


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
    "\\prod": "product",
    "\\int": "integral",
    "\\lim": "limit",
    "\\det": "determinant",
    "\\operatorname{tr}": "trace",
    **dict.fromkeys(("\\log", "\\ln"), "logarithm"),
}


def has_form_of_identity(left: Node, right: Node) -> bool:
    """The same several names in two arrangements, or a formula for `tanh(x)`, `n!` or the like."""
    named, others = ({plain(name) for name in free_names(side)} & letters(side) for side in (left, right))
    if not named or named != others - {"d", *letters(*_differentials(right))}:
        return False
    head, *operands = parts(left, "product")
    if head.text in _HAVE_FORMULAS and len(operands) == 1 or left.kind in ("factorial", "binomial"):
        return not any(node.kind == "sum" for node in left.walk())
    has_sum = any(node.kind == "sum" for side in (left, right) for node in side.walk())
    return len(named) > 1 and has_sum and not lonely(left, right)


def _differentials(tree: Node) -> list[Node]:
    factors = parts(tree, "product")
    return [after for before, after in pairwise(factors) if before.text in _DIFFERENTIALS]


def lonely(*trees: Node) -> set[str]:
    """The free names that are written once. An identity has none, for nothing else could cancel them."""
    counts: Counter[str] = Counter()
    for node in (node for tree in trees for node in tree.walk()):
        if node.kind == "name":
            counts[plain(node.text)] += 1
        elif node.kind == "script" and node.children[0].kind == "mark":
            counts.update([plain(name) for name in (*names(node.children[2]), *introduced(node))])
    return {name for name in letters(*trees) if counts[name] == 1}
