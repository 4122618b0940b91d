"""A clash of shapes that the author declared, which is evidence of a slip on its own."""

from chalkproof.formulas.errors import Clash
from chalkproof.formulas.syntax import core, is_mark
from chalkproof.prose import cues
from chalkproof.prose.forms import has_derivative, is_standard
from chalkproof.prose.interpreting import Interpretation, interpret
from chalkproof.prose.model import ProseStep
from chalkproof.prose.selection import Selection, declarations, sides

IN_THIS_SECTION = Selection(reach=0)


def declared_clash(step: ProseStep, partly: bool = False) -> Interpretation | None:
    """The step as read with the types of its own section, if those clash in every convention.

    With `partly`, some of the shapes that clash may have been inferred from the declared ones.
    """
    if len(sides(step)) < 2 or cues.BROADCASTING.search(step.passage.earlier + step.passage.later):
        return None
    has_types = any(old.kind == "type" for old in declarations(step, IN_THIS_SECTION))
    if not has_types and not step.context.scope.entries or cues.denial(step.passage.nearby):
        return None
    found = interpret(step, IN_THIS_SECTION)
    error = found.step.reading.error
    if any(old.is_changed for old in found.declared):
        return None
    if (
        not isinstance(error, Clash)
        or (error.guessed and not partly)
        or error.broadcast
        or error.span is None
    ):
        return None
    nodes = [node for side in sides(step) for node in side.walk()]
    is_instance = any(node.kind == "matrix" for node in nodes) or is_standard(core(sides(step)[1]).text)
    if "in a call" in error.message or is_instance and "in a relation" in error.message:
        return None
    start, end = error.span
    involved = [side for side in sides(step) if side.span[0] < end and start < side.span[1]]
    if any(map(has_derivative, involved)) and not _has_one_layout(step):
        return None
    return found


def _has_one_layout(step: ProseStep) -> bool:
    """Authors lay out derivatives in two ways, but a gradient with a nabla has the shape of its variable."""
    left, right = sides(step)
    is_said = cues.LAYOUT.search(step.passage.earlier + step.passage.later)
    return not is_said and not has_derivative(right) and any(is_mark(node, "\\nabla") for node in left.walk())
