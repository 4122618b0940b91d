"""A reduction trades a goal for others. Of the reductions that a tactic offers, one must be proved whole."""

from dataclasses import dataclass

from derive.prover.normal.context import Context
from derive.prover.normal.logic import Prop, Step


@dataclass(frozen=True, slots=True)
class Subgoal:
    context: Context
    goal: Prop
    assumed: Step | None = None
    title: str = ""


Reduction = tuple[str, list[Subgoal]]


def supposing(context: Context, rule: str, assumption: Prop, goal: Prop, title: str = "") -> Subgoal:
    step = Step(rule, assumption)
    return Subgoal(context.assuming(step), goal, step, title)
