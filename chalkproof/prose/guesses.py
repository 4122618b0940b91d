"""The types from which inference starts, where the words or the form say more than one use of a name does."""

from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas.heads import head_of
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.inference import is_bold
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.lookup import TRANSPOSES
from chalkproof.formulas.scope import family_key
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.state import Guess
from chalkproof.formulas.syntax import EMPTY, Node, bound_names, is_group, names, parts, scripts, spelling
from chalkproof.prose.forms import (
    bare_names,
    design_matrices,
    estimates_in_moments,
    has_moment,
    inverted_products,
    varied_entries,
    varied_members,
)
from chalkproof.prose.knowledge import Known
from chalkproof.prose.names import PI, calls, has_pi_as_name, letters, transposed_names
from chalkproof.prose.upstream import LOSS

_WEIGHTS = (*"AHUVWX", "\\Theta")
_RANKS = {"constant": 0, "vector": 1, "matrix": 2}


def first_guesses(
    relations: list[Node], known: list[Known], defined: list[str]
) -> Iterator[tuple[str, Guess]]:
    """What nouns say. Also a defined `a_n` is one name, and `a` to `c` beside `X` are constants."""
    for tree in dict.fromkeys(old.tree for old in known if old.word):
        head, words = head_of(tree, "ij"), {old.word for old in known if old.tree == tree}
        if head and not head.parameters and not words.isdisjoint((*_RANKS, "random", "orthogonal")):
            indices, rank = len(head.indices), _rank(head.name, words)
            yield head.key, Guess(head.name, rank, indices, head.above, random="random" in words)
    yield from ((key, Guess(key)) for key in defined if key.endswith(("_n", "_N", "_m")) and not is_bold(key))
    for tree in (tree for relation in relations for tree in estimates_in_moments(relation)):
        if head := head_of(tree, "ij"):
            yield (
                head.key,
                Guess(head.name, _rank(head.name, {"random"}), len(head.indices), head.above, random=True),
            )
    if any(map(has_pi_as_name, relations)):
        yield PI, Guess(PI)
    yield from ((name, Guess(name, 2, is_wide=True)) for tree in relations for name in design_matrices(tree))
    yield from ((name, Guess(name, 2)) for tree in relations[:1] for name in inverted_products(tree))
    yield from ((name, Guess(name, 2)) for tree in relations[:1] for name in _in_determinants(tree))
    used = {key for tree in relations for key in bare_names(tree)}
    yield from ((name, Guess(name, 1)) for tree in relations for name in varied_entries(tree) if name in used)
    if any(map(has_moment, relations)) and letters(*relations) & set("XYZ"):
        yield from ((name, Guess(name)) for name in "abc")
    if any(LOSS in names(tree) for tree in relations):
        yield from _weight_matrices(relations)
    yield from ((name, Guess(name, 1, random=True)) for name in _random_vectors(relations[:1]))
    yield from _arguments_of_errors(relations, defined)
    scripted = [scripts(node) for tree in relations for node in tree.walk() if node.kind == "script"]
    yield from _examples_with_entries(scripted)
    yield from _families_with_rare_index(relations, scripted)


def _in_determinants(tree: Node) -> Iterator[str]:
    """Bars around a multiple of a covariance or kernel matrix are no absolute value."""
    for bars in (node for node in tree.walk() if is_group(node, "||")):
        *scale, last = parts(bars.children[0], "product")
        yield from [last.text] * (
            bool(scale) and last.kind == "name" and last.text in ("\\Sigma", "\\Lambda", "K")
        )


def _random_vectors(relations: list[Node]) -> Iterator[str]:
    """The `X` of `Cov(X)` is no matrix, although it is a capital beside a transpose."""
    for tree in (tree for tree in relations if transposed_names(tree)):
        for head, (first, *others) in (each for each in calls(tree) if each[1]):
            is_spread = builtin(head, (first,)) in ("variance", "covariance") and not others
            if (
                is_spread
                and first.kind == "name"
                and is_capital(first.text)
                and _is_beside_transpose(first, tree)
            ):
                yield first.text


def _is_beside_transpose(name: Node, tree: Node) -> bool:
    pairs = (pair for node in tree.walk() for pair in pairwise(parts(node, "product")))
    is_after_one = any(
        second == name and spelling(scripts(first)[2]) in TRANSPOSES for first, second in pairs
    )
    return is_after_one or name.text in transposed_names(tree)


def _weight_matrices(relations: list[Node]) -> Iterator[tuple[str, Guess]]:
    """In backpropagation a capital that is no entry is a matrix, or a lost transpose would not show."""
    products = (node for tree in relations for node in tree.walk() if node.kind == "product")
    for factor in (factor for node in products for factor in node.children):
        base, below, _ = scripts(factor)
        head = head_of(factor, ("l", "\\ell")) if base.text in _WEIGHTS and len(names(below)) < 2 else None
        if head and below.text not in ("i", "j", "k"):
            yield head.key, Guess(head.name, 2, len(head.indices), head.above)


def _arguments_of_errors(relations: list[Node], defined: list[str]) -> Iterator[tuple[str, Guess]]:
    """A defined `E(w)` is no mean, so its `w` is not random."""
    for head, arguments in calls(*relations):
        if scripts(head)[0].text == "E" and spelling(head) in defined:
            named = (each.text for each in arguments if each.kind == "name")
            yield from ((name, Guess(name, _rank(name, {"constant"}))) for name in named)


def _examples_with_entries(scripted: list[tuple[Node, ...]]) -> Iterator[tuple[str, Guess]]:
    """Beside `x_j^{(i)}`, the `x^{(i)}` is a vector."""
    examples = [
        (base, below) for base, below, above in scripted if base.kind == "name" and _is_example(above)
    ]
    with_entries = {base.text for base, below in examples if is_index_letter(below.text)}
    for name in sorted({base.text for base, below in examples if below == EMPTY} & with_entries):
        yield family_key(name, 0, 1), Guess(name, 1, 1, above=True)


def _is_example(above: Node) -> bool:
    return is_group(above, "()") and above.children[0].text in ("i", "n")


def _families_with_rare_index(
    relations: list[Node], scripted: list[tuple[Node, ...]]
) -> Iterator[tuple[str, Guess]]:
    """A `z_c` is one of the `z` that a sum runs over, in a derivative or if the sum has such an index too."""
    rare = {below.text for _, below in varied_members(relations[0]) if not is_index_letter(below.text)}
    bound = bound_names(*relations)
    rare |= {"a", "b", "c"} if bound & {"a", "b", "c"} else set()
    summed = {base.text for base, below, _ in scripted if base.kind == "name" and below.text in bound}
    for base, below, _ in scripted:
        if below.text in rare and base.text in summed:
            yield family_key(base.text, 1), Guess(base.text, _rank(base.text, {"constant"}), 1)


def _rank(name: str, words: set[str]) -> int:
    said = max(_RANKS.get(word, 0) for word in words)
    return said or ((2 if is_capital(name) else 1) if is_bold(name) or "orthogonal" in words else 0)
