from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from chalkproof import Formula, Notes
from chalkproof.course.comparison import recording
from chalkproof.course.names import python_name

NOTES = r"""
# Means

Let $N, m \in \mathbb{N}$, $\lambda > 0$ and $w \in \mathbb{R}^N$.
Let $x_i \in \mathbb{R}^N$ for $i = 1, \dots, m$.

## Ridge {#ridge}

Define $\bar x = \frac1m \sum_i x_i$ and $R(w) = \frac{\lambda}{2} \|w\|^2$.
Claim:
$$\nabla_w R(w) = \lambda w$$
Claim:
$$0 \le R(w) \le \lambda \|w\|^2$$

## Scores {#scores}

Assume $w \cdot x_i \ge 1$ for all $i$.
The harmonic number is
$$\sum_{k=1}^m \frac1k$$
Claim:
$$\lambda > 2 \implies \lambda^2 > 4$$
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formulas")
    (folder / "notes.md").write_text(NOTES)
    return Notes(folder / "checks.py")


@pytest.mark.parametrize(
    ("latex", "name"),
    [
        (r"\lambda", "lambda_"),
        (r"\lambda_1", "lambda_1"),
        ("w^*", "w_star"),
        (r"\bar{x}", "x_bar"),
        (r"\hat \theta", "theta_hat"),
        ("d'", "d_prime"),
        (r"\Delta w", "Delta_w"),
        (r"\mathbf{w}^{\text{new}}", "w_new"),
    ],
)
def test_python_names(latex, name):
    assert python_name(latex) == name


def test_the_last_claim_is_the_default_and_a_chain_has_every_side(notes):
    sides = notes["ridge"].formula().sides
    assert [side(lambda_=2, w=[3, 4]) for side in sides] == pytest.approx([0, 25, 50])


def test_a_formula_is_found_by_its_text(notes):
    gradient = notes["ridge"].formula(r"\nabla_w R")
    assert gradient.left(lambda_=2, w=[3, 4]) == pytest.approx([6, 8])
    assert set(gradient.right.names) == {"lambda_", "w"}


def test_a_definition_takes_a_family_and_records_its_sizes(notes):
    with recording() as record:
        mean = notes["scores"].definition("x_bar")(x=np.eye(3)[:2], unused=1)
    assert mean == pytest.approx([0.5, 0.5, 0])
    assert record.sizes == {"m": {2}, "N": {3}}


def test_exact_values_are_not_rounded(notes):
    assert notes["scores"].formula(r"\sum").exact(m=3) == Fraction(11, 6)


def test_an_assumption_is_checked_at_every_index(notes):
    margin = notes["scores"].formula(r"w \cdot")
    margin.check(w=[1, 1], x=[[1, 0], [0, 1 - 1e-12]])
    with pytest.raises(AssertionError):
        margin.check(w=[1, 1], x=[[1, 0], [0, 0.5]])


def test_the_sides_of_an_implication_are_relations(notes):
    implication = notes["scores"].formula()
    assert not implication.left(lambda_=1)
    assert implication.right.left(lambda_=3) == 9


def test_to_and_from_sympy(notes):
    square = notes["scores"].formula().right.left.sympy()
    (rate,) = square.free_symbols
    assert square == rate**2
    assert Formula.from_sympy(sp.diff(square, rate))(lambda_=4) == 8


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda notes: notes["rige"], "did you mean `ridge`"),
        (lambda notes: notes["ridge"].formula("zeta"), "has no formula with `zeta`"),
        (lambda notes: notes["ridge"].formula("(w)"), "more than one formula"),
        (lambda notes: notes["ridge"].definition("Q"), "no `Define` of `Q`"),
        (lambda notes: notes["ridge"].formula().right(w=[1]), "needs a value for lambda_"),
    ],
)
def test_misuse_names_its_cause(notes, use, message):
    with pytest.raises((LookupError, TypeError), match=message):
        use(notes)


def test_an_index_out_of_range_says_where_the_array_starts(tmp_path):
    (tmp_path / "notes.md").write_text(
        r"# Sum"
        "\n\n"
        r"Let $g_t \in \mathbb{R}$ for $t \in \mathbb{N}$. Let $n \in \mathbb{N}$. $$\sum_{k=1}^n g_k$$"
    )
    with pytest.raises(ArithmeticError, match="g has length 2, and starts at index 0"):
        Notes(tmp_path)["sum"].formula()(g=[1, 2], n=2)


def test_an_index_that_is_left_out_gives_an_array(notes):
    margin, values = notes["scores"].formula(r"w \cdot"), {"w": [1, 1], "x": [[1, 2], [0, 0.5]]}
    assert margin.left(**values).tolist() == [3, 0.5]
    assert margin.exact(**values).tolist() == [True, False]
    assert margin.left(**values, i=1) == 3
