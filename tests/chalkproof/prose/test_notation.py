"""Notation that only free prose is allowed, and slips that show in the form of a formula."""

import pytest

GAUSSIAN = r"$$\mathcal{N}(x; \mu, \Sigma) = \frac{1}{\sqrt{(2\pi)^d \det \Sigma}} "
GAUSSIAN += r"e^{-\frac12 (x-\mu)^\top %s (x-\mu)}$$"
WIDE = r"$$\int_{\mathbb{R}^n} e^{-\frac12 (x^T x - %s t^T t)} dx "
WIDE += r"= e^{t^T t} \int_{\mathbb{R}^n} e^{-x^T x / 2} dx$$"
VERDICTS = {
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
MISBOUND = {
    r"m = \frac1n \sum_{i=1}^n x_j": "the sum runs over $i$, but has $j$ in it and no $i$",
    r"f(x) = \sum_{j=0}^p w_p x^p": "the sum runs over $j$, but has $p$ in it and no $j$",
    r"L \propto \prod_{j=1}^R q_r": "the product runs over $j$, but has $r$ in it and no $j$",
    r"s_k = \frac{e^{z_k}}{\sum_j e^{z_k}}": "the sum runs over $j$, but has $k$ in it and no $j$",
    r"H = \sum_x \sum_x p(x, y)": "two sums in a row run over $x$",
    r"J = \sum_y g(y) - \sum_x p(y)": "the sum runs over $x$, but has $y$ in it and no $x$",
}


@pytest.mark.parametrize(("text", "expected"), VERDICTS.values(), ids=VERDICTS)
def test_notation_is_read_as_its_author_means_it(text, expected, verdicts):
    assert verdicts(text) == expected


@pytest.mark.parametrize(("formula", "reason"), MISBOUND.items())
def test_a_sum_over_the_wrong_letter_is_suspect_even_in_a_definition(formula, reason, judged):
    assert [each.outcome.reason for each in judged(f"$${formula}$$") if each.evidence] == [reason]


@pytest.mark.parametrize(
    "formula",
    [
        r"v = \sum_{i=1}^n \mu_k = n \mu_k",
        r"S_k = \sum_{i=1}^n \mu_k",
        r"s \le \sum_{t=1}^T h_T",
        r"v = \sum_i c",
    ],
)
def test_a_sum_of_equal_terms_is_not(formula, verdicts):
    assert "suspect" not in verdicts(f"$${formula}$$")
