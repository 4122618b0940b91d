"""Ask Z3 whether propositions about atoms contradict each other. Only `unsat` is believed."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from derive.backstop import z3_context
from derive.prover.normal.context import Context
from derive.prover.normal.factoring import denominator, scaled
from derive.prover.normal.logic import (
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Junction,
    Prop,
    Relation,
    signs_of_power,
)
from derive.prover.normal.polynomial import Atom, GaveUp, Poly
from derive.prover.normal.queries import is_integer
from derive.prover.normal.rationals import Rational

# Z3's own `qfnra-nlsat` without its `factor` step, which corrupts memory if a limit stops it (seen in 5.5).
NONLINEAR = "(then simplify propagate-values tseitin-cnf nlsat)"
# Resource limits count Z3's own steps, so that a verdict does not depend on the machine's load.
STRATEGIES = (
    (NONLINEAR, 20_000),
    ("(then simplify (using-params smt :arith.nl.nra false))", 40_000),
    (NONLINEAR, 150_000),
)
COST_OF_A_QUERY = 1_000
HIGHEST_POWER = 24
MAX_BITS = 10_000  # Python writes out no integer of many more.
RELATIONS = {
    NIL: "(= {} 0.0)",
    NONZERO: "(not (= {} 0.0))",
    POSITIVE: "(> {} 0.0)",
    NONNEGATIVE: "(>= {} 0.0)",
}


def _number(value: Rational) -> str:
    if max(abs(value.numerator), value.denominator).bit_length() > MAX_BITS:
        raise GaveUp
    text = (
        f"{abs(value.numerator)}.0"
        if value.denominator == 1
        else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    )
    return f"(- {text})" if value < 0 else text


class Encoding:
    """Atoms become real variables. `axioms` ties each root and group to what it stands for."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[tuple[Atom, Rational], str] = {}
        self.axioms: dict[str, None] = {}

    def _variable(self, atom: Atom, power: Rational = 1) -> str:
        if (atom, power) not in self.names:
            name = self.names[atom, power] = f"x{len(self.names)}"
            if power.denominator != 1:
                self.axioms[f"(>= {name} 0.0)"] = None
                if power.numerator == 1 and power.denominator <= HIGHEST_POWER:
                    self.axioms[f"(= (* {' '.join([name] * power.denominator)}) {self._variable(atom)})"] = (
                        None
                    )
            elif power == 1 and atom.kind == "group":
                below = denominator(atom.args[0])
                factor = self._poly(Poly({tuple(below.items()): 1}))
                self.axioms[f"(= (* {name} {factor}) {self._poly(scaled(atom.args[0], below))})"] = None
            elif power == 1 and atom.kind == "sin" and atom.reduction:
                self.axioms[f"(= (* {name} {name}) {self._poly(atom.reduction[1])})"] = None
        return self.names[atom, power]

    def _power(self, atom: Atom, power: Rational) -> list[str]:
        if not 0 < power <= HIGHEST_POWER or power.denominator > HIGHEST_POWER:
            return [self._variable(atom, power)]
        whole, part = divmod(power.numerator, power.denominator)
        root = [self._variable(atom, Fraction(1, power.denominator))] * part if part else []
        return [self._variable(atom)] * whole + root

    def _poly(self, poly: Poly) -> str:
        terms = (
            f"(* {_number(weight)} {' '.join(name for item in monomial for name in self._power(*item))})"
            if monomial
            else _number(weight)
            for monomial, weight in poly.terms.items()
        )
        return f"(+ 0.0 {' '.join(terms)})"

    def _cleared(self, fact: Relation) -> Poly:
        """Multiply by a positive number or, where only being 0 matters, by one that is not 0."""
        poly = fact.poly
        while below := denominator(poly):
            for atom, power in below.items():
                self.axioms[f"(not (= {self._variable(atom)} 0.0))"] = None
                if (
                    fact.signs in (POSITIVE, NONNEGATIVE)
                    and signs_of_power(self.context.sign(atom.poly), -power) != POSITIVE
                ):
                    below[atom] = power + 1
            poly = scaled(poly, below)
        return poly

    def prop(self, prop: Prop) -> str:
        if isinstance(prop, Relation):
            if is_integer(prop.poly) and prop.signs in (POSITIVE, NONZERO):
                sides = (1,) if prop.signs == POSITIVE else (1, -1)
                return f"(or false {' '.join(f'(>= {self._poly(prop.poly * side)} 1.0)' for side in sides)})"
            return RELATIONS[prop.signs].format(self._poly(self._cleared(prop)))
        if isinstance(prop, Junction):
            return f"({'and true' if prop.every else 'or false'} {' '.join(map(self.prop, prop.parts))})"
        return "true"  # every part is asserted positively, so dropping one only weakens


def contradiction(context: Context, props: Sequence[Prop]) -> list[int] | None:
    """The positions of some propositions that cannot all hold."""
    encoding = Encoding(context)
    asserted = [f"(assert (! {encoding.prop(prop)} :named a{place}))" for place, prop in enumerate(props)]
    script = "".join(
        (
            *(f"(declare-const {name} Real)" for name in encoding.names.values()),
            *(f"(assert {axiom})" for axiom in encoding.axioms),
            *asserted,
        )
    )
    for tactic, limit in STRATEGIES:
        answer = _ask(f"(set-option :rlimit {limit}){script}(check-sat-using {tactic})")
        if answer[0] == "unsat":
            return sorted(int(name[1:]) for name in answer[1:])
        context.spend(COST_OF_A_QUERY if answer[0] == "sat" else limit // 20)
        if answer[0] == "sat":
            break
    return None


def _ask(script: str) -> list[str]:
    """The answer, followed by the names in the core."""
    import z3

    try:
        with z3_context() as solver:
            run = partial(z3.Z3_eval_smtlib2_string, solver.ref())
            answer = run(f"(set-option :produce-unsat-cores true){script}")
            if answer.strip() == "unsat":
                answer += run("(get-unsat-core)")
    except z3.Z3Exception:
        answer = "unknown"
    return answer.replace("(", " ").replace(")", " ").split() or ["unknown"]
