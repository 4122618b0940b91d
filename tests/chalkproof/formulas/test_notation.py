"""Each notation is set equal to a plainer spelling of what it means, and the evaluator compares the two."""

import pickle

import pytest

from chalkproof.formulas.errors import Clash, Undeclared, Unreadable
from chalkproof.formulas.reading import read_term
from derive.evaluator import search
from derive.latex import latex
from derive.problem import Problem
from derive.terms import ZERO

IDENTITIES = r"""
a(b + s) = a \cdot b + a \cdot s
a^23 = 3 a^2
\frac12 a = 0.5 a
{a + b} s = a + b s
{k \choose 2} = k (k - 1) / 2
1{,}000 = 10^3
a \cdot -b = -a b
1/2 \|x\|^2 = \frac{x^\top x}{2}
||a| - |b|| = \left| \lvert a \rvert - \lvert b \rvert \right|
|a||b| = |a b|
||x||^2 = x \cdot x
\underbrace{a + b}_{\text{sum}} + s = a + b + s
\log r p + 1 = 1 + \log(r p)
\log r \log p = \log(r) \log(p)
\log (1 - p)^k = k \log(1 - p)
\log_2 8 = 3
2 \sin a \cos a = \sin 2a
\sin^2 a = (\sin(a))^2
\tanh a = 2 \sigma(2a) - 1
\operatorname{softmax}(x)_j = e^{x_j} / \sum_l e^{x_l}
\mathcal{N}(a \mid b, r) = \frac{e^{-(a - b)^2 / (2r)}}{\sqrt{2 \pi r}}
(a \pm b)^2 = a^2 + b^2 \pm 2 a b
\sqrt[3]{-8} = -2
\binom{1/2}{2} = -\frac18
17 \bmod 5 = 2
\sum_{k=1}^k 1 = k
(f \circ \sigma)'(a) = f'(\sigma(a)) \sigma'(a)
(a f + f f)(b) = a f(b) + f(b)^2
\frac{\partial G}{\partial a}(b, a) = 2 a b
\nabla \nabla q(x) = A^T A
(x \otimes y) x = (y^T x) x
\sum_{l > j} x_l x_j = \sum_{l < j} x_l x_j
\sum_{l'} x_{l'} + y_{l'} = \sum_l (x_l + y_l)
\sum_{l = 1, l < j}^n x_j = (j - 1) x_j
\nabla_x \|x\|^2 \cdot y = 2 x^T y
\operatorname{tr}(\operatorname{diag}(S)) = \operatorname{tr} S
\sum_{l \le j} S_{lj} + \sum_{l > j} S_{lj} = \sum_{l, j} S_{lj}
\sigma[a] = \sigma(a)
1e-3 = 0.001
[a]^+ = (a)_+
\tanh^{-1} p = \frac12 \log \frac{1 + p}{1 - p}
(a)_+ = \max\{a, 0\}
\mathbb{1}[a > b] + \mathbf{1}_{\{a \le b\}} = 1
\begin{cases} a & \text{if } a \ge 0, \\ -a & \text{otherwise} \end{cases} = |a|
\sum_j x_j + a = a + \sum_{j=1}^n x_j
\sum_j x_j - y_j = \sum_j (x_j - y_j)
-\sum_j x_j + y_j = -\sum_j (x_j + y_j)
\sum_{l \ne j} x_l + x_j = \sum_l x_l
\sum_{\substack{l = 1 \\ l \ne j}}^n x_l + x_j = \sum_l x_l
2 \sum_{l < j} x_l x_j = \sum_{l \ne j} x_l x_j
\sum_{1 \le l < j \le n} 1 = \binom{n}{2}
\sum_{l, j = 1}^n x_l y_j = \sum_l x_l \sum_j y_j
\sum_{l : x_l > 0} x_l = \sum_l \max(0, x_l)
\sum_{v \in \{-1, 1\}} (v + 2) = 4
\sum_l \delta_{lj} x_l = e_j^T x
\prod_j x_j \prod_l y_l = \prod_j x_j y_j
\max_j x_j - \min_j x_j = \max(x) + \max(-x)
1 + 2 + \dots + k = k (k + 1) / 2
1 + 3 + \dots + (2k - 1) = k^2
1 + p + p^2 + \cdots + p^k = \sum_{l=0}^k p^l
g_k + p g_{k-1} + \dots + p^k g_0 = \sum_{l=0}^k p^l g_{k-l}
a + x_1 y_1 + \ldots + x_n y_n = a + x^T y
x_1 x_2 \cdots x_n = \prod_j x_j
(x_1, \dots, x_n)^T = x
(A x - c)_i = \sum_j A_{ij} x_j - c_i
A_{i,:} x = A_i x
(A B)_{il} = A_{i \cdot} B_{\cdot l}
S_{j,:}^T = (S^T)_{:,j}
|x|^T \mathbf{1} = \|x\|_1
e^{\max(a, b) + s} = \exp(\max(a, b)) e^s
(S^T)_{jl} = S_{lj}
\bm\theta^\intercal \hat y = \sum_j \theta_j \widehat{y}_j
w^{*T} x = {w^\star}^\mathsf{T} x
u^{(i)T} x = \sum_j u^{(i)}_j x_j
\alpha^T c = \sum_i \alpha_i c_i
A (I + B A) = (I_m + A B) A
\mathbf{1}^T x = \sum_j x_j
1 - x = \mathbf{1} - x
S y^T x = (y^T x) S
\|A\|_F^2 = \operatorname{Tr} A^T A
\langle A, B^T \rangle_F = \mathrm{tr}(A B)
\|x\|_1 = \sum_j |x_j|
\|x\|_{A^T A} = \|A x\|_2
|S| = \det S
\begin{bmatrix} a & b \\ s & 1 \end{bmatrix} \begin{pmatrix} 1 \\ 0 \end{pmatrix} = (a, s)^T
\frac{d}{da} a e^a = (a + 1) e^a
\frac{\mathrm{d}^2 f}{\mathrm{d} a^2} = f''(a)
(a^3)' = \partial_a a^3
\left. \frac{d}{dv} e^{a v} \right|_{v=0} = a
\left[ v^2 \right]_0^a = a^2
\nabla_x q(x)^T y = y^T A^T A x
\nabla_x x^T S x = (S + S^T) x
\nabla_x q(y) = A^T A y
\nabla_x h(2x) = 2 \nabla h(2x)
\frac{\partial^2 q}{\partial x \partial x^T} = \nabla^2 q(y)
\partial q / \partial x_j = (A^T A x)_j
\frac{\partial x_j}{\partial x_l} = \delta_{jl}
\frac{\partial}{\partial r^2} r^4 = 2 r^2
J_F(x) = A
H_q(x) = A^T A
\nabla G(a, b) = \begin{pmatrix} 2 a b \\ a^2 \end{pmatrix}
\frac{\partial G}{\partial a}(1, 2) = 4
G(a = 1, b) = b
\frac{\partial L}{\partial z} = z
\frac{\partial L}{\partial A} = z x^T
\sigma'(x) = \sigma(x) \odot (1 - \sigma(x))
\int_0^1 -v \, dv = -\frac12
K(c) + K(a) = c^T c + a^2
\int_0^1 v^2 + a \, dv = \frac13 + a
\int_0^1 \int_0^2 v \, dv \, \mathrm{d}w = 2
""".strip().splitlines()


