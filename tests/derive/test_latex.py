from fractions import Fraction
from pathlib import Path

import pytest

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from derive.build import num, op, var
from derive.latex import latex
from derive.terms import NATURALS, ONE, SIZES, ZERO, Bind, Domain, Range, Symbol, Var

DECLARATIONS = r"""
Let $N, m \in \mathbb{N}$, $a, b, c \in \mathbb{R}$.
Let $u, w \in \mathbb{R}^N$ and $A \in \mathbb{R}^{N \times N}$.
Let $x_i \in \mathbb{R}^N$ and $y_i \in \mathbb{R}$ for $i = 1, \dots, m$.
Let $f: \mathbb{R}^N \to \mathbb{R}$ be smooth.
"""


@pytest.mark.parametrize(
    "source",
    [
        "a - (b - c)",
        "-(a + b) c",
        "a (-b)",
        r"2 \cdot 3 a",
        "(a b)^2 + (a^2)^{b + 1} + (-a)^2",
        r"0.25 a + \frac{1}{4} b",
        r"\left( \frac{a}{b} \right)^2",
        r"\log(1 + e^{-a})",
        r"\left| |a| - |b| \right|",
        r"\left( \sum_{i=1}^m y_i \right) a + \sum_{i=1}^m (y_i - a)",
        r"\sum_{i=1}^m \sum_{j=1, j \ne i}^m y_i y_j \langle x_i, x_j \rangle",
        r"(A u)^\top (A^{-1})^\top w",
        r"\|A\|_F^2 + \|u\|_1 + \operatorname{tr}(A)",
        r"\sum_{k=1}^N (A u - w)_k A_{kk}",
        r"\operatorname{abs}(u)",
        r"\nabla_w (w^\top A w)",
        r"\nabla f(w - a u)",
        r"\frac{\partial}{\partial a} (a b)",
        r"\lim_{t \to \infty} \int_0^t e^{-s} \, ds",
        r"\binom{m}{2} (m + 1)!",
        r"\max(0, 1 - a) + \min_{1 \le i \le m} y_i",
    ],
)
def test_a_lecturers_formula_is_printed_as_it_was_written(source):
    text = f"{DECLARATIONS}\nClaim:\n$${source} = {source}$$\n"
    (step,) = read_notes(read_document(Path("notes.md"), text=text)).steps
    assert latex(step.problems[0].goal.args[0]) == source


def test_bound_symbols_of_one_name_are_kept_apart():
    outer, inner, m = Symbol("i", domain=NATURALS), Symbol("i", domain=NATURALS), var(Symbol("m"))
    x = Symbol("x", ranges=(Range(ONE, m),))
    body = op("mul", var(x, var(outer)), var(x, var(inner)))
    assert latex(Bind("sum", outer, Bind("sum", inner, body, ONE, m), ONE, m)).endswith("{j=1}^m x_i x_j")


def test_a_computed_number_is_a_fraction():
    assert latex(op("add", var(Symbol("a")), num(Fraction(-1, 2)))) == r"a - \frac{1}{2}"


def test_a_quantifier_shows_its_range_unless_it_is_that_of_the_family():
    size = Var(Symbol("m", domain=SIZES))
    family = Symbol("a", ranges=(Range(ONE, size),))

    def printed(domain):
        index = Symbol("i", domain=domain)
        return latex(Bind("forall", index, op("lt", Var(family, (Var(index),)), ZERO))).split("} ")[-1]

    assert printed(Domain(True, ONE, size)) == "i"
    assert printed(Domain(True, num(2), size)) == r"2 \le i \le m"
    assert printed(Domain(True, ONE, size, high_open=True)) == r"1 \le i < m"
