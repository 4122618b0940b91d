"""What the words say of a name keeps a false step from being proved, and costs no true one its proof."""

import pytest

from chalkproof.checking.verdicts import judge_claim
from chalkproof.documents.reading import read_document
from chalkproof.notes.reading import read_notes
from chalkproof.prose.steps import all_steps
from derive.decide import decide

RATE = r"$$\frac{d}{dx} (x u) = u$$"
MEAN = r"$$\mathbb{E}[u X] = u \mathbb{E}[X]$$"
SQUARE = r"Expanding, $$(R + S)^2 = R^2 + 2 R S + S^2$$"
NORM = r"For $a, b \in \mathbb{R}^n$, $$\|a + b\|^2 = \|a\|^2 + 2 a^\top b + \|b\|^2$$"
PRODUCT = r"$$\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]$$"

# A step, the words under which it is false, and words much like those under which it holds.
GLOSSED = {
    "a length": (RATE, "Here $u$ is the length of $(x, y)$.", "Here $u$ is the length of $(z, y)$."),
    "a mean": (RATE, r"Write $u$ for the mean of $x_1, \dots, x_n$.", "Write $u$ for the mean of $x$."),
    "a solution": (
        RATE,
        "Let $u$ be the solution of $e^u = 1 - x u$. Then",
        "Let $u$ be the solution of $e^u = 3 u$. Then",
    ),
    "a shorthand": (RATE, r"Below, $u$ is short for $e^x$.", r"Below, $u$ is short for $e^z$."),
    "a change": (RATE, "The gain $u$ drops as we go on.", "The gain $u$ drops as we go on. We hold $u$."),
    "one for each": (
        r"$$\sum_{i=1}^n c x_i = c \sum_{i=1}^n x_i$$",
        "Each point has its own weight $c$.",
        "All points have one weight $c$.",
    ),
    "a prior": (MEAN, "We put a prior on the gain $u$.", "We put a prior on $X$, and scale it by $u$."),
    "a draw": (MEAN, "The gain $u$ is drawn afresh.", "$X$ is a random variable with mean $u$."),
    "a statistic": (MEAN, "The gain $u$ is computed from $X$.", "The gain $u$ is the mean of $X$."),
    "a noun": (SQUARE, "$R$ and $S$ are two rotations.", "$R$ and $S$ are two lengths."),
    "an operator": (SQUARE, "$R$ is the momentum operator.", "$R$ is the momentum."),
    "sets": (SQUARE, "We write $R + S$ for the union.", "We write $R + S$ for the total."),
    "a set of matrices": (SQUARE, r"Take $R, S \in M_2(\mathbb{R})$.", r"Take $R, S \in \mathbb{R}$."),
    "a norm": (NORM, r"Here $\|\cdot\|$ is any norm.", r"Here $\|\cdot\|_1$ is the taxicab norm."),
    "a norm, taken back": (
        NORM,
        r"Here $\|\cdot\|$ is the maximum norm.",
        r"Here $\|\cdot\|$ is the maximum norm. Now $\|\cdot\|$ is Euclidean.",
    ),
    "a base": (r"$$\frac{d}{dx} \log x = \frac{1}{x}$$", "Logs are to base 2.", "Logs are natural."),
    "a condition": (
        PRODUCT,
        "$X$ and $Y$ are independent random variables given $Z$. So",
        "$X$ and $Y$ are independent random variables. So",
    ),
    "a new value": (
        r"$$q = \eta L + \eta L = \eta L + 1$$",
        r"We start with $\eta = \frac{1}{L}$. Then we halve $\eta$.",
        r"We start with $\eta = \frac{1}{L}$. Then we keep $\eta$.",
    ),
}
SYMMETRIC = r"Let $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. Assume $A$ is symmetric. "
CLAIMS = {
    "a mask": (
        r"Let $X$ be a random variable. Let $m \in \mathbb{R}$ be a %s mask. Claim: $E[m X] = m E[X]$.",
        "random",
        "fixed",
    ),
    "a recurrence": (
        r"Let $w, v \in \mathbb{R}$. Let $h_t \in \mathbb{R}$ for $t \in \mathbb{N}$. "
        r"Assume $h_{t+1} = %s h_t$ for all $t$. Claim: $\frac{d}{dw} (w h_2) = h_2$.",
        "w",
        "v",
    ),
    "an assumption": (
        SYMMETRIC + r"We now %s this assumption. Claim: $\nabla_x (x^\top A x) = 2 A x$.",
        "drop",
        "use",
    ),
}


@pytest.mark.parametrize(("step", "against", "beside"), GLOSSED.values(), ids=GLOSSED)
def test_a_step_is_proved_only_where_the_words_allow_its_reading(step, against, beside, verdicts):
    assert verdicts(f"{against} {step}")[-1] in ("unchecked", "suspect")
    assert verdicts(f"{beside} {step}")[-1] in ("proved", "conditional")


@pytest.mark.parametrize(("text", "against", "beside"), CLAIMS.values(), ids=CLAIMS)
def test_a_claim_is_proved_only_where_the_words_allow_its_reading(text, against, beside, tmp_path):
    def verdict(words):
        steps = all_steps(read_notes(read_document(tmp_path / "notes.md", text=text % words)))
        return judge_claim(steps[0], decide).verdict

    assert (verdict(against), verdict(beside)) == ("unchecked", "proved")


def test_a_gloss_ends_with_its_section(verdicts):
    assert verdicts(f"Here $u$ is the square of $x$.\n\n## Next\n\n{RATE}") == ["proved"]


def test_a_named_set_of_matrices_gives_their_property(verdicts):
    assert verdicts(r"For $Q \in O(n)$ and $x \in \mathbb{R}^n$, $$\|Q x\|^2 = \|x\|^2$$") == ["proved"]
    assert verdicts(r"For $g \in GL_n(\mathbb{R})$, $$q = g g g^{-1} = g$$") == ["proved"]
