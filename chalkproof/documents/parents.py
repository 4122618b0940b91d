"""Find the file that includes a LaTeX fragment, since the fragment uses its macros."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from chalkproof.documents.model import Document, Place, Section, Source
from chalkproof.documents.project import Project, load_source
from chalkproof.errors import UserError

MAX_GENERATIONS = 4
_NAMED = re.compile(
    r"%\s*!\s*TEX\s+root\s*=\s*(\S[^\n]*)|\\documentclass\[([^\]\n]+)\]\{subfiles\}", re.IGNORECASE
)
_CLASS = re.compile(r"^[^%\n]*\\documentclass", re.MULTILINE)
_INCLUDE = re.compile(r"\\(?:input|include|subfile|(?:sub)?import\{([^}\n]*)\})\s*\{([^}\n]+)\}")


def ancestors(source: Source, project: Project) -> list[tuple[Source, int]]:
    """The files through which this one is included, outermost first, each with the offset of the include."""
    found: list[tuple[Source, int]] = []
    while len(found) < MAX_GENERATIONS and (parent := _parent(source, project)):
        found.insert(0, parent)
        source = parent[0]
    return found


def parent_paths(path: Path, root: Path) -> list[Path]:
    """The `ancestors` of a file, without reading it as a document."""
    project = _project_of(path, root)
    source = _load(path, project) if path.suffix.lower() == ".tex" else None
    return [parent.path for parent, _ in ancestors(source, project)] if source else []


def _parent(child: Source, project: Project) -> tuple[Source, int] | None:
    if named := _NAMED.search(child.text[:2000]):
        name = (named[1] or named[2]).strip().removesuffix(".tex")
        parent = _load(child.path.parent / f"{name}.tex", project)
        if parent and parent.path.resolve() != child.path.resolve():
            return parent, _include_offset(parent, child, project) or len(parent.text)
    if _CLASS.search(child.text):
        return None
    for path in _neighbours(child.path, project):
        if (parent := _load(path, project)) and (
            offset := _include_offset(parent, child, project)
        ) is not None:
            return parent, offset
    return None


def _neighbours(path: Path, project: Project) -> Iterator[Path]:
    """The files in this folder and those above that include a file of this name."""
    own = path.resolve()
    for folder in filter(project.holds, own.parents):
        yield from (other for other in _includers(folder, project.root).get(own.stem, ()) if other != own)


@cache
def _includers(folder: Path, root: Path) -> dict[str, list[Path]]:
    """Each file of a folder is read once, and not once for each fragment beside it."""
    found: dict[str, list[Path]] = {}
    project = _project_of(folder, root)
    for path in sorted(folder.glob("*.tex")):
        source = _load(path, project)
        for include in _INCLUDE.finditer(source.text if source else ""):
            found.setdefault(Path(include[2].strip()).name.removesuffix(".tex"), []).append(path)
    return found


def forget_parents() -> None:
    """Call this when files may have changed since a document was last read."""
    _includers.cache_clear()


def _project_of(path: Path, root: Path) -> Project:
    return Project(root, Document(Section("document", "", Place(Source(path, ""), 0, 0))))


def _load(path: Path, project: Project) -> Source | None:
    try:
        return load_source(path) if project.holds(path) and path.is_file() else None
    except UserError:  # it gets its own message when it is checked
        return None


def _include_offset(parent: Source, child: Source, project: Project) -> int | None:
    if child.path.stem not in parent.text:
        return None
    for include in _INCLUDE.finditer(parent.text):
        name = Path(include[1] or "", include[2].strip().removesuffix(".tex") + ".tex")
        if any(
            (folder / name).resolve() == child.path.resolve() for folder in (parent.path.parent, project.root)
        ):
            return include.start()
    return None
