"""Import and call a course's Python, and say where in it a mistake is."""

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from chalkproof.cache import key_of
from chalkproof.checking.places import shown
from chalkproof.course.ids import UnknownId
from chalkproof.errors import UserError


def import_file(path: Path, root: Path) -> ModuleType:
    """Import it as a module of the course's package, so that relative imports work."""
    if sys.flags.optimize:
        raise UserError(
            "Python's -O and PYTHONOPTIMIZE skip every `assert`, so no check could fail; unset them"
        )
    name = ".".join((_package_name(root), *path.parent.relative_to(root).parts))
    with course_code(root, path):
        package = import_module(name)
        if path.stem == "__init__":
            return package
        return import_module(f"{name}.{path.stem}") if "." not in path.stem else _import_dotted(path, name)


def _import_dotted(path: Path, package: str) -> ModuleType:
    """A file such as `checks.v2.py` has no name by which `import` could find it."""
    spec = spec_from_file_location(f"{package}.{path.stem.replace('.', '_')}", path)
    assert spec and spec.loader
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _package_name(root: Path) -> str:
    """Its own if the course is an installed package, and else that of a package made for it."""
    installed = find_spec(root.name) if root.name.isidentifier() else None
    if installed and installed.origin == str(root / "__init__.py"):
        return root.name
    name = f"chalkproof_course_{key_of(str(root))[:12]}"
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[name] = module_from_spec(spec)
    return name


@contextmanager
def course_code(root: Path, path: Path, line: int | None = None) -> Iterator[None]:
    """Run code of the file `path` as a script would run. An exception becomes a message that has its place.

    No bytecode is stored, as Python would reuse it after an edit that kept the size and the second. What the
    code prints goes to the error stream, so that our own output stays as it is.
    """
    folders = [str(path.parent), str(root)]
    known, stored = set(sys.modules), sys.dont_write_bytecode
    sys.path[:0], sys.dont_write_bytecode = folders, True
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Such as `sys.exit` and `pytest.skip` raise.
        raise located(error, root, path, line) from error
    finally:
        del sys.path[: len(folders)]
        sys.dont_write_bytecode = stored
        # Each topic may have a `helpers.py` of its own.
        for name in sys.modules.keys() - known:
            beside = [os.path.join(folder, f"{name}.py") for folder in folders]
            if getattr(sys.modules[name], "__file__", None) in beside:
                del sys.modules[name]


@contextmanager
def pytest_failures_as_assertions() -> Iterator[None]:
    """Those of `pytest.raises` and `pytest.fail` are not even an Exception."""
    try:
        yield
    except BaseException as error:
        if (pytest := sys.modules.get("pytest")) and isinstance(error, pytest.fail.Exception):
            raise AssertionError(str(error)).with_traceback(error.__traceback__) from None
        raise


def located(error: BaseException, root: Path, path: Path, line: int | None) -> UserError:
    """The error at the last line of the course that it passed through, or else at the place given."""
    if isinstance(error, UserError) and error.path is not None:
        return error
    if isinstance(error, SyntaxError) and error.filename:
        return UserError(f"SyntaxError: {error.msg}", shown(error.filename), error.lineno)
    message = str(error) if isinstance(error, UserError | UnknownId) else f"{type(error).__name__}: {error}"
    frame = last_frame_in(error, root)
    return UserError(message, shown(frame.filename if frame else path), frame.lineno if frame else line)


def last_frame_in(error: BaseException, root: Path) -> traceback.FrameSummary | None:
    """A virtual environment inside the course's folder is no part of the course."""
    frames = traceback.extract_tb(error.__traceback__)
    own = (
        frame
        for frame in reversed(frames)
        if (path := Path(frame.filename)).is_relative_to(root)
        and "site-packages" not in path.relative_to(root).parts
    )
    return next(own, None)


def origin(function: Callable[..., object]) -> tuple[Path, int]:
    """The file and line at which a function is defined."""
    code = inspect.unwrap(function).__code__
    return Path(code.co_filename), code.co_firstlineno
