"""Slips of arithmetic, in which one number stands for another that has to be worked out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from chalkproof.checking.repair.edit import Edit, Kind, Site, Splice, sites
from chalkproof.checking.repair.rewriting import OPPOSITE, flipped
from chalkproof.checking.repair.targets import Target
from chalkproof.checking.repair.vocabulary import Vocabulary
from chalkproof.formulas.syntax import Node, spelling
from derive.build import op, sub
from derive.evaluator import search
from derive.problem import Problem
from derive.terms import SCALAR, ZERO, Op, Term
from derive.walk import children, subterms

MAX_SOLVED = 9
_WHOLE = re.compile(r"≈? ?(-?\d{1,30})(?:\.0*)?")
_EXACT = re.compile(r"-?\d{1,30}([/.]\d{1,30})?")


def miscalculated(site: Site, words: Vocabulary) -> Iterator[Edit]:
    """A whole number for the product, sum or difference of two that the formula is worked out from."""
    if site.node.text.isdecimal() and site.role == "value" and not site.is_base:
        kind: Kind = "constant" if site.under("product", "frac") else "number"
        for value in words.results:
            yield from [site.edit(kind, f"this should be {value}", 2.3, value)] * (value != site.node.text)


def wrong_result(result: Node, value: str) -> Iterator[Edit]:
    """A decimal is replaced by a decimal, if the value has one."""
    is_number = all(node.kind in ("number", "signed", "frac") for node in result.walk())
    if is_number and _EXACT.fullmatch(value):
        exact = Fraction(value)
        decimal = Decimal(exact.numerator) / exact.denominator
        fraction = f"{'-' * (exact < 0)}\\frac{{{abs(exact.numerator)}}}{{{exact.denominator}}}"
        is_decimal = exact.denominator == 1 or "." in spelling(result) and decimal == exact
        written = f"{decimal:f}" if is_decimal else fraction
        yield Edit("result", f"this should be {written}", 2, result.span, (Splice(result.span, (written,)),))


def solved_numbers(side: Target, problem: Problem) -> Iterator[Edit]:
    """For each whole number that is a coefficient, a term or an entry, the one that makes the sides equal."""
    places = [site for site in sites(side.tree, side.text) if _is_coefficient(site)]
    is_tied = any(isinstance(term, Op) and term.name == "eq" for term in subterms(*_statements(problem)))
    for site in places[-1:] if is_tied or len(places) > MAX_SOLVED else places:
        if is_tied and not site.is_term:
            continue  # Where names have values, some coefficient nearly always fits.
        written = int(site.node.text)
        kind: Kind = "number" if site.is_term else "constant"
        raised = side.goal(site.edit(kind, "", 0, str(written + 1)))
        value = written + _steps_to_balance(problem, raised) if raised else written
        term = site.parent if site.is_term else site.parent and site.parent.parent
        signed = term if term and term.node.kind == "signed" else None
        if value != written and (value > 0 or side.tree.kind == "matrix" and not signed):
            yield site.edit(kind, f"this should be {value}", 2, str(value))
        elif value < 0 and signed and signed.node.text in OPPOSITE:
            splices = (flipped(signed.node, leading=signed.is_whole), site.becomes(str(-value)))
            span = (signed.node.span[0], site.node.span[1])
            yield Edit(kind, f"this should be {OPPOSITE[signed.node.text]} {-value}", 2, span, splices)


def _statements(problem: Problem) -> Iterator[Term]:
    return (fact.statement for fact in problem.hypotheses)


def _is_coefficient(site: Site) -> bool:
    leads = site.parent is not None and site.under("product") and site.parent.node.children[0] is site.node
    is_number = site.role == "value" and site.node.text.isdecimal() and len(site.node.text) < 10
    is_entry = site.parent is not None and (site.under("matrix") or site.parent.under("matrix"))
    return is_number and (leads or is_entry or site.under("sum", "signed"))


def _steps_to_balance(problem: Problem, raised: Term) -> int:
    """How often the change that gave `raised` has to be made to close the gap at one point, or else 0."""
    gap, other = (sub(*children(goal)) for goal in (problem.goal, raised))
    if gap.shape != other.shape:
        return 0
    slope, times = sub(gap, other), "mul" if gap.shape == SCALAR else "dot"
    steps = op("div", op(times, gap, slope), op(times, slope, slope))
    example = search(replace(problem, goal=op("eq", steps, ZERO)), "quick").counterexample
    whole = _WHOLE.fullmatch(example.left) if example else None
    return int(whole[1]) if whole else 0
