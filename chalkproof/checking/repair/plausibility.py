"""Whether an author would have written what an edit makes of a side."""

import re
from collections import Counter

from chalkproof.checking.repair.edit import Edit, edited
from chalkproof.checking.repair.targets import Target
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.parser import parse
from chalkproof.formulas.syntax import Node, names, parts, scripts
from chalkproof.notes.model import Step

_TOKEN = re.compile(r"\\[A-Za-z]+|[^\s{}&\\]")
_LAYOUT = ("\\left", "\\right", "\\cdot", "\\limits")
_ADD_OR_REMOVE = ("constant", "factor", "dropped", "extra", "cross")
# On the left, these would only say that two names are equal, as they may well be.
_RENAMES = ("symbol", "stray", "index")
RUN = 4  # tokens


def is_pointless(step: Step, target: Target, edit: Edit, may_repeat: bool) -> bool:
    """Nobody meant to write that a thing equals itself, to end a chain where it began, or `a + a`."""
    text = target.text
    both = (edited(text, edit.splices, side.span) for side in (step.left, step.right))
    if len({re.sub(r"\s|^\(|\)$", "", each) for each in both}) == 1:
        return True
    if step.role != "prose" or edit.kind == "relation":
        return False
    if edit.kind in _RENAMES and target.span == step.left.span and not may_repeat:
        return True
    try:
        changed = parse(edited(text, edit.splices, target.span))
    except Unreadable:
        return False
    others = [side.tree for side in step.chain.sides if side.tree and side.span != target.span]
    is_copy = changed in others or edit.kind in _ADD_OR_REMOVE and _pieces(changed) in map(_pieces, others)
    may_cancel = edit.kind == "sign"  # A term may be added and taken away.
    return is_copy and not may_repeat or _doubles(changed, may_cancel) > _doubles(target.tree, may_cancel)


def _pieces(side: Node) -> Counter[str]:
    return Counter(node.text for node in side.walk() if not node.children or node.text == "-")


def _terms(side: Node, signs: str) -> Counter[Node]:
    """Its terms, without these signs."""
    terms = parts(side, "sum")
    return Counter(
        term.children[0] if term.kind == "signed" and term.text in signs else term for term in terms
    )


def _doubles(side: Node, may_cancel: bool) -> int:
    """How many terms repeat one of their sum, and how many entries of a matrix one of their product."""
    nodes = list(side.walk())
    sums = [_terms(node, "+" if may_cancel else "+-") for node in nodes if node.kind == "sum"]
    products = [Counter(filter(_is_entry, node.children)) for node in nodes if node.kind == "product"]
    return sum(count - 1 for counts in sums + products for node, count in counts.items() if names(node))


def _is_entry(node: Node) -> bool:
    return len(names(scripts(node)[1])) > 1


def echo(step: Step, target: Target, edit: Edit) -> int:
    """1 if the edit makes the side more like the formulas around the step, and -1 if it makes it less so."""
    text = target.text
    around = (text[: step.left.span[0]], text[step.right.span[1] :], *step.earlier_formulas)
    seen = set().union(*map(_runs, around))
    old, new = _runs(text[slice(*target.span)]), _runs(edited(text, edit.splices, target.span))
    gain = len(new & seen) - len(old & seen)
    return (gain > 0) - (gain < 0)


def _runs(text: str) -> set[tuple[str, ...]]:
    tokens = [token for token in _TOKEN.findall(text) if token not in _LAYOUT]
    return set(zip(*(tokens[start:] for start in range(RUN)), strict=False))
