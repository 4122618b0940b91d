"""What is found of a step that no `Claim` vouches for."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from chalkproof.checking.repair.edit import Found
from chalkproof.notes.model import Step
from chalkproof.prose.misprints.model import Misprint
from derive.outcome import Outcome

FindRepair = Callable[[Step, Collection[str]], Found | None]


@dataclass(frozen=True, slots=True)
class Judgement:
    """A step is suspect if there is `evidence`, and only then is its outcome `refuted`.

    `step` is the step as it was finally read, `assumed` what was inferred for that, and `hint` the sentence
    that would settle an unchecked one.
    """

    outcome: Outcome
    step: Step
    evidence: str = ""
    repair: Found | None = None
    assumed: tuple[str, ...] = ()
    hint: str = ""
    misprint: Misprint | None = None
