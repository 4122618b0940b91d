"""Notation that only free prose is allowed, and slips that show in the form of a formula."""

import pytest

from chalkproof.checking.repair.edit import edited

GAUSSIAN = r"$$\mathcal{N}(x; \mu, \Sigma) = \frac{1}{\sqrt{(2\pi)^d \det \Sigma}} "
GAUSSIAN += r"e^{-\frac12 (x-\mu)^\top %s (x-\mu)}$$"
WIDE = r"$$\int_{\mathbb{R}^n} e^{-\frac12 (x^T x - %s t^T t)} dx "
WIDE += r"= e^{t^T t} \int_{\mathbb{R}^n} e^{-x^T x / 2} dx$$"
TIED = r"%s $$\frac{\partial}{\partial J_{kl}} \sum_{i=1}^n \sum_{j=1}^n J_{ij} s_i s_j = 2 s_k s_l$$"
DENSITY = "Let $p(x) = \\lambda e^{-\\lambda x}$ with $\\lambda > 0$. Then\n\n$$\\log p(x) = %s$$"
PATTERNS = (
    r"$$\frac{\partial}{\partial w_j} \frac12 \sum_\mu (t^\mu - \sum_i w_i x_i^\mu)^2"
    r" = %s\sum_\mu (t^\mu - \sum_i w_i x_i^\mu) x_j^\mu$$"
)
VERDICTS = {
    "size of a vector of ones": (
        r"$$q = (\frac1n \mathbf{1} \mathbf{1}^\top)^2 = \frac1n \mathbf{1} \mathbf{1}^\top$$",
        ["proved"],
    ),
    "case before a colon": (r"$$x > 0: \quad q = \frac{d}{dx} |x| = 1$$", ["proved"]),
    "reason that names a function": (
        r"$$q = (a + b)^2 = a^2 + ab + b^2 \quad \text{form of $f$}$$",
        ["suspect"],
    ),
    "constraint after a colon": (r"$$\text{subject to}: \quad (a + b)^2 \ge a$$", []),
    "sum over the wrong letter that is carried along": (
        r"$$q = \sum_{i=1}^K 2 a_k = 2 \sum_{i=1}^K a_k \approx \sum_{i=1}^K b_k$$",
        ["suspect", "proved"],
    ),
    "value of an antiderivative": (
        r"If so, the area is $\int_0^1 x\,dx = \left[\frac12 x^2\right]_0^1 = 2$.",
        ["proved", "suspect"],
    ),
    "therefore before a bracket": (r"Expanding, $$\therefore (a+b)^2 = a^2 + 2ab + b^2$$", ["proved"]),
    "joining word with no command": (
        r"Expanding, $$(a+b)^2 = a^2 + 2ab + b^2 \ where\ a \in \mathbb{R}$$",
        ["proved"],
    ),
    "optimum with no command": (r"Expanding, $$max(a,b) + min(a,b) = a + b$$", ["proved"]),
    "triangle for a gradient": (r"$$\triangledown_x \|x\|^2 = x$$", ["suspect"]),
    "bold in a box": (
        r"Expanding, $$\|\mbox{\boldmath $x$}\|^2 = \boldsymbol{x}^T \boldsymbol{x}$$",
        ["proved"],
    ),
    "one form for each size of type": (
        r"Expanding, $$\mathchoice{a}{a}{a}{a} (a + b) = a^2 + ab$$",
        ["proved"],
    ),
    "differential": (r"$$d(x^T A x) = dx^T A x + x^T A \, dx = x^T (A + A^T) dx$$", ["proved"] * 2),
    "differential of a trace": (
        r"$$d \operatorname{tr}(X^T X) = 2 \operatorname{tr}(X^T dX) = q$$",
        ["proved"],
    ),
    "sign of a differential": (r"$$q = d(X^{-1}) = X^{-1} dX \, X^{-1}$$", ["suspect"]),
    "iterates": (
        r"$$\|x^k - h g^k\|^2 = \|x^k\|^2 - 2 h \langle g^k, x^k \rangle + h^2 \|g^k\|^2$$",
        ["proved"],
    ),
    "square of a vector": (r"$$\|u - v\|^2 = u^2 - 2 \langle u, v \rangle + v^2$$", ["proved"]),
    "gradient as a row": (
        r"$$q = \nabla f(\mathbf{x}) (2 \mathbf{h}) = 2 \nabla f(\mathbf{x}) \mathbf{h}$$",
        ["proved"],
    ),
    "declared function": (
        r"For $f: \mathbb{R} \to \mathbb{R}$, $$\frac{d}{dx} [2 f(x)] = 2 f'(x)$$",
        ["proved"],
    ),
    "order of a derivative": (r"$$q = \nabla^2 x_t = \nabla x_t$$", ["unchecked"]),
    "value of a density": (r"It is defined if $p(x) = 0$. So $$q = p(x) + p(x) = 3 p(x)$$", ["suspect"]),
    "repeated sign": (r"$$(a + b)^2 = \\ = a^2 + 2 a b + b^2$$", ["proved"]),
    "name in words": (r"$$\text{total error} = a + a = 2 a$$", ["proved"]),
    "energy": (r"$$q = E(x, y) + E(x, y) = 2 E(x, y)$$", ["proved"]),
    "dual norm": (r"$$q = \|A\|_* + \|A\|_* = 2 \|A\|_*$$", ["proved"]),
    "positive part": (r"$$q = (1 - z)^+ = \max(0, 1 - z)$$", ["proved"]),
    "largest eigenvalue": (
        r"$$\sum_{i=1}^n \lambda_{\max} \lambda_i = \lambda_{\max} \sum_{i=1}^n \lambda_i$$",
        ["proved"],
    ),
    "inverse of a product": (r"For matrices, $$q = (A B)^{-1} = A^{-1} B^{-1}$$", ["suspect"]),
    "capitals of no type": (r"$$q = (A B)^{-1} = A^{-1} B^{-1}$$", ["unchecked"]),
    "stroke between products": (r"$$q = c \cdot u / d \cdot u = \frac{c}{d}$$", ["unchecked"]),
    "imaginary unit": (r"$$q = (a + i b)(a - i b) = a^2 + i^2 b^2$$", ["unchecked"]),
    "smooth function": (
        r"As $f$ is $L$-smooth, $$f(x - h \nabla f(x)) \le f(x) - h (1 - L h / 2) \|\nabla f(x)\|^2$$",
        ["proved"],
    ),
    "another function is smooth": (
        r"As $g$ is $L$-smooth, $$f(x - h \nabla f(x)) \le f(x) - h (1 - L h / 2) \|\nabla f(x)\|^2$$",
        ["unchecked"],
    ),
    "convex function": (r"For a convex function $f$, $$f(x) - f(y) \le \nabla f(x)^T (x - y)$$", ["proved"]),
    "strongly convex function": (
        r"For an $m$-strongly convex $f$, $$(\nabla f(x) - \nabla f(y))^T (x - y) \ge m \|x - y\|^2$$",
        ["proved"],
    ),
    "thin spaces": (r"$$a = 2 u \,\,\,\,\,\, b = 3 u$$ So $$a + b = 5 u = u + 4 u$$", ["proved"] * 2),
    "own tanh": (
        "We have\n\n$$\\tanh(x) = \\frac{2}{1 + e^{-x}} - 1$$\n\nThen\n\n"
        r"$$q = 1 - \tanh(2 u) = 2 - \frac{2}{1 + e^{-2 u}}$$",
        ["suspect", "unchecked"],
    ),
    "gradient without its vector": (r"$$\nabla_w \frac12 (w^\top x - t)^2 = w^\top x - t$$", ["suspect"]),
    "the same over samples": (
        r"$$\nabla_w \sum_i (w^\top x^{(i)} - t^{(i)})^2 = 2 \sum_i (w^\top x^{(i)} - t^{(i)})$$",
        ["suspect"],
    ),
    "frobenius norm without its root": (r"$$\|A\|_F = \sum_{i,j} A_{ij}^2$$", ["suspect"]),
    "entry of a symmetric matrix": (TIED % "The couplings are symmetric.", ["unchecked"]),
    "entry of any matrix": (TIED % "Take any couplings.", ["suspect"]),
    "result in thousands": (
        r"It costs $$30 \cdot 200 = 3 \cdot 2000 = 6$$ thousand.",
        ["proved", "unchecked"],
    ),
    "generic constant": (
        r"Here $c$ is a constant that may change from line to line. $$r = c u + c u = c u$$",
        ["unchecked"],
    ),
    "label that is zero": (
        r"For ham, $$\ell = -t \log q - (1 - t) \log(1 - q) = -\log(1 - q)$$",
        ["unchecked"],
    ),
    "value of an integral": (r"We find $$A = \int_0^1 3 u \, du = \frac23$$", ["suspect"]),
    "independent columns": (
        r"Let $A$ have independent columns. $$b = (A^\top A)^{-1} A^\top A v = v$$",
        ["proved"],
    ),
    "outcome named j": (r"$$\log \frac{1}{P(j)} = \log P(j)$$", ["suspect"]),
    "differential of a vector p": (r"$$d(p p^T) = dp \, p^T + p \, dp^T$$", ["proved"]),
    "design matrix on the wrong side": (
        "We get\n\n$$X^T X v = X^T t$$\n\nand hence\n\n$$v = X^T t (X^T X)^{-1}$$",
        ["unchecked"],
    ),
    "step of a recurrence": (
        r"Let $v_{t+1} = v_t + c g_t$. Then $$\|v_{t+1}\|^2 = \|v_t\|^2 + 2 c g_t^\top v_t + c \|g_t\|^2$$",
        ["suspect"],
    ),
    "logarithm of a density": (DENSITY % r"\log \lambda - \lambda x", ["proved"]),
    "with a wrong sign": (DENSITY % r"\log \lambda + \lambda x", ["suspect"]),
    "with a constant left out": (DENSITY % r"-\lambda x", []),
    "function at a sum": (
        "Let $f(v) = v^\\top A v$ with $A$ symmetric. Then\n\n$$f(v + h) = f(v) + h^\\top A v + f(h)$$",
        ["suspect"],
    ),
    "kronecker delta": (
        r"Let $s_k = u_k / \sum_j u_j$. Then "
        r"$$u_l \frac{\partial s_k}{\partial u_l} = s_k (\delta_{kl} - s_k)$$",
        ["suspect"],
    ),
    "variance of a coin": (
        r"Let $X \sim \mathrm{Bernoulli}(q)$. Then $$v = \mathbb{E}[X^2] - \mathbb{E}[X]^2 = q + q^2$$",
        ["suspect"],
    ),
    "patterns": (PATTERNS % "-", ["proved"]),
    "patterns, and a lost sign": (PATTERNS % "", ["suspect"]),
    "power series": (r"$$\frac{d}{dx} \sum_{\nu=0}^{2} x^\nu = 1 + 2 x$$", ["proved"]),
    "triangle inequality": (r"By the triangle inequality, $$\|u + v\| \ge \|u\| + \|v\|$$", ["suspect"]),
    "one term of a defined sum": (
        r"Let $F = \sum_{n=1}^N (x_n - m)^2$. Then $$\frac{\partial F}{\partial m} = 2 (m - x_n)$$",
        ["unchecked"],
    ),
    "one term of a written sum": (
        r"For a single point, $$\frac{\partial}{\partial m} \sum_n (x_n - m)^2 = 2 (m - x_n)$$",
        ["unchecked"],
    ),
    "another density": (
        "Let $p(x) = e^{-c x^2}$. For waiting times one uses\n\n$$\\log p(x) = -c x$$",
        [],
    ),
    "stroke between equal sides": (
        r"$$\frac{a u}{b v} \cdot \frac{v}{u} = \frac{a \cdot u / b \cdot v}{u / v} = \frac{a}{b}$$",
        ["unchecked"] * 2,
    ),
    "differential equation": ("Thus\n\n$$\\frac{d}{dx} g(2x) = 2 g(2x)$$", ["unchecked"]),
    "pattern with no sum": (r"$$\|w + x^\mu\|^2 = \|w\|^2 + 2 w \cdot x^\mu + \|x^\mu\|^2$$", ["proved"]),
    "power mu": (r"$$q = x^\mu x = x^{\mu + 1}$$", ["proved"]),
    "inverse transpose": (r"$$\frac{\partial}{\partial S} \log |S| = S^{-\top}$$", ["conditional"]),
    "quadratic form in H": (
        r"Let $E(w) = \frac12 (w - v)^T H (w - v)$ with $H$ symmetric. Then $$\nabla E(w) = H (w - v)$$",
        ["proved"],
    ),
    "prime as part of a name": (
        r"Here $X \in \mathbb{R}^{m \times n}$ and $V \in \mathbb{R}^{n \times k}$. We get "
        r"$$q = X' V + X' V = 2 X' V$$",
        ["unchecked"],
    ),
    "gaussian": (GAUSSIAN % r"\Sigma^{-1}", ["proved"]),
    "gaussian with no inverse": (GAUSSIAN % r"\Sigma", ["suspect"]),
    "sigmoid": (r"$$\mathrm{sigmoid}(z) = \frac{1}{1 + e^{z}}$$", ["suspect"]),
    "inside an integral": (WIDE % "2", ["conditional"]),
    "slip inside an integral": (WIDE % "3", ["suspect"]),
    "inside an optimum": (r"$$q = \min_w (w - a)^2 b = \min_w b w^2 - 2 a b w + a^2 b$$", ["conditional"]),
    "inside a mean": (
        r"$$q = \mathbb{E}[u (a + b) \mid y = 1] = \mathbb{E}[u a \mid y = 1] + \mathbb{E}[u b \mid y = 1]$$",
        ["proved"],
    ),
    "two cases of a definition": (
        "Either $$L = a - b c$$ or else $$L = a + b c.$$ In the first case $$\\frac{dL}{db} = -c = 0 - c.$$",
        ["unchecked", "proved"],
    ),
}
REPAIRS = {
    r"\frac{d}{du} (c \, h(u)) = c \, h(u)": r"c \, h'(u)",
    r"\nabla_w \log(1 + e^{t w^\top x}) = \frac{t}{1 + e^{-t w^\top x}}": r"\frac{t}{1 + e^{-t w^\top x}} x",
    r"\nabla_w (w^\top b + \lambda \|w\|^2) = b + 2 \lambda": r"b + 2 \lambda w",
    r"\nabla_w (w^\top b + \lambda \|w\|^2) = b + 2 w": r"b + 2 \lambda w",
    r"\nabla_w \sum_i c_i w^\top x_i = c_i x_i": r"\sum_i c_i x_i",
    r"\frac{\partial}{\partial w_j} \sum_i c_i w^\top x_i = \sum_i c_i": r"\sum_i c_i x_{ij}",
    r"\frac{\partial}{\partial b} \sum_i c_i (w^\top x_i + b) = \sum_i c_i x_i": r"\sum_i c_i",
    r"\frac{\partial}{\partial M} \log \det M = M^\top": r"(M^{-1})^\top",
    r"\frac{d}{du} \frac{u}{1 + u} = \frac{1}{1 + u}": r"\frac{1}{(1 + u)^2}",
    r"\frac{d}{du} \log(1 + e^u) = \frac{u}{1 + e^u}": r"\frac{e^u}{1 + e^u}",
    r"\mathrm{Var}(c X + b) = c^2 \mathrm{Var}(X) + b": r"c^2 \mathrm{Var}(X)",
}


