r"""Backpropagation through one layer, where the loss has no formula.

With `z = W x + b`, a step that gives `\partial L / \partial W` by `\partial L / \partial z` takes `L` for
some function of `z`.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.indices import is_index_letter
from chalkproof.formulas.syntax import EMPTY, Chain, Node, core, is_mark, names, parts, scripts, spelling
from chalkproof.prose.cues import grounds
from chalkproof.prose.forms import differentiated_name, has_derivative
from chalkproof.prose.knowledge import Knowledge, Known
from chalkproof.prose.names import letters, mentions, subject
from chalkproof.prose.passages import Passage

LOSS = "\\operatorname{downstream}"
_REACH = 1  # sections or frames


def upstream_loss(knowledge: Knowledge, chain: Chain, passage: Passage) -> Iterator[str]:
    """The definition of the loss as a function of the outputs by which the chain differentiates it."""
    first, *others = (side.tree or EMPTY for side in chain.sides)
    own = list(_gradients(first)) if differentiated_name(first) else []
    if len(own) != 1 or knowledge.definition(subject(own[0][0]) or ""):
        return
    ((loss, variable),) = own

    def near(tree: Node) -> list[Known]:
        found = map(knowledge.definition, dict.fromkeys(mentions(tree)))
        return [old for old in found if old and passage.distance(old.passage) <= _REACH]

    def inputs(tree: Node, depth: int = 3) -> set[str]:
        bodies = (old.tree.children[-1] for old in near(tree) if depth)
        return {name for body in bodies for name in letters(body) | inputs(body, depth - 1)}

    trees = [*others, *(old.tree.children[-1] for tree in others for old in near(tree))]
    outputs = {
        by: inputs(by) for tree in trees for of, by in _gradients(tree) if of == loss and by != variable
    }
    last = [
        by for by in outputs if not any(_letter(by) in used for each, used in outputs.items() if each != by)
    ]
    if any(names(scripts(by)[1]) and scripts(by)[2] != EMPTY for by in last):
        return  # one unit of one layer, whose members make no vector
    if not last or not all(_letter(variable) in outputs[by] for by in last):
        return
    on_the_way = {_letter(by) for by in outputs}.union(*outputs.values())
    has_other_path = any(
        _letter(variable) in letters(old.tree.children[-1])
        and _letter(old.tree.children[0]) not in on_the_way
        for old in knowledge.items
        if old.kind == "definition" and passage.distance(old.passage) == 0 and not has_derivative(old.tree)
    )
    words = passage.earlier + passage.later
    if all(_whole(by) != spelling(by) for by in last):
        words = words.replace("shar", "")  # by the members, which are all taken
    if not (has_other_path or grounds.OTHER_PATHS.search(words)):
        yield f"{spelling(loss)} = {LOSS}({', '.join(_whole(by) for by in last)})"


def is_upstream(definitions: Iterable[Known]) -> bool:
    return any(old.tree.children[-1].children[:1] == (Node("name", LOSS),) for old in definitions)


def _gradients(tree: Node) -> Iterator[tuple[Node, Node]]:
    """What each first derivative of one name by one name is of, and what it is by."""
    for node in tree.walk():
        if node.kind == "frac" and is_derivative(node):
            top, bottom = (parts(child, "product") for child in node.children)
            if len(top) == len(bottom) == 2 and top[0].kind != "script" and top[1].kind == "name":
                yield top[1], bottom[1]
        factors = node.children if node.kind == "product" else ()
        if (
            len(factors) == 5
            and is_mark(factors[0], "\\partial")
            and is_mark(factors[2], "/")
            and factors[1].kind == "name"
        ):
            yield factors[1], factors[4]
        for nabla, operand in pairwise(factors):
            base, below, above = scripts(nabla)
            if is_mark(base, "\\nabla") and core(below).kind == operand.kind == "name" and above == EMPTY:
                yield operand, below


def _letter(variable: Node) -> str:
    return min(letters(core(parts(variable, "product")[0])), default="")


def _whole(variable: Node) -> str:
    """A loss that has `a_j` depends on all the members."""
    _, below, above = scripts(variable)
    is_member = is_index_letter(below.text) and above == EMPTY
    return f"[{spelling(variable)}]_{below.text}" if is_member else spelling(variable)
