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
