"""From the normal form back to terms, for the lines of a proof and the conditions that it needs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count
from typing import TYPE_CHECKING

from derive.build import num, op, product, var
from derive.prover.normal.binders import Limits, limits
from derive.prover.normal.factoring import factorise
from derive.prover.normal.logic import NIL, NONNEGATIVE, NONZERO, POSITIVE, Junction, Prop, Relation, free_in
from derive.prover.normal.polynomial import ONE, Atom, Head, Index, Monomial, Poly
from derive.prover.normal.queries import is_sample_space
from derive.prover.normal.rationals import Rational
from derive.terms import (
    INFINITY,
    SCALAR,
    At,
    Bind,
    BindKind,
    Const,
    Derivative,
    Domain,
    Op,
    Shape,
    Symbol,
    Tabulate,
    Term,
    Var,
)
from derive.walk import subterms

if TYPE_CHECKING:
    from derive.prover.normal.context import Context
    from derive.prover.normal.matrices import Matrix

SIGN_NAMES = {NIL: ("eq", "eq"), NONZERO: ("ne", "ne"), POSITIVE: ("gt", "lt"), NONNEGATIVE: ("ge", "le")}
BINDERS: dict[str, BindKind] = {"series": "sum", "product": "product", "min": "min", "integral": "integral"}


def _entry(whole: Term, row: Term, column: Term) -> Term:
    return whole if whole.shape == SCALAR else op("entry", whole, row, column)


class Raising:
    """Names the indices of one formula with letters that its symbols leave free."""

    def __init__(self, free: Collection[str]) -> None:
        self.taken = {name.symbol.name for name in free if isinstance(name, Head)}
        self.indices: dict[str, Symbol] = {}
        for index in sorted(name for name in free if isinstance(name, Index)):
            if index.letter and not is_sample_space(index.high):
                self._name(index)

    def _name(self, index: Index, integer: bool = True) -> Symbol:
        if index not in self.indices:
            letters = chain(
                filter(None, [index.letter]),
                "ijklpqrs" if integer else "uvz",
                (f"i_{{{number}}}" for number in count(1)),
            )
            used = self.taken.union(symbol.name for symbol in self.indices.values())
            self.indices[index] = Symbol(next(n for n in letters if n not in used), domain=Domain(integer))
        return self.indices[index]

    def prop(self, prop: Prop) -> Term:
        if isinstance(prop, Relation):
            return self._relation(prop)
        if isinstance(prop, Junction):
            if not prop.parts:
                return op("eq", num(0), num(int(not prop.every)))
            return op("and" if prop.every else "or", *map(self.prop, prop.parts))
        indices = [index for index in prop.indices if not is_sample_space(index.high)]
        symbols = [self._name(index) for index in indices]
        body = self.prop(prop.body)
        for index, symbol in reversed(list(zip(indices, symbols, strict=True))):
            low, high = (None if end is None else self.poly(end) for end in (index.low, index.high))
            body = Bind("forall" if prop.every else "exists", symbol, body, low, high)
        return body

    def _relation(self, fact: Relation) -> Term:
        atom = fact.poly.atom
        if atom and atom.kind == "det" and fact.signs == NONZERO:
            return op("invertible", self.poly(atom.args[0]))
        left = Poly({monomial: weight for monomial, weight in fact.poly.terms.items() if weight > 0})
        right = left - fact.poly
        if left.number is not None:
            return op(SIGN_NAMES[fact.signs][1], self.poly(right), self.poly(left))
        return op(SIGN_NAMES[fact.signs][0], self.poly(left), self.poly(right))

    def poly(self, poly: Poly) -> Term:
        ordered = sorted(poly.terms.items(), key=lambda item: (item[1] < 0, not item[0]))
        parts = [self._term(m, w) if w > 0 else op("neg", self._term(m, -w)) for m, w in ordered]
        return op("add", *parts) if len(parts) > 1 else parts[0] if parts else num(0)

    def _term(self, monomial: Monomial, weight: Rational) -> Term:
        ordered = sorted(monomial, key=lambda item: (bool(item[0].bound), len(item[0].args) != 2))
        top = [self._power(atom, power) for atom, power in ordered if power > 0 or atom.kind == "exp"]
        bottom = [self._power(atom, -power) for atom, power in ordered if power < 0 and atom.kind != "exp"]
        if not bottom:
            return product([num(weight)] * (weight != 1) + top)
        above, below = ([num(whole)] * (whole != 1) for whole in (weight.numerator, weight.denominator))
        return op("div", product([*above, *top]), product([*below, *bottom]))

    def _power(self, atom: Atom, power: Rational) -> Term:
        if atom.kind == "exp":
            return op("exp", self.poly(atom.args[0] * power))
        base = self._atom(atom)
        return (
            base
            if power == 1
            else op("sqrt", base)
            if power == Fraction(1, 2)
            else op("pow", base, num(power))
        )

    def _atom(self, atom: Atom) -> Term:
        if isinstance(atom, Index):
            return var(self._name(atom))
        if atom.bound:
            return self._binder(atom)
        if atom.head:
            return self._named(atom, atom.head)
        if atom.kind in ("zero", "positive"):
            return op(
                "indicator", self._relation(Relation(atom.args[0], NIL if atom.kind == "zero" else POSITIVE))
            )
        args = [self.poly(arg) for arg in atom.args]
        match atom.kind:
            case "pi":
                return Const("pi")
            case "infinity":
                return INFINITY
            case "group":
                return args[0]
            case "alternating":
                return op("pow", num(-1), args[0])
            case "inverse" | "symmetric_inverse":
                return op("entry", op("inverse", args[0]), *args[1:])
            case "matrix_power":
                return op("entry", op("pow", *args[:2]), *args[2:])
            case "curvature":
                return Var(Symbol(r"\lambda_{\min}", arguments=(args[0].shape,)), (), tuple(args))
            case "weight":
                return Var(Symbol(r"\Pr(\omega)"))
        return op(atom.kind, *args)

    def _whole(self, atom: Atom, head: Head) -> Var:
        return Var(head.symbol, tuple(self.poly(arg) for arg in atom.args[head.random : head.family]))

    def _named(self, atom: Atom, head: Head) -> Term:
        row, column = map(self.poly, atom.args[head.family : head.family + 2])
        if atom.kind == "entry":
            return _entry(self._whole(atom, head), row, column)
        points = [self.poly(arg) for arg in atom.args[head.family + 2 : -1]]
        (slots,) = atom.args[-1].terms
        moving = {int(slot.args[0].offset): None for slot, _ in slots}
        stand_ins = {place: Symbol("u" + "'" * place, points[place].shape) for place in moving}
        arguments = tuple(
            var(stand_ins[place]) if place in moving else point for place, point in enumerate(points)
        )
        value = _entry(replace(self._whole(atom, head), arguments=arguments), row, column)
        entries = [
            (int(slot.args[0].offset), slot.args[1:]) for slot, times in slots for _ in range(int(times))
        ]
        for place, position in entries[:-1]:
            value = _entry(Derivative(value, var(stand_ins[place])), *map(self.poly, position))
        if entries:
            value = Derivative(value, var(stand_ins[entries[-1][0]]))
        for place, symbol in stand_ins.items():
            value = At(value, symbol, points[place])
        return _entry(value, *map(self.poly, entries[-1][1])) if entries else value

    def _binder(self, binder: Atom) -> Term:
        outer = self.indices
        self.indices = {index: symbol for index, symbol in outer.items() if index not in binder.bound}
        try:
            return self._table(binder) if binder.kind == "table" else self._running(binder)
        finally:
            self.indices = {i: s for i, s in self.indices.items() if i not in binder.bound} | outer

    def _running(self, binder: Atom) -> Term:
        ranged: list[tuple[Index, Limits]] = list(zip(binder.bound, limits(binder), strict=True))
        outcomes = [index for index, (_, high) in ranged if is_sample_space(high)]
        integer = binder.kind != "integral" and (binder.kind != "limit" or binder.args[0] == ONE)
        symbols = [(self._name(index, integer), ends) for index, ends in ranged if index not in outcomes]
        body = self._means(binder.args[-1], outcomes) if outcomes else self.poly(binder.args[-1])
        for symbol, (low, high) in reversed(symbols):
            if binder.kind == "limit":
                body = Bind("limit", symbol, body, None, self.poly(high))
            else:
                body = Bind(BINDERS.get(binder.kind, "sum"), symbol, body, self.poly(low), self.poly(high))
        return body

    def _means(self, body: Poly, outcomes: list[Index]) -> Term:
        (monomial,) = body.terms
        certain = tuple(item for item in monomial if item[0].free.isdisjoint(outcomes))
        means = [
            op(
                "expect",
                self._term(tuple(i for i in monomial if outcome in i[0].free and i[0].kind != "weight"), 1),
            )
            for outcome in outcomes
        ]
        return product([self._term(certain, 1)] * bool(certain) + means)

    def _table(self, binder: Atom) -> Term:
        """A declared matrix or vector by its name, and any other by its typical entry."""
        sizes = [high for _, high in limits(binder)]
        shape, atom = Shape(*map(self.poly, sizes)), binder.args[-1].atom
        places = tuple(
            ONE if size == ONE else index.poly for index, size in zip(binder.bound, sizes, strict=True)
        )
        if (
            atom
            and atom.head
            and atom.kind == "entry"
            and all(a.free.isdisjoint(binder.bound) for a in atom.args[:-2])
        ):
            whole = self._whole(atom, atom.head)
            for order, term in ((places, whole), (places[::-1], op("transpose", whole))):
                if atom.args[-2:] == order and term.shape == shape:
                    return term
        row, column = (self._name(index) for index in binder.bound)
        return Tabulate(row, column, self.poly(binder.args[-1]), shape)


def raised(prop: Prop) -> Term:
    return Raising(free_in(prop)).prop(prop)


def factored(fact: Relation) -> Term:
    """The relation with its polynomial as a product, where that shows its sign."""
    raising = Raising(fact.poly.free)
    weight, factors = factorise(fact.poly)
    parts = [raising.poly(b) if n == 1 else op("pow", raising.poly(b), num(n)) for b, n in factors]
    whole = product([num(weight)] * (weight != 1) + parts)
    return op(SIGN_NAMES[fact.signs][0], whole, num(0))


def expansion(context: Context, term: Term, value: Matrix) -> Term:
    """The equation between a term and its normal form, or between their typical entries."""
    row, column = context.position(value.rows), context.position(value.columns)
    entry = value.at(row, column)
    raising = Raising(entry.free)
    bound = {part.symbol.name for part in subterms(term) if isinstance(part, Bind)}
    raising.taken |= bound
    place = raising.poly(row), raising.poly(column)
    raising.taken -= bound
    return Op("eq", (_entry(term, *place), raising.poly(entry)), SCALAR)
