"""A list that is kept on disk, so that a large class takes no more memory than a small one."""

import os
import pickle
import weakref
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import Any, TypeVar

Item = TypeVar("Item")


class Spool(Sequence[Item]):
    """Its places may be filled in any order."""

    def __init__(self, length: int) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        self._offsets = [0] * length
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._offsets)

    def __setitem__(self, position: int, item: Item) -> None:
        self._offsets[position] = self._file.seek(0, os.SEEK_END)
        pickle.dump(item, self._file)
        self._file.flush()  # Or a forked worker would inherit the unwritten bytes.

    def __getitem__(self, position: Any) -> Any:
        self._file.seek(self._offsets[position])
        return pickle.load(self._file)
