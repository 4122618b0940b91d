import subprocess
from pathlib import Path

import pytest

DECLARED = r"""Let $m, N, n \in \mathbb{N}$, $a, b, c \in \mathbb{R}$, $\eta > 0$ and $u, v \in \mathbb{R}^N$.
Let $A, B \in \mathbb{R}^{N \times N}$, $X \in \mathbb{R}^{m \times N}$ and $y \in \mathbb{R}^m$.
"""


def claim(formula, *sentences):
    return "\n".join([DECLARED, *sentences, "Claim:", f"$${formula}$$", ""])


def patched(check, files, name="notes.md"):
    """The file after `git apply` has taken the output of --diff."""
    answer = check(files, "--diff")
    assert answer.status == 1
    subprocess.run(["git", "apply"], input=answer.out.encode(), check=True)
    return Path(name).read_bytes().decode()


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        (
            r"3 \begin{pmatrix} 5 \\ 1 \end{pmatrix} = \begin{pmatrix} -23 \\ 3 \end{pmatrix}",
            r"3 \begin{pmatrix} 5 \\ 1 \end{pmatrix} = \begin{pmatrix} 15 \\ 3 \end{pmatrix}",
        ),
        (r"\|u\| = u^\top u", r"\|u\|^2 = u^\top u"),
        (
            r"\frac{\exp(a)}{1 + e^{-a}} = \frac{1}{1 + e^a}",
            r"\frac{\exp(-a)}{1 + e^{-a}} = \frac{1}{1 + e^a}",
        ),
        (r"(a - b)^2 = a^2 + 2ab + b^2", r"(a - b)^2 = a^2 - 2ab + b^2"),
        (r"\frac{d}{da} e^{-a} = e^{-a}", r"\frac{d}{da} e^{-a} = -e^{-a}"),
        (r"\frac{d}{da} (a - b)^2 = -2 (a - b)", r"\frac{d}{da} (a - b)^2 = 2 (a - b)"),
        (r"(a + b)^2 = a^2 + ab + b^2", r"(a + b)^2 = a^2 + 2 ab + b^2"),
        (r"\frac{d}{da} a^3 = 2 a^2", r"\frac{d}{da} a^3 = 3 a^2"),
        (r"\nabla_u \frac12 \|u\|^2 = 2 u", r"\nabla_u \frac12 \|u\|^2 = u"),
        (
            r"\sum_{i=1}^N (u_i + c) = \sum_{i=1}^N u_i + c",
            r"\sum_{i=1}^N (u_i + c) = \sum_{i=1}^N u_i + N c",
        ),
        (
            r"\frac{d}{da} \frac{b}{\eta + a^2} = \frac{2ab}{(\eta + a^2)^2}",
            r"\frac{d}{da} \frac{b}{\eta + a^2} = -\frac{2ab}{(\eta + a^2)^2}",
        ),
        (r"(a + a) b = \frac{1}{2} a b", r"(a + a) b = 2  a b"),
        (r"\|\eta u\|^2 = \eta \|u\|^2", r"\|\eta u\|^2 = \eta^2 \|u\|^2"),
        (r"\nabla_u (v^T A u) = A v", r"\nabla_u (v^T A u) = A^T v"),
        (r"\nabla_u (y^\top X u) = X y", r"\nabla_u (y^\top X u) = X^\top y"),
        (r"(A B)^\top = A^\top B^\top", r"(A B)^\top = B^\top A^\top"),
        (r"(A u)_k = \sum_{j=1}^N A_{jk} u_j", r"(A u)_k = \sum_{j=1}^N A_{kj} u_j"),
        (r"(1 - a) \sum_{k=0}^n a^k = 1 - a^n", r"(1 - a) \sum_{k=0}^n a^k = 1 - a^{n+1}"),
        (r"\frac{d}{da} (a b + c) = c", r"\frac{d}{da} (a b + c) = b"),
        (r"(a + 1)^2 = a^2 + 2a", r"(a + 1)^2 = a^2 + 2a + 1"),
        (r"(a + b)(a - b) = a^2 - ab - b^2", r"(a + b)(a - b) = a^2 - b^2"),
        (r"2 a b \ge a^2 + b^2", r"2 a b \le a^2 + b^2"),
        (r"\int_0^1 a c^2 \, dc = \frac{a}{2}", r"\int_0^1 a c^2 \, dc = \frac{a}{3}"),
        (r"a b \le \frac12 a^2 + \frac12 b", r"a b \le \frac12 a^2 + \frac12 b^2"),
        (r"(a - b)^2 = a^2 + b^2", r"(a - b)^2 = a^2 + b^2 - 2 a b"),
        (r"\|u + v\|^2 = \|u\|^2 + \|v\|^2", r"\|u + v\|^2 = \|u\|^2 + \|v\|^2 + 2 u^\top v"),
        (r"2 a + b = c \implies a = \frac{c + b}{2}", r"2 a + b = c \implies a = \frac{c - b}{2}"),
        (
            r"\int_0^1 (a - b) c \, dc = (a + b) \int_0^1 c \, dc",
            r"\int_0^1 (a - b) c \, dc = (a - b) \int_0^1 c \, dc",
        ),
        (r"(X u)^\mathrm{T} y = u^\mathrm{T} X y", r"(X u)^\mathrm{T} y = u^\mathrm{T} X^\mathrm{T} y"),
        (r"\|u\|^2 > 0", r"\|u\|^2 \ge 0"),
        (r"\frac{d}{dc} (c^2 a + c^2 b) = 3 c a + 3 c b", r"\frac{d}{dc} (c^2 a + c^2 b) = 2 c a + 2 c b"),
    ],
)
def test_the_patch_restores_what_was_meant(check, slip, meant):
    assert patched(check, claim(slip)) == claim(meant)


