import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from chalkproof.cli import main

NOTES = "Let $a \\in \\mathbb{R}$.\nClaim: $a + a = %s a$\n"
COMMAND = [sys.executable, "-m", "chalkproof", "check"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", str(tmp_path / ".cache"))
    Path("notes.md").write_text(NOTES % 2)


def wait_for(process, text):
    seen = b""
    while text.encode() not in seen:
        assert select.select([process.stdout], [], [], 60)[0], seen
        chunk = os.read(process.stdout.fileno(), 1 << 16)
        assert chunk, seen
        seen += chunk


def test_a_wrong_call_has_status_two(capsys):
    assert [
        main(call) for call in (["chek"], ["check", "--format", "xml"], ["check", "--update-baseline"])
    ] == [2] * 3
    assert "Traceback" not in capsys.readouterr().err


def test_check_imports_no_heavy_library():
    script = "import sys; from chalkproof.cli import main; main(['check']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "chalkproof.checking.run" in loaded
    assert not {"sympy", "numpy", "rich", "hypothesis", "chalkproof.reports"} & set(loaded)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gives_a_message():
    with open("/dev/full", "w") as full:
        done = subprocess.run(COMMAND, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: No space left on device\n")


def test_watch_checks_each_save_and_ends_quietly_on_ctrl_c():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*COMMAND, "--watch"], start_new_session=True, **pipes) as process:
        try:
            wait_for(process, "1 proved")
            Path("notes.md").write_text(NOTES % 3)
            wait_for(process, "1 refuted")
            Path("chalkproof.toml").write_text("strict = 1")
            wait_for(process, "must be true or false")
            os.killpg(process.pid, signal.SIGINT)
            assert b"Traceback" not in process.communicate(timeout=60)[0]
            assert process.returncode == 130
        finally:
            process.kill()


def test_the_cell_magic_checks_a_cell(capsys):
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}), ipython_dir=".ipython")
    shell.run_line_magic("load_ext", "chalkproof.magic")
    shell.run_cell_magic("chalkproof", "", NOTES % 3)
    shown = capsys.readouterr().out
    assert "cell.md:3:15" in shown
    assert "2 a" in shown


def test_a_system_that_cannot_fork_is_told_so_and_still_gets_the_starter_file():
    script = "import os, sys; del os.fork; sys.modules['resource'] = None; import chalkproof.__main__"
    answers = [
        subprocess.run([sys.executable, "-c", script, *call], capture_output=True, text=True)
        for call in (["check", "-v", "notes.md"], ["--help"], ["exercise", "margin"])
    ]
    assert [answer.returncode for answer in answers] == [2, 0, 0], answers
    assert "use WSL" in answers[0].stderr
