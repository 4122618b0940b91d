"""The pytest plugin: `pytest COURSE` runs each cross-check, exact computation and exercise as a test."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

IMPORTS_US = re.compile(rb"\b(from|import) +chalkproof\b")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    """Take the place of pytest's own collector, which would import the file outside its course."""
    collectors = yield
    root = _course_of(file_path)
    return collectors if root is None else [CourseFile.from_parent(parent, path=file_path, root=root)]


def _course_of(path: Path) -> Path | None:
    """The nearest folder with settings, or else the file's own, if it is beside notes and uses chalkproof."""
    if path.suffix != ".py" or not IMPORTS_US.search(path.read_bytes()):
        return None
    from chalkproof.checking.discovery import is_notes
    from chalkproof.course.files import is_readme, may_hold_evidence
    from chalkproof.settings import OWN_FILE

    marks = (
        file.name == OWN_FILE or is_notes(file) and not is_readme(file) for file in path.parent.iterdir()
    )
    if not (may_hold_evidence(path) and any(marks)):
        return None
    path = path.resolve()
    return next((folder for folder in path.parents if (folder / OWN_FILE).exists()), path.parent)


class CourseFile(pytest.File):
    def __init__(self, *, root: Path, **options: Any) -> None:
        super().__init__(**options)
        self.root = root

    def collect(self) -> Iterator[pytest.Item]:
        from chalkproof.course.loading import attached_in
        from chalkproof.errors import UserError

        try:
            attached = attached_in([self.path.resolve()], self.root)
        except UserError as error:
            raise self.CollectError(str(error)) from None
        for item in attached:
            yield EvidenceTest.from_parent(self, name=item.name, evidence=item, root=self.root)


class EvidenceTest(pytest.Item):
    def __init__(self, *, evidence: Any, root: Path, **options: Any) -> None:
        super().__init__(**options)
        self.evidence, self.root = evidence, root

    def runtest(self) -> None:
        from chalkproof.course.loading import load_course
        from chalkproof.course.running import run
        from chalkproof.errors import UserError

        try:
            results = run(self.evidence, load_course(self.root), seed=0)
            complaints = [f"{result.claim}: {result.complaint}" for result in results if result.complaint]
        except UserError as error:
            complaints = [str(error)]
        if complaints:
            pytest.fail("\n".join(complaints), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
