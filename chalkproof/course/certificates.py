"""Accept a certificate only if its values are exact, and write them as LaTeX."""

import re
from numbers import Rational

from chalkproof.course.evidence import Certificate
from chalkproof.course.results import Settled

GREEK = (
    ["alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "kappa", "lambda", "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "phi", "psi", "omega"]
)


def settle(certificate: object) -> Settled:
    if not isinstance(certificate, Certificate):
        raise TypeError(f"expected a Certificate, but got {certificate!r}")
    values = {_name(name): _latex(value, name) for name, value in certificate.values.items()}
    return Settled(certificate.holds, certificate.because, values)


def _name(name: str) -> str:
    """`alpha_1` is a symbol, and `best_rate` is words."""
    letter, _, index = name.partition("_")
    if len(letter) > 1 and letter not in GREEK:
        return rf"\text{{{name.replace('_', ' ')}}}"
    return "\\" * (len(letter) > 1) + letter + (rf"_{{\text{{{index.replace('_', ' ')}}}}}" if index else "")


def _latex(value: object, name: str) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case bool() | str() | None:
            return r"\text{" + re.sub(r"[{}$\\]", " ", str(value)) + "}"
        case Rational() if value.denominator == 1:
            return str(value.numerator)
        case Rational():
            return rf"{'-' * (value.numerator < 0)}\tfrac{{{abs(value.numerator)}}}{{{value.denominator}}}"
        case [[*_], *_] if all(isinstance(row, list | tuple) for row in value):
            rows = (" & ".join(_latex(entry, name) for entry in row) for row in value)
            return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
        case [*entries]:
            return "(" + ", ".join(_latex(entry, name) for entry in entries) + ")"
    import sympy

    if isinstance(value, sympy.Basic) and not value.has(sympy.Float):
        return sympy.latex(value)
    raise TypeError(f"the certificate's {name} holds {value!r}, which is not exact; use int or Fraction")
