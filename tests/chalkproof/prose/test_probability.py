"""The product rule and the sum rule, and the sample mean."""

import pytest


@pytest.mark.parametrize(
    "formula",
    [
        r"2 p(x \mid y) p(y) = 2 p(y \mid x) p(x)",
        r"2 p(a, b, c) = 2 p(c \mid b, a) p(b \mid a) p(a)",
        r"\sum_a P(B \mid A = a) P(A = a) = \sum_a P(B, A = a) = P(B)",
        r"y \sum_x p(x \mid y; \theta) = y + 0",
        r"\sum_x \sum_y p(x, y) \log p(x) = \sum_x p(x) \log p(x)",
        r"\sum_{i=1}^m (u_i - \bar u)^2 = \sum_{i=1}^m u_i^2 - m \bar u^2",
    ],
)
def test_what_follows_from_the_rules_is_proved(verdicts, formula):
    assert set(verdicts(f"Expanding, $${formula} = q.$$")) == {"proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"Expanding, $$2 p(x \mid y, z) = 2 p(x \mid z) = 2 p(z \mid x).$$",
        r"Expanding, $$2 p(x, y) = 2 p(x) p(y) = 2 p(x \mid y) p(x).$$",
        r"Expanding, $$2 p(x' \mid x) p(x) = 2 p(x \mid x') p(x') = q.$$",
        r"Expanding, $$2 p(j \mid i) p(i) = 2 p(i \mid j) p(j) = q.$$",
        r"By detailed balance, $$2 p(y \mid x) p(x) = 2 p(x \mid y) p(y) = q.$$",
        r"Expanding, $$2 q(x \mid y) p(y) = 2 p(x, y) = q.$$",
        r"Expanding, $$\sum_{x \in A} p(x, y) = p(y) + 0 = q.$$",
        r"Expanding, $$\sum_{x \in \mathcal{A}} p(x, y) = p(y) + 0 = q.$$",
        r"Take $\bar u$ as a target. So $$\sum_{i=1}^m (u_i - \bar u) + a = a + 0 = q.$$",
        r"With the weighted mean, $$\sum_{i=1}^m (u_i - \bar u) + a = a + 0 = q.$$",
        r"Expanding, $$\sum_{x=1}^2 p(x, y) = p(y) + 0 = q.$$",
        r"Expanding, $$\sum_y p(x \mid y) = p(x) + 0 = q.$$",
        r"Expanding, $$y \sum_x p(x; x) = y + 0 = q.$$",
    ],
)
def test_what_needs_more_is_neither_proved_nor_suspect(verdicts, text):
    assert set(verdicts(text)) == {"unchecked"}
