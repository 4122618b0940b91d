"""Put one question to Z3."""

from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, fmpq

from derive.evaluator.scalars import Scalar

WORK_OF_A_QUESTION = 600
BACKSTOP_MS = 1500  # Z3 counts some of its work too lightly for its own limit to stop it
ALGEBRAIC_DIGITS = 40


class Answer(NamedTuple):
    """`work` is what Z3 spent, in about the units of a Meter. In a model, an irrational value is a ball."""

    is_impossible: bool
    model: dict[str, Scalar] | None
    work: int


@lru_cache(maxsize=512)
def ask(script: str, limit: int, wants_model: bool) -> Answer:
    """Can the assertions of an SMT-LIB script hold? Trials that differ only elsewhere ask the same again."""
    import z3

    # A context of its own keeps the answer independent of the questions asked before.
    solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()
    solver.set(rlimit=limit, timeout=BACKSTOP_MS)
    solver.from_string(script)
    result = solver.check()
    work = WORK_OF_A_QUESTION + solver.statistics().get_key_value("rlimit count") // 16
    if result != z3.sat or not wants_model:
        return Answer(result == z3.unsat, None, work)
    model = solver.model()
    constants = [name for name in model.decls() if not name.arity()]  # Z3 adds functions of its own
    return Answer(False, {name.name(): _number(model[name]) for name in constants}, work)


def _number(value: Any) -> Scalar:
    if hasattr(value, "approx"):
        return arb(_number(value.approx(ALGEBRAIC_DIGITS)), 10.0 ** (1 - ALGEBRAIC_DIGITS))
    return fmpq(value.numerator_as_long(), value.denominator_as_long())
