"""Numbers and truths that stand for unknowns, and the script that puts them to Z3.

What cannot be written as a polynomial is a fresh unknown of which only true things are said. So a valid
formula is certainly true, while a model is only a candidate.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from flint import arb, fmpq

from derive.evaluator.scalars import (
    IRRATIONALS,
    NOUGHT,
    UNIT,
    Extended,
    Scalar,
    Truth,
    Unknown,
    apply,
    compare,
    integer_power,
    is_whole,
    midpoint,
)
from derive.evaluator.solver import Answer, ask

MAX_LINES = 2500
VALIDITY_WORK, MODEL_WORK = 150_000, 50_000
SIGNS = {"eq": "=", "ne": "distinct", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

# What is known of y = f(x), and what x needs for it to be defined.
FACTS = {
    "sqrt": "(and (>= {y} 0.0) (=> (>= {x} 0.0) (= (* {y} {y}) {x})))",
    "exp": "(and (> {y} 0.0) (>= {y} (+ 1.0 {x})) (<= (* {y} (- 1.0 {x})) 1.0))",
    "log": "(=> (> {x} 0.0) (and (<= {y} (- {x} 1.0)) (>= (* {x} {y}) (- {x} 1.0))))",
    "sin": "(<= (* {y} {y}) 1.0)",
    "cos": "(<= (* {y} {y}) 1.0)",
    "erf": "(< (* {y} {y}) 1.0)",
    "arctan": "(< (* {y} {y}) 2.5)",
    "floor": "(and (<= {y} {x}) (< {x} (+ {y} 1.0)))",
    "ceil": "(and (>= {y} {x}) (> {x} (- {y} 1.0)))",
    "reciprocal": "(or (= {x} 0.0) (= (* {x} {y}) 1.0))",
}
NEEDS = {"sqrt": "ge", "log": "gt", "reciprocal": "ne"}


class Condition:
    """A truth that depends on unknowns."""

    __slots__ = ("script", "text")

    def __init__(self, script: Script, text: str) -> None:
        self.script, self.text = script, script.name(text, "Bool")


class Formula(Extended):
    """A real number that depends on unknowns. `integer` says that it is certainly a whole number."""

    __slots__ = ("script", "text", "integer")

    def __init__(self, script: Script, text: str, integer: bool = False) -> None:
        self.script, self.text, self.integer = script, text, integer

    def _join(self, sign: str, other: Scalar) -> Scalar:
        if isinstance(other, Extended) and other.encloses:
            return NotImplemented
        operands = " ".join(sorted((self.text, self.script.text(other))))
        name = self.script.name(f"({sign} {operands})", "Real")
        return Formula(self.script, name, self.integer and is_integer(other))

    def __add__(self, other: Scalar) -> Scalar:
        return self if other == 0 else self._join("+", other)

    def __mul__(self, other: Scalar) -> Scalar:
        return NOUGHT if other == 0 else self if other == 1 else self._join("*", other)

    def test(self, relation: str) -> Truth:
        return Condition(self.script, f"({SIGNS[relation]} {self.text} 0.0)")

    def apply(self, name: str) -> Scalar:
        if name == "abs":
            return choose(self.test("ge"), self, -self)
        if name == "sign":
            return choose(self.test("gt"), UNIT, choose(self.test("lt"), -UNIT, NOUGHT))
        if name not in FACTS:
            raise Unknown(f"the solver knows no {name}")
        if name in NEEDS:
            self.script.need(self.test(NEEDS[name]))
        return self.script.function_value(name, self)

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        if type(exponent) is fmpq and exponent.q == 2:
            return integer_power(apply("sqrt", base), int(exponent.p))
        script, rising, positive = self.script, compare("ge", exponent), compare("gt", base)
        allowed = compare("ne", base) if is_integer(exponent) else positive
        script.need(any_of([allowed, all_of([rising, is_integer(exponent) or compare("eq", base)])]))
        script.loose += 1
        result = script.unknown(("power", script.text(base), script.text(exponent)))
        script.assume(implies(positive, result.test("gt")))
        script.assume(implies(compare("ge", base), result.test("ge")))
        small, one = compare("le", apply("abs", base), UNIT), compare("eq", base, UNIT)
        script.assume(implies(all_of([small, rising]), compare("le", result * result, UNIT)))
        script.assume(implies(one, compare("eq", result, UNIT)))
        for relation in ("lt", "gt"):
            moved = all_of([positive, compare(relation, base, UNIT), compare("gt", exponent)])
            script.assume(implies(moved, compare(relation, result, UNIT)))
        return result


def is_integer(x: Scalar) -> bool:
    return x.integer if isinstance(x, Formula) else is_whole(x)


def _connect(truths: Iterable[Truth], decisive: bool, word: str) -> Truth:
    undecided, conditions = False, []
    for truth in truths:
        if truth is decisive:
            return decisive
        if truth is None:
            undecided = True
        elif isinstance(truth, Condition):
            conditions.append(truth)
    if not conditions:
        return None if undecided else not decisive
    if undecided:
        raise Unknown("a comparison is undecided")
    return Condition(conditions[0].script, f"({word} {' '.join(part.text for part in conditions)})")


def all_of(truths: Iterable[Truth]) -> Truth:
    return _connect(truths, False, "and")


def any_of(truths: Iterable[Truth]) -> Truth:
    return _connect(truths, True, "or")


def negate(truth: Truth) -> Truth:
    if isinstance(truth, Condition):
        return Condition(truth.script, f"(not {truth.text})")
    return None if truth is None else not truth


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return any_of([negate(premise), conclusion])


def choose(truth: Truth, yes: Scalar, no: Scalar) -> Scalar:
    if isinstance(truth, Condition):
        script = truth.script
        name = script.name(f"(ite {truth.text} {script.text(yes)} {script.text(no)})", "Real")
        return Formula(script, name, is_integer(yes) and is_integer(no))
    if truth is None:
        raise Unknown("a comparison is undecided")
    return yes if truth else no


class Script:
    """One question for Z3. `needs` collects the conditions under which all that was evaluated is defined."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.needs: list[Truth] = []
        self.guesses = 0  # how often a member of a family was replaced by an arbitrary one
        self.loose = 0  # how often something was stated by less than its definition
        self.work = 0  # what Z3 has spent, in about the units of a Meter
        self.memory: dict[Hashable, Any] = {}
        self._guards: list[Truth] = []

    @contextmanager
    def naming_irrationals(self) -> Iterator[None]:
        token = IRRATIONALS.set(self._irrational)
        try:
            yield
        finally:
            IRRATIONALS.reset(token)

    @contextmanager
    def guarded(self, guard: Truth) -> Iterator[None]:
        self._guards.append(guard)
        try:
            yield
        finally:
            self._guards.pop()

    def need(self, truth: Truth) -> None:
        if truth is not True:
            self.needs.append(implies(all_of(self._guards), truth))

    def assume(self, truth: Truth) -> None:
        if isinstance(truth, Condition):
            self.lines.append(f"(assert {truth.text})")

    def name(self, text: str, sort: str) -> str:
        if text not in self.memory:
            if len(self.lines) > MAX_LINES:
                raise Unknown("the question is too large for the solver")
            self.memory[text] = f"t{len(self.lines)}"
            self.lines.append(f"(define-fun {self.memory[text]} () {sort} {text})")
        return self.memory[text]

    def unknown(self, key: Hashable = None, integer: bool = False) -> Formula:
        """A fresh unknown, or the one that was made for the same key."""
        if key is None or key not in self.memory:
            self.memory[key] = Formula(self, f"u{len(self.lines)}", integer)
            self.lines.append(f"(declare-const {self.memory[key].text} Real)")
        return self.memory[key]

    def text(self, x: Scalar) -> str:
        if isinstance(x, Formula):
            return x.text
        if isinstance(x, Extended):
            raise Unknown("the solver takes plain numbers only")
        if type(x) is arb and not x.is_exact():
            self.loose += 1
            return self._within(self.unknown(_Same(x)), x).text
        x = midpoint(x)
        return f"(/ {x.p}.0 {x.q}.0)" if x >= 0 else f"(- {self.text(-x)})"

    def function_value(self, name: str, x: Scalar) -> Formula:
        value = self.unknown((name, self.text(x)), integer=name in ("floor", "ceil"))
        self.loose += name not in ("sqrt", "reciprocal")
        if name in FACTS:
            self.assume(Condition(self, FACTS[name].format(x=self.text(x), y=value.text)))
        return value

    def _irrational(self, name: str, x: Scalar, ball: arb) -> Scalar:
        if name == "log" and type(x) is fmpq and x.height_bits() < 40 and not (x.q == 1 and x.p.is_prime()):
            factors = [*x.p.factor(), *((prime, -times) for prime, times in x.q.factor())]
            return sum(apply("log", fmpq(prime)) * fmpq(times) for prime, times in factors)
        return self._within(self.function_value(name, x), ball)

    def _within(self, unknown: Formula, ball: arb) -> Formula:
        scale = 2**40
        low = fmpq((midpoint(ball.lower()) * scale).floor(), scale)
        high = fmpq((midpoint(ball.upper()) * scale).ceil(), scale)
        self.assume(Condition(self, f"(<= {self.text(low)} {unknown.text} {self.text(high)})"))
        return unknown

    def is_valid(self, truth: Truth) -> bool:
        """Is the truth certainly defined and true, whatever the unknowns are?"""
        claim = all_of([truth, *self.needs])
        if not isinstance(claim, Condition):
            return bool(claim)
        return self._ask(negate(claim), VALIDITY_WORK, wants_model=False).is_impossible

    def model(self, truth: Truth, unknowns: list[Formula]) -> list[Scalar] | None:
        """Values that make the truth hold. An irrational one comes as a ball."""
        claim = all_of([truth, *self.needs])
        if not isinstance(claim, Condition):
            return None
        found = self._ask(claim, MODEL_WORK, wants_model=True).model
        return None if found is None else [found.get(unknown.text, UNIT) for unknown in unknowns]

    def _ask(self, claim: Condition, work: int, wants_model: bool) -> Answer:
        answer = ask("\n".join([*self.lines, f"(assert {claim.text})"]), work, wants_model)
        self.work += answer.work
        return answer


class _Same:
    """A key that equals only the key of the very same ball: two balls that look alike may differ."""

    def __init__(self, ball: arb) -> None:
        self.ball = ball

    def __hash__(self) -> int:
        return id(self.ball)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.ball is self.ball
