"""What the words say of a name or a notation that no reading of a formula takes up."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import takewhile

from chalkproof.documents.model import Math
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import Node, core, is_group, is_mark, items, parts, scripts
from chalkproof.notes.model import Gloss, GlossKind
from chalkproof.prose.cues import framing, natures
from chalkproof.prose.names import LETTER, letters
from chalkproof.prose.passages import INLINE, Passage
from chalkproof.prose.wording import is_subject

MAX_IN_FORCE = 40
# In sections, for a norm that is not said to be meant throughout.
NOTATION_REACH = 2
SHORTEST_STEP, LONGEST_MENTION = 6, 60  # characters
_BARE_NOTATION = re.compile(r"\s*(?:\\left)?(?:(\\\||\\lVert|\\Vert|\|\|)|\\langle)[^=_<>]*$")
_COMPLEX_SPACE = re.compile(r"\\in\s*(?:\\mathbb\s*\{?C|\\C\b)")
_TABLE_WITH_DOTS = re.compile(
    r"\s*(?:\\left.\s*)?\\begin\{(?:[pbB]?matrix|array)\}.*&.*\\[vd]dots", re.DOTALL
)
_DATA = frozenset("xXzhaY")
_OF_NOTATION = ("norm", "matrix_norm", "inner_product")


def glosses_in_force(around: dict[Math, Passage]) -> dict[Math, tuple[Gloss, ...]]:
    """For each formula, those from before the end of its sentence that still hold."""
    formulas = list(around)
    said = deque(
        (around[math], gloss)
        for at, math in enumerate(formulas)
        if not math.error
        for gloss in (
            *(
                _glosses(math, around[math], _rest_of_sentence(formulas[at : at + 4], around))
                if _is_mention(math)
                else ()
            ),
            *_of_unread_definition(math),
        )
    )
    current: list[tuple[Passage, Gloss]] = []
    found = {}
    for math, passage in around.items():
        end = (passage.region, passage.offset + passage.reach)
        while said and (said[0][0].region, said[0][0].offset) <= end:
            current = [old for old in current[-MAX_IN_FORCE:] if not _ends(said[0][1], old[1])]
            current.append(said.popleft())
        if math.display or len(math.text) > SHORTEST_STEP:
            lasting = (gloss for place, gloss in current if _lasts(gloss, place, passage))
            found[math] = tuple(dict.fromkeys((*lasting, *_on_operations(math, passage))))
    return found


def _is_mention(math: Math) -> bool:
    return not math.display and len(math.text) < LONGEST_MENTION


def _of_unread_definition(math: Math) -> Iterator[Gloss]:
    """A name whose formula could not be read, or stands in the margin, may vary with each letter in it.

    One for a table with dots is a matrix, whether or not its pattern is understood.
    """
    for chain in split(math.text) if "=" in math.text else ():
        head, body = chain.sides[0].tree, chain.sides[-1]
        if not head or head.kind != "name" or [sign.name for sign in chain.signs] != ["eq"]:
            continue
        written = re.sub(r"\\text\w*\{[^{}]*\}", " ", math.text[slice(*body.span)])
        for name in letters(head):
            if body.tree is None or framing.MARGIN_REASON.fullmatch(chain.lead):
                yield Gloss("computed", name, frozenset(LETTER.findall(written)) - {name})
            if _TABLE_WITH_DOTS.match(written):
                yield Gloss("no_number", name)


def _rest_of_sentence(formulas: list[Math], around: dict[Math, Passage]) -> list[Math]:
    first = around[formulas[0]]
    end = (first.region, first.offset + first.reach)
    return list(takewhile(lambda math: (around[math].region, around[math].offset) <= end, formulas[1:]))


def _ends(new: Gloss, old: Gloss) -> bool:
    return new.kind == "usual" and new.name == old.name


def _lasts(gloss: Gloss, place: Passage, passage: Passage) -> bool:
    if gloss.kind in _OF_NOTATION:
        return passage.distance(place) <= NOTATION_REACH or bool(natures.THROUGHOUT.search(place.before))
    return gloss.kind != "usual" and not passage.distance(place)


def _glosses(math: Math, passage: Passage, later: list[Math]) -> Iterator[Gloss]:
    sentence = f"{passage.lead} {INLINE} {passage.after}"
    if notation := _BARE_NOTATION.match(math.text):
        yield from _on_notation(bool(notation[1]), sentence)
        return
    for name in _subjects(math):
        for kind in _natures(name, passage, sentence):
            yield Gloss(kind, name)
        if _COMPLEX_SPACE.search(math.text):
            yield Gloss("complex", name)
        yield from _origin(name, passage, later)


def _on_notation(is_norm: bool, sentence: str) -> Iterator[Gloss]:
    if natures.USUAL_GEOMETRY.search(sentence):
        yield Gloss("usual")
    elif is_norm and natures.MATRIX_NORM.search(sentence):
        yield Gloss("matrix_norm")
    elif is_norm and natures.OTHER_NORM.search(sentence):
        yield Gloss("norm")
    elif not is_norm and natures.OTHER_INNER_PRODUCT.search(sentence):
        yield Gloss("inner_product")


def _subjects(math: Math) -> list[str]:
    """The names of `a`, `a_i`, `a(t)`, `a, b`, `(a, b)` or `a \\in S`."""
    chains = split(math.text)
    tree = chains[0].sides[0].tree if len(chains) == 1 else None
    if tree is None or [sign.name for sign in chains[0].signs] not in ([], ["in"], ["gt"], ["ge"]):
        return []
    heads = map(_head, items(tree.children[0] if is_group(tree, "()") else tree))
    return [name for head in heads if head and not is_mark(head, "\\dots") for name in letters(head)]


def _head(item: Node) -> Node | None:
    first, *rest = parts(item, "product")
    is_name = core(first).kind == "name" and all(is_group(each, "()") for each in rest)
    return scripts(first)[0] if is_name else None


def _natures(name: str, passage: Passage, sentence: str) -> Iterator[GlossKind]:
    before, after = passage.before[-80:], passage.after if is_subject(passage) else ""
    if natures.FIXED.fits(before, after):
        yield "usual"
        return
    if natures.VARYING.fits(before, after):
        yield "varying"
    if natures.RANDOM.fits(before, passage.after if natures.ENTRIES_OF.search(before) else after):
        yield "random"
    if natures.NO_NUMBER.fits(before, after) or is_capital(name) and natures.SETS.search(sentence):
        yield "no_number"
    if is_capital(name) and natures.MATRICES.search(sentence):
        yield "matrix"


def _origin(name: str, passage: Passage, later: list[Math]) -> Iterator[Gloss]:
    """What the name is worked out from, as in "§ is the length of §"."""
    after = passage.after if is_subject(passage) else ""
    said = natures.DERIVED.match(after) or natures.PRODUCED.match(after)
    if not said and natures.STATISTIC.fits(passage.before[-80:], after):
        yield Gloss("computed", name, _DATA - {name})
    if not said or not later or later[0].display:
        return
    quantity = said.groupdict().get("quantity")
    if quantity in ("mean", "average") and "_" not in later[0].text:
        return  # The mean of a distribution does not move with its variable.
    trees = [tree for chain in split(later[0].text) for tree in chain.trees]
    sources = letters(*trees) - letters(*(scripts(node)[1] for tree in trees for node in tree.walk()))
    yield Gloss("derived" if quantity else "computed", name, frozenset(sources - {name}))


def _on_operations(math: Math, passage: Passage) -> Iterator[Gloss]:
    if "\\log" in math.text and natures.OTHER_BASE.search(passage.earlier + passage.after):
        yield Gloss("log_base")
    if re.search(r"\*|\\ast|\\times", math.text) and natures.OTHER_PRODUCT.search(passage.nearby):
        yield Gloss("product")
    if "\\langle" in math.text and natures.OTHER_INNER_PRODUCT.search(passage.earlier):
        yield Gloss("inner_product")
    if natures.INTEGER_DIVISION.search(passage.earlier[-200:] + passage.after):
        yield Gloss("division")
    if natures.SET_OPERATION.search(passage.earlier[-200:]):
        yield Gloss("sets")
    if natures.WITHDRAWN.search(passage.earlier):
        yield Gloss("withdrawn")
