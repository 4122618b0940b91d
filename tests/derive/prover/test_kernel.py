"""What a proof says and rests on, and the order of attempts. `benchmarks.kernel` runs these on mutants."""

from dataclasses import replace
from math import inf

import pytest

from derive.build import num, op
from derive.latex import latex
from derive.outcome import Line
from derive.problem import Fact, Problem
from derive.prover import contradictory, defined_nowhere, kernel, prove, prove_within
from derive.prover.attempt import Attempt
from derive.prover.normal.logic import TRUE, Step
from derive.prover.normal.polynomial import GaveUp
from derive.prover.tactics.search import ALGEBRA, DEEP, DIRECT
from derive.terms import Bind, Symbol

REALS = r"Let $x, y, z, u \in \mathbb{R}$."
FAMILY = r"Let $m \in \mathbb{N}$. Let $a_i, b_i \in \mathbb{R}$ for $i = 1, \dots, m$."


def needs_of(proof):
    return [latex(need) for need in proof.needs]


@pytest.fixture
def attempts(monkeypatch):
    """Stands in for the search: each attempt takes the next count of `needs`, or fails if that is None."""
    log = type("Log", (), {"tried": [], "needs": [], "work": 0})

    def run(attempt, ceiling):
        log.ceiling, attempt.reader.context.ledger.work = ceiling, log.work
        log.tried.append(([fact.label for fact in attempt.facts], attempt.depth))
        count = log.needs.pop(0) if log.needs else None
        attempt.needs = [num(100 * len(log.tried) + k) for k in range(count or 0)]
        return None if count is None else Step("algebra", TRUE)

    monkeypatch.setattr(Attempt, "run", run)
    return log


def with_lemma(problem):
    return replace(problem, lemmas=(Fact(problem.goal, "lemma"),))


def test_fewer_facts_and_less_effort_are_tried_first(problem_of, attempts):
    problem = problem_of(REALS + " Assume $x > 1$.", "x > 0")
    given, both = ["x > 1"], ["x > 1", "lemma"]
    for question, expected in [
        (replace(problem, hypotheses=()), [([], DEEP)]),
        (problem, [([], ALGEBRA), (given, DEEP)]),
        (with_lemma(problem), [([], ALGEBRA), (given, DIRECT), (both, DIRECT), (given, DEEP), (both, DEEP)]),
    ]:
        attempts.tried.clear()
        assert prove(question) is None
        assert attempts.tried == expected


@pytest.mark.parametrize(
    ("needs", "kept", "tried"),
    [
        ([1, 0, 0], [], 2),
        ([1, 2, None], ["100"], 5),
        ([2, 1, 1, None, 2], ["300"], 5),
    ],
)
def test_the_last_proof_with_the_fewest_needs_is_kept(problem_of, attempts, needs, kept, tried):
    attempts.needs = needs
    assert needs_of(prove(with_lemma(problem_of(REALS + " Assume $x > 1$.", "x > 0")))) == kept
    assert len(attempts.tried) == tried


def test_a_search_under_a_ceiling_says_if_it_ran_out(problem_of, attempts):
    problem = problem_of(REALS + " Assume $x > 1$.", "x > 0")
    for attempts.work, is_finished, tried in ((50, True, 2), (51, False, 1)):
        attempts.tried.clear()
        attempts.needs = [1]
        proof, finished = prove_within(problem, 50)
        assert (needs_of(proof), finished, len(attempts.tried)) == (["100"], is_finished, tried)
        assert attempts.ceiling == 50
    attempts.needs = [0]
    assert prove_within(problem, 50)[1]
    assert not contradictory(problem, 7) and attempts.ceiling == 7
    for ask in (prove, contradictory):
        assert not ask(problem) and attempts.ceiling == inf


def test_only_facts_tied_to_the_goal_by_names_other_than_sizes_are_read(problem_of, attempts):
    facts = ["y > z", "u > 0", "x > y", "1 > 0", "m > 2"]
    prove(problem_of(f"{REALS} {FAMILY}" + "".join(f" Assume ${fact}$." for fact in facts), "x > 0"))
    assert attempts.tried[-1][0] == ["y > z", "x > y", "1 > 0"]
    prove(problem_of(FAMILY + " Assume $a_1 > 0$, $b_1 > 0$ and $m > 2$.", "a_1 > 0"))
    assert attempts.tried[-1][0] == ["a_1 > 0", "m > 2"]


def test_a_lemma_can_tie_a_hypothesis_to_the_goal(problem_of, attempts):
    problem = problem_of(REALS + " Assume $u > 0$, $x > 1$ and $x > u$.", "x > 0")
    prove(replace(problem, hypotheses=problem.hypotheses[:2], lemmas=problem.hypotheses[2:]))
    assert [labels for labels, _ in attempts.tried[-2:]] == [["x > 1"], ["u > 0", "x > 1", "x > u"]]


