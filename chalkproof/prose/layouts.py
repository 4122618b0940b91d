"""A step as it reads if its derivatives are laid out the other way round."""

from dataclasses import replace

from chalkproof.formulas.differentials import is_derivative
from chalkproof.formulas.syntax import EMPTY, Node, Side, core, is_mark, joined, rewritten
from chalkproof.prose.model import ProseStep
from chalkproof.prose.selection import sides
from derive.terms import ONE, SCALAR, Derivative, Term
from derive.walk import subterms


def with_left_turned(step: ProseStep) -> ProseStep:
    return replace(_with_side(step, step.left, _transpose(sides(step)[0])), is_turned=True)


def other_layouts(step: ProseStep) -> list[ProseStep]:
    """The step with the derivative on its left transposed, those on its right, and both."""

    def turned(node: Node) -> Node | None:
        if node.kind == "product" and any(is_mark(core(factor), "\\nabla") for factor in node.children):
            at = next(k for k, factor in enumerate(node.children) if is_mark(core(factor), "\\nabla"))
            gradient = _transpose(joined("product", node.children[at : at + 2]))
            return joined("product", [*node.children[:at], gradient, *node.children[at + 2 :]])
        return _transpose(node) if node.kind == "frac" and is_derivative(node) else None

    rows = _with_side(step, step.right, rewritten(sides(step)[1], turned))
    return [with_left_turned(step), rows, with_left_turned(rows)]


def _transpose(tree: Node) -> Node:
    return Node(
        "script", "", (Node("group", "()", (tree,), tree.span), EMPTY, Node("mark", "\\top")), tree.span
    )


def _with_side(step: ProseStep, old: Side, tree: Node) -> ProseStep:
    """The new side has no text, so no repair can reach it."""
    changed = tuple(Side((old.span[0],) * 2, tree) if side is old else side for side in step.chain.sides)
    return replace(step, chain=replace(step.chain, sides=changed))


def is_by_vector(goals: tuple[Term, ...]) -> bool:
    derivatives = [term for term in subterms(*goals) if isinstance(term, Derivative)]
    return any(each.variable.shape != SCALAR and each.variable.shape.columns == ONE for each in derivatives)
