"""A project's settings, from `chalkproof.toml` or `[tool.chalkproof]` in `pyproject.toml`."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from chalkproof.errors import UserError, suggestion

OWN_FILE = "chalkproof.toml"
SETTINGS_FILES = (OWN_FILE, "pyproject.toml")


class Kind(NamedTuple):
    """What a setting accepts, and how its value is read given the folder of the settings file."""

    description: str
    accepts: Callable[[Any], bool]
    read: Callable[[Any, Path], Any] = lambda value, _: value


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < float("inf")


FLAG = Kind("true or false", lambda value: isinstance(value, bool))
TEXT = Kind("a string", _is_text)
TEXTS = Kind("a list of strings", _is_texts, lambda value, _: tuple(value))
PATH = Kind("a path", _is_text, lambda value, root: root / value)
PATHS = Kind("a list of paths", _is_texts, lambda value, root: tuple(root / name for name in value))
POSITIVE = Kind("a positive number", lambda value: _is_amount(value) and value > 0)
AMOUNTS = Kind(
    "a table of numbers that are not negative",
    lambda value: isinstance(value, dict) and all(map(_is_amount, value.values())),
    lambda value, _: tuple(value.items()),
)


def _setting(kind: Kind, default: Any) -> Any:
    return field(default=default, metadata={"kind": kind})


@dataclass(frozen=True, slots=True)
class Settings:
    """`root` is the project that holds the notes: paths are relative to it, and includes stay inside it."""

    root: Path
    macros: tuple[Path, ...] = _setting(PATHS, ())
    exclude: tuple[str, ...] = _setting(TEXTS, ())
    strict: bool = _setting(FLAG, False)
    baseline: Path | None = _setting(PATH, None)
    step_seconds: float = _setting(POSITIVE, 20)
    title: str = _setting(TEXT, "")
    topics: tuple[str, ...] = _setting(TEXTS, ())
    exercises: tuple[str, ...] = _setting(TEXTS, ())
    points: tuple[tuple[str, float], ...] = _setting(AMOUNTS, ())
    exercise_seconds: float = _setting(POSITIVE, 60)
    megabytes: float = _setting(POSITIVE, 2048)
    site: str = _setting(TEXT, "")


KINDS: dict[str, Kind] = {
    entry.name.replace("_", "-"): entry.metadata["kind"] for entry in fields(Settings) if entry.metadata
}


def load_settings(start: Path, named: Path | None = None) -> Settings:
    """The nearest settings at or above a file or folder.

    The search ends at the top of a git repository. With no settings the root is that top, or else the working
    directory if it holds `start`, or else the folder that the call `named`, or else that of `start`.
    """
    start = start.resolve()
    first = start if start.is_dir() else start.parent
    for folder in (first, *first.parents):
        if (settings := _settings_in(folder)) is not None:
            return settings
        if (folder / ".git").exists():
            return Settings(folder)
    here = Path.cwd()
    holders = (here, *([named.resolve()] if named else []))
    return Settings(
        next((each for each in holders if first.is_relative_to(each) and each != each.parent), first)
    )


def _settings_in(folder: Path) -> Settings | None:
    own, shared = (folder / name for name in SETTINGS_FILES)
    for path in (own, shared):
        if path.is_file():
            text = _read_text(path)
            if path == shared and "chalkproof" not in text:
                continue
            match _parse(text, path):
                case {"tool": {"chalkproof": dict(nested)}}:
                    return _validate(nested, text, path)
                case table if path == own:
                    return _validate(table, text, path)
    return None


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("not UTF-8 text; save it as UTF-8", path) from None


def _parse(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise UserError(f"not valid TOML: {error}", path, int(line[1]) if line else None) from None


def _validate(table: dict[str, Any], text: str, path: Path) -> Settings:
    values = {}
    for key, value in table.items():
        name = key.replace("_", "-")
        if name not in KINDS:
            hint = suggestion(name, KINDS) or f"; the settings are {', '.join(KINDS)}"
            raise UserError(f"unknown setting `{key}`{hint}", path, _line_of(key, text))
        if not KINDS[name].accepts(value):
            message = f"`{key}` must be {KINDS[name].description}, not {value!r}"
            raise UserError(message, path, _line_of(key, text))
        values[name.replace("-", "_")] = KINDS[name].read(value, path.parent)
    settings = Settings(path.parent, **values)
    for macros in settings.macros:
        if not macros.is_file():
            raise UserError(f"the macro file {macros} does not exist", path, _line_of("macros", text))
    return settings


def _line_of(key: str, text: str) -> int | None:
    start = max(text.find("[tool.chalkproof"), 0)
    found = re.compile(rf"^[ \t]*(\[(\w+\.)*)?{re.escape(key)}\b", re.MULTILINE).search(text, start)
    return text.count("\n", 0, found.start()) + 1 if found else None
