import os
import signal
from functools import partial
from pathlib import Path

import pytest

from chalkproof import publishing
from chalkproof.errors import UserError
from chalkproof.stored import REPORT_MANIFEST as MANIFEST

publish = partial(publishing.publish, MANIFEST)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_our_stale_files_go_and_the_users_stay(tmp_path):
    publish({tmp_path: {"a.md": b"1", "old/b.md": b"2", "edited.md": b"3"}})
    (tmp_path / "mine.md").write_bytes(b"mine")
    (tmp_path / "edited.md").write_bytes(b"3, and my remark")
    publish({tmp_path: {"a.md": b"4"}})
    assert contents(tmp_path) == {"a.md": b"4", "mine.md": b"mine", "edited.md": b"3, and my remark"}


@pytest.mark.parametrize("name", ["a.md", "index.md"])
def test_a_file_with_the_users_text_stops_the_whole_write(tmp_path, name):
    publish({tmp_path: {"a.md": b"1", "b.md": b"1"}})
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(UserError, match=name):
        publish({tmp_path: {"b.md": b"2", "a.md": b"2", "index.md": b"2"}})
    assert contents(tmp_path) == before


def test_line_endings_changed_by_git_are_no_edit(tmp_path):
    publish({tmp_path: {"a.md": b"1\n"}})
    (tmp_path / "a.md").write_bytes(b"1\r\n")
    publish({tmp_path: {"a.md": b"2\n"}})
    assert contents(tmp_path) == {"a.md": b"2\n"}


def test_nothing_outside_the_folder_is_touched(tmp_path):
    out, outside = tmp_path / "out", tmp_path / "a.md"
    outside.write_bytes(b"1")
    publish({out: {"a.md": b"1"}})
    (out / MANIFEST).write_text((out / MANIFEST).read_text().replace("a.md", "../a.md"))
    publish({out: {}})
    (out / "figures").symlink_to(tmp_path)
    with pytest.raises(UserError):
        publish({out: {"figures/new.svg": b""}})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.md", "out"]


def test_a_full_disk_leaves_the_earlier_files(tmp_path, monkeypatch):
    publish({tmp_path: {"a.md": b"1", "b.md": b"1"}})
    write = Path.write_bytes

    def fill_up(path, data):
        if data == b"last":
            raise OSError("No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        publish({tmp_path: {"a.md": b"2", "b.md": b"last"}})
    assert contents(tmp_path) == {"a.md": b"1", "b.md": b"1"}


def test_ctrl_c_waits_until_every_file_is_in_place(tmp_path, monkeypatch):
    publish({tmp_path: {"a.md": b"1", "b.md": b"1"}})
    replace = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda *paths: (os.kill(os.getpid(), signal.SIGINT), replace(*paths))
    )
    with pytest.raises(KeyboardInterrupt):
        publish({tmp_path: {"a.md": b"2", "b.md": b"2"}})
    assert contents(tmp_path) == {"a.md": b"2", "b.md": b"2"}


def test_a_run_that_died_while_renaming_can_be_run_again(tmp_path, monkeypatch):
    publish({tmp_path: {"a.md": b"1", "b.md": b"1"}})
    replace = Path.replace
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(Path, "replace", lambda draft, to: 1 / 0 if to.name == "b.md" else replace(draft, to))
        publish({tmp_path: {"a.md": b"2", "b.md": b"2"}})
    publish({tmp_path: {"a.md": b"3", "b.md": b"3"}})
    assert contents(tmp_path) == {"a.md": b"3", "b.md": b"3"}


def test_a_damaged_manifest_is_named(tmp_path):
    (tmp_path / MANIFEST).write_text("<<<<<<< HEAD")
    with pytest.raises(UserError, match="damaged"):
        publish({tmp_path: {"a.md": b"1"}})