def test_a_wrong_middle_row_is_one_finding_and_one_change(check):
    chain = "\\begin{aligned} (a - b)^2\n &= a^2 %s 2ab + b^2 \\\\\n &= (b - a)^2 \\end{aligned}"
    answer = check(claim(chain % "+"))
    assert answer.out.count("error[refuted]") == 1
    assert "2 refuted (1 from a slip shown above)" in answer.out
    assert patched(check, claim(chain % "+")) == claim(chain % "-")


def test_a_wrong_middle_row_without_a_repair_is_one_finding(check):
    answer = check(claim(r"(a + b)^2 = 17 a^5 c + e^b = (b + a)^2"))
    assert answer.out.count("error[refuted]") == 1
    assert "repair" not in answer.out


def test_the_slip_may_be_in_a_definition(check):
    formula, define = r"u^\top (v - s u) = 0", r"Assume $u \ne 0$. Define $s = \frac{u^\top v}{%s}$."
    assert patched(check, claim(formula, define % r"\|u\|")) == claim(formula, define % r"\|u\|^2")


def test_an_edit_that_leaves_the_step_undefined_is_no_repair(check):
    [step] = check(claim(r"\sqrt{a^2} = a"), "--format", "json").steps
    assert step["repair"] in ("|a|", r"Assume $a \ge 0$.")


def test_a_premise_is_not_made_false(check):
    [step] = check(claim(r"a^2 = 4 \implies a = 2"), "--format", "json").steps
    assert step["repair"] == r"a^2 = 4 \impliedby a = 2"


def test_a_missing_hypothesis_is_named(check):
    [step] = check(claim(r"\nabla_u (u^\top A u) = 2 A u"), "--format", "json").steps
    assert (step["verdict"], step["repair"]) == ("refuted", "Assume $A$ is symmetric.")


def test_the_repair_keeps_the_authors_macros_and_markup(check):
    notes = r"""\newcommand{\wv}{\mathbf{w}}
\newcommand{\norm}[1]{\lVert #1 \rVert}
Let $N \in \mathbb{N}$, $\wv \in \mathbb{R}^N$ and $c \in \mathbb{R}$.
Claim:
\[ \nabla_{\wv} (c \norm{\wv}^2) = \textcolor{red}{2 c} \wv \]
Claim:
\[ \wv^\top \wv + c = \underbrace{%s}_{\text{size}} + c \]
"""
    steps = check({"notes.tex": notes % r"\norm{\wv}"}, "--format", "json").steps
    assert [step["verdict"] for step in steps] == ["proved", "refuted"]
    assert steps[1]["repair"].count(r"\norm{\wv}^2") == 1
    assert patched(check, {}, "notes.tex") == notes % r"\norm{\wv}^2"


def test_the_patch_applies_to_a_file_saved_on_windows(check):
    def saved(sign):
        return "\ufeff" + claim(f"(a - b)^2 = a^2 {sign} 2ab + b^2").strip().replace("\n", "\r\n")

    assert patched(check, saved("+")) == saved("-")


def test_the_patch_keeps_a_notebook_valid(check):
    import json

    def notebook(formula):
        cell = {"cell_type": "markdown", "metadata": {}, "source": claim(formula).splitlines(keepends=True)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)

    slip, meant = r"\nabla_u (y^\top X u) = X y", r"\nabla_u (y^\top X u) = X^\top y"
    assert patched(check, {"notes.ipynb": notebook(slip)}, "notes.ipynb") == notebook(meant)


def test_an_edit_that_is_undefined_wherever_the_step_fails_is_no_repair(check):
    answer = check({"notes.md": claim(r"\sqrt{a} = \sqrt{\eta^3 a} (1 + \eta)")}, "--diff")
    assert answer.status == 1
    assert r"\sqrt{-" not in answer.out


def test_a_repair_leaves_the_subject_of_a_step_alone(check):
    text = claim(r"h(a) = (a - b)(a - b) - b^2", r"Define $h(a) = a^2 + 2 a b$.")
    assert "h(a) = (a + b)(a + b) - b^2" in patched(check, {"notes.md": text})


def test_one_wrong_shape_gives_one_finding(check):
    text = (
        r"With $M \in \mathbb{R}^{p \times q}$ and $u \in \mathbb{R}^r$," "\n\n$$a = M u$$\n\n$$b = 2 M u$$\n"
    )
    answer = check({"notes.md": text})
    assert answer.out.count("error[suspect]") == 1 and "1 from a slip shown above" in answer.out


def test_no_patch_reaches_across_two_pieces_of_a_formula(check):
    answer = check({"notes.md": "Expanding, $(a+b)^2 = a^2 + 2ab + b^2 +$\n$$ 1 $$\n"}, "--diff")
    assert answer.status == 1 and "@@" not in answer.out
