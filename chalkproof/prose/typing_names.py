"""Give a type to every name of a step and of what it rests on: from the text, from convention and from use."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from chalkproof.formulas.declarations import FLIPPED, declare
from chalkproof.formulas.errors import Unreadable
from chalkproof.formulas.heads import head_of, script_names
from chalkproof.formulas.inference import is_bold
from chalkproof.formulas.reading import Reading, read_with
from chalkproof.formulas.scope import Scope
from chalkproof.formulas.shapes import is_capital, operation
from chalkproof.formulas.state import Guess, State
from chalkproof.formulas.syntax import Chain, Node, Side, Sign, items, names, parts
from chalkproof.prose.forms import has_moment, letters
from chalkproof.prose.knowledge import Known
from derive.terms import (
    MATRIX_PROPERTIES,
    NATURALS,
    ONE,
    SCALAR,
    SIZES,
    ZERO,
    Domain,
    Num,
    Op,
    Symbol,
    Term,
    Var,
)
from derive.walk import subterms

_RANKS = {"constant": 0, "vector": 1, "matrix": 2}
_COUNTS = ("n", "N", "m", "M", "K")


def with_declared(scope: Scope, known: list[Known]) -> Scope:
    """Memberships that cannot be read say nothing, as with a set that has only a name."""
    for old in {id(old.tree): old for old in known if old.kind == "type"}.values():
        signs = tuple(Sign(name, old.tree.span) for name in old.tree.text.split())
        chain = Chain(tuple(Side(side.span, side) for side in old.tree.children), signs, old.remarks)
        in_scripts = {name for item in items(old.tree.children[0]) for name in script_names(item)}
        may_be_family = in_scripts.isdisjoint({*names(old.tree.children[-1]), "n", "m"})
        with suppress(Unreadable):
            scope = declare([chain], scope, infer=may_be_family)
    return scope


def with_inferred(scope: Scope, relations: list[Node], known: list[Known], defined: list[str]) -> Scope:
    """Infer from all the relations at once, so that each use of a name tells the others what it is."""
    terms: list[Term] = []
    bounds: list[Term] = []
    words: list[tuple[str, Term]] = []

    def read(state: State) -> Term:
        for key, guess in _first_guesses(relations, known, defined):
            if key not in scope.entries:
                state.plan.guesses.setdefault(key, guess)
        terms[:] = [term for tree in relations for term in _readable(state, tree)]
        bounds[:] = [term for old in known if old.kind == "bound" for term in _readable(state, old.tree)[:1]]
        words[:] = [(old.word, term) for old in known if old.word for term in _readable(state, old.tree)]
        for word, term in words:
            with suppress(Unreadable):
                operation(state, word, term) if word in MATRIX_PROPERTIES else None
        state.asserts = True
        return ZERO

    roots = [side for tree in relations for side in parts(tree, "relation")]
    reading = read_with(read, roots, (), scope, infer=True)
    if reading.error:
        return scope
    changes = _Changes(without_bound(reading))
    changes.from_bounds(bounds)
    changes.from_words(words)
    changes.from_use(terms)
    return changes.applied()


def without_bound(reading: Reading) -> Scope:
    """The scope of a reading, in which its free indices can be bound again."""
    entries = reading.scope.entries
    kept = {key: entry for key, entry in entries.items() if entry.meaning not in reading.bound}
    return replace(reading.scope, entries=kept)


def _readable(state: State, tree: Node) -> list[Term]:
    try:
        return [state.term(tree)]
    except Unreadable:
        return (
            [term for side in tree.children for term in _readable(state, side)]
            if tree.kind == "relation"
            else []
        )


def _first_guesses(
    relations: list[Node], known: list[Known], defined: list[str]
) -> Iterator[tuple[str, Guess]]:
    said: dict[Node, list[str]] = {}
    for old in known:
        said.setdefault(old.tree, []).append(old.word) if old.word else None
    for tree, words in said.items():
        head = head_of(tree, "ij")
        rank = max((_RANKS[word] for word in words if word in _RANKS), default=None)
        if head and not head.parameters and (rank is not None or "random" in words or "orthogonal" in words):
            if "orthogonal" in words and is_capital(head.name):
                rank = 2
            if not rank and is_bold(head.name):
                rank = 2 if is_capital(head.name) else 1
            yield (
                head.key,
                Guess(head.name, rank or 0, len(head.indices), head.above, random="random" in words),
            )
    yield from ((key, Guess(key)) for key in defined if key.endswith(("_n", "_N", "_m")) and not is_bold(key))
    if any(map(has_moment, relations)) and letters(*relations) & set("XYZ"):
        yield from ((name, Guess(name)) for name in "abc")


class _Changes:
    """What is learnt about symbols after their shapes are known."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.guessed = {entry.meaning for entry in scope.entries.values() if entry.guess}
        self.new: dict[Symbol, Symbol] = {}
        self.covariances = {each for each in self.guessed if re.search("Sigma|Lambda_", each.name)}
        self.notes: dict[Symbol, str] = {}

    def _symbol(self, term: Term) -> Symbol | None:
        """The symbol, if the term stands for all of it."""
        inner = term.args[0] if isinstance(term, Op) and term.name == "entry" else term
        indices = term.args[1:2] if inner is not term and isinstance(term, Op) else ()
        if isinstance(inner, Var) and not inner.arguments:
            is_general = all(isinstance(index, Var) for index in (*inner.indices, *indices))
            return inner.symbol if is_general else None
        return None

    def _limit(self, term: Term, sign: str, bound: Term, note: str = "") -> None:
        if (symbol := self._symbol(term)) is None or symbol.domain.values or symbol.properties:
            return
        now = self.new.get(symbol, symbol)
        if sign[0] == "g" and (now.domain.low is None or not note and not now.domain.integer):
            domain = replace(now.domain, low=bound, low_open=sign == "gt")
        elif sign[0] == "l" and now.domain.high is None and not now.domain.integer:
            domain = replace(now.domain, high=bound, high_open=sign == "lt")
        else:
            return
        self.new[symbol] = replace(now, domain=domain)
        self.notes[symbol] = " and ".join(filter(None, (self.notes.get(symbol), note)))

    def from_bounds(self, bounds: list[Term]) -> None:
        for term in subterms(*bounds):
            if isinstance(term, Op) and term.name in FLIPPED:
                left, right = (side.args[0] if _is(side, "filled") else side for side in term.args)  # type: ignore[attr-defined]
                is_left = self._symbol(_unsquared(left)) is not None
                named, sign, bound = (
                    (left, term.name, right) if is_left else (right, FLIPPED[term.name], left)
                )
                if _unsquared(named) is named or bound == ZERO:
                    self._limit(_unsquared(named), sign, bound)

    def from_words(self, words: list[tuple[str, Term]]) -> None:
        for word, term in words:
            if (symbol := self._symbol(term)) is None:
                continue
            now, (rows, columns) = self.new.get(symbol, symbol), symbol.shape
            if word in ("positive", "nonnegative") and columns == ONE:
                self._limit(term, "gt" if word == "positive" else "ge", ZERO)
            elif word == "probability" and symbol.shape == SCALAR and symbol in self.guessed:
                self._limit(term, "gt", ZERO, "above 0")
                self._limit(term, "lt", ONE, "below 1")
            elif word == "covariance":
                self.covariances.add(symbol)
            elif word == "integer" and not now.domain.integer:
                self.new[symbol] = replace(now, domain=replace(now.domain, integer=True))
            elif word == "random" and symbol.domain != SIZES:
                self.new[symbol] = replace(now, random=True)
            elif word in MATRIX_PROPERTIES and rows == columns != ONE:
                self.new[symbol] = replace(now, properties=now.properties | {word})

    def from_use(self, terms: list[Term]) -> None:
        """Who writes the logarithm, root or inverse of a name that has no type means one that has it."""
        for term in subterms(*terms):
            if isinstance(term, Var) and term.symbol in self.guessed and term.shape == SCALAR:
                self._by_convention(term)
            elif isinstance(term, Op) and term.name in ("factorial", "binomial"):
                self._counted(term.args)
            elif isinstance(term, Op) and term.name in ("log", "sqrt", "gamma", "pow", "inverse", "det"):
                self._from_operation(term)

    def _by_convention(self, term: Var) -> None:
        symbol = term.symbol
        if (
            symbol.name.removeprefix("\\hat{").startswith("\\sigma")
            and not symbol.arguments
            or symbol.name in _COUNTS
            and symbol.domain == Domain()
            and not symbol.ranges
            and not symbol.random
        ):
            self._limit(term, "gt", ZERO, "positive")

    def _from_operation(self, term: Op) -> None:
        operand = term.args[0]
        if operand.shape != SCALAR:
            is_inverse = term.name == "inverse" or term.name == "pow" and _is(term.args[1], "neg")
            if isinstance(operand, Var) and (is_inverse or term.name == "det"):
                self._regular(operand.symbol, is_inverse)
        elif term.name in ("log", "sqrt", "gamma") or term.name == "pow" and not _is_whole(term.args[1]):
            for factor in _positive_factors(operand):
                if self._symbol(factor) in self.guessed:
                    self._limit(factor, "gt", ZERO, "positive")
                elif (rest := _complement(factor)) and self._symbol(rest) in self.guessed:
                    self._limit(rest, "lt", ONE, "below 1")

    def _counted(self, operands: tuple[Term, ...]) -> None:
        for symbol in map(self._symbol, operands):
            if symbol and symbol in self.guessed and not (now := self.new.get(symbol, symbol)).domain.integer:
                self.new[symbol] = replace(now, domain=NATURALS)
                self.notes[symbol] = "whole"

    def _regular(self, symbol: Symbol, is_inverted: bool) -> None:
        if symbol in self.covariances or symbol in self.guessed and is_inverted:
            now = self.new.get(symbol, symbol)
            word = "positive_definite" if symbol in self.covariances else "invertible"
            self.new[symbol] = replace(now, properties=now.properties | {word})
            self.notes[symbol] = word.replace("_", " ")

    def applied(self) -> Scope:
        scope = self.scope
        for key, entry in self.scope.entries.items():
            old, now = entry.meaning, scope.entries[key].meaning
            if isinstance(old, Symbol) and isinstance(now, Symbol) and old in self.new:
                new = self.new[old]
                changed = replace(now, domain=new.domain, properties=new.properties, random=new.random)
                scope = scope.amended(now, changed)
                if (note := self.notes.get(old)) and entry.guess:
                    noted = replace(scope.entries[key], guess=f"{entry.guess}, and {note}")
                    scope = replace(scope, entries={**scope.entries, key: noted})
        return scope


def _is(term: Term, name: str) -> bool:
    return isinstance(term, Op) and term.name == name


def _unsquared(term: Term) -> Term:
    is_square = isinstance(term, Op) and term.name == "pow" and term.args[1] == Num(Fraction(2))
    return term.args[0] if is_square and isinstance(term, Op) and "sigma" in repr(term.args[0])[:60] else term


def _is_whole(power: Term) -> bool:
    parts_of_it = list(subterms(power))
    if any(isinstance(part, Num) and part.value.denominator > 1 or _is(part, "div") for part in parts_of_it):
        return False
    return all(part.symbol.domain.integer for part in parts_of_it if isinstance(part, Var))


def _positive_factors(term: Term) -> list[Term]:
    if isinstance(term, Op) and term.name in ("mul", "div") and all(arg.shape == SCALAR for arg in term.args):
        return [factor for arg in term.args for factor in _positive_factors(arg)]
    return _positive_factors(term.body) if getattr(term, "kind", "") == "product" else [term]  # type: ignore[attr-defined]


def _complement(term: Term) -> Term | None:
    """The `p` of `1 - p`."""
    match term:
        case Op("add", (Num(1), Op("neg", (rest,)))):
            return rest
    return None