BLOCKS = [
    r"\begin{pmatrix} x \\ c \end{pmatrix}^T \begin{pmatrix} S & B \\ 0 & I \end{pmatrix}"
    r"\begin{pmatrix} y \\ c \end{pmatrix} = x^T S y + x^T B c + c^T c",
    r"\begin{bmatrix} x \\ a \end{bmatrix} = (x_1, \dots, x_n, a)^T",
    r"(a, x^T)^T = \begin{bmatrix} a \\ x \end{bmatrix}",
    r"[u^{(1)}, \dots, u^{(m)}] c = \sum_i c_i u^{(i)}",
    r"\begin{pmatrix} u^{(1)T} \\ \vdots \\ u^{(m)T} \end{pmatrix} x = [x^T u^{(i)}]_i",
    r"A^T = \begin{pmatrix} A_{11} & \dots & A_{m1} \\ \vdots & & \vdots \\ "
    r"A_{1n} & \dots & A_{mn} \end{pmatrix}",
    r"\begin{pmatrix} 1 & 2 \\ & 1 \end{pmatrix}^2 = \begin{pmatrix} 1 & 4 \\ 0 & 1 \end{pmatrix}",
    r"(A \otimes B)(B \otimes A) = A B \otimes B A",
    r"\operatorname{diag}(x_1, \dots, x_n) y = x \odot y",
]


@pytest.mark.parametrize(("text", "doubted"), [(r"\frac14", True), (r"\frac14 + \frac18", False)])
def test_numbers_with_one_ratio_are_a_geometric_series(text, doubted, scope):
    reading = read_term(rf"\frac12 + {text} + \dots", scope)
    (series,) = reading.goals
    assert (series.low, series.body.args[0].value, series.body.args[1].args[0].value) == (ZERO, 0.5, 0.5)
    assert bool(reading.doubts) == doubted


