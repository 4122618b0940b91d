"""Limits inside claims, with the hypotheses, definitions and derivatives around them."""

from pathlib import Path

import pytest

from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from derive.analysis import reduce_limits
from derive.decide import decide

REALS = r"Let $a, c, r \in \mathbb{R}$."
SMALL = REALS + " Assume $|r| < 1$."
VECTORS = r"Let $N \in \mathbb{N}$ and $g, d \in \mathbb{R}^N$. "
SEQUENCE = r" Let $w_t \in \mathbb{R}$ for $t \in \mathbb{N}$. Assume $w_{t+1} = r w_t + c$ for all $t$."
MOMENTUM = (
    r" Let $v_t, u_t \in \mathbb{R}^N$ for $t \in \mathbb{N}$. Assume $v_{t+1} = r v_t - a u_t$ for all $t$."
)
SMOOTH = r"Let $f: \mathbb{R} \to \mathbb{R}$ be smooth and $x \in \mathbb{R}$."
FIELD = VECTORS + r"Let $f: \mathbb{R}^N \to \mathbb{R}$ be smooth."
DENSITY = r"Let $\lambda > 0$ and $z > 0$. Define $p(x) = \lambda e^{-\lambda x}$."


def outcome(given, claim):
    (step,) = read_notes(read_document(Path("notes.md"), text=f"{given}\n\nClaim:\n$${claim}$$\n")).steps
    return decide(step.problems[0])


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (VECTORS + SMALL, r"\sum_{k=0}^\infty r^k g = \frac{1}{1 - r} g"),
        (VECTORS + SMALL, r"\lim_{t \to \infty} \|r^t g + d\| = \|d\|"),
        (SMALL + SEQUENCE, r"\lim_{t \to \infty} w_t = \frac{c}{1 - r}"),
        (
            VECTORS + SMALL + MOMENTUM + " Assume $u_t = g$ for all $t$.",
            r"\lim_{t \to \infty} v_t = -\frac{a}{1 - r} g",
        ),
        (SMOOTH, r"\lim_{h \to 0} \frac{f(x + h) - f(x - h)}{2 h} = f'(x)"),
        (FIELD, r"\lim_{h \to 0} \frac{f(g + h d) - f(g)}{h} = \nabla f(g)^\top d"),
        (SMOOTH, r"\int_0^x f'(t) \, dt = f(x) - f(0)"),
        (SMOOTH, r"\frac{d}{dx} \int_0^{x^2} f(t) \, dt = 2 x f(x^2)"),
        (DENSITY, r"\int_0^\infty x p(x) \, dx = \frac{1}{\lambda}"),
        (DENSITY + r" Define $F(u) = \int_0^u p(x) \, dx$.", r"\lim_{u \to \infty} F(u) = 1"),
        (DENSITY, r"\frac{d}{dz} \int_0^z p(x) \, dx = p(z)"),
        (SMALL, r"\frac{d}{dr} \sum_{k=0}^\infty r^k = \frac{1}{(1 - r)^2}"),
        (r"Let $x, C \in \mathbb{R}$.", r"\int x e^x \, dx = (x - 1) e^x + C"),
        (r"Let $p \in (0, 1)$.", r"\sum_{k=1}^\infty k p (1 - p)^{k - 1} = \frac{1}{p}"),
        (REALS, r"|r| < 1 \implies \sum_{k=0}^\infty r^k = \frac{1}{1 - r}"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k} = \infty"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k^2} < \infty"),
        (FIELD, r"f(g + d) - f(g) = \int_0^1 \nabla f(g + t d)^\top d \, dt"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k^3} < \infty"),
        ("", r"\int_0^\infty \frac{1}{x} e^{-(\log x)^2} \, dx = \sqrt{\pi}"),
        ("", r"\lim_{x \to 0^+} \frac{|x|}{x} = 1"),
    ],
)
def test_proved(given, claim):
    assert outcome(given, claim).verdict == "proved"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (REALS, r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}"),
        (REALS + SEQUENCE, r"\lim_{t \to \infty} w_t = \frac{c}{1 - r}"),
    ],
)
def test_the_condition_of_convergence_is_named(given, claim):
    found = outcome(given, claim)
    assert (found.verdict, found.needs) == ("conditional", ("|r| < 1",))


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (REALS, r"\lim_{t \to \infty} r^t = 0"),
        (SMALL, r"\sum_{k=1}^\infty r^k = \frac{1}{1 - r}"),
        (SMALL + SEQUENCE, r"\lim_{t \to \infty} w_t = \frac{c}{1 + r}"),
        (SMOOTH, r"\lim_{h \to 0} \frac{f(x + h) - f(x - h)}{h} = f'(x)"),
        (DENSITY, r"\int_0^\infty x p(x) \, dx = \lambda"),
        (r"Let $x, C \in \mathbb{R}$.", r"\int x e^x \, dx = (x + 1) e^x + C"),
        ("", r"\sum_{k=0}^\infty 3^k = -\frac{1}{2}"),
        ("", r"\sum_{k=0}^\infty (-1)^k = \frac{1}{2}"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k^2} = \infty"),
    ],
)
def test_refuted(given, claim):
    assert outcome(given, claim).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (REALS + " Assume $r = 0$.", r"\frac{d}{dr} \lim_{t \to \infty} \frac{r t}{t + 1} = 0"),
        (SMALL + r" Define $S(r) = \sum_{k=0}^\infty r^k$.", "S(2) = -1"),
        (r"Let $r \in (0, 1)$. Define $S(r) = \lim_{t \to \infty} r^t$.", "S(1) = 0"),
    ],
)
def test_a_hypothesis_on_one_value_is_not_used_at_another(given, claim):
    assert outcome(given, claim).verdict not in ("proved", "conditional")


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (r"Let $n \in \mathbb{N}$ and $p, a > 0$. Assume $n p = a$.", r"\lim_{n \to \infty} n p = a"),
        (VECTORS, r"\lim_{N \to \infty} \frac{\|g\|^2}{N} = 0"),
    ],
)
def test_what_changes_with_the_variable_is_not_held_fixed(given, claim):
    (step,) = read_notes(read_document(Path("notes.md"), text=f"{given} Claim: $${claim}$$")).steps
    assert reduce_limits(step.problems[0]) is None
