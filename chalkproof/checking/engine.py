"""The slow questions about a step, each asked once and then answered from the cache."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

from chalkproof.cache import key_of
from chalkproof.checking.plan import Mode
from chalkproof.checking.repair.edit import Found
from chalkproof.checking.repair.search import find_repair
from chalkproof.checking.repair.targets import defining_formula
from chalkproof.checking.repair.vocabulary import reached
from chalkproof.notes.model import Step
from derive.decide import decide
from derive.outcome import Outcome
from derive.problem import Problem
from derive.structure import structure


@dataclass(frozen=True, slots=True)
class Engine:
    """Keys are made of terms and not of places, so an edit elsewhere in a file leaves an entry valid."""

    mode: Mode
    _decided: dict[Hashable, Outcome] = field(default_factory=dict)

    def decide(self, problem: Problem, patient: bool = True) -> Outcome:
        cache, proofs = self.mode
        return cache.remembered(
            lambda: key_of("decide", structure(problem), proofs, patient),
            lambda: decide(problem, patient).as_data(proofs),
        )

    def decide_prose(self, problem: Problem) -> Outcome:
        """Several readings of one step often come to the same problem, also when the cache is off."""
        if (key := structure(problem)) not in self._decided:
            self._decided[key] = self.decide(problem, patient=False)
        return self._decided[key]

    def find_repair(self, step: Step, kinds: Collection[str] | None = None) -> Found | None:
        return self.mode.cache.remembered(lambda: _repair_key(step, kinds), lambda: find_repair(step, kinds))


def _repair_key(step: Step, kinds: Collection[str] | None) -> str:
    """An edit may bring in any name of the scope, and change any definition that the step uses."""
    scope, context = step.reading.scope, step.context
    meanings = [(key, entry.meaning, entry.source) for key, entry in scope.entries.items()]
    formulas = [defining_formula(step, key) for key in reached(step.reading.uses, scope)]
    inputs = structure(
        ("repair", step.role, kinds and sorted(kinds), step.math.text, step.chain_number, step.position),
        (step.chain, step.problems, step.induction, meanings, list(scope.indices.items())),
        [[hypothesis.fact for hypothesis in facts] for facts in (context.hypotheses, context.consequences)],
        [formula and formula.text for formula in formulas],
        (step.earlier_formulas, step.premises),
    )
    return key_of(inputs)
