"""Ways to change the text of a node that leave valid LaTeX."""

from chalkproof.checking.repair.edit import Piece, Splice
from chalkproof.checking.repair.vocabulary import Vocabulary
from chalkproof.formulas.syntax import Node, is_mark, scripts

OPPOSITE = {"+": "-", "-": "+"}


def flipped(term: Node, leading: bool) -> Splice:
    """Change the sign of a term, writing no plus in front of the first."""
    if term.kind != "signed":
        return Splice(term.span, ("-", term.span))
    start = term.span[0]
    return Splice((start, start + 1), () if leading and term.text == "-" else (OPPOSITE[term.text],))


def without(node: Node, position: int) -> tuple[Splice, ...]:
    """Take a child out of a sum or a product, with the mark or the plus that joins it to the rest."""
    before, after = node.children[:position][-1:], node.children[position + 1 :][:1]
    joints = [mark.span for mark in before + after if is_mark(mark, "\\cdot", "\\times")][:1]
    if not before and after and after[0].kind == "signed" and after[0].text == "+":
        joints = [(after[0].span[0], after[0].span[0] + 1)]
    return tuple(Splice(span, ()) for span in (node.children[position].span, *joints))


def swapped(first: Node, second: Node) -> tuple[Splice, ...]:
    return Splice(first.span, (second.span,)), Splice(second.span, (first.span,))


def raised(node: Node, *superscript: Piece) -> tuple[Piece, ...]:
    needs_brackets = scripts(node)[2].kind != "empty" or node.kind in ("frac", "root", "factorial", "product")
    return ("(", node.span, ")^", *superscript) if needs_brackets else (node.span, "^", *superscript)


def transposed(node: Node, words: Vocabulary) -> tuple[Piece, ...]:
    if words.is_transpose(scripts(node)[2]):
        return (without_superscript(node, words),)
    return raised(node, words.transpose)


def without_superscript(node: Node, words: Vocabulary) -> Piece:
    """A script, but for its superscript."""
    _, below, above = scripts(node)
    caret = words.text.rfind("^", node.span[0], above.span[0])
    if below.kind == "empty" or below.span[0] < caret:
        return node.span[0], max(caret, node.span[0])
    underscore = words.text.rfind("_", caret, below.span[0])
    return words.text[node.span[0] : caret] + words.text[underscore : node.span[1]]
