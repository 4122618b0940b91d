"""Import a student's files a statement at a time, and describe their errors by their own lines alone."""

import __future__

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from chalkproof.grading.sandbox.policy import LIBRARIES, Policy
from chalkproof.grading.sandbox.sources import Cell, Unparsed, read_cells, statements

MOST_FRAMES = 4
MOST_CHARACTERS = 600
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True, slots=True)
class Failure:
    """`library` is a module whose absence caused it."""

    message: str
    library: str = ""


class Loader:
    """Also the finder and loader of the student's helper modules.

    Each statement is announced before it runs, so that the judge can start again without one that hangs or
    crashes: `skipped` holds the reason for each such place. In a `hurry`, only definitions run.
    """

    def __init__(
        self,
        root: Path,
        policy: Policy,
        skipped: dict[str, str],
        hurry: bool,
        announce: Callable[[dict[str, Any]], None],
    ) -> None:
        self.root, self.policy, self.announce = root, policy, announce
        self.skipped, self.hurry = skipped, hurry
        self.files = sorted(path for path in root.rglob("*") if path.suffix.lower() in (".py", ".ipynb"))
        self.folders = list(dict.fromkeys(str(path.parent) for path in self.files))
        self.notes: list[str] = []
        self.undefined: dict[str, Failure] = {}
        self.labels: set[str] = set()
        sys.meta_path.insert(0, self)

    def cells(self, path: Path) -> list[Cell]:
        label = str(path.relative_to(self.root))
        try:
            return read_cells(path, label)
        except (OSError, ValueError) as error:
            self.notes.append(f"{label} could not be read: {error}")
            return []

    def run(self, cells: list[Cell], module: ModuleType) -> Iterator[ast.stmt]:
        """Yield each statement once it has run, or has failed to."""
        for cell in cells:
            self.labels.add(cell.label)
            linecache.cache[cell.label] = (len(cell.text), None, cell.text.splitlines(True), cell.label)
            for statement in statements(cell):
                place = f"{cell.label}, line {statement.lineno}"
                if failure := self._execute(statement, place, cell.label, module):
                    self.notes.append(f"{place} was left out: {failure.message.splitlines()[-1]}")
                    cause = Failure(f"{place} did not run:\n{failure.message}", failure.library)
                    self.undefined |= dict.fromkeys(_bound_names(statement), cause)
                if isinstance(statement, ast.stmt):
                    yield statement

    def _execute(
        self, node: ast.stmt | Unparsed, place: str, label: str, module: ModuleType
    ) -> Failure | None:
        if isinstance(node, Unparsed):
            line = linecache.getline(label, node.lineno).strip()[:MOST_CHARACTERS]
            return Failure(
                f"    {line}\n{type(node.error).__name__}: {getattr(node.error, 'msg', 'too deep')}"
            )
        if place in self.skipped:
            return Failure(self.skipped[place])
        if self.hurry and not isinstance(node, DEFINITIONS) and not _is_constant(node):
            return None
        self.announce({"at": place, "imports": isinstance(node, IMPORTS)})
        try:
            # With annotations left unevaluated, one that names a missing library costs nothing.
            exec(
                compile(ast.Module([node], []), label, "exec", __future__.annotations.compiler_flag),
                vars(module),
            )
        except BaseException as error:
            return self.failure(error)
        return None

    def failure(self, error: BaseException) -> Failure:
        if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
            return Failure(f"it needs `{error.name}`, which the grader does not have", error.name)
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self.labels
        ]
        lines = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in frames[-MOST_FRAMES:]]
        lines.append(f"{type(error).__name__}: {self._reason(error)}".removesuffix(": "))
        message = "\n".join(line[:MOST_CHARACTERS] for line in dict.fromkeys(lines))
        if isinstance(error, NameError) and (cause := self.undefined.get(error.name or "")):
            return Failure(f"{message}, because {cause.message}", cause.library)
        if isinstance(error, NameError) and (cause := self.undefined.get("*")):
            return Failure(f"{message}, perhaps because {cause.message}", cause.library)
        return Failure(message)

    def _reason(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return f"it needs more than the limit of {self.policy.megabytes} MB"
        if isinstance(error, EOFError):
            return "nobody is there to answer input()"
        return str(error).replace(f"{self.root}/", "")

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        own = path is None or all(Path(folder).is_relative_to(self.root) for folder in path)
        if not own or name in LIBRARIES:
            return None
        spec = PathFinder.find_spec(name, path or [*self.folders, str(self.root)])
        if spec is None and name in self.policy.hidden:
            raise ImportError(f"a submission may not import `{name}`")
        if spec and spec.origin and spec.origin.endswith(".py"):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for _ in self.run(self.cells(Path(module.__file__ or "")), module):
            pass


def _is_constant(statement: ast.stmt) -> bool:
    assigns = isinstance(statement, ast.Assign | ast.AnnAssign)
    return assigns and not any(isinstance(node, ast.Call | ast.comprehension) for node in ast.walk(statement))


def _bound_names(statement: ast.stmt | Unparsed) -> list[str]:
    if isinstance(statement, Unparsed):
        return re.findall(r"^def\s+(\w+)", statement.text, re.MULTILINE)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    nodes = list(ast.walk(statement))
    imported = [node.asname or node.name.partition(".")[0] for node in nodes if isinstance(node, ast.alias)]
    return imported + [
        node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
    ]
