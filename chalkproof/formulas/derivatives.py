"""What a derivative acts on, and at which point it is taken."""

from dataclasses import replace

from chalkproof.formulas import unknowns
from chalkproof.formulas.calls import Factors, abstracted, derivative, derived
from chalkproof.formulas.differentials import Operator, is_derivative, operator_of
from chalkproof.formulas.differentiation import NotDependent, differentiated, is_partial
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.known_functions import builtin
from chalkproof.formulas.lookup import TRANSPOSES, find, is_function, is_transpose, shape_of
from chalkproof.formulas.scripts import rewrapped
from chalkproof.formulas.shapes import demote, promote
from chalkproof.formulas.state import Choice, State
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    is_mark,
    joined,
    names,
    scripts,
    spelling,
)
from derive import build
from derive.terms import ONE, SCALAR, Apply, At, Derivative, Span, Symbol, Term, Var
from derive.walk import free_symbols

# An author has all gradients as columns or all as rows, so one choice stands for every place.
AS_ROWS = Choice((0, 0), "gradients as columns", "gradients as rows", fallback=True)


def read_derivative(state: State, factors: Factors) -> tuple[Term, Factors]:
    head, rest = factors[0], factors[1:]
    operator = operator_of(head)
    if operator.operand:
        body, rest = _numerator(state, operator, rest if head.kind == "frac" else ()), rest
        if len(body) > len(operator.operand):
            head, rest, operator = rest[0], rest[1:], replace(operator, at_point=True)
        elif state.plan.infer and head.kind == "frac" and rest and _is_own_point(operator, rest[0]):
            state.doubts.append("the variable in brackets after a derivative is taken for its point")
            rest = rest[1:]
        return rewrapped(state, _taken(state, operator, body), head), rest
    body, outside, rest = _operand(state, operator, rest)
    value = rewrapped(state, _taken(state, operator, body), outside)
    is_gradient = (
        operator.is_nabla and value.shape.rows != ONE == value.shape.columns and scripts(outside)[2] == EMPTY
    )
    if state.plan.infer and is_gradient and rest and state.choose(*AS_ROWS):
        value = build.op("transpose", value, span=value.span)
    return value, rest


def _is_own_point(operator: Operator, bracket: Node) -> bool:
    r"""The last bracket of `\frac{d F(y)}{dy}(y)` says where the derivative is taken, and is no factor."""
    return is_group(bracket, "()") and bracket.children == operator.variables


def _bare_function(state: State, factors: Factors) -> bool:
    found = find(state, factors[0]) if len(factors) == 1 and scripts(factors[0])[0].kind == "name" else None
    return found is not None and is_function(found.entry)


def _numerator(state: State, operator: Operator, rest: Factors) -> Factors:
    """A function in a numerator may have its arguments after the fraction."""
    if not rest or not is_group(core(rest[0]), "()") or len(operator.operand) > 1:
        return operator.operand
    inside = core(rest[0]).children[0]
    name = operator.operand[0]
    is_unknown = state.plan.infer and name.kind == "name" and not state.declared(name.text)
    is_unknown = is_unknown and (inside.kind != "sum" or unknowns.is_always_called(state, name))
    if not (is_unknown or _bare_function(state, operator.operand)):
        return operator.operand
    if inside.kind == "sum" and state.choose(
        rest[0].span, "the point of the derivative", "a factor after it"
    ):
        return operator.operand
    return (*operator.operand, core(rest[0]))


