"""Put one question to Z3."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, fmpq

from derive.backstop import z3_context
from derive.evaluator.scalars import Scalar

WORK_OF_A_QUESTION = 600
ALGEBRAIC_DIGITS = 40
# Z3's own `qfnra-nlsat` without its `factor` step, which corrupts memory if a limit stops it (seen in 5.5).
NONLINEAR = (
    *("simplify", "purify-arith", "propagate-values", "solve-eqs", "elim-uncnstr", "elim-term-ite"),
    *("purify-arith", "solve-eqs", "purify-arith", "simplify", "tseitin-cnf", "simplify", "nlsat"),
)


class Answer(NamedTuple):
    """`work` is what Z3 spent, in about the units of a Meter. In a model, an irrational value is a ball."""

    is_impossible: bool
    model: dict[str, Scalar] | None
    work: int


@lru_cache(maxsize=512)
def ask(script: str, limit: int, wants_model: bool) -> Answer:
    """Can the assertions of an SMT-LIB script hold? Trials that differ only elsewhere ask the same again."""
    import z3

    with suppress(z3.Z3Exception), z3_context() as context:
        solver = z3.Then(*NONLINEAR, ctx=context).solver()
        solver.set(rlimit=limit, complete=False, elim_and=True, blast_distinct=True)
        solver.from_string(script)
        result = solver.check()
        spent = limit if result == z3.unknown else solver.statistics().get_key_value("rlimit count")
        model = _values(solver.model()) if result == z3.sat and wants_model else None
        return Answer(result == z3.unsat, model, _work(spent))
    return Answer(False, None, _work(limit))


def _work(steps: int) -> int:
    return WORK_OF_A_QUESTION + steps // 16


def _values(model: Any) -> dict[str, Scalar]:
    constants = [name for name in model.decls() if not name.arity()]  # Z3 adds functions of its own
    return {name.name(): _number(model[name]) for name in constants}


def _number(value: Any) -> Scalar:
    if hasattr(value, "approx"):
        return arb(_number(value.approx(ALGEBRAIC_DIGITS)), 10.0 ** (1 - ALGEBRAIC_DIGITS))
    return fmpq(value.numerator_as_long(), value.denominator_as_long())
