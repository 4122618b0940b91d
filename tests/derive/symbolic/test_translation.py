from pathlib import Path

import pytest
import sympy as sp

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from derive import Dot, MatrixSum, Vectors
from derive.build import op
from derive.decide import decide
from derive.latex import latex
from derive.problem import Problem
from derive.symbolic import FromSympy, ToSympy, from_sympy, to_sympy
from derive.unfold import unfold

DECLARATIONS = r"""
Let $N, m \in \mathbb{N}$, $\eta > 0$, $u, w \in \mathbb{R}^N$ and $A \in \mathbb{R}^{N \times N}$.
Let $x_i \in \mathbb{R}^N$ and $y_i \in \mathbb{R}$ for $i = 1, \dots, m$.
Let $f: \mathbb{R}^N \to \mathbb{R}$ be smooth.
Define $L(w) = \sum_i (y_i - w^\top x_i)^2$.
"""
N, m = sp.symbols("N m", integer=True, positive=True)


def read(source):
    text = f"{DECLARATIONS}\nClaim:\n$${source} = {source}$$\n"
    return read_notes(read_document(Path("notes.md"), text=text)).steps[0].problems[0].goal.args[0]


@pytest.mark.parametrize(
    "source",
    [
        r"w - \eta \sum_i y_i x_i",
        r"u^\top A w + \operatorname{tr}(A A^\top)",
        r"\sum_i \sum_{j \ne i} y_i y_j",
        r"\sum_{k=1}^N (A u)_k w_k",
        r"\nabla_w L(w)",
        r"\nabla L(2 w)",
        r"\nabla f(w - \eta u)",
        r"\|u\|^2 \log(1 + \eta)",
        r"\min_i y_i",
    ],
)
def test_there_and_back_keeps_the_meaning(source):
    term, there = read(source), ToSympy()
    expression = there(unfold(term, guarded=False))
    back = FromSympy(known=there.symbols)(expression)
    assert decide(Problem(op("eq", term, back))).verdict == "proved"


def test_declarations_become_assumptions():
    eta, A, u = sp.Symbol("eta", positive=True), sp.MatrixSymbol("A", N, N), sp.MatrixSymbol("u", N, 1)
    assert to_sympy(read(r"\eta A u")) == eta * A * u


def test_a_reversed_sum_stays_empty():
    assert to_sympy(read(r"\sum_{k=5}^m k")).subs(m, 1).doit() == 0


def test_a_sum_of_vectors_can_be_carried_out():
    i, x = sp.Symbol("i", integer=True), Vectors("x", 2)
    total = MatrixSum(i * x[i], (i, 1, m)).subs(m, 2).doit()
    total = total.subs({x[1]: sp.ImmutableMatrix([1, 2]), x[2]: sp.ImmutableMatrix([3, 4])})
    assert Dot(total, total).doit() == 7**2 + 10**2


def test_sympys_reciprocals_and_signs_are_written_as_in_a_lecture():
    alpha, eta = sp.symbols("alpha eta")
    assert latex(from_sympy(-eta / (1 - alpha))) == r"-\frac{\eta}{1 - \alpha}"
