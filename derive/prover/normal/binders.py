"""Bound indices. A binder names them by its height, so equal sums have equal keys and nothing is captured."""

from collections.abc import Mapping, Sequence
from functools import cache

from derive.prover.normal.polynomial import Atom, Index, Monomial, Poly, make_atom, new_index
from derive.prover.normal.rationals import Rational

Limits = tuple[Poly, Poly]


@cache
def _name(key: str) -> Index:
    return new_index(key)


def is_bound_name(key: str) -> bool:
    return key.startswith("@")


def limits(binder: Atom) -> list[Limits]:
    return list(zip(binder.args[0:-1:2], binder.args[1:-1:2], strict=True))


def range_of(index: Index) -> Limits:
    assert index.low is not None and index.high is not None
    return index.low, index.high


def rename(poly: Poly, names: Mapping[Index, Index]) -> Poly:
    """Change indices for others, all at once, and simplify nothing."""
    if poly.free.isdisjoint(names):
        return poly
    if atom := poly.atom:
        return rename_atom(atom, names).poly
    terms: dict[Monomial, Rational] = {}
    for monomial, weight in poly.terms.items():
        renamed = tuple(sorted((rename_atom(atom, names), power) for atom, power in monomial))
        terms[renamed] = terms.get(renamed, 0) + weight
    return Poly(terms)


def rename_atom(atom: Atom, names: Mapping[Index, Index]) -> Atom:
    if atom.free.isdisjoint(names):
        return atom
    if isinstance(atom, Index):
        return names[atom]
    if atom.kind != "sum" or len(atom.bound) == 1:
        return make_atom(
            atom.kind, *[rename(arg, names) for arg in atom.args], head=atom.head, bound=atom.bound
        )
    change = tuple((old, new) for old, new in names.items() if old in atom.free)
    if change not in atom.renamed:  # the canonical order of its indices may be another now
        *ends, body = (rename(arg, names) for arg in atom.args)
        atom.renamed[change] = close("sum", atom.bound, body, list(zip(ends[::2], ends[1::2], strict=True)))
    return atom.renamed[change]


def close(kind: str, indices: Sequence[Index], body: Poly, ranges: Sequence[Limits] | None = None) -> Atom:
    """Bind the indices in the body. A sum puts them in a canonical order."""
    ranges = [range_of(index) for index in indices] if ranges is None else ranges
    height = max(body.height, *(end.height for pair in ranges for end in pair)) + 1
    names = tuple(_name(f"@{height}.{place}") for place in range(len(indices)))
    orders = [list(range(len(indices)))]
    if kind == "sum" and len(indices) > 1:
        orders = _orders(indices, body, [f"{low.key}..{high.key}" for low, high in ranges])
    return min(
        make_atom(
            kind,
            *(end for place in order for end in ranges[place]),
            rename(body, {indices[place]: name for place, name in zip(order, names, strict=True)}),
            bound=names,
        )
        for order in orders
    )


def pattern_of(indices: Sequence[Index], monomial: Monomial) -> str:
    """A text that only equal sums share. It ignores the indices' names, and is far cheaper than `close`."""
    text = "*".join([f"{atom}^{power}" for atom, power in monomial])
    for place, index in enumerate(sorted(indices)):
        text = f"{text.replace(index, f'%{place}%')};{index.low}..{index.high}"
    return text


def _orders(indices: Sequence[Index], body: Poly, colours: list[str]) -> list[list[int]]:
    """The few orders that colour refinement cannot tell apart. Trying all of them would be factorial."""
    colours = _refined(indices, body, colours)
    tied = min((colour for colour in colours if colours.count(colour) > 1), default=None)
    if tied is None:
        return [sorted(range(len(indices)), key=colours.__getitem__)]
    choices = [place for place, colour in enumerate(colours) if colour == tied]
    orders = []
    for place in choices:
        orders += _orders(indices, body, [*colours[:place], f"{tied}!", *colours[place + 1 :]])
        if len(orders) > 24:  # so much symmetry that any choice is likely as good
            break
    return orders


def _refined(indices: Sequence[Index], body: Poly, colours: list[str]) -> list[str]:
    factors = [item for monomial in body.terms for item in monomial]
    count = 0
    while count < len(set(colours)) < len(colours):
        palette = sorted(set(colours))
        count = len(palette)
        names = {index: _name(f"@c{palette.index(c)}") for index, c in zip(indices, colours, strict=True)}
        colours = [
            names[index]
            + "".join(
                sorted(
                    f"{rename_atom(atom, names | {index: _name('@self')})}^{power}"
                    for atom, power in factors
                    if index in atom.free
                )
            )
            for index in indices
        ]
    return colours


def open_with(binder: Atom, indices: Sequence[Index]) -> Poly:
    """The body, with the given indices for the bound names."""
    return rename(binder.args[-1], dict(zip(binder.bound, indices, strict=True)))
