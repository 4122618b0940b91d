"""Each rule and lemma on its own, judged by the evaluator. Each table entry must have an example."""

import pytest

from derive.build import op
from derive.evaluator import search
from derive.latex import latex
from derive.problem import Problem
from derive.prover.lowering import operations
from derive.prover.lowering.reader import Reader
from derive.prover.normal.context import Context
from derive.prover.normal.derivatives import SLOPES
from derive.prover.normal.logic import TRUE
from derive.prover.normal.matching import opened_atoms
from derive.prover.raising import Raising, raised
from derive.prover.tactics import comparisons, gram, lemmas
from derive.terms import SCALAR, Op
from derive.walk import subterms

SETTING = r"""
Let $N \in \mathbb{N}$, $n, k \in \mathbb{N}$, $a, b \in \mathbb{R}$, $p > 0$, $x, y \in \mathbb{R}^N$ and
$A \in \mathbb{R}^{N \times N}$. Let $S \in \mathbb{R}^{N \times N}$ be positive definite.
Let $X, Y$ be random variables.
"""
EXPRESSIONS = r"""
\frac{a - b}{p} + (a b)^n + p^a + \sqrt{p a^2} + \sqrt{a b}
\log(p^2 + p) + \log(a b) + e^{a - 2 b} + \log 6 + e
|a p - b| + \operatorname{sign}(a) + \mathbb{1}[a \ge b] + \max(a, b) + \min(a, 0)
\sin(a - 2 b) + \cos(a + \pi) + \arctan(-a) + \operatorname{erf}(b - a)
\lfloor a + n \rfloor + \lceil b \rceil + (n + 2)! + \Gamma(p + 1) + \binom{n}{k} + \binom{n}{2}
\begin{cases} a & a > b \\ b^2 & \text{otherwise} \end{cases}
\langle x \odot y, A x \rangle + \|x - y\| + \|x\|_1 + \|y\|_\infty + x^\top \mathbf{1}
\operatorname{tr}(A^2 S^{-1} A^\top + \operatorname{diag}(x) + I) + \det(p S) + x^\top \operatorname{diag}(A)
A_{1,:} A_{:,1} + x_1 + \det \begin{pmatrix} a & b \\ p & 1 \end{pmatrix}
\mathbb{E}[(X - a)^2] + \operatorname{Var}(X + Y) + \operatorname{Cov}(X, a Y) + \mathbb{E}[Y]
\sum_{i=0}^n (i^3 + a^i + p^{n - i} + i^2 \binom{n}{i} b^i) + \sum_{i=2}^n i + \prod_{i=1}^n p i
\min_i (p x_i + a) + \max_i y_i + \sum_i \sum_{j \ne i} x_i y_j + \prod_i a x_i
x^\top S x + y^\top S^{-1} y + x^\top y + \|x + 2 y\|^2
\log \sum_i e^{x_i} + \sum_i \log(1 + y_i^2) + \log p
\frac{d}{da} (\sin(a) \cos(2 a) + \arctan(a) + \operatorname{erf}(a) + \log(1 + e^a) + \sqrt{1 + a^2})
\frac{d}{da} (|a - b| + a \operatorname{sign}(a) + \mathbb{1}[a = b] + a^n + p^a)
x^\top \nabla_A (\det(A) + \operatorname{tr}(A^{-1})) y
""".strip().splitlines()


def lowered(problem_of, expression):
    term = problem_of(SETTING, f"{expression} = 0").goal.args[0]
    assert term.shape == SCALAR
    reader = Reader(Context(), {})
    return term, reader.scalar(term), reader.context


def holds_wherever_defined(statement, effort="thorough"):
    found = search(Problem(statement), effort)
    assert not found.counterexample, latex(statement)
    return found.cases > 0


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_the_normal_form_has_the_value_of_the_term(problem_of, expression):
    term, poly, _ = lowered(problem_of, expression)
    assert holds_wherever_defined(op("eq", term, Raising(poly.free).poly(poly)))


@pytest.mark.parametrize("expression", EXPRESSIONS[:-3])
def test_every_lemma_is_true(problem_of, expression):
    _, poly, context = lowered(problem_of, expression)
    atoms = list(poly.atoms)
    steps = [
        *(step for atom in atoms for step in lemmas.about(context, atom)),
        *comparisons.comparisons(context, atoms, [poly], thorough=True),
        *comparisons.tangents(context, [poly]),
        *lemmas.inverse_laws(context, [poly]),
        *gram.inner_product_lemmas(context, atoms, [poly], [], turn=2),
    ]
    # What the lowering assumed, such as a positive argument of a logarithm, the lemmas may assume too.
    given = op("and", *(raised(fact.statement) for fact in context.facts), raised(TRUE))
    claims = (op("implies", given, raised(step.statement)) for step in steps)
    tested = [holds_wherever_defined(claim, "quick") for claim in claims]
    assert any(tested)


def test_the_examples_reach_every_table_entry(problem_of):
    forms = [lowered(problem_of, expression) for expression in EXPRESSIONS]
    names = {part.name for term, _, _ in forms for part in subterms(term) if isinstance(part, Op)}
    kinds = {atom.kind for _, poly, context in forms for atom in opened_atoms(context, [poly])}
    assert names >= set(operations.RULES)
    assert kinds >= set(lemmas.OF_ATOM) | set(SLOPES)
