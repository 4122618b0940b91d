"""Steps that are checked in another form: as sums, indicators, functions, roots or members."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"$$q = \mathbb{E}_{X \sim p}[\log \frac{p(X)}{q(X)}] = \sum_x p(x) \log \frac{p(x)}{q(x)}$$",
        r"$$\mathbb{E}_{x \sim p}[f(x)] = \mathbb{E}_{x \sim q}[\frac{p(x)}{q(x)} f(x)] = r$$",
        r"$$\nabla \mathbb{E}_{x \sim p_\theta}[f(x)] = \mathbb{E}_{x \sim p_\theta}[f(x) \nabla \log"
        r" p_\theta(x)]$$",
        r"$$\mathbb{E}_{x, y}[f(x, y)] = \mathbb{E}_x \mathbb{E}_{y \mid x}[f(x, y)]$$",
        r"The objective is $J(\theta) := \mathbb{E}_{x \sim p_\theta}[R(x)]$. So $$\nabla J(\theta) ="
        r" \nabla \mathbb{E}_{x \sim p_\theta}[R(x)]$$",
        r"The objective is $J(\theta) := \mathbb{E}_{x \sim p_\theta}[R(x)]$. So $$\nabla_\theta"
        r" J(\theta) = \mathbb{E}_{x \sim p_\theta}[R(x) \nabla_\theta \log p_\theta(x)]$$",
        r"The mutual information is $$I(X; Y) = H(X) - H(X \mid Y).$$",
        r"The cross-entropy is $$H(p, q) = H(p) + D_{KL}(p \| q).$$",
        r"$$\frac{d}{dx}(u v) = \frac{du}{dx} v + u \frac{dv}{dx}$$",
        r"$$\mathbb{E}[(Y - \mathbb{E}[Y \mid X])^2 \mid X] = \mathbb{E}[Y^2 \mid X] - \mathbb{E}[Y \mid"
        r" X]^2$$",
        r"$$\mathbb{E}_\theta[(\delta - \theta)^2] = (\mathbb{E}_\theta[\delta] - \theta)^2 +"
        r" \operatorname{Var}_\theta(\delta)$$",
        r"$$\mathbb{E}_\theta[\mathbb{E}[\delta_0 \mid T]] = \mathbb{E}_\theta \delta_0 = g$$",
        r"$$(y - X b)'(y - X b) = y'y - 2 b' X' y + b' X' X b$$",
        r"$$q = \Pr[|X - \mu| \ge t] \le \Pr[X - \mu \ge t] + \Pr[X - \mu \le -t]$$",
        r"$$q = \Pr[e^{s X} \ge e^{s t}] \le e^{-s t} \mathbb{E}[e^{s X}]$$",
        r"$$q = x^\top A x = \|A^{1/2} x\|^2$$",
        r"$$q = \Sigma^{-1/2} \Sigma \Sigma^{-1/2} = I$$",
        r"$$q = \|A x\|_2 \le \|A\|_{\text{op}} \|x\|_2$$",
        r"$$q = \operatorname{Var}(a^\top X) = a^\top \operatorname{Var}(X) a$$",
        r"$$\int_1^T x^{-1/2} dx = (2 \sqrt{x})_1^T = 2\sqrt{T} - 2$$",
        r"$$\pdv{x^2 + y}{x} = 2x$$",
        r"$$\dv[2]{x} x^3 = 6x$$",
        r"$$2\boxed{a+b} = 2a + 2b$$",
    ],
)
def test_what_holds_is_proved(verdicts, text):
    assert set(verdicts(text)) == {"proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sup_{h \in H} (f(h) + g(h)) \le \sup_{h \in H} f(h) + \sup_{h \in H} g(h)$$",
        r"$$\frac{\partial K^{-1}}{\partial \theta} = -K^{-1} \frac{\partial K}{\partial \theta} K^{-1}$$",
        r"$$q = \frac{1}{p(x_t)} \int_S p(x) \frac{x - x_t}{t} dx = \frac{1}{t \, p(x_t)} \int_S p(x) (x"
        r" - x_t) dx$$",
    ],
)
def test_what_may_not_exist_is_conditional(verdicts, text):
    assert verdicts(text) == ["conditional"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$\mathbb{E}_{x \sim p}[f(x)] = \mathbb{E}_{x \sim q}[\frac{q(x)}{p(x)} f(x)]$$",
        r"$$\nabla_\theta \mathbb{E}_{x \sim p_\theta}[f(x)] = -\mathbb{E}_{x \sim p_\theta}[f(x)"
        r" \nabla_\theta \log p_\theta(x)]$$",
        r"The objective is $J(\theta) := \mathbb{E}_{x \sim p_\theta}[R(x)]$. So $$\nabla_\theta"
        r" J(\theta) = -\mathbb{E}_{x \sim p_\theta}[R(x) \nabla_\theta \log p_\theta(x)]$$",
        r"The mutual information is $$I(X; Y) = H(X) + H(X \mid Y).$$",
        r"The entropy is $$H(X) = \sum_x p(x) \log p(x).$$",
        r"$$\frac{d}{dx}(u v) = \frac{du}{dx} v - u \frac{dv}{dx}$$",
        r"$$\frac{\partial K^{-1}}{\partial \theta} = K^{-1} \frac{\partial K}{\partial \theta} K^{-1}$$",
        r"$$\mathbb{E}_\theta[(\delta - \theta)^2] = (\mathbb{E}_\theta[\delta] - \theta)^2 -"
        r" \operatorname{Var}_\theta(\delta)$$",
        r"$$q = x^\top A x = \|A^{-1/2} x\|^2$$",
        r"$$\pdv{x^2 y}{x} = x y$$",
    ],
)
def test_a_slip_is_suspect(verdicts, text):
    assert verdicts(text) == ["suspect"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$D_{KL}(p \| q) = D_{KL}(q \| p)$$",
        r"$$\mathbb{E}[Y Z \mid X] = \mathbb{E}[Y \mid X] \mathbb{E}[Z \mid X]$$",
        r"$$\mathbb{E}_\theta[\mathbb{E}[\theta \mid X]] = \mathbb{E}_\theta[\theta] = g$$",
        r"$$\sup_{h \in H} (f(h) + g(h)) \ge \sup_{h \in H} f(h) + \sup_{h \in H} g(h)$$",
        r"$$\Phi_{\mathcal{A}}\{C D\} + R(S \cup T) = \Phi_{\mathcal{A}}\{D C\} + R(S \cup T)$$",
        r"$$\sum_x p(x) x = \sum_x p(x) |x|$$",
        r"$$q = \Pr[X \ge t] \le \mathbb{E}[X] / t$$",
        r"$$q = A^{1/2} B A^{1/2} = A B$$",
        r"$$q = \|A x\|_2 \ge \|A\|_2 \|x\|_2$$",
        r"$$q = \pdv{x^2 y}{x}{y} = 2 x y$$",
        r"Let $A \in \mathbb{R}$. Let $A$ be the operator of the layer. $$A B = B A$$",
        r"$$\mathbb{E}_{S \sim D}[(\hat f(x) - f(x))^2] = (\mathbb{E}_{S \sim D}[\hat f(x)] - f(x))^2$$",
        r"$$\mathbb{E}_{a \sim \pi}[r + \gamma V(s')] = r + \gamma V(s')$$",
        r"$$\mathbb{E}_{a \sim \pi_\theta}[\nabla_\theta \log \pi_\theta(a|s) G_t] = G_t \mathbb{E}_{a"
        r" \sim \pi_\theta}[\nabla_\theta \log \pi_\theta(a|s)]$$",
        r"The SGD step is $x_{t+1} = x_t - \eta \nabla f_{i_t}(x_t)$. Then $$\mathbb{E}_{i_t}[\|x_{t+1}"
        r" - x^*\|^2] = \|x_{t+1} - x^*\|^2$$",
        r"$$\mathbb{E}_{s \sim \rho, a \sim \pi}[f(s) g(a)] = \mathbb{E}_{s \sim \rho}[f(s)]"
        r" \mathbb{E}_{a \sim \pi}[g(a)]$$",
        r"The mass $m$ of the rocket changes with time, so $$\frac{d}{dt}(mv) = m \frac{dv}{dt}$$",
        r"Let $a = \sigma(z)$ be the activation. Then $$\frac{\partial}{\partial z}(a y) = a"
        r" \frac{\partial y}{\partial z}$$",
        r"Let $u$ and $v$ be matrices. Then $$\frac{d}{dt}(uv) = v\frac{du}{dt} + u \frac{dv}{dt}$$",
        r"Let $L \in \mathbb{R}^{n \times n}$. Then $$\frac{d}{dt} L^2 = 2 L \frac{dL}{dt}$$",
        r"Let $L$ be the Cholesky factor. Then $$\frac{d}{dt} L^{-1} = -L^{-2} \frac{dL}{dt}$$",
        r"Let $u, v \in \mathbb{R}^3$. Then $$\frac{d}{dt}(u \times v) = \frac{du}{dt} \times v +"
        r" \frac{dv}{dt} \times u$$",
        r"Let $p$ and $q$ be polynomials with derivatives $p'$ and $q'$. Then $$p' q - q' p = 0$$",
        r"By the quotient rule, $$\frac{p' q - q' p}{q^2} = \frac{q' p - p' q}{q^2}$$",
        r"$$\mathbb{E}_{t \sim p}[|t|] = \mathbb{E}_{t \sim p}[t]$$",
        r"$$\mathbb{E}_{k \sim \mathrm{Poisson}(\lambda)}[\max(k,1)] = \mathbb{E}_{k \sim"
        r" \mathrm{Poisson}(\lambda)}[k]$$",
        r"Let $X$ be a random matrix and $Y$ a random matrix. Then $$\mathbb{E}_{X, Y}[XY] ="
        r" \mathbb{E}_{X,Y}[YX]$$",
        r"Let $S$ be a random matrix. Then $$\mathbb{E}_{S \sim D}[S^T S] = \mathbb{E}_{S \sim D}[S"
        r" S^T]$$",
        r"$$\mathbb{E}_{x \sim D}[x x^T] = \mathbb{E}_{x \sim D}[x^T x]$$",
        r"$$\mathbb{E}_{x \sim p}[\|x\|_1] \le \mathbb{E}_{x \sim p}[\|x\|_2]$$",
        r"$$\sum_{x \in S} \|x\|_1 \le \sum_{x \in S} \|x\|_2$$",
        r"Let $p$ be a Gaussian density. Then $$\mathbb{E}_{x \sim p}[\log p(x)] \le 0$$",
        r"$$\mathbb{E}_{a \sim \pi_\theta}[\nabla_\theta \log \pi_\theta(a|s) (Q(s,a) - b(s))] ="
        r" \mathbb{E}_{a \sim \pi_\theta}[\nabla_\theta \log \pi_\theta(a|s) b(s)]$$",
        r"$$\mathbb{E}_{x \sim p_\theta}[\nabla_\theta \log p_\theta(x) f(x)] = \mathbb{E}_{x \sim"
        r" p_\theta}[\nabla_\theta \log p_\theta(x) f(x)^2]$$",
        r"In Langevin dynamics we take the gradient in $x$: $$\nabla \log (p_\theta(x) q(x)) = \nabla"
        r" \log p_\theta(x)$$",
        r"The distribution $p$ depends on $\theta$. Then $$\nabla_\theta \mathbb{E}_{x \sim"
        r" p}[f_\theta(x)] = \mathbb{E}_{x \sim p}[\nabla_\theta f_\theta(x)]$$",
        r"$$\nabla_\theta \mathbb{E}_{s \sim d^{\pi}}[V_\theta(s)] = \mathbb{E}_{s \sim"
        r" d^{\pi}}[\nabla_\theta V_\theta(s)]$$",
        r"$$\nabla_\lambda \mathbb{E}_{q(z)}[\log p(x,z) - \log q(z;\lambda)] ="
        r" -\mathbb{E}_{q(z)}[\nabla_\lambda \log q(z;\lambda)]$$",
        r"The entropy in bits is $$H(X) = -\sum_x p(x) \ln p(x)$$",
        r"The entropy, measured in nats, is $$H(X) = -\sum_x p(x) \log_2 p(x)$$",
        r"The KL divergence is $$D_{KL}(P \| Q) = \sum_{i=2}^{n} p_i \log \frac{p_i}{q_i}$$ where $i ="
        r" 1, \dots, n$ are the outcomes.",
        r"The language model assigns $$\log P(w_1 w_2) - \log P(w_1) = \log P(w_2 w_1) - \log P(w_1)$$",
    ],
)
def test_what_is_false_is_not_proved(verdicts, text):
    assert {"proved", "conditional"}.isdisjoint(verdicts(text)[-1:])


@pytest.mark.parametrize(
    "text",
    [
        r"Boltzmann's H function, which is minus the entropy, is $$H(p) = \sum_i p_i \ln p_i$$",
        r"We use the entropy regulariser $$H(p) = \sum_i p_i \log p_i$$ which is strongly convex on the"
        r" simplex.",
        r"Some authors define the relative entropy with the opposite sign, $$D(p \| q) = -\sum_x p(x)"
        r" \log \frac{p(x)}{q(x)}$$",
        r"Let $H$ denote the negative entropy. It is convex on the simplex. It is used in mirror"
        r" descent. The entropy term appears as $$D_{KL}(p \| q) = H(p) - \sum_x p(x) \log q(x)$$",
        r"Define the entropy regulariser $H(p) = \sum_x p(x) \log p(x)$. Then $$D_{KL}(p \| q) = H(p) -"
        r" \sum_x p(x) \log q(x)$$",
        r"The entropic mirror map is the entropy function $$H(p) = \sum_{i} p_i \ln p_i$$",
    ],
)
def test_an_entropy_with_its_own_sign_is_not_flagged(verdicts, text):
    assert "suspect" not in verdicts(text)


def test_a_value_function_is_no_power(judged):
    (step,) = judged(
        r"The value obeys $$V^\pi = r^\pi + \gamma P^\pi V^\pi.$$"
        r" Rearranging, $$V^\pi = (I - \gamma P^\pi)^{-1} r^\pi.$$"
    )
    assert step.outcome.verdict == "conditional"
    assert "invertible" in step.outcome.reason


def test_a_proof_says_what_was_restated(judged):
    (step,) = judged(r"$$q = x^\top A x = \|A^{1/2} x\|^2$$")
    assert r"$\mathbf{R}$ is the symmetric root of $A$" in step.assumed


@pytest.mark.parametrize(
    "text",
    [
        r"$$q = \diffp{x^2 y}{x}[y] = 2xy$$",
        r"$$q = \diffp{x^2 y}{{x^2}} = 2y$$",
        r"Let $\Sigma^{1/2}$ be the Cholesky factor of $\Sigma$. Then $$q = (\Sigma^{1/2})^\top"
        r" \Sigma^{1/2} = \Sigma$$",
        r"$$q = \sum_{t=1}^T G_t^{-1/2} g_t = G_t^{-1/2} \sum_{t=1}^T g_t$$",
        r"Let $P$ be a projection. $$q = P^{1/2} x = P x$$",
        r"The prior is on $\theta$. $$q = \mathbb{E}_\theta[\theta X] = \theta \mathbb{E}_\theta[X]$$",
        r"$$q = P^\pi V^\pi = V^\pi P^\pi$$",
        r"The Bellman operator is $T^\pi$. $$q = T^\pi V - T^\pi U = T^\pi (V - U)$$",
        r"For the spectral norm $$q = \|A\|_2^2 + c = \|A\|_F^2 + c$$",
    ],
)
def test_other_meanings_of_the_notation_stop_a_verdict(verdicts, text):
    assert verdicts(text) == ["unchecked"]
