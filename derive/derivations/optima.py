"""Gradients, stationary points and Newton's step, in any number of dimensions."""

import sympy as sp

from derive.build import op
from derive.derivations.result import Derivation, DerivationError
from derive.derivations.worksheet import Assumptions, Worksheet, explained, expression
from derive.symbolic.calculus import differentiate
from derive.symbolic.expansion import expand, in_matrix_form, replaced
from derive.symbolic.vectors import Member, head, indices, zero_like
from derive.terms import At, Derivative, Term
from derive.typesetting import script
from derive.unfold import unfold

DECLARED_SIGNS = {"is_positive": "gt", "is_negative": "lt", "is_nonnegative": "ge", "is_nonpositive": "le"}


@explained
def gradient(function: sp.Expr, variable: sp.Expr, assume: Assumptions = ()) -> Derivation:
    """The derivative of a scalar by a scalar, a vector or a matrix, in the shape of the variable."""
    sheet, function = _start("Gradient", function, variable, assume)
    return sheet.finish(slope(sheet, function, variable))


@explained
def hessian(function: sp.Expr, variable: sp.Expr, assume: Assumptions = ()) -> Derivation:
    """The matrix of second derivatives by a vector."""
    sheet, function = _start("Hessian", function, variable, assume)
    return sheet.finish(_curvature(sheet, slope(sheet, function, variable), variable))


@explained
def stationary_point(function: sp.Expr, variable: sp.Expr, assume: Assumptions = ()) -> Derivation:
    """The one point at which the gradient vanishes."""
    sheet, function = _start("Stationary point", function, variable, assume)
    return sheet.finish(solve_for(sheet, slope(sheet, function, variable), variable))


@explained
def minimiser(function: sp.Expr, variable: sp.Expr, assume: Assumptions = ()) -> Derivation:
    """The stationary point of a function that is proved to be convex, which is where it is least."""
    sheet, function = _start("Minimum", function, variable, assume)
    point = solve_for(sheet, slope(sheet, function, variable), variable)
    confirm_convex(sheet, function, [variable], "f")
    sheet.write("a convex function is least where it is stationary", rf"f \ge f({sheet.latex(point)})")
    return sheet.finish(point)


@explained
def newton_step(function: sp.Expr, variable: sp.Expr, assume: Assumptions = ()) -> Derivation:
    """Where one Newton step from `variable` lands: at the stationary point of the quadratic model there."""
    sheet, function = _start("Newton's step", function, variable, assume)
    first = slope(sheet, function, variable)
    second = _curvature(sheet, first, variable)
    step = -_inverse(sheet, second) * first
    after = op("add", sheet.term(first), op("mul", sheet.term(second), sheet.term(step)))
    sheet.confirm("the model's gradient vanishes after the step", sheet.relation("eq", after, 0))
    landing = variable + step
    if not second.has(head(variable)):
        point = _root(second, first, variable, sheet)
        sheet.confirm("the start cancels, as the function is quadratic", sheet.relation("eq", landing, point))
        sheet.confirm("one step reaches the stationary point", _vanishes_at(sheet, first, variable, point))
        landing = point
    sheet.write("the next iterate", sheet.latex(landing))
    return sheet.finish(landing)


def _start(
    title: str, function: sp.Expr, variable: sp.Expr, assume: Assumptions
) -> tuple[Worksheet, sp.Expr]:
    function = scalar(function)
    check_variable(variable)
    sheet = Worksheet(title, function, variable, assume=assume)
    sheet.write("the function", f"f = {sheet.latex(function)}")
    return sheet, function


def scalar(function: sp.Expr) -> sp.Expr:
    function = expression(function)
    if not isinstance(function, sp.Expr) or function.is_Matrix and function.shape != (1, 1):
        raise DerivationError(f"expected a scalar function, not {function}")
    return sp.matrices.expressions.matexpr.MatrixElement(function, 0, 0) if function.is_Matrix else function


