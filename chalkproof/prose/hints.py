"""The one sentence that would settle an unchecked step."""

from chalkproof.formulas.differentiation import NotDependent
from chalkproof.formulas.errors import Clash
from chalkproof.prose.forms import differentiated_name
from chalkproof.prose.interpreting import Interpretation
from chalkproof.prose.names import letters, lonely
from chalkproof.prose.selection import sides
from derive.outcome import Outcome

NOT_RANDOM = "nothing says what is random in it"


def hint_for_reading(found: Interpretation, outcome: Outcome) -> str:
    error = found.step.reading.error
    if isinstance(error, NotDependent):
        return _definition(differentiated_name(sides(found.step)[0]) or "L")
    if isinstance(error, Clash) or len(found.step.reading.goals) > 1:
        return "give the types of its names, in a sentence such as `Let $x \\in \\mathbb{R}^d$`"
    if outcome.reason == NOT_RANDOM:
        return "say what is random, in a sentence such as `Let $X$ be a random variable`"
    return ""


def hint_for_failure(found: Interpretation) -> str:
    left, right = sides(found.step)
    defined = letters(*(old.tree.children[0] for old in found.selection.definitions))
    unexplained = [*filter(None, [differentiated_name(left)]), *sorted(lonely(left, right) - set("ijkd"))]
    if name := next((name for name in unexplained if name not in defined), None):
        return _definition(name)
    return "state what it rests on in an `Assume` sentence, or put `Claim:` before it if it always holds"


def _definition(name: str) -> str:
    return f"say what ${name}$ stands for, in a sentence such as `Define ${name} = ...$`"
