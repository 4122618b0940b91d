"""Each rule and lemma on its own, judged by the evaluator. Each table entry must have an example."""

import inspect
import re

import pytest

from derive.build import op
from derive.evaluator import search
from derive.latex import latex
from derive.problem import Problem
from derive.prover.lowering import operations, standard, suggested
from derive.prover.lowering.reader import Reader
from derive.prover.normal.context import Context
from derive.prover.normal.derivatives import SLOPES
from derive.prover.normal.logic import NIL, TRUE, Relation, Step, equal, polys_of
from derive.prover.normal.matching import opened_atoms
from derive.prover.normal.polynomial import ONE
from derive.prover.raising import Raising, raised
from derive.prover.tactics import alignment, comparisons, gram, lemmas
from derive.terms import SCALAR, Op
from derive.walk import free_symbols, subterms

SETTING = r"""
Let $N \in \mathbb{N}$, $n, k \in \mathbb{N}$, $a, b \in \mathbb{R}$, $p > 0$, $x, y \in \mathbb{R}^N$ and
$A \in \mathbb{R}^{N \times N}$. Let $S \in \mathbb{R}^{N \times N}$ be positive definite.
Let $X, Y$ be random variables. Let $Q \in \mathbb{R}^{N \times N}$ be orthogonal. Let $t \in \{-1, 1\}$.
Let $D \in \mathbb{R}^{N \times N}$ be diagonal.
Let $f: \mathbb{R}^N \to \mathbb{R}$ be convex and $p$-smooth.
Let $g: \mathbb{R}^N \to \mathbb{R}$ be $p$-strongly convex.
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
\sum_{i=0}^n (i + 1)^{-1} x_1^i + \sum_{i=1}^{n + 1} b^i + \sum_{i=0}^n b^i + \binom{n + 2}{k} + \binom{n}{k}
\log(p + 1) - \log(p + 2) + 2 \log(a^2 + 1) + \sum_i x_i^2 + x_1 + \min_i y_i
t + (-1)^n + \|x\|_1 + \|x\|^2
%(only values)
\sum_{i,j} (\mathbb{1}[i > j] (x_i y_j + x_i x_j) + \mathbb{1}[j > i] (x_i A_{jj} + y_i A_{jj}))
\sqrt{a^2 (b - 1)} + \sqrt{(p + 1) (a + b)} + \sum_{i=0}^n \binom{n}{i} a^{n - i} e^i
\frac{1}{|a|^3} + \sqrt{12 p^3} + \sqrt{-p a^2 b} + \sqrt{a^2 (b - 1)^2} + \frac{1}{-p - 1}
0^n + (-2 p a)^n + (-p - 1)^k + (\sqrt{a^2 + b^2} a)^n + a^{2 n + 1} + (-1)^{3 n + k} + t^3 + |t a| + |-p|
\log(-a^2 (b - 1)) + \log(\sqrt{2} p e^a) + e^{2 \log p - a} + \log((-p) (-p - 1))
\mathbb{1}[a^2 > 0] + \mathbb{1}[p > 0] + \mathbb{1}[-p > 0]
\frac{1}{\sqrt{2}} + \mathbb{1}[a > 0 \land b \ne 1] + \mathbb{1}[a = 0 \lor b < 1]
4! + \Gamma(\frac52) + \binom{5}{2} + \binom{n}{n + 1} + \binom{0}{k} + \binom{n + 3}{n}
\sin(a + \frac{\pi}{2}) + \sum_{i=1}^3 i a^i
\sum_{i=0}^n \binom{2n + 1}{i} + \sum_{i=0}^n (-1)^i \binom{n}{i} + \sum_{i=0}^n \binom{n}{i} p^i a^{n - i}
\sum_{i < j} x_i x_j + \sum_{i > j} x_i y_j + \sum_{i < j} x_i y_j + \sum_{i=1}^N x_{N + 1 - i} i
\sum_{i,j} \frac{e^{A_{ij}} y_j}{\sum_l e^{A_{lj}}}
\prod_{i=1}^3 (a + i) + \prod_i (-e^{x_i}) + \prod_i \sqrt{x_i^2 + p} + \min_{i=1}^3 (a i - b i^2)
\det(S^{-1}) + \det(\operatorname{diag}(x) + D) + \det(A^\top S) + x^\top (p S)^{-1} y + x^\top (Q S)^{-1} y
x^\top (A^{-1})^{-1} y + x^\top ((A^{-1})^\top)^{-1} y + x^\top \operatorname{diag}(y)^{-1} x
x^\top A^{n + 2} y
\operatorname{tr} \begin{pmatrix} a & b \\ p & 1 \end{pmatrix}^{-1} + \operatorname{tr}(A^{-2} + A^0)
\frac{d}{da} (\prod_i (a + x_i) + f(a x + y) + \sum_i e^{a x_i} + \|a x\|)
\frac{d}{da} (\sin(a) \cos(2 a) + \arctan(a) + \operatorname{erf}(a) + \log(1 + e^a) + \sqrt{1 + a^2})
\frac{d}{da} (|a - b| + a \operatorname{sign}(a) + \mathbb{1}[a = b] + a^n + p^a)
x^\top \nabla_A (\det(A) + \operatorname{tr}(A^{-1})) y
""".strip().splitlines()
WITH_LEMMAS = EXPRESSIONS[: EXPRESSIONS.index("%(only values)")]
EXPRESSIONS.remove("%(only values)")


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


