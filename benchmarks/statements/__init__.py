"""Random well-typed statements: true ones from laws of mathematics, and doubtful ones one edit away."""

from random import Random
from typing import NamedTuple

from benchmarks.statements import algebra, analysis
from benchmarks.statements.edits import edited
from benchmarks.statements.expressions import Expressions
from benchmarks.statements.notation import Law
from derive.problem import Fact, Problem
from derive.terms import SCALAR

LAWS = [*algebra.LAWS, *analysis.LAWS]


class Statement(NamedTuple):
    """If `true`, the goal holds wherever it is defined. If not, it is an edit of such a goal."""

    problem: Problem
    true: bool
    law: str


def _in_context(law: Law, draw: Expressions) -> Law:
    """An equation stays true inside any formula, and an inequality under a rising function."""
    if law.relation == "eq" and not law.hypotheses and law.left.shape == SCALAR and draw.rng.random() < 0.4:
        context = draw.context()
        return law._replace(left=context(law.left), right=context(law.right))
    if law.relation in ("le", "lt") and law.left.shape == SCALAR and draw.rng.random() < 0.3:
        context = draw.rising()
        return law._replace(left=context(law.left), right=context(law.right))
    return law


def statement(seed: int) -> Statement:
    rng = Random(seed)
    draw = Expressions(rng)
    family = rng.choice(LAWS)
    law = _in_context(rng.choice(family(draw)), draw)
    goal = law.left.relate(law.relation, law.right).term
    hypotheses = [*(one.term for one in law.hypotheses), *(one.term for one in draw.side_hypotheses())]
    true = rng.random() < 0.25
    if not true:
        goal, hypotheses = edited(goal, hypotheses, rng)
    facts = tuple(Fact(hypothesis, f"h{i}") for i, hypothesis in enumerate(hypotheses))
    return Statement(Problem(goal, facts, induction=law.induction), true, family.__name__)