def _operand(state: State, operator: Operator, rest: Factors) -> tuple[Factors, Node, Factors]:
    """What an operator acts on, a node whose scripts then apply to the result, and the factors left."""
    if not rest:
        raise Unreadable("the derivative has nothing to act on", operator.span)
    length = _call_length(state, rest)
    stop = next((k for k in range(max(length, 1), len(rest)) if is_derivative(rest[k])), len(rest))
    stop -= stop < len(rest) and rest[stop - 1].kind == "mark"
    dot = next((k for k in range(1, stop) if is_mark(rest[k], "\\cdot")), 0)
    if (
        length == 0
        and dot
        and operator.is_nabla
        and state.choose(rest[dot].span, "a product under the nabla", "one after it", True)
    ):
        return rest[:dot], EMPTY, rest[dot:]
    if (
        length == 0
        and dot
        and rest[0].kind != "number"
        and not operator.is_nabla
        and not _is_alone(state, operator.span)
    ):
        state.doubts.append("the derivative is taken to reach past a sign of multiplication")
    if length == 0 and (first := _logarithm_length(state, rest)):
        if is_transpose(state, scripts(rest[first - 1])[2]):
            length = first
        elif first < stop and not state.plan.infer:
            readings = ("the later factors inside the logarithm", "them after the derivative")
            stop = first if state.choose(rest[first].span, *readings) else stop
    if length == 0 or is_derivative(rest[0]):
        stop = len(rest) if is_derivative(rest[0]) or core(rest[0]).kind == "mark" else stop
        return rest[:stop], EMPTY, rest[stop:]
    last = rest[length - 1]
    base, below, above = scripts(last)
    is_inverse_hessian = spelling(above) == "-1" and operator.order == 2 and operator.is_nabla
    is_transposed = spelling(above) in TRANSPOSES or is_inverse_hessian
    is_call = length > 1 or last.kind != "group" and base.kind != "group"
    if is_call and (is_transposed or below != EMPTY and length > 1 or not operator.variables):
        return ((*rest[: length - 1], base), last, rest[length:]) if length > 1 else _bare(rest)
    if (
        operator.is_nabla
        and spelling(above) in TRANSPOSES
        and state.choose(last.span, "a transpose under the nabla", "that of the gradient", fallback=True)
    ):
        return _bare(rest)
    if (
        length < stop
        and not is_transposed
        and _acts_on_first(state, operator, rest[:length], rest[length:stop])
    ):
        stop = length
    return rest[:stop], EMPTY, rest[stop:]


def _bare(rest: Factors) -> tuple[Factors, Node, Factors]:
    base, below, above = scripts(rest[0])
    if spelling(above) not in TRANSPOSES:
        return rest[:1], EMPTY, rest[1:]
    inner = base if below == EMPTY else replace(rest[0], children=(base, below, EMPTY))
    return (inner,), replace(rest[0], children=(base, EMPTY, above)), rest[1:]


def _acts_on_first(state: State, operator: Operator, first: Factors, others: Factors) -> bool:
    variables = {core(node).text for node in operator.variables}
    dependent = variables | {key.partition("_")[0] for key in state.scope.dependents(variables)}
    if operator.is_nabla and is_mark(others[0], "\\cdot") and len(first) > 1:
        return True
    span, alone, whole = others[0].span, "the derivative of the first factor", "the derivative of the product"
    if not dependent & {name for node in others for name in names(node)}:
        return not state.choose(span, alone, whole, fallback=True)
    is_plain = len(first) > 1 or is_group(core(first[0]), "()") and is_group(core(others[0]), "()")
    is_plain = is_plain and _is_alone(state, span) and not operator.is_nabla and others[0].kind != "mark"
    return state.choose(span, whole, alone, fallback=is_plain)


def _is_alone(state: State, span: Span) -> bool:
    """Is there just one derivative on this side?"""
    side = next((root for root in state.plan.roots if root.span[0] <= span[0] < root.span[1]), EMPTY)
    return sum(map(is_derivative, side.walk())) == 1


def _logarithm_length(state: State, rest: Factors) -> int:
    """The number of factors in the logarithm of a call, or 0."""
    is_logarithm = rest[0].text in ("\\log", "\\ln") and len(rest) > 1
    if is_logarithm and is_group(core(rest[1]), "()"):
        return 2 * any(
            _call_length(state, each.children) == 2
            for each in core(rest[1]).children[:1]
            if each.kind == "product"
        )
    return 3 if is_logarithm and _call_length(state, rest[1:]) == 2 else 0


