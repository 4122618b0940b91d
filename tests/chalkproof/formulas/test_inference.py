import pytest

from chalkproof.formulas.declarations import declare
from chalkproof.formulas.errors import Clash
from chalkproof.formulas.reading import read_term
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.statements import split
from derive.analysis.conditioning import by_cases
from derive.evaluator import search
from derive.problem import Problem
from derive.terms import SCALAR


def inferred(text):
    return read_term(text, Scope(), infer=True)


@pytest.mark.parametrize(
    "text",
    [
        r"(y - X\beta)^T (y - X\beta) = y^T y - 2 \beta^T X^T y + \beta^T X^T X \beta",
        r"\nabla_w \|Xw - y\|^2 = 2 X^T (Xw - y)",
        r"\frac{\partial}{\partial w} \sum_i (y_i - w^T x_i)^2 = -2 \sum_i (y_i - w^T x_i) x_i",
        r"\mathbf{w}^\top \mathbf{x} = \sum_{j=1}^d w_j x_j",
        r"\mathrm{tr}(AB) = \mathrm{tr}(BA)",
        r"(I_n - P)^T = I_n - P^T",
        r"\mathrm{Var}(aX + b) = a^2 \mathrm{Var}(X)",
        r"\mathbb{E}_{x \sim P}[a x + b] = a \, \mathbb{E}_{x \sim P}[x] + b",
        r"\int_a^b 2 c u \, du = \left[ c u^2 \right]_a^b",
        r"\sum_i x_i^2 = \|x\|^2",
        r"\sum_i A_{ii} = \operatorname{tr}(A^T)",
        r"\sum_i x_i^T x = \left( \sum_i x_i \right)^T x",
        r"\|x - x_i\|^2 = \|x\|^2 - 2 x^T x_i + \|x_i\|^2",
        r"\langle \mathbf{v}_i, \mathbf{u} \rangle = \sum_l \mathbf{v}_{i, l} u_l",
        r"\Gamma_p(a) + 1 = 1 + \Gamma_p(a)",
        r"(y - X\beta)'(y - X\beta) = y'y - 2 \beta' X' y + \beta' X' X \beta",
        r"\sum_{(\mathbf{x}, y) \in D} (y + c) = |D| c + \sum_{(\mathbf{x}, y) \in D} y",
        r"\sum_{i \in B} (x_i + c) = |B| c + \sum_{i \in B} x_i",
        r"\frac{\partial (y - f(x))^2}{\partial f(x)} = 2 (f(x) - y)",
        r"\E_D[(y - \hat f_D(x))^2] = y^2 - 2 y \E_D[\hat f_D(x)] + \E_D[\hat f_D(x)^2]",
        r"\E[(X - \theta)^2] = \E[X^2] - 2 \theta \E[X] + \E[\theta^2]",
        r"R(g) = [R(g) - \inf_{f \in H} R(f)] + \inf_{f \in H} R(f)",
        r"\norm{x}^2 + \frac{d}{dt}[1] = x^T x",
        r"\frac{d}{dv_{ab}} \|\mathbf{U}\mathbf{V}\|_F^2 = 2 [\mathbf{U}^\top \mathbf{U}\mathbf{V}]_{ab}",
        r"g^2(x) = g(x) g(x)",
        r"\frac{d}{dx} h(x) = \frac{dh}{dx}(x)",
        r"\sigma(\epsilon + 1) - \sigma \epsilon = \sigma",
        r"\sum_{i=1}^n (x_i - c) = \sum_i x_i - n c",
        r"x_1 + \dots + x_n = \sum_{i=1}^n x_i",
        r"\nabla \sum_{i=1}^n f_i(\mathbf{x}) = \sum_{i=1}^n \nabla f_i(\mathbf{x})",
    ],
)
def test_types_follow_from_convention_and_use(text):
    (goal,) = inferred(text).goals
    found = search(Problem(goal), "quick")
    assert found.defined
    assert found.counterexample is None


def test_what_was_guessed_is_said():
    assert set(inferred(r"\eta \, x^T A x").guesses) == {
        r"$\eta$ is a number",
        "$x$ is a vector",
        "$A$ is a matrix",
    }


@pytest.mark.parametrize(
    "text",
    [
        r"p(x) = p(y)",
        r"\sum_{(\mathbf{x}, y) \in D} y = \sum_{(\mathbf{x}, y) \in T} y",
        r"\frac{\partial (f(x) + f(y))}{\partial f(x)} = 1",
        r"\int_{\mathbb{R}^n} e^{-x^2} dx = \sqrt{\pi}",
        r"\operatorname{tr}(\mathbf{K}) \mathbf{K} \frac{\partial \mathbf{K}}{\partial t} = "
        r"\operatorname{tr}(\mathbf{K}) \frac{\partial \mathbf{K}}{\partial t} \mathbf{K}",
        r"p(x \mid y) = p(x, y)",
        r"\frac{dy}{dx} = 0",
        r"\mathbb{E}_{x \sim P}[x] = \mathbb{E}_{x \sim Q}[x]",
        r"\frac{\partial}{\partial \theta} \left( \theta + p_\theta(x) \right) = 1",
        r"\mathbb{E}[X \, \mathbb{E}[Y \mid X]] = \mathbb{E}[X] \, \mathbb{E}[Y \mid X]",
        r"\sum_{i=1}^n \mathbb{E}_q[x_i] = n \, \mathbb{E}_q[x_i]",
    ],
)
def test_an_unknown_quantity_is_never_taken_for_a_constant_or_for_another(text):
    reading = inferred(text)
    assert reading.error or search(by_cases(Problem(reading.goals[0]))).counterexample


def test_a_clash_says_whether_a_guess_took_part(scope):
    declared, guessed = (
        read_term(text, scope, infer=True).error for text in ("A + B", r"\mathbf{v} \mathbf{w}")
    )
    assert isinstance(declared, Clash) and not declared.guessed
    assert isinstance(guessed, Clash) and guessed.guessed


def test_broadcasting_is_read_with_a_doubt(scope):
    reading = read_term("x + a", scope, infer=True)
    assert reading.goals and reading.doubts


@pytest.mark.parametrize("letter", "cy")
def test_any_letter_takes_an_entry_of_a_vector_that_is_indexed_beside_it(letter):
    scope = declare(split(r"z \in \mathbb{R}^K"), Scope())
    reading = read_term(rf"z_{letter} - \log \sum_{{k=1}}^K e^{{z_k}}", scope, infer=True)
    assert reading.goals[0].shape == SCALAR and not reading.doubts
    assert [symbol.name for symbol in reading.bound] == [letter]
