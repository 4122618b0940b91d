"""The names that a side uses or defines, before any has a type."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from chalkproof.formulas.heads import head_of
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import EXPECTATIONS, PROBABILITY, is_bold, plain
from chalkproof.formulas.lookup import TRANSPOSES, in_bold, is_label
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    free_names,
    introduced,
    is_group,
    items,
    leaves,
    names,
    parts,
    scripted,
    scripts,
    spelling,
)
from chalkproof.formulas.vocabulary import FUNCTION_COMMANDS, IDENTITIES
from derive.terms import Definition, Symbol

_STANDARD = re.compile(
    r"[eI]|\\(pi|infty|Gamma|(mathrm|mathbf|mathbb)\{[deI01]\}|operatorname\{(tr|Tr|trace|diag|sign|sgn|erf)\})"
)
LETTER = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{\\?\w+\}|\\[A-Za-z]+|[A-Za-z]")
USUAL_CONSTANT = re.compile(r"[cmnBN]|\\(?:alpha|beta|gamma|lambda|eta)")
PI = "\\pi"
_SQUARED = ("\\sigma", "\\hat{\\sigma}", "s", "R", "r", "\\chi")


@lru_cache(maxsize=1024)
def is_standard(name: str) -> bool:
    return name in FUNCTION_COMMANDS or bool(_STANDARD.fullmatch(name) or EXPECTATIONS.fullmatch(name))


def letters(*trees: Node) -> set[str]:
    """The author's own names, without scripts or bold type. The scripts of `A^T`, `|A|_F`, `I_n` are none."""
    nodes = [node for tree in trees for node in tree.walk()]
    with_scripts = [node for node in nodes if node.kind == "script"]
    marks = {id(_last_superscript(node)) for node in with_scripts if _is_transposed(node)}
    marks |= {
        id(node.children[1]) for node in with_scripts if _is_frobenius_norm(node) or _is_sized_identity(node)
    }
    written = {node.text for node in nodes if node.kind == "name" and id(node) not in marks}
    return {plain(name) for name in written if not is_standard(name) or name == "E"}


def stem(symbol: Symbol | Definition) -> str:
    """Its name as `letters` gives it."""
    return plain(re.split(r"[_^']", symbol.name)[0])


def _is_frobenius_norm(node: Node) -> bool:
    base, below, _ = scripts(node)
    return is_group(base, "\\Vert") and below.text == "F"


def _is_sized_identity(node: Node) -> bool:
    base, below, _ = scripts(node)
    return base.text in IDENTITIES and below.text in ("n", "m", "d", "p", "N", "M", "D", "K")


def _is_transposed(node: Node) -> bool:
    return scripts(node)[0].kind != "mark" and _last_superscript(node).text in TRANSPOSES


def _last_superscript(node: Node) -> Node:
    """On a capital, also the `T` of `-T`."""
    base, _, above = scripts(node)
    is_inverted = above.kind == "signed" and any(map(is_capital, names(base)))
    return parts(above.children[0] if is_inverted else above, "product")[-1]


def has_pi_as_name(tree: Node) -> bool:
    """Beside its complement it is a probability, and not 3.14."""
    return PI in names(tree) and f"1-{PI}" in spelling(tree)


def is_constant(tree: Node) -> bool:
    is_indexed_pi = (base.text == "\\pi" and below != EMPTY for base, below, _ in map(scripts, tree.walk()))
    named = free_names(tree)
    named -= {"T"} if "T" in named and "T" not in letters(tree) else set()  # a transpose
    return all(map(is_standard, named)) and not any(is_indexed_pi)


def mentions(tree: Node) -> Iterator[str]:
    """The key of each name that a tree may be using, as `subject` would give it."""
    pending = [tree]
    while pending:
        node = pending.pop()
        base, below, above = scripts(node)
        if node.kind == "product":
            pairs = pairwise(node.children)
            yield from (
                f"{spelling(head)} {spelling(core(rest))}" for head, rest in pairs if is_call(head, rest)
            )
            logs = zip(node.children, node.children[1:], node.children[2:], strict=False)
            yield from (
                f"{log.text} {spelling(head)} {spelling(rest)}"
                for log, head, rest in logs
                if log.text in ("\\log", "\\ln") and is_call(head, rest)
            )
            yield from (
                f"\\Delta {core(rest).text}"
                for rest in node.children[1:]
                if node.children[0].text == "\\Delta"
            )
        if base.kind != "name":
            pending += node.children
            continue
        if base.text == "e" and above != EMPTY and above.text not in (*TRANSPOSES, "2"):
            pending.append(above)  # an exponential, even where `e` also names an error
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