def lemmas_about(context, poly):
    atoms = list(poly.atoms)
    yield from (step for atom in atoms for step in lemmas.about(context, atom))
    yield from comparisons.comparisons(context, atoms, [poly], thorough=True)
    yield from comparisons.tangents(context, [poly])
    yield from comparisons.exponentiated(context, poly)
    yield from lemmas.inverse_laws(context, [poly])
    yield from gram.inner_product_lemmas(context, atoms, [poly], [ONE], turn=2)
    for atom in atoms:
        is_plain_sum = atom.kind == "sum" and "weight" not in atom  # one outcome of a mean cannot be written
        yield from lemmas.terms_of_sum(context, atom, [ONE]) if is_plain_sum else ()
        yield from [lemmas.least_is_a_bound(context, atom)] if atom.kind == "min" else ()
    (common,) = polys_of(alignment.aligned(context, [Relation(poly, NIL)])[0])
    yield Step("split off end terms", equal(poly, common))
    yield Step("write binomials as factorials", equal(poly, alignment.as_factorials(context, poly)))


def test_every_lemma_is_true(problem_of):
    tested = set()
    for expression in WITH_LEMMAS:
        _, poly, context = lowered(problem_of, expression)
        # What the lowering assumed, such as a positive argument of a logarithm, the lemmas may assume too.
        given = op("and", *(raised(fact.statement) for fact in context.facts), raised(TRUE))
        for step in (step for step in lemmas_about(context, poly) if step.statement != TRUE):
            if holds_wherever_defined(op("implies", given, raised(step.statement)), "quick"):
                tested.add(step.rule)
    assert named_in(lemmas, comparisons, gram) - tested == set()


def named_in(*modules):
    """The name of each lemma that the source states."""
    source = "".join(map(inspect.getsource, modules))
    return set(re.findall(r'(?:Step\(|yield \(?)\s*"([^"]+)"', source))


def test_every_textbook_theorem_is_true(problem_of):
    goal = problem_of(
        SETTING,
        r"\|A x\| + \|A\| + \|\sum_i y_i x\| + \det(S + x y^\top) + P(|X| > p) \le f(x) + g(x) + \det(Q)"
        r"+ \sum_{j=0}^k \binom{n}{j} \binom{N}{j} + \sum_{j=0}^n \binom{k}{j}^2",
    ).goal
    theorems = [
        *suggested.suggested_by(goal),
        *(one[:2] for s in free_symbols(goal) for one in standard.standard_statements(s, s.properties, True)),
    ]
    assert [rule for rule, statement in theorems if not holds_wherever_defined(statement, "quick")] == []
    assert len({rule for rule, _ in theorems}) >= 12


@pytest.mark.parametrize(
    "hypothesis",
    [
        r"$A^\top A$ is invertible",
        r"$f(u) \ge a$ for all $u \in \mathbb{R}^N$",
        r"$f(u) = \|u\|^2$ for all $u \in \mathbb{R}^N$",
    ],
)
def test_what_is_drawn_from_a_hypothesis_is_true(problem_of, hypothesis):
    given = problem_of(f"{SETTING}Assume {hypothesis}.", "1 = 1").hypotheses
    ((_, consequence),) = suggested.consequences(given[0].statement)
    found = search(Problem(consequence, given), "thorough")
    assert found.cases and not found.counterexample


def test_the_examples_reach_every_table_entry(problem_of):
    forms = [lowered(problem_of, expression) for expression in EXPRESSIONS]
    names = {part.name for term, _, _ in forms for part in subterms(term) if isinstance(part, Op)}
    kinds = {atom.kind for _, poly, context in forms for atom in opened_atoms(context, [poly])}
    assert names >= set(operations.RULES)
    assert kinds >= set(lemmas.OF_ATOM) | set(SLOPES)
