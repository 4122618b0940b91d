"""One run of `grade`: from paths, options and settings to a gradebook."""

import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from chalkproof.cache import open_cache
from chalkproof.course.files import course_root
from chalkproof.errors import UserError
from chalkproof.grading.catalogue import Catalogue, load_catalogue
from chalkproof.grading.class_inputs import ClassInputs
from chalkproof.grading.exercise import Exercise
from chalkproof.grading.outputs.feedback import page_pattern
from chalkproof.grading.results import Entry, Gradebook
from chalkproof.grading.sandbox.policy import LIBRARIES, OWN_PACKAGES, Policy
from chalkproof.grading.scheduling import cluster_workers, grade_class, local_workers
from chalkproof.grading.spool import Spool
from chalkproof.grading.submissions import Submission
from chalkproof.grading.worker import Assignment
from chalkproof.settings import Settings, load_settings
from chalkproof.terminal import Progress
from chalkproof.workers import cores


@dataclass(frozen=True, slots=True)
class Options:
    """As on the command line. What is unset comes from the settings."""

    course: Path | None = None
    exercises: tuple[str, ...] = ()
    seed: int = 0
    inputs: Path | None = None
    seconds: float | None = None
    megabytes: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    trust: bool = False
    no_cache: bool = False


class Grading:
    """Making one checks the call, before any work is done. Student code can read no `private` path."""

    def __init__(self, submissions: list[Submission], options: Options, private: list[Path]) -> None:
        self.options = options
        self.submissions = submissions
        self.catalogue = catalogue = load_catalogue(course_root(options.course))
        # Never the settings beside a submission, which a student could have written.
        self.settings = catalogue.settings if options.course else load_settings(Path.cwd())
        self.points = _points(catalogue, self.settings, options.exercises)
        references = {_home(catalogue.exercises[name]) for name in self.points} - LIBRARIES
        policy = Policy(
            confined=not options.trust,
            seconds=options.seconds or self.settings.exercise_seconds,
            megabytes=options.megabytes or int(self.settings.megabytes),
            hidden=tuple(sorted({*OWN_PACKAGES, *references})),
            private=tuple(path.resolve() for path in [catalogue.root, *private]),
        )
        course = catalogue.root if options.course else None
        self.assignment = Assignment(course, catalogue.fingerprint, tuple(self.points), policy)

    def grade(self, progress: Progress) -> Gradebook:
        options = self.options
        cache = open_cache("grade", enabled=not options.no_cache)
        inputs = ClassInputs(self.catalogue, options.seed, cache)
        if options.inputs:
            inputs.keep_in(options.inputs, list(self.points))
        count = min(options.jobs or cores(), len(self.submissions))
        entries: Spool[Entry] = Spool(len(self.submissions))
        with cluster_workers(options.scheduler) if options.scheduler else local_workers(count) as workers:
            results = grade_class(self.submissions, self.assignment, inputs, cache, workers)
            for done, (position, graded) in enumerate(results, 1):
                submission = self.submissions[position]
                entries[position] = Entry(submission.path, submission.student, graded)
                progress("Grading", done, len(entries))
        return Gradebook(
            self.points, inputs.seed, page_pattern(self.catalogue.root, self.settings.site), entries
        )


def _points(catalogue: Catalogue, settings: Settings, choices: tuple[str, ...]) -> dict[str, float]:
    """The chosen exercises, each with its points from the command line, the settings or the course."""
    chosen = [part.strip().partition("=") for choice in choices for part in choice.split(",")]
    points = dict(settings.points) | {name: _amount(name, text) for name, sign, text in chosen if sign}
    catalogue.choose(list(points))
    exercises = catalogue.choose([name for name, _, _ in chosen] or list(settings.exercises))
    return {exercise.name: points.get(exercise.name, exercise.points) for exercise in exercises}


def _amount(name: str, text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise UserError(f"the points of {name} must be a number that is not negative, not {text!r}")


def _home(exercise: Exercise) -> str:
    """The package that holds the reference."""
    reference = exercise.reference
    module = reference if isinstance(reference, str) else getattr(reference, "__module__", None) or "numpy"
    return module.partition(":")[0].partition(".")[0]
