"""What the parent process and its workers tell each other about a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chalkproof.cache import Cache, key_of
from chalkproof.checking.results import Notice, StepResult
from chalkproof.documents.project import load_source
from chalkproof.errors import UserError
from chalkproof.settings import Settings


class File(NamedTuple):
    """`text` stands in for a file that is not on disk. `version` is empty until the file has been read."""

    path: Path
    settings: Settings
    text: str | None = None
    version: str = ""


class Mode(NamedTuple):
    """How steps are decided. Writing out a proof costs as much as finding it, so `proofs` may be left out."""

    cache: Cache = Cache()
    proofs: bool = True


class Helper(NamedTuple):
    """A step that may serve as a lemma: an earlier one, or one of the claim that is cited by this id."""

    file: File
    position: int
    cited_as: str = ""


@dataclass(frozen=True, slots=True)
class Outline:
    """A file that was read, before any step is decided.

    Each of `steps` is unchecked so far. `inputs` holds every path that the reading depends on, with its
    digest. `covers` names the files whose formulas were read, and `ids` the sections around each step.
    `unbound` are the Claims that do not bind, and `warnings` those among them that lack a `Let`.
    """

    file: File
    inputs: tuple[tuple[str, str], ...]
    sources: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    steps: tuple[StepResult, ...] = ()
    ids: tuple[tuple[str, ...], ...] = ()
    cites: tuple[tuple[str, ...], ...] = ()
    notices: tuple[Notice, ...] = ()
    warnings: tuple[Notice, ...] = ()
    unbound: tuple[Notice, ...] = ()


class Checked(NamedTuple):
    """A file with the best result so far for each of its steps."""

    outline: Outline
    steps: list[StepResult]


def digest_of_file(path: Path | str) -> str:
    """Changes when a file's text does, and when a file appears or goes."""
    try:
        return digest(load_source(Path(path)).text) if Path(path).is_file() else ""
    except UserError as error:
        return str(error)


def digest(text: str) -> str:
    return key_of(text.encode(errors="surrogatepass"))
