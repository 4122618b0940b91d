"""Narrow the values of symbols whose shapes are known: by bounds, by words, by convention and by use."""

import re
from dataclasses import replace

from chalkproof.formulas.declarations import FLIPPED
from chalkproof.formulas.scope import Scope
from chalkproof.notes.model import guessed_in
from derive.terms import (
    MATRIX_PROPERTIES,
    NATURALS,
    ONE,
    SCALAR,
    ZERO,
    Bind,
    Derivative,
    Num,
    Op,
    Symbol,
    Term,
    Var,
)
from derive.walk import free_symbols, subterms

POSITIVE_BY_CONVENTION = re.compile(r"(\\hat\{)?\\sigma.*|[nNmMK]")
_COVARIANCE_BY_CONVENTION = re.compile(r"Sigma|Lambda_")


class Narrowing:
    """Collects new declarations for the symbols of a scope. Convention and use touch only guessed ones."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.guessed = guessed_in(scope)
        self.covariances = {each for each in self.guessed if _COVARIANCE_BY_CONVENTION.search(each.name)}
        self.signed: set[Symbol] = set()
        self.new: dict[Symbol, Symbol] = {}
        self.notes: dict[Symbol, list[str]] = {}

    def from_bounds(self, bounds: list[Term]) -> None:
        for term in subterms(*bounds):
            if isinstance(term, Op) and term.name in FLIPPED:
                left, right = map(_unfilled, term.args)
                self._limit(left, term.name, right)
                self._limit(right, FLIPPED[term.name], left)

    def from_words(self, words: list[tuple[str, Term]]) -> None:
        for word, term in words:
            if (symbol := _whole_symbol(term)) is None:
                continue
            now, (rows, columns) = self._now(symbol), symbol.shape
            if word in ("positive", "nonnegative") and columns == ONE:
                self._limit(term, "gt" if word == "positive" else "ge", ZERO)
            elif word == "probability" and symbol.shape == SCALAR:
                self._guess_limit(term, "gt", ZERO, "above 0")
                self._guess_limit(term, "lt", ONE, "below 1")
            elif word == "signed":
                self.signed.add(symbol)
            elif word == "covariance":
                self.covariances.add(symbol)
            elif word == "integer" and not now.domain.integer:
                self.new[symbol] = replace(now, domain=replace(now.domain, integer=True))
            elif word == "random" and not now.domain.integer:
                self.new[symbol] = replace(now, random=True)
            elif word in MATRIX_PROPERTIES and rows == columns != ONE:
                self.new[symbol] = replace(now, properties=now.properties | {word})

    def from_use(self, terms: list[Term]) -> None:
        """Who writes the logarithm, root or inverse of a name that has no type means one that has it."""
        for term in subterms(*terms):
            match term:
                case Op("factorial" | "binomial", operands):
                    self._counted(operands)
                case Op("inverse", (Var(symbol),)) | Op("pow", (Var(symbol), Op("neg"))) if (
                    term.shape != SCALAR
                ):
                    self._regular(symbol, is_inverted=True)
                case Derivative(body):
                    self._differentiable(body)
                case Op("det", (Var(symbol),)):
                    self._regular(symbol, is_inverted=False)
                case Op("log" | "sqrt" | "gamma", (operand,)) if term.shape == SCALAR:
                    self._positive(operand)
                case Op("pow", (base, power)) if term.shape == SCALAR and not _is_whole(power):
                    self._positive(base)
                case Var(symbol) if term.shape == SCALAR and not symbol.random:
                    if POSITIVE_BY_CONVENTION.fullmatch(symbol.name) and symbol not in self.signed:
                        self._guess_limit(term, "gt", ZERO, "positive")

    def applied(self) -> Scope:
        scope = self.scope
        for key, entry in self.scope.entries.items():
            old, now = entry.meaning, scope.entries[key].meaning
            if isinstance(old, Symbol) and isinstance(now, Symbol) and (new := self.new.get(old)):
                changed = replace(now, domain=new.domain, properties=new.properties, random=new.random)
                scope = scope.amended(now, changed)
                guess = entry.guess and ", and ".join([entry.guess, *self.notes.get(old, ())])
                scope = scope.changing(key, guess=guess)
        return scope

    def _now(self, symbol: Symbol) -> Symbol:
        return self.new.get(symbol, symbol)

    def _limit(self, term: Term, sign: str, bound: Term) -> bool:
        """Give a real symbol an end that it lacks. Is that done?"""
        symbol = _whole_symbol(term)
        if (
            symbol is None
            or symbol.properties
            or (domain := self._now(symbol).domain).values
            or domain.integer
        ):
            return False
        if sign[0] == "g" and domain.low is None:
            domain = replace(domain, low=bound, low_open=sign == "gt")
        elif sign[0] == "l" and domain.high is None:
            domain = replace(domain, high=bound, high_open=sign == "lt")
        else:
            return False
        self.new[symbol] = replace(self._now(symbol), domain=domain)
        return True

    def _guess_limit(self, term: Term, sign: str, bound: Term, note: str) -> None:
        if (symbol := _whole_symbol(term)) and symbol in self.guessed and self._limit(term, sign, bound):
            self.notes.setdefault(symbol, []).append(note)

    def _positive(self, term: Term) -> None:
        match term:
            case Op("mul" | "div", factors) if all(factor.shape == SCALAR for factor in factors):
                for factor in factors:
                    self._positive(factor)
            case Bind("product", _, body):
                self._positive(body)
            case Op("add", (Num(1), Op("neg", (rest,)))):
                self._guess_limit(rest, "lt", ONE, "below 1")
            case _:
                self._guess_limit(term, "gt", ZERO, "positive")

    def _differentiable(self, body: Term) -> None:
        for symbol in free_symbols(body):
            if symbol.arguments and not symbol.properties:
                self.new[symbol] = replace(self._now(symbol), properties=frozenset({"smooth"}))

    def _counted(self, operands: tuple[Term, ...]) -> None:
        for symbol in map(_whole_symbol, operands):
            if symbol and symbol in self.guessed and not self._now(symbol).domain.integer:
                self.new[symbol] = replace(self._now(symbol), domain=NATURALS)
                self.notes[symbol] = ["whole"]

    def _regular(self, symbol: Symbol, is_inverted: bool) -> None:
        if not symbol.arguments and (symbol in self.covariances or symbol in self.guessed and is_inverted):
            now = self._now(symbol)
            word = "positive_definite" if symbol in self.covariances else "invertible"
            self.new[symbol] = replace(now, properties=now.properties | {word})
            self.notes[symbol] = [word.replace("_", " ")]


def _whole_symbol(term: Term) -> Symbol | None:
    """The symbol, if the term stands for any entry or member of it."""
    match term:
        case Op("entry", (Var() as whole, Var(), _)):
            return _whole_symbol(whole)
        case Var(symbol, indices, ()) if all(isinstance(index, Var) for index in indices):
            return symbol
    return None


def _unfilled(term: Term) -> Term:
    return term.args[0] if isinstance(term, Op) and term.name == "filled" else term


def _is_whole(power: Term) -> bool:
    for part in subterms(power):
        match part:
            case Op("div"):
                return False
            case Num(value) if value.denominator > 1:
                return False
            case Var(symbol) if not symbol.domain.integer:
                return False
    return True
