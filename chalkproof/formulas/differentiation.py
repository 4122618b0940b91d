"""The derivative of a term by a symbol, an entry, a power or a defined name."""

import re

from chalkproof.formulas.calls import derivative, ranges_of
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.shapes import entry_of, fresh_indices
from chalkproof.formulas.state import State
from chalkproof.formulas.substitution import Substitution
from chalkproof.formulas.syntax import is_mark
from derive import build
from derive.analysis.conditioning import has_moment
from derive.latex import latex
from derive.terms import ONE, SCALAR, Apply, At, Definition, Num, Op, Shape, Span, Symbol, Tabulate, Term, Var
from derive.walk import free_symbols, map_children, subterms


class NotDependent(Unreadable):
    """The notes do not say how the operand depends on the variable, which the author means it to."""


def differentiated(state: State, body: Term, variable: Term, span: Span) -> Term:
    match variable:
        case Var(symbol, _, ()) if not symbol.domain.integer or symbol in free_symbols(body):
            _require_dependence(state, body, variable, span)
            return derivative(body, variable, span)
        case Op("entry", (whole, row, column)):
            return _by_entry(state, body, whole, (row, column), span)
        case Op("pow", (Var() as base, Num(value))) if value > 1 and base.shape == SCALAR:
            slope = build.op("mul", Num(value), base if value == 2 else build.op("pow", base, Num(value - 1)))
            return build.op("div", differentiated(state, body, base, span), slope)
        case Apply(_, _, ()):
            return _by_definition(state, body, variable, span)
        case Var() | Apply() if variable.arguments:
            return _by_call(state, body, variable, span)
        case Tabulate(row, column, Var() | Apply() as member) if body.shape == SCALAR:
            return Tabulate(row, column, differentiated(state, body, member, span), variable.shape)
    raise NotDependent(f"a derivative by ${latex(variable)}$ is not read", span)


def _require_dependence(state: State, body: Term, variable: Var, span: Span) -> None:
    """A bare declared name is constant, but who differentiates it thinks of it as a function."""
    if variable.symbol in (symbols := free_symbols(body)) or not symbols:
        return
    bare = body.args[0] if isinstance(body, Op) and body.name == "entry" else body
    message = f"nothing says how ${latex(body)}$ depends on ${latex(variable)}$"
    is_bare = isinstance(bare, Var) and not bare.arguments
    if (
        state.plan.infer
        or is_bare
        or has_moment(body)
        or any(_may_be_at_a_point(part, variable) for part in subterms(body))
    ):
        raise NotDependent(message, span)
    if any(isinstance(part, Var) and part.arguments for part in subterms(body)):
        state.doubts.append("the derivative may be meant for the function, at the point in its brackets")


def _may_be_at_a_point(call: Term, variable: Var) -> bool:
    """Who differentiates `f(x_0)` by `x` means the slope of `f` at `x_0`."""
    name = variable.symbol.name
    if isinstance(call, Apply):
        return any(parameter.name == name for parameter in call.definition.parameters)
    points = free_symbols(*call.arguments) if isinstance(call, Var) else ()
    return any(name in re.split(r"[_^'{}]", point.name) for point in points)


def _by_entry(state: State, body: Term, whole: Term, position: tuple[Term, Term], span: Span) -> Term:
    if body.shape == SCALAR:
        return build.op("entry", differentiated(state, body, whole, span), *position)
    row, column = fresh_indices()
    return Tabulate(
        row,
        column,
        _by_entry(state, entry_of(body, Var(row), Var(column)), whole, position, span),
        body.shape,
    )


def _by_call(state: State, body: Term, call: Var | Apply, span: Span) -> Term:
    """By the value `f(x)`, if nothing else in the body uses `f`."""
    point = Var(Symbol("u", call.shape))

    def freed(term: Term) -> Term:
        return point if term == call else map_children(term, freed)

    def function(term: Term) -> object:
        return term.symbol if isinstance(term, Var) else term.definition if isinstance(term, Apply) else None

    opened = freed(body)
    if opened == body or any(function(term) is function(call) for term in subterms(opened)):
        raise NotDependent(f"${latex(body)}$ is not written in terms of ${latex(call)}$", span)
    return At(differentiated(state, opened, point, span), point.symbol, call)


def _by_definition(state: State, body: Term, variable: Apply, span: Span) -> Term:
    """Free the defined name as a symbol of its own, differentiate by that, and put its value back."""
    definition, extents = variable.definition, ranges_of(variable.definition)
    sizes = [extent.high for extent in extents if extent.low == ONE and extent.high]
    if extents and (len(sizes) != len(extents) or len(sizes) > 2 or variable.shape != SCALAR):
        raise NotDependent(
            f"a derivative by a member of the defined family ${definition.name}$ is not read", span
        )
    shape = Shape(sizes[0], sizes[1] if sizes[1:] else ONE) if sizes else variable.shape
    point = Var(Symbol(definition.name, shape))

    def freed(use: Apply) -> Term:
        if use.definition is not definition:
            return use
        return build.op("entry", point, *(*use.indices, ONE)[:2]) if extents else point

    _require_one_value(body, variable, span)
    opened = Substitution({}, rewrite=freed).term(body)
    if point.symbol not in free_symbols(opened):
        raise NotDependent(f"${latex(body)}$ is not written in terms of ${definition.name}$", span)
    if _only_input(definition) in free_symbols(opened):
        vet_held_inputs(state, definition, opened, span, may_hold=is_partial(state))
    row, column = fresh_indices()
    member = Apply(definition, (Var(row), Var(column))[: len(extents)])
    value = Tabulate(row, column, member, shape) if extents else variable
    return At(differentiated(state, opened, freed(variable), span), point.symbol, value)


def is_partial(state: State) -> bool:
    return any(is_mark(node, "\\partial", "\\nabla") for node in state.plan.nodes)


def vet_held_inputs(state: State, varied: Definition, body: Term, span: Span, may_hold: bool = False) -> None:
    """After `u = 2x` an author may mean `x` to move with `u`, as in a change of variable."""
    held = [each for each in free_symbols(varied.body) if each in free_symbols(body)]
    if _only_input(varied) in held and not may_hold:
        raise Unreadable(f"${held[0].name}$ moves with ${varied.name}$: write it in terms of that", span)
    if any(not each.domain.integer for each in held):
        state.doubts.append(f"what ${varied.name}$ is defined by is held fixed while it varies")


def _only_input(definition: Definition) -> Symbol | None:
    inputs = free_symbols(definition.body)
    is_number = len(inputs) == 1 and inputs[0].shape == SCALAR and not inputs[0].ranges
    return inputs[0] if is_number else None


def _require_one_value(body: Term, variable: Apply, span: Span) -> None:
    """A call that moves what the defined name depends on would give that name a second value."""
    inputs = free_symbols(variable.definition.body)
    for term in subterms(body):
        if isinstance(term, Apply):
            pairs = zip(term.definition.parameters, term.arguments, strict=True)
            if any(symbol in inputs and argument != Var(symbol) for symbol, argument in pairs):
                raise Unreadable(f"${variable.definition.name}$ takes several values in the derivative", span)
