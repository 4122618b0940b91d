"""What a keyword sentence puts in force, judged by whether the evaluator can then refute the last claim."""

import pytest

from derive.evaluator import search

REAL = r"Let $x \in \mathbb{R}$. "
VECTORS = r"Let $u, v \in \mathbb{R}^n$. "


def outcome(read):
    step = read.steps[-1]
    (problem,) = step.problems
    found = search(problem)
    assert found.witness
    return "holds" if found.counterexample is None else "in doubt" if step.doubts else "fails"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a$, $b$ and $c$ be positive real numbers. Claim: $a + b + c > 0$.",
        r"Let $m$ be a positive integer. Claim: $m \ge 1$.",
        "Let\n\n1. $a > 0$,\n2. $b > a$, and\n3. $c > b$.\n\nClaim: $c > 0$.",
        REAL + "Assume that:\n\n- $x > 0$.\n- $x < 1$.\n\nClaim: $x^2 < x$.",
        r"Let $X, Y$ be random variables. Assume $X$ and $Y$ are i.i.d. Claim: $E[XY] = E[X]^2$.",
        r"Let $X_1, \dots, X_n$ be i.i.d. random variables. Claim: $E[X_n^2] = E[X_1^2]$.",
        r"Let $X_1, \dots, X_n$ be independent and identically distributed with mean $\mu$ and variance "
        r"$\sigma^2$. Claim: $E[\sum_i X_i^2] = n (\mu^2 + \sigma^2)$.",
        r"Let $Z$ be a zero-mean random variable. Claim: $\operatorname{Var}(Z) = E[Z^2]$.",
        r"Let $u \in \mathbb{R}^n$ be a unit vector. Claim: $u^T u = 1$.",
        r"Let $d, x > 0$. Define $y = x^2$. Claim: $\frac{dy}{dx} = x$.",
        r"Let $d \in \mathbb{N}$ and $x > 0$. Claim: $\frac{d}{dx} x^d = d x^{d-1}$.",
        r"Let $\pi_k > 0$ for $k = 1, \dots, K$. Claim: $\sqrt{2\pi} \, \|\pi\|^2 > 2 \sum_k \pi_k^2$.",
        r"Let $e_i > 0$ for $i = 1, \dots, n$. Claim: $e^T e = \sum_i e^{2 \log e_i}$.",
        VECTORS + r"Define $s(u)_k = u_k^2$ for $k = 1, \dots, n$. Claim: $s(v) = v \odot v$.",
        r"Let $T, A \in \mathbb{R}^{n \times n}$. Claim: $(T A)^T = A^T T^T$.",
        r"Let $T > 0$ and $A \in \mathbb{R}^{n \times n}$. Claim: $(A / T)^T = A^\top / T$.",
        r"Let $A \in \mathbb{R}^{n \times n}$ and $t \in \mathbb{N}$. "
        r"Claim: $(I - A)(I + A + A^2 + \dots + A^t) = I - A^{t+1}$.",
        r"Let $n \in \mathbb{N}$ and $k \in \{1, \dots, n\}$. "
        r"Claim: $k! \binom nk = n (n-1) \cdots (n-k+1)$.",
        VECTORS + r"Claim: $\log \frac1n \sum_i e^{u_i} \le \max_i u_i$.",
        r"Let $0 < a < b$. Claim: $a^2 < b^2$.",
        r"Let $x \ne 0$. Claim: $x^2 > 0$.",
        r"Let $\sigma^2 > 0$. Claim: $\sigma^4 > 0$.",
        r"Let $z = 2x$, where $x > 0$. Claim: $z > x$.",
        r"Let $\eta < 2/L$ and $L > 0$. Claim: $\eta L < 2$.",
        r"Let $k \ge 0$. Claim: $\sum_{i=1}^k 1 = k$.",
        r"Let $n \in \mathbb{N}$. Assume $n < 3$. Let $v \in \mathbb{R}^n$. Claim: $0 < n (3 - n)$.",
        r"Let $y_i = \pm 1$, $i = 1, \dots, m$. Claim: $\sum_i y_i^2 = m$.",
        r"Let $y_1, \dots, y_m \in \{-1, +1\}$. Claim: $\sum_i y_i^2 = m$.",
        r"Let $\xi^\mu \in [0, 1]$ for $1 \le \mu \le P$. Claim: $\sum_\mu \xi^\mu \le P$.",
        r"Let $p_i > 0$ for $i \in [n]$ with $\sum_i p_i = 1$. Claim: $p_i \le 1$.",
        r"Let $x$ and $y$ be vectors in $\mathbb{R}^n$. Let $M$ be a symmetric $n \times n$ matrix. "
        r"Claim: $x^T M y = y^T M x$.",
        r"Let $A \in \mathbb{R}^{n \times n}$ and $B \in \mathbb{R}^{n \times n}$ be diagonal. "
        r"Claim: $AB = BA$.",
        r"Let $X$ and $Y$ be independent random variables. Claim: $\operatorname{Cov}(X, Y) = 0$.",
        r"Let $\mu \in \mathbb{R}$. Let $X$ be a random variable with mean $\mu$. Claim: $E[2X] = 2\mu$.",
        r"Let $X$ be a random variable. Define $\sigma^2 = \mathrm{Var}(X)$. Claim: $\sigma^2 \le E[X^2]$.",
        r"Let $t \in \{-1, 1\}$. Let $w_t \in \mathbb{R}$ for $t \in \mathbb{N}$. "
        r"Assume $w_0 = 0$ and $w_{t+1} = w_t + 1$ for all $t$. Claim: $w_t = t$.",
        r"Let $x \in \mathbb{R}$ be such that $x^2 = 1$. Claim: $|x| = 1$.",
        r"Let $X, Y$ be random variables. Assume $Y$ is independent of $X$. Claim: $E[XY] = E[X] E[Y]$.",
        r"Let $f: \mathbb{R}^2 \to \mathbb{R}$. Assume $f(0, 1) = 2$. Claim: $f((0, 1)^T) = 2$.",
        REAL + r"Without loss of generality, assume $x > 0$. Claim: $|x| = x$.",
        REAL + r"Define the square $s(a) := a^2$. Claim: $s(x) \ge 0$.",
        REAL + r"Define $f: \mathbb{R} \to \mathbb{R}$ by $f(a) = a^2$. Claim: $f(x) \ge 0$.",
        REAL + r"Define $\ell(\mu, \sigma^2) = \mu + \sigma^2$. Claim: $\ell(x, 4) = x + 4$.",
        REAL + r"Now suppose that $x > 1$ or $x < -1$. Claim: $x^2 > 1$.",
        REAL + r"Claim: $\sqrt{x^2} = x$ for $x > 0$.",
        REAL + r"Define $c = x$. Let $k \in \{1, 2\}$. Define $z = k$. Claim: $\sum_{j=1}^2 z = 2k$.",
        VECTORS + r"Define $d_i = u_i - v_i$. Claim: $\sum_j d_j^2 = \|u - v\|^2$.",
        VECTORS + r"Assume $u_i \ge 0$ and $v_i \ge 0$ for all $i$. Claim: $u^T v \ge 0$.",
        VECTORS + r"Assume $u_i v_j = 0$ for all $i \ne j$. Claim: $u^T v = \sum_{i,j} u_i v_j$.",
        VECTORS + r"Let $S \in \mathbb{R}^{n \times n}$. Assume $S$ is positive semi-definite. "
        r"Claim: $u^T S u \ge 0$.",
        r"Let $b_n \in \mathbb{R}$ for $n \ge 0$. Define $b_0 = 1$ and $b_{n+1} = 2 b_n$ for all $n$. "
        r"Claim: $b_3 = 8$.",
        r"Let $x_i \in \mathbb{R}^n$ for $i = 1, \dots, m$. Let $x \in \mathbb{R}^n$. "
        r"Claim: $\sum_i x_i^2 = x^T x$.",
        r"Let $\alpha_i \in \mathbb{R}$ for $i = 1, \dots, m$. Define $W(\alpha) = \sum_i \alpha_i^2$. "
        r"Claim: $\frac{\partial W(\alpha)}{\partial \alpha_k} = 2 \alpha_k$.",
        r"Let $f: \mathbb{R} \to \mathbb{R}$ and $x \in \mathbb{R}$. Assume $f$ is convex. "
        r"Claim: $f(x) \ge f(0) + f'(0) x$.",
        REAL + r"Define $f(a) = (a - 1)^2$. Assume $x$ minimises $f$. Claim: $x = 1$.",
        "<!-- "
        + REAL
        + "Assume $x > 0$. -->\n\n**Claim 2 (Sign).**\n\n$$|x| = x,$$\n\nwhich ends the proof.",
    ],
)
def test_sentences_are_read_whole(text, notes):
    read = notes(text)
    assert read.unread == read.unbound == []
    assert outcome(read) == "holds"


