"""What the form of a side says about it, before any name has a type."""

import re
from collections import Counter
from collections.abc import Iterator

from chalkproof.formulas.heads import head_of
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import EXPECTATIONS, PROBABILITY, plain
from chalkproof.formulas.lookup import is_label
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    introduced,
    is_group,
    is_mark,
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
_DIFFERENTIALS = ("d", "\\mathrm{d}", "\\partial")


def is_standard(name: str) -> bool:
    return name in FUNCTION_COMMANDS or bool(_STANDARD.fullmatch(name) or EXPECTATIONS.fullmatch(name))


def letters(*trees: Node) -> set[str]:
    """The author's own names, without scripts or bold type."""
    return {plain(name) for tree in trees for name in names(tree) if not is_standard(name) or name == "E"}


def is_constant(tree: Node) -> bool:
    return all(map(is_standard, free_names(tree)))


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
    """The key of what a side names, if it only names something: `z`, `w_0`, `z#` for a family, `f` for `f(x)`.

    A probability, or a call that cannot be defined, is named by all that is written, for `p(x)` is not `p(y)`.
    """
    factors = parts(tree, "product")
    base, below, above = scripts(factors[0])
    if len(factors) > 1 and base.kind == "name" and is_standard(base.text) and base.text not in ("E", "I"):
        inner = subject(Node("product", "", factors[1:])) if base.text in ("\\log", "\\ln") else None
        return spelling(tree) if inner and " " in inner else None
    head = head_of(tree, running_indices(tree, body))
    if len(factors) == 2 and _is_call(*factors) and factors[1].kind == "group" and "'" not in spelling(above):
        is_moment = base.text == "E" and factors[1].text == "[]"
        if head is None or PROBABILITY.match(base.text):
            return spelling(tree) if _is_opaque(*factors) and not is_moment else None
    elif head is None and base.text in ("\\sigma", "s", "\\hat{\\sigma}", "R", "r") and above.text == "2":
        return scripted(base.text, spelling(below)) if len(factors) == 1 else None
    if (
        head is None
        or head.parameters
        and "'" in head.name
        or head.name in ("e", "I")
        or head.name[-1] == "}"
        and is_standard(head.name)
    ):
        return None
    return base.text + "#" if head.indices else head.name


def _is_opaque(head: Node, bracket: Node) -> bool:
    name, inside = core(head).text, bracket.children[0]
    is_word = name.startswith(("\\operatorname", "\\mathrm", "\\mathcal", "\\Pr", "\\text"))
    return is_word or bool(PROBABILITY.match(name)) or inside.kind in ("list", "relation")


def running_indices(head: Node, body: Node) -> list[str]:
    """The letters in the scripts of a head that index something in its formula, unlike the `n` of `a_n = n/2`."""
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


def has_moment(tree: Node) -> bool:
    return any(EXPECTATIONS.fullmatch(name) for name in names(tree))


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


def lonely(*trees: Node) -> set[str]:
    """The free names that are written once. An identity has none, for nothing else could cancel them."""
    counts: Counter[str] = Counter()
    for node in (node for tree in trees for node in tree.walk()):
        if node.kind == "name":
            counts[plain(node.text)] += 1
        elif node.kind == "script" and node.children[0].kind == "mark":
            counts.update([plain(name) for name in (*names(node.children[2]), *introduced(node))])
    return {name for name in letters(*trees) if counts[name] == 1}
