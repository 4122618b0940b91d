"""How much work each effort of a search may take."""

from typing import Literal, NamedTuple

Effort = Literal["quick", "moderate", "thorough"]


class Budget(NamedTuple):
    """The number of cases to test, and the work that each stage of a search may take."""

    cases: int
    testing: int
    finding_a_witness: int
    finding_a_value: int  # of a goal that has been undefined so far
    aiming: int
    solving: int
    climbing: int


BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(7, 1_200, 350_000, 60_000, 0, 0, 0),
    "moderate": Budget(14, 3_000, 5_000, 2_000, 2_000, 0, 0),
    "thorough": Budget(30, 15_000, 350_000, 60_000, 30_000, 45_000, 12_000),
}
EASY_WITNESS_WORK = 60_000
FINAL_WORK = 2_000_000
