"""What grading found. Every output renders these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from chalkproof.publishing import RESERVED_PAGES, page_name

Status = Literal["passed", "failed", "error", "timeout", "missing"]


@dataclass(frozen=True, slots=True)
class ExerciseResult:
    """`credit` is the share of the points earned, and `broken` holds (property, claim) for each that failed.

    `library` names a module that the code needs and the grader lacks, which leaves the grade open.
    """

    name: str
    status: Status
    credit: float = 0
    message: str = ""
    claim: str = ""
    statement: str = ""
    counterexample: str = ""
    returned: str = ""
    reproduce: str = ""
    misconception: str = ""
    broken: tuple[tuple[str, str], ...] = ()
    library: str = ""


@dataclass(frozen=True, slots=True)
class Student:
    """`system` is "canvas" or "moodle" if the submission came in such a download, and `id` is theirs."""

    name: str
    id: str = ""
    system: str = ""
    late: bool = False


@dataclass(frozen=True, slots=True)
class Graded:
    """One submission's results, with remarks on its files, such as a cell that was left out."""

    exercises: tuple[ExerciseResult, ...]
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return {result.status for result in self.exercises} - {"missing"} == {"passed"}

    @property
    def libraries(self) -> list[str]:
        return sorted({result.library for result in self.exercises if result.library})


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    student: Student
    graded: Graded


@dataclass(frozen=True, slots=True)
class Gradebook:
    """A graded class. `page` is the address or path of a claim's page, with `{}` for its id."""

    points: dict[str, float]
    seed: int
    page: str
    entries: Sequence[Entry] = ()

    @property
    def possible(self) -> float:
        return round(sum(self.points.values()), 2)

    def score(self, result: ExerciseResult) -> float:
        return round(float(result.credit) * self.points[result.name], 2)

    def total(self, graded: Graded) -> float | None:
        """None while a missing library keeps part of the work from being graded."""
        return None if graded.libraries else round(sum(map(self.score, graded.exercises)), 2)

    def page_of(self, claim: str) -> str:
        return self.page.replace("{}", page_name(claim, set(RESERVED_PAGES)))
