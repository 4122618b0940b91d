"""What a check finds, as plain data that the terminal, JSON and the pages all render. Formulas are LaTeX."""

from dataclasses import dataclass
from typing import Literal

from derive.outcome import Counterexample, Line

Verdict = Literal["refuted", "suspect", "unchecked", "tested", "conditional", "proved"]
VERDICTS: tuple[Verdict, ...] = ("proved", "conditional", "tested", "unchecked", "suspect", "refuted")
Role = Literal["claim", "erratum", "prose"]
Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Place:
    """Characters on one line of the author's file, which is `source`. Lines and columns count from 1.

    So does the `cell` of a notebook, which is 0 in any other file.
    """

    path: str
    line: int
    column: int = 1
    width: int = 1
    source: str = ""
    cell: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Change:
    """Replace `old`, which begins at `place` and may span lines, with `new`."""

    place: Place
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Repair:
    """A small edit, or one more hypothesis, with which the step was proved.

    `formula` is the repaired side in the author's own macros, or the `Assume` sentence. `changes` is empty if
    the edit falls inside a macro's definition.
    """

    description: str
    formula: str
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, slots=True)
class StepResult:
    """The verdict on one step. `place` is its relation sign, and `index` its position among the file's steps.

    `written` is the step with its macros expanded, and `reading` the term that was checked. `assumed` lists
    the types and facts that were inferred, and `evidence` why a step is suspect. `same_slip_as` is the place
    of the step whose finding also explains this one. A `silenced` step never fails the run. A `lost` one met
    a limit or a crash, so another run may do better, and nothing that holds it should be cached. A misprint
    `rests_on` the steps with these indices, and is withdrawn if one of them is suspect.
    """

    place: Place
    index: int
    role: Role
    verdict: Verdict
    reason: str
    written: str = ""
    reading: str = ""
    section: str = ""
    proof: tuple[Line, ...] = ()
    used: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    cases: int = 0
    counterexample: Counterexample | None = None
    repair: Repair | None = None
    culprit: Place | None = None
    assumed: tuple[str, ...] = ()
    evidence: str = ""
    hint: str = ""
    is_misprint: bool = False
    rests_on: tuple[int, ...] = ()
    same_slip_as: Place | None = None
    severity: Severity = "note"
    silenced: Literal["", "comment", "baseline"] = ""
    lost: bool = False

    @property
    def fails(self) -> bool:
        return self.severity == "error" and not self.silenced

    @property
    def is_finding(self) -> bool:
        """Is it shown without `-v`?"""
        return self.severity != "note" and not self.silenced and self.same_slip_as is None


@dataclass(frozen=True, slots=True)
class Notice:
    """A message that is not a verdict: a Claim that does not bind, a missing include, an unusable file."""

    place: Place
    message: str
    severity: Severity = "warning"
    unusable: bool = False


@dataclass(frozen=True, slots=True)
class FileResult:
    """The steps of one file and of those it includes. `sources` lists every file that was read for it."""

    path: str
    steps: tuple[StepResult, ...] = ()
    notices: tuple[Notice, ...] = ()
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Run:
    files: tuple[FileResult, ...] = ()

    @property
    def steps(self) -> list[StepResult]:
        return [step for file in self.files for step in file.steps]

    @property
    def notices(self) -> list[Notice]:
        return [notice for file in self.files for notice in file.notices]

    @property
    def exit_status(self) -> int:
        if any(notice.unusable for notice in self.notices):
            return 2
        failed = any(step.fails for step in self.steps)
        return int(failed or any(notice.severity == "error" for notice in self.notices))
