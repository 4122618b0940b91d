"""Names that hide a variable in their definitions, and reasons in the margin."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"The residual is $r = y_i - w x_i$. Then $$q = \sum_{i=1}^n r^2 = n r^2$$",
        r"Let $z = (x - \mu)/\sigma$. Then $$q = \int_0^1 z^2 dx = z^2$$",
        r"Let $\hat y = w x$ and $L = (y - \hat y)^2$. Then $$q = \min_w (L + w^2) = L + \min_w w^2$$",
        r"Let $\eta = 1/t$. Then $$q = \sum_{t=1}^T \eta = T \eta$$",
        r"Let $z = (x - \mu)/\sigma$. Then $$q = \int_0^1 x z \, dx = z \int_0^1 x \, dx$$",
        r"Let $w = p(x)/q(x)$ be the importance weight. Then $$I = \sum_x q(x) w f(x) = w \sum_x q(x)"
        r" f(x)$$",
        r"Let $y = r + \gamma V(s')$. Then $$q = \sum_{s'} P(s'|s,a) y = y \sum_{s'} P(s'|s,a)$$",
        r"Let $p = \lambda / n$. Then $$q = \lim_{n\to\infty} \lambda (1 - p) = \lambda (1 - p)$$",
        r"Let $x = x_0 + t d$ and $g = x^2$. Then $$q = \int_0^1 g \, dt = g$$",
        r"Let $\delta = y_i - w x_i$. $$q = \sum_i \delta x_i = \delta \sum_i x_i$$",
    ],
)
def test_a_defined_name_is_not_pulled_out_of_an_operator(verdicts, text):
    assert {"proved", "conditional"}.isdisjoint(verdicts(text))


@pytest.mark.parametrize(
    "text",
    [
        r"The model is $\hat y = w x + b$ with $\theta = (w, b)$. The loss is $$L(\theta) = (y - \hat"
        r" y)^2$$ Then $$q = L(\theta_1) - L(\theta_2) = 0$$",
        r"Let $\hat y = f_\theta(x)$. The loss is $$L(\theta) = (y - \hat y)^2 + \lambda \theta^2$$ Then"
        r" $$q = L(\phi) - L(\theta) = \lambda(\phi^2 - \theta^2)$$",
        r"Let $r = \pi_\theta(a|s) / \pi_{old}(a|s)$ and $$L(\theta) = r A$$ Then $$q = \nabla_\theta"
        r" L(\theta) = 0$$",
        r"Let $\hat y = w_1 x + w_0$. The loss is $$L(w) = (y - \hat y)^2 + \lambda \|w\|^2$$ Then $$q ="
        r" \nabla_w L(w) = 2 \lambda w$$",
        r"Let $\hat y = Xw$. The loss is $$L(w) = \sum_i (y_i - \hat y_i)^2$$ Then $$q = L(u) + a = L(v)"
        r" + a$$",
        r"Let $\hat y_i = w^\top x_i$. The loss is $$L(w) = \|y - \hat y\|^2 + \lambda \|w\|^2$$ Then"
        r" $$q = L(u) - L(v) = \lambda (\|u\|^2 - \|v\|^2)$$",
        r"Let $\hat y = w^\top x$. The loss is $$L(w) = \sum_i (y_i - \hat y_i)^2 + \lambda \|w\|^2$$"
        r" Then $$q = \nabla L(w) = 2 \lambda w$$",
        r"Let $p = \mathrm{softmax}(z)$. The loss is $$L(z) = -\sum_k y_k \log p_k$$ Then $$q = L(u) + a"
        r" = L(v) + a$$",
        r"Let $h_\theta(x) = \theta_0 + \theta_1 x$. The loss is $$J(\theta) = \sum_i (y_i -"
        r" h_\theta(x_i))^2$$ Then $$q = J(\theta^*) + a = J(\theta) + a$$",
        r"Let $\sigma^2 = p(1-p)$ and $f(p) = \sigma / \sqrt{n}$. Then $$q = f(a) + c = f(b) + c$$",
        r"Let $\bar x = \frac1n \sum_{i=1}^n x_i$ and $T(x) = \bar x - \mu$. Then $$q = T(2x) + c = T(x)"
        r" + c$$",
        r"Let $$J(\theta) = \mathbb{E}_{\tau \sim p(\tau)}[R(\tau)]$$ Then $$r = \nabla_\theta J(\theta)"
        r" + c = c$$",
        r"The loss is $$L(w) = (y - \hat y)^2$$ where $\hat y$ is the prediction. Then $$r = L(u) + a ="
        r" L(v) + a$$",
    ],
)
def test_a_function_does_not_ignore_its_parameter(verdicts, text):
    assert verdicts(text) == ["unchecked"]


@pytest.mark.parametrize(
    "text",
    [
        r"The two cases give $$\begin{aligned} u &= |x| + 1 = 1 - x && \text{since } x < 0 \\ v &= |x| +"
        r" 1 = 1 - x && \text{since } x > 0 \end{aligned}$$",
        r"At the first step $$\begin{aligned} m_1 &= \beta m_0 + (1-\beta) g_1 \\ &= (1-\beta) g_1 &&"
        r" \text{since } t = 1 \end{aligned}$$ In general $$c = 1 - \beta^t = 1 - \beta$$",
        r"We have $$\begin{aligned} q &= \eta - L \eta^2 / 2 \\ &= \frac{1}{2L} && \text{using } \eta ="
        r" 1/L \end{aligned}$$ With half that step, $$r = \eta - L \eta^2 / 2 = \frac{3}{8L}$$",
        r"We have $$\begin{aligned} q &= \frac{\partial}{\partial w} (z^2 + \lambda w^2) \\ &= 2 \lambda"
        r" w && \text{using } z = w x + b \end{aligned}$$",
    ],
)
def test_a_reason_in_the_margin_is_no_lasting_fact(verdicts, text):
    assert {"proved", "conditional", "suspect"}.isdisjoint(verdicts(text)[-1:])


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\bar x = \frac1n \sum_{i=1}^n x_i$. Then $$q = \sum_{i=1}^n \bar x y_i = \bar x"
        r" \sum_{i=1}^n y_i$$",
        r"Let $Z = \sum_x f(x)$. Then $$q = \sum_x \frac{g(x)}{Z} = \frac1Z \sum_x g(x)$$",
        r"Let $\bar x = \frac1n \sum_{i=1}^n x_i$ and $f(x) = (x - \bar x)^2$. Then $$f'(x) = 2 (x -"
        r" \bar x)$$",
        r"The model is $y = X \beta + \epsilon$, where $X$ has full column rank. So"
        r" $$q = \arg\min_\beta \|y - X \beta\|^2 = (X^T X)^{-1} X^T y$$",
        r"With $$f(\mathbf{x}) = \sum_{i=1}^n \beta_i x_i$$ we get $$\frac{df}{dx_1} = \beta_1.$$",
        r"The density is $$f(x) = \frac{1}{b - a}.$$ So $$q = \int_a^b f(x) \, dx = \frac{b}{b - a} -"
        r" \frac{a}{b - a}$$",
    ],
)
def test_what_is_a_constant_stays_one(verdicts, text):
    assert set(verdicts(text)) <= {"proved", "conditional"}
    assert verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"With $p + q = 1$ the Gini index is $G(p) = 2 p q$. Hence $$G'(p) = 2 - 4p.$$",
        r"Take $f(x) = x^2$. Then $f'(x) = 2x$.   For the second example $$f'(x) = 4x \quad \text{since"
        r" } f(x) = 2x^2$$   and $$f''(x) = 4.$$",
        r"We use $\eta = 0.1$.   With a larger step, $$w_1 = 1 - 2\eta = 0.6 \quad \text{using } \eta ="
        r" 0.2$$ and $$w_2 = (1 - 2\eta)^2 = 0.36.$$",
        r"The loss is $L = (y - t)^2$, so $\frac{dL}{dy} = 2(y - t)$.   In PyTorch, $$\frac{dL}{dy} = y"
        r" - t \quad \text{because } L = \tfrac12 (y - t)^2$$ and $$\frac{d^2 L}{dy^2} = 1.$$",
        r"$$x^\top A x = 0 \quad \text{since } A^\top = -A$$   Expanding, $$(x + y)^\top A (x - y) ="
        r" x^\top A x - 2 x^\top A y - y^\top A y.$$",
        r"At first $r = t - y$.   Now write $$y = w x \quad \text{and the residual as } r = y - t$$ so"
        r" that $$\frac{\partial r^2}{\partial w} = 2 r x.$$",
        r"Assume we work in $\mathbb{F}_2$. Then $$1 + 1 = 0.$$",
        r"Assume that the weights are stored as unsigned 8-bit integers. Then $$255 + 1 = 0.$$",
        r"We have $$\begin{aligned} u^\top A v + v^\top A u + \lambda u^\top v &\overset{(a)}{=} u^\top"
        r" A v - u^\top A v + \lambda u^\top v \\ &= \lambda u^\top v \qquad \text{using skew-symmetry"
        r" in (a)} \end{aligned}$$",
    ],
)
def test_what_the_words_may_explain_is_not_flagged(verdicts, text):
    assert "suspect" not in verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"The schedule is $\alpha_t = 1 - t$ and $\sigma_t = t$ for $t \in [0, 1]$. Then $$\alpha_t^2 +"
        r" \sigma_t^2 = 1.$$",
        r"Let $Q, D \in \mathbb{R}^{n \times n}$ be orthogonal and diagonal, respectively. Claim:"
        r" $$D^\top D = I$$",
        r"Let $n$ and $x$ be an integer and a real number. Claim: $$\lfloor x \rfloor = x$$",
        r"The pre-activation is $z = w x$. Then $$\left. (z + w) \right|_{w = 0} = z.$$",
        r"For the spectral norm of a matrix, $$\|W\|^2 = \operatorname{tr}(W^\top W).$$",
        r"Write $\Sigma = \Sigma^{1/2} (\Sigma^{1/2})^\top$ with a lower triangular root. Then"
        r" $$(\Sigma^{1/2})^\top \Sigma^{1/2} = \Sigma.$$",
    ],
)
def test_what_the_words_change_is_not_proved(verdicts, text):
    assert {"proved", "conditional"}.isdisjoint(verdicts(text))


def test_the_chain_rule_through_a_function_named_u_is_proved(verdicts):
    assert verdicts(
        r"$$f(u, v) = (u + v)^2, \quad u(a, b) = (a + b)^2, \quad v(a, b) = (a - b)^2$$ So"
        r" $$\frac{\partial f}{\partial a} = \frac{\partial f}{\partial u} \frac{\partial u}{\partial a}"
        r" + \frac{\partial f}{\partial v} \frac{\partial v}{\partial a}.$$"
    ) == ["proved"]
