"""Why a step is plainly meant to hold."""

from chalkproof.formulas.syntax import Node, is_group, parts
from chalkproof.prose.cues import framing
from chalkproof.prose.forms import (
    has_form_of_identity,
    is_bare,
    is_closed,
    is_zero,
    multiplies_out,
    opens_product,
    operator_of,
    outer_letters,
    simplifies,
)
from chalkproof.prose.names import is_constant, letters, mentions, subject
from chalkproof.prose.roles import (
    CLOSED_OPERATORS,
    IMPLICATIONS,
    goes_on_with_a_number,
    is_solving,
    is_worked_out,
)
from chalkproof.prose.site import Site, solves

FOLLOWS = "the text says that it follows from the equation before"
NEXT_ROW = "it stands as a new form of the row before"
LATER_LINK = "it is a later link of a chain, with the same names on each side"
WORKED_OUT = "it works out its left side, in the same names"
NUMBER = "it goes on working out a number"
ARITHMETIC = "it is plain arithmetic"
OPENED = "its left side is the inverse or transpose of a product, and is being worked out"
STANDARD = "it gives the formula of a standard function"
BETWEEN = "the sides before and after it are equal"
USUAL_FORM = "its right side has the names of its left, as that of an identity has"


def evidence(site: Site, position: int) -> str:
    """Why the step is plainly meant to hold for all values, or nothing."""
    chain = site.chain
    first, last = chain.sides[0].tree, chain.sides[-1].tree
    left, right = (side.tree for side in chain.sides[position : position + 2])
    if left is None or right is None:
        return ""
    if chain.signs[position].name in IMPLICATIONS:
        # The later links of a chain beside an arrow may use any earlier result.
        is_single = all(len(inner.signs) == 1 for inner in chain.sides[position + 1].chains)
        return "the arrow says that it follows from the equation before" if is_single else ""
    if is_bare(left) and (is_bare(right) or right.kind == "number" and left.kind != "product"):
        return ""  # A name equals another, or a number, by some fact, and not by rewriting.
    if site.is_condition and is_worked_out(site, left, right):
        return WORKED_OUT
    if goes_on_with_a_number(site, position):
        return NUMBER
    if _calculates(left, right) and not framing.SOME_VALUES.search(site.lead):
        return ARITHMETIC
    if site.is_condition and position and opens_product(left, right):
        return OPENED
    if site.is_condition and not _is_one_equation(first, last):
        is_later = site.display and position > 0 and not subject(left) and not subject(right)
        return LATER_LINK if is_later and outer_letters(left) == outer_letters(right) != set() else ""
    previous = site.follows(position)
    is_equated = is_constant(right) and not is_closed(left) and (is_zero(right) or is_solving(site))
    if len(chain.signs) > 1 and not is_equated:
        return "it is a link in a chain of rewritings"
    if is_constant(left) and is_constant(right) and not letters(left) and left.kind != "number":
        return ARITHMETIC
    if chain.sides[0].span[0] == chain.sides[0].span[1]:
        return "it goes on from the formula before"
    if (
        (operator := operator_of(left))
        and (operator in CLOSED_OPERATORS or not is_constant(right))
        and not is_equated
    ):
        return f"its left side is {'an' if operator[0] == 'i' else 'a'} {operator} that is being worked out"
    if site.display and site.is_consequence and not is_constant(right) and _is_evaluated(site, left):
        return "its left side is a function that is being worked out"
    is_deduced = framing.REWRITING.search(site.lead) or framing.DEDUCTION.search(site.lead)
    if previous and (not is_variant(previous.tree, left, right) or is_deduced and site.is_first):
        if previous.kind == "definition" and not (is_deduced or solves(previous, left, right)):
            return ""
        return FOLLOWS if site.is_first or site.is_derived else NEXT_ROW
    if framing.REWRITING.search(site.lead) and not is_equated:
        return "the text puts it forward as an identity"
    if site.is_condition:
        return ""
    if site.display and framing.WRITING.search(site.lead) and not is_equated and len(letters(left)) > 1:
        return "the text puts it forward as an identity"
    if not site.display:
        return USUAL_FORM if multiplies_out(left, right) else ""
    if opens_product(left, right):
        return OPENED
    if _puts_in_definition(site, left, right):
        return "its left side has a name that was just defined, and is being worked out"
    is_value = (
        framing.VALUE.search(site.lead)
        and not framing.SOME_VALUES.search(site.lead)
        and simplifies(left, right)
    )
    return USUAL_FORM if is_value or has_form_of_identity(left, right) else ""


def _calculates(left: Node, right: Node) -> bool:
    """Four numbers or more and no name, as no condition or contradiction has."""
    nodes = [*left.walk(), *right.walk()]
    return all(node.kind != "name" for node in nodes) and sum(node.kind == "number" for node in nodes) > 3


def _puts_in_definition(site: Site, left: Node, right: Node) -> bool:
    """Does the right side have the names of a definition from this section, in place of the defined one?"""
    defined = (site.knowledge.definition(key) for key in set(mentions(left)) - set(mentions(right)))
    here = [old for old in defined if old and site.passage.distance(old.passage) == 0]
    known = letters(left).union(*(old.letters for old in here))
    if any(sorted(_names_in_order(old.tree)) == sorted(_names_in_order(left, right)) for old in here):
        return False  # It may be the same definition for another case.
    return bool(here) and not subject(left) and len(letters(right)) > 1 and letters(right) <= known


def _is_evaluated(site: Site, left: Node) -> bool:
    """Is it one call of a defined function, at a sum such as `x + h`?"""
    head, *rest = parts(left, "product")
    is_call = len(rest) == 1 and is_group(rest[0], "()") and rest[0].children[0].kind == "sum"
    return is_call and head.kind == "name" and site.defines(head.text)


def _is_one_equation(first: Node | None, last: Node | None) -> bool:
    """Do a condition's other links only rewrite? In `p = 1 - p = 1/2` each link is an equation."""
    ends = [end for end in (first, last) if end]
    return any(map(is_zero, ends)) or any(map(is_constant, ends)) and any(map(operator_of, ends))


def is_variant(previous: Node, left: Node, right: Node) -> bool:
    """Two equations with the same names in the same order are a system or two cases, not a derivation."""
    return _names_in_order(previous.children[0], previous.children[-1]) == _names_in_order(left, right)


def _names_in_order(*trees: Node) -> list[str]:
    return [node.text for tree in trees for node in tree.walk() if node.kind == "name"]