@pytest.mark.parametrize(("text", "expected"), VERDICTS.values(), ids=VERDICTS)
def test_notation_is_read_as_its_author_means_it(text, expected, verdicts):
    assert verdicts(text) == expected


@pytest.mark.parametrize(("formula", "right"), REPAIRS.items())
def test_a_slip_in_a_derivation_is_mended_on_the_side_that_was_worked_out(formula, right, judged):
    (found,) = judged(f"$${formula}$$")
    assert edited(formula, found.repair.edit.splices, found.repair.span).strip() == right


def test_two_equal_means_define_no_function(judged):
    *_, last = judged(r"Here $E(D_1) = E(D_2)$. Then $$q = E(X + X) = 2 E(X)$$")
    assert last.outcome.verdict == "proved"
    assert not any("D_1" in fact for fact in last.assumed)


def test_the_rules_of_probability_do_not_count_against_a_step_with_a_definition(verdicts):
    assert "suspect" not in verdicts(
        r"Here $Z_n = \mathbb{E}_P[Z \mid F_n]$. It gives "
        r"$$q = \mathbb{E}_{P(\cdot \mid F_n)}[(\frac{Z_\infty}{Z_n} - 1)^+]"
        r" = 1 - \mathbb{E}_{P(\cdot \mid F_n)}[\min(\frac{Z_\infty}{Z_n}, 1)]$$"
    )
