"""Any text gives a verdict or a located message, through the whole command."""

import os
import random
import re

FILES = int(os.environ.get("FUZZ_CASES", 12))
SENTENCES = r"""
Let $a, b \in \mathbb{R}$, $n \in \mathbb{N}$ and $A \in \mathbb{R}^{n \times n}$.
Let $x \in \mathbb{R}^n$, $p \in (0, 1)$ and $k \in \{1, \dots, n\}$.
Let $z_i > 0$ for $i = 1, \dots, n$. Let $X \sim \mathcal{N}(a, 1)$.
Define $f(x) = \frac12 x^\top A x + \log(1 + e^{a x_1})$.
Assume $\sum_{i=1}^n z_i = 1$ and $a \ge b^2$ for all $b \in [0, 1]$.
Claim: $\nabla_x f(x) = \frac{A + A^\top}{2} x \implies \max_i z_i \le \|x\|_1$
Claim: $\mathbb{E}[(X - b)^2] \ge \lim_{t \to \infty} \int_0^1 p^t \, dp$
$$\frac{\partial}{\partial a} \prod_{j \ne k} (a + z_j)^2 = \binom{n}{k} \operatorname{tr}(A^{-1})$$
""".strip().splitlines()


def damaged(seed):
    """Well-formed notes, with a few pieces dropped, repeated or moved, so that most of it is still read."""
    draw = random.Random(seed)
    pieces = re.findall(r"\\[a-zA-Z]+ ?|[A-Za-z]{2,}|.", "\n\n".join(SENTENCES), re.DOTALL)
    for _ in range(draw.randint(1, 5)):
        place = draw.randrange(len(pieces))
        pieces[place : place + draw.randint(0, 2)] = draw.choices(pieces, k=draw.randint(0, 2))
    return "".join(pieces)


def test_damaged_notes_give_verdicts_and_located_messages(check):
    files = {f"{seed}.{'md' if seed % 2 else 'tex'}": damaged(seed) for seed in range(FILES)}
    answer = check({**files, "chalkproof.toml": "step-seconds = 1"}, "--format", "json")
    assert re.findall(r'"[^"]*(?:internal error|was ended)[^"]*"', answer.out) == []
    assert all(step["line"] >= 1 and step["reason"] for step in answer.steps)
    assert {"proved", "unchecked"} <= set(answer.verdicts)
