r"""One member out of line in a written series, such as `a_1 x_1 + a_2 x_1 + a_3 x_3`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from chalkproof.formulas.inference import EXPECTATIONS, PROBABILITY
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    is_mark,
    names,
    parts,
    rewritten,
    scripted,
    scripts,
    spelling,
    unsigned,
)
from chalkproof.prose.cues import grounds
from chalkproof.prose.misprints.model import Misprint, Written

_EVIDENCE = "all the other terms follow one pattern"
_LOOK_ALIKE = {"\\alpha": "a", "\\nu": "v", "\\omega": "w", "\\rho": "p", "\\mu": "u", "\\kappa": "k"}
_COEFFICIENTS = ("a", "b", "c", "w", "\\alpha", "\\beta", "\\theta", "\\phi")


def wrong_number(side: Written) -> Iterator[Misprint]:
    for terms in (node.children for node in side.tree.walk() if node.kind == "sum"):
        for name, index, number in _misnumbered(terms) if len(terms) > 3 else ():
            if not _may_be_put_in(scripted(name, str(number)), side):
                reason = f"this ${name}$ is numbered {index.text}, where the series has {number}"
                yield Misprint(index, reason, _EVIDENCE)


def _misnumbered(terms: tuple[Node, ...]) -> Iterator[tuple[str, Node, int]]:
    before, after = _around_dots(terms)
    families, ends = _indices_by_family(before), _indices_by_family(after[-1:])
    for name, found in families.items():
        are_alike = len({_without_indices(unsigned(term)) for term in (*before[-len(found) :], *after)}) == 1
        guides = (own for other, own in families.items() if name in ends and ends.get(other) == ends[name])
        guide = next((own for own in guides if len(own) == len(found) and _counts(own)), None)
        lone = sum(scripts(unsigned(term))[0].text == name for term in before)
        right = _by_its_neighbours(found) if name in _COEFFICIENTS and len(found) > 3 and lone < 2 else None
        if right := right or (_by_a_guide(found, guide) if guide and are_alike else None):
            yield name, *right


def _may_be_put_in(missing: str, side: Written) -> bool:
    """Does the text say that the member that is missing equals another?"""
    ends = (end for old in side.site.knowledge.items if old.tree.text == "eq" for end in old.tree.children)
    return missing in map(spelling, ends) or any(
        cue.search(side.site.passage.nearby) for cue in (grounds.GATHERING, grounds.SHARING)
    )


def _around_dots(items: tuple[Node, ...]) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The items before and after the only dots. Several runs of them follow no one pattern."""
    dots = [at for at, item in enumerate(items) if is_mark(parts(unsigned(item), "product")[0], "\\dots")]
    if len(dots) > 1:
        return (), ()
    return (items[: dots[0]], items[dots[0] + 1 :]) if dots else (items, ())


def _indices_by_family(terms: tuple[Node, ...]) -> dict[str, list[Node]]:
    """Of each letter that no term has twice or with a power, and that stands in one run of them."""
    found: dict[str, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for position, term in enumerate(terms):
        for base, below, above in map(scripts, term.walk()):
            if base.kind == "name" and below != EMPTY:
                found[base.text][position] += [below] * (1 if above == EMPTY else 2)
    return {
        name: [index for (index,) in places.values()]
        for name, places in found.items()
        if all(len(each) == 1 for each in places.values()) and len(places) == max(places) - min(places) + 1
    }


def _numbers(indices: list[Node]) -> list[int]:
    are_digits = all(index.kind == "number" and len(index.text) == 1 for index in indices)
    return [int(index.text) for index in indices] if are_digits else []


def _counts(indices: list[Node]) -> bool:
    numbers = _numbers(indices)
    return bool(numbers) and all(second == first + 1 for first, second in pairwise(numbers))


def _by_its_neighbours(indices: list[Node]) -> tuple[Node, int] | None:
    """A repeat that leaves a gap. One at an end may be a coefficient that two terms share."""
    numbers = _numbers(indices)
    off = [at for at, number in enumerate(numbers) if number != numbers[0] + at]
    if len(off) == 1 and off[0] < len(numbers) - 1 and numbers.count(numbers[off[0]]) == 2:
        return indices[off[0]], numbers[0] + off[0]
    return None


def _by_a_guide(indices: list[Node], guide: list[Node]) -> tuple[Node, int] | None:
    """It ends as a family does that counts. A first number that stays may begin a double sum."""
    numbers, right = _numbers(indices), _numbers(guide)
    off = [at for at, number in enumerate(numbers) if number != right[at]]
    if len(off) == 1 and set(numbers) != {right[0]} and numbers.count(numbers[off[0]]) == 2:
        return indices[off[0]], right[off[0]]
    return None


def wrong_letter(side: Written) -> Iterator[Misprint]:
    r"""As in `f_1, f_2, \dots, F_n`."""
    for node in (
        node for node in side.tree.walk() if node.kind in ("sum", "list") and len(node.children) > 3
    ):
        before, after = _around_dots(node.children)
        members = [list(_without_indices(unsigned(item)).walk()) for item in (*before[-2:], *after[:1])]
        if len(members) < 3 or len(set(map(len, members))) > 1:
            continue
        unlike = [
            row for row in zip(*members, strict=True) if len({(each.kind, each.text) for each in row}) > 1
        ]
        texts = [each.text for each in unlike[0]] if len(unlike) == 1 else []
        if len(set(texts)) != 2 or len({_LOOK_ALIKE.get(text, text).lower() for text in texts}) > 1:
            continue
        odd, usual = (pick(unlike[0], key=lambda each: texts.count(each.text)) for pick in (min, max))
        first = _first_number(before[-2:], texts[:2])
        # A starting value is often another kind of thing, and a capital may be random beside a value.
        may_be_value = odd.text.lower() in ("x", "y", "z") and (texts[0] == odd.text or _has_chance(side))
        if first is not None and not may_be_value and (first or texts[0] != odd.text):
            yield Misprint(odd, f"this is ${odd.text}$, where the series has ${usual.text}$", _EVIDENCE)


def _has_chance(side: Written) -> bool:
    return any(EXPECTATIONS.fullmatch(name) or PROBABILITY.match(name) for name in names(side.tree))


def _without_indices(item: Node) -> Node:
    def bare(node: Node) -> Node | None:
        base, below, _ = scripts(node)
        return base if base.kind == "name" and below != EMPTY else None

    return rewritten(item, bare)


def _first_number(items: tuple[Node, ...], letters: list[str]) -> int | None:
    """The subscript of its letter in the first item, if the second has the next number."""
    pairs = zip(items, letters, strict=True)
    indices = [
        next((below.text for base, below, _ in map(scripts, item.walk()) if base.text == letter), "")
        for item, letter in pairs
    ]
    are_next = all(map(str.isdecimal, indices)) and int(indices[1]) == int(indices[0]) + 1
    return int(indices[0]) if are_next else None
