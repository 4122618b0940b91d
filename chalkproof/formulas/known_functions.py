"""The functions that need no declaration. To add one, add its formula to `DERIVED`."""

import re
from typing import NamedTuple

from chalkproof.formulas import moments
from chalkproof.formulas.calls import Factors
from chalkproof.formulas.laws import LAWS, Law, law_named
from chalkproof.formulas.syntax import (
    EMPTY,
    Node,
    core,
    is_group,
    leaves,
    scripts,
)
from derive import build


class Derived(NamedTuple):
    """A formula in `x`, `y` and `z` for numbers, which then acts on each entry, and one for a vector `x`."""

    of_numbers: str = ""
    of_vector: str = ""
    arity: int = 1


def _density(law: Law) -> Derived:
    """It is left undefined off its support, where authors do not mean the formula."""
    bounds = [bound for bound in (rf"x \ge {law.ends[0]}", rf"x \le {law.ends[1]}") if "infty" not in bound]
    support = " \\land ".join(bounds)
    formula = rf"\begin{{cases}} {law.density} & {support} \end{{cases}}" if bounds else law.density
    return Derived(formula, arity=1 + law.arity)


DERIVED = {
    **{name: _density(law) for name, law in LAWS.items()},
    "tan": Derived(r"\frac{\sin x}{\cos x}"),
    "cot": Derived(r"\frac{\cos x}{\sin x}"),
    "sec": Derived(r"\frac{1}{\cos x}"),
    "csc": Derived(r"\frac{1}{\sin x}"),
    "sinh": Derived(r"\frac{e^x - e^{-x}}{2}"),
    "cosh": Derived(r"\frac{e^x + e^{-x}}{2}"),
    "tanh": Derived(r"\frac{e^x - e^{-x}}{e^x + e^{-x}}"),
    "coth": Derived(r"\frac{e^x + e^{-x}}{e^x - e^{-x}}"),
    "sech": Derived(r"\frac{2}{e^x + e^{-x}}"),
    "artanh": Derived(r"\frac12 \log \frac{1 + x}{1 - x}"),
    "arcsin": Derived(r"2 \arctan \frac{x}{1 + \sqrt{1 - x^2}}"),
    "arccos": Derived(r"\frac{\pi}{2} - \arcsin x"),
    "sigmoid": Derived(r"\frac{1}{1 + e^{-x}}"),
    "logit": Derived(r"\log \frac{x}{1 - x}"),
    "softplus": Derived(r"\log(1 + e^x)"),
    "relu": Derived(r"\max(x, 0)"),
    "softmax": Derived(of_vector=r"\frac{\exp(x)}{\sum_j \exp(x_j)}"),
    "logsumexp": Derived(of_vector=r"\log \sum_j \exp(x_j)"),
    "normal": Derived(
        LAWS["normal"].density,
        r"\frac{1}{\sqrt{\det(2 \pi z)}} \exp\left(-\frac12 (x - y)^\top z^{-1} (x - y)\right)",
        arity=3,
    ),
}
PRIMITIVE = (*build.ENTRYWISE, "trace", "det", "diag", *moments.NAMES)
ALIASES = {
    "corr": "correlation",
    "ln": "log",
    "sgn": "sign",
    "tr": "trace",
    "var": "variance",
    "cov": "covariance",
    "arctanh": "artanh",
    "atanh": "artanh",
    "logistic": "sigmoid",
    "lse": "logsumexp",
    "\\Gamma": "gamma",
    "\\mathcal{N}": "normal",
    "\\mathbb{V}": "variance",
    **dict.fromkeys(("E", "\\mathbb{E}", "\\mathrm{E}", "\\mathbf{E}", "\\mathsf{E}"), "expect"),
}
INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "tanh": "artanh", "sigmoid": "logit"}
NEEDS_BRACKET = ("E", "\\mathbf{E}", "\\Gamma", "\\mathcal{N}")


def builtin(head: Node, rest: Factors) -> str | None:
    """The name in the tables of the function that this factor applies."""
    text = scripts(head)[0].text
    word = re.fullmatch(r"\\operatorname\{(\w+)\}|\\([a-z]+)", text)
    name = (word[1] or word[2]).lower() if word and text != "\\gamma" else text
    name = ALIASES.get(name, name)
    if text.startswith("\\operatorname") and (law := law_named(text)) and rest and _has_parameters(rest[0]):
        return law if len(leaves(core(rest[0]).children[0])) == DERIVED[law].arity else None
    if (
        name not in PRIMITIVE
        and name not in DERIVED
        or name in LAWS
        and text != "\\mathcal{N}"
        or not rest
        or text == "\\operatorname{Gamma}"
    ):
        return None
    if (
        text == "E"
        and scripts(head)[1].text.startswith(("\\operatorname", "\\text"))
        and is_group(core(rest[0]), "()")
    ):
        return None  # an error function, such as the in-sample one
    if text in NEEDS_BRACKET and not is_group(core(rest[0]), "()", "[]"):
        return None
    return None if name == "normal" and len(leaves(core(rest[0]).children[0])) != 3 else name


def has_other_arity(name: str, bracket: Node) -> bool:
    """An energy `E(x, y)` is no expectation, and the `cos(u, v)` of two vectors no cosine."""
    inside = core(bracket).children[0] if is_group(core(bracket), "()") else EMPTY
    takes_one = name not in (*LAWS, "covariance", "correlation", "diag")
    return takes_one and inside.kind == "list" and inside.text == ","


def _has_parameters(bracket: Node) -> bool:
    """Is it the bracket of a density, in which a bar or a semicolon parts the value from the parameters?"""
    return is_group(core(bracket), "()") and core(bracket).children[0].text in ("\\mid", ";")
