"""Read hypotheses as rules that generate a sequence, such that following the rules always ends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.build import MIRRORED, filled, num, op, sub
from derive.evaluator.sequences import Offset, Rule
from derive.evaluator.spans import span
from derive.terms import ONE, SCALAR, Apply, At, Bind, Num, Op, Symbol, Tabulate, Term, Var
from derive.walk import children, free_symbols

Offsets = dict[Symbol, Offset]


def _offset(term: Term, known: Offsets) -> Offset | None:
    match term:
        case Num(value) if value.denominator == 1:
            return None, int(value)
        case Var(symbol, (), ()):
            return known.get(symbol)
        case Op("neg", (Num(value),)) if value.denominator == 1:
            return None, -int(value)
        case Op("add", args):
            parts = [part for arg in args if (part := _offset(arg, known))]
            roots = [root for root, _ in parts if root]
            if len(parts) == len(args) and len(roots) <= 1:
                return next(iter(roots), None), sum(shift for _, shift in parts)
    return None


def _references(term: Term, known: Offsets) -> Iterator[tuple[Symbol, list[Offset | None]]]:
    """Each member of a family that the term reads, with upper bounds on its indices."""
    if isinstance(term, Var) and term.indices:
        yield term.symbol, [_offset(index, known) for index in term.indices]
    rebound: dict[Symbol, Offset | None] = {}
    match term:
        case Apply(definition):
            rebound = dict.fromkeys(definition.parameters)
            rebound |= {s: _offset(i, known) for s, i in zip(definition.indices, term.indices, strict=True)}
        case Bind():
            rebound = {
                term.symbol: _offset(term.high, known) if term.high and term.kind != "integral" else None
            }
        case At():
            rebound = {term.symbol: None}
        case Tabulate():
            rebound = dict.fromkeys((term.row, term.column))
    inside = {symbol: offset for symbol, offset in (known | rebound).items() if offset}
    if isinstance(term, Apply):
        yield from _references(term.definition.body, inside)
    for child in children(term):
        yield from _references(child, known if isinstance(term, Apply) else inside)


def _isolations(side: Term, relation: str, other: Term) -> Iterator[tuple[Var, str, Term]]:
    """The ways to put one member of a family alone on the left."""
    match side:
        case Var(symbol, indices, ()) if indices and not symbol.properties:
            yield side, relation, other
        case Op("neg", (inside,)):
            yield from _isolations(inside, MIRRORED[relation], op("neg", other))
        case Op("add", args) if len(args) > 1:
            for i, arg in enumerate(args):
                yield from _isolations(arg, relation, sub(other, op("add", *args[:i], *args[i + 1 :])))
        case Op("mul", (factor, inside)) if relation == "eq" and factor.shape == SCALAR:
            yield from _isolations(inside, relation, op("div", other, factor))
        case Op("div", (inside, bottom)) if relation == "eq":
            # Dividing twice keeps the rule undefined wherever the statement is.
            yield from _isolations(inside, relation, op("div", other, op("div", ONE, bottom)))


def _candidates(statement: Term) -> list[Rule]:
    """The rules that would make the statement true, the one for the latest member first."""
    body, quantifiers, guards = statement, [], []
    while (
        isinstance(body, Bind)
        and body.kind == "forall"
        and span(body).integer
        and body.symbol.shape == SCALAR
    ):
        quantifiers.append(body)
        guards += [body.where] if body.where else []
        body = body.body
    if isinstance(body, Op) and body.name == "implies":
        guards, body = [*guards, body.args[0]], body.args[1]
    if not (quantifiers and isinstance(body, Op) and body.name in MIRRORED):
        return []
    if any(symbol.ranges or symbol.random for symbol in free_symbols(*guards)):
        return []
    known: Offsets = {bind.symbol: (bind.symbol, 0) for bind in quantifiers}
    symbols, (left, right) = tuple(free_symbols(statement)), body.args
    rules = []
    for target, relation, value in (
        *_isolations(left, body.name, right),
        *_isolations(right, MIRRORED[body.name], left),
    ):
        pattern = tuple(offset for index in target.indices if (offset := _offset(index, known)))
        roots = [root for root, _ in pattern if root]
        if len(pattern) < len(target.indices) or not len(roots) == len(set(roots)) == len(quantifiers):
            continue
        if not target.symbol.random and any(symbol.random for symbol in free_symbols(value)):
            continue
        rule = Rule(statement, symbols, target.symbol, pattern, value, tuple(quantifiers), tuple(guards))
        rules.append(rule if relation == "eq" else _at_edge(rule, relation))
    return sorted(rules, key=lambda rule: -sum(shift for _, shift in rule.pattern))


def _at_edge(rule: Rule, relation: str) -> Rule:
    """A rule for an inequality meets it as an equation or, if it is strict, with a step of one to spare."""
    if relation in ("le", "ge"):
        return replace(rule, tight=True)
    step = filled(ONE, rule.value.shape)
    value = op("add", rule.value, step) if relation == "gt" else sub(rule.value, step)
    halved = op("div", value if relation == "gt" else rule.value, num(2))
    return replace(rule, tight=True, value=value, gentle=replace(rule, statement=None, value=halved))


def _least(rule: Rule, axis: int) -> int | None:
    """The least index that the rule gives along an axis, if it is a plain number."""
    root, shift = rule.pattern[axis]
    if root is None:
        return shift
    low = next(span(bind).low for bind in rule.quantifiers if bind.symbol is root)
    return int(low.value) + shift if isinstance(low, Num) and low.value.denominator == 1 else None


def _below(a: Rule, b: Rule, axis: int) -> bool:
    least = _least(b, axis)
    return a.pattern[axis][0] is None and least is not None and a.pattern[axis][1] < least


def _overlap(a: Rule, b: Rule) -> bool:
    return a.symbol is b.symbol and not any(_below(a, b, k) or _below(b, a, k) for k in range(len(a.pattern)))


def _direction(rule: Rule, indices: list[Offset | None]) -> str:
    """Is a member that the rule reads `earlier` than the one it gives, the `same`, or perhaps `later`?"""
    if len(indices) != len(rule.pattern):
        return "later"
    gaps = []
    for axis, (index, (root, shift)) in enumerate(zip(indices, rule.pattern, strict=True)):
        own = (
            None if index is None else shift if index[0] is root else None if index[0] else _least(rule, axis)
        )
        if index is None or own is None or index[1] > own:
            return "later"
        gaps.append(own - index[1])
    return "earlier" if any(gaps) else "same"


def _reaches(edges: list[tuple[Symbol, Symbol]], start: Symbol, end: Symbol) -> bool:
    seen = [start]
    for symbol in seen:
        seen += dict.fromkeys(b for a, b in edges if a is symbol and b not in seen)
    return end in seen


def _is_well_founded(rules: list[Rule]) -> bool:
    """Every way from a sequence back to itself must lower an index, and raise none."""
    edges = [
        (rule.symbol, symbol, _direction(rule, indices))
        for rule in rules
        for symbol, indices in _references(
            rule.value, {bind.symbol: (bind.symbol, 0) for bind in rule.quantifiers}
        )
    ]
    every = [(a, b) for a, b, _ in edges]
    level = [(a, b) for a, b, direction in edges if direction == "same"]
    return not any(
        _reaches(every if direction == "later" else level, b, a)
        for a, b, direction in edges
        if direction != "earlier"
    )


def rules_among(statements: Sequence[Term]) -> list[Rule]:
    """As many statements as can be rules together. Equations have the first choice."""
    options = [candidates for statement in statements if (candidates := _candidates(statement))]
    rules: list[Rule] = []
    for candidates in sorted(
        options, key=lambda candidates: (candidates[0].tight, -sum(s for _, s in candidates[0].pattern))
    ):
        for rule in candidates:
            if not any(_overlap(rule, other) for other in rules) and _is_well_founded([*rules, rule]):
                rules.append(rule)
                break
    return rules