def _call_length(state: State, rest: Factors) -> int:
    """The number of factors in the call or bracket that comes first, or 0."""
    if is_group(core(rest[0]), "()", "[]", "{}"):
        return 1
    if scripts(rest[0])[0].kind != "name":
        return 0
    if rest[1:] and (rest[0], core(rest[1])) in state.scope.phrases:
        return 2
    found = find(state, rest[0])
    has_bracket = len(rest) > 1 and is_group(core(rest[1]), "()")
    if found:
        is_named = is_function(found.entry) or found.entry.source and shape_of(found.entry.meaning) == SCALAR
        return 1 + (has_bracket and is_function(found.entry)) if is_named else 0
    is_unknown = state.plan.infer and has_bracket and not builtin(rest[0], rest[1:])
    return 2 if is_unknown and unknowns.is_call(state, rest[0], rest[1]) else 0


def _taken(state: State, operator: Operator, operand: Factors) -> Term:
    span = (operator.span[0], max(operator.span[1], operand[-1].span[1]))
    body: Term = ONE
    try:
        hidden = len(state.hidden)
        body = state.term(joined("product", _with_argument(state, operator, operand)))
        if any(name in state.hidden[hidden:] for node in operator.variables for name in names(node)):
            raise NotDependent("the operand depends on the variable in an unknown way", span)
        if not operator.variables:
            return replace(_by_default(state, operator, body), span=span)
        return replace(_by_variables(state, operator, body, span), span=span)
    except NotDependent:
        if not state.plan.infer:
            raise
        top = Node("product", "", (*[Node("mark", "\\partial")] * operator.order, *operand))
        by = [part for node in operator.variables for part in (Node("mark", "\\partial"), node)]
        return unknowns.opaque(
            state,
            Node("frac", "", (top, Node("product", "", tuple(by))), span),
            rank=2 * (ONE not in body.shape),
        )


def _with_argument(state: State, operator: Operator, operand: Factors) -> Factors:
    """A declared function that is written without an argument is taken at the variable."""
    found = find(state, operand[0]) if _bare_function(state, operand) else None
    if found is None or found.entry.parameters or not operator.variables:
        return operand
    variable = operator.variables[0]
    of_variable = find(state, variable) if scripts(variable)[0].kind == "name" else None
    point = core(variable) if of_variable and of_variable.below != EMPTY else variable
    return (*operand, Node("group", "()", (point,), variable.span))


def _by_default(state: State, operator: Operator, body: Term) -> Term:
    """A nabla with no subscript is by the one parameter of a function, or else the one vector that varies."""
    arguments = body.arguments if isinstance(body, Var | Apply) else ()
    of_numbers = isinstance(body, Apply) and all(term.shape == SCALAR for term in arguments)
    if len(arguments) == 1 or arguments and (of_numbers or not state.plan.infer):
        value = derived(body, operator.order)
        is_jacobian = SCALAR not in (body.shape, arguments[0].shape)
        return _jacobian(state, operator, value) if is_jacobian else value
    varying = [symbol for symbol in free_symbols(body) if symbol.shape != SCALAR or symbol.arguments]
    varying = [symbol for symbol in varying if not symbol.arguments and symbol.shape.columns == ONE]
    if len(varying) != 1 or varying[0].ranges or isinstance(body, Var):
        raise NotDependent("the gradient does not say by which variable it is taken", operator.span)
    for _ in range(operator.order):
        body = derivative(body, Var(varying[0]), operator.span)
    return body


