"""Find the file that includes a LaTeX fragment, since the fragment uses its macros."""

import re
from collections.abc import Iterator
from functools import lru_cache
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
    project = Project(root, Document(Section("document", "", Place(Source(path, ""), 0, 0))))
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
    own = path.resolve()
    for folder in own.parents:
        if project.holds(folder):
            yield from (other for other in sorted(folder.glob("*.tex")) if other != own)


def _load(path: Path, project: Project) -> Source | None:
    return (
        _load_version(path, (stat := path.stat()).st_mtime_ns, stat.st_size)
        if project.holds(path) and path.is_file()
        else None
    )


@lru_cache(maxsize=512)
def _load_version(path: Path, modified: int, size: int) -> Source | None:
    """Every fragment in a folder looks through the same neighbours."""
    try:
        return load_source(path)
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
