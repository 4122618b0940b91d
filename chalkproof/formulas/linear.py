"""Arithmetic on indices and limits, which are sums of whole multiples of names."""

from fractions import Fraction

from derive import build
from derive.terms import ONE, ZERO, Num, Op, Term, Var

Linear = dict[Term, Fraction]


def linear(term: Term) -> Linear:
    """The coefficient of each part of a term. That of `ONE` is the constant."""
    match term:
        case Num(value):
            return {ONE: value} if value else {}
        case Op("add", args):
            total: Linear = {}
            for arg in args:
                total = combined(total, linear(arg))
            return total
        case Op("neg", (arg,)):
            return combined({}, linear(arg), -1)
        case Op("mul", (Num(value), arg)):
            return combined({}, linear(arg), value)
    return {term: Fraction(1)}


def combined(first: Linear, second: Linear, times: Fraction | int = 1) -> Linear:
    total = {part: first.get(part, 0) + times * second.get(part, Fraction(0)) for part in first | second}
    return {part: coefficient for part, coefficient in total.items() if coefficient}


def written(form: Linear) -> Term:
    terms: list[Term] = []
    for part, coefficient in sorted(form.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        size = Num(abs(coefficient))
        term = size if part == ONE else part if size == ONE else build.op("mul", size, part)
        if coefficient < 0:
            term = Num(coefficient) if len(form) == 1 and part == ONE else build.op("neg", term)
        terms.append(term)
    return build.op("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO


def ordered(term: Term) -> Term:
    """One term for all the ways to write a size, such as `n + m` and `m + n`."""
    return written(dict(sorted(linear(term).items(), key=_rank)))


def _rank(item: tuple[Term, Fraction]) -> tuple[str, str]:
    part = item[0]
    if isinstance(part, Var) and not part.indices:
        return part.symbol.name, ""
    return "", "" if part == ONE else repr(part)


def shifted(term: Term, by: Fraction | int) -> Term:
    return written(combined(linear(term), {ONE: Fraction(by)})) if by else term


def gap(left: Term, right: Term) -> Fraction | None:
    """`left - right`, if that is a number."""
    form = combined(linear(left), linear(right), -1)
    return form.get(ONE, Fraction(0)) if set(form) <= {ONE} else None


def fraction(term: Term | None) -> Fraction:
    """The value of a numeral or a quotient of two, and 0 for any other term."""
    match term:
        case Op("neg", (inner,)):
            return -fraction(inner)
        case Op("div", (Num(top), Num(bottom))) if bottom:
            return top / bottom
    return term.value if isinstance(term, Num) else Fraction(0)