def _by_variables(state: State, operator: Operator, body: Term, span: Span) -> Term:
    points: dict[str, tuple[Symbol, Term]] = {}
    for node in operator.variables:
        name = core(node).text
        slot = None if name in points else _slot(state, operator, body, node)
        if slot is not None and isinstance(body, Var | Apply):
            argument = body.arguments[slot]
            symbol, body = abstracted(body, slot, name)
            points[name] = (symbol, argument)
    for node in operator.variables:
        base, below, above = scripts(node)
        is_row = spelling(above) in TRANSPOSES
        bare = base if below == EMPTY else replace(node, children=(base, below, EMPTY))
        with state.binding({name: symbol for name, (symbol, _) in points.items()}):
            variable = state.term(bare if is_row else node)
        body = _oriented(state, operator, body, variable, is_row, span)
    for symbol, argument in points.values():
        body = At(body, symbol, argument)
    return body


def _oriented(state: State, operator: Operator, body: Term, variable: Term, is_row: bool, span: Span) -> Term:
    if is_row and variable.shape == SCALAR:
        promote(state, variable)
    if (
        operator.is_nabla
        and SCALAR not in (body.shape, variable.shape)
        and not isinstance(body, Derivative | At)
    ):
        demote(state, free_symbols(body))  # A gradient is likelier than a Jacobian.
    value = differentiated(state, body, variable, span)
    if body.shape == SCALAR or variable.shape == SCALAR:
        return build.op("transpose", value) if is_row else value
    return value if isinstance(body, Derivative | At) or is_row else _jacobian(state, operator, value)


def _jacobian(state: State, operator: Operator, value: Term) -> Term:
    """Authors disagree on the layout of a nabla of a vector, and mostly agree on that of a fraction."""
    is_transposed = state.choose(operator.span, "a Jacobian", "its transpose", fallback=not operator.is_nabla)
    return build.op("transpose", value) if is_transposed else value


def _is_whole_side(state: State, operator: Operator) -> bool:
    """Is a side just this operator and one call? Beside other factors it may be a link of the chain rule."""
    sides = (root.children for root in state.plan.roots if root.kind == "product")
    return any(len(side) == 3 and side[0].span == operator.span and side[2].kind == "group" for side in sides)


def _slot(state: State, operator: Operator, call: Term, node: Node) -> int | None:
    """The parameter that the variable names, where the argument in its place is some other point."""
    if not isinstance(call, Var | Apply) or not call.arguments or core(node).kind != "name":
        return None
    found, name = find(state, node), core(node).text
    if found and found.key != name or spelling(scripts(node)[2]) == "2":
        return None
    meaning = found.entry.meaning if found else None
    if isinstance(call, Apply):
        slot = next((k for k, symbol in enumerate(call.definition.parameters) if symbol.name == name), None)
    else:
        fits = meaning is None or shape_of(meaning) == call.arguments[0].shape
        slot = 0 if (operator.is_nabla or operator.at_point) and len(call.arguments) == 1 and fits else None
    if slot is None and operator.at_point and sum(meaning in free_symbols(a) for a in call.arguments) > 1:
        raise Unreadable("the derivative does not say by which parameter it is taken", node.span)
    if slot is None or operator.at_point:
        return slot
    argument = call.arguments[slot]
    if isinstance(argument, Apply) and argument.definition is meaning:
        return slot
    if not isinstance(meaning, Symbol) or meaning not in free_symbols(*call.arguments):
        return slot
    if is_partial(state) and meaning in free_symbols(*call.arguments[:slot], *call.arguments[slot + 1 :]):
        state.doubts.append("the derivative is taken through every argument of the function")
    is_named = isinstance(argument, Apply) and not argument.arguments and meaning in free_symbols(argument)
    is_moved = not is_named and argument.shape == meaning.shape and argument != Var(meaning)
    if operator.is_nabla and is_moved and not _is_whole_side(state, operator):
        state.doubts.append("the gradient is taken through the argument, and not at it")
    is_total = not is_named or state.choose(node.span, "the derivative at that point", "a total derivative")
    return None if is_total else slot
