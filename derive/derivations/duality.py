"""From a constrained minimisation to its Lagrangian, its dual and the KKT conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import sympy as sp

from derive.build import op
from derive.derivations.optima import check_variable, confirm_convex, ranges_of, scalar, slope, solve_for
from derive.derivations.result import Derivation, DerivationError
from derive.derivations.worksheet import Assumptions, Worksheet, explained, expressions
from derive.symbolic.calculus import differentiate
from derive.symbolic.expansion import expand, in_matrix_form, replaced
from derive.symbolic.vectors import Dot, head, indices, zero_like
from derive.terms import Term

NAMES = {sp.Eq: "eq", sp.Le: "le", sp.Ge: "ge"}


@dataclass(frozen=True, slots=True)
class Constraint:
    """An equation or weak inequality with its multiplier. `over=(i, 1, m)` makes it one for each i."""

    relation: sp.Rel
    multiplier: sp.Expr
    over: tuple[sp.Symbol, sp.Expr, sp.Expr] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.relation, sp.Eq | sp.Le | sp.Ge):
            raise DerivationError(f"a constraint is an Eq, <= or >= in the variables, not {self.relation}")
        check_variable(self.multiplier)
        if indices(self.multiplier) != tuple(self.over or ())[:1]:
            raise DerivationError(
                f"the multiplier {self.multiplier} must have the index that `over` ranges over"
            )

    @property
    def ranges(self) -> list[sp.Tuple]:
        return [sp.Tuple(*self.over)] if self.over else []

    @property
    def condition(self) -> "Condition":
        return Condition(NAMES[self.relation.func], self.relation.lhs, self.relation.rhs, self.ranges)

    @property
    def is_inequality(self) -> bool:
        return not isinstance(self.relation, sp.Eq)

    @property
    def price(self) -> sp.Expr:
        """The multiplier times the left side of the constraint, written with 0 on its right."""
        gap = self.relation.lhs - self.relation.rhs
        return Dot(self.multiplier, gap) if gap.is_Matrix else self.multiplier * gap

    @property
    def penalty(self) -> sp.Expr:
        """What the constraint adds to the Lagrangian. It is at most 0 where the constraint is met."""
        summed = sp.Sum(self.price, self.over) if self.over else self.price
        return -summed if isinstance(self.relation, sp.Ge) else summed


class Duality(NamedTuple):
    """The four stages. The result of `dual` is to be maximised, under its conditions."""

    lagrangian: Derivation
    stationarity: Derivation
    dual: Derivation
    kkt: Derivation

    def _repr_markdown_(self) -> str:
        return "\n\n".join(stage._repr_markdown_() for stage in self)


class Condition(NamedTuple):
    """A relation that holds for each index in `ranges`."""

    name: str
    left: sp.Expr
    right: sp.Expr
    ranges: Sequence[sp.Tuple]

    def term(self, sheet: Worksheet) -> Term:
        return sheet.for_all(sheet.relation(self.name, self.left, self.right), self.ranges)


@explained
def lagrange(
    objective: sp.Expr, variables: list[sp.Expr], constraints: list[Constraint], assume: Assumptions = ()
) -> Duality:
    """Minimise a convex objective under constraints. A variable such as `xi[i]` stands for its family."""
    objective, variables = scalar(objective), expressions(variables)
    _check(objective, variables, constraints)
    lagrangian = sp.Add(objective, *(constraint.penalty for constraint in constraints))
    sheet = Worksheet("Lagrangian", lagrangian, *variables, assume=assume)
    feasible = [constraint.condition for constraint in constraints]
    inequalities = [constraint for constraint in constraints if constraint.is_inequality]
    signs = [_against_zero("ge", each.multiplier, each.ranges) for each in inequalities]
    slack = [_against_zero("eq", each.price, each.ranges) for each in inequalities]

    _lower_bound(sheet, objective, lagrangian, [*feasible, *signs])
    first = sheet.turn(lagrangian, "Stationarity")

    solved, vanishing = _stationarity(sheet, lagrangian, variables)
    stationary = [*solved, *vanishing]
    second = sheet.turn(_relations(stationary), "Dual")

    dual = _dual(sheet, lagrangian, variables, solved, stationary)
    allowed = _dual_constraints(sheet, dual, signs, vanishing)
    _list(sheet, "maximise subject to", allowed)
    third = sheet.turn(dual, "KKT conditions")
    third = replace(third, conditions=(*third.conditions, *_relations(allowed)))

    _list(sheet, "stationarity", stationary)
    _list(sheet, "primal feasibility", feasible)
    _list(sheet, "dual feasibility", signs)
    _list(sheet, "complementary slackness", slack)
    _no_gap(sheet, objective, lagrangian, [*slack, *feasible])
    return Duality(first, second, third, sheet.finish(_relations([*stationary, *feasible, *signs, *slack])))


def _check(objective: sp.Expr, variables: list[sp.Expr], constraints: list[Constraint]) -> None:
    for variable in variables:
        check_variable(variable)
    if not all(isinstance(constraint, Constraint) for constraint in constraints):
        raise DerivationError("give each constraint as Constraint(relation, multiplier, over)")
    used = [objective, *variables, *(constraint.relation for constraint in constraints)]
    for constraint in constraints:
        if sp.Tuple(*used).has(head(constraint.multiplier)):
            raise DerivationError(f"the multiplier {constraint.multiplier} needs a name of its own")
        used.append(constraint.multiplier)


def _relations(conditions: list[Condition]) -> tuple[sp.Rel, ...]:
    return tuple(sp.Rel(each.left, each.right, each.name, evaluate=False) for each in conditions)


def _list(sheet: Worksheet, rule: str, conditions: list[Condition]) -> None:
    for condition in conditions:
        sheet.write(rule, sheet.latex(condition.term(sheet)))


def _lower_bound(sheet: Worksheet, objective: sp.Expr, lagrangian: sp.Expr, given: list[Condition]) -> None:
    sheet.write("add each constraint, times its multiplier", f"L = {sheet.latex(lagrangian)}")
    sheet.confirm(
        "$L$ is below the objective where the constraints hold",
        sheet.relation("le", lagrangian, objective),
        [condition.term(sheet) for condition in given],
        rf"L \le {sheet.latex(objective)}",
    )


def _no_gap(sheet: Worksheet, objective: sp.Expr, lagrangian: sp.Expr, given: list[Condition]) -> None:
    sheet.confirm(
        "these close the gap, so both are optimal",
        sheet.relation("eq", objective, lagrangian),
        [condition.term(sheet) for condition in given if condition.name == "eq"],
        f"{sheet.latex(objective)} = L = W",
    )


def _against_zero(name: str, value: sp.Expr, ranges: Sequence[sp.Tuple]) -> Condition:
    return Condition(name, value, zero_like(value), ranges)


def _stationarity(
    sheet: Worksheet, lagrangian: sp.Expr, variables: list[sp.Expr]
) -> tuple[list[Condition], list[Condition]]:
    """The values of the variables that stationarity fixes, and what else it makes vanish."""
    solved: list[Condition] = []
    vanishing = []
    for variable in variables:
        ranges = ranges_of(variable, lagrangian)
        first = _with_values(slope(sheet, lagrangian, variable, "L"), solved, sheet)
        if first.has(head(variable)):
            found = Condition("eq", variable, solve_for(sheet, first, variable, ranges), ranges)
            solved = [*(old._replace(right=_with_values(old.right, [found], sheet)) for old in solved), found]
        elif first != zero_like(first):
            negative = all(part.could_extract_minus_sign() for part in sp.Add.make_args(first))
            vanishing.append(_against_zero("eq", -first if negative else first, ranges))
            sheet.write(
                "$L$ is linear in this variable, so its slope must vanish",
                sheet.latex(vanishing[-1].term(sheet)),
            )
    if sp.Tuple(*(c.right for c in solved), *(c.left for c in vanishing)).has(*map(head, variables)):
        raise DerivationError("the stationarity conditions do not separate into one for each variable")
    return solved, vanishing


def _with_values(formula: sp.Expr, solved: list[Condition], sheet: Worksheet) -> sp.Expr:
    return expand(
        reduce(lambda f, known: replaced(f, known.left, known.right), solved, formula), sheet.symmetric
    )


def _dual(
    sheet: Worksheet,
    lagrangian: sp.Expr,
    variables: list[sp.Expr],
    solved: list[Condition],
    stationary: list[Condition],
) -> sp.Expr:
    confirm_convex(sheet, lagrangian, variables, "L")
    fixed = [condition.left for condition in solved]
    dropped = [_against_zero("eq", variable, ()) for variable in variables if variable not in fixed]
    dual = _with_values(in_matrix_form(lagrangian), [*solved, *dropped], sheet)
    given = [condition.term(sheet) for condition in stationary]
    shown = rf"W = \min L = {sheet.latex(dual)}"
    sheet.confirm(
        "substitute the stationarity conditions", sheet.relation("eq", lagrangian, dual), given, shown
    )
    return dual


def _dual_constraints(
    sheet: Worksheet, dual: sp.Expr, signs: list[Condition], vanishing: list[Condition]
) -> list[Condition]:
    """A multiplier that only takes up the slack of one equation goes, and leaves an inequality."""
    conditions = [*signs, *vanishing]
    for sign in signs:
        multiplier = sign.left
        users = [c for c in conditions if c is not sign and sp.Tuple(c.left, c.right).has(head(multiplier))]
        if dual.has(head(multiplier)) or multiplier.is_Matrix or len(users) != 1 or users[0] not in vanishing:
            continue
        (equation,) = users
        factor = differentiate(equation.left, multiplier)
        if not factor.is_number or factor == 0 or list(equation.ranges) != list(sign.ranges):
            continue
        value = sp.expand(multiplier - equation.left / factor)
        if value.has(head(multiplier)):
            continue
        below = -sp.Add(*(part for part in sp.Add.make_args(value) if part.could_extract_minus_sign()))
        bound = Condition("le", below, value + below, sign.ranges)
        same = op("iff", sheet.relation("ge", multiplier, 0), sheet.relation("le", bound.left, bound.right))
        sheet.confirm("eliminate a multiplier", sheet.for_all(same, sign.ranges), [equation.term(sheet)])
        conditions = [bound if c is sign else c for c in conditions if c is not equation]
    return conditions
