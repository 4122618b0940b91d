"""A theorem that states one formula, while its proof arrives at one that differs by a sign or so."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from chalkproof.documents.model import Math
from chalkproof.formulas.syntax import Chain, Node, spelling
from chalkproof.prose.cues import cases
from chalkproof.prose.forms import length
from chalkproof.prose.misprints.model import Misprint
from chalkproof.prose.model import all_chains
from chalkproof.prose.passages import Passage
from derive.terms import Span

SHORTEST_RESULT = 4  # names and numbers
_TOKEN = re.compile(r"\\[A-Za-z]+|\d+|[^\s{}]")
_SLIGHT = re.compile(r"[-+]|\^?-?\d")


class Equation(NamedTuple):
    math: Math
    chain: Chain
    passage: Passage
    trees: list[Node]


def unproved_statements(around: dict[Math, Passage]) -> dict[tuple[Math, Span], Misprint]:
    """By the formula and the span of the chain that states each."""
    found = {}
    bearing = (pair for pair in around.items() if pair[1].is_asserted or pair[1].is_in_proof)
    for _, theorem in groupby(bearing, lambda pair: (pair[1].region, pair[1].theorems)):
        equations = [each for math, passage in theorem for each in _equations(math, passage)]
        proof = frozenset(each.math for each in equations if each.passage.is_in_proof)
        for stated in (each for each in equations if each.passage.is_asserted and len(each.chain.signs) == 1):
            if derived := _other_result(stated, equations):
                right, line = stated.trees[1], derived.math.locate(*derived.trees[-1].span).line
                reason = f"its proof arrives at another formula, on line {line}"
                own, other = (
                    f"`{text}`" if text else "nothing" for text in _difference(right, derived.trees[-1])
                )
                evidence = f"that has {other} where this has {own}, and is otherwise the same"
                found[stated.math, stated.chain.span] = Misprint(right, reason, evidence, proof)
    return found


def _equations(math: Math, passage: Passage) -> Iterator[Equation]:
    for chain in () if math.error else all_chains(math.text):
        trees = [side.tree for side in chain.sides if side.tree]
        is_exact = chain.signs and all(sign.name in ("eq", "define") for sign in chain.signs)
        if is_exact and chain.sides[0].tree:
            # An end that was not read may be the very formula of the theorem.
            yield Equation(math, chain, passage, trees if chain.sides[-1].tree else trees[:1])


def _other_result(stated: Equation, equations: list[Equation]) -> Equation | None:
    """One of the last formulas of the proof for the same left side, as many as the theorem has."""
    left, right = stated.trees[0], stated.trees[-1]
    rivals = [each for each in equations if each is not stated and left in each.trees]
    others = [each.trees[-1] for each in rivals if each.passage.is_asserted]
    derived = [each for each in rivals if each.passage.is_in_proof]
    is_open = any(right in each.trees or len(each.trees) == 1 for each in derived)
    if is_open or len(stated.trees) == 1 or length(right) < SHORTEST_RESULT:
        return None
    final = (each for each in derived[-1 - len(others) :] if each.trees[0] == left and _is_general(each))
    return next(
        (each for each in final if each.trees[-1] not in others and _difference(right, each.trees[-1])),
        None,
    )


def _is_general(derived: Equation) -> bool:
    chain, passage = derived.chain, derived.passage
    is_one_case = (
        chain.conditions or chain.doubt or cases.ONE_OF_SEVERAL.search(f"{passage.lead} {passage.after}")
    )
    return derived.math.display and not is_one_case and not passage.denial


def _difference(stated: Node, derived: Node) -> tuple[str, ...]:
    """What each has in one place, if that is all and is a sign, a number or a power."""
    one, other = (_TOKEN.findall(spelling(tree)) for tree in (stated, derived))
    changes = [
        ("".join(one[i:j]), "".join(other[k:m]))
        for kind, i, j, k, m in SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
        if kind != "equal"
    ]
    if len(changes) != 1 or sorted(changes[0]) in (["", "1"], ["", "^1"], ["", "+"]):
        return ()
    return changes[0] if all(not text or _SLIGHT.fullmatch(text) for text in changes[0]) else ()
