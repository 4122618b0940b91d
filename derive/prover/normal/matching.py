"""Guess useful values for quantified indices. A bad guess costs only time: ranges are checked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING

from derive.prover.normal import substitution
from derive.prover.normal.binders import Limits, is_bound_name, limits, open_with
from derive.prover.normal.logic import Prop, polys_of, unquantified
from derive.prover.normal.polynomial import Atom, Index, Poly, add
from derive.prover.normal.queries import is_integer, solve_index

if TYPE_CHECKING:
    from derive.prover.normal.context import Context

Binding = dict[Index, Poly]
Leaf = tuple[str, tuple[Poly, ...]]
MOST_INSTANCES = 12


def leaves(atoms: Iterable[Atom]) -> list[Leaf]:
    """Each place where an index can stand, tagged by what it indexes."""
    found: dict[Leaf, None] = {}
    for outer in atoms:
        for atom in (outer, *outer.inside):
            args = atom.args
            if atom.head:
                places = args if atom.kind == "entry" else args[: atom.head.family + 2]
                found[atom.head, places] = None
                if atom.head.symmetric:
                    found[atom.head, (*args[:-2], args[-1], args[-2])] = None
                if atom.kind == "call":
                    found[f"argument of {atom.head}", args[atom.head.family + 2 : -1]] = None
            elif atom.kind in ("inverse", "symmetric_inverse"):
                found[args[0].outline, args[1:]] = None
                if atom.kind == "symmetric_inverse":
                    found[args[0].outline, (args[2], args[1])] = None
            elif atom.kind == "matrix_power":
                found[f"power of {args[0].outline}", args[1:]] = None
            elif atom.kind in ("sum", "product") and len(atom.bound) == 1:
                found[atom.kind, args[1:2]] = None
            elif atom.kind in ("binomial", "pow", "gamma", "slot", "weight"):
                found[atom.kind, args] = None
    return list(found)


def unify(pattern: Leaf, target: Leaf, variables: Sequence[Index], binding: Binding) -> Binding | None:
    if pattern[0] != target[0]:
        return None
    binding = dict(binding)
    for place, value in zip(pattern[1], target[1], strict=True):
        if any(map(is_bound_name, place.free)):
            continue
        if any(map(is_bound_name, value.free)):
            if place.free.isdisjoint(variables):
                continue
            return None
        unknown = [index for index in variables if index in place.free and index not in binding]
        if len(unknown) > 1 or not is_integer(place) or any(len(monomial) > 1 for monomial in place.terms):
            continue
        known = [index for index in binding if ((index, 1),) in place.terms]
        value = value - add((binding[index] - index.poly) * place.terms[((index, 1),)] for index in known)
        if not unknown:
            if place != value:
                return None
        elif (solved := solve_index(place, unknown[0], value)) is not None:
            binding[unknown[0]] = solved
    return binding


def bindings(
    variables: Sequence[Index], patterns: Sequence[Leaf], targets: Sequence[Leaf], binding: Binding
) -> Iterator[Binding]:
    """Extend a binding to all the variables by laying patterns on targets."""
    missing = next((index for index in variables if index not in binding), None)
    if missing is None:
        yield binding
        return
    for pattern in patterns:
        if any(missing in place.free for place in pattern[1]):
            for target in targets:
                extended = unify(pattern, target, variables, binding)
                if extended is not None and missing in extended:
                    yield from bindings(variables, patterns, targets, extended)


def instances(context: Context, fact: Prop, atoms: Sequence[Atom]) -> Iterator[Prop]:
    """Instances of a fact at the indices that the atoms use."""
    variables, body = unquantified(fact)
    if not variables:
        yield fact
        return
    patterns = leaves(atom for poly in polys_of(body) for atom in poly.atoms)
    seen: list[Binding] = []
    for binding in islice(bindings(variables, patterns, leaves(atoms), {}), 20 * MOST_INSTANCES):
        if binding not in seen and len(seen) < MOST_INSTANCES and substitution.within(context, binding):
            seen.append(binding)
            yield substitution.instance(context, body, binding)


def extreme_instances(context: Context, fact: Prop) -> Iterator[Prop]:
    """Instances with each index at an end of its range, where an index that overshoots shows first."""
    variables, body = unquantified(fact)
    for sides in islice(product((0, 1), repeat=len(variables)), MOST_INSTANCES):
        binding: Binding = {}
        for index, side in zip(variables, sides, strict=True):
            if (end := (index.low, index.high)[side]) is not None:
                binding[index] = substitution.replacing(context, binding, wary=True)(end)
        if len(binding) == len(variables) and substitution.within(context, binding):
            yield substitution.instance(context, body, binding)


def opened_atoms(context: Context, polys: Iterable[Poly]) -> list[Atom]:
    """The atoms at every depth, with loose indices for bound names. Equal ranges share an index."""
    shared: dict[tuple[Limits, int], Index] = {}
    found: dict[Atom, None] = {}

    def visit(poly: Poly) -> None:
        for atom in poly.atoms:
            if atom in found:
                continue
            found[atom] = None
            if atom.kind in ("sum", "product", "min", "table"):
                indices: list[Index] = []
                for ends in limits(atom):
                    copy = 0
                    while (index := shared.get((ends, copy))) and (index in indices or index in atom.free):
                        copy += 1
                    indices.append(index or shared.setdefault((ends, copy), context.index(*ends)))
                visit(open_with(atom, indices))
            elif not atom.bound:
                for arg in atom.args:
                    visit(arg)

    for poly in polys:
        visit(poly)
    return list(found)
