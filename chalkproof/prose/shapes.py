"""Clashes of shapes. One among declared shapes is evidence of a slip on its own."""

from chalkproof.formulas.errors import Clash
from chalkproof.formulas.lookup import TRANSPOSES
from chalkproof.formulas.syntax import Node, core, is_group, is_mark, items, parts, scripts, spelling
from chalkproof.formulas.vocabulary import IDENTITIES
from chalkproof.prose.cues import notation
from chalkproof.prose.forms import has_derivative
from chalkproof.prose.interpreting import Interpretation, interpret
from chalkproof.prose.model import ProseStep
from chalkproof.prose.names import is_standard, transposed_names
from chalkproof.prose.selection import Selection, declarations, sides, trees
from chalkproof.prose.upstream import is_upstream
from derive.terms import ONE, SCALAR, Num, Shape

IN_THIS_SECTION = Selection(reach=0)


def declared_clash(step: ProseStep) -> Interpretation | None:
    """The step as read with the types of its own section, if those clash in every convention."""
    has_types = len(sides(step)) == 2 and any(
        old.kind == "type" for old in declarations(step, IN_THIS_SECTION)
    )
    if len(sides(step)) < 2 or not has_types and not step.context.scope.entries:
        return None
    found = interpret(step, IN_THIS_SECTION)
    error = _clash(found)
    # A theorem may take up a letter with another shape, and not say so.
    is_current = all(
        old.passage.theorems == step.passage.theorems for old in found.declared if old.kind == "type"
    )
    sizes = [old.tree.children[-1] for old in found.declared if old.kind == "type"]
    numbers = {
        node.kind == "number"
        for tree in sizes
        for node in parts(scripts(tree)[2], "product")
        if node.kind in ("number", "name")
    }
    if len(numbers) > 1 and error and any(map(_has_numbered_size, error.shapes)):
        return None  # An example gives a number for a symbolic size.
    return found if error and not error.guessed and not error.broadcast and is_current else None


def _has_numbered_size(shape: Shape) -> bool:
    return any(isinstance(size, Num) and size != ONE for size in shape)


def inferred_clash(found: Interpretation) -> bool:
    """Do shapes clash, some of them inferred, for an author who does write types or transposes?"""
    written = found.step.chain.trees + trees(found.step, found.selection)
    has_types = any(old.kind == "type" for old in found.declared)
    is_careful = has_types or transposed_names(*written)
    error = _clash(found)
    if any(is_mark(node, "\\cdot") for node in _involved(found.step, error)):
        return False  # It may be an inner product.
    if notation.SAID_TO_BE_A_ROW.search(found.step.passage.earlier):
        return False
    if error and error.broadcast:  # NumPy multiplies a vector by a matrix, but then nobody transposes it.
        is_fixed = has_types or has_derivative(sides(found.step)[0])
        is_telling = error.place == "a product" or error.place == "a relation" and is_fixed
        has_dots = any(is_mark(node, "\\cdot") for tree in written for node in tree.walk())
        is_elsewhere = bool(found.step.knowledge.transposed or transposed_names(*written)) and not has_dots
        return is_telling and bool(transposed_names(*sides(found.step)) or is_elsewhere)
    return bool(is_careful and error)


def _clash(found: Interpretation) -> Clash | None:
    step, error = found.step, found.step.reading.error
    if not isinstance(error, Clash) or error.span is None:
        return None
    words = notation.LIKE_ITS_VARIABLE.sub("", step.passage.earlier + step.passage.later)
    if notation.RESHAPING.search(words) or step.passage.denial:
        return None
    has_own_i = any(old.kind == "type" and old.key in IDENTITIES for old in step.knowledge.items)
    if has_own_i or any(old.is_changed for old in found.declared):
        return None
    nodes = [node for side in sides(step) for node in side.walk()]
    involved = _involved(step, error)
    if any(is_mark(node, "'") for node in involved):
        return None  # The prime may be part of a name, and no transpose.
    # An example gives a number for what was declared with a symbolic size.
    # A list in brackets may be arguments or indices, and no vector.
    has_list = any(is_group(node, "()", "[]") and len(items(node.children[0])) > 1 for node in involved)
    has_matrix = has_list or any(node.kind == "matrix" for node in nodes)
    is_constant = is_standard(core(sides(step)[1]).text)
    is_open = error.place in ("a call", "an operation on square matrices")  # It may be square here.
    is_between_sides = error.place == "a relation"
    if is_open or has_matrix or is_constant and is_between_sides:
        return None
    is_column = any(map(_transposes_gradient, nodes)) and not transposed_names(*involved)
    is_number = SCALAR in error.shapes and not has_derivative(sides(step)[1])
    is_laid_out = (
        tries_both_layouts(found) or is_between_sides and (is_number or _has_one_layout(step)) or is_column
    )
    return None if any(map(has_derivative, involved)) and not is_laid_out else error


def tries_both_layouts(found: Interpretation) -> bool:
    """In backpropagation each gradient that the step writes out is tried as a column and as a row."""
    others = [old for old in found.selection.definitions if has_derivative(old.tree)]
    return is_upstream(found.selection.definitions) and not others


def _involved(step: ProseStep, error: Clash | None) -> list[Node]:
    start, end = error and error.span or (0, 0)
    return [
        node for side in sides(step) for node in side.walk() if start <= node.span[0] < node.span[1] <= end
    ]


def _transposes_gradient(node: Node) -> bool:
    """Who writes the transpose of a gradient before another factor has it as a column."""
    factors = parts(node, "product")
    return any(
        is_mark(core(factor), "\\nabla") and spelling(scripts(point)[2]) in TRANSPOSES
        for factor, point in zip(factors, factors[2:-1], strict=False)
    )


def _has_one_layout(step: ProseStep) -> bool:
    """Authors lay out derivatives in two ways, but a gradient with a nabla has the shape of its variable."""
    left, right = sides(step)
    is_said = notation.LAYOUT.search(step.passage.earlier + step.passage.later)
    return not is_said and not has_derivative(right) and any(is_mark(node, "\\nabla") for node in left.walk())
