"""Notes as people type and save them give the clean file's result, and an interrupted run loses nothing."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from chalkproof.checking import engine

NOTES = r"""Let $\alpha, \beta \in \mathbb{R}$ and $\lambda > 0$. Assume $\alpha \le -1$.
Define $g(\beta) = \lambda \cdot (\alpha - \beta)^2$.

Claim:
$$\frac{\partial g}{\partial \beta} = -2 \lambda (\alpha - \beta)$$

Claim: $\alpha^2 \ge 1$.

Claim:
$$(\alpha - \beta)^2 = \alpha^2 + 2 \alpha \beta + \beta^2$$
"""
TYPED = {r"\alpha": "α", r"\beta": "β", r"\lambda": "λ", r"\le": "≤", r"\ge": "≥", r"\cdot": "·"}
TYPED |= {r"\in": "∈", r"\partial": "∂", r"\mathbb{R}": "ℝ", "^2": "²"}


def typed(text):
    for command, sign in TYPED.items():
        text = text.replace(command, sign)
    return text


WAYS = {
    "clean": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "Unicode minus": lambda text: text.replace("-", "\u2212"),
    "typed symbols": typed,
}


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
@pytest.mark.parametrize("ways", [*([way] for way in WAYS), list(WAYS)], ids=[*WAYS, "all"])
def test_the_verdicts_and_lines_are_the_clean_files(check, name, ways):
    text = NOTES
    for way in ways:
        text = WAYS[way](text)
    steps = check({name: text}, "--format", "json").steps
    assert [(step["line"], step["verdict"]) for step in steps] == [
        (5, "proved"),
        (7, "proved"),
        (10, "refuted"),
    ]
    assert steps[2]["repair"] and list(steps[2]["counterexample"]) == [r"\alpha", r"\beta"]


STUCK_ON_B = """
import pathlib, signal, time
from chalkproof import cli
from chalkproof.checking import engine
from derive.latex import latex

def decide(problem, *more, real=engine.decide):
    if "b" in latex(problem.goal):
        pathlib.Path("stuck").touch()
        time.sleep(1000)
    return real(problem, *more)

engine.decide = decide
signal.signal(signal.SIGINT, signal.default_int_handler)
raise SystemExit(cli.main(["check", "-j1", "--baseline", "known.json", "--update-baseline"]))
"""


def test_ctrl_c_keeps_the_baseline_and_the_steps_already_decided(check, monkeypatch):
    let = "Let $a, b \\in \\mathbb{R}$.\n"
    check(let + "Claim: $a = 1$\n", "--baseline", "known.json", "--update-baseline")
    known = Path("known.json").read_bytes()
    Path("notes.md").write_text(let + "Claim: $a + a = 2a$\n\nClaim: $b + b = 2b$\n")
    call = [sys.executable, "-c", STUCK_ON_B]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        while run.poll() is None and not Path("stuck").exists():
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == 130
    assert Path("known.json").read_bytes() == known
    monkeypatch.setattr(engine, "decide", None)  # so that only what was stored can be proved
    assert check({}, "--format", "json").verdicts == ["proved", "unchecked"]


def test_a_disk_that_takes_no_byte_keeps_the_baseline_and_still_gives_verdicts(check):
    check("Let $a \\in \\mathbb{R}$.\nClaim: $a = 1$\n", "--baseline", "known.json", "--update-baseline")
    before = {path: path.read_bytes() for path in Path().iterdir() if path.name != "notes.md"}
    Path("notes.md").write_text("Let $a \\in \\mathbb{R}$.\nClaim: $a = 2$\n")

    def run(*options):
        full = (
            "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); import chalkproof.__main__"
        )
        return subprocess.run(
            [sys.executable, "-B", "-c", full, "check", *options], capture_output=True, text=True
        )

    assert "1 refuted" in run().stdout
    updated = run("--baseline", "known.json", "--update-baseline")
    assert updated.returncode == 2 and "known.json" in updated.stderr and "Traceback" not in updated.stderr
    assert {path: path.read_bytes() for path in Path().iterdir() if path.name != "notes.md"} == before
