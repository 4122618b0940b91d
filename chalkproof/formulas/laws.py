"""The named distributions. To add one, add its entry to `LAWS`."""

import re
from fractions import Fraction
from typing import NamedTuple

from chalkproof.formulas.syntax import Node, core, is_group, leaves, parts, spelling
from derive.terms import Domain


class Law(NamedTuple):
    """Formulas in the value `x` and the parameters `y` and `z`. `ends` are those of the support."""

    spellings: str
    valid: str
    density: str
    ends: tuple[str, str]
    mean: str
    variance: str
    discrete: bool = False

    @property
    def arity(self) -> int:
        return 2 if re.search(r"\bz\b", self.density) else 1


# An event is a random variable, its indicator. No declared set of numbers has this domain.
EVENT = Domain(values=(Fraction(0), Fraction(1)))
EVERYWHERE, ABOVE_ZERO = (r"-\infty", r"\infty"), ("0", r"\infty")
LAWS = {
    "normal": Law(
        "N|Normal|Gaussian",
        r"z \succ 0",
        r"\frac{1}{\sqrt{2 \pi z}} \exp\left(-\frac{(x - y)^2}{2 z}\right)",
        EVERYWHERE,
        "y",
        "z",
    ),
    "uniform": Law(
        "U|Unif|Uniform", "y < z", r"\frac{1}{z - y}", ("y", "z"), r"\frac{y + z}{2}", r"\frac{(z - y)^2}{12}"
    ),
    "exponential": Law("Exp|Exponential", "y > 0", "y e^{-y x}", ABOVE_ZERO, r"\frac1y", r"\frac{1}{y^2}"),
    "laplace": Law("Lap|Laplace", "z > 0", r"\frac{1}{2 z} e^{-|x - y| / z}", EVERYWHERE, "y", "2 z^2"),
    "gam": Law(
        "Gam",
        r"y > 0 \land z > 0",
        r"\frac{z^y}{\Gamma(y)} x^{y - 1} e^{-z x}",
        ABOVE_ZERO,
        r"\frac{y}{z}",
        r"\frac{y}{z^2}",
    ),
    "beta": Law(
        "Bet|Beta",
        r"y > 0 \land z > 0",
        r"\frac{\Gamma(y + z)}{\Gamma(y) \Gamma(z)} x^{y - 1} (1 - x)^{z - 1}",
        ("0", "1"),
        r"\frac{y}{y + z}",
        r"\frac{y z}{(y + z)^2 (y + z + 1)}",
    ),
    "bernoulli": Law(
        "Ber|Bern|Bernoulli", r"0 \le y \le 1", "y^x (1 - y)^{1 - x}", ("0", "1"), "y", "y (1 - y)", True
    ),
    "binomial": Law(
        "Bin|Binom|Binomial",
        r"y \in \mathbb{N} \land 0 \le z \le 1",
        r"\binom{y}{x} z^x (1 - z)^{y - x}",
        ("0", "y"),
        "y z",
        "y z (1 - z)",
        True,
    ),
    "poisson": Law("Poi|Pois|Poiss|Poisson", "y > 0", r"\frac{y^x e^{-y}}{x!}", ABOVE_ZERO, "y", "y", True),
}
# With these the last parameter may be a standard deviation or a scale, and not a variance or a rate.
UNCLEAR = {"normal": ("\\sigma", "s"), "exponential": ("\\theta", "\\beta", "\\mu", "\\tau")}


class Distribution(NamedTuple):
    """A key of `LAWS`, with the parameters as they were written."""

    name: str
    parameters: tuple[Node, ...]


def law_named(text: str) -> str | None:
    word = re.fullmatch(r"(?:\\(?:operatorname|math\w+)\{)?(\w+)\}?", text)
    return next((name for name, law in LAWS.items() if word and re.fullmatch(law.spellings, word[1])), None)


def distribution(node: Node) -> Distribution | None:
    r"""What stands after `\sim`, if it has one meaning."""
    *letters, bracket = parts(node, "product")
    name = law_named("".join(letter.text for letter in letters))
    if name is None or not is_group(bracket, "()", "[]") or core(bracket) is not bracket:
        return None
    parameters = tuple(leaves(bracket.children[0]))
    is_clear = spelling(parameters[-1]) not in UNCLEAR.get(name, ())
    return Distribution(name, parameters) if is_clear and len(parameters) == LAWS[name].arity else None
