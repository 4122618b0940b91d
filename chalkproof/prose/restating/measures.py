"""Whether the `H`, `I` and `D` of a step have their meanings in information theory."""

from chalkproof.formulas.syntax import Node, core, names, parts, scripts
from chalkproof.prose.cues import notation
from chalkproof.prose.knowledge import Knowledge
from chalkproof.prose.passages import Passage
from chalkproof.prose.restating.information import ENTROPIES, LOGARITHMS


def has_usual_measures(passage: Passage, knowledge: Knowledge, *sides: Node) -> bool:
    """Optimisers often call a sum with no minus sign the entropy."""
    words = passage.earlier + passage.later
    if not notation.ENTROPY.search(passage.earlier + passage.after) or notation.NEGATED_ENTROPY.search(words):
        return False
    definitions = (old.tree.children for old in knowledge.items if old.kind == "definition")
    is_negated = any(
        core(parts(head, "product")[0]).text in ENTROPIES and _has_no_minus(body)
        for head, body, *_ in definitions
    )
    return not is_negated and not _has_other_unit(passage.earlier + passage.after, *sides)


def _has_no_minus(body: Node) -> bool:
    has_sign = any(node.text in ("-", "/") or node.kind == "frac" for node in body.walk())
    return not has_sign and any(name in LOGARITHMS for name in names(body))


def _has_other_unit(words: str, *sides: Node) -> bool:
    written = {(base.text, below.text) for side in sides for base, below, _ in map(scripts, side.walk())}
    in_bits, in_nats = notation.BITS.search(words), notation.NATS.search(words)
    return not (in_bits and in_nats) and bool(
        in_bits and ("\\ln", "") in written or in_nats and ("\\log", "2") in written
    )
