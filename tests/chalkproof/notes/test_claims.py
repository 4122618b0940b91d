from dataclasses import replace

import pytest

from chalkproof.notes.lemmas import cited_lemmas, earlier_lemma
from derive.evaluator import search
from derive.problem import Problem

REAL = "Let $x \\in \\mathbb{R}$.\n\n"


def test_each_link_is_a_step_on_the_line_of_its_sign(notes):
    read = notes(REAL + "Claim:\n$$\\begin{aligned}\nx + x &= 2x \\\\\n&\\le x^2 + 1\n\\end{aligned}$$")
    assert [(step.sign.name, step.place.line) for step in read.steps] == [("eq", 5), ("le", 6)]
    assert read.loose == []


def test_a_step_is_on_the_line_of_its_sign_and_not_of_what_is_set_over_it(notes):
    (step,) = notes(REAL + "Claim:\n$$x + x \\overset{\\text{(i)}}\n{=} 2x$$").steps
    assert step.place.line == 5


@pytest.mark.parametrize(
    "text",
    [
        "Claim: With $x = 2$ classes it is easy.",
        "Claim: $x = 2$ is the only solution.",
        "Claim:\n$$x^2 < x$$\nif the input is small.",
        "Claim, for small inputs: $x^2 < x$.",
        "Claim: $x + 1$.",
    ],
)
def test_a_claim_binds_only_a_formula_that_is_its_whole_statement(text, notes):
    read = notes(REAL + text)
    assert (read.steps, read.warnings, len(read.unbound)) == ([], [], 1)
    assert read.loose[0].claim


def test_a_claim_with_an_undeclared_name_warns_of_the_missing_let(notes):
    read = notes(REAL + "Claim: $x + y = y + x$.")
    (warning,) = read.warnings
    assert "Let $y" in warning.text
    assert (warning.place.line, read.steps, len(read.loose)) == (3, [], 1)


def test_a_definition_goes_with_the_names_it_uses(notes):
    assert "$z$" in notes(REAL + "Define $z = 2x$.\n" + REAL + "Claim: $z = 2x$.").warnings[0].text


def test_a_bound_does_not_pass_to_a_name_that_is_declared_again(notes):
    assert notes(r"Let $L > 0$ and $\eta \in (0, 1/L)$. Let $L > 0$. Claim: $\eta L < 1$.").steps == []


@pytest.mark.parametrize(
    "formula",
    [
        r"\exists x: x^2 = 2",
        r"x^2 = 2 \quad \text{has two solutions}",
        r"x^2 = x \quad \text{because } x = 1",
        r"2x \overset{!}{=} 0",
        r"x := 1",
    ],
)
def test_a_formula_that_does_not_plainly_assert_cannot_fail(formula, notes):
    assert notes(REAL + f"Claim: $${formula}$$").steps[-1].doubts


def test_a_clash_in_a_definition_is_one_in_the_claim_that_uses_it(notes):
    text = r"Let $X \in \mathbb{R}^{m \times n}$. Define $G = X^T X X^{-1}$. Claim: $G^T = G$."
    assert "shapes cannot match" in notes(text).steps[0].reading.error.message


def test_hints_and_errata(notes):
    text = r"Let $t \in \mathbb{N}$. Erratum, by induction on $t$, using [one] and [two](#b): $t > 0$."
    (step,) = notes(text).steps
    assert (step.role, step.cites, step.problems[0].induction.name) == ("erratum", ("one", "b"), "t")


def test_an_edited_step_is_read_with_the_same_symbols(notes):
    (step,) = notes(r"Let $v \in \mathbb{R}^n$. Claim: $v_i = 2 v_i$ for all $i$.").steps
    edited = step.reread("v_i = v_i").goals[0]
    assert edited.args == (step.reading.goals[0].args[0],) * 2


def test_an_earlier_step_is_a_lemma_only_while_its_hypotheses_hold(notes):
    first, second, third = notes(
        "## A\n" + REAL + "Assume $x > 1$. Claim: $x > 0$. Claim: $x^3 > 0$.\n## B\nClaim: $x^3 > 0$."
    ).steps
    assert earlier_lemma(first, second).statement == first.reading.goals[0]
    assert earlier_lemma(first, third) is None


CITED = (
    r"Let $\eta > 0$, $u \in \mathbb{R}^n$ and $S \in \mathbb{R}^{n \times n}$ be positive definite. "
    r"Assume $u \ne 0$. Claim: $\eta u^T S u > 0$."
)


@pytest.mark.parametrize(
    "citing",
    [
        r"Let $\eta \in \mathbb{R}$, $u \in \mathbb{R}^n$ and $S \in \mathbb{R}^{n \times n}$.",
        r"Let $v \in \mathbb{R}^n$ and $S \in \mathbb{R}^{n \times n}$. Define $u = 2v$ and $\eta = -1$.",
    ],
)
def test_a_cited_claim_stays_true_in_a_file_with_weaker_declarations(citing, notes):
    (cited,), (step,) = notes(CITED).steps, notes(citing + r" Claim: $\eta u^T S u > 0$.").steps
    lemma = cited_lemmas(cited, step, "[id]")[0]
    found = search(Problem(lemma.statement))
    assert found.defined and found.counterexample is None
    assert search(replace(step.problems[0], hypotheses=(lemma,))).counterexample


def test_a_cited_claim_gives_its_conclusion_where_its_hypotheses_hold(notes):
    (cited,), (step,) = notes(REAL + "Claim: $x = 7$.").steps, notes(REAL + "Claim: $x = 7$.").steps
    assert cited_lemmas(cited, step, "[id]")[0].statement == step.reading.goals[0]


def test_a_claim_about_convex_functions_is_no_lemma_for_others(notes):
    text = r"Let $f: \mathbb{R} \to \mathbb{R}$ be %s. Claim: $f(1) \ge f(0) + f'(0)$."
    assert cited_lemmas(notes(text % "convex").steps[0], notes(text % "smooth").steps[0], "[id]") == ()


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        (r"s(2Y) = 4 \operatorname{Var}(Y)", True),
        (r"m(Y) = \mathbb{E}[Y]", True),
        (r"s(Y) = 0", False),
        (r"s(X) = 0", False),
        (r"m(Y) = Y", False),
    ],
)
def test_a_function_that_takes_a_mean_gets_its_random_argument_whole(formula, holds, notes):
    setting = (
        r"Let $X, Y$ be random variables. Define $s(X) = \operatorname{Var}(X)$ and $m(Z) = \mathbb{E}[Z]$."
    )
    (step,) = notes(f"{setting}\nClaim: ${formula}$").steps
    found = search(step.problems[0])
    assert found.defined
    assert (found.counterexample is None) == holds


def test_a_derivative_by_a_term_of_a_recurrence_is_in_doubt(notes):
    sequence = r"Let $w_t \in \mathbb{R}$ for $t \in \mathbb{N}$. "
    claim = r"Claim: $\frac{\partial w_2}{\partial w_1} = 2$"
    assert notes(sequence + "Assume $w_{t+1} = 2 w_t$ for all $t$. " + claim).steps[0].doubts
    assert not notes(sequence + r"Assume $w_t \ge 0$ for all $t$. " + claim).steps[0].doubts


def test_a_double_factorial_is_not_taken_for_two_factorials(notes):
    (step,) = notes(r"Let $n \in \mathbb{N}$. Claim: $n!! = (n!)!$").steps
    assert "double factorial" in step.reading.error.message
