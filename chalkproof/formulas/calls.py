"""The value of a declared, defined or guessed name, with its indices and arguments."""

from dataclasses import replace

from chalkproof.formulas import inference
from chalkproof.formulas.domains import demands
from chalkproof.formulas.errors import Undeclared, Unreadable
from chalkproof.formulas.indices import domain_range, index
from chalkproof.formulas.lookup import Found, is_function, shape_of
from chalkproof.formulas.scope import Entry, family_key
from chalkproof.formulas.scripts import decorated, rewrapped
from chalkproof.formulas.shapes import entrywise, fitted, fresh_indices, operation
from chalkproof.formulas.state import State
from chalkproof.formulas.syntax import EMPTY, Node, core, is_group, leaves, names, spelling
from derive import build
from derive.terms import (
    ONE,
    SCALAR,
    ZERO,
    Apply,
    At,
    Definition,
    Derivative,
    Op,
    Range,
    Shape,
    Span,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.unfold import CannotSubstitute, unfold
from derive.walk import free_symbols, subterms

Factors = tuple[Node, ...]


def ranges_of(meaning: Symbol | Definition) -> tuple[Range, ...]:
    if isinstance(meaning, Symbol):
        return meaning.ranges
    return tuple(domain_range(symbol.domain) for symbol in meaning.indices)


def use_of(meaning: Symbol | Definition, indices: tuple[Term, ...], span: Span | None) -> Var | Apply:
    return (
        Var(meaning, indices, span=span)
        if isinstance(meaning, Symbol)
        else Apply(meaning, indices, span=span)
    )


def used(state: State, found: Found, head: Node, rest: Factors) -> tuple[Term, Factors]:
    """The value of the name in `head`, and the factors that it leaves."""
    if found.key not in state.local:
        state.uses.add(found.key)
    state.doubts += found.entry.doubts
    extents = ranges_of(found.entry.meaning)
    indices = tuple(index(state, node, extent) for node, extent in zip(found.indices, extents, strict=True))
    inference.keep_in_range(state, found.key, indices)
    use = use_of(found.entry.meaning, indices, head.span)
    if not is_function(found.entry):
        rest = rest[1:] if rest and _lists_its_inputs(state, found, rest[0]) else rest
        return decorated(state, use, found.below, found.above, head.span), rest
    bracket = rest[0] if rest and is_group(core(rest[0]), "()", "[]", "{}") else None
    if bracket and (not found.entry.parameters or _holds_arguments(state, head, core(bracket))):
        use = replace(use, span=(head.span[0], core(bracket).span[1]))
        value = _called(state, found, use, leaves(core(bracket).children[0]))
        return rewrapped(state, value, bracket), rest[1:]
    if not found.entry.parameters:
        raise Unreadable(f"the function ${found.entry.meaning.name}$ has no argument", head.span)
    return _called(state, found, use, None), rest


def _lists_its_inputs(state: State, found: Found, bracket: Node) -> bool:
    """After `L = (wx - 1)^2`, the `L(w)` is likelier to be `L` than a product."""
    if not is_group(bracket, "()") or not isinstance(found.entry.meaning, Definition) or found.above != EMPTY:
        return False
    inputs = leaves(bracket.children[0])
    if found.entry.meaning.body.shape != SCALAR or any(each.text == found.key for each in inputs):
        return False
    are_inputs = all(
        each.kind == "name" and found.key in state.scope.dependents([each.text]) for each in inputs
    )
    return are_inputs and not state.choose(bracket.span, "what it depends on in the bracket", "a factor")


def _holds_arguments(state: State, head: Node, bracket: Node) -> bool:
    """A defined function may stand bare, as in `s [1 - s]`, so a sum in other brackets may be a factor."""
    inside = bracket.children[0]
    if bracket.text == "()" or inside.kind != "sum":
        return True
    is_factor = core(head).text in names(inside)
    return not (is_factor or state.choose(bracket.span, "an argument in the bracket", "a factor"))


def _called(state: State, found: Found, use: Var | Apply, written: list[Node] | None) -> Term:
    span = use.span or (0, 0)
    order = derivative_order(found.above)
    if found.above != EMPTY and not order and found.above.kind != "number" and use.shape == SCALAR:
        raise Unreadable(
            f"the superscript of the function ${found.entry.meaning.name}$ is not understood", span
        )
    value = applied(state, found.entry, use, _arguments(state, found.entry, written, span), order)
    return decorated(state, value, found.below, EMPTY if order else found.above, span)


def derivative_order(above: Node) -> int:
    text = spelling(above)
    return len(text) if not text.strip("'") else int(text[1]) if text in ("(1)", "(2)", "(3)", "(4)") else 0


def _arguments(state: State, entry: Entry, written: list[Node] | None, span: Span) -> tuple[Term, ...]:
    """A defined function with no bracket stands at its parameters. A family is passed only as itself."""
    if written is None:
        return tuple(_present_value(state, key, span) for key in entry.parameters if "#" not in key)
    count = len(entry.meaning.arguments) if isinstance(entry.meaning, Symbol) else len(entry.parameters)
    if len(written) > 1 and getattr(entry.meaning, "arguments", ()) == (Shape(build.num(len(written)), ONE),):
        return (build.matrix([[state.term(node)] for node in written], span),)
    if len(written) == 1 < count and isinstance(entry.meaning, Definition) and _takes_entries(entry):
        vector = fitted(state, state.term(written[0]), Shape(build.num(count), ONE), span, "a call")
        return tuple(build.op("entry", vector, build.num(k + 1), ONE) for k in range(count))
    if len(written) != count:
        raise Unreadable(f"${entry.meaning.name}$ takes {count} arguments, not {len(written)}", span)
    pairs = list(zip(entry.parameters or [""] * count, written, strict=True))
    if any("#" in key and key.partition("_#")[0] != spelling(node) for key, node in pairs):
        raise Unreadable(
            f"a parameter of ${entry.meaning.name}$ is a family, which takes no other value", span
        )
    return tuple(_argument(state, key, node) for key, node in pairs if "#" not in key)


def _takes_entries(entry: Entry) -> bool:
    """Are its parameters `x_1`, `x_2` and so on?"""
    stem = entry.parameters[0].removesuffix("_1")
    return entry.parameters == tuple(f"{stem}_{k + 1}" for k in range(len(entry.parameters)))


def _argument(state: State, key: str, node: Node) -> Term:
    r"""An argument may name its parameter, as in `p(y = 1)`. One for `\sigma^2` is passed as its root."""
    if node.text == "eq" and spelling(node.children[0]) == key:
        node = node.children[1]
    if not key.endswith("^2"):
        return state.term(node)
    if spelling(node) == key:
        return _present_value(state, key, node.span)
    return operation(state, "sqrt", state.term(node), span=node.span)


def _present_value(state: State, key: str, span: Span) -> Term:
    key = key.removesuffix("^2")
    if not state.knows(key) and not state.may_guess(key):
        raise Undeclared(key, span)
    return state.term(Node("name", key, (), span))


def applied(
    state: State, entry: Entry, use: Var | Apply, arguments: tuple[Term, ...], order: int = 0
) -> Term:
    """The function, or its derivative of this order, at arguments that need not have the declared shapes."""
    meaning = entry.meaning
    expected = meaning.arguments if isinstance(meaning, Symbol) else [p.shape for p in meaning.parameters]
    shapes = [shape if term == ZERO else term.shape for term, shape in zip(arguments, expected, strict=True)]
    _doubt_moved_definitions(state, entry, arguments)
    demanded = demands(state, entry, arguments)
    state.demands += demanded
    wide = list(dict.fromkeys(shape for shape in shapes if shape != SCALAR))
    is_entrywise = len(wide) == 1 and all(shape == SCALAR for shape in (*expected, use.shape))
    if shapes != list(expected) and isinstance(use, Apply) and (other := _instance(state, entry, shapes)):
        use, expected, is_entrywise = replace(use, definition=other), shapes, False
    if (
        is_entrywise
        and state.plan.infer
        and state.choose(use.span or (0, 0), "each entry", "the whole", True)
    ):
        raise Unreadable(f"${meaning.name}$ takes a number", use.span)
    if is_entrywise:
        table = entrywise(replace(use, arguments=arguments), wide[0])
        assert isinstance(table, Tabulate)
        return replace(table, body=_by_name(derived(table.body, order)))
    pairs = zip(arguments, expected, strict=True)
    arguments = tuple(fitted(state, term, shape, use.span, "a call") for term, shape in pairs)
    return _by_name(derived(replace(use, arguments=arguments), order))


def _by_name(call: Term) -> Term:
    """A function that takes a mean needs a random argument whole, not its value at one outcome."""
    arguments = (call.value,) if isinstance(call, At) else call.arguments if isinstance(call, Apply) else ()
    if not any(symbol.random for symbol in free_symbols(*arguments)):
        return call
    bodies = (term.definition.body for term in subterms(call) if isinstance(term, Apply))
    if not any(isinstance(term, Op) and term.name in build.MOMENTS for term in subterms(*bodies)):
        return call
    try:
        return replace(unfold(call), span=call.span)
    except CannotSubstitute:
        raise Unreadable("a random argument cannot be put into this function", call.span) from None


def _doubt_moved_definitions(state: State, entry: Entry, arguments: tuple[Term, ...]) -> None:
    """A parameter is the declared symbol only where the body uses a definition of it, which moves too."""
    parameters = entry.meaning.parameters if isinstance(entry.meaning, Definition) else ()
    for symbol, argument in zip(parameters, arguments, strict=False):
        declared = state.scope.entries.get(symbol.name)
        if declared and declared.meaning is symbol and not symbol.random and argument != Var(symbol):
            state.doubts.append(
                f"the definitions that ${entry.meaning.name}$ uses are taken at its arguments"
            )


def derived(call: Term, order: int, slot: int | None = None) -> Term:
    """The derivative of a function by one parameter, at the arguments of the call."""
    if order == 0:
        return call
    if not isinstance(call, Var | Apply) or not call.arguments:
        raise Unreadable("the derivative does not say by which variable it is taken", call.span)
    if slot is None and len(call.arguments) > 1:
        return _by_all_parameters(call, order)
    point, body = abstracted(call, slot or 0, "u")
    for _ in range(order):
        body = derivative(body, Var(point), call.span)
    return At(body, point, call.arguments[slot or 0], span=call.span)


def _by_all_parameters(call: Var | Apply, order: int) -> Term:
    """The gradient or Hessian of a function of several numbers."""
    if order > 2 or any(term.shape != SCALAR for term in (call, *call.arguments)):
        raise Unreadable("the derivative does not say by which variable it is taken", call.span)
    points = [Var(Symbol(f"u_{k + 1}")) for k in range(len(call.arguments))]
    slopes = [Derivative(replace(call, arguments=tuple(points)), point) for point in points]
    rows = [[slope] if order == 1 else [Derivative(slope, point) for point in points] for slope in slopes]
    value: Term = build.matrix([list(row) for row in rows], call.span)
    for point, argument in zip(points, call.arguments, strict=True):
        value = At(value, point.symbol, argument, span=call.span)
    return value


def abstracted(call: Var | Apply, slot: int, name: str) -> tuple[Symbol, Term]:
    point = Symbol(name, call.arguments[slot].shape)
    return point, replace(call, arguments=(*call.arguments[:slot], Var(point), *call.arguments[slot + 1 :]))


def derivative(body: Term, variable: Var, span: Span | None) -> Term:
    if SCALAR not in (body.shape, variable.shape) and not body.shape.columns == variable.shape.columns == ONE:
        raise Unreadable("this derivative is no matrix: differentiate one entry", span)
    return Derivative(body, variable, span=span)


def _instance(state: State, entry: Entry, shapes: list[Shape]) -> Definition | None:
    """The definition read again for arguments of other shapes, if it makes sense for them."""
    model = entry.meaning
    if not entry.source or not isinstance(model, Definition):
        return None
    is_scalar = all(parameter.shape == SCALAR for parameter in model.parameters)
    if is_scalar and any(ONE not in shape for shape in shapes):
        return None
    key = (model, *shapes)
    if key not in state.instances:
        parameters = [Symbol(old.name, shape) for old, shape in zip(model.parameters, shapes, strict=True)]
        try:
            with state.binding({symbol.name: symbol for symbol in (*model.indices, *parameters)}, alone=True):
                body = state.term(entry.source[1])
        except Unreadable:
            return None
        if not set(model.parameters).isdisjoint(free_symbols(body)):
            return None  # A definition that it uses would keep the old parameter.
        state.instances[key] = replace(model, body=body, parameters=tuple(parameters))
    return state.instances[key]


def whole_family(state: State, node: Node) -> Term | None:
    """A family of numbers that is named without its indices is the vector or matrix of its members."""
    for count in (1, 2):
        key = family_key(node.text, count)
        entry = state.declared(key)
        if entry is None or entry.guess or is_function(entry) or shape_of(entry.meaning) != SCALAR:
            continue
        sizes = [extent.high for extent in ranges_of(entry.meaning) if extent.low == ONE and extent.high]
        if len(sizes) == count:
            state.uses.add(key)
            row, column = fresh_indices()
            member = use_of(entry.meaning, (Var(row), Var(column))[:count], node.span)
            return Tabulate(
                row, column, member, Shape(sizes[0], sizes[1] if count == 2 else ONE), span=node.span
            )
    return None
