"""Accept a certificate only if its values are exact, and write them as LaTeX."""

import re
from numbers import Rational
from typing import Any

import sympy
from sympy.core.alphabets import greeks

from chalkproof.course.evidence import Certificate
from chalkproof.course.results import Settled


def settle(certificate: object) -> Settled:
    if not isinstance(certificate, Certificate):
        raise TypeError(f"expected a Certificate, but got {certificate!r}")
    values = {_name(name): _latex(value, name) for name, value in certificate.values.items()}
    return Settled(certificate.holds, certificate.because, values)


def _name(name: str) -> str:
    """`alpha_1` is a symbol, and `best_rate` is words."""
    letter, _, index = name.partition("_")
    if len(letter) > 1 and letter not in greeks:
        return rf"\text{{{name.replace('_', ' ')}}}"
    return "\\" * (len(letter) > 1) + letter + (rf"_{{\text{{{index.replace('_', ' ')}}}}}" if index else "")


def _latex(value: Any, name: str) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case bool() | str() | None:
            return r"\text{" + re.sub(r"[{}$\\]", " ", str(value)) + "}"
        case Rational():
            return sympy.latex(sympy.Rational(value.numerator, value.denominator))
        case [*entries] if entries and all(isinstance(row, list | tuple) for row in entries):
            rows = (" & ".join(_latex(entry, name) for entry in row) for row in entries)
            return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
        case [*entries]:
            return "(" + ", ".join(_latex(entry, name) for entry in entries) + ")"
    if isinstance(value, sympy.Basic) and not value.has(sympy.Float):
        return sympy.latex(value)
    raise TypeError(f"the certificate's {name} holds {value!r}, which is not exact; use int or Fraction")
