from types import SimpleNamespace

from benchmarks import trust
from chalkproof.workers import Lost, Task, run_tasks

SEEDS = range(150)


def test_the_prover_and_the_evaluator_agree_on_a_slice():
    results = run_tasks((Task(trust.compare, (seed,), 0.4) for seed in SEEDS), workers=1)
    finished = {seed: one for seed, one in enumerate(results) if not isinstance(one, Lost)}
    assert [one for one in results if isinstance(one, Lost) and "in time" not in one.reason] == []
    assert {seed: one for seed, one in finished.items() if one[0] not in trust.AGREEMENTS} == {}
    assert {"held", "refuted", "undefined somewhere"} <= {result for result, _ in finished.values()}


def test_a_prover_that_proves_everything_is_caught(monkeypatch):
    monkeypatch.setattr(trust, "prove", lambda problem: SimpleNamespace(needs=()))
    monkeypatch.setattr(trust, "contradictory", lambda problem: False)
    monkeypatch.setattr(trust, "defined_nowhere", lambda problem: False)
    assert {trust.compare(seed)[0] for seed in range(40)} >= {
        "a proof of a statement that has a counterexample",
        "a proof whose needs are met where the goal is undefined",
    }
