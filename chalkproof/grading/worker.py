"""Grade one submission. The same function runs here, in a pool, or on a cluster."""

import threading
from dataclasses import dataclass
from pathlib import Path

from chalkproof.course.files import course_root
from chalkproof.course.user_code import located
from chalkproof.errors import UserError
from chalkproof.grading.catalogue import load_catalogue
from chalkproof.grading.inputs import shared_cases
from chalkproof.grading.judge import judge
from chalkproof.grading.results import ExerciseResult, Graded
from chalkproof.grading.sandbox.policy import Policy
from chalkproof.grading.sandbox.process import Launcher, Stopped
from chalkproof.grading.sandbox.session import Session


@dataclass(frozen=True, slots=True)
class Assignment:
    """`course` is None for the built-in one, which a cluster may have installed elsewhere."""

    course: Path | None
    fingerprint: str
    names: tuple[str, ...]
    policy: Policy


@dataclass(frozen=True, slots=True)
class Job:
    """`inputs` covers the exercises that the files mention."""

    assignment: Assignment
    files: dict[str, bytes]
    inputs: dict[str, str]


class Grader:
    """What one worker keeps from a submission to the next."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._catalogue = load_catalogue(course_root(assignment.course))
        if self._catalogue.fingerprint != assignment.fingerprint:
            raise UserError("a worker has another version of the course; update it and restart the workers")
        self.launcher = Launcher(assignment.policy)

    def grade(self, job: Job) -> Graded:
        patience = {name: self._catalogue.exercises[name].patience for name in self.assignment.names}
        session = Session(self.launcher, job.files, patience)
        try:
            session.load()
            results = [self._result(name, job, session) for name in self.assignment.names]
        except Stopped as stop:
            results = [
                ExerciseResult(name, "error", message=f"the submission did not load: {stop}")
                if name in job.inputs
                else ExerciseResult(name, "missing")
                for name in self.assignment.names
            ]
        finally:
            session.restart()
        return Graded(tuple(results), session.notes)

    def _result(self, name: str, job: Job, session: Session) -> ExerciseResult:
        if name in session.absent or name not in job.inputs:
            return session.absent.get(name, ExerciseResult(name, "missing"))
        exercise = self._catalogue.exercises[name]
        try:
            return judge(exercise, shared_cases(exercise, job.inputs[name]), session)
        except (OSError, UserError):
            raise
        except Exception as error:
            raise located(error, self._catalogue.root, self._catalogue.files[name], None) from error


_thread = threading.local()


def grade_job(job: Job) -> Graded:
    grader = getattr(_thread, "grader", None)
    if grader is None or grader.assignment != job.assignment:
        release()
        grader = _thread.grader = Grader(job.assignment)
    return grader.grade(job)


def release() -> None:
    """End this thread's launcher. One whose worker dies ends by itself."""
    if grader := vars(_thread).pop("grader", None):
        grader.launcher.close()
