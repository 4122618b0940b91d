"""Restate a problem about conditional moments in unconditional ones, case by case.

The condition takes finitely many values, each with a positive probability. In each case it is a plain
number, and every other random variable is a member of a family that has one for each case. Nothing asks the
values to differ, so a proof holds for any finer division into cases too.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from derive.build import MOMENTS, op, sub
from derive.problem import Fact, Problem
from derive.terms import ONE, SCALAR, SIZES, ZERO, Bind, Derivative, Domain, Op, Range, Symbol, Term, Var
from derive.unfold import unfold
from derive.walk import children, free_symbols, map_children, subterms

Condition = frozenset[Symbol]
KINKS = ("abs", "sign", "floor", "ceil", "max", "min", "norm1", "norm_inf", "sqrt", "cases", "indicator")


def given(term: Term, condition: Sequence[Var]) -> Op:
    """The last argument of a conditional moment. Each part of the condition is a whole random symbol."""
    return Op("given", (term, *condition), term.shape)


def conditions(*terms: Term) -> list[Condition]:
    found = (term for term in subterms(*terms) if isinstance(term, Op) and term.name == "given")
    return list(dict.fromkeys(map(_condition, found)))


def _condition(term: Op) -> Condition:
    return frozenset(part.symbol for part in term.args[1:] if isinstance(part, Var))


def has_moment(*terms: Term) -> bool:
    return any(isinstance(term, Op) and term.name in MOMENTS for term in subterms(*terms))


def is_random(term: Term) -> bool:
    return any(symbol.random for symbol in free_symbols(term))


def by_means(name: str, arguments: Sequence[Term], mean: Callable[[Term], Term]) -> Term:
    """An expectation, variance or covariance, from a way to take a mean."""
    if name == "expect":
        return mean(arguments[0])

    def outer(left: Term, right: Term) -> Term:
        return op("mul", left, right if right.shape == SCALAR else op("transpose", right))

    left, right = arguments[0], arguments[-1]
    return sub(mean(outer(left, right)), outer(mean(left), mean(right)))


def by_cases(problem: Problem) -> Problem:
    """The goal may have one condition, unless it is rough. A fact that has another is left out."""
    facts = (*problem.hypotheses, *problem.lemmas)
    found = conditions(problem.goal, *(fact.statement for fact in facts))
    if not found:
        return problem
    if is_rough(problem.goal):
        plain = (
            tuple(fact for fact in some if not conditions(fact.statement))
            for some in (problem.hypotheses, problem.lemmas)
        )
        return (
            Problem(problem.goal, next(plain), next(plain), problem.induction)
            if not conditions(problem.goal)
            else problem
        )
    cases = _Cases(found[0], [fact.statement for fact in problem.hypotheses])

    def restated(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        kept = (fact for fact in facts if conditions(fact.statement) in ([], found[:1]))
        return tuple(replace(fact, statement=cases.statement(fact.statement)) for fact in kept)

    goal = cases.proposition(unfold(problem.goal), cases.index())
    return replace(
        problem,
        goal=goal,
        hypotheses=(*restated(problem.hypotheses), cases.total),
        lemmas=restated(problem.lemmas),
    )


class _Cases:
    """`unmoved` holds the variables that are independent of the condition, and so the same in every case."""

    def __init__(self, condition: Condition, hypotheses: list[Term]) -> None:
        self.condition, self.count = condition, Var(Symbol("K", domain=SIZES))
        self.extent = Range(ONE, self.count)
        self.chance = Symbol(r"\Pr", domain=Domain(low=ZERO, low_open=True), ranges=(self.extent,))
        groups = (_whole_variables(term) for term in hypotheses if _is_independence(term))
        self.unmoved = next((group - condition for group in groups if condition <= group), set())
        self.families: dict[Symbol, Symbol] = {}

    @property
    def total(self) -> Fact:
        return Fact(op("eq", self.average(lambda _: ONE), ONE), "the probabilities of the cases add up to 1")

    def index(self) -> Var:
        return Var(Symbol("k", domain=Domain(True, ONE, self.count)))

    def average(self, body: Callable[[Var], Term]) -> Term:
        case = Var(Symbol("k", domain=Domain(integer=True)))
        return Bind("sum", case.symbol, op("mul", Var(self.chance, (case,)), body(case)), ONE, self.count)

    def statement(self, fact: Term) -> Term:
        if _is_independence(fact):
            kept = [name for name in children(fact) if isinstance(name, Var) and name.symbol in self.unmoved]
            return op("independent", *kept) if kept else op("eq", ZERO, ZERO)
        case = self.index()
        restated = self.proposition(unfold(fact), case)
        return Bind("forall", case.symbol, restated) if case.symbol in free_symbols(restated) else restated

    def proposition(self, term: Term, case: Var) -> Term:
        """Each side of an arrow speaks of all cases."""
        if isinstance(term, Op) and term.name in ("implies", "iff"):
            return map_children(term, self.statement)
        return self.term(term, case)

    def term(self, term: Term, case: Var) -> Term:
        def within(case: Var, part: Term) -> Term:
            value = self.term(part, case)
            return op("expect", value) if is_random(value) else value

        match term:
            case Op(name, (*first, Op("given", (last, *_)))) if name in MOMENTS:
                return by_means(name, (*first, last), lambda part: within(case, part))
            case Op(name, args) if name in MOMENTS:
                return by_means(name, args, lambda part: self.average(lambda each: within(each, part)))
            case Var(symbol) if symbol.random and symbol not in self.unmoved:
                term = replace(term, symbol=self.family(symbol), indices=(*term.indices, case))
            case Derivative(body, variable) if variable.symbol.random and variable.symbol not in self.unmoved:
                moved = replace(
                    variable, symbol=self.family(variable.symbol), indices=(*variable.indices, case)
                )
                return Derivative(self.term(body, case), moved)
        return map_children(term, lambda part: self.term(part, case))

    def family(self, symbol: Symbol) -> Symbol:
        if symbol not in self.families:
            ranges = (*symbol.ranges, self.extent)
            self.families[symbol] = replace(symbol, ranges=ranges, random=symbol not in self.condition)
        return self.families[symbol]


def _is_independence(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "independent"


def _whole_variables(independence: Term) -> set[Symbol]:
    return {name.symbol for name in children(independence) if isinstance(name, Var) and not name.indices}


def is_rough(goal: Term) -> bool:
    """Has it a derivative or limit of a mean that may be smooth only for a continuous distribution?"""
    outer = (
        term
        for term in subterms(goal)
        if isinstance(term, Derivative) or getattr(term, "kind", "") == "limit"
    )
    return any(isinstance(term, Op) and term.name in KINKS and is_random(term) for term in subterms(*outer))


def _may_pin(fact: Term, condition: Condition) -> bool:
    """May it leave the condition fewer values than there are cases, as a variance of 0 does?"""
    match fact:
        case Op("and", parts):
            return any(_may_pin(part, condition) for part in parts)
        case Op("eq", (Op("expect", (Var(),)), value)) if not is_random(value):
            return False
        case Op("eq" | "gt" | "ge", (Op("variance", (Var(),)), value)) if not is_random(value):
            return value == ZERO and fact.name == "eq"
    means = [term for term in subterms(fact) if isinstance(term, Op) and term.name in MOMENTS]
    random = ({each for each in free_symbols(term) if each.random} for term in means)
    return any(each and each <= condition for each in random) if means else is_random(fact)


def is_restated_exactly(problem: Problem) -> bool:
    """Is a counterexample by cases one to the problem? Not if a fact is lost, or two cases may be one."""
    facts = [fact.statement for fact in problem.hypotheses]
    found = conditions(problem.goal, *facts)
    if len(found) != 1 or is_rough(problem.goal):
        return not found
    groups = [fact for fact in facts if _is_independence(fact)]
    is_whole = all(
        found[0] <= (whole := _whole_variables(each)) and len(whole) == len(children(each)) for each in groups
    )
    is_tied = any(symbol.domain.integer or symbol.domain.values for symbol in found[0])
    pinned = [fact for fact in facts if not _is_independence(fact) and _may_pin(fact, found[0])]
    is_whole = is_whole and not (groups and len(found[0]) > 1)  # The cases need not form a product.
    return len(groups) < 2 and is_whole and not (is_tied or pinned)