def wholes(tree: Node) -> Iterator[str]:
    """The key of each bold vector of which the tree may have an entry, in plain type."""
    for base, below, above in map(scripts, tree.walk()):
        if (
            base.kind == "name"
            and below.text in ("i", "j", "k")
            and above == EMPTY
            and not is_bold(base.text)
        ):
            yield from in_bold(base.text)


def free_indices(tree: Node) -> set[str]:
    """The usual letters in its subscripts and bracketed superscripts that no sum runs over."""
    scripted = (scripts(node) for node in tree.walk() if core(node).kind == "name")
    holders = (
        each
        for _, below, above in scripted
        for each in (below, above)
        if each is below or each.kind == "group"
    )
    tabulated = {below.text for base, below, _ in map(scripts, tree.walk()) if is_group(base, "[]")}
    written = {name for holder in holders for name in names(holder) if is_index_letter(name)}
    return written & free_names(tree) - tabulated


def _label(above: Node) -> str:
    first = parts(above, "product")[0]
    is_named = first != EMPTY and (is_label(above) or first.kind == "mark" and is_label(first))
    return (
        spelling(first if first.kind == "mark" else above) if is_named or is_group(above, "()", "[]") else ""
    )


def is_call(head: Node, following: Node) -> bool:
    return core(head).kind == "name" and is_group(core(following), "()", "[]")


def subject(tree: Node, body: Node = EMPTY) -> str | None:
    """The key of what a side merely names: `z`, `w_0`, `z#` for a family, `f` for `f(x)`.

    A probability, or a call that is no pattern, is a phrase and its own key, for `p(x)` is not `p(y)`.
    """
    factors = parts(tree, "product")
    base, below, above = scripts(factors[0])
    if base.text in ("\\log", "\\ln") and len(factors) == 3:
        return spelling(tree) if is_phrase(subject(Node("product", "", factors[1:])) or "") else None
    is_applied = len(factors) == 2 and is_call(*factors) and factors[1].kind == "group"
    if base.kind != "name" or is_applied and "'" in spelling(above):
        return None
    is_renamed = base.text == "\\pi" and (below != EMPTY or not is_constant(body))
    is_renamed = is_renamed or tree.text == "e" and not is_constant(body) and "e" not in names(body)
    if (
        is_standard(base.text)
        and not is_renamed
        and (base.text not in ("E", "\\mathrm{I}", "I", "\\Pr") or _is_moment(factors, body))
    ):
        return None
    head = head_of(tree, running_indices(tree, body))
    if is_applied and (head is None or PROBABILITY.match(base.text)):
        return spelling(tree) if _is_opaque(*factors) else None
    if head is None:
        is_square = len(factors) == 1 and base.text in _SQUARED and above.text == "2"
        return spelling(tree) if is_square else None
    return None if head.name == "I" and not is_applied else base.text + "#" if head.indices else head.name


def arity(head: Node) -> int:
    *name, bracket = parts(head, "product")
    return len(leaves(bracket.children[0])) if name and bracket.kind == "group" else 0


def known_as(key: str) -> str:
    """The key that `subject` gives to the name that a scope has under this key."""
    return re.split(r"[_^]", key)[0] + "#" if "#" in key else key


def is_phrase(key: str) -> bool:
    return key.endswith((")", "]")) and " " in key


def _is_moment(factors: tuple[Node, ...], body: Node) -> bool:
    """`E(w)` is an error function, and so is `E(W)` if its formula has `W` in it."""
    if core(factors[0]).text != "E" or len(factors) != 2:
        return False
    capitals = set(filter(is_capital, letters(factors[1])))
    is_compared = bool(capitals) and "E" in names(body)  # No function is defined by itself.
    return (
        core(factors[1]).text == "[]"
        or is_compared
        or bool(capitals & set("XYZ") or capitals - letters(body))
    )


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


def transposed_names(*trees: Node) -> set[str]:
    """The spelling of each thing that has a transpose sign."""
    return {spelling(node.children[0]) for tree in trees for node in tree.walk() if _is_transposed(node)}


def calls(*trees: Node) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each name before a bracket, with what the bracket holds."""
    for node in (node for tree in trees for node in tree.walk() if node.kind == "product"):
        for head, bracket in pairwise(node.children):
            if is_call(head, bracket) and bracket.kind == "group":
                yield head, items(bracket.children[0])


def called_names(*trees: Node) -> set[str]:
    """The names before a bracket that no product would need, as in `y(t)`."""
    return {
        written
        for head, arguments in calls(*trees)
        if len(arguments) == 1 and subject(arguments[0])
        for written in (core(head).text, spelling(head))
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
