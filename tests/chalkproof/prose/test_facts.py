"""What a step may rest on, and what it may not."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"$$L = (a + b)^2$$",
        r"$$w \leftarrow w - \eta g, \qquad t = t + 1$$",
        r"$$x \approx y, \quad X \sim N(0, 1), \quad x \in A$$",
        r"We require $$\sum_i a_i y_i = 0$$",
        r"Inline, $a + b = b + a$ and $0 \le p \le 1$ and $x = y = 0$.",
        r"$$1 \le i \le k, \qquad H_0: \theta \le \theta_0$$",
        r"$$a b \overset{!}{=} b a$$",
        r"The mean is defined as $$\mathbb{E}[X] = \sum_x x p(x)$$",
    ],
)
def test_what_asserts_nothing_is_no_step(steps, text):
    assert steps(text) == []


@pytest.mark.parametrize(
    "text",
    [
        r"Expanding, $$(a + b)^3 = a^3 + b^3.$$ Again, $$(a + b)^3 = a^3 + b^3.$$",
        r"Expanding, $$(a + b)^3 = a^3 + b^3.$$ Again, $$a^3 + b^3 = (a + b)^3.$$",
        r"Expanding, $$(a + b)^3 = a^3 + b^3 = (b + a)^3.$$",
        "**Theorem:** Then $$(a + b)^3 = a^3 + b^3.$$\n\n**Proof:** So $$(a + b)^3 - a^3 = b \\cdot b^2.$$",
        r"So $$\frac{dL}{dw} = \frac{dL}{dz} \frac{dz}{dw}.$$",
        r"So $$\mathbb{E}[x y] = x y = \mathbb{E}[x] y.$$",
        "Take $x = 0$.\n\nOne.\n\nTwo.\n\nThree.\n\nFour. So $$x^3 + x = x^2 + 5 x.$$",
        r"It vanishes if and only if $a b = 0$. So $$(a + b)^2 = a^2 + b^2.$$",
        r"Take $x = 2$ as a start. For all inputs, $$\frac{d}{dx} x^2 = x^2$$",
        r"We have $E(S) = n m$. Expanding, $$2 E(T) = n m + n m = q.$$",
        "We require $a b = 0$.\n\n# Next\n\nSo $$(a + b)^2 = a^2 + b^2.$$",
    ],
)
def test_nothing_is_proved_from_itself_or_from_a_guess(verdicts, text):
    assert not {"proved", "conditional"} & set(verdicts(text))


def test_a_proof_lists_what_was_inferred_and_used(judged):
    (judgement,) = judged(r"With $z = 2 x$ and $\sum_{k=1}^K p_k = 1$, so $$\sum_{k=1}^K p_k z = 2 x.$$")
    assert judgement.outcome.verdict == "proved"
    assert {"$z = 2 x$", "$x$ is a number"} <= set(judgement.assumed)
    assert any("p_k" in fact for fact in judgement.outcome.used)


def test_an_identity_uses_no_fact(judged):
    (judgement,) = judged(r"With $z = 2 x$, $$(z + 1)^2 = z^2 + 2 z + 1.$$")
    assert judgement.assumed == ("$z$ is a number",)


def test_an_unchecked_step_names_the_sentence_that_would_settle_it(judged):
    (judgement,) = judged(r"Hence $$\nabla_w J(w) = 2 w.$$")
    assert judgement.outcome.verdict == "unchecked"
    assert "Define $J = " in judgement.hint


def test_an_assumption_in_words_keeps_a_failing_step_unchecked(judged):
    (judgement,) = judged(r"Assume the usual thing. Then $$\frac{d}{dx} x^2 = -2 x.$$")
    assert not judgement.evidence
    assert "Assume the usual thing" in judgement.outcome.reason


def test_keyword_sentences_serve_the_prose_after_them(verdicts):
    text = r"Let $a, b \in \mathbb{R}$. Define $s = a + b$. Assume $a b = 0$. So $$s^2 = a^2 + b^2.$$"
    assert verdicts(text) == ["proved"]


def test_an_unreadable_side_costs_only_its_links(verdicts):
    assert verdicts(r"$$a + \strange{b} = a + a = 2 a$$") == ["unchecked", "proved"]


def test_a_name_with_two_formulas_is_no_ground_for_an_alarm(judged):
    *_, last = judged(
        r"""
The parts are $$S = \sum_{i=1}^n u_i^2 = \sum_{i=1}^n (a_i + b_i)^2$$
and $$T = \sum_{i=1}^n v_i^2 = \sum_{i=1}^n (a_i - b_i)^2.$$

Then
$$Q = \sum_{i=1}^n u_i^2 + \sum_{i=1}^n 2 u_i v_i + \sum_{i=1}^n v_i^2 = S + T + \sum_{i=1}^n 2 u_i v_i.$$
"""
    )
    assert "several formulas" in last.outcome.reason


@pytest.mark.parametrize("model", [r"\hat y", "h_w(x)"])
def test_a_parameter_moves_the_definitions_that_have_it(verdicts, model):
    text = rf"The model is ${model} = w^\top x$ and the loss is $$J(w) = (y - {model})^2.$$ Then "
    assert verdicts(text + "$$q = J(u) + a = J(v) + a.$$") == ["unchecked"]
    assert verdicts(text + r"$$q = J(u) + a = (y - u^\top x)^2 + a.$$") == ["proved"]
