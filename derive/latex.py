"""Print a term as a lecturer would write it, with the brackets that reading it back needs and no others."""

from collections.abc import Callable, Iterable
from itertools import chain, count

from derive.terms import (
    MATRIX_PROPERTIES,
    ONE,
    SCALAR,
    ZERO,
    Apply,
    At,
    Bind,
    Const,
    Derivative,
    Num,
    Op,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.typesetting import (
    BRACKETED,
    CONSTANTS,
    FENCES,
    FUNCTIONS,
    INFIX,
    OPERATORS,
    SUPERSCRIPTS,
    Level,
    Text,
    between,
    fence,
    numeral,
    script,
)
from derive.walk import children, indexed_ranges

Names = dict[Symbol, str]

SPARE_INDICES = "ijklpqrs"


def latex(term: Term) -> str:
    return _text(term, {}).source


def _text(term: Term, names: Names) -> Text:
    match term:
        case Num():
            return numeral(term)
        case Const(name):
            return Text(CONSTANTS[name])
        case Var(symbol):
            return _named(names.get(symbol, symbol.name), symbol.index_style, term, names)
        case Apply(definition):
            return _named(definition.name, definition.index_style, term, names)
        case Op():
            return _operation(term, names)
        case Bind():
            return _binder(term, names)
        case Derivative():
            return _derivative(term, names)
        case At():
            return _evaluated(term, names)
        case Tabulate(row, column, body):
            bound = [symbol for symbol, size in zip((row, column), term.shape, strict=True) if size != ONE]
            for symbol in (row, column):
                names = _bind(symbol, [body], names) if symbol in bound else names | {symbol: "1"}
            indices = script("_", ", ".join(names[symbol] for symbol in bound))
            return Text(fence("[", _text(body, names).source, "]") + indices, Level.SCRIPTED)
    raise TypeError(f"not a term: {term!r}")


def _at_least(level: Level, term: Term, names: Names, closed: bool = False) -> Text:
    text = _text(term, names)
    return Text(fence("(", text.source, ")")) if text.level < level or closed and text.open else text


def _listed(terms: Iterable[Term], names: Names) -> str:
    return ", ".join(_text(term, names).source for term in terms)


def _indices(terms: Iterable[Term], names: Names) -> str:
    parts = [_text(term, names).source for term in terms]
    return ("" if all(len(part) == 1 and part.islower() for part in parts) else ", ").join(parts)


def _named(name: str, style: str, use: Var | Apply, names: Names) -> Text:
    if use.indices and style == "superscript":
        name = (f"{{{name}}}" if "^" in name else name) + f"^{{({_listed(use.indices, names)})}}"
    elif use.indices:
        name = (f"{{{name}}}" if "_" in name else name) + script("_", _indices(use.indices, names))
    if use.arguments:
        return Text(name + fence("(", _listed(use.arguments, names), ")"))
    return Text(name, Level.SCRIPTED if "^" in name or "'" in name else Level.ATOM)


def _operation(term: Op, names: Names) -> Text:
    name, args = term.name, term.args
    if name in INFIX:
        sign, level = INFIX[name]
        parts = [_at_least(Level(level + 1), arg, names, name == "hadamard").source for arg in args]
        return Text(f" {sign} ".join(parts), level, open=name == "hadamard")
    if name in FENCES and (name != "abs" or term.shape == SCALAR):  # bars on a vector mean its length
        left, right, suffix = FENCES[name]
        if name == "norm" and ONE not in args[0].shape:
            suffix = "_F"
        return Text(fence(left, _listed(args, names), right) + suffix)
    if name == "exp" and term.shape == SCALAR and len(power := _listed(args, names)) <= 12:
        return Text("e" + script("^", power), Level.SCRIPTED)
    if name in FUNCTIONS:
        return Text(FUNCTIONS[name] + fence("(", _listed(args, names), ")"), Level.SCRIPTED)
    if name in BRACKETED:
        return Text(BRACKETED[name] + fence("[", _listed(args, names), "]"))
    if name in SUPERSCRIPTS:
        return _raised(args[0], SUPERSCRIPTS[name], names)
    if name in (*MATRIX_PROPERTIES, "independent"):
        return Text(rf"{_listed(args, names)} \text{{ {name.replace('_', ' ')}}}", Level.RELATION)
    return LAYOUTS[name](term, names)


def _raised(base: Term, power: str, names: Names) -> Text:
    return Text(_at_least(Level.ATOM, base, names).source + script("^", power), Level.SCRIPTED)


def _sum(term: Op, names: Names) -> Text:
    parts = []
    for position, arg in enumerate(term.args):
        negative = isinstance(arg, Op) and arg.name == "neg" or isinstance(arg, Num) and arg.value < 0
        source = _at_least(Level.SUM if negative else Level.PRODUCT, arg, names).source
        parts.append(source if position == 0 else f"- {source[1:]}" if negative else f"+ {source}")
    return Text(" ".join(parts), Level.SUM)


def _product(term: Op, names: Names) -> Text:
    left = _at_least(Level.PRODUCT, term.args[0], names, closed=True)
    nested = isinstance(term.args[1], Op) and term.args[1].name in ("mul", "hadamard")
    right = _at_least(Level.SCRIPTED if nested else Level.PRODUCT, term.args[1], names)
    numerals = right.source[0].isdigit() or left.source[-1].isdigit() and right.source.startswith(r"\frac")
    return Text(left.source + (r" \cdot " if numerals else " ") + right.source, Level.PRODUCT, right.open)


def _entry(term: Op, names: Names) -> Text:
    whole = term.args[0]
    if term.name == "entry":
        kept = [index for index, size in zip(term.args[1:], whole.shape, strict=True) if size != ONE]
        indices = _indices(kept or term.args[1:2], names)
    else:
        index = _text(term.args[1], names).source
        indices = f"{index}, :" if term.name == "row" else f":, {index}"
    base = _text(whole, names)
    bare = isinstance(whole, Var | Apply) and "_" not in base.source
    source = base.source if bare else fence("(", base.source, ")")
    return Text(source + script("_", indices), base.level if bare else Level.ATOM)


def _cases(term: Op, names: Names) -> Text:
    parts = [_text(arg, names).source for arg in term.args]
    pairs = zip(parts[::2], parts[1::2], strict=False)
    rows = [rf"{value} & \text{{if }} {condition}" for condition, value in pairs]
    rows += [rf"{parts[-1]} & \text{{otherwise}}"] if len(parts) % 2 else []
    return Text(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.PRODUCT, open=True)


def _matrix(term: Op, names: Names) -> Text:
    assert isinstance(term.shape.columns, Num)
    width, parts = int(term.shape.columns.value), [_text(arg, names).source for arg in term.args]
    rows = [" & ".join(parts[start : start + width]) for start in range(0, len(parts), width)]
    return Text(r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}")


def _filled(term: Op, names: Names) -> Text:
    if term.args[0] == ZERO:
        return Text("0")
    if term.args[0] == ONE:
        return Text(r"\mathbf{1}")
    return Text(_at_least(Level.PRODUCT, term.args[0], names, True).source + r" \mathbf{1}", Level.PRODUCT)


def _command(name: str, level: Level) -> Callable[[Op, Names], Text]:
    return lambda term, names: Text(name + "".join(f"{{{_text(a, names).source}}}" for a in term.args), level)


LAYOUTS: dict[str, Callable[[Op, Names], Text]] = {
    "add": _sum,
    "neg": lambda term, names: Text("-" + _at_least(Level.PRODUCT, term.args[0], names).source, Level.SUM),
    "mul": _product,
    "div": _command(r"\frac", Level.SCRIPTED),
    "sqrt": _command(r"\sqrt", Level.SCRIPTED),
    "binomial": _command(r"\binom", Level.ATOM),
    "pow": lambda term, names: _raised(term.args[0], _text(term.args[1], names).source, names),
    "factorial": lambda term, names: Text(
        _at_least(Level.ATOM, term.args[0], names).source + "!", Level.SCRIPTED
    ),
    **dict.fromkeys(("entry", "row", "column"), _entry),
    "cases": _cases,
    "matrix": _matrix,
    "filled": _filled,
    "identity": lambda term, names: Text("I"),
}


def _names_written(term: Term, hidden: frozenset[Symbol], names: Names) -> set[str]:
    """The names that stand in a term for something bound outside it, other than `hidden`."""
    found = set()
    match term:
        case Var(symbol) if symbol not in hidden:
            found.add(names.get(symbol, symbol.name))
        case Apply(definition):
            found.add(definition.name)
        case Bind() | At():
            hidden |= {term.symbol}
        case Tabulate(row, column):
            hidden |= {row, column}
    return found.union(*(_names_written(child, hidden, names) for child in children(term)))


def _bind(symbol: Symbol, scope: Iterable[Term | None], names: Names) -> Names:
    """Name a bound symbol so that it hides nothing that its scope mentions."""
    taken = set().union(*(_names_written(part, frozenset([symbol]), names) for part in scope if part))
    spare = SPARE_INDICES if symbol.domain.integer else ""
    candidates = chain([symbol.name], spare, (symbol.name + "'" * primes for primes in count(1)))
    return names | {symbol: next(name for name in candidates if name not in taken)}


def _binder(term: Bind, outer: Names) -> Text:
    names = _bind(term.symbol, children(term), outer)
    name = names[term.symbol]
    low, high = (_text(end, outer).source if end else "" for end in (term.low, term.high))
    where = _text(term.where, names).source if term.where else ""
    if term.kind in ("forall", "exists"):
        body = _at_least(Level.OR, term.body, names).source
        extent = between(low, name, high) if low or high else _declared_extent(term, name, outer)
        scope = ", ".join(filter(None, (extent, where)))
        words = "for all" if term.kind == "forall" else "for some"
        return Text(rf"{body} \text{{ {words} }} {scope}", Level.IMPLICATION)
    body = _at_least(Level.PRODUCT, term.body, names).source
    if term.kind == "integral":
        return Text(rf"\int{script('_', low)}{script('^', high)} {body} \, d{name}", Level.PRODUCT, True)
    if term.kind == "limit":
        return Text(rf"\lim_{{{name} \to {high}}} {body}", Level.PRODUCT, True)
    if term.kind in ("sum", "product"):
        below, above = f"{name}={low}", script("^", high)
    else:
        below, above = between(low, name, high), ""
    below = ", ".join(filter(None, (below, where)))
    return Text(f"{OPERATORS[term.kind]}{script('_', below)}{above} {body}", Level.PRODUCT, True)


def _declared_extent(term: Bind, name: str, outer: Names) -> str:
    """The values of a quantified symbol, unless they are just those of what it indexes."""
    domain = term.symbol.domain
    if domain.values:
        return rf"{name} \in \{{{_listed(map(Num, domain.values), outer)}\}}"
    is_closed = domain.integer and not (domain.low_open or domain.high_open)
    if is_closed and (domain.low, domain.high) in indexed_ranges(term.body, term.symbol):
        return name
    low, high = (_text(end, outer).source if end else "" for end in (domain.low, domain.high))
    return between(low, name, high, domain.low_open, domain.high_open)


def _derivative(term: Derivative, names: Names) -> Text:
    body, variable, order = term.body, _text(term.variable, names).source, ""
    if isinstance(body, Derivative) and body.variable == term.variable and body.body.shape == SCALAR:
        body, order = body.body, "^2"
    operand = _at_least(Level.SCRIPTED, body, names).source
    if body.shape == SCALAR and term.variable.shape != SCALAR:
        return Text(rf"\nabla{order}{script('_', variable)} {operand}", Level.PRODUCT, True)
    by = _at_least(Level.ATOM, term.variable, names).source + order if order else variable
    if isinstance(body, Var | Apply):
        return Text(rf"\frac{{\partial{order} {operand}}}{{\partial {by}}}", Level.SCRIPTED)
    return Text(rf"\frac{{\partial{order}}}{{\partial {by}}} {operand}", Level.PRODUCT, True)


def _evaluated(term: At, outer: Names) -> Text:
    function, order, point = term.body, 0, Var(term.symbol)
    while isinstance(function, Derivative) and function.variable == point:
        function, order = function.body, order + 1
    value = _text(term.value, outer).source
    is_call = isinstance(function, Var | Apply) and function.arguments == (point,) and not function.indices
    if is_call and order in (1, 2) and function.shape == SCALAR:
        assert isinstance(function, Var | Apply)
        name = function.symbol.name if isinstance(function, Var) else function.definition.name
        if point.shape == SCALAR:
            return Text(name + "'" * order + fence("(", value, ")"))
        return Text(rf"\nabla{'^2' * (order - 1)} {name}{fence('(', value, ')')}")
    names = _bind(term.symbol, [term.body], outer)
    body = _at_least(Level.PRODUCT, term.body, names).source
    return Text(rf"\left. {body} \right|_{{{names[term.symbol]} = {value}}}", Level.SCRIPTED)
