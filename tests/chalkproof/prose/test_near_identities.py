"""Formulas that are one edit from an identity, of which the words and the form tell the slips."""

import pytest

MEANT = {
    "two equations": r"Ties are points with $$\frac{1}{1+e^{s}} = 1 - \frac{1}{1+e^{s}} = \frac12.$$",
    "fixed point": r"At a fixed point $$(u+1)^2 = u^2 + 2u + 1 = u^2 + 2u - 1 + u.$$",
    "special values": r"This is so only for some $c$: $$\frac{d}{dt} \sin(ct) = -c \cos(ct).$$",
    "counter": r"Each pass adds to it: $$\sum_{i=1}^m u_i = \sum_{i=1}^m u_i + 1.$$",
    "lost term": r"For a tiny $h$, $$(1+h)^2 = 1 + 2h + h^2 = 1 + 2h.$$",
    "lost factor": r"$$\sum_{i=1}^m a b = m a b = a b$$",
    "opened bars": r"On the left branch $$\frac{d}{du} |u| = \frac{d}{du} (-u).$$",
    "positive root": r"$$s^2 = 9 \implies s = 3$$",
    "pretence": r"Going backwards we pretend that $$\frac{d}{du} 2u = -2.$$",
    "even function": r"For an even function $$g(u) + g(-u) = g(u) + g(u) = 2 g(u).$$",
    "renamed": r"Take $g(u) = u^2$. From now on $g$ is its negative, and $$\frac{dg}{du} = -2u.$$",
    "weights": r"The $q_j$ form a distribution: $$\sum_{j=1}^m q_j (u_j - b) = \sum_{j=1}^m q_j u_j - b.$$",
    "perpendicular": r"If $u \perp v$, then $$\|u + v\|^2 = \|u\|^2 + \|v\|^2.$$",
    "weighted norm": r"The distance is $$\|u\|_M = \sqrt{u^\top M^{-1} u}.$$",
    "differential": r"$$d(A B) = dA B + A dB = A dB + dA B$$",
    "call as a product": r"All firms agree, so $$\int_0^1 y(s) ds = y = y + 0.$$",
    "bare names": r"We have $k_{t} = c$. It rests there: $$k_{t-1} = k_{t+1} = c.$$",
    "mirrored integrand": r"Substituting, $$\int g(u) u^2 \, du = \int g(-u) u^2 \, du = q.$$",
    "size of an example": r"Here $v \in \mathbb{R}^d$ and $$v^\top \begin{pmatrix} 1 & 0 \\ 0 & 1 "
    r"\end{pmatrix} v = v_1^2 + v_2^2 = v_2^2 + v_1^2.$$",
    "letter of a new theorem": "Here $A \\in \\mathbb{R}^{m \\times n}$ and $u \\in \\mathbb{R}^n$.\n\n"
    r"**Lemma.** For a definite $A$, $$u^\top (A + A) u = 2 u^\top A u.$$",
    "value of a function": r"Given $T(x) = t$, $$2 (a + b) T(x) = 2 a T(x) + 2 b T(x) = 2 (a + b) t.$$",
    "unit": r"$$0.1 + 0.2 \cdot 0.1 = 0.12 \%$$",
    "boundary values": r"The ends are fixed: $$w(0) = w(1) = 0.$$",
    "variation": r"For $u \in \mathbb{R}^n$, expanding, $$\delta [u^\top u] = 2 (\delta u)^\top u = q.$$",
    "indexing": r"Here $T$ is a $p \times q$ matrix, and so $$2 r = T[i, j] + T[i, j] = 2 T[i, j].$$",
    "argument as a factor": r"With $\mathrm{err} = a - b$, $$(a - b)^2 + 0 = (\mathrm{err}[a])^2 = q.$$",
    "fuller definition": "The model is $$g(u) = a u.$$\n\nIts square is $$g(u)^2 = (a u + a_0)^2 = q.$$",
    "equal members": r"All are the same: $$\sum_{i=1}^m (a u_i + u_i) = \sum_{i=1}^m (a u + u_i)$$",
    "fact under a brace": r"$$c - \underbrace{u}_{\ge 0} = a \Rightarrow c + a \ge 2 a$$",
    "special case": r"With $m = d$ it is square. In one dimension $m = d = 1$ and $d = m = 1$.",
    "options": "With $g(u) = u^2$:\n\n1. $\\frac{dg}{du} = -2 u$\n2. $\\frac{dg}{du} = 3 u$\n",
    "half in words": r"Take $g(u) = \cos u$. Next take $g(u)$ = sin $u$: $$\frac{dg}{du} = \sin u.$$",
    "signed names": r"The worst case has $a_1 = -a_2 = a$, with $a_2 = a$ as the best.",
    "tacit independence": r"$$\mathrm{Var}(X - Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) = q$$",
    "one of a kind": r"$$\mathrm{Var}(2 X_1) = 2^2 \mathrm{Var}(X) = 4 \mathrm{Var}(X_1)$$",
    "not satisfied": r"It does not satisfy this rule: $$\|a u\|^2 = a \|u\|^2$$",
    "value at a point": r"$$g(u_0) = \sin 0 = 0 \\ g'(u_0) = \cos 0 = 1$$",
    "known mean": r"We have $E(S) = n m$. So $$2 E(T / n) = 2 E(T) / n = q.$$",
    "indicators": r"With the indicator $I_1$, by additivity $$6 E(I_1) = 6 (5/6)^n = q.$$",
    "chain after an arrow": r"$$g(2) = 2 g(3) \implies g(3) = g(2) / 2 = g(1)$$",
    "sum of indicators": r"So $$E(\sum_{j=1}^3 I_j) = \sum_{j=1}^3 E(I_j) = 3 p.$$",
    "convolution": r"For $u \in \mathbb{R}^m$ and $v \in \mathbb{R}^n$ the convolution is $$s = u * v$$",
    "square here": r"For $A \in \mathbb{R}^{m \times n}$ we have $$(A^\top)^{-1} = (A^{-1})^\top$$",
    "round number": r"$$60 \cdot 60 \cdot 24 = 86000$$",
    "per cent": r"$$\frac{1}{4} + \frac{1}{4} = 50 \%$$",
    "shown error": r"Beginners make a mistake: $$\frac{d}{du} u^3 = 2 u^2.$$",
}
SLIPS = {
    "classifier's mistake": r"After each mistake, $$(u + v)^2 = (u + v)(u + v) = u^2 + u v + v^2.$$",
    "announced sum": r"The terms add up to $$(1 - r) \sum_{j=0}^{m-1} r^j = 1 - r^{m+1}.$$",
    "hidden unit": r"A hidden unit has the slope $$\frac{\partial}{\partial a} (a u)^2 = 2 a u.$$",
    "if we calculate": r"If we differentiate, $\frac{d}{du} u^3 = 3 u^3$.",
    "both sides": "$$u_{t+1} = u_t - h u_t + h b$$\n\nTaking $b$ from both sides gives\n\n"
    "$$u_{t+1} - b = (1 + h)(u_t - b).$$",
    "wrong name": r"$$\frac{\partial}{\partial u} (a u + b)^2 = 2 b (a u + b)$$",
    "lost logarithm": r"$$\log \frac{e^{b}}{\sum_{j=1}^m e^{u_j}} = b - \sum_{j=1}^m e^{u_j}$$",
    "stray letter": r"$$\left(\frac{a}{c}\right)^2 c^3 b = a^2 c b = \frac{a^2 c^2 b}{a}$$",
    "between equal sides": r"The weights are zero, and $$(a + b)^2 = a^2 + b^2 = a^2 + 2 a b + b^2.$$",
    "second logarithm": r"Since it is a density, $$\log \frac{1}{u} = -\log \log u = -\log(\log u).$$",
    "two of three places": r"$$\frac{a^2}{s^2} + \frac{b^2}{s^2} + \frac{c}{s^2} "
    r"= \left(\frac{a}{s^2}\right)^2 + \left(\frac{b}{s^2}\right)^2 + \frac{c}{s^2} = q$$",
    "index of a sum": r"$$\sum_{i=1}^m u_i + \sum_{j=1}^m v_j = \sum_{j=1}^m v_j + \sum_{j=1}^m u_i = q$$",
    "inside an integral": r"$$\int g(u) (2 u)^2 \, du = \int g(u) 2 u^2 \, du = 2 \int g(u) u^2 \, du$$",
    "row gradient": r"$$\frac{\partial u^\top M u}{\partial u} = u^\top (M - M^\top)$$",
    "inferred shapes": r"$$(\mathbf{M u})^\top \mathbf{M u} = \mathbf{u M}^\top \mathbf{M u} = q$$",
    "sizes in words": r"Here $X$ is an $n \times p$ matrix, with the $p \times 1$ vector $b$ in $$m = b X.$$",
    "lost matrix": r"Here $$\nabla_w \frac12 \|X w - y\|^2 = X^\top (X w - y) = X^\top w - X^\top y.$$",
    "complement": r"$$\log (q^y (1 - q)^{1 - y}) = y \log q + y \log (1 - q)$$",
    "lost subscript": r"$$\sum_{i=1}^m (a u_i + u_i^2) = a \sum_{i=1}^m u + \sum_{i=1}^m u_i^2$$",
    "definite after the name": r"For $S \in \mathbb{R}^{d \times d}$ positive definite and $c > 0$, "
    r"$$\log \det(c S) = \log(c^d \det S) = \log c + \log \det S.$$",
    "arithmetic": r"$$\frac{1}{3} + \frac{1}{4} = \frac{2}{7}$$",
    "brackets alone": r"$$(a - b)^2 = a^2 - 2 a b - b^2$$",
    "symmetric for the repair": r"$$(u + v)^\top Q (u + v) = u^\top Q u - 2 u^\top Q v + v^\top Q v = q$$",
    "partly declared": r"For $M \in \mathbb{R}^{p \times q}$, $$\|M u\|^2 = (M u)^\top M u = u^\top M M u.$$",
}


@pytest.mark.parametrize("text", MEANT.values(), ids=MEANT)
def test_what_may_be_meant_raises_no_alarm(text, verdicts):
    assert "suspect" not in verdicts(text)


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_an_evident_slip_is_suspect(text, verdicts):
    assert "suspect" in verdicts(text)


def test_a_count_that_divides_is_not_zero(verdicts):
    text = r"$$\frac{1}{m} \sum_{i=1}^m u_i = \frac{u_m}{m} + \frac{1}{m} \sum_{i=1}^{m-1} u_i$$"
    assert verdicts(text) == ["proved"]
