"""A formula of the notes, or a result of `derive`, as a NumPy function and as a SymPy expression."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from chalkproof.course.comparison import record_formula
from chalkproof.course.names import Values, names_of
from chalkproof.course.tolerance import at_every_index, function_of, is_bounded_index, require
from derive.build import RELATIONS, op
from derive.evaluator.arrays import sizes_in
from derive.evaluator.scalars import OutOfRange
from derive.latex import latex
from derive.terms import SCALAR, Op, Symbol, Term, Var
from derive.walk import free_symbols, subterms

if TYPE_CHECKING:
    import sympy


class Formula:
    """An expression, a relation or a chain of relations. Call it with a value for each of its `names`.

    A vector is a flat array, a family or a sequence has its index as the first axis, and a function is a
    callable. Sizes follow from the shapes, and a value that the formula does not use is ignored.
    """

    def __init__(self, *links: Term, within: Formula | None = None, written: str = "") -> None:
        self._written = written
        self._links = links
        self._term = self._links[0] if len(links) == 1 else op("and", *self._links)
        self._whole: Formula = within._whole if within else self

    @staticmethod
    def from_sympy(expression: sympy.Basic) -> Formula:
        """An indexed name runs over the range of the sums that use it, or else from 0."""
        return _translated(expression)

    @cached_property
    def latex(self) -> str:
        return latex(self._term)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._whole._names[symbol] for symbol in self._needed)

    @cached_property
    def sides(self) -> tuple[Formula, ...]:
        """Those of a chain, from left to right. The sides of an implication are relations."""
        relations = [relation for link in self._links for relation in _relations(link)]
        if not relations:
            raise LookupError(f"`{self.latex}` is not a relation, so it has no sides; call it")
        terms = [relations[0].args[0], *(relation.args[1] for relation in relations)]
        return tuple(Formula(term, within=self) for term in terms)

    @property
    def left(self) -> Formula:
        return self.sides[0]

    @property
    def right(self) -> Formula:
        return self.sides[-1]

    def __call__(self, **values: Any) -> Any:
        """A float, an array or a truth value. If one index is left out, an array of them with it first."""
        return self._value(values, exact=False)

    def exact(self, **values: Any) -> Any:
        """The same on integers and fractions, with no rounding."""
        return self._value(values, exact=True)

    def check(self, tolerance: float = 1e-9, **values: Any) -> None:
        """Fail unless each link holds within the tolerance, at every value of an index that is not given."""
        indices = self._open_indices(values)
        with self._explaining_ranges(values):
            for point in at_every_index(self._bound(values, optional=indices), indices):
                require(self._term, point, tolerance)

    def sympy(self) -> sympy.Basic:
        from derive.symbolic import to_sympy

        return to_sympy(self._term)

    def __repr__(self) -> str:
        return f"<Formula {self.latex}>"

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex}$"

    def _value(self, values: Mapping[str, Any], exact: bool) -> Any:
        # With two open indices, nothing would say which is the first axis.
        index = self._open_indices(values)[:1]
        with self._explaining_ranges(values):
            points = at_every_index(self._bound(values, optional=index), index)
            found = [function_of(self._term, exact)(point) for point in points]
        return np.array(found) if index else found[0]

    def _open_indices(self, values: Mapping[str, Any]) -> list[Symbol]:
        return [symbol for symbol in self._indices if self._whole._names[symbol] not in values]

    @contextmanager
    def _explaining_ranges(self, values: Mapping[str, Any]) -> Iterator[None]:
        """The usual cause is an array that was meant to start at another index than the notes declare."""
        try:
            yield
        except OutOfRange as error:
            given = ((symbol, name, values.get(name)) for symbol, name in self._whole._names.items())
            rows = [
                f"; {name} has length {len(value)}, and starts at index {latex(symbol.ranges[0][0])}"
                for symbol, name, value in given
                if symbol.ranges and symbol.ranges[0][0] is not None and isinstance(value, Sized)
            ]
            raise OutOfRange(f"{error} in `{self.latex}`{''.join(rows)}") from None

    @cached_property
    def _symbols(self) -> list[Symbol]:
        return free_symbols(self._term)

    @cached_property
    def _names(self) -> dict[Symbol, str]:
        return names_of(self._symbols)

    def _bound(self, values: Mapping[str, Any], optional: list[Symbol]) -> Values:
        names = self._whole._names
        given = {symbol: values[name] for symbol, name in names.items() if name in values}
        bound = sizes_in(given) | given
        absent = (symbol for symbol in self._needed if symbol not in bound and symbol not in optional)
        if missing := [names[symbol] for symbol in absent]:
            raise TypeError(f"`{self.latex}` needs a value for {', '.join(missing)}")
        record_formula(
            self._whole._written or self._whole.latex,
            {names[size]: int(bound[size]) for size in self._counts if size in bound},
        )
        return bound

    @cached_property
    def _sizes(self) -> list[Symbol]:
        declared = (
            end for symbol in self._symbols for pair in (symbol.shape, *symbol.ranges) for end in pair
        )
        return free_symbols(*(end for end in declared if end is not None))

    @cached_property
    def _needed(self) -> list[Symbol]:
        """Leaves out what only a declaration mentions, such as the L of an L-smooth function."""
        written = {term.symbol for term in subterms(self._term) if isinstance(term, Var)}
        return [symbol for symbol in self._symbols if symbol in written and symbol not in self._sizes]

    @cached_property
    def _indices(self) -> list[Symbol]:
        return list(filter(is_bounded_index, self._needed))

    @cached_property
    def _counts(self) -> list[Symbol]:
        """The integers that say how large a case is."""
        integers = [s for s in self._symbols if s.domain.integer and not s.ranges and s.shape == SCALAR]
        return [symbol for symbol in integers if symbol.domain.high is None and not symbol.domain.values]


@cache
def _translated(expression: sympy.Basic) -> Formula:
    from derive.symbolic import from_sympy

    term = from_sympy(expression)
    return Formula(term, written=rf"\text{{the computed }} {{{latex(term)}}}")


def _relations(term: Term) -> list[Op]:
    if isinstance(term, Op) and term.name == "and":
        return [relation for part in term.args for relation in _relations(part)]
    return [term] if isinstance(term, Op) and term.name in (*RELATIONS, "implies", "iff") else []
