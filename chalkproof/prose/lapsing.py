"""Whether what the text said of a special case still holds at a later step."""

import re
from functools import lru_cache
from typing import Literal

from chalkproof.prose.cues import cases, framing
from chalkproof.prose.forms import is_bare
from chalkproof.prose.knowledge import Known
from chalkproof.prose.passages import BREAK, DISPLAY, REACH, Passage

# What is `doubtful` proves nothing, but a step that holds under it is not flagged.
Standing = Literal["holds", "doubtful", "ended"]
_OF_A_KIND = frozenset(
    ("matrix", "vector", "constant", "random", "covariance", "normaliser", "dependent", "integer")
)


@lru_cache(maxsize=1024)  # Each selection of facts for a step asks again.
def standing(old: Known, passage: Passage) -> Standing:
    if old.is_reason:
        return "doubtful"
    if old.is_example and cases.SETTING.search(old.passage.before):
        since = _since_its_sentence(old.passage, passage)
        return "ended" if cases.LEAVING.search(since) else "doubtful" if since else "holds"
    if _is_left_for_another_model(old, passage):
        return "doubtful"
    if old.kind == "result" and cases.CONDITIONAL_RESULT.match(old.passage.before):
        return "doubtful" if cases.NEXT_CASE.search(_since_its_sentence(old.passage, passage)) else "holds"
    if (
        old.kind not in ("premise", "bound", "word", "definition")
        or old.math.display
        or old.word in _OF_A_KIND
    ):
        return "holds"
    if old.word in ("independent", "uncorrelated") and cases.DEPENDENCE.search(
        _between(old.passage, passage)
    ):
        return "doubtful"
    if old.word and old.passage.region != passage.region and cases.UNRESTRICTING.search(passage.earlier):
        return "doubtful"
    since = _since_its_sentence(old.passage, passage)
    if not since:
        return "holds"
    if old.kind == "definition" and not is_bare(old.tree.children[1]):
        is_case = _opening(old) and not old.passage.before.strip().endswith("for")
        return "doubtful" if is_case and cases.LEAVING.search(since) else "holds"
    is_equation = old.kind in ("premise", "definition") and old.tree.text == "eq"
    if not is_passing(old):
        is_assumed = framing.ASSUMING.search(old.passage.before) or "let " in old.passage.before
        is_assumed = is_assumed or old.kind == "definition"
        return "doubtful" if is_equation and not is_assumed and cases.GENERALISING.search(since) else "holds"
    is_here = old.passage.region == passage.region
    if is_here and cases.LEAVING.search(since):
        return "ended"
    if cases.MAY_BE_LEAVING.search(since) or is_equation and not _is_pursued(old.passage, since):
        return "doubtful"
    return "holds"


def _is_left_for_another_model(old: Known, passage: Passage) -> bool:
    if old.kind == "type":
        has_signs = any(node.kind == "signed" for node in old.tree.walk())
        return (
            has_signs
            and old.passage.region != passage.region
            and bool(cases.ZERO_OR_ONE.search(passage.earlier))
        )
    is_of_a_model = cases.OF_A_MODEL.search(old.passage.before)
    return bool(is_of_a_model and cases.OTHER_MODEL.search(_since_its_sentence(old.passage, passage)))


def is_passing(old: Known) -> bool:
    """Is it the condition of a sentence that says what follows from it, or a value that is only named?"""
    before, after = old.passage.before, old.passage.after
    if old.is_example and (cases.USUAL_VALUE.search(before) or cases.NAMES_A_CASE.match(after)):
        return True
    opening = _opening(old)
    if opening is None:
        return False
    return DISPLAY in after or any(len(words.split()) > 1 for words in (before[: opening.start()], after))


def _opening(old: Known) -> re.Match[str] | None:
    """The "if" or "for" of its sentence, unless that makes an assumption."""
    before = old.passage.before
    return None if framing.ASSUMING.search(before) else cases.OPENING.search(before)


def _is_pursued(own: Passage, since: str) -> bool:
    return DISPLAY in own.after or bool(cases.STAYING.search(since))


def _since_its_sentence(own: Passage, passage: Passage) -> str:
    return _between(own, passage)[own.reach - 1 :]


def _between(own: Passage, passage: Passage) -> str:
    """The words from one formula to a later one, or the two ends of them."""
    distance = passage.offset - own.offset
    if own.region == passage.region and distance <= REACH:
        return own.later[: max(distance - 1, 0)]
    return f"{own.later}{BREAK}{passage.earlier}"
