"""Run the examples of the README and of each page under docs/, top to bottom, in a fresh folder.

A block with `title="NAME"` is written to that file. Any other `python` block is run, after those above it. In
a `console` block each `$ ` line is run, and must end with status 0 unless it ends in `# exits N`. The output
that is shown must appear in that order, with `...` for anything. A `sh` block is not run.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Reader:
    """Follows one page, in a shell's working directory and a Python namespace that both persist."""

    def __init__(self, monkeypatch, folder):
        self.monkeypatch = monkeypatch
        self.names = {"__name__": "__main__"}
        self.record = folder / ".directory"

    def follow(self, block, place):
        language = block.info.partition(" ")[0]
        if title := re.search(r'title="([^"]+)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, encoding="utf-8")
        elif language == "python":
            exec(compile(block.content, place, "exec"), self.names)
        elif language == "console":
            for command, shown in re.findall(
                r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.content, re.MULTILINE
            ):
                self.type(command, shown, place)

    def type(self, command, shown, place):
        script = f"trap 'pwd > \"{self.record}\"' EXIT\n{command}"
        done = subprocess.run(
            ["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300
        )
        self.monkeypatch.chdir(self.record.read_text().strip())
        expected = re.search(r"# exits (\d)$", command)
        assert done.returncode == (int(expected[1]) if expected else 0), f"{place}: {command}\n{done.stdout}"
        assert not missing_from(done.stdout, shown), f"{place}: {command}\n{done.stdout}"


def missing_from(output, shown):
    """The first piece of what is shown that does not follow the earlier ones in the output."""
    rest = "".join(output.split())
    for piece in re.split(r"\n|\.\.\.", shown):
        if squeezed := "".join(piece.split()):
            _, found, rest = rest.partition(squeezed)
            if not found:
                return piece
    return None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_runs_as_shown(page, tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(folder)
    reader = Reader(monkeypatch, tmp_path)
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if block.type == "fence":
            reader.follow(block, f"{page.name}:{block.map[0] + 1}")


def test_output_that_is_shown_must_appear_in_order():
    assert missing_from("one  two\nthree", "one ...\nthree") is None
    assert missing_from("one\ntwo", "two\none") == "one"
