"""Restate a matrix that has a square root as the square of that root."""

from chalkproof.formulas.inference import is_bold
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.syntax import EMPTY, Node, core, rewritten, scripts, spelling
from chalkproof.prose.forms import bound_letters
from chalkproof.prose.names import letters
from chalkproof.prose.restating.building import bracket
from chalkproof.prose.restating.model import Pair

_HALVES = ("1 / 2", "\\frac{1}{2}", "0.5")
_USUALLY_SYMMETRIC = (*"ABCDFGHJKLMPQSVW", "\\Sigma", "\\Lambda", "\\Omega", "\\hat{\\Sigma}")
_FOR_ROOTS = "RSGQBC"


def root_names(taken: set[str], *sides: Node) -> dict[Node, str]:
    """A new bold capital for each matrix with a power 1/2 or -1/2, unless an operator varies it."""
    nodes = [node for side in sides for node in side.walk()]
    matrices = dict.fromkeys(_without_power(node) for node in nodes if is_root(node))
    unused = (f"\\mathbf{{{letter}}}" for letter in _FOR_ROOTS if letter not in taken | letters(*sides))
    varying = bound_letters(*sides) | set("ijk")
    fixed = (each for each in matrices if _is_matrix(each) and varying.isdisjoint(letters(each)))
    return dict(zip(fixed, unused, strict=False))


def with_roots_named(roots: dict[Node, str], left: Node, right: Node) -> Pair | None:
    def change(node: Node) -> Node | None:
        if (name := roots.get(_without_power(node))) is None:
            return node if node.kind == "script" and core(node).kind == "name" else None
        root, above = Node("name", name, (), node.span), scripts(node)[2]
        if is_root(node):
            return root if above.kind != "signed" else _raised(root, _minus_one(above))
        square = bracket(Node("product", "", (root, root), node.span))
        return square if above == EMPTY else _raised(square, above)

    pair = rewritten(left, change), rewritten(right, change)
    return pair if letters(*pair).isdisjoint(letters(*map(core, roots))) else None


def is_root(node: Node) -> bool:
    return spelling(scripts(node)[2]).removeprefix("-") in _HALVES


def _is_matrix(node: Node) -> bool:
    base = core(node)
    is_named = base.text in _USUALLY_SYMMETRIC or is_bold(base.text) and is_capital(base.text)
    return base.kind == "name" and is_named


def _without_power(node: Node) -> Node:
    base, below, _ = scripts(node)
    return base if below == EMPTY else Node("script", "", (base, below, EMPTY))


def _raised(base: Node, power: Node) -> Node:
    return Node("script", "", (base, EMPTY, power), base.span)


def _minus_one(place: Node) -> Node:
    return Node("signed", "-", (Node("number", "1", (), place.span),), place.span)
