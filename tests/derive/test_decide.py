from dataclasses import replace

import pytest

from derive import decide as deciding
from derive.build import num, op, var
from derive.decide import decide
from derive.problem import Fact, Problem
from derive.prover import prove
from derive.terms import Bind, Symbol

x = var(Symbol("x"))
square = op("mul", x, x)


def test_each_verdict():
    assert decide(Problem(op("ge", square, num(0)))).verdict == "proved"
    assert decide(Problem(op("gt", square, num(0)))).counterexample.values == {"x": "0"}
    assert decide(Problem(op("eq", op("div", x, x), num(1)))).needs == (r"x \ne 0",)
    nowhere = decide(Problem(op("eq", op("log", op("neg", square)), num(1))))
    assert (nowhere.verdict, nowhere.reason) == ("refuted", "a side is defined nowhere")


def test_contradictory_hypotheses_prove_nothing():
    outcome = decide(Problem(op("eq", x, x), (Fact(op("lt", square, num(0))),)))
    assert (outcome.verdict, outcome.reason) == ("unchecked", "the hypotheses contradict each other")


def test_samples_alone_give_tested(monkeypatch):
    monkeypatch.setattr(deciding, "prove_within", lambda *_: (None, True))
    problem = Problem(op("ge", square, num(0)))
    assert decide(problem).verdict == "tested"


@pytest.mark.parametrize("goal", [op("lt", square, num(0)), op("eq", op("log", op("neg", square)), x)])
def test_the_evaluator_overrules_a_wrong_proof(monkeypatch, goal):
    monkeypatch.setattr(
        deciding, "prove_within", lambda problem, _: (prove(replace(problem, goal=op("eq", x, x))), True)
    )
    assert decide(Problem(goal)).verdict in ("refuted", "unchecked")


def test_optimisers_that_do_not_exist_are_not_proved_equal():
    sides = (Bind("argmin", x.symbol, body) for body in (x, op("mul", num(2), x)))
    assert decide(Problem(op("eq", *sides))).verdict == "unchecked"


def test_a_long_proof_is_still_found(monkeypatch):
    monkeypatch.setattr(deciding, "SHORT_PROOF", 0)
    assert decide(Problem(op("gt", op("exp", x), x)), patient=False).verdict == "proved"


def test_without_patience_a_hard_witness_is_sought_only_for_a_short_proof(monkeypatch):
    monkeypatch.setattr(deciding, "has_easy_witness", lambda _: False)
    true, false = (Problem(op("eq", square, num(value)), (Fact(op("eq", x, num(3))),)) for value in (9, 8))
    assert decide(true, patient=False).verdict == "proved"
    assert decide(false, patient=False).verdict == "unchecked"
    assert decide(false).verdict == "refuted"
