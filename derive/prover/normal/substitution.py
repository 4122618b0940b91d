"""Replace parts of a polynomial, and build it again by the guarded rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from derive.prover.normal import functions, matrices, powers, sums
from derive.prover.normal.binders import close, limits, open_with, rename
from derive.prover.normal.logic import (
    NONNEGATIVE,
    Junction,
    Prop,
    Quantified,
    Relation,
    for_all,
    junction,
    relation,
)
from derive.prover.normal.polynomial import (
    ONE,
    Atom,
    Index,
    Poly,
    add,
    constant,
    make_atom,
    multiply,
    product,
)
from derive.prover.normal.queries import all_atoms, is_integer
from derive.prover.normal.rationals import Rational

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

Replacement = Callable[[Atom], Poly | None]


class Substitution:
    """Rebuilds the atoms that mention a name in `touched` (all, if None), then offers each to `replacement`.

    A replacement that keeps the value, or puts an index in range, keeps the invariants on exponents. Any
    other must be `wary`, and then each negative or fractional power is justified afresh.
    """

    def __init__(
        self, context: Context, replacement: Replacement, touched: frozenset[str] | None, wary: bool = False
    ) -> None:
        self.context, self.replacement, self.touched, self.wary = context, replacement, touched, wary
        self.done: dict[Atom, Poly] = {}

    def __call__(self, poly: Poly) -> Poly:
        if self.touched is not None and poly.free.isdisjoint(self.touched):
            return poly
        self.context.spend(len(poly.terms))
        if only := poly.atom:
            return self._power(only, 1)
        parts = []
        for monomial, weight in poly.terms.items():
            kept, changed = [], []
            for atom, power in monomial:
                if self.touched is not None and atom.free.isdisjoint(self.touched):
                    kept.append((atom, power))
                else:
                    changed.append(self._power(atom, power))
            parts.append(multiply(changed) * (product(kept) * weight))
        return add(parts)

    def _power(self, atom: Atom, power: Rational) -> Poly:
        if atom not in self.done:
            self.done[atom] = self._atom(atom)
        base = self.done[atom]
        if power == 1:
            return base
        if self.wary:
            return powers.power(self.context, base, constant(power))
        return powers.trusted_power(self.context, base, power)

    def _atom(self, atom: Atom) -> Poly:
        if isinstance(atom, Index):
            built = atom.poly
        elif atom.bound:
            built = self._binder(atom)
        else:
            built = rebuilt(self.context, atom, [self(arg) for arg in atom.args])
        only = built.atom
        # A rule may hand back an argument, which has been replaced already.
        replaced = self.replacement(only) if only and only.kind == atom.kind else None
        return built if replaced is None else replaced

    def _binder(self, binder: Atom) -> Poly:
        context = self.context
        ranges = [(self(low), self(high)) for low, high in limits(binder)]
        if binder.kind in sums.LINEAR_BINDERS:
            index = sums.running_index(context, binder.kind, *ranges[0])
            return sums.linear_binder(
                context, binder.kind, index, ranges[0], self(open_with(binder, [index]))
            )
        indices = [context.index(low, high) for low, high in ranges]
        inner = self
        if self.touched is not None and ranges != limits(binder):
            # What was known over the old range has to be found again over the new one.
            inner = Substitution(context, self.replacement, self.touched.union(indices), self.wary)
        body = inner(open_with(binder, indices))
        if binder.kind == "table":
            return close("table", indices, body).poly
        return sums.BINDERS[binder.kind](context, indices, body)


def rebuilt(context: Context, atom: Atom, args: list[Poly]) -> Poly:
    if atom.kind == "group":
        return args[0]
    rule = functions.RULES.get(atom.kind) or powers.RULES.get(atom.kind) or matrices.RULES.get(atom.kind)
    return rule(context, *args) if rule else make_atom(atom.kind, *args, head=atom.head).poly


def simplified(context: Context, poly: Poly) -> Poly:
    """Build again, since the context may justify more rewrites than it did."""
    if all(map(_is_settled, all_atoms(poly))):
        return poly
    return Substitution(context, lambda _: None, None)(poly)


def _is_settled(atom: Atom) -> bool:
    """Whether no fact could change how the atom is built."""
    if atom.kind == "sum":
        return all(
            low == ONE and high.atom and high.atom.head and high.atom.head.is_size
            for low, high in limits(atom)
        )
    return atom.kind in ("entry", "index", "call", "slot", "table", "weight")


def replacing(
    context: Context, values: Mapping[Atom, Poly] | Mapping[Index, Poly], wary: bool
) -> Substitution:
    """Replace indices or scalar names, all at once."""
    table: dict[Atom, Poly] = dict(values.items())
    return Substitution(context, table.get, frozenset().union(*(atom.free for atom in table)), wary)


def _same_range(index: Index, value: Poly) -> bool:
    other = value.atom
    return isinstance(other, Index) and other.integer and (other.low, other.high) == (index.low, index.high)


def _depends(index: Index, others: Mapping[Index, Poly]) -> bool:
    return any(end is not None and not end.free.isdisjoint(others) for end in (index.low, index.high))


def within(context: Context, binding: Mapping[Index, Poly]) -> bool:
    """Whether each value is certainly in the range of its index."""
    if all(_same_range(index, value) and not _depends(index, binding) for index, value in binding.items()):
        return True
    put = replacing(context, binding, wary=True)
    return all(
        is_integer(value)
        and (index.low is None or context.has(value - put(index.low), NONNEGATIVE))
        and (index.high is None or context.has(put(index.high) - value, NONNEGATIVE))
        for index, value in binding.items()
    )


def instantiate(context: Context, poly: Poly, binding: Mapping[Index, Poly]) -> Poly:
    binding = {index: value for index, value in binding.items() if index in poly.free and value != index.poly}
    names = {i: v.atom for i, v in binding.items() if isinstance(v.atom, Index) and _same_range(i, v)}
    if len(set(names.values()) - poly.free - context.fixed) == len(binding):
        return rename(poly, names)
    return replacing(context, binding, wary=not within(context, binding))(poly)


def instance(
    context: Context, prop: Prop, values: Mapping[Atom, Poly] | Mapping[Index, Poly], wary: bool = False
) -> Prop:
    """The proposition at the given values, which must be in range unless it is `wary`."""
    match prop:
        case Relation(poly, signs):
            return relation(replacing(context, values, wary)(poly), signs)
        case Junction(every, parts):
            return junction(every, (instance(context, part, values, wary) for part in parts))
    indices, body = freshened(context, prop, values, wary)
    return for_all(indices, body) if prop.every else Quantified(False, tuple(indices), body)


def freshened(
    context: Context, prop: Quantified, values: Mapping[Atom, Poly] | Mapping[Index, Poly], wary: bool = False
) -> tuple[list[Index], Prop]:
    """The body over new indices, with the values put into it and into their ranges."""
    table: dict[Atom, Poly] = dict(values.items())
    indices = []
    for old in prop.indices:
        put = replacing(context, table, wary)
        low, high = (None if end is None else put(end) for end in (old.low, old.high))
        new = context.index(low, high, old.letter)
        indices.append(new)
        table[old] = new.poly
    return indices, instance(context, prop.body, table, wary)