def test_a_need_is_stated_once_and_in_the_authors_terms(problem_of):
    setting = r"Let $m, N \in \mathbb{N}$, $X \in \mathbb{R}^{m \times N}$ and $a \in \mathbb{R}$."
    proof = prove(problem_of(setting, r"\frac{1 - a}{1 - a} (X^\top X)^{-1} X^\top X = I"))
    assert needs_of(proof) == [r"a \ne 1", r"X^\top X \text{ invertible}"]


def test_a_need_that_another_implies_is_not_stated(problem_of):
    proof = prove(problem_of(REALS, r"\frac{d}{dx} \sqrt{x - y} = \frac{1}{2 \sqrt{x - y}}"))
    assert needs_of(proof) == ["x > y"]


def test_the_chain_rule_in_a_hypothesis_needs_a_smooth_function_too(problem_of):
    setting = r"Let $x \in \mathbb{R}$ and $f: \mathbb{R} \to \mathbb{R}$."
    through = setting + r" Assume $\frac{d}{dx} f(x^3) = 1$."  # as the cube root has it, at 0
    assert needs_of(prove(problem_of(through, r"x \ne 0"))) == [r"f \text{ smooth}"]
    assert not contradictory(problem_of(through + " Assume $x = 0$.", "x = x"))
    assert needs_of(prove(problem_of(setting + " Assume $f'(x) = 1$ and $f'(x) = x$.", "x = 1"))) == []


def test_a_proof_cites_only_the_facts_that_bear_on_it(problem_of):
    setting = REALS + " Assume $x > 1$. Assume $y > 2$."
    assert prove(problem_of(setting, r"x^2 > x")).used == ("x > 1",)
    assert prove(problem_of(setting, r"(x + y)^2 = x^2 + 2 x y + y^2")).used == ()


def test_a_fact_that_only_a_side_condition_uses_is_shown_first(problem_of):
    proof = prove(problem_of(REALS + " Assume $x > 1$.", r"\frac{x}{x} = 1"))
    expanded = Line("expand", r"\frac{x}{x} = 1")
    assert proof.lines == (Line("given", "x > 1"), Line("algebra", r"\frac{x}{x} = 1", (expanded,)))
    assert proof.lines is proof.lines


def lines_of(*because):
    goal = op("eq", num(1), num(1))
    conclusion = Step("algebra", TRUE, because, shown=lambda: goal)
    (line,) = kernel.Proof(Attempt(goal, (), ALGEBRA, None), conclusion).lines
    return [(one.rule, one.formula) for one in line.because]


def saying(rule, left, right, *because):
    return Step(rule, TRUE, because, shown=lambda: op("eq", num(left), num(right)))


def test_lines_that_say_nothing_are_left_out():
    steps = [
        saying("expand", 2, 2),
        saying("expand", 1, 2),
        saying("expand", 2, 1),
        saying("an integer", 1, 2),
    ]
    assert lines_of(*steps) == [("expand", "1 = 2"), ("expand", "2 = 1")]
    assert lines_of(saying("case", 3, 3), saying("given", 4, 4)) == [("case", "3 = 3"), ("given", "4 = 4")]
    assert lines_of(Step("case", TRUE), Step("given", TRUE)) == [("case", ""), ("given", "")]


def test_an_argument_is_written_once_and_a_bare_fact_wherever_it_is_used():
    fact = saying("given", 1, 1)
    argued = saying("instance", 2, 2, fact)
    assert lines_of(saying("case", 3, 3, argued), argued, fact) == [("case", "3 = 3"), ("given", "1 = 1")]


@pytest.mark.parametrize("error", [GaveUp, RecursionError])
def test_a_formula_that_cannot_be_written_leaves_its_rule(error):
    def fail():
        raise error

    assert lines_of(Step("case", TRUE, shown=fail)) == [("case", "")]


def test_a_formula_of_more_than_1500_characters_is_left_out():
    assert [len(lines_of(saying("case", 10**k, 1))[0][1]) for k in (1495, 1496)] == [1500, 0]


def test_contradictory_hypotheses_are_recognised(problem_of):
    setting = FAMILY + " Assume $a_i > 0$ for all $i$."
    assert contradictory(problem_of(setting + r" Assume $\sum_i a_i = 0$.", "m = m"))
    assert not contradictory(problem_of(setting + r" Assume $\sum_i a_i = 1$.", "m = m"))


def test_a_side_that_is_never_defined_is_told_from_one_that_sometimes_is(problem_of):
    assert defined_nowhere(problem_of(r"Let $x > 0$.", r"\log(-x) = 1"))
    assert not defined_nowhere(problem_of(r"Let $x > 0$.", r"\log(1 - x) = 1"))
    assert not defined_nowhere(problem_of(r"Let $x > 0$.", r"x < 0 \implies \log(-x) = 1"))
    assert not defined_nowhere(Problem(Bind("forall", Symbol("u"), op("eq", num(1), num(1)))))
    assert defined_nowhere(problem_of(FAMILY, r"\sum_{i=1}^m (a_{i + 1} - a_i) = a_m - a_1"))
    assert defined_nowhere(problem_of(FAMILY, r"\sum_{i=0}^m a_i = \sum_i a_i"))
    assert not defined_nowhere(problem_of(FAMILY, r"\sum_{i=2}^m a_{i + 1} = 0"))
