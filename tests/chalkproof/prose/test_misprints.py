import pytest

MISPRINTS = {
    r"m = \frac1n \sum_{i=1}^n x_j": "the sum runs over $i$, but has $j$ in it and no $i$",
    r"f(x) = \sum_{j=0}^p w_p x^p": "the sum runs over $j$, but has $p$ in it and no $j$",
    r"L \propto \prod_{j=1}^R q_r": "the product runs over $j$, but has $r$ in it and no $j$",
    r"s_k = \frac{e^{z_k}}{\sum_j e^{z_k}}": "the sum runs over $j$, but has $k$ in it and no $j$",
    r"H = \sum_x \sum_x p(x, y)": "two sums in a row run over $x$",
    r"J = \sum_y g(y) - \sum_x p(y)": "the sum runs over $x$, but has $y$ in it and no $x$",
    r"P_t = \sum_{s=0}^t r_t": "the sum runs over $s$, but has $t$ in it and no $s$",
    r"g(a) = \max\{0, u\}": "the function of $a$ has $u$ in its formula and no $a$",
    r"d = \frac{\partial L}{\partial h} \frac{\partial h}{w}": (
        r"a derivative has $\partial$ above, and none below"
    ),
    r"G(y) = \int_0^y g(t) \, dy": "the integral runs over $y$, but has $t$ in it and no $y$",
    r"p(a) = \int p(a \mid w) p(w) \, da": "it takes out $a$, which the left side has, and leaves $w$ in",
    r"q(u) = \sum_u q(u, v)": "it takes out $u$, which the left side has, and leaves $v$ in",
    r"\hat\beta = \arg\min_w \|y - X \beta\|^2": r"it optimises over $w$, but has $\beta$ in it and no $w$",
    r"q(z \mid x) = \mathcal{N}(x; m, S)": "the density of $z$ is taken at $x$",
    r"\sigma(a) = \frac{1}{1 + e^{-t}}": "the function of $a$ has $t$ in its formula and no $a$",
    r"H_{jk} = \frac{\partial L}{\partial w_j \partial w_k}": (
        r"a derivative by two variables has $\partial$ above, and not $\partial^2$"
    ),
    r"t = \frac{s_1^2 + s_1^2}{s_2}": "the two terms are the same",
    r"r = \frac{p(x \mid c = 1)}{p(x \mid c = 0) + p(x \mid c = 0)}": "the two terms are the same",
    r"g(u) = \begin{cases} u & u < 1 \\ 1 & u < 1 \end{cases}": "two cases have the same condition",
    r"y = w_0 + w_1 a + w_1 b + w_3 a b": "this $w$ is numbered 1, where the series has 2",
    r"s = a_1 b_2 + a_2 b_2 + \dots + a_n b_n": "this $b$ is numbered 2, where the series has 1",
    r"s = w_1 x_1 + w_2 x_2 + \dots + w_d X_d": "this is $X$, where the series has $x$",
    r"\nu = (v_1, \nu_2, \dots, \nu_k)": r"this is $v$, where the series has $\nu$",
}
MEANT = [
    r"$$v = \sum_{i=1}^n \mu_k = n \mu_k$$",
    r"$$S_k = \sum_{i=1}^n \mu_k$$",
    r"$$s \le \sum_{t=1}^T h_T$$",
    r"$$v = \sum_i c$$",
    r"$$F(y) = \int_0^1 g(y) \, dx$$",
    r"$$A = \int_0^T v(x) \, dt$$",
    r"With $y = x^2$, $$m = \int f(y) \, dx$$",
    r"$$p(y \mid x) = \mathcal{N}(r; 0, s)$$ where $r = y - w x$.",
    r"$$p(y \mid x) = \mathcal{N}(x; y, s)$$",
    r"$$\sigma(x) = \frac{1}{1 + e^{-z}}$$ where $z$ is the input of the unit.",
    r"$$r = \frac{\partial y \, \partial z}{\partial z \, \partial x}$$",
    r"$$S = X_1 + X_1$$",
    r"$$c = \frac{\mu_1 - \mu_1}{s} = 0$$",
    r"$$d(x_1, x_1) = |x_1 - x_1|$$",
    r"Putting in the first point gives $$r = \frac{x_1 - x_1}{h}$$",
    r"$$y = w_0 + w_1 a + w_2 b + w_2 c$$",
    r"$$s = a_1 b_1 + a_2 b_1 + \dots + a_n b_n$$",
    r"If $b_2 = b_1$ then $$s = a_1 b_1 + a_2 b_1 + a_3 b_3 + \dots + a_n b_n$$",
    r"$$p(D \mid w) = \mathcal{N}(y \mid X w, S)$$",
    r"$$p(a \mid b) = \frac{p(a, b)}{\sum_a p(a, b)}$$",
    r"$$E = \int_0^L V(y) \, dx$$",
    r"$$D = \begin{pmatrix} k(u_1 - u_1) & k(u_1 - u_2) \end{pmatrix}$$",
    r"$$S_n = s_0 + S_1 + \dots + S_n$$",
    r"$$g = E[h(x_1, X_2, \dots, X_n)]$$",
    r"$$s = \begin{cases} 1 & p = 1/2 \\ -1 & p = 1/2 \end{cases}$$",
    r"The restricted model is $$y = w_0 + w_1 a + w_1 b + w_3 c$$",
    r"$$\hat\theta = \arg\max_\Theta L(\theta)$$",
    r"$$P(A) = \sum_A p(\omega)$$",
    r"$$\frac{\partial \log Z}{\partial b} \partial b = \frac{\partial Z}{Z}$$",
    r"$$h = (s_0, a_1, \dots, a_t)$$",
]


@pytest.mark.parametrize(("formula", "reason"), MISPRINTS.items())
def test_a_misprint_is_suspect_even_in_a_definition(formula, reason, judged):
    assert [each.outcome.reason for each in judged(f"$${formula}$$") if each.evidence] == [reason]


@pytest.mark.parametrize("text", MEANT)
def test_what_only_looks_like_one_is_not(text, verdicts):
    assert "suspect" not in verdicts(text)


def test_a_misprint_that_is_shown_as_a_mistake_is_not_flagged(verdicts):
    assert "suspect" not in verdicts(r"A common mistake is to write $$t = \frac{s_1^2 + s_1^2}{s_2}$$")