def check_variable(variable: sp.Expr) -> None:
    if not isinstance(variable, sp.Symbol | sp.MatrixSymbol | sp.Indexed | Member):
        raise DerivationError(f"expected a symbol or a member of a family as the variable, not {variable!r}")
    if not variable.is_Matrix and variable.is_integer:
        raise DerivationError(f"{variable} is an integer, but a derivative needs a real variable")


def _derivative(sheet: Worksheet, function: sp.Expr | Term, variable: sp.Expr) -> Term:
    return Derivative(sheet.term(function), sheet.variable(variable))


def ranges_of(variable: sp.Expr, *formulas: sp.Basic) -> list[sp.Tuple]:
    """The limits of the first sum over each index of a variable."""
    sums = [
        node for formula in formulas for node in sp.preorder_traversal(formula) if hasattr(node, "limits")
    ]
    limits = {limit[0]: limit for node in reversed(sums) for limit in node.limits}
    if missing := [index for index in indices(variable) if index not in limits]:
        raise DerivationError(f"no sum or constraint gives the range of {missing[0]} in {variable}")
    return [limits[index] for index in indices(variable)]


def slope(sheet: Worksheet, function: sp.Expr, variable: sp.Expr, name: str = "f") -> sp.Expr:
    found = differentiate(in_matrix_form(function), variable, sheet.symmetric)
    by = sheet.latex(variable)
    written = (
        rf"\nabla{script('_', by)} {name}"
        if variable.is_Matrix
        else rf"\frac{{\partial {name}}}{{\partial {by}}}"
    )
    statement = sheet.relation("eq", _derivative(sheet, function, variable), found)
    within = [bound for i, low, high in ranges_of(variable, function) for bound in (i >= low, i <= high)]
    sheet.confirm("differentiate", statement, within, shown=f"{written} = {sheet.latex(found)}")
    return found


def _curvature(sheet: Worksheet, first: sp.Expr, variable: sp.Expr) -> sp.Expr:
    if indices(variable):
        raise DerivationError(f"second derivatives need a scalar or a vector, not the family of {variable}")
    found = differentiate(first, variable, sheet.symmetric)
    statement = sheet.relation("eq", _derivative(sheet, first, variable), found)
    sheet.confirm("differentiate again", statement, shown=rf"\nabla^2 f = {sheet.latex(found)}")
    return found


def _inverse(sheet: Worksheet, factor: sp.Expr) -> sp.Expr:
    if factor == zero_like(factor):
        raise DerivationError(f"{sheet.title}: the second derivative is 0, so no single point is stationary")
    inverse = expand(sp.Inverse(factor), sheet.symmetric) if factor.is_Matrix else 1 / factor
    scale, core = inverse.as_coeff_mmul() if factor.is_Matrix else (inverse, sp.S.One)
    sheet.require(sp.Ne(sp.denom(sp.together(scale)), 0))
    for part in core.args:
        if isinstance(part, sp.Inverse):
            sheet.require(sp.Q.invertible(part.arg))
    return inverse


def _root(factor: sp.Expr, linear: sp.Expr, variable: sp.Expr, sheet: Worksheet) -> sp.Expr:
    """The zero of `linear`, which is `factor` times the variable plus a constant."""
    constant = expand(linear.xreplace({variable: zero_like(variable)}), sheet.symmetric)
    if not variable.is_Matrix:
        return sp.factor(-constant / factor)
    return expand(sp.MatMul(-1, sp.Inverse(factor), constant), sheet.symmetric)


def _vanishes_at(sheet: Worksheet, first: sp.Expr, variable: sp.Expr, point: sp.Expr) -> Term:
    by = sheet.variable(variable)
    return sheet.relation("eq", unfold(sheet.term(first), {by.symbol: sheet.term(point)}), 0)


def solve_for(
    sheet: Worksheet, first: sp.Expr, variable: sp.Expr, ranges: list[sp.Tuple] | None = None
) -> sp.Expr:
    """The value of the variable at which `first` vanishes, and that there is no other."""
    factor = differentiate(first, variable, sheet.symmetric)
    if factor.has(head(variable)):
        point = _nonlinear_root(first, variable)
    else:
        _inverse(sheet, factor)
        point = _root(factor, first, variable, sheet)
    both = op("iff", sheet.relation("eq", first, 0), sheet.relation("eq", variable, point))
    sheet.confirm("set the derivative to 0, and solve", sheet.for_all(both, ranges or ()))
    _require_allowed(sheet, variable, point, ranges or [])
    return point


