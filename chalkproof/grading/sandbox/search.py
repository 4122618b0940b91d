"""Find each exercise's function among a submission's files, or say why it is not there."""

import ast
import os
import re
import sys
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

from chalkproof.grading.sandbox.loader import Loader
from chalkproof.grading.sandbox.sources import Cell

Functions = dict[str, Callable[..., Any]]
OLD_COPY = re.compile(r"(?<![a-z])(?:old|backup|bak|copy|draft|untitled)(?![a-z])", re.IGNORECASE)


def find_functions(loader: Loader, names: list[str]) -> tuple[Functions, dict[str, Any]]:
    """The functions, and a report for the judge. Only a file that may define one is run."""
    cells = {path: loader.cells(path) for path in loader.files}
    texts = {path: "\n".join(cell.text for cell in found) for path, found in cells.items()}
    loaded: dict[Path, Functions] = {}
    functions, absent = {}, {}
    for name in names:
        candidates = _candidates(name, texts, loader.root)
        for path in candidates:
            if path not in loaded:
                loaded[path] = _load(loader, path, cells[path], names)
            if name in loaded[path]:
                functions[name] = loaded[path][name]
                if sum(_defines(name, texts[other]) for other in candidates) > 1:
                    loader.notes.append(
                        f"several files define {name}; {path.relative_to(loader.root)} was graded"
                    )
                break
        else:
            absent[name] = _absence(name, names, "\n".join(texts.values()), loader)
    return functions, {"absent": absent, "notes": list(dict.fromkeys(loader.notes))}


def _defines(name: str, text: str) -> bool:
    return bool(re.search(rf"^def\s+{name}\b", text, re.MULTILINE))


def _candidates(name: str, texts: dict[Path, str], root: Path) -> list[Path]:
    """Best first: a file with a `def` of it, no old copy, one named after it, the least deep."""
    binds = re.compile(rf"\b(?:def|as)\s+{name}\b|^[\w, \t]*\b{name}\b[\w, \t]*=", re.MULTILINE)
    paths = [path for path, text in texts.items() if name in text and binds.search(text)]

    def rank(path: Path) -> tuple[bool, int, bool, int]:
        signs_of_age = len(OLD_COPY.findall(str(path.relative_to(root))))
        return not _defines(name, texts[path]), signs_of_age, path.stem != name, len(path.parts)

    return sorted(paths, key=rank)


def _load(loader: Loader, path: Path, cells: list[Cell], names: list[str]) -> Functions:
    """The last function that the student gave each name, even if `margin = margin(...)` came after it."""
    module = ModuleType(f"submission_{loader.files.index(path)}")
    vars(module).update(__file__=str(path), __path__=[str(path.parent)], __package__=module.__name__)
    sys.modules[module.__name__] = module
    loader.folders.insert(0, str(path.parent))
    os.chdir(path.parent)
    functions: Functions = {}
    stubs = []
    for statement in loader.run(cells, module):
        if isinstance(statement, ast.FunctionDef) and _is_stub(statement):
            stubs.append(vars(module).get(statement.name))
        for name in names:
            value = vars(module).get(name)
            if callable(value) and value not in stubs and not _is_from_library(name, value, loader.root):
                functions[name] = value
    return functions


def _is_stub(definition: ast.FunctionDef) -> bool:
    """As the starter file has it."""
    body = definition.body[bool(ast.get_docstring(definition)) :]
    return len(body) == 1 and isinstance(body[0], ast.Raise) and "NotImplementedError" in ast.unparse(body[0])


def _is_from_library(name: str, value: object, root: Path) -> bool:
    """`from scipy.optimize import newton` is no answer to the exercise of that name."""
    home = sys.modules.get(getattr(value, "__module__", None) or "")
    file = getattr(home, "__file__", None) or ""
    return not file.startswith(str(root)) and getattr(home, name, None) is value


def _absence(name: str, names: list[str], text: str, loader: Loader) -> dict[str, str]:
    if (failure := loader.undefined.get(name)) and _defines(name, text):
        return {"status": "error", "message": failure.message, "library": failure.library}
    others = {found.lower(): found for found in re.findall(r"^def\s+(\w+)", text, re.M) if found not in names}
    longer = [other for other in others if name.lower() in other and not other.startswith("test")]
    if close := get_close_matches(name.lower(), others, 1, 0.75) or longer:
        return {"message": f"it is not defined, but `{others[close[0]]}` is: is that name misspelt?"}
    if re.search(rf"^[ \t]+def\s+{name}\b", text, re.MULTILINE):
        return {"message": "it is defined inside a class, a function or a block; move it to the top level"}
    return {}