POSITIVE, CLAIM = REAL + "Assume $x > 0$.\n\n", "\n\nClaim: $|x| = x$."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## A\n" + POSITIVE + "### Inside" + CLAIM, "holds"),
        ("## A\n" + POSITIVE + "## B" + CLAIM, "fails"),
        ("## A\n### One\n" + POSITIVE + "### Two" + CLAIM, "holds"),
        ("## A\n### One\n" + POSITIVE + "### Two\nClaim: $x > 1$.", "fails"),
        ("# Title\n### One\n" + POSITIVE + "### Two" + CLAIM, "fails"),
        (REAL + "Assume:\n\n- $x < 1$\n- the input is bright" + CLAIM, "in doubt"),
        (REAL + "Assume:\n\n- $x < 1$\n\n$x > 0$" + CLAIM, "fails"),
        (r"Let $X, Y$ be i.i.d. Claim: $E[XY] = E[X^2]$.", "fails"),
        ("## A\n### One\n" + POSITIVE + "## B" + CLAIM, "fails"),
        (POSITIVE + REAL + CLAIM, "fails"),
        (POSITIVE + r"Claim: $|x| = x$ for all $x \in \mathbb{R}$.", "fails"),
        (REAL + r"Define $z = x$. Assume $z > 0$. Define $z = 1$." + CLAIM, "fails"),
        ("## A\nLet $x \\in \\mathbb{R}$ with $x > 0$.\n## B" + CLAIM, "holds"),
        (REAL + "Assume the input is bright." + CLAIM, "in doubt"),
        ("## A\n" + REAL + "Assume the input is bright.\n## B" + CLAIM, "fails"),
        (REAL + "In what follows we shall always assume bright inputs." + CLAIM, "in doubt"),
        (REAL + "Let $y = 2x$ be a probability." + CLAIM, "in doubt"),
        (REAL + "Define $c = x$ and $f(x) = x + c$. Claim: $f(0) = x$.", "in doubt"),
        (r"Let $f: \mathbb{R} \to \mathbb{R}$. Let $x > 0$ with $f(x) = 0$. Claim: $f(2x) = 0$.", "fails"),
        (r"Let $x > 0$ and $y \in \mathbb{R}$. Let $x < y$. Claim: $y > 0$.", "fails"),
        (REAL + "Let us look at signs." + CLAIM, "fails"),
        ("## A\nLet $x \\in \\mathbb{R}$ be a length.\n## B" + CLAIM, "in doubt"),
        ("Let $x \\in \\mathbb{R}$ be a length. " + REAL + CLAIM, "fails"),
        ("Let $x > 0$. Let $x$ be whatever you like." + CLAIM, "in doubt"),
        (r"Let $n \in \mathbb{N}$. Claim: $n \ge 1$.", "fails"),
        (
            "## A\n" + r"Let $f: \mathbb{R} \to \mathbb{R}$. Assume $f$ is convex." + "\n## B\n"
            r"Claim: $f(1) \ge f(0) + f'(0)$.",
            "fails",
        ),
    ],
)
def test_how_long_a_sentence_holds(text, expected, notes):
    assert outcome(notes(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\section{A}\begin{frame}{F}%s\end{frame}\begin{frame}{G}%s\end{frame}", "holds"),
        (r"\begin{theorem}%s\end{theorem}\begin{proof}%s\end{proof}", "holds"),
        (r"\begin{theorem}%s\end{theorem}\begin{proof}Clear.\end{proof}%s", "fails"),
    ],
)
def test_an_assumption_crosses_frames_and_ends_with_its_proof(text, expected, notes):
    assert outcome(notes(text % (POSITIVE, CLAIM), ".tex")) == expected