@pytest.mark.parametrize("text", IDENTITIES + BLOCKS)
def test_notation_means_what_it_should(text, scope):
    reading = read_term(text, scope)
    assert reading.error is None
    (goal,) = reading.goals
    found = search(Problem(goal), "quick")
    assert found.defined
    assert found.counterexample is None


@pytest.mark.parametrize("text", IDENTITIES)
def test_a_printed_term_reads_back_as_itself(text, scope):
    reading = read_term(text, scope)
    printed = latex(reading.goals[0])
    again = read_term(printed, reading.scope)
    assert [latex(goal) for goal in again.goals] == [printed]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"1 + p + p^2 + \cdots", r"\sum_{k=0}^\infty p^k"),
        (r"1 + a + \frac{a^2}{2!} + \frac{a^3}{3!} + \dots", r"\sum_{k=0}^\infty \frac{a^k}{k!}"),
        (r"1 - p + p^2 - \dots", r"\sum_{k=0}^\infty (-1)^k p^k"),
    ],
)
def test_endless_dots_are_a_series(text, meaning, scope):
    assert latex(read_term(text, scope).goals[0]) == latex(read_term(meaning, scope).goals[0])


@pytest.mark.parametrize(
    "text",
    [
        r"a / b s",
        r"\log r \sum_i x_i",
        r"\arg\min_a (a - b)^2 + 1",
        r"\log(r)^2",
        r"\sum_k g_k - g_k",
        r"\prod_j x_j \cdot a",
        r"S^{-1}_{jl}",
        r"\nabla_x (S x)",
        r"\frac{d}{da} (a + 1) e^a",
    ],
)
def test_ambiguous_notation_has_two_named_readings(text, scope):
    reading = read_term(text, scope)
    assert len(reading.goals) == len(set(reading.descriptions)) == 2


@pytest.mark.parametrize(
    "text",
    [
        r"\frac12 + \frac15 + \frac17 + \dots",
        r"\begin{pmatrix} A & S \\ S & A \end{pmatrix}",
        r"1 + a + \frac{a^2}{2} + \dots",
        r"1 + 2 + 4 + \dots + k",
        r"a \pm b",
        r"x^2",
        r"\|S\|_1",
        r"S^{1/2}",
        r"\exp(S)",
        r"x \times y",
        r"\frac{\partial a}{\partial b}",
        r"\sum_l x_l c_l",
        r"\mathbb{E}[a \mid b]",
        r"f(a > b)",
        r"a \text{ apples } b",
        r"2 3",
        r"(a + b",
        r"\unknown{a}",
    ],
)
def test_unclear_notation_is_refused_without_blame(text, scope):
    assert type(read_term(text, scope).error) not in (type(None), Clash)


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("a + y^T A x", "y^T A"),
        ("x + c = x", "x + c"),
        ("x y", "x y"),
        (r"\det A", r"\det A"),
        ("h(c)", "h(c)"),
    ],
)
def test_a_clash_of_shapes_has_its_span(text, at, scope):
    error = read_term(text, scope).error
    assert isinstance(error, Clash)
    assert "shape" in error.message
    assert text[slice(*error.span)] == at


@pytest.mark.parametrize(
    ("text", "name"), [("a + v", "v"), ("x_0", "x_0"), (r"\bar x", r"\bar{x}"), ("x'", "x'")]
)
def test_an_undeclared_name_is_named(text, name, scope):
    error = read_term(text, scope).error
    assert isinstance(error, Undeclared)
    assert error.name == name


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [("x_j", "1", "n"), ("x_{j+1} - x_j", "1", "n - 1"), ("g_{t-1}", "1", None), ("g_{t+1}", "0", None)],
)
def test_a_free_index_runs_over_what_it_indexes(text, low, high, scope):
    (index,) = read_term(text, scope).bound
    assert (latex(index.domain.low), index.domain.high and latex(index.domain.high)) == (low, high)


@pytest.mark.parametrize("text", [r"e^a \approx 1 + a", r"e^a = 1 + O(a)", r"a \propto b"])
def test_an_approximation_is_read_and_asserts_nothing(text, scope):
    reading = read_term(text, scope)
    assert (reading.error, reading.asserts, reading.goals) == (None, False, ())


def test_errors_survive_the_way_back_from_a_worker():
    clash = Clash("shape", (1, 2), place="a sum", guessed=True, broadcast=True)
    for error in (Unreadable("why", (1, 2)), Undeclared("v", (1, 2)), clash):
        assert vars(pickle.loads(pickle.dumps(error))) == vars(error)
