"""The JSON that users keep or parse. Each kind carries its version.

Keys may be added within a version. Any other change needs a new one, and a way to read the old.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from chalkproof.errors import UserError

Content = TypeVar("Content")


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    version: int
    indent: int | None = 1

    def encode(self, **content: object) -> bytes:
        return json.dumps({"version": self.version, **content}, indent=self.indent).encode() + b"\n"

    def write(self, path: Path, **content: object) -> None:
        """The earlier file stays whole until the new one is."""
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_bytes(self.encode(**content))
            draft.replace(target)
        except OSError as error:
            raise UserError(f"cannot be written: {error.strerror}", path) from None
        finally:
            draft.unlink(missing_ok=True)

    def read(self, path: Path, parse: Callable[[Any], Content]) -> Content:
        """`parse` takes the stored object, and need not check its form."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] != self.version:
                problem = f"has version {stored['version']!r}, but this chalkproof reads {self.version}"
                raise UserError(f"{problem}; upgrade chalkproof", path)
            return parse(stored)
        except json.JSONDecodeError as error:
            raise UserError(f"is damaged, or not {self.name}: {error.msg}", path, error.lineno) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UserError(f"is damaged, or not {self.name}", path) from None


BASELINE = Format("a baseline that `check --update-baseline` wrote", 1)
INPUTS = Format("a file of inputs that `grade --inputs` wrote", 1, indent=None)
MANIFEST = Format("the list of the files that chalkproof wrote here", 1)
CLAIMS = Format("the claims of a report", 1)
STEPS = Format("the output of `check --format json`", 1, indent=None)
GRADES = Format("the output of `grade --format json`", 1, indent=None)

# The names of the manifests, which also mark a folder as generated.
REPORT_MANIFEST, GRADE_MANIFEST = ".chalkproof-report.json", ".chalkproof-grade.json"