def test_a_later_use_as_a_size_does_not_reach_back(notes):
    read = notes(r"Let $n \in \mathbb{N}$. Claim: $n \ge 1$. Let $v \in \mathbb{R}^n$. Claim: $n \ge 1$.")
    assert [bool(search(step.problems[0]).counterexample) for step in read.steps] == [True, False]


def test_a_size_that_is_declared_again_is_still_the_size_of_older_vectors(notes):
    read = notes(VECTORS + r"Let $n \in \mathbb{N}$ and $w \in \mathbb{R}^n$. Claim: $u^T w = w^T u$.")
    assert outcome(read) == "holds"


def test_sizes_that_are_assumed_equal_do_not_clash(notes):
    read = notes(VECTORS + r"Let $w \in \mathbb{R}^m$. Assume $m = n$. Claim: $u^T w = w^T u$.")
    assert read.steps[0].doubts


@pytest.mark.parametrize(("function", "count"), [(r"\|v - u\|^2", 1), (r"\|v - u\|", 0), (r"\max_i v_i", 0)])
def test_a_minimum_has_zero_gradient_only_if_the_function_has_no_kink(function, count, notes):
    read = notes(VECTORS + rf"Define $f(v) = {function}$. Assume $w^*$ minimises $f$. Claim: $w^* = u$.")
    assert len(read.steps[0].problems[0].lemmas) == count


def test_words_that_may_reach_back_over_a_list_are_not_read(notes):
    (message,) = notes(r"Let $x \in \mathbb{R}$ and $a, b \in \mathbb{R}$ be positive.").unread
    assert "which of its names" in message.text
