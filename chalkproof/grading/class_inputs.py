"""The inputs of a class: drawn once, tried on the reference, and stored."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chalkproof.cache import Cache, key_of
from chalkproof.checking.places import shown
from chalkproof.course.user_code import course_code, origin
from chalkproof.errors import UserError
from chalkproof.grading.catalogue import Catalogue
from chalkproof.grading.inprocess import run_properties
from chalkproof.grading.inputs import Case, cases_from_json, cases_to_json, draw_cases, shared_cases
from chalkproof.stored import INPUTS


@dataclass
class ClassInputs:
    """An exercise is drawn when a submission first mentions it. Its inputs are then JSON text."""

    catalogue: Catalogue
    seed: int
    cache: Cache
    drawn: dict[str, str] = field(default_factory=dict)

    def of(self, name: str) -> str:
        if name not in self.drawn:
            key = key_of("inputs", self.catalogue.fingerprint, name, self.seed)
            self.drawn[name] = self.cache.remembered(lambda: key, lambda: self._checked(name, None))
        return self.drawn[name]

    def keep_in(self, path: Path, names: list[str]) -> None:
        """Use the inputs in a file, and add to it any that it lacks."""
        stored: dict[str, list[Case]] = {}
        if path.exists():
            self.seed, stored = INPUTS.read(path, _seed_and_cases)
        self.drawn |= {name: self._checked(name, stored[name]) for name in names if name in stored}
        if any(name not in stored for name in names):
            texts = {name: cases_to_json(cases) for name, cases in stored.items()}
            texts |= {name: self.of(name) for name in names}
            INPUTS.write(path, seed=self.seed, exercises={name: json.loads(texts[name]) for name in texts})

    def _checked(self, name: str, cases: list[Case] | None) -> str:
        """A mistake in the course must stop the run, or students would lose points for it."""
        exercise, file = self.catalogue.exercises[name], self.catalogue.files[name]
        with course_code(self.catalogue.root, file):
            text = cases_to_json(cases or draw_cases(exercise, self.seed))
            runs = list(run_properties(exercise, exercise.solution(), shared_cases(exercise, text)))
        for rule, run in zip(exercise.properties, runs, strict=True):
            if run.message:
                problem = f"the reference of {name} breaks `{rule.name}`: {run.message}\n{run.counterexample}"
                path, line = origin(rule.function)
                raise UserError(problem, shown(path), line)
        return text


def _seed_and_cases(stored: dict[str, Any]) -> tuple[int, dict[str, list[Case]]]:
    cases = {name: cases_from_json(json.dumps(found)) for name, found in stored["exercises"].items()}
    return int(stored["seed"]), cases
