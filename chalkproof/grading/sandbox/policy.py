"""What students' code may use and see."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

OWN_PACKAGES = ("chalkproof", "derive", "numeric", "proofs")
SYSTEM_PATHS = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
)

PRELOADED = (
    "numpy.random",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.special",
    "scipy.stats",
    "sklearn.svm",
    "cvxpy",
    "matplotlib.pyplot",
    "pandas",
    "seaborn",
    "sympy",
)
"""Slow imports that are done once for the class. They run unconfined, so no student may add to them."""
LIBRARIES = sys.stdlib_module_names | {name.partition(".")[0] for name in PRELOADED}

MEGABYTE = 2**20
FILE_BYTES = 16 * MEGABYTE
SCRATCH_BYTES = 128 * MEGABYTE
SCRATCH_FILES = 3000
REPLY_BYTES = 4 * MEGABYTE
OPEN_FILES = 64
THREADS = 256


@dataclass(frozen=True, slots=True)
class Policy:
    """`seconds` is for one exercise. `hidden` names packages, and `private` paths, to keep unread."""

    confined: bool = True
    seconds: float = 60
    megabytes: int = 2048
    hidden: tuple[str, ...] = OWN_PACKAGES
    private: tuple[Path, ...] = ()

    @property
    def step_seconds(self) -> float:
        """For one call or one top-level statement, so that an endless loop is over soon."""
        return self.seconds / 10


def readable_paths(policy: Policy) -> tuple[list[Path], list[Path]]:
    """Trees that may be read, and folders that may only be listed because they hold something hidden."""
    sites = [*site.getsitepackages([sys.prefix, sys.base_prefix]), site.getusersitepackages()]
    numpy = find_spec("numpy")
    if numpy and numpy.origin:
        sites.append(str(Path(numpy.origin).parents[1]))
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "lib"), Path(sys.prefix, "lib")]
    hidden = [Path(folder, name + end) for folder in sites for name in policy.hidden for end in ("", ".py")]
    roots = _existing([*SYSTEM_PATHS, *python, *sites])
    # A virtual environment inside the course's folder stays readable: only what is private within it is not.
    parts = [part for root in roots for part in _without(root, _existing([*hidden, *policy.private]))]
    listed = [folder for folder in _existing([*sites, *python]) if folder not in parts]
    return list(dict.fromkeys(parts)), listed


def _existing(paths: Iterable[str | Path]) -> list[Path]:
    return list(dict.fromkeys(Path(path).resolve() for path in paths if Path(path).exists()))


def _without(root: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock grants whole trees, so a tree with a hole is granted as the parts around the hole."""
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
    elif root not in hidden:
        for entry in sorted(root.iterdir()):
            if not entry.is_symlink():
                yield from _without(entry, hidden)
