"""A theorem that states one formula, while its proof ends in one that differs by a sign or so."""

import re
from collections.abc import Iterator
from itertools import groupby
from os.path import commonprefix

from chalkproof.documents.model import Math
from chalkproof.formulas.syntax import Chain, Node, spelling
from chalkproof.prose.cues import cases, framing
from chalkproof.prose.forms import length
from chalkproof.prose.misprints.model import Misprint
from chalkproof.prose.model import all_chains
from chalkproof.prose.passages import Passage
from derive.terms import Span

SHORTEST_RESULT = 4  # names and numbers
_TOKEN = re.compile(r"\\[A-Za-z]+|\d+|[^\s{}]")
_SLIGHT = re.compile(r"[-+]?|\^?-?\d")
# In these a sign, a factor or a power may make no difference.
_INSENSITIVE = re.compile(r"\\arg|O\}? \(|\\Theta \(|\\Omega \(|\(-1\)\^|\\cos \(-|\(-[^()]*\)\^2|\|-")


def unproved_statements(around: dict[Math, Passage]) -> dict[tuple[Math, Span], Misprint]:
    """By the formula and the span of the chain that states each."""
    bearing = (math for math, passage in around.items() if passage.part and not math.error)
    theorems = groupby(bearing, lambda math: (around[math].region, around[math].theorems))
    return dict(found for _, formulas in theorems for found in _unproved(list(formulas), around))


def _unproved(
    formulas: list[Math], around: dict[Math, Passage]
) -> Iterator[tuple[tuple[Math, Span], Misprint]]:
    proof = [
        math for math in formulas if around[math].part == "proof" and not framing.TOMBSTONE.match(math.text)
    ]
    result = _result(proof[-1], around[proof[-1]]) if proof else None
    if result is None:
        return
    left, end = result.sides[0].tree, result.sides[-1].tree
    about = [(math, each) for math in formulas for each in all_chains(math.text) if left in each.trees]
    stated = [(math, each) for math, each in about if around[math].is_asserted]
    if len(stated) != 1 or len(stated[0][1].signs) != 1 or not _is_equation(stated[0][1]):
        return
    math, chain = stated[0]
    right, passage = chain.sides[1].tree, around[math]
    if right is None or end is None or sum(right in each.trees for _, each in about) > 1:
        return
    is_loose = passage.denial or framing.SOME_CONSTANT.search(passage.nearby)
    own, other = _difference(right, end)
    if (
        _is_slight(own, other)
        and length(right) >= SHORTEST_RESULT
        and not is_loose
        and not _may_not_matter(right, end)
    ):
        reason = f"its proof ends in another formula, on line {proof[-1].locate(*end.span).line}"
        evidence = f"that has {_quoted(other)} where this has {_quoted(own)}, and is otherwise the same"
        yield (math, chain.span), Misprint(right, reason, evidence, frozenset(proof))


def _result(last: Math, passage: Passage) -> Chain | None:
    """The last equation of a proof, unless words go on from it or it is one of several cases."""
    chains = all_chains(last.text)
    if (
        not (last.display and chains and _is_equation(chains[-1]))
        or chains[-1].conditions
        or chains[-1].doubt
    ):
        return None
    is_final = framing.END_OF_PROOF.match(passage.later) and not cases.ONE_OF_SEVERAL.search(passage.lead)
    return chains[-1] if is_final and not passage.denial else None


def _is_equation(chain: Chain) -> bool:
    return bool(chain.signs) and all(sign.name in ("eq", "define") for sign in chain.signs)


def _difference(stated: Node, derived: Node) -> tuple[str, str]:
    """What is left of each without the start and the end that they share."""
    one, other = (_TOKEN.findall(spelling(tree)) for tree in (stated, derived))
    for _ in ("start", "end"):
        shared = len(commonprefix([one, other]))
        one, other = one[shared:][::-1], other[shared:][::-1]
    return "".join(one), "".join(other)


def _is_slight(own: str, other: str) -> bool:
    is_idle = {own, other} - {"1", "^1", "+"} <= {""} and "" in (own, other)
    return not is_idle and bool(_SLIGHT.fullmatch(own) and _SLIGHT.fullmatch(other))


def _may_not_matter(*trees: Node) -> bool:
    return any(_INSENSITIVE.search(spelling(tree)) for tree in trees)


def _quoted(text: str) -> str:
    return f"`{text}`" if text else "nothing"
