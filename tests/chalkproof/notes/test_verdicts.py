"""Each paragraph of claims.txt is a setting, and then claims with the verdict that they must get."""

from pathlib import Path

import pytest

from chalkproof.checking.verdicts import judge_claim
from chalkproof.formulas.laws import LAWS
from derive.decide import decide

PARAGRAPHS = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").strip().split("\n\n")
CLAIMS = [
    (setting, *line.split(": ", 1)) for setting, *lines in map(str.splitlines, PARAGRAPHS) for line in lines
]
EXAMPLES = {
    "normal": r"\mathcal{N}(1, 4)",
    "uniform": r"\mathrm{Unif}(1, 4)",
    "exponential": r"\mathrm{Exp}(3)",
    "laplace": r"\mathrm{Lap}(1, 3)",
    "gam": r"\mathrm{Gam}(2, 3)",
    "beta": r"\mathrm{Beta}(2, 3)",
    "bernoulli": r"\mathrm{Bern}(1/3)",
    "binomial": r"\mathrm{Bin}(4, 1/3)",
    "poisson": r"\mathrm{Poisson}(3)",
}


@pytest.mark.parametrize(("setting", "verdict", "claim"), CLAIMS, ids=[claim for *_, claim in CLAIMS])
def test_verdict(setting, verdict, claim, notes):
    (step,) = notes(f"{setting}\nClaim:\n$${claim}$$").steps
    assert judge_claim(step, decide).verdict == verdict


@pytest.mark.parametrize("name", LAWS)
def test_the_mean_and_variance_of_a_law_are_those_of_its_density(name, notes):
    # The indicator makes the left side an integral or a sum, while the right side uses the stated moments.
    claim = r"E[(1 + X)^2 \mathbb{1}[X = X]] = (1 + E[X])^2 + \operatorname{Var}(X)"
    (step,) = notes(rf"Let $X \sim {EXAMPLES[name]}$. Claim: ${claim}$.").steps
    assert judge_claim(step, decide).verdict == "proved"


def test_an_assumed_distribution_ends_with_its_section(notes):
    text = "## A\n" + r"Let $X$ be a random variable. Assume $X \sim \mathcal{N}(0, 1)$. "
    steps = notes(text + "Claim: $E[X^4] = 3$.\n## B\nClaim: $E[X^4] = 3$.").steps
    assert [judge_claim(step, decide).verdict for step in steps] == ["proved", "refuted"]


def test_the_approach_of_a_limit_may_follow_the_formula(notes):
    (step,) = notes(r"Claim: $2^{-t} \to 0$ as $t \to \infty$.").steps
    assert judge_claim(step, decide).verdict == "proved"


@pytest.mark.parametrize(
    ("first", "second", "claim", "verdict"),
    [
        (
            r"Let $X$ be a random variable. Assume $X \sim \mathrm{Bern}(1/3)$.",
            "",
            "E[X^2] = E[X]",
            "refuted",
        ),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$ be PSD.",
            "Let $A$ be symmetric.",
            r"A_{11} \ge 0",
            "unchecked",
        ),
        (r"Let $A \in \mathbb{R}^{n \times n}$ be PSD.", "Let $A$ be symmetric.", r"A^\top = A", "proved"),
        (r"Let $A \in \mathbb{R}^{n \times n}$.", "Let $A$ be symmetric.", r"A_{11} \ge 0", "refuted"),
        (r"Let $v \in \mathbb{R}^n$ be a unit vector.", "Let $v$ be any vector.", r"\|v\| = 1", "refuted"),
        ("Let $x > 0$.", r"Let $x \ne 0$.", "|x| = x", "unchecked"),
    ],
)
def test_what_a_later_section_keeps(first, second, claim, verdict, notes):
    (step,) = notes(f"## A\n{first}\n## B\n{second} Claim: ${claim}$.").steps
    assert judge_claim(step, decide).verdict == verdict