def _require_allowed(sheet: Worksheet, variable: sp.Expr, point: sp.Expr, ranges: list[sp.Tuple]) -> None:
    """If the variable cannot reach the point, the equivalence holds only because both sides are false."""
    for assumption, relation in DECLARED_SIGNS.items():
        if not variable.is_Matrix and getattr(variable, assumption):
            sheet.require(sheet.for_all(sheet.relation(relation, point, 0), ranges))
    for restriction in sheet.restrictions(variable):
        sheet.require(sheet.for_all(sheet.term(_at(restriction, variable, point)), ranges))


def _at(restriction: sp.Basic, variable: sp.Expr, point: sp.Expr) -> sp.Basic:
    if not isinstance(restriction, sp.Rel):
        return replaced(restriction, variable, point)
    return restriction.func(*(replaced(side, variable, point) for side in restriction.args), evaluate=False)


def _nonlinear_root(first: sp.Expr, variable: sp.Expr) -> sp.Expr:
    if not variable.is_Matrix:
        unknown = sp.Dummy(**variable.assumptions0)
        constants = {
            part: sp.Dummy(real=True) for part in first.atoms(sp.Sum) if not part.has(head(variable))
        }
        try:
            roots = sp.solve(first.xreplace(constants).xreplace({variable: unknown}), unknown)
        except NotImplementedError:
            roots = []
        if len(roots) == 1:
            return roots[0].xreplace({name: part for part, name in constants.items()})
    raise DerivationError(f"found no single solution of {first} = 0 for {variable}")


def confirm_convex(sheet: Worksheet, function: sp.Expr, variables: list[sp.Expr], name: str) -> None:
    """The second derivative along every line is not negative."""
    s = sp.Symbol(_unused("s", function), real=True)
    moved = in_matrix_form(function)
    for variable in variables:
        moved = replaced(moved, variable, variable + s * _direction(variable, function))
    bend = expand(differentiate(differentiate(moved, s), s).subs(s, 0), sheet.symmetric)
    along = sheet.variable(s)
    second = At(_derivative(sheet, _derivative(sheet, moved, s), s), along.symbol, sheet.term(0))
    shown = rf"\frac{{d^2 {name}}}{{d {sheet.latex(s)}^2}} = {sheet.latex(bend)}"
    sheet.confirm("differentiate twice along a line", sheet.relation("eq", second, bend), shown=shown)
    sheet.confirm(f"${name}$ is convex", sheet.relation("ge", bend, 0))
    for restriction in (each for variable in variables for each in sheet.restrictions(variable)):
        if not _is_linear(restriction, variables):
            raise DerivationError(
                f"{sheet.title}: {name} curves upwards where {restriction}, but that may not be a convex set"
            )


def _is_linear(restriction: sp.Basic, variables: list[sp.Expr]) -> bool:
    """Is it a plane or a half-space? Across a gap in its domain, a function may fall however it curves."""
    if not isinstance(restriction, sp.Rel) or isinstance(restriction, sp.Ne):
        return False
    gap = in_matrix_form(restriction.lhs - restriction.rhs)
    return not any(differentiate(gap, variable).has(*map(head, variables)) for variable in variables)


def _unused(name: str, formula: sp.Expr) -> str:
    taken = {symbol.name for symbol in formula.atoms(sp.Symbol, sp.MatrixSymbol)}
    return _unused(name + "'", formula) if name in taken else name


def _direction(variable: sp.Expr, formula: sp.Expr) -> sp.Expr:
    name = _unused(rf"\delta {sp.latex(head(variable))}", formula)
    if indices(variable):
        return variable.xreplace({head(variable): sp.IndexedBase(name)})
    return sp.MatrixSymbol(name, *variable.shape) if variable.is_Matrix else sp.Symbol(name, real=True)
