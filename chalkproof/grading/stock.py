"""The inputs of a class: drawn once, tried on the reference, and stored."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from chalkproof.cache import Cache, key_of
from chalkproof.course.python import course_code
from chalkproof.errors import UserError
from chalkproof.grading.catalogue import Catalogue
from chalkproof.grading.inprocess import run_properties
from chalkproof.grading.inputs import Case, cases_from_json, cases_to_json, draw_cases, shared_cases

VERSION = 1


@dataclass
class Stock:
    """An exercise is drawn when a submission first mentions it. Its inputs are then JSON text."""

    catalogue: Catalogue
    seed: int
    cache: Cache
    drawn: dict[str, str] = field(default_factory=dict)

    def inputs(self, name: str) -> str:
        if name not in self.drawn:
            key = key_of("inputs", self.catalogue.fingerprint, name, self.seed)
            self.drawn[name] = self.cache.get(key) or self._checked(name, None)
            self.cache.put(key, self.drawn[name])
        return self.drawn[name]

    def keep_in(self, path: Path, names: list[str]) -> None:
        """Use the inputs in a file, and add to it any that it lacks."""
        if path.exists():
            self._read(path)
        if any(name not in self.drawn for name in names):
            for name in names:
                self.inputs(name)
            exercises = {name: json.loads(text) for name, text in self.drawn.items()}
            draft = path.with_name(f"{path.name}.draft")
            draft.write_text(
                json.dumps({"version": VERSION, "seed": self.seed, "exercises": exercises}) + "\n"
            )
            draft.replace(path)

    def _read(self, path: Path) -> None:
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] != VERSION:
                raise UserError(f"has format version {stored['version']}, but we read {VERSION}", path)
            self.seed = int(stored["seed"])
            cases = {name: cases_from_json(json.dumps(found)) for name, found in stored["exercises"].items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UserError("is not a file of inputs that `grade --inputs` wrote", path) from None
        self.drawn |= {
            name: self._checked(name, cases[name]) for name in cases if name in self.catalogue.files
        }

    def _checked(self, name: str, cases: list[Case] | None) -> str:
        """A mistake in the course must stop the run, or students would lose points for it."""
        exercise, file = self.catalogue.exercises[name], self.catalogue.files[name]
        with course_code(self.catalogue.root, file):
            text = cases_to_json(cases or draw_cases(exercise, self.seed))
            runs = run_properties(exercise, exercise.solution(), cases=shared_cases(exercise, text))
        for rule, run in zip(exercise.properties, runs, strict=True):
            if not run.passed:
                problem = f"the reference of {name} breaks `{run.name}`: {run.message}\n{run.counterexample}"
                raise UserError(problem, file, rule.function.__code__.co_firstlineno)
        return text
