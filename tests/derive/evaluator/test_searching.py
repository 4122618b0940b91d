import subprocess
import sys
from fractions import Fraction

from flint import fmpq

from benchmarks.statements.notation import (
    A,
    X,
    Y,
    a,
    alpha,
    always,
    b,
    c,
    call,
    dot,
    exp,
    f,
    lift,
    log,
    m,
    n,
    norm,
    s,
    total,
    u,
    v,
    variance,
)
from derive.build import op
from derive.evaluator import Search, Sieve, search
from derive.evaluator.points import Point
from derive.evaluator.setting import Setting
from derive.evaluator.witnesses import witnesses
from derive.outcome import Counterexample
from derive.problem import Fact, Problem
from derive.terms import SIZES, Domain, Shape, Symbol, Var


def found(goal, *hypotheses, effort="thorough"):
    return search(Problem(goal.term, tuple(Fact(one.term) for one in hypotheses)), effort)


def test_a_counterexample_is_shrunk_and_shows_both_sides():
    shown = found((norm(u - v) ** 2).equals(norm(u) ** 2 - norm(v) ** 2), dot(u, v).equals(0)).counterexample
    assert shown == Counterexample({"N": "1", "u": "[0]", "v": "[1]"}, "1", "-1")


def test_a_size_shrinks_only_as_far_as_the_failure_allows():
    assert found(A.T.equals(A)).counterexample.values["N"] == "2"


def test_a_false_claim_without_symbols_has_the_empty_counterexample():
    assert found(lift(Fraction(1, 3)).equals(Fraction(33, 100))).counterexample == Counterexample(
        {}, "1/3", "0.33"
    )


def test_sides_get_the_digits_that_tell_them_apart():
    shown = found(exp(1).equals(exp(1 + lift(10) ** -10))).counterexample
    assert shown.left != shown.right and shown.left.startswith("2.718281828")


def test_whole_objects_are_written_out():
    doubling = always(lambda t: s[t + 1].equals(2 * s[t]))
    assert found(s[0].equals(0), doubling).counterexample.values["s_0, s_1, ..."].startswith("1, 2, 4, ")
    assert found(f(a + b).equals(f(a) + f(b))).counterexample.values["f"].startswith("u -> ")
    assert "probabilities" in found(variance(X + Y).equals(variance(X) + variance(Y))).counterexample.values


def test_an_undefined_side_is_reported_and_refutes_nothing():
    result = found((a / a).equals(1))
    assert (result.counterexample, result.defined, result.undefined.values) == (None, True, {"a": "0"})
    nowhere = found(log(-(a**2)).equals(1))
    assert nowhere.witness and nowhere.undefined and not nowhere.defined and not nowhere.counterexample


def test_a_conjunction_with_an_undefined_part_is_not_refuted_there():
    assert found(call("and", a.differs(0), (1 / a).differs(0))).counterexample is None


def test_a_corner_is_not_reported_as_undefined():
    result = found((a * abs(a)).by(a).equals(0), a.equals(0))
    assert result.witness and not result.undefined and not result.counterexample


def test_balls_that_overlap_do_not_meet_a_hypothesis():
    assert not found(a > 0, exp(1).equals(exp(1 + lift(10) ** -80))).witness
    assert found(a > 0, log(6).equals(log(2) + log(3))).counterexample


def test_an_unrelated_hypothesis_needs_a_witness_but_is_not_shown():
    assert found(a > 0, b < c, c < b) == Search()
    assert list(found(a > 0, b < c).counterexample.values) == ["a"]


def test_cases_cover_several_sizes():
    result = found(total(1, m, lambda i: alpha[i] ** 2) >= 0)
    assert result.cases >= 20 and len(result.sizes) >= 3


def test_the_quick_effort_reaches_the_boundary():
    assert found(total(2, n, lambda i: 1).equals(n - 1), effort="quick").counterexample.values == {"n": "0"}


def test_remembered_witnesses_do_not_change_an_answer():
    given = (a * b).equals(c), c > 1
    witnesses.cache_clear()
    cold = found(a > 0, *given)
    witnesses.cache_clear()
    found(b.differs(0), *given)
    assert found(a > 0, *given) == cold


def test_a_sieve_keeps_the_goals_that_hold_and_are_defined():
    sieve = Sieve([Fact((a + b).equals(1).term)])
    candidates = [(a**2 + a * b).equals(right) for right in (a, b, -a, a / 0, a * c / c)]
    assert [sieve.passes(goal.term) for goal in candidates] == [True, False, False, False, True]


def test_the_evaluator_loads_no_heavy_library():
    probe = "import sys, derive.evaluator; print([m for m in ('z3', 'numpy', 'sympy') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stdout == "[]\n"


def test_a_bound_on_a_size_stays_while_a_point_is_mended():
    low = Symbol("n", domain=SIZES)
    size = Var(Symbol("m", domain=Domain(integer=True, low=Var(low))))
    matrix = Symbol("Q", Shape(size, size))
    setting = Setting([op("orthogonal", Var(matrix))])
    point = Point(dict.fromkeys(setting.symbols, fmpq(1)))
    assert setting.movable(point) == [matrix]
